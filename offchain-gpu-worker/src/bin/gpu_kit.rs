//! Tests and times a machine's GPUs, and writes one report to the current folder.

use serde::Serialize;
use std::{collections::BTreeMap, fs, process::ExitCode, time::Instant};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use tacit_executor::bench::{self, Check, Failure, Gpu};

const FILE: &str = "tacit-gpu-report.json";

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

fn fill(report: &mut Report) -> Result<(), Failure> {
    report.gpus = bench::gpus()?;
    report.gpus.iter().for_each(|gpu| println!("{}, with the driver {}", gpu.device, gpu.driver));
    report.checks = bench::checks()?;
    for Check { name, failure } in &report.checks {
        println!("{name}: {}", failure.as_deref().unwrap_or("ok"));
    }
    if report.checks.iter().any(|check| check.failure.is_some()) {
        return Err("a test failed, so nothing was timed".into());
    }
    let figures = report.gpu.insert(bench::run(false)?);
    println!("{figures}");
    report.ratios.clone_from(&figures.ratios);
    Ok(())
}

fn run() -> Result<(), Failure> {
    if std::env::args_os().len() > 1 {
        return Err(format!("it takes no arguments: it tests the GPUs and writes {FILE}").into());
    }
    // Found out now, and not after minutes of work.
    let file = fs::File::create(FILE).map_err(|error| format!("cannot write {FILE}: {error}"))?;
    let system = System::new_with_specifics(RefreshKind::new().with_cpu(CpuRefreshKind::new()));
    let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand()).into();
    let mut report = Report { version: env!("CARGO_PKG_VERSION"), cpu, ..Report::default() };

    let (start, outcome) = (Instant::now(), fill(&mut report));
    report.seconds = start.elapsed().as_secs_f64();
    report.failure = outcome.as_ref().err().map(ToString::to_string);
    serde_json::to_writer_pretty(file, &report)?;
    println!("\nThe report is in {FILE}.");
    outcome
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
