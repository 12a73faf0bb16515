//! The node's client of the chain, and the executor that runs its runtime.

use crate::host_functions::HostFunctions;
use sc_executor::{HeapAllocStrategy, WasmExecutor};
use sc_service::Configuration;
use std::path::PathBuf;
use tacit_runtime::{OpaqueBlock as Block, RuntimeApi, limits::HEAP_PAGES};

pub type Client = sc_service::TFullClient<Block, RuntimeApi, WasmExecutor<HostFunctions>>;
pub type Backend = sc_service::TFullBackend<Block>;
pub type SelectChain = sc_consensus::LongestChain<Backend, Block>;

const HEAP: HeapAllocStrategy = HeapAllocStrategy::Dynamic { maximum_pages: Some(HEAP_PAGES) };

pub fn executor(config: &Configuration, compiled: PathBuf) -> WasmExecutor<HostFunctions> {
    WasmExecutor::builder()
        .with_execution_method(config.executor.wasm_method)
        .with_max_runtime_instances(config.executor.max_runtime_instances)
        .with_runtime_cache_size(config.executor.runtime_cache_size)
        .with_onchain_heap_alloc_strategy(HEAP)
        .with_offchain_heap_alloc_strategy(HEAP)
        // Keeps the compiled runtime, so that a restart does not wait for the compiler.
        .with_cache_path(compiled)
        .build()
}
