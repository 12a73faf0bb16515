//! Mutated requests to each method that a token may call.

use super::{assert_covers, mutants::Port};
use serde_json::{Value, json};
use tacit_client::depot::Blob;
use tacit_programs::RunId;
use tacit_tests::*;

/// Well-formed requests that must be refused, so that few of their mutants wait for the chain.
fn refused(link: &Value) -> Vec<(&'static str, Value)> {
    let order = json!({
        "payee": "bob", "amount": "1.00", "asset": "EUR", "every": "month", "first": "2020-01-31",
        "until": "2020-12-31", "ref": "RENT", "senders": ["carol"],
    });
    let change = json!({ "id": "rent", "amount": "2.00", "memo": "Zoë", "day": "2030-01-31" });
    let audit = json!({ "asset": "EUR", "account": "bob", "min": "1", "since": "2020-01-01" });
    vec![
        // A payment by this account cannot be returned.
        ("wallet_return", json!({ "id": "a" })),
        ("wallet_pay_request", json!({ "request": link })),
        ("wallet_list", json!({ "list": "list-99", "search": "a", "only": "new", "limit": 1 })),
        ("wallet_reject_list", json!({ "list": "list-99" })),
        ("wallet_change_scheduled", change.clone()),
        ("wallet_cancel_scheduled", json!({ "ids": ["rent"] })),
        ("wallet_add_standing_order", order),
        ("wallet_change_standing_order", change),
        ("wallet_cancel_standing_order", json!({ "id": "rent" })),
        ("wallet_audit_balances", json!({ "asset": "EUR", "as_of": "2020-01-01" })),
        ("wallet_audit_payments", audit),
        (
            "wallet_approve_holders",
            json!({ "asset": "EUR", "accounts": ["bob"], "approved": true }),
        ),
        ("wallet_require_approval", json!({ "asset": "EUR", "approval_required": true })),
    ]
}

pub fn fuzz(net: &Machine, joint: RunId) {
    let token = net.by("alice", "token add erp --daily-limit 1 EUR")["token"].take();
    let (service, token) = (Served::start(net, "alice"), text(&token));
    let cursor = service.call(token, "wallet_events", json!({ "after": "now" }))["cursor"].take();
    let order = json!({
        "id": "a", "payee": "bob", "amount": "1.00", "asset": "EUR", "ref": "INV-7", "memo": "Zoë",
    });
    // It uses up the day's limit, so that no mutant of it waits for a payment.
    service.call(token, "wallet_pay", order.clone());
    let period =
        json!({ "asset": "EUR", "format": "camt.053", "from": "2020-01-01", "to": "2999-12-31" });
    // Its one line is the payment above, so that the job has nothing to send.
    let list = "id,payee,amount,asset,ref,memo\na,bob,1.00,EUR,INV-7,Zoë\n";
    let file = json!({ "content": Blob(list.into()), "file_name": "a.csv", "rest": true });
    let job = service.call(token, "wallet_pay_file", file.clone())["job"].take();
    let link = net.by("bob", "request new 5 EUR --ref INV-8")["signed"]["link"].take();
    let invoice = json!({ "ref": "B-1", "amount": "2.50", "asset": "EUR", "due": "2030-01-31" });
    let invoices = Blob("invoice,amount,asset,due date\nB-2,3.00,EUR,2030-01-31\n".into());
    let answered = [
        ("wallet_add_request", invoice),
        ("wallet_request", json!({ "ref": "B-1", "valid_days": 3 })),
        ("wallet_requests", json!({ "status": "open", "search": "b", "limit": 1 })),
        ("wallet_remove_request", json!({ "ref": "B-1" })),
        ("wallet_import_invoices", json!({ "content": invoices, "dry_run": true })),
        ("wallet_inspect_request", json!({ "request": link })),
        ("wallet_lists", json!({ "offset": 0, "limit": 1 })),
        ("wallet_approval_record", json!({})),
        ("wallet_scheduled", json!({ "search": "bob", "offset": 0, "limit": 1 })),
        ("wallet_holders", json!({ "asset": "EUR", "approved": true })),
        ("wallet_forecast", json!({})),
        ("wallet_standing_orders", json!({})),
        ("wallet_file_job", json!({ "job": job, "offset": 0, "limit": 1 })),
        ("wallet_file_job_status", json!({ "job": job })),
        ("wallet_file_jobs", json!({})),
        ("wallet_check_file", file.clone()),
        ("wallet_file_status", file.clone()),
        ("wallet_pay_file", file),
        ("wallet_balances", json!({})),
        ("wallet_circles", json!({})),
        ("wallet_contacts", json!({ "search": "bob", "after": "a", "limit": 1 })),
        ("wallet_daily_balances", json!({ "asset": "EUR", "days": 3, "to": "2999-12-31" })),
        ("wallet_events", json!({ "after": cursor })),
        ("wallet_history", json!({ "asset": "EUR", "search": "bob 1.00", "limit": 1 })),
        ("wallet_payment", json!({ "id": "a" })),
        ("wallet_receipt", json!({ "id": "a" })),
        ("wallet_run", json!({ "id": joint.to_string() })),
        ("wallet_runs", json!({})),
        ("wallet_statement", period),
        ("wallet_time_zone", json!({})),
        ("wallet_pay", order),
        ("wallet_cancel", json!({ "id": "a" })),
    ];
    let refused = refused(&link);
    let source = include_str!("../../../../clients/service/src/methods/mod.rs");
    assert_covers(&[&answered[..], &refused].concat(), source, ".add(");
    let port = Port::at(&service.address, format!("Authorization: Bearer {token}\r\n"));
    for (method, params) in &answered {
        let answer = port.fuzz(method, params);
        assert!(answer.get("result").is_some(), "{method}: {answer}");
    }
    for (method, params) in &refused {
        let answer = port.fuzz(method, params);
        let why = answer["error"]["message"].as_str();
        assert!(why.is_some_and(|it| !it.contains("bad parameters")), "{method}: {answer}");
    }
    service.call(token, "wallet_balances", json!({}));
    assert_eq!(net.total("alice", "EUR"), "99.00");
}
