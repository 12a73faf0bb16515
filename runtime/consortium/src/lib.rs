//! The consortium runtime: Aura at 500 ms, its own GRANDPA set, and native pairings.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
include!(concat!(env!("OUT_DIR"), "/wasm_binary.rs"));

mod apis;
#[path = "../../common/mod.rs"]
mod common;
mod consensus;
pub mod limits;
mod weights;

pub use apis::RuntimeApi;
#[cfg(feature = "std")]
pub use apis::api::dispatch;
pub use common::*;

use alloc::{borrow::Cow, vec::Vec};
use sp_version::RuntimeVersion;

/// What every transaction passes through.
pub type Extensions = Checks;

type Verifier = pallet_zk_verifier::Host;
type Throttle = pallet_members::HostThrottle;

/// This runtime's version.
#[sp_version::runtime_version]
pub const VERSION: RuntimeVersion = RuntimeVersion {
    spec_name: Cow::Borrowed("tacit"),
    impl_name: Cow::Borrowed("tacit"),
    authoring_version: 1,
    spec_version: 4,
    impl_version: 1,
    apis: apis::VERSIONS,
    transaction_version: 2,
    system_version: 1,
};

sp_runtime::impl_opaque_keys! {
    /// A validator's keys.
    pub struct SessionKeys {
        pub aura: Aura,
        pub grandpa: Grandpa,
    }
}

// Indices are part of every signed call, and never change. Both runtimes use the same ones.
#[frame_support::runtime]
mod runtime {
    #[runtime::runtime]
    #[runtime::derive(
        RuntimeCall,
        RuntimeEvent,
        RuntimeError,
        RuntimeOrigin,
        RuntimeFreezeReason,
        RuntimeHoldReason,
        RuntimeTask,
        RuntimeViewFunction
    )]
    pub struct Runtime;

    #[runtime::pallet_index(0)]
    pub type System = frame_system;
    #[runtime::pallet_index(1)]
    pub type Timestamp = pallet_timestamp;
    #[runtime::pallet_index(2)]
    pub type Sudo = pallet_sudo;

    #[runtime::pallet_index(10)]
    pub type Aura = pallet_aura;
    #[runtime::pallet_index(11)]
    pub type Grandpa = pallet_grandpa;

    // There is no native token, but `pallet-assets` needs a currency for its deposits of zero.
    #[runtime::pallet_index(20)]
    #[runtime::disable_call]
    pub type Balances = pallet_balances;
    #[runtime::pallet_index(21)]
    pub type Assets = pallet_assets;

    #[runtime::pallet_index(30)]
    pub type ZkVerifier = pallet_zk_verifier;
    #[runtime::pallet_index(31)]
    pub type Executors = pallet_executors;
    #[runtime::pallet_index(32)]
    pub type ConfidentialBalances = pallet_confidential_balances;
    #[runtime::pallet_index(33)]
    pub type Programs = pallet_programs;

    #[runtime::pallet_index(40)]
    pub type Members = pallet_members;
    // `Governance` is the only way into it.
    #[runtime::pallet_index(41)]
    #[runtime::disable_call]
    pub type Council = pallet_collective;
    #[runtime::pallet_index(42)]
    pub type Governance = pallet_governance;
    // Nodes alone vouch for its inherents, which a relay chain would not check.
    #[runtime::pallet_index(43)]
    pub type Validators = pallet_validators;

    #[runtime::pallet_index(50)]
    pub type Multisig = pallet_multisig;
    #[runtime::pallet_index(51)]
    pub type Proxy = pallet_proxy;
    #[runtime::pallet_index(52)]
    pub type Utility = pallet_utility;
}
