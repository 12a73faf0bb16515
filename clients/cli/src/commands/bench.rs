use super::{Outcome, services::with_own_network};
use crate::{
    arguments::PaymentsBench,
    failure::Failure,
    output::{Output, row, table, tell},
};
use serde_json::json;
use std::{fs, time::Duration};
use tacit_bench::{Cost, Plan, report::Hardware, treasury::Sizes};
use tacit_circuits::{
    bench::{self, BATCH},
    keys::KeyCache,
};
use tacit_ckks::compute::bench::Timing;
use tacit_devnet::Options;
use tacit_protocol::StatementKind;

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub async fn payments(options: PaymentsBench) -> Outcome {
    let PaymentsBench { quick, clients, payments, validators, executors, backend, only, out } =
        options;
    let (default_clients, default_payments, real_payments) =
        if quick { (100, 600, 2) } else { (1000, 100_000, 20) };
    let plan = Plan {
        network: Options {
            validators: Some(validators),
            executors: Some(executors),
            backend: Some(backend),
            parachain: false,
            prunes: true,
        },
        clients: clients.unwrap_or(default_clients),
        payments: payments.unwrap_or(default_payments),
        real_payments,
        only,
    };
    let unwritable = |error| Failure::input(format!("cannot write a report in {out:?}: {error}"));
    fs::create_dir_all(&out).and_then(|()| tempfile::tempfile_in(&out)).map_err(unwritable)?;

    let report = with_own_network("benchmark", async |home| {
        tacit_bench::measure(home, &plan, |stage| tell(stage)).await.map_err(Failure::fault)
    })
    .await?;
    let now = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64);
    let now = chrono::DateTime::from_timestamp(now, 0).unwrap_or_default();
    let stem = out.join(format!("tacit-payments-{}", now.format("%Y%m%d-%H%M%S")));
    let (json_file, html_file) = (stem.with_extension("json"), stem.with_extension("html"));
    let mut json = json!(report);
    fs::write(&json_file, format!("{json:#}\n")).map_err(unwritable)?;
    fs::write(&html_file, report.to_html().map_err(Failure::fault)?).map_err(unwritable)?;
    json["files"] =
        json!({ "json": json_file.to_string_lossy(), "html": html_file.to_string_lossy() });

    let tables = report.tables().map(|(title, rows)| format!("{title}\n{}", table(rows)));
    let files = table([row!["written", json_file.display()], row!["", html_file.display()]]);
    let sections =
        [report.setting(), report.proofs.into()].into_iter().chain(tables).chain([files]);
    Ok(Output::new(Vec::from_iter(sections).join("\n\n"), json))
}

pub async fn audit(quick: bool) -> Outcome {
    let sizes = if quick { [100, 1000] } else { [1000, 10_000] };
    let audits = with_own_network("benchmark", async |home| {
        tacit_bench::audit::measure(home, sizes, |stage| tell(stage)).await.map_err(Failure::fault)
    })
    .await?;
    let ratio = audits[1].seconds / audits[0].seconds;
    let rows = audits.iter().map(|it| {
        row![
            format!("{} accounts", it.accounts),
            format!("{:.2} s, {} MB", it.seconds, it.peak_bytes / 1_000_000)
        ]
    });
    let text = table(rows.chain([row!["large_vs_small_seconds", format!("{ratio:.2}")]]));
    let ratios = json!({ "large_vs_small_seconds": ratio });
    Ok(Output::new(
        text,
        json!({ "hardware": Hardware::detect(), "audits": audits, "ratios": ratios }),
    ))
}

pub async fn treasury(quick: bool) -> Outcome {
    let sizes = match quick {
        true => Sizes { payroll: 20, dry_runs: [1000, 10_000], histories: [50, 5000] },
        false => Sizes { payroll: 200, dry_runs: [10_000, 100_000], histories: [500, 50_000] },
    };
    let report = with_own_network("benchmark", async |home| {
        tacit_bench::treasury::measure(home, sizes, |stage| tell(stage))
            .await
            .map_err(Failure::fault)
    })
    .await?;
    let cost = |it: &Cost| format!("{:.2} s, {} MB", it.seconds, it.peak_bytes / 1_000_000);
    let mut rows = vec![
        row!["a proof", format!("{:.0} ms", report.proof_seconds * 1000.0)],
        row![format!("paying {} lines", sizes.payroll), cost(&report.payroll)],
    ];
    let (dry_runs, openings) = (
        sizes.dry_runs.iter().zip(&report.dry_runs),
        sizes.histories.iter().zip(&report.opening_seconds),
    );
    rows.extend(dry_runs.map(|(lines, it)| row![format!("checking {lines} lines"), cost(it)]));
    rows.extend(openings.map(|(count, it)| {
        row![format!("opening {count} payments"), format!("{:.0} ms", it * 1000.0)]
    }));
    rows.extend(report.ratios.iter().map(|(name, ratio)| row![name, format!("{ratio:.2}")]));
    let mut json = json!(report);
    json["hardware"] = json!(Hardware::detect());
    Ok(Output::new(table(rows), json))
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
