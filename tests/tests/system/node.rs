use rand::rngs::OsRng;
use serde_json::{Value, json};
use std::{fs, process::Command};
use tacit_circuits::{keys::KeyCache, prove, samples, verifier::Claim};
use tacit_client::{Bytes, Call, Client, Refusal};
use tacit_protocol::StatementKind;
use tacit_tests::*;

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
