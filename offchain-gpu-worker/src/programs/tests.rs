use super::{
    gpu::Gpu,
    run_queue::{QueuedRun, Refusal, RunQueue, Stage},
    store::Store,
    user::User,
    *,
};
use crate::{backend::Choice, device};
use codec::Encode;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;
use tacit_ckks::compute::{Context, Packed, SecretKey};
use tacit_programs::{
    execution::{Capacity, Cpu, Job, Machine, MemoryStore, Processor},
    *,
};
use tacit_protocol::{Batch, Version};

/// Public and confidential operands, in both orders, and a sum that meets its rows again.
const MIXED: &str = "rows up to 20000
    confidential x from -2 to 2
    public p from 0 to 1
    output spread = mean((x - mean(x)) ^ 2) + sum(p * p) within 0.1
    output rows = (p - x) * 0.37 + p * x - x * p ^ 2 + 3 within 0.1";

fn gpu(bytes: usize) -> Gpu {
    let gpu = Gpu::open(
        &device::adapters(Choice::Gpu).unwrap()[0],
        Capacity { bytes, allocation: 1 << 30 },
    )
    .unwrap();
    println!("the kernels run on {}", gpu.handle().describe());
    gpu
}

fn bundle(plan: &Plan, reader: u8, parts: &[u32]) -> Bundle {
    let (reader, rng) = (Reader::new(plan, &[reader; 32]), &mut ChaCha8Rng::seed_from_u64(1));
    let mut part = |rows: u32| {
        let column = |input: &Input| {
            (0..rows).map(|_| rng.gen_range(input.least.get()..=input.most.get())).collect()
        };
        reader.encrypt(&Vec::from_iter(plan.program().inputs.iter().map(column))).unwrap()
    };
    reader.bundle(parts.iter().map(|&rows| part(rows)).collect()).unwrap()
}

/// Three runs of different sizes under two keys, and what the CPU makes of them.
fn batch(source: &str) -> (Plan, Vec<Job>, Vec<ResultList>) {
    let (plan, store) = (compile(source).unwrap(), MemoryStore::default());
    let job =
        |(reader, parts): (u8, &[u32])| store.job(&plan, &bundle(&plan, reader, parts)).unwrap();
    let jobs = [(1, &[3][..]), (2, &[1, 5]), (1, &[7])].map(job).to_vec();
    let results = Processor::new(Cpu).evaluate(&plan, &jobs).unwrap();
    (plan, jobs, results)
}

#[test]
fn every_example_gives_the_same_bytes_on_a_gpu() {
    let mut processor = Processor::new(gpu(512 << 20));
    for source in EXAMPLES.map(|example| example.1).into_iter().chain([MIXED]) {
        let (plan, jobs, expected) = batch(source);
        assert_eq!(processor.evaluate(&plan, &jobs).unwrap(), expected, "{source}");
    }
}

/// Every operation that transforms, on ciphertexts whose residues are at their extremes.
fn exercise(machine: &mut impl Machine, context: &Context) -> Vec<Vec<u8>> {
    let (rng, level) = (&mut ChaCha8Rng::seed_from_u64(2), context.depth());
    let secret = SecretKey::generate(context, rng);
    let keys = [secret.relinearisation_key(level, rng), secret.rotation_key(5, level, rng)];
    let keys = machine.load_keys(context, keys.into_iter().map(Ok)).unwrap();
    let lanes = [1, 3, 5].map(|kinds| {
        let mut words = Vec::new();
        for q in Vec::from_iter(context.primes().take(level + 1)).repeat(2) {
            let edges = [q - 1, q / 2, q / 2 + 1, 0, 1];
            words.extend((0..context.degree()).map(|_| edges[rng.gen_range(0..kinds)]));
        }
        Packed::ciphertext(context, level, words).unwrap()
    });
    let x = machine.load(context, &lanes).unwrap();
    let square = machine.multiply(&x, &x, &[&keys; 3]).unwrap();
    let results = [
        machine.rotate(&x, 5, &[&keys; 3]).unwrap(),
        machine.rotate(&square, 5, &[&keys; 3]).unwrap(),
        machine.multiply_to_level(&x, -1e20, 0).unwrap(),
        square,
        x,
    ];
    let stored = results.iter().flat_map(|values| machine.store(values).unwrap());
    stored.map(|packed| packed.to_bytes()).collect()
}

#[test]
fn the_kernels_match_the_cpu_at_the_extremes_of_every_size_of_prime() {
    let mut gpu = gpu(512 << 20);
    for (degree, chain) in [(8192, &[50, 50, 50][..]), (8192, &[50, 30]), (16384, &[50, 40, 40])] {
        let context = Context::new(degree, chain, 50).unwrap();
        assert!(exercise(&mut gpu, &context) == exercise(&mut Cpu, &context), "{degree} {chain:?}");
    }
}

#[test]
fn a_batch_is_split_among_gpus_and_to_fit_their_memory() {
    let (plan, jobs, expected) = batch(MIXED);
    let mut device_pool = DevicePool::of(vec![gpu(1 << 20), gpu(512 << 20)], 2);
    assert_eq!(device_pool.evaluate(&plan, &jobs).unwrap(), expected);
    assert!(device_pool.devices().iter().map(|device| &device.backend).eq(["gpu"; 2]));
}

