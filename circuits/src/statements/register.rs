//! `b = -a*s + e` with small `s` and `e`, and `key_id` commits to `s`.

use super::{Statement, Transcript};
use crate::field::{element, evaluate};
use ark_bn254::Fr;
use codec::Encode;
use tacit_protocol::{Epoch, Hash, Registration, StatementKind};

/// `account`'s new ledger key is well formed.
#[derive(Clone, Encode)]
pub struct Register<A> {
    /// The chain.
    pub genesis: Hash,
    /// Who registers.
    pub account: A,
    /// Which of its key sets this is.
    pub epoch: Epoch,
    /// The call's argument.
    pub registration: Registration,
}

impl<A> Register<A> {
    fn inputs(&self, &Transcript { witness_hash, gamma }: &Transcript) -> [Fr; 4] {
        let Registration { key, key_id, .. } = &self.registration;
        [witness_hash, gamma, element(key_id), evaluate(&key.0, gamma)]
    }
}

impl<A: Encode> Statement for Register<A> {
    const KIND: StatementKind = StatementKind::Register;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.inputs(transcript)
    }
}

#[cfg(feature = "std")]
pub use circuit::Witness;

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Provable, gadgets::*};
    use tacit_ckks::ledger::{SecretKey, Small};

    /// A ledger secret, and what opens its `key_id`.
    #[derive(Clone)]
    pub struct Witness {
        /// The secret.
        pub secret: SecretKey,
        /// The blinder of `key_id`.
        pub key_blinder: Blinder,
    }

    impl<A> Register<A> {
        /// The slack of `b = a*(-s) + e - q*k`, and the hash of its bits.
        fn allocate<B: Builder>(
            &self,
            cs: &mut B,
            SecretKey { s, e }: &SecretKey,
            blinder: &Blinder,
        ) -> (Vec<B::Wire>, B::Wire) {
            let (mut bits, negated) = (Bits::new(), Small::from_fn(s.len(), |at| -s[at]));
            let slack =
                masking_slack(cs, &mut bits, &negated, e, self.registration.key.0.centred());
            (slack, bits.hash(cs, Domain::Witness, blinder))
        }
    }

    impl<A: Encode> Provable for Register<A> {
        type Witness = Witness;

        fn witness_hash(&self, witness: &Witness, blinder: &Blinder) -> Fr {
            self.allocate(&mut Evaluator::default(), &witness.secret, blinder).1
        }

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            witness: &Witness,
            blinder: &Blinder,
            transcript: &Transcript,
        ) {
            let [witness_hash, gamma, key_id, b] = self.inputs(transcript).map(|v| cs.input(v));

            let (slack, hash) = self.allocate(cs, &witness.secret, blinder);
            cs.equal(Clause::WitnessHash, &hash, &witness_hash);
            let secret = allocate_secret(cs, &witness.secret.s, &witness.key_blinder);
            cs.equal(Clause::KeyId, &secret.key_id, &key_id);

            let challenge = Challenge::new(cs, gamma);
            let mask = Multiplier::new(cs, &challenge, &secret.s).times_shared(cs);
            let key = challenge.evaluate(cs, &slack) - &mask;
            cs.equal(Clause::PublicKey, &key, &b);
        }
    }
}
