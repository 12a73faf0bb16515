//! Making single payments, and showing payments and balances.

use super::{
    payment_options::{Route, UnseenHistory, Wait, idempotency_key, require_id},
    received_request,
};
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Args;
use serde::Serialize;
use std::sync::Once;
use tacit_programs::RunId;
use tacit_service::views::{Direction, Holding, Kind, Payment};
use tacit_wallet::{
    Action, Address, AssetInfo, Balance, Cause, CircleInfo, Decimal, Entry, IdOrigin, Memo, Order,
    Routing, SendOptions, Status, Wallet, asset_name, timestamp,
};

#[derive(Args)]
pub struct Pay {
    /// An SS58 address, or the name of a contact or a local wallet
    #[arg(required_unless_present_any = ["run", "request"], requires = "amount")]
    pub payee: Option<String>,
    /// In the asset's units, such as 12.50
    #[arg(allow_negative_numbers = true, required_unless_present_any = ["run", "request"], requires = "asset")]
    pub amount: Option<String>,
    /// The asset's name, such as EUR
    #[arg(required_unless_present_any = ["run", "request"])]
    pub asset: Option<String>,
    #[command(flatten)]
    pub sending: Sending,
    /// A reference of up to 35 characters, for the payee and the auditor
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true)]
    pub reference: Option<String>,
    /// Cite this run as the reference; with no payee, pay what its result says that you owe
    #[arg(long, value_name = "ID", conflicts_with = "reference")]
    pub run: Option<RunId>,
    /// A text of up to 140 characters, for the payee and the auditor
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub memo: Option<String>,
    /// Pay what this signed request asks, at most once
    #[arg(long, value_name = "LINK|FILE", conflicts_with_all = ["payee", "reference", "run", "memo"])]
    pub request: Option<String>,
    /// Pay the request without asking
    #[arg(long, requires = "request")]
    pub yes: bool,
    /// Do not send it: print its call data, for another tool to sign within 1,024 blocks
    #[arg(long, conflicts_with = "wait")]
    pub prepare: bool,
    #[command(flatten)]
    pub route: Route,
}

#[derive(Args)]
pub struct Money {
    /// In the asset's units, such as 12.50
    #[arg(allow_negative_numbers = true)]
    pub amount: String,
    /// The asset's name, such as EUR
    pub asset: String,
    #[command(flatten)]
    pub sending: Sending,
}

#[derive(Args, Clone)]
pub struct Sending {
    /// Your name for this payment; an ID is paid at most once [default: a random one]
    #[arg(long)]
    pub id: Option<String>,
    /// The status to wait for
    #[arg(long, value_enum, default_value_t = Wait::Settled)]
    pub wait: Wait,
    #[command(flatten)]
    pub history: UnseenHistory,
}

/// A payment for another tool to sign.
#[derive(Serialize)]
struct Prepared<'a> {
    id: &'a str,
    signer: Address,
    call_data: &'a str,
}

/// Such as "to bob" or "issued by issuer".
fn movement(payment: &Payment) -> String {
    let other =
        payment.counterparty_name.clone().unwrap_or_else(|| payment.counterparty.to_string());
    let movement = match (payment.kind, payment.direction) {
        (Kind::Transfer, Direction::In) => format!("from {other}"),
        (Kind::Transfer, Direction::Out) => format!("to {other}"),
        (Kind::Issue, Direction::In) => format!("issued by {other}"),
        (Kind::Issue, Direction::Out) => format!("issued to {other}"),
        (Kind::Deposit, _) => "deposited".into(),
        (Kind::Withdrawal, _) => "withdrawn".into(),
        (Kind::Burn, _) => "burnt".into(),
    };
    // The mark comes first, where no contact's name can stand.
    payment.mark().map(|mark| format!("{mark}: ")).unwrap_or_default() + &movement
}

fn memo(payment: &Payment) -> &str {
    if payment.memo_unreadable { "(the sender's memo is unreadable)" } else { &payment.memo }
}

