//! `tacit audit payments`.

use super::statement::day;
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, printable_json, tell},
};
use chrono::NaiveDate;
use clap::Args;
use serde::Serialize;
use std::{
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};
use tacit_protocol::BlockNumber;
use tacit_service::views::{AuditExport, AuditFormat, AuditedPayment};
use tacit_wallet::{AssetInfo, AuditPeriod, BlockSpan, Error, PaymentFilter, Wallet, files};

#[derive(Args)]
pub struct Range {
    pub asset: String,
    /// The first day, in the company's time zone, such as 2027-01-01
    #[arg(long, value_name = "DAY", value_parser = day)]
    since: Option<NaiveDate>,
    /// The last day
    #[arg(long, value_name = "DAY", value_parser = day)]
    until: Option<NaiveDate>,
    /// The first block [default: the asset's first]
    #[arg(long, value_name = "BLOCK")]
    from: Option<BlockNumber>,
    /// The last block [default: the last final one]
    #[arg(long, value_name = "BLOCK")]
    to: Option<BlockNumber>,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl Range {
    pub fn period(&self) -> AuditPeriod {
        AuditPeriod { from: self.from, to: self.to, since: self.since, until: self.until }
    }
}

#[derive(Args)]
pub struct PaymentQuery {
    #[command(flatten)]
    range: Range,
    /// Only payments from or to this account
    #[arg(long)]
    account: Option<String>,
    /// Only payments of at least this amount
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    min: Option<String>,
    /// Only payments of at most this amount
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    max: Option<String>,
    /// Only one kind: transfer, issue, deposit, withdrawal, burn, swap, forced or cleared
    #[arg(long)]
    kind: Option<String>,
    /// Write a new file, which appears only once it is complete; needs --format csv or json
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Exported {
    file: String,
    payments: usize,
}

/// The payments that a query finds, oldest first.
struct Pages {
    wallet: Wallet,
    asset: AssetInfo,
    filter: PaymentFilter,
    rest: Option<BlockSpan>,
    unreadable: usize,
}

impl Pages {
    async fn open(context: &Context, query: &PaymentQuery) -> Result<Self, Failure> {
        let PaymentQuery { range, account, min, max, kind, .. } = query;
        let account = account.as_deref().map(|name| context.home().payee(name)).transpose()?;
        let (wallet, asset) = context.wallet_in(&range.asset).await?;
        let amounts = [min.as_deref(), max.as_deref()];
        let filter = PaymentFilter::parse(&asset, account, amounts, kind.as_deref())?;
        let rest = wallet.audit_blocks(&asset, &range.period()).await?;
        Ok(Self { wallet, asset, filter, rest, unreadable: 0 })
    }

    async fn read(&mut self) -> Result<Option<Vec<AuditedPayment>>, Error> {
        let Some(span) = self.rest else {
            if self.unreadable > 0 {
                tell(format_args!(
                    "warning: {} memos are unreadable; their amounts come from the ciphertexts, and are right",
                    self.unreadable
                ));
            }
            return Ok(None);
        };
        let page = self.wallet.audit_page(&self.asset, span, &self.filter).await?;
        self.rest = page.rest;
        self.unreadable += page.payments.iter().filter(|it| it.entry.memo.is_none()).count();
        Ok(Some(page.payments.iter().map(|it| AuditedPayment::new(&self.asset, it)).collect()))
    }

    /// Writes each page as it is read. Gives the count of payments, or why `sink` took no more.
    async fn export(
        mut self,
        format: AuditFormat,
        mut sink: impl Write,
    ) -> Result<io::Result<usize>, Error> {
        let mut export = AuditExport { format, written: 0 };
        while let Some(payments) = self.read().await? {
            let text = match format {
                AuditFormat::Csv => export.part(&payments),
                AuditFormat::Json => printable_json(&export.part(&payments)),
            };
            if let Err(why) = sink.write_all(text.as_bytes()) {
                return Ok(Err(why));
            }
        }
        Ok(writeln!(sink, "{}", export.end()).map(|()| export.written))
    }
}

pub async fn run(context: &Context, query: PaymentQuery) -> Outcome {
    let format = match query.range.format {
        Format::Table => None,
        Format::Csv => Some(AuditFormat::Csv),
        Format::Json => Some(AuditFormat::Json),
    };
    match (&query.output, format) {
        (Some(_), None) => Err(Failure::input("--output needs --format csv or --format json")),
        (Some(path), Some(_)) if path.exists() => {
            Err(Failure::input(format_args!("{path:?} exists already")))
        }
        (Some(path), Some(format)) => save(Pages::open(context, &query).await?, format, path).await,
        (None, Some(format)) if !context.json => {
            stream(Pages::open(context, &query).await?, format).await
        }
        // A table's columns fit all its rows, and `--json` prints either a result or an error.
        (None, _) => list(Pages::open(context, &query).await?).await,
    }
}

async fn list(mut pages: Pages) -> Outcome {
    let mut all = Vec::<AuditedPayment>::new();
    while let Some(payments) = pages.read().await? {
        all.extend(payments);
    }
    let header = AuditedPayment::HEADER.map(String::from);
    Ok(Output::listing(Format::Table, header, all.iter().map(AuditedPayment::cells), &all))
}

async fn stream(pages: Pages, format: AuditFormat) -> Outcome {
    match pages.export(format, io::stdout()).await? {
        // A reader that has closed the pipe wants no more.
        Err(why) if why.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::fault(format_args!("the payments cannot be printed: {why}")))
        }
        _ => Ok(Output::none()),
    }
}

/// Only its owner can read the file, since it holds every amount.
async fn save(pages: Pages, format: AuditFormat, path: &Path) -> Outcome {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().prefix("unfinished-audit-").tempfile_in(folder);
    let draft = draft.map_err(files::at(path))?;
    let payments = pages.export(format, draft.as_file()).await?.map_err(files::at(path))?;
    draft.as_file().sync_all().map_err(files::at(path))?;
    draft.persist_noclobber(path).map_err(|failure| files::at(path)(failure.error))?;
    let noun = if payments == 1 { "payment" } else { "payments" };
    let file = path.to_string_lossy().into();
    Ok(Output::new(format!("Wrote {payments} {noun} to {path:?}."), Exported { file, payments }))
}
