//! An executor's depot, which takes a run's bytes and serves its results.
//!
//! Every blob is named by its hash, and the chain holds the root of those names, so neither the
//! depot nor the path to it is trusted.

use crate::{Address, Error};
use base64::{Engine, prelude::BASE64_STANDARD};
use jsonrpsee::{
    core::{ClientError, RpcResult},
    http_client::{HttpClient, HttpClientBuilder},
    proc_macros::rpc,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use std::{fmt, time::Duration};
use tacit_programs::{MAX_BLOB_BYTES, RunId, blob_hash};
use tacit_protocol::Hash;

/// The largest blob in base64, with room for its request.
pub const MAX_MESSAGE_BYTES: u32 = MAX_BLOB_BYTES as u32 / 3 * 4 + 4096;
/// The longest that one request may take.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Bytes, which JSON holds in base64.
#[derive(Clone)]
pub struct Blob(pub Vec<u8>);

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Self).map_err(D::Error::custom)
    }
}

/// A blob's hash, which JSON holds in hex.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BlobName(#[serde(with = "hex")] pub Hash);

/// What an executor computes on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// `gpu` or `cpu`.
    pub backend: String,
    /// The adapter, or the CPU's vector instructions and threads.
    pub name: String,
    /// Whether the GPU kernel runs on a software driver, whose timings say nothing of a GPU.
    pub software: bool,
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = if self.software { ", software Vulkan, not a real GPU" } else { "" };
        write!(f, "{} [{}{remark}]", self.backend, self.name)
    }
}

#[rpc(server, client, namespace = "depot")]
pub trait Methods {
    /// What the executor says that it settles payments on.
    #[method(name = "device")]
    async fn device(&self) -> RpcResult<Device>;

    /// The blobs that a queued run still lacks: its manifest first, then all that this names. Null
    /// if the executor does not take bytes for that run, or not yet.
    #[method(name = "lacking")]
    async fn lacking(&self, run: String) -> RpcResult<Option<Vec<BlobName>>>;

    /// Keeps a blob that a queued run lacks.
    #[method(name = "put")]
    async fn put(&self, run: String, blob: Blob) -> RpcResult<()>;

    /// One of the blobs that are kept for `owner`.
    #[method(name = "get")]
    async fn get(&self, owner: String, name: BlobName) -> RpcResult<Option<Blob>>;
}

/// A client of one executor's depot.
pub struct Depot {
    url: String,
    client: HttpClient,
}

impl Depot {
    /// The depot at an `http` or `https` URL.
    pub fn at(url: &str) -> Option<Self> {
        let builder = HttpClientBuilder::new().request_timeout(TIMEOUT);
        let builder =
            builder.max_request_size(MAX_MESSAGE_BYTES).max_response_size(MAX_MESSAGE_BYTES);
        Some(Self { url: url.into(), client: builder.build(url).ok()? })
    }

    fn unreachable(&self, error: ClientError) -> Error {
        Error::Unreachable(format!("{}: {error}", self.url))
    }

    /// What its executor says that it settles payments on.
    pub async fn device(&self) -> Result<Device, Error> {
        self.client.device().await.map_err(|e| self.unreachable(e))
    }

    /// The blobs that it asks for. None are lacking once the list is empty.
    pub async fn lacking(&self, run: RunId) -> Result<Option<Vec<Hash>>, Error> {
        let names = self.client.lacking(run.to_string()).await.map_err(|e| self.unreachable(e))?;
        Ok(names.map(|names| names.into_iter().map(|name| name.0).collect()))
    }

    /// Sends one of them.
    pub async fn put(&self, run: RunId, blob: &[u8]) -> Result<(), Error> {
        self.client.put(run.to_string(), Blob(blob.into())).await.map_err(|e| self.unreachable(e))
    }

    /// The blob `hash` of `owner`'s, if the depot serves exactly that.
    pub async fn get(&self, owner: Address, hash: Hash) -> Result<Option<Vec<u8>>, Error> {
        let blob = self
            .client
            .get(owner.to_string(), BlobName(hash))
            .await
            .map_err(|e| self.unreachable(e))?;
        Ok(blob.map(|blob| blob.0).filter(|bytes| blob_hash(bytes) == hash))
    }
}
