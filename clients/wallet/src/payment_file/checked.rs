//! A payment file, as its check leaves it.

use super::{
    Decision, Doubt, Reason,
    identity::line_and_run,
    run::{Decisions, Run},
};
use crate::{
    Address, AssetInfo, Budget, CircleInfo, Cursor, Entry, Error, ListName, ListOptions, Order,
    Status, Stop, calendar::Zone, error::Result, file_run::FileRun, resaving::normalized,
    routing::Routes,
};
use std::collections::{BTreeMap, BTreeSet};
use tacit_banking::{Line, Remark};
use tacit_protocol::{Amount, AssetId, PaymentId, hash};

/// One payment of a file.
#[derive(Clone, Debug)]
pub struct FilePayment {
    /// What the file says.
    pub line: Line,
    /// Whom that means, if anyone.
    pub payee: Option<Address>,
    /// That account's name in the home.
    pub contact: Option<String>,
    /// The order that pays it, if it is sound.
    pub order: Option<Order>,
    /// The name of the circle that it goes through, or went through.
    pub circle: Option<String>,
    /// How far it has come.
    pub status: Status,
    /// When it was paid, if that was before this call, in milliseconds since 1970.
    pub paid_before: Option<u64>,
    /// Why its payer has a say.
    pub doubts: Vec<Doubt>,
    /// What is to become of it.
    pub decision: Decision,
    /// Its day, if that is still to come.
    pub due: Option<chrono::NaiveDate>,
    /// Whether a list is to pay it, on its day or once the owners approve.
    pub is_for_list: bool,
    /// That list, once there is one.
    pub list: Option<ListName>,
}

impl FilePayment {
    /// Its payee and order, if it is to be paid and neither a node nor a list has it yet.
    pub(super) fn unsent(&self) -> Option<(Address, &Order)> {
        let is_due = self.decision == Decision::Pay
            && self.status < Status::Submitted
            && self.list.is_none();
        self.payee.zip(self.order.as_ref()).filter(|_| is_due)
    }

    /// Whether it is neither left out nor paid.
    pub fn is_unpaid(&self) -> bool {
        self.decision != Decision::LeaveOut && self.status < Status::Paid
    }

    /// Takes on the status of the payment `entry`, which it is.
    pub(crate) fn show(&mut self, entry: &Entry) {
        self.circle = entry.circle().map(Into::into);
        self.status = entry.status;
        self.paid_before = (entry.status >= Status::Paid).then_some(entry.time);
    }
}

/// Names a list by its lines' IDs and what they pay, in any order. Runs are recognised by it, so it never changes.
pub fn list_digest(payments: &[FilePayment]) -> [u8; 16] {
    let mut lines =
        Vec::from_iter(payments.iter().filter_map(|FilePayment { line, payee, order, .. }| {
            let (order, texts) =
                (order.as_ref()?, [&line.reference, &line.memo].map(|it| normalized(it)));
            Some((line_and_run(&order.id).0, *payee, order.asset.id, order.amount, texts))
        }));
    lines.sort_unstable();
    let digest = hash("tacit/file-list/v1", &lines);
    std::array::from_fn(|at| digest[at])
}

/// A file's sound payments in one asset.
#[derive(Clone, Debug)]
pub struct FileTotal {
    /// That asset.
    pub asset: AssetInfo,
    /// How many there are, and their sum in minor units.
    pub all: (usize, Amount),
    /// The same, of those that are neither left out nor paid.
    pub unpaid: (usize, Amount),
}

/// A payment file, checked against the home and the chain.
#[derive(Clone, Debug)]
pub struct CheckedFile {
    /// Every payment that could be read.
    pub payments: Vec<FilePayment>,
    /// What forbids paying it, by line.
    pub problems: Vec<Remark>,
    /// What its payer should know, by line.
    pub warnings: Vec<Remark>,
    /// Why the wallet cannot tell whether its lines were paid before, unless it can or its payer has answered.
    pub unseen: Option<String>,
    /// Whether the file itself is sound, so that any problems are the ledger's refusals.
    pub is_sound: bool,
    /// Whether any line's ID is that of a payment, even of one with another amount.
    pub(super) has_used_id: bool,
    pub(super) list_options: ListOptions,
    /// Where its lines' days are.
    pub(super) zone: Zone,
    pub(super) run: Run,
    pub(super) routes: Routes,
    /// What its payments count against, by asset.
    pub(super) budgets: BTreeMap<AssetId, Budget>,
    /// What to note of the run before it is paid, if anything is new.
    pub(super) decisions: Option<Decisions>,
    /// The journal's count of cancellations when its check began.
    pub(super) cancellations: u64,
    /// The time of the last block that its check took into account.
    pub(super) time: u64,
    /// Where the journal's events stood, and which of its payments could still have more.
    pub(super) seen: (Cursor, BTreeSet<PaymentId>),
}

