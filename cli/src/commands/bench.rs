use super::Outcome;
use crate::{
    failure::Failure,
    output::{Output, row, table, tell},
};
use serde_json::json;
use std::time::Duration;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use tacit_circuits::{
    bench::{self, BATCH},
    keys::KeyCache,
};
use tacit_protocol::StatementKind;

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn prover(quick: bool) -> Outcome {
    let rounds = if quick { 3 } else { 11 };
    tell(format_args!("timing the transfer statement: the median of {rounds} rounds"));
    let key = KeyCache::from_environment().load(StatementKind::Transfer).map_err(Failure::fault)?;
    let report = bench::run(&key, rounds).map_err(Failure::fault)?;
    let system = System::new_with_specifics(RefreshKind::new().with_cpu(CpuRefreshKind::new()));
    let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand());

    let prove_ratio = report.prove_arkworks.div_duration_f64(report.prove);
    let verify_ratio = report.verify_arkworks.div_duration_f64(report.verify_batched);
    let time = |time| format!("{:.2} ms", millis(time));
    let text = table([
        row!["hardware", format!("{cpu}, {} threads", report.threads)],
        row!["circuit", format!("{} constraints, {} inputs", report.constraints, report.inputs)],
        row!["a transfer and its proof", format!("{} bytes", report.call_bytes)],
        row!["prove", time(report.prove)],
        row!["prove, ark-groth16", time(report.prove_arkworks)],
        row!["verify one", time(report.verify)],
        row![format!("verify, each of {BATCH}"), time(report.verify_batched)],
        row!["verify one, ark-groth16", time(report.verify_arkworks)],
        row!["prove_vs_arkworks", format!("{prove_ratio:.2}")],
        row!["verify_vs_arkworks", format!("{verify_ratio:.2}")],
    ]);
    let json = json!({
        "ratios": { "prove_vs_arkworks": prove_ratio, "verify_vs_arkworks": verify_ratio },
        "hardware": { "cpu": cpu, "threads": report.threads },
        "rounds": rounds,
        "constraints": report.constraints,
        "inputs": report.inputs,
        "call_bytes": report.call_bytes,
        "prove_ms": millis(report.prove),
        "prove_arkworks_ms": millis(report.prove_arkworks),
        "verify_ms": millis(report.verify),
        "verify_batched_ms": millis(report.verify_batched),
        "verify_arkworks_ms": millis(report.verify_arkworks),
    });
    Ok(Output::new(text, json))
}
