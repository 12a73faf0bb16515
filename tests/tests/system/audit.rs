//! An auditor's view of a mixed history, and what holders show to third parties.

use serde_json::{Value, json};
use std::{collections::BTreeMap, fs};
use tacit_tests::*;

/// Whole euros, in the clear.
struct Model<'a> {
    net: &'a Machine,
    auditor: &'static str,
    balances: BTreeMap<&'static str, u64>,
    /// Each payment's kind and amount.
    payments: Vec<Value>,
}

impl Model<'_> {
    /// Runs a command that moves `amount`, and has the auditor read every balance.
    #[track_caller]
    fn moves(
        &mut self,
        command: &str,
        kind: &str,
        [from, to]: [Option<&'static str>; 2],
        amount: u64,
    ) {
        self.net.run(&format!("--wallet {command}")).ok();
        from.into_iter().for_each(|from| *self.balances.get_mut(from).unwrap() -= amount);
        to.into_iter().for_each(|to| *self.balances.entry(to).or_default() += amount);
        self.payments.push(json!([kind, format!("{amount}.00")]));
        self.check();
    }

    #[track_caller]
    fn pays(&mut self, from: &'static str, to: &'static str, amount: u64, options: &str) {
        let command = format!("{from} pay {to} {amount} EUR --wait paid {options}");
        self.moves(&command, "transfer", [Some(from), Some(to)], amount);
    }

    #[track_caller]
    fn check(&self) {
        let audit = self.net.by(self.auditor, "audit balances EUR");
        let owned = |value: &Value| text(value).to_owned();
        let read = audit["accounts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (owned(&it["address"]), owned(&it["total"])));
        let modelled = self
            .balances
            .iter()
            .map(|(name, held)| (self.net.address(name).to_string(), format!("{held}.00")));
        assert_eq!(BTreeMap::from_iter(read), BTreeMap::from_iter(modelled));
        assert_eq!(audit["conserved"], true);
    }
}

fn refuses(net: &Machine, command: &str, status: i32, cause: &str) {
    net.run(&format!("--wallet {command}")).fails_last(status, cause);
}

/// Checks a copy of `file` in which the field at `path` has another `value`.
fn forged(net: &Machine, file: &str, path: &str, value: Value, check: &str) -> Ended {
    let mut json: Value =
        serde_json::from_slice(&fs::read(net.path().join(file)).unwrap()).unwrap();
    *json.pointer_mut(path).unwrap() = value;
    net.write("forged", &json.to_string());
    net.run(check)
}

/// Checks what the history and the statement of `owner` call its last payment.
#[track_caller]
fn assert_last_is(net: &Machine, owner: &str, kind: &str) {
    assert_eq!(
        fields(&net.by(owner, "history EUR")[0], "kind forced swap"),
        json!(["transfer", kind == "forced transfer", kind == "swap"])
    );
    let statement = net.by(owner, "statement EUR");
    let last_booking = text(&statement["text"]).trim_end().lines().nth_back(1).unwrap();
    assert_eq!(last_booking.split(',').nth(2), Some(&*format!("{kind:?}")));
}

fn a_freeze_and_a_forced_transfer(model: &mut Model<'_>) {
    let net = model.net;
    net.by("alice", "swap propose bob --give 1 EUR --take 1 JPY --output frozen");
    net.by("issuer", "freeze alice EUR --sending");
    for command in ["alice pay bob 1 EUR", "alice withdraw 1 EUR", "bob swap accept frozen"] {
        refuses(net, command, 3, "has frozen payments from");
    }
    // No text of a sender's earns a mark.
    model.pays("bob", "alice", 5, "--ref forced --memo case-17");
    assert_last_is(net, "alice", "transfer");

    refuses(net, "auditor force execute alice carol 72 EUR", 3, "no forced transfer");
    net.by("issuer", "force order alice carol 72 EUR --reason case-17");
    refuses(net, "issuer force execute alice carol 72 EUR", 3, "not the auditor");
    refuses(net, "auditor force execute alice bob 72 EUR", 2, "another payee or amount");
    assert_eq!(net.by("auditor", "force show alice EUR")["amount"], "72.00");
    // It takes the spendable cell and the inbox together.
    model.moves(
        "auditor force execute alice carol 72 EUR",
        "transfer",
        [Some("alice"), Some("carol")],
        72,
    );
    let balance = net.by("alice", "balance EUR");
    assert_eq!([&balance["total"], &balance["spendable"]], ["3.00", "0.00"]);
    assert_eq!(net.by("alice", "history EUR")[0]["memo"], "case-17");
    assert_last_is(net, "alice", "forced transfer");
    assert_last_is(net, "carol", "forced transfer");
    net.by("issuer", "unfreeze alice EUR");
}

fn a_rotation_with_owners_away(model: &mut Model<'_>) {
    let net = model.net;
    net.enrol("heir");
    net.by("issuer", "asset set-auditor EUR heir");
    refuses(net, "heir audit balances EUR", 3, "has not handed this wallet its secrets");
    refuses(net, "bob pay carol 1 EUR", 1, "the last auditor did not name it");
    refuses(net, "auditor audit hand-over EUR heir", 2, "audits JPY");
    net.by("auditor", "audit hand-over EUR heir --reveal-other-assets");
    model.auditor = "heir";
    model.moves("issuer issue carol 8 EUR --wait paid", "issue", [None, Some("carol")], 8);
    refuses(net, "auditor audit balances EUR", 3, "has not handed");

    // The successor forces money out of cells that are under both auditors' keys.
    net.by("issuer", "force order carol bob 75 EUR --reason case-18");
    model.moves(
        "heir force execute carol bob 75 EUR",
        "transfer",
        [Some("carol"), Some("bob")],
        75,
    );
}

fn a_rekey_and_a_swap(model: &mut Model<'_>) {
    let net = model.net;
    assert_eq!(net.by("bob", "rekey")["epoch"], 1);
    model.pays("alice", "bob", 1, "");
    net.by("carol", "swap propose bob --give 2 EUR --take 300 JPY --ref T-1 --output offer");
    refuses(net, "alice swap inspect offer", 2, "not this wallet's");
    refuses(net, "carol swap accept offer", 2, "can accept this offer");
    let offer = net.by("bob", "swap inspect offer");
    assert_eq!(
        [&offer["proposer"]["amount"], &offer["acceptor"]["amount"], &offer["status"]],
        ["2.00", "300", "open"]
    );
    model.moves("bob swap accept offer", "transfer", [Some("carol"), Some("bob")], 2);
    assert_eq!(net.by("bob", "swap accept offer")["status"], "swapped");
    assert_last_is(net, "bob", "swap");
    assert_last_is(net, "carol", "swap");
    assert_eq!([net.total("bob", "JPY"), net.total("carol", "JPY")], ["700", "300"]);
    refuses(net, "bob swap accept frozen", 3, "it is void");
}

/// Bob has nothing left but 3 EUR in public.
fn an_order_reaches_a_public_balance(model: &mut Model<'_>) {
    let net = model.net;
    net.by("issuer", "freeze bob EUR");
    net.by("issuer", "force order bob carol 4 EUR --reason case-19");
    refuses(net, "heir force execute bob carol 4 EUR", 3, "holds 3.00 EUR");
    assert_eq!(net.by("bob", "balance EUR")["public"], "3.00");
    net.by("issuer", "force cancel bob EUR");

    net.by("issuer", "force order bob carol 2 EUR --reason case-20");
    model.balances.insert("bob", 3);
    model.payments.push(json!(["deposit", "3.00"]));
    model.moves("heir force execute bob carol 2 EUR", "transfer", [Some("bob"), Some("carol")], 2);
    assert_eq!(fields(&net.by("bob", "balance EUR"), "total public"), json!(["1.00", "0.00"]));
    assert_eq!(fields(&net.by("bob", "history EUR")[1], "kind forced"), json!(["deposit", true]));
    assert!(text(&net.by("bob", "statement EUR")["text"]).contains("forced deposit"));
    assert_last_is(net, "bob", "forced transfer");
}

fn third_parties_check_receipts_and_funds(net: &Machine) {
    // Bob has rekeyed since.
    let first = net.by("bob", "history EUR").as_array().unwrap().last().unwrap().clone();
    net.by("bob", &format!("receipt export {} --output receipt", first["id"].as_str().unwrap()));
    net.by("alice", "receipt export rent --output same");
    assert_eq!(net.run("receipt check same").ok(), net.run("receipt check receipt").ok());
    let checked = net.run("receipt check receipt").ok();
    assert_eq!([&checked["amount"], &checked["ref"]], ["30.00", "=R-1"]);
    for (path, value, cause) in [
        ("/payment/amount", json!("300.00"), "another amount"),
        ("/payment/recipient", json!(net.address("carol")), "another payee"),
        ("/payment/block", json!(1), "no such payment"),
        ("/key", json!("00".repeat(32)), "does not open"),
    ] {
        forged(net, "receipt", path, value, "receipt check forged").fails(1, cause);
    }

    net.by("bob", "funds prove 50 EUR --challenge n-1 --output funds");
    assert_eq!(net.run("funds check funds --challenge n-1").ok()["amount"], "50.00");
    net.run("funds check funds --challenge n-2").fails(1, "is false");
    for (path, value) in [
        ("/funds/amount", json!("51.00")),
        ("/funds/exact", json!(true)),
        ("/funds/owner", json!(net.address("alice"))),
    ] {
        forged(net, "funds", path, value, "funds check forged --challenge n-1")
            .fails(1, "is false");
    }
    refuses(net, "bob funds prove 999 EUR --challenge n --output no", 3, "insufficient funds");
    refuses(
        net,
        "bob funds prove 50 EUR --exact --challenge n --output no",
        3,
        "exactly 103.00 EUR",
    );
    assert_eq!(
        net.by("bob", "funds prove 103 EUR --exact --challenge n --output exact")["exact"],
        true
    );
    net.run("funds check funds --challenge n-1 --max-age 0").fails(1, "seconds old");
}

#[test]
fn the_auditor_agrees_with_a_plain_model_through_every_control() {
    let net = Machine::default();
    net.run("devnet up --executors 1 --backend cpu").ok();
    let balances = [("issuer", 0)].into();
    let mut model = Model { net: &net, auditor: "auditor", balances, payments: Vec::new() };
    net.by("issuer", "issue bob 1000 JPY --wait submitted");
    model.moves("issuer issue alice 100 EUR --wait paid", "issue", [None, Some("alice")], 100);
    model.pays("alice", "bob", 30, "--id rent --ref =R-1");
    refuses(&net, "alice audit balances EUR", 3, "not the auditor");

    a_freeze_and_a_forced_transfer(&mut model);
    a_rotation_with_owners_away(&mut model);
    a_rekey_and_a_swap(&mut model);
    third_parties_check_receipts_and_funds(&net);

    model.moves("bob withdraw 3 EUR --wait paid", "withdrawal", [Some("bob"), None], 3);
    for owner in ["alice", "bob", "carol"] {
        let all = model.balances[owner];
        model.moves(
            &format!("{owner} redeem {all} EUR --wait paid"),
            "transfer",
            [Some(owner), Some("issuer")],
            all,
        );
    }
    model.moves("issuer burn 105 EUR", "burn", [Some("issuer"), None], 105);
    an_order_reaches_a_public_balance(&mut model);
    assert_eq!(net.run("asset list").ok()[0]["supply"], "3.00");

    let payments = net.by("heir", "audit payments EUR").as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(payments.iter().map(|it| json!([it["kind"], it["amount"]]))),
        model.payments
    );
    assert_eq!(
        [&payments[3]["forced"], &payments[7]["swap"], &payments[7]["ref"]],
        [&json!("case-17"), &json!(true), &json!("T-1")]
    );

    assert_eq!(fields(&payments[payments.len() - 2], "kind forced"), json!(["deposit", "case-20"]));

    let replay = net.run("audit replay").ok();
    // Seven key sets, eleven transfers, a withdrawal and a burn, and the refreshes between them.
    assert!(
        replay["proofs"].as_u64() > Some(19) && replay["settlements"].as_u64() > Some(10),
        "{replay}"
    );
    let resumed = net.run("audit replay").ok();
    assert_eq!([&resumed["first_block"], &resumed["proofs"]], [&json!(1), &replay["proofs"]]);
}
