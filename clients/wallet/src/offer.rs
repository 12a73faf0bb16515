//! A swap's offer: its file, and what its parties read in it.

use crate::{Address, AssetInfo, Document, Memo, SwapStatus, document::scale, error::Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use tacit_circuits::Opening;
use tacit_client::Snapshot;
use tacit_protocol::*;

/// A proposer's signed leg, and what it wants in return. Only the two parties can read the amounts.
#[derive(Clone, Serialize, Deserialize)]
pub struct SwapOffer {
    #[serde(with = "hex")]
    pub(crate) genesis: Hash,
    #[serde(with = "scale")]
    pub(crate) offer: Offer<Address>,
    /// The second leg's asset and commitment, and the opening for its two parties.
    #[serde(with = "scale")]
    pub(crate) wanted: (AssetId, Scalar, SealedMemo),
}

impl Document for SwapOffer {
    const KIND: &str = "swap offer";
}

impl SwapOffer {
    pub(crate) fn terms(&self) -> SwapTerms<Address> {
        self.offer.terms(self.wanted.0, self.wanted.1)
    }

    pub(crate) fn first_leg(&self) -> PaymentKey<Address> {
        PaymentKey { sender: self.offer.proposer, id: self.offer.transfer.id }
    }

    pub(crate) async fn status(&self, at: &Snapshot<'_>) -> Result<SwapStatus> {
        let Offer { proposer, transfer, .. } = &self.offer;
        let holding = at.holding(proposer, transfer.asset).await?;
        Ok(match at.payment(&self.first_leg()).await? {
            Some(paid) if paid.movement == Movement::Transfer(transfer.digest()) => {
                SwapStatus::Swapped
            }
            Some(_) => SwapStatus::Void,
            None if at.block.number >= transfer.expiry => SwapStatus::Expired,
            None if holding.seq > transfer.step.seq => SwapStatus::Void,
            None => SwapStatus::Open,
        })
    }
}

/// An offer that one of its parties has read and checked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Swap {
    /// Who proposed it.
    pub proposer: Address,
    /// Who may accept it.
    pub acceptor: Address,
    /// What the proposer gives.
    pub gives: (AssetInfo, Amount),
    /// What it takes in return.
    pub takes: (AssetInfo, Amount),
    /// The proposer's memo.
    pub memo: Memo,
    /// The last block that may admit it.
    pub expiry: BlockNumber,
    /// What had become of it in the last final block.
    pub status: SwapStatus,
    pub(crate) file: SwapOffer,
    /// Opens the second leg's commitment.
    pub(crate) answer: Opening,
}

impl fmt::Debug for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Swap")
            .field("proposer", &self.proposer)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}
