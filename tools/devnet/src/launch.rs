//! Starting the validators and executors.

use crate::{
    Devnet, Error, MAX_VALIDATORS, Member, Process, STATE_VERSION, Shape, State, last_log_line,
    wallets,
};
use rand::{Rng, rngs::OsRng};
use std::{
    ffi::OsStr,
    fs, io,
    net::{Ipv4Addr, TcpListener},
    ops::Range,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};
use tacit_wallet::{Client, Home, files};

const VALIDATOR_FLAGS: [&str; MAX_VALIDATORS as usize] =
    ["--alice", "--bob", "--charlie", "--dave", "--eve", "--ferdie"];
/// The omni-node finalizes a block every second, with no relay chain. Left alone, it would ban an
/// evicted payment for half an hour, refuse the 101st connection, and log each block.
const OMNI_NODE_FLAGS: [&str; 5] = [
    "--dev-block-time=1000",
    "--tx-ban-seconds=10",
    "--pool-kbytes=524288",
    "--rpc-max-connections=2000",
    "--log=substrate=warn,sc_basic_authorship=warn,aura=warn",
];
const ARCHIVE_FLAGS: [&str; 2] =
    ["--state-pruning=archive-canonical", "--blocks-pruning=archive-canonical"];
/// Below the ports that outgoing connections take, so that none is lost between choice and use.
const PORTS: Range<u16> = 20_000..32_000;
const START_TIMEOUT: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(100);

/// The programs that a network runs.
#[derive(Clone, Debug)]
pub struct Programs {
    /// `tacit`, which runs the executors.
    pub tacit: PathBuf,
    /// `tacit-node`.
    pub node: PathBuf,
    /// `polkadot-omni-node`, which a parachain needs.
    pub omni_node: Option<PathBuf>,
}

impl Programs {
    /// This program as `tacit`, with the nodes beside it or else on the `PATH`.
    pub fn beside_this_one() -> Result<Self, Error> {
        let tacit =
            std::env::current_exe().map_err(|error| Error::Program("tacit".into(), error))?;
        let path = std::env::var_os("PATH").unwrap_or_default();
        let find = |name: &str| {
            let on_path = std::env::split_paths(&path).map(|folder| folder.join(name));
            [tacit.with_file_name(name)].into_iter().chain(on_path).find(|file| file.is_file())
        };
        let (node, omni_node) = (find("tacit-node"), find("polkadot-omni-node"));
        Ok(Self { tacit, node: node.unwrap_or("tacit-node".into()), omni_node })
    }

    /// Runs the node to its end, and returns what it printed.
    pub(crate) fn ask_node(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String, Error> {
        let output = Command::new(&self.node).args(arguments).output();
        let output = output.map_err(|error| Error::Program(self.node.clone(), error))?;
        if !output.status.success() {
            let why = String::from_utf8_lossy(&output.stderr)
                .lines()
                .next_back()
                .unwrap_or_default()
                .into();
            return Err(Error::NotStarted { name: "tacit-node".into(), why });
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().into())
    }
}

fn free_ports(count: u8) -> Result<Vec<u16>, Error> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok().map(|held| (port, held));
    let held: Vec<_> =
        (0..1000).filter_map(|_| bind(OsRng.gen_range(PORTS))).take(count.into()).collect();
    if held.len() < count.into() {
        return Err(Error::NotStarted {
            name: "the network".into(),
            why: "no loopback port is free".into(),
        });
    }
    Ok(held.into_iter().map(|(port, _)| port).collect())
}

/// Polls `probe` until it has an answer, for as long as `member` runs.
pub async fn wait_for<T>(member: &Member, probe: impl AsyncFn() -> Option<T>) -> Result<T, Error> {
    let deadline = Instant::now() + START_TIMEOUT;
    while member.process.is_running() && Instant::now() < deadline {
        if let Some(answer) = probe().await {
            return Ok(answer);
        }
        tokio::time::sleep(POLL).await;
    }
    Err(Error::NotStarted { name: member.name.clone(), why: last_log_line(&member.log) })
}

pub async fn connect(validator: &Member) -> Result<Client, Error> {
    wait_for(validator, async || {
        Client::connect(std::slice::from_ref(&validator.url), None).await.ok()
    })
    .await
}

