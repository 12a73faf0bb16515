//! An executor's depot, which takes a run's bytes and serves its results.
//!
//! Every blob is named by its hash, and the chain holds the root of those names, so neither the
//! depot nor the path to it is trusted. Every request carries a [`Pass`], which says who makes it.

use crate::{Address, Error, Keypair, Snapshot, node::is_loopback};
use base64::{Engine, prelude::BASE64_STANDARD};
use codec::{Decode, DecodeAll, Encode};
use jsonrpsee::{
    core::{ClientError, RpcResult},
    http_client::{HeaderMap, HeaderValue, HttpClient, HttpClientBuilder, transport},
    proc_macros::rpc,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use std::{fmt, time::Duration};
use subxt_signer::sr25519;
use tacit_programs::{Endpoint, MAX_BLOB_BYTES, RunId, blob_hash, joint::Post};
use tacit_protocol::{BlockNumber, Hash, Signature, hash};
use url::Url;

/// The largest blob in base64, with room for its request.
pub const MAX_MESSAGE_BYTES: u32 = MAX_BLOB_BYTES as u32 / 3 * 4 + 4096;
/// The longest that one request may take.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// How far a pass's block may be from the depot's best one, in the time that blocks take.
pub const PASS_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// The HTTP header that holds a pass, as its SCALE encoding in hex.
const PASS_HEADER: &str = "tacit-pass";

/// An account's signature for one depot. It names that depot's executor, so no depot can use it at
/// another, and a block, so it lapses.
#[derive(Clone, Encode, Decode)]
pub struct Pass {
    /// Who signed it.
    pub account: [u8; 32],
    /// A recent block.
    pub block: BlockNumber,
    signature: Signature,
}

impl Pass {
    fn message(
        genesis: &Hash,
        executor: &[u8; 32],
        account: &[u8; 32],
        block: BlockNumber,
    ) -> Hash {
        hash("tacit/depot-pass/v1", &(genesis, executor, account, block))
    }

    /// `signer`'s pass for the depot of `executor`.
    pub fn new(signer: &Keypair, genesis: &Hash, executor: &[u8; 32], block: BlockNumber) -> Self {
        let account = signer.public_key().0;
        let signature = signer.sign(&Self::message(genesis, executor, &account, block)).0;
        Self { account, block, signature }
    }

    /// The pass in a request's `headers`, if its account signed it for the depot of `executor`.
    pub fn read(headers: &HeaderMap, genesis: &Hash, executor: &[u8; 32]) -> Option<Self> {
        let bytes = hex::decode(headers.get(PASS_HEADER)?.as_bytes()).ok()?;
        let pass = Self::decode_all(&mut &bytes[..]).ok()?;
        let message = Self::message(genesis, executor, &pass.account, pass.block);
        let signature = sr25519::Signature(pass.signature);
        sr25519::verify(&signature, message, &sr25519::PublicKey(pass.account)).then_some(pass)
    }

    /// The headers that carry it.
    pub fn headers(&self) -> HeaderMap {
        let mut value = HeaderValue::from_str(&hex::encode(self.encode())).expect("hex is ASCII");
        value.set_sensitive(true);
        let mut headers = HeaderMap::new();
        headers.insert(PASS_HEADER, value);
        headers
    }
}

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

    /// The blobs that a message of a joint run still lacks: its head first, then its parts. Null unless the
    /// executor's chain shows that `party` has posted it.
    #[method(name = "lackingOfMessage")]
    async fn lacking_of_message(
        &self,
        run: String,
        party: u8,
        message: BlobName,
    ) -> RpcResult<Option<Vec<BlobName>>>;

    /// Keeps a blob that such a message lacks.
    #[method(name = "putOfMessage")]
    async fn put_of_message(
        &self,
        run: String,
        party: u8,
        message: BlobName,
        blob: Blob,
    ) -> RpcResult<()>;

    /// Asks the executor to evaluate a joint run whose inputs are all uploaded. It does not wait for that.
    #[method(name = "evaluate")]
    async fn evaluate(&self, run: String) -> RpcResult<()>;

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
    /// The depot at an `http` or `https` URL, which is shown `pass` with each request.
    pub fn at(url: &str, pass: &Pass) -> Option<Self> {
        let builder = HttpClientBuilder::new().request_timeout(TIMEOUT).set_headers(pass.headers());
        let builder =
            builder.max_request_size(MAX_MESSAGE_BYTES).max_response_size(MAX_MESSAGE_BYTES);
        Some(Self { url: url.into(), client: builder.build(url).ok()? })
    }

    /// Whether a depot can be at `url`.
    pub fn is_url(url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https") && url.has_host())
    }

    fn unreachable(&self, error: ClientError) -> Error {
        let cause = match &error {
            ClientError::Transport(cause) => cause.downcast_ref::<transport::Error>(),
            _ => None,
        };
        let why: String = match cause {
            Some(transport::Error::Rejected { status_code: 401 }) => {
                "the pass is not good here; this node or that executor's may be behind".into()
            }
            Some(transport::Error::Rejected { status_code: 403 }) => {
                "no member sponsors the account that signs, or it is suspended".into()
            }
            _ => error.to_string(),
        };
        Error::Unreachable(format!("{}: {why}", self.url))
    }

    /// What its executor says that it settles payments on.
    pub async fn device(&self) -> Result<Device, Error> {
        self.client.device().await.map_err(|e| self.unreachable(e))
    }

    /// The same, or `None` if it is running but refuses the pass.
    pub async fn device_unless_refused(&self) -> Result<Option<Device>, Error> {
        match self.client.device().await {
            Ok(device) => Ok(Some(device)),
            Err(ClientError::Transport(cause))
                if matches!(
                    cause.downcast_ref::<transport::Error>(),
                    Some(transport::Error::Rejected { status_code: 401 | 403 })
                ) =>
            {
                Ok(None)
            }
            Err(error) => Err(self.unreachable(error)),
        }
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

    /// The blobs that it asks for of the message that `post` commits to, if it knows of that.
    pub async fn lacking_of_message(
        &self,
        run: RunId,
        post: &Post,
    ) -> Result<Option<Vec<Hash>>, Error> {
        let names =
            self.client.lacking_of_message(run.to_string(), post.party, BlobName(post.hash));
        let names = names.await.map_err(|e| self.unreachable(e))?;
        Ok(names.map(|names| names.into_iter().map(|name| name.0).collect()))
    }

    /// Sends one of them.
    pub async fn put_of_message(&self, run: RunId, post: &Post, blob: &[u8]) -> Result<(), Error> {
        let put = self.client.put_of_message(
            run.to_string(),
            post.party,
            BlobName(post.hash),
            Blob(blob.into()),
        );
        put.await.map_err(|e| self.unreachable(e))
    }

    /// Asks its executor to evaluate a joint run.
    pub async fn evaluate(&self, run: RunId) -> Result<(), Error> {
        self.client.evaluate(run.to_string()).await.map_err(|e| self.unreachable(e))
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

impl Snapshot<'_> {
    /// Each executor's depot, with a pass from `signer`, unless it has announced none that can be
    /// used from here.
    pub async fn depots(&self, signer: &Keypair) -> Result<Vec<Option<Depot>>, Error> {
        let (set, endpoints) = self.endpoints().await?;
        let is_local = Url::parse(self.chain.url()).is_ok_and(|node| is_loopback(&node));
        let depot = |(executor, endpoint): (&[u8; 32], Option<Endpoint>)| {
            let url = Url::parse(str::from_utf8(&endpoint?.url).ok()?).ok()?;
            let pass = Pass::new(signer, &self.chain.genesis(), executor, self.block.number);
            // From afar, a loopback address would name some service of the wallet's own machine.
            Depot::at(url.as_str(), &pass).filter(|_| is_local || !is_loopback(&url))
        };
        Ok(set.members.iter().zip(endpoints).map(depot).collect())
    }
}
