//! The runtime API.

use crate::{Backend, Config, Development, Heads, Host, Pallet, SlotBases, Wasm};
use alloc::vec::Vec;
use sp_runtime::{
    traits::Block as BlockT,
    transaction_validity::{TransactionSource, TransactionValidity},
};
use tacit_circuits::keys::MAX_SLOTS;
pub use tacit_circuits::{keys::VerifyingKey, verifier::Claim};
use tacit_protocol::{BoundedVec, Hash, StatementKind, Version};

tacit_protocol::wire_types! {
    /// What each backend makes of the same claims.
    pub struct Verdicts {
        /// The runtime's own verdict.
        pub wasm: bool,
        /// The node's.
        pub host: bool,
    }
}

/// A transaction that has been checked in all but its proofs.
#[derive(codec::Encode, codec::Decode, scale_info::TypeInfo)]
pub struct Screened {
    /// What `validate_transaction` would answer if the claims hold.
    pub validity: TransactionValidity,
    /// What its proofs claim.
    pub claims: Vec<Claim>,
    /// The sponsored account and the member that a false claim counts against.
    pub culprit: Option<([u8; 32], tacit_protocol::MemberId)>,
}

impl<T: Config> Pallet<T> {
    /// Answers [`EvidenceApi::verifying_key`].
    pub fn verifying_key(kind: StatementKind, id: Hash) -> Option<VerifyingKey> {
        let head = Heads::<T>::get(id).filter(|_| Self::accepts(kind, &id))?;
        let slots = (0..MAX_SLOTS).map_while(|slot| SlotBases::<T>::get((id, slot)));
        let slots = BoundedVec::truncate_from(slots.collect());
        Some(VerifyingKey { version: Version::V1, kind, head, slots })
    }

    /// Answers [`VerifierApi::cross_check`].
    pub fn cross_check(claims: &[Claim]) -> Option<Verdicts> {
        Development::<T>::get()
            .then(|| Verdicts { wasm: Wasm::verify(claims), host: Host::verify(claims) })
    }
}

sp_api::decl_runtime_apis! {
    /// Shows whether a node's host functions agree with the verifier in the runtime.
    pub trait VerifierApi {
        /// Verifies `claims` in both places. Only a development chain answers, since the caller
        /// chooses how much work that is.
        fn cross_check(claims: Vec<Claim>) -> Option<Verdicts>;
    }

    /// Lets a client verify proofs itself.
    pub trait EvidenceApi {
        /// The key `id`, if the chain accepts it for this statement.
        fn verifying_key(kind: StatementKind, id: Hash) -> Option<VerifyingKey>;
        /// Executes a child of this block, given without its seal, and lists the proofs that it relied on.
        fn claims(block: <Block as BlockT>::LazyBlock) -> Vec<Claim>;
    }

    /// Lets a node verify the proofs of many new transactions in one batch.
    pub trait ScreeningApi {
        /// Takes the arguments of `validate_transaction`.
        fn screen(
            source: TransactionSource,
            extrinsic: <Block as BlockT>::Extrinsic,
            at: <Block as BlockT>::Hash,
        ) -> Screened;
    }
}
