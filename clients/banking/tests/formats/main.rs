//! Payment files and statements, through the public interface.

mod invoices;
mod pain001;
mod pain002;
mod robustness;
mod statements;
mod tables;
mod workbooks;

use chrono::NaiveDate;
use tacit_banking::{PaymentFile, Remark, Setting, parse_payments};

const IBAN: &str = "DE89370400440532013000";
const PAIN: &str = include_str!("../fixtures/payroll.pain.001.xml");

fn june(day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2030, 6, day).unwrap()
}

fn parse_in(asset: Option<&str>, file: impl AsRef<[u8]>) -> PaymentFile {
    let decimals = |asset: &str| match asset {
        "JPY" => Some(0),
        "EUR" | "USD" => Some(2),
        "USDC" => Some(6),
        _ => None,
    };
    parse_payments(
        file.as_ref(),
        &Setting { asset, today: june(15), may_schedule: false, decimals: &decimals },
    )
}

fn parse(file: impl AsRef<[u8]>) -> PaymentFile {
    parse_in(Some("eur"), file)
}

/// The payments of a file without problems, as `alice 12.50 EUR`.
#[track_caller]
fn paid(file: &PaymentFile) -> Vec<String> {
    assert_eq!(file.problems, []);
    file.lines.iter().map(|line| format!("{} {} {}", line.payee, line.amount, line.asset)).collect()
}

/// Checks that `remarks` are on these lines (0 for none), and hold these words.
#[track_caller]
fn assert_remarks(remarks: &[Remark], expected: &[(u32, &str)]) {
    let is_like = |(remark, &(line, words)): (&Remark, &(u32, &str))| {
        remark.line.unwrap_or(0) == line && remark.message.contains(words)
    };
    let agree = remarks.len() == expected.len() && remarks.iter().zip(expected).all(is_like);
    assert!(agree, "{remarks:?}, not {expected:?}");
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}
