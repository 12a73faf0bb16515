//! Bundles: exact credits, and what hostile payees can learn.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::ledger::*;

const SLOTS: usize = 55;

fn keys_of(sender: &SecretKey, auditor: &SecretKey, payees: &[SecretKey]) -> BundleKeys {
    let payees = payees.iter().map(SecretKey::public_key).collect();
    BundleKeys { sender: sender.public_key(), auditor: auditor.public_key(), payees }
}

fn credit(bundle: &BundleCiphertext, at: usize) -> CellCiphertext {
    bundle.slots[at].term(&bundle.total.c1, window_of(at))
}

#[test]
fn each_slot_is_an_ordinary_term_even_if_an_account_appears_twice() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let [sender, auditor] = [(); 2].map(|()| SecretKey::generate(rng));
    let mut payees = Vec::from_iter((2..SLOTS).map(|_| SecretKey::generate(rng)));
    payees.extend([payees[0].clone(), auditor.clone()]);
    let amounts = Vec::from_iter((0..SLOTS).map(|at| rng.r#gen::<u64>() >> (6 + at)));
    let keys = keys_of(&sender, &auditor, &payees);
    let (bundle, _) = BundleCiphertext::encrypt(&amounts, &keys, rng).unwrap();

    let read = |owner: &SecretKey, cell: &CellCiphertext| {
        [(owner, CellReader::Owner), (&auditor, CellReader::Auditor)]
            .map(|(key, reader)| key.decrypt(cell.part(reader)).unwrap())
    };
    assert_eq!(read(&sender, &bundle.total), [amounts.iter().sum::<u64>(); 2]);
    for (at, payee) in payees.iter().enumerate() {
        assert_eq!(read(payee, &credit(&bundle, at)), [amounts[at]; 2]);
    }
    assert!(BundleCiphertext::encrypt(&[u64::MAX / 2; SLOTS], &keys, rng).is_none());
    assert!(BundleCiphertext::encrypt(&amounts[1..], &keys, rng).is_none());
}

#[test]
fn a_page_of_the_noisiest_slots_decrypts_exactly_at_its_limit() {
    let constant = |len, value| Small::from_fn(len, |_| value);
    // These signs make every product in coefficient 16, the first of the first slot, negative.
    let aligned = || Small::from_fn(DEGREE, |at| if at <= DIGITS { 1 } else { -1 });
    let payee = SecretKey { s: aligned(), e: constant(DEGREE, -32) };
    let narrow = || constant(DIGITS, -32);
    let randomness = BundleRandomness {
        total: Randomness { u: aligned(), e1: constant(DEGREE, -32), e0: [narrow(), narrow()] },
        slots: vec![[constant(DIGITS, -1 << (WIDE_ERROR_BITS - 1)), narrow()]],
    };
    let keys = keys_of(&payee, &payee, std::slice::from_ref(&payee));
    let amount = 0xfff_ffff_ffff;
    let term =
        credit(&BundleCiphertext::from_randomness(&[amount], &keys, &randomness).unwrap(), 0);

    let noisy =
        i128::from(term.c0[0].centred().next().unwrap()) + exact_product(&term.c1, &payee.s)[0];
    assert_eq!(modulus::divide(noisy).0 - (15 << SCALE_BITS), -(MAX_SLOT_NOISE as i64));
    let (mut page, terms) = (CellCiphertext::default(), u64::from(MAX_TERMS_WITH_SLOTS));
    (0..terms).for_each(|_| page.merge(&term));
    assert_eq!(payee.decrypt(page.part(CellReader::Owner)), Ok(terms * amount));

    // The limit is close to what the noise allows.
    (0..terms / 32).for_each(|_| page.merge(&term));
    assert_ne!(payee.decrypt(page.part(CellReader::Owner)), Ok((terms + terms / 32) * amount));
}

const BUNDLES: usize = 16;

/// The first slot of each bundle is honest. The other payees have registered `s = 0` and `e = 31`, so each part of
/// theirs is 31 times a window of `u`, plus its error. They are handed the rest of `u`, which stands for a lattice
/// attack on what is left. Returns the share of their windows that they guess, and how many honest amounts they read.
fn attack(weaken: impl Fn(&mut BundleRandomness, &mut ChaCha8Rng)) -> (f64, usize) {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let [sender, auditor, victim] = [(); 3].map(|()| SecretKey::generate(rng));
    let e = Small::from_fn(DEGREE, |at| if at == 0 { 31 } else { 0 });
    let mut payees = vec![SecretKey { s: Small::from_fn(DEGREE, |_| 0), e }; SLOTS];
    payees[0] = victim;
    let keys = keys_of(&sender, &auditor, &payees);

    let (mut right, mut amounts_read) = (0, 0);
    for _ in 0..BUNDLES {
        let mut amounts = [0; SLOTS];
        amounts[0] = rng.r#gen();
        let (_, mut randomness) = BundleCiphertext::encrypt(&amounts, &keys, rng).unwrap();
        weaken(&mut randomness, rng);
        let bundle = BundleCiphertext::from_randomness(&amounts, &keys, &randomness).unwrap();

        let mut u = randomness.total.u.clone();
        let observed = bundle.slots[1..].iter().flat_map(|slot| slot.0[0].centred());
        for (guess, noise) in u[2 * DIGITS..].iter_mut().zip(observed) {
            let truth =
                std::mem::replace(guess, ((noise as f64 / 31.0).round() as i64).clamp(-1, 1));
            right += usize::from(*guess == truth);
        }
        let mask = exact_product(&keys.payees[0].0, &u);
        let digit = |(c0, mask): (i64, &i128)| {
            (modulus::divide(i128::from(c0) - mask).0 + (1 << (SCALE_BITS - 1))) >> SCALE_BITS
        };
        let read = bundle.slots[0].0[0].centred().zip(&mask[DIGITS..]).map(digit);
        amounts_read += usize::from(read.eq(digits(amounts[0]).iter().copied()));
    }
    (right as f64 / (BUNDLES * (SLOTS - 1) * DIGITS) as f64, amounts_read)
}

#[test]
fn hostile_payees_learn_nothing_unless_their_noise_is_narrow() {
    let (share, amounts_read) = attack(|_, _| {});
    assert!((share - 1.0 / 3.0).abs() < 0.015, "{share} is better than chance");
    assert_eq!(amounts_read, 0);

    let narrow = |it: &mut BundleRandomness, rng: &mut ChaCha8Rng| {
        it.slots.iter_mut().for_each(|[payee, _]| *payee = Small::error(DIGITS, rng));
    };
    assert_eq!(attack(narrow), (1.0, BUNDLES));
}
