//! One cheat for each clause of a bundle, and what its proof binds.

use super::{dishonest::*, proofs::*, *};
use crate::{
    Opening,
    bundle::{Bundle, Witness},
    commitment::commit,
    gadgets::{Clause::*, *},
    samples,
};
use tacit_ckks::ledger::{PublicKey, *};
use tacit_protocol::{LARGE_BUNDLE, SMALL_BUNDLE, ZERO_ALLOWANCE};

type SmallBundle = Bundle<samples::Account, SMALL_BUNDLE>;

/// The slots from this one on are unused.
const USED: usize = 3;

fn sample() -> (SmallBundle, Witness) {
    samples::bundle_of(USED)
}

fn values(witness: &Witness) -> Vec<u64> {
    witness.amounts.iter().map(|it| it.value).collect()
}

fn encrypted(values: &[u64], witness: &Witness) -> BundleCiphertext {
    BundleCiphertext::from_randomness(values, &witness.keys, &witness.randomness).unwrap()
}

fn replace(statement: &mut SmallBundle, ciphertext: BundleCiphertext) {
    statement.bundle.total = ciphertext.total;
    let slots = statement.bundle.slots.iter_mut().zip(ciphertext.slots);
    slots.for_each(|(slot, ciphertext)| slot.ciphertext = ciphertext);
}

#[track_caller]
fn with_randomness(clauses: &[Clause], change: impl FnOnce(&mut BundleRandomness)) {
    breaks(sample(), clauses, |statement, witness| {
        change(&mut witness.randomness);
        replace(statement, encrypted(&values(witness), witness));
    });
}

/// Makes the debit and the new allowance those of `total`, whatever the slots hold.
fn claim_total(statement: &mut SmallBundle, witness: &mut Witness, total: u64) {
    let readers = [witness.keys.sender.clone(), witness.keys.auditor.clone()];
    statement.bundle.total =
        Ciphertext::from_randomness(total, &readers, &witness.randomness.total);
    let left = witness.allowances.before.value - total;
    statement.bundle.step.after = commit(Domain::Allowance, left.into(), &witness.allowances.after);
    witness.total = total;
}

#[test]
fn only_a_payees_error_may_be_wide() {
    const WIDE: i64 = 1 << 17;
    with_randomness(&[], |r| r.slots[1][0][..2].copy_from_slice(&[-WIDE, WIDE - 1]));
    with_randomness(&[Range("error")], |r| r.slots[1][0][0] = WIDE);
    with_randomness(&[Range("error")], |r| r.slots[2][0][15] = -WIDE - 1);
    with_randomness(&[Range("error")], |r| r.slots[0][1][3] = 32);
    with_randomness(&[Range("error")], |r| r.total.e0[0][0] = 32);
    with_randomness(&[Range("error")], |r| r.total.e0[1][0] = -33);
    with_randomness(&[Range("error")], |r| r.total.e1[7] = 32);
    with_randomness(&[Range("u")], |r| r.total.u[0] = 2);
}

#[test]
fn a_slots_digit_is_below_sixteen() {
    let (statement, Witness { keys, randomness, .. }) = &sample();
    for digit in [-1, 16] {
        let (cs, digits) = (&mut Evaluator::default(), Small::from_fn(DIGITS, |_| digit));
        let (slot, readers) = (&statement.bundle.slots[0], [&keys.payees[0], &keys.auditor]);
        let secrets = (&randomness.total.u, &randomness.slots[0]);
        let witness = SlotWitness::new(&slot.ciphertext, readers, 1, digits, secrets);
        SlotEncryption::allocate(cs, &mut Bits::new(), &witness);
        assert_eq!(cs.broken, [Range("digit")].into());
    }
}

#[test]
fn a_slots_quotient_is_small() {
    // No ternary `u` takes a quotient out of its range, so this one is larger.
    let (key, u) =
        (PublicKey(Full::new(&[MODULUS / 2; DEGREE]).unwrap()), Small::from_fn(DEGREE, |_| 3));
    let (cs, errors) = (&mut Evaluator::default(), [(); 2].map(|()| Small::from_fn(DIGITS, |_| 0)));
    let witness = SlotWitness::new(&Default::default(), [&key, &key], 1, digits(0), (&u, &errors));
    SlotEncryption::allocate(cs, &mut Bits::new(), &witness);
    assert_eq!(cs.broken, [Range("quotient")].into());
}

