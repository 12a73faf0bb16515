use super::{
    card::Card,
    gpu::Gpu,
    run_queue::{QueuedRun, Refusal, RunQueue, Stage},
    samples::{self, bundle},
    store::Store,
    user::User,
    *,
};
use crate::device::{Adapter, Choice, GpuHealth, Heartbeat, Picks};
use codec::Encode;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha20Rng;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tacit_ckks::compute::{Context, Header, Kind};
use tacit_programs::{
    execution::{Cpu, Machine, MemoryStore, Processor},
    *,
};
use tacit_protocol::{Batch, Version};

fn adapter() -> Adapter {
    Adapter::all(Choice::Gpu).unwrap().remove(0)
}

fn card() -> Card {
    Card::open(adapter(), Choice::Gpu, 1).unwrap()
}

fn destroy(card: &Card) {
    let destroy = |processor: &mut Processor<Gpu>| {
        processor.machine_mut().stream().handle.device.destroy();
        Ok(())
    };
    card.supervisor.start(destroy).wait().unwrap();
}

fn backends(device_pool: &DevicePool) -> Vec<String> {
    device_pool.devices().into_iter().map(|device| device.backend).collect()
}

fn loaded_and_stored(machine: &mut impl Machine, context: &Context, blob: &[u8]) -> [u8; 32] {
    let header = Header { kind: Kind::Ciphertext, level: context.depth() };
    let values = machine.load(context, header, 1, |_| Ok(blob.to_vec())).unwrap();
    let pending = machine.start_store(&values).unwrap();
    machine.finish_store(pending, |_, blobs| Ok(vec![blob_hash(&blobs[0])])).unwrap()[0]
}

#[test]
fn a_gpu_expands_seeds_whose_streams_have_candidates_to_reject() {
    let mut gpu = Gpu::open(&adapter(), Heartbeat::default(), 1 << 20).unwrap();
    let context = Context::new(8192, &[30, 30, 30], 50).unwrap();
    let header = Header { kind: Kind::SeededCiphertext, level: context.depth() };
    let (prime, mut rejected) = (context.primes().next().unwrap(), 0);
    for seed in (0..8).map(|byte| [byte; 32]) {
        let mut stream = ChaCha20Rng::from_seed(seed);
        rejected += (0..8192).filter(|_| stream.next_u64() % (1 << 30) >= prime).count();
        let zeros = vec![0; header.body_length(&context) - seed.len()];
        let blob = [header.to_bytes(&context), seed.into(), zeros].concat();
        let found = loaded_and_stored(&mut gpu, &context, &blob);
        assert_eq!(found, loaded_and_stored(&mut Cpu, &context, &blob));
    }
    assert!(rejected > 0);
}

#[test]
fn a_batch_is_split_among_gpus_and_to_fit_their_memory() {
    let (plan, mut small) = (samples::mixed(), card());
    let (jobs, expected) = samples::batch(&plan);
    small.usual_bytes = 1 << 20;
    let mut device_pool = DevicePool::of(vec![small, card()], 2);
    assert_eq!(device_pool.evaluate(&plan, &jobs).unwrap(), expected);
    assert_eq!(backends(&device_pool), ["gpu"; 2]);
}

