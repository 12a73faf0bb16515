//! Tests and times a machine's GPUs, and writes one report to the current folder.

use clap::Parser;
use serde::Serialize;
use std::{collections::BTreeMap, fs, process::ExitCode, time::Instant};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use tacit_executor::bench::{self, Check, Failure, Gpu};

const FILE: &str = "tacit-gpu-report.json";

/// Tests this machine's GPUs against its CPU, times both, and writes tacit-gpu-report.json in the
/// current folder. It takes under five minutes, and exits with status 1 if anything fails.
#[derive(Parser)]
#[command(name = "tacit-gpu-kit", version)]
struct Arguments;

/// All that was found, up to any failure.
#[derive(Default, Serialize)]
struct Report {
    version: &'static str,
    cpu: String,
    gpus: Vec<Gpu>,
    checks: Vec<Check>,
    ratios: BTreeMap<String, f64>,
    gpu: Option<bench::Report>,
    seconds: f64,
    failure: Option<String>,
}

impl Report {
    fn save(&mut self, start: Instant, failure: Option<String>) -> Result<(), Failure> {
        (self.seconds, self.failure) = (start.elapsed().as_secs_f64(), failure);
        let (json, draft) = (serde_json::to_vec_pretty(self)?, format!("{FILE}.new"));
        let written = fs::write(&draft, json).and_then(|()| fs::rename(&draft, FILE));
        written.map_err(|error| format!("cannot write {FILE}: {error}").into())
    }

    fn find_gpus(&mut self) -> Result<(), Failure> {
        self.gpus = bench::gpus()?;
        self.gpus.iter().for_each(|gpu| println!("{}, with the driver {}", gpu.device, gpu.driver));
        Ok(())
    }

    fn test(&mut self) -> Result<(), Failure> {
        self.checks = bench::checks()?;
        for Check { name, failure } in &self.checks {
            println!("{name}: {}", failure.as_deref().unwrap_or("ok"));
        }
        let has_passed = self.checks.iter().all(|check| check.failure.is_none());
        has_passed.then_some(()).ok_or_else(|| "a test failed, so nothing was timed".into())
    }

    fn time(&mut self) -> Result<(), Failure> {
        let figures = self.gpu.insert(bench::run(false)?);
        println!("{figures}\n\nThe report is in {FILE}.");
        self.ratios.clone_from(&figures.ratios);
        Ok(())
    }
}

type Stage = fn(&mut Report) -> Result<(), Failure>;

const STAGES: [(&str, Stage); 3] =
    [("looked for", Report::find_gpus), ("tested", Report::test), ("timed", Report::time)];

fn run() -> Result<(), Failure> {
    let system = System::new_with_specifics(RefreshKind::new().with_cpu(CpuRefreshKind::new()));
    let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand()).into();
    let mut report = Report { version: env!("CARGO_PKG_VERSION"), cpu, ..Report::default() };

    let start = Instant::now();
    let outcome = STAGES.into_iter().try_for_each(|(doing, stage)| {
        // A driver may hang or crash the process, which then writes nothing more.
        report.save(start, Some(format!("it was stopped while it {doing} the GPUs")))?;
        stage(&mut report)
    });
    report.save(start, outcome.as_ref().err().map(ToString::to_string)).and(outcome)
}

fn main() -> ExitCode {
    Arguments::parse();
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
