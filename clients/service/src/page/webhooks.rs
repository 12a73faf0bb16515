//! Setting webhooks, which only the wallet's owner may do.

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

pub async fn add(call: &Call, AddWebhook { wallet, name, url }: AddWebhook) -> Result<NewWebhook> {
    let wallet = call.session.wallet_of(Some(&wallet)).await?;
    Ok(store(call)?.add(&wallet, &name, &url).await?)
}

pub async fn remove(call: &Call, WebhookName { name }: WebhookName) -> Result<Webhook> {
    Ok(store(call)?.remove(&name)?)
}
