//! A harness for whole-system tests: the real programs, on loopback, with real proofs.

mod consortium;
mod forgery;
mod json;
mod lab;
mod load;
mod machine;
mod proxy;
mod rival;
mod served;
mod service;

pub use consortium::{Consortium, FOUNDERS, Site, furnish, pass};
pub use forgery::{Changes, Forgery};
pub use json::{column, fields, items, rows, text};
pub use lab::{Lab, in_lab};
pub use load::Load;
pub use machine::{Ended, Machine};
pub use proxy::{Answer, Asked, Lie, LyingNode, SUBMIT, rpc_error};
pub use rival::{Rival, RivalAccounts};
pub use served::Served;
pub use service::{Service, metric};

use serde_json::Value;
use std::{
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};
use sysinfo::Signal;
use tacit_client::{Client, Refusal};

/// One of the workspace's programs. They lie a folder above the test's own.
pub fn program(name: &str) -> PathBuf {
    let path = std::env::current_exe().unwrap().parent().unwrap().with_file_name(name);
    assert!(path.exists(), "{path:?} is not built; `make test` builds it");
    path
}

/// What `command` prints, if it succeeds.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs asynchronous code from a test.
pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Runtime::new().unwrap().block_on(work)
}

/// The pool's answer to `extrinsic`. Like a wallet, it asks again if the pool tried it on a fork that has just
/// been dropped.
pub async fn pool_answer(client: &Client, extrinsic: &[u8]) -> Result<(), Refusal> {
    for _ in 0..10 {
        match client.submit(extrinsic).await {
            Err(error) if error.is_pruned() => tokio::time::sleep(client.slot()).await,
            answer => return answer.unwrap(),
        }
    }
    panic!("the pool stays on a dropped fork");
}

/// Polls until `is_true`, and fails after three minutes.
#[track_caller]
pub fn eventually(what: &str, mut is_true: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(180);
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
