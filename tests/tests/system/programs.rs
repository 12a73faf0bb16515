//! An analyst's own program, bad input to it, and runs that go wrong.

use serde_json::json;
use tacit_client::Call;
use tacit_programs::{KeySalt, Name, Outcome, Request, RunId, blob_hash};
use tacit_protocol::Version;
use tacit_tests::*;

/// What a development network starts with.
const PROGRAMS: [&str; 8] = [
    "credit_score",
    "exposure",
    "interest",
    "invoice",
    "quote",
    "receivables",
    "statistics",
    "sum",
];
const VAT: &str = "rows up to 5
confidential net from 0 to 1000
public rate from 0 to 30%
output gross = net * (1 + rate) within 0.001
output tax = sum(net * rate) within 0.001";

fn refuse_bad_programs(machine: &Machine) {
    for (text, cause) in [
        ("confidential x from 0 to 1\noutput y = x +* 2", "line 2, column 15"),
        ("confidential x from 0 to 1\n\noutput y = (x ^ 1024) ^ 64", "too deep"),
        (&"#".repeat(70_000), "larger than 64 KiB"),
    ] {
        machine.write("bad.tacit", text);
        machine.run("program check bad.tacit").fails(2, cause);
        machine.run("--wallet alice program register bad bad.tacit").fails(2, cause);
    }
    machine.run("--wallet alice program register 2nd vat.tacit").fails(2, "starts with a letter");
    machine.run("--wallet bob program register sum vat.tacit").fails(3, "exists already");
}

fn refuse_bad_rows(machine: &Machine) {
    for (name, rows, cause) in [
        (
            "invoice",
            "price,quantity\n1,2\n3,1001",
            "line 3: quantity is outside its declared range",
        ),
        ("invoice", "price\n1", "quantity"),
        ("vat", &format!("net,rate\n{}", "1,0\n".repeat(6)), "more than 5 rows"),
        ("nothing", "amount\n1", "no program named"),
    ] {
        machine.write("bad.csv", rows);
        machine.run(&format!("--wallet bob program run {name} --input bad.csv")).fails(2, cause);
    }
}

/// Bob did not write `vat`, so its public `rate` leaves only on his word.
fn refuse_unconfirmed_public_inputs(machine: &Machine) {
    machine.write("rates.csv", "net,rate\n1,0.1");
    let refused = machine.run("--wallet bob program run vat --input rates.csv");
    refused.says("without encryption").fails_last(2, "rate");
}

fn retire(machine: &Machine) {
    machine.run("--wallet bob program retire vat").fails(3, "author");
    for _ in 0..2 {
        assert_eq!(machine.by("alice", "program retire vat")["name"], "vat");
    }
    assert_eq!(machine.run("program list").ok().as_array().unwrap().len(), PROGRAMS.len());
    machine.run("--wallet alice program run vat --input rates.csv").fails(3, "retired");
    machine.run("--wallet alice program register vat vat.tacit").fails(3, "retired");
}

#[test]
fn a_program_is_registered_run_and_read_and_bad_input_sends_nothing() {
    let machine = Machine::default();
    let network = machine.run("devnet up").ok();
    machine.write("vat.tacit", VAT);
    let checked = machine.run("program check vat.tacit").ok();
    assert_eq!([&checked["depth"], &checked["keys"]["relinearisation"]], [1, 0]);
    for _ in 0..2 {
        assert_eq!(
            machine.by("alice", "program register vat vat.tacit")["digest"],
            checked["digest"]
        );
    }
    let listed = machine.run("program list").ok();
    let names = listed.as_array().unwrap().iter().map(|program| &program["name"]);
    assert!(names.eq(PROGRAMS.into_iter().chain(["vat"])));

    let nonce = || {
        block_on(async {
            machine.client().await.next_nonce(&machine.address("bob")).await.unwrap()
        })
    };
    let before = nonce();
    refuse_bad_programs(&machine);
    refuse_bad_rows(&machine);
    refuse_unconfirmed_public_inputs(&machine);
    assert_eq!(nonce(), before);

    let phrase = machine.enrol("dana");
    machine.write("vat.csv", "\u{feff}Net;Rate\r\n100,50;0,2\r\n10;0,07\r\n");
    let result = machine.by("dana", "program run vat --input vat.csv --yes");
    assert_eq!(result["outputs"], json!({ "gross": [120.6, 10.7], "tax": [20.8] }));
    assert_eq!(machine.by("dana", "program runs")[0]["id"], result["id"]);
    let read = format!("program result {}", result["id"].as_str().unwrap());
    machine.run(&format!("--wallet bob {read}")).fails(2, "wrong key");
    assert_eq!(Machine::restored(&network, "dana", &phrase).run(&read).ok(), result);

    // Dana has given her word, and Alice registered the program.
    for reader in ["dana", "alice"] {
        machine.by(reader, "program run vat --input rates.csv");
    }
    retire(&machine);

    // Executors come back on other ports, with what they had kept.
    machine.run("devnet down").ok();
    let network = machine.run("devnet up").ok();
    assert_eq!(Machine::restored(&network, "dana", &phrase).run(&read).ok(), result);
}

