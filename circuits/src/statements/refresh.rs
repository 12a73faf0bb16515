//! A fresh ciphertext and a new allowance hold the sum of two cells.
//!
//! The old allowance is never opened, so a secret key alone is enough to spend again.

use super::{Statement, Transcript};
use crate::field::{element, evaluate};
use alloc::vec::Vec;
use ark_bn254::Fr;
use codec::Encode;
use tacit_ckks::ledger::{CellCiphertext, CellReader, Full, Head};
use tacit_protocol::{Hash, KeyRef, Scalar, StatementKind};

/// A cell that a refresh decrypts. An absent cell is the zero ciphertext.
#[derive(Clone, Encode)]
pub struct Source {
    /// The commitment to the secret that it is under.
    pub key_id: Scalar,
    /// The cell.
    pub ciphertext: CellCiphertext,
}

impl Source {
    /// The cell as `reader` decrypts it. The circuit reads the owner's place, so an auditor's part goes there.
    pub fn new(key_id: Scalar, mut ciphertext: CellCiphertext, reader: CellReader) -> Self {
        ciphertext.c0.swap(CellReader::Owner as usize, reader as usize);
        Self { key_id, ciphertext }
    }
    fn part(&self) -> (&Head, &Full) {
        self.ciphertext.part(CellReader::Owner)
    }
}

/// `owner`'s refresh neither makes nor loses money.
#[derive(Clone, Encode)]
pub struct Refresh<A> {
    /// The chain.
    pub genesis: Hash,
    /// Who refreshes.
    pub owner: A,
    /// The current keys of owner and auditor.
    pub keys: [KeyRef; 2],
    /// `spendable`, then the inbox page.
    pub sources: [Source; 2],
    /// The call's argument.
    pub refresh: tacit_protocol::Refresh,
}

impl<A> Refresh<A> {
    fn inputs(&self, &Transcript { witness_hash, gamma }: &Transcript) -> [Fr; 10] {
        let tacit_protocol::Refresh { step, ciphertext, .. } = &self.refresh;
        let (after, c1) = (element(&step.after), evaluate(&ciphertext.c1, gamma));
        let [owner, auditor] = ciphertext.c0.each_ref().map(|c0| evaluate(c0, gamma));
        let [(spendable_id, spendable), (page_id, page)] = self
            .sources
            .each_ref()
            .map(|cell| (element(&cell.key_id), evaluate(cell.part().0, gamma)));
        [witness_hash, gamma, after, spendable_id, spendable, page_id, page, c1, owner, auditor]
    }
}

impl<A: Encode> Statement for Refresh<A> {
    const KIND: StatementKind = StatementKind::Refresh;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.inputs(transcript)
    }

    fn keys(&self) -> Vec<Hash> {
        self.keys.iter().map(|key| key.hash).collect()
    }

    fn ciphertexts(&self) -> Vec<&Full> {
        self.sources.iter().map(|source| source.part().1).collect()
    }
}

#[cfg(feature = "std")]
pub use circuit::Witness;

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Opening, Provable, gadgets::*, register};
    use tacit_ckks::ledger::{PublicKey, Randomness, digits};

    /// What an owner knows of its refresh.
    #[derive(Clone)]
    pub struct Witness {
        /// The keys that the statement names.
        pub keys: [PublicKey; 2],
        /// The secret of each source.
        pub secrets: [register::Witness; 2],
        /// The fresh ciphertext's randomness.
        pub randomness: Randomness<2>,
        /// Opens the new allowance.
        pub after: Opening,
    }

    struct Wires<W> {
        fresh: Encryption<W, 2>,
        cells: [Decryption<W>; 2],
        hash: W,
    }

    impl<A> Refresh<A> {
        fn allocate<B: Builder>(
            &self,
            cs: &mut B,
            Witness { keys, secrets, randomness, after }: &Witness,
            blinder: &Blinder,
        ) -> Wires<B::Wire> {
            let (mut bits, digits) = (Bits::new(), digits(after.value));
            let ciphertext = &self.refresh.ciphertext;
            let fresh = Encryption::allocate(cs, &mut bits, ciphertext, keys, &digits, randomness);
            let cells = core::array::from_fn(|at| {
                Decryption::allocate(cs, &mut bits, self.sources[at].part(), &secrets[at].secret.s)
            });
            Wires { fresh, cells, hash: bits.hash(cs, Domain::Witness, blinder) }
        }
    }

    impl<A: Encode> Provable for Refresh<A> {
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
            let [witness_hash, gamma, after, spendable_id, spendable, page_id, page, c1, c0 @ ..] =
                self.inputs(transcript).map(|value| cs.input(value));

            let Wires { fresh, cells, hash } = self.allocate(cs, witness, blinder);
            cs.equal(Clause::WitnessHash, &hash, &witness_hash);
            let challenge = Challenge::new(cs, gamma);
            fresh.enforce(cs, &challenge, &witness.keys, &c1, &c0);

            for (at, (key_id, c0)) in
                [(spendable_id, spendable), (page_id, page)].iter().enumerate()
            {
                let register::Witness { secret, key_blinder } = &witness.secrets[at];
                let secret = allocate_secret(cs, &secret.s, key_blinder);
                cs.equal(Clause::KeyId, &secret.key_id, key_id);
                cells[at].enforce(cs, &challenge, &secret.s, c0, self.sources[at].part().1);
            }

            cs.equal(Clause::Sum, &cells.map(|cell| cell.value).into_iter().sum(), &fresh.amount);
            let blinder = &witness.after.blinder;
            poseidon::open(
                cs,
                Clause::NewAllowance,
                Domain::Allowance,
                &after,
                fresh.amount,
                blinder,
            );
        }
    }
}
