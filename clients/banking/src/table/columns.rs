//! Which column of a payment table is which.

use super::units::is_unit;
use crate::{PaymentFile, Remark, Setting, quote::quoted};
use std::fmt;
use tacit_tables::{Row, spelling, split_unit};

pub const REQUIRED: [&str; 2] = ["payee", "amount"];
/// No heading that is known is longer.
const MAX_HEADING_BYTES: usize = 80;
const UNUSED_LISTED: usize = 12;
/// What may stand beside a currency in the amount's heading, and changes nothing.
const QUALIFIERS: [&str; 7] = ["in", "net", "gross", "netto", "brutto", "required", "total"];

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Payee,
    Iban,
    Amount,
    Asset,
    Reference,
    Memo,
    Id,
    Date,
    Customer,
    Due,
}

/// Each column's headings as [`spelling`] gives them: those that can mean nothing else, and those
/// that count only where none of the first is present.
pub type Headings = [(Column, &'static str, &'static str)];

pub const HEADINGS: &Headings = &[
    (
        Column::Payee,
        "payee payeename recipient recipientname beneficiary beneficiaryname creditor creditorname \
         receiver to payto empfänger empfaenger zahlungsempfänger begünstigter bénéficiaire \
         beneficiario",
        "name fullname employee employeename vendor vendorname supplier suppliername contact \
         counterparty address account wallet walletaddress payeeaddress recipientaddress \
         toaddress destination nom",
    ),
    (Column::Iban, "iban payeeiban recipientiban beneficiaryiban creditoriban empfängeriban", ""),
    (
        Column::Amount,
        "amount amt paymentamount transferamount amounttopay betrag montant importe importo bedrag",
        "value sum total totalamount amountdue net netpay netamount pay payment salary summe",
    ),
    (
        Column::Asset,
        "asset currency currencycode ccy curr währung waehrung devise moneda valuta",
        "token symbol coin",
    ),
    (
        Column::Reference,
        "ref reference paymentreference paymentref refno referenceno referencenumber referenz \
         référence referencia",
        "invoice invoiceno invoicenumber endtoendid rechnungsnummer",
    ),
    (
        Column::Memo,
        "memo message remittance remittanceinfo remittanceinformation verwendungszweck",
        "description note notes comment comments purpose details text narrative libellé concepto",
    ),
    (Column::Id, "id paymentid idempotencykey", "transactionid uniqueid uuid"),
    (
        Column::Date,
        "executiondate requestedexecutiondate paymentdate paydate ausführungsdatum",
        "date valuedate datum",
    ),
];

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Payee => "payee",
            Self::Iban => "iban",
            Self::Amount => "amount",
            Self::Asset => "asset",
            Self::Reference => "reference",
            Self::Memo => "memo",
            Self::Id => "id",
            Self::Date => "execution date",
            Self::Customer => "customer",
            Self::Due => "due date",
        })
    }
}

struct Heading<'a> {
    column: Column,
    is_certain: bool,
    unit: &'a str,
}

impl<'a> Heading<'a> {
    /// Knows `Amount`, and also `Amount (EUR)`, `Amount in EUR`, `amount_eur` and `EUR amount`.
    fn parse(cell: &'a str, known: &Headings, setting: &Setting) -> Option<Self> {
        if cell.len() > MAX_HEADING_BYTES {
            return None;
        }
        let cell = cell.trim_end_matches([':', '*', ' ']);
        let (name, unit) = split_unit(cell);
        Self::named(name, unit, known).or_else(|| {
            let after = cell.rsplit_once([' ', '_', '/']);
            let before = cell.split_once([' ', '_']).map(|(unit, name)| (name, unit));
            let mut splits = after.into_iter().chain(before);
            let (name, unit) = splits.find(|(_, unit)| is_unit(unit, setting))?;
            let name = name.to_lowercase();
            let heading = Self::named(name.strip_suffix(" in").unwrap_or(&name), unit, known)?;
            (heading.column == Column::Amount).then_some(heading)
        })
    }

