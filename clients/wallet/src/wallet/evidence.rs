//! The wallet's methods that make evidence for others.

use super::Wallet;
use crate::{
    AssetInfo, Entry, FundsProof, PublicRecord, Receipt, error::Result, evidence::Evidence,
};
use tacit_protocol::Amount;

impl Wallet {
    fn evidence(&self) -> Evidence<'_> {
        Evidence { view: &self.view, outbox: &self.outbox, prover: &self.prover }
    }

    /// A receipt for the confidential payment with `id`, which this wallet made or received.
    pub async fn receipt(&self, id: &str) -> Result<Receipt> {
        self.evidence().receipt(&self.payment(id).await?.0).await
    }

    /// Proves to whoever chose `challenge` that the wallet can spend `amount`, refreshing first if it must.
    /// An `exact` proof first takes in all that the wallet has received.
    pub async fn prove_funds(
        &self,
        asset: &AssetInfo,
        amount: Amount,
        exact: bool,
        challenge: &str,
    ) -> Result<FundsProof> {
        self.evidence().prove_funds(asset, amount, exact, challenge).await
    }

    /// Reads `entry` back from its block.
    pub async fn public_record(&self, entry: &Entry) -> Result<PublicRecord> {
        self.evidence().public_record(entry).await
    }
}
