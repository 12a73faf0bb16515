//! Taking part in a cycle: entering it with a row, and confirming the position that all the rows leave.
//!
//! The chain holds each step's result, so a command that was killed, or another device, goes on from there.

mod confirming;
mod entering;
mod report;
mod row;

pub use report::{CycleReport, NetPosition};

use crate::{
    Address, AssetInfo, CheckedFile, CircleInfo, Error, FileOptions, Status, asset_name,
    error::Result,
    journal::Fact,
    lists::BookCache,
    outbox::{Outbox, RetryState, Round},
    payment_file::{ConcurrentPayments, Files},
    prover::Prover,
    view::{Debt, View},
};
use std::time::Duration;
use tacit_client::Call;
use tacit_protocol::{BlockNumber, Cycle, CycleId, CycleOutcome};

/// What a cycle is to be, if this wallet is the first to open it.
#[derive(Clone, Debug, Default)]
pub struct CycleTerms {
    /// Members who are not to take part. The others must leave out the same ones.
    pub without: Vec<Address>,
    /// How long it stays open. The default is two minutes, or on a parachain 24.
    pub lifetime: Option<Duration>,
}

/// One member's part in one cycle, from the check of its file to the outcome.
pub struct Clearing {
    /// The circle.
    pub circle: CircleInfo,
    /// Its asset.
    pub asset: AssetInfo,
    /// What the member is to pay, if anything.
    pub file: Option<CheckedFile>,
    concurrent: Option<ConcurrentPayments>,
    /// The journal's count of cancellations when it began.
    cancellations: u64,
    cycle: Option<CycleId>,
    /// Whether that cycle had settled before.
    is_repeat: bool,
    /// What the member owes and is owed, once every row is in.
    debts: Option<Vec<Debt>>,
    /// Whether a confirmation may have left, so that no error may say that nothing moved.
    is_under_way: bool,
    /// The last final block that it has seen.
    seen: BlockNumber,
}

/// Is told of the cycle in each round.
pub type Watcher<'a> = &'a mut (dyn FnMut(&CycleReport) + Send);

#[derive(Clone, Copy)]
pub struct Clearer<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
    pub book: &'a BookCache,
}

impl Clearing {
    fn error(&self, error: Error) -> Error {
        if self.is_under_way { error.after_sending() } else { error }
    }
}

