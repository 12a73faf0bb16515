//! What the pool asks of the chain. All but validation is the SDK's.

use super::{
    batcher::{Batcher, Verdict},
    validation_cache::{Memory, Place},
};
use crate::service::Client;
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

type Stock = FullChainApi<Client, Block>;
type Result<T> = std::result::Result<T, <Stock as ChainApi>::Error>;

/// Validates a transaction in two steps: all but its proofs in the runtime, and those in a batch.
pub struct Screen {
    client: Arc<Client>,
    stock: Stock,
    batcher: Batcher,
    memory: Memory,
    threads: ThreadPool,
    /// New transactions and the pool's upkeep queue apart, so that neither waits behind a flood of the other.
    submitted: Arc<Semaphore>,
    maintained: Arc<Semaphore>,
}

impl Screen {
    pub fn new(client: Arc<Client>, stock: Stock, batcher: Batcher, threads: ThreadPool) -> Self {
        let [submitted, maintained] =
            [(); 2].map(|()| Arc::new(Semaphore::new(threads.current_num_threads())));
        Self { client, stock, batcher, memory: Memory::new(), threads, submitted, maintained }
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
            return self.stock.validate_transaction(at, source, extrinsic, priority).await;
        };
        let verdict = match validity {
            // A proof that was true turns false when its payee rekeys, which is not its sender's fault.
            Ok(_) => self.batcher.judge(claims, culprit.filter(|_| !was_valid)).await,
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
        let refusal = self.stock.validate_transaction(at, source, extrinsic, priority).await;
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
impl ChainApi for Screen {
    type Block = Block;
    type Error = <Stock as ChainApi>::Error;

    async fn validate_transaction(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: Arc<OpaqueExtrinsic>,
        priority: Priority,
    ) -> Result<TransactionValidity> {
        let (name, _) = self.hash_and_length(&extrinsic);
        let place = Place { number: self.resolve_block_number(at)?, hash: at };
        let mut latest = self.memory.of(name).await;
        if priority == Priority::Maintained
            && let Some(valid) = latest.standing_at(place)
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
        self.stock.validate_transaction_blocking(at, source, extrinsic)
    }

    fn block_id_to_number(&self, at: &BlockId<Block>) -> Result<Option<BlockNumber>> {
        self.stock.block_id_to_number(at)
    }

    fn block_id_to_hash(&self, at: &BlockId<Block>) -> Result<Option<H256>> {
        self.stock.block_id_to_hash(at)
    }

    fn hash_and_length(&self, extrinsic: &OpaqueExtrinsic) -> (H256, usize) {
        self.stock.hash_and_length(extrinsic)
    }

    async fn block_body(&self, at: H256) -> Result<Option<Vec<OpaqueExtrinsic>>> {
        self.stock.block_body(at).await
    }

    fn block_header(&self, at: H256) -> Result<Option<Header>> {
        self.stock.block_header(at)
    }

    fn tree_route(&self, from: H256, to: H256) -> Result<TreeRoute<Block>> {
        self.stock.tree_route(from, to)
    }
}
