use super::*;
use std::{
    sync::{
        RwLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// A driver all of whose calls block while a test holds `gate`.
#[derive(Default)]
struct Driver {
    gate: RwLock<()>,
    opened: AtomicUsize,
}

struct Device(Arc<Driver>, Heartbeat);

impl Device {
    fn call(&self) {
        drop(self.0.gate.read());
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.call();
    }
}

fn supervised(timeout: Duration) -> (Arc<Driver>, Supervisor<Device>) {
    let driver = Arc::new(Driver::default());
    let own = driver.clone();
    let name = crate::backend::cpu::device();
    let supervisor = Supervisor::new(name, "tests", 1, LONGEST_DELAY, move |heartbeat| {
        own.opened.fetch_add(1, Ordering::Relaxed);
        let device = Device(own.clone(), heartbeat);
        device.call();
        Ok(device)
    });
    let mut supervisor = supervisor.opened_for(Choice::Gpu).unwrap();
    supervisor.timeout = timeout;
    (driver, supervisor)
}

fn refresh_until(supervisor: &mut Supervisor<Device>, is_done: impl Fn(GpuHealth) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_done(supervisor.health()) {
        assert!(Instant::now() < deadline);
        supervisor.refresh(Instant::now() + LONGEST_DELAY * supervisor.faults as u32);
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_driver_that_hangs_even_in_closing_holds_up_nobody_and_takes_few_threads() {
    let (driver, mut supervisor) = supervised(Duration::from_millis(50));
    let hang = driver.gate.write().unwrap();
    let call = |device: &mut Device| {
        device.call();
        Ok(())
    };
    let error = supervisor.start(call).wait().unwrap_err();
    assert_eq!(error, failure("it has hung for 50ms"));
    supervisor.fail(&error, Instant::now());

    refresh_until(&mut supervisor, |health| health.faults == MAX_HUNG as u64);
    supervisor.refresh(Instant::now() + 100 * LONGEST_DELAY);
    assert!(matches!(supervisor.state, State::Closed(_)));
    assert!(driver.opened.load(Ordering::Relaxed) <= MAX_HUNG);

    drop(hang);
    supervisor.timeout = LONGEST_DELAY;
    refresh_until(&mut supervisor, |health| health.lost == 0);
    assert_eq!(supervisor.start(call).wait(), Ok(()));
}

#[test]
fn a_dropped_supervisor_waits_for_its_device_to_close_unless_that_hangs() {
    let (driver, supervisor) = supervised(LONGEST_DELAY);
    supervisor.start(|_| {
        thread::sleep(Duration::from_millis(100));
        Ok(())
    });
    drop(supervisor);
    assert_eq!(Arc::strong_count(&driver), 1);

    let (driver, supervisor) = supervised(LONGEST_DELAY);
    let _hang = driver.gate.write().unwrap();
    drop(supervisor);
    assert!(Arc::strong_count(&driver) > 1);
}

#[test]
fn a_long_task_has_not_hung_while_it_shows_progress() {
    let (_, supervisor) = supervised(Duration::from_secs(1));
    let reply = supervisor.start(|device| {
        for _ in 0..150 {
            thread::sleep(Duration::from_millis(10));
            device.1.beat();
        }
        Ok(())
    });
    assert_eq!(reply.wait(), Ok(()));
}

#[test]
fn a_panic_is_a_fault_like_any_other() {
    let (_, supervisor) = supervised(LONGEST_DELAY);
    let reply = supervisor.start::<()>(|_| panic!("on purpose"));
    assert_eq!(reply.wait(), Err(failure("the driver panicked")));
}

#[test]
fn the_delay_doubles_up_to_a_limit_and_starts_again_after_a_calm() {
    let ((_, mut supervisor), mut now) = (supervised(LONGEST_DELAY), Instant::now());
    let mut delay_after = |pause: Duration| {
        now += pause;
        supervisor.fail(&failure("lost"), now);
        supervisor.refresh(now);
        let State::Closed(until) = supervisor.state else { panic!("it was opened at once") };
        (until - now).as_secs()
    };
    let delays = [LONGEST_DELAY; 11].map(&mut delay_after);
    assert_eq!(delays, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
    assert_eq!(delay_after(CALM), 1);
}
