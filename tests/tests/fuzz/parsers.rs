//! What Tacit's own parsers promise on any input. Each check says whether the input was accepted.
//!
//! `tests/coverage` compiles this file too, so it uses nothing of the Polkadot SDK.

use chrono::NaiveDate;
use std::io::{Cursor, Write};
use tacit_banking::{Setting, parse_payments};
use tacit_programs::{
    Plan, compile, is_joint,
    joint::{self, JointPlan},
};
use tacit_tables::{Numbers, is_printable, parse_numbers};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const WORKBOOK_PARTS: [&str; 6] = [
    "xl/worksheets/sheet1.xml",
    "xl/styles.xml",
    "xl/sharedStrings.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
    "_rels/.rels",
];

/// A table with the columns `price` and `quantity`.
pub fn is_table(bytes: &[u8]) -> bool {
    let read = parse_numbers(bytes, &["price", "quantity"], 100);
    let Ok(Numbers { columns, lines, .. }) = read.map_err(|error| error.to_string()) else {
        return false;
    };
    assert!((1..=100).contains(&lines.len()) && lines.is_sorted_by(|a, b| a < b));
    assert_eq!(Vec::from_iter(columns.iter().map(Vec::len)), [lines.len(); 2]);
    assert!(columns.iter().flatten().all(|value| value.is_finite()));
    true
}

/// A payment file without problems.
pub fn is_payment_file(bytes: &[u8]) -> bool {
    let decimals = |asset: &str| match asset {
        "JPY" => Some(0),
        "EUR" | "USD" => Some(2),
        "USDC" => Some(6),
        _ => None,
    };
    let today = NaiveDate::from_ymd_opt(2030, 6, 15).unwrap();
    let file = parse_payments(
        bytes,
        &Setting { asset: Some("EUR"), today, may_schedule: false, decimals: &decimals },
    );
    assert!(!file.lines.is_empty() || !file.problems.is_empty());
    for line in &file.lines {
        let digits = line.amount.replacen('.', "", 1);
        assert!(digits.bytes().all(|byte| byte.is_ascii_digit()), "{line:?}");
        assert!(digits.bytes().any(|byte| byte != b'0'), "{line:?}");
        let is_due = line.due.is_none_or(|due| due <= today);
        assert!(!file.problems.is_empty() || (is_due && !line.payee.is_empty()), "{line:?}");
    }
    for remark in file.problems.iter().chain(&file.warnings) {
        assert!(remark.message.chars().all(is_printable), "{remark:?}");
    }
    file.problems.is_empty()
}

/// The text of a program of either kind.
pub fn is_program(source: &str) -> bool {
    let compiled = match is_joint(source) {
        true => joint::compile(source).map(|plan| {
            JointPlan::of(&plan.program()).expect("every party compiles what its author did");
            assert!((0..plan.roles.len()).all(|at| !plan.disclosure(at as u8).learns.is_empty()));
        }),
        false => compile(source).map(|plan| {
            Plan::new(plan.program().clone()).expect("the chain takes what compiles");
        }),
    };
    match compiled {
        Ok(()) => true,
        Err(mistake) => {
            assert!((1..=source.split(['\n', '\r']).count()).contains(&mistake.place.0));
            assert!(mistake.message.chars().all(is_printable), "{mistake:?}");
            false
        }
    }
}

/// A workbook whose parts are the lines of `parts`. Damage to the archive itself would only fail its checksums.
pub fn workbook(parts: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, part) in WORKBOOK_PARTS.into_iter().zip(parts.split(|&byte| byte == b'\n')) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
