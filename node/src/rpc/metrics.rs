//! The SDK's metrics of RPC calls, for our server in place of the SDK's.

use sc_rpc_server::RpcMetrics;
use substrate_prometheus_endpoint::{Counter, PrometheusError, Registry, U64};

/// What [`RpcMetrics::new`] registers, after `substrate_rpc_`. The node does not start if one is missing.
const NAMES: [&str; 10] = [
    "threads_total",
    "threads_alive",
    "calls_time",
    "calls_started",
    "calls_finished",
    "calls_rejected",
    "calls_retried",
    "sessions_opened",
    "sessions_closed",
    "sessions_time",
];

/// Replaces the metrics that the SDK's unused server has registered.
pub fn take_over(registry: Option<&Registry>) -> Result<Option<RpcMetrics>, PrometheusError> {
    let Some(registry) = registry else { return Ok(None) };
    for name in NAMES {
        // A registry finds a metric by its name alone.
        let namesake = Counter::<U64>::new(format!("substrate_rpc_{name}"), name.to_owned())?;
        registry.unregister(Box::new(namesake))?;
    }
    RpcMetrics::new(Some(registry))
}
