//! One seeded history: users' actions, with their commands' steps and the network's in any order between them.

use crate::{
    commands::Command,
    files::List,
    link::{Link, Shared},
    model::{JournalId, Model, VERSIONS},
    network::MAX_LAG,
    observer::choices,
    setup::{Start, complete, scratch},
};
use futures::{FutureExt, future::LocalBoxFuture, task::noop_waker_ref};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{
    cell::RefCell,
    collections::BTreeMap,
    fmt::Display,
    fs,
    rc::Rc,
    task::{Context, Poll},
    time::Duration,
};
use tacit_protocol::Amount;
use tacit_wallet::{Action, Home, IdOrigin, Keys, Memo, Order, Status, Wallet};
use tempfile::TempDir;

const ACTIONS: usize = 14;
const HOUR: u64 = 60 * 60 * 1000;
const JUMPS: [u64; 5] = [2 * HOUR, 8 * 24 * HOUR, 28 * 24 * HOUR, 31 * 24 * HOUR, 95 * 24 * HOUR];
const TIMEOUT: Duration = Duration::from_secs(6);
const WALLET: &str = "wallet";

#[derive(Clone)]
struct Device {
    journal: JournalId,
    keys: Keys,
    agent: Option<Keys>,
    is_on_pruned_node: bool,
    /// How many milliseconds its clock is ahead.
    skew: i64,
}

struct Running {
    name: String,
    work: LocalBoxFuture<'static, String>,
    link: Link,
    journal: JournalId,
    /// The model's sequence number when it began.
    number: u64,
    /// The amounts that it is to pay.
    ordered: Vec<Amount>,
}

/// A single payment that a user may come back to.
#[derive(Clone)]
enum Single {
    Order(Order),
    /// Of the received payment with this ID on chain, and this amount.
    Return(String, Amount),
}

pub struct History<'a> {
    start: &'a Start,
    rng: ChaCha8Rng,
    is_verbose: bool,
    has_circle: bool,
    folder: TempDir,
    network: Shared,
    model: Rc<RefCell<Model>>,
    /// Alice's own two, and her delegate's.
    devices: [Device; 3],
    journals: JournalId,
    /// A journal that was copied, with the device that had it.
    backup: Option<(usize, JournalId)>,
    running: Vec<Running>,
    singles: Vec<(Single, usize)>,
    list: List,
}

