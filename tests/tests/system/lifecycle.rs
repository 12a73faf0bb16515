use serde_json::{Value, json};
use std::collections::BTreeSet;
use tacit_protocol::{CellId, Slot};
use tacit_tests::*;

const EVERYTHING: &str = "184467440737095516.15";

#[test]
fn money_moves_exactly_through_a_wallets_whole_life() {
    let net = Machine::default();
    let network = net.run("devnet up --backend gpu").ok();
    assert_eq!(column(&network["executors"], "backend"), json!(["gpu", "gpu", "gpu"]));
    let phrase = net.enrol("dana");

    assert_eq!(net.by("issuer", &format!("issue dana {EVERYTHING} EUR"))["status"], "settled");
    net.run("--wallet issuer issue bob 0.01 EUR").fails(3, "cap");
    let balance = net.by("dana", "balance EUR");
    assert_eq!(
        [&balance["total"], &balance["spendable"], &balance["pending"]],
        [EVERYTHING, "0.00", "0.00"]
    );

    // Three payments in a row to Bob, whose wallet has not run since it registered.
    for (id, amount) in [("a", "0.01"), ("b", "42949672.96"), ("c", "0.01")] {
        let payment = net.by(
            "dana",
            &format!(
                "pay bob {amount} EUR --id {id} --ref R-{id} --memo für-{id} --wait submitted"
            ),
        );
        assert_eq!([&payment["id"], &payment["status"]], [id, "submitted"]);
    }
    eventually("the last one settles", || net.by("dana", "payment c")["status"] == "settled");
    let first = "--id a --ref R-a --memo für-a";
    assert_eq!(net.by("dana", &format!("pay bob 0.01 EUR {first}"))["status"], "settled");
    net.run(&format!("--wallet dana pay bob 0.02 EUR {first}")).fails(2, "already used");
    net.run(&format!("--wallet dana pay carol 0.01 EUR {first}")).fails(2, "already used");
    assert_eq!(net.total("dana", "EUR"), "184467440694145843.17");
    assert_eq!(lattigo_reads(&net, "dana", Slot::Spendable), 18_446_744_069_414_584_317u64);
    assert_eq!(lattigo_reads(&net, "bob", Slot::Page(0)), 4_294_967_298u64);

    let received = net.by("bob", "history EUR");
    assert_eq!(column(&received, "amount"), json!(["0.01", "42949672.96", "0.01"]));
    assert_eq!(column(&received, "ref"), json!(["R-c", "R-b", "R-a"]));
    assert_eq!([&received[0]["direction"], &received[0]["memo"]], ["in", "für-c"]);
    assert_eq!(received[0]["counterparty"], json!(net.address("dana")));
    assert_eq!(
        net.by("bob", &format!("payment {}", received[1]["id"].as_str().unwrap())),
        received[1]
    );

    let spent = net.run("--wallet bob pay carol 42949672.97 EUR --id onward");
    assert_eq!(
        Vec::from_iter(spent.stderr.lines()),
        ["every node can see who is paid", "refreshing", "proving", "submitted", "paid", "settled"]
    );
    net.by("carol", "withdraw 72.97 EUR");
    net.by("carol", "deposit 2.97 EUR");
    net.run("--wallet carol deposit 70.01 EUR").fails(3, "public balance holds 70.00 EUR");

    // Dana loses every file.
    let (laptop, bob) = (Machine::restored(&network, "dana", &phrase), net.address("bob"));
    assert_eq!(laptop.address("dana"), net.address("dana"));
    let repeat = laptop.by("dana", &format!("pay {bob} 0.01 EUR {first}"));
    assert_eq!(fields(&repeat, "ref repeated"), json!(["R-a", true]));
    laptop
        .run(&format!("pay {bob} 0.02 EUR --id c --ref R-c --memo für-c"))
        .fails(2, "already used");
    laptop.by("dana", &format!("pay {bob} 0.01 EUR --id d"));
    let history = laptop.by("dana", "history EUR");
    assert_eq!(
        column(&history, "amount"),
        json!(["0.01", "0.01", "42949672.96", "0.01", EVERYTHING])
    );
    assert_eq!(column(&history, "direction"), json!(["out", "out", "out", "out", "in"]));
    assert_eq!(distinct_randomness(&net, "dana"), 4, "equal payments must not share a c1");

    net.by("dana", "pay alice 0.16 EUR --id e --wait paid");
    assert_eq!(net.run("devnet down").ok()["stopped"], 4);
    net.run("--wallet dana balance EUR").fails(4, "cannot reach the network");
    net.run("devnet up --validators 2").fails(2, "has 1 validators");
    let network = net.run("devnet up --backend cpu").ok();
    assert_eq!(column(&network["executors"], "backend"), json!(["cpu", "cpu", "cpu"]));
    assert_eq!(net.run("devnet up").ok(), network);

    assert_eq!(net.by("dana", "pay alice 0.16 EUR --id e")["status"], "settled");
    net.by("dana", "pay alice 184467440694145843.00 EUR");
    let totals = ["dana", "alice", "bob", "carol"].map(|wallet| net.total(wallet, "EUR"));
    assert_eq!(totals, ["0.00", "184467440694145843.16", "0.02", "42949602.97"]);
    assert_eq!(net.by("carol", "balance EUR")["public"], "70.00");
    assert_eq!(net.run("asset list").ok()[0]["supply"], EVERYTHING);
    assert_eq!(net.run("status").ok()["pending_terms"], 0);
}

