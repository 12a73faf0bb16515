//! Setting webhooks, which only the wallet's owner may do.

use super::secret::Secret;
use crate::{
    failure::{Failure, Result},
    registry::{Call, Nothing},
    webhooks::{NewWebhook, Webhook, Webhooks},
};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct AddWebhook {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    wallet: String,
    /// The wallet's own. A webhook outlasts the lock, so an unlocked page alone must not add one.
    #[ts(type = "string")]
    passphrase: Secret,
    name: String,
    url: String,
}

#[derive(Deserialize, TS)]
pub struct WebhookName {
    name: String,
}

fn store(call: &Call) -> Result<Webhooks> {
    let name = call.session.wallet_name().ok_or(Failure::Locked)?;
    Ok(Webhooks::of(&call.session.home, &name)?)
}

pub async fn list(call: &Call, _: Nothing) -> Result<Vec<Webhook>> {
    Ok(store(call)?.list()?)
}

pub async fn add(call: &Call, given: AddWebhook) -> Result<NewWebhook> {
    let AddWebhook { wallet, passphrase, name, url } = given;
    let unlocked = call.session.wallet_name().ok_or(Failure::Locked)?;
    call.session.home.keystore(&unlocked)?.unlock(passphrase.expose())?;
    let wallet = call.session.wallet_of(Some(&wallet)).await?;
    Ok(store(call)?.add(&wallet, &name, &url).await?)
}

pub async fn remove(call: &Call, WebhookName { name }: WebhookName) -> Result<Webhook> {
    Ok(store(call)?.remove(&name)?)
}
