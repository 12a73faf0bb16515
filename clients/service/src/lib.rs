//! A wallet as a local JSON-RPC service, and the web wallet that calls it. `docs/integrator/service.md` describes the
//! methods.
//!
//! The `gate` decides who may call, `methods` and `page` answer, and the `session` holds the wallet.

#![warn(missing_docs)]

mod failure;
mod gate;
mod methods;
mod page;
mod registry;
mod session;
mod site;
pub mod tokens;
pub mod views;

use gate::{Admission, Gate};
use jsonrpsee::server::{BatchRequestConfig, Server, ServerHandle};
use registry::Registry;
use session::Session;
use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};
use tacit_wallet::{Error, Home, Keys};
use tokens::{Secret, Tokens};
use tokio::sync::watch;

/// Calls at once. Each has a thread while it lasts.
const MAX_CALLS: u32 = 128;
const MAX_CALL_BYTES: u32 = 64 << 10;
/// The page sends whole files, in base64.
const MAX_PAGE_CALL_BYTES: u32 = 128 << 20;
const MAX_ANSWER_BYTES: u32 = 1 << 30;

/// Where a service finds wallets and the network.
pub struct Settings {
    /// The wallets' home.
    pub home: Home,
    /// The nodes to use in place of the home's own.
    pub nodes: Vec<String>,
    /// How long to wait for the network, if not the default.
    pub timeout: Option<Duration>,
}

/// An unlocked wallet, as [`tacit_wallet::Wallet::open_as`] takes it.
#[derive(Clone)]
pub struct Identity {
    /// Its name in the home.
    pub name: String,
    /// Its keys.
    pub keys: Keys,
    /// The account that signs in its place.
    pub agent: Option<Keys>,
}

/// A running service.
pub struct Service {
    address: SocketAddr,
    _server: ServerHandle,
    is_stopping: watch::Sender<bool>,
}

impl Service {
    /// Serves `identity` to the holders of its tokens. Beside loopback's names, it answers to `hosts`.
    pub async fn api(
        settings: Settings,
        identity: Identity,
        listen: SocketAddr,
        hosts: Vec<String>,
    ) -> Result<Self, Error> {
        let admission = Admission::Tokens(Tokens::of(&settings.home, &identity.name)?);
        let session = Session::new(settings, Some(identity));
        session.wallet().await.map_err(failure::Failure::into_error)?;
        Self::start(session, Gate::new(admission, listen.ip(), hosts), listen).await
    }

    /// Serves the web wallet on loopback, and returns the token that its page needs.
    pub async fn page(
        settings: Settings,
        identity: Option<Identity>,
        port: u16,
    ) -> Result<(Self, Secret), Error> {
        let (token, listen) = (Secret::random(), SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let gate = Gate::new(Admission::Page(token.digest()), listen.ip(), Vec::new());
        Ok((Self::start(Session::new(settings, identity), gate, listen).await?, token))
    }

    async fn start(session: Session, gate: Gate, listen: SocketAddr) -> Result<Self, Error> {
        let is_stopping = watch::Sender::new(false);
        let mut registry = Registry::new(Arc::new(session), is_stopping.clone());
        methods::register(&mut registry);
        if gate.is_for_page() {
            page::register(&mut registry);
        }
        let unusable = |why| Error::Invalid(format!("cannot listen on {listen}: {why}"));
        let server = Server::builder()
            .http_only()
            .set_batch_request_config(BatchRequestConfig::Disabled)
            .max_connections(MAX_CALLS)
            .max_request_body_size(if gate.is_for_page() {
                MAX_PAGE_CALL_BYTES
            } else {
                MAX_CALL_BYTES
            })
            .max_response_body_size(MAX_ANSWER_BYTES)
            .set_http_middleware(tower::ServiceBuilder::new().layer(gate.into_layer()))
            .build(listen)
            .await
            .map_err(unusable)?;
        let address = server.local_addr().map_err(unusable)?;
        Ok(Self { address, _server: server.start(registry.finish()), is_stopping })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Ends its calls, and waits for their threads. A payment that is cut short is safe to repeat.
    pub async fn stop(self) {
        self.is_stopping.send_replace(true);
        self.is_stopping.closed().await;
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.is_stopping.send_replace(true);
    }
}
