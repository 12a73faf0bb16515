//! Accounts that several keys control.

use crate::{primitives::blake2, *};
use alloc::vec::Vec;
use codec::{Decode, Encode};
use scale_info::TypeInfo;

/// The most signers of a joint account, and the most delegates of any account.
pub const MAX_SIGNERS: u32 = 16;
/// The most calls that one owner of a joint account may have waiting for the others.
pub const MAX_PROPOSALS: usize = 8;

wire_types! {
    /// The owners of a `pallet-multisig` account.
    pub struct Signers<A> {
        /// How many must approve each call.
        pub threshold: u16,
        /// Their accounts, in rising order.
        pub accounts: BoundedVec<A, ConstU32<MAX_SIGNERS>>,
    }

    /// What a `pallet-proxy` delegate may do.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub enum Mandate {
        /// Move the account's money.
        #[default]
        Pay,
        /// Seal and refresh, which moves none.
        Upkeep,
    }
}

impl<A: Encode> Signers<A> {
    /// Their account, as `pallet-multisig` derives it.
    pub fn account(&self) -> [u8; 32] {
        (b"modlpy/utilisuba", &self.accounts, self.threshold).using_encoded(blake2)
    }
}

/// Where one call of a joint account stands.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Approvals<A> {
    /// The hash that `pallet-multisig` knows it by.
    pub hash: Hash,
    /// Its weight: time, then proof size.
    pub weight: (u64, u64),
    /// Where it was first approved, and by whom.
    pub opened: Option<(Place, A)>,
    /// Who has approved it.
    pub approvers: Vec<A>,
}
