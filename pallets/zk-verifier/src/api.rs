//! The runtime API.

use crate::{Backend, Config, Development, Host, Pallet, Wasm};
use alloc::vec::Vec;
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
}
