use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    time::Duration,
};
use tacit_tests::*;

/// Why each line of a report is in doubt, if it is.
pub fn reasons(report: &Value) -> Value {
    items(&report["payments"]).iter().map(|line| line["doubts"][0]["reason"].clone()).collect()
}

/// Kills a payroll of `count` lines three times, saves it anew, and checks that each line is paid once.
fn pay_a_payroll(count: usize) {
    let euros = |cents: usize| format!("{}.{:02}", cents / 100, cents % 100);
    let sum = |first, step| euros((first..=count).step_by(step).map(|n| 100 * n + 25).sum());
    let (total, shares) = (sum(1, 1), [sum(2, 2), sum(1, 2)]);
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    // Exactly the sum, so that a line which is paid twice would leave another unpaid.
    net.by("issuer", &format!("issue alice {total} EUR"));
    let lines = || (1..=count).map(|number| (["bob", "carol"][number % 2], number));
    let clean = String::from_iter(lines().map(|(payee, n)| format!("{payee},{n}.25,{n:04}\n")));
    let resaved =
        lines().rev().map(|(payee, n)| format!("{} ;{n},25 €;{n}\r\n", payee.to_uppercase()));
    net.write("0.csv", &format!("payee,amount,ref\n{clean}"));
    net.write(
        "1.csv",
        &format!("\u{feff}Payroll\r\n\r\nPayee;Amount;Ref\r\n{}", String::from_iter(resaved)),
    );

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(8);
    for round in 0..3 {
        let mut doomed =
            net.start(&format!("--wallet alice pay-file {}.csv --asset EUR --yes", round % 2));
        let progress = BufReader::new(doomed.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut sent = progress.filter(|line| line.ends_with(": submitted"));
        assert!(sent.nth(rng.gen_range(0..count / 6)).is_some());
        std::thread::sleep(Duration::from_millis(rng.gen_range(0..600)));
        doomed.kill().unwrap();
        assert!(!doomed.wait().unwrap().success());
    }
    let [last, retry] = ["1.csv", "0.csv"]
        .map(|file| net.by("alice", &format!("pay-file {file} --asset EUR --yes")));
    assert_eq!(items(&column(&last["payments"], "status")), vec!["settled"; count]);
    assert_eq!(rows(&retry["payments"], "status repeated"), json!(vec![("settled", true); count]));

    let received = ["bob", "carol"].map(|payee| net.by(payee, "history EUR"));
    let amounts = Vec::from_iter(received.iter().flat_map(items).map(|it| text(&it["amount"])));
    assert_eq!((amounts.len(), BTreeSet::from_iter(&amounts).len()), (count, count));
    assert_eq!(
        ["alice", "bob", "carol"].map(|it| net.total(it, "EUR")),
        ["0.00", &shares[0], &shares[1]]
    );
}

#[test]
fn a_payroll_that_is_killed_three_times_and_saved_anew_pays_each_line_once() {
    pay_a_payroll(400);
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn a_payroll_of_10_000_lines_that_is_killed_three_times_pays_each_line_once() {
    pay_a_payroll(10_000);
}

#[test]
fn a_file_is_checked_whole_and_paid_again_only_on_purpose() {
    let net = Machine::default();
    let network = net.run("devnet up --executors 1").ok();
    let (phrase, bob) = (net.enrol("dana"), net.address("bob"));
    net.run("wallet new stranger").ok();
    net.by("issuer", "issue dana 100 EUR");
    net.by("dana", "pay bob 1 EUR --id taken");
    net.by("issuer", "freeze carol EUR --receiving");
    let pay = |options: &str| net.run(&format!("--wallet dana pay-file list.csv {options}"));

    let lines = [
        ("bob,1.50,EUR,a", ""),
        ("nobody,1.50,EUR,", "unknown payee"),
        ("bob,1.2345,EUR,", "EUR has 2 decimals"),
        ("bob,1.50,CHF,", "no asset named"),
        ("bob,2.50,EUR,a", "line 2 has the ID"),
        ("bob,3.50,EUR,taken", "already used"),
        ("dana,1.50,EUR,", "this wallet itself"),
        ("stranger,1.50,EUR,", "not registered"),
        ("carol,1.50,EUR,", "frozen payments to"),
        ("bob,95.50,EUR,", "insufficient funds"),
    ];
    net.write("list.csv", &format!("payee,amount,asset,id\n{}", lines.map(|it| it.0).join("\n")));
    for options in ["--dry-run", "--yes"] {
        let report = pay(options).exits(2);
        assert_eq!(items(&column(&report["payments"], "status")), ["unsent"; 10]);
        let problems = items(&report["problems"]);
        assert_eq!(problems.len(), 9, "{problems:#?}");
        for ((problem, (_, cause)), line) in problems.iter().zip(&lines[1..]).zip(3..) {
            assert!(
                problem["line"] == line && problem["message"].as_str().unwrap().contains(cause),
                "{problem}"
            );
        }
    }
    net.write("list.csv", "payee,amount,asset\nbob,100,EUR\n");
    assert_eq!(pay("--yes").status, Some(3));

    let twins =
        format!("payee,amount,asset,memo\n{bob},10,EUR,rent\n{bob},10,EUR,rent\nTotal,20,EUR,\n");
    net.write("list.csv", &twins);
    net.run_with_input("no\n", "--wallet dana pay-file list.csv").fails_last(2, "nothing was sent");
    assert_eq!(net.total("dana", "EUR"), "99.00");
    let first = net.run_with_input("yes\n", "--wallet dana pay-file list.csv");
    assert!(first.stderr.contains("line 3: it is the same as line 2"), "{first:?}");
    assert_eq!(column(&first.ok()["payments"], "status"), json!(["settled", "settled"]));

    let laptop = Machine::restored(&network, "dana", &phrase);
    laptop.write("list.csv", &twins);
    let repeat = laptop.run("pay-file list.csv --yes").ok();
    assert_eq!(column(&repeat["payments"], "repeated"), json!([true, true]));
    assert_eq!(net.total("dana", "EUR"), "79.00");
    for _ in 0..2 {
        pay("--yes --again 2027-01").ok();
        assert_eq!(net.total("dana", "EUR"), "59.00");
    }
    net.write("list.csv", &twins.replace("Total,20,EUR,", "bob,4,EUR,rent"));
    assert_eq!(reasons(&pay("--dry-run").exits(2)), json!(["same", "same", null]));
    net.write("list.csv", &twins.replace("rent", "lease"));
    assert_eq!(reasons(&pay("--dry-run").exits(2)), json!(["amount", "amount"]));

    // What a spreadsheet does to an ID and to a date.
    let list =
        |id, month| format!("payee,amount,asset,id,ref\nbob,2,EUR,{id},\nbob,3,EUR,,{month}\n");
    net.write("list.csv", &list("00417", "2027-01"));
    pay("--yes --wait submitted").ok();
    net.write("list.csv", &list("417", "Jan-27"));
    assert_eq!(reasons(&pay("--yes").exits(2))[1], "amount");
    net.write("list.csv", &list("417", "2027-01"));
    pay("--yes").ok();
    assert_eq!(net.by("dana", "pay bob 2 EUR --id 0417")["status"], "settled");
    assert_eq!(net.total("dana", "EUR"), "54.00");
    net.by("dana", "pay bob 2 EUR --id 2027-01");
    net.write("list.csv", &list("Jan-27", "2027-01"));
    assert_eq!(pay("--yes").exits(2)["payments"][0]["undecided"], true);
    assert_eq!(net.total("dana", "EUR"), "52.00");
}

#[test]
fn an_iban_leads_to_a_contact_with_a_pinned_key_and_a_payment_goes_back_once() {
    let net = Machine::default();
    net.run("devnet up --executors 1").ok();
    net.by("issuer", "issue alice 100 EUR");
    net.write(
        "order.xml",
        r#"<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.001.001.09"><CstmrCdtTrfInitn>
        <GrpHdr><MsgId>1</MsgId><NbOfTxs>1</NbOfTxs><CtrlSum>12.50</CtrlSum></GrpHdr>
        <PmtInf><PmtMtd>TRF</PmtMtd><ReqdExctnDt><Dt>2020-01-01</Dt></ReqdExctnDt><CdtTrfTxInf>
        <PmtId><EndToEndId>INV-7</EndToEndId></PmtId><Amt><InstdAmt Ccy="EUR">12.50</InstdAmt></Amt>
        <Cdtr><Nm>Supplier</Nm></Cdtr><CdtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></CdtrAcct>
        </CdtTrfTxInf></PmtInf></CstmrCdtTrfInitn></Document>"#,
    );
    let pay = || net.run("--wallet alice pay-file order.xml --yes");
    pay().says(r#"line 3: transfer 1 to "Supplier": no contact has the IBAN"#).exits(2);

    let add = format!("contact add supplier {} --iban de89370400440532013000", net.address("bob"));
    net.run(&format!("{add} --key-hash 00")).fails(1, "no key with that hash");
    let pinned = net.run(&add).ok()["key"]["hash"].take();
    let book = std::fs::read_to_string(net.path().join("contacts.json")).unwrap();
    net.write("contacts.json", &book.replace(pinned.as_str().unwrap(), &"00".repeat(32)));
    pay().fails_last(1, "another key for");
    net.write("contacts.json", &book);
    net.by("bob", "rekey");
    assert_eq!(pay().ok()["payments"][0]["status"], "settled");
    assert_eq!(net.run("contact list").ok()[0]["key"]["epoch"], 1);

    let id = net.by("bob", "history EUR")[0]["id"].as_str().unwrap().to_owned();
    net.run(&format!("--wallet alice return {id}")).fails(2, "that this wallet received");
    net.by("issuer", "issue bob 50 EUR");
    let [back, again] = [(); 2].map(|()| net.by("bob", &format!("return {id}")));
    for (payment, repeated) in [(&back, false), (&again, true)] {
        assert_eq!(
            fields(payment, "amount ref status return_of repeated"),
            json!(["12.50", "INV-7", "settled", id, repeated])
        );
    }
    for owner in ["alice", "bob"] {
        assert_eq!(net.by(owner, "history EUR")[0]["return_of"], id);
        assert_eq!(net.by(owner, &format!("payment {id}"))["returned_by"], back["chain_id"]);
        assert!(text(&net.by(owner, "statement EUR")["text"]).contains(r#","return","#));
    }
    assert_eq!(["alice", "bob"].map(|it| net.total(it, "EUR")), ["100.00", "50.00"]);
}