    fn named(name: &str, unit: &'a str, known: &Headings) -> Option<Self> {
        let name = String::from_iter(spelling(name));
        let is_among =
            |headings: &str| headings.split_ascii_whitespace().any(|known| known == name);
        known.iter().find_map(|&(column, certain, possible)| {
            let is_certain = is_among(certain);
            (is_certain || is_among(possible)).then_some(Self { column, is_certain, unit })
        })
    }
}

/// Whether `cell` heads the column that is `required`. An IBAN will do for a payee.
pub fn names(cell: &str, required: &str, known: &Headings, setting: &Setting) -> bool {
    matches!(
        (Heading::parse(cell, known, setting).map(|heading| heading.column), required),
        (Some(Column::Payee | Column::Iban), "payee")
            | (Some(Column::Amount), "amount")
            | (Some(Column::Reference), "reference")
    )
}

/// Where the columns of one table are.
pub struct Columns {
    found: Vec<(Column, usize)>,
    pub amount: usize,
    /// The currency or asset in the amount's heading.
    pub unit: Option<String>,
}

impl Columns {
    /// `None` if the `header` leaves a doubt. What there is to say about it goes to `file`.
    pub fn of(
        header: &Row,
        known: &Headings,
        setting: &Setting,
        file: &mut PaymentFile,
    ) -> Option<Self> {
        let headings = header.cells().enumerate();
        let headings = Vec::from_iter(
            headings
                .filter_map(|(index, cell)| Some((index, Heading::parse(cell, known, setting)?))),
        );
        let mut columns = Self { found: Vec::new(), amount: 0, unit: None };
        let mut is_clear = true;
        for &(column, ..) in known {
            let all = || headings.iter().filter(|(_, heading)| heading.column == column);
            let has_certain = all().any(|(_, heading)| heading.is_certain);
            let mut best = all().filter(|(_, heading)| heading.is_certain == has_certain);
            let outcome = match (best.next(), best.next()) {
                (Some((one, _)), Some((other, _))) => Err(format!(
                    "the columns {} and {} could both be the {column}: \
                     head the right one \"{column}\", and rename the other",
                    quoted(header.cell(*one)),
                    quoted(header.cell(*other)),
                )),
                (Some((index, heading)), None) => columns.add(*index, heading, setting),
                (None, _) => Ok(()),
            };
            is_clear &= file.check(header.line, outcome).is_some();
        }
        if is_clear {
            file.warnings.extend(columns.unused(header));
        }
        is_clear.then_some(columns)
    }

    fn add(&mut self, index: usize, heading: &Heading, setting: &Setting) -> Result<(), String> {
        self.found.push((heading.column, index));
        if heading.column != Column::Amount {
            return Ok(());
        }
        self.amount = index;
        let is_qualifier = |word: &str| QUALIFIERS.iter().any(|q| q.eq_ignore_ascii_case(word));
        let words = heading.unit.split([' ', ',']).filter(|w| !w.is_empty() && !is_qualifier(w));
        match Vec::from_iter(words)[..] {
            [] => {}
            [unit] if is_unit(unit, setting) => self.unit = Some(unit.into()),
            // It may be a scale, such as cents or thousands.
            _ => {
                let unit = quoted(heading.unit);
                return Err(format!(
                    "the amounts are headed {unit}, which is no currency or asset"
                ));
            }
        }
        Ok(())
    }

    /// A misspelt heading must not go unnoticed.
    fn unused(&self, header: &Row) -> Option<Remark> {
        let unused = header
            .cells()
            .enumerate()
            .filter(|&(i, cell)| !cell.is_empty() && self.at(i).is_none());
        let names = Vec::from_iter(unused.take(UNUSED_LISTED).map(|(_, cell)| quoted(cell)));
        let message = format!("columns that are not used: {}", names.join(", "));
        (!names.is_empty()).then(|| Remark::at(header.line, message))
    }

    /// What the column at `index` is used as.
    pub fn at(&self, index: usize) -> Option<Column> {
        self.found.iter().find(|(_, used)| *used == index).map(|&(column, _)| column)
    }

    pub fn index(&self, column: Column) -> Option<usize> {
        self.found.iter().find(|(found, _)| *found == column).map(|&(_, index)| index)
    }

    /// Empty if the table has no such `column`.
    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.index(column).map_or("", |index| row.cell(index))
    }
}
