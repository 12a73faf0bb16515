//! Checking a chain's history again.
//!
//! The node executes each block again, which shows what its proofs claim and that its state follows from
//! its parent's. The pairings and the additions are done here.

use super::archived;
use crate::{Client, Error, Home, Progress, error::Result, files, view::row_of};
use codec::{DecodeAll, Encode, Output};
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tacit_circuits::verifier::{self, Claim};
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext, window_of};
use tacit_client::{Event, Final, LEDGER, ledger_events};
use tacit_protocol::*;

const VERSION: u32 = 1;
/// Blocks that are checked at once.
const AT_ONCE: usize = 4;
/// Blocks between two saves of the mark.
const SAVE_EVERY: BlockNumber = 100;

/// How far a replay has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replay {
    /// The first block that it checked.
    pub first: BlockNumber,
    /// The last block that is sound, with all before it from `first`.
    pub last: BlockNumber,
    /// The proofs that it has verified.
    pub proofs: u64,
    /// The settlements that it has recomputed.
    pub settlements: u64,
    /// The settled cycles whose positions it has summed from their rows.
    #[serde(default)]
    pub cycles: u64,
    /// What is wrong with the block after `last`.
    #[serde(skip)]
    pub fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Mark {
    version: u32,
    /// Of the block `last`. Two development networks can share a genesis.
    #[serde(with = "hex")]
    hash: Hash,
    #[serde(flatten)]
    replay: Replay,
}

struct Encoded(Vec<u8>);

impl Encode for Encoded {
    fn encode_to<T: Output + ?Sized>(&self, output: &mut T) {
        output.write(&self.0);
    }
}

enum Finding {
    Sound { proofs: u64, settlements: u64, cycles: u64 },
    Wrong(String),
}

/// Whether each position that the block `at` settled in the cycle `id` is the sum of one term from every row.
async fn has_positions_of_rows(client: &Client, at: &Final<'_>, id: CycleId) -> Result<bool> {
    let Some(cycle) = at.cycle(id).await?.filter(|it| it.rows_digest().is_some()) else {
        return Ok(false);
    };
    let mut sums = BTreeMap::<_, CellCiphertext>::new();
    for sender in cycle.accounts() {
        let Bundle { slots, total, .. } = row_of(&**client, (id, &cycle), sender).await?.bundle;
        for (position, slot) in slots.iter().enumerate() {
            sums.entry(slot.recipient)
                .or_default()
                .merge(&slot.ciphertext.term(&total.c1, window_of(position)));
        }
        sums.entry(*sender).or_default().debit(&PaymentCiphertext::of_total(total));
    }
    for (owner, sum) in sums {
        let cell = at.cell(&CellId { owner, asset: cycle.asset, slot: Slot::Position(id) }).await?;
        if cell.is_none_or(|(_, ciphertext)| ciphertext != sum) {
            return Ok(false);
        }
    }
    Ok(true)
}

async fn check(client: &Client, number: BlockNumber) -> Result<Finding> {
    let events = client.events(number).await?;
    if !events.iter().any(|event| [LEDGER, "Executors"].contains(&&*event.pallet)) {
        return Ok(Finding::Sound { proofs: 0, settlements: 0, cycles: 0 });
    }
    let (parent, mut settlements) = (client.at_final(number - 1).await?, 0);
    for Event { fields, .. } in
        events.iter().filter(|it| (&*it.pallet, &*it.name) == ("Executors", "BatchClosed"))
    {
        let fields = <(BatchId, Hash)>::decode_all(&mut &fields[..]);
        let (batch, applied) =
            fields.map_err(|_| tacit_client::Error::Incompatible("events".into()))?;
        let results = parent.work(batch).await?.and_then(Work::evaluate);
        if results.as_deref().map(results_hash) != Some(applied) {
            return Ok(Finding::Wrong(format!(
                "the results of batch {batch} are not the sums of its terms"
            )));
        }
        settlements += 1;
    }
    let mut cycles = 0;
    for (id, _, outcome) in
        ledger_events::<(CycleId, AssetId, CycleOutcome)>(&events, "CycleEnded")?
    {
        if let CycleOutcome::Settled(..) = outcome {
            if !has_positions_of_rows(client, &client.at_final(number).await?, id).await? {
                return Ok(Finding::Wrong(format!(
                    "the positions of cycle {id} are not the sums of its rows"
                )));
            }
            cycles += 1;
        }
    }
    let block = client.unsealed_block(number).await?.ok_or(Error::NotArchive(number))?;
    let claims: Vec<Claim> = match parent.call("EvidenceApi_claims", Encoded(block)).await {
        Err(tacit_client::Error::Rpc { message, .. }) if message.contains("wasm trap") => {
            return Ok(Finding::Wrong("it does not follow from the block before it".into()));
        }
        claims => claims?,
    };
    if !claims.is_empty() && !verifier::verify(&claims) {
        return Ok(Finding::Wrong("it holds a false proof".into()));
    }
    Ok(Finding::Sound { proofs: claims.len() as u64, settlements, cycles })
}

/// Verifies every proof and recomputes every settlement, up to the last final block or the first wrong
/// one. It starts at the block `from`, or else where `home`'s last replay stopped.
pub async fn replay(
    home: &Home,
    client: &Client,
    from: Option<BlockNumber>,
    observer: impl Fn(Progress),
) -> Result<Replay> {
    let path = home.path().join(format!("replay-{:.16}.json", hex::encode(client.genesis())));
    let first = from.unwrap_or(1).max(1);
    let mut done = Replay { first, last: first - 1, ..Replay::default() };
    if let Some(Mark { hash, replay, .. }) =
        files::read_json(&path, VERSION)?.filter(|_| from.is_none())
        && client.at(replay.last).await?.is_some_and(|at| at.block.hash == hash)
    {
        done = replay;
    }
    archived(client, done.last).await?;
    let save = async |done: &Replay| {
        let hash = client.at_final(done.last).await?.block.hash;
        files::write_json(&path, &Mark { version: VERSION, hash, replay: done.clone() })
    };

    let end = client.finalized().await?.block.number;
    let mut findings =
        stream::iter(done.last + 1..=end).map(|number| check(client, number)).buffered(AT_ONCE);
    while let Some(finding) = findings.next().await {
        match finding {
            Ok(Finding::Sound { proofs, settlements, cycles }) => {
                done.last += 1;
                done.proofs += proofs;
                done.settlements += settlements;
                done.cycles += cycles;
            }
            Ok(Finding::Wrong(fault)) => {
                done.fault = Some(fault);
                break;
            }
            Err(error) => return Err(save(&done).await.err().unwrap_or(error)),
        }
        if done.last.is_multiple_of(SAVE_EVERY) {
            save(&done).await?;
            observer(Progress::Scanned(done.last, end));
        }
    }
    save(&done).await.map(|()| done)
}