fn in_full(
    context: &Context,
    wallet: &Wallet,
    entry: &Entry,
    asset: &AssetInfo,
    repeated: bool,
) -> Output {
    let payment =
        Payment { repeated, ..Payment::new(entry, asset, &wallet.address(), &context.names()) };
    let rows = [
        row!["payment", format!("{} {} {}", payment.amount, payment.asset, movement(&payment))],
        row!["status", payment.status],
        row!["id", payment.id],
        row!["time", payment.time],
        row!["ref", payment.reference],
        row!["memo", memo(&payment)],
        row!["circle", payment.circle.clone().unwrap_or_default()],
        row!["cycle", payment.cycle.map(|it| it.to_string()).unwrap_or_default()],
        row!["return of", payment.return_of.clone().unwrap_or_default()],
        row!["returned by", payment.returned_by.clone().unwrap_or_default()],
        row![
            "run",
            payment.matches_run.map_or("", |it| if it {
                "it matches the result"
            } else {
                "it does not match the result"
            })
        ],
        row!["repeated", if repeated { "yes: this command moved nothing" } else { "" }],
    ];
    Output::new(table(rows.into_iter().filter(|[_, value]| !value.is_empty())), payment)
}

/// Opens the wallet, and makes an order of the arguments.
async fn order(
    context: &Context,
    money: &Money,
    action: impl FnOnce(&AssetInfo) -> Action,
) -> Result<(Wallet, Order), Failure> {
    let amount: Decimal = money.amount.parse()?;
    let id = idempotency_key(money.sending.id.as_deref())?;
    let (wallet, asset) = context.wallet_in(&money.asset).await?;
    require_id(&wallet, money.sending.id.as_deref())?;
    Ok((
        wallet,
        Order { id, amount: amount.in_minor_units(&asset.terms)?, action: action(&asset), asset },
    ))
}

/// Opens the wallet, and makes an order of `pay`. What a run says is owed takes the run's ID, however it is paid.
async fn order_to_pay(context: &Context, pay: &mut Pay) -> Result<(Wallet, Order), Failure> {
    if let Some(request) = &pay.request {
        let id = pay.sending.id.as_deref();
        let (wallet, order) = received_request::order(context, request, id, pay.yes).await?;
        pay.sending.id = Some(order.id.as_str().into());
        return Ok((wallet, order));
    }
    let text = pay.memo.as_deref().unwrap_or_default();
    let (wallet, mut order) =
        match (pay.payee.as_ref(), pay.amount.clone(), pay.asset.clone(), pay.run) {
            (Some(payee), Some(amount), Some(asset), run) => {
                let reference =
                    pay.reference.clone().or(run.map(|id| id.to_string())).unwrap_or_default();
                let action = Action::Pay {
                    memo: Memo::new(&reference, text)?,
                    payee: context.home().payee(payee)?,
                };
                order(context, &Money { amount, asset, sending: pay.sending.clone() }, |_| action)
                    .await?
            }
            (.., Some(run)) if pay.sending.id.is_none() => {
                let wallet = context.wallet().await?;
                let order = wallet.run_order(run, text, pay.sending.history.assume_new).await?;
                (wallet, order)
            }
            _ => {
                return Err(Failure::input(
                    "what a run says is owed is paid under the run's ID, so it takes no --id",
                ));
            }
        };
    if let Some(run) = pay.run {
        wallet.check_citable(run).await?;
        if pay.sending.id.is_none()
            && let Some(id) = wallet.run_payment_id(run, &order).await?
        {
            pay.sending.id = Some(id.as_str().into());
            order.id = id;
        }
    }
    Ok((wallet, order))
}

