//! Runs, as the chain and the executors know them.

use crate::{Name, Program};
use alloc::vec::Vec;
use codec::{Decode, Encode};
use core::{fmt, str::FromStr};
use tacit_protocol::{
    Batch, BlockNumber, BoundedVec, ConstU32, Hash, Version, Votes, hash, wire_types,
};

/// The most parts that a run's rows come in.
pub const MAX_PARTS: u32 = 16;
/// The most blocks that a run may allow for its bytes to reach the executors.
pub const MAX_UPLOAD_BLOCKS: BlockNumber = 2400;
/// The most bytes in one blob: a little over the largest key.
pub const MAX_BLOB_BYTES: usize = 10 << 20;
/// The most programs in one answer of the runtime API.
pub const PROGRAMS_PER_QUERY: usize = 64;
/// In a pool's refusals, the errors of the programs pallet are numbered from here.
pub const PROGRAM_REFUSALS: u8 = 128;

/// Where an executor takes a run's bytes and serves its results.
pub type Url = BoundedVec<u8, ConstU32<200>>;

wire_types! {
    /// A run's name. It is short enough for a payment's reference to cite.
    #[derive(Copy, PartialOrd, Ord)]
    pub struct RunId(pub [u8; 15]);

    /// Tells apart one reader's keys for one program.
    #[derive(Copy, Default)]
    pub struct KeySalt(pub [u8; 16]);

    /// A program, and who registered it.
    pub struct Listing<A, P = Program> {
        /// Nobody, if the chain started with it.
        pub author: Option<A>,
        /// The program.
        pub program: P,
    }

    /// Asks for a run. Its bytes go to the executors afterwards.
    pub struct Request {
        /// The format's version.
        pub version: Version,
        /// The program's name.
        pub program: Name,
        /// Lets the owner derive the run's key again, from its phrase alone.
        pub salt: KeySalt,
        /// How many rows each part has.
        pub parts: BoundedVec<u32, ConstU32<MAX_PARTS>>,
        /// The hash of the run's manifest.
        pub manifest: Hash,
        /// For how many blocks executors wait for the bytes.
        pub upload_blocks: BlockNumber,
        /// Any number. It lets the same bytes be run again.
        pub nonce: u64,
    }

    /// How a run ended.
    #[derive(Copy)]
    pub enum Outcome {
        /// With results. This is the hash of the list of their hashes.
        Done(Hash),
        /// Its bytes did not reach the executors in time.
        Missing,
        /// Its bytes are not the keys and ciphertexts that its program takes.
        Malformed,
        /// No majority of executors agreed by its deadline.
        Expired,
    }

    /// A run.
    pub struct Run<A> {
        /// Who submitted it, and can read it.
        pub owner: A,
        /// What was asked for.
        pub request: Request,
        /// What executors sign for it.
        pub batch: Batch,
        /// The most bytes that they keep for it.
        pub bytes: u64,
        /// None while it is queued.
        pub outcome: Option<Outcome>,
    }

    /// A run's outcome, with the votes gathered for it.
    pub struct RunSettlement {
        /// The run.
        pub run: RunId,
        /// How it ended.
        pub outcome: Outcome,
        /// The votes, by rising executor position.
        pub votes: Votes,
    }

    /// Where an executor can be reached.
    pub struct Endpoint {
        /// Counts its announcements, from one, so that none can be replayed.
        pub revision: u32,
        /// Its address.
        pub url: Url,
    }
}

/// The hashes of a run's bytes.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Manifest {
    /// The format's version.
    pub version: Version,
    /// The evaluation keys, in the order of [`crate::Plan::keys`].
    pub keys: Vec<Hash>,
    /// For each chunk of rows, each input.
    pub inputs: Vec<Hash>,
}

impl Manifest {
    /// Every blob that it names.
    pub fn blobs(&self) -> impl Iterator<Item = &Hash> {
        self.keys.iter().chain(&self.inputs)
    }
}

/// The hashes of a run's results: for each output, each of its ciphertexts.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ResultList {
    /// The format's version.
    pub version: Version,
    /// The hashes.
    pub blobs: Vec<Hash>,
}

/// The name under which executors keep `bytes`.
pub fn blob_hash(bytes: &[u8]) -> Hash {
    hash(BLOB_DOMAIN, &bytes)
}

pub(crate) const BLOB_DOMAIN: &str = "tacit/blob/v1";

impl Request {
    /// The name of this run of `owner`'s.
    pub fn id(&self, owner: &impl Encode) -> RunId {
        let digest = hash("tacit/run-id/v1", &(owner, self));
        RunId(core::array::from_fn(|at| digest[at]))
    }
}

impl Outcome {
    /// What a vote names it by.
    pub fn digest(&self) -> Hash {
        hash("tacit/outcome/v1", self)
    }
}

impl<A> Run<A> {
    /// Whether it is the run `id`, as a reader must check of whatever a node serves.
    pub fn has_id(&self, id: RunId) -> bool
    where
        A: Encode,
    {
        self.request.id(&self.owner) == id
    }

    /// The first block at which executors call its bytes missing.
    pub fn upload_deadline(&self) -> BlockNumber {
        self.batch.opened.saturating_add(self.request.upload_blocks)
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "run-{}", hex::encode(self.0))
    }
}

impl FromStr for RunId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix("run-").unwrap_or(&text);
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| "a run's ID is run- and 30 hex digits")
    }
}
