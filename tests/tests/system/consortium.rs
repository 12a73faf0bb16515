//! A founded network: who may connect and act, and how its members change it.

use rand::rngs::OsRng;
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use sysinfo::Signal;
use tacit_circuits::{keys::KeyCache, prove, samples};
use tacit_client::{Call, Client, Keypair, Refusal};
use tacit_protocol::StatementKind;
use tacit_tests::*;
use tacit_wallet::{Action, Memo, Order, SendOptions};

/// A sound proof under the development key, but of another account on another chain.
pub fn false_registration() -> Call {
    let key = KeyCache::from_environment().load(StatementKind::Register).unwrap();
    let (statement, witness) = samples::register();
    let proof = prove(&key, &statement, &witness, &mut OsRng).unwrap();
    Call::Register { keys: statement.registration, proof }
}

pub async fn submit(client: &Client, signer: &Keypair, call: Call) -> Result<(), Refusal> {
    let anchor = client.finalized().await.unwrap().block;
    pool_answer(client, &client.sign(signer, call, 0, anchor).await.unwrap()).await
}

fn invalid(why: &str) -> Result<(), Refusal> {
    Err(Refusal::Invalid(why.into()))
}

fn the_proxy_keeps_strangers_out(net: &Consortium) {
    let status = |variables: &[_]| net.desk.run_with(variables, "status");
    status(&[("TACIT_NODE", "wss://north.example:9443")]).fails(4, "401");
    let guessed = status(&[("TACIT_NODE", "wss://desk:guess@north.example:9443")]);
    assert!(guessed.status == Some(4) && !guessed.stderr.contains("guess"), "{guessed:?}");
    let other_authority = net.file("tls/certificate.pem");
    status(&[("SSL_CERT_FILE", &other_authority)]).fails(4, "certificate");
    let rotated = block_on(async {
        net.desk.client().await.request::<Value>("author_rotateKeys", &[]).await
    });
    assert!(rotated.unwrap_err().to_string().contains("unsafe"));
}

/// West's accounts send false proofs to every node, as fast as they are answered.
fn a_flood_of_false_proofs_stops_nobody_else(net: &Consortium, load: &Load) {
    let (call, is_over) = (false_registration(), AtomicBool::new(false));
    let flooders = [1, 2, 3].map(|seed| Keypair::from_secret_key([seed; 32]).unwrap());
    let first =
        |signer| block_on(async { submit(&net.desk.client().await, signer, call.clone()).await });
    assert_eq!(first(&flooders[0]), invalid("No member sponsors this account."));
    for flooder in &flooders {
        net.sites[3]
            .machine
            .run(&format!("account sponsor {}", flooder.public_key().to_account_id()))
            .ok();
    }
    net.catches_up(0);
    assert_eq!(first(&flooders[0]), invalid("The proof does not prove its statement."));

    let flood = async |host, signer| {
        let (client, mut counts) =
            (Client::connect(&[Lab::url(host)], None).await.unwrap(), [0, 0]);
        let anchor = client.finalized().await.unwrap().block;
        while !is_over.load(Relaxed) {
            let extrinsic = client.sign(signer, call.clone(), 0, anchor).await.unwrap();
            counts[usize::from(
                pool_answer(&client, &extrinsic).await.unwrap_err() == Refusal::Busy,
            )] += 1;
        }
        counts
    };
    let streams =
        FOUNDERS.into_iter().flat_map(|host| flooders.iter().map(move |signer| (host, signer)));
    let counts: Vec<[u32; 2]> = std::thread::scope(|scope| {
        let flooding = scope.spawn(|| {
            block_on(futures::future::join_all(streams.map(|(host, signer)| flood(host, signer))))
        });
        let went_on = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            (0..2).for_each(|_| load.goes_on())
        }));
        is_over.store(true, Relaxed);
        went_on.and(flooding.join()).unwrap()
    });
    let [checked, spared] = [0, 1].map(|at| counts.iter().map(|counts| counts[at]).sum::<u32>());
    eprintln!("the flood: {checked} proofs were checked, and {spared} refused unchecked");
    assert!(counts.iter().all(|[checked, spared]| *checked > 0 && *spared > 0), "{counts:?}");
}

