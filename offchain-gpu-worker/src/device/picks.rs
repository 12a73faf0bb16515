//! Which sizes of batch a GPU computes faster than the CPU, by a short measurement.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

/// The best of this many counts, since the first fills caches and any can be interrupted.
const ROUNDS: usize = 3;

/// For rising sizes, whether the GPU is picked from each up to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picks(Vec<(usize, bool)>);

impl Picks {
    /// The GPU for every size.
    pub fn gpu() -> Self {
        Self(vec![(1, true)])
    }

    #[cfg(test)]
    pub fn gpu_from(size: usize) -> Self {
        Self(vec![(1, false), (size, true)])
    }

    /// Times `compute` on a `sample` of each of these rising `sizes`, on the GPU (true) and the CPU.
    pub fn measure<Batch, E>(
        sizes: &[usize],
        sample: impl Fn(usize) -> Batch,
        mut compute: impl FnMut(&Batch, bool) -> Result<(), E>,
    ) -> Result<Self, E> {
        let samples = BTreeMap::from_iter(sizes.iter().map(|&size| (size, sample(size))));
        Self::from_times(sizes, |size, on_gpu| {
            let start = Instant::now();
            compute(&samples[&size], on_gpu).map(|()| start.elapsed())
        })
    }

    fn from_times<E>(
        sizes: &[usize],
        mut time: impl FnMut(usize, bool) -> Result<Duration, E>,
    ) -> Result<Self, E> {
        let mut picks = Vec::new();
        for &size in sizes {
            let mut best = |on_gpu| {
                (0..ROUNDS).try_fold(Duration::MAX, |best, _| Ok(best.min(time(size, on_gpu)?)))
            };
            picks.push((size, best(true)? < best(false)?));
        }
        picks.dedup_by_key(|pick| pick.1);
        Ok(Self(picks))
    }

    pub fn is_gpu(&self, size: usize) -> bool {
        self.0.iter().rfind(|pick| pick.0 <= size.max(1)).is_some_and(|pick| pick.1)
    }

    pub fn is_ever_gpu(&self) -> bool {
        self.0.iter().any(|pick| pick.1)
    }

    /// In words, for batches whose size counts `units`.
    pub fn describe(&self, units: &str) -> String {
        let phrase = |(at, &(size, is_gpu)): (usize, &(usize, bool))| {
            let device = if is_gpu { "the GPU" } else { "the CPU" };
            match (at, self.0.len()) {
                (0, 1) => format!("{device} for every size"),
                (0, _) => device.into(),
                _ => format!("then {device} from {size} {units}"),
            }
        };
        Vec::from_iter(self.0.iter().enumerate().map(phrase)).join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_overhead(overhead: u64) -> Picks {
        let time = |size: usize, on_gpu| {
            let micros = if on_gpu { overhead + size as u64 } else { 10 * size as u64 };
            Ok::<_, ()>(Duration::from_micros(micros))
        };
        Picks::from_times(&[1, 16, 64, 256], time).unwrap()
    }

    #[test]
    fn each_size_goes_to_the_faster_device() {
        let picks = with_overhead(200);
        assert_eq!([0, 63, 64, 999].map(|size| picks.is_gpu(size)), [false, false, true, true]);
        assert_eq!(picks.describe("terms"), "the CPU, then the GPU from 64 terms");
        assert_eq!(with_overhead(0), Picks::gpu());
        assert!(picks.is_ever_gpu() && !with_overhead(9999).is_ever_gpu());
        assert_eq!(with_overhead(9999).describe("terms"), "the CPU for every size");
    }
}
