//! Payments whose node was lost as they left, and giving up on them.

use serde_json::{Value, json};
use std::sync::{Mutex, mpsc::Receiver};
use tacit_client::{Bytes, Client, Refusal};
use tacit_tests::*;
use tokio::runtime::Runtime;

/// A network, and a node of it that keeps what it is sent.
struct Lossy<'a> {
    net: &'a Machine,
    runtime: &'a Runtime,
    honest: Client,
    node: LyingNode,
    withheld: Receiver<Bytes>,
}

impl Lossy<'_> {
    /// Has Alice run `command` against that node. Returns its JSON, and the extrinsic that left.
    #[track_caller]
    fn lose(&self, command: &str) -> (Value, Bytes) {
        let options = format!("--wallet alice --node {} --timeout 1", self.node.url);
        let json = self.net.run(&format!("{options} {command}")).exits(4);
        (json, self.withheld.try_iter().last().expect("the command sent a call"))
    }

    /// What the network makes of an extrinsic that turns up late.
    fn deliver(&self, extrinsic: &Bytes) -> Result<(), Refusal> {
        self.runtime.block_on(self.honest.submit(extrinsic)).unwrap()
    }
}

fn a_cancelled_payment_can_never_be_paid(lossy: &Lossy<'_>) {
    let (net, (_, extrinsic)) = (lossy.net, lossy.lose("pay bob 3 EUR --id lost"));
    assert_eq!(net.by("alice", "payment lost")["status"], "unsent");
    net.run("--wallet alice pay bob 3 EUR").fails(2, "may still be paid");
    for _ in 0..2 {
        assert_eq!(net.by("alice", "cancel lost")["status"], "failed");
    }
    assert_eq!(lossy.deliver(&extrinsic), Err(Refusal::Taken));
    assert_eq!(net.total("bob", "EUR"), "5.00");

    let ordered_again = net.by("alice", "pay bob 3 EUR --id lost --wait paid");
    assert_eq!(ordered_again["repeated"], false);
    assert_eq!(net.total("bob", "EUR"), "8.00");
}

fn a_cancellation_that_comes_too_late_says_so(lossy: &Lossy<'_>) {
    let (net, (_, extrinsic)) = (lossy.net, lossy.lose("pay bob 4 EUR --id late"));
    assert_eq!(lossy.deliver(&extrinsic), Ok(()));
    let outcome = net.by("alice", "cancel late");
    assert!(["paid", "settled"].contains(&text(&outcome["status"])), "{outcome}");
    assert_eq!(net.total("bob", "EUR"), "12.00");
}

fn no_other_command_sends_an_unsent_payment(lossy: &Lossy<'_>) {
    let (net, _) = (lossy.net, lossy.lose("pay bob 6 EUR --id left"));
    net.by("alice", "pay carol 1 EUR --wait paid");
    assert_eq!(["bob", "carol"].map(|it| net.total(it, "EUR")), ["12.00", "1.00"]);

    let token = net.by("alice", "token add erp --daily-limit 1 EUR")["token"].take();
    let service = Served::start(net, "alice");
    let outcome = service.call(text(&token), "wallet_cancel", json!({ "id": "left" }));
    assert_eq!(outcome["status"], "failed");
}

fn a_return_that_is_given_up_without_a_node_stays_unsent(lossy: &Lossy<'_>) {
    let net = lossy.net;
    let received = net.by("bob", "pay alice 2 EUR --wait paid")["chain_id"].take();
    // Otherwise the call that is lost would be the refresh.
    net.by("alice", "refresh EUR");
    let (_, extrinsic) = lossy.lose(&format!("return {}", text(&received)));
    let history = net.by("alice", "history EUR");
    let unsent = items(&history).iter().find(|it| it["status"] == "unsent").unwrap();
    let id = text(&unsent["id"]);

    net.run(&format!("--wallet alice --node ws://127.0.0.1:1 cancel {id}")).exits(4);
    net.by("alice", "pay carol 2 EUR --wait paid");
    assert_eq!(lossy.deliver(&extrinsic), Err(Refusal::Taken));
    assert_eq!(net.by("alice", &format!("payment {id}"))["status"], "failed");
    let original = net.by("alice", &format!("payment {}", text(&received)));
    assert_eq!(fields(&original, "returned_by"), json!([null]));
    assert_eq!(["bob", "carol"].map(|it| net.total(it, "EUR")), ["10.00", "3.00"]);
}

fn a_cancellation_stops_a_command_that_is_still_connecting(lossy: &Lossy<'_>) {
    let net = lossy.net;
    let cancel =
        Mutex::new(Some(net.command("--wallet alice --node ws://127.0.0.1:1 cancel slow")));
    let cancels_first = Lie::intercept(move |_, _| {
        if let Some(mut command) = cancel.lock().unwrap().take() {
            Ended::of(command.spawn().unwrap()).exits(4);
        }
        None
    });
    let node = lossy.runtime.block_on(LyingNode::telling(lossy.honest.clone(), cancels_first));
    net.run(&format!("--wallet alice --node {} pay bob 7 EUR --id slow", node.url))
        .fails(3, "was cancelled");
}

fn a_files_lost_line_counts_as_unpaid_and_can_be_finished(lossy: &Lossy<'_>) {
    let (net, pay) = (lossy.net, "pay-file list.csv --asset EUR");
    net.write("list.csv", "payee,amount\ncarol,9\n");
    let (stopped, _) = lossy.lose(&format!("{pay} --yes"));
    for report in [stopped, net.by("alice", &format!("{pay} --dry-run"))] {
        assert_eq!(rows(&report["payments"], "status repeated"), json!([["unsent", false]]));
        assert_eq!(report["totals"][0]["unpaid"], "9.00");
    }
    let finished = net.by("alice", &format!("{pay} --yes"));
    assert_eq!(rows(&finished["payments"], "status repeated"), json!([["settled", false]]));
    assert_eq!(net.total("carol", "EUR"), "12.00");
}

#[test]
fn a_payment_that_may_still_be_paid_is_finished_or_cancelled_by_its_user_alone() {
    let (net, runtime) = (Machine::default(), Runtime::new().unwrap());
    net.run("devnet up --executors 1 --backend cpu").ok();
    net.by("issuer", "issue alice 100 EUR");
    // This refreshes, so that each call that is lost below is a payment.
    net.by("alice", "pay bob 5 EUR --wait paid");
    let honest = runtime.block_on(net.client());
    let (node, withheld) = runtime.block_on(LyingNode::withholding(honest.clone()));
    let lossy = Lossy { net: &net, runtime: &runtime, honest, node, withheld };

    a_cancelled_payment_can_never_be_paid(&lossy);
    a_cancellation_that_comes_too_late_says_so(&lossy);
    no_other_command_sends_an_unsent_payment(&lossy);
    a_return_that_is_given_up_without_a_node_stays_unsent(&lossy);
    a_cancellation_stops_a_command_that_is_still_connecting(&lossy);
    a_files_lost_line_counts_as_unpaid_and_can_be_finished(&lossy);
    assert_eq!(net.total("alice", "EUR"), "78.00");
}
