//! Threads that must end before the process does, unless they hang.

use std::{
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Dropping this waits for them, because a process that exits while one is closing a device crashes
/// in NVIDIA's driver. Their owner must first tell them to end.
#[derive(Default)]
pub struct DeviceThreads(Vec<JoinHandle<()>>);

impl DeviceThreads {
    pub fn spawn(&mut self, work: impl FnOnce() + Send + 'static) {
        self.0.push(thread::spawn(work));
    }

    /// How many have not ended.
    pub fn running(&mut self) -> usize {
        self.0.extract_if(.., |thread| thread.is_finished()).for_each(|thread| _ = thread.join());
        self.0.len()
    }
}

impl Drop for DeviceThreads {
    fn drop(&mut self) {
        let start = Instant::now();
        while self.running() > 0 && start.elapsed() < LONGEST_WAIT {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
