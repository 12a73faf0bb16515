//! One node, and the connection to it.

use crate::{Error, Shared};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures::{StreamExt, TryStreamExt, stream};
use percent_encoding::percent_decode_str;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use subxt::{
    ext::jsonrpsee::ws_client::{HeaderMap, HeaderValue, WsClientBuilder},
    rpcs::{self, RpcClient, client::RpcParams},
    utils::H256,
};
use tokio::{sync::Mutex, task::JoinHandle, time::timeout};
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
/// A full block, in hex, with room to spare.
const MAX_MESSAGE_BYTES: u32 = 32 << 20;

pub struct Node {
    url: Url,
    /// The URL without its credentials, path or query, which may be secret.
    shown: String,
    position: usize,
    shared: Arc<Shared>,
    connection: Mutex<Option<Arc<Connection>>>,
}

pub struct Connection {
    rpc: RpcClient,

    /// Relays new heads. It ends when the socket closes.
    listener: JoinHandle<()>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

/// Whether `url` names this machine.
pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// What a wallet asks shows whom it pays, so the path to its node must be private.
fn parse(text: &str) -> Result<Url, Error> {
    let malformed = || Error::BadUrl("a node's URL must look like wss://HOST:PORT".into());
    let url = Url::parse(text).map_err(|_| malformed())?;
    match url.scheme() {
        "wss" => Ok(url),
        "ws" if is_loopback(&url) => Ok(url),
        "ws" => Err(Error::BadUrl("a node on another machine needs TLS: use wss://".into())),
        _ => Err(malformed()),
    }
}

/// Checks a node's URL, without connecting to it.
pub fn check_url(url: &str) -> Result<(), Error> {
    parse(url).map(drop)
}

/// Whether `url` holds a password, and so must not be an argument.
pub fn has_password(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.password().is_some())
}

/// What may be shown of `url`: its scheme, host and port.
pub fn shown_url(url: &str) -> String {
    Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

/// The user and password in `url`, for a reverse proxy. jsonrpsee would send them still escaped.
fn credentials(url: &Url) -> HeaderMap {
    let mut headers = HeaderMap::new();
    if let Some(password) = url.password() {
        let pair = Vec::from_iter(percent_decode_str(&format!("{}:{password}", url.username())));
        let header = HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(pair)));
        let mut header = header.expect("base64 suits a header");
        header.set_sensitive(true);
        headers.insert("authorization", header);
    }
    headers
}

fn rpc_params(values: &[Value]) -> RpcParams {
    let mut params = RpcParams::new();
    values.iter().for_each(|value| params.push(value).expect("a JSON value serializes"));
    params
}

impl Node {
    pub fn new(url: &str, position: usize, shared: Arc<Shared>) -> Result<Self, Error> {
        let (url, shown) = (parse(url)?, shown_url(url));
        Ok(Self { url, shown, position, shared, connection: Mutex::default() })
    }

    pub fn url(&self) -> &str {
        &self.shown
    }

    pub fn unreachable(&self, why: impl std::fmt::Display) -> Error {
        Error::Unreachable(format!("{}: {why}", self.shown))
    }

    /// Once work is under way, a node on another chain is just one more that cannot be used.
    async fn connection(&self) -> Result<Arc<Connection>, Error> {
        self.connect().await.map_err(|error| match error {
            Error::WrongChain { .. } => Error::Unreachable(error.to_string()),
            error => error,
        })
    }

    /// The open connection, or a new one.
    pub async fn connect(&self) -> Result<Arc<Connection>, Error> {
        let mut slot = self.connection.lock().await;
        if let Some(open) = slot.as_ref().filter(|open| !open.listener.is_finished()) {
            return Ok(open.clone());
        }
        let opened = timeout(CONNECT_TIMEOUT, self.open()).await;
        let opened = opened.map_err(|_| self.unreachable("no answer"))??;
        Ok(slot.insert(Arc::new(opened)).clone())
    }

    async fn open(&self) -> Result<Connection, Error> {
        let socket = WsClientBuilder::new()
            .set_headers(credentials(&self.url))
            .max_request_size(MAX_MESSAGE_BYTES)
            .max_response_size(MAX_MESSAGE_BYTES)
            .build(&self.url)
            .await;
        let rpc = RpcClient::new(socket.map_err(|error| self.unreachable(error))?);
        let genesis = rpc.request("chain_getBlockHash", rpc_params(&[0.into()])).await;
        let H256(found) = genesis.map_err(|error| self.unreachable(error))?;
        let expected = *self.shared.genesis.get_or_init(|| found);
        if found != expected {
            let (found, expected) = (hex::encode(found), hex::encode(expected));
            return Err(Error::WrongChain { url: self.shown.clone(), found, expected });
        }

        // Its ledger would lack recent payments, and so mislead about funds and used IDs.
        let health = rpc.request::<Value>("system_health", RpcParams::new()).await;
        if health.map_err(|error| self.unreachable(error))?["isSyncing"] == true {
            return Err(self.unreachable("it is still catching up"));
        }

        let subscribe = async |heads: &str| {
            let (start, stop) =
                (format!("chain_subscribe{heads}"), format!("chain_unsubscribe{heads}"));
            let subscription = rpc.subscribe::<IgnoredAny>(&start, RpcParams::new(), &stop).await;
            subscription.map_err(|error| self.unreachable(error))
        };
        let mut heads = stream::select(
            subscribe("NewHeads").await?.map_ok(|_| false),
            subscribe("FinalizedHeads").await?.map_ok(|_| true),
        );
        let (shared, position) = (self.shared.clone(), self.position);
        let listener = tokio::spawn(async move {
            let wake = || shared.current.send_if_modified(|current| *current == position);
            while let Some(Ok(is_final)) = heads.next().await {
                if wake() && is_final {
                    shared.last_progress.send_replace(Instant::now());
                }
            }
            wake();
        });
        Ok(Connection { rpc, listener })
    }

    pub async fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &[Value],
    ) -> Result<T, Error> {
        let (connection, params) = (self.connection().await?, rpc_params(params));
        let why = match timeout(REQUEST_TIMEOUT, connection.rpc.request(method, params)).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(rpcs::Error::User(error))) => {
                let detail = error.data.and_then(|data| serde_json::from_str(data.get()).ok());
                return Err(Error::Rpc {
                    code: error.code,
                    message: detail.unwrap_or(error.message),
                });
            }
            Ok(Err(rpcs::Error::Deserialization(_))) => {
                return Err(self.unreachable(format!("its answer to {method} is malformed")));
            }
            Ok(Err(_)) => "the connection was lost",
            Err(_) => "no answer",
        };
        connection.listener.abort();
        Err(self.unreachable(why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_sent_as_it_was_typed() {
        let sent = credentials(&parse("wss://desk:p=ss%2Fw^rd@node.example").unwrap());
        assert_eq!(
            sent["authorization"],
            format!("Basic {}", BASE64_STANDARD.encode("desk:p=ss/w^rd"))
        );
        assert!(credentials(&parse("wss://node.example").unwrap()).is_empty());
    }

    #[test]
    fn plain_sockets_are_for_loopback_only() {
        for url in ["ws://127.0.0.1:1", "ws://localhost:1", "ws://[::1]:1", "wss://node.example"] {
            assert!(parse(url).is_ok(), "{url}");
        }
        for url in ["ws://node.example", "ws://localhost.example", "http://localhost", "9944", ""] {
            assert!(matches!(parse(url), Err(Error::BadUrl(_))), "{url}");
        }
    }
}
