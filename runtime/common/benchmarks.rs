//! The pallets that `make weights` measures. The SDK's own come with their measurements.

use crate::*;
use alloc::{string::String, vec::Vec};
use frame_benchmarking::{BenchmarkBatch, BenchmarkConfig, BenchmarkList};
use frame_support::traits::{StorageInfo, StorageInfoTrait, WhitelistedStorageKeys};

frame_benchmarking::define_benchmarks!(
    [pallet_zk_verifier, ZkVerifier]
    [pallet_executors, Executors]
    [pallet_confidential_balances, ConfidentialBalances]
    [pallet_programs, Programs]
    [pallet_members, Members]
    [pallet_governance, Governance]
);

pub fn list(extra: bool) -> (Vec<BenchmarkList>, Vec<StorageInfo>) {
    let mut list = Vec::new();
    list_benchmarks!(list, extra);
    (list, AllPalletsWithSystem::storage_info())
}

pub fn run(config: BenchmarkConfig) -> Result<Vec<BenchmarkBatch>, String> {
    let (whitelist, mut batches) = (AllPalletsWithSystem::whitelisted_storage_keys(), Vec::new());
    let parameters = (&config, &whitelist);
    add_benchmarks!(parameters, batches);
    Ok(batches)
}
