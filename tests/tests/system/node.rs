use jsonrpsee::{
    core::{
        client::ClientT,
        params::{BatchRequestBuilder, ObjectParams},
    },
    rpc_params,
    ws_client::{HeaderMap, HeaderValue, WsClient, WsClientBuilder},
};
use rand::rngs::OsRng;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};
use std::{fs, net::TcpStream, process::Command};
use tacit_circuits::{keys::KeyCache, prove, samples, verifier::Claim};
use tacit_client::{Bytes, Call, Client, Refusal};
use tacit_protocol::StatementKind;
use tacit_tests::*;
use tokio::runtime::Runtime;

#[test]
fn an_invalid_proof_stops_at_the_pool_and_both_verifiers_agree() {
    let net = Machine::default();
    let network = net.run("devnet up --validators 2 --executors 1").ok();
    net.run("wallet new mallory").ok();
    let keys = net.keys("mallory");
    let key = |kind| KeyCache::from_environment().load(kind).unwrap();

    block_on(async {
        // A sound proof, but of another account's registration on another chain.
        let (statement, witness) = samples::register();
        let proof = prove(&key(StatementKind::Register), &statement, &witness, &mut OsRng).unwrap();
        let client = net.client().await;
        let at = client.finalized().await.unwrap();
        let call = Call::Register { keys: statement.registration, proof };
        let extrinsic = client.sign(keys.signer().unwrap(), call, 0, at.block).await.unwrap();
        let refusal = Refusal::Invalid("The proof does not prove its statement.".into());
        assert_eq!(client.submit(&extrinsic).await.unwrap(), Err(refusal));
        for url in network["rpc"].as_array().unwrap() {
            let node = Client::connect(&[url.as_str().unwrap().into()], None).await.unwrap();
            let pool: Vec<Bytes> = node.request("author_pendingExtrinsics", &[]).await.unwrap();
            assert!(pool.is_empty());
        }

        let ((statement, witness), key) = (samples::transfer(), key(StatementKind::Transfer));
        let proof = prove(&key, &statement, &witness, &mut OsRng).unwrap();
        let honest = key.verifying_key().claim(&statement, &witness.keys, &proof).unwrap();
        let changed = |change: fn(&mut Claim)| {
            let mut claim = honest.clone();
            change(&mut claim);
            claim
        };
        for (claims, verdict) in [
            (vec![honest.clone(), honest.clone()], true),
            (vec![honest.clone()], true),
            (vec![honest.clone(), changed(|claim| claim.scalars.swap(2, 3))], false),
            (vec![changed(|claim| claim.points.truncate(2))], false),
            (vec![changed(|claim| claim.proof.b = [0xff; 64])], false),
        ] {
            let in_wasm_and_host: Option<(bool, bool)> =
                at.call("VerifierApi_cross_check", claims).await.unwrap();
            assert_eq!(in_wasm_and_host, Some((verdict, verdict)));
        }
    });
}

#[test]
fn a_chain_with_development_keys_cannot_pass_for_a_live_one() {
    let folder = tempfile::tempdir().unwrap();
    let node = || Command::new(program("tacit-node"));
    let spec = node().args(["export-chain-spec", "--chain", "dev"]).output().unwrap().stdout;
    let mut spec: Value = serde_json::from_slice(&spec).unwrap();
    spec["chainType"] = json!("Live");
    fs::write(folder.path().join("live.json"), spec.to_string()).unwrap();

    let loopback =
        "--listen-addr /ip4/127.0.0.1/tcp/0 --rpc-port 0 --no-mdns --no-prometheus --no-telemetry";
    let mut live = node();
    live.current_dir(&folder)
        .args(["--chain", "live.json", "--base-path", "."])
        .args(loopback.split(' '));
    let mut live =
        live.stderr(fs::File::create(folder.path().join("log")).unwrap()).spawn().unwrap();
    let refused = std::panic::catch_unwind(|| {
        eventually("the node refuses", || {
            fs::read_to_string(folder.path().join("log"))
                .unwrap()
                .contains("its chainType must be Development")
        });
    });
    live.kill().unwrap();
    assert!(!live.wait().unwrap().success() && refused.is_ok());
}

