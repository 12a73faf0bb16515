//! One of four members does its worst within its rights, and the other three go on.

use crate::consortium::false_registration;
use serde_json::json;
use std::time::{Duration, Instant};
use tacit_client::Refusal;
use tacit_programs::MAX_UPLOAD_BLOCKS;
use tacit_tests::*;
use tacit_wallet::{Action, Memo, Order, Status};
use tokio::runtime::Runtime;

/// How long the benchmark pays in each of its phases.
const PHASE: Duration = Duration::from_secs(40);

/// Four members, whose depots can be reached from other hosts.
fn found(lab: &Lab) -> Consortium<'_> {
    let mut net = Consortium::found(lab, 4, "");
    for site in &mut net.sites {
        site.executor = None;
        let depot =
            format!("--depot-listen 0.0.0.0:9966 --depot-url http://{}.example:9966", site.name);
        let mut command =
            site.machine.command(&format!("executor --backend cpu --listen 0.0.0.0:9955 {depot}"));
        site.executor =
            Some(Service::start(&mut command, site.machine.path().join("executor.log")));
    }
    let runtime = Runtime::new().unwrap();
    let client = runtime.block_on(net.desk.client());
    eventually("each depot is announced", || {
        let (_, depots) = runtime
            .block_on(async { client.finalized().await.unwrap().endpoints().await.unwrap() });
        depots.into_iter().all(|depot| depot.is_some_and(|it| it.url.ends_with(b".example:9966")))
    });
    net
}

/// North keeps Alice.
fn south_adopts_bob_and_east_carol(net: &Consortium) {
    let adopting = [("bob", &net.sites[1]), ("carol", &net.sites[2])].map(|(wallet, site)| {
        let consent = net.desk.by(wallet, &format!("account consent {}", site.name));
        let (account, consent) = (net.desk.address(wallet), text(&consent["consent"]));
        (site.name, site.machine.start(&format!("account adopt {account} {consent}")))
    });
    for (member, child) in adopting {
        assert_eq!(Ended::of(child).ok()["sponsor"], member);
    }
}

fn queued_runs(net: &Consortium) -> u64 {
    net.desk.run("status").ok()["queued_runs"].as_u64().unwrap()
}

/// How many runs like the oldest fit in a quarter of the queue's 256 runs and 8 GiB.
fn share_of_the_queue(net: &Consortium) -> u64 {
    let queue = block_on(async { net.desk.client().await.best().await.unwrap().queue().await });
    ((2u64 << 30) / queue.unwrap()[0].1.bytes).min(64)
}

fn a_long_motion_of_wests_is_open(net: &Consortium) {
    let governor = net.sites[3].machine.address("governor");
    block_on(async {
        let client = net.desk.client().await;
        let at = client.best().await.unwrap();
        let open = at.open_motions().await.unwrap();
        let (motion, _) = open.iter().find(|(motion, _)| motion.proposer == governor).unwrap();
        assert!(at.motion_call(motion.id).await.unwrap().unwrap().len() > 599_000);
    });
}

#[test]
fn three_members_go_on_while_the_fourth_does_its_worst() {
    in_lab(|lab| {
        let net = found(lab);
        let (desk, others) = (&net.desk, net.governors([0, 1, 2]));
        south_adopts_bob_and_east_carol(&net);
        let accounts = RivalAccounts::enrol(&net);
        // Other tests share the cores. The benchmark leaves west the default quota.
        pass(&others, "quota west --accounts 100000 --calls 10");
        let (load, flooder) = (Load::start(desk), accounts.payer());
        let rival = Rival::start(accounts, false_registration(), MAX_UPLOAD_BLOCKS);
        rival.goes_on();
        a_long_motion_of_wests_is_open(&net);
        let share = share_of_the_queue(&net);
        eventually("west has its share of the queue", || queued_runs(&net) == share);

        let [before, _] = load.paid();
        desk.write("rows.csv", "amount\n1.25\n2.25");
        let run = desk.by("bob", "program run sum --input rows.csv");
        assert_eq!(run["outputs"]["total"], json!([3.5]));
        pass(&others, &format!("asset EUR --decimals 2 --issuer {}", desk.address("issuer")));
        // Past the one that was under way, each of the ring's three accounts has paid.
        while load.paid()[0] < before + 4 {
            load.goes_on();
        }
        rival.goes_on();
        assert_eq!(queued_runs(&net), share);

        rival.rest_registrar();
        net.sites[3].machine.run(&format!("account suspend {flooder}")).ok();
        eventually("the client is barred", || {
            let bar = block_on(async {
                desk.client().await.finalized().await.unwrap().bar(&flooder, false).await.unwrap()
            });
            bar == Some(Refusal::Invalid("This account's sponsor has suspended it.".into()))
        });

        eprintln!("rounds in which each abuse took effect: {:#?}", rival.tally());
        drop(rival);
        load.finish(desk, 0);
    });
}

