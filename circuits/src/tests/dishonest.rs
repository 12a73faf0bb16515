//! One cheat for each clause of each statement. Each must break that clause, and no other.

use super::*;
use crate::{
    Opening,
    commitment::commit,
    gadgets::{Clause::*, *},
    samples,
};
use tacit_ckks::ledger::*;

#[track_caller]
pub(super) fn breaks<S: Provable>(
    mut sample: (S, S::Witness),
    clauses: &[Clause],
    cheat: impl FnOnce(&mut S, &mut S::Witness),
) {
    cheat(&mut sample.0, &mut sample.1);
    assert_eq!(Vec::from_iter(instance(&sample).evaluate().broken.iter().copied()), clauses);
}

/// Keeps the honest witness hash and challenge, then changes the witness.
#[track_caller]
pub(super) fn breaks_the_hash<S: Provable>(
    sample: (S, S::Witness),
    cheat: impl FnOnce(&mut S::Witness),
) {
    let transcript = instance(&sample).transcript;
    let mut sample = sample;
    cheat(&mut sample.1);
    assert!(
        Synthesizer { transcript, ..instance(&sample) }.evaluate().broken.contains(&WitnessHash)
    );
}

pub(super) fn nudged<const LEN: usize>(poly: &Poly<LEN>) -> Poly<LEN> {
    let mut coefficients = poly.coefficients().to_vec();
    coefficients[LEN - 1] = modulus::add(coefficients[LEN - 1], 1);
    Poly::new(&coefficients).unwrap()
}

pub(super) fn next_ternary(value: &mut i64) {
    *value = (*value + 2) % 3 - 1;
}

mod register {
    use super::*;
    use samples::register as sample;

    fn with_secret(clauses: &[Clause], change: impl FnOnce(&mut SecretKey)) {
        breaks(sample(), clauses, |statement, witness| {
            change(&mut witness.secret);
            statement.registration = samples::registration(witness);
        });
    }

    #[test]
    fn the_secret_is_ternary() {
        with_secret(&[Range("s")], |secret| secret.s[9] = 2);
        with_secret(&[Range("s")], |secret| secret.s[9] = -2);
    }

    #[test]
    fn the_error_is_small() {
        with_secret(&[], |secret| secret.e[..2].copy_from_slice(&[-32, 31]));
        with_secret(&[Range("error")], |secret| secret.e[0] = 32);
        with_secret(&[Range("error")], |secret| secret.e[DEGREE - 1] = -33);
    }

    #[test]
    fn the_quotient_is_small() {
        // These signs make every term of (a*s)[N-1] positive.
        let a = shared_polynomial();
        with_secret(&[Range("quotient")], |secret| {
            secret.s.iter_mut().zip(a.centred().rev()).for_each(|(s, a)| *s = a.signum());
        });
    }

    #[test]
    fn the_key_follows_from_the_secret() {
        breaks(sample(), &[Clause::PublicKey], |statement, _| {
            statement.registration.key.0 = nudged(&statement.registration.key.0);
        });
    }

    #[test]
    fn the_key_id_commits_to_the_secret() {
        breaks(sample(), &[KeyId], |statement, _| {
            statement.registration.key_id = samples::registration(&samples::secrets(1)).key_id;
        });
    }

    #[test]
    fn the_witness_is_fixed_before_the_challenge() {
        breaks_the_hash(sample(), |witness| witness.secret.e[5] += 1);
    }
}

mod transfer {
    use super::*;
    use samples::transfer as sample;

    fn with_randomness(clauses: &[Clause], change: impl FnOnce(&mut Randomness<3>)) {
        breaks(sample(), clauses, |statement, witness| {
            change(&mut witness.randomness);
            statement.transfer.ciphertext = Ciphertext::from_randomness(
                witness.amount.value,
                &witness.keys,
                &witness.randomness,
            );
        });
    }

