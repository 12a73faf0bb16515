//! `tacit request`.

use super::received_request;
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell},
};
use chrono::NaiveDate;
use clap::{Args, Subcommand, value_parser};
use qrcode::{QrCode, render::svg};
use std::path::{Path, PathBuf};
use tacit_service::views::{
    InvoiceReport, RequestDetails, RequestStatus, RequestSummary, SignedRequest,
};
use tacit_wallet::{Decimal, Error, Invoice, InvoiceFilter, InvoiceOptions, Memo, Wallet, files};

#[derive(Subcommand)]
pub enum RequestCommand {
    /// Ask to be paid, and print the link to send to the payer
    New(New),
    /// Show a request with its payments, and print a link for what is outstanding
    Show {
        /// The request's reference
        #[arg(value_name = "REF")]
        reference: String,
        #[command(flatten)]
        sharing: Sharing,
    },
    /// List this wallet's requests, newest first
    List {
        /// Only those that are open, part_paid, paid or overdue
        #[arg(long)]
        status: Option<RequestStatus>,
        /// Only those with these words in their reference, customer or memo
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Make a request of each invoice in a table, unless any line has a problem
    Import(Import),
    /// Remove a request from the list; a link that was sent can be paid until it expires
    Remove {
        /// The request's reference
        #[arg(value_name = "REF")]
        reference: String,
    },
    /// Check another account's request, and show what it asks; `tacit pay --request` pays it
    Inspect {
        #[arg(value_name = "LINK|FILE")]
        request: String,
    },
}

#[derive(Args)]
pub struct New {
    /// In the asset's units, such as 12.50
    #[arg(allow_negative_numbers = true)]
    amount: String,
    /// The asset's name, such as EUR
    asset: String,
    /// A reference of up to 35 characters, such as an invoice's number, by which payments are matched
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true)]
    reference: String,
    /// A text of up to 140 characters, which the payer sees and its payment carries
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    memo: Option<String>,
    /// The last day on which it is not overdue
    #[arg(long, value_name = "YYYY-MM-DD")]
    due: Option<NaiveDate>,
    /// Who owes it, for your own list; this is never sent
    #[arg(long, value_name = "NAME")]
    customer: Option<String>,
    /// Take the place of another request with this reference
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    sharing: Sharing,
}

#[derive(Args)]
pub struct Sharing {
    /// Also write the request to this new file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write its QR code to this new file, as SVG
    #[arg(long, value_name = "FILE")]
    qr: Option<PathBuf>,
    /// For how many days it can be paid [default: until 90 days from now or from its due day]
    #[arg(long, value_name = "DAYS", value_parser = value_parser!(u32).range(1..=3650))]
    valid_days: Option<u32>,
}

#[derive(Args)]
pub struct Import {
    /// A CSV, TSV or xlsx file with the columns reference and amount
    file: PathBuf,
    /// The asset of the lines that name none
    #[arg(long)]
    asset: Option<String>,
    /// Let a line take the place of another request with its reference
    #[arg(long)]
    replace: bool,
    /// Check the file and show what it would add, but keep nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(context: &Context, command: RequestCommand) -> Outcome {
    match command {
        RequestCommand::New(new) => add(context, new).await,
        RequestCommand::Show { reference, sharing } => {
            show(context, &context.wallet().await?, &reference, &sharing).await
        }
        RequestCommand::List { status, search, format } => {
            let search = search.unwrap_or_default();
            list(context, InvoiceFilter { status: status.map(Into::into), search: &search }, format)
                .await
        }
        RequestCommand::Import(arguments) => import(context, arguments).await,
        RequestCommand::Remove { reference } => {
            let removed = context.wallet().await?.remove_invoice(&reference).await?;
            let text = "Removed. A link that was sent for it can be paid until it expires.";
            Ok(Output::new(text, RequestSummary::from(&removed)))
        }
        RequestCommand::Inspect { request } => received_request::inspect(context, &request).await,
    }
}

async fn add(context: &Context, new: New) -> Outcome {
    let memo = Memo::new(new.reference.trim(), &new.memo.unwrap_or_default())?;
    let (amount, (wallet, asset)) =
        (new.amount.parse::<Decimal>()?, context.wallet_in(&new.asset).await?);
    let (amount, customer) =
        (amount.in_minor_units(&asset.terms)?, new.customer.unwrap_or_default());
    let invoice = Invoice { asset, amount, memo, due: new.due, customer };
    if wallet.add_invoice(&invoice, new.replace).await?.received > 0 {
        tell("note: payments with this reference have arrived already, and they count");
    }
    show(context, &wallet, &new.reference, &new.sharing).await
}

