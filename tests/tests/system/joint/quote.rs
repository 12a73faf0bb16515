//! A quote, from two files to its payment.

use super::{Net, join, propose_quote, run_small_quote};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tacit_programs::RunId;
use tacit_tests::*;

const ITEMS: u32 = 10_000;

fn euros(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

/// Writes a price list, and an order for most of it under the buyer's own headings. Returns their total in cents.
fn write_large_files(net: &Net) -> u64 {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let draw = |item| (item, rng.gen_range(0..=1_000_000), rng.gen_range(0..=1000));
    let mut all: Vec<(u32, u64, u64)> = (0..ITEMS).map(draw).collect();
    let prices = all.iter().map(|&(item, cents, _)| format!("SKU-{item},{}\n", euros(cents)));
    net.write("list.csv", &format!("item,price\n{}", String::from_iter(prices)));

    all.shuffle(rng);
    all.truncate(all.len() * 9 / 10);
    let order = all.iter().map(|(item, _, quantity)| format!("{quantity},Hall 2,SKU-{item}\n"));
    net.write("wanted.csv", &format!("Qty,Deliver to,Article\n{}", String::from_iter(order)));
    all.iter().map(|(_, cents, quantity)| cents * quantity).sum()
}

/// Dana agrees while Alice is away, so her service reads the result and she does not. Returns Alice's and the service's.
fn the_service_carries_the_buyer(net: &Net, id: RunId) -> [Value; 2] {
    let headings = "--column item=Article --column quantity=Qty";
    net.run(&format!("--timeout 1 {} {headings}", join("dana", id, "wanted.csv")))
        .fails_last(4, &format!("the seller alice ({}) to join", net.address("alice")));

    let token = net.by("dana", "token add desk")["token"].take();
    let (service, token) = (Served::start(net, "dana"), text(&token));
    let runs = || rows(&service.call(token, "wallet_runs", json!({})), "id role status");
    assert_eq!(runs(), json!([[id.to_string(), "buyer", "running"]]));
    let sellers = net.run(&format!("--timeout 180 {}", join("alice", id, "list.csv"))).ok();
    eventually("the service has read the result", || runs()[0][2] == "done");
    [sellers, service.call(token, "wallet_run", json!({ "id": id.to_string() }))["result"].take()]
}

/// What the payee's result and its history say of the one payment that it has had.
fn as_the_payee_sees_it(net: &Net, payee: &str, id: RunId) -> [Value; 2] {
    let owed = net.by(payee, &format!("program result {id}"))["owed"].take();
    [fields(&owed, "status paid"), rows(&net.by(payee, "history EUR"), "ref amount matches_run")]
}

fn a_large_quote_is_paid_once(net: &Net) {
    let cents = write_large_files(net);
    let (amount, total) = (euros(cents), json!({ "total": [cents as f64 / 100.0] }));
    net.enrol("dana");
    // Enough to pay twice.
    net.by("issuer", &format!("issue dana {} EUR --wait paid", euros(2 * cents)));
    let id = propose_quote(net, ["alice", "dana"]);
    for result in the_service_carries_the_buyer(net, id) {
        assert_eq!(fields(&result, "outputs rows"), json!([total, ITEMS]));
        assert_eq!(
            fields(&result["owed"], "amount asset status"),
            json!([amount, "EUR", "unpaid"])
        );
    }

    let (pay, show) = (format!("pay --run {id}"), format!("program result {id}"));
    net.run(&format!("--wallet alice {pay}")).fails(2, "does not say that this account owes");
    let restored = net.restore("dana");
    for (home, is_repeat) in [(&net.home, false), (&restored, true)] {
        home.run(&format!("--wallet dana {pay}")).fails(2, "has not shown you");
        assert_eq!(home.by("dana", &show)["outputs"], total);
        let payment = fields(&home.by("dana", &pay), "amount status repeated");
        assert_eq!(payment, json!([amount, "settled", is_repeat]));
    }
    for again in [pay, format!("pay alice {amount} EUR --run {id}")] {
        assert_eq!(net.by("dana", &again)["repeated"], true, "{again}");
    }
    assert_eq!(["alice", "dana"].map(|it| net.total(it, "EUR")), [amount.as_str(); 2]);
    assert_eq!(
        as_the_payee_sees_it(net, "alice", id),
        [json!(["paid", amount]), json!([[id.to_string(), amount, true]])]
    );
}

fn a_payment_by_hand_is_not_paid_on_top(net: &Net) {
    net.by("issuer", "issue carol 200 EUR --wait paid");
    let id = run_small_quote(net, ["bob", "carol"]);
    net.by("carol", &format!("pay bob 60 EUR --run {id} --id by-hand"));
    net.run(&format!("--wallet carol pay --run {id}")).fails(2, &format!("cites {id} already"));
    assert_eq!(net.total("carol", "EUR"), "140.00");
    assert_eq!(
        as_the_payee_sees_it(net, "bob", id),
        [json!(["differs", "60.00"]), json!([[id.to_string(), "60.00", false]])]
    );

    let rest = format!("--wallet carol pay bob 9.97 EUR --run {id}");
    net.run(&rest).ok();
    net.run(&rest.replace("9.97", "10")).fails(2, "another amount is paid");
    let received = net.by("bob", "history EUR");
    let payment = items(&received).iter().find(|it| it["amount"] == "9.97").unwrap();
    net.by("bob", &format!("return {}", text(&payment["id"])));
    net.run(&rest).fails(2, "was sent back");
}

#[test]
fn a_quote_on_ten_thousand_items_is_right_to_the_cent_and_is_paid_once() {
    let net = Net::up();
    std::thread::scope(|scope| {
        scope.spawn(|| a_payment_by_hand_is_not_paid_on_top(&net));
        a_large_quote_is_paid_once(&net);
    });
}
