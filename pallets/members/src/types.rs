//! What the pallet stores for its own use, and what it asks of its runtime.

use crate::Account;
use alloc::vec::Vec;
use tacit_protocol::*;

wire_types! {
    /// The capacity in which a call is sent.
    #[derive(Copy)]
    pub enum Role {
        /// A sponsored account.
        Client,
        /// A member's registrar.
        Registrar,
        /// A member's governor.
        Governor,
        /// None of these. Another extension must vouch for the caller.
        Other,
    }

    /// A member's quota, and how much of it is in use.
    #[derive(Copy)]
    pub struct Standing {
        /// The quota.
        pub quota: Quota,
        /// The accounts that it sponsors.
        pub accounts: u32,
        /// The period of [`QUOTA_SECONDS`] that the counts are of.
        pub period: u32,
        /// Calls of its clients.
        pub calls: u32,
        /// Calls of its governor. They count apart, so that no client can cost a member its vote.
        pub votes: u32,
    }

    /// How much of its own room a registrar has used.
    #[derive(Copy)]
    pub struct RegistrarUsage {
        /// The period of [`QUOTA_SECONDS`] that the count is of.
        pub period: u32,
        /// Its calls.
        pub calls: u32,
    }
}

/// Hands the roster's lists to the pallets that use them. None is empty, and each is within its limit.
pub trait Appointments {
    /// Called when the governors change.
    fn governors(governors: Vec<Account>);
    /// Called when the executors change.
    fn executors(executors: Vec<[u8; 32]>);
    /// Called at the start of the block after the validators change.
    fn validators(validators: Vec<Validator>);
    /// Makes these calls as costly as they can be.
    #[cfg(feature = "runtime-benchmarks")]
    fn prepare_benchmark() {}
}
