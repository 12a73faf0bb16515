//! The server that wallets send runs' bytes to. It has a port of its own, so that uploads cannot
//! crowd out the votes on payments.

use super::docket::{Case, Docket};
use jsonrpsee::{
    core::{RpcResult, async_trait},
    server::{BatchRequestConfig, Server, ServerHandle},
    types::{ErrorObject, ErrorObjectOwned, error::CALL_EXECUTION_FAILED_CODE},
};
use std::{fmt::Display, io, net::SocketAddr, path::PathBuf, sync::Arc};
use tacit_client::{
    Address,
    depot::{Blob, BlobName, MAX_MESSAGE_BYTES, MethodsServer},
};

/// Requests under way at once. It bounds their memory; a wallet that is turned away asks again.
const MAX_REQUESTS: u32 = 16;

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

struct Depot(Arc<Docket>);

fn failure(why: impl Display) -> ErrorObjectOwned {
    ErrorObject::owned(CALL_EXECUTION_FAILED_CODE, why.to_string(), None::<()>)
}

impl Depot {
    fn case(&self, run: &str) -> RpcResult<Option<Arc<Case>>> {
        Ok(self.0.case(run.parse().map_err(failure)?))
    }

    async fn on_disk<T: Send + 'static, E: Display>(
        &self,
        work: impl FnOnce(&Docket) -> Result<T, E> + Send + 'static,
    ) -> RpcResult<T> {
        let docket = self.0.clone();
        tokio::task::spawn_blocking(move || work(&docket).map_err(failure))
            .await
            .map_err(failure)?
    }
}

#[async_trait]
impl MethodsServer for Depot {
    async fn lacking(&self, run: String) -> RpcResult<Option<Vec<BlobName>>> {
        let Some(case) = self.case(&run)? else { return Ok(None) };
        let lacking = self.on_disk(move |docket| docket.lacking(&case)).await?;
        Ok(Some(lacking.into_iter().map(BlobName).collect()))
    }

    async fn put(&self, run: String, Blob(bytes): Blob) -> RpcResult<()> {
        let case = self.case(&run)?.ok_or_else(|| failure("that run is not queued"))?;
        self.on_disk(move |docket| docket.receive(&case, &bytes)).await
    }

    async fn get(&self, owner: Address, BlobName(hash): BlobName) -> RpcResult<Option<Blob>> {
        Ok(self.on_disk(move |docket| docket.store.get(&owner.0, &hash)).await?.map(Blob))
    }
}

/// Serves `docket` until the handle is dropped.
pub async fn serve(
    address: SocketAddr,
    docket: Arc<Docket>,
) -> io::Result<(SocketAddr, ServerHandle)> {
    let server = Server::builder()
        .http_only()
        .set_batch_request_config(BatchRequestConfig::Disabled)
        .max_request_body_size(MAX_MESSAGE_BYTES)
        .max_response_body_size(MAX_MESSAGE_BYTES)
        .max_connections(MAX_REQUESTS)
        .build(address)
        .await?;
    Ok((server.local_addr()?, server.start(Depot(docket).into_rpc())))
}
