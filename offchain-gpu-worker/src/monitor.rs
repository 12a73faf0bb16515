//! The port for monitoring: `/metrics` and `/health`.

use crate::metrics::Metrics;
use hyper::{Response, StatusCode, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use prometheus::TextEncoder;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{net::TcpListener, sync::watch, task::JoinSet, time::timeout};

const MAX_CONNECTIONS: usize = 16;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer than a round on any chain, silent nodes included.
const STUCK: Duration = Duration::from_secs(120);

/// When a loop last ended a round, and why it could not do its work then.
pub struct Health {
    pub at: Instant,
    pub problem: Option<String>,
}

fn answer(path: &str, metrics: &Metrics, health: &Health) -> (StatusCode, String) {
    match (path, &health.problem) {
        ("/metrics", _) => match TextEncoder.encode_to_string(&metrics.registry.gather()) {
            Ok(text) => (StatusCode::OK, text),
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")),
        },
        ("/health", Some(why)) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
        ("/health", None) if health.at.elapsed() > STUCK => {
            (StatusCode::SERVICE_UNAVAILABLE, "it has stopped following the chain\n".into())
        }
        ("/health", None) => (StatusCode::OK, "ok\n".into()),
        _ => (StatusCode::NOT_FOUND, "try /metrics or /health\n".into()),
    }
}

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>, health: watch::Receiver<Health>) {
    let mut connections = JoinSet::new();
    loop {
        while connections.len() >= MAX_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((socket, _)) = listener.accept().await else {
            // Most likely it is out of file descriptors.
            tokio::time::sleep(CONNECTION_TIMEOUT).await;
            continue;
        };
        let (metrics, health) = (metrics.clone(), health.clone());
        let service = service_fn(move |request| {
            let (status, text) = answer(request.uri().path(), &metrics, &health.borrow());
            let response =
                Response::builder().status(status).header("content-type", prometheus::TEXT_FORMAT);
            std::future::ready(response.body(text))
        });
        let connection =
            http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
        connections.spawn(timeout(CONNECTION_TIMEOUT, connection));
    }
}
