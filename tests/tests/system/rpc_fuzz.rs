//! Mutated requests to every kind of port that a network opens.

mod mutants;
mod node;
mod service;

use crate::joint::{post_keys, propose_quote};
use mutants::Port;
use node::Known;
use serde_json::{Value, json};
use tacit_client::{
    Call,
    depot::{Blob, Pass},
};
use tacit_programs::{KeySalt, Name, Plan, Reader, Request, RunId, joint::Message};
use tacit_protocol::{Hash, Version, hash};
use tacit_tests::*;
use tacit_wallet::Home;

/// How the SDK's runtime refuses arguments that do not decode. It ends that one call, inside Wasm.
const UNDECODABLE: &str = "Bad input data provided to";

/// Fails unless `requests` has each method that `source` names after `marker`. Only a node lists its own.
fn assert_covers(requests: &[(&str, Value)], source: &str, marker: &str) {
    let methods =
        Vec::from_iter(source.split(marker).skip(1).filter_map(|it| it.split('"').nth(1)));
    assert_eq!(methods.len(), requests.len(), "{methods:?}");
    for method in methods {
        assert!(requests.iter().any(|request| request.0.ends_with(method)), "{method} is left out");
    }
}

/// Each of `requests` must get a result.
fn fuzz_executor(port: &Port, requests: &[(&str, Value)], source: &str) {
    assert_covers(requests, source, "#[method(name");
    for (method, params) in requests {
        let answer = port.fuzz(method, params);
        assert!(answer.get("result").is_some(), "{method}: {answer}");
    }
}

/// Queues a run of Bob's. Returns it, the depot that awaits its bytes, and its manifest.
async fn queue_run(net: &Machine) -> (Known, Port, Vec<u8>) {
    let (client, keys) = (net.client().await, net.keys("bob"));
    let (account, signer) = (keys.address(), keys.signer().unwrap());
    let (best, program) = (client.best().await.unwrap(), Name::truncate_from(b"sum".into()));
    let plan = Plan::new(best.program(&program).await.unwrap().unwrap().program).unwrap();
    let reader = Reader::new(&plan, &[7; 32]);
    let bundle = reader.bundle(vec![reader.encrypt(&[vec![1.0]]).unwrap()]).unwrap();
    let request = Request {
        version: Version::V1,
        program,
        salt: KeySalt::default(),
        parts: vec![1].try_into().unwrap(),
        manifest: bundle.manifest,
        upload_blocks: 120,
        nonce: 0,
    };
    let (run, call) = (request.id(&account), Call::SubmitRun { request });
    let nonce = client.next_nonce(&account).await.unwrap();
    let anchor = client.finalized().await.unwrap().block;
    let extrinsic = client.sign(signer, call.clone(), nonce, anchor).await.unwrap();
    pool_answer(&client, &extrinsic).await.unwrap();

    let (set, endpoints) = client.best().await.unwrap().endpoints().await.unwrap();
    let url = str::from_utf8(&endpoints[0].as_ref().unwrap().url).unwrap();
    let headers = Pass::new(signer, &client.genesis(), &set.members[0], anchor.number).headers();
    let lines = headers.iter().map(|(name, it)| format!("{name}: {}\r\n", it.to_str().unwrap()));
    let known = Known { account, run, call: client.call_data(call).await.unwrap(), extrinsic };
    (known, Port::at(url, lines.collect()), bundle.blobs[&bundle.manifest].clone())
}

/// The buyer of the run `joint` has posted `message`.
fn fuzz_depot(port: &Port, known: &Known, manifest: Vec<u8>, joint: RunId, message: &Message) {
    let (run, name) = (known.run.to_string(), hex::encode(tacit_programs::blob_hash(&manifest)));
    let (joint, head) = (joint.to_string(), hex::encode(message.hash));
    eventually("the depot takes the run and the message", || {
        port.ask("depot_lacking", &json!([run]))["result"].is_array()
            && port.ask("depot_lackingOfMessage", &json!([joint, 1, head]))["result"].is_array()
    });
    let requests = [
        ("depot_put", json!([run, Blob(manifest)])),
        ("depot_lacking", json!([run])),
        ("depot_putOfMessage", json!([joint, 1, head, Blob(message.blobs[0].1.clone())])),
        ("depot_lackingOfMessage", json!([joint, 1, head])),
        ("depot_evaluate", json!([joint])),
        ("depot_get", json!([known.account, name])),
        ("depot_device", json!([])),
    ];
    fuzz_executor(port, &requests, include_str!("../../../clients/rpc/src/depot.rs"));
}

fn fuzz_vote_port(net: &Machine, url: &str) {
    let home = Home::at(net.path().join("devnet/executor-0"));
    let keys = home.keystore("executor").unwrap().unlock("").unwrap();
    let (genesis, inputs): (Hash, Hash) = (home.genesis().unwrap().unwrap(), [1; 32]);
    let message = hash("tacit/vote-request/v1", &(genesis, 0u32, 1u64, inputs));
    let ballot = json!({ "set": 0, "batch": 1, "inputs": hex::encode(inputs) });
    let pass = json!({
        "executor": hex::encode(keys.address().0),
        "signature": hex::encode(keys.signer().unwrap().sign(&message).0),
    });
    let requests = [("executor_vote", json!([ballot, pass])), ("executor_status", json!([]))];
    let source = include_str!("../../../offchain-gpu-worker/src/rpc.rs");
    fuzz_executor(&Port::at(url, String::new()), &requests, source);
}

#[test]
fn no_request_stops_a_process_or_makes_one_panic() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");

    eventually("the executor has announced its depot", || {
        block_on(async {
            let client = net.client().await;
            client.best().await.unwrap().endpoints().await.unwrap().1[0].is_some()
        })
    });
    let joint = propose_quote(&net, ["alice", "carol"]);
    let (_, message) = block_on(post_keys(&net, "carol", joint, b"key shares"));
    let (known, depot, manifest) = block_on(queue_run(&net));
    fuzz_depot(&depot, &known, manifest, joint, &message);
    fuzz_vote_port(&net, text(&network["executors"][0]["url"]));
    node::fuzz(text(&network["rpc"][0]), &known);
    service::fuzz(&net, joint);

    assert_eq!(net.by("alice", "pay bob 2 EUR")["status"], "settled");
    for (path, log) in net.logs() {
        for (at, _) in log.match_indices("panicked") {
            let report = Vec::from_iter(log[at..].lines().take(2)).join("\n");
            assert!(report.contains(UNDECODABLE), "{path:?}: {report}");
        }
    }
    assert_eq!(net.run("devnet down").ok()["stopped"], 2, "a process has died");
}
