use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::compute::{multiparty::*, *};

const COMMON: CommonSeed = CommonSeed([5; 32]);

struct Parties {
    context: Context,
    all: Vec<Party>,
    rng: ChaCha8Rng,
}

impl Parties {
    fn new(count: u64) -> Self {
        let context = Context::new(8192, &[50, 50, 50], 50).unwrap();
        let mut rng = ChaCha8Rng::seed_from_u64(count);
        let all = (0..count).map(|_| Party::generate(&context, COMMON, &mut rng)).collect();
        Self { context, all, rng }
    }

    /// The sum of everyone's `share`, each sent as bytes.
    fn sum(&mut self, share: impl Fn(&Party, &mut ChaCha8Rng) -> Share) -> Share {
        let mut shares = self.all.iter().map(|party| {
            let bytes = share(party, &mut self.rng).pack().to_bytes();
            Share::try_from(&Packed::from_bytes(&self.context, &bytes).unwrap()).unwrap()
        });
        let mut sum = shares.next().unwrap();
        shares.for_each(|share| sum.add(&share).unwrap());
        sum
    }

    fn encrypt(&mut self, columns: [&[f64]; 2]) -> [Ciphertext; 2] {
        let key = self.sum(|party, rng| party.public_key_share(rng)).public_key(COMMON).unwrap();
        columns.map(|it| Ciphertext::try_from(&key.encrypt(it, &mut self.rng).unwrap()).unwrap())
    }

    fn open(&mut self, ciphertext: &Ciphertext, opening: Opening, flood_bits: u32) -> Vec<f64> {
        let (mut sum, level) =
            (DecryptionShare::of_nobody(ciphertext, opening), ciphertext.level());
        for party in &self.all {
            let share = party.decryption_share(ciphertext, opening, flood_bits, &mut self.rng);
            let bytes = share.unwrap().to_bytes();
            sum.add(&DecryptionShare::from_bytes(&self.context, opening, level, &bytes).unwrap())
                .unwrap();
        }
        sum.decode().iter().map(|[high, _]| high / self.context.scale(level)).collect()
    }
}

#[test]
fn joint_keys_multiply_and_rotate() {
    for count in [2, 3, 16] {
        let mut parties = Parties::new(count);
        let first = parties.sum(|party, rng| party.first_relinearisation_share(2, rng));
        let second =
            parties.sum(|party, rng| party.second_relinearisation_share(&first, rng).unwrap());
        let rotation = parties.sum(|party, rng| party.rotation_share(5, 1, rng));
        let mut keys = EvaluationKeys::new(&parties.context);
        for key in [Share::relinearisation_key(&first, &second), rotation.rotation_key(COMMON)] {
            let bytes = key.unwrap().to_bytes();
            keys.insert(&Packed::from_bytes(&parties.context, &bytes).unwrap()).unwrap();
        }

        let [x, y] =
            [(); 2].map(|()| Vec::from_iter((0..4096).map(|_| parties.rng.gen_range(-1.0..1.0))));
        let [left, right] = parties.encrypt([&x, &y]);
        let result = keys.rotate(&keys.multiply(&left, &right).unwrap(), 5).unwrap();
        let exact = Vec::from_iter((5..4096).chain(0..5).map(|at| x[at] * y[at]));
        let found = parties.open(&result, Opening::Slots, 15);
        assert!(found.iter().zip(&exact).all(|(found, exact)| (found - exact).abs() < 1e-7));
        let sum = parties.open(&result, Opening::Sum, 10);
        assert!((sum[0] - exact.iter().sum::<f64>()).abs() < 1e-6 && sum.len() == 1);
    }
}

#[test]
fn all_parties_but_one_open_nothing() {
    let mut parties = Parties::new(4);
    let [input, _] = parties.encrypt([&[42.0; 4096], &[]]);
    assert!(parties.open(&input, Opening::Slots, 0).iter().all(|it| (it - 42.0).abs() < 1e-6));
    parties.all.pop();
    assert!(parties.open(&input, Opening::Slots, 0).iter().all(|it| it.abs() > 1e20));
}

#[test]
fn every_share_is_flooded() {
    let mut parties = Parties::new(4);
    let [zeros, _] = parties.encrypt([&[], &[]]);
    let found = parties.open(&zeros, Opening::Slots, 70);
    let deviation = (found.iter().map(|it| it * it).sum::<f64>() / 4096.0).sqrt();
    let expected = 2f64.powi(70 - 50) * (4.0 * 4096f64).sqrt();
    assert!((deviation / expected - 1.0).abs() < 0.05);
}

#[test]
fn each_key_and_digit_has_a_polynomial_of_its_own() {
    use Kind::*;
    let kinds = [PublicKeyShare, FirstRelinearisationShare, RotationShare(1), RotationShare(2)];
    let seeds = kinds.into_iter().flat_map(|kind| (0..12).map(move |digit| COMMON.of(kind, digit)));
    assert_eq!(std::collections::BTreeSet::from_iter(seeds).len(), 48);
}

#[test]
fn shares_of_different_keys_do_not_mix() {
    let Parties { context, all, mut rng } = Parties::new(2);
    let mut share = all[0].rotation_share(1, 1, &mut rng);
    for other in
        [(2, 1), (1, 2)].map(|(steps, level)| all[1].rotation_share(steps, level, &mut rng))
    {
        assert!(share.add(&other).is_err());
    }
    assert!(all[1].second_relinearisation_share(&share, &mut rng).is_err());
    assert!(Share::try_from(&share.rotation_key(COMMON).unwrap()).is_err());
    assert!(share.public_key(COMMON).is_err());
    for bytes in [&[0; 15][..], &[0xff; 16]] {
        assert!(DecryptionShare::from_bytes(&context, Opening::Sum, 1, bytes).is_err());
    }
}
