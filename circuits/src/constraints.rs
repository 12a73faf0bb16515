//! Each statement's circuit as matrices, for a setup elsewhere, and a trial of the key that it gives.

use crate::{
    Provable,
    keys::ProvingKey,
    prover,
    samples::{self, with_sample},
    statements::Synthesizer,
};
use ark_bn254::{Bn254, Fr};
use ark_ff::UniformRand;
use ark_groth16::Groth16;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, Matrix, R1CS_PREDICATE_LABEL, SynthesisMode,
};
use rand::rngs::OsRng;
use tacit_protocol::StatementKind;

/// A rank-one constraint system. Variable zero is the constant one, and the inputs follow it.
pub struct Constraints {
    /// How many public inputs.
    pub inputs: usize,
    /// How many variables in all.
    pub variables: usize,
    /// `A`, `B` and `C`. Each row lists coefficients with their variables.
    pub matrices: [Matrix<Fr>; 3],
}

impl Constraints {
    /// The circuit of `kind`.
    pub fn of(kind: StatementKind) -> Self {
        with_sample!(kind, Self::record).expect("each circuit synthesizes")
    }

    fn record<S: Provable>((statement, witness): &(S, S::Witness)) -> Option<Self> {
        let cs = ConstraintSystem::new_ref();
        cs.set_mode(SynthesisMode::Setup);
        Synthesizer::for_setup(statement, witness).generate_constraints(cs.clone()).ok()?;
        cs.finalize();
        Some(Self {
            inputs: cs.num_instance_variables() - 1,
            variables: cs.num_instance_variables() + cs.num_witness_variables(),
            matrices: cs.to_matrices().ok()?.remove(R1CS_PREDICATE_LABEL)?.try_into().ok()?,
        })
    }
}

/// Whether `key` proves a true instance of its statement. A key for another circuit does not.
pub fn is_usable(key: &ProvingKey) -> bool {
    with_sample!(key.verifying_key().kind, proves, &key.inner)
}

fn proves<S: Provable>(
    (statement, witness): &(S, S::Witness),
    key: &ark_groth16::ProvingKey<Bn254>,
) -> bool {
    let rows = Synthesizer::new(statement, witness, &[0; 32], crate::Blinder::random(&mut OsRng))
        .evaluate();
    let variables = 1 + rows.inputs.len() + rows.witness.len();
    let has_shape = [key.a_query.len(), key.b_g1_query.len(), key.b_g2_query.len()]
        == [variables; 3]
        && key.l_query.len() == rows.witness.len()
        && key.h_query.len() == (rows.a.len() + 1 + rows.inputs.len()).next_power_of_two();
    has_shape && {
        let (r, s) = (Fr::rand(&mut OsRng), Fr::rand(&mut OsRng));
        let proof = prover::prove_rows(prover::lanes::Vectors::fastest(), key, &rows, r, s);
        let verifying = ark_groth16::prepare_verifying_key(&key.vk);
        Groth16::<Bn254>::verify_proof(&verifying, &proof, &rows.inputs) == Ok(true)
    }
}