#[test]
fn the_shared_part_is_well_formed() {
    breaks(sample(), &[SharedPart], |it, _| it.bundle.total.c1 = nudged(&it.bundle.total.c1));
}

#[test]
fn every_part_holds_its_amount() {
    for reader in 0..2 {
        breaks(sample(), &[BundleParts], |statement, witness| {
            let less = encrypted(&[1; USED], witness);
            statement.bundle.total.c0[reader] = less.total.c0[reader].clone();
        });
        for at in 0..USED {
            breaks(sample(), &[BundleParts], |statement, witness| {
                let more = encrypted(&[1 << 62; USED], witness).slots.swap_remove(at);
                statement.bundle.slots[at].ciphertext.0[reader] = more.0[reader].clone();
            });
        }
    }
}

#[test]
fn every_part_is_for_the_named_key_in_its_own_window() {
    let changes: [fn(&mut BundleKeys); 4] = [
        |keys| keys.sender = PublicKey::nobody(),
        |keys| keys.auditor = PublicKey::nobody(),
        |keys| keys.payees.swap(0, 1),
        |keys| keys.payees[2].0 = keys.payees[2].0.rotated(1),
    ];
    for change in changes {
        breaks(sample(), &[BundleParts], |statement, witness| {
            let mut other = witness.clone();
            change(&mut other.keys);
            replace(statement, encrypted(&values(witness), &other));
        });
    }
}

#[test]
fn the_debit_is_the_sum_of_the_slots() {
    for total in [1, sample().1.total + 1] {
        breaks(sample(), &[Total], |statement, witness| claim_total(statement, witness, total));
    }
}

#[test]
fn a_total_cannot_wrap_around() {
    breaks(sample(), &[Total], |statement, witness| {
        for at in 0..USED {
            let mut alone = [0; USED];
            alone[at] = [1 << 63, 1 << 63, 5][at];
            witness.amounts[at].value = alone[at];
            let slot = &mut statement.bundle.slots[at];
            slot.ciphertext = encrypted(&alone, witness).slots.swap_remove(at);
            slot.amount_commitment = witness.amounts[at].amount_commitment();
        }
        claim_total(statement, witness, 5);
    });
}

#[test]
fn errors_in_two_parts_do_not_cancel() {
    let shift = |c0: &mut Head, by: u64| {
        *c0 += &Head::new(&core::array::from_fn::<_, DIGITS, _>(|at| if at == 0 { by } else { 0 }))
            .unwrap()
    };
    let (up, down) = (1 << SCALE_BITS, MODULUS - (1 << SCALE_BITS));
    breaks(sample(), &[BundleParts], |statement, _| {
        let [payee, auditor] = &mut statement.bundle.slots[0].ciphertext.0;
        shift(payee, up);
        shift(auditor, down);
    });
    breaks(sample(), &[BundleParts], |statement, _| {
        shift(&mut statement.bundle.slots[0].ciphertext.0[0], up);
        shift(&mut statement.bundle.total.c0[0], down);
    });
}

#[test]
fn an_unused_slot_holds_nothing() {
    // The circuit gets a true bundle's witness, and the inputs of a statement that leaves the last payment out.
    let (whole, witness) = sample();
    let (mut cut, mut keys) = (whole.clone(), witness.keys.clone());
    cut.bundle.slots.pop();
    keys.payees.pop();
    let honest = (whole, witness);
    let Synthesizer { blinder, transcript, .. } = instance(&honest);
    let combined = crate::combined_key::combine(&keys, transcript.gamma).unwrap();
    let inputs =
        Vec::from_iter(crate::Statement::scalars(&cut, &transcript).into_iter().chain(combined));
    let cs = &mut WithInputs(Evaluator::default(), inputs);
    honest.0.synthesize(cs, &honest.1, &blinder, &transcript);
    assert_eq!(cs.0.broken, [BundleParts, AmountCommitment].into());
}

/// Gives a circuit other public inputs than it asks for.
struct WithInputs(Evaluator, Vec<Fr>);

impl Builder for WithInputs {
    type Wire = Fr;

    fn input(&mut self, _: Fr) -> Fr {
        self.0.input(self.1[self.0.inputs.len()])
    }

