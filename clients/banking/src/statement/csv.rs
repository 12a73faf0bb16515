//! A statement as one plain table, whose first and last rows are the balances.

use super::{Booking, Statement};
use crate::{Error, format_amount};
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

const HEADER: [&str; 15] = [
    "date",
    "time_utc",
    "kind",
    "amount",
    "balance",
    "asset",
    "counterparty",
    "name",
    "iban",
    "reference",
    "memo",
    "id",
    "chain_id",
    "block",
    "index",
];

pub fn write(statement: &Statement) -> Result<String, Error> {
    let mut balance = statement.opening;
    let mut rows = vec![balance_row(statement, statement.start(), "opening balance", balance)];
    for booking in &statement.bookings {
        balance = booking.applied_to(balance)?;
        rows.push(booking_row(statement, booking, balance).into());
    }
    rows.push(balance_row(statement, statement.end(), "closing balance", balance));
    // A program that expects UTC must not find its column, and take local times for that.
    let is_local = statement.time_zone != Tz::UTC;
    let header = HEADER.map(|name| if is_local && name == "time_utc" { "time" } else { name });
    Ok(tacit_tables::write_csv(&header, &rows) + "\n")
}

/// It has no amount, so that the column of amounts adds up to the change of the balance.
fn balance_row(
    statement: &Statement,
    time: DateTime<Utc>,
    kind: &str,
    balance: u64,
) -> Vec<String> {
    let ([date, time], balance) =
        (date_and_time(statement.local(time)), format_amount(balance, statement.decimals));
    let mut row = Vec::from([&date, &time, kind, "", &balance, &statement.asset].map(String::from));
    row.resize(HEADER.len(), String::new());
    row
}

fn booking_row(statement: &Statement, booking: &Booking, balance: u64) -> [String; HEADER.len()] {
    let sign = if booking.is_credit || booking.amount == 0 { "" } else { "-" };
    let (block, index) = booking.place.unzip();
    let [date, time] = date_and_time(statement.local(booking.time));
    [
        date,
        time,
        booking.kind.clone(),
        format!("{sign}{}", format_amount(booking.amount, statement.decimals)),
        format_amount(balance, statement.decimals),
        statement.asset.clone(),
        booking.counterparty.clone(),
        or_empty(booking.name.as_ref()),
        or_empty(booking.iban.as_ref()),
        booking.reference.clone(),
        booking.memo.clone(),
        booking.id.clone(),
        booking.chain_id.clone(),
        or_empty(block),
        or_empty(index),
    ]
}

/// A local time has its offset, since an hour comes twice when the clocks go back.
fn date_and_time(time: DateTime<Tz>) -> [String; 2] {
    let format = if time.timezone() == Tz::UTC { "%H:%M:%S" } else { "%H:%M:%S%:z" };
    [time.date_naive().to_string(), time.format(format).to_string()]
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
