//! The loop behind the vote port and the depot. `jsonrpsee`'s own limits neither sockets nor their
//! time, so idle connections could shut out everyone else.

use futures::future::BoxFuture;
use hyper::{
    HeaderMap, Request, StatusCode, body::Incoming, server::conn::http1, service::service_fn,
};
use hyper_util::rt::TokioIo;
use jsonrpsee::{
    core::async_trait,
    server::{
        BatchRequestConfig, HttpBody, HttpResponse, Methods, Server, StopHandle, TowerService,
    },
};
use std::{convert::Infallible, sync::Arc, time::Duration};
use tacit_server::{Place, Places};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Mutex, OwnedSemaphorePermit},
    task::{JoinSet, yield_now},
    time::sleep,
};
use tower::{Service, layer::util::Identity};

/// Connections at once. A further one evicts one of the user who holds the most. Tests hold both
/// ends of each, and must stay within a process's 1,024 files.
pub const MAX_CONNECTIONS: usize = if cfg!(test) { 64 } else { 256 };
/// The most that a connection buffers before its request is admitted.
const MAX_BUFFER_BYTES: usize = 64 << 10;
const ACCEPT_PAUSE: Duration = Duration::from_millis(500);

/// What a request holds until its connection ends, since an unread answer takes memory until then.
pub type Permits = Vec<OwnedSemaphorePermit>;

/// Whom a port serves, and on what terms.
#[async_trait]
pub trait Gate: Send + Sync + 'static {
    /// Whom connections count for.
    type User: Ord + Clone + Send + Sync + 'static;
    /// The largest request, and the largest answer.
    const MESSAGE_BYTES: u32;
    /// If set, a connection takes one request and lasts at most this long.
    const LIFETIME: Option<Duration>;

    /// Decides on a request before its body is read. A method can also name the user later: it
    /// finds an `Arc` of the `place` among its request's extensions.
    async fn admit(
        &self,
        headers: &HeaderMap,
        place: &Place<Self::User>,
    ) -> Result<Permits, StatusCode>;
}

/// Serves `methods` until `stop`.
pub async fn serve<G: Gate>(
    listener: TcpListener,
    methods: Methods,
    gate: Arc<G>,
    stop: StopHandle,
) {
    let builder = Server::builder()
        .http_only()
        .set_batch_request_config(BatchRequestConfig::Disabled)
        .max_request_body_size(G::MESSAGE_BYTES)
        .max_response_body_size(G::MESSAGE_BYTES)
        // Out of reach, so that only the places limit them.
        .max_connections(2 * MAX_CONNECTIONS as u32)
        .to_service_builder();
    let (places, mut connections) = (Places::<G::User>::new(MAX_CONNECTIONS), JoinSet::new());
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stop.clone().shutdown() => return,
        };
        let Ok((socket, _)) = accepted else {
            // Most likely it is out of file descriptors.
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        let place = Arc::new(places.take());
        let rpc = builder.clone().build(methods.clone(), stop.clone());
        let connection = connect(socket, rpc, gate.clone(), place.clone());
        let lifetime = G::LIFETIME.unwrap_or(Duration::MAX);
        connections.spawn(async move {
            tokio::select! {
                _ = connection => {}
                _ = place.evicted() => {}
                () = sleep(lifetime) => {}
            }
        });
        // Under a flood, this lets evicted sockets close and new ones show their passes.
        yield_now().await;
    }
}

type Rpc = TowerService<Identity, Identity>;

/// Only HTTP/1. Under HTTP/2, one socket could hold many answers unread.
fn connect<G: Gate>(
    socket: TcpStream,
    rpc: Rpc,
    gate: Arc<G>,
    place: Arc<Place<G::User>>,
) -> BoxFuture<'static, hyper::Result<()>> {
    let _ = socket.set_nodelay(true);
    let held = Arc::new(Mutex::new(Permits::new()));
    let service = service_fn(move |request: Request<Incoming>| {
        answer(request, rpc.clone(), gate.clone(), place.clone(), held.clone())
    });
    let mut builder = http1::Builder::new();
    builder.keep_alive(G::LIFETIME.is_none()).max_buf_size(MAX_BUFFER_BYTES);
    Box::pin(builder.serve_connection(TokioIo::new(socket), service))
}

fn answer<G: Gate>(
    mut request: Request<Incoming>,
    mut rpc: Rpc,
    gate: Arc<G>,
    place: Arc<Place<G::User>>,
    held: Arc<Mutex<Permits>>,
) -> BoxFuture<'static, Result<HttpResponse, Infallible>> {
    Box::pin(async move {
        place.touch();
        let headers = request.headers().clone();
        let permits = match gate.admit(&headers, &place).await {
            Ok(permits) => permits,
            Err(status) => return Ok(refusal(status)),
        };
        *held.lock().await = permits;
        request.extensions_mut().insert(place);
        let answering = rpc.call(request);
        Ok(answering.await.unwrap_or_else(|_| refusal(StatusCode::INTERNAL_SERVER_ERROR)))
    })
}

fn refusal(status: StatusCode) -> HttpResponse {
    let mut response = HttpResponse::new(HttpBody::empty());
    *response.status_mut() = status;
    response
}
