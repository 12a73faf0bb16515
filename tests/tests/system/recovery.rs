//! Going on after a loss that no motion can repair.

use serde_json::{Value, json};
use std::{fs, os::unix::fs::symlink, path::PathBuf};
use tacit_tests::*;

/// The page "Recovering from lost members", to be followed one step at a time.
struct Guide {
    folder: PathBuf,
    /// What the members have told each other and their clients.
    fingerprint: String,
}

impl Guide {
    fn new(net: &Consortium) -> Self {
        let folder = net.lab.folder.join("guide");
        fs::create_dir(&folder).unwrap();
        let [north, south] = net.governors([0, 1]);
        for (name, machine) in [("north", north), ("south", south), ("client", &net.desk)] {
            // The page's commands then run in the machine's home, so a failed test prints their logs.
            symlink(machine.path(), folder.join(name)).unwrap();
            symlink(".", machine.path().join(".tacit")).unwrap();
        }
        Self { folder, fingerprint: String::new() }
    }

    #[track_caller]
    fn step(&self, number: u32) {
        let mut script = crate::guides::script("operator/recovery", &self.folder);
        script.arg(format!("{number}.")).env("FINGERPRINT", &self.fingerprint);
        let mut script = script.spawn().unwrap();
        eventually(&format!("step {number} ends"), || script.try_wait().unwrap().is_some());
        assert!(script.wait().unwrap().success(), "step {number} cannot be followed");
    }
}

fn stop(site: &mut Site) {
    (site.node, site.executor) = (None, None);
}

/// An audited asset with payments, clients of east and west, and a second set of validators.
fn make_history(net: &mut Consortium) {
    let file = net.file("west.json");
    net.sites[3].machine.run(&format!("member rotate validator --output {file}")).ok();
    net.sites[3].start_node("");

    let desk = &net.desk;
    for (wallet, site) in [("auditor", 0), ("erin", 2), ("dana", 3)] {
        desk.run(&format!("wallet new {wallet}")).ok();
        net.sites[site].machine.run(&format!("account sponsor {}", desk.address(wallet))).ok();
    }
    desk.by("auditor", "register");
    net.catches_up(3);
    let governors = net.governors([0, 1, 2]);
    pass(&governors, &format!("validators {file}"));
    let [issuer, auditor] = ["issuer", "auditor"].map(|wallet| desk.address(wallet));
    pass(&governors, &format!("asset EUR --issuer {issuer} --auditor {auditor}"));
    desk.by("issuer", "issue alice 100 EUR");
    desk.by("alice", "pay bob 12.50 EUR --id invoice-7");
    assert!(block_on(desk.client()).voters().len() > 1, "the first validators still vote");
}

#[test]
fn half_the_members_are_destroyed_and_the_others_follow_the_manual() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 4, "");
        make_history(&mut net);
        let genesis = net.status(0)["genesis"].take();

        net.sites.truncate(2);
        let lag = || net.sites[0].metric(lab, &["tacit_finality_lag_blocks"]);
        eventually("finality stalls", || lag() > Some(6.0));
        let stalled = net.desk.by("alice", "pay bob 7 EUR --id invoice-8 --wait submitted");
        assert_eq!(stalled["status"], "submitted");
        let last_final = net.status(0)["finalized_block"].take();

        let (mut guide, file) = (Guide::new(&net), net.file("guide/board/checkpoint.json"));
        guide.step(1);
        guide.step(2);
        let proposed = net.desk.run(&format!("recovery show {file}")).ok();
        assert_eq!(
            fields(&proposed, "block removed signed unsigned"),
            json!([last_final, ["east", "west"], ["north"], ["south"]])
        );
        guide.fingerprint = text(&proposed["fingerprint"]).into();
        let confirm = |fingerprint: &str| format!("recovery confirm {file} {fingerprint}");
        net.desk.run(&confirm(&guide.fingerprint)).fails(2, "lacks the signature of south");
        guide.step(3);
        net.desk.run(&confirm(&"0".repeat(32))).fails(2, "another fingerprint");

        net.sites.iter_mut().for_each(stop);
        guide.step(4);
        guide.step(5);
        let desk = &net.desk;
        desk.run("--wallet alice balance EUR").says("tacit recovery confirm").exits(4);
        guide.step(6);
        guide.step(7);

        assert_eq!(desk.run("status").ok()["genesis"], genesis);
        assert_eq!(desk.by("alice", "pay bob 12.50 EUR --id invoice-7")["repeated"], true);
        for id in ["invoice-8", "invoice-9"] {
            assert_eq!(desk.by("alice", &format!("payment {id}"))["status"], "settled");
        }
        pass(&net.governors([0, 1]), &format!("reassign {} south", desk.address("erin")));
        for (wallet, sponsor) in [("dana", "north"), ("erin", "south")] {
            let show = format!("account show {}", desk.address(wallet));
            eventually("it has its new sponsor", || desk.run(&show).ok()["sponsor"] == sponsor);
        }

        let audit = desk.by("auditor", "audit balances EUR");
        assert_eq!(fields(&audit, "total supply conserved"), json!(["100.00", "100.00", true]));
        for (wallet, total) in [("alice", "75.50"), ("bob", "24.50")] {
            let address = desk.address(wallet).to_string();
            let audited = items(&audit["accounts"]).iter().find(|it| it["address"] == address);
            assert_eq!(audited.unwrap()["total"], total);
            assert_eq!(desk.total(wallet, "EUR"), total);
        }
        desk.run("audit replay").ok();
    });
}

