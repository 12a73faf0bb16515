//! The RPC server. It offers the SDK's methods under the SDK's options, but accepts connections itself:
//! the SDK's server refuses everyone once it is full, and does not tell its users apart.

mod connection;
mod endpoint;
mod limiter;
mod metrics;
mod policy;
mod users;

use endpoint::{Endpoint, Shared};
use jsonrpsee::{RpcModule, server::stop_channel};
use sc_service::{
    Configuration, Error, RpcHandlers, TaskManager,
    config::{RpcEndpoint, RpcMethods},
};
use std::{net::Ipv4Addr, sync::Arc};
use substrate_prometheus_endpoint::Registry;

/// For calls that read the database or run the runtime. Further calls wait for a thread.
const BLOCKING_THREADS: u32 = 100;

pub struct Server {
    endpoints: Vec<RpcEndpoint>,
    registry: Option<Registry>,
    logged_bytes: u32,
}

impl Server {
    /// Takes the endpoints out of `config`. The SDK insists on one, so it is left one that admits nobody.
    pub fn take_endpoints(config: &mut Configuration) -> Result<Self, Error> {
        let endpoints = config.rpc.addr.take().unwrap_or_default();
        let closed = RpcEndpoint {
            listen_addr: (Ipv4Addr::LOCALHOST, 0).into(),
            max_connections: 0,
            rpc_methods: RpcMethods::Safe,
            is_optional: false,
            ..endpoints.first().ok_or("the node has no RPC endpoint")?.clone()
        };
        config.rpc.addr = Some(vec![closed]);
        // The SDK takes this for the number of threads that its methods' background work may use.
        config.rpc.max_connections = BLOCKING_THREADS;
        let registry = config.prometheus_registry().cloned();
        Ok(Self { endpoints, registry, logged_bytes: config.rpc.request_logger_limit })
    }

    /// Serves the methods of `handlers` for as long as `tasks` lives.
    pub fn start(self, handlers: &RpcHandlers, tasks: &mut TaskManager) -> Result<(), Error> {
        let module = with_method_list(handlers)?;
        let metrics = metrics::take_over(self.registry.as_ref())?
            .map(|metrics| metrics.with_known_methods(module.method_names()));

        // Threads of its own keep busy users from delaying consensus.
        let runtime = sc_service::create_rpc_runtime(BLOCKING_THREADS)?;
        let (threads, (stop, stopper)) = (runtime.handle().clone(), stop_channel());
        tasks.keep_alive(sc_rpc_server::Server::new(stopper, Vec::new(), runtime));
        let _entered = threads.enter();

        let shared = Arc::new(Shared {
            methods: module.into(),
            metrics,
            logged_bytes: self.logged_bytes,
            users: Default::default(),
            stop,
        });
        let mut addresses = Vec::new();
        for options in self.endpoints {
            let is_optional = options.is_optional;
            match Endpoint::listen(options, shared.clone()) {
                Ok(address) => addresses.push(address.to_string()),
                Err(error) if is_optional => tracing::debug!("skipped an RPC endpoint: {error}"),
                Err(error) => return Err(error),
            }
        }
        // Tools parse the SDK's line, in which a lone address has a comma after it.
        let end = match addresses.len() {
            0 => return Err("the RPC server could listen on none of its addresses".into()),
            1 => ",",
            _ => "",
        };
        tracing::info!("Running JSON-RPC server: addr={}{end}", addresses.join(","));
        Ok(())
    }
}

/// The SDK's methods, and `rpc_methods`, which lists them.
fn with_method_list(handlers: &RpcHandlers) -> Result<RpcModule<()>, Error> {
    let mut module = RpcModule::clone(&handlers.handle());
    // These allow unsafe methods. A server reads only the extensions of each request, but let none be here.
    module.extensions_mut().clear();
    let mut names = Vec::from_iter(module.method_names().chain(["rpc_methods"]));
    names.sort_unstable();
    module
        .register_method("rpc_methods", move |_, _, _| serde_json::json!({ "methods": names }))
        .map_err(|error| Error::Other(error.to_string()))?;
    Ok(module)
}
