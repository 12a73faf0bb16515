//! Delivery versus payment: two transfers in one call.

use crate::*;
use codec::Encode;
use frame_support::{dispatch::DispatchResult, ensure};
use sp_core::sr25519;
use tacit_circuits::Bound;
use tacit_protocol::*;

fn is_signed(signer: &impl Encode, message: &Hash, signature: Signature) -> bool {
    let key = signer.using_encoded(|bytes| sr25519::Public::try_from(bytes));
    key.is_ok_and(|key| sp_io::crypto::sr25519_verify(&signature.into(), message, &key))
}

impl<T: Config> Pallet<T> {
    pub(crate) fn admit_swap(
        acceptor: T::AccountId,
        offer: Offer<T::AccountId>,
        answer: Transfer<T::AccountId>,
        proof: &Proof,
    ) -> DispatchResult {
        let terms = offer.terms(answer.asset, answer.amount_commitment);
        let Offer { proposer, transfer: offered, proof: offer_proof, consent } = offer;
        let is_exchange = offered.recipient == acceptor
            && answer.recipient == proposer
            && offered.asset != answer.asset;
        ensure!(is_exchange, Error::<T>::BadSwap);
        let message = Offer::consent_message(&Executors::<T>::genesis(), &terms, &offered);
        ensure!(is_signed(&proposer, &message, consent), Error::<T>::BadConsent);
        ensure!(T::Agents::may_act(&proposer), Error::<T>::ProposerBarred);
        Self::ensure_may_send(&proposer, offered.asset)?;
        Self::ensure_may_send(&acceptor, answer.asset)?;

        let legs = [
            PaymentKey { sender: proposer.clone(), id: offered.id },
            PaymentKey { sender: acceptor.clone(), id: answer.id },
        ];
        let first = Self::queue_transfer(proposer, offered)?;
        let second = Self::queue_transfer(acceptor, answer)?;
        Self::deposit_event(Event::Swapped { legs });
        let first = Bound { purpose: Purpose::Offer(terms.clone()), statement: first };
        Self::verify(&first, &offer_proof)?;
        Self::verify(&Bound { purpose: Purpose::Acceptance(terms), statement: second }, proof)
    }
}
