//! A payment holds one amount for all three readers, and the sender's allowance covers it.

use super::{Statement, Transcript};
use crate::field::{element, evaluate};
use alloc::vec::Vec;
use ark_bn254::Fr;
use codec::Encode;
use tacit_protocol::{Hash, KeyRef, StatementKind};

/// `sender`'s payment is well formed and covered.
#[derive(Clone, Encode)]
pub struct Transfer<A> {
    /// The chain.
    pub genesis: Hash,
    /// Who pays.
    pub sender: A,
    /// The keys of sender, recipient and auditor.
    pub keys: [KeyRef; 3],
    /// The call's argument.
    pub transfer: tacit_protocol::Transfer<A>,
}

impl<A> Transfer<A> {
    fn inputs(&self, &Transcript { witness_hash, gamma }: &Transcript) -> [Fr; 9] {
        let tacit_protocol::Transfer { step, ciphertext, amount_commitment, .. } = &self.transfer;
        let [before, after, amount] = [&step.before, &step.after, amount_commitment].map(element);
        let c1 = evaluate(&ciphertext.c1, gamma);
        let [sender, recipient, auditor] = ciphertext.c0.each_ref().map(|c0| evaluate(c0, gamma));
        [witness_hash, gamma, before, after, amount, c1, sender, recipient, auditor]
    }
}

impl<A: Encode> Statement for Transfer<A> {
    const KIND: StatementKind = StatementKind::Transfer;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.inputs(transcript)
    }

    fn keys(&self) -> Vec<Hash> {
        self.keys.iter().map(|key| key.hash).collect()
    }
}

#[cfg(feature = "std")]
pub use circuit::Witness;

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Opening, Provable, gadgets::*, withdraw};
    use tacit_ckks::ledger::{PublicKey, Randomness, digits};

    /// What a sender knows of its payment.
    #[derive(Clone)]
    pub struct Witness {
        /// The keys that the statement names.
        pub keys: [PublicKey; 3],
        /// The ciphertext's randomness.
        pub randomness: Randomness<3>,
        /// Opens the amount commitment.
        pub amount: Opening,
        /// Opens both allowances.
        pub allowances: withdraw::Witness,
    }

    impl<A> Transfer<A> {
        fn allocate<B: Builder>(
            &self,
            cs: &mut B,
            Witness { keys, randomness, amount, .. }: &Witness,
            blinder: &Blinder,
        ) -> (Encryption<B::Wire, 3>, B::Wire) {
            let (mut bits, digits) = (Bits::new(), digits(amount.value));
            let ciphertext = &self.transfer.ciphertext;
            let payment =
                Encryption::allocate(cs, &mut bits, ciphertext, keys, &digits, randomness);
            (payment, bits.hash(cs, Domain::Witness, blinder))
        }
    }

    impl<A: Encode> Provable for Transfer<A> {
        type Witness = Witness;

        fn witness_hash(&self, witness: &Witness, blinder: &Blinder) -> Fr {
            self.allocate(&mut Evaluator::default(), witness, blinder).1
        }

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            witness: &Witness,
            blinder: &Blinder,
            transcript: &Transcript,
        ) {
            let [witness_hash, gamma, before, after, commitment, c1, c0 @ ..] =
                self.inputs(transcript).map(|value| cs.input(value));

            let (payment, hash) = self.allocate(cs, witness, blinder);
            cs.equal(Clause::WitnessHash, &hash, &witness_hash);
            let challenge = Challenge::new(cs, gamma);
            payment.enforce(cs, &challenge, &witness.keys, &c1, &c0);

            let (amount, Opening { value, blinder }) = (payment.amount, &witness.amount);
            witness.allowances.enforce_fall(cs, [&before, &after], &amount, *value);
            poseidon::open(
                cs,
                Clause::AmountCommitment,
                Domain::Amount,
                &commitment,
                amount,
                blinder,
            );
        }
    }
}