#[test]
fn a_new_asset_without_an_auditor_works_within_its_cap() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    let create = "asset create gold --decimals 3 --cap 10";
    assert_eq!(net.by("alice", create)["auditor"], Value::Null);
    assert_eq!(net.by("alice", create)["name"], "GOLD");
    net.run(&format!("--wallet bob {create}")).fails(3, "exists already");

    net.by("alice", "issue alice 9.999 GOLD");
    net.run("--wallet alice issue bob 0.002 GOLD").fails(3, "at most 0.001 GOLD more");
    net.by("alice", "pay bob 1.005 gold");
    net.by("issuer", "issue bob 500 JPY");
    let totals = [("alice", "GOLD"), ("bob", "GOLD"), ("bob", "JPY")]
        .map(|(wallet, asset)| net.total(wallet, asset));
    assert_eq!(totals, ["8.994", "1.005", "500"]);
}

/// What Lattigo finds in one of `owner`'s EUR cells, as the executors left it.
fn lattigo_reads(net: &Machine, owner: &str, slot: Slot) -> Value {
    let id = CellId { owner: net.address(owner), asset: 0, slot };
    let (cell, ciphertext) =
        block_on(async { net.client().await.finalized().await?.cell(&id).await }).unwrap().unwrap();
    assert!(cell.applied >= 3 && cell.pending() == 0);
    let input = json!({
        "secret": *net.keys(owner).ledger(0).unwrap().secret.s,
        "c0": ciphertext.c0[0].coefficients(),
        "c1": ciphertext.c1.coefficients(),
    });
    lattigo("ledger", &input)
}

/// How many different `c1` the EUR transfers of `sender` have.
fn distinct_randomness(net: &Machine, sender: &str) -> usize {
    block_on(async {
        let (client, mut seen) = (net.client().await, BTreeSet::new());
        let activity = client.finalized().await.unwrap().activity(&net.address(sender), 0, 0).await;
        for (_, key, payment) in activity.unwrap() {
            let transfer = client.transfer(&key.id, &payment).await.unwrap();
            seen.extend(transfer.map(|transfer| match transfer {
                tacit_client::PaidTransfer::Single(it) => it.ciphertext.c1.coefficients().to_vec(),
                tacit_client::PaidTransfer::Slot(it, _) => it.total.c1.coefficients().to_vec(),
            }));
        }
        seen.len()
    })
}