/// Submits a run of `sum` as Alice, and sends a majority its `manifest` if there is one.
async fn submit_by_hand(machine: &Machine, manifest: Option<&[u8]>) -> RunId {
    let (client, keys) = (machine.client().await, machine.keys("alice"));
    let request = Request {
        version: Version::V1,
        program: Name::truncate_from(b"sum".into()),
        salt: KeySalt::default(),
        parts: vec![1].try_into().unwrap(),
        manifest: manifest.map_or([0; 32], blob_hash),
        upload_blocks: if manifest.is_some() { 120 } else { 4 },
        nonce: 0,
    };
    let (id, nonce) =
        (request.id(&keys.address()), client.next_nonce(&keys.address()).await.unwrap());
    let anchor = client.finalized().await.unwrap().block;
    let extrinsic =
        client.sign(keys.signer().unwrap(), Call::SubmitRun { request }, nonce, anchor).await;
    client.submit(&extrinsic.unwrap()).await.unwrap().unwrap();
    let Some(manifest) = manifest else { return id };
    let depots = client.best().await.unwrap().depots(keys.signer().unwrap()).await.unwrap();
    for depot in depots.into_iter().flatten().take(2) {
        while depot.lacking(id).await.unwrap().is_none() {
            client.ticks().next().await;
        }
        assert!(depot.put(id, b"not its manifest").await.is_err());
        depot.put(id, manifest).await.unwrap();
    }
    id
}

#[test]
fn runs_that_go_wrong_settle_as_errors_and_hold_up_nothing() {
    let machine = Machine::default();
    let network = machine.run("devnet up").ok();
    machine.by("issuer", "issue alice 10 EUR");
    for (manifest, outcome, cause) in [
        (None, Outcome::Missing, "did not reach a majority"),
        (Some(&b"junk"[..]), Outcome::Malformed, "not what its program takes"),
    ] {
        let id = block_on(submit_by_hand(&machine, manifest));
        eventually("the run has ended", || {
            let run =
                block_on(async { machine.client().await.finalized().await.unwrap().run(id).await });
            run.unwrap().is_some_and(|run| run.outcome == Some(outcome))
        });
        machine.run(&format!("--wallet alice program result {id}")).fails(3, cause);
        machine.run(&format!("--wallet alice pay bob 1 EUR --run {id}")).fails(3, cause);
    }

    kill(&network["executors"][0]);
    machine.write("rows.csv", &format!("amount\n{}", "0.25\n".repeat(50_000)));
    let runs = ["alice", "bob", "bob"]
        .map(|owner| machine.start(&format!("--wallet {owner} program run sum --input rows.csv")));
    assert_eq!(machine.by("alice", "pay bob 1 EUR")["status"], "settled");
    for run in runs {
        assert_eq!(Ended::of(run).ok()["outputs"]["total"], json!([12_500.0]));
    }
    assert_eq!(machine.run("status").ok()["queued_runs"], 0);

    kill(&network["executors"][1]);
    let ended = machine.run("--wallet alice --timeout 5 program run sum --input rows.csv");
    assert!(
        ended.status == Some(4) && ended.stderr.contains("did not reach a majority"),
        "{ended:?}"
    );
}
