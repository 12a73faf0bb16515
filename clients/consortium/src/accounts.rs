//! Sponsoring, suspending and adopting accounts.

use crate::{Error, Officer, Result};
use tacit_client::{Call, Refusal, Snapshot};
use tacit_protocol::*;
use tacit_wallet::Address;

/// Whether the owner of `account` has accepted its sponsor, by acting or by a consent. Until then,
/// another member can contest the account.
pub async fn is_accepted(at: &Snapshot<'_>, account: &Address) -> Result<bool> {
    let Some(sponsorship) = at.sponsorship(account).await? else { return Ok(false) };
    Ok(!at.is_contested(account).await?
        && (sponsorship.adoptions > 0
            || at.nonce(account).await? > 0
            || at.account_keys(account).await?.is_some()))
}

async fn is_sponsor(at: &Snapshot<'_>, member: MemberId, account: &Address) -> Result<bool> {
    Ok(at.sponsorship(account).await?.is_some_and(|it| it.member == member))
}

impl Officer {
    /// The member whose registrar this is.
    async fn member(&self) -> Result<MemberId> {
        let roster = self.client.read_best(|at| async move { at.roster().await }).await?;
        let seat = roster.iter().find(|seat| seat.member.registrar == self.address());
        let why = "This wallet is no member's registrar.";
        Ok(seat.ok_or_else(|| Error::Refused(Refusal::Invalid(why.into())))?.id)
    }

    /// Offers to sponsor an account. If another member's offer is yet to be accepted, this leaves the
    /// account contested.
    pub async fn sponsor(&self, account: Address) -> Result<()> {
        let own = self.member().await?;
        self.submit_until_final(Call::Sponsor { account }, async |at: &Snapshot<'_>| {
            let is_done = is_sponsor(at, own, &account).await? || at.is_contested(&account).await?;
            Ok(is_done.then_some(()))
        })
        .await
    }

    /// Becomes an account's sponsor, with its owner's consent.
    pub async fn adopt(&self, account: Address, consent: Consent<Address>) -> Result<()> {
        let own = self.member().await?;
        self.submit_until_final(Call::Adopt { account, consent }, async |at: &Snapshot<'_>| {
            let is_done = is_sponsor(at, own, &account).await? && is_accepted(at, &account).await?;
            Ok(is_done.then_some(()))
        })
        .await
    }

    /// Stops the calls of one of the member's accounts, or lets them go on.
    pub async fn set_suspended(&self, account: Address, on: bool) -> Result<()> {
        let own = self.member().await?;
        self.submit_until_final(Call::SetSuspended { account, on }, async |at: &Snapshot<'_>| {
            let sponsorship = at.sponsorship(&account).await?;
            Ok(sponsorship.filter(|it| it.member == own && it.is_suspended == on).map(drop))
        })
        .await
    }
}
