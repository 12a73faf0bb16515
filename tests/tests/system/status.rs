use serde_json::{Value, json};
use tacit_tests::*;

#[test]
fn status_tells_when_settlement_and_finality_stop() {
    let net = Machine::default();
    let network = net.run("devnet up --validators 4 --executors 1").ok();
    let status = || net.run("status").ok();
    let warnings = |status: &Value| column(&status["warnings"], "kind");
    let active = |status: &Value| {
        items(&status["validators"]).iter().filter(|validator| validator["active"] == true).count()
    };
    eventually("all is well", || {
        let now = status();
        active(&now) == 4 && warnings(&now) == json!([])
    });
    let well = status();
    assert_eq!([&well["finality"], &well["equivocations"]], [&json!("verified"), &json!([])]);

    kill(&network["executors"][0]);
    net.by("issuer", "issue alice 1 EUR --wait paid");
    eventually("settlement has stopped", || warnings(&status()) == json!(["settlement"]));

    kill(&network["validators"][2]);
    kill(&network["validators"][3]);
    eventually("finality has stopped, for want of two validators", || {
        let now = status();
        active(&now) == 2 && warnings(&now) == json!(["finality", "settlement"])
    });
    assert!(status()["final_block_age_seconds"].as_u64().unwrap() >= 16);
    assert!(net.by("alice", "balance EUR")["block_age_seconds"].as_u64().unwrap() >= 16);
}
