//! Running one party's `tacit program join`, and watching its process.

use crate::{
    Error,
    command::{Running, Tacit},
    usage::{peak_memory, processor_time, written_bytes},
};
use serde::Deserialize;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    process::Stdio,
    time::Duration,
};

const POLL: Duration = Duration::from_millis(20);

/// What a party read, and what it had used at the last look before it ended.
#[derive(Default)]
pub struct Joined {
    pub outputs: BTreeMap<String, Vec<f64>>,
    pub processor_time: Duration,
    pub written_bytes: u64,
    pub peak_bytes: u64,
}

#[derive(Deserialize)]
struct Printed {
    outputs: BTreeMap<String, Vec<f64>>,
}

/// Takes `wallet` through the run `id`, with the CSV file of its name.
pub async fn join(tacit: Tacit<'_>, wallet: &str, id: &str) -> Result<Joined, Error> {
    let (input, output) = (format!("{wallet}.csv"), tacit.1.path().join(format!("{wallet}.json")));
    // A slow machine is to give a poor figure, and not a run that fails.
    let arguments = ["--timeout", "900", "program", "join", id, "--input", &input, "--yes"];
    let mut command = tacit.command(wallet, &arguments);
    command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(Stdio::null());
    let (mut running, mut joined) = (Running(command.spawn()?), Joined::default());
    let pid = running.0.id();
    while running.0.try_wait()?.is_none() {
        tokio::time::sleep(POLL).await;
        joined.processor_time = processor_time(pid).unwrap_or(joined.processor_time);
        joined.written_bytes = written_bytes(pid).unwrap_or(joined.written_bytes);
        joined.peak_bytes = peak_memory(pid).unwrap_or(joined.peak_bytes);
    }
    let printed = fs::read_to_string(output)?;
    match serde_json::from_str(&printed) {
        Ok(Printed { outputs }) => Ok(Joined { outputs, ..joined }),
        Err(_) => {
            Err(Error::Command(format!("{wallet} read no result of {id}: {}", printed.trim())))
        }
    }
}
