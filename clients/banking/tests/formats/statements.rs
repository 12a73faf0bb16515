use crate::{IBAN, june};
use chrono_tz::Tz;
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
        created: time(30) + chrono::Days::new(1),
        account: "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY".into(),
        owner: "treasury".into(),
        asset: "EUR".into(),
        decimals: 2,
        from: june(1),
        to: june(30),
        time_zone: Tz::UTC,
        as_of: time(30) + chrono::Days::new(1),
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

/// The camt.053 of `statement`, without its indentation and line ends.
fn camt(statement: &Statement) -> String {
    statement.write(Format::Camt053).unwrap().lines().map(str::trim).collect()
}

#[test]
fn camt_keeps_the_rules_of_its_currency_and_gives_the_exact_value() {
    for (asset, opening, decimals, amount, is_exact) in [
        ("USDC", 1_234_560, 6, "XXX\">1.23456", true),
        ("USDC", 1_234_567, 6, "XXX\">1.23456", false),
        ("DAI", 10u64.pow(18), 18, "XXX\">1.00000", true),
        ("EUR", 1_230_000, 6, "EUR\">1.23", true),
        ("EUR", 1_239_999, 6, "EUR\">1.23", false),
        ("EUR", 10u64.pow(19), 2, "EUR\">100000000000000000", true),
        ("JPY", 150, 2, "JPY\">1", false),
        ("KWD", 1_234_000, 6, "KWD\">1.234", true),
        ("XAU", 12_345, 4, "XAU\">1.2345", true),
        ("€", u64::MAX, 0, "XXX\">999999999999999999", false),
        ("X", 1, u8::MAX, "XXX\">0.00000", false),
    ] {
        let exact = format!("Exact opening balance {} {asset}", format_amount(opening, decimals));
        let (asset, bookings) = (asset.into(), Vec::new());
        let xml = camt(&Statement { opening, decimals, asset, bookings, ..statement() });
        assert!(xml.contains(&format!("<Amt Ccy=\"{amount}<")), "{xml}");
        assert_eq!(xml.contains(&exact), !is_exact, "{xml}");
    }
}

#[test]
fn rounded_entries_add_up_to_the_closing_balance() {
    let received = statement().bookings.remove(0);
    let booking = |(amount, is_credit)| Booking { amount, is_credit, ..received.clone() };
    let bookings = [(1, true), (9, true), (2_000_000, true), (1, false)].map(booking).into();
    let asset = "USDC".into();
    let xml = camt(&Statement { asset, decimals: 6, opening: 0, bookings, ..statement() });
    let amounts = xml.split("<Ntry><Amt Ccy=\"XXX\">").skip(1).map(|entry| &entry[..7]);
    assert_eq!(Vec::from_iter(amounts), ["0.00000", "0.00001", "2.00000", "0.00001"]);
    assert!(xml.contains("CLBD</Cd></CdOrPrtry></Tp><Amt Ccy=\"XXX\">2.00000<"));
    assert!(xml.contains("exact closing balance 2.000009 USDC<"));
    let exact = xml.split("Exact amount ").skip(1).map(|note| &note[..13]);
    assert_eq!(Vec::from_iter(exact), ["0.000001 USDC", "0.000009 USDC", "0.000001 USDC"]);
}

#[test]
fn an_entry_is_labelled_by_its_memo_and_keeps_its_id() {
    let mut statement = statement();
    let xml = camt(&statement);
    assert!(!xml.contains("AddtlTxInf"));
    assert!(
        statement.bookings.iter().all(|booking| xml.contains(&format!("; ID {}<", booking.id)))
    );
    statement.bookings[0].memo.clear();
    assert!(camt(&statement).contains("<AddtlTxInf>RF18539007547034<"));
}

#[test]
fn payments_of_one_bundle_whose_ids_start_alike_get_different_references() {
    let received = statement().bookings.remove(0);
    let booking =
        |end| Booking { chain_id: format!("0x{}{end}", "ab".repeat(31)), ..received.clone() };
    let xml = camt(&Statement { bookings: ["01", "02", "03"].map(booking).into(), ..statement() });
    let ends =
        xml.split("</AcctSvcrRef><BkTxCd>").take(3).map(|before| &before[before.len() - 3..]);
    assert_eq!(Vec::from_iter(ends), ["aba", "-02", "-03"]);
}

