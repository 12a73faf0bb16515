//! Making orders of a file's lines. It asks no node.

use super::{Decision, Doubt, FilePayment, Reason, identity::Identities};
use crate::{
    Action, Address, AssetInfo, Decimal, Directory, Error, Memo, Order, Status, asset_name,
    error::Result, order::check_payee,
};
use tacit_banking::{Line, Remark};

pub struct Reading<'a> {
    pub payer: Address,
    pub assets: &'a [AssetInfo],
    pub directory: Directory,
    pub identities: Identities,
    pub problems: Vec<Remark>,
    pub warnings: Vec<Remark>,
}

impl Reading<'_> {
    fn sound<T>(&mut self, line: &Line, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.problems.push(line.remark(error.to_string()))).ok()
    }

    pub fn payment(&mut self, line: Line) -> FilePayment {
        let found = self.directory.payee_with(&line.payee, line.iban.as_ref());
        let found = found.and_then(|(payee, fits)| Ok((check_payee(self.payer, payee)?, fits)));
        let (payee, fits) = self.sound(&line, found).unzip();
        let contact = payee.and_then(|payee| self.directory.name(&payee)).map(String::from);
        let doubt = contact.as_ref().filter(|_| fits == Some(false)).map(|contact| Doubt {
            reason: Reason::Name,
            message: format!("the file names {:?}, and its IBAN is that of the contact {contact:?}, who would be paid", line.payee),
            earlier: None,
        });
        FilePayment {
            order: self.order(&line, payee),
            payee,
            contact,
            line,
            circle: None,
            status: Status::Unsent,
            paid_before: None,
            doubts: Vec::from_iter(doubt),
            decision: Decision::Pay,
            due: None,
            is_for_list: false,
            list: None,
        }
    }

    /// Notes every problem of the line, not only its first.
    fn order(&mut self, line: &Line, payee: Option<Address>) -> Option<Order> {
        let asset = AssetInfo::named(self.assets, &line.asset)
            .ok_or_else(|| Error::UnknownAsset(line.asset.clone()));
        let (asset, number) =
            (self.sound(line, asset), self.sound(line, line.amount.parse::<Decimal>()));
        let amount = asset
            .zip(number)
            .and_then(|(asset, it)| self.sound(line, it.in_minor_units(&asset.terms)));
        let memo = self.sound(line, Memo::new(&line.reference, &line.memo));
        let given = line.id.as_deref().map(|id| {
            let claimed = self.identities.claim(id, line.line);
            self.sound(line, claimed)
        });

        let (payee, asset, amount, memo) = (payee?, asset?, amount?, memo?);
        let (derived, twin) =
            self.identities.derive(line, (payee, &asset_name(&asset.terms), amount));
        if let Some(twin) = twin {
            let message = format!("it is the same as line {twin}, and both are payments");
            self.warnings.push(line.remark(message));
        }
        let id = given.unwrap_or(Some(derived))?;
        Some(Order { id, asset: asset.clone(), amount, action: Action::Pay { payee, memo } })
    }
}
