//! All the devices that evaluate programs, and which of them gets a batch.

use super::{
    card::{Card, Evaluated},
    samples,
};
use crate::{
    backend::{BackendError, Choice, Device, cpu},
    device::{Adapter, GpuHealth, Picks, failure},
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};
use tacit_programs::{
    Plan,
    execution::{Cpu, Fault, Job, MemoryStore, Processor},
};

/// The numbers of ciphertexts in a column at which `auto` compares the GPUs with the CPU.
const MEASURED_SIZES: [usize; 4] = [1, 4, 16, 64];
/// GPUs give back their memory after this long without a batch.
const IDLE: Duration = Duration::from_secs(5);

/// The devices that evaluate programs.
pub struct DevicePool {
    pub(crate) cards: Vec<Card>,
    /// By ring degree. The GPUs get all of a degree that has none. None until they are measured.
    pub(super) picks: Option<BTreeMap<u32, Picks>>,
    /// When the GPUs last had a batch, unless they have given back its memory.
    last_used: Option<Instant>,
    cpu: Processor<Cpu>,
    pub(super) threads: ThreadPool,
}

impl DevicePool {
    /// Opens every GPU that `choice` allows.
    pub fn start(choice: Choice) -> Result<Self, BackendError> {
        // One core is left to payments.
        let threads = std::thread::available_parallelism().map_or(1, usize::from) - 1;
        let adapters = Adapter::all(choice)?;
        let share = (threads / adapters.len().max(1)).max(1);
        let cards = adapters.into_iter().map(|adapter| Card::open(adapter, choice, share));
        let mut device_pool = Self::of(cards.collect::<Result<_, _>>()?, threads);
        device_pool.picks.take_if(|_| choice == Choice::Auto);
        device_pool.refresh(Instant::now());
        Ok(device_pool)
    }

    pub(crate) fn of(cards: Vec<Card>, threads: usize) -> Self {
        let threads = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
        let (picks, threads) = (Some(BTreeMap::new()), threads.expect("threads can start"));
        Self { cards, picks, last_used: None, cpu: Processor::new(Cpu), threads }
    }

    fn ready(&self) -> impl Iterator<Item = &Card> {
        self.cards.iter().filter(|card| card.supervisor.is_ready())
    }

    /// The GPUs that are in use, or else the CPU.
    pub fn devices(&self) -> Vec<Device> {
        let gpus = Vec::from_iter(self.ready().map(|card| card.supervisor.device.clone()));
        if gpus.is_empty() { vec![self.threads.install(cpu::device)] } else { gpus }
    }

    pub(crate) fn health(&self) -> GpuHealth {
        self.cards.iter().map(|card| card.supervisor.health()).sum()
    }

    /// Tries to get lost GPUs back, measures them once one is open, and frees idle memory.
    pub(super) fn refresh(&mut self, now: Instant) {
        self.cards.iter_mut().for_each(|card| card.supervisor.refresh(now));
        if self.picks.is_none() && self.ready().next().is_some() {
            // A GPU that fails meanwhile is logged, and measured when it is back.
            self.picks = self.measure().ok();
            if self.picks.as_ref().is_some_and(|picks| !picks.values().any(Picks::is_ever_gpu)) {
                self.cards.clear();
            }
        }
        if self.last_used.take_if(|&mut last| now >= last + IDLE).is_some() {
            let ready = self.cards.iter_mut().filter(|card| card.supervisor.is_ready());
            ready.for_each(|card| card.release_memory(now));
        }
    }

    fn measure(&mut self) -> Result<BTreeMap<u32, Picks>, Fault> {
        let measure = |plan: Plan| {
            let job = MemoryStore::default().job(&plan, &samples::full_run(&plan, 0))?;
            let sample = |size| vec![job.clone(); size];
            let picks = Picks::measure(&MEASURED_SIZES, sample, |jobs, is_gpu| {
                if is_gpu { self.on_gpus(&plan, jobs) } else { self.on_cpu(&plan, jobs) }.map(drop)
            })?;
            let degree = plan.parameters().degree;
            tracing::info!("picked for runs at N = {degree}: {}", picks.describe("ciphertexts"));
            Ok((degree, picks))
        };
        [samples::product(), samples::interest()].into_iter().map(measure).collect()
    }

    /// Evaluates `jobs`. It fails if any is malformed, and [`Job::check`] then tells which.
    pub fn evaluate(&mut self, plan: &Plan, jobs: &[Job]) -> Evaluated {
        let size = jobs.iter().map(Job::chunks).sum();
        let picks = self.picks.as_ref().map(|picks| picks.get(&plan.parameters().degree));
        let is_picked = picks.is_some_and(|picks| picks.is_none_or(|picks| picks.is_gpu(size)));
        while is_picked && self.ready().next().is_some() {
            match self.on_gpus(plan, jobs) {
                Err(Fault::Device(_)) => {}
                evaluated => return evaluated,
            }
        }
        self.on_cpu(plan, jobs)
    }

    fn on_cpu(&mut self, plan: &Plan, jobs: &[Job]) -> Evaluated {
        self.threads.install(|| self.cpu.evaluate(plan, jobs))
    }

    /// Evaluates `jobs` in equal shares on the GPUs that are open, and closes any that fails.
    pub(crate) fn on_gpus(&mut self, plan: &Plan, jobs: &[Job]) -> Evaluated {
        let ready = Vec::from_iter(self.cards.iter_mut().filter(|card| card.supervisor.is_ready()));
        if ready.is_empty() {
            return Err(failure("none is open").into());
        }
        let shares = jobs.chunks(jobs.len().div_ceil(ready.len()).max(1));
        let started = ready.into_iter().zip(shares).map(|(card, share)| {
            let reply = card.start(plan, share);
            (card, share, reply)
        });
        let mut outcomes = Vec::new();
        for (card, share, reply) in Vec::from_iter(started) {
            let is_sound =
                || self.threads.install(|| share.iter().all(|it| it.check(plan).is_ok()));
            let outcome = match reply.wait() {
                Ok(Err(Fault::Malformed)) if is_sound() => Err(failure("it refused sound bytes")),
                outcome => outcome,
            };
            outcomes.push(outcome.inspect_err(|error| card.fail(error, Instant::now())));
        }
        self.last_used = Some(Instant::now());
        let evaluated = outcomes.into_iter().map(|outcome| outcome?);
        Ok(evaluated.collect::<Result<Vec<_>, _>>()?.concat())
    }
}
