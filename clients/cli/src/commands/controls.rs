//! `tacit freeze`, `unfreeze` and `force`.

use super::payment_options::{idempotency_key, require_id};
use crate::{
    context::Context,
    failure::Failure,
    output::{Format, Outcome, Output, row, table, tell},
};
use clap::{Args, Subcommand};
use serde::Serialize;
use std::fmt;
use tacit_service::views::{ForcedTransfer, FreezeState};
use tacit_wallet::{Address, AssetInfo, Decimal, Error, OpenOrder, Seizure, Wallet};

#[derive(Args)]
pub struct Frozen {
    account: String,
    asset: String,
    /// Only its own payments
    #[arg(long)]
    sending: bool,
    /// Only payments to it
    #[arg(long)]
    receiving: bool,
}

#[derive(Subcommand)]
pub enum ForceCommand {
    /// As the issuer: order a transfer, and block the owner until it is made
    Order {
        #[command(flatten)]
        terms: Terms,
        /// Why, in up to 140 characters; it is public
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
        /// Your name for this order; an ID is ordered at most once [default: a random one]
        #[arg(long)]
        id: Option<String>,
    },
    /// Show the open order against an account
    Show { owner: String, asset: String },
    /// List the open orders in an asset
    List { asset: String },
    /// As the auditor: make the transfer, which must be the one that was ordered
    Execute(Terms),
    /// As the issuer: take back an order
    Cancel { owner: String, asset: String },
}

#[derive(Args)]
pub struct Terms {
    owner: String,
    payee: String,
    #[arg(allow_negative_numbers = true)]
    amount: String,
    asset: String,
}

impl Terms {
    async fn read(&self, context: &Context) -> Result<(Wallet, AssetInfo, Seizure), Failure> {
        let (owner, payee) =
            (context.home().payee(&self.owner)?, context.home().payee(&self.payee)?);
        let (amount, (wallet, asset)) =
            (self.amount.parse::<Decimal>()?, context.wallet_in(&self.asset).await?);
        let amount = amount.in_minor_units(&asset.terms)?;
        Ok((wallet, asset, Seizure { owner, payee, amount }))
    }
}

#[derive(Serialize)]
struct Forced {
    #[serde(flatten)]
    transfer: ForcedTransfer,
    status: Status,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ordered,
    Settled,
    Cancelled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub async fn freeze(context: &Context, frozen: Frozen, on: bool) -> Outcome {
    let (account, (wallet, asset)) =
        (context.home().payee(&frozen.account)?, context.wallet_in(&frozen.asset).await?);
    let named = |this: bool, other: bool| (this || !other).then_some(on);
    let (sending, receiving) =
        (named(frozen.sending, frozen.receiving), named(frozen.receiving, frozen.sending));
    let freeze = wallet.set_freeze(&asset, account, sending, receiving).await?;
    let state = |is_frozen| if is_frozen { "frozen" } else { "free" };
    let text =
        table([row!["sending", state(freeze.sending)], row!["receiving", state(freeze.receiving)]]);
    Ok(Output::new(text, FreezeState::new(&asset, account, freeze)))
}

pub async fn force(context: &Context, command: ForceCommand) -> Outcome {
    let show =
        |asset: &AssetInfo, Seizure { owner, payee, amount }, reason: Option<String>, status| {
            describe(
                asset,
                owner,
                &OpenOrder { payee, amount: Some(amount), reason: reason.unwrap_or_default() },
                status,
            )
        };
    match command {
        ForceCommand::Order { terms, reason, id } => {
            let (key, (wallet, asset, seizure)) =
                (idempotency_key(id.as_deref())?, terms.read(context).await?);
            require_id(&wallet, id.as_deref())?;
            if id.is_none() {
                tell(format_args!("ordering with --id {}", key.as_str()));
            }
            wallet.order_transfer(&asset, seizure, &key, &reason).await?;
            Ok(show(&asset, seizure, Some(reason), Status::Ordered))
        }
        ForceCommand::Execute(terms) => {
            let (wallet, asset, seizure) = terms.read(context).await?;
            let reason = wallet.open_order(&asset, seizure.owner).await?.map(|it| it.reason);
            wallet.force_transfer(&asset, seizure).await?;
            Ok(show(&asset, seizure, reason, Status::Settled))
        }
        ForceCommand::List { asset } => list(context, &asset).await,
        ForceCommand::Show { ref owner, ref asset }
        | ForceCommand::Cancel { ref owner, ref asset } => {
            let (owner, (wallet, asset)) =
                (context.home().payee(owner)?, context.wallet_in(asset).await?);
            let order = wallet.open_order(&asset, owner).await?.ok_or(Error::NoOrder(owner))?;
            if matches!(command, ForceCommand::Show { .. }) {
                return Ok(describe(&asset, owner, &order, Status::Ordered));
            }
            wallet.cancel_order(&asset, owner).await?;
            Ok(describe(&asset, owner, &order, Status::Cancelled))
        }
    }
}

fn describe(asset: &AssetInfo, owner: Address, order: &OpenOrder, status: Status) -> Output {
    let text = table([
        row!["owner", owner],
        row!["payee", order.payee],
        row!["amount", amount_of(asset, order)],
        row!["reason", order.reason],
        row!["status", status],
    ]);
    Output::new(text, Forced { transfer: ForcedTransfer::new(asset, owner, order), status })
}

async fn list(context: &Context, asset: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let orders = wallet.open_orders(&asset).await?;
    let json = Vec::from_iter(orders.iter().map(|(owner, order)| Forced {
        transfer: ForcedTransfer::new(&asset, *owner, order),
        status: Status::Ordered,
    }));
    let rows =
        orders.iter().map(|(owner, it)| row![owner, it.payee, amount_of(&asset, it), it.reason]);
    Ok(Output::listing(Format::Table, row!["OWNER", "PAYEE", "AMOUNT", "REASON"], rows, json))
}

fn amount_of(asset: &AssetInfo, order: &OpenOrder) -> String {
    order.amount.map_or("(hidden)".into(), |amount| asset.describe(amount))
}
