//! Payments that wait in lists, standing orders, and what they do to the balance.

use super::{
    lists::ListStatus,
    scalars::{Address, Amount, Time},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;
use tacit_wallet::{self as wallet, Book, Directory, LineStatus, ListLine, asset_name};
use ts_rs::TS;

/// `waiting` lacks approvals, `scheduled` waits for its day, and `due` and `late` can be paid now. `superseded` was
/// paid under its ID in another way. `missed` was not paid, and `unknown` may have been: the list can pay neither.
#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScheduledStatus {
    Waiting,
    Scheduled,
    Due,
    Late,
    Paid,
    Superseded,
    Cancelled,
    Missed,
    Unknown,
}

/// One line of a list.
#[derive(Serialize, TS, JsonSchema)]
pub struct ScheduledPayment {
    pub id: String,
    /// The name of its list, such as `list-7`.
    pub list: String,
    /// The payee's name here or, if it has none, its address.
    pub payee: String,
    pub address: Address,
    pub amount: Amount,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub circle: Option<String>,
    /// Its day, such as 2027-01-31. Null if it is due once its list is approved.
    pub due: Option<String>,
    /// The ID of the standing order that it belongs to.
    pub standing_order: Option<String>,
    pub status: ScheduledStatus,
    pub paid_at: Option<Time>,
    /// Why it needs attention.
    pub problem: Option<String>,
    /// The owners who have voted to cancel it, while too few have.
    pub cancelled_by: Vec<Address>,
}

/// A payment that repeats.
#[derive(Serialize, TS, JsonSchema)]
pub struct StandingOrder {
    pub id: String,
    /// That of the list which has its next payment.
    pub status: ListStatus,
    /// `week`, `month` or `month-end`.
    pub every: &'static str,
    pub first: String,
    /// The last day on which it may pay.
    pub until: Option<String>,
    /// Its next payment.
    pub next: ScheduledPayment,
}

/// A day on which payments are due.
#[derive(Serialize, TS, JsonSchema)]
pub struct ForecastDay {
    pub day: String,
    pub payments: usize,
    pub amount: Amount,
    /// What is left afterwards.
    pub left: Amount,
    /// What is lacking by then, if anything is.
    pub short: Option<Amount>,
}

/// What is left of a balance if every listed payment is made on its day, and nothing comes in.
#[derive(Serialize, TS, JsonSchema)]
pub struct Forecast {
    pub asset: String,
    pub balance: Amount,
    /// The first day whose payments the balance does not cover.
    pub runs_out: Option<String>,
    pub days: Vec<ForecastDay>,
}

impl fmt::Display for ScheduledStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<LineStatus> for ScheduledStatus {
    fn from(status: LineStatus) -> Self {
        match status {
            LineStatus::Waiting => Self::Waiting,
            LineStatus::Scheduled => Self::Scheduled,
            LineStatus::Due => Self::Due,
            LineStatus::Late => Self::Late,
            LineStatus::Paid => Self::Paid,
            LineStatus::Superseded => Self::Superseded,
            LineStatus::Cancelled => Self::Cancelled,
            LineStatus::Missed => Self::Missed,
            LineStatus::Unknown => Self::Unknown,
        }
    }
}

/// The lines that count as scheduled. One that has no day and only waits for approvals does not.
pub fn scheduled(book: &Book) -> impl Iterator<Item = &ListLine> {
    book.upcoming().filter(|it| it.due.is_some() || it.status != LineStatus::Waiting)
}

/// What a user must be told of `book` unasked. It holds no amount, so a log may have it.
pub fn alerts(book: &Book) -> Vec<String> {
    let problems = match book.problems {
        0 => None,
        1 => Some("a listed payment is late or was missed".into()),
        count => Some(format!("{count} listed payments are late or were missed")),
    };
    let note = book.spoilt_note.map(|(author, time)| {
        format!(
            "{author} left the account a note that did not open, and this wallet replaced it at {}",
            Time::new(time)
        )
    });
    let unread = book.lists.iter().filter(|it| it.has_lapsed_unread()).map(|it| {
        format!("{} has lapsed with payments unsent, and this wallet never read them", it.name)
    });
    let unrenewed = book.unrenewed_orders().map(|id| {
        format!("the standing order {:?} will stop unless an owner renews it", id.as_str())
    });
    problems.into_iter().chain(note).chain(unread).chain(unrenewed).collect()
}

impl ScheduledPayment {
    pub fn new(line: &ListLine, names: &Directory) -> Self {
        Self {
            id: line.id.as_str().into(),
            list: line.list.to_string(),
            payee: names.name_or_address(&line.payee),
            address: line.payee.into(),
            amount: Amount::new(&line.asset, line.amount),
            asset: asset_name(&line.asset.terms),
            reference: line.memo.reference().into(),
            memo: line.memo.text().into(),
            circle: line.circle.clone(),
            due: line.due.map(|day| day.to_string()),
            standing_order: line.standing_order.as_ref().map(|it| it.as_str().into()),
            status: line.status.into(),
            paid_at: line.payment.map(|it| Time::new(it.1)),
            problem: line.problem.clone(),
            cancelled_by: line.cancelled_by.iter().map(|&it| it.into()).collect(),
        }
    }
}

impl StandingOrder {
    pub fn new(order: &wallet::StandingOrder, names: &Directory) -> Self {
        Self {
            id: order.id.as_str().into(),
            status: order.status.into(),
            every: order.every.name(),
            first: order.first.to_string(),
            until: order.until.map(|day| day.to_string()),
            next: ScheduledPayment::new(&order.next, names),
        }
    }
}

impl From<wallet::Forecast> for Forecast {
    fn from(forecast: wallet::Forecast) -> Self {
        let money = |amount| Amount::new(&forecast.asset, amount);
        let day = |it: &wallet::ForecastDay| ForecastDay {
            day: it.day.to_string(),
            payments: it.payments,
            amount: money(it.amount),
            left: money(it.left),
            short: (it.short > 0).then(|| money(it.short)),
        };
        Self {
            asset: asset_name(&forecast.asset.terms),
            balance: money(forecast.balance),
            runs_out: forecast.runs_out().map(|it| it.day.to_string()),
            days: forecast.days.iter().map(day).collect(),
        }
    }
}
