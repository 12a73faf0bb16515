//! The Poseidon sponge: width 9, rate 8, `x^5`, 8 full and 63 partial rounds.

use super::{Builder, Clause};
use crate::Blinder;
use ark_bn254::Fr;
use ark_crypto_primitives::sponge::poseidon::{PoseidonConfig, find_poseidon_ark_and_mds};
use ark_ff::{AdditiveGroup, PrimeField};
use std::sync::LazyLock;

const RATE: usize = 8;
const FULL_ROUNDS: usize = 8;
const PARTIAL_ROUNDS: usize = 63;

static CONFIG: LazyLock<PoseidonConfig<Fr>> = LazyLock::new(|| {
    let (bits, full, partial) = (Fr::MODULUS_BIT_SIZE, FULL_ROUNDS as u64, PARTIAL_ROUNDS as u64);
    let (constants, matrix) = find_poseidon_ark_and_mds(bits.into(), RATE, full, partial, 0);
    PoseidonConfig::new(FULL_ROUNDS, PARTIAL_ROUNDS, 5, matrix, constants, RATE, 1)
});

/// What a hash is for. It enters the sponge's capacity, with the input's length.
#[derive(Clone, Copy)]
pub enum Domain {
    Allowance = 1,
    Amount = 2,
    KeyId = 3,
    Witness = 4,
}

fn capacity(domain: Domain, length: usize) -> Fr {
    Fr::from(((domain as u64) << 32) + length as u64)
}

/// Hashes a secret `blinder`, then `values`.
pub fn hash<B: Builder>(
    cs: &mut B,
    domain: Domain,
    blinder: &Blinder,
    values: &[B::Wire],
) -> B::Wire {
    let input = [&[cs.witness(blinder.0)], values].concat();
    let mut state = vec![B::Wire::from(Fr::ZERO); 1 + RATE];
    state[0] = capacity(domain, input.len()).into();
    for block in input.chunks(RATE) {
        state[1..].iter_mut().zip(block).for_each(|(lane, value)| *lane = lane.clone() + value);
        state = permute(cs, state);
    }
    state.swap_remove(1)
}

/// Requires `commitment` to hold `value` under `blinder`.
pub fn open<B: Builder>(
    cs: &mut B,
    clause: Clause,
    domain: Domain,
    commitment: &B::Wire,
    value: B::Wire,
    blinder: &Blinder,
) {
    let computed = hash(cs, domain, blinder, &[value]);
    cs.equal(clause, &computed, commitment);
}

fn permute<B: Builder>(cs: &mut B, mut state: Vec<B::Wire>) -> Vec<B::Wire> {
    let partial = FULL_ROUNDS / 2..FULL_ROUNDS / 2 + PARTIAL_ROUNDS;
    for (round, constants) in CONFIG.ark.iter().enumerate() {
        let lanes = state.into_iter().zip(constants).enumerate().map(|(at, (lane, &constant))| {
            let lane = lane + &constant.into();
            if at == 0 || !partial.contains(&round) { fifth_power(cs, &lane) } else { lane }
        });
        let lanes: Vec<B::Wire> = lanes.collect();
        let mix = |row: &Vec<Fr>| lanes.iter().zip(row).map(|(lane, &k)| lane.clone() * k).sum();
        state = CONFIG.mds.iter().map(mix).collect();
    }
    state
}

fn fifth_power<B: Builder>(cs: &mut B, x: &B::Wire) -> B::Wire {
    let square = cs.multiply(x, x);
    let fourth = cs.multiply(&square, &square);
    cs.multiply(&fourth, x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gadgets::Evaluator;
    use ark_crypto_primitives::sponge::{CryptographicSponge, poseidon::PoseidonSponge};

    #[test]
    fn the_permutation_is_circomlibs() {
        let state = permute(&mut Evaluator::default(), (0..9).map(Fr::from).collect());
        let expected =
            "18604317144381847857886385684060986177838410221561136253933256952257712543953";
        assert_eq!(state[0].to_string(), expected);
    }

    #[test]
    fn the_gadget_matches_arkworks_sponge() {
        for length in [2, 8, 9, 16, 141] {
            let input: Vec<Fr> = (0..length).map(|i| -Fr::from(i * i + 3)).collect();
            let mut sponge = PoseidonSponge::new(&*CONFIG);
            sponge.state[0] = capacity(Domain::Witness, input.len());
            sponge.absorb(&input);
            let cs = &mut Evaluator::default();
            let ours = hash(cs, Domain::Witness, &Blinder(input[0]), &input[1..]);
            assert_eq!(ours, sponge.squeeze_field_elements::<Fr>(1)[0]);
        }
    }
}
