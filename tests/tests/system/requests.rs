//! Asking to be paid.

use serde_json::{Value, json};
use tacit_tests::*;

fn link(request: &Value) -> String {
    text(&request["signed"]["link"]).into()
}

fn pay(net: &Machine, payer: &str, request: &str) -> Ended {
    net.run(&format!("--wallet {payer} pay --request {request} --yes"))
}

fn a_request_is_paid_once_until_its_payment_comes_back(net: &Machine) {
    let new = "request new 10 EUR --ref INV-1";
    let first = link(&net.by("bob", &format!("{new} --output one.json --qr one.svg")));
    assert!(net.read("one.svg").contains("<svg"));
    net.write("forged.json", &net.read("one.json").replace("10.00", "90.00"));
    pay(net, "alice", "forged.json").fails(2, "changed after it was signed");
    net.run("--wallet alice pay --request one.json").fails_last(2, "--yes");
    net.run(&format!("--wallet bob {new} --memo Chairs")).fails(2, "another memo");
    let corrected = link(&net.by("bob", &format!("{new} --memo Chairs --replace")));

    assert_eq!(
        fields(&pay(net, "alice", "one.json").ok(), "ref repeated"),
        json!(["INV-1", false])
    );
    assert_eq!(pay(net, "alice", &first).ok()["repeated"], true);
    pay(net, "alice", &corrected).fails(2, "another version");
    let paid = net.by("bob", "request show inv1");
    assert_eq!(fields(&paid, "status received signed"), json!(["paid", "10.00", null]));

    net.by("bob", &format!("return {}", text(&paid["payments"][0]["id"])));
    pay(net, "alice", &first).fails(2, "sent that back");
    let reopened = net.by("bob", "request show INV-1");
    assert_eq!(reopened["status"], "open");
    assert_eq!(pay(net, "alice", &link(&reopened)).ok()["repeated"], false);
}

fn an_imported_invoice_is_paid_in_two_parts(net: &Machine) {
    net.write("list.csv", "Invoice;Due;Amount\nINV-2;31.01.2020;20,00\nINV-3;;5,00\n");
    let import = || net.by("bob", "request import list.csv --asset EUR");
    assert_eq!(fields(&import(), "added unchanged"), json!([2, 0]));
    assert_eq!(fields(&import(), "added unchanged"), json!([0, 2]));
    let whole = link(&net.by("bob", "request show INV-3"));
    net.by("alice", "pay bob 2 EUR --ref inv3");
    assert_eq!(
        rows(&net.by("bob", "request list"), "ref status outstanding"),
        json!([
            ["INV-3", "part_paid", "3.00"],
            ["INV-2", "overdue", "20.00"],
            ["INV-1", "paid", "0.00"]
        ])
    );
    pay(net, "alice", &whole).fails(2, "does not count");

    let token = |options: &str| net.by("alice", &format!("token add {options}"))["token"].take();
    let (reader, payer) = (token("books"), token("erp --daily-limit 3 EUR"));
    let (reader, payer, service) = (text(&reader), text(&payer), Served::start(net, "alice"));
    let rest = json!({ "request": link(&net.by("bob", "request show INV-3")) });
    let checked = service.call(reader, "wallet_inspect_request", rest.clone());
    assert_eq!(fields(&checked, "payee_name amount received"), json!(["bob", "3.00", "2.00"]));
    service.refuses(reader, "wallet_pay_request", rest.clone(), 6, "read-only");
    service.refuses(reader, "wallet_remove_request", json!({ "ref": "A" }), 6, "read-only");
    assert_eq!(service.call(payer, "wallet_pay_request", rest)["status"], "settled");
    assert_eq!(
        column(&net.by("bob", "request list --status paid"), "ref"),
        json!(["INV-3", "INV-1"])
    );
}

fn a_delegates_signature_holds_while_it_is_one(net: &Machine) {
    net.copy_for_viewing("bob", "books");
    assert_eq!(net.by("books", "request new 1 EUR --ref INV-4")["signed"], Value::Null);
    assert_eq!(net.by("books", "--as carol request show INV-4")["signed"], Value::Null);
    net.by("bob", "delegate add carol");
    let inspect =
        format!("request inspect {}", link(&net.by("books", "--as carol request show INV-4")));
    let parties = json!([net.address("bob"), net.address("carol")]);
    assert_eq!(fields(&net.by("alice", &inspect), "payee signer"), parties);
    net.by("bob", "delegate remove carol");
    net.run(&format!("--wallet alice {inspect}")).fails(2, "cannot sign");
}

#[test]
fn requests_are_signed_paid_once_and_matched() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    a_request_is_paid_once_until_its_payment_comes_back(&net);
    an_imported_invoice_is_paid_in_two_parts(&net);
    a_delegates_signature_holds_while_it_is_one(&net);
}
