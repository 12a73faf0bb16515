//! The benchmarks of the prover and of CKKS, which need no network.

use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use serde_json::json;
use std::time::Duration;
use tacit_bench::report::Hardware;
use tacit_circuits::{
    bench::{self, BATCH},
    keys::KeyCache,
};
use tacit_ckks::compute::bench::Timing;
use tacit_protocol::StatementKind;

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn ckks(quick: bool, with_gpu: bool) -> Outcome {
    let rounds = if quick { 5 } else { 21 };
    let timings = tacit_ckks::compute::bench::run(rounds).map_err(Failure::fault)?;
    let (cpu, bits) = (Hardware::detect().cpu, timings[0].context.vector_bits());
    let mut rows = vec![row!["hardware", format!("{cpu}, {bits}-bit vectors")]];
    let mut json = json!({ "hardware": { "cpu": cpu, "vector_bits": bits }, "rounds": rounds });
    let mut least = f64::INFINITY;
    for Timing { context, one_thread, two_threads } in timings {
        let (degree, one, two) =
            (context.degree().to_string(), millis(one_thread), millis(two_threads));
        rows.push(row![
            format!("N = {degree}"),
            format!("{one:.3} ms; on two threads, {two:.3} ms")
        ]);
        json["mul_ms"][&degree] = one.into();
        json["mul_two_threads_ms"][&degree] = two.into();
        least = least.min(one / two);
    }
    rows.push(row!["two_threads_vs_one", format!("{least:.2}")]);
    json["ratios"]["two_threads_vs_one"] = least.into();

    if with_gpu {
        let runs = if quick { 4 } else { 64 };
        let report = tacit_executor::programs::bench::run(runs).map_err(Failure::fault)?;
        let (gpus, one_core) = (millis(report.gpus), millis(report.one_core));
        let is_software = report.devices.iter().any(|device| device.software);
        let name = if is_software { "software_vulkan_vs_one_core" } else { "gpu_vs_one_core" };
        rows.extend(report.devices.iter().map(|device| row!["device", device]));
        rows.push(row![
            format!("{runs} runs of {} rows", report.rows),
            format!("{gpus:.0} ms; on one core, {one_core:.0} ms")
        ]);
        rows.push(row![name, format!("{:.2}", one_core / gpus)]);
        json["hardware"]["gpus"] = json!(report.devices);
        json["batch"] =
            json!({ "runs": runs, "rows": report.rows, "gpu_ms": gpus, "one_core_ms": one_core });
        json["ratios"][name] = (one_core / gpus).into();
    }
    Ok(Output::new(table(rows), json))
}

pub fn prover(quick: bool) -> Outcome {
    let rounds = if quick { 3 } else { 11 };
    tell(format_args!("timing the transfer statement: the median of {rounds} rounds"));
    let key = KeyCache::from_environment().load(StatementKind::Transfer).map_err(Failure::fault)?;
    let report = bench::run(&key, rounds).map_err(Failure::fault)?;
    let cpu = Hardware::detect().cpu;

    let prove_ratio = report.prove_arkworks.div_duration_f64(report.prove);
    let verify_ratio = report.verify_arkworks.div_duration_f64(report.verify_batched);
    let by_vectors = report.prove_by_vectors.iter().map(|&(name, time)| (name, millis(time)));
    let time = |time| format!("{:.2} ms", millis(time));
    let text = table([
        row!["hardware", format!("{cpu}, {} threads", report.threads)],
        row!["circuit", format!("{} constraints, {} inputs", report.constraints, report.inputs)],
        row!["a transfer and its proof", format!("{} bytes", report.call_bytes)],
        row!["prove", time(report.prove)],
        row![
            "prove, by kind of vector",
            Vec::from_iter(by_vectors.clone().map(|(name, ms)| format!("{name}: {ms:.0} ms")))
                .join(", ")
        ],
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
        "prove_ms_by_vectors": serde_json::Value::from_iter(by_vectors),
        "prove_arkworks_ms": millis(report.prove_arkworks),
        "verify_ms": millis(report.verify),
        "verify_batched_ms": millis(report.verify_batched),
        "verify_arkworks_ms": millis(report.verify_arkworks),
    });
    Ok(Output::new(text, json))
}
