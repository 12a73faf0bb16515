//! Approving a list, which only the account's owner does.

use crate::{
    failure::{Failure, Result},
    methods::list_summary,
    registry::Call,
    views::ListSummary,
};
use serde::Deserialize;
use ts_rs::TS;

/// The service then pays what is due, if its signer is a sender of the list.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ApproveList {
    /// The call fails as `locked` if another tab has unlocked the wallet for another owner.
    owner: String,
    list: String,
    /// The owner has read the list's `question`, and approves all the same.
    accept_doubts: bool,
}

pub async fn approve(
    call: &Call,
    ApproveList { owner, list, accept_doubts }: ApproveList,
) -> Result<Option<ListSummary>> {
    let (wallet, name) = (call.session.wallet().await?, list.parse().map_err(Failure::input)?);
    call.session.check_signer(Some(&owner))?;
    wallet.approve_list(name, accept_doubts).await?;
    list_summary(call, &wallet, name).await
}
