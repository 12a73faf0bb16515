use crate::{self as pallet_zk_verifier, *};
use codec::Encode;
use frame_support::{assert_noop, assert_ok, derive_impl, traits::Hooks, weights::Weight};
use rand::SeedableRng;
use sp_runtime::{BuildStorage, DispatchError};
use tacit_circuits::{
    Provable,
    keys::{Bases, KeyCache, Point, ProvingKey, VerifyingKey},
    prove, samples,
};
use tacit_protocol::{Proof, StatementKind, StatementKind::*};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Verifier: pallet_zk_verifier,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

impl Config for Test {
    type Backend = Host;
    type KeyOrigin = frame_system::EnsureRoot<u64>;
    type WeightInfo = Self;
}

/// Counts prepared points.
impl WeightInfo for Test {
    fn set_key() -> Weight {
        Weight::zero()
    }

    fn prepare_point() -> Weight {
        Weight::from_all(1)
    }

    fn sweep(_: u32) -> Weight {
        Weight::zero()
    }
}

fn key(kind: StatementKind) -> ProvingKey {
    KeyCache::from_environment().load(kind).unwrap()
}

fn proof<S: Provable>((statement, witness): &(S, S::Witness), seed: u64) -> Proof {
    let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    prove(&key(S::KIND), statement, witness, rng).unwrap()
}

fn chain(development: bool, kinds: &[StatementKind]) -> sp_io::TestExternalities {
    let keys = kinds.iter().map(|&kind| key(kind).verifying_key().encode().into()).collect();
    let genesis = GenesisConfig::<Test> { development, keys, ..Default::default() };
    genesis.build_storage().unwrap().into()
}

/// A well-formed key that is no development key.
fn variant(kind: StatementKind, number: usize) -> VerifyingKey {
    let mut key = key(kind).verifying_key().clone();
    key.head.alpha = key.head.scalars[number];
    key
}

fn set_key(key: VerifyingKey, overlap: u32) -> Result<(), DispatchError> {
    Verifier::set_key(RuntimeOrigin::root(), Box::new(key), overlap)
}

#[test]
fn a_transfer_verifies_with_stored_points_and_with_rebuilt_ones() {
    let sample = samples::transfer();
    let proof = proof(&sample, 1);
    chain(true, &[Transfer]).execute_with(|| {
        assert_eq!(Verifier::verify(&sample.0, &proof), Err(VerifyError::Invalid));
        sample.1.keys.iter().for_each(|key| _ = Verifier::store_ledger_key(key));
        assert_eq!(Points::<Test>::iter().count(), 9);
        assert_eq!(Verifier::verify(&sample.0, &proof), Ok(()));

        let _ = Points::<Test>::clear(u32::MAX, None);
        let before = System::block_weight().total();
        assert_eq!(Verifier::verify(&sample.0, &proof), Ok(()));
        assert_eq!(Points::<Test>::iter().count(), 3);
        assert_eq!(System::block_weight().total() - before, Test::prepare_point() * 3);
    });
}

#[test]
fn a_deferred_proof_passes_at_first_and_is_judged_by_its_claim() {
    let sample = samples::withdraw();
    let honest = proof(&sample, 1);
    let forged = Proof { c: honest.a, ..honest.clone() };
    chain(true, &[Withdraw]).execute_with(|| {
        let check = |proof| Verifier::verify(&sample.0, proof);
        let (outcomes, claims) = Verifier::deferring(|| [&honest, &forged].map(check));
        assert_eq!((outcomes, claims.len()), ([Ok(()); 2], 2));
        assert!(Verifier::all_hold(&claims[..1]) && !Verifier::all_hold(&claims));
        assert_eq!(check(&forged), Err(VerifyError::Invalid));
    });
}

#[test]
fn the_backends_agree() {
    let (sample, key) = (samples::refresh(), key(Refresh).verifying_key().clone());
    let honest = key.claim(&sample.0, &sample.1.keys, &proof(&sample, 2)).unwrap();
    let mut forged = honest.clone();
    forged.scalars.swap(0, 1);
    let mut garbled = honest.clone();
    garbled.proof.b = [0xff; 64];
    let cases = [
        (vec![], true),
        (vec![honest.clone(), forged.clone()], false),
        (vec![honest.clone(), honest.clone()], true),
        (vec![honest.clone(), forged], false),
        (vec![garbled], false),
    ];
    for (claims, verdict) in cases {
        assert_eq!((Wasm::verify(&claims), Host::verify(&claims)), (verdict, verdict));
    }

    let poly = &sample.1.keys[0].0;
    for (bases, point) in [
        (key.slots[0].clone(), Some(honest.points[0])),
        (Bases::truncate_from(vec![Point([1; 64]); 2048]), None),
        (Bases::new(), None),
    ] {
        assert_eq!((Wasm::prepare(&bases, poly), Host::prepare(&bases, poly)), (point, point));
    }
}