    #[test]
    fn the_randomness_is_small() {
        with_randomness(&[Range("u")], |r| r.u[0] = 2);
        with_randomness(&[Range("error")], |r| r.e1[DEGREE - 1] = 32);
        for reader in 0..3 {
            with_randomness(&[Range("error")], |r| r.e0[reader][15] = -33);
            // Noise this large would change the reader's amount.
            with_randomness(&[Range("error")], |r| r.e0[reader][0] = 1 << SCALE_BITS);
        }
    }

    #[test]
    fn a_digit_is_below_sixteen() {
        let (statement, witness) = sample();
        for digit in [-1, 16] {
            let (cs, digits) = (&mut Evaluator::default(), Small::from_fn(DIGITS, |_| digit));
            let (ciphertext, keys) = (&statement.transfer.ciphertext, &witness.keys);
            Encryption::allocate(
                cs,
                &mut Bits::new(),
                ciphertext,
                keys,
                &digits,
                &witness.randomness,
            );
            assert_eq!(cs.broken, [Range("digit")].into());
        }
    }

    #[test]
    fn the_shared_part_is_well_formed() {
        breaks(sample(), &[SharedPart], |statement, _| {
            statement.transfer.ciphertext.c1 = nudged(&statement.transfer.ciphertext.c1);
        });
    }

    #[test]
    fn every_reader_gets_the_same_amount() {
        for reader in 0..3 {
            breaks(sample(), &[ReaderPart(reader)], |statement, witness| {
                let amount = witness.amount.value + 1;
                let other = Ciphertext::from_randomness(amount, &witness.keys, &witness.randomness);
                statement.transfer.ciphertext.c0[reader] = other.c0[reader].clone();
            });
        }
    }

    #[test]
    fn every_part_is_for_the_named_key() {
        for reader in 0..3 {
            breaks(sample(), &[ReaderPart(reader)], |statement, witness| {
                let mut keys = witness.keys.clone();
                keys[reader] = samples::secrets(8).secret.public_key();
                statement.transfer.ciphertext =
                    Ciphertext::from_randomness(witness.amount.value, &keys, &witness.randomness);
            });
        }
    }

    #[test]
    fn the_sender_cannot_overspend() {
        breaks(sample(), &[Range("remainder")], |statement, witness| {
            let (step, allowances) = (&mut statement.transfer.step, &mut witness.allowances);
            allowances.before.value = witness.amount.value - 1;
            step.before = allowances.before.allowance();
            step.after = commit(Domain::Allowance, Fr::from(-1), &allowances.after);
        });
    }

    #[test]
    fn the_old_allowance_is_opened() {
        breaks(sample(), &[OldAllowance], |statement, _| {
            statement.transfer.step.before = tacit_protocol::ZERO_ALLOWANCE;
        });
    }

    #[test]
    fn the_new_allowance_falls_by_the_amount() {
        breaks(sample(), &[NewAllowance], |statement, witness| {
            let unchanged = witness.allowances.before.value.into();
            statement.transfer.step.after =
                commit(Domain::Allowance, unchanged, &witness.allowances.after);
        });
    }

    #[test]
    fn the_commitment_holds_the_amount() {
        breaks(sample(), &[AmountCommitment], |statement, witness| {
            let other = Opening { value: 1, blinder: witness.amount.blinder.clone() };
            statement.transfer.amount_commitment = other.amount_commitment();
        });
    }

    #[test]
    fn the_witness_is_fixed_before_the_challenge() {
        breaks_the_hash(sample(), |witness| witness.amount.value ^= 1 << 63);
        for at in [0, 1000, DEGREE - 1] {
            breaks_the_hash(sample(), |witness| next_ternary(&mut witness.randomness.u[at]));
            breaks_the_hash(sample(), |witness| witness.randomness.e1[at] += 1);
        }
        for reader in 0..3 {
            breaks_the_hash(sample(), |witness| witness.randomness.e0[reader][15] += 1);
            // Another key changes nothing in the witness but that reader's quotients.
            breaks_the_hash(sample(), |witness| witness.keys.swap(reader, (reader + 1) % 3));
        }
    }
}

