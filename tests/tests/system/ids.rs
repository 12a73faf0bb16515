//! An ID names one payment of an account's, whoever signs it and however its command ends.

use serde_json::{Value, json};
use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::Command,
};
use sysinfo::Signal;
use tacit_tests::*;

fn a_repeat_says_so_and_other_content_is_refused(net: &Machine) {
    let pay = |reference, memo| {
        let options = ["--ref", reference, "--memo", memo];
        net.run_with_words("--wallet dana pay bob 7 EUR --id inv-9 --wait paid", &options)
    };
    let first = pay("INV-9", "Office chairs").ok();
    assert_eq!(first["repeated"], false);

    let repeat = pay("inv-9", " OFFICE  chairs");
    assert!(!repeat.stderr.contains("submitted"), "{repeat:?}");
    let repeat = repeat.says(&format!("was paid before, at {}", text(&first["time"]))).ok();
    assert_eq!(
        fields(&repeat, "repeated chain_id ref memo"),
        json!([true, first["chain_id"], "INV-9", "Office chairs"])
    );
    for (reference, memo) in [("RENT-FEB", "Office chairs"), ("INV-9", "Desks"), ("", "")] {
        pay(reference, memo).fails(2, "was already used");
    }
    assert_eq!(net.total("bob", "EUR"), "7.00");
}

fn owner_delegate_and_devices_share_their_ids(net: &Machine, laptop: &Machine) {
    let (owner, delegate, bob) = ("--wallet dana", "--wallet books --as carol", net.address("bob"));
    let pay = |machine: &Machine, signer: &str, id: &str, amount: u32| {
        machine.run(&format!("{signer} pay {bob} {amount} EUR --id {id} --wait paid"))
    };
    net.by("dana", "delegate add carol");
    net.copy_for_viewing("dana", "books");
    for (id, first, second) in [("rent-3", owner, delegate), ("rent-4", delegate, owner)] {
        assert_eq!(pay(net, first, id, 4).ok()["repeated"], false);
        assert_eq!(pay(net, second, id, 4).ok()["repeated"], true);
        pay(net, second, id, 5).fails(2, "was already used");
    }

    net.by("dana", "rekey");
    assert_eq!(pay(laptop, owner, "rent-5", 4).ok()["repeated"], false);
    net.copy_for_viewing("dana", "later");
    for (machine, signer) in [(laptop, owner), (net, owner), (net, "--wallet later --as carol")] {
        for id in ["rent-3", "rent-4", "rent-5"] {
            assert_eq!(pay(machine, signer, id, 4).ok()["repeated"], true, "{signer}: {id}");
        }
    }
    let ids = column(&laptop.by("dana", "history EUR"), "id");
    assert_eq!(items(&ids)[..4], ["rent-5", "rent-4", "rent-3", "inv-9"]);

    // An ID is its sender's secret.
    let received = net.by("bob", "history EUR");
    assert_eq!(column(&received, "id"), column(&received, "chain_id"));
    assert_eq!(net.total("bob", "EUR"), "19.00");
}

fn a_disk_that_fills_leaves_the_outcome_open(net: &Machine, executor: &Value) {
    let unprinted = "--wallet dana pay carol 1 EUR --id unprinted --wait paid";
    let full = File::options().write(true).open("/dev/full").unwrap();
    Ended::of(net.command(unprinted).stdout(full).spawn().unwrap()).exits(4);

    // With this signal ignored, a write past the limit fails as it does on a full disk.
    let unrecorded = "--wallet dana pay carol 2 EUR --id unrecorded";
    let mut tacit = Command::new("env");
    tacit.arg("--ignore-signal=XFSZ").arg(program("tacit"));
    signal(executor, Signal::Stop);
    let mut payment = net.in_home(tacit, unrecorded).spawn().unwrap();
    let mut progress = BufReader::new(payment.stderr.as_mut().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap() == "submitted"));
    let limit =
        Command::new("prlimit").arg(format!("--pid={}", payment.id())).arg("--fsize=0").status();
    signal(executor, Signal::Continue);
    assert!(limit.unwrap().success());
    Ended::of(payment).says("journal").exits(4);

    // A command that finds its payment still on its way is no repeat: it sees that payment through.
    eventually("both are paid", || net.total("carol", "EUR") == "3.00");
    for command in [unprinted, unrecorded] {
        assert_eq!(net.run(command).ok()["repeated"], true);
    }
    assert_eq!(net.total("carol", "EUR"), "3.00");
}

#[test]
fn an_id_is_paid_once_whoever_signs_and_however_its_command_ends() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1 --backend cpu").ok();
    let laptop = Machine::restored(&network, "dana", &net.enrol("dana"));
    net.by("issuer", "issue dana 100 EUR");
    a_repeat_says_so_and_other_content_is_refused(&net);
    owner_delegate_and_devices_share_their_ids(&net, &laptop);
    if cfg!(target_os = "linux") {
        a_disk_that_fills_leaves_the_outcome_open(&net, &network["executors"][0]);
    }
}