#[test]
fn the_host_remembers_only_true_claims() {
    let sample = samples::withdraw();
    let honest = key(Withdraw).verifying_key().claim(&sample.0, &[], &proof(&sample, 3)).unwrap();
    let mut other_key = honest.clone();
    other_key.key = variant(Withdraw, 0).head;
    assert!(!Host::verify(&[honest.clone(), other_key.clone()]) && !cache::holds(&honest));
    assert!(Host::verify(std::slice::from_ref(&honest)) && cache::holds(&honest));
    assert!(!Host::verify(std::slice::from_ref(&other_key)) && !cache::holds(&other_key));
}

#[test]
fn only_a_development_chain_accepts_development_keys() {
    chain(false, &[]).execute_with(|| {
        for kind in StatementKind::ALL {
            assert_noop!(
                set_key(key(kind).verifying_key().clone(), 0),
                Error::<Test>::DevelopmentKey
            );
        }
        let mut of_another_version = key(Withdraw).verifying_key().clone();
        of_another_version.head.constant = of_another_version.head.scalars[0];
        assert_noop!(set_key(of_another_version, 0), Error::<Test>::DevelopmentKey);
        assert_ok!(set_key(variant(Withdraw, 0), 0));
    });
}

#[test]
#[should_panic(expected = "DevelopmentKey")]
fn a_production_genesis_refuses_development_keys() {
    chain(false, &[Withdraw]);
}

#[test]
fn malformed_keys_and_strangers_are_refused() {
    let faults: [fn(&mut VerifyingKey); 5] = [
        |key| key.kind = Refresh,
        |key| key.head.delta = key.head.gamma.clone(),
        |key| key.head.constant = Point([1; 64]),
        |key| key.slots[2][2047] = Point([1; 64]),
        |key| key.slots[0].truncate(2047),
    ];
    let sound = variant(Transfer, 0);
    chain(true, &[]).execute_with(|| {
        for fault in faults {
            let mut key = sound.clone();
            fault(&mut key);
            assert_noop!(set_key(key, 0), Error::<Test>::MalformedKey);
        }
        let stranger = Verifier::set_key(RuntimeOrigin::signed(1), Box::new(sound.clone()), 0);
        assert_eq!(stranger, Err(DispatchError::BadOrigin));
        assert_ok!(set_key(sound.clone(), 0));
        assert_noop!(set_key(sound, 0), Error::<Test>::KeyUnchanged);
    });
}

#[test]
fn a_replaced_key_is_accepted_through_its_overlap_only() {
    let sample = samples::withdraw();
    let proof = proof(&sample, 4);
    chain(true, &[Withdraw, Disclose]).execute_with(|| {
        let for_another = Proof { key: key(Disclose).id(), ..proof.clone() };
        assert_eq!(Verifier::verify(&sample.0, &for_another), Err(VerifyError::UnacceptedKey));

        System::set_block_number(10);
        assert_ok!(set_key(variant(Withdraw, 0), 5));
        System::set_block_number(15);
        assert_eq!(Verifier::verify(&sample.0, &proof), Ok(()));
        System::set_block_number(16);
        assert_eq!(Verifier::verify(&sample.0, &proof), Err(VerifyError::UnacceptedKey));
    });
}

#[test]
fn a_retired_key_leaves_nothing_behind() {
    chain(true, &[Transfer]).execute_with(|| {
        Verifier::store_ledger_key(&samples::secrets(0).secret.public_key());
        assert_ok!(set_key(variant(Transfer, 0), 0));
        assert_ok!(set_key(variant(Transfer, 1), 0));
        assert_eq!(Points::<Test>::iter().count(), 3);
        Verifier::on_idle(1, Weight::MAX);
        assert_eq!((Points::<Test>::iter().count(), Retired::<Test>::iter().count()), (0, 0));
        assert_eq!((Heads::<Test>::iter().count(), SlotBases::<Test>::iter().count()), (2, 6));
    });
}