mod refresh {
    use super::*;
    use crate::refresh::{Refresh, Witness};
    use samples::refresh as sample;

    /// Makes the fresh ciphertext and the new allowance agree on `value`.
    fn claim_value(statement: &mut Refresh<samples::Account>, witness: &mut Witness, value: u64) {
        witness.after.value = value;
        statement.refresh.step.after = witness.after.allowance();
        statement.refresh.ciphertext =
            Ciphertext::from_randomness(value, &witness.keys, &witness.randomness);
    }

    #[test]
    fn the_fresh_value_is_the_sum() {
        for change in [-1, 1] {
            breaks(sample(), &[Sum], |statement, witness| {
                claim_value(statement, witness, witness.after.value.wrapping_add_signed(change));
            });
        }
    }

    #[test]
    fn the_sum_does_not_wrap() {
        breaks(sample(), &[Sum], |statement, witness| {
            statement.sources[1].ciphertext.credit_public(1 << 63);
            claim_value(statement, witness, witness.after.value.wrapping_add(1 << 63));
        });
    }

    #[test]
    fn a_cell_is_not_negative() {
        breaks(sample(), &[Range("cell value")], |statement, witness| {
            statement.sources[1].ciphertext.debit_public(2000);
            claim_value(statement, witness, witness.after.value - 2000);
        });
    }

    #[test]
    fn each_cell_is_decrypted_under_its_own_key_id() {
        for at in 0..2 {
            breaks(sample(), &[KeyId], |statement, _| {
                statement.sources[at].key_id = statement.sources[1 - at].key_id;
            });
        }
    }

    #[test]
    fn the_fresh_ciphertext_is_well_formed_for_owner_and_auditor() {
        breaks(sample(), &[SharedPart], |statement, _| {
            statement.refresh.ciphertext.c1 = nudged(&statement.refresh.ciphertext.c1);
        });
        for reader in 0..2 {
            breaks(sample(), &[ReaderPart(reader)], |statement, witness| {
                let other = Ciphertext::from_randomness(0, &witness.keys, &witness.randomness);
                statement.refresh.ciphertext.c0[reader] = other.c0[reader].clone();
            });
        }
        breaks(sample(), &[Range("error")], |statement, witness| {
            witness.randomness.e1[3] = 1 << 20;
            claim_value(statement, witness, witness.after.value);
        });
    }

    #[test]
    fn the_new_allowance_holds_the_sum() {
        breaks(sample(), &[NewAllowance], |statement, witness| {
            let more = (witness.after.value + 1).into();
            statement.refresh.step.after = commit(Domain::Allowance, more, &witness.after.blinder);
        });
    }

    #[test]
    fn the_witness_is_fixed_before_the_challenge() {
        breaks_the_hash(sample(), |witness| witness.after.value += 1);
        breaks_the_hash(sample(), |witness| next_ternary(&mut witness.randomness.u[7]));
        for at in 0..2 {
            breaks_the_hash(sample(), |witness| next_ternary(&mut witness.secrets[at].secret.s[7]));
        }
    }

    /// The clauses broken by claiming that coefficient 0 of a noiseless `5` splits into `parts`.
    fn split_of_five(parts: [i64; 3]) -> Vec<Clause> {
        let (cs, mut cell) = (&mut Evaluator::default(), CellCiphertext::default());
        cell.credit_public(5);
        let parts = [parts].into_iter().chain([[0; 3]; DIGITS - 1]);
        let decryption = crate::gadgets::Decryption::from_parts(cs, &mut Bits::new(), parts);
        let gamma = crate::field::from_wide(&[3; 64]);
        let (challenge, c0) =
            (Challenge::new(cs, gamma), crate::field::evaluate(&cell.c0[0], gamma));
        decryption.enforce(cs, &challenge, &vec![Fr::from(1); DEGREE], &c0, &cell.c1);
        cs.broken.iter().copied().collect()
    }