/// The median and the 90th percentile, in seconds.
fn percentiles(times: &[Duration]) -> [f64; 2] {
    let mut sorted = times.to_vec();
    sorted.sort();
    [50, 90].map(|percent| sorted[(sorted.len() * percent).div_ceil(100) - 1].as_secs_f64())
}

#[test]
#[ignore = "a benchmark; `make bench-rival` runs it"]
fn time_to_paid_beside_a_rival_is_under_twice_that_on_a_quiet_network() {
    in_lab(|lab| {
        let (net, runtime) = (found(lab), Runtime::new().unwrap());
        let (accounts, forgery) = (RivalAccounts::enrol(&net), false_registration());
        net.desk.by("issuer", "issue alice 1000000 JPY");
        let (alice, payee) = (runtime.block_on(net.desk.wallet("alice")), net.desk.address("bob"));
        let asset = runtime.block_on(alice.asset("JPY")).unwrap();
        runtime.block_on(alice.refresh(&asset)).unwrap();

        let mut paid = 0u64;
        let mut pay_for = |time: Duration| {
            let (start, mut times) = (Instant::now(), Vec::new());
            while start.elapsed() < time {
                // Otherwise every payment would start at the same point of a slot.
                std::thread::sleep(Duration::from_millis(paid * 191 % 500));
                let id = format!("payment-{paid}").parse().unwrap();
                let action = Action::Pay { payee, memo: Memo::default() };
                let order = Order { id, asset: asset.clone(), amount: 1, action };
                let ordered = Instant::now();
                runtime.block_on(alice.send(&order, Status::Paid)).unwrap();
                times.push(ordered.elapsed());
                paid += 1;
            }
            times
        };
        // The first payment loads its proving key.
        pay_for(Duration::from_secs(1));
        let before = pay_for(PHASE);

        // Its runs end within half a minute, so that the network can be quiet again.
        let rival = Rival::start(accounts, forgery, 60);
        rival.goes_on();
        let earlier = rival.tally();
        let hostile = pay_for(PHASE);
        let tally = rival.tally();
        drop(rival);
        eventually("the rival's runs have ended", || queued_runs(&net) == 0);
        let after = pay_for(PHASE);

        println!("{:<12} {:>8} {:>10} {:>10}", "phase", "payments", "median, s", "90th, s");
        for (phase, times) in [("quiet", &before), ("hostile", &hostile), ("quiet again", &after)] {
            let [median, high] = percentiles(times);
            println!("{phase:<12} {:>8} {median:>10.2} {high:>10.2}", times.len());
        }
        let (quiet, hostile) = (percentiles(&[before, after].concat()), percentiles(&hostile));
        let [median, high] = [0, 1].map(|at| hostile[at] / quiet[at]);
        println!("{:<21} {median:>10.2} {high:>10.2}", "hostile / quiet");

        for (abuse, rounds) in &tally {
            assert!(*rounds > earlier[abuse], "the hostile phase lacked {abuse}");
        }
        let total = paid.to_string();
        eventually("Bob has each payment once", || net.desk.total("bob", "JPY") == total);
        assert!(median < 2.0, "the rival makes a payment take {median:.2} times as long");
    });
}
