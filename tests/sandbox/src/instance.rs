//! A runtime and its state.

use crate::{Pairs, Result, Runtime};
use codec::{Decode, DecodeAll, Encode};
use sc_executor::WasmExecutor;
use sp_core::{
    H256,
    storage::{StateVersion, well_known_keys::CODE},
    traits::{CallContext, RuntimeCode, WrappedRuntimeCode},
};
use sp_externalities::Extensions;
use sp_runtime::traits::{BlakeTwo256, Hash};
use sp_state_machine::{
    Backend, InMemoryBackend, OverlayedChanges, StateMachine, StorageChanges, TrieBackendBuilder,
};
use sp_trie::{StorageProof, proof_size_extension::ProofSizeExt, recorder::Recorder};

type Executor<R> = WasmExecutor<(sp_io::SubstrateHostFunctions, <R as Runtime>::HostFunctions)>;

pub struct Instance<R: Runtime> {
    executor: Executor<R>,
    code: WrappedRuntimeCode<'static>,
    code_hash: H256,
    state: InMemoryBackend<BlakeTwo256>,
}

impl<R: Runtime> Instance<R> {
    pub fn new(state: Pairs) -> Result<Self> {
        let code = state.get(CODE).ok_or("the state has no code")?.clone();
        Ok(Self {
            executor: Self::executor(false),
            code_hash: BlakeTwo256::hash(&code),
            code: WrappedRuntimeCode(code.into()),
            state: (state, StateVersion::V1).into(),
        })
    }

    /// Lets the Wasm import functions that the host lacks, as one with benchmarks does. Only a call
    /// to one of them then fails.
    pub fn with_missing_imports(self) -> Self {
        Self { executor: Self::executor(true), ..self }
    }

    fn executor(allows_missing: bool) -> Executor<R> {
        let mut builder = WasmExecutor::builder().with_offchain_heap_alloc_strategy(R::HEAP);
        if let Some(folder) = std::env::var_os("TACIT_COMPILED_RUNTIMES") {
            builder = builder.with_cache_path(folder);
        }
        builder.with_allow_missing_host_functions(allows_missing).build()
    }

    /// The compressed Wasm.
    pub fn code(&self) -> &[u8] {
        &self.code.0
    }

    pub fn root(&self) -> H256 {
        *self.state.root()
    }

    pub fn read<T: Decode>(&self, key: &[u8]) -> Result<T> {
        Ok(T::decode_all(&mut &self.state.storage(key)?.ok_or("no such key")?[..])?)
    }

    /// Calls `method`, and keeps none of its writes.
    pub fn ask<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T> {
        self.session().call(method, arguments)
    }

    pub(crate) fn session(&self) -> Session<'_, R> {
        Session { instance: self, overlay: Default::default(), recorder: Default::default() }
    }

    pub(crate) fn apply(&mut self, changes: StorageChanges<BlakeTwo256>) {
        self.state.apply_transaction(changes.transaction_storage_root, changes.transaction);
    }
}

/// Calls that see each other's writes. A parachain's also record what they read.
pub(crate) struct Session<'a, R: Runtime> {
    instance: &'a Instance<R>,
    overlay: OverlayedChanges<BlakeTwo256>,
    recorder: Recorder<BlakeTwo256>,
}

impl<R: Runtime> Session<'_, R> {
    pub fn call<T: Decode>(&mut self, method: &str, arguments: impl Encode) -> Result<T> {
        let Instance { executor, code, code_hash, state } = self.instance;
        let recorder = R::IS_PARACHAIN.then(|| self.recorder.clone());
        let state = TrieBackendBuilder::wrap(state).with_optional_recorder(recorder).build();
        let mut extensions = Extensions::new();
        extensions.register(ProofSizeExt::new(self.recorder.clone()));
        let code = RuntimeCode { code_fetcher: code, heap_pages: None, hash: code_hash.0.into() };
        let answer = StateMachine::new(
            &state,
            &mut self.overlay,
            executor,
            method,
            &arguments.encode(),
            &mut extensions,
            &code,
            CallContext::Offchain,
        )
        .execute()
        .map_err(|error| format!("{method}: {error}"))?;
        Ok(T::decode_all(&mut &answer[..])?)
    }

    /// The same, but it leaves no trace unless its answer `is_kept`.
    pub fn try_call<T: Decode>(
        &mut self,
        method: &str,
        arguments: impl Encode,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        self.overlay.start_transaction();
        self.recorder.start_transaction();
        let answer = self.call(method, arguments)?;
        let closed = match is_kept(&answer) {
            true => {
                self.overlay.commit_transaction().ok().zip(self.recorder.commit_transaction().ok())
            }
            false => self
                .overlay
                .rollback_transaction()
                .ok()
                .zip(self.recorder.rollback_transaction().ok()),
        };
        closed.ok_or("the runtime closed a transaction that was not its own")?;
        Ok(answer)
    }

    pub fn into_proof(self) -> StorageProof {
        self.recorder.drain_storage_proof()
    }

    pub fn into_changes(mut self) -> Result<StorageChanges<BlakeTwo256>> {
        Ok(self.overlay.drain_storage_changes(&self.instance.state, StateVersion::V1)?)
    }
}
