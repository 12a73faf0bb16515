//! The company's time zone, and the balance on each of its days. Any token may read them.

use crate::{
    failure::Result,
    registry::{Call, Nothing},
    views::{DailyBalances, TimeZone},
};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

/// Which days' closing balances to list.
#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DailyBalancesQuery {
    /// The asset's name, such as "EUR".
    asset: String,
    /// How many days, from 1 to 3,660. The default is 30.
    days: Option<u32>,
    /// The last day, such as "2026-12-31", in the company's time zone. The default is today.
    #[schemars(with = "Option<String>")]
    #[ts(as = "Option<String>")]
    to: Option<NaiveDate>,
}

pub async fn balances(
    call: &Call,
    DailyBalancesQuery { asset, days, to }: DailyBalancesQuery,
) -> Result<DailyBalances> {
    let (wallet, asset) = call.session.wallet_in(&asset).await?;
    let days = days.unwrap_or(DailyBalances::DEFAULT_DAYS);
    Ok(DailyBalances::new(&asset, &wallet.daily_balances(&asset, days, to).await?))
}

pub async fn time_zone(call: &Call, _: Nothing) -> Result<TimeZone> {
    Ok(call.session.home.time_zone()?.into())
}
