//! The server that wallets send runs' bytes to. It has a port of its own, so that uploads cannot
//! crowd out the votes on payments.

use super::run_queue::{QueuedRun, RunQueue};
use crate::rpc::Published;
use futures::future::select;
use jsonrpsee::{
    core::{RpcResult, async_trait},
    server::{
        BatchRequestConfig, Methods, Server, ServerHandle, StopHandle,
        serve_with_graceful_shutdown, stop_channel,
    },
    types::{ErrorObject, ErrorObjectOwned, error::CALL_EXECUTION_FAILED_CODE},
};
use std::{fmt::Display, io, net::SocketAddr, path::PathBuf, pin::pin, sync::Arc, time::Duration};
use tacit_client::{
    address,
    depot::{Blob, BlobName, Device, MAX_MESSAGE_BYTES, MethodsServer, TIMEOUT},
};
use tokio::{
    net::TcpListener,
    sync::{Semaphore, watch},
    time::{sleep, timeout},
};

/// Connections at once, each with one request at a time. Further ones wait to be accepted.
const MAX_CONNECTIONS: usize = 16;
/// After this long, a connection finishes its request and gives up its place.
const TURN: Duration = Duration::from_secs(5);

/// Where an executor keeps runs' bytes, and how wallets reach it.
pub struct DepotSettings {
    /// Where to listen.
    pub listen: SocketAddr,
    /// What to announce on the chain, if not that address.
    pub url: Option<String>,
    /// The folder of blobs.
    pub folder: PathBuf,
    /// The most bytes in it.
    pub quota: u64,
}

struct Depot {
    run_queue: Arc<RunQueue>,
    published: watch::Receiver<Published>,
}

fn failure(why: impl Display) -> ErrorObjectOwned {
    ErrorObject::owned(CALL_EXECUTION_FAILED_CODE, why.to_string(), None::<()>)
}

impl Depot {
    fn queued(&self, run: &str) -> RpcResult<Option<Arc<QueuedRun>>> {
        Ok(self.run_queue.get(run.parse().map_err(failure)?))
    }

    async fn on_disk<T: Send + 'static, E: Display>(
        &self,
        work: impl FnOnce(&RunQueue) -> Result<T, E> + Send + 'static,
    ) -> RpcResult<T> {
        let run_queue = self.run_queue.clone();
        tokio::task::spawn_blocking(move || work(&run_queue).map_err(failure))
            .await
            .map_err(failure)?
    }
}

#[async_trait]
impl MethodsServer for Depot {
    async fn device(&self) -> RpcResult<Device> {
        Ok(self.published.borrow().status.device.clone())
    }

    async fn lacking(&self, run: String) -> RpcResult<Option<Vec<BlobName>>> {
        let Some(queued) = self.queued(&run)? else { return Ok(None) };
        let lacking = self.on_disk(move |run_queue| run_queue.lacking(&queued)).await?;
        Ok(Some(lacking.into_iter().map(BlobName).collect()))
    }

    async fn put(&self, run: String, Blob(bytes): Blob) -> RpcResult<()> {
        let queued = self.queued(&run)?.ok_or_else(|| failure("that run is not queued"))?;
        self.on_disk(move |run_queue| run_queue.receive(&queued, &bytes)).await
    }

    async fn get(&self, owner: String, BlobName(hash): BlobName) -> RpcResult<Option<Blob>> {
        let owner = address::parse(&owner).ok_or_else(|| failure("the owner is no address"))?;
        Ok(self.on_disk(move |run_queue| run_queue.store.get(&owner.0, &hash)).await?.map(Blob))
    }
}

/// Serves `run_queue`, on a thread of its own, until the handle is dropped.
pub fn serve(
    address: SocketAddr,
    run_queue: Arc<RunQueue>,
    published: watch::Receiver<Published>,
) -> io::Result<(SocketAddr, ServerHandle)> {
    let (listener, (stop, handle)) = (std::net::TcpListener::bind(address)?, stop_channel());
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _inside = runtime.enter();
        TcpListener::from_std(listener)?
    };
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        let accepting =
            pin!(accept(listener, Depot { run_queue, published }.into_rpc().into(), stop.clone()));
        runtime.block_on(select(accepting, pin!(stop.shutdown())));
    });
    Ok((address, handle))
}

/// `jsonrpsee`'s own loop limits neither sockets nor their time, and so not their memory.
async fn accept(listener: TcpListener, methods: Methods, stop: StopHandle) {
    let builder = Server::builder()
        .http_only()
        .set_batch_request_config(BatchRequestConfig::Disabled)
        .max_request_body_size(MAX_MESSAGE_BYTES)
        .max_response_body_size(MAX_MESSAGE_BYTES)
        .to_service_builder();
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((socket, _)) = listener.accept().await else {
            sleep(TURN / 10).await;
            continue;
        };
        let service = builder.clone().build(methods.clone(), stop.clone());
        tokio::spawn(timeout(TURN + TIMEOUT, async move {
            let (_place, mut start) = (place, [0; 2]);
            // Only HTTP/1's POST. Under HTTP/2, one socket could hold many answers unread.
            if timeout(TURN, socket.peek(&mut start)).await.is_ok() && start == *b"PO" {
                let _ = socket.set_nodelay(true);
                let _ = serve_with_graceful_shutdown(socket, service, sleep(TURN)).await;
            }
        }));
    }
}
