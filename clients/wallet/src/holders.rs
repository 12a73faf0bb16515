//! An issuer's approval of its asset's holders.

use crate::{Address, AssetInfo, Error, controls::Officer, error::Result};
use tacit_client::Call;
use tacit_protocol::{HOLDERS_PER_CALL, HOLDERS_PER_QUERY, Holders};

/// A page of an asset's holders, in no useful order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HolderPage {
    /// Whether only approved accounts can be paid in the asset.
    pub is_approval_required: bool,
    /// The accounts. A page may have none, and still a `next`.
    pub accounts: Vec<Address>,
    /// What the next page comes after, unless this is the last.
    pub next: Option<Address>,
}

/// Those of `accounts` whose answer is the `wanted` one.
fn those(accounts: &[Address], answers: Vec<bool>, wanted: bool) -> Vec<Address> {
    accounts.iter().zip(answers).filter(|it| it.1 == wanted).map(|it| *it.0).collect()
}

impl Officer<'_> {
    pub async fn set_approval_required(&self, asset: &AssetInfo, on: bool) -> Result<()> {
        self.outbox
            .submit_until_final(async |at| {
                self.view.check_issuer(at, asset).await?;
                let is_set = at.requires_approval(asset.id).await? == on;
                Ok((!is_set).then_some(Call::SetApprovalRequired { asset: asset.id, on }))
            })
            .await
    }

    pub async fn set_holders_approved(
        &self,
        asset: &AssetInfo,
        accounts: &[Address],
        on: bool,
    ) -> Result<()> {
        // All are checked first, so that a wrong address changes nothing.
        let at = self.view.chain.finalized().await?;
        self.view.check_issuer(&at, asset).await?;
        if let Some(&address) = those(accounts, at.are_registered(accounts).await?, false).first() {
            return Err(Error::CounterpartyNotRegistered { role: "account", address });
        }
        if !on && accounts.contains(&self.view.address()) {
            return Err(Error::Invalid("an issuer can always be paid in its own asset".into()));
        }
        for part in accounts.chunks(HOLDERS_PER_CALL as usize) {
            self.outbox
                .submit_until_final(async |at| {
                    self.view.check_issuer(at, asset).await?;
                    let due = those(part, at.are_approved(part, asset.id).await?, !on);
                    let (is_set, accounts) = (due.is_empty(), Holders::truncate_from(due));
                    let call = Call::SetHoldersApproved { asset: asset.id, accounts, on };
                    Ok((!is_set).then_some(call))
                })
                .await?;
        }
        Ok(())
    }

    pub async fn holders(
        &self,
        asset: &AssetInfo,
        are_approved: bool,
        after: Option<Address>,
    ) -> Result<HolderPage> {
        let at = self.view.chain.finalized().await?;
        let mut accounts = if are_approved {
            at.approved_holders(asset.id, after).await?
        } else {
            at.holders(asset.id, after).await?.into_iter().map(|(account, _)| account).collect()
        };
        let next = accounts.get(HOLDERS_PER_QUERY - 1).copied();
        accounts.retain(|account| *account != asset.terms.issuer);
        if !are_approved {
            accounts = those(&accounts, at.are_approved(&accounts, asset.id).await?, false);
        }
        let is_approval_required = at.requires_approval(asset.id).await?;
        Ok(HolderPage { is_approval_required, accounts, next })
    }
}
