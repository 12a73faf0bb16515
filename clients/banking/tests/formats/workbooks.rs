use crate::{assert_remarks, paid, parse};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError};
use tacit_banking::PaymentFile;

/// Reads a workbook whose second sheet pays `amounts` from its row 4 on, after an `edit`.
fn read(
    amounts: &[f64],
    edit: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>,
) -> PaymentFile {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Instructions").unwrap();
    let sheet = workbook.add_worksheet().set_name("Pay & go").unwrap();
    sheet.write(0, 0, "June").unwrap().write_row(2, 1, ["Payee", "Amount", "Ref", "Date"]).unwrap();
    for (row, &amount) in (3..).zip(amounts) {
        sheet.write(row, 1, "a").unwrap().write(row, 2, amount).unwrap();
    }
    edit(sheet).unwrap();
    parse(workbook.save_to_buffer().unwrap())
}

fn format(code: &str) -> Format {
    Format::new().set_num_format(code)
}

#[test]
fn binary_error_is_dropped_and_real_digits_are_kept() {
    let amounts = [1234.5, 0.1 + 0.2, 100.1 - 100.0, 1.005, 100.0 / 3.0, 12.500000001];
    let file = read(&amounts, |sheet| {
        sheet.write(9, 1, "Total")?.write(9, 2, amounts.iter().sum::<f64>())
    });
    let digits = ["1234.5", "0.3", "0.1", "1.005", "33.3333333333333", "12.500000001"];
    assert_eq!(paid(&file), digits.map(|digits| format!("a {digits} EUR")));
    assert_remarks(&file.warnings, &[(0, "\"Sheet1\""), (10, "total")]);
}

#[test]
fn a_number_format_keeps_its_zeros_and_its_currency() {
    let file = read(&[5.0, 6.0, 7.0], |sheet| {
        sheet.write_with_format(3, 3, 42, &format("00000"))?;
        sheet.write_with_format(3, 2, 5, &format("#,##0.00 [$€-407]"))?;
        sheet.write_with_format(4, 2, 6, &format("\"$\"#,##0.00"))?;
        sheet.write_with_format(5, 2, 7, &format("[$CHF] #,##0.00"))
    });
    assert_eq!((file.lines[0].line, &*file.lines[0].reference), (4, "00042"));
    assert_remarks(&file.problems, &[(5, "\"$\""), (6, "\"CHF\"")]);
}

#[test]
fn what_a_spreadsheet_hides_or_spoils_is_a_problem() {
    let file = read(&[1.0, 2.0, 3.0, 4.0, 12345678901234.56], |sheet| {
        sheet.set_row_hidden(0)?.set_row_hidden(3)?;
        sheet.write(4, 2, Formula::new("=1/0").set_result("#DIV/0!"))?;
        sheet.write(5, 3, 1e17)?;
        sheet.write_with_format(6, 4, ExcelDateTime::from_ymd(2030, 7, 1)?, &format("d/m/yy"))
    });
    let expected =
        [(4, "hidden"), (5, "formula"), (6, "lost digits"), (7, "2030-07-01"), (8, "more digits")];
    assert_remarks(&file.problems, &expected);
    assert_remarks(&read(&[1.0], |sheet| sheet.set_column_hidden(2)).problems, &[(0, "hidden")]);
    assert_remarks(&read(&[1.0], |sheet| sheet.set_column_hidden(3)).problems, &[]);
}

#[test]
fn an_amount_is_read_with_the_unit_that_it_shows() {
    let shown_as =
        |code: &str| read(&[1.0], |sheet| sheet.write_with_format(3, 2, 0.07, &format(code)));
    for (code, cause) in [
        ("0.00 \"USDC\"", "the amount is in \"USDC\""),
        ("[$USDC] 0.00", "the amount is in \"USDC\""),
        (r"0.00\ \U\S\D\C;[Red]-0.00", "the amount is in \"USDC\""),
        ("\"Fr.\" 0.00", "the amount is in \"Fr.\""),
        ("General \"DAI\"", "\"0.07 DAI\" is not a number"),
        ("0%", "\"7%\" has an exponent or a %"),
        ("0.0 %", "a %"),
        ("0.00\"%\"", "a %"),
    ] {
        assert_remarks(&shown_as(code).problems, &[(4, cause)]);
    }
    for code in [
        "[Blue]#,##0.00_);(#,##0.00 \"owed\")",
        r#"_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-"#,
        r"[$-407]#\'##0.00",
        "0.00 \"eur\"",
        "0.00E+00",
    ] {
        assert_eq!(paid(&shown_as(code)), ["a 0.07 EUR"], "{code}");
    }
    // The IDs of paid lines derive from a reference's text.
    let file = read(&[1.0], |sheet| sheet.write_with_format(3, 3, 42, &format("\"INV-\"0")));
    assert_eq!(file.lines[0].reference, "42");
}

#[test]
fn an_uncalculated_formula_is_named() {
    let file = read(&[1.0, 2.0, 3.0], |sheet| {
        sheet.write(3, 2, Formula::new("=1+1"))?.write(4, 3, Formula::new("=A1"))?;
        sheet.write(5, 3, Formula::new("=A1").set_result("June"))?;
        sheet.write(6, 1, "Total")?.write(6, 2, Formula::new("=SUM(C4:C6)"))
    });
    let expected = [(4, "amount in C4 is a formula"), (5, "reference in D5"), (7, "amount in C7")];
    assert_remarks(&file.problems, &expected);
    assert_eq!(file.lines[0].reference, "June");
}
