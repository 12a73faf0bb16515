//! Files as people save them, through the public interface.

use std::{fs, path::Path};
use tacit_tables::{Error, MAX_BYTES, Numbers, parse_numbers, read_bytes};

fn read(file: impl AsRef<[u8]>, columns: &[&str]) -> Result<Numbers, String> {
    parse_numbers(file.as_ref(), columns, 100).map_err(|error| error.to_string())
}

fn amounts(file: &str) -> Result<Vec<f64>, String> {
    read(file, &["amount"]).map(|mut numbers| numbers.columns.remove(0))
}

#[test]
fn every_layout_reads_as_the_clean_one() {
    for (file, lines) in [
        ("price,face_value\n1.5,1000\n-2,30\n", [2, 3]),
        ("price;face_value\r\n1,5;1.000\r\n-2;30\r\n\x1A", [2, 3]),
        ("price\tface_value\r1.5\t1,000\r-2\t30", [2, 3]),
        ("price | face_value |\n1.5 | 1000 |\n-2 | 30 |", [2, 3]),
        ("sep=;\nprice;face_value\n1.5;1000;;\n-2;30;;", [3, 4]),
        ("\"price\", \"face_value\"\n\"1.5\", \"1000\"\n\"-2\", \"30\"", [2, 3]),
        (", Face-Value ,note,PRICE (EUR)\n0,1000,\"a,\n\"\"b\"\"\",1.5\n1,30,5\" nail,-2", [2, 4]),
        ("Price, €;Face Value [net]\n1,5;1000\n-2;30", [2, 3]),
        ("price (old),price,FaceValue\n9,1.5,1000\n9,-2,30", [2, 3]),
        ("Price\nYear;2024\n\nprice;face_value\n;\n1,5;1000\n\n\n-2;30\n;\n", [6, 9]),
    ] {
        let columns = vec![vec![1000.0, 30.0], vec![1.5, -2.0]];
        let clean = Numbers { columns, lines: lines.into(), notes: Vec::new() };
        assert_eq!(read(file, &["face_value", "price"]), Ok(clean), "{file:?}");
    }
}

#[test]
fn every_encoding_is_read() {
    let text = "Größe\n1\u{A0}234,5 €\n";
    let mut files = vec![b"Gr\xF6\xDFe\n1\xA0234,5 \x80\n".to_vec()];
    let marked = format!("\u{FEFF}{text}");
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        files.push(marked.encode_utf16().flat_map(unit).collect());
        let unmarked = Vec::from_iter(text.encode_utf16().flat_map(unit));
        assert!(
            read(unmarked, &["größe"]).unwrap_err().contains("UTF-16 without a byte order mark")
        );
    }
    files.extend([text.into(), marked.into()]);
    for file in files {
        assert_eq!(read(&file, &["größe"]).unwrap().columns, [[1234.5]], "{file:?}");
    }
}

#[test]
fn windows_1252_is_never_taken_for_another_encoding() {
    for (bytes, text) in [
        (&b"\xE0\xE1\xE2\xE3\xE4"[..], "àáâãä"),
        (b"\xA35", "£5"),
        (b"\x8Aimon \x9E", "Šimon ž"),
        // Its start alone would be sound UTF-8.
        (b"\xC3\xA9 \xE9", "Ã© é"),
    ] {
        assert_eq!(tacit_tables::decode(bytes, None).unwrap(), text);
    }
}

#[test]
fn every_spelling_of_a_number_is_read() {
    for (cells, value) in [
        ("1234,56|1,234.56|\"1,234.56\"|1.234,56|1 234,56|1\u{202F}234,56|1’234.56", 1234.56),
        ("1,234,567|1.234.567|12,34,567|1'234'567|1234567.|1.234567E+06", 1234567.0),
        ("+12|012|$12|12 €|EUR 12|12CHF|$12 USD|Rs.12|Fr. 12.-|12,-|₩12", 12.0),
        ("-1.5|−1,5|1.5-|(1.5)|($1.50)|$ (1.50)|-$1.5|$-1.5|1,5- €|(150%)", -1.5),
        ("0.045|0,045|.045|$.045|4.5%|4,5 %|45E-03|4,500e-2", 0.045),
        // Dividing by 100 gives a neighbour of this one.
        ("0.07%", 0.0007),
        ("9007199254740993.0000000000000000000001", 9007199254740994.0),
    ] {
        for cell in cells.split('|') {
            assert_eq!(amounts(&format!("amount\n{cell}")), Ok(vec![value]), "{cell}");
        }
    }
}

