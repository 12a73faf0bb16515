//! Moving money between an account's public balance and its confidential one.

use crate::{
    failure::Result,
    methods::{Wait, send},
    registry::Call,
    views::Payment,
};
use serde::Deserialize;
use tacit_wallet::{Action, Decimal, IdOrigin, Order, Routing};
use ts_rs::TS;

/// A deposit or a withdrawal. Its `id` is random, and is paid at most once.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PublicMove {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: String,
    id: String,
    amount: String,
    asset: String,
    wait: Option<Wait>,
    assume_new: Option<bool>,
}

pub async fn deposit(call: &Call, deposit: PublicMove) -> Result<Payment> {
    carry_out(call, deposit, Action::Deposit).await
}

pub async fn withdraw(call: &Call, withdrawal: PublicMove) -> Result<Payment> {
    carry_out(call, withdrawal, Action::Withdraw).await
}

async fn carry_out(call: &Call, wanted: PublicMove, action: Action) -> Result<Payment> {
    let PublicMove { payer, id, amount, asset, wait, assume_new } = wanted;
    let prepare = async {
        let wallet = call.session.wallet_of(Some(payer.as_str())).await?;
        let asset = wallet.asset(&asset).await?;
        let amount = amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?;
        Ok((wallet, Order { id: id.parse()?, asset, amount, action }))
    };
    let origin = IdOrigin::new(assume_new.unwrap_or_default(), true);
    send(call, (&id, origin, Routing::Direct), wait.unwrap_or_default(), prepare).await
}
