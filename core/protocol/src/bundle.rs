//! Bundles: many payments under one proof.

use crate::*;
use codec::Encode;
use tacit_ckks::ledger::{CellCiphertext, SlotCiphertext};

/// The slots of the smaller statement: as many as fit a transfer's domain of 2^16.
pub const SMALL_BUNDLE: usize = 9;
/// The slots of the larger statement: as many as fit a refresh's domain of 2^17.
pub const LARGE_BUNDLE: usize = 55;

/// At most one item for each slot of a bundle.
pub type PerSlot<T> = BoundedVec<T, ConstU32<{ LARGE_BUNDLE as u32 }>>;

wire_types! {
    /// One payment of a bundle. All have the same length.
    pub struct BundleSlot<A> {
        /// Unique among the sender's payments. It stays first: wallets find a slot in a block by it.
        pub id: PaymentId,
        /// Who is paid.
        pub recipient: A,
        /// The amount, for the recipient and the auditor.
        pub ciphertext: SlotCiphertext,
        /// A hiding commitment to the amount.
        pub amount_commitment: Scalar,
        /// The reference and text. The sender reads the amount from the opening in it.
        pub memo: SealedMemo,
    }

    /// Confidential payments from one sender in one asset, which are admitted all or none.
    pub struct Bundle<A> {
        /// The payments. They stay first: wallets find a bundle in a block by counting back from one.
        pub slots: PerSlot<BundleSlot<A>>,
        /// The asset paid.
        pub asset: AssetId,
        /// The last block that may admit it.
        pub expiry: BlockNumber,
        /// The fall in the sender's allowance.
        pub step: Step,
        /// The `c1` that all slots share, and their total for the sender and the auditor.
        pub total: CellCiphertext,
    }
}

impl<A: Encode> Bundle<A> {
    /// The hash by which state commits to this bundle. It is each of its payments' [`Movement::Transfer`].
    pub fn digest(&self) -> Hash {
        hash("tacit/bundle/v1", self)
    }
}

impl StatementKind {
    /// The statement that proves a bundle of this many `payments`.
    pub const fn of_bundle(payments: usize) -> Self {
        if payments <= SMALL_BUNDLE { Self::SmallBundle } else { Self::LargeBundle }
    }

    /// Whether it proves bundles. A network can do without the keys of those.
    pub const fn is_bundle(self) -> bool {
        matches!(self, Self::SmallBundle | Self::LargeBundle)
    }
}