    fn witness(&mut self, value: Fr) -> Fr {
        self.0.witness(value)
    }

    fn enforce(&mut self, clause: Clause, a: &Fr, b: &Fr, c: &Fr) {
        self.0.enforce(clause, a, b, c);
    }
}

#[test]
fn the_last_slot_of_a_full_bundle_is_checked_too() {
    let (sample, last) = (samples::bundle::<LARGE_BUNDLE>(), LARGE_BUNDLE - 1);
    breaks(sample.clone(), &[BundleParts], |statement, _| {
        let [_, auditor] = &mut statement.bundle.slots[last].ciphertext.0;
        *auditor = nudged(auditor);
    });
    breaks(sample, &[AmountCommitment], |it, _| bump(&mut it.bundle.slots[last].amount_commitment));
}

#[test]
fn the_allowance_covers_the_total_and_falls_by_it() {
    breaks(sample(), &[Range("remainder")], |statement, witness| {
        let (step, allowances) = (&mut statement.bundle.step, &mut witness.allowances);
        allowances.before.value = witness.total - 1;
        step.before = allowances.before.allowance();
        step.after = commit(Domain::Allowance, Fr::from(-1), &allowances.after);
    });
    breaks(sample(), &[OldAllowance], |it, _| it.bundle.step.before = ZERO_ALLOWANCE);
    breaks(sample(), &[NewAllowance], |statement, witness| {
        let left = witness.allowances.before.value - witness.amounts[0].value;
        statement.bundle.step.after =
            commit(Domain::Allowance, left.into(), &witness.allowances.after);
    });
}

#[test]
fn each_commitment_holds_its_slots_amount() {
    for at in 0..USED {
        breaks(sample(), &[AmountCommitment], |statement, witness| {
            let other = Opening { value: 1, blinder: witness.amounts[at].blinder.clone() };
            statement.bundle.slots[at].amount_commitment = other.amount_commitment();
        });
    }
}

#[test]
fn the_witness_is_fixed_before_the_challenge() {
    let changes: [fn(&mut Witness); 7] = [
        |it| it.total ^= 1,
        |it| it.amounts[2].value ^= 1 << 63,
        |it| next_ternary(&mut it.randomness.total.u[100]),
        |it| it.randomness.total.e1[0] += 1,
        |it| it.randomness.slots[2][0][15] += 1,
        |it| it.randomness.slots[2][1][15] += 1,
        |it| it.keys.payees.swap(1, 2),
    ];
    changes.into_iter().for_each(|change| breaks_the_hash(sample(), change));
}

fn all_keys(BundleKeys { sender, auditor, payees }: &BundleKeys) -> Vec<PublicKey> {
    [&[sender.clone(), auditor.clone()], &payees[..]].concat()
}

#[test]
fn a_bundles_proof_binds_every_field() {
    let changes: &[Change<SmallBundle>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.sender = [0; 32],
        |s| s.keys[1].epoch += 1,
        |s| s.keys[4].hash[0] ^= 1,
        |s| s.bundle.asset += 1,
        |s| s.bundle.expiry += 1,
        |s| s.bundle.step.seq += 1,
        |s| change_note(&mut s.bundle.step),
        |s| s.bundle.total.c1 = Full::default(),
        |s| s.bundle.total.c0.swap(0, 1),
        |s| s.bundle.slots[2].id.0[0] ^= 1,
        |s| s.bundle.slots[2].recipient = [0; 32],
        |s| s.bundle.slots[2].ciphertext.0.swap(0, 1),
        |s| bump(&mut s.bundle.slots[2].amount_commitment),
        |s| s.bundle.slots[2].memo.body[0] ^= 1,
        |s| s.bundle.slots.as_mut().swap(0, 1),
        |s| drop(s.bundle.slots.pop()),
    ];
    let sample = sample();
    binds(&sample, &all_keys(&sample.1.keys), changes);
}

#[test]
fn a_large_bundle_is_proved_when_it_is_partly_used() {
    let sample = samples::bundle_of::<LARGE_BUNDLE>(LARGE_BUNDLE - 1);
    binds(&sample, &all_keys(&sample.1.keys), &[|s| s.bundle.slots[53].id.0[0] ^= 1]);
}
