use crate::{IBAN, PAIN, assert_remarks, june, latin1, paid, parse, utf16};
use tacit_banking::{Line, PaymentFile};

/// The file with another `EndToEndId` and `RmtInf` in its second transfer.
fn with_texts(id: &str, remittance: &str) -> PaymentFile {
    let old = "<Ustrd>June</Ustrd><Ustrd><![CDATA[<rent>]]></Ustrd>";
    parse(PAIN.replace("NOTPROVIDED", id).replace(old, remittance))
}

fn texts(file: &PaymentFile) -> [&str; 3] {
    assert_eq!(file.problems, []);
    let Line { reference, memo, end_to_end_id, .. } = &file.lines[1];
    [reference, memo, end_to_end_id]
}

fn structured(reference: &str) -> String {
    format!("<Strd><CdtrRefInf><Tp><Issr>ISO</Issr></Tp><Ref>{reference}</Ref></CdtrRefInf></Strd>")
}

#[test]
fn every_field_is_read() {
    let file = parse(PAIN);
    assert_eq!(paid(&file), ["Bäckerei & Café 1234.50 EUR", "bob 12 USD"]);
    let fields = file.lines.iter().map(|l| (l.line, l.iban.clone(), &*l.reference, &*l.memo));
    let expected = [(20, IBAN.parse().ok(), "RF18539007547034", ""), (28, None, "", "June <rent>")];
    assert_eq!(Vec::from_iter(fields), expected);
    assert!(file.lines.iter().all(|line| line.due == Some(june(15))));
}

