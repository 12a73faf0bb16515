//! Measures joint runs, each party a process: what one uploads and holds, and how time grows with rows and parties.

mod parties;
mod workloads;

use crate::{Error, command::Tacit, usage::processor_time};
use futures::future::try_join_all;
use serde::Serialize;
use std::{
    collections::BTreeMap,
    fs,
    time::{Duration, Instant},
};
use tacit_devnet::{Devnet, Options, Programs};
use tacit_executor::backend::Choice;
use tacit_wallet::{Client, Home, Phrase, Wallet};
use workloads::Workload;

const EXECUTORS: u8 = 3;
const ITEMS: [usize; 2] = [10_000, 100_000];
const BANKS: [usize; 2] = [4, 16];
const LOANS: usize = 10_000;

const METHOD: &str = "Uploads are all that a party's process writes, by Linux's count (wchar): its requests to the depots, \
    in base64, and its journal. Its small requests to its node are left out. CPU is that of the parties, the three executors \
    and the node. Each ratio is the growth of a time over that of the work, so 1 is linear. The work of a quote is its rows. \
    That of an exposure is the messages that are read: each party's by every other party and by each executor.";

/// What one run took, from the start of every `tacit program join` until the last has printed its result.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RunCost {
    /// Its program.
    pub program: &'static str,
    /// Its parties. They all run on this machine, so they share its cores.
    pub parties: usize,
    /// The rows of each.
    pub rows: usize,
    /// Its time, much of which is spent waiting for blocks.
    pub seconds: f64,
    /// The processor time of the parties, the executors and the node.
    pub cpu_seconds: f64,
    /// The parties' part of that.
    pub parties_cpu_seconds: f64,
    /// The most that one party wrote.
    pub uploaded_bytes: u64,
    /// The most memory that one party had resident.
    pub peak_bytes: u64,
}

/// The figures. Each run is the one of median time among its rounds.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How they are measured.
    pub method: &'static str,
    /// How often each run was made.
    pub rounds: usize,
    /// `quote`, on fewer rows and on more.
    pub quotes: Vec<RunCost>,
    /// `exposure`, with fewer parties and with more.
    pub exposures: Vec<RunCost>,
    /// How many times the work of the first run the second has, by the program's name.
    pub work_growth: BTreeMap<&'static str, f64>,
    /// By name.
    pub ratios: BTreeMap<&'static str, f64>,
}

/// How often a party's messages are read, over all parties.
fn readings(parties: usize) -> f64 {
    (parties * (parties - 1 + usize::from(EXECUTORS))) as f64
}

struct Testbed<'a> {
    tacit: Tacit<'a>,
    /// The node's process and the executors'.
    servers: Vec<u32>,
    /// Each after its name.
    wallets: Vec<(String, Wallet)>,
}

async fn enrol(home: &Home, client: &Client, count: usize) -> Result<Vec<(String, Wallet)>, Error> {
    let mut wallets = Vec::new();
    for name in (0..count).map(|number| format!("party-{number}")) {
        let keys = home.create_wallet(&name, &Phrase::generate(), "")?.unlock("")?;
        let wallet = Wallet::open(home, &name, keys, client.clone())?;
        wallets.push((name, wallet));
    }
    try_join_all(wallets.iter().map(|(_, wallet)| wallet.register())).await?;
    Ok(wallets)
}

impl Testbed<'_> {
    fn servers_time(&self) -> Result<Duration, Error> {
        let time = self.servers.iter().copied().map(processor_time).sum::<Option<Duration>>();
        time.ok_or_else(|| Error::Command("a server has stopped, or this is not Linux".into()))
    }

    async fn run(&self, workload: &Workload) -> Result<RunCost, Error> {
        let (mut roles, mut names) = (Vec::new(), Vec::new());
        for ((role, file), (name, wallet)) in workload.files.iter().zip(&self.wallets) {
            fs::write(self.tacit.1.path().join(format!("{name}.csv")), file)?;
            roles.push((String::from(*role), wallet.address()));
            names.push(name.as_str());
        }
        let id = self.wallets[0].1.propose_run(workload.program, &roles).await?.id().to_string();

        let (before, start) = (self.servers_time()?, Instant::now());
        let all =
            try_join_all(names.iter().map(|name| parties::join(self.tacit, name, &id))).await?;
        let (seconds, servers) = (start.elapsed().as_secs_f64(), self.servers_time()? - before);
        all.iter().try_for_each(|party| workload.check(&party.outputs))?;
        let parties_time: Duration = all.iter().map(|party| party.processor_time).sum();
        Ok(RunCost {
            program: workload.program,
            parties: all.len(),
            rows: workload.rows,
            seconds,
            cpu_seconds: (parties_time + servers).as_secs_f64(),
            parties_cpu_seconds: parties_time.as_secs_f64(),
            uploaded_bytes: all.iter().map(|party| party.written_bytes).fold(0, u64::max),
            peak_bytes: all.iter().map(|party| party.peak_bytes).fold(0, u64::max),
        })
    }

    async fn median(&self, workload: &Workload, rounds: usize) -> Result<RunCost, Error> {
        let mut costs = Vec::new();
        for _ in 0..rounds {
            costs.push(self.run(workload).await?);
        }
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(costs[rounds / 2])
    }
}

/// Starts a network in the empty `home`, and makes each run in one or more `rounds`. The caller stops it.
pub async fn measure(home: &Home, rounds: usize, tell: impl Fn(&str)) -> Result<Report, Error> {
    // A GPU's time would be missing from the processor's.
    let options =
        Options { executors: Some(EXECUTORS), backend: Some(Choice::Cpu), ..Options::default() };
    let programs = Programs::beside_this_one()?;
    let network = Devnet::of(home).up(&programs, options, &tell).await?;
    let servers = network.validators.iter().chain(network.executors.iter().map(|it| &it.0));
    tell(&format!("registering {} parties", BANKS[1]));
    let testbed = Testbed {
        tacit: Tacit(&programs, home),
        servers: servers.map(|server| server.process.pid).collect(),
        wallets: enrol(home, &home.connect(&[]).await?, BANKS[1]).await?,
    };

    let (mut quotes, mut exposures) = (Vec::new(), Vec::new());
    for items in ITEMS {
        tell(&format!("quote, on {items} items"));
        quotes.push(testbed.median(&Workload::quote(items), rounds).await?);
    }
    for banks in BANKS {
        tell(&format!("exposure, of {banks} banks"));
        exposures.push(testbed.median(&Workload::exposure(banks, LOANS), rounds).await?);
    }

    let (rows, read) = (ITEMS[1] as f64 / ITEMS[0] as f64, readings(BANKS[1]) / readings(BANKS[0]));
    let ratios = BTreeMap::from([
        ("rows_seconds_vs_work", quotes[1].seconds / quotes[0].seconds / rows),
        ("rows_cpu_vs_work", quotes[1].cpu_seconds / quotes[0].cpu_seconds / rows),
        ("parties_seconds_vs_work", exposures[1].seconds / exposures[0].seconds / read),
        ("parties_cpu_vs_work", exposures[1].cpu_seconds / exposures[0].cpu_seconds / read),
    ]);
    let work_growth = BTreeMap::from([("quote", rows), ("exposure", read)]);
    Ok(Report { method: METHOD, rounds, quotes, exposures, work_growth, ratios })
}
