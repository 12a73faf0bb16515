//! Checking a file of payments as a whole, before any of it is sent.

mod earlier;
mod identity;
mod ledger;
mod lookalikes;
mod resaving;

use crate::{
    Action, Address, AssetInfo, Decimal, Directory, Error, Memo, Order, Status, Stop, Wallet,
    asset_name,
    error::Result,
    payment::{moment, now},
};
use chrono::{Local, NaiveDate};
use identity::Identities;
use std::collections::BTreeMap;
use tacit_banking::{Line, PaymentFile, Remark, Setting};
use tacit_protocol::Amount;

/// Requests to a node at once.
const AT_ONCE: usize = 16;
/// A payment counts as recent for a week.
const RECENT_MILLIS: u64 = 7 * 24 * 60 * 60 * 1000;

/// How to take a payment file.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileOptions<'a> {
    /// The asset of lines that name none.
    pub asset: Option<&'a str>,
    /// A name for this run, such as `2027-01`. Under a new name, lines that were paid are paid again.
    pub again: Option<&'a str>,
}

/// One payment of a file.
#[derive(Clone, Debug)]
pub struct FilePayment {
    /// What the file says.
    pub line: Line,
    /// Whom that means, if anyone.
    pub payee: Option<Address>,
    /// The order that pays it, if it is sound.
    pub order: Option<Order>,
    /// How far it had come when the file was checked.
    pub status: Status,
}

impl FilePayment {
    /// Its payee and order, if it is sound and no node has it yet.
    fn unpaid(&self) -> Option<(Address, &Order)> {
        self.payee.zip(self.order.as_ref()).filter(|_| self.status < Status::Submitted)
    }
}

/// A file's sound payments in one asset.
#[derive(Clone, Debug)]
pub struct FileTotal {
    /// That asset.
    pub asset: AssetInfo,
    /// How many there are, and their sum in minor units.
    pub all: (usize, Amount),
    /// The same, of those that no node has yet.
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
    /// Whether the file itself is sound, so that any problems are the ledger's refusals.
    pub is_sound: bool,
}

impl CheckedFile {
    /// The orders of all its payments, for [`Wallet::send_all`]. `None` if it has a problem.
    pub fn orders(&self) -> Option<Vec<Order>> {
        let orders = self.payments.iter().map(|payment| payment.order.clone());
        self.problems.is_empty().then(|| orders.collect())?
    }

    /// Why paying its orders came to a `stop`, and at which line.
    pub fn explain(&self, stop: &Stop) -> String {
        match stop.position.and_then(|position| self.payments.get(position)) {
            Some(payment) => {
                format!("line {}: {}; no later line was started", payment.line.line, stop.error)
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
            if payment.status < Status::Submitted {
                total.unpaid = add(total.unpaid);
            }
        }
        totals.into_values().collect()
    }
}

fn remark(line: u32, message: impl ToString) -> Remark {
    Remark { line: Some(line), message: message.to_string() }
}

fn local_day(millis: u64) -> NaiveDate {
    moment(millis).with_timezone(&Local).date_naive()
}

fn whole_file(message: impl ToString) -> Remark {
    Remark { line: None, message: message.to_string() }
}

/// Makes orders of lines, and asks no node.
struct Reading<'a> {
    wallet: &'a Wallet,
    assets: &'a [AssetInfo],
    directory: Directory,
    identities: Identities,
    problems: Vec<Remark>,
    warnings: Vec<Remark>,
}

fn named<'a>(assets: &'a [AssetInfo], name: &str) -> Option<&'a AssetInfo> {
    assets.iter().find(|asset| asset.terms.name.eq_ignore_ascii_case(name.trim().as_bytes()))
}

impl Reading<'_> {
    fn sound<T>(&mut self, line: &Line, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.problems.push(remark(line.line, error))).ok()
    }

    fn payment(&mut self, line: Line) -> FilePayment {
        let payee = self.directory.payee_with(&line.payee, line.iban.as_ref());
        let payee = payee.and_then(|payee| self.wallet.check_payee(payee).map(|()| payee));
        let payee = self.sound(&line, payee);
        FilePayment { order: self.order(&line, payee), payee, line, status: Status::Unsent }
    }

    /// Notes every problem of the line, not only its first.
    fn order(&mut self, line: &Line, payee: Option<Address>) -> Option<Order> {
        let asset =
            named(self.assets, &line.asset).ok_or_else(|| Error::UnknownAsset(line.asset.clone()));
        let (asset, number) =
            (self.sound(line, asset), self.sound(line, line.amount.parse::<Decimal>()));
        let amount = asset
            .zip(number)
            .and_then(|(asset, it)| self.sound(line, it.in_minor_units(&asset.terms)));
        let memo = self.sound(line, Memo::new(&line.reference, &line.memo));
        let given = line.id.as_deref().map(|id| {
            let claimed = self.identities.claim(id, line.line);
            self.sound(line, claimed)
        });

        let (payee, asset, amount, memo) = (payee?, asset?, amount?, memo?);
        let (derived, twin) =
            self.identities.derive(line, (payee, &asset_name(&asset.terms), amount));
        if let Some(twin) = twin {
            let message = format!("it is the same as line {twin}, and both are payments");
            self.warnings.push(remark(line.line, message));
        }
        let id = given.unwrap_or(Some(derived))?;
        Some(Order { id, asset: asset.clone(), amount, action: Action::Pay { payee, memo } })
    }
}

impl Wallet {
    /// Reads the `bytes` of a table or a pain.001 file, and finds all that would stop any of its payments.
    /// It sends nothing.
    pub async fn check_file(&self, bytes: &[u8], options: FileOptions<'_>) -> Result<CheckedFile> {
        let identities = Identities::new(options.again)?;
        let assets = self.assets().await?;
        let decimals = |name: &str| named(&assets, name).map(|asset| asset.terms.decimals);
        let today = local_day(now());
        let PaymentFile { lines, problems, warnings } = tacit_banking::parse_payments(
            bytes,
            &Setting { asset: options.asset, today, decimals: &decimals },
        );

        let directory = Directory::of(&self.home)?;
        let mut reading =
            Reading { wallet: self, assets: &assets, directory, identities, problems, warnings };
        let payments = Vec::from_iter(lines.into_iter().map(|line| reading.payment(line)));
        let Reading { problems, warnings, .. } = reading;

        let mut file = CheckedFile { payments, problems, warnings, is_sound: false };
        self.look_up_lines(&mut file).await?;
        file.is_sound = file.problems.is_empty();
        self.check_rules(&mut file).await?;
        file.problems.sort_by_key(|problem| problem.line);
        file.warnings.sort_by_key(|warning| warning.line);
        Ok(file)
    }
}