#[test]
fn each_kind_has_its_own_code() {
    for (kind, at, [domain, family, sub_family]) in [
        ("transfer", 0, ["PMNT", "RCDT", "BOOK"]),
        ("return", 0, ["PMNT", "ICDT", "RRTN"]),
        ("return", 1, ["PMNT", "RCDT", "RRTN"]),
        ("forced transfer", 0, ["PMNT", "MCOP", "OTHR"]),
        ("forced transfer", 1, ["PMNT", "MDOP", "OTHR"]),
        ("swap", 1, ["FORX", "SPOT", "OTHR"]),
    ] {
        let booking = Booking { kind: kind.into(), ..statement().bookings.remove(at) };
        let xml = camt(&Statement { bookings: vec![booking], ..statement() });
        let code = format!(
            "<Cd>{domain}</Cd><Fmly><Cd>{family}</Cd><SubFmlyCd>{sub_family}</SubFmlyCd></Fmly>\
             </Domn><Prtry><Cd>{kind}<"
        );
        assert!(xml.contains(&code), "{xml}");
        for mark in ["<RvslInd>true<", "<RtrInf><Rsn><Cd>MS02<"] {
            assert_eq!(xml.contains(mark), kind == "return");
        }
    }
}

#[test]
fn a_statement_covers_nothing_after_its_last_block() {
    let as_of = june(20).and_hms_opt(14, 5, 6).unwrap().and_utc();
    for to in [june(20), june(30)] {
        let today = Statement { as_of, to, ..statement() };
        let (csv, xml) = (today.write(Format::Csv).unwrap(), camt(&today));
        assert!(csv.contains("\"2030-06-20\",\"14:05:06\",\"closing balance\""));
        assert!(xml.contains("<ToDtTm>2030-06-20T14:05:06Z<"));
        assert!(xml.contains("<Dt><DtTm>2030-06-20T14:05:06Z<") && !xml.contains("23:59:59"));
    }
    for to in [june(20), june(30)] {
        let future = Statement { as_of, from: june(21), to, ..statement() };
        let refusal = future.write(Format::Csv).unwrap_err().to_string();
        assert!(
            refusal.contains("starts on 2030-06-21") && refusal.ends_with("06-20 14:05:06 UTC")
        );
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

#[test]
fn a_local_statement_tells_apart_the_hour_that_comes_twice() {
    let day = "2027-10-31".parse().unwrap();
    let booking =
        |time: &str| Booking { time: time.parse().unwrap(), ..statement().bookings.remove(0) };
    let times = ["2027-10-30T22:10:00Z", "2027-10-31T00:30:00Z", "2027-10-31T01:30:00Z"];
    let (time_zone, bookings) = (Tz::Europe__Berlin, times.map(booking).into());
    let local = Statement { from: day, to: day, time_zone, bookings, ..statement() };

    let csv = local.write(Format::Csv).unwrap().replace('"', "");
    let starts = csv.lines().map(|line| Vec::from_iter(line.split(',').take(2)).join(" "));
    assert_eq!(
        Vec::from_iter(starts),
        [
            "date time",
            "2027-10-31 00:00:00+02:00",
            "2027-10-31 00:10:00+02:00",
            "2027-10-31 02:30:00+02:00",
            "2027-10-31 02:30:00+01:00",
            "2027-10-31 23:59:59+01:00",
        ]
    );
    let xml = camt(&local);
    let period =
        "<FrDtTm>2027-10-31T00:00:00+02:00</FrDtTm><ToDtTm>2027-10-31T23:59:59+01:00</ToDtTm>";
    assert!(xml.contains(period), "{xml}");
    assert_eq!(xml.matches("<BookgDt><Dt>2027-10-31</Dt>").count(), 3);
    assert_eq!(xml.matches("<Dt><Dt>2027-10-31</Dt></Dt>").count(), 2);
}