#[test]
fn versions_prefixes_and_encodings_make_no_difference() {
    let prefixed = ('A'..='Z').fold(PAIN.replace("xmlns=", "xmlns:p="), |text, c| {
        text.replace(&format!("<{c}"), &format!("<p:{c}"))
            .replace(&format!("</{c}"), &format!("</p:{c}"))
    });
    for file in [
        prefixed.into_bytes(),
        PAIN.replace("001.09", "001.03.ch.02").replace("<Dt>", "").replace("</Dt>", "").into(),
        PAIN.replace("<Dt>2030-06-15</Dt>", "<DtTm>2030-06-15T08:00:00Z</DtTm>").into(),
        PAIN.replace('\n', "\r\n").into(),
        PAIN.replace('\n', "\r").into(),
        PAIN.replace("UTF-8", "utf-16").into(),
        format!("\u{FEFF}{PAIN}").into(),
        utf16(&PAIN.replace("UTF-8", "UTF-16")),
        latin1(&PAIN.replace("UTF-8", "ISO-8859-1")),
        latin1(&PAIN.replace("UTF-8", "macintosh").replace('ä', "\u{8A}")),
    ] {
        assert_eq!(parse(file), parse(PAIN));
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    let amount = r#"<InstdAmt Ccy="USD">12</InstdAmt>"#;
    let equivalent = r#"<EqvtAmt><Amt Ccy="USD">12</Amt><CcyOfTrf>EUR</CcyOfTrf></EqvtAmt>"#;
    let deep = "<a>".repeat(100);
    for (from, to, line, cause) in [
        (">2<", ">3<", 7, "the file declares 3 payments (NbOfTxs), but holds 2"),
        (">02<", ">1<", 14, "the block declares 1"),
        ("<NbOfTxs>2</NbOfTxs>", "", 3, "no count"),
        (">1246.5<", ">1246.51<", 8, "add up to 1246.50"),
        (">1246.50<", ">1<", 15, "the block declares a control sum"),
        (">TRF<", ">CHK<", 13, "not a transfer"),
        ("06-15", "06-16", 16, "future"),
        ("06-15", "06-31", 16, "not a date"),
        (amount, equivalent, 30, "EqvtAmt"),
        (amount, &amount.repeat(2), 30, "given twice"),
        (">12<", ">-12<", 30, "negative"),
        (">12<", ">12,00<", 30, "not a number"),
        (" Ccy=\"USD\"", "", 30, "no currency"),
        ("DE89", "DE88", 24, "check digits"),
        ("<Nm>bob</Nm>", "", 28, "no creditor"),
        ("<Document", "<!DOCTYPE d [<!ENTITY e \"x\">]><Document", 2, "DOCTYPE"),
        ("&amp;", "&e;", 23, "entity"),
        ("</Document>\n", "", 36, "cut off"),
        ("</GrpHdr>", "", 35, "malformed"),
        ("<GrpHdr>", &deep, 4, "nested"),
        ("UTF-8", "EBCDIC", 0, "encoding"),
        ("CstmrCdtTrfInitn", "CstmrDrctDbtInitn", 0, "no pain.001"),
    ] {
        assert_remarks(&parse(PAIN.replace(from, to)).problems, &[(line, cause)]);
    }
}

#[test]
fn what_has_no_room_is_left_out_with_a_warning() {
    let long = "R".repeat(39);
    let invoice = "<Strd><RfrdDocInf><Nb>INV-9</Nb></RfrdDocInf></Strd>";
    // The IDs of paid lines derive from these texts.
    for (id, remittance, expected, left_out) in [
        ("E", structured(&long), ["E", "", ""], &*long),
        ("NOTPROVIDED", structured(&long), ["", "", ""], "this one has none"),
        ("E", structured("A") + &structured("B"), ["E", "", ""], "leaving out \"A\", \"B\":"),
        ("E", structured("A") + invoice, ["A", "", "E"], "leaving out \"INV-9\":"),
    ] {
        let file = with_texts(id, &remittance);
        assert_eq!(texts(&file), expected);
        assert_remarks(&file.warnings, &[(28, left_out)]);
    }
    let file = with_texts(&long, &structured("A"));
    assert_eq!((texts(&file), &file.warnings), (["A", "", &long], &vec![]));
}

#[test]
fn a_text_that_is_cut_still_tells_transfers_apart() {
    let (reference, memo) = ("é".repeat(35), "ü".repeat(140));
    let with_memo = |rest| with_texts("E", &format!("<Ustrd>{memo}</Ustrd><Ustrd>{rest}</Ustrd>"));
    let with_reference = |rest| with_texts(&format!("{reference}{rest}"), "");
    for ([one, other], expected, warning) in [
        (["0001", "0002"].map(with_memo), ["E", &memo], "memo was shortened to 140"),
        (["0001", "0002"].map(with_reference), [&reference, ""], "reference was shortened to 35"),
    ] {
        assert_eq!([&texts(&one)[..2], &texts(&other)[..2]], [expected; 2]);
        assert_ne!(texts(&one)[2], texts(&other)[2]);
        assert_remarks(&one.warnings, &[(28, warning)]);
        assert!(one.warnings[0].message.ends_with("0001\""));
    }
}

#[test]
fn on_one_line_every_problem_names_its_transfer() {
    let one_line = PAIN.replace('\n', "");
    let places = |text: &str| Vec::from_iter(parse(text).lines.iter().map(Line::place));
    assert_eq!(places(PAIN), ["20", "28"]);
    assert_eq!(places(&one_line), ["1.1", "1.2"]);
    assert_eq!(places(&one_line.replace("DE89", "DE88")), ["1.2"]);
    assert_eq!(places(&one_line.replace("DE", "\nDE")), ["1", "2"]);
    assert_eq!(places("payee,amount\na,5"), ["2"]);

    let remark = |text: &str| parse(text).lines[1].remark("no such contact");
    assert_remarks(&[remark(&one_line)], &[(1, "transfer 2 to \"bob\": no such contact")]);
    assert_eq!(remark("payee,amount\na,5\nb,6").message, "no such contact");

    let id = "<EndToEndId>NOTPROVIDED</EndToEndId>";
    for (from, to, cause) in [
        ("DE89", "DE88", "transfer 1 to \"Bäckerei & Café\": "),
        (">12<", ">-12<", "transfer 2 to \"bob\": the amount"),
        (id, &id.repeat(2), "transfer 2 to \"bob\": EndToEndId is given twice"),
        ("<Nm>bob</Nm>", "", "transfer 2: the payment names no creditor"),
        ("06-15", "06-16", "block 1, which starts with transfer 1 to \"Bäckerei & Café\": "),
        ("June", "&e;", "stopped after transfer 1 to \"Bäckerei & Café\""),
    ] {
        assert_remarks(&parse(one_line.replace(from, to)).problems, &[(1, cause)]);
    }
}
