//! Approved holders, and an auditor's filters and exports, on the command line and in the service.

use serde_json::{Value, json};
use tacit_tests::*;

fn token(net: &Machine, wallet: &str, options: &str) -> String {
    text(&net.by(wallet, &format!("token add {options}"))["token"]).into()
}

/// Leaves two issues of 100 and 7, and transfers of 30 and 5.
fn only_approved_holders_are_paid(net: &Machine) {
    net.by("issuer", "issue alice 100 EUR --wait paid");
    net.run("--wallet alice holders require-approval EUR").fails_last(3, "act as its issuer");
    net.by("issuer", "holders approve EUR bob");
    assert_eq!(net.by("issuer", "holders require-approval EUR")["approval_required"], true);
    for command in ["alice pay carol 1 EUR", "issuer issue alice 1 EUR"] {
        net.run(&format!("--wallet {command}")).fails_last(3, "has not approved the holder");
    }
    let lacking = net.by("issuer", "holders list EUR --unapproved");
    assert_eq!(lacking["accounts"], json!([net.address("alice")]));
    assert_eq!(net.by("alice", "balance EUR")["unapproved"], true);
    net.by("alice", "pay bob 30 EUR --ref =R-1 --wait paid");
    net.by("alice", "redeem 5 EUR --wait paid");

    let (plain, officer) = (token(net, "issuer", "erp"), token(net, "issuer", "kyc --officer"));
    let service = Served::start(net, "issuer");
    let approval = json!({ "asset": "EUR", "accounts": ["carol"], "approved": true });
    service.refuses(&plain, "wallet_approve_holders", approval.clone(), 6, "--officer");
    service.call(&officer, "wallet_approve_holders", approval);
    net.by("issuer", "issue carol 7 EUR");
    net.by("issuer", "holders revoke EUR bob");
    let page = service.call(&plain, "wallet_holders", json!({ "asset": "EUR", "approved": true }));
    assert_eq!(fields(&page, "accounts next"), json!([[net.address("carol")], null]));
}

fn the_auditor_filters_and_exports(net: &Machine) {
    let audit = |options: &str| net.by("auditor", &format!("audit payments EUR {options}"));
    let all = audit("--kind transfer");
    assert_eq!(column(&all, "amount"), json!(["30.00", "5.00"]));
    assert_eq!(column(&audit("--account alice --min 5.01 --max 30"), "amount"), json!(["30.00"]));
    let day = &text(&all[1]["time"])[..10];
    assert_eq!(audit(&format!("--since {day} --max 5")), json!([all[1]]));
    assert_eq!(audit("--until 2020-01-01"), json!([]));
    let balances = net.by("auditor", &format!("audit balances EUR --as-of {day}"));
    assert_eq!(balances["conserved"], true);

    assert_eq!(audit("--kind transfer --format json --output all.json")["payments"], 2);
    assert_eq!(serde_json::from_str::<Value>(&net.read("all.json")).unwrap(), all);
    audit("--format csv --output all.csv");
    let csv = net.read("all.csv");
    assert!(csv.lines().count() == 5 && csv.contains("\"'=R-1\""), "{csv}");
    assert_eq!(net.shows("--wallet auditor audit payments EUR --format csv").trim(), csv.trim());
    for (options, cause) in [
        ("--format csv --output all.csv", "exists already"),
        ("--output new.csv", "needs --format"),
        ("--min 2 --max 1", "is above the greatest"),
        ("--kind gift", "a kind is one of"),
        ("--since 2999-01-01", "has not begun"),
    ] {
        net.run(&format!("--wallet auditor audit payments EUR {options}")).fails_last(2, cause);
    }

    let (plain, officer) = (token(net, "auditor", "erp"), token(net, "auditor", "aml --officer"));
    let service = Served::start(net, "auditor");
    let mut query = json!({ "asset": "EUR", "kind": "issue", "newest_first": true });
    service.refuses(&plain, "wallet_audit_payments", query.clone(), 6, "--officer");
    service.refuses(&plain, "wallet_audit_balances", json!({ "asset": "EUR" }), 6, "--officer");
    let mut amounts = Vec::new();
    loop {
        let page = service.call(&officer, "wallet_audit_payments", query.clone());
        amounts.extend(items(&page["payments"]).iter().map(|it| it["amount"].clone()));
        if page["next"].is_null() {
            break;
        }
        query["after"] = page["next"].clone();
    }
    assert_eq!(amounts, ["7.00", "100.00"]);
}

#[test]
fn an_issuer_approves_holders_and_the_auditor_finds_their_payments() {
    let net = Machine::default();
    net.run("devnet up --executors 1 --backend cpu").ok();
    only_approved_holders_are_paid(&net);
    the_auditor_filters_and_exports(&net);
}
