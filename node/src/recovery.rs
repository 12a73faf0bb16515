//! The checkpoints that this node's operator has confirmed.
//!
//! Each one redefines a set of voters as those of it who remain. They then finalize the block that applies the
//! checkpoint, which appoints the next set in the ordinary way. GRANDPA's forced changes would not do: a node that
//! imports two forks with one each moves on by two sets.

use crate::equivocations::Equivocations;
use codec::DecodeAll;
use pallet_validators::{INHERENT_IDENTIFIER, NodeKnowledge, Unconfirmed};
use sc_consensus_grandpa::AuthoritySetHardFork;
use sc_service::Error;
use sp_core::{H256, ed25519, hexdisplay::HexDisplay};
use sp_inherents::{InherentData, InherentDataProvider, InherentIdentifier};
use std::{fs, path::PathBuf, sync::Arc};
use tacit_protocol::Checkpoint;
use tacit_runtime::{AccountId, OpaqueBlock as Block};

#[derive(Clone)]
pub struct Checkpoints(Arc<[Checkpoint<AccountId>]>);

impl Checkpoints {
    pub fn read(files: &[PathBuf], genesis: H256) -> Result<Self, Error> {
        let read = |path: &PathBuf| {
            let bytes = fs::read(path).map_err(|why| format!("cannot read {path:?}: {why}"))?;
            let checkpoint = Checkpoint::<AccountId>::decode_all(&mut &bytes[..]).ok();
            let checkpoint =
                checkpoint.filter(|it| it.genesis == genesis.0 && !it.voters.is_empty());
            checkpoint.ok_or_else(|| format!("{path:?} is no confirmed checkpoint of this network"))
        };
        let mut all = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        all.sort_by_key(|it| (it.set_id, it.voters.len(), it.digest()));
        Ok(Self(all.into()))
    }

    /// Whether a checkpoint leaves one of the voters of this set. That validator may have no peer until it has made the
    /// block that lists the members' new nodes.
    pub fn leave_one_voter(&self, set_id: u64) -> bool {
        self.0.iter().any(|it| it.set_id == set_id && it.voters.len() == 1)
    }

    /// If one set suffered two losses, the fewer voters count.
    pub fn hard_forks(&self) -> Vec<AuthoritySetHardFork<Block>> {
        let voter = |key: &[u8; 32]| (ed25519::Public::from_raw(*key).into(), 1);
        let by_set = self.0.chunk_by(|a, b| a.set_id == b.set_id).filter_map(<[_]>::first);
        let fork = |checkpoint: &Checkpoint<AccountId>| AuthoritySetHardFork {
            set_id: checkpoint.set_id,
            block: (H256(checkpoint.set_start.1), checkpoint.set_start.0),
            authorities: checkpoint.voters.iter().map(voter).collect(),
            last_finalized: None,
        };
        by_set.map(fork).collect()
    }
}

/// What this node tells the runtime when it authors or imports a block.
#[derive(Clone)]
pub struct Knowledge {
    pub checkpoints: Checkpoints,
    pub equivocations: Equivocations,
}

#[async_trait::async_trait]
impl InherentDataProvider for Knowledge {
    async fn provide_inherent_data(
        &self,
        data: &mut InherentData,
    ) -> Result<(), sp_inherents::Error> {
        let (checkpoints, evidence) = (self.checkpoints.0.to_vec(), self.equivocations.recent());
        data.put_data(INHERENT_IDENTIFIER, &NodeKnowledge { checkpoints, evidence })
    }

    async fn try_handle_error(
        &self,
        identifier: &InherentIdentifier,
        mut error: &[u8],
    ) -> Option<Result<(), sp_inherents::Error>> {
        let refusal = Unconfirmed::decode_all(&mut error).ok();
        let Unconfirmed(digest) = refusal.filter(|_| *identifier == INHERENT_IDENTIFIER)?;
        let why = format!(
            "the block applies the checkpoint {}, which `tacit recovery confirm` has not confirmed here",
            HexDisplay::from(&digest)
        );
        Some(Err(sp_inherents::Error::Application(why.into())))
    }
}
