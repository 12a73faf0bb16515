//! Submitting a run, and reading its result.

use super::{ProgramInfo, Programs, spelt, text};
use crate::{Address, Error, Progress, error::Result, journal::Fact};
use codec::{Decode, Encode};
use rand::{Rng, rngs::OsRng};
use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};
use tacit_client::{Call, Snapshot};
use tacit_programs::{Column, KeySalt, MAX_UPLOAD_BLOCKS, Outcome, Request, Run, RunId};
use tacit_protocol::{BlockNumber, BoundedVec, Hash, Version};

/// Seconds that any run's bytes have to reach the executors, and the bytes that earn one more.
const LEAST_UPLOAD_SECONDS: u64 = 60;
const UPLOAD_BYTES_PER_SECOND: u64 = 256 << 10;
const MOST_UPLOAD_SECONDS: u64 = 20 * 60;
/// A development parachain makes blocks faster than its slots.
const LEAST_UPLOAD_BLOCKS: BlockNumber = 60;
/// A run has a second beyond the wallet's timeout for this many of its bytes.
const BYTES_PER_SECOND: u64 = 1 << 20;
const MAX_RECORDS: usize = 1000;

/// A run that was submitted, proposed or joined from this journal. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct RunRecord {
    /// Its ID.
    pub id: RunId,
    /// Its program's name.
    pub program: String,
    /// Its rows. Those of a joint run are secret, and count as none.
    pub rows: u32,
    /// When it was submitted, in milliseconds since 1970.
    pub time: u64,
}

/// A run's outputs, decrypted and rounded. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct RunResult {
    /// Its ID.
    pub id: RunId,
    /// Its program's name.
    pub program: String,
    /// How many rows each of its parts had.
    pub parts: Vec<u32>,
    /// Its outputs, in the program's order.
    pub outputs: Vec<Column>,
}

async fn look_up(at: &Snapshot<'_>, id: RunId) -> Result<Option<Run<Address>>> {
    match at.run(id).await? {
        Some(run) if !run.has_id(id) => Err(Error::Untrusted(format!("another run than {id}"))),
        found => Ok(found),
    }
}

/// The hash of a run's results.
fn results(id: RunId, run: &Run<Address>) -> Result<Hash> {
    let why = match run.outcome.ok_or(Error::StillQueued(id))? {
        Outcome::Done(results) => return Ok(results),
        Outcome::Missing => "its bytes did not reach a majority of executors in time",
        Outcome::Malformed => "its bytes are not what its program takes",
        Outcome::Expired => "no majority of executors agreed on it by its deadline",
    };
    Err(Error::RunFailed(id, why))
}

async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

