//! The executor's part in programs.
//!
//! The `depot` takes a queued run's bytes into the `store`, from those whom its `gate` admits. The
//! `run_queue` tracks what each run still lacks. The `worker` hands complete runs of one program to
//! the `device_pool`, which has a `card` for each GPU. `runs` follows the chain and settles what the worker decides. Everything is
//! shared out by `user`.
//!
//! The depot also takes the `messages` of joint runs, which the `assembler` adds up to ordinary runs.

mod assembler;
mod card;
mod depot;
mod device_pool;
mod gate;
pub(crate) mod gpu;
mod messages;
mod run_queue;
mod runs;
pub(crate) mod samples;
pub(crate) mod store;
mod user;
mod worker;

pub use depot::DepotSettings;
pub use device_pool::DevicePool;
pub(crate) use runs::Runs;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here is held across a change that could be left half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
