use serde_json::{Value, json};
use tacit_tests::*;

fn contacts_are_imported_whole_or_not_at_all(net: &Machine) {
    let [bob, carol] = ["bob", "carol"].map(|name| net.address(name));
    let hash = net.run("contact add Landlord bob").ok()["key"]["hash"].take();
    let table = |hash: &str| {
        format!("Name;Address;Key hash\r\nlandlord;{bob};\r\nRent;{bob};{hash}\r\nZoë;{carol};\r\n")
    };
    net.write("contacts.csv", &table(&"00".repeat(32)));
    let refused = net.run("contact import contacts.csv").says("line 3").exits(2);
    assert_eq!(column(&refused["lines"], "outcome"), json!(["unchanged", "conflict", "new"]));

    net.write("contacts.csv", &table(text(&hash)));
    let preview = net.run("contact import contacts.csv --dry-run").ok();
    assert_eq!(fields(&preview, "imported new unchanged conflicts"), json!([false, 2, 1, 0]));
    assert_eq!(column(&net.run("contact list").ok(), "name"), json!(["Landlord"]));
    assert_eq!(net.run("contact import contacts.csv").ok()["imported"], true);
    let contacts = net.run("contact list").ok();
    assert_eq!(column(&contacts, "name"), json!(["Landlord", "Rent", "Zoë"]));
    assert!(items(&contacts).iter().all(|contact| contact["key"].is_object()), "{contacts}");
}

fn the_history_is_filtered(net: &Machine) {
    let amounts =
        |filter: &str| column(&net.by("alice", &format!("history EUR {filter}")), "amount");
    assert_eq!(amounts("--party Rent"), json!(["7.00", "30.00"]));
    assert_eq!(amounts("--direction out"), json!(["5.00", "30.00"]));
    assert_eq!(amounts("--direction in --party bob --from 2020-01-01"), json!(["7.00"]));
    assert_eq!(amounts("--to 2020-01-01"), json!([]));
    net.run("--wallet alice history EUR --party nobody").fails(2, "not an address");
    net.run("--wallet alice history EUR --from 2020-02-01 --to 2020-01-31")
        .fails(2, "is after the last");
}

fn days_follow_the_time_zone(net: &Machine) {
    assert_eq!(net.run("time-zone").ok()["time_zone"], "UTC");
    net.run("time-zone EST").fails(2, "such as Europe/Berlin");
    assert_eq!(net.run("time-zone asia/kathmandu").ok()["time_zone"], "Asia/Kathmandu");
    let local = net.by("alice", "statement EUR");
    assert!(text(&local["text"]).contains("00:00:00+05:45"), "{local}");
    let in_utc = net.by("alice", "statement EUR --time-zone UTC");
    assert!(text(&in_utc["text"]).contains("time_utc"), "{in_utc}");

    let balances = column(&net.by("alice", "daily-balances EUR --days 3")["days"], "balance");
    assert_eq!([&balances[0], &balances[2], &local["closing"]], ["0.00", "72.00", "72.00"]);
}

fn a_token_reads_the_books_and_changes_nothing(net: &Machine) {
    let token = net.by("alice", "token add erp --daily-limit 1 EUR")["token"].take();
    let (service, token) = (Served::start(net, "alice"), text(&token));
    let call = |method: &str, params: Value| service.call(token, method, params);
    let names = |params: Value| column(&call("wallet_contacts", params), "name");
    assert_eq!(call("wallet_contacts", json!({})), net.run("contact list").ok());
    assert_eq!(names(json!({ "after": "Landlord", "limit": 1 })), json!(["Rent"]));
    net.run("contact remove Rent").ok();
    assert_eq!(names(json!({ "after": "Landlord", "limit": 1 })), json!(["Zoë"]));
    assert_eq!(names(json!({ "search": "zoe" })), json!(["Zoë"]));

    let sent =
        call("wallet_history", json!({ "asset": "EUR", "direction": "out", "party": "Zoë" }));
    assert_eq!(column(&sent["payments"], "amount"), json!(["5.00"]));
    let today = call("wallet_daily_balances", json!({ "asset": "EUR", "days": 1 }));
    assert_eq!(column(&today["days"], "balance"), json!(["72.00"]));
    assert_eq!(call("wallet_time_zone", json!({}))["time_zone"], "Asia/Kathmandu");
    for method in ["page_import_contacts", "page_add_contact", "page_set_time_zone"] {
        service.refuses(token, method, json!({}), -32601, "not found");
    }
}

#[test]
fn a_company_imports_its_contacts_and_reads_its_books_by_its_own_days() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    contacts_are_imported_whole_or_not_at_all(&net);
    net.by("issuer", "issue alice 100 EUR");
    net.by("alice", "pay Rent 30 EUR");
    net.by("alice", "pay Zoë 5 EUR");
    net.by("bob", "pay alice 7 EUR");
    the_history_is_filtered(&net);
    days_follow_the_time_zone(&net);
    a_token_reads_the_books_and_changes_nothing(&net);
}
