//! What the release stored: its chain, on its own runtime, and its wallets. `tools/scripts/snapshot` says what
//! they did, a year before it packed them.

use serde_json::{Value, json};
use std::{fs, process::Command};
use tacit_client::{Bytes, Client, Snapshot};
use tacit_protocol::{Batch, Work};
use tacit_tests::*;

const RELEASE_SPEC_VERSION: u32 = 3;
const BACKUP: [(&str, &str); 1] = [("TACIT_BACKUP_PASSPHRASE", "snapshot")];
const HOLDERS: [&str; 4] = ["alice", "bob", "carol", "vault"];
const TOTALS: [&str; 4] = ["841.75", "100.25", "53.00", "4.00"];

/// Alice's payments to Bob: before and after she exported `books`, and by her delegate.
const BEFORE_EXPORT: &str = "12.50 EUR --id rent --ref INV-1 --memo January";
const AFTER_EXPORT: &str = "6 EUR --id after-export";
const DELEGATED: &str = "4.50 EUR --id delegated --ref INV-3";

fn unpack(archive: &str) -> Machine {
    let home = Machine::default();
    assert!(
        Command::new("tar")
            .args(["-xzf", archive, "-C"])
            .arg(home.path())
            .status()
            .unwrap()
            .success()
    );
    home
}

/// What the release printed.
fn recorded(net: &Machine, file: &str) -> Value {
    serde_json::from_str(&net.read(&format!("files/{file}"))).unwrap()
}

fn totals(net: &Machine) -> [Value; 4] {
    HOLDERS.map(|wallet| net.total(wallet, "EUR"))
}

async fn is_upgraded(client: &Client, at: &Snapshot<'_>) -> bool {
    let block = [json!(Bytes(at.block.hash.into()))];
    let version: Value = client.request("state_getRuntimeVersion", &block).await.unwrap();
    version["specVersion"] != RELEASE_SPEC_VERSION
}

/// The open batches, each with what executors compute for it.
async fn queued(at: &Snapshot<'_>) -> Vec<(Batch, Work)> {
    let mut queued = Vec::new();
    for batch in at.batches().await.unwrap().1 {
        queued.push((batch, at.work(batch.id).await.unwrap().unwrap()));
    }
    queued
}

fn the_chain_upgrades_with_terms_queued(net: &Machine) {
    // Under a key that the chain does not list, the executor settles nothing.
    let [key, aside] = ["devnet/executor-0/wallets", "aside"].map(|it| net.path().join(it));
    fs::rename(&key, &aside).unwrap();
    net.run("--home devnet/executor-0 wallet new executor").ok();
    net.run("devnet up").ok();
    block_on(async {
        let client = net.client().await;
        let after = client.finalized().await.unwrap();
        assert!(is_upgraded(&client, &after).await);
        let mut before = after;
        while is_upgraded(&client, &before).await {
            before = client.at_final(before.block.number - 1).await.unwrap();
        }
        let work = queued(&before).await;
        assert_eq!(work.iter().map(|(_, work)| work.jobs.len()).sum::<usize>(), 2);
        assert!(queued(&after).await == work, "the upgrade changed the queued work");
    });
    net.run("devnet down").ok();
    fs::remove_dir_all(&key).unwrap();
    fs::rename(&aside, &key).unwrap();
}

fn it_opens_whole(net: &Machine) {
    assert_eq!(totals(net), TOTALS);
    let lasting = "chain_id kind direction counterparty amount ref memo time block";
    for wallet in ["alice", "bob", "vault"] {
        let (now, then) =
            (net.by(wallet, "history EUR"), recorded(net, &format!("{wallet}.history")));
        assert_eq!(rows(&now, lasting), rows(&then, lasting), "{wallet}");
        for (now, then) in items(&now).iter().zip(items(&then)) {
            assert_eq!(now["status"], "settled");
            assert!(then["id"] == then["chain_id"] || now["id"] == then["id"], "{now}");
        }
    }
    assert_eq!(net.by("alice", "statement EUR")["closing"], TOTALS[0]);
    assert_eq!(net.holding("books", "EUR"), net.holding("alice", "EUR"));
    assert_eq!(net.by("carol", "payment unfinished")["status"], "settled");

    let contact = json!(["Office rent", net.address("bob"), "DE89370400440532013000"]);
    assert_eq!(rows(&net.run("contact list").ok(), "name address iban"), json!([contact]));
    assert_eq!(column(&net.by("alice", "delegate list"), "address"), json!([net.address("carol")]));
    let mut result = recorded(net, "result.json");
    // Only a joint run fills these, which the release did not print.
    (result["groups"], result["owed"]) = (json!({}), Value::Null);
    assert_eq!(net.by("alice", &format!("program result {}", text(&result["id"]))), result);
    let receipt = net.run("receipt check files/rent.receipt").ok();
    assert_eq!(fields(&receipt, "amount ref memo"), json!(["12.50", "INV-1", "January"]));
}

/// `wallet` may be followed by `--as`.
fn pay_bob(net: &Machine, wallet: &str, order: &str) -> Ended {
    net.run(&format!("--wallet {wallet} pay bob {order}"))
}

