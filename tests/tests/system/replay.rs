//! What audits make of a dishonest sender, of dishonest executors, and of a node that has pruned.

use rand_chacha::ChaCha8Rng;
use serde_json::json;
use std::process::Command;
use tacit_circuits::{
    Provable,
    keys::KeyCache,
    party::{Ledger, Party},
};
use tacit_ckks::ledger::{CellCiphertext, PublicKey};
use tacit_client::{Address, Call, LEDGER, RawCall, Refusal};
use tacit_protocol::*;
use tacit_tests::*;
use tokio::runtime::Runtime;

/// A development network on which nobody has paid yet.
struct Untouched<'a>(&'a Machine);

impl Ledger<Address> for Untouched<'_> {
    fn genesis(&self) -> Hash {
        self.0.home().genesis().unwrap().unwrap()
    }

    fn now(&self) -> BlockNumber {
        1000
    }

    fn holding(&self, _: &Address, _: AssetId) -> Holding {
        Holding::default()
    }

    fn keys(&self, account: &Address) -> (KeyRef, PublicKey) {
        let name =
            self.0.home().wallets().unwrap().into_iter().find(|it| self.0.address(it) == *account);
        let key = self.0.keys(&name.unwrap()).ledger(0).unwrap().secret.public_key();
        (KeyRef { epoch: 0, hash: key_hash(&key) }, key)
    }

    fn auditor(&self, _: AssetId) -> (KeyRef, PublicKey) {
        self.keys(&self.0.address("auditor"))
    }

    fn cell(&self, _: &CellId<Address>) -> Option<CellCiphertext> {
        None
    }

    fn prove<S: Provable>(
        &self,
        statement: &S,
        witness: &S::Witness,
        rng: &mut ChaCha8Rng,
    ) -> Proof {
        tacit_circuits::prove(
            &KeyCache::from_environment().load(S::KIND).unwrap(),
            statement,
            witness,
            rng,
        )
        .unwrap()
    }
}

/// Carol's key signs a payment whose memo and note are blank.
fn a_bad_memo_is_flagged_and_a_bad_note_replaced(net: &Machine, runtime: &Runtime) {
    let (carol, bob) = (net.keys("carol"), net.address("bob"));
    let (transfer, proof) =
        Party::new(carol.address(), 1).transfer(&Untouched(net), 0, &bob, 0, None);
    runtime.block_on(async {
        let client = net.client().await;
        let (call, anchor) =
            (Call::Transfer { transfer, proof }, client.finalized().await.unwrap().block);
        let extrinsic = client.sign(carol.signer().unwrap(), call, 1, anchor).await.unwrap();
        client.submit(&extrinsic).await.unwrap().unwrap();
    });
    eventually("it is settled", || {
        net.by("auditor", "audit payments EUR")[1]["status"] == "settled"
    });
    let audit = net.run("--wallet auditor audit payments EUR");
    assert!(audit.stderr.contains("unreadable") && audit.json[1]["memo_unreadable"] == true);
    let export = format!(
        "--wallet bob receipt export {} --output no",
        audit.json[1]["id"].as_str().unwrap()
    );
    net.run(&export).fails(2, "memo is unreadable");

    net.run("--wallet carol balance EUR").fails(1, "tacit refresh");
    assert_eq!(net.by("carol", "refresh EUR")["total"], "0.00");
}

/// Has the development chain's sudo key make `call`.
async fn as_root(client: &tacit_client::Client, call: RawCall) {
    let key = subxt_signer::sr25519::dev::alice();
    let call = RawCall::wrapping("Sudo", "sudo", client.call_data(call).await.unwrap());
    let anchor = client.finalized().await.unwrap().block;
    let extrinsic = client.sign(&key, call, 0, anchor).await.unwrap();
    assert_eq!(client.submit(&extrinsic).await.unwrap(), Ok::<_, Refusal>(()));
}

#[test]
fn replay_names_the_block_in_which_a_lying_majority_minted() {
    let (net, runtime) = (Machine::default(), Runtime::new().unwrap());
    let network = net.run("devnet up --executors 1 --backend cpu").ok();
    net.by("issuer", "issue alice 100 EUR");
    let sound = net.run("audit replay").ok();
    assert_eq!([&sound["settlements"], &sound["proofs"]], [1, 5]);

    a_bad_memo_is_flagged_and_a_bad_note_replaced(&net, &runtime);

    kill(&network["executors"][0]);
    let client = runtime.block_on(net.client());
    runtime.block_on(as_root(&client, RawCall::named(LEDGER, "set_recheck", false)));
    eventually("the recheck is off", || net.run("status").ok()["recheck"] == false);
    let minting = |work: &mut Option<Work>| {
        work.iter_mut().for_each(|work| work.jobs[0].operations.push(Operation::CreditPublic(1)));
    };
    let liar = runtime.block_on(LyingNode::start(client.clone(), "LedgerApi_work", minting));
    let mut executor = net.command(&format!(
        "--home devnet/executor-0 --node {} executor --backend cpu --listen 127.0.0.1:0",
        liar.url
    ));
    let _executor = Service::start(&mut executor, net.path().join("liar.log"));
    let paid_in = net.by("issuer", "issue bob 5 EUR")["block"].as_u64().unwrap();

    let audit = net.run("--wallet auditor audit balances EUR");
    assert_eq!(
        (audit.status, &audit.json["conserved"], &audit.json["total"]),
        (Some(1), &json!(false), &json!("105.01"))
    );
    for _ in 0..2 {
        let replay = net.run("audit replay");
        let wrong = replay.json["wrong_block"].as_u64().unwrap();
        assert!(replay.status == Some(1) && wrong > paid_in, "{replay:?}");
        assert!(
            replay.stderr.contains(&format!("block {wrong} is wrong: the results of batch 2 ")),
            "{replay:?}"
        );
        let events = runtime.block_on(client.events(wrong as u32)).unwrap();
        assert!(events.iter().any(|event| event.name == "BatchClosed"));
    }

    // A node that took a false proof would still have to show its claim.
    let spoil = |claims: &mut Vec<tacit_circuits::verifier::Claim>| {
        claims.iter_mut().for_each(|it| it.proof.c = it.proof.a)
    };
    let lax = runtime.block_on(LyingNode::start(client, "EvidenceApi_claims", spoil));
    let replay = net.run(&format!("--node {} audit replay --from 1", lax.url));
    assert!(
        replay.stderr.contains("it holds a false proof") && replay.json["proofs"] == 0,
        "{replay:?}"
    );
}

#[test]
fn replay_asks_for_an_archive_where_a_node_has_pruned() {
    let machine = Machine::default();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let options = format!(
        "--dev --base-path node --state-pruning 2 --listen-addr /ip4/127.0.0.1/tcp/0 --rpc-port {port} --no-mdns --no-prometheus --no-telemetry"
    );
    let mut node = Command::new(program("tacit-node"));
    let _node = Service::start(
        node.current_dir(machine.path()).args(options.split(' ')),
        machine.path().join("node.log"),
    );
    let status = format!("--node ws://127.0.0.1:{port} status");
    eventually("it has pruned", || machine.run(&status).json["finalized_block"].as_u64() > Some(8));
    machine.run("audit replay --from 2").fails(4, "ask an archive node");
}
