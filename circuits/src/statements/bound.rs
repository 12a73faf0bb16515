//! Another statement, for one purpose. It has the same circuit and another transcript, so a proof of
//! one is no proof of the other.

use super::{Statement, Transcript};
use alloc::vec::Vec;
use ark_bn254::Fr;
use codec::{Encode, Output};
use tacit_ckks::ledger::Full;
use tacit_protocol::{Hash, Purpose, StatementKind};

/// `statement` holds, and is proved for `purpose` alone.
#[derive(Clone)]
pub struct Bound<A, S> {
    /// What the proof is for.
    pub purpose: Purpose<A>,
    /// What it proves.
    pub statement: S,
}

impl<A: Encode, S: Encode> Encode for Bound<A, S> {
    /// The tag stands where a plain statement has its genesis hash.
    fn encode_to<T: Output + ?Sized>(&self, output: &mut T) {
        ("tacit/purpose/v1", &self.purpose, &self.statement).encode_to(output);
    }
}

impl<A: Encode, S: Statement> Statement for Bound<A, S> {
    const KIND: StatementKind = S::KIND;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.statement.scalars(transcript)
    }

    fn keys(&self) -> Vec<Hash> {
        self.statement.keys()
    }

    fn ciphertexts(&self) -> Vec<&Full> {
        self.statement.ciphertexts()
    }
}

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Provable, gadgets::Builder};

    impl<A: Encode, S: Provable> Provable for Bound<A, S> {
        type Witness = S::Witness;

        fn witness_hash(&self, witness: &S::Witness, blinder: &Blinder) -> Fr {
            self.statement.witness_hash(witness, blinder)
        }

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            witness: &S::Witness,
            blinder: &Blinder,
            transcript: &Transcript,
        ) {
            self.statement.synthesize(cs, witness, blinder, transcript);
        }
    }
}
