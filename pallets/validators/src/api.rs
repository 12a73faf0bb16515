//! The runtime API.

use alloc::vec::Vec;
use tacit_protocol::Equivocator;

sp_api::decl_runtime_apis! {
    /// Reads the record of validators' faults.
    pub trait ValidatorsApi {
        /// The keys that have signed conflicting messages, the latest last.
        fn equivocators() -> Vec<Equivocator>;
    }
}
