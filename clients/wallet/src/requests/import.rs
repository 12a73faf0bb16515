//! Keeping a list of invoices, all or none.

use super::{
    invoice::{Invoice, Receivable},
    receivables::{InvoiceChange, Receivables},
};
use crate::{AssetInfo, Decimal, Error, Memo, error::Result, resaving::normalized};
use std::collections::HashMap;
use tacit_banking::{InvoiceFile, InvoiceLine, Remark, Setting};

/// How to import a list of invoices.
#[derive(Clone, Copy, Debug, Default)]
pub struct InvoiceOptions<'a> {
    /// The asset of the lines that name none.
    pub asset: Option<&'a str>,
    /// Whether a line may take the place of another invoice with its reference.
    pub may_replace: bool,
    /// Whether to check the list, and keep nothing.
    pub is_preview: bool,
}

/// A list of invoices, once it is checked.
#[derive(Clone, Debug)]
pub struct InvoiceImport {
    /// Each sound line, with the payments that match it and what keeping it does.
    pub lines: Vec<(Receivable, InvoiceChange)>,
    /// Nothing is kept of a list that has any.
    pub problems: Vec<Remark>,
    /// What its user should know, such as which rows were left out.
    pub warnings: Vec<Remark>,
    /// Whether the list was kept.
    pub is_imported: bool,
}

impl Receivables {
    fn invoice_of(&self, line: &InvoiceLine) -> Result<Invoice> {
        let asset = AssetInfo::named(&self.assets, &line.asset).cloned();
        let asset = asset.ok_or_else(|| Error::UnknownAsset(line.asset.clone()))?;
        Ok(Invoice {
            amount: line.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?,
            asset,
            memo: Memo::new(&line.reference, &line.memo)?,
            due: line.due,
            customer: line.customer.clone(),
        })
    }

    pub fn import(&self, bytes: &[u8], options: InvoiceOptions<'_>) -> Result<InvoiceImport> {
        let decimals =
            |name: &str| AssetInfo::named(&self.assets, name).map(|asset| asset.terms.decimals);
        let setting = Setting {
            may_schedule: false,
            asset: options.asset,
            today: self.today,
            decimals: &decimals,
        };
        let InvoiceFile { lines: read, mut problems, warnings } =
            tacit_banking::parse_invoices(bytes, &setting);

        let (mut lines, mut first_lines) = (Vec::new(), HashMap::new());
        for line in &read {
            let first = *first_lines.entry(normalized(&line.reference)).or_insert(line.line);
            let checked = self
                .invoice_of(line)
                .and_then(|invoice| Ok((self.change(&invoice, options.may_replace)?, invoice)));
            match checked {
                Ok(_) if first != line.line => {
                    let reference = &line.reference;
                    let why = format!("line {first} has the reference {reference:?} too");
                    problems.push(line.remark(why));
                }
                Ok((change, invoice)) => lines.push((self.matched(invoice)?, change)),
                Err(why @ (Error::Invalid(_) | Error::UnknownAsset(_))) => {
                    problems.push(line.remark(why.to_string()));
                }
                Err(error) => return Err(error),
            }
        }
        problems.sort_by_key(|remark| remark.line);

        let is_imported = problems.is_empty() && !options.is_preview;
        if is_imported {
            let changed = lines.iter().filter(|(_, change)| *change != InvoiceChange::Unchanged);
            self.save(changed.map(|(receivable, _)| &receivable.invoice))?;
        }
        Ok(InvoiceImport { lines, problems, warnings, is_imported })
    }
}
