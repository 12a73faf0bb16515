//! Programs, proposals, files and messages that are refused.

use super::{EXECUTORS, Net, join, post_keys, propose_quote};
use serde_json::json;
use tacit_programs::{
    RunId,
    joint::{CAUTIONS, Objection, Round},
};
use tacit_tests::*;

const QUOTE: &str = include_str!("../../../../examples/programs/quote.tacit");

fn a_program_is_checked_registered_and_retired(net: &Net) {
    net.write("tender.tacit", QUOTE);
    let checked = net.run("program check tender.tacit").ok();
    assert_eq!(
        rows(&checked["joint"]["roles"], "name columns"),
        json!([["seller", ["item", "price"]], ["buyer", ["item", "quantity"]]])
    );
    let shown = net.shows("program check tender.tacit");
    for words in ["As buyer:", "You learn total", "The seller learns the same of total."] {
        assert!(shown.contains(words), "{shown}");
    }
    net.write("bad.tacit", &QUOTE.replace("for seller, buyer", "for seller, broker"));
    net.run("program check bad.tacit").fails(2, "line 13");

    let by = |wallet: &str, rest: &str| net.run(&format!("--wallet {wallet} program {rest}"));
    let is_listed =
        || items(&column(&net.run("program list").ok(), "name")).contains(&json!("tender"));
    for _ in 0..2 {
        assert_eq!(by("auditor", "register tender tender.tacit").ok()["digest"], checked["digest"]);
    }
    assert!(is_listed());
    by("auditor", "register sum tender.tacit").fails(3, "exists already");
    for (rest, cause) in [
        ("run tender --input order.csv", "is a joint program"),
        ("propose sum --party seller=alice buyer=bob", "has no roles"),
        ("propose tender --party seller=alice broker=bob", "no role \"broker\""),
        ("propose tender --party seller=alice", "the role buyer takes one party"),
        ("propose tender --party seller=alice buyer=alice", "named twice"),
    ] {
        by("auditor", rest).fails(2, cause);
    }

    by("issuer", "retire tender").fails(3, "author");
    assert_eq!(by("auditor", "retire tender").ok()["name"], "tender");
    assert!(!is_listed());
    by("auditor", "propose tender --party seller=alice buyer=bob").fails(3, "retired");
}

fn refuse_file(net: &Net, id: RunId, rows: &str, cause: &str) {
    net.write("bad.csv", rows);
    net.run(&join("bob", id, "bad.csv")).fails(2, &format!("bad.csv: {cause}"));
}

fn the_terms_are_shown_and_not_agreed_to(net: &Net, id: RunId) {
    let asked = net.run(&format!("--wallet bob program join {id} --input order.csv"));
    let parties = ["alice", "bob"].map(|it| net.address(it).to_string());
    let terms = QUOTE.lines().chain(parties.iter().map(String::as_str)).chain(CAUTIONS);
    let asked = terms.fold(asked, Ended::says).says("You learn total");
    asked.says("The buyer owes total to the seller").fails_last(2, "nothing was sent");
}

fn a_buyer_sends_nothing_and_declines(net: &Net) {
    let (id, bob) = (propose_quote(net, ["alice", "bob"]), net.address("bob"));
    let nonce = || net.runtime.block_on(net.client.next_nonce(&bob)).unwrap();
    let before = nonce();
    for (rows, cause) in [
        ("item,quantity\nbolt,1\nnut,1001", "line 3: quantity is outside its declared range"),
        ("item,quantity\nbolt,1\nnut,2\nbolt,3", "line 4: this item is on line 2 too"),
        ("item,quantity\nbolt,1\nnut,some", "line 3, column \"quantity\""),
        ("item,amount\nbolt,1", "there is no column \"quantity\""),
    ] {
        refuse_file(net, id, rows, cause);
    }
    net.run(&join("carol", id, "order.csv")).fails(2, "no party");

    // A seller makes its keys only once the catalogue is final and uploaded.
    let seller = net.start(&format!("--timeout 180 {}", join("alice", id, "prices.csv")));
    eventually("the seller has posted its keys", || {
        net.joint_run(id).post(Round::Keys, 0).is_some()
    });
    refuse_file(
        net,
        id,
        "item,quantity\nbolt,1\nscrew,2",
        "line 3: this item is not in the catalogue",
    );
    the_terms_are_shown_and_not_agreed_to(net, id);
    let listed = net.by("bob", "program runs");
    assert_eq!(rows(&column(&listed, "joint"), "id status"), json!([[id.to_string(), "invited"]]));
    assert_eq!(nonce(), before);
    assert!(net.stored(EXECUTORS, bob).is_empty());

    assert_eq!(net.by("bob", &format!("program decline {id}"))["status"], "failed");
    let why = format!("the buyer bob ({bob}) declined it");
    Ended::of(seller).fails_last(3, &why);
    net.run(&join("bob", id, "order.csv")).fails(3, &why);
    net.run(&format!("--wallet bob pay --run {id}")).fails(3, &why);
}

fn a_malformed_message_names_its_sender(net: &Net) {
    let (id, keys) = (propose_quote(net, ["carol", "issuer"]), net.keys("issuer"));
    net.runtime.block_on(async {
        let (post, message) = post_keys(net, "issuer", id, b"no key shares").await;
        let depots = net.client.best().await.unwrap().depots(keys.signer().unwrap()).await.unwrap();
        for depot in depots.into_iter().flatten() {
            while depot.lacking_of_message(id, &post).await.unwrap().is_none() {
                net.client.ticks().next().await;
            }
            for (_, blob) in &message.blobs {
                depot.put_of_message(id, &post, blob).await.unwrap();
            }
        }
    });

    let why = format!("the buyer issuer ({}) sent malformed key shares", keys.address());
    net.run(&join("carol", id, "prices.csv")).fails_last(3, &why);
    let (run, objection) =
        (net.joint_run(id), Objection::Malformed { party: 1, round: Round::Keys });
    assert_eq!(run.ending, Some((net.address("carol"), objection)));
    assert_eq!(run.lacking(Round::Inputs), [0, 1]);
    let shown = net.by("issuer", &format!("program show {id}"));
    assert!(shown["status"] == "failed" && text(&shown["detail"]).contains(&why), "{shown}");
}

#[test]
fn a_bad_file_sends_nothing_and_a_refusal_or_a_malformed_message_ends_the_run() {
    let net = Net::up();
    std::thread::scope(|scope| {
        scope.spawn(|| a_program_is_checked_registered_and_retired(&net));
        scope.spawn(|| a_malformed_message_names_its_sender(&net));
        a_buyer_sends_nothing_and_declines(&net);
    });
}
