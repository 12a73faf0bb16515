//! Accounts that are viewed, delegated, held jointly and backed up.

use codec::{Compact, Encode};
use serde_json::{Value, json};
use tacit_client::{RawCall, Refusal};
use tacit_protocol::Mandate;
use tacit_tests::*;

const BACKUP: [(&str, &str); 1] = [("TACIT_BACKUP_PASSPHRASE", "for the safe")];

/// What the pool makes of `call`, if Carol sends it for Alice past her wallet's own checks.
fn by_proxy(net: &Machine, call: RawCall) -> Result<(), Refusal> {
    block_on(async {
        let (client, carol) = (net.client().await, net.keys("carol"));
        let head = (0u8, net.address("alice"), None::<Mandate>).encode();
        let call = RawCall::wrapping(
            "Proxy",
            "proxy",
            [head, client.call_data(call).await.unwrap()].concat(),
        );
        let (nonce, anchor) = (
            client.next_nonce(&carol.address()).await.unwrap(),
            client.finalized().await.unwrap().block,
        );
        client
            .submit(&client.sign(carol.signer().unwrap(), call, nonce, anchor).await.unwrap())
            .await
            .unwrap()
    })
}

fn a_view_reads_and_a_delegate_pays_until_a_freeze(net: &Machine) {
    net.copy_for_viewing("alice", "books");
    assert_eq!(net.by("books", "history EUR"), net.by("alice", "history EUR"));
    assert_eq!(net.holding("books", "EUR"), net.holding("alice", "EUR"));
    for command in
        ["pay bob 1 EUR", "rekey", "wallet split --threshold 2 --shares 2", "delegate add bob"]
    {
        net.run(&format!("--wallet books {command}")).fails_last(2, "view-only");
    }

    net.run("--wallet books --as carol pay bob 1 EUR").fails_last(3, "is no delegate");
    assert_eq!(net.by("alice", "delegate add carol")[0]["mandate"], "pay");
    for _ in 0..2 {
        net.by("books", "--as carol pay bob 4 EUR --id once");
    }
    net.by("alice", "withdraw 1 EUR --id cash");
    assert_eq!(net.total("alice", "EUR"), "85.00");

    let prepared = net.by("alice", "pay bob 1 EUR --prepare");
    let bytes: tacit_client::Bytes = serde_json::from_value(prepared["call_data"].clone()).unwrap();
    let transfer = block_on(async { net.client().await.read_call(&bytes).await.unwrap().unwrap() });
    let mut spoilt = transfer.parts().2.to_vec();
    spoilt[0] ^= 1;
    let false_proof = Refusal::Invalid("The proof does not prove its statement.".into());
    assert_eq!(
        by_proxy(net, RawCall::wrapping("ConfidentialBalances", "transfer", spoilt)),
        Err(false_proof)
    );

    net.by("issuer", "freeze alice EUR");
    let public = RawCall::named(
        "Assets",
        "transfer",
        (Compact(0u32), 0u8, net.address("bob"), Compact(1u64)),
    );
    assert_eq!(by_proxy(net, public.clone()), Err(Refusal::NotAllowed));
    assert_eq!(
        by_proxy(net, transfer),
        Err(Refusal::Invalid("The issuer has frozen this account's payments.".into()))
    );
    net.by("issuer", "unfreeze alice EUR");
    assert_eq!(by_proxy(net, public), Ok(()));

    net.by("alice", "rekey");
    net.run("--wallet books balance EUR").fails(2, "new keys since");
}

/// Runs a joint account's command, which must ask for approvals. Returns the proposal's file.
fn propose(net: &Machine, command: &str) -> String {
    let ended = net.run(&format!("--wallet vault {command}"));
    assert_eq!(ended.status, Some(4), "{ended:?}");
    text(&ended.json["proposal"]).into()
}

/// Has Alice and Bob approve `file`, and returns what they were shown.
fn approve(net: &Machine, file: &str) -> Value {
    assert_eq!(net.by("vault", &format!("--as alice joint approve {file}"))["status"], "open");
    let mut last = net.by("vault", &format!("--as bob joint approve {file}"));
    assert_eq!(last["status"], "sent");
    last["summary"].take()
}

