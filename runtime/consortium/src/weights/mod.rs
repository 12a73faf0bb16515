//! What each call and hook costs in this runtime. `make weights` writes these files.

#[path = "../../../common/margin.rs"]
mod margin;
pub mod pallet_confidential_balances;
pub mod pallet_executors;
pub mod pallet_governance;
pub mod pallet_members;
pub mod pallet_programs;
pub mod pallet_zk_verifier;
