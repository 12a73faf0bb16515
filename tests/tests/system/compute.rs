use rand::{SeedableRng, rngs::StdRng};
use serde_json::json;
use tacit_ckks::{
    compute::{Ciphertext, Context, EvaluationKeys, SecretKey},
    ledger::Small,
};

#[test]
fn lattigo_decrypts_a_rotated_product() {
    for (degree, chain) in [(8192, &[50, 40, 40][..]), (16384, &[50, 40, 40, 40, 40, 40, 40, 40])] {
        let (context, rng) =
            (Context::new(degree, chain, 50).unwrap(), &mut StdRng::seed_from_u64(1));
        // A secret is the first thing that its generator samples.
        let coefficients = Small::ternary(degree, &mut rng.clone());
        let secret = SecretKey::generate(&context, rng);
        let mut keys = EvaluationKeys::new(&context);
        keys.insert(&secret.relinearisation_key(context.depth(), rng)).unwrap();
        keys.insert(&secret.rotation_key(3, context.depth(), rng)).unwrap();

        let [left, right] =
            [f64::sin, f64::cos].map(|f| Vec::from_iter((0..degree / 2).map(|at| f(at as f64))));
        let [a, b] = [&left, &right]
            .map(|values| Ciphertext::try_from(&secret.encrypt(values, rng).unwrap()).unwrap());
        let result = keys.rotate(&keys.multiply(&a, &b).unwrap(), 3).unwrap();

        let input =
            json!({ "secret": *coefficients, "ciphertext": hex::encode(result.pack().to_bytes()) });
        let mut found: Vec<f64> =
            serde_json::from_value(tacit_tests::lattigo("compute", &input)).unwrap();
        assert_eq!(found.len(), left.len());
        found.rotate_right(3);
        assert!((0..found.len()).all(|at| (found[at] - left[at] * right[at]).abs() < 1e-6));
    }
}