#[test]
fn nothing_else_is_a_number() {
    let cells = "NaN|inf|1e999|-|n/a|#DIV/0!|1.2.3|1,23,4|1 2|1,234 567|0,123,456|1,234,56.7|\
        31.12.2024|2024-12-31|12 JAN|5 MIO|5k|0x10|--1|(1|-(1)|-1-|$5%|$5 EUR|1e|1e1.5|١٢";
    for cell in cells.split('|') {
        let refusal = "line 2, column \"amount\": the cell is not a number";
        assert_eq!(amounts(&format!("amount\n{cell}")), Err(refusal.into()), "{cell}");
    }
}

#[test]
fn the_decimal_mark_is_the_columns_then_the_files_then_the_customary_one() {
    for (file, first) in [
        ("amount\n1,234\n0.5", 1234.0),
        ("amount\n1,234\n0,5", 1.234),
        ("amount\n1.234\n1.234.567", 1234.0),
        ("amount;fee\n1.234;0,5\n0.5;0,5", 1.234),
        ("amount;fee\n1.234;0,5", 1234.0),
        ("amount,fee\n1.234,\"0,5\"", 1234.0),
        ("amount,fee\n\"1,234\",0.5", 1234.0),
        ("amount,fee\n1.234,1", 1.234),
        ("amount\n1.234", 1.234),
    ] {
        assert_eq!(amounts(file).map(|values| values[0]), Ok(first), "{file:?}");
    }
}

#[test]
fn what_is_left_out_or_taken_as_written_is_noted() {
    for (file, note) in [
        ("id,amount\na,1\nb,2\nGrand Total:,3", "line 4 is a totals row, and was left out"),
        ("id;amount\na;1\nSUMME;\nTotal SA;2", "line 3 is a totals row, and was left out"),
        ("id,amount\na,1\nb,2\nTotal (EUR),3", "line 4 is a totals row, and was left out"),
        ("amount\n1\n\n2\n\n", "empty lines were left out, the first being line 3"),
        ("amount\n1\n\u{FEFF}amount\n2", "line 3 is the header again, and was left out"),
        (
            "amount (%)\n1\n2",
            "column \"amount\" is headed %, but only a cell's own % divides by 100",
        ),
    ] {
        let Numbers { columns, notes, .. } = read(file, &["amount"]).unwrap();
        assert_eq!((columns, notes), (vec![vec![1.0, 2.0]], vec![note.into()]), "{file:?}");
    }
    let notes =
        read(format!("id,amount\n{}", "a,1\nsum,1\n".repeat(50)), &["amount"]).unwrap().notes;
    assert!(notes.len() == 11 && notes[10].starts_with("50 totals rows"));
}

#[test]
fn a_row_is_a_total_only_if_it_adds_up() {
    let lines = |rows: &str| {
        let file = format!("item;price;quantity;vendor\n{}", rows.replace('|', "\n"));
        read(file, &["price", "quantity"]).map(|numbers| {
            assert!(numbers.columns.iter().all(|column| column.len() == numbers.lines.len()));
            numbers.lines
        })
    };
    for (rows, data) in [
        ("a;0,1;2|b;0,2;1|Invoice total;0,3;3", &[2, 3][..]),
        ("a;999,5;2|b;0,5;1|Rechnungssumme;1.000;-", &[2, 3]),
        ("a;10;2|b;5;1|Total Payroll;15;3|c;1;1", &[2, 3, 5]),
        ("a;10;2|b;5;1|;Total;3", &[2, 3]),
        ("Total;15;3|a;10;2|b;5;1", &[3, 4]),
        ("a;1;1|Sum;1;1|b;2;1|Sum;2;1|North total;3;2|c;4;1|South total;4;1|Total;7;3", &[2, 4, 7]),
        ("a;10;2|b;5;1|Diesel;7;1;Total Energy|Summer tyres;2;4", &[2, 3, 4, 5]),
    ] {
        assert_eq!(lines(rows), Ok(data.into()), "{rows}");
    }
    for (rows, line) in [
        ("a;10;2|b;5;1|Diesel;5;1;Total", 4),
        ("Petrol;5;1;Shell|Diesel;5;1;Total", 3),
        ("Diesel;5;1;Total|a;10;2", 2),
        ("a;10;2|b;5;1|Invoice total;25;1", 4),
        ("a;10;2|b;5;1|TOTAL DUE;25;1", 4),
        ("a;10;2|b;5;1|Total Payroll;15;1", 4),
        ("a;10;2|b;5;1|Total;15,01;3", 4),
        ("a;10;2|b;5;1|Total;n/a;3", 4),
    ] {
        let refusal = lines(rows).unwrap_err();
        assert!(refusal.starts_with(&format!("line {line} is labelled as a total")), "{refusal}");
    }
}

