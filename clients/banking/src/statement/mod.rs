//! Statements of one account in one asset.

mod camt053;
mod csv;
mod currency;
mod days;
mod rounding;

pub use days::start_of_day;

use crate::{Error, Iban};
use chrono::{DateTime, NaiveDate, Utc};
use chrono_tz::Tz;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    /// ISO 20022 camt.053.001.08.
    Camt053,
}

/// What one account did in one asset over a period. Amounts are in minor units.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// Of 1 to 35 characters.
    pub id: String,
    pub created: DateTime<Utc>,
    /// The account's address.
    pub account: String,
    pub owner: String,
    /// The asset's symbol.
    pub asset: String,
    pub decimals: u8,
    pub from: NaiveDate,
    /// The last day of the period.
    pub to: NaiveDate,
    /// That of its days, and of the times that it shows.
    pub time_zone: Tz,
    /// The time of the last final block that it was read from. It covers nothing later.
    pub as_of: DateTime<Utc>,
    pub opening: u64,
    /// In the order in which they changed the balance.
    pub bookings: Vec<Booking>,
}

/// One change of the balance.
#[derive(Clone, Debug, PartialEq)]
pub struct Booking {
    pub time: DateTime<Utc>,
    pub amount: u64,
    pub is_credit: bool,
    /// camt.053 has codes of their own for `forced transfer`, `swap` and `return`.
    pub kind: String,
    /// The other party's address, or empty if there is none.
    pub counterparty: String,
    /// The other party's name.
    pub name: Option<String>,
    /// The other party's IBAN.
    pub iban: Option<Iban>,
    /// Of up to 35 characters.
    pub reference: String,
    pub memo: String,
    /// What the wallet calls the payment.
    pub id: String,
    /// The hash by which the chain knows the payment, in hex.
    pub chain_id: String,
    /// The block, and the index in it.
    pub place: Option<(u32, u32)>,
}

impl Statement {
    /// When the period starts.
    pub fn start(&self) -> DateTime<Utc> {
        start_of_day(self.from, self.time_zone)
    }

    /// When it ends: with the day `to`, or at `as_of` if that is earlier.
    pub fn end(&self) -> DateTime<Utc> {
        self.as_of.min(days::end_of_day(self.to, self.time_zone))
    }

    fn local(&self, time: DateTime<Utc>) -> DateTime<Tz> {
        time.with_timezone(&self.time_zone)
    }

    /// The balance after the last booking.
    pub fn closing(&self) -> Result<u64, Error> {
        self.bookings.iter().try_fold(self.opening, |balance, booking| booking.applied_to(balance))
    }

    /// The text of the statement's file.
    pub fn write(&self, format: Format) -> Result<String, Error> {
        if self.as_of < self.start() {
            return Err(Error::FuturePeriod { from: self.from, as_of: self.as_of });
        }
        if self.to < self.from {
            return Err(Error::BackwardPeriod { from: self.from, to: self.to });
        }
        match format {
            Format::Csv => csv::write(self),
            Format::Camt053 => camt053::write(self),
        }
    }
}

impl Booking {
    fn applied_to(&self, balance: u64) -> Result<u64, Error> {
        let date = self.time.date_naive();
        if self.is_credit {
            balance.checked_add(self.amount).ok_or(Error::Overflow(date))
        } else {
            balance.checked_sub(self.amount).ok_or(Error::Overdrawn(date))
        }
    }
}
