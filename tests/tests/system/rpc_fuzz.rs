//! Mutated requests to every kind of port that a network opens.

mod mutants;
mod node;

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

fn fuzz_service(net: &Machine, joint: RunId) {
    let token = net.by("alice", "token add erp --daily-limit 1 EUR")["token"].take();
    let (service, token) = (Served::start(net, "alice"), text(&token));
    let cursor = service.call(token, "wallet_events", json!({ "after": "now" }))["cursor"].take();
    let order = json!({
        "id": "a", "payee": "bob", "amount": "1.00", "asset": "EUR", "ref": "INV-7", "memo": "Zoë",
    });
    // It uses up the day's limit, so that no mutant of it waits for a payment.
    service.call(token, "wallet_pay", order.clone());
    let period =
        json!({ "asset": "EUR", "format": "camt.053", "from": "2020-01-01", "to": "2999-12-31" });
    // Its one line is the payment above, so that the job has nothing to send.
    let list = "id,payee,amount,asset,ref,memo\na,bob,1.00,EUR,INV-7,Zoë\n";
    let file = json!({ "content": Blob(list.into()), "file_name": "a.csv", "rest": true });
    let job = service.call(token, "wallet_pay_file", file.clone())["job"].take();
    let requests = [
        ("wallet_file_job", json!({ "job": job, "offset": 0, "limit": 1 })),
        ("wallet_file_job_status", json!({ "job": job })),
        ("wallet_file_jobs", json!({})),
        ("wallet_check_file", file.clone()),
        ("wallet_file_status", file.clone()),
        ("wallet_pay_file", file),
        ("wallet_balances", json!({})),
        ("wallet_circles", json!({})),
        ("wallet_contacts", json!({ "search": "bob", "after": "a", "limit": 1 })),
        ("wallet_daily_balances", json!({ "asset": "EUR", "days": 3, "to": "2999-12-31" })),
        ("wallet_events", json!({ "after": cursor })),
        ("wallet_history", json!({ "asset": "EUR", "search": "bob 1.00", "limit": 1 })),
        ("wallet_payment", json!({ "id": "a" })),
        ("wallet_receipt", json!({ "id": "a" })),
        ("wallet_run", json!({ "id": joint.to_string() })),
        ("wallet_runs", json!({})),
        ("wallet_statement", period),
        ("wallet_time_zone", json!({})),
        ("wallet_pay", order),
        ("wallet_return", json!({ "id": "a" })),
        ("wallet_cancel", json!({ "id": "a" })),
    ];
    let source = include_str!("../../../clients/service/src/methods/mod.rs");
    assert_covers(&requests, source, ".add(");
    let port = Port::at(&service.address, format!("Authorization: Bearer {token}\r\n"));
    for (method, params) in &requests {
        let answer = port.fuzz(method, params);
        // A payment that was sent can be neither returned nor cancelled.
        let is_refused = matches!(*method, "wallet_return" | "wallet_cancel")
            && answer["error"]["message"].as_str().is_some_and(|it| !it.contains("bad parameters"));
        assert!(answer.get("result").is_some() || is_refused, "{method}: {answer}");
    }
    service.call(token, "wallet_balances", json!({}));
    assert_eq!(net.total("alice", "EUR"), "99.00");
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
    fuzz_service(&net, joint);

    assert_eq!(net.by("alice", "pay bob 2 EUR")["status"], "settled");
    for (path, log) in net.logs() {
        for (at, _) in log.match_indices("panicked") {
            let report = Vec::from_iter(log[at..].lines().take(2)).join("\n");
            assert!(report.contains(UNDECODABLE), "{path:?}: {report}");
        }
    }
    assert_eq!(net.run("devnet down").ok()["stopped"], 2, "a process has died");
}