fn a_payee_that_rekeys_and_replays_cannot_bar_its_payer(desk: &Machine) {
    block_on(async {
        let (client, carol) = (desk.client().await, desk.wallet("carol").await);
        let (id, asset) = ("stale".parse().unwrap(), carol.asset("JPY").await.unwrap());
        let action = Action::Pay { payee: desk.address("bob"), memo: Memo::default() };
        let call_data = carol
            .prepare(&Order { id, asset, amount: 1, action }, SendOptions::default())
            .await
            .unwrap();
        let call = client.read_call(&call_data).await.unwrap().unwrap();
        let nonce = client.next_nonce(&carol.address()).await.unwrap();
        let (keys, anchor) = (desk.keys("carol"), client.finalized().await.unwrap().block);
        let payment =
            client.sign(keys.signer().unwrap(), call.clone(), nonce, anchor).await.unwrap();
        let validate = async || {
            let from_outside = [&[2][..], &payment, &client.best().await.unwrap().block.hash];
            let arguments = format!("0x{}", hex::encode(from_outside.concat()));
            let params = ["TaggedTransactionQueue_validate_transaction".into(), arguments.into()];
            client.request::<String>("state_call", &params).await.unwrap_err().to_string()
        };

        desk.by("bob", "rekey");
        let refusal = pool_answer(&client, &payment).await;
        assert_eq!(refusal, invalid("The proof does not prove its statement."));
        for _ in 0..40 {
            assert!(validate().await.contains("only the runtime's functions that read"));
            assert!(pool_answer(&client, &payment).await.is_err());
        }
        // A barred account would be told that the node is busy.
        let again = client.sign(keys.signer().unwrap(), call, nonce, anchor).await.unwrap();
        assert_eq!(pool_answer(&client, &again).await, refusal);
    });
}

fn what_is_watched_is_served(net: &Consortium) {
    let get = |page| net.lab.get(Some("north"), page);
    assert_eq!([get("9944/health/readiness").0, get("9616/health").0], [200; 2]);
    let served = get("9615/metrics").1 + &get("9616/metrics").1;
    let watched = [
        include_str!("../../../deploy/alerts.yml"),
        include_str!("../../../deploy/dashboard.json"),
    ]
    .concat();
    let words = watched.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    for name in words.filter(|word| word.starts_with("tacit_") || word.starts_with("substrate_")) {
        assert!(
            metric(&served, &[&format!("{name}{{")])
                .or(metric(&served, &[&format!("{name} ")]))
                .is_some(),
            "{name}"
        );
    }
}

fn a_member_joins(net: &mut Consortium) {
    let mut centre = Site::new(net.lab, "centre", "");
    centre.join(net.lab);
    centre.start_node("");
    centre.node.as_ref().unwrap().says("no member lists this node");
    let file = net.file("centre.json");
    for (site, status) in [(0, "open"), (1, "open")] {
        assert_eq!(
            net.sites[site].machine.run(&format!("govern add-member {file}")).ok()["status"],
            status
        );
    }
    assert_eq!(centre.finalized(net.lab), 0);
    let motion = net.desk.run("govern list").ok()[1].take();
    assert!(motion["proposal"].as_str().unwrap().contains("centre.example:30333"), "{motion}");
    net.desk.run("--wallet alice govern vote 1").fails(3, "Only a member's governor");
    assert_eq!(net.sites[2].machine.run("govern vote 1").ok()["status"], "enacted");
    net.sites[3]
        .machine
        .run(&format!("govern add-member {file}"))
        .fails(3, "has that name already");

    centre.start_executor();
    net.sites.push(centre);
    net.catches_up(4);
    for part in ["validators", "executors"] {
        pass(&net.governors([0, 1, 2, 4]), &format!("{part} {file}"));
    }
}

/// West sponsors a joint account first, though its owners bank with north.
fn a_joint_account_chooses_its_sponsor_and_a_motion_reassigns_it(net: &Consortium) {
    let ([north, west], desk) = (net.governors([0, 3]), &net.desk);
    desk.run("wallet new vault --threshold 2 --signer alice --signer bob --signer carol").ok();
    let account = desk.address("vault");
    let offer = west.run(&format!("account sponsor {account}")).ok();
    assert!(offer["status"] == "sponsored" && offer["accepted"] == false, "{offer}");
    assert_eq!(north.run(&format!("account sponsor {account}")).ok()["status"], "contested");

    desk.run("--wallet vault account consent north").fails(2, "--as OWNER");
    let [alice, carol] = ["alice", "carol"].map(|owner| {
        let part = desk.by("vault", &format!("--as {owner} account consent north"));
        part["consent"].as_str().unwrap().to_owned()
    });
    north.run(&format!("account adopt {account} {alice} {alice}")).fails(2, "are from 1");
    let adopted = north.run(&format!("account adopt {account} {alice} {carol}")).ok();
    assert!(adopted["sponsor"] == "north" && adopted["accepted"] == true, "{adopted}");

    pass(&net.governors([0, 1, 2, 4]), &format!("reassign {account} south"));
    eventually("south sponsors it", || {
        desk.run(&format!("account show {account}")).ok()["sponsor"] == "south"
    });
}

fn a_member_leaves_and_its_client_is_adopted(net: &Consortium) {
    let ([west, centre], dana) = (net.governors([3, 4]), &net.desk);
    dana.run("wallet new dana").ok();
    let account = dana.address("dana");
    west.run(&format!("account sponsor {account}")).ok();
    pass(&net.governors([0, 1, 2, 4]), "remove-member west");
    eventually("west is disconnected", || {
        net.sites[3].metric(net.lab, &["substrate_sync_peers"]) == Some(0.0)
    });

    dana.run("--wallet dana register").fails_last(3, "another member must adopt it");
    // Not from its metrics, which are up to five seconds old.
    let finalized = || west.run("status --node ws://127.0.0.1:9944").ok()["finalized_block"].take();
    let last = finalized();
    let consent =
        |member: &str| dana.by("dana", &format!("account consent {member}"))["consent"].take();
    let adopt = |consent: Value| {
        centre.run(&format!("account adopt {account} {}", consent.as_str().unwrap()))
    };
    adopt(consent("north")).fails(3, "consent is for another");
    assert_eq!(adopt(consent("centre")).ok()["sponsor"], "centre");
    dana.by("dana", "register");
    assert_eq!(finalized(), last);
}

