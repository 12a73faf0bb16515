//! Contacts, and the check before a payment.

use crate::{
    failure::{Failure, Result},
    registry::Call,
    views::{Address, Amount, Contact, Payment},
};
use serde::{Deserialize, Serialize};
use tacit_wallet::{CircleInfo, Decimal, Iban, Kind, Memo, Pin, Routing, asset_name};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewContact {
    name: String,
    address: String,
    iban: Option<String>,
}

#[derive(Deserialize, TS)]
pub struct Name {
    name: String,
}

/// A payment or an issue to review. The call fails as sending it would, and sends nothing.
#[derive(Deserialize, TS)]
pub struct Order {
    payee: String,
    amount: String,
    asset: String,
    #[serde(default, rename = "ref")]
    #[ts(as = "Option<_>", optional)]
    reference: String,
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    memo: String,
    /// Pays through no circle.
    #[serde(default)]
    #[ts(as = "Option<_>", optional)]
    direct: bool,
}

#[derive(Serialize, TS)]
pub struct Review {
    address: Address,
    name: Option<String>,
    amount: Amount,
    asset: String,
    /// The latest payment of this amount to this payee that is unresolved, or was paid within a day.
    similar: Option<Payment>,
    /// The name of the circle that it would go through.
    circle: Option<String>,
    /// Who would be able to see the payee, in words.
    visibility: String,
}

pub async fn add_contact(
    call: &Call,
    NewContact { name, address, iban }: NewContact,
) -> Result<Contact> {
    let address = call.session.home.payee(&address)?;
    let iban = iban.filter(|iban| !iban.trim().is_empty()).map(|iban| iban.parse::<Iban>());
    let iban = iban.transpose().map_err(Failure::input)?;
    let key = Pin::of(&call.session.client().await?, &address).await?;
    let contact = tacit_wallet::Contact { iban, key, ..tacit_wallet::Contact::new(&name, address) };
    Ok(call.session.home.add_contact(&contact)?.into())
}

pub async fn remove_contact(call: &Call, Name { name }: Name) -> Result<Contact> {
    Ok(call.session.home.remove_contact(&name)?.into())
}

pub async fn review(call: &Call, order: Order) -> Result<Review> {
    reviewed(call, order, Kind::Transfer).await
}

pub async fn review_issue(call: &Call, order: Order) -> Result<Review> {
    reviewed(call, order, Kind::Issue).await
}

pub async fn review_deposit(call: &Call, order: Order) -> Result<Review> {
    reviewed(call, order, Kind::Deposit).await
}

pub async fn review_withdrawal(call: &Call, order: Order) -> Result<Review> {
    reviewed(call, order, Kind::Withdrawal).await
}

async fn reviewed(call: &Call, order: Order, kind: Kind) -> Result<Review> {
    let directory = call.session.directory()?;
    let (payee, (wallet, asset)) =
        (directory.payee(&order.payee)?, call.session.wallet_in(&order.asset).await?);
    let amount = order.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
    Memo::new(&order.reference, &order.memo)?;
    let circle = match kind {
        Kind::Issue => wallet.review_issue(&asset, payee, amount).await.map(|()| None)?,
        Kind::Deposit => wallet.review_deposit(&asset, amount).await.map(|()| None)?,
        Kind::Withdrawal => wallet.review_withdrawal(&asset, amount).await.map(|()| None)?,
        _ => {
            wallet.review_payment(&asset, payee, amount, Routing::new(None, order.direct)?).await?
        }
    };
    let similar = wallet.similar_payment(kind, &asset, payee, amount).await?;
    Ok(Review {
        address: payee.into(),
        name: directory.name(&payee).map(Into::into),
        amount: Amount::new(&asset, amount),
        asset: asset_name(&asset.terms),
        similar: similar.map(|entry| Payment::new(&entry, &asset, &wallet.address(), &directory)),
        visibility: CircleInfo::visibility(circle.as_ref()),
        circle: circle.map(|it| it.name),
    })
}
