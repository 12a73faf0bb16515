//! Delivery versus payment, and the other purposes that a proof can be bound to.

use crate::*;
use codec::Encode;

wire_types! {
    /// What one party to a swap gives.
    pub struct SwapSide<A> {
        /// Who gives it.
        pub party: A,
        /// In which asset.
        pub asset: AssetId,
        /// A hiding commitment to the amount.
        pub amount_commitment: Scalar,
    }

    /// What both parties to a swap agree to.
    pub struct SwapTerms<A> {
        /// The proposer's side, then the acceptor's.
        pub sides: [SwapSide<A>; 2],
        /// The last block that may admit it.
        pub expiry: BlockNumber,
    }

    /// The proposer's half of a swap.
    pub struct Offer<A> {
        /// Who proposes.
        pub proposer: A,
        /// Its leg.
        pub transfer: Transfer<A>,
        /// The proof, for [`Purpose::Offer`].
        pub proof: Proof,
        /// Its signature on [`Offer::consent_message`].
        pub consent: Signature,
    }

    /// What a proof is for, where its statement serves several calls. It enters the transcript.
    pub enum Purpose<A> {
        /// A withdrawal that destroys its money.
        Burn,
        /// A transfer that is the first leg of this swap.
        Offer(SwapTerms<A>),
        /// A transfer that is the second.
        Acceptance(SwapTerms<A>),
        /// A bundle that is a row of this cycle.
        Row(CycleId),
        /// A refresh that confirms a position in this cycle, whose rows have this digest.
        Confirmation(CycleId, Hash),
    }
}

impl<A: Clone + Encode> Offer<A> {
    /// The terms of this offer, if it is answered with this commitment in `asset`.
    pub fn terms(&self, asset: AssetId, amount_commitment: Scalar) -> SwapTerms<A> {
        let Self { proposer, transfer, .. } = self;
        let given = SwapSide {
            party: proposer.clone(),
            asset: transfer.asset,
            amount_commitment: transfer.amount_commitment,
        };
        let taken = SwapSide { party: transfer.recipient.clone(), asset, amount_commitment };
        SwapTerms { sides: [given, taken], expiry: transfer.expiry }
    }

    /// What the proposer signs, in place of an extrinsic.
    pub fn consent_message(genesis: &Hash, terms: &SwapTerms<A>, transfer: &Transfer<A>) -> Hash {
        hash("tacit/swap-consent/v1", &(genesis, terms, transfer.digest()))
    }
}