fn no_owner_of_a_joint_account_acts_alone(net: &Machine) {
    net.run("wallet new vault --threshold 2 --signer alice --signer bob --signer carol").ok();
    net.run("--wallet vault register").fails(2, "--as");
    assert_eq!(approve(net, &propose(net, "--as carol register")), "register the account");
    net.by("bob", "pay vault 9 EUR");
    let appointment = propose(net, "delegate add carol --upkeep");
    assert!(text(&approve(net, &appointment)).contains("moves no money"));
    net.run(&format!("--wallet vault --as carol joint approve {appointment}"))
        .fails(2, "so already");
    net.run("--wallet vault pay bob 6 EUR").fails(2, "needs an --id");

    // Carol's payment is a list, which needs no round for sealing or refreshing.
    let payment = "--as carol pay bob 6 EUR --id wages --ref W-1";
    let withdrawn = propose(net, payment);
    net.by("vault", &format!("--as carol joint cancel {withdrawn}"));
    let file = propose(net, payment);
    net.by("bob", "pay vault 1 EUR");
    assert_eq!(propose(net, payment), file);
    net.run(&format!("--wallet vault --as issuer joint approve {file}")).fails_last(2, "owner");
    let list = net.by("vault", "approvals list")[0]["list"].take();
    for _ in 0..2 {
        let approved =
            net.by("vault", &format!("--as carol approvals approve {} --yes", text(&list)));
        assert_eq!((&approved["status"], &approved["approvals"]), (&json!("waiting"), &json!(1)));
    }
    assert_eq!(net.total("vault", "EUR"), "10.00");
    let last = net.by("vault", &format!("--as bob joint approve {file}"));
    assert_eq!(last["status"], "sent");
    assert_eq!(last["summary"], format!("pay 6.00 EUR (ref \"W-1\") to {}", net.address("bob")));
    assert_eq!(net.by("vault", payment)["status"], "settled");
    assert_eq!(net.total("vault", "EUR"), "4.00");
    // Carol's command had a journal of its own.
    assert_eq!(net.by("vault", "history EUR")[0]["id"], "wages");
    assert!(text(&net.by("vault", "statement EUR")["text"]).contains(r#","wages","#));
    net.run(&format!("--wallet vault --as alice joint approve {file}"))
        .fails_last(3, "waits for no approval");
    let record = net.by("vault", "approvals export");
    assert!(text(&record["text"]).contains(&net.address("carol").to_string()), "{record}");
}

fn shares_and_backups_restore_a_wallet(net: &Machine, network: &Value) {
    let (other, shares) =
        (Machine::default(), net.by("alice", "wallet split --threshold 2 --shares 3"));
    let [first, third] = [0, 2].map(|at| text(&shares["shares"][at]));
    other.run_with_input(first, "wallet combine a").fails(2, "add 1 more");
    let combined = other.run_with_input(&format!("{third}\n{first}"), "wallet combine a").ok();
    assert_eq!(combined["address"], json!(net.address("alice")));

    net.run(&format!("contact add Landlord {}", net.address("bob"))).ok();
    net.run("--wallet alice wallet export safe").fails(2, "TACIT_BACKUP_PASSPHRASE");
    net.run_with(&BACKUP, "--wallet alice wallet export safe").ok();
    let file = net.path().join("safe");
    assert!(!std::fs::read_to_string(&file).unwrap().contains("Landlord"));
    let import = format!("wallet import b {}", file.display());
    other.run_with(&[("TACIT_BACKUP_PASSPHRASE", "wrong")], &import).fails(2, "wrong passphrase");
    other.run_with(&BACKUP, &import).ok();
    other.run_with(&BACKUP, &import).fails(2, "exists already");
    other.run(&format!("status --node {}", text(&network["rpc"][0]))).ok();
    // A withdrawal has no memo to carry its ID, so only a journal knows that.
    let ids = column(&other.by("b", "history EUR"), "id");
    assert!(["rent", "cash"].iter().all(|id| items(&ids).contains(&json!(id))), "{ids}");
    assert_eq!(
        other.by("b", "pay landlord 1 EUR --wait paid")["counterparty"],
        json!(net.address("bob"))
    );
    // The phrase alone reads payments from before and after the rekey.
    let history = other.by("a", "history EUR");
    assert_eq!(items(&history).len(), 5);
    assert_eq!([&history[2]["id"], &history[3]["id"]], ["once", "rent"]);
}

#[test]
fn an_account_can_be_viewed_delegated_shared_and_restored() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1 --backend cpu").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.by("alice", "pay bob 10 EUR --id rent --memo January");
    a_view_reads_and_a_delegate_pays_until_a_freeze(&net);
    no_owner_of_a_joint_account_acts_alone(&net);
    shares_and_backups_restore_a_wallet(&net, &network);
}
