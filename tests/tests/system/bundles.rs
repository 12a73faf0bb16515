//! Payments that share a proof, as their users meet them.

use serde_json::{Value, json};
use std::collections::BTreeSet;
use tacit_tests::*;

/// How many extrinsics have carried `wallet`'s confidential payments in the first asset.
fn proofs_of(net: &Machine, wallet: &str) -> usize {
    block_on(async {
        let (client, address) = (net.client().await, net.address(wallet));
        let activity = client.finalized().await.unwrap().activity(&address, 0, 0).await.unwrap();
        let sent = activity.into_iter().filter(|(_, key, _)| key.sender == address);
        BTreeSet::from_iter(sent.map(|(.., it)| (it.block, it.extrinsic))).len()
    })
}

fn sorted(payments: &Value, names: &str) -> Vec<String> {
    let transfers = items(payments).iter().filter(|it| it["kind"] == "transfer");
    BTreeSet::from_iter(transfers.map(|it| fields(it, names).to_string())).into_iter().collect()
}

#[test]
fn each_line_of_a_bundle_is_a_payment_for_its_payee_its_auditor_and_a_restored_wallet() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1").ok();
    let phrase = net.enrol("dana");
    net.by("issuer", "issue dana 3000 EUR");
    let lines = (1..=60).map(|n| format!("{},{n},EUR,line-{n},R{n}\n", ["bob", "carol"][n % 2]));
    let list = format!("payee,amount,asset,id,ref\n{}", String::from_iter(lines));
    net.write("list.csv", &list);
    let paid = net.by("dana", "pay-file list.csv --yes");
    assert_eq!(rows(&paid["payments"], "status repeated"), json!(vec![("settled", false); 60]));
    assert_eq!(proofs_of(&net, "dana"), 2);
    assert_eq!(
        ["dana", "bob", "carol"].map(|it| net.total(it, "EUR")),
        ["1170.00", "930.00", "900.00"]
    );

    let laptop = Machine::restored(&network, "dana", &phrase);
    let [own, restored] = [&net, &laptop].map(|it| it.by("dana", "history EUR"));
    assert_eq!(sorted(&own, "id amount ref").len(), 60);
    assert_eq!(sorted(&own, "id amount ref"), sorted(&restored, "id amount ref"));
    let again = format!("pay {} 7 EUR --id line-7 --ref R7", net.address("carol"));
    assert_eq!(laptop.by("dana", &again)["repeated"], true);
    let audited = net.by("auditor", "audit payments EUR");
    assert_eq!(sorted(&audited, "amount ref"), sorted(&own, "amount ref"));
    assert_eq!(net.by("auditor", "audit balances EUR")["conserved"], true);

    let received = net.by("bob", "history EUR");
    let id = text(&items(&received).iter().find(|it| it["ref"] == "R42").unwrap()["id"]);
    for (wallet, id) in [("bob", id), ("dana", "line-42")] {
        net.by(wallet, &format!("receipt export {id} --output {wallet}.json"));
        let receipt = net.run(&format!("receipt check {wallet}.json")).ok();
        assert_eq!(fields(&receipt, "amount ref"), json!(["42.00", "R42"]));
    }
    let back = net.by("bob", &format!("return {id}"));
    assert_eq!(net.by("dana", "payment line-42")["returned_by"], back["chain_id"]);
    assert!(text(&laptop.by("dana", "statement EUR")["text"]).contains("1212.00"));
    assert_eq!(net.run("audit replay").ok()["fault"], Value::Null);
}

#[test]
fn calls_that_wait_together_share_a_proof_and_keep_to_their_limit() {
    const CALLS: usize = 30;
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.by("issuer", "freeze carol EUR --receiving");
    let token = net.by("alice", "token add erp --daily-limit 25 EUR")["token"].take();
    let service = Served::start(&net, "alice");
    let pay = |number: usize| {
        let payee = if number % 15 == 7 { "carol" } else { "bob" };
        let order =
            json!({ "id": format!("p{number}"), "payee": payee, "amount": "1", "asset": "EUR" });
        service.ask(&service.headers(text(&token)), "wallet_pay", &order).1
    };
    let answers = std::thread::scope(|threads| {
        let calls = Vec::from_iter((0..CALLS).map(|number| threads.spawn(move || pay(number))));
        Vec::from_iter(calls.into_iter().map(|call| call.join().unwrap()))
    });

    let paid = Vec::from_iter(answers.iter().filter_map(|it| it.get("result")));
    assert!(paid.iter().all(|it| fields(it, "status repeated") == json!(["settled", false])));
    assert!(
        answers.iter().all(|it| it.get("result").is_some() || it["error"]["code"] == 3),
        "{answers:?}"
    );
    assert_eq!(paid.len(), 25);
    assert_eq!(
        ["alice", "bob", "carol"].map(|it| net.total(it, "EUR")),
        ["75.00", "25.00", "0.00"]
    );
    assert!(proofs_of(&net, "alice") < 10);
}
