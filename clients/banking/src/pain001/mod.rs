//! Payments from ISO 20022 pain.001, the customer credit transfer initiation.
//!
//! The elements that matter have kept their names since version 03, in every national variant. So
//! they are known by their paths, whatever the namespace, and whatever envelope is around them.

mod fields;
mod remittance;
mod transfer;

use crate::{
    MAX_PAYMENTS, PaymentFile, Remark, Setting, TransferPlace,
    amount::Sum,
    quote::quoted,
    xml::{self, Element},
};
use chrono::NaiveDate;
use fields::{Field, date, decimal, set};
use std::mem::take;
use transfer::Transfer;

const MESSAGE: &str = "/CstmrCdtTrfInitn";

pub fn read(bytes: &[u8], setting: &Setting) -> Result<PaymentFile, Remark> {
    let mut reader = Reader::default();
    xml::walk(bytes, |element| reader.visit(element, setting))
        .map_err(|refusal| reader.located(refusal))?;
    if !reader.has_message {
        return Err(Remark::on_file(
            "the XML is no pain.001 payment file of version 03 or later: \
             it has no element CstmrCdtTrfInitn",
        ));
    }
    Ok(reader.file)
}

/// A file may be all on one line, so remarks name their transfer or block. They wait for its end,
/// when the payee is known.
#[derive(Default)]
struct Reader {
    file: PaymentFile,
    has_message: bool,
    message: Control,
    /// How many have ended, in all of the file's messages.
    blocks: usize,
    block: Block,
    transfer: Transfer,
    transfer_remarks: PaymentFile,
    last: Option<Ended>,
}

/// The `PmtInf` that is being read.
#[derive(Default)]
struct Block {
    control: Control,
    has_date: bool,
    due: Option<NaiveDate>,
    /// The name of its first transfer.
    first: Option<String>,
    remarks: PaymentFile,
}

/// A transfer that has been read.
struct Ended {
    line: u32,
    place: TransferPlace,
    name: String,
}

/// What a message or one of its blocks declares, and what it holds.
#[derive(Default)]
struct Control {
    declared_count: Option<Field>,
    declared_sum: Option<Field>,
    count: usize,
    sum: Sum,
}

impl Reader {
    fn visit(&mut self, element: &Element, setting: &Setting) -> Result<(), Remark> {
        let Some((_, path)) = element.path.split_once(MESSAGE) else { return Ok(()) };
        let line = element.line;
        if path == "/PmtInf/CdtTrfTxInf" {
            self.end_transfer(line, setting);
        } else if path.ends_with("/CdtTrfTxInf") {
            self.file
                .problems
                .push(Remark::at(line, "the payment is not directly within a PmtInf"));
        } else if let Some(path) = path.strip_prefix("/PmtInf/CdtTrfTxInf/") {
            self.transfer_remarks.check(line, self.transfer.visit(path, element));
        } else if let Some(path) = path.strip_prefix("/PmtInf/") {
            let outcome = self.block.visit(path, element, setting);
            self.block.remarks.check(line, outcome);
        } else if path == "/PmtInf" {
            self.end_block(line);
        } else {
            let outcome = match path {
                "" => self.end_message(),
                "/GrpHdr/NbOfTxs" => set(&mut self.message.declared_count, element),
                "/GrpHdr/CtrlSum" => set(&mut self.message.declared_sum, element),
                _ => Ok(()),
            };
            self.file.check(line, outcome);
        }
        self.check_limits()
    }

    fn check_limits(&mut self) -> Result<(), Remark> {
        if self.last.as_ref().is_some_and(|last| last.place.number > MAX_PAYMENTS) {
            return Err(Remark::too_many_payments());
        }
        let lists = [&mut self.file, &mut self.block.remarks, &mut self.transfer_remarks];
        match lists.into_iter().find(|list| list.problems.len() > MAX_PAYMENTS) {
            Some(list) => Err(list.problems.swap_remove(0)),
            None => Ok(()),
        }
    }

    /// Says how far the reading had come at a `refusal`.
    fn located(&self, refusal: Remark) -> Remark {
        match (refusal.line, &self.last) {
            (Some(line), Some(Ended { name, .. })) => {
                Remark::at(line, format!("{} (the reading stopped after {name})", refusal.message))
            }
            _ => refusal,
        }
    }

    fn end_message(&mut self) -> Result<(), String> {
        self.has_message = true;
        let message = take(&mut self.message);
        message.check("the file", &mut self.file);
        let has_count = message.declared_count.is_some();
        has_count.then_some(()).ok_or("the group header has no count of payments (NbOfTxs)".into())
    }

    fn end_block(&mut self, line: u32) {
        let Block { control, has_date, first, mut remarks, .. } = take(&mut self.block);
        control.check("the block", &mut remarks);
        if !has_date {
            remarks
                .problems
                .push(Remark::at(line, "the block has no execution date (ReqdExctnDt)"));
        }
        self.blocks += 1;
        let start = first.map(|name| format!(", which starts with {name}")).unwrap_or_default();
        self.adopt(remarks, &format!("block {}{start}", self.blocks));
    }

    fn end_transfer(&mut self, line: u32, setting: &Setting) {
        let (transfer, mut remarks) = (take(&mut self.transfer), take(&mut self.transfer_remarks));
        let sum = transfer.sum();
        for control in [&mut self.message, &mut self.block.control] {
            control.count += 1;
            control.sum.add(sum);
        }
        let place = self.next_place(line);
        let name = place.name(transfer.payee());
        let payment = transfer.into_line((line, place), self.block.due, setting, &mut remarks);
        self.file.lines.extend(payment);
        self.adopt(remarks, &name);
        self.block.first.get_or_insert_with(|| name.clone());
        self.last = Some(Ended { line, place, name });
    }

    /// The place of a transfer that starts on `line`. The second on a line shows that the first
    /// shares it.
    fn next_place(&mut self, line: u32) -> TransferPlace {
        let number = self.last.as_ref().map_or(1, |last| last.place.number + 1);
        let neighbour = self.last.as_ref().filter(|last| last.line == line);
        let on_line = neighbour.map(|neighbour| neighbour.place.on_line.unwrap_or(1) + 1);
        let before = self.file.lines.last_mut().filter(|before| before.line == line);
        if let Some(place) = before.and_then(|before| before.transfer.as_mut()) {
            place.on_line.get_or_insert(1);
        }
        TransferPlace { number, on_line }
    }

    fn adopt(&mut self, remarks: PaymentFile, subject: &str) {
        let about = |remark: Remark| remark.about(subject);
        self.file.problems.extend(remarks.problems.into_iter().map(about));
        self.file.warnings.extend(remarks.warnings.into_iter().map(about));
    }
}

impl Block {
    /// Takes the `element` at a `path` within the block, and outside its transfers.
    fn visit(&mut self, path: &str, element: &Element, setting: &Setting) -> Result<(), String> {
        match path {
            "NbOfTxs" => set(&mut self.control.declared_count, element),
            "CtrlSum" => set(&mut self.control.declared_sum, element),
            "PmtMtd" if !matches!(element.text, "TRF" | "TRA") => {
                Err(format!("the payment method {} is not a transfer", quoted(element.text)))
            }
            "ReqdExctnDt" | "ReqdExctnDt/Dt" | "ReqdExctnDt/DtTm" if !element.text.is_empty() => {
                self.has_date = true;
                date(element.text).and_then(|date| setting.check_due(*self.due.insert(date)))
            }
            _ => Ok(()),
        }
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