#[test]
fn members_guard_watch_and_change_their_network_while_payments_go_on() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 4, "");
        the_proxy_keeps_strangers_out(&net);
        let load = Load::start(&net.desk);
        a_flood_of_false_proofs_stops_nobody_else(&net, &load);
        what_is_watched_is_served(&net);
        a_member_joins(&mut net);
        a_joint_account_chooses_its_sponsor_and_a_motion_reassigns_it(&net);
        a_member_leaves_and_its_client_is_adopted(&net);

        // Finality and settlement now need the newcomer.
        let Site { node, executor, .. } = &mut net.sites[1];
        for service in [node, executor].map(|service| service.as_mut().unwrap()) {
            service.signal(Signal::Term);
            assert!(service.ends().success());
        }
        load.goes_on();
        load.finish(&net.desk, 0);
        a_payee_that_rekeys_and_replays_cannot_bar_its_payer(&net.desk);
    });
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn every_kind_of_key_rotates_and_every_other_motion_takes_effect() {
    in_lab(|lab| {
        let mut net = Consortium::found(lab, 3, "");
        let (load, file) = (Load::start(&net.desk), net.file("north.json"));
        let kinds = ["validator", "node", "executor", "registrar", "governor"];
        for (kind, motion) in
            kinds.into_iter().zip(["validators", "nodes", "executors", "registrar", "governor"])
        {
            net.sites[0].machine.run(&format!("member rotate {kind} --output {file}")).ok();
            if kind == "validator" {
                net.sites[0].start_node("");
                net.catches_up(0);
            }
            pass(&net.governors([1, 2, 3]), &format!("{motion} {file}"));
            match kind {
                "node" => net.sites[0].start_node(""),
                "executor" => net.sites[0].start_executor(),
                _ => {}
            }
            net.catches_up(0);
        }
        (net.sites[1].node, net.sites[1].executor) = (None, None);
        load.goes_on();
        load.finish(&net.desk, 0);

        let (governors, desk) = (net.governors([0, 2, 3]), &net.desk);
        let pay = || desk.run("--wallet alice pay bob 1 JPY");
        let (alice, bob) = (desk.address("alice"), desk.address("bob"));
        governors[0].run(&format!("account suspend {alice}")).ok();
        pay().fails_last(3, "has suspended it");
        governors[0].run(&format!("account reinstate {alice}")).ok();
        pass(&governors, "pause");
        pay().fails_last(3, "The network is paused");
        pass(&governors, "resume");
        pass(&governors, &format!("issuer JPY {bob}"));
        desk.run("--wallet issuer issue alice 1 JPY").fails(3, "may issue");
        desk.by("bob", "issue alice 1 JPY");
        pass(&governors, "recheck off");
        pass(&governors, "quota north --accounts 4 --calls 1");
        governors[0]
            .run(&format!("account sponsor {}", governors[1].address("governor")))
            .fails(3, "as many accounts");
        assert!(pay().ok()["status"] == "settled" && desk.run("status").ok()["recheck"] == false);

        let ceremony = crate::ceremony::new_disclose_key();
        let keys = ceremony.path().join("keys").display().to_string();
        let installed = desk.run(&format!("network install-keys {keys}")).ok();
        pass(&governors, &format!("key {keys}/disclose.key"));
        let chain =
            block_on(async { desk.client().await.best().await.unwrap().overview().await.unwrap() });
        assert_eq!(
            installed[0]["id"],
            hex::encode(chain.verifying_keys[StatementKind::Disclose as usize].1)
        );

        let motion = governors[0].run("govern pause").ok()["motion"].take();
        assert_eq!(
            governors[1].run(&format!("govern vote {motion} --against")).ok()["status"],
            "open"
        );
        assert_eq!(
            governors[0].run(&format!("govern withdraw {motion}")).ok()["status"],
            "withdrawn"
        );

        let runtime = net.file("runtime.wasm");
        lab.shell(None, &format!("{} export-runtime {runtime}", program("tacit-node").display()));
        governors[0].run(&format!("govern upgrade {runtime}")).fails(3, "version");
        std::fs::write(&runtime, tacit_sandbox::relabelled_runtime(1000)).unwrap();
        pass(&governors, &format!("upgrade {runtime}"));
        let version: Value = block_on(async {
            desk.client().await.request("state_getRuntimeVersion", &[]).await.unwrap()
        });
        assert_eq!(version["specVersion"], 1000);
    });
}
