use serde_json::{Value, json};
use std::fs::{self, File};
use tacit_tests::*;

fn token(net: &Machine, options: &str) -> String {
    net.by("alice", &format!("token add {options}"))["token"].as_str().unwrap().into()
}

fn order(id: &str, amount: &str) -> Value {
    json!({ "id": id, "payee": "bob", "amount": amount, "asset": "EUR" })
}

/// `payer` has spent its daily limit.
fn a_lost_journal_is_rebuilt_and_the_limit_holds(net: &Machine, payer: &str) {
    let history = || rows(&net.by("alice", "history EUR"), "id chain_id amount status time");
    let limit_holds = || {
        let service = Served::start(net, "alice");
        service.refuses(payer, "wallet_pay", order("f", "0.01"), 3, "0.00 EUR is left");
        assert_eq!(service.call(payer, "wallet_pay", order("e", "5"))["repeated"], true);
    };
    let files = fs::read_dir(net.path().join("wallets/alice")).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    let journal = paths.find(|path| path.extension().is_some_and(|it| it == "sqlite")).unwrap();
    let truncate = |bytes| File::options().write(true).open(&journal).unwrap().set_len(bytes);

    let before = history();
    truncate(5000).unwrap();
    let name = journal.file_name().unwrap().to_str().unwrap();
    net.run("--wallet alice history EUR").says(name).fails(1, "tacit wallet rebuild");
    let rebuilt = net.by("alice", "wallet rebuild");
    assert_eq!(rebuilt["address"], json!(net.address("alice")));
    assert_eq!(fs::metadata(text(&rebuilt["set_aside"])).unwrap().len(), 5000);
    assert_eq!(history(), before);
    limit_holds();

    // SQLite takes an empty file for a new database.
    truncate(0).unwrap();
    limit_holds();
}

#[test]
fn a_token_reads_or_pays_within_its_limit_and_no_page_gets_in() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    let (reader, payer) = (token(&net, "books"), token(&net, "erp --daily-limit 25 eur"));
    let mut service = Served::start(&net, "alice");

    let status = |headers: &str| service.ask(headers, "wallet_balances", &json!({})).0;
    let sound = service.headers(&reader);
    assert_eq!(status(&sound), 200);
    assert_eq!([status(&service.headers("")), status(&service.headers(&reader[1..]))], [401; 2]);
    assert_eq!(status(&sound.replace("127.0.0.1", "wallet.example")), 403);
    assert_eq!(status(&format!("{sound}\r\nOrigin: http://{}", service.address)), 403);
    service.refuses(&payer, "page_lock", json!({}), -32601, "not found");
    service.refuses(&reader, "wallet_pay", order("a", "1"), 6, "read-only");
    let with = |field: &str, value: Value| {
        let mut order = order("a", "1");
        order[field] = value;
        order
    };
    service.refuses(&payer, "wallet_pay", with("asset", json!("JPY")), 6, "may not pay JPY");
    service.refuses(&payer, "wallet_pay", with("amount", json!(1.1)), 2, "expected a string");
    service.refuses(&payer, "wallet_pay", with("reference", json!("x")), 2, "unknown field");
    service.refuses(&payer, "wallet_pay", with("payer", json!(net.address("bob"))), 5, "locked");

    // One caller hangs up, two race, and the command line pays the same ID and another.
    drop(service.send(&service.headers(&payer), "wallet_pay", &order("a", "10")));
    std::thread::scope(|threads| {
        for _ in 0..2 {
            threads.spawn(|| {
                assert_eq!(
                    service.call(&payer, "wallet_pay", order("a", "10"))["status"],
                    "settled"
                )
            });
        }
        net.by("alice", "pay bob 40 EUR --id owner");
    });
    assert_eq!(net.by("alice", "pay bob 10 EUR --id a")["status"], "settled");
    service.refuses(&payer, "wallet_pay", order("a", "11"), 2, "already used");

    let answers = std::thread::scope(|threads| {
        let (service, headers) = (&service, service.headers(&payer));
        let pay = |id| {
            let headers = headers.clone();
            threads.spawn(move || service.ask(&headers, "wallet_pay", &order(id, "10")).1)
        };
        ["b", "c", "d"].map(pay).map(|thread| thread.join().unwrap())
    });
    assert_eq!(
        answers.iter().filter(|answer| answer["error"]["code"] == 3).count(),
        2,
        "{answers:?}"
    );
    service = Served::start(&net, "alice");
    service.refuses(&payer, "wallet_pay", order("e", "5.01"), 3, "5.00 EUR is left");
    service.call(&payer, "wallet_pay", order("e", "5"));
    assert_eq!(service.call(&reader, "wallet_balances", json!([]))[0]["total"], "35.00");
    assert_eq!(service.call(&payer, "wallet_pay", order("e", "5"))["repeated"], true);
    service.refuses(&payer, "wallet_cancel", json!({ "id": "f" }), 8, "no payment");

    drop(service);
    a_lost_journal_is_rebuilt_and_the_limit_holds(&net, &payer);
    service = Served::start(&net, "alice");

    net.by("alice", "token remove erp");
    assert_eq!(service.ask(&service.headers(&payer), "wallet_pay", &order("a", "10")).0, 401);
}