impl<'a> History<'a> {
    pub fn new(start: &'a Start, seed: u64, is_verbose: bool) -> Self {
        let (mut rng, has_circle) = (ChaCha8Rng::seed_from_u64(seed), seed % 2 == 1);
        let mut network = if has_circle { &start.with_circle } else { &start.network }.clone();
        (network.rng, network.is_faulty) = (ChaCha8Rng::seed_from_u64(rng.r#gen()), true);
        let devices = [
            (0, &start.alice, None),
            (1, &start.alice, None),
            (2, &start.copy, Some(&start.carol)),
        ];
        let devices = devices.map(|(journal, keys, agent)| Device {
            journal,
            keys: keys.clone(),
            agent: agent.cloned(),
            is_on_pruned_node: rng.gen_ratio(1, 3),
            skew: *[0, 0, 0, 3, -3, 40 * 24, -40 * 24].choose(&mut rng).unwrap() * HOUR as i64,
        });
        Self {
            start,
            rng,
            is_verbose,
            has_circle,
            folder: scratch(),
            network: Shared::new(network),
            model: Rc::default(),
            devices,
            journals: 3,
            backup: None,
            running: Vec::new(),
            singles: Vec::new(),
            list: List::default(),
        }
    }

    /// Returns how often each kind of event happened. It panics where a check fails.
    pub fn run(mut self) -> BTreeMap<&'static str, u64> {
        for _ in 0..ACTIONS {
            self.act();
            // A command takes some hundred steps, so the next action may come at any point of it, or after it.
            let most = *[30, 150, 600, 3000].choose(&mut self.rng).unwrap();
            let steps = self.rng.gen_range(0..most);
            self.advance(steps);
            if !self.running.is_empty() && self.rng.gen_ratio(1, 2) {
                let victim = self.rng.gen_range(0..self.running.len());
                self.network.lock().count("kill");
                self.end(victim, "killed");
            }
        }
        self.kill(|_| true);
        self.network.lock().quiesce();
        self.model.borrow_mut().check(&self.network.lock());
        self.check_recovery();
        std::mem::take(&mut self.network.lock().counts)
    }

    fn log(&self, event: impl Display) {
        if self.is_verbose {
            let network = self.network.lock();
            println!(
                "block {}, paid {:?}: {event}",
                network.best().block.number,
                Vec::from_iter(network.admitted())
            );
        }
    }

    fn act(&mut self) {
        let device = self.rng.gen_range(0..self.devices.len());
        match self.rng.gen_range(0..100) {
            0..18 => self.order_new(device),
            18..36 => self.order_again(device),
            36..41 => self.cancel(),
            41..48 => self.order_and_give_up(device),
            48..52 => self.look_up(),
            52..57 => self.receive(device),
            57..74 => self.pay_list(device),
            74..78 => self.next_month(device),
            78..83 => self.rekey(),
            83..86 => self.back_up(device),
            86..91 => self.restore(device),
            _ => {
                let millis = *JUMPS.choose(&mut self.rng).unwrap();
                self.log(format_args!("{} hours pass", millis / HOUR));
                self.network.lock().jump(millis);
            }
        }
    }

    /// Takes up to `steps` of the running commands, with blocks between.
    fn advance(&mut self, steps: usize) {
        let mut idle = 0;
        for _ in 0..steps {
            if self.running.is_empty() {
                return;
            }
            let (at, requests) =
                (self.rng.gen_range(0..self.running.len()), self.network.lock().requests);
            let Running { work, link, ordered, .. } = &mut self.running[at];
            let step = work.poll_unpin(&mut Context::from_waker(noop_waker_ref()));
            self.model
                .borrow_mut()
                .check_submitted(ordered, &std::mem::take(&mut *link.submitted.lock().unwrap()));
            if let Poll::Ready(outcome) = step {
                self.end(at, &outcome);
            }
            idle = if self.network.lock().requests == requests { idle + 1 } else { 0 };
            if idle > 3 * self.running.len() || self.rng.gen_ratio(1, 60) {
                self.network.lock().tick();
                idle = 0;
            }
        }
    }

    fn end(&mut self, at: usize, outcome: &str) {
        let Running { name, .. } = self.running.remove(at);
        self.log(format_args!("{name} ends: {outcome}"));
    }

    fn kill(&mut self, is_victim: impl Fn(&Running) -> bool) {
        while let Some(at) = self.running.iter().position(&is_victim) {
            self.end(at, "killed");
        }
    }

    fn home(&self, journal: JournalId) -> Home {
        Home::at(self.folder.path().join(journal.to_string()))
    }

    fn command(&self, Device { journal, keys, agent, .. }: Device, link: Link) -> Command {
        let wallet =
            Wallet::open_in(&self.home(journal), WALLET, keys, agent, link.environment()).unwrap();
        let (asset, model) = (self.start.asset.clone(), self.model.clone());
        Command { wallet: wallet.with_timeout(TIMEOUT), link, journal, asset, model }
    }

    fn spawn(
        &mut self,
        device: usize,
        what: impl Display,
        ordered: Vec<Amount>,
        work: impl AsyncFnOnce(Command) -> String + 'static,
    ) {
        self.spawn_on(self.devices[device].clone(), what, ordered, work);
    }

    fn spawn_on(
        &mut self,
        device: Device,
        what: impl Display,
        ordered: Vec<Amount>,
        work: impl AsyncFnOnce(Command) -> String + 'static,
    ) {
        let (journal, is_pruned) =
            (device.journal, device.is_on_pruned_node && self.rng.gen_ratio(9, 10));
        let lag = if self.rng.gen_ratio(1, 5) { self.rng.gen_range(1..=MAX_LAG) } else { 0 };
        let (skew, lines) = (device.skew, ordered.clone());
        let link = Link { is_pruned, lag, skew, lines, ..Link::to(&self.network) };
        let (command, number) =
            (self.command(device, link.clone()), self.model.borrow_mut().begin());
        let name = format!("#{number} {what} in journal {journal}");
        self.log(format_args!(
            "{name} begins, pruned: {is_pruned}, lag: {lag}, skew: {}",
            link.skew
        ));
        self.running.push(Running {
            name,
            work: async move { work(command).await }.boxed_local(),
            link,
            journal,
            number,
            ordered,
        });
    }

    fn order(&mut self, amount: Amount) -> Order {
        let (number, payee) = (amount / VERSIONS, self.start.bob.address());
        let pay = Action::Pay { payee, memo: Memo::new(&format!("single-{number}"), "").unwrap() };
        let action = [pay.clone(), pay.clone(), pay, Action::Deposit, Action::Withdraw]
            .choose(&mut self.rng)
            .unwrap()
            .clone();
        Order {
            id: format!("id-{number}").parse().unwrap(),
            asset: self.start.asset.clone(),
            amount,
            action,
        }
    }

    fn send(&mut self, device: usize, single: Single, origin: IdOrigin) {
        let until = *[Status::Submitted, Status::Paid, Status::Paid, Status::Settled]
            .choose(&mut self.rng)
            .unwrap();
        match single {
            Single::Order(order) => {
                let what = format!("order of {} until {until}", order.amount);
                self.spawn(device, what, vec![order.amount], async move |it| {
                    it.send(order, until, origin).await
                });
            }
            Single::Return(id, amount) => {
                let what = format!("return of {amount} until {until}");
                self.spawn(device, what, vec![amount], async move |it| {
                    it.send_back(&id, until).await
                });
            }
        }
    }

    fn order_new(&mut self, device: usize) {
        let amount = self.model.borrow_mut().intend();
        let (order, origin) =
            (Single::Order(self.order(amount)), IdOrigin::new(false, self.rng.gen_ratio(1, 3)));
        self.singles.push((order.clone(), device));
        self.send(device, order, origin);
    }

    /// A recent single payment, and the device that first ordered it.
    fn pick(&mut self) -> Option<(Single, usize)> {
        self.singles[self.singles.len().saturating_sub(3)..].choose(&mut self.rng).cloned()
    }

    /// Repeats an order, now and then with another amount under its ID.
    fn order_again(&mut self, device: usize) {
        let Some((mut single, first)) = self.pick() else { return self.order_new(device) };
        if let Single::Order(order) = &mut single
            && self.rng.gen_ratio(1, 6)
        {
            order.amount += 1;
        }
        let device = if self.rng.r#gen() { device } else { first };
        self.send(device, single, IdOrigin::Given);
    }

    fn cancel(&mut self) {
        let Some((single, device)) = self.singles.last().cloned() else { return };
        let (id, amount) = match single {
            Single::Order(order) => (order.id.as_str().to_owned(), order.amount),
            Single::Return(id, amount) => (id, amount),
        };
        self.spawn(device, format_args!("cancel of {amount}"), Vec::new(), async move |it| {
            it.cancel(&id, amount).await
        });
    }

    /// Most payments are paid before their user can cancel. This one is cancelled just as it leaves.
    fn order_and_give_up(&mut self, device: usize) {
        self.order_new(device);
        let (number, submissions) =
            (self.running.last().unwrap().number, self.network.lock().submissions);
        let is_running = |it: &Running| it.number == number;
        while self.running.iter().any(is_running) && self.network.lock().submissions == submissions
        {
            self.advance(10);
        }
        self.kill(is_running);
        self.network.lock().lose_call();
        self.cancel();
    }

    fn look_up(&mut self) {
        let Some((Single::Order(order), device)) = self.pick() else { return };
        let oldest_running = self.running.iter().map(|it| it.number).min();
        let number = oldest_running.unwrap_or_else(|| self.model.borrow_mut().begin());
        self.spawn(
            device,
            format_args!("look-up of {}", order.amount),
            Vec::new(),
            async move |it| it.look_up(order.id.as_str(), number).await,
        );
    }

    /// Runs `work` at `device`, alone and without faults.
    fn undisturbed<T>(&self, device: Device, work: impl AsyncFnOnce(Command) -> T) -> T {
        let was_faulty = std::mem::replace(&mut self.network.lock().is_faulty, false);
        let result = complete(&self.network, work(self.command(device, Link::to(&self.network))));
        self.network.lock().is_faulty = was_faulty;
        result
    }

    fn new_device(&mut self, keys: &Keys) -> Device {
        self.journals += 1;
        Device {
            journal: self.journals,
            keys: keys.clone(),
            agent: None,
            is_on_pruned_node: false,
            skew: 0,
        }
    }

    /// Bob pays Alice, who sends it back.
    fn receive(&mut self, device: usize) {
        let bob = self.new_device(&self.start.bob);
        let amount = self.model.borrow_mut().intend();
        let action = Action::Pay { payee: self.start.alice.address(), memo: Memo::default() };
        let order = Order { action, ..self.order(amount) };
        let options =
            tacit_wallet::SendOptions { id_origin: IdOrigin::Random, ..Default::default() };
        let sent = self.undisturbed(bob, async |it| {
            it.wallet.send_with(&order, Status::Paid, options).await.unwrap()
        });
        let single = Single::Return(sent.entry.chain_id(), amount);
        self.singles.push((single.clone(), device));
        self.send(device, single, IdOrigin::Given);
    }

    /// Ends all paying of the list. No wallet can know of a line that another device sends at the same moment under
    /// another ID, so a user changes a list or its name only between runs.
    fn stop_list(&mut self) {
        let amounts = self.list.amounts();
        self.kill(|it| it.ordered.iter().any(|amount| amounts.contains(amount)));
        self.network.lock().quiesce();
    }

    fn pay_list(&mut self, device: usize) {
        if self.list.amounts().is_empty() {
            // Four lines or more go in a bundle, and ten in a large one.
            (0..*[1, 2, 3, 4, 5, 6, 11].choose(&mut self.rng).unwrap())
                .for_each(|_| self.list.add_line(&mut self.model.borrow_mut(), &mut self.rng));
        } else if self.rng.gen_ratio(1, 4) {
            self.stop_list();
            self.list.mend(&mut self.model.borrow_mut(), &mut self.rng);
        }
        let is_paid =
            |amount| !self.model.borrow_mut().paying(amount, self.network.lock().paid()).is_empty();
        let forgets_name = self.list.month > 0
            && self.list.monthly().into_iter().any(is_paid)
            && self.rng.gen_ratio(1, 3);
        if forgets_name {
            self.stop_list();
        }
        let (list, name) = (self.list.clone(), self.list.name().filter(|_| !forgets_name));
        let (text, what) =
            (list.save(self.start.bob.address(), &mut self.rng), format!("{list:?} as {name:?}"));
        if self.has_circle && choices(&list.amounts()).is_some() && self.rng.gen_ratio(2, 3) {
            let (bob, absent) = (self.new_device(&self.start.bob), self.start.carol.address());
            // It counts as paying the list, so that it stops with that.
            self.spawn_on(bob, "Bob's part in a cycle", list.amounts(), async move |it| {
                it.clear(None, absent).await
            });
            self.spawn(
                device,
                format_args!("clearing of {what}"),
                list.amounts(),
                async move |it| it.clear(Some((list, text, name)), absent).await,
            );
            // A cycle takes many more steps than a payment.
            let steps = self.rng.gen_range(0..4000);
            self.advance(steps);
        } else {
            self.spawn(device, what, list.amounts(), async move |it| {
                it.pay_list(list, text, name).await
            });
        }
        if forgets_name {
            self.advance(3000);
            self.stop_list();
        }
    }

    fn next_month(&mut self, device: usize) {
        self.stop_list();
        self.network.lock().jump(*JUMPS.choose(&mut self.rng).unwrap());
        let (monthly, text) =
            (self.list.monthly(), self.list.save(self.start.bob.address(), &mut self.rng));
        let was_paid = self.network.lock().paid().any(|paid| monthly.contains(&paid));
        monthly
            .into_iter()
            .for_each(|amount| self.model.borrow_mut().renew(&self.network.lock(), amount));
        self.list.month += 1;
        self.spawn(device, "check of next month's list", Vec::new(), async move |it| {
            it.check_next_month(text, was_paid).await
        });
        self.advance(3000);
        self.kill(|it| it.name.contains("next month"));
    }

    /// Half the time, the delegate's copy is left behind.
    fn rekey(&mut self) {
        if self.rng.r#gen() {
            let rekey = async |it: Command| {
                it.wallet
                    .rekey()
                    .await
                    .map_or_else(|error| it.expect(error), |epoch| format!("epoch {epoch}"))
            };
            return self.spawn(0, "rekey", Vec::new(), rekey);
        }
        let owner = self.new_device(&self.start.alice);
        let copy = self.undisturbed(owner, async |it| {
            it.wallet.rekey().await.and(it.wallet.viewing_keys().await)
        });
        self.devices[2].keys = copy.unwrap();
        self.network.lock().count("rekeyed");
        self.log("rekeyed, with a new copy");
    }

