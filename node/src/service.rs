//! Puts a node together: database, runtime, pool, network, consensus and RPC.

use crate::{
    client::{Client, executor},
    consensus::{Consensus, Peers},
    finality_rpc::{FinalityRpc, MethodsServer as _},
    metrics::Metrics,
    network_backend::AllowlistBackend,
    peers::PeerAllowlist,
    pool,
    recovery::Checkpoints,
};
use pallet_confidential_balances::api::LedgerApi;
use sc_network::NetworkBackend;
use sc_service::{ChainType, Configuration, Error, TaskManager};
use sc_storage_monitor::{StorageMonitorParams, StorageMonitorService};
use sp_api::ProvideRuntimeApi;
use std::{path::PathBuf, sync::Arc};
use substrate_frame_rpc_system::{System, SystemApiServer};

/// A chain whose proofs anyone can forge must not pass for a live one.
fn refuse_disguised_development(config: &Configuration, client: &Client) -> Result<(), Error> {
    let overview = client.runtime_api().overview(client.chain_info().best_hash);
    let is_development = overview.map_err(|error| Error::Application(error.into()))?.development;
    if is_development && config.chain_spec.chain_type() != ChainType::Development {
        return Err(
            "this chain accepts development keys, so its chainType must be Development".into()
        );
    }
    Ok(())
}

/// The SDK cannot open a database that lacks its very first write, and tells that only in words.
fn explain_unfinished_database(error: Error, config: &Configuration) -> Error {
    match config.database.path() {
        Some(path) if error.to_string().contains("does not have PRUNING_MODE") => format!(
            "the database {path:?} lacks its first entry. If this node was stopped as it first \
            started, the database holds no block: delete it, and start the node again"
        )
        .into(),
        _ => error,
    }
}

pub fn start(
    mut config: Configuration,
    compiled_runtimes: PathBuf,
    disk: StorageMonitorParams,
    pool: &sc_cli::TransactionPoolParams,
    checkpoints: &[PathBuf],
) -> Result<TaskManager, Error> {
    let keep_justified = Arc::new(sc_consensus_grandpa::GrandpaPruningFilter);
    let executor = executor(&config, std::path::absolute(compiled_runtimes)?);
    let (client, backend, keys, mut tasks) =
        sc_service::new_full_parts(&config, None, executor, vec![keep_justified])
            .map_err(|error| explain_unfinished_database(error, &config))?;
    let client: Arc<Client> = Arc::new(client);
    refuse_disguised_development(&config, &client)?;
    StorageMonitorService::try_spawn(
        disk,
        config.data_path.clone(),
        &tasks.spawn_essential_handle(),
    )
    .map_err(|error| Error::Application(error.into()))?;
    let allowlist = PeerAllowlist::install(&client, &mut config.network);

    let pool = Arc::new(pool::start(&config, pool, client.clone(), &tasks)?);
    let checkpoints = Checkpoints::read(checkpoints, client.chain_info().genesis_hash)?;
    let consensus = Consensus::new(&config, client.clone(), backend.clone(), checkpoints)?;
    let finality = FinalityRpc::new(client.clone(), consensus.voters(), &*config.chain_spec)?;

    let registry = config.prometheus_registry();
    if let Some(registry) = registry {
        let metrics = Metrics::register(registry)?;
        tasks.spawn_handle().spawn_blocking("ledger-metrics", None, metrics.run(client.clone()));
    }
    let metrics = AllowlistBackend::register_notification_metrics(registry);
    let mut net_config = AllowlistBackend::configure(&config.network, registry.cloned());
    let genesis = client.chain_info().genesis_hash;
    let protocol = sc_consensus_grandpa::protocol_standard_name(&genesis, &config.chain_spec);
    let (votes_config, votes) = sc_consensus_grandpa::grandpa_peers_set_config::<_, AllowlistBackend>(
        protocol.clone(),
        metrics.clone(),
        net_config.peer_store_handle(),
    );
    net_config.add_notification_protocol(votes_config);
    let (network, system_rpc_tx, tx_handler_controller, sync, _) =
        sc_service::build_network(sc_service::BuildNetworkParams {
            config: &config,
            net_config,
            metrics,
            client: client.clone(),
            transaction_pool: pool.clone(),
            import_queue: consensus.import_queue(&tasks)?,
            warp_sync_config: Some(consensus.warp_sync(backend.clone())),
            spawn_handle: tasks.spawn_handle(),
            spawn_essential_handle: tasks.spawn_essential_handle(),
            block_announce_validator_builder: None,
            block_relay: None,
            gap_sync_body_policy: None,
        })?;

    if let Some(allowlist) = allowlist {
        tasks.spawn_essential_handle().spawn_blocking(
            "peer-allowlist",
            None,
            allowlist.run(network.clone()),
        );
    }

    let peers = Peers { network: network.clone(), sync: sync.clone(), protocol, votes };
    let nonces = (client.clone(), pool.clone());
    crate::keys::read_into(&config, &keys)?;
    let rpc_server = crate::rpc::Server::take_endpoints(&mut config)?;
    let rpc_handlers = sc_service::spawn_tasks(sc_service::SpawnTasksParams {
        config,
        client,
        backend,
        network,
        system_rpc_tx,
        tx_handler_controller,
        sync_service: sync,
        transaction_pool: pool.clone(),
        keystore: keys.keystore(),
        task_manager: &mut tasks,
        rpc_builder: Box::new(move |_| {
            let mut methods = jsonrpsee::RpcModule::new(());
            let nonces = System::new(nonces.0.clone(), nonces.1.clone()).into_rpc();
            let merged =
                methods.merge(nonces).and_then(|()| methods.merge(finality.clone().into_rpc()));
            merged.map(|()| methods).map_err(|error| Error::Application(error.into()))
        }),
        telemetry: None,
        tracing_execute_block: None,
    })?;
    rpc_server.start(&rpc_handlers, &mut tasks)?;
    consensus.start(&tasks, &keys, pool, peers)?;
    Ok(tasks)
}
