//! One seeded history of payments for later days, from an ordinary account or a joint one.
//!
//! An amount names its line, and its last digit the line's version, as in the other histories.

use crate::{
    link::{Link, Shared},
    model::VERSIONS,
    network::MAX_LAG,
    setup::{FUNDS, START, complete, scratch},
    vault::{VAULT, owners},
};
use chrono::{DateTime, Days, NaiveDate};
use futures::{FutureExt, future::LocalBoxFuture, task::noop_waker_ref};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    task::Context,
    time::Duration,
};
use tacit_protocol::Amount;
use tacit_wallet::{
    Cause, Change, Error, FileOptions, Home, IdempotencyKey, Keys, LineStatus, Pace, Status, Tz,
    Wallet, format_amount,
};
use tempfile::TempDir;

pub const COVERED: [&str; 7] = [
    "line paid",
    "line cancelled",
    "line missed",
    "line changed",
    "list approved",
    "kill",
    "restore",
];

const ACTIONS: usize = 16;
const HOUR: u64 = 60 * 60 * 1000;
const JUMPS: [u64; 6] = [2, 24, 24, 3 * 24, 9 * 24, 35 * 24];

#[derive(Clone, Copy, Debug)]
enum Action {
    /// Pays the file of this number, with its later lines scheduled.
    Schedule(usize),
    Approve,
    PayDue(Pace),
    Cancel(usize),
    Change(usize, Amount, NaiveDate),
    Rekey,
}

struct Schedules {
    network: Shared,
    folder: TempDir,
    is_joint: bool,
    is_verbose: bool,
    /// The day of each version of each line that anyone has asked for.
    days: RefCell<BTreeMap<Amount, NaiveDate>>,
    /// The lines of each file.
    files: RefCell<Vec<Vec<usize>>>,
    /// The lines that were reported as cancelled, and that nobody has asked for since.
    cancelled: RefCell<BTreeSet<usize>>,
}

fn id(line: usize) -> IdempotencyKey {
    format!("due-{line}").parse().unwrap()
}

fn first_amount(line: usize) -> Amount {
    (line as Amount + 1) * VERSIONS
}

fn day_of(time: u64) -> NaiveDate {
    DateTime::from_timestamp_millis(time as i64).unwrap().date_naive()
}

impl Schedules {
    /// The wallet at one of three devices, in its `generation`th journal.
    fn wallet(&self, device: usize, generation: u32, link: Link) -> Wallet {
        let home = Home::at(self.folder.path().join(format!("{device}-{generation}")));
        home.set_time_zone(Tz::UTC).unwrap();
        let (keys, agent): (&Keys, _) = match self.is_joint {
            true => (&VAULT.keys, Some(owners()[device].clone())),
            false => (&START.alice, None),
        };
        let wallet = Wallet::open_in(&home, "wallet", keys.clone(), agent, link.environment());
        wallet.unwrap().with_timeout(Duration::from_secs(10))
    }

    /// Each payment of `line`, with the day of its block.
    fn payments(&self, line: usize) -> Vec<(Amount, NaiveDate)> {
        let network = self.network.lock();
        let all = network.chain[..network.finals]
            .iter()
            .flat_map(|head| head.paid.iter().map(|&it| (it, day_of(head.time))));
        all.filter(|it| it.0 / VERSIONS == first_amount(line) / VERSIONS).collect()
    }

    async fn schedule(&self, wallet: &Wallet, file: usize) -> Result<(), Error> {
        let row = |&line: &usize| {
            let (amount, payee) = (first_amount(line), START.bob.address());
            format!(
                "{payee},{},EUR,{},{}\n",
                format_amount(amount, 2),
                id(line).as_str(),
                self.days.borrow()[&amount]
            )
        };
        let text = format!(
            "payee,amount,asset,id,date\n{}",
            String::from_iter(self.files.borrow()[file].iter().map(row))
        );
        let options = FileOptions { schedule: true, rest: true, ..FileOptions::default() };
        let mut file = wallet.check_file(text.as_bytes(), options).await?;
        wallet.pay_file(&mut file, Status::Paid, |_, _| {}).await.map_err(|stop| stop.error)
    }

