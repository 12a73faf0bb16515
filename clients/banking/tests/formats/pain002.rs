use crate::{PAIN, june, parse, utf16};
use tacit_banking::{Error, Original, Outcome, StatusReport};

fn report(file: impl AsRef<[u8]>, outcomes: &[Outcome]) -> Result<String, Error> {
    let (read, original) = (parse(&file), Original::read(file.as_ref()));
    let report = StatusReport {
        id: "REPORT-1".into(),
        created: june(15).and_hms_opt(9, 30, 0).unwrap().and_utc(),
        original: &original,
        table_id: "LIST-1".into(),
        lines: read.lines.iter().zip(outcomes.iter().cloned()).collect(),
        unread: Outcome::Rejected("it cannot be read".into()),
    };
    report.write()
}

/// The text of each element `name`.
fn texts<'a>(xml: &'a str, name: &str) -> Vec<&'a str> {
    let tag = format!("<{name}>");
    xml.split(&tag).skip(1).map(|rest| rest.split('<').next().unwrap()).collect()
}

/// Check the fixture against the schema of pain.002 again if it changes.
#[test]
fn a_report_quotes_the_ids_of_its_message() {
    let outcomes = [Outcome::Settled, Outcome::Duplicate("bob & co were paid <before>".into())];
    let expected = include_str!("../fixtures/payroll.pain.002.xml");
    assert_eq!(report(PAIN, &outcomes).unwrap(), expected);
    assert_eq!(report(utf16(PAIN), &outcomes).unwrap(), expected);
}

#[test]
fn a_group_is_accepted_only_when_all_its_payments_are() {
    use Outcome::*;
    let (pending, rejected) = (|| Pending("later".into()), || Rejected("no".into()));
    for (outcomes, status) in [
        ([Settled, Settled], "ACSC"),
        ([Accepted, Settled], "ACSP"),
        ([Settled, pending()], "PART"),
        ([rejected(), Accepted], "PART"),
        ([rejected(), pending()], "PDNG"),
        ([rejected(), Duplicate("twice".into())], "RJCT"),
    ] {
        let xml = report(PAIN, &outcomes).unwrap();
        assert_eq!([texts(&xml, "GrpSts"), texts(&xml, "PmtInfSts")], [[status], [status]]);
    }
}

#[test]
fn a_transfer_that_cannot_be_read_shifts_no_other() {
    let second_block = "</CdtTrfTxInf></PmtInf><PmtInf><PmtInfId>RUN-6-2</PmtInfId>";
    let file = PAIN.replace("1234.500", "much").replacen("</CdtTrfTxInf>", second_block, 1);
    let xml = report(file, &[Outcome::Settled]).unwrap();
    assert_eq!(texts(&xml, "OrgnlPmtInfId"), ["RUN-6-1", "RUN-6-2"]);
    assert_eq!(texts(&xml, "TxSts"), ["RJCT", "ACSC"]);

    let cut = report(&PAIN[..PAIN.find("<Cdtr>").unwrap()], &[]).unwrap();
    assert_eq!([texts(&cut, "OrgnlMsgId"), texts(&cut, "GrpSts")], [["RUN-6"], ["RJCT"]]);
}

#[test]
fn a_row_is_known_by_its_line_and_texts_keep_within_the_schemas_limits() {
    let file = format!("payee,amount,ref,id\nbob,1,INV-7,\ncarol,2,,{}\n", "é".repeat(40));
    let xml = report(file, &[Outcome::Settled, Outcome::Pending("é".repeat(106))]).unwrap();
    assert_eq!(texts(&xml, "OrgnlMsgId"), ["LIST-1"]);
    assert_eq!(texts(&xml, "OrgnlInstrId"), ["2", "3"]);
    assert_eq!(texts(&xml, "OrgnlEndToEndId"), ["INV-7", "é".repeat(35).as_str()]);
    assert_eq!(texts(&xml, "AddtlInf"), ["é".repeat(105).as_str(), "é"]);
}

#[test]
fn one_report_cannot_answer_two_messages() {
    let message = &PAIN[PAIN.find("<Document").unwrap()..];
    let refusal = report(format!("<Envelope>{message}{message}</Envelope>"), &[]);
    assert!(matches!(refusal, Err(Error::SeveralMessages(2))));
}
