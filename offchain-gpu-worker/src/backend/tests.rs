use super::{samples::random_work, *};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tacit_protocol::{MAX_BATCH_CELLS, Operation};

#[test]
fn every_cpu_path_matches_the_definition_bit_for_bit() {
    for work in samples::extremes() {
        let expected = work.clone().evaluate().unwrap();
        assert!(cpu::compute(&work).unwrap() == expected);
        assert!(cpu::compute_with(pulp::Arch::Scalar, &work).unwrap() == expected);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            assert!(cpu::compute_with(pulp::Arch::V3(avx2), &work).unwrap() == expected);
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
            assert_eq!(engine.compute(&work.clone().into()), Err(BackendError::Malformed));
        }
        assert_eq!(engine.health(), GpuHealth::default());
    }
}

fn destroy_gpu(engine: &Engine) {
    let destroy = |gpu: &mut Gpu| {
        gpu.stream.handle.device.destroy();
        Ok(())
    };
    engine.gpu.as_ref().unwrap().start(destroy).wait().unwrap();
}

#[test]
fn the_cpu_stands_in_for_a_lost_gpu_until_it_is_back() {
    let (mut engine, work) = (Engine::start(Choice::Gpu).unwrap(), samples::transfers(9));
    let expected = Work::clone(&work).evaluate();
    destroy_gpu(&engine);
    assert!(engine.compute(&work).ok() == expected);
    assert_eq!(engine.device().backend, "cpu");
    assert_eq!(engine.health(), GpuHealth { lost: 1, faults: 1 });

    while engine.device().backend == "cpu" {
        assert_eq!(engine.health().faults, 1);
        engine.refresh(Instant::now());
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(engine.compute(&work).ok() == expected);
    assert_eq!(engine.health(), GpuHealth { lost: 0, faults: 1 });
}

#[test]
fn a_batch_goes_to_the_gpu_only_at_the_sizes_that_were_picked() {
    let mut engine = Engine::start(Choice::Gpu).unwrap();
    engine.picks = Some(Picks::gpu_from(16));
    destroy_gpu(&engine);
    for (terms, faults) in [(15, 0), (16, 1)] {
        engine.compute(&samples::transfers(terms)).unwrap();
        assert_eq!(engine.health().faults, faults);
    }
}

#[test]
fn auto_never_picks_a_software_driver() {
    assert!(!Engine::start(Choice::Auto).unwrap().device().software);
}
