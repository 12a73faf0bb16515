//! The benchmarks that start a network of their own.

use crate::{
    commands::devnet::with_own_network,
    failure::Failure,
    output::{Outcome, Output, row, table, tell, to_json},
};
use clap::{Args, builder::RangedI64ValueParser, value_parser};
use serde::Serialize;
use std::{fs, ops::RangeInclusive, path::PathBuf};
use tacit_bench::{
    Cost, Plan,
    audit::Audit,
    programs::{self, RunCost},
    report::{self, Hardware},
    treasury::{self, Sizes},
};
use tacit_devnet::{MAX_EXECUTORS, MAX_VALIDATORS, Options};
use tacit_executor::backend::Choice;

fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

#[derive(Args)]
pub struct PaymentsBench {
    /// Take one or two minutes: 100 clients and 600 payments
    #[arg(long)]
    pub quick: bool,
    /// How many clients [default: 1000]
    #[arg(long, value_parser = within(tacit_bench::CLIENTS))]
    pub clients: Option<u32>,
    /// How many payments in the main run [default: 100000]
    #[arg(long, value_parser = within(tacit_bench::PAYMENTS))]
    pub payments: Option<u32>,
    /// How many validators
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(MAX_VALIDATORS)))]
    pub validators: u8,
    /// How many executors
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=i64::from(MAX_EXECUTORS)))]
    pub executors: u8,
    /// What executors compute on: auto, cpu or gpu
    #[arg(long, default_value = "auto")]
    pub backend: Choice,
    /// Make only these runs
    #[arg(long, value_name = "RUN", value_delimiter = ',', value_parser = tacit_bench::RUNS)]
    pub only: Vec<String>,
    /// The folder for the JSON and HTML reports
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub out: PathBuf,
}

#[derive(Serialize)]
struct PaymentsJson<'a> {
    #[serde(flatten)]
    report: &'a report::Report,
    files: ReportFiles,
}

#[derive(Serialize)]
struct ReportFiles {
    json: String,
    html: String,
}

#[derive(Serialize)]
struct AuditJson {
    hardware: Hardware,
    audits: Vec<Audit>,
    ratios: AuditRatios,
}

#[derive(Serialize)]
struct AuditRatios {
    large_vs_small_seconds: f64,
}

#[derive(Serialize)]
struct TreasuryJson {
    #[serde(flatten)]
    report: treasury::Report,
    hardware: Hardware,
}

#[derive(Serialize)]
struct ProgramsJson {
    #[serde(flatten)]
    report: programs::Report,
    hardware: Hardware,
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
    fs::write(&json_file, format!("{:#}\n", to_json(&report))).map_err(unwritable)?;
    fs::write(&html_file, report.to_html().map_err(Failure::fault)?).map_err(unwritable)?;
    let files = ReportFiles {
        json: json_file.to_string_lossy().into(),
        html: html_file.to_string_lossy().into(),
    };
    let json = PaymentsJson { report: &report, files };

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
    let ratios = AuditRatios { large_vs_small_seconds: ratio };
    Ok(Output::new(text, AuditJson { hardware: Hardware::detect(), audits, ratios }))
}

pub async fn treasury(quick: bool) -> Outcome {
    let sizes = match quick {
        true => Sizes {
            payroll: 1000,
            payees: 20,
            dry_runs: [1000, 10_000],
            histories: [50, 5000],
            circle_payments: 5,
            cleared_lines: 1000,
        },
        false => Sizes {
            payroll: 10_000,
            payees: 200,
            dry_runs: [10_000, 100_000],
            histories: [500, 50_000],
            circle_payments: 11,
            cleared_lines: 1000,
        },
    };
    let report = with_own_network("benchmark", async |home| {
        treasury::measure(home, sizes, |stage| tell(stage)).await.map_err(Failure::fault)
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
    let (paying, cycle) = (report.paying, report.cycle);
    rows.extend([
        row!["paying directly", format!("{:.2} s", paying.direct_seconds)],
        row![
            format!("paying in a circle of {}", paying.members),
            format!("{:.2} s", paying.circle_seconds)
        ],
        row![
            format!("clearing {} lines among {}", cycle.lines, cycle.members),
            format!("{:.2} s, {} bytes on the chain", cycle.seconds, cycle.bytes)
        ],
        row!["gross value per unit of liquidity", format!("{:.1}", cycle.gross_per_liquidity)],
    ]);
    rows.extend(report.ratios.iter().map(|(name, ratio)| row![name, format!("{ratio:.2}")]));
    Ok(Output::new(table(rows), TreasuryJson { report, hardware: Hardware::detect() }))
}

pub async fn programs(quick: bool) -> Outcome {
    let rounds = if quick { 1 } else { 5 };
    let report = with_own_network("benchmark", async |home| {
        programs::measure(home, rounds, |stage| tell(stage)).await.map_err(Failure::fault)
    })
    .await?;
    let line = |it: &RunCost| {
        row![
            it.program,
            it.parties,
            it.rows,
            format!("{:.2} s", it.seconds),
            format!("{:.2} s", it.cpu_seconds),
            format!("{:.1} MB", it.uploaded_bytes as f64 / 1e6),
            format!("{} MB", it.peak_bytes / 1_000_000)
        ]
    };
    let header =
        row!["PROGRAM", "PARTIES", "ROWS EACH", "TIME", "CPU", "A PARTY UPLOADS", "ITS MEMORY"];
    let runs = report.quotes.iter().chain(&report.exposures).map(line);
    let ratios = report.ratios.iter().map(|(name, ratio)| row![name, format!("{ratio:.2}")]);
    let text = format!(
        "{}\n\n{}\n\n{}",
        table([header].into_iter().chain(runs)),
        table(ratios),
        report.method
    );
    Ok(Output::new(text, ProgramsJson { report, hardware: Hardware::detect() }))
}