impl Programs<'_> {
    pub async fn run(&self, program: &ProgramInfo, columns: Vec<Vec<f64>>) -> Result<RunResult> {
        program.check_live(&*self.view.chain).await?;
        program.check_confirmed(self.public_inputs_to_confirm(program)?)?;
        let salt = KeySalt::default();
        let reader = self.run_reader(program, &salt)?;
        let bundle = in_background(move || reader.bundle(vec![reader.encrypt(&columns)?]));
        let bundle = bundle.await.map_err(Error::Rows)?;

        let bytes: u64 = bundle.blobs.values().map(|blob| blob.len() as u64).sum();
        let seconds =
            (LEAST_UPLOAD_SECONDS + bytes / UPLOAD_BYTES_PER_SECOND).min(MOST_UPLOAD_SECONDS);
        let upload_blocks =
            Duration::from_secs(seconds).div_duration_f64(self.view.chain.slot()) as BlockNumber;
        let request = Request {
            version: Version::V1,
            program: spelt(&program.name)?,
            salt,
            parts: BoundedVec::truncate_from(bundle.parts.clone()),
            manifest: bundle.manifest,
            upload_blocks: upload_blocks.clamp(LEAST_UPLOAD_BLOCKS, MAX_UPLOAD_BLOCKS),
            nonce: OsRng.r#gen(),
        };
        let delivery = self.plan_delivery().await?;
        let id = self.enqueue(&request).await?;
        (self.outbox.observer)(Progress::Queued(id));

        let ended = tokio::select! {
            ended = self.await_end(id, &delivery.is_moving) => ended,
            never = self.deliver(id, &bundle, &delivery) => match never {},
        };
        drop(bundle);
        match (ended, delivery.failure()) {
            (
                Err(Error::StillQueued(_)) | Ok(Run { outcome: Some(Outcome::Missing), .. }),
                Some(why),
            ) => Err(Error::Undelivered(id, why)),
            (ended, _) => self.decrypt_run(id, ended?).await,
        }
    }

    /// Returns once the run is in a block, which is when executors start to take its bytes.
    async fn enqueue(&self, request: &Request) -> Result<RunId> {
        let id = request.id(&self.view.address());
        self.outbox
            .drive(async |round, state| {
                if round.best.run(id).await?.is_some() {
                    let (program, rows) = (text(&request.program), request.parts.iter().sum());
                    let record = RunRecord { id, program, rows, time: self.outbox.clock.now() };
                    return self.record(record).map(|()| Some(id));
                }
                if !round.is_preparing() {
                    self.view.own_reader(&round.finalized).await?;
                    let call = Call::SubmitRun { request: request.clone() };
                    self.outbox.attempt(round, state, call, &[]).await?;
                }
                Ok(None)
            })
            .await
    }

    /// Waits until the run's end is final. Its timeout starts again whenever `is_moving` is set.
    async fn await_end(&self, id: RunId, is_moving: &AtomicBool) -> Result<Run<Address>> {
        let ended = self.outbox.drive(async |round, waiting| {
            let Some(run) = look_up(&round.finalized, id).await? else { return Ok(None) };
            if is_moving.swap(false, Ordering::Relaxed) {
                waiting.extend(
                    self.outbox.timeout + Duration::from_secs(run.bytes / BYTES_PER_SECOND),
                );
            }
            Ok(run.outcome.is_some().then_some(run))
        });
        ended.await.map_err(|error| match error {
            Error::TimedOut => Error::StillQueued(id),
            error => error,
        })
    }

    /// A run is decrypted once. Whoever could have it tried on other bytes would learn of the key.
    async fn decrypt_run(&self, id: RunId, run: Run<Address>) -> Result<RunResult> {
        if let Some(why) = self.outbox.journal.fact(&Fact::Withheld(id))? {
            return Err(Error::Withheld(id, why));
        }
        let (hash, parts) = (results(id, &run)?, run.request.parts.to_vec());
        let program = self.pinned(&text(&run.request.program)).await?;
        let blobs = self.fetch_results(id, hash, &program.plan, &parts).await?;
        let (reader, rows) = (self.run_reader(&program, &run.request.salt)?, parts.clone());
        let outputs = in_background(move || reader.decrypt(&rows, &blobs)).await;
        let outputs = outputs.map_err(|error| error.to_string()).or_else(|why| {
            self.outbox
                .journal
                .set_fact(&Fact::Withheld(id), &why)
                .and(Err(Error::Withheld(id, why)))
        })?;
        let result = RunResult { id, program: program.name, parts, outputs };
        self.outbox.journal.set_fact(&Fact::Result(id), &result).map(|()| result)
    }

    pub async fn run_result(&self, id: RunId) -> Result<RunResult> {
        if let Some(result) = self.outbox.journal.fact(&Fact::Result(id))? {
            return Ok(result);
        }
        let check_owner = |run: &Run<Address>| {
            if run.owner == self.view.address() {
                return Ok(());
            }
            Err(Error::WrongKey(format!("only {} can read {id}", run.owner)))
        };
        let (finalized, best) = (self.view.chain.finalized().await?, self.view.chain.best().await?);
        match look_up(&finalized, id).await? {
            Some(run) => check_owner(&run)?,
            // The best block says only whether waiting is worth it.
            None if best.run(id).await?.is_some() => {}
            None => return Err(Error::UnknownRun(id)),
        }
        let run = self.await_end(id, &AtomicBool::new(true)).await?;
        check_owner(&run)?;
        self.decrypt_run(id, run).await
    }

    pub(super) fn record(&self, new: RunRecord) -> Result<()> {
        let mut records = self.runs()?;
        records.retain(|old| old.id != new.id);
        records.insert(0, new);
        records.truncate(MAX_RECORDS);
        self.outbox.journal.set_fact(&Fact::Runs, &records)
    }

    pub fn runs(&self) -> Result<Vec<RunRecord>> {
        Ok(self.outbox.journal.fact(&Fact::Runs)?.unwrap_or_default())
    }

    pub async fn check_citable(&self, id: RunId) -> Result<()> {
        let journal = &self.outbox.journal;
        if journal.has_fact(&Fact::Result(id))? || journal.has_fact(&Fact::JointResult(id))? {
            return Ok(());
        }
        match self.joint_run(id).await? {
            Some(joint) => joint.check_is_complete(),
            None => {
                let run = look_up(&*self.view.chain.finalized().await?, id).await?;
                results(id, &run.ok_or(Error::UnknownRun(id))?).map(drop)
            }
        }
    }
}
