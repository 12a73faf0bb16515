//! One GPU that evaluates programs, and how much of its memory they may use.

use super::gpu::Gpu;
use crate::device::{Adapter, BackendError, Choice, Reply, Supervisor, failure};
use std::time::{Duration, Instant};
use tacit_programs::{
    Plan, ResultList,
    execution::{Fault, Job, Processor},
};

/// The ring degrees that a program can have.
pub const DEGREES: [usize; 2] = [8192, 16384];

/// Bytes for values on a GPU with memory of its own, and on one that shares the host's.
const DISCRETE_BYTES: usize = 4 << 30;
const SHARED_BYTES: usize = 192 << 20;
const LEAST_BYTES: usize = 128 << 20;
/// Whatever else filled a GPU may have ended after this long.
const SHORTAGE: Duration = Duration::from_secs(600);

/// A device that finishes no step for this long has hung. A software driver's steps are slow.
const TIMEOUT: Duration = Duration::from_secs(30);
const SOFTWARE_TIMEOUT: Duration = Duration::from_secs(600);

/// What a device that has not failed makes of some runs.
pub type Evaluated = Result<Vec<ResultList>, Fault>;

pub struct Card {
    pub supervisor: Supervisor<Processor<Gpu>>,
    pub(super) usual_bytes: usize,
    /// The bytes that it makes do with, and until when.
    shortage: Option<(usize, Instant)>,
}

impl Card {
    /// Opens `adapter`, with this many `threads` to copy and hash for it.
    pub fn open(adapter: Adapter, choice: Choice, threads: usize) -> Result<Self, BackendError> {
        let usual_bytes = if adapter.is_discrete() { DISCRETE_BYTES } else { SHARED_BYTES };
        let device = adapter.describe();
        let timeout = if device.software { SOFTWARE_TIMEOUT } else { TIMEOUT };
        let open = move |heartbeat| {
            let mut gpu = Gpu::open(&adapter, heartbeat, usual_bytes)?;
            // A software driver takes long to compile, so there a degree waits for its first run.
            if !adapter.is_software() {
                DEGREES.into_iter().try_for_each(|degree| gpu.test_once(degree))?;
            }
            Ok(Processor::new(gpu))
        };
        let supervisor = Supervisor::new(device, "runs", threads, timeout, open);
        Ok(Self { supervisor: supervisor.opened_for(choice)?, usual_bytes, shortage: None })
    }

    pub(super) fn bytes(&self, now: Instant) -> usize {
        self.shortage.filter(|&(_, until)| now < until).map_or(self.usual_bytes, |(bytes, _)| bytes)
    }

    pub fn start(&self, plan: &Plan, jobs: &[Job]) -> Reply<Evaluated> {
        let (plan, jobs, bytes) = (plan.clone(), jobs.to_vec(), self.bytes(Instant::now()));
        self.supervisor.start(move |processor| {
            processor.machine_mut().set_memory(bytes);
            processor.machine_mut().test_once(plan.parameters().degree as usize)?;
            let evaluated = processor.evaluate(&plan, &jobs);
            processor.machine().check()?;
            match evaluated {
                Err(Fault::Device(why)) => Err(failure(why)),
                evaluated => Ok(evaluated),
            }
        })
    }

    /// No API tells how much memory a GPU has free, so one that runs out tries half for a while.
    pub fn fail(&mut self, error: &BackendError, now: Instant) {
        if *error == BackendError::OutOfMemory {
            self.shortage = Some(((self.bytes(now) / 2).max(LEAST_BYTES), now + SHORTAGE));
        }
        self.supervisor.fail(error, now);
    }

    pub fn release_memory(&mut self, now: Instant) {
        let release = |processor: &mut Processor<Gpu>| processor.machine_mut().release_memory();
        if let Err(error) = self.supervisor.start(release).wait() {
            self.fail(&error, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_memory_halves_it_and_only_for_a_while() {
        let adapter = Adapter::all(Choice::Gpu).unwrap().remove(0);
        let (mut card, now) = (Card::open(adapter, Choice::Gpu, 1).unwrap(), Instant::now());
        card.usual_bytes = 4 * LEAST_BYTES;
        card.fail(&failure("lost"), now);
        assert_eq!(card.bytes(now), 4 * LEAST_BYTES);
        for left in [2, 1, 1] {
            card.fail(&BackendError::OutOfMemory, now);
            assert_eq!(card.bytes(now + SHORTAGE / 2), left * LEAST_BYTES);
        }
        assert_eq!(card.bytes(now + SHORTAGE), 4 * LEAST_BYTES);
    }
}
