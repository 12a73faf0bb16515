//! What an earlier version stored: its chain, on its own runtime, and its wallets.

use serde_json::Value;
use std::process::Command;
use sysinfo::Signal;
use tacit_client::Client;
use tacit_protocol::{Batch, Work};
use tacit_sandbox::Signing;
use tacit_tests::*;

async fn signing(client: &Client) -> Signing {
    let version = client.finalized().await.unwrap().call("Core_version", ()).await.unwrap();
    Signing { genesis: client.genesis(), version }
}

/// The open batches, each with what executors compute for it.
async fn queued(client: &Client) -> Vec<(Batch, Work)> {
    let (at, mut queued) = (client.finalized().await.unwrap(), Vec::new());
    for batch in at.batches().await.unwrap().1 {
        queued.push((batch, at.work(batch.id).await.unwrap().unwrap()));
    }
    queued
}

fn upgrade_with_terms_queued(net: &Machine, executor: &Value) {
    signal(executor, Signal::Stop);
    assert_eq!(net.by("alice", "pay carol 5 EUR --id across --wait paid")["status"], "paid");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let client = runtime.block_on(net.client());
    let before = runtime.block_on(queued(&client));
    assert_eq!(before.iter().map(|(_, work)| work.jobs.len()).sum::<usize>(), 2);

    let old = runtime.block_on(signing(&client));
    let (upgrade, new) = old.upgrade();
    assert!(old.version.spec_version < new.spec_version);
    assert_eq!(runtime.block_on(client.submit(&upgrade)).unwrap(), Ok(()));
    eventually("the upgrade is final", || runtime.block_on(signing(&client)).version == new);
    assert!(runtime.block_on(queued(&client)) == before, "the upgrade changed the queued work");
    signal(executor, Signal::Continue);
}

/// `scripts/snapshot` made it. It must never be made again: a later format gets a snapshot beside it.
#[test]
fn the_first_snapshot_opens_upgrades_and_spends() {
    let (_turn, net) = (take_turn(), Machine::default());
    let mut tar = Command::new("tar");
    assert!(
        tar.args(["-xzf", "snapshots/1.tar.gz", "-C"]).arg(net.path()).status().unwrap().success()
    );
    let network = net.run("devnet up").ok();
    let totals = || ["alice", "bob", "carol"].map(|wallet| net.total(wallet, "EUR"));

    // One payment was left paid and not settled.
    eventually("the queue drains", || net.run("status").ok()["pending_terms"] == 0);
    assert_eq!(totals(), ["80.25", "19.75", "0.00"]);
    assert_eq!(net.by("alice", "payment queued")["status"], "settled");
    let received = net.by("bob", "history EUR")[1].take();
    assert_eq!(
        [&received["amount"], &received["ref"], &received["memo"]],
        ["12.50", "INV-1", "For January"]
    );

    upgrade_with_terms_queued(&net, &network["executors"][0]);
    assert_eq!(net.by("alice", "pay carol 5 EUR --id across")["status"], "settled");
    assert_eq!(net.by("alice", "pay bob 12.50 EUR --id rent")["status"], "settled");
    assert_eq!(net.by("bob", "pay carol 19.75 EUR")["status"], "settled");
    assert_eq!(totals(), ["75.25", "0.00", "24.75"]);
}
