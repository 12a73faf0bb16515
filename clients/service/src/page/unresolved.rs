//! The single payments that a new tab takes up.

use crate::{failure::Result, registry::Call, views::Payment};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each gets a notice. Any others are in the activity.
const MOST_SHOWN: usize = 10;

#[derive(Deserialize, TS)]
pub struct UnresolvedQuery {
    /// If another tab has unlocked a wallet with another address, the call fails as `locked`.
    payer: String,
}

#[derive(Serialize, TS)]
pub struct UnresolvedPayments {
    /// Oldest first.
    payments: Vec<Payment>,
    /// A call is making a payment, which may not have reached the journal yet.
    more_may_come: bool,
}

pub async fn list(call: &Call, query: UnresolvedQuery) -> Result<UnresolvedPayments> {
    // Read first, or a call could journal its payment and end in between.
    let more_may_come = call.session.idle.is_paying();
    let wallet = call.session.wallet_of(Some(query.payer.as_str())).await?;
    let (found, directory) = (wallet.unresolved_payments().await?, call.session.directory()?);
    let payments = found
        .iter()
        .take(MOST_SHOWN)
        .map(|(entry, asset)| Payment::new(entry, asset, &wallet.address(), &directory));
    Ok(UnresolvedPayments { payments: payments.collect(), more_may_come })
}
