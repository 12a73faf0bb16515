//! The checks that remain when a wallet takes a false block for final, as it may on a parachain. Here the only
//! validator's key signs each forgery.

use codec::Encode;
use sp_keyring::Ed25519Keyring;
use tacit_ckks::ledger::{Full, PublicKey};
use tacit_client::{LEDGER, storage::key};
use tacit_protocol::*;
use tacit_tests::*;

#[test]
fn a_wallet_does_not_believe_a_lying_node() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.by("alice", "pay bob 1 EUR");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let honest = runtime.block_on(net.client());
    let at = runtime.block_on(honest.finalized()).unwrap();
    let forging = |changes: Changes| {
        let forgery = runtime.block_on(Forgery::new(&honest, at.block.hash, 1, changes));
        let lie = forgery.as_final(&[Ed25519Keyring::Alice]);
        runtime.block_on(LyingNode::telling(honest.clone(), lie))
    };
    let through = |node: &LyingNode, arguments| {
        net.run(&format!("--wallet alice --node {} {arguments}", node.url))
    };
    let (alice, carol) = (net.address("alice"), net.address("carol"));
    let (asset, mut euro) = runtime.block_on(at.assets()).unwrap().remove(0);

    // Under the key b = 0, the payee's part of a ciphertext is the amount in the clear.
    let (mut keys, _) = runtime.block_on(at.account_keys(&carol)).unwrap().unwrap();
    let zero = PublicKey(Full::default());
    keys.key.hash = key_hash(&zero);
    let liar = forging(vec![
        (key(LEDGER, "KeySets").blake2(carol).twox(keys.key.epoch), keys.encode()),
        (key("ZkVerifier", "LedgerKeys").identity(keys.key.hash), zero.encode()),
    ]);
    through(&liar, "pay carol 1 EUR").fails(1, "did not sign");

    let mut first = runtime.block_on(at.tenures(asset)).unwrap().remove(0);
    first.handover =
        Some(Handover { successor: carol, sealed: [0; HANDOVER_BYTES], signature: [1; 64] });
    let second = Tenure { auditor: carol, ..first.clone() };
    let tenure = |number: Epoch| key(LEDGER, "Tenures").twox(asset).twox(number);
    let liar = forging(vec![
        (tenure(0), first.encode()),
        (tenure(1), second.encode()),
        (key(LEDGER, "AuditKeys").twox(asset), KeyRef { epoch: 1, hash: second.key.hash }.encode()),
    ]);
    through(&liar, "pay bob 1 EUR").fails(1, "the last auditor did not name it");
    euro.terms.auditor = None;
    let liar = forging(vec![(key(LEDGER, "Assets").twox(asset), euro.encode())]);
    through(&liar, "pay bob 1 EUR").fails(1, "other terms for EUR");

    let spendable = CellId { owner: alice, asset, slot: Slot::Spendable };
    let (_, mut crafted) = runtime.block_on(at.cell(&spendable)).unwrap().unwrap();
    crafted.credit_public(1);
    let place = key(LEDGER, "CellCiphertexts").blake2((alice, asset, Slot::Spendable));
    let liar = forging(vec![(place, crafted.encode())]);
    through(&liar, "balance EUR").fails(1, "halted");
    net.run("--wallet alice balance EUR").fails(1, "halted");
    net.by("alice", "wallet resume");
    through(&liar, "balance EUR").fails(1, "halted");
    assert_eq!(net.total("alice", "EUR"), "99.00");

    // An honest cell that failed beside a false allowance is not barred with it.
    let holding = key(LEDGER, "Holdings").twox(asset).blake2(alice);
    let forgetful = forging(vec![(holding, Holding::default().encode())]);
    through(&forgetful, "balance EUR").fails(1, "halted");
    net.by("alice", "wallet resume");
    assert_eq!(net.total("alice", "EUR"), "99.00");

    let elsewhere = Machine::default();
    elsewhere.home().set_network(std::slice::from_ref(&liar.url), [7; 32]).unwrap();
    elsewhere.run("status").fails(2, "another network");
}
