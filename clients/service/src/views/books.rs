//! An import of contacts, the company's time zone, and the balance by day.

use super::scalars::{Address, Amount, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tacit_wallet::{self as wallet, AssetInfo, ContactLine, Tz, asset_name};
use ts_rs::TS;

/// What a table of contacts has done, or would do.
#[derive(Serialize, TS)]
pub struct ContactImport {
    pub imported: bool,
    pub new: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub conflicts: usize,
    pub lines: Vec<ImportedContact>,
    /// What was left out of the file.
    pub notes: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct ImportedContact {
    pub line: u32,
    pub name: String,
    pub address: Option<Address>,
    pub iban: Option<String>,
    pub outcome: ContactOutcome,
    /// Why it is a conflict.
    pub cause: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ContactOutcome {
    New,
    Updated,
    Unchanged,
    Conflict,
}

impl From<&ContactLine> for ImportedContact {
    fn from(line: &ContactLine) -> Self {
        Self {
            line: line.line,
            name: line.name.clone(),
            address: line.address.map(Into::into),
            iban: line.iban.clone().map(String::from),
            outcome: match line.outcome {
                wallet::ContactOutcome::New => ContactOutcome::New,
                wallet::ContactOutcome::Updated => ContactOutcome::Updated,
                wallet::ContactOutcome::Unchanged => ContactOutcome::Unchanged,
                wallet::ContactOutcome::Conflict(_) => ContactOutcome::Conflict,
            },
            cause: line.conflict().map(Into::into),
        }
    }
}

impl ContactImport {
    pub fn new(lines: &[ContactLine], notes: &[String], imported: bool) -> Self {
        let lines = Vec::from_iter(lines.iter().map(ImportedContact::from));
        let count =
            |outcome: ContactOutcome| lines.iter().filter(|it| it.outcome == outcome).count();
        Self {
            imported,
            new: count(ContactOutcome::New),
            updated: count(ContactOutcome::Updated),
            unchanged: count(ContactOutcome::Unchanged),
            conflicts: count(ContactOutcome::Conflict),
            lines,
            notes: notes.to_vec(),
        }
    }
}

/// The company's time zone, in which days start and end.
#[derive(Serialize, Deserialize, JsonSchema, TS)]
pub struct TimeZone {
    /// "UTC", or a name such as "Europe/Berlin".
    pub time_zone: String,
}

impl From<Tz> for TimeZone {
    fn from(zone: Tz) -> Self {
        Self { time_zone: zone.name().into() }
    }
}

/// A wallet's confidential balance in one asset over time.
#[derive(Serialize, JsonSchema, TS)]
pub struct DailyBalances {
    /// The asset's name.
    pub asset: String,
    /// The company's time zone, which the days are in.
    pub time_zone: String,
    /// Oldest first.
    pub days: Vec<DailyBalance>,
    /// The wallet lacks the payments up to this time, so the days before it are left out.
    pub missing_until: Option<Time>,
}

#[derive(Serialize, JsonSchema, TS)]
pub struct DailyBalance {
    /// A day such as "2026-12-31".
    pub day: String,
    /// The balance at the end of that day. For today, it is the present balance.
    pub balance: Amount,
}

impl DailyBalances {
    /// How many days are listed unless the caller says.
    pub const DEFAULT_DAYS: u32 = 30;

    pub fn new(asset: &AssetInfo, balances: &wallet::DailyBalances) -> Self {
        let days = balances.days.iter().map(|&(day, balance)| DailyBalance {
            day: day.to_string(),
            balance: Amount::new(asset, balance),
        });
        Self {
            asset: asset_name(&asset.terms),
            time_zone: balances.time_zone.name().into(),
            days: days.collect(),
            missing_until: balances.missing.map(|missing| Time::new(missing.until)),
        }
    }
}
