use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::compute::*;

fn small() -> Context {
    Context::new(8192, &[50, 40, 40], 50).unwrap()
}

fn large() -> Context {
    Context::new(16384, &[50, 40, 40, 40, 40, 40, 40, 40], 50).unwrap()
}

fn ready(packed: Result<Packed, Error>) -> Ciphertext {
    Ciphertext::try_from(&packed.unwrap()).unwrap()
}

struct Owner {
    context: Context,
    secret: SecretKey,
    rng: ChaCha8Rng,
}

impl Owner {
    fn new(context: Context, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self { secret: SecretKey::generate(&context, &mut rng), context, rng }
    }

    fn keys(&mut self, rotations: impl IntoIterator<Item = usize>) -> EvaluationKeys {
        let (mut keys, level) = (EvaluationKeys::new(&self.context), self.context.depth());
        keys.insert(&self.secret.relinearisation_key(level, &mut self.rng)).unwrap();
        for steps in rotations {
            keys.insert(&self.secret.rotation_key(steps, level, &mut self.rng)).unwrap();
        }
        keys
    }

    fn values(&mut self) -> Vec<f64> {
        (0..self.context.slots()).map(|_| self.rng.gen_range(-1.0..1.0)).collect()
    }

    fn encrypt(&mut self, values: &[f64]) -> Ciphertext {
        ready(self.secret.encrypt(values, &mut self.rng))
    }

    #[track_caller]
    fn reads(&self, ciphertext: &Ciphertext, expected: &[f64], tolerance: f64) {
        let found = self.secret.decrypt(ciphertext, 1.0, 9).unwrap();
        let errors = found.iter().zip(expected).map(|(found, expected)| (found - expected).abs());
        let worst = errors.max_by(f64::total_cmp).unwrap();
        assert!(worst <= tolerance, "off by {worst:e}");
    }
}

fn zip(left: &[f64], right: &[f64], operation: fn(f64, f64) -> f64) -> Vec<f64> {
    left.iter().zip(right).map(|(&left, &right)| operation(left, right)).collect()
}

#[test]
fn insecure_and_unusable_parameters_cannot_be_built() {
    let build = |degree, chain: &[u32], special| Context::new(degree, chain, special).err();
    assert_eq!(build(8192, &[47, 40, 40, 40], 47), None);
    assert_eq!(build(8192, &[47, 40, 40, 40], 48), Some(Error::Insecure { bits: 215, most: 214 }));
    assert_eq!(build(16384, &[43; 9], 43), None);
    assert_eq!(build(16384, &[43; 9], 44), Some(Error::Insecure { bits: 431, most: 430 }));
    assert!(matches!(build(8192, &[u32::MAX, 41], 50), Some(Error::Insecure { .. })));
    assert_eq!(build(4096, &[40, 30], 40), Some(Error::Degree(4096)));
    let drifting = [&[35][..], &[30; 12]].concat();
    for (chain, special) in [
        (&[50][..], 50),
        (&[50, 40, 41], 50),
        (&[40, 41], 50),
        (&[50, 40], 45),
        (&[51, 40], 51),
        (&[50, 0], 50),
        (&drifting, 35),
    ] {
        assert!(matches!(build(16384, chain, special), Some(Error::Chain(_))), "{chain:?}");
    }
}

