//! Payments from ISO 20022 pain.001, the customer credit transfer initiation.
//!
//! The elements that matter have kept their names since version 03, in every national variant. So
//! they are known by their paths, whatever the namespace, and whatever envelope is around them.

use crate::{
    Iban, Line, MAX_PAYMENTS, PaymentFile, Remark, Setting,
    amount::{Sum, check_positive, without_spare_zeros},
    payments::quoted,
    xml::{self, Element},
};
use chrono::NaiveDate;
use std::mem::take;

const MESSAGE: &str = "/CstmrCdtTrfInitn";
const MAX_REFERENCE: usize = 35;

pub fn read(bytes: &[u8], setting: &Setting) -> Result<PaymentFile, Remark> {
    let mut reader = Reader::default();
    xml::walk(bytes, |element| reader.visit(element, setting))?;
    if !reader.has_message {
        return Err(Remark::on_file(
            "the XML is no pain.001 payment file of version 03 or later: \
             it has no element CstmrCdtTrfInitn",
        ));
    }
    Ok(reader.file)
}

#[derive(Default)]
struct Reader {
    file: PaymentFile,
    has_message: bool,
    /// In all of the file's messages.
    payments: usize,
    message: Control,
    block: Control,
    block_has_date: bool,
    block_due: Option<NaiveDate>,
    transfer: Transfer,
}

/// An element's text.
struct Field {
    text: String,
    line: u32,
}

/// What a message or one of its blocks declares, and what it holds.
#[derive(Default)]
struct Control {
    declared_count: Option<Field>,
    declared_sum: Option<Field>,
    count: usize,
    sum: Sum,
}

/// The fields of one `CdtTrfTxInf`.
#[derive(Default)]
struct Transfer {
    end_to_end_id: Option<Field>,
    amount: Option<Field>,
    currency: String,
    is_equivalent: bool,
    name: Option<Field>,
    iban: Option<Field>,
    other_account: Option<Field>,
    creditor_references: usize,
    creditor_reference: String,
    memo: String,
}

impl Reader {
    fn visit(&mut self, element: &Element, setting: &Setting) -> Result<(), Remark> {
        let Some((_, path)) = element.path.split_once(MESSAGE) else { return Ok(()) };
        let outcome = match path {
            "" => self.end_message(),
            "/GrpHdr/NbOfTxs" => set(&mut self.message.declared_count, element),
            "/GrpHdr/CtrlSum" => set(&mut self.message.declared_sum, element),
            "/PmtInf" => self.end_block(),
            "/PmtInf/NbOfTxs" => set(&mut self.block.declared_count, element),
            "/PmtInf/CtrlSum" => set(&mut self.block.declared_sum, element),
            "/PmtInf/PmtMtd" if !matches!(element.text, "TRF" | "TRA") => {
                Err(format!("the payment method {} is not a transfer", quoted(element.text)))
            }
            "/PmtInf/ReqdExctnDt" | "/PmtInf/ReqdExctnDt/Dt" | "/PmtInf/ReqdExctnDt/DtTm"
                if !element.text.is_empty() =>
            {
                self.block_has_date = true;
                date(element.text).and_then(|date| setting.check_due(*self.block_due.insert(date)))
            }
            "/PmtInf/CdtTrfTxInf" => {
                self.payments += 1;
                self.end_transfer(element.line, setting);
                Ok(())
            }
            _ if path.ends_with("/CdtTrfTxInf") => {
                Err("the payment is not directly within a PmtInf".into())
            }
            _ => match path.strip_prefix("/PmtInf/CdtTrfTxInf/") {
                Some(path) => self.transfer.visit(path, element),
                None => Ok(()),
            },
        };
        self.file.check(element.line, outcome);
        if self.payments > MAX_PAYMENTS {
            return Err(Remark::too_many_payments());
        }
        if self.file.problems.len() > MAX_PAYMENTS {
            return Err(self.file.problems.swap_remove(0));
        }
        Ok(())
    }

    fn end_message(&mut self) -> Result<(), String> {
        self.has_message = true;
        let message = take(&mut self.message);
        message.check("the file", &mut self.file);
        let has_count = message.declared_count.is_some();
        has_count.then_some(()).ok_or("the group header has no count of payments (NbOfTxs)".into())
    }

    fn end_block(&mut self) -> Result<(), String> {
        take(&mut self.block).check("the block", &mut self.file);
        self.block_due = None;
        let has_date = take(&mut self.block_has_date);
        has_date.then_some(()).ok_or("the block has no execution date (ReqdExctnDt)".into())
    }

    fn end_transfer(&mut self, line: u32, setting: &Setting) {
        let transfer = take(&mut self.transfer);
        let stated = transfer.amount.as_ref().and_then(|amount| decimal(&amount.text));
        for control in [&mut self.message, &mut self.block] {
            control.count += 1;
            control.sum.add(stated.as_deref().map_or(Sum::Unknown, Sum::of));
        }
        let payment = transfer.into_line(line, self.block_due, setting, &mut self.file);
        self.file.lines.extend(payment);
    }
}

impl Control {
    fn check(&self, what: &str, file: &mut PaymentFile) {
        let Self { count, sum, .. } = *self;
        if let Some(Field { text, line }) = &self.declared_count {
            let outcome = match text.parse::<usize>() {
                Ok(declared) if declared == count => Ok(()),
                Ok(declared) => {
                    Err(format!("{what} declares {declared} payments (NbOfTxs), but holds {count}"))
                }
                Err(_) => Err(format!("the count {} (NbOfTxs) is not a number", quoted(text))),
            };
            file.check(*line, outcome);
        }
        if let Some(Field { text, line }) = &self.declared_sum {
            let outcome = match decimal(text).map(|digits| Sum::of(&digits)) {
                Some(declared) if sum == Sum::Unknown || sum.equals(declared) => Ok(()),
                Some(declared) => Err(format!(
                    "{what} declares a control sum (CtrlSum) of {declared}, \
                     but its amounts add up to {sum}"
                )),
                None => Err(format!("the control sum {} (CtrlSum) is not a number", quoted(text))),
            };
            file.check(*line, outcome);
        }
    }
}

