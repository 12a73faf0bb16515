//! The arguments of the ledger's calls.

use crate::*;
use codec::Encode;
use tacit_ckks::ledger::{CellCiphertext, PaymentCiphertext, PublicKey};

/// The most characters in an asset's name.
pub const MAX_ASSET_NAME: u32 = 12;
/// The most decimals of an asset; with more, 64 bits could not hold ten whole units.
pub const MAX_DECIMALS: u8 = 18;
/// Bytes in a sealed memo's body.
pub const MEMO_BYTES: usize = 784;
/// Bytes in a memo's key, wrapped for one reader.
pub const WRAPPED_KEY_BYTES: usize = 80;
/// Bytes in a note.
pub const NOTE_BYTES: usize = 80;

/// An asset's name: capital letters and digits, starting with a letter.
pub type AssetName = BoundedVec<u8, ConstU32<MAX_ASSET_NAME>>;

/// Whether `name` is spelt as an [`AssetName`] must be.
pub fn is_asset_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_uppercase)
        && name.iter().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
}

wire_types! {
    /// What a proof can prove.
    #[derive(Copy, PartialOrd, Ord)]
    pub enum StatementKind {
        /// A ledger key is well formed.
        Register,
        /// A payment is well formed and covered.
        Transfer,
        /// A new spendable cell holds what two old cells held.
        Refresh,
        /// An allowance covers a public amount.
        Withdraw,
        /// An allowance is exactly, or at least, a public amount.
        Disclose,
        /// A bundle of up to [`SMALL_BUNDLE`] payments is well formed and covered.
        SmallBundle,
        /// So is one of up to [`LARGE_BUNDLE`].
        LargeBundle,
    }

    /// A Groth16 proof on BN254, with compressed points.
    pub struct Proof {
        /// The id of the verifying key that it is for.
        pub key: Hash,
        /// The blinded hash of the ring witness, fixed before the challenge. Zero for statements
        /// without ring equations.
        pub witness_hash: Scalar,
        /// The point A, in G1.
        pub a: [u8; 32],
        /// The point B, in G2.
        pub b: [u8; 64],
        /// The point C, in G1.
        pub c: [u8; 32],
    }

    /// An allowance's opening, encrypted to its owner.
    pub struct Note {
        /// The format's version.
        pub version: Version,
        /// The nonce and the ciphertext.
        pub sealed: [u8; NOTE_BYTES],
    }

    /// A payment's reference, text and the opening of its amount commitment. It is not proven.
    pub struct SealedMemo {
        /// The format's version.
        pub version: Version,
        /// A hash of the one-time key, so that all readers open the same memo.
        pub key_hash: Hash,
        /// The one-time key, for sender, recipient and auditor.
        pub wrapped_keys: [[u8; WRAPPED_KEY_BYTES]; 3],
        /// The memo under the one-time key.
        pub body: [u8; MEMO_BYTES],
    }

    /// How an owner's call moves its allowance. Carrying both ends lets the pool verify a payment
    /// whose predecessor is not yet in a block.
    pub struct Step {
        /// The holding's `seq` before the call.
        pub seq: u64,
        /// The allowance before the call.
        pub before: Scalar,
        /// The allowance after it.
        pub after: Scalar,
        /// The opening of `after`.
        pub note: Note,
    }

    /// An account's public keys.
    pub struct Registration {
        /// The ledger key.
        pub key: PublicKey,
        /// A hiding commitment to the ledger secret.
        pub key_id: Scalar,
        /// The X25519 key that memos are wrapped for.
        pub memo_key: [u8; 32],
        /// The account's signature on these keys. Wallets check it, so that a node cannot pass
        /// off a key of its own.
        pub endorsement: Signature,
    }

    /// A confidential payment.
    pub struct Transfer<A> {
        /// Unique among the sender's payments. It stays first: wallets find a transfer in a block
        /// by it.
        pub id: PaymentId,
        /// The asset paid.
        pub asset: AssetId,
        /// Who is paid.
        pub recipient: A,
        /// The last block that may admit it.
        pub expiry: BlockNumber,
        /// The fall in the sender's allowance.
        pub step: Step,
        /// The amount, for its three readers.
        pub ciphertext: PaymentCiphertext,
        /// A hiding commitment to the amount.
        pub amount_commitment: Scalar,
        /// The reference and text.
        pub memo: SealedMemo,
    }

    /// Replaces `spendable` with a fresh ciphertext, and takes in at most one inbox page.
    pub struct Refresh {
        /// The asset held.
        pub asset: AssetId,
        /// The page to take in, which must be the oldest.
        pub page: Option<u32>,
        /// The new allowance.
        pub step: Step,
        /// The new `spendable`.
        pub ciphertext: CellCiphertext,
    }

    /// Moves money from the confidential balance to the public one.
    pub struct Withdrawal {
        /// Unique among the sender's payments.
        pub id: PaymentId,
        /// The asset withdrawn.
        pub asset: AssetId,
        /// How much.
        pub amount: Amount,
        /// The last block that may admit it.
        pub expiry: BlockNumber,
        /// The fall in the allowance.
        pub step: Step,
    }

    /// An asset's terms. Only its issuer and its auditor can change.
    pub struct AssetTerms<A> {
        /// Its name, such as `EUR`.
        pub name: AssetName,
        /// Decimal places in one unit.
        pub decimals: u8,
        /// Who may issue it.
        pub issuer: A,
        /// The most minor units that may exist.
        pub cap: Amount,
        /// Who can read all its payments and balances.
        pub auditor: Option<A>,
    }
}

impl StatementKind {
    /// Every statement.
    pub const ALL: [Self; 7] = [
        Self::Register,
        Self::Transfer,
        Self::Refresh,
        Self::Withdraw,
        Self::Disclose,
        Self::SmallBundle,
        Self::LargeBundle,
    ];

    /// The statement's name in files and messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Register => "register",
            Self::Transfer => "transfer",
            Self::Refresh => "refresh",
            Self::Withdraw => "withdraw",
            Self::Disclose => "disclose",
            Self::SmallBundle => "small-bundle",
            Self::LargeBundle => "large-bundle",
        }
    }
}

impl<A: Encode> Transfer<A> {
    /// The hash by which state commits to this transfer.
    pub fn digest(&self) -> Hash {
        hash("tacit/transfer/v1", self)
    }
}

/// What an account signs to vouch for its keys on one chain.
pub fn endorsement_message(genesis: &Hash, key: &KeyRef, memo_key: &[u8; 32]) -> Hash {
    hash("tacit/endorsement/v1", &(genesis, key, memo_key))
}