    async fn act(&self, wallet: Wallet, action: Action) -> Result<(), Error> {
        let count = |what| self.network.lock().count(what);
        match action {
            Action::Schedule(file) => self.schedule(&wallet, file).await?,
            Action::Approve => {
                let book = wallet.book().await?;
                for list in book.lists.iter().filter(|it| book.role.may_approve(it)) {
                    wallet.approve_list(list.name, true).await.map(|()| count("list approved"))?;
                }
            }
            Action::PayDue(pace) => {
                wallet.renew_lists().await.and(wallet.pay_due(None, pace).await)?
            }
            Action::Cancel(line) => {
                if wallet.cancel_lines(&[id(line)]).await?[0].status == LineStatus::Cancelled {
                    count("line cancelled");
                    self.cancelled.borrow_mut().insert(line);
                }
            }
            Action::Change(line, amount, day) => {
                let change = Change {
                    amount: Some(format_amount(amount, 2).parse()?),
                    day: Some(day),
                    ..Change::default()
                };
                wallet.change_line(&id(line), &change).await.map(|_| count("line changed"))?;
            }
            Action::Rekey => drop(wallet.rekey().await?),
        }
        Ok(())
    }

    fn choose(&self, rng: &mut ChaCha8Rng) -> Action {
        let (mut files, mut days, today) =
            (self.files.borrow_mut(), self.days.borrow_mut(), day_of(self.network.lock().now));
        let lines = files.concat().len();
        let day =
            |rng: &mut ChaCha8Rng| today + Days::new(*[0, 1, 1, 2, 5, 12].choose(rng).unwrap());
        match if lines == 0 { 0 } else { rng.gen_range(0..100) } {
            0..12 => {
                let new = Vec::from_iter(lines..lines + *[1, 2, 6].choose(rng).unwrap());
                days.extend(new.iter().map(|&line| (first_amount(line), day(rng))));
                files.push(new);
                Action::Schedule(files.len() - 1)
            }
            12..24 => Action::Schedule(rng.gen_range(0..files.len())),
            24..50 if self.is_joint => Action::Approve,
            24..28 => Action::Rekey,
            28..72 => Action::PayDue(*[Pace::Now, Pace::Unattended].choose(rng).unwrap()),
            72..88 => Action::Cancel(rng.gen_range(0..lines.min(3))),
            _ => {
                let line = rng.gen_range(0..lines);
                let amount = first_amount(line) + rng.gen_range(1..VERSIONS);
                let day = day(rng);
                Action::Change(line, amount, *days.entry(amount).or_insert(day))
            }
        }
    }

    /// Runs `commands` side by side for up to this many `steps`, and kills what is left of them.
    fn race(&self, mut commands: Vec<LocalBoxFuture<'_, ()>>, steps: usize, rng: &mut ChaCha8Rng) {
        let mut idle = 0;
        for _ in 0..steps {
            if commands.is_empty() {
                return;
            }
            let (at, requests) = (rng.gen_range(0..commands.len()), self.network.lock().requests);
            if commands[at].poll_unpin(&mut Context::from_waker(noop_waker_ref())).is_ready() {
                drop(commands.remove(at));
            }
            idle = if self.network.lock().requests == requests { idle + 1 } else { 0 };
            if idle > 3 * commands.len() || rng.gen_ratio(1, 60) {
                self.network.lock().tick();
                idle = 0;
            }
        }
        self.network.lock().count("kill");
    }

    fn check_payments(&self) {
        for line in self.files.borrow().concat() {
            let paid = self.payments(line);
            assert!(paid.len() <= 1, "line {line} was paid as {paid:?}");
            assert!(
                paid.iter().all(|(amount, day)| *day >= self.days.borrow()[amount]),
                "{paid:?} is early"
            );
            assert!(
                paid.is_empty() || !self.cancelled.borrow().contains(&line),
                "line {line} was cancelled, and is paid"
            );
        }
    }

