//! The reduction from R1CS to a QAP that `snarkjs` uses, so that its ceremonies' keys fit.
//!
//! `A*B - C` vanishes on the domain, which is the even half of the domain twice its size. Its
//! values on the odd half therefore determine it, and the key holds that half's Lagrange basis.

use ark_ff::{FftField, PrimeField};
use ark_groth16::r1cs_to_qap::{LibsnarkReduction, R1CSToQAP, evaluate_constraint};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use ark_relations::gr1cs::{ConstraintSystemRef, Matrix, SynthesisError};
use rayon::prelude::*;
use zeroize::Zeroizing;

fn domain<F: FftField>(size: usize) -> Radix2EvaluationDomain<F> {
    Radix2EvaluationDomain::new(size).expect("circuits are far smaller than the field's 2^28 roots")
}

/// `A*B - C` on the odd half, from each constraint's two factors and the public `inputs`. This
/// serves arkworks' prover, and is what ours is tested against.
pub fn quotient<F: FftField>(a: &[F], b: &[F], inputs: &[F]) -> Vec<F> {
    let even = domain::<F>(a.len() + inputs.len());
    let odd = even.get_coset(domain::<F>(2 * even.size()).group_gen()).expect("a root is not zero");
    let c = a.iter().zip(b).map(|(&a, b)| a * b).collect();
    let mut columns = [[a, inputs].concat(), b.to_vec(), c].map(Zeroizing::new);
    columns.par_iter_mut().for_each(|column| {
        even.ifft_in_place(column);
        odd.fft_in_place(column);
    });
    let [a, b, c] = &columns;
    a.iter().zip(b.iter()).zip(c.iter()).map(|((&a, b), c)| a * b - c).collect()
}

/// The reduction, for arkworks' setup and prover.
pub struct SnarkjsReduction;

impl R1CSToQAP for SnarkjsReduction {
    fn instance_map_with_evaluation<F: PrimeField, D: EvaluationDomain<F>>(
        cs: ConstraintSystemRef<F>,
        t: &F,
    ) -> Result<(Vec<F>, Vec<F>, Vec<F>, F, usize, usize), SynthesisError> {
        LibsnarkReduction::instance_map_with_evaluation::<F, D>(cs, t)
    }

    fn witness_map_from_matrices<F: PrimeField, D: EvaluationDomain<F>>(
        matrices: &[Matrix<F>],
        inputs: usize,
        _constraints: usize,
        assignment: &[F],
    ) -> Result<Vec<F>, SynthesisError> {
        let apply = |matrix: &Matrix<F>| -> Vec<F> {
            matrix.par_iter().map(|row| evaluate_constraint(row, assignment)).collect()
        };
        Ok(quotient(&apply(&matrices[0]), &apply(&matrices[1]), &assignment[..inputs]))
    }

    fn h_query_scalars<F: PrimeField, D: EvaluationDomain<F>>(
        max_power: usize,
        t: F,
        _: F,
        delta_inverse: F,
    ) -> Result<Vec<F>, SynthesisError> {
        let basis = domain::<F>(2 * (max_power + 1)).evaluate_all_lagrange_coefficients(t);
        Ok(basis.into_iter().skip(1).step_by(2).map(|value| value * delta_inverse).collect())
    }
}
