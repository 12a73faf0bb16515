use crate::{IBAN, assert_remarks, june, latin1, paid, parse, parse_in, utf16};
use tacit_banking::{Iban, Line, Setting, parse_payments};

#[test]
fn every_way_of_saving_reads_as_the_clean_file() {
    let clean = "payee,amount\nZoë,1234.50\nbob,7\n";
    let texts = [
        clean,
        "\u{FEFF}sep=;\r\nEmpfänger;Betrag in €\r\nZoë;1.234,50\r\n;\r\nbob;7,-\r\nSumme;1.241,50",
        "Payroll, June\n\n RECIPIENT \t Amount (EUR) \n Zoë \t€1,234.50\nbob\t7 eur\n\t1241.5",
        "Currency|Name|Net pay|Team\neur|Zoë|1'234.50|a\n|bob|EUR 7|b\nTotal||1241.50|",
        "to,amount_eur\nZoë,\"1 234,50\"\nSubtotal,\"1234,5\"\nto,amount_eur\nbob,7\nSubtotal,7",
        "payee,amount\nTotal,1241.50\nZoë,1234.500\nbob,+007\nTotal payroll,1241.50",
    ];
    for file in texts.map(Vec::from).into_iter().chain([utf16(clean), latin1(clean)]) {
        assert_eq!(paid(&parse(file)), ["Zoë 1234.50 EUR", "bob 7 EUR"]);
    }
}

#[test]
fn every_column_reaches_the_line() {
    let file = parse(
        "Payment ID,Payee,IBAN,Amount,Ccy,Reference,Description,Date\n\n\
         p1,alice,de89 3704 0044 0532 0130 00,5,usd,=\"007\",\"say \"\"hi\"\"\",15.06.2030",
    );
    let line = Line {
        line: 3,
        transfer: None,
        payee: "alice".into(),
        iban: Some(IBAN.parse().unwrap()),
        amount: "5".into(),
        asset: "USD".into(),
        reference: "007".into(),
        memo: "say \"hi\"".into(),
        id: Some("p1".into()),
        end_to_end_id: String::new(),
        due: Some(crate::june(15)),
    };
    assert_eq!((file.lines, file.problems, file.warnings), (vec![line], vec![], vec![]));
}

#[test]
fn an_iban_will_do_for_a_payee() {
    for heading in ["payee", "iban"] {
        let file = parse(format!("{heading},amount\n{},5", IBAN.to_lowercase()));
        assert_eq!(paid(&file), [format!("{IBAN} 5 EUR")]);
        assert_eq!(file.lines[0].iban.as_ref().map(Iban::to_string).as_deref(), Some(IBAN));
    }
}

#[test]
fn a_doubtful_mark_is_settled_by_the_file_or_the_asset() {
    for (asset, file, first) in [
        ("EUR", "payee;amount\na;1.234\nb;0,50", "a 1234 EUR"),
        ("EUR", "payee;amount\na;1,234\nb;0.50", "a 1234 EUR"),
        ("EUR", "payee;amount\na;1.005\nb;0.50", "a 1.005 EUR"),
        ("JPY", "payee;amount\na;1.234", "a 1234 JPY"),
        ("JPY", "payee;amount\na;¥1,234", "a 1234 JPY"),
        ("USDC", "payee,amount\na,1.234", "a 1.234 USDC"),
        ("USDC", "payee,amount\na,$5\nb,5usdc", "a 5 USDC"),
    ] {
        assert_eq!(paid(&parse_in(Some(asset), file))[0], first, "{file}");
    }
    for (asset, file) in [
        ("EUR", "payee,amount\na,1.005"),
        ("EUR", "payee;amount\na;1,234"),
        ("EUR", "payee;amount;rate\na;1.005;0,5"),
        ("USDC", "payee;amount\na;1.234"),
        ("USDC", "payee,amount\na,\"1,234\""),
    ] {
        assert_remarks(&parse_in(Some(asset), file).problems, &[(2, "ambiguous")]);
    }
}

#[test]
fn a_schedules_other_dates_settle_whether_the_day_comes_first() {
    let (asset, today) = (Some("EUR"), june(15));
    let setting = Setting { asset, today, may_schedule: true, decimals: &|_| Some(2) };
    let file = |other: &str| {
        let text = format!("payee,amount,date\na,5,06/07/2030\nb,5,{other}");
        parse_payments(text.as_bytes(), &setting)
    };
    assert_eq!(file("05/13/2030").lines[0].due, Some(june(7)));
    assert_eq!(file("13/05/2030").lines[0].due, "2030-07-06".parse().ok());
    assert_remarks(&file("2030-05-13").problems, &[(2, "ambiguous")]);
}

