//! Runs the real wallet against the real runtime, in memory and on a simulated clock. Only proofs are simulated.
//!
//! A seed fixes a history: what users order from which device, and every kill, lost reply, fork and jump of the
//! clock on the way. After each, the chain's own record must agree with what the users meant and were told.
//!
//! `TACIT_SEED` is the first seed, and `TACIT_HISTORIES` how many to run. A run of one prints all that happens.

mod blocks;
mod cases;
mod commands;
mod files;
mod history;
mod link;
mod model;
mod network;
mod observer;
mod reads;
mod schedules;
mod setup;
mod state;
mod vault;

use history::History;
use std::{
    collections::BTreeMap,
    panic::catch_unwind,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

const HISTORIES: u64 = 300;

/// What must have happened often in a whole run, or the histories prove little.
const COVERED: [&str; 18] = [
    "paid",
    "bundle",
    "repeated",
    "cancelled",
    "too late to cancel",
    "returned",
    "cannot tell",
    "list paid",
    "list asked about",
    "through a circle",
    "cleared",
    "cycle failed",
    "kill",
    "lost reply",
    "fork",
    "rekeyed",
    "restore",
    "jump",
];

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|value| value.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

#[test]
fn histories_that_once_failed_hold() {
    // A kill just before an answer, a call that outlasts the chain's memory of its payment, and a cancellation
    // while a delegate's order first waits for the node.
    for seed in [2676, 4782, 4839] {
        History::new(&setup::START, seed, false).run();
    }
}

/// Runs a `history` for each seed, or for one `share` of them. What is `covered` must happen often.
fn run_histories(
    share: u64,
    covered: &[&str],
    history: fn(u64, bool) -> BTreeMap<&'static str, u64>,
) {
    let (first, count) =
        (setting("TACIT_SEED").unwrap_or(0), setting("TACIT_HISTORIES").unwrap_or(HISTORIES));
    let (rounds, count, began) = (count / HISTORIES, count.div_ceil(share), Instant::now());
    let (next, has_failed, totals) =
        (AtomicU64::new(first), AtomicBool::new(false), Mutex::new(BTreeMap::new()));
    let work = || {
        while let seed = next.fetch_add(1, Relaxed)
            && seed < first + count
            && !has_failed.load(Relaxed)
        {
            let Ok(counts) = catch_unwind(|| history(seed, count == 1)) else {
                has_failed.store(true, Relaxed);
                panic!(
                    "to see this history: TACIT_SEED={seed} TACIT_HISTORIES=1 make test-simulation"
                );
            };
            let mut totals = totals.lock().unwrap();
            counts.into_iter().for_each(|(what, count)| *totals.entry(what).or_insert(0) += count);
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, usize::from))
            .for_each(|_| drop(scope.spawn(work)))
    });

    let totals: BTreeMap<&str, u64> = totals.into_inner().unwrap();
    println!("{count} histories in {:.0?}: {totals:#?}", began.elapsed());
    for what in covered {
        assert!(
            totals.get(what).unwrap_or(&0) * 50 >= rounds * HISTORIES / share,
            "too few histories have: {what}"
        );
    }
}

#[test]
fn every_intent_moves_money_at_most_once_and_every_report_is_true() {
    run_histories(1, &COVERED, |seed, is_verbose| {
        History::new(&setup::START, seed, is_verbose).run()
    });
}

#[test]
fn every_listed_line_is_paid_at_most_once_never_early_and_never_after_its_cancellation() {
    run_histories(4, &schedules::COVERED, schedules::run);
}
