use crate::{IBAN, june};
use tacit_banking::{Booking, Error, Format, Statement, format_amount};

fn statement() -> Statement {
    let time = |day| june(day).and_hms_opt(9, 30, 0).unwrap().and_utc();
    let received = Booking {
        time: time(3),
        amount: 125_050,
        is_credit: true,
        kind: "received".into(),
        counterparty: "5FHneW46xGXgs5mUiveU4sbTyGBzmstUspZC92UhjJM694ty".into(),
        name: Some("Bäckerei & Café".into()),
        iban: IBAN.parse().ok(),
        reference: "RF18539007547034".into(),
        memo: "=1+1 </Ustrd>\n\u{1b}[2J\u{202e}".into(),
        id: "r-1".into(),
        chain_id: format!("0x{}", "ab".repeat(32)),
        place: Some((7, 2)),
    };
    let sent = Booking {
        time: time(4),
        amount: 5,
        is_credit: false,
        kind: "sent".into(),
        name: None,
        iban: None,
        reference: String::new(),
        memo: "\u{0}ü".repeat(70),
        id: "i".repeat(128),
        chain_id: "cd".repeat(32),
        place: None,
        ..received.clone()
    };
    Statement {
        id: "2030-06".into(),
        created: time(30),
        account: "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY".into(),
        owner: "treasury".into(),
        asset: "EUR".into(),
        decimals: 2,
        from: june(1),
        to: june(30),
        opening: 10_000,
        bookings: vec![received, sent],
    }
}

/// The XML fixture validates against the schema of camt.053.001.08: check it again if it changes.
#[test]
fn both_formats_match_their_fixtures() {
    let write = |format| statement().write(format).unwrap();
    assert_eq!(statement().closing().unwrap(), 135_045);
    assert_eq!(write(Format::Csv), include_str!("../fixtures/statement.csv"));
    assert_eq!(write(Format::Camt053), include_str!("../fixtures/statement.camt.053.xml"));
}

#[test]
fn camt_carries_an_amount_exactly_or_not_at_all() {
    let write = |opening, decimals| {
        let asset = "USDC".into();
        Statement { opening, decimals, asset, bookings: Vec::new(), ..statement() }
            .write(Format::Camt053)
    };
    for (units, decimals, digits) in [
        (1_234_560, 6, "1.23456"),
        (10u64.pow(18), 18, "1.00000"),
        (10u64.pow(19), 2, "100000000000000000"),
    ] {
        assert!(write(units, decimals).unwrap().contains(&format!("<Amt Ccy=\"XXX\">{digits}<")));
    }
    for (units, decimals) in [(1_234_567, 6), (u64::MAX, 0), (1, u8::MAX)] {
        assert!(matches!(write(units, decimals), Err(Error::TooManyDigits(_))));
    }
}

#[test]
fn a_statement_that_does_not_add_up_is_refused() {
    let mut overdrawn = statement();
    overdrawn.bookings[1].amount = u64::MAX;
    for format in [Format::Csv, Format::Camt053] {
        assert!(matches!(overdrawn.write(format), Err(Error::Overdrawn(_))));
        let overflowing = Statement { opening: u64::MAX, ..statement() };
        assert!(matches!(overflowing.write(format), Err(Error::Overflow(_))));
        let backward = Statement { from: june(30), to: june(1), ..statement() };
        assert!(matches!(backward.write(format), Err(Error::BackwardPeriod { .. })));
    }
}

#[test]
fn amounts_have_all_of_their_decimals() {
    assert_eq!(
        [format_amount(5, 2), format_amount(0, 2), format_amount(5, 0)],
        ["0.05", "0.00", "5"]
    );
}
