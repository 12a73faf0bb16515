//! A payment file, once it is checked.

use super::{
    payment::Status,
    scalars::{Address, Amount, Time},
};
use schemars::JsonSchema;
use serde::Serialize;
use tacit_wallet::{
    self as wallet, AssetInfo, CheckedFile, Decision, Entry, FilePayment, FileTotal, asset_name,
};
use ts_rs::TS;

#[derive(Serialize, TS, JsonSchema)]
pub struct FileLine {
    pub line: u32,
    /// Names it in `pay` and `skip`, since several payments can share a line.
    pub place: String,
    pub id: String,
    /// As the file has it.
    pub payee: String,
    pub address: Option<Address>,
    /// The name of the account that is paid.
    pub contact: Option<String>,
    pub amount: Amount,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    /// The name of the circle that it goes through.
    pub circle: Option<String>,
    pub status: Status,
    pub repeated: bool,
    pub paid_at: Option<Time>,
    pub left_out: bool,
    pub undecided: bool,
    pub doubts: Vec<Doubt>,
    /// Its day, if that is still to come.
    pub due: Option<String>,
    /// Whether a list is to pay it, on its day or once the owners approve.
    pub for_list: bool,
    /// The name of that list, once there is one.
    pub list: Option<String>,
}

/// Why a line is not paid without the user's word. It stays listed once it is answered.
#[derive(Serialize, TS, JsonSchema)]
pub struct Doubt {
    pub reason: Reason,
    pub message: String,
    pub earlier: Option<Earlier>,
}

/// `unchecked` is a used ID whose amount cannot be checked, and can only be left out.
#[derive(Clone, Copy, Serialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Same,
    Reference,
    Amount,
    Text,
    Unchecked,
    Cancelled,
    Name,
}

impl From<wallet::Reason> for Reason {
    fn from(reason: wallet::Reason) -> Self {
        match reason {
            wallet::Reason::Same => Self::Same,
            wallet::Reason::Reference => Self::Reference,
            wallet::Reason::Amount => Self::Amount,
            wallet::Reason::Text => Self::Text,
            wallet::Reason::Unchecked => Self::Unchecked,
            wallet::Reason::Cancelled => Self::Cancelled,
            wallet::Reason::Name => Self::Name,
        }
    }
}

/// A payment that a line may repeat.
#[derive(Serialize, TS, JsonSchema)]
pub struct Earlier {
    pub id: String,
    pub amount: Amount,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub status: Status,
    pub time: Time,
}

/// What is `unpaid` is neither left out, `paid` nor `settled`.
#[derive(Serialize, TS, JsonSchema)]
pub struct FileSum {
    pub asset: String,
    pub payments: usize,
    pub total: Amount,
    pub unpaid_payments: usize,
    pub unpaid: Amount,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct Remark {
    /// Null if it concerns the whole file.
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct Problem {
    #[serde(flatten)]
    pub remark: Remark,
    /// Whether an answer ends it, with no change to the file.
    pub question: bool,
}

#[derive(Serialize, TS, JsonSchema)]
pub struct FileRun {
    pub name: Option<String>,
    /// This list was started before, and paying it finishes that run.
    pub retry: bool,
}

/// A payment file: what it would pay, and what is wrong with it.
#[derive(Serialize, TS, JsonSchema)]
pub struct FileReport {
    pub payments: Vec<FileLine>,
    /// Nothing is paid while there is one.
    pub problems: Vec<Problem>,
    pub warnings: Vec<Remark>,
    pub totals: Vec<FileSum>,
    pub run: FileRun,
    /// Sentences that say who can see the payees of the lines that are still to be sent.
    pub visibility: Vec<String>,
    /// An open question: the wallet cannot see far enough back. `assume_new` answers it.
    pub unseen: Option<String>,
}

impl From<tacit_banking::Remark> for Remark {
    fn from(tacit_banking::Remark { line, message }: tacit_banking::Remark) -> Self {
        Self { line, message }
    }
}

impl Earlier {
    fn new(entry: &Entry, asset: &AssetInfo) -> Self {
        let memo = entry.memo.clone().unwrap_or_default();
        Self {
            id: entry.id(),
            amount: Amount::new(asset, entry.amount),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            status: entry.status.into(),
            time: Time::new(entry.time),
        }
    }
}

impl From<FilePayment> for FileLine {
    fn from(payment: FilePayment) -> Self {
        let FilePayment {
            line,
            payee,
            contact,
            order,
            circle,
            status,
            paid_before,
            doubts,
            decision,
            due,
            is_for_list,
            list,
        } = payment;
        let doubt = |wallet::Doubt { reason, message, earlier }| {
            let earlier = earlier
                .zip(order.as_ref())
                .map(|(entry, order)| Earlier::new(&entry, &order.asset));
            Doubt { reason: reason.into(), message, earlier }
        };
        let (doubts, place) = (doubts.into_iter().map(doubt).collect(), line.place());
        let (id, amount) = match order {
            Some(order) => (order.id.as_str().into(), Amount::new(&order.asset, order.amount)),
            None => (line.id.unwrap_or_default(), Amount(line.amount)),
        };
        Self {
            line: line.line,
            place,
            id,
            payee: line.payee,
            address: payee.map(Into::into),
            contact,
            amount,
            asset: line.asset,
            reference: line.reference,
            memo: line.memo,
            circle,
            status: status.into(),
            repeated: paid_before.is_some(),
            paid_at: paid_before.map(Time::new),
            left_out: decision == Decision::LeaveOut,
            undecided: decision == Decision::Undecided,
            doubts,
            due: due.map(|day| day.to_string()),
            for_list: is_for_list,
            list: list.map(|name| name.to_string()),
        }
    }
}

impl From<FileTotal> for FileSum {
    fn from(FileTotal { asset, all, unpaid }: FileTotal) -> Self {
        Self {
            asset: asset_name(&asset.terms),
            payments: all.0,
            total: Amount::new(&asset, all.1),
            unpaid_payments: unpaid.0,
            unpaid: Amount::new(&asset, unpaid.1),
        }
    }
}

impl From<CheckedFile> for FileReport {
    fn from(file: CheckedFile) -> Self {
        let totals = file.totals().into_iter().map(Into::into).collect();
        let run = FileRun { name: file.run_name().map(Into::into), retry: file.is_retry() };
        let questions = file
            .questions()
            .into_iter()
            .map(|remark| Problem { remark: remark.into(), question: true });
        let visibility = file.visibility();
        let CheckedFile { payments, problems, warnings, unseen, .. } = file;
        let problems =
            problems.into_iter().map(|remark| Problem { remark: remark.into(), question: false });
        Self {
            payments: payments.into_iter().map(Into::into).collect(),
            problems: problems.chain(questions).collect(),
            warnings: warnings.into_iter().map(Into::into).collect(),
            totals,
            run,
            visibility,
            unseen,
        }
    }
}
