//! One address that the server listens on, with all that the SDK's server does for the same options.

use super::{
    connection::{Connection, Socket},
    limiter::Limiter,
    users::{User, Users},
};
use forwarded_header_value::ForwardedHeaderValue;
use futures::{FutureExt, future::BoxFuture};
use http::{HeaderMap, HeaderValue, Request};
use hyper::body::Incoming;
use jsonrpsee::{
    Methods,
    server::{
        BatchRequestConfig, HttpResponse, PingConfig, RandomStringIdProvider, RpcServiceBuilder,
        Server, StopHandle, TowerServiceBuilder, middleware::http::HostFilterLayer,
        serve_with_graceful_shutdown, ws,
    },
};
use sc_rpc_server::{
    Metrics, MiddlewareLayer, NodeHealthProxyLayer, RpcEndpoint, RpcMetrics, utils::deny_unsafe,
};
use sc_service::Error;
use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    task::{Context, Poll},
    time::{Duration, Instant},
};
use tacit_server::Places;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tower::{
    Service,
    layer::util::{Identity, Stack},
    util::Either,
};
use tower_http::cors::{AllowOrigin, CorsLayer};

const MEBIBYTE: u32 = 1 << 20;
/// Where the options set no limit.
const MAX_BATCH_CALLS: u32 = 256;
const BACKLOG: u32 = 1024;
/// Accepting fails while the process has no file to spare, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

type HostFilter = Stack<Either<HostFilterLayer, Identity>, Identity>;
type Builder =
    TowerServiceBuilder<Identity, Stack<CorsLayer, Stack<NodeHealthProxyLayer, HostFilter>>>;

/// What all endpoints have in common.
pub struct Shared {
    pub methods: Methods,
    pub metrics: Option<RpcMetrics>,
    /// How much of each call a trace shows.
    pub logged_bytes: u32,
    pub users: Users,
    pub stop: StopHandle,
}

pub struct Endpoint {
    options: RpcEndpoint,
    address: SocketAddr,
    builder: Builder,
    places: Arc<Places<User>>,
    shared: Arc<Shared>,
}

