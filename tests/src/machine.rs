//! Running `tacit` in a home.

use crate::{lab::on_host, program};
use serde_json::Value;
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};
use tacit_wallet::{Address, Client, Home, Keys, Wallet};
use tempfile::TempDir;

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

    /// Its JSON, if it ended with `status`.
    #[track_caller]
    pub fn exits(self, status: i32) -> Value {
        assert_eq!(self.status, Some(status), "{self:?}");
        self.json
    }

    /// Checks that standard error holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "it does not say {words:?}: {self:?}");
        self
    }

    /// Like [`Self::fails`], for a command that reports its progress first.
    #[track_caller]
    pub fn fails_last(self, status: i32, cause: &str) {
        let stderr = self.stderr.lines().next_back().unwrap_or_default().into();
        Self { stderr, ..self }.fails(status, cause);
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

/// A home, by default in a temporary folder. Dropping it stops its network, if it has one.
pub struct Machine {
    folder: PathBuf,
    /// The host of a [`crate::Lab`] that its commands run on.
    host: Option<String>,
    _temporary: Option<TempDir>,
}

impl Default for Machine {
    fn default() -> Self {
        let folder = TempDir::new().unwrap();
        Self { folder: folder.path().into(), host: None, _temporary: Some(folder) }
    }
}

impl Machine {
    /// The home in `folder`, which it neither makes nor deletes.
    pub fn at(folder: PathBuf) -> Self {
        Self { folder, host: None, _temporary: None }
    }

    /// Moves it to a host of the lab.
    pub fn on(mut self, host: &str) -> Self {
        self.host = Some(host.into());
        self
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn home(&self) -> Home {
        Home::at(self.path())
    }

    /// Writes a file in the home, which is where commands run.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `tacit --json` with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let tacit = on_host(self.host.as_deref(), program("tacit"));
        self.in_home(tacit, &format!("--json {arguments}"))
    }

    /// Gives `command`, which runs `tacit`, this home and these arguments.
    pub fn in_home(&self, mut command: Command, arguments: &str) -> Command {
        for variable in ["TACIT_NODE", "TACIT_WALLET", "TACIT_PASSPHRASE", "TACIT_NEW_PASSPHRASE"] {
            command.env_remove(variable);
        }
        command
            .current_dir(self.path())
            .env("TACIT_HOME", self.path())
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

    /// Runs `arguments`, followed by `words` that may hold spaces.
    pub fn run_with_words(&self, arguments: &str, words: &[&str]) -> Ended {
        Ended::of(self.command(arguments).args(words).spawn().unwrap())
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

    /// What a command that must succeed prints without `--json`.
    #[track_caller]
    pub fn shows(&self, arguments: &str) -> String {
        let output = self.in_home(Command::new(program("tacit")), arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn total(&self, wallet: &str, asset: &str) -> Value {
        self.by(wallet, &format!("balance {asset}"))["total"].take()
    }

    /// All that `balance` prints but the age of its block, which differs from one call to the next.
    #[track_caller]
    pub fn holding(&self, wallet: &str, asset: &str) -> Value {
        let mut balance = self.by(wallet, &format!("balance {asset}"));
        balance.as_object_mut().unwrap().remove("block_age_seconds").unwrap();
        balance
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

    /// Exports a view-only copy of `wallet`, and imports it as `copy`.
    #[track_caller]
    pub fn copy_for_viewing(&self, wallet: &str, copy: &str) {
        let passphrase = [("TACIT_BACKUP_PASSPHRASE", "for the books")];
        self.run_with(&passphrase, &format!("--wallet {wallet} wallet export {copy} --view-only"))
            .ok();
        let imported = self.run_with(&passphrase, &format!("wallet import {copy} {copy}")).ok();
        assert_eq!(imported["view_only"], true);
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

    /// The name and text of each log in its home and of its network.
    pub fn logs(&self) -> Vec<(PathBuf, String)> {
        let files = fs::read_dir(self.path().join("devnet"))
            .into_iter()
            .chain(fs::read_dir(self.path()))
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
