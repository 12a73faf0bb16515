//! Batches: the work that executors fetch, and the results that they sign.

use crate::*;
use alloc::vec::Vec;
use codec::{Decode, Encode};
use scale_info::TypeInfo;
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext};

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

/// One term, as a batch lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub enum Operation {
    /// Add the recipient's part of the payment at this index.
    Credit(u32),
    /// Subtract the sender's part of the payment at this index.
    Debit(u32),
    /// Add a public amount.
    CreditPublic(Amount),
    /// Subtract a public amount.
    DebitPublic(Amount),
}

/// The work on one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Job {
    /// The cell's ciphertext.
    pub start: CellCiphertext,
    /// The terms to apply.
    pub operations: Vec<Operation>,
}

/// All that is needed to compute a batch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Work {
    /// The format's version.
    pub version: Version,
    /// Each payment once, though two jobs may use it.
    pub payments: Vec<PaymentCiphertext>,
    /// One job for each cell.
    pub jobs: Vec<Job>,
}

impl Work {
    /// Whether it is within a batch's limits, and each operation names a payment that it holds.
    pub fn is_well_formed(&self) -> bool {
        let mut operations = self.jobs.iter().flat_map(|job| &job.operations);
        self.jobs.len() <= MAX_BATCH_CELLS as usize
            && self.payments.len().max(operations.clone().count()) <= MAX_BATCH_TERMS as usize
            && operations.all(|operation| match *operation {
                Operation::Credit(at) | Operation::Debit(at) => (at as usize) < self.payments.len(),
                Operation::CreditPublic(_) | Operation::DebitPublic(_) => true,
            })
    }

    /// Computes the results plainly. This is their definition: the chain rechecks with it, and the
    /// executors' backends are tested against it. `None` if an operation names no payment.
    pub fn evaluate(self) -> Option<Vec<CellCiphertext>> {
        let run = |Job { start: mut cell, operations }| {
            for operation in operations {
                match operation {
                    Operation::Credit(at) => cell.credit(self.payments.get(at as usize)?),
                    Operation::Debit(at) => cell.debit(self.payments.get(at as usize)?),
                    Operation::CreditPublic(amount) => cell.credit_public(amount),
                    Operation::DebitPublic(amount) => cell.debit_public(amount),
                }
            }
            Some(cell)
        };
        self.jobs.into_iter().map(run).collect()
    }
}
