//! How long an author spends on a block, and what it does while finality lags.
//!
//! Unfinalized blocks are held in memory, so they must stop growing; but some must still come, or two
//! forks of equal length could never be told apart.

use crate::{client::Client, pool::Pool};
use futures::{TryFutureExt, future::MapOk};
use sc_consensus_slots::BackoffAuthoringOnFinalizedHeadLagging as Backoff;
use sp_consensus::{Environment, ProposeArgs, Proposer};
use std::{sync::Arc, time::Duration};
use tacit_protocol::BlockNumber;
use tacit_runtime::{Header, OpaqueBlock as Block, limits::BLOCK_BYTES};

/// The time for filling a block, less a tenth that the SDK takes off. The rest of its slot is for its
/// state root, and for peers to import it.
const FILLING: Duration = Duration::from_millis(300);
/// The share of a slot after which a block that is still unfinished is thrown away. Were the SDK to go
/// by this alone, it would leave a full block 30 ms for its state root, and lose many.
pub const GIVE_UP_SHARE: f32 = 0.95;

/// With more blocks than this not final, new ones are empty, and slow to one in ten seconds. That gap
/// is 19 slots, a prime, so that the validators still take turns.
const MAX_LAG: BlockNumber = 32;

pub const BACKOFF: Backoff<BlockNumber> =
    Backoff { unfinalized_slack: MAX_LAG, authoring_bias: 1, max_interval: 18 };

type Factory = sc_basic_authorship::ProposerFactory<Pool, Client>;

type Inner = <Factory as Environment<Block>>::Proposer;

/// Stops filling its block well before its time is up.
pub struct DeadlineProposer(Inner);

impl Proposer<Block> for DeadlineProposer {
    type Error = <Inner as Proposer<Block>>::Error;
    type Proposal = <Inner as Proposer<Block>>::Proposal;

    fn propose(self, arguments: ProposeArgs<Block>) -> Self::Proposal {
        let max_duration = FILLING.min(arguments.max_duration * 2 / 3);
        self.0.propose(ProposeArgs { max_duration, ..arguments })
    }
}

/// Makes proposers that admit nothing while finality lags.
pub struct Proposers {
    pub factory: Factory,
    pub client: Arc<Client>,
}

impl Environment<Block> for Proposers {
    type CreateProposer =
        MapOk<<Factory as Environment<Block>>::CreateProposer, fn(Inner) -> DeadlineProposer>;
    type Error = <Factory as Environment<Block>>::Error;
    type Proposer = DeadlineProposer;

    fn init(&mut self, parent: &Header) -> Self::CreateProposer {
        let lag = parent.number.saturating_sub(self.client.chain_info().finalized_number);
        // The limit does not apply to inherents.
        self.factory.set_default_block_size_limit(if lag > MAX_LAG {
            0
        } else {
            BLOCK_BYTES as usize
        });
        self.factory.init(parent).map_ok(DeadlineProposer)
    }
}
