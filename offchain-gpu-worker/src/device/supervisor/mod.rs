//! Keeping a device on threads of its own, and opening it again after it fails.
//!
//! Any call into a driver can block for good, even the one that closes a device. So the caller makes
//! none: it sends tasks to the device's thread, and stops waiting when that shows no progress.

use super::{BackendError, Choice, DeviceThreads, failure};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};
use tacit_client::depot::Device;

/// The wait before a device is opened again. It doubles with each fault, up to the longest.
const FIRST_DELAY: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(300);
/// Earlier faults are forgotten after this long without one.
const CALM: Duration = Duration::from_secs(600);
/// A thread that hangs keeps its memory, so no more are started while this many do.
const MAX_HUNG: usize = 3;

/// When a device last showed progress.
#[derive(Clone)]
pub struct Heartbeat(Arc<Mutex<Instant>>);

impl Default for Heartbeat {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }
}

impl Heartbeat {
    pub fn beat(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    fn silence(&self) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }
}

/// How some GPUs are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuHealth {
    /// How many have failed and are not yet back.
    pub lost: usize,
    /// Their faults since the start.
    pub faults: u64,
}

impl std::iter::Sum for GpuHealth {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let add = |a: Self, b: Self| Self { lost: a.lost + b.lost, faults: a.faults + b.faults };
        all.fold(Self::default(), add)
    }
}

/// The outcome of a task, once it comes.
pub struct Reply<R> {
    outcome: mpsc::Receiver<Result<R, BackendError>>,
    heartbeat: Heartbeat,
    timeout: Duration,
}

impl<R> Reply<R> {
    fn wait_at_most(&self, longest: Duration) -> Option<Result<R, BackendError>> {
        let left = self.timeout.saturating_sub(self.heartbeat.silence());
        match self.outcome.recv_timeout(left.min(longest)) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Disconnected) => Some(Err(failure("the driver panicked"))),
            Err(RecvTimeoutError::Timeout) => (self.heartbeat.silence() >= self.timeout)
                .then(|| Err(failure(format!("it has hung for {:?}", self.timeout)))),
        }
    }

    /// Waits for as long as the device shows progress.
    pub fn wait(self) -> Result<R, BackendError> {
        loop {
            if let Some(outcome) = self.wait_at_most(self.timeout) {
                return outcome;
            }
        }
    }
}

type Open<T> = Arc<dyn Fn(Heartbeat) -> Result<T, BackendError> + Send + Sync>;
type Task<T> = Box<dyn FnOnce(&mut T) + Send>;

/// The thread that has a device. Dropping this lets it close the device and end.
struct Session<T> {
    tasks: mpsc::Sender<Task<T>>,
    heartbeat: Heartbeat,
}

enum State<T> {
    Opening(Session<T>, Reply<()>),
    Ready(Session<T>),
    /// Until this time.
    Closed(Instant),
}

pub struct Supervisor<T> {
    pub device: Device,
    /// What it is for, in the log.
    work: &'static str,
    open: Open<T>,
    /// How many threads a task can spread over.
    threads: usize,
    timeout: Duration,
    state: State<T>,
    /// It is dropped after `state`, which tells the device to close.
    spawned: DeviceThreads,
    faults: u64,
    /// The latest fault's time, and the delay that followed it.
    last_fault: Option<(Instant, Duration)>,
}

/// Opens the device and runs its tasks. Once it is lost, some of `wgpu`'s calls panic.
fn serve<T>(
    open: impl FnOnce() -> Result<T, BackendError>,
    opened: &mpsc::Sender<Result<(), BackendError>>,
    tasks: mpsc::Receiver<Task<T>>,
) {
    match open() {
        Ok(mut device) => {
            _ = opened.send(Ok(()));
            // Caught here, since closing the device while unwinding could panic again, and abort.
            _ = catch_unwind(AssertUnwindSafe(|| tasks.into_iter().for_each(|it| it(&mut device))));
        }
        Err(error) => _ = opened.send(Err(error)),
    }
}