#[test]
fn random_programs_match_plain_arithmetic() {
    for (context, seed, steps) in [(small(), 1, 80), (large(), 2, 60)] {
        let mut owner = Owner::new(context.clone(), seed);
        let (keys, public) = (owner.keys([1, 77]), owner.secret.public_key(&mut owner.rng));
        let (own, others) = (owner.values(), owner.values());
        let contributed =
            ready(PublicKey::try_from(&public).unwrap().encrypt(&others, &mut owner.rng));
        let mut pool = vec![(owner.encrypt(&own), own), (contributed, others)];

        for _ in 0..steps {
            // One operand is recent, so that programs grow deep, and the other is of any level.
            let (a, x) = pool[pool.len() - owner.rng.gen_range(1..=2)].clone();
            let (b, y) = pool[owner.rng.gen_range(0..pool.len())].clone();
            let (vector, constant) = (owner.values(), owner.rng.gen_range(-1.0..1.0));
            let (plain, constants) = (ready(context.encode(&vector)), vec![constant; x.len()]);
            let (result, expected) = match owner.rng.gen_range(0..10) {
                0 => (a.add(&b), zip(&x, &y, |x, y| x + y)),
                1 => (a.sub(&b), zip(&x, &y, |x, y| x - y)),
                2 => (plain.sub(&a), zip(&x, &vector, |x, y| y - x)),
                3 => (a.add_constant(constant), zip(&x, &constants, |x, y| x + y)),
                4 => (a.multiply_integer(-2.0), zip(&x, &x, |x, _| -2.0 * x)),
                5 => (keys.rotate(&a, 77), [&x[77..], &x[..77]].concat()),
                6 => (keys.multiply(&a, &plain), zip(&x, &vector, |x, y| x * y)),
                7 => (a.multiply_constant(constant), zip(&x, &constants, |x, y| x * y)),
                _ => (keys.multiply(&a, &b), zip(&x, &y, |x, y| x * y)),
            };
            match result {
                Ok(result) if expected.iter().all(|value| value.abs() < 8.0) => {
                    owner.reads(&result, &expected, 1e-5);
                    pool.push((result, expected));
                }
                Ok(_) => {}
                Err(error) => {
                    assert!(error == Error::TooDeep && a.level().min(b.level()) == 0);
                    pool.extend_from_within(..2);
                }
            }
        }
        assert!(pool.iter().any(|(ciphertext, _)| ciphertext.level() == 0));
    }
}

#[test]
fn squaring_uses_every_level_and_then_stops() {
    let mut owner = Owner::new(large(), 3);
    let (keys, mut power, mut expected) =
        (owner.keys([]), owner.encrypt(&[1.01, -0.99]), vec![1.01, -0.99]);
    for level in (0..owner.context.depth()).rev() {
        (power, expected) =
            (keys.multiply(&power, &power).unwrap(), zip(&expected, &expected, |x, y| x * y));
        assert_eq!(power.level(), level);
        owner.reads(&power, &expected, 1e-5);
    }
    assert_eq!(keys.multiply(&power, &power).err(), Some(Error::TooDeep));
}

#[test]
fn sums_and_sums_of_products_of_money_are_right_to_the_cent() {
    let mut owner = Owner::new(Context::new(8192, &[50, 50, 50], 50).unwrap(), 4);
    let keys = owner.keys(owner.context.rotations_for_sums());
    let mut draw = |most: i64| Vec::from_iter((0..4096).map(|_| owner.rng.gen_range(-most..=most)));
    let (amounts, prices, quantities) = (draw(100_000_000), draw(1_000_000), draw(1_000));
    let mut encrypt = |integers: &[i64], unit: f64| {
        owner.encrypt(&Vec::from_iter(integers.iter().map(|&i| i as f64 / unit)))
    };
    let lines = keys.multiply(&encrypt(&prices, 100.0), &encrypt(&quantities, 1.0)).unwrap();

    let invoice: i64 =
        prices.iter().zip(&quantities).map(|(price, quantity)| price * quantity).sum();
    for (terms, cents) in [(encrypt(&amounts, 100.0), amounts.iter().sum()), (lines, invoice)] {
        let total = owner.secret.decrypt(&keys.sum_slots(&terms).unwrap(), 1.0, 2).unwrap();
        assert!(total.iter().all(|&slot| slot == cents as f64 / 100.0));
    }
}

#[test]
fn decryption_gives_one_result_whatever_the_noise() {
    let mut owner = Owner::new(small(), 5);
    let ciphertexts = [(); 2].map(|()| owner.encrypt(&[12.5, -0.07]));
    let bits = |ciphertext| {
        Vec::from_iter(
            owner.secret.decrypt(ciphertext, 1.0, 2).unwrap().into_iter().map(f64::to_bits),
        )
    };
    assert!(
        ciphertexts[0].pack().words() != ciphertexts[1].pack().words()
            && bits(&ciphertexts[0]) == bits(&ciphertexts[1])
    );
    let stranger = Owner::new(small(), 6).secret.decrypt(&ciphertexts[0], 1.0, 2).unwrap();
    assert!((stranger[0] - 12.5).abs() > 1e6);
}

