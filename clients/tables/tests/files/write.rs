//! What others wrote stays text.

use tacit_tables::{printable, write_csv};

#[test]
fn a_spreadsheet_runs_nothing_and_reads_numbers_as_numbers() {
    let rows = [["-12.50", " =1+1"], ["a;=b,\"", "\t@x\r\n"], ["-1+1", "+5"]];
    let rows = rows.map(|row| Vec::from(row.map(String::from)));
    let expected =
        "\"a\",\"b\"\n-12.50,\"' =1+1\"\n\"a;=b,\"\"\",\"'\\t@x\\r\\n\"\n\"'-1+1\",\"'+5\"";
    assert_eq!(write_csv(&["a", "b"], &rows), expected);
}

#[test]
fn a_terminal_obeys_nothing() {
    assert_eq!(printable("Zoë\u{1b}[2J\n\u{202e}\u{9b}"), "Zoë\\u{1b}[2J\\n\\u{202e}\\u{9b}");
}