impl Transfer {
    fn visit(&mut self, path: &str, element: &Element) -> Result<(), String> {
        match path {
            "PmtId/EndToEndId" => set(&mut self.end_to_end_id, element)?,
            "Amt/InstdAmt" | "Amt/EqvtAmt/Amt" => {
                set(&mut self.amount, element)?;
                self.currency = element.attribute("Ccy").unwrap_or_default().trim().to_uppercase();
                self.is_equivalent = path != "Amt/InstdAmt";
            }
            "Cdtr/Nm" => set(&mut self.name, element)?,
            "CdtrAcct/Id/IBAN" => set(&mut self.iban, element)?,
            "CdtrAcct/Id/Othr/Id" => set(&mut self.other_account, element)?,
            "RmtInf/Strd/CdtrRefInf/Ref" => {
                self.creditor_references += 1;
                self.creditor_reference = element.text.into();
            }
            "RmtInf/Ustrd" if !element.text.is_empty() => {
                let space = if self.memo.is_empty() { "" } else { " " };
                self.memo.extend([space, element.text]);
            }
            _ => {}
        }
        Ok(())
    }

    /// The payment, if it can be read. Its problems go to `file`.
    fn into_line(
        self,
        line: u32,
        due: Option<NaiveDate>,
        setting: &Setting,
        file: &mut PaymentFile,
    ) -> Option<Line> {
        let line_of = |field: &Option<Field>| field.as_ref().map_or(line, |field| field.line);
        let amount = file.check(line_of(&self.amount), self.amount(setting));
        let iban = self.iban.as_ref().map(|iban| iban.text.parse::<Iban>()).transpose();
        let iban = file.check(line_of(&self.iban), iban.map_err(|error| error.to_string()));
        let payee = [&self.name, &self.iban, &self.other_account].into_iter().flatten().next();
        let payee = file.check(line, payee.ok_or("the payment names no creditor".into()));
        if let (Some(_), Some(Field { text, line })) = (&self.name, &self.other_account) {
            let warning = format!("the account {} is no IBAN: the name decides", quoted(text));
            file.warnings.push(Remark::at(*line, warning));
        }
        let (reference, end_to_end_id) = self.references();
        Some(Line {
            line,
            payee: payee?.text.clone(),
            iban: iban?,
            amount: amount?,
            reference: reference.into(),
            end_to_end_id: end_to_end_id.into(),
            asset: self.currency,
            memo: self.memo,
            id: None,
            due,
        })
    }

    fn amount(&self, setting: &Setting) -> Result<String, String> {
        let Field { text, .. } = self.amount.as_ref().ok_or("the payment has no amount")?;
        if self.is_equivalent {
            return Err("the amount is an equivalent amount (EqvtAmt), which needs an exchange \
                        rate: give the amount to pay as InstdAmt"
                .into());
        }
        let unsigned = text.strip_prefix('-');
        let digits = decimal(unsigned.unwrap_or(text))
            .ok_or_else(|| format!("the amount {} is not a number such as 12.50", quoted(text)))?;
        check_positive(&digits, unsigned.is_some(), text)?;
        if self.currency.is_empty() {
            return Err("the amount has no currency (Ccy)".into());
        }
        let decimals = (setting.decimals)(&self.currency).unwrap_or(u8::MAX);
        Ok(without_spare_zeros(&digits, decimals).into())
    }

    /// The reference, and the end-to-end ID if that is another. The creditor's own reference is what
    /// the payee books by, unless there are several.
    fn references(&self) -> (&str, &str) {
        let id = self.end_to_end_id.as_ref().map_or("", |id| &id.text);
        let id = if id.eq_ignore_ascii_case("NOTPROVIDED") { "" } else { id };
        let length = self.creditor_reference.chars().count();
        if self.creditor_references == 1 && (1..=MAX_REFERENCE).contains(&length) {
            return (&self.creditor_reference, id);
        }
        (id, "")
    }
}

/// Keeps the text of an element that may appear once. An empty one counts as absent.
fn set(field: &mut Option<Field>, element: &Element) -> Result<(), String> {
    if let Some(first) = field {
        let name = element.path.rsplit('/').next().unwrap_or_default();
        return Err(format!("{name} is given twice, the first time on line {}", first.line));
    }
    if !element.text.is_empty() {
        *field = Some(Field { text: element.text.into(), line: element.line });
    }
    Ok(())
}

/// An XML Schema decimal that is not negative, as digits with at most a decimal point.
fn decimal(text: &str) -> Option<String> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    let is_number = digits.peek().is_some() && digits.all(|byte| byte.is_ascii_digit());
    is_number.then(|| tacit_tables::plain_decimal(whole, fraction))
}

/// The day of an ISO 8601 date, which a time or a zone may follow.
fn date(text: &str) -> Result<NaiveDate, String> {
    match NaiveDate::parse_and_remainder(text, "%Y-%m-%d") {
        Ok((date, rest))
            if text.find('-') == Some(4)
                && (rest.is_empty() || rest.starts_with(['T', 'Z', '+', '-'])) =>
        {
            Ok(date)
        }
        _ => Err(format!("the execution date {} is not a date such as 2030-01-31", quoted(text))),
    }
}
