//! Workbooks, through the public interface.

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use std::io::{Cursor, Write};
use tacit_tables::{Numbers, parse_numbers, workbook_part};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

fn read(bytes: &[u8]) -> Result<Numbers, String> {
    parse_numbers(bytes, &["price"], 100).map_err(|error| error.to_string())
}

fn add_prices(workbook: &mut Workbook) -> &mut Worksheet {
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Report").unwrap().write_row(2, 1, ["Item", "Price (EUR)"]).unwrap();
    sheet.write_column(3, 2, [1.234, 0.1 + 0.2]).unwrap().write(6, 2, "1.234,5").unwrap()
}

/// A workbook of prices, with the XML of its sheet edited.
fn edited(from: &str, to: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    add_prices(&mut workbook);
    edit(&workbook.save_to_buffer().unwrap(), from, to)
}

fn edit(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for name in ZipArchive::new(Cursor::new(bytes)).unwrap().file_names().flatten() {
        let part = String::from_utf8(workbook_part(bytes, &name).unwrap()).unwrap();
        copy.start_file(&*name, SimpleFileOptions::default()).unwrap();
        copy.write_all(part.replace(from, to).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn the_one_visible_sheet_with_the_columns_is_read() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    add_prices(&mut workbook);
    add_prices(&mut workbook).set_hidden(true);
    let Numbers { columns, lines, notes } = read(&workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!((columns, lines), (vec![vec![1.234, 0.1 + 0.2, 1234.5]], vec![4, 5, 7]));
    assert!(notes[0].contains("\"Sheet1\" lacks") && notes[1].contains("\"Sheet3\" is hidden"));

    add_prices(&mut workbook);
    let refusal = read(&workbook.save_to_buffer().unwrap()).unwrap_err();
    assert!(refusal.contains("\"Sheet2\" and \"Sheet4\" both"), "{refusal}");
}

#[test]
fn a_formula_counts_only_once_it_is_calculated() {
    let with_result = |result: &str| edited("<v>1.234</v>", &format!("<f>A1</f><v>{result}</v>"));
    let refusal = read(&with_result("0")).unwrap_err();
    assert!(refusal.contains("the formula in C4 was saved without its result"), "{refusal}");
    assert_eq!(read(&with_result("2")).unwrap().columns[0][0], 2.0);

    let saved_again = edit(&with_result("0"), " fullCalcOnLoad=\"1\"", "");
    assert_eq!(read(&saved_again).unwrap().columns[0][0], 0.0);

    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 27, "price").unwrap().write(1, 27, Formula::new("=1+1")).unwrap();
    assert!(read(&workbook.save_to_buffer().unwrap()).unwrap_err().contains("in AB2 "));
}

#[test]
fn formats_change_no_value_and_may_not_mix_units() {
    let read_as = |codes: [&str; 2]| {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().write(0, 0, "price").unwrap();
        for (row, code) in (1..).zip(codes) {
            sheet.write_with_format(row, 0, 0.07, &Format::new().set_num_format(code)).unwrap();
        }
        read(&workbook.save_to_buffer().unwrap()).map(|numbers| numbers.columns)
    };
    assert_eq!(read_as(["0%", "0.00 \"kg\""]), Ok(vec![vec![0.07; 2]]));
    assert!(read_as(["0.00 €", "0.00 \"USDC\""]).unwrap_err().contains("currency differs"));
}

#[test]
fn refusals_give_the_cause() {
    let far_apart = (8..2000).map(|row| format!("<row><c r=\"XFD{row}\"><v>1</v></c></row>"));
    let far_apart = String::from_iter(far_apart) + "</sheetData>";
    let mut oversized = edited("", "");
    let directory_entry = oversized.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    oversized[directory_entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (file, cause) in [
        (edited("<v>1.234</v>", "<f>1+1</f><v/>"), "line 4, column \"price\": the cell is not"),
        (edited("r=\"C5\"", "r=\"C4\""), "damaged"),
        (edited("</sheetData>", &far_apart), "more than 20000000 cells"),
        (oversized, "256 MiB when unpacked"),
        (b"\xD0\xCF\x11\xE0".into(), "old xls format"),
    ] {
        let refusal = read(&file).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}, not {cause}");
    }
}
