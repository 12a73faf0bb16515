use super::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tacit_ckks::ledger::{Ciphertext, MODULUS, Poly, SlotCiphertext, Version};
use tacit_protocol::{Job, MAX_BATCH_CELLS, MAX_BATCH_TERMS, Operation};

fn poly<const LEN: usize>(rng: &mut ChaCha8Rng) -> Poly<LEN> {
    let coefficient = |_| match rng.gen_range(0..4) {
        0 => [0, 1, MODULUS - 1][rng.gen_range(0..3)],
        _ => rng.gen_range(0..MODULUS),
    };
    Poly::new(&Vec::from_iter((0..LEN).map(coefficient))).unwrap()
}

fn ciphertext<const READERS: usize>(rng: &mut ChaCha8Rng) -> Ciphertext<READERS> {
    Ciphertext { version: Version::V1, c1: poly(rng), c0: std::array::from_fn(|_| poly(rng)) }
}

fn random_work(rng: &mut ChaCha8Rng, cells: u32, payments: u32, terms: u32) -> Work {
    let mut work = Work {
        version: Version::V1,
        payments: (0..payments).map(|_| ciphertext(rng)).collect(),
        jobs: (0..cells).map(|_| Job { start: ciphertext(rng), operations: vec![] }).collect(),
    };
    for _ in 0..terms {
        let operation = match rng.gen_range(if payments == 0 { 0..2 } else { 0..5 }) {
            0 => Operation::CreditPublic(rng.r#gen()),
            1 => Operation::DebitPublic(rng.r#gen()),
            2 => Operation::Credit(rng.gen_range(0..payments)),
            3 => {
                let window = [1, 55, 127, rng.gen_range(0..128)][rng.gen_range(0..4)];
                let slot = SlotCiphertext([poly(rng), poly(rng)]);
                Operation::CreditSlot(rng.gen_range(0..payments), window, slot)
            }
            _ => Operation::Debit(rng.gen_range(0..payments)),
        };
        work.jobs[rng.gen_range(0..cells) as usize].operations.push(operation);
    }
    work
}

fn any_gpu() -> Gpu {
    Gpu::open(&crate::device::adapters(Choice::Gpu).unwrap()[0]).unwrap()
}

fn queued_runs() -> Vec<Work> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (most_cells, most_terms) = (MAX_BATCH_CELLS, MAX_BATCH_TERMS);
    let shapes = [
        (0, 0, 0),
        (1, 0, 0),
        (1, 0, 1),
        (2, 1, 9),
        (7, 30, 100),
        (most_cells, most_terms, most_terms),
    ];
    let mut queued_runs =
        Vec::from(shapes.map(|(cells, payments, terms)| random_work(rng, cells, payments, terms)));
    // The longest runs in one direction, where an unreduced sum is at its largest.
    for operation in [Operation::Credit(0), Operation::Debit(0)] {
        let mut work = random_work(rng, 1, 1, 0);
        work.jobs[0].operations = vec![operation; most_terms as usize];
        queued_runs.push(work);
    }
    queued_runs
}

#[test]
fn the_kernel_and_every_cpu_path_match_the_definition_bit_for_bit() {
    let gpu = any_gpu();
    println!("the kernel runs on {}", gpu.device());
    for work in queued_runs() {
        let expected = work.clone().evaluate().unwrap();
        assert!(gpu.compute(&work).unwrap() == expected);
        assert!(Cpu.compute(&work).unwrap() == expected);
        assert!(cpu::compute(pulp::Arch::Scalar, &work).unwrap() == expected);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            assert!(cpu::compute(pulp::Arch::V3(avx2), &work).unwrap() == expected);
        }
    }
}

#[test]
fn malformed_work_is_refused() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut dangling = random_work(rng, 1, 1, 0);
    dangling.jobs[0].operations.push(Operation::Credit(1));
    let mut past_the_windows = random_work(rng, 1, 1, 0);
    past_the_windows.jobs[0].operations.push(Operation::CreditSlot(0, 128, Default::default()));
    let oversized =
        [random_work(rng, 1, 0, MAX_BATCH_TERMS + 1), random_work(rng, MAX_BATCH_CELLS + 1, 0, 0)];
    for choice in [Choice::Cpu, Choice::Gpu] {
        let mut engine = Engine::start(choice).unwrap();
        for work in oversized.iter().chain([&dangling, &past_the_windows]) {
            assert_eq!(engine.compute(work), Err(BackendError::Malformed));
        }
    }
}

#[test]
fn a_lost_gpu_falls_back_to_the_cpu() {
    let (gpu, work) = (any_gpu(), random_work(&mut ChaCha8Rng::seed_from_u64(3), 3, 2, 9));
    gpu.handle.device.destroy();
    let mut engine = Engine(Box::new(gpu));
    assert!(engine.compute(&work).ok() == work.evaluate());
    assert_eq!(engine.device().backend, "cpu");
}

#[test]
fn auto_never_picks_a_software_driver() {
    assert!(!Engine::start(Choice::Auto).unwrap().device().software);
}