#[test]
fn an_amount_may_name_its_asset_but_a_dollar_sign_does_not() {
    let file = parse_in(None, "payee;amount\na;5 €\nb;USDC 6\nc;$7 USD");
    assert_eq!(paid(&file), ["a 5 EUR", "b 6 USDC", "c 7 USD"]);
    let file = parse_in(None, "payee;amount\na;$5\nb;5");
    assert_remarks(&file.problems, &[(2, "which asset"), (3, "which asset")]);
}

#[test]
fn any_column_that_names_another_currency_is_a_problem() {
    let file = parse(include_str!("../fixtures/other-currency.csv"));
    assert_remarks(
        &file.problems,
        &[(2, "\"targetCurrency\" names \"JPY\", but the asset is \"EUR\"")],
    );
    let problems = |heading, cell| parse(format!("payee;amount;{heading}\na;5;{cell}")).problems;
    for (heading, cell) in [
        ("unit", "jpy"),
        (";team", "USDC;"),
        ("x", "$"),
        ("converted", "¥800"),
        ("converted", "5.50 USDC"),
        ("Target currency", "USDT"),
        ("Zielwährung", "try"),
        ("Fee (USD)", "1"),
        ("note", "CHF"),
        ("currency;token", "EUR;USDC"),
    ] {
        assert_remarks(&problems(heading, cell), &[(2, "but the asset is \"EUR\"")]);
    }
    for (heading, cell) in [
        ("Source currency", "eur"),
        ("converted", "5 €"),
        ("Currency rate", "1"),
        ("Fee (USD)", ""),
        ("approver", "Bob"),
        ("Top up", "all"),
        ("memo", "800 JPY"),
    ] {
        assert_remarks(&problems(heading, cell), &[]);
    }
}

#[test]
fn every_problem_is_listed_with_its_line() {
    let rows = [
        ("a;0.00", "zero"),
        ("a;-5", "negative"),
        ("a;(5.00)", "negative"),
        ("a;5k", "not a number"),
        ("a;1.2E+06", "exponent"),
        ("a;", "no amount"),
        (";5", "no payee"),
        ("a;5,50", "not that of line 2"),
        ("a;$5", "the amount is in \"$\""),
        ("a;5 EUR;USD", "but the asset is \"USD\""),
        ("#N/A;5", "formula"),
        ("DE89370400440532013001;5", "check digits"),
        ("a;5;;1.23457E+15", "lost digits"),
        ("a;5;;;2030-06-16", "future"),
        ("a;5;;;06/07/2030", "ambiguous"),
        ("a;5;;;soon", "not a date"),
        ("a;5;;;;x", "more cells"),
        ("a,5", "separator"),
        ("\"a;5", "quote"),
    ];
    let body = rows.map(|(row, _)| row).join("\n");
    let file = parse(format!("payee;amount;asset;ref;date\ngood;1.50;;;6/14/30\n{body}"));
    assert_remarks(&file.problems, &Vec::from_iter((3..).zip(rows.map(|(_, cause)| cause))));
    assert_eq!(file.lines[0].payee, "good");
}

#[test]
fn a_file_in_doubt_is_refused() {
    for (file, line, cause) in [
        ("", 0, "no rows"),
        ("payee,amount\n", 0, "no payments"),
        ("%PDF-1.7", 0, "not text"),
        ("alice,5\nbob,6", 0, "no header"),
        ("payee,cost\na,5", 1, "no column \"amount\""),
        ("payee,amount,Amount (EUR)\na,5,6", 1, "could both be the amount"),
        ("name,address,amount\na,b,5", 1, "could both be the payee"),
        ("payee,amount (cents)\na,5", 1, "no currency or asset"),
        ("payee,amount (USD)\na,5", 2, "but the asset is \"EUR\""),
        ("payee,amount,memo\na,1,234.56", 2, "split at its comma"),
        ("payee,amount,ref\na,12,50,", 2, "split at its comma"),
        ("payee,amount\na,5\nb,6\nTotal,12", 4, "add up to 11.00"),
        ("payee,amount\nTotal,12\na,5", 2, "add up to 5.00"),
    ] {
        assert_remarks(&parse(file).problems, &[(line, cause)]);
    }
}

#[test]
fn only_totals_are_left_out_and_never_silently() {
    let file = parse(
        "x,early,9\nmemo,payee,amount,asset,team\nTotal,a,5,EUR,\n,b,6,USD,\n,Total Energy,7,EUR,\n\
         ,Total EUR,12,,\n,Total,6,USD,\nChecked,,,,",
    );
    assert_eq!(paid(&file), ["a 5 EUR", "b 6 USD", "Total Energy 7 EUR"]);
    let expected = [(1, "above"), (2, "\"team\""), (6, "total"), (7, "total"), (8, "neither")];
    assert_remarks(&file.warnings, &expected);
}
