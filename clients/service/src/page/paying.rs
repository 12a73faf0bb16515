//! Contacts, and the check before a payment.

use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    views::Payment,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use tacit_wallet::{Contact, Decimal, Iban, Kind, Memo, Pin, asset_name};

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

pub async fn names(call: &Call, _: Nothing) -> Result<BTreeMap<String, String>> {
    let directory = call.session.directory()?;
    Ok(directory
        .names()
        .iter()
        .map(|(address, name)| (address.to_string(), name.clone()))
        .collect())
}

pub async fn review(call: &Call, review: Review) -> Result<Value> {
    reviewed(call, review, Kind::Transfer).await
}

pub async fn review_issue(call: &Call, review: Review) -> Result<Value> {
    reviewed(call, review, Kind::Issue).await
}

async fn reviewed(call: &Call, review: Review, kind: Kind) -> Result<Value> {
    let directory = call.session.directory()?;
    let (payee, (wallet, asset)) =
        (directory.payee(&review.payee)?, call.session.wallet_in(&review.asset).await?);
    let amount = review.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    Memo::new(&review.reference, &review.memo)?;
    match kind {
        Kind::Issue => wallet.review_issue(&asset, payee, amount).await?,
        _ => wallet.review_payment(&asset, payee, amount).await?,
    }
    let similar = wallet.similar_payment(kind, &asset, payee, amount).await?;
    Ok(json!({
        "address": payee,
        "name": directory.name(&payee),
        "amount": asset.format(amount),
        "asset": asset_name(&asset.terms),
        "similar": similar.map(|entry| Payment::new(&entry, &asset, &wallet.address(), &directory)),
    }))
}
