//! The runtime API.

use crate::{Backend, Config, Development, Host, Pallet, Wasm};
use alloc::vec::Vec;
use sp_runtime::{
    traits::Block as BlockT,
    transaction_validity::{TransactionSource, TransactionValidity},
};
pub use tacit_circuits::verifier::Claim;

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