    fn copy_journal(&mut self, from: JournalId) -> JournalId {
        self.journals += 1;
        let [from, to] =
            [from, self.journals].map(|journal| self.home(journal).wallet_folder(WALLET).unwrap());
        fs::create_dir_all(&to).unwrap();
        for file in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
            if file.path().extension().is_some_and(|it| it == "sqlite") {
                fs::copy(file.path(), to.join(file.file_name())).unwrap();
            }
        }
        self.journals
    }

    fn back_up(&mut self, device: usize) {
        self.backup = Some((device, self.copy_journal(self.devices[device].journal)));
    }

    /// A device is lost, and replaced from a backup or from its keys alone.
    fn restore(&mut self, device: usize) {
        self.journals += 1;
        let (device, journal) = self.backup.take().unwrap_or((device, self.journals));
        let lost = std::mem::replace(&mut self.devices[device].journal, journal);
        self.kill(|it| it.journal == lost);
        self.network.lock().count("restore");
        self.log(format_args!("journal {journal} replaces {lost}"));
    }

    /// With an archive node and no faults, one of the owner's devices knows exactly what the chain has paid.
    fn check_recovery(&mut self) {
        let device = self.devices[self.rng.gen_range(0..2)].clone();
        let history =
            self.undisturbed(device, async |it| it.wallet.history(&it.asset).await.unwrap());
        let own =
            history.entries.iter().rev().filter(|it| {
                it.key.sender == self.start.alice.address() && it.status >= Status::Paid
            });
        assert_eq!(history.missing, None);
        // A history does not keep the order of the payments within a bundle.
        let (own, network) = (Vec::from_iter(own), self.network.lock());
        let mut paid = network.paid();
        for together in own.chunk_by(|a, b| a.place == b.place) {
            let mut amounts = [
                Vec::from_iter(together.iter().map(|it| it.amount)),
                paid.by_ref().take(together.len()).collect(),
            ];
            amounts.iter_mut().for_each(|it| it.sort());
            assert_eq!(amounts[0], amounts[1]);
        }
        assert_eq!(paid.next(), None);
    }
}