pub async fn pay(context: &Context, mut pay: Pay) -> Outcome {
    let (wallet, order) = order_to_pay(context, &mut pay).await?;
    let Pay { sending, prepare, route, .. } = pay;
    if !prepare {
        return carry_out(context, wallet, &order, &sending, &route).await;
    }
    let (circle, notes) = choose_route(&wallet, &order, &route).await?;
    let wallet = with_notes(wallet, notes);
    let options = options(sending.history.origin(sending.id.as_deref()), &circle);
    let call_data = format!("0x{}", hex::encode(wallet.prepare(&order, options).await?));
    let signer = wallet.address();
    tell(format_args!(
        "nothing is paid until {signer} signs this; its ID is {}",
        order.id.as_str()
    ));
    Ok(Output::new(&call_data, Prepared { id: order.id.as_str(), signer, call_data: &call_data }))
}

pub async fn send(context: &Context, money: Money, action: Action) -> Outcome {
    let (wallet, order) = order(context, &money, |_| action).await?;
    carry_out(context, wallet, &order, &money.sending, &Route::default()).await
}

pub async fn redeem(context: &Context, money: Money) -> Outcome {
    let memo = Memo::new("redemption", "")?;
    let (wallet, order) =
        order(context, &money, |asset| Action::Pay { payee: asset.terms.issuer, memo }).await?;
    carry_out(context, wallet, &order, &money.sending, &Route::default()).await
}

pub async fn refresh(context: &Context, name: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(name).await?;
    wallet.refresh(&asset).await?;
    show_balance(&wallet, &asset).await
}

/// The name of the circle of `order`, and what to tell its user of who will be able to see the payee.
async fn choose_route(
    wallet: &Wallet,
    order: &Order,
    route: &Route,
) -> Result<(Option<String>, Vec<String>), Failure> {
    let Action::Pay { payee, .. } = order.action else { return Ok((None, Vec::new())) };
    let circle = wallet.circle_for(&order.asset, payee, route.routing()?).await?;
    let notes = vec![CircleInfo::visibility(circle.as_ref())];
    Ok((circle.map(|it| it.name), notes))
}

/// The `wallet`, which tells the `notes` once it starts on a payment, and so not before a refusal or a repeat.
fn with_notes(wallet: Wallet, notes: Vec<String>) -> Wallet {
    let first = Once::new();
    wallet.with_observer(move |stage| {
        first.call_once(|| notes.iter().for_each(tell));
        tell(stage);
    })
}

/// A payment goes the way that was announced, or not at all.
fn options(id_origin: IdOrigin, circle: &Option<String>) -> SendOptions<'_> {
    SendOptions {
        budget: None,
        id_origin,
        routing: circle.as_deref().map_or(Routing::Direct, Routing::Circle),
    }
}

async fn carry_out(
    context: &Context,
    wallet: Wallet,
    order: &Order,
    sending: &Sending,
    route: &Route,
) -> Outcome {
    let (circle, mut notes) = choose_route(&wallet, order, route).await?;
    // Whoever interrupts the command needs a made-up ID to finish the payment without repeating it.
    if sending.id.is_none() {
        notes.insert(0, format!("sending with --id {}", order.id.as_str()));
    }
    let wallet = with_notes(wallet, notes);
    let options = options(sending.history.origin(sending.id.as_deref()), &circle);
    submit(context, &wallet, order, sending.wait, options).await.map_err(|mut failure| {
        if matches!(failure.cause, Cause::Unknown | Cause::Fault) {
            failure.message +=
                &format!("; it is safe to repeat this command with --id {:?}", order.id.as_str());
        }
        failure
    })
}

async fn submit(
    context: &Context,
    wallet: &Wallet,
    order: &Order,
    wait: Wait,
    options: SendOptions<'_>,
) -> Outcome {
    let sent = wallet.send_with(order, wait.into(), options).await?;
    if sent.is_repeat {
        tell(format_args!(
            "this was paid before, at {}, and is not paid again",
            timestamp(sent.entry.time)
        ));
    }
    Ok(in_full(context, wallet, &sent.entry, &order.asset, sent.is_repeat).after_paying(true))
}