/// A development node on its own, and the URL that its log gives.
fn lone_node(machine: &Machine, options: &str) -> (Service, String) {
    let loopback = "--listen-addr /ip4/127.0.0.1/tcp/0 --rpc-port 0 --no-mdns --no-prometheus";
    let options = format!("--dev --base-path node --no-telemetry {loopback} {options}");
    let mut node = Command::new(program("tacit-node"));
    node.current_dir(machine.path()).env_remove("RUST_LOG").args(options.split_whitespace());
    let node = Service::start(&mut node, machine.path().join("node.log"));
    let line = node.says("Running JSON-RPC server: addr=");
    let url = format!("ws://{}", line.split(['=', ',']).nth(1).unwrap());
    (node, url)
}

/// A WebSocket, as the reverse proxy opens one for `user`.
async fn connect(url: &str, user: Option<&'static str>) -> WsClient {
    let mut headers = HeaderMap::new();
    if let Some(user) = user {
        headers.insert("x-forwarded-user", HeaderValue::from_static(user));
    }
    WsClientBuilder::default().set_headers(headers).build(url).await.unwrap()
}

/// The answer to a call whose parameters are an array or an object.
async fn ask(client: &WsClient, method: &str, params: Value) -> Result<Value, String> {
    let answer = match params {
        Value::Array(positional) => client.request::<Value, _>(method, positional).await,
        named => {
            let mut params = ObjectParams::new();
            for (name, value) in named.as_object().unwrap() {
                params.insert(name, value).unwrap();
            }
            client.request::<Value, _>(method, params).await
        }
    };
    answer.map_err(|error| error.to_string())
}

#[test]
fn a_user_may_only_read_and_submit_within_bounds_and_the_idle_node_is_quiet() {
    let machine = Machine::default();
    let (node, url) = lone_node(&machine, "--archive");
    block_on(async {
        let client = connect(&url, None).await;
        let hash = ask(&client, "chain_getBlockHash", json!([0])).await.unwrap();
        let keys = |count: usize| vec!["0x00"; count];
        let mut refused = vec![
            ("author_rotateKeys", json!([]), "unsafe"),
            ("state_getPairs", json!(["0x"]), "unsafe"),
            ("state_getKeys", json!(["0x"]), "use state_getKeysPaged"),
            ("state_getReadProof", json!([keys(2049)]), "at most 2048 keys"),
            ("state_queryStorageAt", json!({ "keys": keys(2049) }), "at most 2048 keys"),
            ("chain_getBlockHash", json!([vec![0; 20_000]]), "at most 2048 blocks"),
        ];
        for name in [
            "BlockBuilder_apply_extrinsic",
            "Core_execute_block",
            "Core_initialize_block",
            "GenesisBuilder_build_state",
            "OffchainWorkerApi_offchain_worker",
            "ScreeningApi_screen",
            "SessionKeys_generate_session_keys",
            "TaggedTransactionQueue_validate_transaction",
        ] {
            let decoy = json!({ "hash": hash, "name": "Core_version", "function": name });
            let calls = [
                ("state_call", json!([name, "0x"])),
                (
                    "state_callAt",
                    json!({ "name": name, "function": "Core_version", "bytes": "0x" }),
                ),
                ("archive_v1_call", json!([hash, name, "0x"])),
                ("archive_v1_call", decoy.clone()),
                ("chainHead_v1_call", json!(["follower", hash, name, "0x"])),
                ("chainHead_v1_call", decoy),
            ];
            refused.extend(calls.map(|(method, params)| (method, params, "functions that read")));
        }
        for (method, params, cause) in refused {
            let refusal = ask(&client, method, params).await.unwrap_err();
            assert!(refusal.contains(cause), "{method}: {refusal}");
        }

        for (method, params) in [
            ("rpc_methods", json!([])),
            ("state_call", json!({ "name": "LedgerApi_overview", "bytes": "0x" })),
            ("archive_v1_call", json!([hash, "Core_version", "0x"])),
            ("state_getReadProof", json!([keys(1024)])),
        ] {
            ask(&client, method, params).await.unwrap();
        }
        let many = (0..200).map(|_| ask(&client, "state_call", json!(["Core_version", "0x"])));
        assert!(futures::future::join_all(many).await.iter().all(Result::is_ok));

        // The refusal names no call, so the client gives up the whole connection.
        let mut batch = BatchRequestBuilder::new();
        (0..257).for_each(|_| batch.insert("system_name", rpc_params![]).unwrap());
        assert!(client.batch_request::<Value>(batch).await.is_err());
    });

    let status = format!("--node {url} status");
    eventually("it has run for six seconds", || {
        machine.run(&status).json["finalized_block"].as_u64() > Some(12)
    });
    let log = node.log();
    assert_eq!(log.matches("Running JSON-RPC server").count(), 1, "{log}");
    for chatter in ["Imported #", "Idle (", "Pre-sealed", "Prepared block", "consensus session"] {
        assert!(!log.contains(chatter), "{log}");
    }
}

