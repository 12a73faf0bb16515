//! What an author does while finality lags. Unfinalized blocks are held in memory, so they must stop
//! growing; but some must still come, or two forks of equal length could never be told apart.

use crate::service::{Client, Pool};
use sc_consensus_slots::BackoffAuthoringOnFinalizedHeadLagging as Backoff;
use sp_consensus::Environment;
use std::sync::Arc;
use tacit_protocol::BlockNumber;
use tacit_runtime::{Header, OpaqueBlock as Block, limits::BLOCK_BYTES};

/// With more blocks than this not final, new ones are empty, and slow to one in ten seconds.
const MAX_LAG: BlockNumber = 32;

pub const BACKOFF: Backoff<BlockNumber> =
    Backoff { unfinalized_slack: MAX_LAG, authoring_bias: 1, max_interval: 20 };

type Factory = sc_basic_authorship::ProposerFactory<Pool, Client>;

/// Makes proposers that admit nothing while finality lags.
pub struct Proposers {
    pub factory: Factory,
    pub client: Arc<Client>,
}

impl Environment<Block> for Proposers {
    type CreateProposer = <Factory as Environment<Block>>::CreateProposer;
    type Error = <Factory as Environment<Block>>::Error;
    type Proposer = <Factory as Environment<Block>>::Proposer;

    fn init(&mut self, parent: &Header) -> Self::CreateProposer {
        let lag = parent.number.saturating_sub(self.client.chain_info().finalized_number);
        // The limit does not apply to inherents.
        self.factory.set_default_block_size_limit(if lag > MAX_LAG {
            0
        } else {
            BLOCK_BYTES as usize
        });
        self.factory.init(parent)
    }
}