impl Endpoint {
    /// Starts serving on the current runtime, and returns the address that it got.
    pub fn listen(options: RpcEndpoint, shared: Arc<Shared>) -> Result<SocketAddr, Error> {
        let listener = match bind(options.listen_addr) {
            Err(_) if options.retry_random_port => bind((options.listen_addr.ip(), 0).into()),
            bound => bound,
        }?;
        let address = listener.local_addr()?;
        let builder = builder(&options, address.port())?;
        let places = Places::new(options.max_connections as usize);
        let stopped = shared.stop.clone().shutdown();
        let endpoint = Arc::new(Self { options, address, builder, places, shared });
        tokio::spawn(futures::future::select(endpoint.accept(listener).boxed(), stopped.boxed()));
        Ok(address)
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => self.serve(stream, peer.ip()),
                Err(error) => {
                    tracing::debug!("cannot accept an RPC connection: {error}");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    fn serve(self: &Arc<Self>, stream: TcpStream, peer: IpAddr) {
        // Otherwise one small answer waits for the peer to acknowledge the last.
        let _ = stream.set_nodelay(true);
        let connection = Connection::new(peer, self.places.take());
        let socket = Socket::new(stream, connection.clone());
        let handler = Handler { endpoint: self.clone(), connection };
        let stopped = self.shared.stop.clone().shutdown();
        tokio::spawn(serve_with_graceful_shutdown(socket, handler, stopped));
    }

    /// The SDK's metrics and rate limit, for one request.
    fn meter(&self, peer: IpAddr, headers: &HeaderMap, transport: &'static str) -> MiddlewareLayer {
        let Self { options, shared, .. } = self;
        let forwarded = options.rate_limit_trust_proxy_headers.then(|| forwarded_for(headers));
        let client = forwarded.flatten().unwrap_or(peer);
        let is_exempt = options.rate_limit_whitelisted_ips.iter().any(|ips| ips.contains(client));
        let mut meter = MiddlewareLayer::new();
        if let Some(metrics) = &shared.metrics {
            meter = meter.with_metrics(Metrics::new(metrics.clone(), transport));
        }
        match options.rate_limit {
            Some(limit) if !is_exempt => meter.with_rate_limit_per_minute(limit),
            _ => meter,
        }
    }
}

/// Answers the HTTP requests of one connection, of which the last may open a WebSocket.
#[derive(Clone)]
struct Handler {
    endpoint: Arc<Endpoint>,
    connection: Arc<Connection>,
}

impl Service<Request<Incoming>> for Handler {
    type Response = HttpResponse;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<HttpResponse>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: Request<Incoming>) -> Self::Future {
        let (endpoint, connection) = (&self.endpoint, &self.connection);
        let shared = &endpoint.shared;
        // Each unsafe method looks here for its permission.
        let permission = deny_unsafe(&endpoint.address, &endpoint.options.rpc_methods);
        request.extensions_mut().insert(permission);

        let share = match User::of(connection.peer, request.headers()) {
            Some(user) => {
                connection.place.identify(user.clone());
                shared.users.share(user)
            }
            None => connection.own_share.clone(),
        };
        let is_websocket = ws::is_upgrade_request(&request);
        let transport = if is_websocket { "ws" } else { "http" };
        let meter = endpoint.meter(connection.peer, request.headers(), transport);
        let layers = RpcServiceBuilder::new()
            .rpc_logger(shared.logged_bytes)
            .layer(meter.clone())
            .layer(Limiter { connection: connection.clone(), share });
        let builder = endpoint.builder.clone().set_rpc_middleware(layers);
        let mut service = builder.build(shared.methods.clone(), shared.stop.clone());

        if is_websocket {
            let (opened, closed) = (Instant::now(), service.on_session_closed());
            meter.ws_connect();
            tokio::spawn(async move {
                closed.await;
                meter.ws_disconnect(opened);
            });
        }
        service.call(request).map(|answer| answer.map_err(io::Error::other)).boxed()
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn builder(options: &RpcEndpoint, port: u16) -> Result<Builder, Error> {
    // Where the origins are limited, so are the hosts, which keeps out pages that rebind a DNS name.
    let (hosts, cors) = match &options.cors {
        None => (None, CorsLayer::permissive()),
        Some(origins) => {
            let hosts = ["localhost", "127.0.0.1", "[::1]"].map(|host| format!("{host}:{port}"));
            let hosts = HostFilterLayer::new(hosts).map_err(|why| Error::Other(why.to_string()))?;
            let origins: Result<Vec<_>, _> =
                origins.iter().map(|origin| HeaderValue::from_str(origin)).collect();
            let origins = origins.map_err(|why| Error::Other(format!("--rpc-cors: {why}")))?;
            (Some(hosts), CorsLayer::new().allow_origin(AllowOrigin::list(origins)))
        }
    };
    let layers =
        tower::ServiceBuilder::new().option_layer(hosts).layer(NodeHealthProxyLayer).layer(cors);
    let pings = PingConfig::new()
        .ping_interval(Duration::from_secs(30))
        .inactive_limit(Duration::from_secs(60))
        .max_failures(3);
    let batches = match options.batch_config {
        BatchRequestConfig::Unlimited => BatchRequestConfig::Limit(MAX_BATCH_CALLS),
        chosen => chosen,
    };
    Ok(Server::builder()
        // `Places` keeps the limit, and refuses nobody.
        .max_connections(u32::MAX)
        .max_request_body_size(options.max_payload_in_mb.saturating_mul(MEBIBYTE))
        .max_response_body_size(options.max_payload_out_mb.saturating_mul(MEBIBYTE))
        .max_subscriptions_per_connection(options.max_subscriptions_per_connection)
        .set_message_buffer_capacity(options.max_buffer_capacity_per_connection)
        .set_batch_request_config(batches)
        .set_id_provider(RandomStringIdProvider::new(16))
        .enable_ws_ping(pings)
        .set_http_middleware(layers)
        .to_service_builder())
}

/// The client that a proxy names, as the SDK's rate limit reads it.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let standard = header("forwarded").map(ForwardedHeaderValue::from_forwarded);
    let customary = header("x-forwarded-for").map(ForwardedHeaderValue::from_x_forwarded_for);
    let mut lists = standard.into_iter().chain(customary);
    let listed = lists.find_map(|list| list.ok()?.remotest_forwarded_for_ip());
    listed.or_else(|| header("x-real-ip")?.parse().ok())
}
