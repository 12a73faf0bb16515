//! Several listed nodes, of which the first has pruned or lags.

use serde_json::{Value, json};
use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};
use tacit_client::{Client, Error, shown_url};
use tacit_tests::*;
use tokio::runtime::Runtime;

/// A client looks for a fresher node once its own is eight seconds behind.
const LAG: Duration = Duration::from_secs(9);

async fn an_archive_serves_what_a_node_has_pruned(net: &Machine, honest: &Client, block: u32) {
    let no_bodies = Lie::alter("chain_getBlock", |body| *body = Value::Null);
    let lie = Lie::pruned(honest, block + 1).await.and(no_bodies);
    let pruned = LyingNode::telling(honest.clone(), lie).await;
    let nodes = [pruned.url.clone(), net.home().nodes().unwrap().remove(0)];
    let now = honest.finalized().await.unwrap();
    let (_, key, payment) = now.activity(&net.address("bob"), 0, 0).await.unwrap().remove(0);

    let alone = Client::connect(&nodes[..1], None).await.unwrap();
    assert!(alone.at_final(block).await.unwrap().payment(&key).await.unwrap_err().is_pruned());
    assert!(alone.transfer(&key.id, &payment).await.unwrap().is_none());

    let both = Client::connect(&nodes, None).await.unwrap();
    let then = both.at_final(block).await.unwrap().payment(&key).await.unwrap();
    assert_eq!(then.map(|it| it.block), Some(block));
    assert!(both.transfer(&key.id, &payment).await.unwrap().is_some());
    assert_eq!(both.url(), shown_url(&pruned.url), "it still serves all else");
}

async fn a_read_starts_again_when_its_best_block_is_undone(honest: &Client) {
    let undone = Arc::new(OnceLock::new());
    let discarded = undone.clone();
    let lie = Lie::intercept(move |method, params| {
        let is_undone = discarded
            .get()
            .is_some_and(|it| params.last() == Some(&json!(format!("0x{}", hex::encode(it)))));
        (method.starts_with("state_") && is_undone)
            .then(|| rpc_error(4003, "State already discarded"))
    });
    let node = LyingNode::telling(honest.clone(), lie).await;
    let client = Client::connect(std::slice::from_ref(&node.url), None).await.unwrap();
    let undone = &*undone;
    let read = client.read_best(|at| async move {
        if undone.set(at.block.hash).is_ok() {
            while honest.best().await?.block.hash == at.block.hash {
                tokio::time::sleep(honest.slot()).await;
            }
        }
        at.call::<u64>("AuraApi_slot_duration", ()).await?;
        Ok::<_, Error>(at.block.hash)
    });
    assert_ne!(Some(&read.await.unwrap()), undone.get());
}

/// A node that has yet to import the block `first`.
fn lacking(first: u32) -> Lie {
    Lie::intercept(move |method, params| {
        let is_later = params.first().and_then(Value::as_u64) >= Some(first.into());
        (method == "chain_getBlockHash" && is_later).then_some(Ok(Value::Null))
    })
}

#[test]
fn a_wallet_fails_over_from_a_node_that_has_pruned_or_lags() {
    let (net, runtime) = (Machine::default(), Runtime::new().unwrap());
    let network = net.run("devnet up --executors 1 --backend cpu").ok();
    let current = text(&network["rpc"][0]);
    net.by("issuer", "issue alice 100 EUR");
    let honest = runtime.block_on(net.client());
    let (stuck, since) = (runtime.block_on(Lie::stuck(&honest)), Instant::now());
    let block = net.by("alice", "pay bob 1 EUR")["block"].as_u64().unwrap() as u32;
    let start = |lie| runtime.block_on(LyingNode::telling(honest.clone(), lie));
    let on = |nodes: &str, command: &str| net.run(&format!("--node {nodes} --wallet {command}"));

    runtime.block_on(an_archive_serves_what_a_node_has_pruned(&net, &honest, block));
    runtime.block_on(a_read_starts_again_when_its_best_block_is_undone(&honest));

    // A block that was taken for pruned would leave a gap in the history, with a warning and no failure.
    let behind = start(lacking(block));
    on(&behind.url, "bob history EUR").fails(4, &format!("it lacks block {block}"));
    let history = on(&format!("{},{current}", behind.url), "bob history EUR");
    assert!(history.stderr.is_empty(), "{history:?}");
    assert_eq!(column(&history.ok(), "amount"), json!(["1.00"]));

    let lagging = start(stuck.and(lacking(block)));
    std::thread::sleep(LAG.saturating_sub(since.elapsed()));
    assert_eq!(on(&lagging.url, "alice balance EUR").ok()["total"], "100.00");
    let balance = on(&format!("{},{current}", lagging.url), "alice balance EUR");
    assert_eq!(balance.ok()["total"], "99.00");
}
