//! `tacit standing-order`.

use super::{
    payment_options::{Route, Senders},
    scheduled::{Changes, rule, tell_next_step},
};
use crate::{
    context::Context,
    output::{Outcome, Output, row, table, tell},
};
use chrono::NaiveDate;
use clap::{Args, Subcommand};
use tacit_service::views;
use tacit_wallet::{
    Decimal, Frequency, IdempotencyKey, Memo, NewStandingOrder, Pace, StandingOrder, Wallet,
};

#[derive(Subcommand)]
pub enum StandingOrderCommand {
    /// Set up a payment that repeats; asking twice makes one order
    Add(Add),
    /// List the standing orders, with the next payment of each
    List,
    /// Change all of an order's payments that are still to be made
    Change {
        id: IdempotencyKey,
        #[command(flatten)]
        changes: Changes,
        /// The last day on which it may pay
        #[arg(long, value_name = "DAY", group = "changes")]
        until: Option<NaiveDate>,
    },
    /// End an order; in a joint account, this rejects its lists
    Cancel { id: IdempotencyKey },
}

#[derive(Args)]
pub struct Add {
    /// An SS58 address, or the name of a contact or a local wallet
    payee: String,
    /// In the asset's units, such as 12.50
    #[arg(allow_negative_numbers = true)]
    amount: String,
    /// The asset's name, such as EUR
    asset: String,
    /// week, month or month-end
    #[arg(long, value_name = "PERIOD")]
    every: Frequency,
    /// Its first day, such as 2027-01-31
    #[arg(long, value_name = "DAY")]
    from: NaiveDate,
    /// The last day on which it may pay [default: it goes on until it is cancelled]
    #[arg(long, value_name = "DAY")]
    until: Option<NaiveDate>,
    /// Your name for this order [default: one that follows from the rest]
    #[arg(long)]
    id: Option<IdempotencyKey>,
    /// A reference of up to 35 characters, for the payee and the auditor
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true, default_value = "")]
    reference: String,
    /// A text of up to 140 characters, for the payee and the auditor
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, default_value = "")]
    memo: String,
    #[command(flatten)]
    route: Route,
    #[command(flatten)]
    senders: Senders,
}

fn in_rows(orders: &[views::StandingOrder]) -> String {
    let line = |it: &views::StandingOrder| {
        let next = &it.next;
        row![
            it.id,
            next.payee,
            next.amount,
            next.asset,
            rule(it),
            next.due.as_deref().unwrap_or(""),
            it.status,
            next.reference
        ]
    };
    let header = row!["ID", "PAYEE", "AMOUNT", "ASSET", "RULE", "NEXT", "STATUS", "REF"];
    if orders.is_empty() {
        "No standing orders.".into()
    } else {
        table([header].into_iter().chain(orders.iter().map(line)))
    }
}

fn listing(context: &Context, orders: &[StandingOrder]) -> Output {
    let names = context.names();
    let orders = Vec::from_iter(orders.iter().map(|it| views::StandingOrder::new(it, &names)));
    Output::new(in_rows(&orders), orders)
}

/// Shows an order that was set up or changed, once any payment of today's is made.
async fn single(context: &Context, wallet: &Wallet, order: StandingOrder) -> Outcome {
    wallet.pay_due(Some(order.list), Pace::Now).await?;
    let book = wallet.book().await?;
    if book.latest(&order.next).payment.is_some() {
        tell("Today's payment is made.");
    }
    let order = book.list(order.list)?.standing_order().unwrap_or(order);
    tell_next_step(&order.next);
    order
        .next
        .problem
        .iter()
        .for_each(|why| tell(format_args!("warning: today's payment is unpaid: {why}")));
    let order = views::StandingOrder::new(&order, &context.names());
    Ok(Output::new(in_rows(std::slice::from_ref(&order)), order).after_paying(true))
}

async fn add(context: &Context, wallet: &Wallet, given: Add) -> Outcome {
    let asset = wallet.asset(&given.asset).await?;
    let order = NewStandingOrder {
        id: given.id,
        payee: context.home().payee(&given.payee)?,
        amount: given.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?,
        asset,
        memo: Memo::new(&given.reference, &given.memo)?,
        every: given.every,
        first: given.from,
        until: given.until,
        routing: given.route.routing()?,
    };
    let order = wallet.add_standing_order(order, given.senders.list_options(context, "")?).await?;
    single(context, wallet, order).await
}

pub async fn run(context: &Context, command: StandingOrderCommand) -> Outcome {
    let wallet = context.wallet().await?;
    match command {
        StandingOrderCommand::Add(given) => add(context, &wallet, given).await,
        StandingOrderCommand::List => Ok(listing(context, &wallet.book().await?.standing_orders())),
        StandingOrderCommand::Change { id, changes, until } => {
            let order = wallet.change_standing_order(&id, &changes.with_day(until)?).await?;
            single(context, &wallet, order).await
        }
        StandingOrderCommand::Cancel { id } => {
            let left = wallet.cancel_standing_order(&id).await?;
            if left.is_empty() {
                return Ok(Output::new("The standing order is cancelled.", [(); 0]));
            }
            tell("warning: the order stands until more owners cancel it");
            Ok(listing(context, &left))
        }
    }
}
