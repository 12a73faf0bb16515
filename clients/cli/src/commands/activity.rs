//! `tacit daily-balances`, `tacit time-zone`, and the filters of `tacit history`.

use super::statement::day;
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, tell},
};
use chrono::NaiveDate;
use clap::{Args, ValueEnum};
use tacit_service::views;
use tacit_wallet::{HistoryFilter, parse_time_zone};

#[derive(Args)]
pub struct Filter {
    /// The first day, in the home's time zone, such as 2027-01-01
    #[arg(long, value_name = "DAY", value_parser = day)]
    from: Option<NaiveDate>,
    /// The last day
    #[arg(long, value_name = "DAY", value_parser = day)]
    to: Option<NaiveDate>,
    /// Only the money that came in, or that went out
    #[arg(long, value_enum)]
    direction: Option<Direction>,
    /// Only the payments to or from this address, contact or local wallet
    #[arg(long, value_name = "ACCOUNT")]
    party: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    In,
    Out,
}

impl Filter {
    pub fn resolve(self, context: &Context) -> Result<HistoryFilter, Failure> {
        let direction = self.direction.map(|direction| match direction {
            Direction::In => tacit_wallet::Direction::In,
            Direction::Out => tacit_wallet::Direction::Out,
        });
        let party = self.party.map(|party| context.home().payee(&party)).transpose()?;
        Ok(HistoryFilter { from: self.from, to: self.to, direction, party })
    }
}

#[derive(Args)]
pub struct DailyBalances {
    /// The asset's name, such as EUR
    asset: String,
    /// How many days to list
    #[arg(long, value_name = "COUNT", default_value_t = views::DailyBalances::DEFAULT_DAYS)]
    days: u32,
    /// The last day, in the home's time zone, such as 2027-01-31 [default: today]
    #[arg(long, value_name = "DAY", value_parser = day)]
    to: Option<NaiveDate>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub async fn daily_balances(
    context: &Context,
    DailyBalances { asset, days, to, format }: DailyBalances,
) -> Outcome {
    let (wallet, asset) = context.wallet_in(&asset).await?;
    let balances = wallet.daily_balances(&asset, days, to).await?;
    if let Some(missing) = balances.missing {
        tell(format_args!("warning: {missing}, so the days before are left out"));
    }
    let rows = balances.days.iter().map(|(day, balance)| row![day, asset.format(*balance)]);
    let json = views::DailyBalances::new(&asset, &balances);
    Ok(Output::listing(format, row!["DAY", "BALANCE"], rows, json))
}

pub fn time_zone(context: &Context, new: Option<&str>) -> Outcome {
    let home = context.home();
    if let Some(name) = new {
        home.set_time_zone(parse_time_zone(name)?)?;
    }
    let zone = home.time_zone()?;
    Ok(Output::new(zone.name(), views::TimeZone::from(zone)))
}