#[test]
fn another_gpu_or_the_cpu_stands_in_for_a_lost_gpu_until_it_is_back() {
    let (plan, mut device_pool) = (samples::product(), DevicePool::of(vec![card(), card()], 1));
    let (jobs, expected) = samples::batch(&plan);
    for (at, left) in ["gpu", "cpu"].into_iter().enumerate() {
        destroy(&device_pool.cards[at]);
        assert_eq!(device_pool.evaluate(&plan, &jobs).unwrap(), expected);
        assert_eq!(backends(&device_pool), [left]);
    }
    while device_pool.health().lost > 0 {
        assert_eq!(device_pool.health().faults, 2);
        device_pool.refresh(Instant::now());
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(device_pool.evaluate(&plan, &jobs).unwrap(), expected);
    assert_eq!(device_pool.health(), GpuHealth { lost: 0, faults: 2 });
}

#[test]
fn a_batch_goes_to_the_gpu_only_at_the_sizes_that_were_picked() {
    let (plan, mut device_pool) = (samples::product(), DevicePool::of(vec![card()], 1));
    let (jobs, _) = samples::batch(&plan);
    device_pool.picks = Some([(plan.parameters().degree, Picks::gpu_from(2))].into());
    destroy(&device_pool.cards[0]);
    for (size, faults) in [(1, 0), (2, 1)] {
        device_pool.evaluate(&plan, &jobs[..size]).unwrap();
        assert_eq!(device_pool.health().faults, faults);
    }
}

/// A run in which a seller's prices meet a buyer's quantities in `output`, and the sum of their messages.
fn joint_run(output: &str) -> (joint::Session, Bundle) {
    let source = format!(
        "rows up to 100
        role seller
        catalogue item
        confidential price from 0 to 100
        role buyer
        key item
        confidential quantity from 0 to 10
        output y = {output} within 1 for all"
    );
    let (plan, items) = (joint::compile(&source).unwrap(), vec!["a".into(), "b".into()]);
    let rows = joint::Rows { lines: vec![2, 3], texts: vec![items], numbers: vec![vec![2.5, 7.0]] };
    let mut session = joint::Session::new(plan.into(), [9; 32], vec![0, 1]).unwrap();
    let catalogue = rows.catalogue(session.role(0)).unwrap();
    session.read_catalogue(0, &catalogue.encode()).unwrap();

    let parties = [0, 1].map(|at| joint::Party::new(session.clone(), at, &[at; 32]));
    let (mut keys, mut inputs) = (joint::KeySum::default(), joint::InputSum::default());
    for party in &parties {
        session.add_keys(&mut keys, party.position, &party.keys().body()).unwrap();
    }
    for party in &parties {
        let message = party.inputs(&keys, &session.values(party.position, &rows).unwrap());
        session.add_inputs(&mut inputs, party.position, &message.unwrap().body()).unwrap();
    }
    let bundle = session.bundle(&keys, inputs).unwrap();
    (session, bundle)
}

/// Each party evaluates on its CPU, and gives no share unless the executors' bytes are the same.
#[test]
fn a_gpu_gives_the_cpus_bytes_under_joint_keys() {
    let mut device_pool = DevicePool::of(vec![card()], 1);
    for (output, rotates) in [("sum(price * quantity)", false), ("sum(price * quantity) ^ 2", true)]
    {
        let (session, bundle) = joint_run(output);
        let circuit = &session.plan.circuit;
        assert!(circuit.relinearisation_level().is_some());
        assert_eq!(circuit.rotation_level().is_some(), rotates);
        let job = MemoryStore::default().job(circuit, &bundle).unwrap();
        let results = device_pool.on_gpus(circuit, &[job]).unwrap();
        assert_eq!(blob_hash(&results[0].encode()), session.evaluate(bundle).unwrap().hash);
    }
}

#[test]
fn the_measured_programs_cover_both_ring_degrees() {
    let degrees = [samples::product(), samples::interest()].map(|plan| plan.parameters().degree);
    assert_eq!(degrees.map(|degree| degree as usize), card::DEGREES);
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
    let (folder, plan) = (tempfile::tempdir().unwrap(), samples::mixed());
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

/// `sound`, with a coefficient that is out of range in its first key or its first input.
fn spoilt(plan: &Plan, sound: &Bundle, is_key: bool) -> Bundle {
    let mut manifest = plan.manifest(&sound.parts, &sound.blobs[&sound.manifest]).unwrap();
    let name = if is_key { &mut manifest.keys[0] } else { &mut manifest.inputs[0] };
    let (mut blobs, mut blob) = (sound.blobs.clone(), sound.blobs[name].clone());
    *blob.last_chunk_mut().unwrap() = [0xff; 8];
    *name = blob_hash(&blob);
    blobs.extend([blob, manifest.encode()].map(|blob| (blob_hash(&blob), blob)));
    Bundle { manifest: blob_hash(&manifest.encode()), blobs, parts: sound.parts.clone() }
}

#[test]
fn a_coefficient_out_of_range_fails_only_its_own_run_and_no_device() {
    let (plan, mut stages) = (samples::product(), Vec::new());
    let sound = bundle(&plan, 1, &[1]);
    let bundles = [spoilt(&plan, &sound, true), spoilt(&plan, &sound, false), sound];
    for mut device_pool in [vec![], vec![card()]].map(|cards| DevicePool::of(cards, 1)) {
        // Twice, since a machine must not keep the key that it refused.
        for order in [[0, 1, 2], [0, 2, 2]] {
            let folder = tempfile::tempdir().unwrap();
            let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
            let blobs = bundles.iter().flat_map(|bundle| bundle.blobs.values());
            blobs.for_each(|blob| _ = run_queue.store.put(&[1; 32], blob).unwrap());
            let runs = [0, 1, 2].map(|at| queued(&plan, bundles[order[at]].manifest, at as u64));
            run_queue.set(&runs);
            runs.iter().for_each(|queued| assert!(run_queue.lacking(queued).unwrap().is_empty()));
            worker::work(&run_queue, &mut device_pool, &mut User::Member(0));
            stages.push(runs.map(|queued| queued.stage()));
        }
        assert_eq!(device_pool.health(), GpuHealth::default());
    }
    let (malformed, done) = (Stage::Decided(Outcome::Malformed), stages[0][2]);
    assert!(matches!(done, Stage::Decided(Outcome::Done(_))));
    assert_eq!(stages, [[malformed, malformed, done], [malformed, done, done]].repeat(2));
}

#[test]
fn an_input_that_is_never_read_is_checked_all_the_same() {
    let source = "confidential unread from 0 to 1\nconfidential x from 0 to 1\n\
        output y = 2 * x + 0 * unread";
    let (plan, folder) = (compile(source).unwrap(), tempfile::tempdir().unwrap());
    let run_queue = RunQueue::new(Store::open(folder.path(), 1 << 30).unwrap());
    let bad = spoilt(&plan, &bundle(&plan, 1, &[1]), false);
    bad.blobs.values().for_each(|blob| _ = run_queue.store.put(&[1; 32], blob).unwrap());
    let runs = [queued(&plan, bad.manifest, 0)];
    run_queue.set(&runs);
    assert!(run_queue.lacking(&runs[0]).unwrap().is_empty());
    worker::work(&run_queue, &mut DevicePool::of(vec![], 1), &mut User::Member(0));
    assert_eq!(runs[0].stage(), Stage::Decided(Outcome::Malformed));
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
