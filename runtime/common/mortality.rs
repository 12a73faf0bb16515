//! The hashes of recent blocks, to which calls are anchored.
//!
//! `frame_system` gives each hash an entry of its own. Adding one and deleting another rewrites two paths of the
//! trie, which was most of what an archive stored for an empty block. Here eight hashes share an entry.

use crate::*;
use codec::{Decode, DecodeWithMemTracking, Encode};
use frame_support::{
    Identity,
    dispatch::{DispatchClass, DispatchInfo},
    pallet_prelude::ValueQuery,
    storage_alias,
    traits::PostTransactions,
    weights::Weight,
};
use frame_system::BlockHash;
use scale_info::TypeInfo;
use sp_core::H256;
use sp_runtime::{
    generic::Era,
    impl_tx_ext_default,
    traits::{Implication, TransactionExtension, ValidateResult},
    transaction_validity::{TransactionSource, TransactionValidityError},
};
use tacit_protocol::{BlockNumber, BoundedVec, ConstU32};

/// How many blocks back a call may be anchored.
pub const KEPT_HASHES: u32 = 4096;
const PER_GROUP: u32 = 8;

/// A group's number, and the hashes of its blocks so far.
type Group = (u32, BoundedVec<H256, ConstU32<PER_GROUP>>);

#[storage_alias(pallet_name)]
type NewestHashes = StorageValue<System, Group, ValueQuery>;

/// The earlier groups, as a ring.
#[storage_alias(pallet_name)]
type OlderHashes = StorageMap<System, Identity, [u8; 2], Group, ValueQuery>;

fn place(group: u32) -> [u8; 2] {
    ((group % (KEPT_HASHES / PER_GROUP)) as u16).to_le_bytes()
}

fn packed_hash(block: BlockNumber) -> Option<H256> {
    let wanted = block / PER_GROUP;
    let newest = Some(NewestHashes::get()).filter(|(group, _)| *group == wanted);
    let (group, hashes) = newest.unwrap_or_else(|| OlderHashes::get(place(wanted)));
    hashes.get((block % PER_GROUP) as usize).copied().filter(|it| group == wanted && !it.is_zero())
}

/// Moves the parent's hash out of `frame_system`, in the block that put it there. An importer reads it there
/// at the block's start, so this waits for the end.
pub struct PackHashes;

impl PostTransactions for PackHashes {
    fn post_transactions() {
        let weight = limits::DbWeight::get().reads_writes(2, 2).add_proof_size(4000);
        System::register_extra_weight_unchecked(weight, DispatchClass::Mandatory);
        // Proofs and signatures read the genesis hash from its usual place.
        let Some(parent) = System::block_number().checked_sub(1).filter(|&it| it > 0) else {
            return;
        };
        let (group, mut hashes) = NewestHashes::get();
        if group != parent / PER_GROUP {
            OlderHashes::insert(place(group), (group, core::mem::take(&mut hashes)));
        }
        // The first group after genesis or an upgrade starts part of the way through.
        hashes.bounded_resize((parent % PER_GROUP) as usize, H256::zero());
        _ = hashes.try_push(BlockHash::<Runtime>::take(parent));
        NewestHashes::put((parent / PER_GROUP, hashes));
    }
}

/// The SDK's extension of this name, which also finds the hashes that are packed here.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo, Clone, Debug, PartialEq, Eq)]
pub struct CheckMortality(pub Era);

impl CheckMortality {
    fn stock(&self) -> frame_system::CheckMortality<Runtime> {
        frame_system::CheckMortality::from(self.0)
    }
}

impl TransactionExtension<RuntimeCall> for CheckMortality {
    const IDENTIFIER: &'static str = "CheckMortality";
    type Implicit = H256;
    type Pre = ();
    type Val = ();

    fn implicit(&self) -> Result<H256, TransactionValidityError> {
        let birth = self.0.birth(System::block_number().into()) as BlockNumber;
        self.stock().implicit().or_else(|ancient| packed_hash(birth).ok_or(ancient))
    }

    fn weight(&self, call: &RuntimeCall) -> Weight {
        self.stock().weight(call)
    }

    fn validate(
        &self,
        origin: RuntimeOrigin,
        call: &RuntimeCall,
        info: &DispatchInfo,
        length: usize,
        anchor: H256,
        implied: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<(), RuntimeCall> {
        self.stock().validate(origin, call, info, length, anchor, implied, source)
    }

    impl_tx_ext_default!(RuntimeCall; prepare);
}

#[cfg(test)]
#[test]
fn each_recent_hash_is_found_and_none_that_was_overwritten() {
    let hash_of = |block: u32| H256::from_low_u64_be(u64::from(block) + 1);
    sp_io::TestExternalities::default().execute_with(|| {
        for block in 1..=5000 {
            System::initialize(&block, &hash_of(block - 1), &Default::default());
            PackHashes::post_transactions();
        }
        let anchored = |birth: u32| CheckMortality(Era::mortal(4096, birth.into())).implicit();
        assert!((905..5000).all(|birth| anchored(birth) == Ok(hash_of(birth))));
        assert_eq!([3, 895, 5000].map(packed_hash), [None; 3]);
        assert_eq!(Vec::from_iter(BlockHash::<Runtime>::iter()), [(0, hash_of(0))]);
    });
}
