//! What makes a statement provable: its circuit, and one instance of that.

use super::{Statement, Transcript};
use crate::{
    Blinder, field,
    gadgets::{Builder, Evaluator, Recorder},
};
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, SynthesisError};
use tacit_protocol::Hash;

/// A statement with its circuit.
pub trait Provable: Statement {
    /// What the prover knows.
    type Witness;

    /// The blinded hash of the witness of the ring equations.
    #[doc(hidden)]
    fn witness_hash(&self, _: &Self::Witness, _: &Blinder) -> Fr {
        Fr::ZERO
    }

    #[doc(hidden)]
    fn synthesize<B: Builder>(
        &self,
        cs: &mut B,
        witness: &Self::Witness,
        blinder: &Blinder,
        transcript: &Transcript,
    );
}

/// One instance of a circuit, as arkworks takes it.
pub struct Synthesizer<'a, S: Provable> {
    pub statement: &'a S,
    pub witness: &'a S::Witness,
    pub blinder: Blinder,
    pub transcript: Transcript,
}

impl<'a, S: Provable> Synthesizer<'a, S> {
    /// Hashes the witness, then derives the challenge for the verifying key `key`.
    pub fn new(statement: &'a S, witness: &'a S::Witness, key: &Hash, blinder: Blinder) -> Self {
        let witness_hash = field::scalar(statement.witness_hash(witness, &blinder));
        let transcript = Transcript::new(statement, key, &witness_hash, super::wide_hash);
        Self { statement, witness, blinder, transcript }
    }

    /// Runs the circuit on plain values.
    pub fn evaluate(&self) -> Evaluator {
        let mut rows = Evaluator::default();
        self.statement.synthesize(&mut rows, self.witness, &self.blinder, &self.transcript);
        rows
    }

    /// An instance whose shape is right, and whose values need not be.
    pub fn for_setup(statement: &'a S, witness: &'a S::Witness) -> Self {
        let transcript = Transcript { witness_hash: Fr::ZERO, gamma: Fr::ONE };
        Self { statement, witness, blinder: Blinder(Fr::ZERO), transcript }
    }
}

impl<S: Provable> ConstraintSynthesizer<Fr> for Synthesizer<'_, S> {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let mut recorder = Recorder { cs, outcome: Ok(()) };
        self.statement.synthesize(&mut recorder, self.witness, &self.blinder, &self.transcript);
        recorder.outcome
    }
}
