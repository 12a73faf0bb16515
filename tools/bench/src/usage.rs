//! The processor time and memory of a network's processes, as Linux counts them.

use crate::report::Usage;
use std::{convert::Infallible, fs, time::Duration};

/// Linux gives times in these, whatever its own clock.
const TICK: Duration = Duration::from_millis(10);
const SAMPLE_EVERY: Duration = Duration::from_millis(500);

pub fn processor_time(pid: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // The name may hold spaces. User and system time are the twelfth and thirteenth fields after it.
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    Some(TICK * ticks.map(|field| field.parse::<u32>().ok()).sum::<Option<u32>>()?)
}

/// The number after `name`, which starts a line of `text`.
fn figure(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// Its own resident bytes, and those with the pages of the files that it maps.
fn memory(pid: u32) -> Option<[u64; 2]> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some([figure(&status, "RssAnon:")? * 1024, figure(&status, "VmRSS:")? * 1024])
}

/// The most bytes that it has had resident, with those files.
pub fn peak_memory(pid: u32) -> Option<u64> {
    Some(figure(&fs::read_to_string(format!("/proc/{pid}/status")).ok()?, "VmHWM:")? * 1024)
}

/// The bytes that it has handed to `write` and `writev`, for sockets and files alike.
pub fn written_bytes(pid: u32) -> Option<u64> {
    figure(&fs::read_to_string(format!("/proc/{pid}/io")).ok()?, "wchar:")
}

/// Watches processes of one kind.
pub struct Meter {
    pids: Vec<u32>,
    time_before: Option<Duration>,
    memory_before: u64,
    peak: [u64; 2],
}

impl Meter {
    pub fn start(pids: impl IntoIterator<Item = u32>) -> Self {
        let mut meter =
            Self { pids: Vec::from_iter(pids), time_before: None, memory_before: 0, peak: [0; 2] };
        meter.sample();
        Self { time_before: meter.time(), memory_before: meter.peak[0], ..meter }
    }

    fn time(&self) -> Option<Duration> {
        self.pids.iter().copied().map(processor_time).sum()
    }

    pub fn peak_with_files(&self) -> u64 {
        self.peak[1]
    }

    pub fn sample(&mut self) {
        for [own, all] in self.pids.iter().copied().filter_map(memory) {
            self.peak = [self.peak[0].max(own), self.peak[1].max(all)];
        }
    }

    pub async fn watch(meters: &mut [Self]) -> Infallible {
        loop {
            tokio::time::sleep(SAMPLE_EVERY).await;
            meters.iter_mut().for_each(Self::sample);
        }
    }

    /// `None` on another system.
    pub fn finish(mut self, payments: usize) -> Option<Usage> {
        self.sample();
        let time = self.time()?.checked_sub(self.time_before?)?;
        Some(Usage {
            cpu_ms_per_payment: time.as_secs_f64() * 1000.0 / (payments * self.pids.len()) as f64,
            peak_bytes: self.peak[0],
            peak_bytes_with_files: self.peak[1],
            growth_bytes_per_payment: (self.peak[0] - self.memory_before) as f64 / payments as f64,
        })
    }
}
