//! The evaluator against arkworks' matrices.

use super::*;
use crate::{Opening, Shape, samples};
use ark_ff::{AdditiveGroup, Field};
use ark_groth16::r1cs_to_qap::evaluate_constraint;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystem, R1CS_PREDICATE_LABEL};
use std::collections::BTreeMap;
use tacit_ckks::ledger::DEGREE;
use tacit_protocol::{LARGE_BUNDLE, SMALL_BUNDLE};

fn check<S: Provable>(sample: (S, S::Witness), constraints: usize) {
    let (rows, cs) = (instance(&sample).evaluate(), ConstraintSystem::new_ref());
    instance(&sample).generate_constraints(cs.clone()).unwrap();
    cs.finalize();
    assert!(rows.broken.is_empty(), "{:?}", rows.broken);
    let Shape { scalars, keys, others } = Shape::of(S::KIND);
    assert_eq!(rows.inputs.len(), scalars + (keys + others) * DEGREE);

    let assignment = [cs.instance_assignment().unwrap(), cs.witness_assignment().unwrap()].concat();
    assert!(assignment == [&[Fr::ONE][..], &rows.inputs, &rows.witness].concat());
    let matrices = &cs.to_matrices().unwrap()[R1CS_PREDICATE_LABEL];
    let [a, b, c] = [0, 1, 2].map(|side| {
        matrices[side].iter().map(|row| evaluate_constraint(row, &assignment)).collect::<Vec<Fr>>()
    });
    assert!(a == rows.a && b == rows.b);

    // Moving any one secret variable must break some row.
    let mut is_pinned = vec![false; assignment.len()];
    for row in 0..a.len() {
        assert_eq!(a[row] * b[row], c[row]);
        let mut shifts = BTreeMap::<usize, [Fr; 3]>::new();
        for (side, matrix) in matrices.iter().enumerate() {
            for &(factor, variable) in &matrix[row] {
                shifts.entry(variable).or_insert([Fr::ZERO; 3])[side] += factor.double();
            }
        }
        for (variable, [da, db, dc]) in shifts {
            is_pinned[variable] |= (a[row] + da) * (b[row] + db) != c[row] + dc;
        }
    }
    assert_eq!(is_pinned[1 + rows.inputs.len()..].iter().position(|pinned| !pinned), None);
    assert_eq!(a.len(), constraints);
}

#[test]
fn each_bundle_has_as_many_slots_as_fit_its_domain() {
    fn rows<const SLOTS: usize>() -> usize {
        let rows = instance(&samples::bundle_of::<SLOTS>(1)).evaluate();
        rows.a.len() + 1 + rows.inputs.len()
    }
    assert!(rows::<SMALL_BUNDLE>() <= 1 << 16 && rows::<{ SMALL_BUNDLE + 1 }>() > 1 << 16);
    assert!(rows::<LARGE_BUNDLE>() <= 1 << 17 && rows::<{ LARGE_BUNDLE + 1 }>() > 1 << 17);
}

#[test]
fn small_bundle() {
    check(samples::bundle_of::<SMALL_BUNDLE>(4), 62_457);
}

#[test]
fn large_bundle() {
    check(samples::bundle::<LARGE_BUNDLE>(), 128_572);
}

#[test]
fn register() {
    check(samples::register(), 44_168);
}

#[test]
fn transfer() {
    check(samples::transfer(), 54_212);
}

#[test]
fn refresh() {
    check(samples::refresh(), 76_544);
}

#[test]
fn withdraw() {
    check(samples::withdraw(), 876);
}

#[test]
fn disclose() {
    check(samples::disclose(), 471);
}

#[test]
fn the_first_allowance_and_an_unused_slot_hold_zero() {
    assert_eq!(Opening::zero().amount_commitment(), tacit_protocol::ZERO_AMOUNT);
    assert_eq!(Opening::zero().allowance(), tacit_protocol::ZERO_ALLOWANCE);
    assert_ne!(Opening::zero().amount_commitment(), tacit_protocol::ZERO_ALLOWANCE);
}
