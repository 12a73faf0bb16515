use serde_json::Value;
use std::process::Command;
use tacit_tests::*;

fn sums(statement: &Value) -> String {
    let [opening, closing] = ["opening", "closing"].map(|it| statement[it].as_str().unwrap());
    format!("{opening}, {} bookings, {closing}", statement["bookings"])
}

#[test]
fn statements_add_up_and_a_restored_wallet_rebuilds_them_from_an_archive() {
    let (_turn, net) = (take_turn(), Machine::default());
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
    assert_eq!(sums(&net.by("issuer", "statement EUR")), "0.00, 0 bookings, 0.00");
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
    let paid = laptop
        .run_with(&later, &format!("pay {} 9 EUR --id twice --ref new", net.address("bob")))
        .ok();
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

    // An old list with a new line may as well be a new month's.
    net.write("list.csv", "payee,amount,asset\ncarol,1,EUR\ncarol,2,EUR\n");
    let grown = net.run_with(&later, "--wallet alice pay-file list.csv --yes");
    assert!(grown.stderr.contains("if this is a new list"), "{grown:?}");
    assert_eq!((grown.status, net.total("carol", "EUR")), (Some(2), "1.00".into()));
    net.write("list.csv", &format!("payee,amount,asset,date\ncarol,1,EUR,{today}\n"));
    let in_utc = [&later[..], &[("TZ", "UTC")]].concat();
    let due_again = net.run_with(&in_utc, "--wallet alice pay-file list.csv --yes");
    assert!(due_again.stderr.contains("before this line's execution date"), "{due_again:?}");
    assert_eq!(due_again.status, Some(2));
}
