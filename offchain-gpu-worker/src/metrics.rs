//! What an executor measures.

use crate::{backend::Device, device::GpuHealth};
use prometheus::{
    Gauge, GaugeVec, HistogramOpts, HistogramTimer, HistogramVec, IntCounterVec, Opts, Registry,
    core::Collector, exponential_buckets,
};
use tacit_client::Address;

pub struct Metrics {
    pub registry: Registry,
    pub pending_terms: Gauge,
    pub oldest_batch: Gauge,
    pub queued_runs: Gauge,
    pub finality_lag: Gauge,
    pub abstaining: GaugeVec,
    batch_size: HistogramVec,
    phases: HistogramVec,
    backend: GaugeVec,
    lost_gpus: GaugeVec,
    gpu_faults: IntCounterVec,
    disagreements: IntCounterVec,
    missed_votes: IntCounterVec,
}

fn add<Metric: Collector + Clone + 'static>(
    registry: &Registry,
    metric: prometheus::Result<Metric>,
) -> Metric {
    let added = metric.and_then(|it| registry.register(Box::new(it.clone())).map(|()| it));
    added.expect("each metric has a proper name of its own")
}

impl Default for Metrics {
    fn default() -> Self {
        let registry = Registry::new();
        let about = |name: &str, help: &str| Opts::new(name, help).namespace("tacit_executor");
        let gauge = |name, help| add(&registry, Gauge::with_opts(about(name, help)));
        let gauges = |name, help, labels| add(&registry, GaugeVec::new(about(name, help), labels));
        let counters =
            |name, help, label| add(&registry, IntCounterVec::new(about(name, help), &[label]));
        let by_peer = |name, help| counters(name, help, "executor");
        let histograms = |name, help, label, least| {
            let buckets = exponential_buckets(least, 2.0, 14).unwrap_or_default();
            let options = HistogramOpts::from(about(name, help)).buckets(buckets);
            add(&registry, HistogramVec::new(options, &[label]))
        };
        Self {
            pending_terms: gauge("pending_terms", "Terms that are admitted and not applied"),
            oldest_batch: gauge("oldest_batch_seconds", "How long the oldest batch has waited"),
            queued_runs: gauge("queued_runs", "Runs of programs that have not ended"),
            finality_lag: gauge("finality_lag_blocks", "Blocks that its node has not finalized"),
            abstaining: gauges("abstaining", "1 while it cannot do this work", &["work"]),
            backend: gauges(
                "backend",
                "1 for what it computes on",
                &["backend", "device", "software"],
            ),
            lost_gpus: gauges("lost_gpus", "GPUs that have failed and are not back", &["work"]),
            gpu_faults: counters("gpu_faults_total", "Times that a GPU has failed", "work"),
            batch_size: histograms("batch_size", "Cells or terms in a batch", "unit", 1.0),
            phases: histograms(
                "phase_seconds",
                "Time to fetch, compute, gather or submit",
                "phase",
                0.000_5,
            ),
            disagreements: by_peer(
                "disagreements_total",
                "Votes for other results than this executor's",
            ),
            missed_votes: by_peer("missed_votes_total", "Votes that did not come in time"),
            registry: registry.clone(),
        }
    }
}

impl Metrics {
    /// Measures `phase` until the timer is dropped.
    pub fn time(&self, phase: &str) -> HistogramTimer {
        self.phases.with_label_values(&[phase]).start_timer()
    }

    pub fn note_batch(&self, cells: usize, terms: usize) {
        for (unit, count) in [("cells", cells), ("terms", terms)] {
            self.batch_size.with_label_values(&[unit]).observe(count as f64);
        }
    }

    pub fn note_device(&self, Device { backend, name, software }: &Device) {
        self.backend.reset();
        self.backend.with_label_values(&[backend, name, &software.to_string()]).set(1.0);
    }

    pub fn note_gpus(&self, work: &str, GpuHealth { lost, faults }: GpuHealth) {
        self.lost_gpus.with_label_values(&[work]).set(lost as f64);
        let counter = self.gpu_faults.with_label_values(&[work]);
        counter.inc_by(faults.saturating_sub(counter.get()));
    }

    /// Counts whether `executor` agreed, or `None` if its vote did not come. Both series exist from its
    /// first vote, so that an alert sees their first rise.
    pub fn note_vote(&self, executor: Address, agrees: Option<bool>) {
        let executor = executor.to_string();
        self.disagreements.with_label_values(&[&executor]).inc_by((agrees == Some(false)).into());
        self.missed_votes.with_label_values(&[&executor]).inc_by(agrees.is_none().into());
    }
}
