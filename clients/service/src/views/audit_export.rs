//! Audited payments as a file, which is written a page at a time.

use super::audit::AuditedPayment;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum AuditFormat {
    Csv,
    Json,
}

/// The texts of its parts, and then that of its end, make up the file. No line break ends it.
pub struct AuditExport {
    pub format: AuditFormat,
    /// How many payments the earlier parts had.
    pub written: usize,
}

impl AuditExport {
    /// The text that adds `payments`. The file's opening waits for the first, so that an audit which
    /// fails before then has written nothing.
    pub fn part(&mut self, payments: &[AuditedPayment]) -> String {
        let mut text = String::new();
        for payment in payments {
            if self.written == 0 {
                text += &self.opening();
            }
            text += &match self.format {
                AuditFormat::Csv => format!("\n{}", csv_line(&payment.cells())),
                AuditFormat::Json => {
                    let json = serde_json::to_value(payment).expect("a payment is plain data");
                    format!("{}{json}", if self.written == 0 { "" } else { "," })
                }
            };
            self.written = self.written.saturating_add(1);
        }
        text
    }

    pub fn end(&self) -> String {
        let opening = if self.written == 0 { self.opening() } else { String::new() };
        match self.format {
            AuditFormat::Csv => opening,
            AuditFormat::Json => opening + "]",
        }
    }

    fn opening(&self) -> String {
        match self.format {
            AuditFormat::Csv => tacit_tables::write_csv(&AuditedPayment::HEADER, &[]),
            AuditFormat::Json => "[".into(),
        }
    }
}

fn csv_line(cells: &[String]) -> String {
    tacit_tables::write_csv(&Vec::from_iter(cells.iter().map(String::as_str)), &[])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views::{Amount, Kind, Status, Time};

    fn payment(memo: &str) -> AuditedPayment {
        let account = tacit_wallet::Address::from([1; 32]).into();
        AuditedPayment {
            id: "0x01".into(),
            time: Time::new(0),
            block: Some(7),
            kind: Kind::Transfer,
            sender: account,
            recipient: account,
            amount: Amount("1.50".into()),
            status: Status::Settled,
            reference: "=1+1".into(),
            memo: memo.into(),
            memo_unreadable: false,
            swap: false,
            circle: None,
            cycle: None,
            flagged: false,
            forced: None,
        }
    }

    #[test]
    fn the_parts_make_the_file_that_one_write_would() {
        let all = ["a, \"b\"", "two\nlines", "]"].map(payment);
        for pages in [vec![], vec![&all[..0], &all[..1], &all[..0], &all[1..]]] {
            let export = |format| {
                let mut export = AuditExport { format, written: 0 };
                String::from_iter(pages.iter().map(|page| export.part(page))) + &export.end()
            };
            let payments = Vec::from_iter(pages.iter().copied().flatten());
            let rows = Vec::from_iter(payments.iter().map(|it| Vec::from(it.cells())));
            let whole = tacit_tables::write_csv(&AuditedPayment::HEADER, &rows);
            assert_eq!(export(AuditFormat::Csv), whole);
            let whole = serde_json::to_value(&payments).unwrap().to_string();
            assert_eq!(export(AuditFormat::Json), whole);
        }
    }
}
