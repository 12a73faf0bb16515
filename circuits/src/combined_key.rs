//! The one polynomial that stands for all of a bundle's keys.
//!
//! Number a bundle's parts `m = 0, 1, ...`: the sender's and the auditor's of the total, and then the payee's and the
//! auditor's of each slot. The combined key is the sum of `gamma^(16m)` times each part's key, rotated to its window.

use crate::field::{Powers, element};
use alloc::vec::Vec;
use ark_bn254::Fr;
use ark_ff::Field;
use tacit_ckks::ledger::{BundleKeys, DEGREE, DIGITS, WINDOWS, modulus};
use tacit_protocol::Scalar;

/// The coefficients of the combined key at a proof's `challenge`. `None` if there are more payees than windows.
pub fn combined_key(keys: &BundleKeys, challenge: &Scalar) -> Option<Vec<Fr>> {
    combine(keys, element(challenge))
}

pub(crate) fn combine(
    BundleKeys { sender, auditor, payees }: &BundleKeys,
    gamma: Fr,
) -> Option<Vec<Fr>> {
    (payees.len() < WINDOWS).then_some(())?;
    let readers = [sender].into_iter().chain(payees).zip((0..).step_by(DIGITS));
    let parts =
        readers.flat_map(|(key, start)| [key, auditor].map(|it| (it.0.coefficients(), start)));
    let (parts, weights) = (Vec::from_iter(parts), Powers::of(gamma.pow([DIGITS as u64])));
    let mut column = Vec::with_capacity(parts.len());
    let coefficient = |at: usize| {
        column.clear();
        column.extend(parts.iter().map(|&(key, start)| match (at + start).checked_sub(DEGREE) {
            None => key[at + start],
            Some(wrapped) => modulus::sub(0, key[wrapped]),
        }));
        weights.evaluate(&column)
    };
    Some((0..DEGREE).map(coefficient).collect())
}

#[cfg(test)]
#[test]
fn the_combined_key_matches_its_definition() {
    use ark_ff::AdditiveGroup;
    let (keys, gamma) = (crate::samples::bundle::<9>().1.keys, crate::field::from_wide(&[3; 64]));
    let (mut expected, mut weight) = (vec![Fr::ZERO; DEGREE], Fr::ONE);
    for (reader, window) in [&keys.sender].into_iter().chain(&keys.payees).zip(0..) {
        for key in [reader, &keys.auditor] {
            let rotated = key.0.rotated(window);
            expected
                .iter_mut()
                .zip(rotated.centred())
                .for_each(|(sum, c)| *sum += weight * Fr::from(c));
            weight *= gamma.pow([16]);
        }
    }
    assert!(combine(&keys, gamma) == Some(expected));
}