#[test]
fn one_proxied_user_s_flood_closes_only_that_user_s_connections() {
    let (machine, runtime) = (Machine::default(), Runtime::new().unwrap());
    let (_node, url) = lone_node(&machine, "--rpc-max-connections 10");
    let open = |user| runtime.block_on(connect(&url, user));
    let others = [open(Some("desk")), open(None)];
    let flood = Vec::from_iter((0..50).map(|_| open(Some("mallory"))));
    eventually("the evicted sockets close", || !flood[..42].iter().any(WsClient::is_connected));
    for client in others.iter().chain(&flood[42..]) {
        runtime.block_on(ask(client, "system_health", json!([]))).unwrap();
    }
}

/// Where a member of a development network listens.
fn address(member: &Value) -> &str {
    text(&member["url"]).split_once("://").unwrap().1
}

/// Starts a member of a development network again, once it has stopped, with `options` added.
fn restart(net: &Machine, member: &Value, name: &str, options: &[&str]) -> Service {
    eventually("it has stopped", || TcpStream::connect(address(member)).is_err());
    let mut command = Command::new(program(name));
    command.args(member["arguments"].as_array().unwrap().iter().map(text)).args(options);
    let service = Service::start(&mut command, net.path().join(format!("{name}.log")));
    eventually("it listens", || TcpStream::connect(address(member)).is_ok());
    service
}

#[test]
fn idle_connections_keep_out_neither_a_wallet_nor_a_restarted_executor() {
    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most }).unwrap();
    let (net, runtime) = (Machine::default(), Runtime::new().unwrap());
    net.run("devnet up --executors 1 --backend cpu").ok();
    net.by("issuer", "issue alice 10 EUR");
    let state: Value = serde_json::from_str(&net.read("devnet/devnet.json")).unwrap();
    let (validator, executor) = (&state["validators"][0], &state["executors"][0]);
    let idle = |count: usize| {
        Vec::from_iter((0..count).map(|_| runtime.block_on(connect(text(&validator["url"]), None))))
    };
    let a_payment_settles = || {
        let _executor = restart(&net, executor, "tacit", &[]);
        assert_eq!(net.by("alice", "pay bob 1 EUR")["status"], "settled");
    };

    kill(executor);
    let held = idle(1100);
    a_payment_settles();
    assert!(held.iter().all(WsClient::is_connected));
    drop(held);

    kill(validator);
    let _node = restart(&net, validator, "tacit-node", &["--rpc-max-connections=20"]);
    let _silent = Vec::from_iter((0..30).map(|_| TcpStream::connect(address(validator)).unwrap()));
    let _held = idle(100);
    a_payment_settles();
    assert_eq!(net.total("bob", "EUR"), "2.00");
}
