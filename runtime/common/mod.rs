//! What the consortium and parachain runtimes have in common.
//!
//! Rust lets only a runtime's own crate configure it, so each includes this folder as a module. It
//! must supply `Verifier`, `Throttle`, `Extensions`, `VERSION`, `SessionKeys`, `consensus`, `limits` and
//! `weights`.

pub(crate) mod apis;
#[cfg(feature = "runtime-benchmarks")]
pub(crate) mod benchmarks;
pub mod bounds;
mod callers;
pub(crate) mod config;
pub(crate) mod custody;
mod dry_runs;
mod governance;
pub(crate) mod metadata_hash;
pub(crate) mod mortality;
mod public_payments;
pub(crate) mod shares;
#[cfg(test)]
mod tests;

pub use callers::is_well_known;
pub use mortality::CheckMortality;

use crate::*;
use sp_runtime::{MultiAddress, MultiSignature, generic, traits::BlakeTwo256};

/// An account: for most, an sr25519 public key.
pub type AccountId = sp_runtime::AccountId32;
/// Counts an account's extrinsics.
pub type Nonce = u32;
/// A block's header.
pub type Header = generic::Header<tacit_protocol::BlockNumber, BlakeTwo256>;
/// A block as the runtime sees it.
pub type Block = generic::Block<Header, Extrinsic>;
/// A block as the node sees it, so that an upgrade can change the calls.
pub type OpaqueBlock = generic::Block<Header, sp_runtime::OpaqueExtrinsic>;
/// An extrinsic as it travels.
pub type Extrinsic = generic::UncheckedExtrinsic<
    MultiAddress<AccountId, ()>,
    RuntimeCall,
    MultiSignature,
    Extensions,
>;

/// The checks on every transaction, in order. There are no fees.
pub type Checks = (
    frame_system::CheckNonZeroSender<Runtime>,
    frame_system::CheckSpecVersion<Runtime>,
    frame_system::CheckTxVersion<Runtime>,
    frame_system::CheckGenesis<Runtime>,
    CheckMortality,
    pallet_members::CheckMember<Runtime>,
    pallet_confidential_balances::CheckCaller<Runtime>,
    pallet_programs::CheckProgramCall<Runtime>,
    frame_system::CheckNonce<Runtime>,
    frame_system::CheckWeight<Runtime>,
    pallet_confidential_balances::CheckLedgerCall<Runtime>,
);

/// Runs blocks and extrinsics.
pub type Executive = frame_executive::Executive<
    Runtime,
    Block,
    frame_system::ChainContext<Runtime>,
    Runtime,
    AllPalletsWithSystem,
>;
