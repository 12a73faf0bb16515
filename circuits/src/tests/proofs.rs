//! Real proofs, under the development keys.

use super::*;
use crate::{
    ProveError, field,
    keys::{KeyCache, Point, ProvingKey},
    prove,
    prover::{lanes::Vectors, prove_rows},
    qap::SnarkjsReduction,
    samples,
    verifier::{Claim, verify},
};
use ark_bn254::{Bn254, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::Field;
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_serialize::CanonicalDeserialize;
use tacit_ckks::ledger::{Full, Head, PublicKey};
use tacit_protocol::{Scalar, StatementKind, Step};

fn key(kind: StatementKind) -> ProvingKey {
    KeyCache::from_environment().load(kind).unwrap()
}

fn claim<S: Provable>((statement, witness): &(S, S::Witness), keys: &[PublicKey]) -> Claim {
    let key = key(S::KIND);
    let proof = prove(&key, statement, witness, &mut rng()).unwrap();
    key.verifying_key().claim(statement, keys, &proof).unwrap()
}

pub(super) type Change<S> = fn(&mut S);

/// Proves the sample, then refuses that proof for each changed statement, input and proof point.
pub(super) fn binds<S: Provable + Clone>(
    sample: &(S, S::Witness),
    keys: &[PublicKey],
    changes: &[Change<S>],
) {
    let honest = claim(sample, keys);
    assert!(verify(std::slice::from_ref(&honest)));
    let refused = |change: &dyn Fn(&mut Claim)| {
        let mut claim = honest.clone();
        change(&mut claim);
        !verify(&[claim])
    };
    for (at, change) in changes.iter().enumerate() {
        let mut statement = sample.0.clone();
        change(&mut statement);
        assert!(refused(&|claim| claim.scalars = statement.public_scalars(&claim.proof)), "{at}");
    }
    (0..honest.scalars.len()).for_each(|at| assert!(refused(&|c| bump(&mut c.scalars[at]))));
    let generator = Point::from(G1Affine::generator());
    (0..honest.points.len()).for_each(|at| assert!(refused(&|c| c.points[at] = generator)));
    let proof_changes: [Change<tacit_protocol::Proof>; 5] = [
        |proof| proof.key[0] ^= 1,
        |proof| bump(&mut proof.witness_hash),
        |proof| proof.a = field::compressed(&G1Affine::generator()),
        |proof| proof.b = field::compressed(&G2Affine::generator()),
        |proof| proof.c = field::compressed(&G1Affine::zero()),
    ];
    for change in proof_changes {
        assert!(refused(&|claim| {
            change(&mut claim.proof);
            claim.scalars = sample.0.public_scalars(&claim.proof);
        }));
    }
    assert!(refused(&|claim| claim.scalars.push(Scalar::default())));
    assert!(refused(&|claim| claim.scalars.truncate(1)));
}

pub(super) fn bump(scalar: &mut Scalar) {
    *scalar = field::scalar(field::element(scalar) + Fr::ONE);
}

pub(super) fn change_note(step: &mut Step) {
    step.note.sealed[79] ^= 1;
}

#[test]
fn a_register_proof_binds_every_field() {
    let changes: &[Change<crate::register::Register<_>>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.account = [0; 32],
        |s| s.epoch += 1,
        |s| s.registration.key = PublicKey::nobody(),
        |s| bump(&mut s.registration.key_id),
        |s| s.registration.memo_key[0] ^= 1,
        |s| s.registration.endorsement[0] ^= 1,
    ];
    binds(&samples::register(), &[], changes);
}

#[test]
fn a_transfer_proof_binds_every_field() {
    let changes: &[Change<crate::transfer::Transfer<_>>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.sender = [0; 32],
        |s| s.keys[0].epoch += 1,
        |s| s.keys[1].hash[0] ^= 1,
        |s| s.keys[2].epoch += 1,
        |s| s.transfer.id.0[0] ^= 1,
        |s| s.transfer.asset += 1,
        |s| s.transfer.recipient = [0; 32],
        |s| s.transfer.expiry += 1,
        |s| s.transfer.step.seq += 1,
        |s| bump(&mut s.transfer.step.before),
        |s| bump(&mut s.transfer.step.after),
        |s| change_note(&mut s.transfer.step),
        |s| s.transfer.ciphertext.c1 = Full::default(),
        |s| s.transfer.ciphertext.c0[0] = Head::default(),
        |s| s.transfer.ciphertext.c0[1] = Head::default(),
        |s| s.transfer.ciphertext.c0[2] = Head::default(),
        |s| bump(&mut s.transfer.amount_commitment),
        |s| s.transfer.memo.key_hash[0] ^= 1,
        |s| s.transfer.memo.wrapped_keys[2][79] ^= 1,
        |s| s.transfer.memo.body[783] ^= 1,
    ];
    let sample = samples::transfer();
    binds(&sample, &sample.1.keys, changes);
}

#[test]
fn a_refresh_proof_binds_every_field() {
    let changes: &[Change<crate::refresh::Refresh<_>>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.owner = [0; 32],
        |s| s.keys[0].hash[0] ^= 1,
        |s| s.keys[1].epoch += 1,
        |s| bump(&mut s.sources[0].key_id),
        |s| bump(&mut s.sources[1].key_id),
        |s| s.sources[0].ciphertext.c1 = Full::default(),
        |s| s.sources[1].ciphertext.credit_public(1),
        |s| s.sources[1].ciphertext.c0[1] = Head::default(),
        |s| s.refresh.asset += 1,
        |s| s.refresh.page = None,
        |s| s.refresh.step.seq += 1,
        |s| bump(&mut s.refresh.step.before),
        |s| bump(&mut s.refresh.step.after),
        |s| change_note(&mut s.refresh.step),
        |s| s.refresh.ciphertext.credit_public(1),
        |s| s.refresh.ciphertext.c1 = Full::default(),
    ];
    let sample = samples::refresh();
    binds(&sample, &sample.1.keys, changes);
}

#[test]
fn a_withdraw_proof_binds_every_field() {
    let changes: &[Change<crate::withdraw::Withdraw<_>>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.owner = [0; 32],
        |s| s.withdrawal.id.0[0] ^= 1,
        |s| s.withdrawal.asset += 1,
        |s| s.withdrawal.amount += 1,
        |s| s.withdrawal.expiry += 1,
        |s| s.withdrawal.step.seq += 1,
        |s| bump(&mut s.withdrawal.step.before),
        |s| bump(&mut s.withdrawal.step.after),
        |s| change_note(&mut s.withdrawal.step),
    ];
    binds(&samples::withdraw(), &[], changes);
}

#[test]
fn a_disclose_proof_binds_every_field() {
    let changes: &[Change<crate::disclose::Disclose<_>>] = &[
        |s| s.genesis[0] ^= 1,
        |s| s.owner = [0; 32],
        |s| s.asset += 1,
        |s| s.seq += 1,
        |s| bump(&mut s.allowance),
        |s| s.bound -= 1,
        |s| s.exact = true,
        |s| s.challenge[0] ^= 1,
    ];
    binds(&samples::disclose(), &[], changes);
}

#[test]
fn our_prover_gives_the_proof_that_arkworks_gives() {
    type Arkworks = Groth16<Bn254, SnarkjsReduction>;
    let (key, sample) = (key(StatementKind::Transfer), samples::transfer());
    let (r, s) = (field::from_wide(&[1; 64]), field::from_wide(&[2; 64]));
    let rows = instance(&sample).evaluate();
    let ours = prove_rows(Vectors::fastest(), &key.inner, &rows, r, s);
    let theirs = Arkworks::create_proof_with_reduction(instance(&sample), &key.inner, r, s);
    assert_eq!(ours, theirs.unwrap());
    let prepared = prepare_verifying_key(&key.inner.vk);
    assert_eq!(Arkworks::verify_proof(&prepared, &ours, &rows.inputs), Ok(true));
}

#[test]
fn the_prover_refuses_a_false_statement_and_a_foreign_key() {
    let (mut statement, witness) = samples::withdraw();
    let foreign = prove(&key(StatementKind::Disclose), &statement, &witness, &mut rng());
    assert_eq!(foreign, Err(ProveError::WrongKey("withdraw")));
    statement.withdrawal.amount += 1;
    let false_one = prove(&key(StatementKind::Withdraw), &statement, &witness, &mut rng());
    assert_eq!(false_one, Err(ProveError::Unsatisfied("withdraw", "{NewAllowance}".into())));
}

#[test]
fn a_batch_holds_only_if_each_claim_does() {
    let (withdraw, disclose) = (claim(&samples::withdraw(), &[]), claim(&samples::disclose(), &[]));
    let batch = [withdraw.clone(), disclose.clone(), withdraw, disclose];
    assert!(verify(&batch) && verify(&[]));
    for at in 0..batch.len() {
        let mut batch = batch.clone();
        bump(&mut batch[at].scalars[0]);
        assert!(!verify(&batch));
    }

    // Errors that would cancel in an unweighted sum.
    let mut batch = batch;
    for (at, shift) in [(0, G1Affine::generator()), (2, -G1Affine::generator())] {
        let c = G1Affine::deserialize_compressed(&batch[at].proof.c[..]).unwrap();
        batch[at].proof.c = field::compressed(&(c + shift).into_affine());
    }
    assert!(!verify(&batch));
}

#[test]
fn a_claim_needs_the_keys_that_its_statement_and_proof_name() {
    let sample = samples::transfer();
    let (proof, [own, payee, auditor]) =
        (claim(&sample, &sample.1.keys).proof, sample.1.keys.clone());
    let transfer = key(StatementKind::Transfer).verifying_key().clone();
    assert_eq!(transfer.claim(&sample.0, &[], &proof), None);
    assert_eq!(transfer.claim(&sample.0, &[payee, own, auditor], &proof), None);
    assert_eq!(transfer.claim(&samples::withdraw().0, &[], &proof), None);
    let for_another = tacit_protocol::Proof { key: [0; 32], ..proof };
    assert_eq!(transfer.claim(&sample.0, &sample.1.keys, &for_another), None);
}
