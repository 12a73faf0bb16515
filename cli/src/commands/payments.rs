use super::Outcome;
use crate::{
    arguments::{Money, Pay},
    context::Context,
    failure::Failure,
    names::Names,
    output::{Output, row, table, tell},
};
use chrono::{DateTime, SecondsFormat};
use serde::Serialize;
use serde_json::json;
use std::sync::Once;
use tacit_wallet::{
    Action, Address, AssetInfo, Balance, Cause, Decimal, Direction, Entry, Home, Kind, Label, Memo,
    Order, Status, Wallet, asset_name,
};

/// Milliseconds since 1970, in RFC 3339.
pub fn timestamp(millis: u64) -> String {
    let time = DateTime::from_timestamp_millis(millis as i64).unwrap_or_default();
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// A payment as scripts see it.
#[derive(Serialize)]
struct Shown {
    id: String,
    chain_id: String,
    kind: Kind,
    direction: Direction,
    counterparty: Address,
    amount: String,
    asset: String,
    #[serde(rename = "ref")]
    reference: String,
    memo: String,
    memo_unreadable: bool,
    status: Status,
    time: String,
    block: Option<u32>,
}

impl Shown {
    fn new(entry: &Entry, asset: &AssetInfo, own: &Address) -> Self {
        let ((direction, counterparty), memo) =
            (entry.seen_by(own), entry.memo.clone().unwrap_or_default());
        Self {
            id: entry.id(),
            chain_id: entry.chain_id(),
            kind: entry.kind,
            direction,
            counterparty,
            amount: asset.format(entry.amount),
            asset: asset_name(&asset.terms),
            reference: memo.reference().into(),
            memo: memo.text().into(),
            memo_unreadable: entry.memo.is_none(),
            status: entry.status,
            time: timestamp(entry.time),
            block: entry.place.map(|(block, _)| block),
        }
    }

    /// Such as "to bob" or "issued by issuer".
    fn movement(&self, names: &Names) -> String {
        let other = names.of(&self.counterparty);
        match (self.kind, self.direction) {
            (Kind::Transfer, Direction::In) => format!("from {other}"),
            (Kind::Transfer, Direction::Out) => format!("to {other}"),
            (Kind::Issue, Direction::In) => format!("issued by {other}"),
            (Kind::Issue, Direction::Out) => format!("issued to {other}"),
            (Kind::Deposit, _) => "deposited".into(),
            (Kind::Withdrawal, _) => "withdrawn".into(),
            (Kind::Burn, _) => "burnt".into(),
        }
    }

    fn memo(&self) -> &str {
        if self.memo_unreadable { "(the sender's memo is unreadable)" } else { &self.memo }
    }

    fn in_full(&self, home: &Home) -> Output {
        let what =
            format!("{} {} {}", self.amount, self.asset, self.movement(&Names::in_home(home)));
        let rows = [
            row!["payment", what],
            row!["status", self.status],
            row!["id", self.id],
            row!["time", self.time],
            row!["ref", self.reference],
            row!["memo", self.memo()],
        ];
        Output::new(table(rows.into_iter().filter(|[_, value]| !value.is_empty())), json!(self))
    }
}

/// Opens the wallet, and makes an order of the arguments.
async fn order(
    context: &Context,
    money: &Money,
    action: impl FnOnce(&AssetInfo) -> Action,
) -> Result<(Wallet, Order), Failure> {
    let amount: Decimal = money.amount.parse()?;
    let id = label(money.id.as_deref())?;
    let (wallet, asset) = context.wallet_in(&money.asset).await?;
    require_id(&wallet, money.id.as_deref())?;
    Ok((
        wallet,
        Order { id, amount: amount.in_minor_units(&asset.terms)?, action: action(&asset), asset },
    ))
}

/// A joint account's command is run again after each proposal, and must mean one payment throughout.
pub fn require_id(wallet: &Wallet, id: Option<&str>) -> Result<(), Failure> {
    let is_missing = wallet.is_joint() && id.is_none();
    if is_missing { Err(Failure::input("a joint account's payment needs an --id")) } else { Ok(()) }
}

/// The given ID, or else a random one.
pub fn label(id: Option<&str>) -> Result<Label, Failure> {
    Ok(id.map_or_else(|| Ok(Label::random()), str::parse)?)
}

pub async fn pay(context: &Context, pay: Pay) -> Outcome {
    let Pay { payee, money, reference, run, memo, prepare } = pay;
    let reference = reference.or(run.map(|id| id.to_string())).unwrap_or_default();
    let memo = Memo::new(&reference, &memo.unwrap_or_default())?;
    let action = Action::Pay { payee: context.home().payee(&payee)?, memo };
    let (wallet, order) = order(context, &money, |_| action).await?;
    if let Some(run) = run {
        wallet.check_citable(run).await?;
    }
    if !prepare {
        return carry_out(context, wallet, &order, &money).await;
    }
    let (call_data, signer) =
        (format!("0x{}", hex::encode(wallet.prepare(&order).await?)), wallet.address());
    tell(format_args!(
        "nothing is paid until {signer} signs this; its ID is {}",
        order.id.as_str()
    ));
    Ok(Output::new(
        &call_data,
        json!({ "id": order.id.as_str(), "signer": signer, "call_data": call_data }),
    ))
}

pub async fn send(context: &Context, money: Money, action: Action) -> Outcome {
    let (wallet, order) = order(context, &money, |_| action).await?;
    carry_out(context, wallet, &order, &money).await
}

pub async fn redeem(context: &Context, money: Money) -> Outcome {
    let memo = Memo::new("redemption", "")?;
    let (wallet, order) =
        order(context, &money, |asset| Action::Pay { payee: asset.terms.issuer, memo }).await?;
    carry_out(context, wallet, &order, &money).await
}

pub async fn refresh(context: &Context, name: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(name).await?;
    wallet.refresh(&asset).await?;
    show_balance(&wallet, &asset).await
}

async fn carry_out(context: &Context, wallet: Wallet, order: &Order, money: &Money) -> Outcome {
    // Whoever interrupts the command needs a made-up ID to finish the payment without repeating it.
    let (made_up, first) = (money.id.is_none().then(|| order.id.clone()), Once::new());
    let wallet = wallet.with_observer(move |stage| {
        if let Some(id) = &made_up {
            first.call_once(|| tell(format_args!("sending with --id {}", id.as_str())));
        }
        tell(stage);
    });
    let entry = wallet.send(order, money.wait.into()).await.map_err(|error| {
        let mut failure = Failure::from(error);
        if matches!(failure.cause, Cause::Unknown | Cause::Fault) {
            failure.message +=
                &format!("; it is safe to repeat this command with --id {:?}", order.id.as_str());
        }
        failure
    })?;
    Ok(Shown::new(&entry, &order.asset, &wallet.address()).in_full(&context.home()))
}

pub async fn look_up(context: &Context, id: &str) -> Outcome {
    let wallet = context.wallet().await?;
    let (entry, asset) = wallet.payment(id).await?;
    Ok(Shown::new(&entry, &asset, &wallet.address()).in_full(&context.home()))
}

pub async fn balance(context: &Context, asset: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    show_balance(&wallet, &asset).await
}

async fn show_balance(wallet: &Wallet, asset: &AssetInfo) -> Outcome {
    let Balance { total, spendable, pending, public, controls } = wallet.balance(asset).await?;
    let stops = [
        (controls.freeze.sending, "frozen this account's payments"),
        (controls.freeze.receiving, "frozen payments to this account"),
        (controls.is_ordered, "ordered a forced transfer; see `tacit force show`"),
    ];
    stops
        .iter()
        .filter(|stop| stop.0)
        .for_each(|(_, what)| tell(format_args!("warning: the issuer has {what}")));
    let parts =
        [("total", total), ("spendable", spendable), ("pending", pending), ("public", public)];

    let width = asset.describe(total.max(public)).len();
    let text = table(
        parts.map(|(name, amount)| row![name, format!("{:>width$}", asset.describe(amount))]),
    );
    let mut json = json!({
        "asset": asset_name(&asset.terms),
        "sending_frozen": controls.freeze.sending,
        "receiving_frozen": controls.freeze.receiving,
        "under_order": controls.is_ordered,
    });
    parts.into_iter().for_each(|(name, amount)| json[name] = asset.format(amount).into());
    Ok(Output::new(text, json))
}

pub async fn history(context: &Context, asset: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let history = wallet.history(&asset).await?;
    if history.missing > 0 {
        tell(format_args!(
            "warning: {} payments are not shown: they are past the chain's ID window, or the node has pruned their blocks",
            history.missing
        ));
    }

    let shown = Vec::from_iter(
        history.entries.iter().map(|entry| Shown::new(entry, &asset, &wallet.address())),
    );
    let (names, width) = (
        Names::in_home(&context.home()),
        shown.iter().map(|p| p.amount.len() + 1).max().unwrap_or(0),
    );
    let line = |payment: &Shown| {
        let sign = if payment.direction == Direction::In { '+' } else { '-' };
        let amount = format!("{:>width$}", format!("{sign}{}", payment.amount));
        row![
            payment.time,
            amount,
            payment.movement(&names),
            payment.status,
            payment.reference,
            payment.memo(),
            payment.id
        ]
    };
    let header = row!["TIME", asset_name(&asset.terms), "MOVEMENT", "STATUS", "REF", "MEMO", "ID"];
    let text = if shown.is_empty() {
        "No payments yet.".into()
    } else {
        table([header].into_iter().chain(shown.iter().map(line)))
    };
    Ok(Output::new(text, json!(shown)))
}