impl Devnet {
    /// Starts every process. Each is on record from its start, so that `down` can always find it.
    pub(crate) async fn launch(
        &self,
        programs: &Programs,
        node: &Path,
        shape: Shape,
        report: &impl Fn(&str),
    ) -> Result<State, Error> {
        let mut state =
            State { version: STATE_VERSION, shape, validators: Vec::new(), executors: Vec::new() };
        self.save(&state)?;
        if !self.spec_path().exists() {
            report("writing the chain's genesis");
            self.write_spec(programs, shape)?;
        }

        report("starting validators");
        let ports = free_ports(2 * shape.validators + shape.executors)?;
        let (node_ports, executor_ports) = ports.split_at(2 * usize::from(shape.validators));
        let (peer_ports, rpc_ports) = node_ports.split_at(shape.validators.into());
        let address = |(at, &port): (usize, &u16)| {
            Ok(format!("{}/p2p/{}", multiaddress(port), self.peer_id(programs, at)?))
        };
        let addresses =
            peer_ports.iter().enumerate().map(address).collect::<Result<Vec<_>, Error>>()?;
        for (at, (&peer_port, rpc_port)) in peer_ports.iter().zip(rpc_ports).enumerate() {
            let mut command = self.validator_command(node, at);
            command.args(shape.is_archive.then_some(ARCHIVE_FLAGS).into_iter().flatten());
            command.args(shape.parachain.then_some(OMNI_NODE_FLAGS).into_iter().flatten());
            command.args([
                "--listen-addr",
                &multiaddress(peer_port),
                "--rpc-port",
                &rpc_port.to_string(),
            ]);
            command.args(others(&addresses, at).flat_map(|address| ["--reserved-nodes", address]));
            let url = format!("ws://127.0.0.1:{rpc_port}");
            state.validators.push(self.start(command, validator_name(at), url, None)?);
            self.save(&state)?;
        }
        for validator in &state.validators {
            connect(validator).await?;
        }

        report("starting executors");
        let urls =
            Vec::from_iter(executor_ports.iter().map(|port| format!("http://127.0.0.1:{port}")));
        let mut nodes =
            Vec::from_iter(state.validators.iter().map(|validator| validator.url.clone()));
        let genesis = connect(&state.validators[0]).await?.genesis();
        for (at, port) in executor_ports.iter().enumerate() {
            // Each executor reads from another validator first.
            nodes.rotate_left(1);
            let home = self.executor_home(at);
            home.set_network(&nodes, genesis)?;
            let mut command = Command::new(&programs.tacit);
            command
                .env_remove("TACIT_NODE")
                .env_remove("TACIT_WALLET")
                .arg("--home")
                .arg(home.path());
            command.args([
                "executor",
                "--backend",
                shape.backend.name(),
                "--listen",
                &format!("127.0.0.1:{port}"),
            ]);
            // Mesa's layer that orders adapters complains where there is no desktop.
            command.env("NODEVICE_SELECT", "1");
            command.args(others(&urls, at).flat_map(|url| ["--peer", url]));
            // The omni-node cannot rotate its own log.
            let other_log = (shape.parachain && at == 0).then(|| state.validators[0].log.clone());
            let (name, url) = (executor_name(at), urls[at].clone());
            state.executors.push(self.start(command, name, url, other_log)?);
            self.save(&state)?;
        }
        Ok(state)
    }

    /// Starts a process, which keeps its own log and `other_log` bounded.
    fn start(
        &self,
        mut command: Command,
        name: String,
        url: String,
        other_log: Option<PathBuf>,
    ) -> Result<Member, Error> {
        let log = self.folder.join(format!("{name}.log"));
        let logs = Vec::from_iter([log.clone()].into_iter().chain(other_log));
        tacit_server::set_logs(&mut command, &logs);
        let process = Process::spawn(
            command.env_remove("TACIT_PASSPHRASE").env_remove("TACIT_NEW_PASSPHRASE"),
            &log,
        );
        let process =
            process.map_err(|error| Error::Program(command.get_program().into(), error))?;
        Ok(Member { name, process, url, log })
    }

    /// The executors' random keys make each network's genesis its own.
    fn write_spec(&self, programs: &Programs, shape: Shape) -> Result<(), Error> {
        let mut arguments = vec!["dev-spec".into(), format!("--validators={}", shape.validators)];
        arguments.extend(shape.parachain.then(|| "--parachain".into()));
        for at in 0..shape.executors.into() {
            let key = wallets::keys(&self.executor_home(at), "executor")?;
            arguments.push(format!("--executor={}", key.address()));
        }
        let spec: serde_json::Value = serde_json::from_str(&programs.ask_node(&arguments)?)
            .map_err(|error| Error::Program(programs.node.clone(), io::Error::other(error)))?;
        Ok(files::write_json(&self.spec_path(), &spec)?)
    }

    fn executor_home(&self, at: usize) -> Home {
        Home::at(self.folder.join(executor_name(at)))
    }

    fn node_key(&self, at: usize) -> PathBuf {
        self.folder.join(format!("{}.key", validator_name(at)))
    }

    fn peer_id(&self, programs: &Programs, at: usize) -> Result<String, Error> {
        let path = self.node_key(at);
        if !path.exists() {
            fs::write(&path, hex::encode(OsRng.r#gen::<[u8; 32]>())).map_err(files::at(&path))?;
        }
        programs.ask_node(
            &["key", "inspect-node-key", "--file"]
                .map(Path::new)
                .into_iter()
                .chain([&*path])
                .collect::<Vec<_>>(),
        )
    }

    fn validator_command(&self, node: &Path, at: usize) -> Command {
        let mut command = Command::new(node);
        command.arg("--chain").arg(self.spec_path());
        command.arg("--base-path").arg(self.folder.join(validator_name(at)));
        command.arg("--node-key-file").arg(self.node_key(at));
        command.args([
            VALIDATOR_FLAGS[at],
            "--reserved-only",
            "--no-mdns",
            "--no-telemetry",
            "--no-prometheus",
            // With the unsafe methods, which read all of state at once.
            "--rpc-methods=auto",
        ]);
        command
    }
}

fn validator_name(at: usize) -> String {
    format!("validator-{at}")
}

fn executor_name(at: usize) -> String {
    format!("executor-{at}")
}

fn multiaddress(port: u16) -> String {
    format!("/ip4/127.0.0.1/tcp/{port}")
}

fn others(all: &[String], own: usize) -> impl Iterator<Item = &str> {
    all[..own].iter().chain(&all[own + 1..]).map(String::as_str)
}
