use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::ledger::*;

fn key_pairs<const N: usize>(rng: &mut ChaCha8Rng) -> ([SecretKey; N], [PublicKey; N]) {
    let secrets = [(); N].map(|_| SecretKey::generate(rng));
    let publics = secrets.each_ref().map(SecretKey::public_key);
    (secrets, publics)
}

#[test]
fn each_reader_and_nobody_else_finds_the_amount() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (secrets, publics) = key_pairs::<3>(rng);
    let stranger = SecretKey::generate(rng);
    let readers = [PaymentReader::Sender, PaymentReader::Recipient, PaymentReader::Auditor];
    for amount in [0, 1, 15, 16, 0x1_0000_0000, rng.r#gen(), u64::MAX] {
        let (payment, _) = Ciphertext::encrypt(amount, &publics, rng);
        for (secret, reader) in secrets.iter().zip(readers) {
            assert_eq!(secret.decrypt(payment.part(reader)), Ok(amount));
            assert_eq!(stranger.decrypt(payment.part(reader)), Err(DecryptError));
        }
    }
}

#[test]
fn random_sums_match_plain_integers_for_owner_and_auditor() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let ([owner, _, auditor], [own, other, audit]) = key_pairs(rng);
    let (paying, paid) = ([own.clone(), other.clone(), audit.clone()], [other, own, audit]);
    let (mut cell, mut balance) = (CellCiphertext::default(), 0u64);
    for _ in 0..400 {
        let (is_credit, is_public) = rng.r#gen();
        let amount = rng.gen_range(0..=if is_credit { u64::MAX - balance } else { balance });
        match (is_credit, is_public) {
            (true, true) => cell.credit_public(amount),
            (false, true) => cell.debit_public(amount),
            (true, false) => cell.credit(&Ciphertext::encrypt(amount, &paid, rng).0),
            (false, false) => cell.debit(&Ciphertext::encrypt(amount, &paying, rng).0),
        }
        balance = if is_credit { balance + amount } else { balance - amount };
        assert_eq!(owner.decrypt(cell.part(CellReader::Owner)), Ok(balance));
        assert_eq!(auditor.decrypt(cell.part(CellReader::Auditor)), Ok(balance));
    }
}

#[test]
fn a_negative_or_oversized_sum_is_an_error() {
    let secret = SecretKey::generate(&mut ChaCha8Rng::seed_from_u64(3));
    let (mut negative, mut oversized) = <(CellCiphertext, CellCiphertext)>::default();
    negative.debit_public(1);
    oversized.credit_public(u64::MAX);
    oversized.credit_public(1);
    assert_eq!(secret.decrypt(negative.part(CellReader::Owner)), Err(DecryptError));
    assert_eq!(secret.decrypt(oversized.part(CellReader::Owner)), Err(DecryptError));
}

#[test]
fn decryption_gives_one_value_whatever_the_noise() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let ([secret], public) = key_pairs(rng);
    let (_, mut randomness) = Ciphertext::encrypt(7, &public, rng);
    for noise in [-(1 << 31), -1, 0, 1, 1 << 31] {
        randomness.e0[0].fill(noise);
        let Ciphertext { c0, c1, .. } = Ciphertext::from_randomness(7, &public, &randomness);
        assert_eq!(secret.decrypt((&c0[0], &c1)), Ok(7));
    }
}

#[test]
fn the_most_terms_with_the_worst_noise_stay_exact() {
    // With these signs, every product that lands on coefficient 0 pulls the same way.
    let constant = |len, value| Small::from_fn(len, |_| value);
    let aligned = || Small::from_fn(DEGREE, |i| if i == 0 { 1 } else { -1 });
    let secret = SecretKey { s: aligned(), e: constant(DEGREE, -32) };
    let e0 = [(); 3].map(|_| constant(DIGITS, -32));
    let randomness = Randomness { u: aligned(), e1: constant(DEGREE, -32), e0 };
    let amount = (1 << 48) - 1;
    let readers = [(); 3].map(|_| secret.public_key());
    let payment = Ciphertext::from_randomness(amount, &readers, &randomness);

    let c0 = payment.c0[1].centred().next().unwrap();
    let noisy = modulus::divide(i128::from(c0) + exact_product(&payment.c1, &secret.s)[0]).0;
    assert_eq!(noisy - (15 << SCALE_BITS), -(MAX_FRESH_NOISE as i64));

    let mut cell = CellCiphertext::default();
    (0..MAX_TERMS).for_each(|_| cell.credit(&payment));
    assert_eq!(secret.decrypt(cell.part(CellReader::Owner)), Ok(amount * u64::from(MAX_TERMS)));
}
