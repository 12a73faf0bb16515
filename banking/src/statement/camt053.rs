//! A statement as ISO 20022 camt.053.001.08. The schema fixes the order of the elements.

use super::{Booking, Statement};
use crate::{Error, Iban, amount::without_spare_zeros, format_amount, xml::Writer};
use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};

const NAMESPACE: &str = "urn:iso:std:iso:20022:tech:xsd:camt.053.001.08";
/// The code of ISO 4217 for "no currency".
const NO_CURRENCY: &str = "XXX";

const MAX_DIGITS: usize = 18;
const MAX_DECIMALS: u8 = 5;
const MAX_ACCOUNT_ID: usize = 34;
const MAX_ID: usize = 35;
const MAX_ACCOUNT_NAME: usize = 70;
const MAX_TEXT: usize = 140;
const MAX_INFORMATION: usize = 500;
const MAX_PROXY_ID: usize = 2048;

pub fn write(statement: &Statement) -> Result<String, Error> {
    let Statement { id, account, asset, from, to, .. } = statement;
    check_length("a statement ID", id, MAX_ID)?;
    check_length("an account", account, MAX_PROXY_ID)?;
    let (closing, created) = (statement.closing()?, timestamp(statement.created));
    let mut xml = Writer::new("Document", NAMESPACE);
    xml.group("BkToCstmrStmt", |xml| {
        xml.group("GrpHdr", |xml| {
            xml.text("MsgId", id);
            xml.text("CreDtTm", &created);
        });
        xml.group("Stmt", |xml| {
            xml.text("Id", id);
            xml.text("CreDtTm", &created);
            xml.group("FrToDt", |xml| {
                xml.text("FrDtTm", &format!("{from}T00:00:00Z"));
                xml.text("ToDtTm", &format!("{to}T23:59:59Z"));
            });
            xml.group("Acct", |xml| {
                account_id(xml, account, None);
                xml.text("Ccy", currency(statement));
                xml.text("Nm", start(asset, MAX_ACCOUNT_NAME));
                xml.text("Prxy/Id", account);
                xml.text("Ownr/Nm", start(&statement.owner, MAX_TEXT));
            });
            balance(xml, statement, "OPBD", *from, statement.opening)?;
            balance(xml, statement, "CLBD", *to, closing)?;
            xml.group("TxsSummry", |xml| {
                xml.text("TtlNtries/NbOfNtries", &statement.bookings.len().to_string());
                xml.group("TtlCdtNtries", |xml| summary(xml, statement, true));
                xml.group("TtlDbtNtries", |xml| summary(xml, statement, false));
            });
            let mut bookings = statement.bookings.iter();
            bookings.try_for_each(|booking| xml.group("Ntry", |xml| entry(xml, statement, booking)))
        })
    })?;
    Ok(xml.finish())
}

fn balance(
    xml: &mut Writer,
    statement: &Statement,
    code: &str,
    date: NaiveDate,
    amount: u64,
) -> Result<(), Error> {
    let amount = digits(statement, amount)?;
    xml.group("Bal", |xml| {
        xml.text("Tp/CdOrPrtry/Cd", code);
        xml.amount(currency(statement), &amount);
        xml.text("CdtDbtInd", "CRDT");
        xml.text("Dt/Dt", &date.to_string());
    });
    Ok(())
}

fn summary(xml: &mut Writer, statement: &Statement, is_credit: bool) {
    let mut bookings = statement.bookings.iter().filter(|booking| booking.is_credit == is_credit);
    xml.text("NbOfNtries", &bookings.clone().count().to_string());
    // The sum is optional, so one that does not fit is no reason to refuse the statement.
    let sum = bookings.try_fold(0u64, |sum, booking| sum.checked_add(booking.amount));
    if let Some(Ok(sum)) = sum.map(|sum| digits(statement, sum)) {
        xml.text("Sum", &sum);
    }
}

fn entry(xml: &mut Writer, statement: &Statement, booking: &Booking) -> Result<(), Error> {
    let Booking { reference, id, is_credit, .. } = booking;
    let end_to_end_id = if reference.is_empty() { "NOTPROVIDED" } else { reference };
    check_length("a reference", end_to_end_id, MAX_ID)?;
    let (amount, entry_id) = (digits(statement, booking.amount)?, entry_id(booking));
    let (direction, family) = if *is_credit { ("CRDT", "RCDT") } else { ("DBIT", "ICDT") };
    let date = booking.time.date_naive().to_string();
    xml.amount(currency(statement), &amount);
    xml.text("CdtDbtInd", direction);
    xml.text("Sts/Cd", "BOOK");
    xml.text("BookgDt/Dt", &date);
    xml.text("ValDt/Dt", &date);
    xml.text("AcctSvcrRef", &entry_id);
    xml.group("BkTxCd", |xml| {
        xml.group("Domn", |xml| {
            xml.text("Cd", "PMNT");
            xml.group("Fmly", |xml| {
                xml.text("Cd", family);
                xml.text("SubFmlyCd", "BOOK");
            });
        });
        xml.text("Prtry/Cd", start(&booking.kind, MAX_ID));
    });
    xml.group("NtryDtls/TxDtls", |xml| {
        xml.group("Refs", |xml| {
            xml.text("AcctSvcrRef", &entry_id);
            // Part of an ID could match the wrong payment.
            if id.chars().count() <= MAX_ID {
                xml.text("InstrId", id);
            }
            xml.text("EndToEndId", end_to_end_id);
        });
        xml.amount(currency(statement), &amount);
        xml.text("CdtDbtInd", direction);
        counterparty(xml, booking);
        remittance(xml, booking);
        xml.text("RltdDts/AccptncDtTm", &timestamp(booking.time));
        xml.text("AddtlTxInf", start(id, MAX_INFORMATION));
    });
    let place = booking.place.map(|(block, index)| format!(" block {block} index {index}"));
    let on_chain = format!("{}{}", booking.chain_id, place.unwrap_or_default());
    xml.text("AddtlNtryInf", start(on_chain.trim_start(), MAX_INFORMATION));
    Ok(())
}

/// Accounting software drops an entry whose ID it has seen. So the ID is the same in every
/// statement, and starts with what no sender can choose.
fn entry_id(booking: &Booking) -> String {
    let side = if booking.is_credit { 'C' } else { 'D' };
    let place = booking.place.map(|(block, index)| format!("{block}-{index}-")).unwrap_or_default();
    start(&format!("{side}-{place}{}", booking.chain_id.trim_start_matches("0x")), MAX_ID).into()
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

fn currency(Statement { asset, .. }: &Statement) -> &str {
    let is_code = asset.len() == 3 && asset.bytes().all(|byte| byte.is_ascii_uppercase());
    if is_code { asset } else { NO_CURRENCY }
}

/// `amount` exactly, with as many of the asset's decimals as the schema allows.
fn digits(statement: &Statement, amount: u64) -> Result<String, Error> {
    let exact = format_amount(amount, statement.decimals);
    let fits = |digits: &&str| {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        fraction.len() <= MAX_DECIMALS.into() && whole.len() + fraction.len() <= MAX_DIGITS
    };
    let forms = [MAX_DECIMALS, 0].map(|decimals| without_spare_zeros(&exact, decimals));
    let fitting = forms.into_iter().find(fits).map(String::from);
    fitting.ok_or_else(|| Error::TooManyDigits(format!("{exact} {}", statement.asset)))
}

fn check_length(what: &'static str, text: &str, limit: usize) -> Result<(), Error> {
    (1..=limit).contains(&text.chars().count()).then_some(()).ok_or(Error::Length { what, limit })
}

fn start(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}