#[test]
fn refusals_give_the_cause_in_one_line_and_no_value() {
    for (file, cause) in [
        ("", "no rows"),
        ("id,amount\n,\nTotal,777", "no rows"),
        ("Report\nid;\"net\nsum\"\nx;777", r#"no column "amount": line 2 names "id", "net\nsum""#),
        ("Doe, J;777\nRoe, R;777", "no header names the column \"amount\""),
        ("amount,Amount\n777,777", "line 1, column \"amount\": the column appears twice"),
        ("amount (EUR),amount (USD)\n777,777", "appears twice"),
        ("id,amount\na,777\nb", "line 3, column \"amount\": the cell is empty"),
        ("id,amount,\na,777,50", "line 2 has more cells than the header"),
        ("\"amount\n777", "line 1 has an unclosed quote"),
        ("amount\n1\n\"777", "line 3 has an unclosed quote"),
        ("id,amount\n\"a,777\n\"b\",777", "line 2 has an unclosed quote"),
        ("id,amount\n\"a,777\n\"b,777", "line 2 has an unclosed quote"),
        ("amount\n€777\n1 EUR\n$777", "line 4, column \"amount\": the currency differs"),
        ("amount\n777.5\n777,5", "decimal mark conflicts with that of line 2"),
        ("amount\n1.777\n1,777", "line 3, column \"amount\": the number is ambiguous"),
        ("amount\n1.777 €", "ambiguous"),
        ("id;amount\na;1.777", "ambiguous"),
        ("id\tamount\na\t1.777", "ambiguous"),
        ("id;amount\n4.1;1.777\nx;1", "ambiguous"),
        ("a;b;amount\n0.5;0,5;1.777", "ambiguous"),
        ("PK\x03\x04", "save it as CSV"),
        ("amount\n777\n\0\x01", "save it as CSV"),
        (&format!("amount\n{}", "777\n".repeat(101)), "more than 100 rows"),
        (&format!("amount{}\n777", ",x".repeat(20_000)), "line 1 has more than 16384 columns"),
        (
            &format!("amount\n\"{}", "€".repeat(2 << 20)),
            "line 2 has an unclosed quote or is longer",
        ),
    ] {
        let message = amounts(file).unwrap_err();
        assert!(message.contains(cause), "{message}, not {cause}");
        assert!(!message.contains('\n') && !message.contains("777"), "{message}");
    }
}

#[test]
fn files_are_read_up_to_the_limits() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("id;amount\r\n{}", "a;1.234,56\r\n".repeat(1_000_000))).unwrap();
    let read = |path: &Path| parse_numbers(&read_bytes(path, MAX_BYTES)?, &["amount"], 1_000_000);
    assert_eq!(read(file.path()).unwrap().lines.last(), Some(&1_000_001));

    file.as_file().set_len(MAX_BYTES as u64 + 1).unwrap();
    assert!(matches!(read(file.path()), Err(Error::TooLarge(_))));
    #[cfg(unix)]
    assert!(matches!(read(Path::new("/dev/zero")), Err(Error::TooLarge(_))));
}

#[test]
fn texts_are_kept_as_written_and_have_no_say_in_the_decimal_mark() {
    let read = |file: &str| tacit_tables::parse_columns(file.as_bytes(), &["item"], &["price"], 10);
    let (texts, numbers) = read("Price;Item\n1,250;=\"007\"\n2,5; 4.1 \n3,75;Total\n").unwrap();
    assert_eq!(
        (texts, numbers.columns),
        (vec![vec!["007".to_owned(), "4.1".into()]], vec![vec![1.25, 2.5]])
    );
    for (file, cause) in [
        ("item;price\n4.1;1,250\n", "ambiguous"),
        ("item,price\na,1\n,2\n", "line 3, column \"item\": the cell is empty"),
    ] {
        assert!(read(file).unwrap_err().to_string().contains(cause), "{file}");
    }
}
