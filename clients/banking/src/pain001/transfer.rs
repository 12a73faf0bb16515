//! One `CdtTrfTxInf`, and the payment that it orders.

use super::{
    fields::{Field, decimal, set},
    remittance::{Remittance, Texts},
};
use crate::{
    Iban, Line, PaymentFile, Remark, Setting, TransferPlace,
    amount::{Sum, check_positive, without_spare_zeros},
    quote::quoted,
    xml::Element,
};
use chrono::NaiveDate;

#[derive(Default)]
pub struct Transfer {
    end_to_end_id: Option<Field>,
    amount: Option<Field>,
    currency: String,
    is_equivalent: bool,
    name: Option<Field>,
    iban: Option<Field>,
    other_account: Option<Field>,
    remittance: Remittance,
}

impl Transfer {
    /// Takes the `element` at a `path` within the transfer.
    pub fn visit(&mut self, path: &str, element: &Element) -> Result<(), String> {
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
            _ => {
                if let Some(path) = path.strip_prefix("RmtInf/") {
                    self.remittance.visit(path, element.text);
                }
            }
        }
        Ok(())
    }

    /// Empty if it names none.
    pub fn payee(&self) -> &str {
        let fields = [&self.name, &self.iban, &self.other_account];
        fields.into_iter().flatten().next().map_or("", |field| &field.text)
    }

    /// What it adds to a control sum.
    pub fn sum(&self) -> Sum {
        let stated = self.amount.as_ref().and_then(|amount| decimal(&amount.text));
        stated.as_deref().map_or(Sum::Unknown, Sum::of)
    }

    /// The payment, if it can be read. What there is to say about it goes to `file`.
    pub fn into_line(
        self,
        (line, place): (u32, TransferPlace),
        due: Option<NaiveDate>,
        setting: &Setting,
        file: &mut PaymentFile,
    ) -> Option<Line> {
        let line_of = |field: &Option<Field>| field.as_ref().map_or(line, |field| field.line);
        let amount = file.check(line_of(&self.amount), self.amount(setting));
        let iban = self.iban.as_ref().map(|iban| iban.text.parse::<Iban>()).transpose();
        let iban = file.check(line_of(&self.iban), iban.map_err(|error| error.to_string()));
        let payee = Some(self.payee().to_owned()).filter(|payee| !payee.is_empty());
        let payee = file.check(line, payee.ok_or("the payment names no creditor".into()));
        if let (Some(_), Some(Field { text, line })) = (&self.name, &self.other_account) {
            let warning = format!("the account {} is no IBAN: the name decides", quoted(text));
            file.warnings.push(Remark::at(*line, warning));
        }
        let Texts { reference, memo, end_to_end_id, warnings } =
            self.remittance.into_texts(self.end_to_end_id.as_ref().map_or("", |id| &id.text));
        file.warnings.extend(warnings.iter().map(|warning| Remark::at(line, warning)));
        Some(Line {
            line,
            transfer: Some(place),
            payee: payee?,
            iban: iban?,
            amount: amount?,
            asset: self.currency,
            reference,
            memo,
            id: None,
            end_to_end_id,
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
}