impl<'a> Clearer<'a> {
    fn files(&self) -> Files<'a> {
        Files { view: self.view, outbox: self.outbox, book: self.book }
    }

    pub async fn check(
        &self,
        circle: &str,
        bytes: Option<&[u8]>,
        options: FileOptions<'_>,
    ) -> Result<Clearing> {
        let cancellations = self.outbox.cancellations()?;
        let at = self.view.chain.finalized().await?;
        let circle = CircleInfo::named(&at, circle).await?;
        circle.check_is_usable_by(self.view.address())?;
        if self.view.keys().signers().is_some() && !self.outbox.may_pay(&at).await? {
            return Err(Error::Invalid(
                "a joint account clears through a delegate who may pay; name its wallet with --as"
                    .into(),
            ));
        }
        let asset = self.view.pinned_at(&at, circle.asset).await?;
        let (name, mut file) = (asset_name(&asset.terms), None);
        if let Some(bytes) = bytes {
            let options = FileOptions { asset: Some(&name), ..options };
            file = Some(self.files().check_for_cycle(bytes, options, &circle).await?);
        }
        Ok(Clearing {
            circle,
            asset,
            concurrent: file.as_ref().map(ConcurrentPayments::since_check_of),
            file,
            cancellations,
            cycle: None,
            is_repeat: false,
            debts: None,
            is_under_way: false,
            seen: 0,
        })
    }

    /// The cycle `id` at the round's final block. Its deadline bounds the wait, for as long as blocks become final.
    async fn follow(
        &self,
        clearing: &mut Clearing,
        (round, state): (&Round<'_>, &mut RetryState<'_>),
        id: CycleId,
    ) -> Result<Cycle<Address>> {
        state.is_clearing = true;
        let (cycle, now) = (round.finalized.cycle(id).await?, round.finalized.block.number);
        let cycle = cycle.ok_or(Error::Unconfirmed)?;
        if now > std::mem::replace(&mut clearing.seen, now) && now <= cycle.deadline {
            state.extend(self.outbox.timeout);
        }
        clearing.is_under_way |= self.own_part(&cycle)?.confirmed.is_some();
        let has_failed = matches!(cycle.outcome, Some(CycleOutcome::Failed(..)));
        if clearing.debts.is_none() && cycle.rows_digest().is_some() && !has_failed {
            clearing.debts = Some(self.view.own_debts((id, &cycle)).await?);
        }
        Ok(cycle)
    }

    fn own_part<'c>(
        &self,
        cycle: &'c Cycle<Address>,
    ) -> Result<&'c tacit_protocol::Participant<Address>> {
        let own = cycle.participants.iter().find(|it| it.account == self.view.address());
        own.ok_or_else(|| Error::Untrusted("a cycle without this account".into()))
    }

    /// The cycle `id` at the best block, if this wallet may add a call to it now.
    async fn open_at_best(&self, round: &Round<'_>, id: CycleId) -> Result<Option<Cycle<Address>>> {
        let is_open = |it: &Cycle<_>| it.is_open_at(round.best.block.number.saturating_add(1));
        Ok(round.best.cycle(id).await?.filter(|it| is_open(it) && !round.is_preparing()))
    }

    /// Takes the next step toward ending the cycle `id`. The chain ends one that is late too, but only in idle time.
    async fn end(&self, round: &Round<'_>, state: &mut RetryState<'_>, id: CycleId) -> Result<()> {
        if round.is_preparing() || round.best.cycle(id).await?.is_none_or(|it| it.outcome.is_some())
        {
            return Ok(());
        }
        self.outbox.attempt(round, state, Call::EndCycle { cycle: id }, &[]).await
    }

    /// Ends the cycle that `clearing` has entered or, before that, the one that has this account's row.
    pub async fn abandon(&self, clearing: &mut Clearing) -> Result<CycleReport> {
        let outcome = self.outbox.drive(async |round, state| {
            let id = match clearing.cycle {
                Some(id) => id,
                None => {
                    *clearing.cycle.insert(self.cycle_to_abandon(round, &clearing.circle).await?)
                }
            };
            let cycle = self.follow(clearing, (round, state), id).await?;
            state.is_clearing = false;
            match cycle.outcome {
                None => self.end(round, state, id).await.map(|()| None),
                Some(_) => self.finish(clearing, round, (id, &cycle)).await.map(Some),
            }
        });
        outcome.await.map_err(|error| clearing.error(error))
    }

    async fn cycle_to_abandon(&self, round: &Round<'_>, circle: &CircleInfo) -> Result<CycleId> {
        let open = round.finalized.open_cycles(circle.id).await?;
        let own = open
            .iter()
            .filter_map(|(id, cycle)| Some((self.own_part(cycle).ok()?.row.is_some(), *id)));
        let none = || {
            Error::Invalid(format!(
                "the circle {} has no open cycle with this account",
                circle.name
            ))
        };
        own.max().map(|(_, id)| id).ok_or_else(none)
    }

    /// Books a cycle that has ended, and reports on it.
    async fn finish(
        &self,
        clearing: &mut Clearing,
        round: &Round<'_>,
        numbered: (CycleId, &Cycle<Address>),
    ) -> Result<CycleReport> {
        self.outbox.sync(round).await?;
        for payment in clearing.file.iter_mut().flat_map(|file| &mut file.payments) {
            let Some(order) = payment.order.as_ref().filter(|_| payment.is_unpaid()) else {
                continue;
            };
            match self.outbox.indexer.find(round.epoch, &order.id)? {
                Some(entry) if entry.status == Status::Failed => payment.status = Status::Unsent,
                Some(entry) if entry.cycle() == Some(numbered.0) => payment.status = entry.status,
                Some(entry) if entry.moves_like(&self.files().wanted(order)?) => {
                    payment.show(&entry)
                }
                _ => {}
            }
        }
        let report = self.report(clearing, round, numbered, 0)?;
        let entered = Fact::Entered(clearing.circle.id);
        self.outbox.journal.set_fact(&entered, &None::<entering::Entered>).map(|()| report)
    }
}
