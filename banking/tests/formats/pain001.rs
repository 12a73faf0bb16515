use crate::{IBAN, PAIN, assert_remarks, june, latin1, paid, parse, utf16};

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
