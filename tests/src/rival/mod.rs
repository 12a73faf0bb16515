//! West, a member that does its worst within its rights.
//!
//! It shares its cores with the network that it burdens. So it makes no real proof as it goes, and sends
//! little more than its quota and the nodes' throttle admit.

mod accounts;
mod calls;
mod connections;
mod payer;
mod sender;

pub use accounts::RivalAccounts;

use crate::{FOUNDERS, block_on, eventually};
use calls::Calls;
use futures::{
    FutureExt,
    future::{LocalBoxFuture, join_all, select},
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sender::Sender;
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::Duration,
};
use tacit_client::{Call, Error};
use tacit_protocol::BlockNumber;
use tokio::{
    sync::oneshot,
    time::{MissedTickBehavior, interval},
};

const WEST: &str = "west";
const SLOT: Duration = Duration::from_millis(500);
const SECOND: Duration = Duration::from_secs(1);

type Abuse<'a> = LocalBoxFuture<'a, ()>;

#[derive(Default)]
struct Shared {
    /// For each abuse, in how many rounds it has taken effect.
    tally: Mutex<BTreeMap<String, u64>>,
    is_registrar_resting: AtomicBool,
}

impl Shared {
    /// Starts a `round` every `period`. Each says whether the abuse has taken effect.
    fn repeat<'a>(
        &'a self,
        name: String,
        period: Duration,
        mut round: impl AsyncFnMut() -> Result<bool, Error> + 'a,
    ) -> Abuse<'a> {
        self.tally.lock().unwrap().insert(name.clone(), 0);
        Box::pin(async move {
            let mut rounds = interval(period);
            rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                rounds.tick().await;
                match round().await {
                    Ok(true) => *self.tally.lock().unwrap().get_mut(&name).unwrap() += 1,
                    Ok(false) => {}
                    Err(error) => eprintln!("{name}: {error}"),
                }
            }
        })
    }
}

/// It goes on until it is dropped.
pub struct Rival {
    shared: Arc<Shared>,
    /// Dropping the first ends the second.
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Rival {
    /// `forgery` is a call with a false proof. No run of the rival's gets its bytes, so each stays in the
    /// queue for `run_blocks`.
    pub fn start(accounts: RivalAccounts, forgery: Call, run_blocks: BlockNumber) -> Self {
        let most = getrlimit(Resource::Nofile).maximum;
        setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most }).unwrap();
        let shared = Arc::<Shared>::default();
        let ((stop, stopped), (begin, begun)) = (oneshot::channel::<()>(), mpsc::channel::<()>());
        let own = shared.clone();
        let thread = thread::spawn(move || {
            block_on(async {
                let senders = join_all(FOUNDERS.map(Sender::connect)).await;
                // North's node is also the first choice of the desk's wallets.
                let calls = Calls { sender: &senders[0], accounts: &accounts };
                let mut abuses = call_abuses(&own, calls, run_blocks);
                for (host, sender) in FOUNDERS.into_iter().zip(&senders) {
                    let (calls, forgery) = (Calls { sender, ..calls }, &forgery);
                    let mut last = 0;
                    let round = async move || calls.forge(forgery, &mut last).await;
                    abuses.push(own.repeat(format!("false proofs to {host}"), SLOT, round));
                }
                abuses.extend(connection_abuses(&own, &senders[0]).await);
                begin.send(()).unwrap();
                drop(select(join_all(abuses).boxed_local(), stopped).await);
            });
        });
        begun.recv().expect("the rival starts");
        Self { shared, running: Some((stop, thread)) }
    }

    /// For each abuse, in how many rounds it has taken effect.
    pub fn tally(&self) -> BTreeMap<String, u64> {
        self.shared.tally.lock().unwrap().clone()
    }

    /// Waits until each abuse has taken effect again.
    #[track_caller]
    pub fn goes_on(&self) {
        for (name, before) in self.tally() {
            eventually(&format!("the rival has {name}"), || {
                assert!(!self.running.as_ref().unwrap().1.is_finished(), "the rival failed");
                self.tally()[&name] > before
            });
        }
    }

    /// Leaves the registrar's key to west's own commands, which would otherwise race it for each nonce.
    pub fn rest_registrar(&self) {
        self.shared.is_registrar_resting.store(true, Relaxed);
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        let (stop, thread) = self.running.take().unwrap();
        drop(stop);
        assert!(thread.join().is_ok() || thread::panicking(), "the rival failed");
    }
}

fn call_abuses<'a>(
    shared: &'a Shared,
    calls: Calls<'a>,
    run_blocks: BlockNumber,
) -> Vec<Abuse<'a>> {
    let (mut paid_at, mut sponsored_at, mut motions) = (0u32, 0u32, 0u32);
    let is_resting = &shared.is_registrar_resting;
    let pay = async move || calls.pay(&mut paid_at).await;
    let sponsor = async move || match is_resting.load(Relaxed) {
        true => Ok(false),
        false => calls.sponsor(&mut sponsored_at).await,
    };
    let propose = async move || calls.propose(&mut motions).await;
    let pad = async move || calls.pad().await;
    let queue = async move || calls.queue_runs(run_blocks).await;
    vec![
        shared.repeat("a quota full of transfers".into(), SLOT, pay),
        shared.repeat("a registrar at its limit".into(), SLOT, sponsor),
        shared.repeat("long motions".into(), SECOND, propose),
        shared.repeat("over-long calls refused".into(), 2 * SECOND, pad),
        shared.repeat("a full share of the run queue".into(), SECOND, queue),
    ]
}

async fn connection_abuses<'a>(shared: &'a Shared, sender: &Sender) -> Vec<Abuse<'a>> {
    let mut abuses = Vec::new();
    for host in FOUNDERS.into_iter().filter(|host| *host != WEST) {
        let mut held = Vec::new();
        let round = async move || connections::fill_proxy(host, &mut held).await;
        abuses.push(shared.repeat(format!("idle sockets at {host}'s proxy"), 2 * SECOND, round));
    }
    for (name, address) in connections::ports(&sender.client).await {
        let mut held = Vec::new();
        let round = async move || connections::fill_port(address, &mut held).await;
        abuses.push(shared.repeat(format!("idle sockets at {name}"), 2 * SECOND, round));
    }
    abuses
}
