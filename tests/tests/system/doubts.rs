//! Payment files that repeat or resemble what was paid, and the ways to decide on them.

use crate::pay_file::reasons;
use serde_json::{Value, json};
use tacit_tests::*;

const PAY: &str = "--wallet alice pay-file list --asset EUR --wait paid";

fn pay(net: &Machine, list: &str, options: &str) -> Ended {
    net.write("list", list);
    net.run(&format!("{PAY} {options}"))
}

/// The report on a list that must wait for its user, as `--yes` and `--dry-run` both give it.
#[track_caller]
fn asks(net: &Machine, list: &str) -> Value {
    let [dry, report] = ["--dry-run", "--yes"].map(|option| pay(net, list, option).exits(2));
    assert_eq!(reasons(&dry), reasons(&report));
    let problems = items(&report["problems"]);
    assert!(!problems.is_empty() && problems.iter().all(|it| it["question"] == true), "{report}");
    report
}

#[track_caller]
fn assert_received(net: &Machine, totals: [&str; 2]) {
    assert_eq!(["bob", "carol"].map(|payee| net.total(payee, "EUR")), totals);
}

fn a_retry_pays_nothing_and_a_shared_line_waits(net: &Machine) {
    let first = pay(net, "payee,amount\nbob,100\ncarol,20\n", "--yes").ok();
    assert_eq!(column(&first["payments"], "repeated"), json!([false, false]));
    assert_eq!(first["run"]["retry"], false);
    let paid_at = net.by("bob", "history EUR")[0]["time"].take();
    let retry = pay(net, "Payee;Amount\nCAROL;20,00\nBob;100,00\n", "--yes").ok();
    assert_eq!(column(&retry["payments"], "repeated"), json!([true, true]));
    assert_eq!(
        [&retry["run"]["retry"], &retry["payments"][1]["paid_at"]],
        [&json!(true), &paid_at]
    );

    let second = "payee,amount\nbob,100\ncarol,35\n";
    let report = asks(net, second);
    assert_eq!(reasons(&report), json!(["same", null]));
    assert_eq!(
        rows(&report["payments"], "status repeated undecided"),
        json!([["unsent", false, true], ["unsent", false, false]])
    );
    let earlier = &report["payments"][0]["doubts"][0]["earlier"];
    assert_eq!(fields(earlier, "amount time"), json!(["100.00", paid_at]));
    assert_received(net, ["100.00", "20.00"]);

    for was_paid in [false, true] {
        let rest = pay(net, second, "--yes --rest").ok();
        assert_eq!(column(&rest["payments"], "repeated"), json!([true, was_paid]));
        assert_eq!(rest["payments"][0]["left_out"], true);
        assert_eq!(rest["totals"][0]["unpaid"], "0.00");
    }
    assert_received(net, ["100.00", "55.00"]);
}

fn a_named_run_is_known_without_its_name(net: &Machine) {
    let list = "payee,amount\nbob,100\ncarol,36\n";
    let first = pay(net, list, "--yes --again february").ok();
    assert_eq!(column(&first["payments"], "repeated"), json!([false, false]));
    for options in ["--yes", "--yes --again February"] {
        let retry = pay(net, list, options).ok();
        assert_eq!(fields(&retry["run"], "name retry"), json!(["february", true]));
        assert_eq!(column(&retry["payments"], "repeated"), json!([true, true]));
    }
    assert_received(net, ["200.00", "91.00"]);
}

fn a_corrected_amount_is_paid_only_on_the_users_word(net: &Machine) {
    pay(net, "payee,amount,ref\ncarol,2800.00,PAY-01\n", "--yes").ok();
    let corrected = "payee,amount,ref\ncarol,2850.00,PAY-01\n";
    let doubt = asks(net, corrected)["payments"][0]["doubts"][0].take();
    assert_eq!([&doubt["reason"], &doubt["earlier"]["amount"]], ["reference", "2800.00"]);
    let skipped = pay(net, corrected, "--yes --skip 2");
    assert!(skipped.stderr.contains("to pay one after all, pass --pay LINE"));
    let skipped = skipped.ok();
    assert_eq!(
        rows(&skipped["payments"], "status repeated left_out"),
        json!([["unsent", false, true]])
    );
    assert_received(net, ["200.00", "2891.00"]);
    for _ in 0..2 {
        pay(net, corrected, "--yes --pay 2").ok();
    }
    assert_received(net, ["200.00", "5741.00"]);
}

