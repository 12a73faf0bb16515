//! Lets new transactions into the pool a few at a time, and none while it moves to a new block.
//!
//! The SDK's pool cannot move on to a new block until it has validated all that it has been handed.
//! Behind a long queue it falls blocks behind the chain, and offers the author nothing. And a call that
//! is being validated while it moves ends up in the old block's view alone, to be dropped with that.

use super::chain_api::BatchingChainApi;
use sc_transaction_pool::{ChainApi, ForkAwareTxPool};
use sc_transaction_pool_api::{
    ChainEvent, ImportNotificationStream, LocalTransactionPool, MaintainedTransactionPool,
    PoolStatus, ReadyTransactions, TransactionPool, TransactionSource, TransactionStatusStreamFor,
    TxInvalidityReportMap,
};
use sp_core::H256;
use sp_runtime::OpaqueExtrinsic;
use std::{collections::HashMap, pin::Pin, sync::Arc, time::Duration};
use tacit_runtime::OpaqueBlock as Block;
use tokio::sync::{Mutex, RwLock, Semaphore};

/// Enough to fill a worthwhile batch of proofs, and few enough to validate within a block.
const AT_ONCE_PER_THREAD: usize = 16;

type Inner = ForkAwareTxPool<BatchingChainApi, Block>;
type Held = <Inner as TransactionPool>::InPoolTransaction;
type Ready = Box<dyn ReadyTransactions<Item = Arc<Held>> + Send>;
type Result<T> = std::result::Result<T, <Inner as TransactionPool>::Error>;

pub struct SubmissionLimiter {
    pool: Inner,
    places: Semaphore,
    /// Those who have a place share it, so that a move waits for them and not for the queue.
    view: RwLock<()>,
    chain: Arc<BatchingChainApi>,
    /// The block that the pool last moved to.
    head: Mutex<H256>,
}

impl SubmissionLimiter {
    pub fn new(pool: Inner, chain: Arc<BatchingChainApi>, head: H256, threads: usize) -> Self {
        let places = Semaphore::new(AT_ONCE_PER_THREAD * threads);
        Self { pool, places, view: RwLock::default(), chain, head: Mutex::new(head) }
    }

    async fn admit<T>(&self, submission: impl Future<Output = T>) -> T {
        let (_place, _view) = (self.places.acquire().await, self.view.read().await);
        submission.await
    }
}

#[async_trait::async_trait]
impl TransactionPool for SubmissionLimiter {
    type Block = Block;
    type Error = <Inner as TransactionPool>::Error;
    type Hash = H256;
    type InPoolTransaction = Held;

    async fn submit_at(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsics: Vec<OpaqueExtrinsic>,
    ) -> Result<Vec<Result<H256>>> {
        let each = extrinsics.into_iter().map(|extrinsic| self.submit_one(at, source, extrinsic));
        Ok(futures::future::join_all(each).await)
    }

    async fn submit_one(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: OpaqueExtrinsic,
    ) -> Result<H256> {
        self.admit(self.pool.submit_one(at, source, extrinsic)).await
    }

    async fn submit_and_watch(
        &self,
        at: H256,
        source: TransactionSource,
        extrinsic: OpaqueExtrinsic,
    ) -> Result<Pin<Box<TransactionStatusStreamFor<Self>>>> {
        self.admit(self.pool.submit_and_watch(at, source, extrinsic)).await
    }

    async fn ready_at(&self, at: H256) -> Ready {
        self.pool.ready_at(at).await
    }

    async fn ready_at_with_timeout(&self, at: H256, timeout: Duration) -> Ready {
        self.pool.ready_at_with_timeout(at, timeout).await
    }

    fn ready(&self) -> Ready {
        self.pool.ready()
    }

    async fn report_invalid(
        &self,
        at: Option<H256>,
        errors: TxInvalidityReportMap<H256>,
    ) -> Vec<Arc<Held>> {
        self.pool.report_invalid(at, errors).await
    }

    fn futures(&self) -> Vec<Held> {
        self.pool.futures()
    }

    fn status(&self) -> PoolStatus {
        self.pool.status()
    }

    fn import_notification_stream(&self) -> ImportNotificationStream<H256> {
        self.pool.import_notification_stream()
    }

    fn on_broadcasted(&self, propagations: HashMap<H256, Vec<String>>) {
        self.pool.on_broadcasted(propagations)
    }

    fn hash_of(&self, extrinsic: &OpaqueExtrinsic) -> H256 {
        self.pool.hash_of(extrinsic)
    }

    fn ready_transaction(&self, hash: &H256) -> Option<Arc<Held>> {
        self.pool.ready_transaction(hash)
    }
}

#[async_trait::async_trait]
impl MaintainedTransactionPool for SubmissionLimiter {
    async fn maintain(&self, event: ChainEvent<Block>) {
        let mut head = self.head.lock().await;
        // Finality moves the pool too, where it overtakes the imports or picks another fork.
        let is_behind =
            |block| self.chain.tree_route(*head, block).is_ok_and(|it| it.enacted().is_empty());
        if event.is_finalized() && is_behind(event.hash()) {
            return self.pool.maintain(event).await;
        }
        *head = event.hash();
        let _alone = self.view.write().await;
        self.pool.maintain(event).await
    }
}

impl LocalTransactionPool for SubmissionLimiter {
    type Block = Block;
    type Error = <Inner as LocalTransactionPool>::Error;
    type Hash = H256;

    fn submit_local(&self, at: H256, extrinsic: OpaqueExtrinsic) -> Result<H256> {
        self.pool.submit_local(at, extrinsic)
    }
}
