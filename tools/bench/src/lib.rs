//! Measures a development network under a load of payments. `docs/performance.md` gives the method.

#![warn(missing_docs)]

pub mod audit;
mod books;
mod clients;
mod command;
mod driver;
mod follower;
mod page;
mod plots;
pub mod programs;
mod real;
pub mod report;
mod run;
mod setup;
mod tables;
mod tracker;
mod trapdoor;
pub mod treasury;
mod usage;
mod workload;

pub use command::Cost;
pub use trapdoor::{Folded, Trapdoor};

use clients::Clients;
use report::{Hardware, Report, Run};
use run::{Load, Testbed};
use setup::Admin;
use std::{collections::BTreeMap, ops::RangeInclusive, time::Duration};
use tacit_client::Address;
use tacit_devnet::{Devnet, Options, Programs};
use tacit_executor::backend::Choice;
use tacit_protocol::BlockNumber;
use tacit_wallet::Home;
use workload::Workload;

/// How many clients a plan may have. Its last run has ten times as many.
pub const CLIENTS: RangeInclusive<u32> = 2 * workload::CIRCLE as u32..=10_000;
/// How many payments a plan may have. Each takes 16 KB of memory.
pub const PAYMENTS: RangeInclusive<u32> = 100..=1_000_000;
/// The runs, in their order.
pub const RUNS: [&str; 13] = [
    "uniform",
    "plain",
    "bundled",
    "batched",
    "short",
    "light",
    "half",
    "merchant",
    "payer",
    "mix",
    "unbuffered",
    "small",
    "large",
];

/// Each ratio, and the runs whose throughputs it divides.
const RATIOS: [(&str, [&str; 2]); 6] = [
    ("bundled_vs_batched", ["bundled", "batched"]),
    ("bundled_vs_plain", ["bundled", "plain"]),
    ("buffered_vs_unbuffered", ["short", "unbuffered"]),
    ("confidential_vs_plain", ["uniform", "plain"]),
    ("hot_vs_uniform", ["merchant", "short"]),
    ("large_vs_small", ["large", "small"]),
];
/// The runs after the first four have a tenth of the payments, but no fewer than this.
const SHORTEST: usize = 1000;
/// The longest wait for any progress.
const TIMEOUT: Duration = Duration::from_secs(90);

/// What to measure.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The network.
    pub network: Options,
    /// Within [`CLIENTS`].
    pub clients: u32,
    /// Within [`PAYMENTS`].
    pub payments: u32,
    /// How many payments to make with real proofs.
    pub real_payments: u32,
    /// Which of the [`RUNS`] to make. None means all.
    pub only: Vec<String>,
}

