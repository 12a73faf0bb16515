//! Fixed programs and runs, for testing and timing a device.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_programs::{
    Bundle, EXAMPLES, Input, Plan, Reader, ResultList, compile,
    execution::{Cpu, Job, MemoryStore, Processor},
};

const VALID: &str = "the samples are valid";

/// Public and confidential operands, in both orders, and a sum that meets its rows again.
pub fn mixed() -> Plan {
    let source = "rows up to 20000
        confidential x from -2 to 2
        public p from 0 to 1
        output spread = mean((x - mean(x)) ^ 2) + sum(p * p) within 0.1
        output rows = (p - x) * 0.37 + p * x - x * p ^ 2 + 3 within 0.1";
    compile(source).expect(VALID)
}

/// A program of the smaller ring degree.
pub fn product() -> Plan {
    compile("confidential x from 0 to 1\nconfidential y from 0 to 1\noutput z = x * y within 0.01")
        .expect(VALID)
}

/// A program of the larger one.
pub fn interest() -> Plan {
    examples().find(|example| example.0 == "interest").expect(VALID).1
}

/// The example programs, with their names.
pub fn examples() -> impl Iterator<Item = (&'static str, Plan)> {
    EXAMPLES.into_iter().map(|(name, source)| (name, compile(source).expect(VALID)))
}

/// A run with this many rows in each of its `parts`, under the keys of the owner numbered `reader`.
pub fn bundle(plan: &Plan, reader: u8, parts: &[u32]) -> Bundle {
    let (reader, rng) = (Reader::new(plan, &[reader; 32]), &mut ChaCha8Rng::seed_from_u64(1));
    let mut part = |rows: u32| {
        let column = |input: &Input| {
            (0..rows).map(|_| rng.gen_range(input.least.get()..=input.most.get())).collect()
        };
        reader.encrypt(&Vec::from_iter(plan.program().inputs.iter().map(column))).expect(VALID)
    };
    reader.bundle(parts.iter().map(|&rows| part(rows)).collect()).expect(VALID)
}

/// A run with one full ciphertext for each input.
pub fn full_run(plan: &Plan, reader: u8) -> Bundle {
    bundle(plan, reader, &[plan.parameters().slots()])
}

/// Three runs of different sizes under two keys, and what the CPU makes of them.
pub fn batch(plan: &Plan) -> (Vec<Job>, Vec<ResultList>) {
    let store = MemoryStore::default();
    let job = |(reader, parts): (u8, &[u32])| store.job(plan, &bundle(plan, reader, parts));
    let jobs = [(1, &[3][..]), (2, &[1, 5]), (1, &[7])].map(|run| job(run).expect(VALID));
    let results = Processor::new(Cpu).evaluate(plan, &jobs).expect(VALID);
    (jobs.into(), results)
}