/// A statement closes at the last final block, which moves on between two requests.
fn without_closing_time(statement: &Value) -> [&str; 2] {
    let (earlier, closing) = text(&statement["text"]).trim_end().rsplit_once('\n').unwrap();
    [earlier, closing.splitn(3, ',').nth(2).unwrap()]
}

#[test]
fn the_feed_resumes_after_a_crash_without_gaps_or_repeats() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    let (reader, mut service) = (token(&net, "books"), Served::start(&net, "alice"));
    let (mut cursor, mut seen) = (
        service.call(&reader, "wallet_events", json!({ "after": "now" }))["cursor"].take(),
        Vec::new(),
    );
    let mut follow_until_settled = |service: &Served, amount: &str| {
        let is_there = |event: &Value| {
            event["payment"]["amount"] == amount && event["payment"]["status"] == "settled"
        };
        eventually("the feed has it", || {
            let mut page = service.call(
                &reader,
                "wallet_events",
                json!({ "after": cursor, "wait_seconds": 5 }),
            );
            cursor = page["cursor"].take();
            seen.extend(page["events"].as_array().unwrap().clone());
            seen.iter().any(is_there)
        });
    };

    let issue = net.start("--wallet issuer issue alice 100 EUR");
    follow_until_settled(&service, "100.00");
    Ended::of(issue).ok();
    drop(service);
    net.by("alice", "pay bob 30 EUR --memo Coffee");
    net.by("bob", "pay alice 7 EUR");
    service = Served::start(&net, "alice");
    follow_until_settled(&service, "7.00");

    assert_eq!(service.call(&reader, "wallet_events", json!({}))["events"], json!(seen));
    let settled = seen.iter().map(|event| &event["payment"]).filter(|it| it["status"] == "settled");
    assert!(settled.map(|payment| &payment["amount"]).eq(["100.00", "30.00", "7.00"]));
    service.refuses(
        &reader,
        "wallet_events",
        json!({ "after": "1-0011223344556677" }),
        2,
        "another journal's",
    );

    let first = service.call(&reader, "wallet_history", json!({ "asset": "EUR", "limit": 2 }));
    let rest =
        service.call(&reader, "wallet_history", json!({ "asset": "EUR", "before": first["next"] }));
    assert_eq!(
        [&first["payments"][1]["amount"], &rest["payments"][0]["amount"]],
        ["30.00", "100.00"]
    );
    assert_eq!(rest["next"], Value::Null);
    let found =
        service.call(&reader, "wallet_history", json!({ "asset": "EUR", "search": "BOB coff" }));
    assert_eq!(found["payments"], json!([first["payments"][1]]));
    let statement =
        service.call(&reader, "wallet_statement", json!({ "asset": "EUR", "format": "csv" }));
    let printed = net.by("alice", "statement EUR");
    assert_eq!(without_closing_time(&statement), without_closing_time(&printed));
    let receipt =
        service.call(&reader, "wallet_receipt", json!({ "id": first["payments"][0]["id"] }));
    net.write("receipt.json", receipt["text"].as_str().unwrap());
    assert_eq!(net.run("receipt check receipt.json").ok()["amount"], "7.00");
}
