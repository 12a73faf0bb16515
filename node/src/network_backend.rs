//! A network backend that answers requests from members' nodes only.
//!
//! The SDK's reserved peers govern announcements and gossip. It still serves blocks and state to
//! anyone who asks, and has no setting against that, so this backend filters each request first.

use sc_network::{
    Litep2pNetworkBackend as Inner, NetworkBackend, NotificationMetrics, NotificationService,
    PeerId, ProtocolName,
    config::{
        FullNetworkConfiguration, NetworkConfiguration, NotificationHandshake, Params, SetConfig,
    },
    error::Error,
    peer_store::PeerStoreProvider,
    request_responses::IncomingRequest,
    service::traits::{NetworkService, NotificationConfig},
};
use sp_core::H256;
use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use substrate_prometheus_endpoint::Registry;
use tacit_runtime::OpaqueBlock as Block;

type Configuration<Backend> = FullNetworkConfiguration<Block, H256, Backend>;
type Protocol = <Inner as NetworkBackend<Block, H256>>::NotificationProtocolConfig;

// The SDK makes a backend through functions without `self`, so these can only be statics.
/// Who may ask. `None` on an open chain.
static ALLOWED: Mutex<Option<HashSet<PeerId>>> = Mutex::new(None);
/// The inner backend's configuration, which gathers the protocols and lends its peer store.
static INNER: Mutex<Option<Configuration<Inner>>> = Mutex::new(None);

fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, answers only `peers`.
pub fn allow(peers: HashSet<PeerId>) {
    *lock(&ALLOWED) = Some(peers);
}

/// A queue that passes allowed peers' requests on to `handler`. Dropping a request refuses it.
fn filtered(
    handler: async_channel::Sender<IncomingRequest>,
) -> async_channel::Sender<IncomingRequest> {
    let (queue, requests) =
        async_channel::bounded::<IncomingRequest>(handler.capacity().unwrap_or(64));
    std::thread::spawn(move || {
        while let Ok(request) = requests.recv_blocking() {
            if lock(&ALLOWED).as_ref().is_none_or(|allowed| allowed.contains(&request.peer)) {
                let _ = handler.try_send(request);
            } else {
                tracing::debug!(target: "allowlist", "refused a request from {}", request.peer);
            }
        }
    });
    queue
}

/// A notification protocol on its way to the inner backend. The SDK's configuration only lends out
/// what is put into it, so this lets it be taken through a reference.
#[derive(Debug)]
pub struct PendingProtocol {
    name: ProtocolName,
    set: SetConfig,
    protocol: Mutex<Option<Protocol>>,
}

impl PendingProtocol {
    fn take(&self) -> Protocol {
        lock(&self.protocol).take().expect("a node builds one network")
    }
}

impl NotificationConfig for PendingProtocol {
    fn set_config(&self) -> &SetConfig {
        &self.set
    }

    fn protocol_name(&self) -> &ProtocolName {
        &self.name
    }
}

pub struct AllowlistBackend(Inner);

impl AllowlistBackend {
    /// The configuration to build the node's one network from.
    pub fn configure(
        network: &NetworkConfiguration,
        registry: Option<Registry>,
    ) -> Configuration<Self> {
        *lock(&INNER) = Some(Configuration::new(network, registry.clone()));
        Configuration::new(network, registry)
    }
}

#[async_trait::async_trait]
impl NetworkBackend<Block, H256> for AllowlistBackend {
    type NetworkService<B, H> = <Inner as NetworkBackend<Block, H256>>::NetworkService<B, H>;
    type NotificationProtocolConfig = PendingProtocol;
    type PeerStore = <Inner as NetworkBackend<Block, H256>>::PeerStore;
    type RequestResponseProtocolConfig =
        <Inner as NetworkBackend<Block, H256>>::RequestResponseProtocolConfig;

    fn new(params: Params<Block, H256, Self>) -> Result<Self, Error> {
        let mut inner = lock(&INNER).take().expect("`configure` comes first");
        for protocol in params.network_config.notification_protocols() {
            inner.add_notification_protocol(protocol.take());
        }
        let params = Params {
            network_config: inner,
            role: params.role,
            executor: params.executor,
            protocol_id: params.protocol_id,
            genesis_hash: params.genesis_hash,
            fork_id: params.fork_id,
            metrics_registry: params.metrics_registry,
            block_announce_config: params.block_announce_config.take(),
            ipfs_config: None,
            notification_metrics: params.notification_metrics,
        };
        Inner::new(params).map(Self)
    }

    fn network_service(&self) -> Arc<dyn NetworkService> {
        NetworkBackend::<Block, H256>::network_service(&self.0)
    }

    fn peer_store(_: Vec<PeerId>, _: Option<Registry>) -> Self::PeerStore {
        lock(&INNER).as_mut().expect("`configure` comes first").take_peer_store()
    }

    fn register_notification_metrics(registry: Option<&Registry>) -> NotificationMetrics {
        <Inner as NetworkBackend<Block, H256>>::register_notification_metrics(registry)
    }

    fn notification_config(
        name: ProtocolName,
        fallbacks: Vec<ProtocolName>,
        max_size: u64,
        handshake: Option<NotificationHandshake>,
        set: SetConfig,
        metrics: NotificationMetrics,
        peers: Arc<dyn PeerStoreProvider>,
    ) -> (Self::NotificationProtocolConfig, Box<dyn NotificationService>) {
        let (protocol, service) = <Inner as NetworkBackend<Block, H256>>::notification_config(
            name.clone(),
            fallbacks,
            max_size,
            handshake,
            set.clone(),
            metrics,
            peers,
        );
        (PendingProtocol { name, set, protocol: Mutex::new(Some(protocol)) }, service)
    }

    fn request_response_config(
        name: ProtocolName,
        fallbacks: Vec<ProtocolName>,
        max_request: u64,
        max_response: u64,
        timeout: Duration,
        handler: Option<async_channel::Sender<IncomingRequest>>,
    ) -> Self::RequestResponseProtocolConfig {
        let protocol = |handler| {
            <Inner as NetworkBackend<Block, H256>>::request_response_config(
                name.clone(),
                fallbacks.clone(),
                max_request,
                max_response,
                timeout,
                handler,
            )
        };
        let mut inner = lock(&INNER);
        inner
            .as_mut()
            .expect("`configure` comes first")
            .add_request_response_protocol(protocol(handler.map(filtered)));
        // The outer configuration's copy is never used.
        protocol(None)
    }

    async fn run(mut self) {
        NetworkBackend::<Block, H256>::run(self.0).await;
    }
}
