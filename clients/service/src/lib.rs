//! A wallet as a local JSON-RPC service, and the web wallet that calls it. `docs/integrator/service.md` describes the
//! methods.
//!
//! `authentication` decides who may call, `methods` and `page` answer, and the `session` holds the wallet.

#![warn(missing_docs)]

mod authentication;
mod cycle_jobs;
mod due_payments;
mod failure;
pub mod health;
mod idle;
mod jobs;
mod joining;
mod methods;
mod openrpc;
mod page;
mod registry;
mod run_jobs;
mod schedule;
mod session;
mod site;
pub mod tokens;
mod traffic;
#[cfg(test)]
mod typescript;
mod upload;
pub mod views;
pub mod webhooks;

pub use schedule::Schedule;
pub use session::{Identity, Settings};

use authentication::{Authenticator, Credentials};
use jsonrpsee::server::{BatchRequestConfig, Server, ServerHandle};
use registry::RpcMethods;
use session::{MAX_CALLS, Session};
use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};
use tacit_wallet::Error;
use tokens::{Secret, Tokens};
use tokio::sync::watch;

/// Room for a payment file of 32 MiB, in base64.
const MAX_CALL_BYTES: u32 = 48 << 20;
/// The page sends whole files, in base64.
const MAX_PAGE_CALL_BYTES: u32 = 128 << 20;
const MAX_ANSWER_BYTES: u32 = 1 << 30;

/// A running service.
pub struct Service {
    address: SocketAddr,
    session: Arc<Session>,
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
        let credentials = Credentials::Tokens(Tokens::of(&settings.home, &identity.name)?);
        let session = Session::new(settings, Some(identity));
        session.wallet().await.map_err(failure::Failure::into_error)?;
        Self::start(session, Authenticator::new(credentials, listen.ip(), hosts), listen).await
    }

    /// Serves the web wallet on loopback, and returns the token that its page needs.
    pub async fn page(
        settings: Settings,
        identity: Option<Identity>,
        port: u16,
    ) -> Result<(Self, Secret), Error> {
        let (token, listen) = (Secret::random(), SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let authenticator =
            Authenticator::new(Credentials::Page(token.digest()), listen.ip(), Vec::new());
        let session = Session::new(settings, identity);
        session.idle.load_limit(&session.home)?;
        let service = Self::start(session, authenticator, listen).await?;
        let session = service.session.clone();
        registry::detach(service.is_stopping.subscribe(), async move || {
            session.lock_when_idle().await
        });
        Ok((service, token))
    }

    async fn start(
        session: Session,
        authenticator: Authenticator,
        listen: SocketAddr,
    ) -> Result<Self, Error> {
        let (session, is_stopping) = (Arc::new(session), watch::Sender::new(false));
        let mut registry = RpcMethods::new(session.clone(), is_stopping.clone());
        methods::register(&mut registry);
        if authenticator.is_for_page() {
            page::register(&mut registry);
        }
        let unusable = |why| Error::Invalid(format!("cannot listen on {listen}: {why}"));
        let server = Server::builder()
            .http_only()
            .set_batch_request_config(BatchRequestConfig::Disabled)
            .max_connections(MAX_CALLS)
            .max_request_body_size(if authenticator.is_for_page() {
                MAX_PAGE_CALL_BYTES
            } else {
                MAX_CALL_BYTES
            })
            .max_response_body_size(MAX_ANSWER_BYTES)
            .set_http_middleware(tower::ServiceBuilder::new().layer(authenticator.into_layer()))
            .build(listen)
            .await
            .map_err(unusable)?;
        let address = server.local_addr().map_err(unusable)?;
        let (follower, stops) = (session.clone(), is_stopping.subscribe());
        registry::detach(is_stopping.subscribe(), async move || {
            joining::follow(follower, stops).await
        });
        let module = registry.finish(openrpc::document());
        Ok(Self { address, session, _server: server.start(module), is_stopping })
    }

    /// Has the wallet clear by `schedule` for as long as the service runs, and tells `log` each outcome.
    pub async fn clear_by(
        &self,
        schedule: Schedule,
        log: impl Fn(String) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let session = self.session.clone();
        let check = async { schedule.check(&*session.wallet().await?).await };
        check.await.map_err(failure::Failure::into_error)?;
        registry::detach(self.is_stopping.subscribe(), async move || {
            schedule.follow(&session, &log).await
        });
        Ok(())
    }

    /// Sends the unlocked wallet's webhooks for as long as the service runs, and tells `log` of failures.
    pub fn send_webhooks(&self, log: impl Fn(String) + Send + Sync + 'static) {
        let session = self.session.clone();
        registry::detach(self.is_stopping.subscribe(), async move || {
            webhooks::follow(&session, &log).await
        });
    }

    /// Pays the unlocked wallet's listed payments as they fall due, and tells `log` of those that are late.
    pub fn pay_when_due(&self, log: impl Fn(String) + Send + Sync + 'static) {
        let session = self.session.clone();
        registry::detach(self.is_stopping.subscribe(), async move || {
            due_payments::follow(&session, &log).await
        });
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
