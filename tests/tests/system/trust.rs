use tacit_ckks::ledger::{CellCiphertext, Full, PublicKey};
use tacit_protocol::*;
use tacit_tests::*;
use tacit_wallet::Address;

#[test]
fn a_wallet_does_not_believe_a_lying_node() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.by("alice", "pay bob 1 EUR");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let honest = runtime.block_on(net.client());
    let through = |node: &LyingNode, arguments| {
        net.run(&format!("--wallet alice --node {} {arguments}", node.url))
    };

    // Under the key b = 0, the payee's part of a ciphertext is the amount in the clear.
    let carols = key_hash(&net.keys("carol").ledger(0).unwrap().secret.public_key());
    let zero_key = move |answer: &mut Option<(AccountKeys, PublicKey)>| {
        if let Some((keys, key)) = answer.as_mut().filter(|(keys, _)| keys.key.hash == carols) {
            *key = PublicKey(Full::default());
            keys.key.hash = key_hash(key);
        }
    };
    let liar =
        runtime.block_on(LyingNode::start(honest.clone(), "LedgerApi_account_keys", zero_key));
    through(&liar, "pay carol 1 EUR").fails(1, "did not sign");

    let spy = net.address("carol");
    let own_auditor = move |tenures: &mut Vec<Tenure<Address>>| {
        let handover = Handover { successor: spy, sealed: [0; HANDOVER_BYTES], signature: [1; 64] };
        tenures[0].handover = Some(handover);
        tenures.push(Tenure { auditor: spy, ..tenures[0].clone() });
    };
    let liar =
        runtime.block_on(LyingNode::start(honest.clone(), "ControlsApi_tenures", own_auditor));
    through(&liar, "pay bob 1 EUR").fails(1, "the last auditor did not name it");
    let no_auditor = |assets: &mut Vec<(AssetId, Asset<Address>)>| assets[0].1.terms.auditor = None;
    let liar = runtime.block_on(LyingNode::start(honest.clone(), "LedgerApi_assets", no_auditor));
    through(&liar, "pay bob 1 EUR").fails(1, "other terms for EUR");

    let crafted = |answer: &mut Option<(Cell, CellCiphertext)>| {
        answer.iter_mut().for_each(|(_, cell)| cell.credit_public(1))
    };
    let liar = runtime.block_on(LyingNode::start(honest.clone(), "LedgerApi_cell", crafted));
    through(&liar, "balance EUR").fails(1, "halted");
    net.run("--wallet alice balance EUR").fails(1, "halted");
    net.by("alice", "wallet resume");
    through(&liar, "balance EUR").fails(1, "halted");
    assert_eq!(net.total("alice", "EUR"), "99.00");

    // An honest cell that failed beside a false allowance is not barred with it.
    let emptied = |holding: &mut Holding| *holding = Holding::default();
    let forgetful = runtime.block_on(LyingNode::start(honest, "LedgerApi_holding", emptied));
    through(&forgetful, "balance EUR").fails(1, "halted");
    net.by("alice", "wallet resume");
    assert_eq!(net.total("alice", "EUR"), "99.00");

    let elsewhere = Machine::default();
    elsewhere.home().set_network(std::slice::from_ref(&liar.url), [7; 32]).unwrap();
    elsewhere.run("status").fails(2, "another network");
}
