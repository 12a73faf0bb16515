//! A statement as ISO 20022 camt.053.001.08. The schema fixes the order of the elements.

use super::{
    Booking, Statement,
    currency::Currency,
    days::end_of_day,
    rounding::{Amount, Rounded},
};
use crate::{Error, Iban, format_amount, xml::Writer};
use chrono::{DateTime, SecondsFormat, Utc};
use std::collections::BTreeMap;

const NAMESPACE: &str = "urn:iso:std:iso:20022:tech:xsd:camt.053.001.08";
/// The reason of a return that a customer made without giving one.
const RETURNED_BY_CUSTOMER: &str = "MS02";

const MAX_ACCOUNT_ID: usize = 34;
const MAX_ID: usize = 35;
const MAX_ACCOUNT_NAME: usize = 70;
const MAX_TEXT: usize = 140;
const MAX_INFORMATION: usize = 500;
const MAX_PROXY_ID: usize = 2048;

pub fn write(statement: &Statement) -> Result<String, Error> {
    check_length("a statement ID", &statement.id, MAX_ID)?;
    check_length("an account", &statement.account, MAX_PROXY_ID)?;
    let Currency { code, minor_unit } = Currency::of(&statement.asset);
    let report = Report { statement, currency: code, amounts: Rounded::of(statement, minor_unit)? };
    let mut xml = Writer::new("Document", NAMESPACE);
    xml.group("BkToCstmrStmt", |xml| {
        xml.group("GrpHdr", |xml| {
            xml.text("MsgId", &statement.id);
            xml.text("CreDtTm", &timestamp(statement, statement.created));
        });
        xml.group("Stmt", |xml| report.write(xml))
    })?;
    Ok(xml.finish())
}

/// A statement in the terms of ISO 20022.
struct Report<'a> {
    statement: &'a Statement,
    currency: &'a str,
    amounts: Rounded,
}

