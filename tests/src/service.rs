//! A process that a test starts, stops and watches.

use crate::eventually;
use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
};
use sysinfo::Signal;

/// It is killed when dropped.
pub struct Service {
    child: Child,
    log: PathBuf,
    /// Where this run's lines begin in the log.
    start: usize,
}

impl Service {
    pub fn start(command: &mut Command, log: PathBuf) -> Self {
        let file = File::options().create(true).append(true).open(&log).unwrap();
        let start = file.metadata().unwrap().len() as usize;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(file);
        Self { child: command.spawn().unwrap(), log, start }
    }

    pub fn signal(&self, signal: Signal) {
        crate::signal(&serde_json::json!({ "pid": self.child.id() }), signal);
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()[self.start..]).into()
    }

    /// Waits for a line that holds `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        let line = || self.log().lines().find(|line| line.contains(words)).map(String::from);
        eventually(&format!("{:?} says {words:?}", self.log), || line().is_some());
        line().unwrap()
    }

    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        eventually("it ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    /// Megabytes of its own memory, without the files that it has mapped.
    pub fn megabytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1000
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The value of the first series in a page of metrics whose line holds all of `parts`.
pub fn metric(page: &str, parts: &[&str]) -> Option<f64> {
    let mut series = page.lines().filter(|line| !line.starts_with('#'));
    series
        .find(|line| parts.iter().all(|part| line.contains(part)))?
        .rsplit(' ')
        .next()?
        .parse()
        .ok()
}
