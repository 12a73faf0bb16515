//! Checking a chain's history again.
//!
//! The node executes each block again, which shows what its proofs claim and that its state follows from
//! its parent's. The pairings and the additions are done here.

use super::archived;
use crate::{Client, Error, Home, Progress, error::Result, files};
use codec::{DecodeAll, Encode, Output};
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tacit_circuits::verifier::{self, Claim};
use tacit_client::{Event, LEDGER};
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
    Sound { proofs: u64, settlements: u64 },
    Wrong(String),
}

async fn check(client: &Client, number: BlockNumber) -> Result<Finding> {
    let events = client.events(number).await?;
    if !events.iter().any(|event| [LEDGER, "Executors"].contains(&&*event.pallet)) {
        return Ok(Finding::Sound { proofs: 0, settlements: 0 });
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
    Ok(Finding::Sound { proofs: claims.len() as u64, settlements })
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
            Ok(Finding::Sound { proofs, settlements }) => {
                done.last += 1;
                done.proofs += proofs;
                done.settlements += settlements;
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