impl Report<'_> {
    fn write(&self, xml: &mut Writer) -> Result<(), Error> {
        let Statement { id, account, asset, owner, from, opening, bookings, .. } = self.statement;
        let end = self.statement.end();
        xml.text("Id", id);
        xml.text("CreDtTm", &timestamp(self.statement, self.statement.created));
        xml.group("FrToDt", |xml| {
            xml.text("FrDtTm", &timestamp(self.statement, self.statement.start()));
            xml.text("ToDtTm", &timestamp(self.statement, end));
        });
        xml.group("Acct", |xml| {
            account_id(xml, account, None);
            xml.text("Ccy", self.currency);
            xml.text("Nm", start(asset, MAX_ACCOUNT_NAME));
            xml.text("Prxy/Id", account);
            xml.text("Ownr/Nm", start(owner, MAX_TEXT));
        });
        self.balance(xml, "OPBD", self.amounts.opening, ("Dt/Dt", from.to_string()));
        // A date alone would claim the balance for all of that day.
        let last_day = self.statement.local(end).date_naive();
        let closed = if end == end_of_day(last_day, self.statement.time_zone) {
            ("Dt/Dt", last_day.to_string())
        } else {
            ("Dt/DtTm", timestamp(self.statement, end))
        };
        self.balance(xml, "CLBD", self.amounts.closing, closed);
        xml.group("TxsSummry", |xml| {
            xml.text("TtlNtries/NbOfNtries", &bookings.len().to_string());
            xml.group("TtlCdtNtries", |xml| self.summary(xml, true));
            xml.group("TtlDbtNtries", |xml| self.summary(xml, false));
        });
        let mut uses = BTreeMap::new();
        for (booking, &amount) in bookings.iter().zip(&self.amounts.entries) {
            let id = entry_id(booking, &mut uses);
            xml.group("Ntry", |xml| self.entry(xml, booking, amount, &id))?;
        }
        if !self.amounts.is_exact() {
            let note = format!(
                "Amounts are cut to the digits that ISO 20022 allows, and an entry that differs \
                 gives its exact amount. Exact opening balance {}; exact closing balance {}",
                self.exact(*opening),
                self.exact(self.statement.closing()?),
            );
            xml.text("AddtlStmtInf", start(&note, MAX_INFORMATION));
        }
        Ok(())
    }

    fn amount(&self, xml: &mut Writer, amount: Amount) {
        xml.amount(self.currency, &format_amount(amount.units, self.amounts.decimals));
    }

    fn exact(&self, amount: u64) -> String {
        format!("{} {}", format_amount(amount, self.statement.decimals), self.statement.asset)
    }

    fn balance(&self, xml: &mut Writer, code: &str, amount: Amount, when: (&'static str, String)) {
        xml.group("Bal", |xml| {
            xml.text("Tp/CdOrPrtry/Cd", code);
            self.amount(xml, amount);
            xml.text("CdtDbtInd", "CRDT");
            xml.text(when.0, &when.1);
        });
    }

    fn summary(&self, xml: &mut Writer, is_credit: bool) {
        let entries = self.statement.bookings.iter().zip(&self.amounts.entries);
        let entries = entries.filter(|(booking, _)| booking.is_credit == is_credit);
        xml.text("NbOfNtries", &entries.clone().count().to_string());
        // The sum is optional, so one that does not fit is left out.
        xml.text("Sum", &self.amounts.sum(entries.map(|(_, &amount)| amount)).unwrap_or_default());
    }

    fn entry(
        &self,
        xml: &mut Writer,
        booking: &Booking,
        amount: Amount,
        entry_id: &str,
    ) -> Result<(), Error> {
        let Booking { reference, memo, id, is_credit, .. } = booking;
        let end_to_end_id = if reference.is_empty() { "NOTPROVIDED" } else { reference };
        check_length("a reference", end_to_end_id, MAX_ID)?;
        let date = self.statement.local(booking.time).date_naive().to_string();
        let direction = if *is_credit { "CRDT" } else { "DBIT" };
        let is_return = booking.kind == "return";
        self.amount(xml, amount);
        xml.text("CdtDbtInd", direction);
        if is_return {
            xml.text("RvslInd", "true");
        }
        xml.text("Sts/Cd", "BOOK");
        xml.text("BookgDt/Dt", &date);
        xml.text("ValDt/Dt", &date);
        xml.text("AcctSvcrRef", entry_id);
        xml.group("BkTxCd", |xml| {
            transaction_code(xml, booking);
            xml.text("Prtry/Cd", start(&booking.kind, MAX_ID));
        });
        xml.group("NtryDtls/TxDtls", |xml| {
            xml.group("Refs", |xml| {
                xml.text("AcctSvcrRef", entry_id);
                // Part of an ID could match the wrong payment.
                if id.chars().count() <= MAX_ID {
                    xml.text("InstrId", id);
                }
                xml.text("EndToEndId", end_to_end_id);
            });
            self.amount(xml, amount);
            xml.text("CdtDbtInd", direction);
            counterparty(xml, booking);
            remittance(xml, booking);
            xml.text("RltdDts/AccptncDtTm", &timestamp(self.statement, booking.time));
            if is_return {
                xml.text("RtrInf/Rsn/Cd", RETURNED_BY_CUSTOMER);
            }
            // Importers label an entry with this in preference to the memo.
            if memo.is_empty() {
                xml.text("AddtlTxInf", reference);
            }
        });
        xml.text("AddtlNtryInf", start(&self.information(booking, amount), MAX_INFORMATION));
        Ok(())
    }

    /// What has no element with room for it. The ID is last, as the one part that is free text.
    fn information(&self, booking: &Booking, amount: Amount) -> String {
        let Booking { chain_id, id, place, .. } = booking;
        let place = place.map(|(block, index)| format!(" block {block} index {index}"));
        let parts = [
            (!amount.is_exact).then(|| format!("Exact amount {}", self.exact(booking.amount))),
            Some(format!("{chain_id}{}", place.unwrap_or_default())),
            (!id.is_empty()).then(|| format!("ID {id}")),
        ];
        Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join("; ")
    }
}

