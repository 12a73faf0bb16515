//! GRANDPA's proof that one block is final.

use crate::{Flaw, Header};
use codec::{Decode, Encode};
use finality_grandpa::{Chain, Message, validate_commit, voter_set::VoterSet};
use sp_consensus_grandpa::{
    AuthorityId, ConsensusLog, GRANDPA_ENGINE_ID, GrandpaJustification, SetId,
    check_message_signature,
};
use sp_core::{H256, ed25519};
use sp_runtime::generic::OpaqueDigestItemId;
use std::collections::HashMap;
use tacit_protocol::{BlockNumber, Hash, MAX_VALIDATORS, RECOVERY_ENGINE};

/// A header, and the votes that made it final.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Justified {
    /// The header.
    pub header: Header,
    /// The votes.
    pub justification: GrandpaJustification<Header>,
}

/// Each block's parent, for the descendants that some voters chose.
struct Parents(HashMap<H256, H256>);

impl Chain<H256, BlockNumber> for Parents {
    fn ancestry(&self, base: H256, mut block: H256) -> Result<Vec<H256>, finality_grandpa::Error> {
        let mut between = Vec::new();
        while block != base {
            block = *self.0.get(&block).ok_or(finality_grandpa::Error::NotDescendent)?;
            between.push(block);
        }
        between.pop();
        Ok(between)
    }
}

impl Justified {
    /// Checks that more than two thirds of `voters`, as the set `id`, voted for the header or its descendants.
    pub(crate) fn verify(&self, id: SetId, voters: &[[u8; 32]]) -> Result<(), Flaw> {
        let GrandpaJustification { round, commit, votes_ancestries } = &self.justification;
        if (commit.target_hash, commit.target_number) != (self.header.hash(), self.header.number) {
            return Err(Flaw::Header);
        }
        // The vote counter takes each block's number on trust, and may panic on a false one.
        let headers = || votes_ancestries.iter().chain([&self.header]);
        let numbers = HashMap::<_, _>::from_iter(headers().map(|it| (it.hash(), it.number)));
        let is_sound = |vote: &finality_grandpa::SignedPrecommit<H256, BlockNumber, _, _>| {
            let message = Message::Precommit(vote.precommit.clone());
            numbers.get(&vote.precommit.target_hash) == Some(&vote.precommit.target_number)
                && check_message_signature(&message, &vote.id, &vote.signature, *round, id)
                    .is_valid()
        };
        let follows_its_parent = |it: &Header| {
            numbers
                .get(&it.parent_hash)
                .is_none_or(|parent| parent.checked_add(1) == Some(it.number))
        };
        // A voter who equivocates is listed twice.
        let is_sound = commit.precommits.len() <= 2 * MAX_VALIDATORS as usize
            && headers().all(follows_its_parent)
            && commit.precommits.iter().all(is_sound);

        let voter = |key: &[u8; 32]| (AuthorityId::from(ed25519::Public::from_raw(*key)), 1);
        let voters = VoterSet::new(voters.iter().map(voter)).filter(|_| is_sound);
        let parents =
            Parents(votes_ancestries.iter().map(|it| (it.hash(), it.parent_hash)).collect());
        let count = validate_commit(commit, &voters.ok_or(Flaw::Votes)?, &parents);
        count.is_ok_and(|it| it.is_valid()).then_some(()).ok_or(Flaw::Votes)
    }

    /// The voters who take over after this block, if it names any. Tacit gives each one vote, and no delay.
    pub(crate) fn next_voters(&self) -> Option<Vec<[u8; 32]>> {
        let change = self.header.digest.convert_first(|item| {
            let log = item.try_to(OpaqueDigestItemId::Consensus(&GRANDPA_ENGINE_ID));
            log.and_then(ConsensusLog::<BlockNumber>::try_into_change)
        })?;
        Some(change.next_authorities.into_iter().map(|(key, _)| key.into_inner().0).collect())
    }

    /// The digests of the checkpoints that this block applies.
    pub(crate) fn checkpoints(&self) -> impl Iterator<Item = Hash> {
        self.header.digest.logs.iter().filter_map(|item| item.consensus_try_to(&RECOVERY_ENGINE))
    }
}