impl<T: 'static> Supervisor<T> {
    /// `open` must test the device too. One that shows no progress for `timeout` has hung.
    pub fn new(
        device: Device,
        work: &'static str,
        threads: usize,
        timeout: Duration,
        open: impl Fn(Heartbeat) -> Result<T, BackendError> + Send + Sync + 'static,
    ) -> Self {
        let (open, state) = (Arc::new(open), State::Closed(Instant::now()));
        let spawned = DeviceThreads::default();
        Self { device, work, open, threads, timeout, state, spawned, faults: 0, last_fault: None }
    }

    fn spawn(&mut self) -> (Session<T>, Reply<()>) {
        let ((sender, tasks), (opened, outcome)) = (mpsc::channel(), mpsc::channel());
        let (open, threads, heartbeat) = (self.open.clone(), self.threads, Heartbeat::default());
        let session = Session { tasks: sender, heartbeat: heartbeat.clone() };
        let reply = Reply { outcome, heartbeat: heartbeat.clone(), timeout: self.timeout };
        self.spawned.spawn(move || {
            let work = || serve(|| open(heartbeat), &opened, tasks);
            // Scoped, so that this thread is the last of the device's to end.
            let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
            if let Err(error) = builder.build_scoped(|it| it.run(), |pool| pool.install(work)) {
                _ = opened.send(Err(failure(error)));
            }
        });
        (session, reply)
    }

    /// Opens the device for the first time, and waits for that. Only `auto` goes on without it.
    pub fn opened_for(mut self, choice: Choice) -> Result<Self, BackendError> {
        let (session, opened) = self.spawn();
        match opened.wait() {
            Ok(()) => self.state = State::Ready(session),
            Err(error) if choice == Choice::Auto => self.fail(&error, Instant::now()),
            Err(error) => return Err(error),
        }
        Ok(self)
    }

    /// Takes the next step towards having a lost device back. It never waits.
    pub fn refresh(&mut self, now: Instant) {
        self.state = match std::mem::replace(&mut self.state, State::Closed(now)) {
            State::Closed(until) if now >= until && self.spawned.running() < MAX_HUNG => {
                let (session, opened) = self.spawn();
                State::Opening(session, opened)
            }
            State::Opening(session, opened) => match opened.wait_at_most(Duration::ZERO) {
                None => State::Opening(session, opened),
                Some(Ok(())) => {
                    tracing::info!("{} is back for {}", self.device.name, self.work);
                    State::Ready(session)
                }
                Some(Err(error)) => return self.fail(&error, now),
            },
            unchanged => unchanged,
        };
    }

    /// Closes the device for a while.
    pub fn fail(&mut self, error: &BackendError, now: Instant) {
        let delay = match self.last_fault {
            Some((at, delay)) if now < at + CALM => (2 * delay).min(LONGEST_DELAY),
            _ => FIRST_DELAY,
        };
        let (name, work) = (&self.device.name, self.work);
        tracing::warn!("{error}; {work} go on without {name}, which is tried again in {delay:?}");
        (self.state, self.last_fault) = (State::Closed(now + delay), Some((now, delay)));
        self.faults += 1;
    }

    /// Hands `task` to the device's thread. Whoever gets an error from it calls [`Self::fail`].
    pub fn start<R: Send + 'static>(
        &self,
        task: impl FnOnce(&mut T) -> Result<R, BackendError> + Send + 'static,
    ) -> Reply<R> {
        let (sender, outcome) = mpsc::channel();
        let heartbeat = match &self.state {
            State::Ready(session) => {
                _ = session.tasks.send(Box::new(move |device| _ = sender.send(task(device))));
                session.heartbeat.clone()
            }
            _ => {
                _ = sender.send(Err(failure("it is not open")));
                Heartbeat::default()
            }
        };
        heartbeat.beat();
        Reply { outcome, heartbeat, timeout: self.timeout }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready(_))
    }

    pub fn health(&self) -> GpuHealth {
        GpuHealth { lost: (!self.is_ready()).into(), faults: self.faults }
    }
}

#[cfg(test)]
mod tests;
