//! Lists of invoices.

use super::{assert_remarks, june, utf16};
use tacit_banking::{InvoiceFile, Setting, parse_invoices};

fn parse(file: impl AsRef<[u8]>) -> InvoiceFile {
    let decimals = |asset: &str| (asset == "EUR").then_some(2);
    let setting =
        Setting { may_schedule: false, asset: Some("EUR"), today: june(15), decimals: &decimals };
    parse_invoices(file.as_ref(), &setting)
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Vec<String> {
    let file = parse(file);
    assert_eq!(file.problems, []);
    let lines = file.lines.into_iter().map(|it| {
        let due = it.due.map(|day| day.to_string()).unwrap_or_default();
        [it.reference, it.customer, it.amount, it.asset, due].join("|")
    });
    lines.collect()
}

#[test]
fn a_list_reads_alike_however_it_was_saved() {
    let expected = ["INV-1|Müller|1250.50|EUR|2030-07-01", "INV-2|Total|20.00|EUR|"];
    let plain = "Invoice,Customer,Date,Due date,Amount\n\
                 INV-1,Müller,2030-06-01,2030-07-01,1250.50\nINV-2,Total,2030-06-02,,20.00\n";
    let german = "Rechnungsnummer;Kunde;Fällig am;Betrag (EUR)\r\n\
                  INV-1;Müller;01.07.2030;1.250,50\r\nINV-2;Total;;20,00\r\nTotal;;;1.270,50\r\n";
    for file in [plain.as_bytes().to_vec(), german.as_bytes().to_vec(), utf16(german)] {
        assert_eq!(read(file), expected);
    }
}

#[test]
fn a_columns_other_dates_settle_whether_the_day_comes_first() {
    let list = |other: &str| format!("ref,amount,due\nA,1.00,03/04/2030\nB,1.00,{other}\n");
    assert_eq!(read(list("25/04/2030"))[0], "A||1.00|EUR|2030-04-03");
    assert_eq!(read(list("04/25/2030"))[0], "A||1.00|EUR|2030-03-04");
    assert_remarks(&parse(list("2030-04-25")).problems, &[(2, "ambiguous")]);
    let mixed = list("25/04/2030") + "C,1.00,04/25/2030\n";
    assert_remarks(&parse(mixed).problems, &[(2, "ambiguous")]);
}

#[test]
fn what_is_wrong_or_unclear_is_named() {
    for (file, line, cause) in [
        ("ref,amount\n", 0, "no invoices"),
        ("ref,amount\nA,-5.00\n", 2, "negative"),
        ("ref,amount\nA,5.00 USD\n", 2, "the asset is"),
        ("ref,amount,due\nA,5.00,soon\n", 2, "not a date"),
        ("ref,amount,total\nA,5.00,5.95\n", 1, "could both be the amount"),
        ("ref,amount\nA,5.00\nB,5.00\nTotal,11.00\n", 4, "add up to 10.00"),
    ] {
        assert_remarks(&parse(file).problems, &[(line, cause)]);
    }
}