impl CheckedFile {
    /// Gives each line that is still to be sent its circle. One that a named circle does not reach is a problem.
    pub(super) fn route_lines(&mut self) {
        for payment in &mut self.payments {
            let Some((payee, order)) = payment.unsent() else { continue };
            match self.routes.circle_for(&order.asset, payee) {
                Ok(circle) => payment.circle = circle.map(|it| it.name.clone()),
                Err(why) => self.problems.push(payment.line.remark(why.to_string())),
            }
        }
    }

    pub(super) fn with_remarks_sorted(mut self) -> Self {
        self.problems.sort_by_key(|problem| problem.line);
        self.warnings.sort_by_key(|warning| warning.line);
        self
    }

    /// Says who can see the payees of the lines that are still to be sent.
    pub fn visibility(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, (usize, Option<&CircleInfo>)>::new();
        for (payee, order) in self.payments.iter().filter_map(FilePayment::unsent) {
            if let Ok(circle) = self.routes.circle_for(&order.asset, payee) {
                counts.entry(circle.map(|it| it.id)).or_insert((0, circle)).0 += 1;
            }
        }
        let say = |(count, circle)| {
            let plural = if count == 1 { "" } else { "s" };
            format!("for {count} payment{plural}, {}", CircleInfo::visibility(circle))
        };
        counts.into_values().map(say).collect()
    }

    pub(crate) fn run_id(&self) -> &FileRun {
        &self.run.id
    }

    /// The name of the run that paying it belongs to.
    pub fn run_name(&self) -> Option<&str> {
        self.run.id.name.as_deref()
    }

    /// Whether that run has begun, so that paying it finishes the run.
    pub fn is_retry(&self) -> bool {
        self.run.is_retry
    }

    /// What its payer has yet to answer.
    pub fn questions(&self) -> Vec<Remark> {
        let undecided = self.payments.iter().filter(|it| it.decision == Decision::Undecided);
        let doubts =
            undecided.flat_map(|it| it.doubts.iter().map(|doubt| it.line.remark(&doubt.message)));
        let unseen = self.unseen.iter().map(|why| Remark { line: None, message: why.clone() });
        unseen.chain(doubts).collect()
    }

    /// Whether an undecided line has a doubt for which `is_meant` holds.
    pub fn asks(&self, is_meant: impl Fn(Reason) -> bool) -> bool {
        let undecided = self.payments.iter().filter(|it| it.decision == Decision::Undecided);
        undecided.flat_map(|it| &it.doubts).any(|doubt| is_meant(doubt.reason))
    }

    /// Fails with its first problem or open question, if it has one.
    pub fn check_is_payable(&self) -> Result<()> {
        let first = self.problems.first().cloned().or_else(|| self.questions().into_iter().next());
        first.map_or(Ok(()), |it| Err(Error::Invalid(format!("nothing was paid: {}", it.message))))
    }

    /// Why paying it came to a `stop`, and at which line.
    pub fn explain(&self, stop: &Stop) -> String {
        match stop.position.and_then(|position| self.payments.get(position)) {
            Some(payment) => {
                format!("line {}: {}; no later line was started", payment.line.place(), stop.error)
            }
            None => stop.error.to_string(),
        }
    }

    /// Its sums, by asset. A sum past 64 bits is a problem already, and stops there.
    pub fn totals(&self) -> Vec<FileTotal> {
        let mut totals = BTreeMap::new();
        for payment in &self.payments {
            let Some(Order { asset, amount, .. }) = &payment.order else { continue };
            let add = |(count, sum): (usize, Amount)| (count + 1, sum.saturating_add(*amount));
            let total = totals.entry(asset.id).or_insert_with(|| FileTotal {
                asset: asset.clone(),
                all: (0, 0),
                unpaid: (0, 0),
            });
            total.all = add(total.all);
            if payment.is_unpaid() {
                total.unpaid = add(total.unpaid);
            }
        }
        totals.into_values().collect()
    }
}
