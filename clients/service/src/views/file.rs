#![allow(missing_docs, reason = "docs/user/cli.md describes the fields")]

use serde::Serialize;
use tacit_banking::Remark;
use tacit_wallet::{
    Address, AssetInfo, CheckedFile, Decision, Doubt, Entry, FilePayment, FileTotal, Reason,
    Status, asset_name, timestamp,
};

#[derive(Serialize)]
pub struct FileLine {
    pub line: u32,
    pub place: String,
    pub id: String,
    pub payee: String,
    pub address: Option<Address>,
    pub contact: Option<String>,
    pub amount: String,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub status: Status,
    pub repeated: bool,
    pub paid_at: Option<String>,
    pub left_out: bool,
    pub undecided: bool,
    pub doubts: Vec<LineDoubt>,
}

#[derive(Serialize)]
pub struct LineDoubt {
    pub reason: Reason,
    pub message: String,
    pub earlier: Option<Earlier>,
}

/// A payment that a line may repeat.
#[derive(Serialize)]
pub struct Earlier {
    pub id: String,
    pub amount: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub status: Status,
    pub time: String,
}

#[derive(Serialize)]
pub struct FileSum {
    pub asset: String,
    pub payments: usize,
    pub total: String,
    pub unpaid_payments: usize,
    pub unpaid: String,
}

#[derive(Serialize)]
pub struct Problem {
    #[serde(flatten)]
    pub remark: Remark,
    /// Whether an answer ends it, with no change to the file.
    pub question: bool,
}

#[derive(Serialize)]
pub struct FileRun {
    pub name: Option<String>,
    pub retry: bool,
}

/// A payment file: what it would pay, and what is wrong with it.
#[derive(Serialize)]
pub struct FileReport {
    pub payments: Vec<FileLine>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Remark>,
    pub totals: Vec<FileSum>,
    pub run: FileRun,
    pub unseen: Option<String>,
}

impl Earlier {
    fn new(entry: &Entry, asset: &AssetInfo) -> Self {
        let memo = entry.memo.clone().unwrap_or_default();
        Self {
            id: entry.id(),
            amount: asset.format(entry.amount),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            status: entry.status,
            time: timestamp(entry.time),
        }
    }
}

impl From<FilePayment> for FileLine {
    fn from(payment: FilePayment) -> Self {
        let FilePayment { line, payee, contact, order, status, paid_before, doubts, decision } =
            payment;
        let doubt = |Doubt { reason, message, earlier }| {
            let earlier = earlier
                .zip(order.as_ref())
                .map(|(entry, order)| Earlier::new(&entry, &order.asset));
            LineDoubt { reason, message, earlier }
        };
        let (doubts, place) = (doubts.into_iter().map(doubt).collect(), line.place());
        let (id, amount) = match order {
            Some(order) => (order.id.as_str().into(), order.asset.format(order.amount)),
            None => (line.id.unwrap_or_default(), line.amount),
        };
        Self {
            line: line.line,
            place,
            id,
            payee: line.payee,
            address: payee,
            contact,
            amount,
            asset: line.asset,
            reference: line.reference,
            memo: line.memo,
            status,
            repeated: paid_before.is_some(),
            paid_at: paid_before.map(timestamp),
            left_out: decision == Decision::LeaveOut,
            undecided: decision == Decision::Undecided,
            doubts,
        }
    }
}

impl From<FileTotal> for FileSum {
    fn from(FileTotal { asset, all, unpaid }: FileTotal) -> Self {
        Self {
            asset: asset_name(&asset.terms),
            payments: all.0,
            total: asset.format(all.1),
            unpaid_payments: unpaid.0,
            unpaid: asset.format(unpaid.1),
        }
    }
}

impl From<CheckedFile> for FileReport {
    fn from(file: CheckedFile) -> Self {
        let totals = file.totals().into_iter().map(Into::into).collect();
        let run = FileRun { name: file.run_name().map(Into::into), retry: file.is_retry() };
        let questions =
            file.questions().into_iter().map(|remark| Problem { remark, question: true });
        let CheckedFile { payments, problems, warnings, unseen, .. } = file;
        let problems = problems.into_iter().map(|remark| Problem { remark, question: false });
        Self {
            payments: payments.into_iter().map(Into::into).collect(),
            problems: problems.chain(questions).collect(),
            warnings,
            totals,
            run,
            unseen,
        }
    }
}
