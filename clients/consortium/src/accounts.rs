//! Sponsoring, suspending and adopting accounts.

use crate::{Error, Officer, Result};
use tacit_client::{Call, Client, Keypair, Refusal, Snapshot};
use tacit_protocol::*;
use tacit_wallet::Address;

fn refused(why: &str) -> Error {
    Error::Refused(Refusal::Invalid(why.into()))
}

/// The `owner`'s consent that the member named `to` adopt its account. It serves once.
pub async fn consent(client: &Client, owner: &Keypair, to: &str) -> Result<Signature> {
    let (at, account) = (client.finalized().await?, owner.public_key().to_account_id());
    let seat = at.roster().await?.into_iter().find(|seat| *seat.member.name == to.as_bytes());
    let seat = seat.ok_or_else(|| Error::Invalid(format!("there is no member named {to:?}")))?;
    let sponsorship = at.sponsorship(&account).await?;
    let sponsorship = sponsorship
        .ok_or_else(|| refused("This account never had a sponsor, so it needs no consent."))?;
    Ok(owner.sign(&adoption_message(&client.genesis(), &account, &sponsorship, seat.id)).0)
}

impl Officer {
    /// Sends `call` until `account` is this registrar's, and its sponsorship is as `wanted`.
    async fn arrange(
        &self,
        account: Address,
        call: Call,
        wanted: impl Fn(Sponsorship) -> bool,
    ) -> Result<()> {
        let roster = self.client.best().await?.roster().await?;
        let seat = roster.iter().find(|seat| seat.member.registrar == self.address());
        let own = seat.ok_or_else(|| refused("This wallet is no member's registrar."))?.id;
        self.submit_until_final(call, async |at: &Snapshot<'_>| {
            Ok(at
                .sponsorship(&account)
                .await?
                .filter(|it| it.member == own && wanted(*it))
                .map(drop))
        })
        .await
    }

    /// Sponsors an account that has never had a sponsor.
    pub async fn sponsor(&self, account: Address) -> Result<()> {
        self.arrange(account, Call::Sponsor { account }, |_| true).await
    }

    /// Takes over another member's account, with its owner's [`consent`].
    pub async fn adopt(&self, account: Address, consent: Signature) -> Result<()> {
        self.arrange(account, Call::Adopt { account, consent }, |_| true).await
    }

    /// Stops the calls of one of the member's accounts, or lets them go on.
    pub async fn set_suspended(&self, account: Address, on: bool) -> Result<()> {
        let call = Call::SetSuspended { account, on };
        self.arrange(account, call, |sponsorship| sponsorship.is_suspended == on).await
    }
}
