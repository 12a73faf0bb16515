//! The benchmarks of the prover and of CKKS, which need no network.

use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use serde::Serialize;
use std::{collections::BTreeMap, path::Path, time::Duration};
use tacit_bench::report::Hardware;
use tacit_circuits::{
    bench::{self, BATCH},
    keys::KeyCache,
};
use tacit_ckks::compute::{bench::Timing, multiparty};
use tacit_executor::bench as gpu;
use tacit_protocol::StatementKind;
use tacit_wallet::files;

#[derive(Default, Serialize)]
struct CkksJson {
    hardware: CkksHardware,
    rounds: usize,
    /// By the ring's degree, as is the next.
    mul_ms: BTreeMap<String, f64>,
    mul_two_threads_ms: BTreeMap<String, f64>,
    /// A whole run of three parties, on one thread.
    joint_ms: f64,
    ratios: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpu: Option<gpu::Report>,
}

#[derive(Default, Serialize)]
struct CkksHardware {
    cpu: String,
    vector_bits: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpus: Option<Vec<gpu::Gpu>>,
}

#[derive(Serialize)]
struct ProverJson {
    ratios: ProverRatios,
    hardware: ProverHardware,
    rounds: usize,
    constraints: usize,
    inputs: usize,
    call_bytes: usize,
    prove_ms: f64,
    prove_ms_by_vectors: BTreeMap<&'static str, f64>,
    prove_arkworks_ms: f64,
    verify_ms: f64,
    verify_batched_ms: f64,
    verify_arkworks_ms: f64,
}

#[derive(Serialize)]
struct ProverRatios {
    prove_vs_arkworks: f64,
    verify_vs_arkworks: f64,
}

#[derive(Serialize)]
struct ProverHardware {
    cpu: String,
    threads: usize,
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn ckks(quick: bool, with_gpu: bool) -> Outcome {
    let rounds = if quick { 5 } else { 21 };
    let timings = tacit_ckks::compute::bench::run(rounds).map_err(Failure::fault)?;
    let (cpu, bits) = (Hardware::detect().cpu, timings[0].context.vector_bits());
    let mut rows = vec![row!["hardware", format!("{cpu}, {bits}-bit vectors")]];
    let mut json = CkksJson {
        hardware: CkksHardware { cpu, vector_bits: bits, gpus: None },
        rounds,
        ..CkksJson::default()
    };
    let mut least = f64::INFINITY;
    for Timing { context, one_thread, two_threads } in timings {
        let (degree, one, two) =
            (context.degree().to_string(), millis(one_thread), millis(two_threads));
        rows.push(row![
            format!("N = {degree}"),
            format!("{one:.3} ms; on two threads, {two:.3} ms")
        ]);
        json.mul_ms.insert(degree.clone(), one);
        json.mul_two_threads_ms.insert(degree, two);
        least = least.min(one / two);
    }
    rows.push(row!["two_threads_vs_one", format!("{least:.2}")]);
    json.ratios.insert("two_threads_vs_one".into(), least);
    json.joint_ms = millis(multiparty::bench::run(rounds).map_err(Failure::fault)?);
    rows.push(row!["a joint run of three parties", format!("{:.1} ms", json.joint_ms)]);
    if !with_gpu {
        return Ok(Output::new(table(rows), json));
    }

    let gpus = json.hardware.gpus.insert(gpu::gpus().map_err(Failure::fault)?);
    rows.extend(
        gpus.iter().flat_map(|gpu| [row!["device", gpu.device], row!["driver", gpu.driver]]),
    );
    tell(format_args!("timing the GPUs beside the CPU, which can take minutes"));
    let report = json.gpu.insert(gpu::run(quick).map_err(Failure::fault)?);
    json.ratios.extend(report.ratios.clone());
    Ok(Output::new(format!("{}\n{report}", table(rows)), json))
}

pub fn prover(quick: bool, export: Option<&Path>) -> Outcome {
    if let Some(folder) = export {
        let circuit = tacit_ceremony::export(StatementKind::Transfer);
        let witness = serde_json::to_vec(&bench::assignment()).map_err(Failure::fault)?;
        files::write_public(&folder.join("transfer.r1cs"), &circuit)?;
        files::write_public(&folder.join("witness.json"), &witness)?;
    }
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
    let json = ProverJson {
        ratios: ProverRatios { prove_vs_arkworks: prove_ratio, verify_vs_arkworks: verify_ratio },
        hardware: ProverHardware { cpu, threads: report.threads },
        rounds,
        constraints: report.constraints,
        inputs: report.inputs,
        call_bytes: report.call_bytes,
        prove_ms: millis(report.prove),
        prove_ms_by_vectors: by_vectors.collect(),
        prove_arkworks_ms: millis(report.prove_arkworks),
        verify_ms: millis(report.verify),
        verify_batched_ms: millis(report.verify_batched),
        verify_arkworks_ms: millis(report.verify_arkworks),
    };
    Ok(Output::new(text, json))
}
