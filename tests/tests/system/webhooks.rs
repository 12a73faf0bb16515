//! What other systems get from the service: payment files within a token's limit, pain.002 and webhooks.

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
};
use tacit_client::depot::Blob;
use tacit_tests::*;

/// Takes the next message, answers it with `status`, and returns its ID and its body.
fn receive(listener: &TcpListener, status: u16) -> (String, Value) {
    let mut accepted = None;
    eventually("a message comes", || {
        accepted = listener.accept().ok();
        accepted.is_some()
    });
    let (mut socket, _) = accepted.unwrap();
    socket.set_nonblocking(false).unwrap();
    let mut reader = BufReader::new(&socket);
    let head =
        Vec::from_iter((&mut reader).lines().map(Result::unwrap).take_while(|it| !it.is_empty()));
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap();
    let mut body = vec![0; header("content-length: ").parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    write!(socket, "HTTP/1.1 {status} Stub\r\nContent-Length: 0\r\n\r\n").unwrap();
    (header("webhook-id: ").into(), serde_json::from_slice(&body).unwrap())
}

/// Takes messages until the payment of `amount` is settled.
fn receive_until(listener: &TcpListener, amount: &str) -> Vec<(String, Value)> {
    let mut messages = Vec::new();
    loop {
        let (id, body) = receive(listener, 200);
        let is_last = body["type"] == "payment.settled" && body["data"]["amount"] == amount;
        messages.push((id, body));
        if is_last {
            return messages;
        }
    }
}

fn file(lines: &str) -> Value {
    json!({ "content": Blob(format!("payee,amount,ref\n{lines}").into_bytes()), "asset": "EUR" })
}

fn a_file_is_paid_within_its_tokens_limit(net: &Machine, service: &Served) {
    let token = |options: &str| net.by("alice", &format!("token add {options}"))["token"].take();
    let (reader, payer) = (token("books"), token("erp --daily-limit 25 EUR"));
    let (reader, payer) = (text(&reader), text(&payer));
    let list = "bob,1,a\ncarol,2,b\nbob,3,c\ncarol,4,d\nbob,10,e\n";
    service.refuses(reader, "wallet_pay_file", file(list), 6, "read-only");
    service.refuses(payer, "wallet_pay_file", file("bob,20,x\ncarol,6,y"), 3, "25.00 EUR is left");

    let job = json!({ "job": service.call(payer, "wallet_pay_file", file(list))["job"] });
    eventually("the job ends", || {
        service.call(reader, "wallet_file_job", job.clone())["running"] == false
    });
    let report = service.call(reader, "wallet_file_job_status", job);
    assert_eq!(text(&report["text"]).matches("<TxSts>ACSC").count(), 5);
    service.refuses(payer, "wallet_pay_file", file("bob,5.01,z"), 3, "5.00 EUR is left");
    assert_eq!(service.call(payer, "wallet_pay_file", file(list))["paid_before"], 5);

    net.write("list.csv", &format!("payee,amount,ref\n{list}"));
    let command = "pay-file list.csv --asset EUR --dry-run --status-report";
    net.by("alice", &format!("{command} status.xml"));
    assert!(net.read("status.xml").contains("<GrpSts>ACSC</GrpSts>"));
    net.run(&format!("--wallet alice {command} list.csv")).fails(2, "would replace");
}

fn each_late_payment_is_told_once(net: &Machine, listener: &TcpListener) {
    for id in ["rent", "lease"] {
        let today = chrono::Local::now().date_naive();
        net.by(
            "alice",
            &format!("standing-order add bob 500 EUR --every month --from {today} --id {id}"),
        );
        let (_, message) = receive(listener, 200);
        assert_eq!(message["type"], "scheduled.late");
        assert_eq!(message["data"]["standing_order"], id);
        assert!(text(&message["data"]["problem"]).contains("does not cover it"), "{message}");
    }
    for id in ["rent", "lease"] {
        net.by("alice", &format!("standing-order cancel {id}"));
    }
}

#[test]
fn a_webhook_gets_every_event_in_order_through_failures_and_a_restart() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let added =
        net.by("alice", &format!("webhook add erp http://{}", listener.local_addr().unwrap()));
    let secret = text(&added["secret"]).strip_prefix("whsec_").unwrap();
    let failure = || net.by("alice", "webhook list")[0]["failure"].take();

    let service = Served::start(&net, "alice");
    net.by("alice", "pay bob 30 EUR");
    let refused = receive(&listener, 500);
    eventually("the list shows the failure", || !failure().is_null());
    assert!(net.read("serve.log").contains("the webhook erp has failed"));
    assert!(!net.read("wallets/alice/webhooks.json").contains(secret));
    drop(service);
    // A retry may have begun just before the service was killed.
    while listener.accept().is_ok() {}

    net.by("bob", "pay alice 7 EUR");
    let service = Served::start(&net, "alice");
    let messages = receive_until(&listener, "7.00");
    assert_eq!(messages[0], refused);
    let settled = messages.iter().map(|it| &it.1["data"]).filter(|it| it["status"] == "settled");
    assert!(settled.map(|payment| &payment["amount"]).eq(["30.00", "7.00"]));
    assert_eq!(failure(), Value::Null);
    each_late_payment_is_told_once(&net, &listener);

    net.by("alice", "webhook remove erp");
    a_file_is_paid_within_its_tokens_limit(&net, &service);
}