fn a_lines_own_id_is_paid_once_and_hides_nothing(net: &Machine) {
    let list =
        |id, month| format!("ID,Employee,Net pay,Description\n{id},bob,30.00,Salary {month}\n");
    pay(net, &list(1001, "Jan"), "--yes").ok();
    let again = pay(net, &list(1001, "Jan"), "--yes --again jan").ok();
    assert_eq!(again["payments"][0]["repeated"], true);

    let reused =
        pay(net, &list(1001, "Feb"), "--yes --again feb").says("was already used").exits(2);
    assert_eq!(rows(&reused["problems"], "line question"), json!([[2, false]]));
    assert_eq!(rows(&reused["payments"], "status repeated"), json!([["unsent", false]]));
    assert_eq!(reasons(&asks(net, &list(1002, "Feb"))), json!(["amount"]));
    assert_received(net, ["230.00", "5741.00"]);
}

fn a_renumbered_export_pays_no_invoice_twice(net: &Machine) {
    pay(net, include_str!("../../fixtures/counter-1.xml"), "--yes").ok();
    let renumbered = include_str!("../../fixtures/counter-2.xml");
    let report = asks(net, renumbered);
    assert_eq!(column(&report["payments"], "undecided"), json!([false, true]));
    assert_eq!(report["payments"][1]["doubts"][0]["earlier"]["memo"], "Invoice 501");
    assert_received(net, ["241.00", "5741.00"]);
    pay(net, renumbered, "--yes --rest").ok();
    assert_received(net, ["241.00", "5753.00"]);
}

/// An account is shown by one name, which is its local wallet's if it has one.
fn a_name_must_fit_the_contact_that_has_the_iban(net: &Machine) {
    let crossed = include_str!("../../fixtures/crossed-name.xml");
    let named = |name| crossed.replace("Mueller Buero GmbH", name);
    for list in [crossed, &named("MULLER BURO GMBH"), &named("Müller Büro GmbH")] {
        let report = pay(net, list, "--yes --accept-names").says("is that of \"carol\"").exits(2);
        assert_eq!(column(&report["problems"], "question"), json!([false]));
    }
    pay(net, &named("Nord &amp; Sued GmbH"), "--dry-run").ok();

    let unknown = named("Westwind Handel AG");
    let report = asks(net, &unknown);
    assert_eq!(reasons(&report), json!(["name"]));
    assert_eq!(
        fields(&report["payments"][0], "payee contact"),
        json!(["Westwind Handel AG", "carol"])
    );
    assert_received(net, ["241.00", "5753.00"]);
    pay(net, &unknown, "--yes --accept-names").ok();
    assert_received(net, ["241.00", "5754.00"]);
}

fn a_prompt_takes_each_kind_of_answer(net: &Machine) {
    let answer = |lines: &str, answers| {
        net.write("list", &format!("payee,amount\n{lines}"));
        net.run_with_input(answers, PAY)
    };
    for answers in ["", "y\ny\n", "r\nn\n"] {
        answer("bob,100\ncarol,2\n", answers).exits(2);
    }
    assert_received(net, ["241.00", "5754.00"]);
    answer("bob,100\ncarol,2\n", "r\ny\n").ok();
    assert_received(net, ["241.00", "5756.00"]);
    answer("bob,30\ncarol,2\n", "e\ny\nn\ny\n").ok();
    assert_received(net, ["271.00", "5756.00"]);
    assert_eq!(answer("bob,11\ncarol,3\n", "a\nmarch\ny\n").ok()["run"]["name"], "march");
    assert_received(net, ["282.00", "5759.00"]);
}

#[test]
fn a_file_that_is_in_doubt_pays_nothing_until_its_user_decides() {
    let net = Machine::default();
    net.run("devnet up --executors 1 --backend cpu").ok();
    net.by("issuer", "issue alice 10000 EUR");
    for (name, wallet, iban) in [
        ("Müller Büro GmbH", "bob", "DE07370400440000001001"),
        ("Nord & Süd GmbH", "carol", "DE77370400440000001002"),
    ] {
        net.run_with_words("contact add", &[name, wallet, "--iban", iban]).ok();
    }

    a_retry_pays_nothing_and_a_shared_line_waits(&net);
    a_named_run_is_known_without_its_name(&net);
    a_corrected_amount_is_paid_only_on_the_users_word(&net);
    a_lines_own_id_is_paid_once_and_hides_nothing(&net);
    a_renumbered_export_pays_no_invoice_twice(&net);
    a_name_must_fit_the_contact_that_has_the_iban(&net);
    a_prompt_takes_each_kind_of_answer(&net);
}