async fn show(context: &Context, wallet: &Wallet, reference: &str, sharing: &Sharing) -> Outcome {
    let names = context.names();
    let details = RequestDetails::read(wallet, reference, sharing.valid_days, &names).await?;
    if let Some(time) = &details.missing_until {
        tell(format_args!("warning: payments until {time} may be missing; ask an archive node"));
    }
    let why_unsigned = match details.summary.status {
        RequestStatus::Paid => "it is paid in full",
        _ => "only an owner or a delegate that may pay can sign one; name such a wallet with --as",
    };
    match &details.signed {
        Some(signed) => sharing.write(signed)?,
        None if sharing.output.is_some() || sharing.qr.is_some() => {
            return Err(Failure::input(format!("no file was written, because {why_unsigned}")));
        }
        None => tell(format_args!("note: the request has no link, because {why_unsigned}")),
    }
    Ok(Output::new(describe(&details), details))
}

fn describe(RequestDetails { summary, payments, signed, .. }: &RequestDetails) -> String {
    let asset = &summary.asset;
    let overpaid = summary.overpaid.as_ref().map(|amount| format!("{amount} {asset}"));
    let mut rows = vec![
        row!["ref", summary.reference],
        row!["status", summary.status],
        row!["amount", format!("{} {asset}", summary.amount)],
        row!["outstanding", format!("{} {asset}", summary.outstanding)],
        row!["overpaid", overpaid.unwrap_or_default()],
        row!["due", summary.due.as_deref().unwrap_or_default()],
        row!["customer", summary.customer],
        row!["memo", summary.memo],
    ];
    for payment in payments {
        let payer =
            payment.counterparty_name.clone().unwrap_or_else(|| payment.counterparty.to_string());
        let label = if payment.returned_by.is_some() { "returned" } else { "received" };
        rows.push(row![
            label,
            format!("{} {asset} at {} from {payer}", payment.amount, payment.time)
        ]);
    }
    if let Some(signed) = signed {
        rows.extend([row!["expires", signed.expires], row!["link", signed.link]]);
    }
    table(rows.into_iter().filter(|[_, value]| !value.is_empty()))
}

impl Sharing {
    fn write(&self, signed: &SignedRequest) -> Result<(), Failure> {
        if let Some(path) = &self.output {
            create(path, &signed.text)?;
        }
        if let Some(path) = &self.qr {
            let code = QrCode::new(&signed.link).map_err(Failure::fault)?;
            create(path, &code.render::<svg::Color<'_>>().build())?;
        }
        Ok(())
    }
}

fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let is_new = files::create_secret(path, text.as_bytes())?;
    is_new.then_some(()).ok_or_else(|| Failure::input(format!("{path:?} exists already")))
}

fn header() -> [String; 8] {
    row!["REF", "STATUS", "AMOUNT", "RECEIVED", "OUTSTANDING", "ASSET", "DUE", "CUSTOMER"]
}

fn line(request: &RequestSummary) -> [String; 8] {
    row![
        request.reference,
        request.status,
        request.amount,
        request.received,
        request.outstanding,
        request.asset,
        request.due.as_deref().unwrap_or_default(),
        request.customer
    ]
}

async fn list(context: &Context, filter: InvoiceFilter<'_>, format: Format) -> Outcome {
    let (wallet, mut requests, mut before) = (context.wallet().await?, Vec::new(), None);
    loop {
        let page = wallet.receivables(filter, before, usize::MAX).await?;
        requests.extend(page.receivables.iter().map(RequestSummary::from));
        before = page.next;
        if before.is_none() {
            if let Some(missing) = page.missing {
                tell(format_args!("warning: {missing}"));
            }
            return Ok(Output::listing(format, header(), requests.iter().map(line), &requests));
        }
    }
}

async fn import(context: &Context, Import { file, asset, replace, dry_run }: Import) -> Outcome {
    let bytes = tacit_banking::read(&file).map_err(Error::from)?;
    let options =
        InvoiceOptions { asset: asset.as_deref(), may_replace: replace, is_preview: dry_run };
    let report =
        InvoiceReport::from(context.wallet().await?.import_invoices(&bytes, options).await?);
    for (kind, remarks) in [("warning", &report.warnings), ("problem", &report.problems)] {
        for remark in remarks {
            let place = remark.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            tell(format_args!("{kind}: {place}{}", remark.message));
        }
    }
    if !report.problems.is_empty() {
        let mut output = Output::new("", report);
        output.failure = Some(Failure::input("the file has problems, so nothing was imported"));
        return Ok(output);
    }
    let InvoiceReport { added, replaced, unchanged, requests, .. } = &report;
    let counts = format!("{added} new, {replaced} replaced, {unchanged} unchanged");
    let text = if dry_run {
        let lines = table([header()].into_iter().chain(requests.iter().map(line)));
        format!("{lines}\n\nNothing was kept. Importing would give {counts}.")
    } else {
        format!("Imported: {counts}.")
    };
    Ok(Output::new(text, &report))
}
