//! The parachain runtime: the relay chain's validators check and finalize its blocks. They have none
//! of Tacit's host functions, so it verifies proofs in Wasm.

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
pub use common::*;

use alloc::{borrow::Cow, vec::Vec};
use sp_version::RuntimeVersion;

/// What every transaction passes through. A block is charged the proof size that a call really used.
pub type Extensions = cumulus_pallet_weight_reclaim::StorageWeightReclaim<Runtime, Checks>;

type Verifier = pallet_zk_verifier::Wasm;
type Throttle = ();

/// This runtime's version.
#[sp_version::runtime_version]
pub const VERSION: RuntimeVersion = RuntimeVersion {
    spec_name: Cow::Borrowed("tacit-parachain"),
    impl_name: Cow::Borrowed("tacit-parachain"),
    authoring_version: 1,
    spec_version: 3,
    impl_version: 1,
    apis: apis::VERSIONS,
    transaction_version: 2,
    system_version: 1,
};

sp_runtime::impl_opaque_keys! {
    /// A collator's keys.
    pub struct SessionKeys {
        pub aura: Aura,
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
    #[runtime::pallet_index(3)]
    pub type ParachainSystem = cumulus_pallet_parachain_system;
    #[runtime::pallet_index(4)]
    pub type ParachainInfo = parachain_info;
    #[runtime::pallet_index(5)]
    pub type WeightReclaim = cumulus_pallet_weight_reclaim;

    #[runtime::pallet_index(10)]
    pub type Aura = pallet_aura;
    #[runtime::pallet_index(12)]
    pub type AuraExt = cumulus_pallet_aura_ext;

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

    #[runtime::pallet_index(50)]
    pub type Multisig = pallet_multisig;
    #[runtime::pallet_index(51)]
    pub type Proxy = pallet_proxy;
    #[runtime::pallet_index(52)]
    pub type Utility = pallet_utility;
}

// The executor refuses a block that no listed collator sealed.
cumulus_pallet_parachain_system::register_validate_block! {
    Runtime = Runtime,
    BlockExecutor = cumulus_pallet_aura_ext::BlockExecutor::<Runtime, Executive>,
}
