//! Validators that sign twice, and validators that come and go.

use serde_json::Value;
use std::{
    thread::sleep,
    time::{Duration, Instant},
};
use tacit_client::Client;
use tacit_tests::*;
use tokio::runtime::Runtime;

/// Left to itself, GRANDPA waits 45 seconds for a dead peer's answer, and two minutes for news of the others.
const LONGEST_STALL: Duration = Duration::from_secs(40);

/// The two nodes each make a block in their key's slot, and each then votes for its own.
#[test]
fn a_key_that_runs_in_two_nodes_is_recorded_for_its_blocks_and_its_votes() {
    in_lab(|lab| {
        let net = Consortium::found(lab, 1, "");
        let mut twin = Site::new(lab, "centre", "--no-validator --no-executor");
        pass(&net.governors([0, 1, 2]), &format!("add-member {}", net.file("centre.json")));
        assert!(items(&net.status(0)["equivocations"]).is_empty());

        let [west, centre] =
            [&net.sites[3], &twin].map(|it| it.machine.path().display().to_string());
        lab.shell(None, &format!("cp -a {west}/validator-keys {centre}"));
        twin.join(lab);
        twin.start_node("");
        let mut records = Value::Null;
        eventually("both of west's keys are on record", || {
            records = net.status(0)["equivocations"].take();
            items(&records).len() >= 2
        });
        twin.node = None;

        let mut kinds = Vec::from_iter(items(&records).iter().map(|it| text(&it["kind"])));
        kinds.sort_unstable();
        assert_eq!(kinds, ["blocks", "votes"]);
        let shown = net.desk.shows("status");
        for record in items(&records) {
            let [key, kind] = ["validator", "kind"].map(|field| text(&record[field]));
            assert!(shown.contains(&format!("{key} of west signed conflicting {kind}")), "{shown}");
            eventually("the metric counts it", || {
                net.sites[1].metric(lab, &["tacit_equivocations", key, kind]) >= Some(1.0)
            });
        }
        net.catches_up(0);
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn finality_resumes_when_one_validator_fails_just_after_another_returns() {
    in_lab(|lab| {
        let (mut net, runtime) = (Consortium::found(lab, 1, ""), Runtime::new().unwrap());
        let north = runtime.block_on(Client::connect(&[Lab::url("north")], None)).unwrap();
        let best = || runtime.block_on(north.best_block()).unwrap().number;
        let finalized = || runtime.block_on(north.final_block()).unwrap().number;
        let time_to_pass = |block: u32| {
            let start = Instant::now();
            eventually("finality moves", || finalized() > block);
            start.elapsed()
        };

        for (turn, millis) in [0, 0, 0, 100, 250, 500, 1000, 2000, 3000].into_iter().enumerate() {
            let [returning, failing] = [turn, turn + 1].map(|it| 1 + it % 3);
            net.sites[returning].node = None;
            sleep(Duration::from_secs(10));
            net.sites[returning].start_node("");
            eventually("it has peers again", || {
                net.sites[returning].metric(lab, &["substrate_sync_peers"]) > Some(0.0)
            });
            sleep(Duration::from_millis(millis));
            net.sites[failing].node = None;
            // The dead validator's last votes may still finalize the blocks that exist.
            let stall = time_to_pass(best());
            eprintln!("one fails {millis} ms after another returns: finality moves in {stall:.1?}");
            assert!(stall < LONGEST_STALL, "{stall:?}");
            net.sites[failing].start_node("");
            net.catches_up(failing);
        }

        lab.partition(&["north", "south"]);
        sleep(Duration::from_secs(20));
        let last = finalized();
        lab.heal();
        eprintln!("an even split of 20 s heals: finality moves in {:.1?}", time_to_pass(last));
    });
}
