//! What tells the two runtimes' hosts apart.

use crate::{Keyring, Pairs, Result, uncached};
use cumulus_primitives_proof_size_hostfunction::storage_proof_size;
use sc_executor::{HeapAllocStrategy, HostFunctions};
use sp_core::Bytes;
use std::{collections::BTreeMap, path::Path, process::Command};

pub trait Runtime {
    /// Its folder under `runtime/`.
    const NAME: &str;
    const IS_PARACHAIN: bool;
    const SLOT_MILLIS: u64;
    const HEAP: HeapAllocStrategy;
    /// All that its Wasm may import besides the SDK's standard functions.
    type HostFunctions: HostFunctions;
}

pub struct Consortium;

impl Runtime for Consortium {
    const NAME: &str = "consortium";
    const IS_PARACHAIN: bool = false;
    const SLOT_MILLIS: u64 = tacit_runtime::limits::SLOT_MILLIS;
    const HEAP: HeapAllocStrategy =
        HeapAllocStrategy::Dynamic { maximum_pages: Some(tacit_runtime::limits::HEAP_PAGES) };
    type HostFunctions = uncached::HostFunctions;
}

pub struct Parachain;

impl Runtime for Parachain {
    const NAME: &str = "parachain";
    const IS_PARACHAIN: bool = true;
    const SLOT_MILLIS: u64 = tacit_parachain_runtime::limits::SLOT_MILLIS;
    /// The 128 MiB that a relay chain gives.
    const HEAP: HeapAllocStrategy = HeapAllocStrategy::Dynamic { maximum_pages: Some(2048) };
    type HostFunctions = storage_proof_size::HostFunctions;
}

/// The genesis that the program `node` makes, with Alice as the one author and the one executor.
pub fn development_genesis<R: Runtime>(node: &Path) -> Result<Pairs> {
    let output = Command::new(node)
        .args(["dev-spec", &format!("--executor={}", Keyring::Alice.to_account_id())])
        .args(R::IS_PARACHAIN.then_some("--parachain"))
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let mut spec: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let top: BTreeMap<Bytes, Bytes> = serde_json::from_value(spec["genesis"]["raw"]["top"].take())?;
    Ok(top.into_iter().map(|(key, value)| (key.0, value.0)).collect())
}
