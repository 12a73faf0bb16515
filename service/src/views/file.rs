#![allow(missing_docs, reason = "docs/cli.md describes the fields")]

use serde::Serialize;
use tacit_banking::Remark;
use tacit_wallet::{Address, CheckedFile, FilePayment, FileTotal, Status, asset_name};

#[derive(Serialize)]
pub struct FileLine {
    pub line: u32,
    pub id: String,
    pub payee: String,
    pub address: Option<Address>,
    pub amount: String,
    pub asset: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub memo: String,
    pub status: Status,
}

#[derive(Serialize)]
pub struct FileSum {
    pub asset: String,
    pub payments: usize,
    pub total: String,
    pub unpaid_payments: usize,
    pub unpaid: String,
}

/// A payment file: what it would pay, and what is wrong with it.
#[derive(Serialize)]
pub struct FileReport {
    pub payments: Vec<FileLine>,
    pub problems: Vec<Remark>,
    pub warnings: Vec<Remark>,
    pub totals: Vec<FileSum>,
}

impl From<FilePayment> for FileLine {
    fn from(FilePayment { line, payee, order, status }: FilePayment) -> Self {
        let (id, amount) = match order {
            Some(order) => (order.id.as_str().into(), order.asset.format(order.amount)),
            None => (line.id.unwrap_or_default(), line.amount),
        };
        let (reference, memo) = (line.reference, line.memo);
        Self {
            line: line.line,
            id,
            payee: line.payee,
            address: payee,
            amount,
            asset: line.asset,
            reference,
            memo,
            status,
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
        let CheckedFile { payments, problems, warnings, .. } = file;
        Self {
            payments: payments.into_iter().map(Into::into).collect(),
            problems,
            warnings,
            totals,
        }
    }
}
