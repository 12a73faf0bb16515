//! Another account's request: `tacit request inspect`, and what `tacit pay --request` asks before it pays.

use super::pay_file::answers::agrees;
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use std::{
    io::{self, IsTerminal},
    path::Path,
};
use tacit_service::views::CheckedRequest;
use tacit_wallet::{self as wallet, Document, Order, PaymentRequest, Status, Wallet, files};

/// Reads and checks a link, or the file at a path.
async fn check(
    context: &Context,
    source: &str,
) -> Result<(Wallet, wallet::CheckedRequest), Failure> {
    let bytes = if PaymentRequest::is_link(source) {
        source.as_bytes().to_vec()
    } else {
        files::read_given(Path::new(source), PaymentRequest::MAX_BYTES)?
    };
    let (request, wallet) = (PaymentRequest::from_bytes(&bytes)?, context.wallet().await?);
    let checked = wallet.inspect_request(&request).await?;
    Ok((wallet, checked))
}

fn describe(request: &CheckedRequest) -> String {
    let CheckedRequest { payee, signer, asset, .. } = request;
    let contact =
        request.payee_name.as_deref().unwrap_or("none: this address is not among your contacts");
    let agent = Some(signer.to_string()).filter(|signer| *signer != payee.to_string());
    let received =
        request.received.as_ref().map(|amount| format!("{amount} {asset}, says the payee"));
    let mut rows = vec![
        row!["amount", format!("{} {asset}", request.amount)],
        row!["payee", payee],
        row!["contact", contact],
        row!["signed for it by", agent.unwrap_or_default()],
        row!["ref", request.reference],
        row!["payee's memo", request.memo],
        row!["due", request.due.as_deref().unwrap_or_default()],
        row!["expires", request.expires],
        row!["paid so far", received.unwrap_or_default()],
    ];
    for it in request.earlier.iter().chain(&request.payment) {
        rows.push(row![
            "you sent",
            format!("{} {asset} at {} ({})", it.amount, it.time, it.status)
        ]);
    }
    rows.push(row!["cannot be paid", request.refusal.as_deref().unwrap_or_default()]);
    table(rows.into_iter().filter(|[_, value]| !value.is_empty()))
}

pub async fn inspect(context: &Context, source: &str) -> Outcome {
    let (wallet, checked) = check(context, source).await?;
    let shown = CheckedRequest::new(&checked, &wallet.address(), &context.names());
    Ok(Output::new(describe(&shown), shown))
}

/// Opens the wallet, and makes an order of the request once its user has agreed to that.
pub async fn order(
    context: &Context,
    source: &str,
    id: Option<&str>,
    is_agreed: bool,
) -> Result<(Wallet, Order), Failure> {
    let (wallet, checked) = check(context, source).await?;
    let order = checked.order()?;
    if id.is_some_and(|id| id.trim() != order.id.as_str()) {
        return Err(Failure::input(
            "a request is paid under its own ID, so it takes no other --id",
        ));
    }
    if checked.payment.as_ref().is_some_and(|it| it.status >= Status::Paid) {
        return Ok((wallet, order));
    }
    describe(&CheckedRequest::new(&checked, &wallet.address(), &context.names()))
        .lines()
        .for_each(tell);
    if is_agreed || (io::stdin().is_terminal() && agrees("Pay?")) {
        return Ok((wallet, order));
    }
    Err(Failure::input("nothing was sent; answer yes, or pass --yes"))
}
