//! Payments that go on in the background, and the check that none was lost or doubled.

use crate::{Machine, eventually};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};
use tacit_wallet::{Action, Address, Cause, Memo, Order, Status, Wallet};
use tokio::{runtime::Runtime, task::JoinHandle};

const RING: [&str; 3] = ["alice", "bob", "carol"];
/// So little that every few payments need a refresh.
const FUNDS: u64 = 12;

#[derive(Default)]
struct Progress {
    transfers: AtomicU64,
    issues: AtomicU64,
    is_ending: AtomicBool,
}

/// Alice, Bob and Carol pay each other in a ring with real proofs, while the issuer keeps crediting Carol.
pub struct Load {
    progress: Arc<Progress>,
    streams: [JoinHandle<()>; 2],
    runtime: Runtime,
}

fn amount_of(transfer: u64) -> u64 {
    1 + transfer / 3 % 7
}

/// Repeats an order as a treasurer would, for as long as its outcome is unknown.
async fn send(wallet: &Wallet, id: String, amount: u64, action: Action) {
    let mut stale_reads = 0;
    loop {
        let sent = async {
            let asset = wallet.asset("JPY").await?;
            wallet
                .send(
                    &Order { id: id.parse()?, asset, amount, action: action.clone() },
                    Status::Paid,
                )
                .await
        };
        match sent.await {
            Ok(_) => return,
            Err(error) if error.cause() == Cause::Unknown => eprintln!("{id}: {error}"),
            Err(error @ tacit_wallet::Error::InsufficientFunds { .. }) if stale_reads < 60 => {
                eprintln!("{id}: {error}");
                stale_reads += 1;
            }
            Err(error) => panic!("{id}: {error}"),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

impl Load {
    /// `desk` has the registered wallets of a development network, and its empty asset JPY.
    pub fn start(desk: &Machine) -> Self {
        let (runtime, progress) = (Runtime::new().unwrap(), Arc::<Progress>::default());
        let [issuer, ring @ ..] =
            ["issuer", RING[0], RING[1], RING[2]].map(|name| runtime.block_on(desk.wallet(name)));
        let payees: [Address; 3] = ring.each_ref().map(Wallet::address);
        for (name, payee) in RING.into_iter().zip(payees) {
            runtime.block_on(send(
                &issuer,
                format!("funds-{name}"),
                FUNDS,
                Action::Issue { payee },
            ));
        }

        let (shared, handle) = (progress.clone(), runtime.handle().clone());
        let transfers = runtime.spawn_blocking(move || {
            while !shared.is_ending.load(Relaxed) {
                let number = shared.transfers.load(Relaxed);
                let pay =
                    Action::Pay { payee: payees[(number as usize + 1) % 3], memo: Memo::default() };
                handle.block_on(send(
                    &ring[number as usize % 3],
                    format!("transfer-{number}"),
                    amount_of(number),
                    pay,
                ));
                shared.transfers.fetch_add(1, Relaxed);
            }
        });
        let (shared, handle) = (progress.clone(), runtime.handle().clone());
        let issues = runtime.spawn_blocking(move || {
            while !shared.is_ending.load(Relaxed) {
                let id = format!("issue-{}", shared.issues.load(Relaxed));
                handle.block_on(send(&issuer, id, 1, Action::Issue { payee: payees[2] }));
                shared.issues.fetch_add(1, Relaxed);
            }
        });
        Self { progress, streams: [transfers, issues], runtime }
    }

    /// How many transfers, and how many issues, are paid.
    pub fn paid(&self) -> [u64; 2] {
        [&self.progress.transfers, &self.progress.issues].map(|count| count.load(Relaxed))
    }

    /// Waits until a transfer and an issue that had not begun are paid.
    #[track_caller]
    pub fn goes_on(&self) {
        let before = self.paid();
        eventually("payments go on", || {
            assert!(!self.streams.iter().any(JoinHandle::is_finished), "a payment failed");
            self.paid().into_iter().zip(before).all(|(now, before)| now >= before + 2)
        });
    }

    /// Stops, and checks that the queue drains, each payment has settled once, and every balance is exact.
    /// Others may have issued `extra` to Alice.
    #[track_caller]
    pub fn finish(mut self, desk: &Machine, extra: u64) -> [u64; 2] {
        self.progress.is_ending.store(true, Relaxed);
        eventually("the last payments are paid", || {
            self.streams.iter().all(JoinHandle::is_finished)
        });
        self.streams.iter_mut().for_each(|stream| self.runtime.block_on(stream).unwrap());
        let [transfers, issues] = self.paid();
        let (mut totals, mut entries) =
            ([FUNDS + extra, FUNDS, FUNDS + issues], [1 + extra, 1, 1 + issues]);
        for number in 0..transfers {
            let [payer, payee] = [number, number + 1].map(|at| at as usize % 3);
            totals[payer] -= amount_of(number);
            totals[payee] += amount_of(number);
            [payer, payee].into_iter().for_each(|party| entries[party] += 1);
        }

        self.runtime.block_on(async {
            let client = desk.client().await;
            let (mut ticks, goal) = (client.ticks(), client.best().await.unwrap().block.number + 4);
            let drained = async {
                loop {
                    let at = client.finalized().await.unwrap();
                    if at.block.number > goal && at.overview().await.unwrap().pending_terms == 0 {
                        break;
                    }
                    ticks.next().await;
                }
            };
            tokio::time::timeout(Duration::from_secs(300), drained)
                .await
                .expect("the queue drains");
            for ((name, total), entries) in RING.into_iter().zip(totals).zip(entries) {
                let wallet = desk.wallet(name).await;
                let asset = wallet.asset("JPY").await.unwrap();
                let history = wallet.history(&asset).await.unwrap();
                assert_eq!(wallet.balance(&asset).await.unwrap().total, total, "{name}");
                assert_eq!(
                    history.entries.len() as u64 + history.missing.map_or(0, |it| it.count),
                    entries,
                    "{name}"
                );
                assert!(
                    history.entries.iter().all(|entry| entry.status == Status::Settled),
                    "{name}"
                );
            }
        });
        let assets = desk.run("asset list").ok();
        let asset = assets.as_array().unwrap().iter().find(|asset| asset["name"] == "JPY").unwrap();
        assert_eq!(asset["supply"], totals.iter().sum::<u64>().to_string());
        [transfers, issues]
    }
}

/// A failed test must not wait for payments that can no longer end.
impl Drop for Load {
    fn drop(&mut self) {
        self.progress.is_ending.store(true, Relaxed);
        std::mem::replace(&mut self.runtime, Runtime::new().unwrap()).shutdown_background();
    }
}
