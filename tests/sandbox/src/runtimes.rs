//! What tells the two runtimes' hosts apart.

use crate::{Keyring, Result, uncached};
use codec::Encode;
use cumulus_primitives_proof_size_hostfunction::storage_proof_size;
use sc_executor::{HeapAllocStrategy, HostFunctions};
use sp_core::Bytes;
use sp_maybe_compressed_blob::{CODE_BLOB_BOMB_LIMIT, compress_weakly, decompress};
use std::{collections::BTreeMap, path::Path, process::Command};

/// A state's keys and values.
pub type Pairs = BTreeMap<Vec<u8>, Vec<u8>>;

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
    type HostFunctions = (uncached::HostFunctions, pallet_members::HostFunctions);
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

/// This version's consortium runtime, under a label that makes it an upgrade. Its code still knows its
/// old version, so the chain afterwards is good for nothing more.
pub fn relabelled_runtime(spec_version: u32) -> Vec<u8> {
    let code = tacit_runtime::WASM_BINARY.expect("the runtime was built");
    let mut code = decompress(code, CODE_BLOB_BOMB_LIMIT).expect("it is whole").into_owned();
    let label = |spec_version| {
        let version = tacit_runtime::VERSION;
        (version.spec_name, version.impl_name, version.authoring_version, spec_version).encode()
    };
    let (old, new) = (label(tacit_runtime::VERSION.spec_version), label(spec_version));
    let at = code.windows(old.len()).rposition(|bytes| bytes == old).expect("it has a label");
    code.splice(at..at + old.len(), new);
    compress_weakly(&code, CODE_BLOB_BOMB_LIMIT).expect("it is no larger than before")
}
