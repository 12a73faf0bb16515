//! Joint programs and their runs, as the chain knows them.

use crate::{Name, RunId};
use alloc::vec::Vec;
use codec::Encode;
use tacit_protocol::{
    Batch, BlockNumber, BoundedVec, ConstU32, Hash, Signature, Version, hash, wire_types,
};

/// The most parties in a run.
pub const MAX_PARTIES: u32 = 16;
/// The most bytes in a joint program's text.
pub const MAX_TEXT_BYTES: u32 = 16 << 10;
/// The longest that a run stays open. Depots keep its messages as long.
pub const LIFETIME_MILLIS: u64 = 7 * 24 * 60 * 60 * 1000;

wire_types! {
    /// A joint program as the chain stores it. Wallets and executors compile it for themselves, so
    /// the text that a party is shown is the program that it runs.
    pub struct JointProgram {
        /// The language's version, which fixes what the text compiles to.
        pub version: Version,
        /// Its text, in UTF-8.
        pub text: BoundedVec<u8, ConstU32<MAX_TEXT_BYTES>>,
        /// The hash of the text and its circuit.
        pub digest: Hash,
    }

    /// One party of a run.
    pub struct Participant<A> {
        /// The position of its role among the program's.
        pub role: u8,
        /// Its account.
        pub account: A,
    }

    /// Asks some parties to run a joint program.
    pub struct RunProposal<A> {
        /// The format's version.
        pub version: Version,
        /// The program's name.
        pub program: Name,
        /// Its digest.
        pub digest: Hash,
        /// The parties, who are known by their positions here.
        pub parties: BoundedVec<Participant<A>, ConstU32<MAX_PARTIES>>,
        /// The first block that takes none of its messages. The chain remembers the run until then, so
        /// nobody can propose it twice and have its keys used again.
        pub deadline: BlockNumber,
        /// Any number. It lets the same parties run the program again.
        pub nonce: u64,
    }

    /// What a message is for.
    #[derive(Copy, PartialOrd, Ord)]
    pub enum Round {
        /// The public list of items, from the one party that has it.
        Catalogue,
        /// A party's shares of the joint keys.
        Keys,
        /// Its second share of the relinearisation key, and its inputs.
        Inputs,
        /// Its decryption shares, sealed to their readers.
        Shares,
    }

    /// A party's commitment to a message. Depots hold the bytes.
    pub struct Post {
        /// The round.
        pub round: Round,
        /// The party's position.
        pub party: u8,
        /// The hash of the message's head.
        pub hash: Hash,
        /// The party's signature, so that others need not take a node's word for it.
        pub signature: Signature,
    }

    /// Why a party ended a run. The chain cannot check it.
    #[derive(Copy)]
    pub enum Objection {
        /// It does not want to take part, or the proposer withdraws the run.
        Declined,
        /// A message is not what its round takes.
        Malformed {
            /// The position of its sender.
            party: u8,
            /// Its round.
            round: Round,
        },
        /// The executors settled other results than the party computed.
        WrongResults,
    }

    /// A run of a joint program.
    pub struct JointRun<A> {
        /// Who proposed it.
        pub proposer: A,
        /// What was proposed.
        pub proposal: RunProposal<A>,
        /// Its place among all runs.
        pub number: u64,
        /// The block that took the proposal.
        pub opened: BlockNumber,
        /// At most one from each party in each round, in order of round and party.
        pub posts: BoundedVec<Post, ConstU32<{ 4 * MAX_PARTIES }>>,
        /// The hash of the list of its results, once a majority of executors has signed one.
        pub results: Option<Hash>,
        /// Who ended it early, and why.
        pub ending: Option<(A, Objection)>,
    }
}

impl<A: Encode> RunProposal<A> {
    /// The hash that the run's keys and messages are bound to. Its ID is too short for that.
    pub fn hash(&self, proposer: &A) -> Hash {
        hash("tacit/joint-run/v1", &(proposer, self))
    }

    /// The name of the run that `proposer` makes of it.
    pub fn id(&self, proposer: &A) -> RunId {
        let digest = self.hash(proposer);
        RunId(core::array::from_fn(|at| digest[at]))
    }
}

impl Post {
    /// What its party signs, for the `run` with this full hash.
    pub fn signed(&self, genesis: &Hash, run: &Hash) -> Hash {
        hash("tacit/joint-post/v1", &(genesis, run, self.round, self.party, self.hash))
    }
}

impl<A: Encode + PartialEq> JointRun<A> {
    /// Its proposal's hash.
    pub fn hash(&self) -> Hash {
        self.proposal.hash(&self.proposer)
    }

    /// Its name.
    pub fn id(&self) -> RunId {
        self.proposal.id(&self.proposer)
    }

    /// Every party's position.
    pub fn positions(&self) -> core::ops::Range<u8> {
        0..self.proposal.parties.len() as u8
    }

    /// The position of `account`, if it is a party.
    pub fn position(&self, account: &A) -> Option<u8> {
        let is_it = |(party, _): &(&Participant<A>, u8)| party.account == *account;
        self.proposal.parties.iter().zip(0..).find(is_it).map(|(_, position)| position)
    }

    /// What `party` has posted in `round`.
    pub fn post(&self, round: Round, party: u8) -> Option<&Post> {
        self.posts.iter().find(|post| (post.round, post.party) == (round, party))
    }

    /// The positions of those who have yet to post in `round`.
    pub fn lacking(&self, round: Round) -> Vec<u8> {
        self.positions().filter(|&party| self.post(round, party).is_none()).collect()
    }

    /// Whether it takes messages at the block `now`.
    pub fn is_open(&self, now: BlockNumber) -> bool {
        self.ending.is_none() && now < self.proposal.deadline
    }

    /// What executors sign for it, from when every input is posted until it has results.
    pub fn batch(&self) -> Option<Batch> {
        let is_due = self.results.is_none() && self.lacking(Round::Inputs).is_empty();
        let inputs = || hash("tacit/joint-inputs/v1", &(self.hash(), &self.posts));
        is_due.then(|| Batch {
            version: Version::V1,
            id: self.number,
            inputs: inputs(),
            opened: self.opened,
        })
    }
}
