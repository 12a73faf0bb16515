//! Runs `tacit` as a user would, and measures it.

use crate::{Error, usage::Meter};
use serde::Serialize;
use std::{
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tacit_devnet::Programs;
use tacit_wallet::Home;

const POLL: Duration = Duration::from_millis(10);

/// What a command took, from its start to its end.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    /// Its time.
    pub seconds: f64,
    /// The most memory that it had resident, on Linux.
    pub peak_bytes: u64,
}

/// A command under way. It is killed when dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The program, and the home that it runs in.
#[derive(Clone, Copy)]
pub struct Tacit<'a>(pub &'a Programs, pub &'a Home);

impl Tacit<'_> {
    pub fn command(self, wallet: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.0.tacit);
        command
            .env_remove("TACIT_NODE")
            .current_dir(self.1.path())
            .arg("--home")
            .arg(self.1.path());
        command.args(["--json", "--wallet", wallet]).args(arguments);
        command
    }

    pub fn start(self, wallet: &str, arguments: &[&str], output: Stdio) -> Result<Running, Error> {
        Ok(Running(self.command(wallet, arguments).stdout(output).spawn()?))
    }

    pub async fn time(self, wallet: &str, arguments: &[&str]) -> Result<Cost, Error> {
        let (start, mut running) = (Instant::now(), self.start(wallet, arguments, Stdio::null())?);
        let mut meter = Meter::start([running.0.id()]);
        loop {
            match running.0.try_wait()? {
                Some(status) if !status.success() => {
                    return Err(Error::Command(format!(
                        "`tacit {}` ended with {status}",
                        arguments.join(" ")
                    )));
                }
                Some(_) => break,
                None => meter.sample(),
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(Cost { seconds: start.elapsed().as_secs_f64(), peak_bytes: meter.peak_with_files() })
    }
}
