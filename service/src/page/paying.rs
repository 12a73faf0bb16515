//! Contacts, and the check before a payment.

use crate::{
    failure::{Failure, Result},
    registry::Call,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tacit_wallet::{
    Address, AssetInfo, Contact, Decimal, Error, Iban, Memo, Pin, Wallet, asset_name,
};

#[derive(Deserialize)]
pub struct NewContact {
    name: String,
    address: String,
    iban: Option<String>,
}

#[derive(Deserialize)]
pub struct Name {
    name: String,
}

#[derive(Deserialize)]
pub struct Review {
    payee: String,
    amount: String,
    asset: String,
    #[serde(default, rename = "ref")]
    reference: String,
    #[serde(default)]
    memo: String,
}

pub async fn add_contact(
    call: &Call,
    NewContact { name, address, iban }: NewContact,
) -> Result<Contact> {
    let address = call.session.home.payee(&address)?;
    let iban = iban.filter(|iban| !iban.trim().is_empty()).map(|iban| iban.parse::<Iban>());
    let iban = iban.transpose().map_err(Failure::input)?;
    let key = Pin::of(&call.session.client().await?, &address).await?;
    Ok(call.session.home.add_contact(&Contact { iban, key, ..Contact::new(&name, address) })?)
}

pub async fn remove_contact(call: &Call, Name { name }: Name) -> Result<Contact> {
    Ok(call.session.home.remove_contact(&name)?)
}

pub async fn review(call: &Call, review: Review) -> Result<Value> {
    reviewed(call, review, async |wallet, asset, payee, amount| {
        wallet.review_payment(asset, payee, amount).await
    })
    .await
}

pub async fn review_issue(call: &Call, review: Review) -> Result<Value> {
    reviewed(call, review, async |wallet, asset, payee, amount| {
        wallet.review_issue(asset, payee, amount).await
    })
    .await
}

async fn reviewed(
    call: &Call,
    review: Review,
    check: impl AsyncFn(&Wallet, &AssetInfo, Address, u64) -> std::result::Result<(), Error>,
) -> Result<Value> {
    let directory = call.session.directory()?;
    let (payee, (wallet, asset)) =
        (directory.payee(&review.payee)?, call.session.wallet_in(&review.asset).await?);
    let amount = review.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    Memo::new(&review.reference, &review.memo)?;
    check(&wallet, &asset, payee, amount).await?;
    Ok(json!({
        "address": payee,
        "name": directory.name(&payee),
        "amount": asset.format(amount),
        "asset": asset_name(&asset.terms),
    }))
}
