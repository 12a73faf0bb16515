//! Each slot of a bundle holds one amount for its payee and the auditor, and the sender's allowance covers their total.

use super::{Statement, Transcript};
use crate::field::{Powers, element};
use alloc::vec::Vec;
use ark_bn254::Fr;
use codec::Encode;
use tacit_protocol::{Hash, KeyRef, StatementKind, ZERO_AMOUNT};

/// The scalar inputs that come before the commitments to the slots' amounts.
pub(super) const SHARED_SCALARS: usize = 6;

/// `sender`'s bundle is well formed and covered. It has at most `SLOTS` payments, and the other slots hold zero.
#[derive(Clone, Encode)]
pub struct Bundle<A, const SLOTS: usize> {
    /// The chain.
    pub genesis: Hash,
    /// Who pays.
    pub sender: A,
    /// The keys of the sender, the auditor and then each payee.
    pub keys: Vec<KeyRef>,
    /// The call's argument.
    pub bundle: tacit_protocol::Bundle<A>,
}

/// Evaluates `body` with the statement of the size that a bundle's number of payments calls for.
#[macro_export]
macro_rules! with_bundle {
    ($genesis:expr, $sender:expr, $keys:expr, $bundle:expr, |$statement:ident| $body:expr) => {{
        use {
            tacit_protocol::{LARGE_BUNDLE, SMALL_BUNDLE},
            $crate::bundle::Bundle,
        };
        let (genesis, sender, keys, bundle) = ($genesis, $sender, $keys, $bundle);
        if bundle.slots.len() <= SMALL_BUNDLE {
            let $statement = Bundle::<_, SMALL_BUNDLE> { genesis, sender, keys, bundle };
            $body
        } else {
            let $statement = Bundle::<_, LARGE_BUNDLE> { genesis, sender, keys, bundle };
            $body
        }
    }};
}

impl<A, const SLOTS: usize> Bundle<A, SLOTS> {
    fn shared_inputs(
        &self,
        &Transcript { witness_hash, gamma }: &Transcript,
    ) -> [Fr; SHARED_SCALARS] {
        let tacit_protocol::Bundle { slots, step, total, .. } = &self.bundle;
        let parts = total.c0.iter().chain(slots.iter().flat_map(|slot| &slot.ciphertext.0));
        let end_to_end = Vec::from_iter(parts.flat_map(|c0| c0.coefficients()).copied());
        let powers = Powers::of(gamma);
        let [c1, c0] = [total.c1.coefficients(), &end_to_end].map(|it| powers.evaluate(it));
        [witness_hash, gamma, element(&step.before), element(&step.after), c1, c0]
    }

    /// More than `SLOTS` payments give more inputs than the key has, which no verifier accepts.
    fn commitments(&self) -> Vec<Fr> {
        let slots = &self.bundle.slots;
        let mut commitments = Vec::from_iter(slots.iter().map(|it| element(&it.amount_commitment)));
        commitments.resize(SLOTS.max(slots.len()), element(&ZERO_AMOUNT));
        commitments
    }
}

impl<A: Encode, const SLOTS: usize> Statement for Bundle<A, SLOTS> {
    const KIND: StatementKind = StatementKind::of_bundle(SLOTS);

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.shared_inputs(transcript).into_iter().chain(self.commitments())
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
    use crate::{Blinder, Opening, Provable, combined_key::combine, gadgets::*, withdraw};
    use tacit_ckks::ledger::{BundleKeys, BundleRandomness, DEGREE, digits, window_of};

    /// What a sender knows of its bundle.
    #[derive(Clone)]
    pub struct Witness {
        /// The keys that the statement names.
        pub keys: BundleKeys,
        /// The ciphertext's randomness.
        pub randomness: BundleRandomness,
        /// Opens each amount commitment.
        pub amounts: Vec<Opening>,
        /// The sum of the amounts.
        pub total: tacit_protocol::Amount,
        /// Opens both allowances.
        pub allowances: withdraw::Witness,
    }

    struct Allocated<W> {
        total: Encryption<W, 2>,
        slots: Vec<SlotEncryption<W>>,
        hash: W,
    }

    impl<A, const SLOTS: usize> Bundle<A, SLOTS> {
        fn allocate<B: Builder>(
            &self,
            cs: &mut B,
            Witness { keys, randomness, amounts, total, .. }: &Witness,
            blinder: &Blinder,
        ) -> Allocated<B::Wire> {
            let (mut bits, readers) = (Bits::new(), [keys.sender.clone(), keys.auditor.clone()]);
            let (ciphertext, shared) = (&self.bundle.total, &randomness.total);
            let total =
                Encryption::allocate(cs, &mut bits, ciphertext, &readers, &digits(*total), shared);
            let used = |at: usize| {
                Some(SlotWitness::new(
                    &self.bundle.slots.get(at)?.ciphertext,
                    [keys.payees.get(at)?, &keys.auditor],
                    window_of(at),
                    digits(amounts.get(at)?.value),
                    (&shared.u, randomness.slots.get(at)?),
                ))
            };
            let slot = |at| {
                let witness = used(at).unwrap_or_else(SlotWitness::unused);
                SlotEncryption::allocate(cs, &mut bits, &witness)
            };
            let slots = (0..SLOTS).map(slot).collect();
            Allocated { total, slots, hash: bits.hash(cs, Domain::Witness, blinder) }
        }
    }

    impl<A: Encode, const SLOTS: usize> Provable for Bundle<A, SLOTS> {
        type Witness = Witness;

        fn witness_hash(&self, witness: &Witness, blinder: &Blinder) -> Fr {
            self.allocate(&mut Evaluator::default(), witness, blinder).hash
        }

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            witness: &Witness,
            blinder: &Blinder,
            transcript: &Transcript,
        ) {
            let [witness_hash, gamma, before, after, c1, c0] =
                self.shared_inputs(transcript).map(|value| cs.input(value));
            let commitments = self.commitments().into_iter().take(SLOTS);
            let commitments = Vec::from_iter(commitments.map(|value| cs.input(value)));

            let Allocated { total, slots, hash } = self.allocate(cs, witness, blinder);
            cs.equal(Clause::WitnessHash, &hash, &witness_hash);
            let challenge = Challenge::new(cs, gamma);
            let mut key = combine(&witness.keys, transcript.gamma).unwrap_or_default();
            key.resize(DEGREE, Fr::default());
            total.enforce_with_slots(cs, &challenge, &slots, key, [&c1, &c0]);

            let sum = slots.iter().map(|slot| slot.amount.clone()).sum();
            cs.equal(Clause::Total, &sum, &total.amount);
            witness.allowances.enforce_fall(cs, [&before, &after], &total.amount, witness.total);
            let (zero, domain) = (Opening::zero(), Domain::Amount);
            for (at, (slot, commitment)) in slots.into_iter().zip(&commitments).enumerate() {
                let blinder = &witness.amounts.get(at).unwrap_or(&zero).blinder;
                poseidon::open(
                    cs,
                    Clause::AmountCommitment,
                    domain,
                    commitment,
                    slot.amount,
                    blinder,
                );
            }
        }
    }
}