/// The domain, family and sub-family among ISO 20022's bank transaction codes.
fn transaction_code(xml: &mut Writer, booking: &Booking) {
    let [domain, family, sub_family] = match (booking.kind.as_str(), booking.is_credit) {
        // A return keeps the family of the transfer that it undoes.
        ("return", true) => ["PMNT", "ICDT", "RRTN"],
        ("return", false) => ["PMNT", "RCDT", "RRTN"],
        ("forced transfer" | "forced deposit", true) => ["PMNT", "MCOP", "OTHR"],
        ("forced transfer", false) => ["PMNT", "MDOP", "OTHR"],
        ("swap", _) => ["FORX", "SPOT", "OTHR"],
        (_, true) => ["PMNT", "RCDT", "BOOK"],
        (_, false) => ["PMNT", "ICDT", "BOOK"],
    };
    xml.group("Domn", |xml| {
        xml.text("Cd", domain);
        xml.group("Fmly", |xml| {
            xml.text("Cd", family);
            xml.text("SubFmlyCd", sub_family);
        });
    });
}

/// Accounting software drops an entry whose ID it has seen. So the ID is the same in every
/// statement, and starts with what no sender can choose.
fn entry_id(booking: &Booking, uses: &mut BTreeMap<String, u32>) -> String {
    let side = if booking.is_credit { 'C' } else { 'D' };
    let place = booking.place.map(|(block, index)| format!("{block}-{index}-")).unwrap_or_default();
    let whole = format!("{side}-{place}{}", booking.chain_id.trim_start_matches("0x"));
    // The payments of a bundle share their place, and their sender can give them IDs that start alike.
    let id = start(&whole, MAX_ID);
    match *uses.entry(start(id, MAX_ID - 3).into()).and_modify(|count| *count += 1).or_insert(1) {
        1 => id.into(),
        count => format!("{}-{count:02}", start(id, MAX_ID - 3)),
    }
}

fn counterparty(xml: &mut Writer, booking: &Booking) {
    let Booking { counterparty: address, name, iban, .. } = booking;
    let name = name.as_deref().unwrap_or(address);
    let has_account = !address.is_empty() || iban.is_some();
    if name.is_empty() && !has_account {
        return;
    }
    let (party, account) =
        if booking.is_credit { ("Dbtr/Pty/Nm", "DbtrAcct") } else { ("Cdtr/Pty/Nm", "CdtrAcct") };
    xml.group("RltdPties", |xml| {
        xml.text(party, start(name, MAX_TEXT));
        if has_account {
            xml.group(account, |xml| {
                account_id(xml, address, iban.as_ref());
                xml.text("Prxy/Id", start(address, MAX_PROXY_ID));
            });
        }
    });
}

/// An address is too long for an account's ID, which holds its start. The proxy holds all of it.
fn account_id(xml: &mut Writer, address: &str, iban: Option<&Iban>) {
    match iban {
        Some(iban) => xml.text("Id/IBAN", &iban.to_string()),
        None => xml.text("Id/Othr/Id", start(address, MAX_ACCOUNT_ID)),
    }
}

fn remittance(xml: &mut Writer, Booking { reference, memo, .. }: &Booking) {
    if memo.is_empty() && reference.is_empty() {
        return;
    }
    xml.group("RmtInf", |xml| {
        for part in Vec::from_iter(memo.chars()).chunks(MAX_TEXT) {
            xml.text("Ustrd", &String::from_iter(part));
        }
        xml.text("Strd/CdtrRefInf/Ref", reference);
    });
}

fn check_length(what: &'static str, text: &str, limit: usize) -> Result<(), Error> {
    (1..=limit).contains(&text.chars().count()).then_some(()).ok_or(Error::Length { what, limit })
}

fn start(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn timestamp(statement: &Statement, time: DateTime<Utc>) -> String {
    statement.local(time).to_rfc3339_opts(SecondsFormat::Secs, true)
}
