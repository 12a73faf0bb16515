//! `tacit statement`.

use crate::{
    context::Context,
    output::{Outcome, Output},
};
use chrono::NaiveDate;
use clap::{Args, ValueEnum};
use serde::Serialize;
use tacit_wallet::{Error, Tz, parse_time_zone, timestamp};

#[derive(Args)]
pub struct Statement {
    /// The asset's name, such as EUR
    asset: String,
    #[arg(long, value_enum, default_value_t = Format::Csv, ignore_case = true)]
    format: Format,
    /// The first day, such as 2027-01-01 [default: that of the first payment]
    #[arg(long, value_name = "DAY", value_parser = day)]
    from: Option<NaiveDate>,
    /// The last day [default: today]
    #[arg(long, value_name = "DAY", value_parser = day)]
    to: Option<NaiveDate>,
    /// UTC, or a zone such as Europe/Berlin, for the days and times [default: the home's]
    #[arg(long, value_name = "ZONE", value_parser = zone)]
    time_zone: Option<Tz>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    /// ISO 20022 camt.053.001.08
    #[value(name = "camt.053")]
    Camt053,
}

#[derive(Serialize)]
struct StatementJson<'a> {
    asset: &'a str,
    from: NaiveDate,
    to: NaiveDate,
    time_zone: &'a str,
    as_of: String,
    opening: String,
    closing: String,
    bookings: usize,
    text: &'a str,
}

/// The year has four digits, or 01-02-03 would be read as some day of the year 1.
pub fn day(text: &str) -> Result<NaiveDate, &'static str> {
    let day = text.trim().parse().ok().filter(|_| text.trim().find('-') == Some(4));
    day.ok_or("a day is written as in 2027-01-31")
}

fn zone(name: &str) -> Result<Tz, String> {
    parse_time_zone(name).map_err(|why| why.to_string())
}

pub async fn run(
    context: &Context,
    Statement { asset, format, from, to, time_zone }: Statement,
) -> Outcome {
    let zone = time_zone.map_or_else(|| context.home().time_zone(), Ok)?;
    let (wallet, asset) = context.wallet_in(&asset).await?;
    let statement = wallet.statement_in(zone, &asset, from, to).await?;
    let format = match format {
        Format::Csv => tacit_banking::Format::Csv,
        Format::Camt053 => tacit_banking::Format::Camt053,
    };
    let text = statement.write(format).map_err(Error::from)?;
    let json = StatementJson {
        asset: &statement.asset,
        from: statement.from,
        to: statement.to,
        time_zone: zone.name(),
        as_of: timestamp(statement.as_of.timestamp_millis().unsigned_abs()),
        opening: asset.format(statement.opening),
        closing: asset.format(statement.closing().map_err(Error::from)?),
        bookings: statement.bookings.len(),
        text: &text,
    };
    Ok(Output::new(text.strip_suffix('\n').unwrap_or(&text), json))
}
