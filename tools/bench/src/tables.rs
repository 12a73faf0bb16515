//! The report as rows of text, for a terminal or a page.

use crate::report::{Latency, Report, Run, Usage};

/// Rows, with the heading first.
pub type Table = Vec<Vec<String>>;

fn spread(Latency { mean, median, p99, .. }: &Latency) -> String {
    format!("{mean:.2} / {median:.2} / {p99:.2}")
}

fn or_dash<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map_or("-".into(), show)
}

fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Table {
    [heading.map(String::from)].into_iter().chain(rows).map(Vec::from).collect()
}

fn speed(run: &Run) -> [String; 7] {
    [
        run.name.into(),
        run.clients.to_string(),
        run.payments.to_string(),
        or_dash(run.offered_per_second, |rate| format!("{rate:.0}")),
        format!("{:.1}", run.settled_per_second),
        spread(&run.paid),
        spread(&run.settled),
    ]
}

fn costs(run: &Run) -> [String; 7] {
    let cpu = |usage: &Option<Usage>| {
        or_dash(usage.as_ref(), |it| format!("{:.2}", it.cpu_ms_per_payment))
    };
    [
        run.name.into(),
        format!("{:.1}", run.block_bytes_per_payment / 1e3),
        or_dash(run.terms_per_result, |terms| format!("{terms:.2}")),
        cpu(&run.validator),
        cpu(&run.executor),
        cpu(&run.load),
        or_dash(run.validator.as_ref(), |it| format!("{:.0}", it.peak_bytes as f64 / 1e6)),
    ]
}

fn phases(run: &Run) -> [String; 5] {
    let [a, b, c, d] = run.phases.named().map(|(_, seconds)| format!("{seconds:.2}"));
    [run.name.into(), a, b, c, d]
}

impl Report {
    /// The machine and the network, in a sentence.
    pub fn setting(&self) -> String {
        let (hardware, device) =
            (&self.hardware, or_dash(self.executors.first(), ToString::to_string));
        format!(
            "Validators: {}. Executors: {}, on {device}. All of them and the clients share {} threads of {} and {:.0} GB.",
            self.validators,
            self.executors.len(),
            hardware.threads,
            hardware.cpu,
            hardware.memory_bytes as f64 / 1e9,
        )
    }

    /// Each table, after its title.
    pub fn tables(&self) -> [(&'static str, Table); 5] {
        let (runs, real) = (self.runs.iter(), &self.real_proofs);
        let stages =
            [("submitted", &real.submitted), ("paid", &real.paid), ("settled", &real.settled)];
        let ratios =
            self.ratios.iter().map(|(name, ratio)| [name.to_string(), format!("{ratio:.2}")]);
        [
            (
                "Throughput, and seconds of latency (mean / median / p99)",
                table(
                    [
                        "run",
                        "clients",
                        "payments",
                        "offered/s",
                        "settled/s",
                        "to paid",
                        "to settled",
                    ],
                    runs.clone().map(speed),
                ),
            ),
            (
                "Mean seconds in each phase",
                table(
                    ["run", "screening", "ordering", "execution", "finality"],
                    runs.clone().map(phases),
                ),
            ),
            (
                "Block data and processor time for each payment, and peak memory",
                table(
                    [
                        "run",
                        "KB",
                        "terms/result",
                        "validator ms",
                        "executor ms",
                        "clients ms",
                        "validator MB",
                    ],
                    runs.map(costs),
                ),
            ),
            (
                "With real proofs on the idle network: seconds from before the key is loaded",
                table(
                    ["until", "mean / median / p99"],
                    stages.map(|(name, it)| [name.into(), spread(it)]),
                ),
            ),
            ("Ratios", table(["name", "ratio"], ratios)),
        ]
    }
}