#[test]
#[ignore = "takes a minute; `make test-slow` runs it"]
fn the_last_validator_goes_on_without_a_peer() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 1, "");
        let (south, file) = (net.file("south.json"), net.file("checkpoint.json"));
        net.sites.truncate(2);
        stop(&mut net.sites[1]);
        for kind in ["validator", "node"] {
            net.sites[1].machine.run(&format!("member rotate {kind} --output {south}")).ok();
        }
        let lag = || net.sites[0].metric(lab, &["tacit_finality_lag_blocks"]);
        eventually("its peers are gone", || {
            lag().is_some() && net.sites[0].metric(lab, &["substrate_sync_peers"]) == Some(0.0)
        });

        let [north, replaced] = net.governors([0, 1]);
        north
            .run(&format!("recovery propose --without north --without east --output {file}"))
            .fails_last(2, "executors");
        north
            .run(&format!(
                "recovery propose --without east --without west --with {south} --output {file}"
            ))
            .ok();
        let signed = replaced.run(&format!("recovery sign {file}")).ok();
        let confirm = format!("recovery confirm {file} {}", text(&signed["fingerprint"]));
        net.desk.run(&confirm).ok();
        for site in &mut net.sites {
            site.machine.run(&confirm).ok();
            site.start_node("");
        }
        net.sites[0].start_executor();
        eventually("two members remain", || {
            net.desk.run("member list").json.as_array().is_some_and(|it| it.len() == 2)
        });
        net.catches_up(1);
        assert_eq!(net.desk.by("issuer", "issue alice 5 JPY")["status"], "settled");
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn lost_governors_are_replaced_and_a_later_node_follows_only_with_the_checkpoint() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 3, "");
        let [east, west, file] =
            ["east.json", "west.json", "checkpoint.json"].map(|it| net.file(it));
        for (machine, public) in net.governors([2, 3]).into_iter().zip([&east, &west]) {
            fs::remove_dir_all(machine.path().join("wallets/governor")).unwrap();
            machine.run(&format!("member rotate governor --output {public}")).ok();
        }
        for machine in net.governors([0, 1]) {
            assert_eq!(machine.run(&format!("govern governor {east}")).ok()["status"], "open");
        }

        let [north, south, replaced] = net.governors([0, 1, 2]);
        north.run(&format!("recovery propose --with {east} --with {west} --output {file}")).ok();
        replaced.run(&format!("recovery sign {file}")).fails(2, "no remaining member's governor");
        let signed = south.run(&format!("recovery sign {file}")).ok();
        assert_eq!(fields(&signed, "removed signed unsigned"), json!([[], ["north", "south"], []]));
        let governor = replaced.address("governor").to_string();

        let confirm = format!("recovery confirm {file} {}", text(&signed["fingerprint"]));
        net.sites.iter_mut().for_each(stop);
        net.desk.run(&confirm).ok();
        for (at, site) in net.sites.iter_mut().enumerate() {
            site.machine.run(&confirm).ok();
            site.start_node("");
            (at < 3).then(|| site.start_executor());
        }
        let has_it = |members: &Vec<Value>| members.iter().any(|it| it["governor"] == governor);
        eventually("east has its new governor", || {
            net.desk.run("member list").json.as_array().is_some_and(has_it)
        });
        let recovered = net.desk.run("status").ok()["finalized_block"].as_u64().unwrap();
        (0..4).for_each(|site| net.catches_up(site));

        let mut centre = Site::new(lab, "centre", "--no-validator --no-executor");
        pass(&net.governors([1, 2, 3]), &format!("add-member {}", net.file("centre.json")));
        centre.join(lab);
        centre.start_node("");
        centre.node.as_ref().unwrap().says("`tacit recovery confirm` has not confirmed");
        net.catches_up(0);
        assert!(u64::from(centre.finalized(lab)) < recovered);

        centre.machine.run(&confirm).ok();
        centre.start_node("");
        net.sites.push(centre);
        net.catches_up(4);
        let load = Load::start(&net.desk);
        load.goes_on();
        load.finish(&net.desk, 0);
    });
}
