//! What the pool asks of the chain. All but validation is the SDK's.

use super::{
    batcher::{Batcher, Verdict},
    validation_cache::{Place, ValidationCache},
};
use crate::client::Client;
use pallet_members::record;
use pallet_zk_verifier::api::{Screened, ScreeningApi};
use rayon::ThreadPool;
use sc_transaction_pool::{ChainApi, FullChainApi, ValidateTransactionPriority as Priority};
use sp_api::{ApiExt, ProvideRuntimeApi};
use sp_blockchain::TreeRoute;
use sp_core::H256;
use sp_runtime::{
    OpaqueExtrinsic,
    generic::BlockId,
    transaction_validity::{TransactionSource, TransactionValidity},
};
use std::sync::Arc;
use tacit_protocol::BlockNumber;
use tacit_runtime::{Header, OpaqueBlock as Block};
use tokio::sync::{Semaphore, oneshot};

type Inner = FullChainApi<Client, Block>;
type Result<T> = std::result::Result<T, <Inner as ChainApi>::Error>;

/// Validates a transaction in two steps: all but its proofs in the runtime, and those in a batch.
pub struct BatchingChainApi {
    client: Arc<Client>,
    inner: Inner,
    batcher: Batcher,
    validations: ValidationCache,
    threads: ThreadPool,
    /// New transactions and the pool's upkeep queue apart, so that neither waits behind a flood of the other.
    submitted: Arc<Semaphore>,
    maintained: Arc<Semaphore>,
}

impl BatchingChainApi {
    pub fn new(client: Arc<Client>, inner: Inner, batcher: Batcher, threads: ThreadPool) -> Self {
        let [submitted, maintained] =
            [(); 2].map(|()| Arc::new(Semaphore::new(threads.current_num_threads())));
        Self {
            client,
            inner,
            batcher,
            validations: ValidationCache::new(),
            threads,
            submitted,
            maintained,
        }
    }

    async fn validate(
        &self,
        at: H256,
        source: TransactionSource,
        (name, extrinsic): (H256, Arc<OpaqueExtrinsic>),
        priority: Priority,
    ) -> Result<TransactionValidity> {
        let was_valid = record::with(|record, _| record.is_known(&name.0));
        let screened = self.all_but_proofs(at, source, extrinsic.clone(), &priority).await;
        let Some(Screened { validity, claims, culprit }) = screened else {
            return self.inner.validate_transaction(at, source, extrinsic, priority).await;
        };
        let verdict = match validity {
            // A proof that was true turns false when its payee rekeys, which is not its sender's fault.
            Ok(_) => self.batcher.verify(claims, culprit.filter(|_| !was_valid)).await,
            Err(_) => return Ok(validity),
        };
        if verdict == Verdict::True {
            return Ok(validity);
        }

        // The runtime words the refusal. It neither bars nor strikes for an extrinsic that is on record.
        let forget = || {
            if !was_valid {
                record::with(|record, _| record.forget(&name.0));
            }
        };
        if verdict == Verdict::Unchecked {
            forget();
        }
        let refusal = self.inner.validate_transaction(at, source, extrinsic, priority).await;
        forget();
        refusal
    }

    /// `None` if the runtime is too old to answer, or fails to.
    async fn all_but_proofs(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: Arc<OpaqueExtrinsic>,
        priority: &Priority,
    ) -> Option<Screened> {
        let turns = match priority {
            Priority::Submitted => &self.submitted,
            Priority::Maintained => &self.maintained,
        };
        let (client, permit) = (self.client.clone(), turns.clone().acquire_owned().await.ok()?);
        let (reply, answer) = oneshot::channel();
        self.threads.spawn_fifo(move || {
            let (api, _working) = (client.runtime_api(), permit);
            if api.has_api::<dyn ScreeningApi<Block>>(at).unwrap_or(false) {
                _ = reply.send(api.screen(at, source, (*extrinsic).clone(), at));
            }
        });
        answer.await.ok()?.ok()
    }
}

#[async_trait::async_trait]
impl ChainApi for BatchingChainApi {
    type Block = Block;
    type Error = <Inner as ChainApi>::Error;

    async fn validate_transaction(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: Arc<OpaqueExtrinsic>,
        priority: Priority,
    ) -> Result<TransactionValidity> {
        let (name, _) = self.hash_and_length(&extrinsic);
        let place = Place { number: self.resolve_block_number(at)?, hash: at };
        let mut latest = self.validations.of(name).await;
        if priority == Priority::Maintained
            && let Some(valid) = latest.valid_at(place)
        {
            return Ok(Ok(valid));
        }
        let validity = self.validate(at, source, (name, extrinsic), priority).await?;
        latest.0 = validity.clone().ok().map(|valid| (place, valid));
        Ok(validity)
    }

    fn validate_transaction_blocking(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: Arc<OpaqueExtrinsic>,
    ) -> Result<TransactionValidity> {
        self.inner.validate_transaction_blocking(at, source, extrinsic)
    }

    fn block_id_to_number(&self, at: &BlockId<Block>) -> Result<Option<BlockNumber>> {
        self.inner.block_id_to_number(at)
    }

    fn block_id_to_hash(&self, at: &BlockId<Block>) -> Result<Option<H256>> {
        self.inner.block_id_to_hash(at)
    }

    fn hash_and_length(&self, extrinsic: &OpaqueExtrinsic) -> (H256, usize) {
        self.inner.hash_and_length(extrinsic)
    }

    async fn block_body(&self, at: H256) -> Result<Option<Vec<OpaqueExtrinsic>>> {
        self.inner.block_body(at).await
    }

    fn block_header(&self, at: H256) -> Result<Option<Header>> {
        self.inner.block_header(at)
    }

    fn tree_route(&self, from: H256, to: H256) -> Result<TreeRoute<Block>> {
        self.inner.tree_route(from, to)
    }
}
