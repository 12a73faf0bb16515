//! The library's examples, a stock Polkadot.js client and the committed metadata.

use serde_json::json;
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};
use tacit_tests::*;

fn example(machine: &Machine, name: &str, arguments: &str) -> Command {
    let mut command = Command::new(program(&format!("examples/{name}")));
    command.env_remove("TACIT_PASSPHRASE").arg(machine.path()).args(arguments.split(' '));
    command
}

fn run_the_examples(machine: &Machine) {
    // Once the network is down, a watcher that is left behind fails and ends.
    let mut watcher = example(machine, "watch", "bob EUR").stdout(Stdio::piped()).spawn().unwrap();
    for _ in 0..2 {
        assert_eq!(printed(&mut example(machine, "pay", "alice bob 12.50 EUR inv-1")), "settled\n");
    }
    let line = BufReader::new(watcher.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(line, format!("12.50 EUR from {}: \"inv-1\"", machine.address("alice")));
    let total = printed(&mut example(machine, "run_program", "bob 19.99 3"));
    assert!(total.starts_with("total = [59.97], within 0.000"), "{total}");
}

#[test]
fn the_library_and_a_stock_client_pay_and_every_block_decodes() {
    let machine = Machine::default();
    let network = machine.run("devnet up").ok();
    let phrase = machine.enrol("dana");
    for owner in ["alice", "dana"] {
        machine.by("issuer", &format!("issue {owner} 100 EUR"));
    }
    run_the_examples(&machine);

    let prepare = "--wallet dana pay bob 7.25 EUR --id outside --memo hello --prepare";
    let call_data = machine.run(prepare).ok()["call_data"].take();
    assert_eq!(machine.total("dana", "EUR"), "100.00");
    let met =
        polkadot_js(&json!({ "url": network["rpc"][0], "phrase": phrase, "call_data": call_data }));
    for name in [
        "confidentialBalances.refresh",
        "confidentialBalances.transfer",
        "confidentialBalances.settleByDigest",
        "confidentialBalances.cells",
        "executors.BatchClosed",
        "programs.submit",
        "programs.Ended",
        "programs.programs",
    ] {
        assert!(met.as_array().unwrap().contains(&name.into()), "{name} is not in {met}");
    }
    assert_eq!([machine.total("dana", "EUR"), machine.total("bob", "EUR")], ["92.75", "19.75"]);
    assert_eq!(machine.by("dana", "payment outside")["memo"], "hello");
    machine.run(prepare).fails(2, "already used");
}

#[test]
fn the_committed_metadata_is_the_runtimes() {
    let machine = Machine::default();
    machine.run("devnet up --executors 1").ok();
    let served: Option<Vec<u8>> = block_on(async {
        let client = machine.client().await;
        client.best().await.unwrap().call("Metadata_metadata_at_version", 15u32).await.unwrap()
    });
    let (path, served) = ("../runtime/consortium/metadata.scale", served.unwrap());
    if std::env::var_os("TACIT_WRITE_METADATA").is_some() {
        fs::write(path, &served).unwrap();
    }
    assert!(fs::read(path).unwrap() == served, "the runtime has changed; run `make metadata`");
}