    /// With no faults, the senders pay all that is due, and then each wallet's statuses are true.
    fn check_recovery(&self, generations: [u32; 3]) {
        self.network.lock().is_faulty = false;
        let wallets = [0, 1, 2].map(|it| self.wallet(it, generations[it], Link::to(&self.network)));
        for wallet in &wallets {
            self.network.lock().quiesce();
            complete(&self.network, wallet.pay_due(None, Pace::Now)).unwrap();
        }
        self.network.lock().quiesce();
        for wallet in &wallets {
            let book = complete(&self.network, wallet.book()).unwrap();
            for line in book.lists.iter().flat_map(|it| &it.lines) {
                let paid = self.payments((line.amount / VERSIONS - 1) as usize);
                let is_paid = paid.iter().any(|it| it.0 == line.amount);
                assert_eq!(
                    matches!(line.status, LineStatus::Paid | LineStatus::Superseded),
                    is_paid,
                    "{line:?}"
                );
                assert!(!line.status.is_payable(), "{line:?}");
                match line.status {
                    LineStatus::Paid => self.network.lock().count("line paid"),
                    LineStatus::Missed => self.network.lock().count("line missed"),
                    _ => {}
                }
            }
        }
    }
}

/// Returns how often each kind of event happened. It panics where a check fails.
pub fn run(seed: u64, is_verbose: bool) -> BTreeMap<&'static str, u64> {
    let (mut rng, is_joint) = (ChaCha8Rng::seed_from_u64(seed), seed % 3 == 2);
    let mut network =
        [&START.network, &START.with_circle, &VAULT.network][seed as usize % 3].clone();
    (network.rng, network.is_faulty) = (ChaCha8Rng::seed_from_u64(rng.r#gen()), true);
    network.counts.clear();
    let (days, files, cancelled) = Default::default();
    let it = &Schedules {
        network: Shared::new(network),
        folder: scratch(),
        is_joint,
        is_verbose,
        days,
        files,
        cancelled,
    };
    let mut generations = [0; 3];
    for _ in 0..ACTIONS {
        let (action, device) = (it.choose(&mut rng), rng.gen_range(0..3));
        match action {
            Action::Schedule(file) => {
                it.cancelled.borrow_mut().retain(|line| !it.files.borrow()[file].contains(line))
            }
            Action::Change(line, ..) => _ = it.cancelled.borrow_mut().remove(&line),
            _ => {}
        }
        // Another device's service may be at work meanwhile, and a joint account's other owner may agree.
        let other = match action {
            Action::Approve | Action::Cancel(_) if is_joint => action,
            _ => Action::PayDue(Pace::Now),
        };
        let commands =
            [(device, action), ((device + 1) % 3, other)].into_iter().take(rng.gen_range(1..=2));
        let commands = Vec::from_iter(commands.map(|(device, action)| {
            let lag = if rng.gen_ratio(1, 5) { rng.gen_range(1..=MAX_LAG) } else { 0 };
            let wallet =
                it.wallet(device, generations[device], Link { lag, ..Link::to(&it.network) });
            async move {
                let outcome = it.act(wallet, action).await;
                if it.is_verbose {
                    println!(
                        "{}, device {device}: {action:?} gives {outcome:?}",
                        day_of(it.network.lock().now)
                    );
                }
                assert!(
                    outcome.is_ok() || outcome.as_ref().is_err_and(|it| it.cause() != Cause::Fault),
                    "{outcome:?}"
                );
            }
            .boxed_local()
        }));
        let steps = *[100, 400, 5000, 5000].choose(&mut rng).unwrap();
        it.race(commands, rng.gen_range(steps / 4..steps), &mut rng);
        // A call that is still on its way could ask again for a line that is then cancelled.
        if matches!(action, Action::Schedule(_) | Action::Change(..)) {
            it.network.lock().quiesce();
        }
        if rng.gen_ratio(1, 10) {
            it.network.lock().count("restore");
            generations[device] += 1;
        } else if rng.gen_ratio(1, 3) {
            it.network.lock().jump(JUMPS.choose(&mut rng).unwrap() * HOUR);
        }
        it.check_payments();
    }
    assert!(first_amount(it.files.borrow().concat().len()) < FUNDS / 2);
    it.check_recovery(generations);
    it.check_payments();
    std::mem::take(&mut it.network.lock().counts)
}
