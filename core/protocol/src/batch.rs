//! Batches, and the votes by which executors settle them.

use crate::*;
use tacit_ckks::ledger::CellCiphertext;

/// The most executors in a set.
pub const MAX_EXECUTORS: u32 = 32;
/// The most cells in a batch: its results are under 0.9 MB.
pub const MAX_BATCH_CELLS: u32 = 64;
/// The most terms in a batch: its inputs are under 4.5 MB.
pub const MAX_BATCH_TERMS: u32 = 256;

/// The new ciphertext of each cell in a batch, in order.
pub type Results = BoundedVec<CellCiphertext, ConstU32<MAX_BATCH_CELLS>>;
/// At most one vote from each executor.
pub type Votes = BoundedVec<Vote, ConstU32<MAX_EXECUTORS>>;

wire_types! {
    /// The executors whose majority settles a batch.
    #[derive(Default)]
    pub struct ExecutorSet {
        /// Changes with the members, so that old signatures lapse.
        pub id: u32,
        /// Their sr25519 public keys.
        pub members: BoundedVec<[u8; 32], ConstU32<MAX_EXECUTORS>>,
    }

    /// A batch that awaits its results.
    #[derive(Copy)]
    pub struct Batch {
        /// The format's version.
        pub version: Version,
        /// Its number.
        pub id: BatchId,
        /// A hash of all that its results depend on. Forks can give one number different inputs.
        pub inputs: Hash,
        /// The block that cut it.
        pub opened: BlockNumber,
    }

    /// One executor's word on a batch's results.
    pub struct Vote {
        /// The executor's position in the set.
        pub executor: u32,
        /// The hash of the results that it computed.
        pub results: Hash,
        /// Its signature on the batch's digest.
        pub signature: Signature,
    }

    /// A batch's results, with the votes gathered for it. Dissenting votes are kept as evidence.
    pub struct Settlement {
        /// The batch.
        pub batch: BatchId,
        /// Its results.
        pub results: Results,
        /// The votes, by rising executor position.
        pub votes: Votes,
    }

    /// Which votes for other results than those that settled are no evidence of a fault.
    #[derive(Copy)]
    pub enum Excused {
        /// Each one is evidence.
        Nothing,
        /// Those for these results.
        Results(Hash),
        /// All of them.
        Everything,
    }

    /// What the chain remembers of a closed batch or run, so that it can record a later dissent.
    pub struct ClosedBatch {
        /// The batch.
        pub batch: Batch,
        /// The id of the executor set that closed it.
        pub set: u32,
        /// The hash of the results that settled.
        pub results: Hash,
        /// Which other votes are no fault.
        pub excused: Excused,
        /// The positions of the executors whose dissent is on record.
        pub on_record: BoundedVec<u32, ConstU32<MAX_EXECUTORS>>,
    }
}

impl ClosedBatch {
    /// Whether `vote`, if it is rightly signed, is a dissent that is not on record yet.
    pub fn lacks_dissent(&self, vote: &Vote) -> bool {
        let is_excused = match self.excused {
            Excused::Nothing => false,
            Excused::Results(results) => results == vote.results,
            Excused::Everything => true,
        };
        vote.results != self.results && !is_excused && !self.on_record.contains(&vote.executor)
    }
}

impl ExecutorSet {
    /// How many votes settle a batch.
    pub fn majority(&self) -> usize {
        self.members.len() / 2 + 1
    }
}

impl Batch {
    /// What an executor signs.
    pub fn digest(&self, genesis: &Hash, set: u32, results: &Hash) -> Hash {
        hash("tacit/batch/v1", &(genesis, set, self.version, self.id, self.inputs, results))
    }
}

/// The hash of a batch's results, as a [`Vote`] names them.
pub fn results_hash(results: &[CellCiphertext]) -> Hash {
    hash("tacit/results/v1", &results)
}