pub async fn send_back(
    context: &Context,
    id: &str,
    wait: Wait,
    history: UnseenHistory,
    route: &Route,
) -> Outcome {
    let wallet = context.wallet().await?;
    let order = wallet.return_order(id).await?;
    let (circle, mut notes) = choose_route(&wallet, &order, route).await?;
    if circle.is_some() {
        notes.push("note: a return soon after a payment suggests to every node that this account was that payment's payee".into());
    } else if wallet.payment(id).await?.0.circle().is_some() {
        notes.push("warning: a direct return shows every node that this account was paid".into());
    }
    let wallet = with_notes(wallet, notes);
    submit(context, &wallet, &order, wait, options(history.origin(Some(id)), &circle)).await
}

pub async fn cancel(context: &Context, id: &str) -> Outcome {
    let identity = context.identity()?;
    if context.home().genesis()?.is_some() {
        context
            .home()
            .give_up(&identity.name, identity.keys.clone(), identity.agent.clone(), id)
            .await?;
    }
    let outcome = async {
        let wallet = context.open(identity).await?;
        let (entry, asset) = wallet.cancel_payment(id).await?;
        if entry.status >= Status::Paid {
            tell("it is too late to cancel: the payment was made");
        }
        Ok(in_full(context, &wallet, &entry, &asset, false))
    };
    outcome.await.map_err(|mut failure: Failure| {
        if failure.cause == Cause::Unknown {
            failure.message += "; the wallet no longer sends it, but a node may have it: repeat this command to learn its outcome";
        }
        failure
    })
}

pub async fn look_up(context: &Context, id: &str) -> Outcome {
    let wallet = context.wallet().await?;
    let (entry, asset) = wallet.payment(id).await?;
    Ok(in_full(context, &wallet, &entry, &asset, false))
}

pub async fn balance(context: &Context, asset: &str) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    // Whoever runs no service would otherwise not hear of a payment that nobody has sent.
    wallet.book().await.iter().for_each(|book| super::scheduled::tell_alerts(book));
    show_balance(&wallet, &asset).await
}

async fn show_balance(wallet: &Wallet, asset: &AssetInfo) -> Outcome {
    let balance @ Balance { total, spendable, pending, public, controls, .. } =
        wallet.balance(asset).await?;
    let stops = [
        (controls.freeze.sending, "frozen this account's payments"),
        (controls.freeze.receiving, "frozen payments to this account"),
        (controls.is_unapproved, "not approved this account as a holder, so it cannot be paid"),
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
    Ok(Output::new(text, Holding::new(asset, &balance)))
}

pub async fn history(
    context: &Context,
    asset: &str,
    filter: tacit_wallet::HistoryFilter,
) -> Outcome {
    let (wallet, asset) = context.wallet_in(asset).await?;
    let history = wallet.filtered_history(&asset, &filter).await?;
    if let Some(missing) = history.missing {
        tell(format_args!("warning: {missing}"));
    }

    let (own, names) = (wallet.address(), context.names());
    let shown = Vec::from_iter(
        history.entries.iter().map(|entry| Payment::new(entry, &asset, &own, &names)),
    );
    let width = shown.iter().map(|payment| payment.amount.as_str().len() + 1).max().unwrap_or(0);
    let line = |payment: &Payment| {
        let sign = match (payment.direction, payment.kind) {
            (Direction::In, _) => "+",
            // New money for another account leaves the issuer's balance as it was.
            (Direction::Out, Kind::Issue) => "",
            (Direction::Out, _) => "-",
        };
        let amount = format!("{:>width$}", format!("{sign}{}", payment.amount));
        row![
            payment.time,
            amount,
            movement(payment),
            payment.status,
            payment.reference,
            memo(payment),
            payment.id
        ]
    };
    let header = row!["TIME", asset_name(&asset.terms), "MOVEMENT", "STATUS", "REF", "MEMO", "ID"];
    let text = if shown.is_empty() && filter != Default::default() {
        "No payment matches.".into()
    } else if shown.is_empty() {
        "No payments yet.".into()
    } else {
        table([header].into_iter().chain(shown.iter().map(line)))
    };
    Ok(Output::new(text, shown))
}
