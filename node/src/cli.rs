//! The command line: the SDK's, with defaults that suit large blocks every half second.

use crate::{chain_spec, logging, service};
use sc_cli::{DatabasePruningMode, SubstrateCli};
use sc_network::config::NetworkBackendType;
use sc_service::config::KeystoreConfig;
use std::{fs, io, path::PathBuf};

/// About half an hour of blocks. The SDK's 256 would be two minutes.
const STATE_BLOCKS: u32 = 4096;

#[derive(clap::Parser)]
// The SDK's pool holds six seconds of load, and bans an evicted payment for half an hour.
#[command(mut_arg("pool_limit", |limit| limit.default_value("32768")))]
#[command(mut_arg("pool_kbytes", |limit| limit.default_value("524288")))]
#[command(mut_arg("tx_ban_seconds", |ban| ban.default_value("10")))]
// The node's own pool is always fork-aware.
#[command(mut_arg("pool_type", |kind| kind.hide(true)))]
// The SDK's gigabyte would fill, over hours, with ciphertexts that are never read again.
#[command(mut_arg("trie_cache_size", |bytes| bytes.default_value("67108864")))]
// A week of blocks.
#[command(mut_arg("blocks_pruning", |blocks| blocks.default_value("1209600")))]
// The SDK offers unsafe methods on loopback, which is where a reverse proxy connects from.
#[command(mut_arg("rpc_methods", |methods| methods.default_value("safe")))]
// Past this limit the server closes an idle connection, and refuses none.
#[command(mut_arg("rpc_max_connections", |limit| limit.default_value("2000")))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: sc_cli::RunCmd,
    /// Keep every final block and its state, for auditors. It must be set from the first start.
    #[arg(long, conflicts_with_all = ["state_pruning", "blocks_pruning"])]
    archive: bool,
    /// Where to keep compiled runtimes. Nodes on one machine may share it [default: in the chain's folder]
    #[arg(long, value_name = "FOLDER", env = "TACIT_COMPILED_RUNTIMES")]
    compiled_runtimes: Option<PathBuf>,
    /// Read the validator's keys from standard input, and keep them in memory only. `tacit node` uses it.
    #[arg(long, conflicts_with = "keystore_path")]
    keys_from_stdin: bool,
    /// A checkpoint that `tacit recovery confirm` has stored; may repeat. `tacit node` passes them all.
    #[arg(long = "checkpoint", value_name = "FILE")]
    checkpoints: Vec<PathBuf>,
    #[command(flatten)]
    disk: sc_storage_monitor::StorageMonitorParams,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the raw specification of a new development chain.
    DevSpec(chain_spec::Development),
    /// Print the raw specification for the charter on standard input. `tacit network found` calls it.
    #[command(hide = true)]
    FoundedSpec,
    /// Write this version's runtime to a file, for a founding or an upgrade.
    ExportRuntime {
        file: PathBuf,
        /// Write the parachain's runtime instead.
        #[arg(long)]
        parachain: bool,
    },
    /// Print a chain specification.
    ExportChainSpec(sc_cli::ExportChainSpecCmd),
    /// Make, inspect and store keys.
    #[command(subcommand)]
    Key(sc_cli::KeySubcommand),
    /// Delete a chain's database.
    PurgeChain(sc_cli::PurgeChainCmd),
}

impl SubstrateCli for Cli {
    fn impl_name() -> String {
        "Tacit".into()
    }

    fn impl_version() -> String {
        env!("CARGO_PKG_VERSION").into()
    }

    fn description() -> String {
        env!("CARGO_PKG_DESCRIPTION").into()
    }

    fn author() -> String {
        "the Tacit project".into()
    }

    fn support_url() -> String {
        "the Tacit project's issue tracker".into()
    }

    fn copyright_start_year() -> i32 {
        2026
    }

    fn load_spec(&self, id: &str) -> Result<Box<dyn sc_service::ChainSpec>, String> {
        Ok(Box::new(match id {
            "" => return Err("name a chain with --chain FILE, or use --dev".into()),
            "dev" => chain_spec::Development::default().build()?,
            path => chain_spec::ChainSpec::from_json_file(path.into())?,
        }))
    }
}

pub fn run() -> sc_cli::Result<()> {
    let mut cli = Cli::from_args();
    let pruning = &mut cli.run.import_params.pruning_params;
    if cli.archive {
        pruning.state_pruning = Some(DatabasePruningMode::ArchiveCanonical);
        pruning.blocks_pruning = DatabasePruningMode::ArchiveCanonical;
    }
    pruning.state_pruning.get_or_insert(DatabasePruningMode::Custom(STATE_BLOCKS));
    cli.run.shared_params.log = logging::filters(&cli.run.shared_params.log);

    match &cli.command {
        Some(Command::DevSpec(development)) => {
            println!("{:#}", development.to_json()?);
            Ok(())
        }
        Some(Command::FoundedSpec) => {
            println!("{:#}", chain_spec::founded(io::stdin().lock())?);
            Ok(())
        }
        Some(Command::ExportRuntime { file, parachain }) => {
            Ok(fs::write(file, chain_spec::runtime(*parachain)?)?)
        }
        Some(Command::ExportChainSpec(command)) => command.run(cli.load_spec(&command.chain)?),
        Some(Command::Key(command)) => command.run(&cli),
        Some(Command::PurgeChain(command)) => {
            cli.create_runner(command)?.sync_run(|config| command.run(config.database))
        }
        None => cli.create_runner(&cli.run)?.run_node_until_exit(|mut config| async {
            tacit_server::rotate_logs();
            if cli.keys_from_stdin {
                config.keystore = KeystoreConfig::InMemory;
            }
            match config.network.network_backend {
                NetworkBackendType::Litep2p => {
                    let own = || config.data_path.join("compiled");
                    let compiled = cli.compiled_runtimes.clone().unwrap_or_else(own);
                    let (disk, pool) = (cli.disk.clone(), &cli.run.pool_config);
                    Ok(service::start(config, compiled, disk, pool, &cli.checkpoints)?)
                }
                NetworkBackendType::Libp2p => Err("this node runs on litep2p only".into()),
            }
        }),
    }
}