    #[test]
    fn decryption_is_unique() {
        assert_eq!(split_of_five([5, 0, 0]), []);
        assert_eq!(split_of_five([6, 0, 0]), [Clause::Decryption]);
        assert_eq!(split_of_five([6, -(1 << SCALE_BITS), 0]), [Range("noise")]);
        // The solution that one more bit in a digit would admit.
        let wrapped = [5 + (1 << 20), MODULUS as i64 - (1 << 53), -1];
        assert_eq!(split_of_five(wrapped), [Range("summed digit")]);
    }

    #[test]
    fn seventy_thousand_credits_with_the_worst_noise_all_become_spendable() {
        let constant = |len, value| Small::from_fn(len, |_| value);
        let aligned = || Small::from_fn(DEGREE, |at| if at == 0 { 1 } else { -1 });
        let mut owner = samples::secrets(0);
        owner.secret = SecretKey { s: aligned(), e: constant(DEGREE, -32) };
        let registration = samples::registration(&owner);
        let e0 = [(); 3].map(|_| constant(DIGITS, -32));
        let worst = Randomness { u: aligned(), e1: constant(DEGREE, -32), e0 };
        let (amount, readers) = (0xfff_ffff_ffff, [(); 3].map(|_| registration.key.clone()));
        let credit = Ciphertext::from_randomness(amount, &readers, &worst);

        let (mut spendable, mut credits) = (CellCiphertext::default(), 0);
        for terms in [31_000, 31_000, 8_000] {
            let mut page = CellCiphertext::default();
            (0..terms).for_each(|_| page.credit(&credit));
            credits += terms;
            breaks(sample(), &[], |statement, witness| {
                statement.sources = [spendable.clone(), page].map(|ciphertext| {
                    crate::refresh::Source { key_id: registration.key_id, ciphertext }
                });
                witness.secrets = [owner.clone(), owner.clone()];
                witness.keys[0] = registration.key.clone();
                claim_value(statement, witness, credits * amount);
                spendable = statement.refresh.ciphertext.clone();
            });
        }
        assert_eq!(owner.secret.decrypt(spendable.part(CellReader::Owner)), Ok(70_000 * amount));
    }
}

mod withdraw {
    use super::*;
    use samples::withdraw as sample;

    #[test]
    fn the_owner_cannot_overspend() {
        breaks(sample(), &[Range("remainder")], |statement, witness| {
            statement.withdrawal.amount = witness.before.value + 1;
            statement.withdrawal.step.after =
                commit(Domain::Allowance, Fr::from(-1), &witness.after);
        });
    }

    #[test]
    fn the_old_allowance_is_opened() {
        breaks(sample(), &[OldAllowance], |statement, witness| {
            statement.withdrawal.amount += 1;
            witness.before.value += 1;
        });
    }

    #[test]
    fn the_new_allowance_falls_by_the_amount() {
        breaks(sample(), &[NewAllowance], |statement, _| statement.withdrawal.amount += 1);
    }
}

mod disclose {
    use super::*;
    use samples::disclose as sample;

    #[test]
    fn the_bound_is_covered() {
        breaks(sample(), &[], |statement, opening| statement.bound = opening.value);
        breaks(sample(), &[Range("surplus")], |statement, held| statement.bound = held.value + 1);
    }

    #[test]
    fn an_exact_bound_is_the_whole_allowance() {
        breaks(sample(), &[Exact], |statement, _| statement.exact = true);
        breaks(sample(), &[], |statement, held| {
            (statement.exact, statement.bound) = (true, held.value)
        });
    }

    #[test]
    fn the_allowance_is_opened() {
        breaks(sample(), &[OldAllowance], |_, opening| opening.value += 1);
    }
}