/// Why the benchmark gave no figures.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The network did not start.
    #[error(transparent)]
    Devnet(#[from] tacit_devnet::Error),
    /// A node gave no useful answer.
    #[error(transparent)]
    Client(#[from] tacit_client::Error),
    /// A payment with a real proof failed.
    #[error(transparent)]
    Wallet(#[from] tacit_wallet::Error),
    /// A development key could not be had.
    #[error(transparent)]
    Keys(#[from] tacit_circuits::keys::CacheError),
    /// The setup no longer draws its secrets as the simulator does.
    #[error("the development seed does not give the development keys")]
    NoTrapdoor,
    /// The chain made no progress.
    #[error("the run stalled: {0}")]
    Stalled(String),
    /// A call entered a block and failed.
    #[error("a call failed in block {0}")]
    Aborted(BlockNumber),
    /// The chain did something that no call asked for.
    #[error("block {0} moved money that the run did not")]
    StrayEvent(BlockNumber),
    /// The chain disagrees with the plain model.
    #[error("the balance of {0} is wrong")]
    WrongBalance(Address),
    /// A command that was being measured failed.
    #[error("{0}")]
    Command(String),
    /// A file or a process could not be made.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A plot could not be drawn.
    #[error("cannot draw the report: {0}")]
    Plot(String),
}

/// Starts a network in the empty `home`, and measures it. The caller stops it.
pub async fn measure(home: &Home, plan: &Plan, tell: impl Fn(&str)) -> Result<Report, Error> {
    let (devnet, programs) = (Devnet::of(home), Programs::beside_this_one()?);
    let start = async |options| Testbed::connect(devnet.up(&programs, options, &tell).await?).await;
    let mut testbed = start(plan.network).await?;
    let executors =
        Vec::from_iter(testbed.network.executors.iter().map(|(_, device)| device.clone()));
    tell("paying with real proofs");
    let real_proofs = real::measure(home, &testbed.nodes[0], plan.real_payments).await?;

    let (mut clients, mut runs) = (Clients::new()?, Vec::new());
    for name in RUNS.into_iter().filter(|name| plan.includes(name)) {
        let Some(load) = plan.load(name, &runs) else { continue };
        let (known, count) =
            (clients.all.len(), plan.clients * if name == "large" { 10 } else { 1 });
        tell(&format!("{name}: {} payments among {count} clients", load.payments));
        clients.grow(count as usize);
        Admin::new(&testbed.nodes[0]).register(&clients, known).await?;

        let is_baseline = name == "unbuffered";
        let is_restarted =
            is_baseline && executors.iter().any(|device| device.backend != Choice::Cpu.name());
        if is_restarted {
            testbed = start(Options { backend: Some(Choice::Cpu), ..plan.network }).await?;
        }
        if is_baseline {
            Admin::new(&testbed.nodes[0]).set_unbuffered(true).await?;
        }
        let run = testbed.run(&clients, load).await?;
        tell(&format!("  {:.0} settled a second; every balance is right", run.settled_per_second));
        runs.push(run);
        if is_baseline {
            Admin::new(&testbed.nodes[0]).set_unbuffered(false).await?;
        }
        if is_restarted {
            testbed = start(Options {
                backend: plan.network.backend.or(Some(Choice::Auto)),
                ..plan.network
            })
            .await?;
        }
    }

    Ok(Report {
        version: 1,
        proofs: report::SIMULATED,
        ratios: ratios(&runs),
        hardware: Hardware::detect(),
        validators: testbed.nodes.len(),
        executors,
        real_proofs,
        runs,
    })
}

fn ratios(runs: &[Run]) -> BTreeMap<&'static str, f64> {
    let ratio = |(name, [ours, theirs]): (_, [&str; 2])| {
        Some((name, throughput(runs, ours)? / throughput(runs, theirs)?))
    };
    let mut ratios = BTreeMap::from_iter(RATIOS.into_iter().filter_map(ratio));
    if let Some(long) = find(runs, "uniform") {
        ratios.insert("paid_vs_settled", long.paid.mean / long.settled.mean);
        let short = find(runs, "short").filter(|short| short.payments < long.payments);
        ratios.extend(
            short.map(|it| ("long_vs_short", long.settled_per_second / it.settled_per_second)),
        );
    }
    ratios
}

/// A plan too small for `short` to be shorter has `uniform` in its place.
fn find<'a>(runs: &'a [Run], name: &str) -> Option<&'a Run> {
    let named = |name| runs.iter().find(|run| run.name == name);
    named(name)
        .or_else(|| named("uniform").filter(|run| name == "short" && run.payments <= SHORTEST))
}

fn throughput(runs: &[Run], name: &str) -> Option<f64> {
    find(runs, name).map(|run| run.settled_per_second)
}

impl Plan {
    fn includes(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|wanted| wanted == name)
    }

    /// The run `name`, unless the `earlier` ones make it needless or leave it no rate to go by.
    fn load(&self, name: &'static str, earlier: &[Run]) -> Option<Load> {
        let all = self.payments as usize;
        let short = (all / 10).max(SHORTEST).min(all);
        let saturating = |workload, payments| Some(Load { name, workload, payments, rate: None });
        // Sizes differ so that runs last about as long, and the drain weighs on them alike.
        let paced = |share: f64| {
            let rate = (throughput(earlier, "uniform")? * share).ceil();
            let payments = (short as f64 * share / 2.0).ceil() as usize;
            Some(Load { name, workload: Workload::Uniform, payments, rate: Some(rate) })
        };
        match name {
            "uniform" => saturating(Workload::Uniform, all),
            "plain" => saturating(Workload::Plain, all.max(4 * short)),
            "bundled" => saturating(Workload::Bundled, all.max(4 * short)),
            "batched" => saturating(Workload::Batched, all.max(4 * short)),
            "short" if find(earlier, name).is_some() => None,
            "short" => saturating(Workload::Uniform, short),
            "unbuffered" => saturating(Workload::Uniform, short / 4),
            "light" => paced(0.1),
            "half" => paced(0.5),
            "merchant" => saturating(Workload::Merchant, short),
            "payer" => saturating(Workload::Payer, short),
            "mix" => saturating(Workload::Mix, short / 2),
            _ => saturating(Workload::Circles, short),
        }
    }
}