#[test]
fn a_lost_gpu_is_opened_again_and_at_last_given_up() {
    let (plan, jobs, expected) = batch("confidential x from 0 to 1\noutput y = x + x");
    for (bytes, backend) in [(256 << 20, "gpu"), (128 << 20, "cpu")] {
        let lost = gpu(bytes);
        lost.handle().device.destroy();
        let mut device_pool = DevicePool::of(vec![lost], 1);
        assert_eq!(device_pool.evaluate(&plan, &jobs).unwrap(), expected);
        assert_eq!(device_pool.devices()[0].backend, backend);
    }
}

/// Each hundred of numbers has another owner. Those from the number 200 share a member.
fn queued(plan: &Plan, manifest: [u8; 32], nonce: u64) -> Arc<QueuedRun> {
    let (version, owner) = (Version::V1, [1 + (nonce / 100) as u8; 32].into());
    let (program, salt, parts) = (Name::default(), KeySalt::default(), vec![1].try_into().unwrap());
    let request = Request { version, program, salt, parts, manifest, upload_blocks: 9, nonce };
    let batch = Batch { version, id: nonce, inputs: [0; 32], opened: 0 };
    let run = Run { owner, request, batch, bytes: plan.admit(&[1]).unwrap(), outcome: None };
    QueuedRun::new(run.request.id(&run.owner), run, plan.clone(), (nonce >= 200).then_some(1))
        .into()
}

#[test]
fn only_what_a_run_names_is_kept_and_a_bad_run_spoils_no_batch() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), compile(MIXED).unwrap());
    let open = || RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
    let (run_queue, sound, junk) = (open(), bundle(&plan, 1, &[1]), b"junk");
    let queued_runs = [queued(&plan, sound.manifest, 0), queued(&plan, blob_hash(junk), 1)];
    run_queue.set(&queued_runs);

    assert!(matches!(run_queue.receive(&queued_runs[0], junk), Err(Refusal::Unwanted)));
    run_queue.receive(&queued_runs[1], junk).unwrap();
    for count in [1, sound.blobs.len() - 1, 0] {
        let lacking = run_queue.lacking(&queued_runs[0]).unwrap();
        assert_eq!(lacking.len(), count);
        lacking
            .iter()
            .for_each(|hash| run_queue.receive(&queued_runs[0], &sound.blobs[hash]).unwrap());
    }
    assert!(run_queue.lacking(&queued_runs[1]).unwrap().is_empty());
    let mut device_pool = DevicePool::of(Vec::new(), 1);
    assert_eq!(worker::work(&run_queue, &mut device_pool, &mut User::Account([0; 32])), Some(1));
    assert!(matches!(queued_runs[0].stage(), Stage::Decided(Outcome::Done(_))));
    assert_eq!(queued_runs[1].stage(), Stage::Decided(Outcome::Malformed));

    let (restarted, again) = (open(), [queued(&plan, sound.manifest, 0)]);
    restarted.set(&again);
    assert!(restarted.lacking(&again[0]).unwrap().is_empty());
    worker::work(&restarted, &mut device_pool, &mut User::Account([0; 32]));
    assert_eq!(again[0].stage(), queued_runs[0].stage());
}

#[test]
fn a_run_cannot_store_much_more_than_its_budget() {
    let folder = tempfile::tempdir().unwrap();
    let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
    let plan = compile("confidential x from 0 to 1\noutput y = x + x").unwrap();
    let huge = vec![0; 2 * plan.admit(&[1]).unwrap() as usize];
    let manifest = Manifest { version: Version::V1, keys: vec![], inputs: vec![blob_hash(&huge)] };
    let queued = queued(&plan, blob_hash(&manifest.encode()), 0);
    run_queue.receive(&queued, &manifest.encode()).unwrap();
    assert_eq!(run_queue.lacking(&queued).unwrap(), [blob_hash(&huge)]);
    assert!(matches!(run_queue.receive(&queued, &huge), Err(Refusal::OverBudget)));
}

#[test]
fn owners_take_turns_and_a_batch_is_of_one_program() {
    let folder = tempfile::tempdir().unwrap();
    let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
    let plans = [0, 1, 2].map(|at| compile(EXAMPLES[at].1).unwrap());
    let queued_runs =
        [(0, 0), (1, 1), (2, 100), (0, 101)].map(|(at, nonce)| queued(&plans[at], [0; 32], nonce));
    run_queue.set(&queued_runs);
    queued_runs.iter().for_each(|queued| run_queue.advance(queued, Stage::Receiving, Stage::Ready));
    let last = &mut User::Account([0; 32]);
    for expected in [&[0, 101][..], &[100], &[1]] {
        let batch = run_queue.next_batch(last).unwrap();
        assert_eq!(Vec::from_iter(batch.iter().map(|queued| queued.run.batch.id)), expected);
        batch.iter().for_each(|queued| run_queue.advance(queued, Stage::Ready, Stage::Abstained));
    }
}

#[test]
fn a_member_has_one_turn_however_many_accounts_it_uses() {
    let folder = tempfile::tempdir().unwrap();
    let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
    let plans = [0, 1, 2].map(|at| compile(EXAMPLES[at].1).unwrap());
    let queued_runs =
        [(0, 200), (1, 300), (2, 0)].map(|(at, nonce)| queued(&plans[at], [0; 32], nonce));
    run_queue.set(&queued_runs);
    queued_runs.iter().for_each(|queued| run_queue.advance(queued, Stage::Receiving, Stage::Ready));
    let last = &mut User::Member(0);
    for expected in [200, 0, 300] {
        let batch = run_queue.next_batch(last).unwrap();
        assert_eq!(Vec::from_iter(batch.iter().map(|queued| queued.run.batch.id)), [expected]);
        run_queue.advance(&batch[0], Stage::Ready, Stage::Abstained);
    }
}
