//! One run: set it up, drive it, check every balance, and work out its figures.

use crate::{
    Error,
    books::{Books, OPENING_BALANCE},
    clients::Clients,
    driver::{self, Driven},
    report::{Latency, Phases, Run},
    setup::Admin,
    tracker::Timeline,
    usage::Meter,
    workload::{Order, Workload},
};
use futures::{StreamExt, TryStreamExt, stream};
use std::{iter::repeat_n, ops::RangeInclusive, time::Instant};
use tacit_client::Client;
use tacit_devnet::Network;
use tacit_protocol::BlockNumber;

/// Clients whose balances are read at once.
const CHECKS: usize = 16;

pub struct Load {
    pub name: &'static str,
    pub workload: Workload,
    pub payments: usize,
    pub rate: Option<f64>,
}

/// A network, with a connection to each validator.
pub struct Testbed {
    pub network: Network,
    pub nodes: Vec<Client>,
}

/// When one payment started, was accepted, entered a block, was paid, had its results in a block and
/// was settled. A node's answer can come after the block that it led to.
fn moments(timeline: &Timeline) -> Option<[Instant; 6]> {
    let (admitted, applied) = (timeline.admitted?, timeline.applied?);
    let in_block = admitted.best.max(timeline.start);
    let accepted = timeline.accepted.map_or(in_block, |time| time.min(in_block));
    Some([
        timeline.start,
        accepted,
        in_block,
        admitted.finalized,
        applied.best.max(in_block),
        applied.finalized,
    ])
}

impl Testbed {
    pub async fn connect(network: Network) -> Result<Self, Error> {
        let connect = |url| async move { Client::connect(std::slice::from_ref(url), None).await };
        let nodes = network.validators.iter().map(|validator| connect(&validator.url));
        Ok(Self { nodes: futures::future::try_join_all(nodes).await?, network })
    }

    pub async fn run(&self, clients: &Clients, load: Load) -> Result<Run, Error> {
        let Load { name, workload, payments, rate } = load;
        let mut books = Admin::new(&self.nodes[0]).open_books(clients).await?;
        let count = clients.all.len();
        if workload.is_public() {
            let withdrawal = |owner| Order::Withdraw { owner, amount: OPENING_BALANCE / 2 };
            let calls = books.build(&Vec::from_iter((0..count).map(withdrawal)));
            driver::drive(&self.nodes, clients, &calls, None).await?;
        }
        let max_terms = self.nodes[0].best().await?.overview().await?.max_spendable_terms;
        let calls = books.build(&workload.orders(count, payments, max_terms));

        let payments = calls.iter().map(|call| call.order.payments()).sum();

        let before = self.executor_counts().await?;
        let mut meters = [
            Meter::start(self.network.validators.iter().map(|it| it.process.pid)),
            Meter::start(self.network.executors.iter().map(|(it, _)| it.process.pid)),
            Meter::start([std::process::id()]),
        ];
        let Driven { timelines, resent } = tokio::select! {
            driven = driver::drive(&self.nodes, clients, &calls, rate) => driven?,
            never = Meter::watch(&mut meters) => match never {},
        };
        let [validator, executor, load] = meters.map(|meter| meter.finish(payments));
        let after = self.executor_counts().await?;
        let [terms, cells, micros] =
            [0, 1, 2].map(|at| after[at].saturating_sub(before[at]) as f64);
        self.check(&books).await?;

        let first = timelines.iter().filter_map(|it| Some(it.admitted?.number)).min();
        let last = timelines.iter().filter_map(|it| Some(it.applied?.number)).max();
        let bytes = self.block_bytes(first.unwrap_or(1)..=last.unwrap_or(0)).await?;
        // Each payment of a bundle counts as settled only with the last.
        let timed =
            calls.iter().zip(&timelines).flat_map(|(call, it)| repeat_n(it, call.order.payments()));
        let moments = Vec::from_iter(timed.filter_map(moments));
        let between = |from: usize, to: usize| {
            Latency::of(moments.iter().map(|it| it[to] - it[from]).collect())
        };
        let span = timelines.first().zip(moments.iter().map(|[.., settled]| *settled).max());
        let seconds = span.map_or(0.0, |(first, end)| (end - first.start).as_secs_f64());
        Ok(Run {
            name,
            clients: count,
            payments: moments.len(),
            refreshes: calls.iter().filter(|call| call.order.payments() == 0).count(),
            resent,
            offered_per_second: rate,
            seconds,
            settled_per_second: moments.len() as f64 / seconds,
            paid: between(0, 3),
            settled: between(0, 5),
            phases: Phases {
                screening: between(0, 1).mean,
                ordering: between(1, 2).mean,
                execution: between(2, 4).mean,
                finality: between(4, 5).mean,
            },
            block_bytes_per_payment: bytes as f64 / payments as f64,
            terms_per_result: (cells > 0.0).then(|| terms / cells),
            compute_ms_per_payment: micros / 1000.0 / payments as f64,
            validator,
            executor,
            load,
        })
    }

    /// The first executor's terms, cells and microseconds of computing.
    async fn executor_counts(&self) -> Result<[u64; 3], Error> {
        let status = tacit_executor::status(&self.network.executors[0].0.url).await;
        let status = status.ok_or_else(|| Error::Stalled("an executor has stopped".into()))?;
        Ok([status.terms, status.cells, status.batch_micros])
    }

    async fn check(&self, books: &Books<'_>) -> Result<(), Error> {
        let at = self.nodes[0].finalized().await?;
        let checks = stream::iter(0..books.accounts.len()).map(|client| books.check(&at, client));
        checks.buffer_unordered(CHECKS).try_collect().await
    }

    async fn block_bytes(&self, blocks: RangeInclusive<BlockNumber>) -> Result<usize, Error> {
        let bodies =
            stream::iter(blocks).map(|number| self.nodes[0].extrinsics(number)).buffered(2);
        let add = async |sum, body: Option<std::sync::Arc<[tacit_client::Bytes]>>| {
            Ok(sum
                + body
                    .iter()
                    .flat_map(|all| all.iter())
                    .map(|extrinsic| extrinsic.len())
                    .sum::<usize>())
        };
        Ok(bodies.try_fold(0, add).await?)
    }
}
