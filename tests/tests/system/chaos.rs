//! Half an hour of random kills and partitions, under load.

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::{
    thread::sleep,
    time::{Duration, Instant},
};
use tacit_tests::*;

const ROUNDS: u32 = 60;
const ROUND: Duration = Duration::from_secs(30);
const OUTAGE: Duration = Duration::from_secs(15);

/// North's processes are never killed, so that a leak in them would show.
fn strike(net: &mut Consortium, rng: &mut ChaCha8Rng) -> String {
    let (site, mut hosts) = (&mut net.sites[rng.gen_range(1..4)], FOUNDERS);
    match rng.gen_range(0..4) {
        0 => {
            site.node = None;
            sleep(OUTAGE);
            site.start_node("");
            format!("killed {}'s validator", site.name)
        }
        1 => {
            site.executor = None;
            sleep(OUTAGE);
            site.start_executor();
            format!("killed {}'s executor", site.name)
        }
        kind => {
            let (side, _) = hosts.partial_shuffle(rng, kind - 1);
            net.lab.partition(side);
            sleep(OUTAGE);
            net.lab.heal();
            format!("cut off {}", side.join(" and "))
        }
    }
}

#[test]
#[ignore = "takes over half an hour; `make test-chaos` runs it"]
fn no_payment_is_lost_or_doubled_and_memory_stays_flat() {
    in_lab(|lab| {
        let seed = std::env::var("TACIT_CHAOS_SEED").map_or(1, |seed| seed.parse().unwrap());
        let (mut net, rng) = (Consortium::found(lab, 4, ""), &mut ChaCha8Rng::seed_from_u64(seed));
        let (load, start, mut memory) = (Load::start(&net.desk), Instant::now(), Vec::new());
        let at_first = (net.disk(0), net.sites[0].finalized(lab));
        for round in 1..=ROUNDS {
            let fault = strike(&mut net, rng);
            sleep((start + ROUND * round).saturating_duration_since(Instant::now()));
            let north = &net.sites[0];
            let megabytes =
                [&north.node, &north.executor].map(|it| it.as_ref().unwrap().megabytes());
            let (paid, blocks, disk) = (load.paid(), north.finalized(lab), net.disk(0) / 1_000_000);
            eprintln!(
                "{round:2}: {fault:26} paid {paid:?}, final {blocks}, memory {megabytes:?} MB, disk {disk} MB"
            );
            memory.push(megabytes);
        }
        load.goes_on();
        (0..4).for_each(|site| net.catches_up(site));
        let grown = (net.disk(0) - at_first.0, net.sites[0].finalized(lab) - at_first.1);
        let [transfers, issues] = load.finish(&net.desk, 0);
        eprintln!(
            "{transfers} transfers and {issues} issues settled; {} bytes for {} blocks",
            grown.0, grown.1
        );

        for (process, name) in ["validator", "executor"].into_iter().enumerate() {
            let mean = |third: &[[u64; 2]]| {
                third.iter().map(|it| it[process]).sum::<u64>() / third.len() as u64
            };
            let thirds = Vec::from_iter(memory.chunks(ROUNDS as usize / 3).map(mean));
            eprintln!("the {name}'s mean memory in each third: {thirds:?} MB");
            assert!(thirds[2] * 100 <= thirds[1] * 115, "the {name}'s memory grows");
        }
    });
}
