//! Following the voters from genesis.

use crate::{Flaw, Header, Justified, ProvenState};
use codec::{Decode, DecodeAll, Encode};
use sp_consensus_grandpa::SetId;
use tacit_protocol::{BlockNumber, Checkpoint, Hash};

/// The storage key of `Grandpa::Authorities`.
pub const VOTERS_KEY: [[u8; 16]; 2] = [
    0x5f9cc45b7a00c5899361e1c6099678dc_u128.to_be_bytes(),
    0x5e0621c4869aa60c02be9adcc98a0d1d_u128.to_be_bytes(),
];

/// What shows the first voters.
#[derive(Clone, Debug, Encode, Decode)]
pub struct GenesisProof {
    /// The header of block zero.
    pub header: Header,
    /// A storage proof of [`VOTERS_KEY`].
    pub nodes: Vec<Vec<u8>>,
}

/// Those who finalize one stretch of the chain. Its encoding is part of a home's format.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct VoterSet {
    /// Its number, from zero.
    pub id: SetId,
    /// The block that appointed it. It votes on the later ones.
    pub start: (BlockNumber, Hash),
    /// Their GRANDPA keys.
    pub voters: Vec<[u8; 32]>,
}

impl GenesisProof {
    /// The first voters of the chain `genesis`.
    pub fn verify(self, genesis: Hash) -> Result<VoterSet, Flaw> {
        if self.header.hash().0 != genesis {
            return Err(Flaw::Header);
        }
        let state = ProvenState::new(self.header.state_root, self.nodes);
        let listed = state.value(VOTERS_KEY.as_flattened())?.ok_or(Flaw::State)?;
        let listed = Vec::<([u8; 32], u64)>::decode_all(&mut &listed[..]).or(Err(Flaw::State))?;
        let voters = listed.into_iter().map(|(key, _weight)| key).collect();
        Ok(VoterSet { id: 0, start: (0, genesis), voters })
    }
}

/// Every set of voters so far, and the checkpoints that the user has confirmed.
#[derive(Clone, Debug)]
pub struct Follower {
    /// Oldest first, and never empty.
    sets: Vec<VoterSet>,
    checkpoints: Vec<Checkpoint<[u8; 32]>>,
}

impl Follower {
    /// Goes on from `sets`, which were verified before. `None` if there are none.
    pub fn new(sets: Vec<VoterSet>, checkpoints: Vec<Checkpoint<[u8; 32]>>) -> Option<Self> {
        (!sets.is_empty()).then_some(Self { sets, checkpoints })
    }

    /// Every set so far, oldest first.
    pub fn sets(&self) -> &[VoterSet] {
        &self.sets
    }

    /// The latest set.
    pub fn current(&self) -> &VoterSet {
        self.sets.last().expect("there is always a set")
    }

    /// Checks that `block` is final, and notes any voters that it appoints. Blocks that appoint voters must be
    /// given in order.
    pub fn follow(&mut self, block: &Justified) -> Result<(), Flaw> {
        let is_confirmed = |digest| self.checkpoints.iter().any(|it| it.digest() == digest);
        if !block.checkpoints().all(is_confirmed) {
            return Err(Flaw::Unconfirmed);
        }
        let number = block.header.number;
        let set = self.sets.iter().rfind(|set| set.start.0 < number).ok_or(Flaw::Header)?;
        let mut remaining =
            self.checkpoints.iter().filter(|it| it.set_id == set.id && it.block.0 < number);
        block.verify(set.id, &set.voters).or_else(|flaw| {
            remaining.any(|it| block.verify(set.id, &it.voters).is_ok()).then_some(()).ok_or(flaw)
        })?;
        if let Some(voters) = block.next_voters().filter(|_| set.id == self.current().id) {
            let (id, start) = (set.id + 1, (number, block.header.hash().0));
            self.sets.push(VoterSet { id, start, voters });
        }
        Ok(())
    }
}
