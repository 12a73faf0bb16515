use serde_json::{Value, json};
use std::process::Command;
use tacit_tests::*;

fn sums(statement: &Value) -> String {
    let [opening, closing] = ["opening", "closing"].map(|it| statement[it].as_str().unwrap());
    format!("{opening}, {} bookings, {closing}", statement["bookings"])
}

fn a_statement_covers_no_time_that_has_not_come(net: &Machine) {
    let today = net.by("dana", "statement EUR --format camt.053");
    let (as_of, camt) = (text(&today["as_of"]), text(&today["text"]));
    assert!(as_of.starts_with(text(&today["to"])), "{today}");
    assert!(camt.contains(&format!("<ToDtTm>{}", &as_of[..19])), "{today}");
    net.run("--wallet dana statement EUR --from 2999-01-01").fails(2, "has not begun");
}

fn an_issue_is_no_debit_of_the_issuers(net: &Machine) {
    assert_eq!(sums(&net.by("issuer", "statement EUR")), "0.00, 0 bookings, 0.00");
    let history = net.shows("--wallet issuer history EUR");
    assert!(history.contains(" 100.00 ") && history.contains("issued to dana"), "{history}");
}

#[test]
fn statements_add_up_and_a_restored_wallet_rebuilds_them_from_an_archive() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    let phrase = net.enrol("dana");
    net.by("issuer", "issue dana 100 EUR");
    net.by("dana", "pay bob 30 EUR --id twice --ref old --memo =1+1<&>");
    net.by("bob", "pay dana 5 EUR");
    net.by("dana", "withdraw 10 EUR");
    net.by("dana", "deposit 4 EUR");
    let early = net.by("dana", "statement EUR --format csv");
    assert_eq!(sums(&early), "0.00, 5 bookings, 69.00");
    assert!(early["text"].as_str().unwrap().contains("'=1+1<&>"));
    let camt = net.by("dana", "statement EUR --format camt.053");
    assert!(camt["text"].as_str().unwrap().contains("=1+1&lt;&amp;&gt;"));
    a_statement_covers_no_time_that_has_not_come(&net);
    an_issue_is_no_debit_of_the_issuers(&net);
    net.run("--wallet dana statement EUR --from 01-02-03").fails(2, "as in 2027-01-31");
    net.run("--wallet dana statement EUR --from 2020-02-01 --to 2020-01-31")
        .fails(2, "is after the last");

    net.by("issuer", "issue alice 3 EUR");
    net.write("list.csv", "payee,amount,asset\ncarol,1,EUR\n");
    net.by("alice", "pay-file list.csv --yes");

    // Forty days later, the chain has forgotten all that.
    net.run("devnet down").ok();
    let found = Command::new("sh")
        .args(["-c", "ls $TACIT_CACHE/debian/usr/lib/*/faketime/libfaketimeMT.so.1"])
        .output();
    let library = String::from_utf8(found.unwrap().stdout).unwrap();
    let later =
        [("LD_PRELOAD", library.trim()), ("FAKETIME", "+40d"), ("DONT_FAKE_MONOTONIC", "1")];
    let network = net.run_with(&later, "devnet up").ok();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let client = runtime.block_on(net.client());
    let remembered = async || client.finalized().await?.activity(&net.address("dana"), 0, 0).await;
    eventually("the payments are forgotten", || runtime.block_on(remembered()).unwrap().is_empty());

    let first_kept = runtime.block_on(client.finalized()).unwrap().block.number;
    let pruned = runtime.block_on(LyingNode::pruned(client.clone(), first_kept));
    let laptop = Machine::restored(&network, "dana", &phrase);
    let on_pruned =
        |command: &str| laptop.run_with(&later, &format!("--node {} {command}", pruned.url));
    // Only an archive can tell that this ID was used, and only its user's word has it paid again.
    let reuse = format!("pay {} 9 EUR --id twice --ref new", net.address("bob"));
    Machine::restored(&network, "dana", &phrase).run_with(&later, &reuse).fails(2, "already used");
    on_pruned(&reuse).fails(2, "cannot tell");
    let paid = on_pruned(&format!("{reuse} --assume-new")).ok();
    let today = &paid["time"].as_str().unwrap()[..10];

    let history = on_pruned("history EUR");
    assert!(history.stderr.contains("up to 5 payments until"), "{history:?}");
    assert_eq!(history.ok().as_array().unwrap().len(), 1);
    on_pruned("statement EUR").fails(4, "or start the period on");
    assert_eq!(
        sums(&on_pruned(&format!("statement EUR --from {today}")).ok()),
        "69.00, 1 bookings, 60.00"
    );

    assert_eq!(sums(&laptop.run("statement EUR").ok()), "0.00, 6 bookings, 60.00");
    let until_then = format!("statement EUR --to {}", early["to"].as_str().unwrap());
    assert_eq!(sums(&on_pruned(&until_then).ok()), sums(&early));
    let rebuilt = laptop.run("history EUR").ok();
    assert_eq!(
        [&rebuilt[0]["ref"], &rebuilt[4]["ref"], &rebuilt[4]["status"]],
        ["new", "old", "settled"]
    );
    assert_eq!(sums(&net.by("bob", "statement EUR")), "0.00, 3 bookings, 34.00");

    // An old list may as well be a new month's: as it was, with a new line, or with a new date.
    let in_utc = [&later[..], &[("TZ", "UTC")]].concat();
    for list in [
        "payee,amount,asset\ncarol,1,EUR\n",
        "payee,amount,asset\ncarol,1,EUR\ncarol,2,EUR\n",
        &format!("payee,amount,asset,date\ncarol,1,EUR,{today}\n"),
    ] {
        net.write("list.csv", list);
        let report = net.run_with(&in_utc, "--wallet alice pay-file list.csv --yes").exits(2);
        let line = &report["payments"][0];
        assert_eq!(fields(line, "status undecided"), json!(["unsent", true]));
        assert_eq!(line["doubts"][0]["reason"], "same");
    }
    assert_eq!(net.total("carol", "EUR"), "1.00");
}
