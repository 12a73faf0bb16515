//! The SDK's fork-aware transaction pool, with new proofs verified in batches.

mod batcher;
mod chain_api;
mod submission_limiter;
mod validation_cache;

use crate::client::Client;
use batcher::Batcher;
use chain_api::BatchingChainApi;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sc_cli::TransactionPoolParams;
use sc_service::{Configuration, Error, TaskManager};
use sc_transaction_pool::{ForkAwareTxPool, FullChainApi, Options, PoolLimit};
use std::{sync::Arc, time::Duration};

/// As in the SDK, transactions that wait for others get this fraction of the room.
const FUTURE_FRACTION: usize = 10;
/// About a third of an ordinary thread's share of a busy core.
const NICENESS: i32 = 5;

pub type Pool = submission_limiter::SubmissionLimiter;

/// A thread for each core, which gives way to authoring and importing. Otherwise a burst of new calls
/// would starve the block that is to take them.
fn background_threads(name: &'static str) -> Result<ThreadPool, Error> {
    let give_way = |_| {
        // Elsewhere this would slow the whole process. If it fails, only speed is lost.
        if cfg!(target_os = "linux") {
            _ = rustix::process::nice(NICENESS);
        }
    };
    let builder =
        ThreadPoolBuilder::new().thread_name(move |_| name.into()).start_handler(give_way);
    builder.build().map_err(|error| Error::Application(error.into()))
}

pub fn start(
    config: &Configuration,
    limits: &TransactionPoolParams,
    client: Arc<Client>,
    tasks: &TaskManager,
) -> Result<Pool, Error> {
    let (spawner, registry) = (tasks.spawn_essential_handle(), config.prometheus_registry());
    let (batcher, verifying) = Batcher::new(background_threads("proofs")?);
    spawner.spawn_blocking("proof-batcher", Some("transaction-pool"), verifying);
    let (chain, inner) =
        (client.chain_info(), FullChainApi::new(client.clone(), registry, &spawner));

    let limit = |fraction| PoolLimit {
        count: limits.pool_limit / fraction,
        total_bytes: limits.pool_kbytes.saturating_mul(1024) / fraction,
    };
    let options = Options {
        ready: limit(1),
        future: limit(FUTURE_FRACTION),
        ban_time: Duration::from_secs(limits.tx_ban_seconds.unwrap_or_default()),
        ..Options::default()
    };
    let threads = background_threads("screening")?;
    let count = threads.current_num_threads();
    let chain_api = Arc::new(BatchingChainApi::new(client, inner, batcher, threads));
    let pool = ForkAwareTxPool::new_with_background_worker(
        options,
        config.role.is_authority().into(),
        chain_api.clone(),
        registry,
        spawner,
        chain.best_hash,
        chain.finalized_hash,
    );
    Ok(Pool::new(pool, chain_api, chain.best_hash, count))
}