#[test]
fn bad_operands_are_refused() {
    let (mut owner, mut other) =
        (Owner::new(small(), 7), Owner::new(Context::new(8192, &[50, 41], 50).unwrap(), 8));
    for value in [f64::NAN, f64::INFINITY, 1e40] {
        assert_eq!(owner.context.encode(&[value]).err(), Some(Error::OutOfRange));
    }
    assert_eq!(owner.encrypt(&[]).add_constant(f64::NAN).err(), Some(Error::OutOfRange));
    assert_eq!(
        owner.context.encode(&[0.0; 4097]).err(),
        Some(Error::TooManyValues { values: 4097, slots: 4096 })
    );

    let (keys, own, foreign) = (owner.keys([1]), owner.encrypt(&[1.0]), other.encrypt(&[1.0]));
    assert_eq!(keys.rotate(&own, 4098).err(), Some(Error::MissingKey(Kind::Rotation(2))));
    let plain = ready(other.context.encode(&[1.0]));
    for result in [
        own.add(&foreign),
        keys.multiply(&own, &plain),
        keys.multiply(&own, &foreign),
        keys.rotate(&foreign, 1),
    ] {
        assert_eq!(result.err(), Some(Error::ForeignParameters));
    }
    assert_eq!(owner.secret.decrypt(&foreign, 1.0, 2), Err(Error::ForeignParameters));
}

/// Sends `value` through its bytes, which must be `packed` and a header, and spoils them.
fn travelled(value: Packed, packed: usize) -> Packed {
    const PARAMETERS: usize = 1 + 4 + 1 + 4 * 8;
    let (context, bytes) = (small(), value.to_bytes());
    assert_eq!(bytes.len(), PARAMETERS + 2 + packed);
    let spoilt =
        |at: usize, patch: &[u8]| [&bytes[..at], patch, &bytes[at + patch.len()..]].concat();
    let end = bytes.len();
    for bad in [
        vec![],
        spoilt(0, &[2]),
        spoilt(PARAMETERS, &[9]),
        spoilt(PARAMETERS + 1, &[3; 3]),
        spoilt(end - 8, &[0xff; 8]),
        bytes[..end - 1].into(),
        [&bytes[..], &[0]].concat(),
    ] {
        assert!(matches!(Packed::from_bytes(&context, &bad), Err(Error::Malformed(_))));
    }
    assert_eq!(Packed::from_bytes(&large(), &bytes).err(), Some(Error::ForeignParameters));
    let read = Packed::from_bytes(&context, &bytes).unwrap();
    assert!(read.to_bytes() == bytes && read.words() == value.words());
    read
}

#[test]
fn everything_travels_seeded_and_packed() {
    let mut owner = Owner::new(small(), 9);
    let (row, seed, values) = (|bits: usize| 1024 * bits, 32, owner.values());
    let Owner { context, secret, rng } = &mut owner;
    let plain = travelled(context.encode(&values).unwrap(), row(130));
    let fresh = travelled(secret.encrypt(&values, rng).unwrap(), seed + row(130));
    let public = travelled(secret.public_key(rng), seed + row(180));
    let contributed = PublicKey::try_from(&public).unwrap().encrypt(&values, rng).unwrap();
    let contributed = travelled(contributed, 2 * row(130));

    let mut keys = EvaluationKeys::new(context);
    keys.insert(&travelled(secret.relinearisation_key(2, rng), 3 * (seed + row(180)))).unwrap();
    keys.insert(&travelled(secret.rotation_key(5, 1, rng), 2 + 2 * (seed + row(140)))).unwrap();
    assert_eq!(keys.insert(&public), Err(Error::WrongKind(Kind::PublicKey)));
    assert!(Ciphertext::try_from(&public).is_err() && PublicKey::try_from(&fresh).is_err());

    let [plain, fresh, contributed] = [plain, fresh, contributed].map(|packed| ready(Ok(packed)));
    assert_eq!(keys.rotate(&fresh, 5).err(), Some(Error::MissingKey(Kind::Rotation(5))));
    let result = keys.rotate(&keys.multiply(&fresh, &contributed).unwrap(), 5).unwrap();
    let result = result.add(&keys.rotate(&plain, 5).unwrap()).unwrap();
    let expected = zip(&values[5..], &values[5..], |x, y| x * y + x);
    owner.reads(&ready(Ok(travelled(result.pack(), 2 * row(90)))), &expected, 1e-6);
}
