//! Programs, their runs, and the compute scheme's blobs.

use crate::{chain::list, parsers::is_program};
use codec::Encode;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tacit_ckks::compute::{Ciphertext, Context, EvaluationKeys, Packed, SecretKey};
use tacit_fuzzer::{fuzz, fuzz_encoding, fuzz_text, ones};
use tacit_programs::{
    execution::{Cpu, MemoryStore, Processor},
    *,
};
use tacit_protocol::{Hash, Version, Vote};

#[test]
fn sources_and_their_programs() {
    for (name, source) in EXAMPLES {
        fuzz_text(&format!("{name}.tacit"), 400, source, is_program);
        fuzz_encoding(4000, compile(source).unwrap().program().clone(), |program| {
            if let Ok(plan) = Plan::new(program) {
                assert!(plan.admit(&[1]).is_ok() && plan.depth() < plan.parameters().chain);
            }
        });
    }
}

/// Most mutants of an example fall in its comments or its keywords, and few reach its arithmetic.
#[test]
fn expressions() {
    let inputs = "rows up to 100\nconfidential a from -9 to 9\npublic b from 0 to 5%\n";
    for valid in ["(a-1)^2*b/3+2**3", "mean(a*a)-mean(a)^2", "sum((a+1)*(1-b))+sum(0*a+1.5)"] {
        fuzz_text("an expression", 400, valid, |expression| {
            is_program(&format!("{inputs}let c = {expression}\noutput d = c + 0 * b within 1"))
        });
    }
}

#[test]
fn runs() {
    let request = Request {
        version: Version::V1,
        program: list(*b"sum"),
        salt: ones(),
        parts: list([3u32, 4]),
        manifest: ones(),
        upload_blocks: 100,
        nonce: 1,
    };
    let run = Run { owner: ones::<Hash>(), request, batch: ones(), bytes: 1, outcome: ones() };
    fuzz_encoding(10_000, run, |run| assert!(run.upload_deadline() >= run.batch.opened));
    let votes = list(ones::<[Vote; 2]>());
    fuzz_encoding(10_000, RunSettlement { run: ones(), outcome: ones(), votes }, drop);
    let endpoint = Endpoint { revision: 1, url: list(*b"https://north.example") };
    fuzz_encoding(
        10_000,
        (ResultList { version: Version::V1, blobs: vec![ones()] }, endpoint),
        drop,
    );
    fuzz_text("RunId", 5000, &ones::<RunId>().to_string(), |text| {
        text.parse::<RunId>().inspect(|id| assert_eq!(id.to_string().parse(), Ok(*id))).is_ok()
    });
}

#[test]
fn blobs_of_a_run() {
    let plan = compile("confidential net from 0 to 500\noutput gross = net * 1.19").unwrap();
    let (reader, columns) = (Reader::new(&plan, &[7; 32]), [vec![100.0, 12.0]]);
    let bundle =
        |input: &[u8]| reader.bundle(vec![Part { rows: 2, blobs: vec![input.to_vec()] }]).unwrap();
    let evaluate = |input: &[u8]| {
        let store = MemoryStore::default();
        let job = store.job(&plan, &bundle(input)).ok()?;
        let results = Processor::new(Cpu).evaluate(&plan, &[job]);
        store.all(&results.expect("a checked job cannot fail its batch")[0]).ok()
    };
    let input = reader.encrypt(&columns).unwrap().blobs.remove(0);
    let Bundle { manifest, blobs, .. } = bundle(&input);

    fuzz("Plan::manifest", 5000, &blobs[&manifest], |bytes| {
        plan.manifest(&[2], bytes).inspect(|read| assert_eq!(read.encode(), bytes)).is_some()
    });
    fuzz("Job::new", 150, &input, |bytes| evaluate(bytes).is_some());
    fuzz("Reader::decrypt", 150, &evaluate(&input).unwrap()[0], |bytes| {
        reader.decrypt(&[2], &[bytes.to_vec()]).is_ok()
    });
}

#[test]
fn packed_ciphertexts_and_keys() {
    let (context, rng) =
        (Context::new(8192, &[50, 40], 50).unwrap(), &mut ChaCha8Rng::seed_from_u64(1));
    let secret = SecretKey::generate(&context, rng);
    let seeded = secret.encrypt(&[1.5], rng).unwrap();
    let operand = Ciphertext::try_from(&seeded).unwrap();
    for valid in [
        context.encode(&[1.5]).unwrap(),
        operand.pack(),
        seeded,
        secret.public_key(rng),
        secret.relinearisation_key(1, rng),
        secret.rotation_key(1, 1, rng),
    ] {
        fuzz(&format!("Packed {:?}", valid.kind()), 150, &valid.to_bytes(), |bytes| {
            let Ok(packed) = Packed::from_bytes(&context, bytes) else { return false };
            assert!(packed.to_bytes() == bytes, "it has two encodings");
            let mut keys = EvaluationKeys::new(&context);
            if keys.insert(&packed).is_ok() {
                let _ = (keys.multiply(&operand, &operand), keys.rotate(&operand, 1));
            } else if let Ok(ciphertext) = Ciphertext::try_from(&packed) {
                secret.decrypt(&ciphertext.add(&operand).unwrap(), 1.0, 2).unwrap();
            }
            true
        });
    }
}
