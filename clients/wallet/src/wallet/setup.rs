//! The wallet's methods for its keys, its signers and what it trusts.

use super::Wallet;
use crate::{
    Address, AssetInfo, Keys, Pace, Proposal, Review, error::Result, joint::Joint, setup::Setup,
    upkeep::UpkeepSender,
};
use tacit_protocol::{AssetTerms, Epoch, Mandate};

impl Wallet {
    fn setup(&self) -> Setup<'_> {
        Setup { view: &self.view, outbox: &self.outbox, prover: &self.prover }
    }

    fn joint(&self) -> Joint<'_> {
        Joint { view: &self.view, outbox: &self.outbox }
    }

    /// Publishes the wallet's keys, unless it has, and returns once that is final.
    pub async fn register(&self) -> Result<()> {
        self.setup().register().await
    }

    /// Replaces the wallet's keys with the next ones from its phrase, and returns their epoch once that is
    /// final. View-only copies read nothing that comes later.
    pub async fn rekey(&self) -> Result<Epoch> {
        let epoch = self.setup().rekey().await?;
        // A failure must not invite a second rekey. The lines then show as missed until a later call succeeds.
        _ = self.lists().carry_over().await;
        Ok(epoch)
    }

    /// Makes all that the wallet has received in `asset` spendable, and returns once that is final. It also
    /// replaces an allowance whose note someone with the account's keys has spoilt.
    pub async fn refresh(&self, asset: &AssetInfo) -> Result<()> {
        let upkeep_sender = UpkeepSender { outbox: &self.outbox, prover: &self.prover };
        upkeep_sender.refresh(self.view.own_cells(asset.id), asset).await
    }

    /// Creates an asset, unless one with the same terms exists, and returns once that is final.
    /// Only a development chain lets a wallet do this.
    pub async fn create_asset(&self, terms: &AssetTerms<Address>) -> Result<AssetInfo> {
        self.setup().create_asset(terms).await
    }

    /// The account's delegates, as of the last final block.
    pub async fn delegates(&self) -> Result<Vec<(Address, Mandate)>> {
        Ok(self.view.chain.finalized().await?.delegates(&self.address()).await?)
    }

    /// Gives `delegate` this mandate in place of any other, or none, and returns once that is final.
    pub async fn set_delegate(&self, delegate: Address, wanted: Option<Mandate>) -> Result<()> {
        self.setup().set_delegate(delegate, wanted).await
    }

    /// Reads `proposal` from its call alone. One that the wallet cannot explain is refused.
    pub async fn review(&self, proposal: &Proposal) -> Result<Review> {
        match self.joint().list_of(proposal).await? {
            Some(name) => Ok(Review::of_list(&*self.review_list(name).await?)),
            None => self.joint().review(proposal).await,
        }
    }

    /// Approves `proposal` as the wallet's agent, and returns once that is final. True if it waits for
    /// nothing more: its call has been sent, unless its first approver cancelled it meanwhile.
    pub async fn approve(&self, proposal: &Proposal) -> Result<bool> {
        let Some(name) = self.joint().list_of(proposal).await? else {
            return self.joint().approve(proposal).await;
        };
        // A single payment has its own ID, and its summary has its doubts. But another list may have that very ID.
        let is_plain = matches!(&self.review_list(name).await?.lines[..], [line] if !line.has_twin);
        self.approve_list(name, is_plain).await?;
        self.pay_due(Some(name), Pace::Now).await?;
        let list = self.book().await?.list(name)?.clone();
        list.check_is_paid_up().map(|()| list.was_approved())
    }

    /// Deletes the approvals of `proposal`. Only the owner who gave the first can.
    pub async fn cancel(&self, proposal: &Proposal) -> Result<()> {
        match self.joint().list_of(proposal).await? {
            Some(name) => self.reject_list(name).await,
            None => self.joint().cancel(proposal).await,
        }
    }

    /// Trusts `auditor`, whom the asset's last auditor did not name. Learn its address from the
    /// consortium, not from a node.
    pub fn accept_auditor(&self, asset: &AssetInfo, auditor: Address) -> Result<()> {
        self.view.accept_auditor(asset, auditor)
    }

    /// Lets a halted wallet decrypt again, though never what halted it.
    pub fn resume(&self) -> Result<()> {
        self.view.resume()
    }

    /// What reads the account under its present keys, and signs nothing.
    pub async fn viewing_keys(&self) -> Result<Keys> {
        let at = self.view.chain.finalized().await?;
        let epochs = self.view.own_epochs(&at).await?.len() as Epoch;
        self.view.keys().view(epochs.saturating_sub(1))
    }
}