#[track_caller]
fn assert_repeated(payment: Ended) {
    assert_eq!(fields(&payment.ok(), "status repeated"), json!(["settled", true]));
}

fn its_lists_are_known(net: &Machine, wallet: &str) {
    let pay =
        |list: &str| net.run(&format!("--wallet {wallet} pay-file files/{list} --asset EUR --yes"));
    for list in ["january.csv", "february.csv"] {
        let report = pay(list).exits(2);
        assert_eq!(column(&report["payments"], "undecided"), json!([true, true]), "{wallet}");
    }
    for list in ["february.csv --again February", "numbered.csv --rest"] {
        let report = pay(list).ok();
        assert_eq!(
            column(&report["payments"], "repeated"),
            json!([true, true]),
            "{wallet}: {list}"
        );
    }
}

fn its_owners_repay_nothing(net: &Machine) {
    net.run_with_input(&net.read("files/alice.shares"), "wallet combine restored").ok();
    net.run_with(&BACKUP, "wallet import backup files/alice.backup").ok();
    for wallet in ["alice", "restored", "backup"] {
        for order in [BEFORE_EXPORT, AFTER_EXPORT, DELEGATED, "7.25 EUR --id queued"] {
            assert_repeated(pay_bob(net, wallet, order));
        }
        pay_bob(net, wallet, "12.50 EUR --id rent --ref INV-9").fails(2, "was already used");
        assert_repeated(net.run(&format!("--wallet {wallet} withdraw 1 EUR --id cash")));
        its_lists_are_known(net, wallet);
    }
    assert_repeated(net.run("--wallet issuer issue alice 1000 EUR --id funds"));
    assert_repeated(pay_bob(net, "carol", "1 EUR --id unfinished"));
    assert_repeated(pay_bob(net, "vault", "5 EUR --id wages --ref W-1"));
    let mistake = net.by("alice", "payment mistake");
    assert_repeated(net.run(&format!("--wallet bob return {}", text(&mistake["chain_id"]))));
}

fn its_delegates_repay_nothing(net: &Machine) {
    let old = "books --as carol";
    assert_repeated(pay_bob(net, old, DELEGATED));
    assert_repeated(pay_bob(net, old, BEFORE_EXPORT));
    pay_bob(net, old, AFTER_EXPORT).fails(2, "cannot tell");

    net.copy_for_viewing("alice", "newer");
    for order in [BEFORE_EXPORT, AFTER_EXPORT, DELEGATED] {
        assert_repeated(pay_bob(net, "newer --as carol", order));
    }
    its_lists_are_known(net, "newer --as carol");
}

fn its_token_repays_nothing_and_keeps_its_limit(net: &Machine) {
    let (service, token) = (Served::start(net, "alice"), net.read("files/erp.token"));
    let order =
        |id, amount| json!({ "id": id, "payee": "carol", "amount": amount, "asset": "EUR" });
    assert_eq!(service.call(&token, "wallet_pay", order("by-token", "10"))["repeated"], true);
    service.refuses(&token, "wallet_pay", order("more", "25.01"), 3, "25.00 EUR is left");
}

fn it_spends(net: &Machine) {
    // The old copy needs its user's word that an ID is new.
    let token = net.by("books", "token add desk --daily-limit 2 EUR")["token"].take();
    let service = Served::start(net, "books --as carol");
    let mut order = json!({ "id": "new", "payee": "bob", "amount": "1.75", "asset": "EUR" });
    service.refuses(text(&token), "wallet_pay", order.clone(), 7, "cannot tell");
    order["assume_new"] = true.into();
    assert_eq!(service.call(text(&token), "wallet_pay", order)["repeated"], false);
    assert_repeated(pay_bob(net, "alice", "1.75 EUR --id new"));

    net.by("alice", "pay-file files/january.csv --asset EUR --yes --again March --wait paid");
    net.by("carol", "pay bob 3 EUR --wait paid");
    let proposal = pay_bob(net, "vault", "4 EUR --id bonus").exits(4)["proposal"].take();
    for owner in ["alice", "bob"] {
        net.by("vault", &format!("--as {owner} joint approve {}", text(&proposal)));
    }
    assert_eq!(net.by("bob", "pay carol 139 EUR")["status"], "settled");
    assert_eq!(totals(net), ["790.00", "0.00", "209.00", "0.00"]);
    assert_eq!(net.by("auditor", "audit balances EUR")["conserved"], true);
}

/// It must never be packed again: a later release gets a snapshot beside it.
#[test]
fn the_releases_snapshot_opens_whole_repays_nothing_and_spends() {
    let net = unpack("snapshots/1.tar.gz");
    the_chain_upgrades_with_terms_queued(&net);
    net.run("devnet up").ok();
    eventually("the queue drains", || net.run("status").ok()["pending_terms"] == 0);
    // That is at the best block, and a history is at the final one.
    let drained = net.run("status").ok()["best_block"].as_u64();
    eventually("that is final", || net.run("status").ok()["finalized_block"].as_u64() >= drained);

    it_opens_whole(&net);
    its_owners_repay_nothing(&net);
    its_delegates_repay_nothing(&net);
    its_token_repays_nothing_and_keeps_its_limit(&net);
    assert_eq!(totals(&net), TOTALS);
    it_spends(&net);
}
