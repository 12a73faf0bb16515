use std::fs;
use tacit_circuits::keys::KeyCache;
use tacit_consortium::{Founding, Profile};
use tacit_protocol::{Quota, StatementKind};
use tacit_sandbox::Keyring;
use tacit_tests::*;

fn founders() -> Machine {
    let machine = Machine::default();
    for name in FOUNDERS {
        machine
            .run(&format!(
                "--home {name} member init {name} --host {name}.example --output {name}.json"
            ))
            .ok();
    }
    machine
}

#[test]
fn everyone_builds_the_same_network_and_is_warned_of_a_weak_one() {
    let machine = founders();
    let found =
        |what: &str| machine.run(&format!("network found {what} --development --output spec.json"));
    let spec = || fs::read(machine.path().join("spec.json")).unwrap();

    let (first, first_spec) = (found("pay north.json south.json east.json west.json").ok(), spec());
    let second = found("pay west.json east.json south.json north.json").ok();
    assert!(first == second && first_spec == spec() && first["warnings"] == serde_json::json!([]));
    machine.run("--home north network join spec.json").ok();
    assert_ne!(
        found("test north.json south.json east.json west.json").ok()["genesis"],
        first["genesis"]
    );
    machine.run("--home north network join spec.json").fails(2, "use another home");

    let weak = found("pay north.json south.json east.json").ok();
    assert_eq!(weak["warnings"][1], "any one of east, north, south could halt finality");
    found("pay north.json north.json").fails(2, "two files are of a member named north");
    found("pay north.json spec.json").fails(2, "it is over 65536 bytes");
    machine
        .run("--home north member init north --host a.example --output a.json")
        .fails(2, "already");
    machine.run("--home new member init new --host a:1 --output a.json").fails(2, "is no address");
    machine.run("--home south node").fails(2, "tacit network join");
    machine
        .run("status --node wss://desk:secret@north.example")
        .fails(2, "password in an argument");
}

#[test]
fn a_live_network_takes_no_development_key_of_any_kind() {
    let machine = founders();
    let profile = Profile::read(&machine.path().join("north.json")).unwrap();
    let mut member = profile.to_member(Quota { accounts: 1, calls: 1 }).unwrap();
    let key = |kind| KeyCache::from_environment().load(kind).unwrap().verifying_key().clone();
    let mut keys = StatementKind::ALL.map(key);
    let refusal = |member: &_, keys: &[_]| {
        let (members, keys) = (vec![Clone::clone(member)], Vec::from(keys));
        let founding =
            Founding { name: "pay".into(), members, keys, development: false, code: None };
        founding.build(&program("tacit-node")).err().map(|why| why.to_string())
    };
    assert!(refusal(&member, &keys).unwrap().contains("the register key is a development key"));

    // Keys that nobody can prove under, but that are not the development keys.
    keys.iter_mut().for_each(|key| key.head.alpha = key.head.constant);
    assert_eq!(refusal(&member, &keys), None);
    assert_eq!(refusal(&member, &keys[..5]), None, "a network can do without bundles");
    assert_eq!(refusal(&member, &keys[..4]).unwrap(), "the disclose key is missing");
    member.validators[0].aura = Keyring::Ferdie.to_raw_public();
    assert_eq!(
        refusal(&member, &keys).unwrap(),
        "north has a development key, whose secret is public"
    );
}

/// The only member of a new network, with its node running.
fn lone_founder(lab: &Lab) -> Site {
    let mut site = Site::new(lab, "north", "");
    Machine::at(lab.folder.clone())
        .run("network found lab north.json --development --output spec.json")
        .ok();
    site.join(lab);
    site.start_node("");
    // A node that is killed while it creates its database cannot open that again.
    eventually("it has a chain", || site.finalized(lab) > 0);
    site
}

#[test]
fn a_validator_signs_only_with_its_passphrase_and_writes_no_key_in_the_clear() {
    in_lab(|lab| {
        let mut site = lone_founder(lab);
        let before = site.finalized(lab);
        site.node.take().unwrap().says("the validator keys have no passphrase");

        site.machine.run_with(&[("TACIT_NEW_PASSPHRASE", "right")], "member passphrase").ok();
        site.machine.run("node").fails(2, "this validator needs its passphrase");
        site.machine
            .run_with(&[("TACIT_PASSPHRASE", "wrong")], "node")
            .fails(2, "wrong passphrase");
        let mut node = site.node_command("");
        node.env("TACIT_PASSPHRASE", "right");
        site.run_node(node);
        eventually("it signs blocks and votes", || site.finalized(lab) > before + 10);

        // The SDK's keystore would name a key's file for its use, which is "aura" or "gran" in hex.
        let home = site.machine.path().display();
        let keys = lab.shell(None, &format!("find {home} -name '61757261*' -o -name '6772616e*'"));
        assert_eq!(keys.lines().count(), 2, "{keys}");
        assert!(keys.lines().all(|file| file.ends_with(".json")), "{keys}");
    });
}

#[test]
fn a_node_says_what_to_do_with_a_database_that_it_never_finished() {
    in_lab(|lab| {
        let mut site = lone_founder(lab);
        site.node = None;

        let database = site.machine.path().join("node/chains/lab/paritydb/full");
        let written = "-name 'table*' -o -name 'index*' -o -name 'log*'";
        lab.shell(None, &format!("find {database:?} \\( {written} \\) -delete"));
        site.start_node("");
        site.node.take().unwrap().says(&format!("the database {database:?} lacks its first entry"));

        std::fs::remove_dir_all(database).unwrap();
        site.start_node("");
        eventually("it has a chain again", || site.finalized(lab) > 0);
    });
}
