//! A harness for whole-system tests: the real programs, on loopback, with real proofs.

mod proxy;

pub use proxy::LyingNode;

use serde_json::Value;
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use sysinfo::Signal;
use tacit_wallet::{Address, Client, Home, Keys, Wallet};
use tempfile::TempDir;

/// One of the workspace's programs. They lie a folder above the test's own.
pub fn program(name: &str) -> PathBuf {
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
    assert!(path.exists(), "{path:?} is not built; `make test` builds it");
    path
}

/// Waits for a turn at the machine: two networks at once would starve each other.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs asynchronous code from a test.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Runtime::new().unwrap().block_on(work)
}

/// Polls until `is_true`, and fails after a minute.
pub fn eventually(what: &str, mut is_true: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_true() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Ends a process that a test's network started, with no chance to clean up.
pub fn kill(member: &Value) {
    signal(member, Signal::Kill);
}

/// Signals a process that a test's network started.
pub fn signal(member: &Value, signal: Signal) {
    let (mut system, pid) = (sysinfo::System::new(), member["pid"].as_u64().unwrap() as u32);
    system.refresh_process(sysinfo::Pid::from_u32(pid));
    assert!(system.process(sysinfo::Pid::from_u32(pid)).unwrap().kill_with(signal).unwrap());
}

/// What Lattigo makes of `input`, a ciphertext of `scheme` with its secret.
pub fn lattigo(scheme: &str, input: &Value) -> Value {
    let mut go = Command::new("go");
    go.args(["run", ".", scheme]).current_dir("lattigo");
    ask(go, input)
}

/// What OpenFHE makes of `input`, an example program's name with its columns.
pub fn openfhe(input: &Value) -> Value {
    let mut python = Command::new(std::env::var_os("TACIT_PYTHON").unwrap_or("python3".into()));
    python.args(["-B", "references/examples.py"]);
    ask(python, input)
}

/// What a stock Polkadot.js client meets on a chain, once it has submitted the call in `input`.
pub fn polkadot_js(input: &Value) -> Value {
    let mut node = Command::new("node");
    node.arg("polkadot-js/check.js");
    ask(node, input)
}

fn ask(mut reference: Command, input: &Value) -> Value {
    reference.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = reference.spawn().expect("`make test` installs Go, Python and Node.js");
    child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    Ended::of(child).ok()
}

/// How a command ended.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub json: Value,
    pub stderr: String,
}

impl Ended {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
        Self {
            status: output.status.code(),
            json,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Its result, if it succeeded.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.json
    }

    /// Checks that it failed with `status`, and said one line that holds `cause`.
    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) {
        let is_one_line = self.stderr.lines().count() == 1;
        assert!(
            self.status == Some(status) && is_one_line && self.stderr.contains(cause),
            "{self:?}"
        );
        assert_eq!(self.json["exit_status"], status);
    }
}

/// A home in a temporary folder. Dropping it stops its network, if it has one.
pub struct Machine(TempDir);

impl Default for Machine {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Machine {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn home(&self) -> Home {
        Home::at(self.path())
    }

    /// Writes a file in the home, which is where commands run.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path().join(name), text).unwrap();
    }

    /// `tacit` with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program("tacit"));
        for variable in ["TACIT_NODE", "TACIT_WALLET", "TACIT_PASSPHRASE", "TACIT_NEW_PASSPHRASE"] {
            command.env_remove(variable);
        }
        command
            .current_dir(self.path())
            .env("TACIT_HOME", self.path())
            .arg("--json")
            .args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ended {
        Ended::of(self.start(arguments))
    }

    pub fn run_with(&self, variables: &[(&str, &str)], arguments: &str) -> Ended {
        Ended::of(self.command(arguments).envs(variables.iter().copied()).spawn().unwrap())
    }

    pub fn run_with_input(&self, input: &str, arguments: &str) -> Ended {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Ended::of(child)
    }

    /// The result of a command that `wallet` must succeed in.
    #[track_caller]
    pub fn by(&self, wallet: &str, arguments: &str) -> Value {
        self.run(&format!("--wallet {wallet} {arguments}")).ok()
    }

    #[track_caller]
    pub fn total(&self, wallet: &str, asset: &str) -> Value {
        self.by(wallet, &format!("balance {asset}"))["total"].take()
    }

    /// Makes and registers the wallet `name`, and returns its phrase.
    pub fn enrol(&self, name: &str) -> String {
        let phrase = self.run(&format!("wallet new {name}")).ok()["phrase"].take();
        self.by(name, "register");
        phrase.as_str().unwrap().into()
    }

    /// Another machine on `network`, with nothing but `phrase` restored as the wallet `name`.
    pub fn restored(network: &Value, name: &str, phrase: &str) -> Self {
        let machine = Self::default();
        machine.run_with_input(phrase, &format!("wallet restore {name}")).ok();
        machine.run(&format!("status --node {}", network["rpc"][0].as_str().unwrap())).ok();
        machine
    }

    pub fn keys(&self, wallet: &str) -> Keys {
        self.home().keystore(wallet).unwrap().unlock("").unwrap()
    }

    pub fn address(&self, wallet: &str) -> Address {
        self.home().keystore(wallet).unwrap().address()
    }

    pub async fn client(&self) -> Client {
        self.home().connect(&[]).await.unwrap()
    }

    pub async fn wallet(&self, name: &str) -> Wallet {
        Wallet::open(&self.home(), name, self.keys(name), self.client().await).unwrap()
    }

    /// The name and text of each log of its network.
    pub fn logs(&self) -> Vec<(PathBuf, String)> {
        let files = fs::read_dir(self.path().join("devnet"))
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().path());
        let logs =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "log"));
        logs.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for (path, log) in self.logs() {
                let lines: Vec<_> = log.lines().collect();
                eprintln!("--- {path:?}\n{}", lines[lines.len().saturating_sub(25)..].join("\n"));
            }
        }
        self.run("devnet down");
    }
}
