//! Where a device's batches spend their time, and how many bytes they move.

use super::{BackendError, Handle, failure};
use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use wgpu::{BufferUsages, CommandEncoder, QUERY_SET_MAX_QUERIES, QuerySet};

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// By phase, summed over the host's threads.
    pub host: BTreeMap<&'static str, Duration>,
    /// By kernel or kind of copy, from the device's own clock.
    pub device: BTreeMap<&'static str, Duration>,
    pub uploaded: u64,
    pub downloaded: u64,
}

/// A profile that several threads add to.
#[derive(Default)]
pub struct Meter(Mutex<Profile>);

impl Meter {
    pub fn profile(&self) -> MutexGuard<'_, Profile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts `work` as part of the host's `phase`.
    pub fn time<T>(&self, phase: &'static str, work: impl FnOnce() -> T) -> T {
        let (start, outcome) = (Instant::now(), work());
        let elapsed = start.elapsed();
        *self.profile().host.entry(phase).or_default() += elapsed;
        outcome
    }
}

/// Readings of the device's clock, taken before and after each command.
#[derive(Default)]
pub struct Timestamps {
    sets: Vec<QuerySet>,
    /// What ended at each reading, if anything did.
    labels: Vec<Option<&'static str>>,
}

const PER_SET: usize = QUERY_SET_MAX_QUERIES as usize;

impl Timestamps {
    pub fn take(
        &mut self,
        handle: &Handle,
        encoder: &mut CommandEncoder,
        ended: Option<&'static str>,
    ) {
        let (set, index) = (self.labels.len() / PER_SET, self.labels.len() % PER_SET);
        if index == 0 {
            let (ty, count) = (wgpu::QueryType::Timestamp, QUERY_SET_MAX_QUERIES);
            let descriptor = wgpu::QuerySetDescriptor { label: None, ty, count };
            self.sets.push(handle.device.create_query_set(&descriptor));
        }
        encoder.write_timestamp(&self.sets[set], index as u32);
        self.labels.push(ended);
    }

    /// The time under each label. All the readings must have been submitted.
    pub fn totals(self, handle: &Handle) -> Result<BTreeMap<&'static str, Duration>, BackendError> {
        let size = self.labels.len() * size_of::<u64>();
        let resolved = handle.buffer(size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let readable = handle.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = handle.device.create_command_encoder(&Default::default());
        for (at, (set, labels)) in self.sets.iter().zip(self.labels.chunks(PER_SET)).enumerate() {
            let offset = (at * PER_SET * size_of::<u64>()) as u64;
            encoder.resolve_query_set(set, 0..labels.len() as u32, &resolved, offset);
        }
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size as u64);
        handle.wait(None)?;
        handle.submit(encoder);
        readable.map_async(wgpu::MapMode::Read, .., drop);
        handle.wait(None)?;

        let bytes = readable.get_mapped_range(..).map_err(failure)?;
        let ticks = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let (mut totals, period) = (BTreeMap::new(), handle.queue.get_timestamp_period());
        for (pair, label) in ticks.windows(2).zip(self.labels.into_iter().skip(1)) {
            if let Some(label) = label {
                let nanos = pair[1].saturating_sub(pair[0]) as f64 * f64::from(period);
                *totals.entry(label).or_default() += Duration::from_nanos(nanos as u64);
            }
        }
        Ok(totals)
    }
}
