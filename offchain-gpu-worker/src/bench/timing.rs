//! Timing a batch, on the wall clock and on the clocks of the threads that serve it.

use super::{Batch, Failure};
use crate::device::{BackendError, Profile, Stream, Supervisor};
use rustix::time::{ClockId, clock_gettime};
use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

/// A batch is timed again while it is under both limits of either pair: of rounds, and of time.
const LIMITS: [(usize, Duration); 2] =
    [(101, Duration::from_millis(750)), (3, Duration::from_secs(5))];

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn rounds<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<Vec<Duration>, E> {
    let (mut times, first) = (Vec::new(), Instant::now());
    while LIMITS.iter().any(|&(rounds, time)| times.len() < rounds && first.elapsed() < time) {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times)
}

/// What `work` gives in a first round, which fills caches, and its median time after that.
pub fn median_ms<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<(T, f64), E> {
    let (outcome, times) = (work()?, rounds(work)?);
    Ok((outcome, millis(times[times.len() / 2])))
}

fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// A batch, and the GPUs that compute it as an executor would.
pub trait OnGpus {
    type Device: 'static;
    type Results: PartialEq;

    fn compute(&mut self) -> Result<Self::Results, Failure>;

    fn supervisors(&self) -> Vec<&Supervisor<Self::Device>>;

    fn stream(device: &mut Self::Device) -> &mut Stream;
}

fn on_each<G: OnGpus, R: Send + 'static>(
    gpus: &G,
    task: fn(&mut Stream) -> Result<R, BackendError>,
) -> Result<Vec<R>, BackendError> {
    let stream: fn(&mut G::Device) -> &mut Stream = G::stream;
    gpus.supervisors().iter().map(|gpu| gpu.start(move |it| task(stream(it))).wait()).collect()
}

/// The CPU time so far of this thread and of those that serve the GPUs. A driver's are left out.
fn host_time(gpus: &impl OnGpus) -> Result<Duration, BackendError> {
    let times = on_each(gpus, |_| Ok(rayon::broadcast(|_| thread_time())))?;
    Ok(times.into_iter().flatten().sum::<Duration>() + thread_time())
}

/// The phase that a device's command is part of.
fn phase_of(command: &'static str) -> &'static str {
    match command {
        "upload" | "download" => command,
        "unpack" | "expand" => "unpacking",
        "pack" => "packing",
        _ => "kernels",
    }
}

/// What the GPUs' time is set beside.
pub struct Baseline<Results> {
    pub size: usize,
    pub packed_bytes: u64,
    pub results: Results,
    pub all_cores_ms: f64,
    pub one_core_ms: Option<f64>,
}

pub fn batch<G: OnGpus>(gpus: &mut G, baseline: Baseline<G::Results>) -> Result<Batch, Failure> {
    let Baseline { size, packed_bytes, results, all_cores_ms, one_core_ms } = baseline;
    let check = |found| (found == results).then_some(()).ok_or("the GPU's results are wrong");
    check(gpus.compute()?)?;
    let (before, times) = (host_time(gpus)?, rounds(|| Ok::<_, Failure>(check(gpus.compute()?)?))?);
    let host_cpu_ms = millis(host_time(gpus)? - before) / times.len() as f64;

    on_each(gpus, |stream| {
        stream.start_profile();
        Ok(())
    })?;
    check(gpus.compute()?)?;
    let profiles = on_each(gpus, Stream::finish_profile)?;
    let (mut phases_ms, mut commands_ms) = (BTreeMap::new(), BTreeMap::new());
    for Profile { host, device, .. } in &profiles {
        for (&command, &time) in device {
            *commands_ms.entry(command).or_default() += millis(time);
            *phases_ms.entry(phase_of(command)).or_default() += millis(time);
        }
        host.iter()
            .for_each(|(&phase, &time)| *phases_ms.entry(phase).or_default() += millis(time));
    }
    Ok(Batch {
        size,
        gpu_ms: millis(times[times.len() / 2]),
        all_cores_ms,
        one_core_ms,
        host_cpu_ms,
        packed_bytes,
        uploaded_bytes: profiles.iter().map(|profile| profile.uploaded).sum(),
        downloaded_bytes: profiles.iter().map(|profile| profile.downloaded).sum(),
        phases_ms,
        commands_ms,
    })
}
