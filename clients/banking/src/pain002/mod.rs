//! A payment file's outcome as ISO 20022 pain.002.001.10. The schema fixes the order of the elements.

mod original;

pub use original::Original;

use crate::{Error, Line, xml::Writer};
use chrono::{DateTime, SecondsFormat, Utc};
use original::{Block, Transfer};
use std::collections::{BTreeMap, HashMap};

const NAMESPACE: &str = "urn:iso:std:iso:20022:tech:xsd:pain.002.001.10";
const NOT_PROVIDED: &str = "NOTPROVIDED";
const MAX_ID: usize = 35;
const MAX_INFORMATION: usize = 105;

const SETTLED: &str = "ACSC";
const ACCEPTED: &str = "ACSP";
const PARTLY_ACCEPTED: &str = "PART";
const PENDING: &str = "PDNG";
const REJECTED: &str = "RJCT";
const DUPLICATION: &str = "AM05";
/// The reason is given in words.
const NARRATIVE: &str = "NARR";

/// What became of one payment. A text says why.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Settled,
    /// It is irrevocable, and its settlement is under way.
    Accepted,
    /// It is not known to be paid, and may yet be.
    Pending(String),
    Rejected(String),
    /// It is rejected, because it seems to repeat an earlier payment.
    Duplicate(String),
}

/// The answer to a payment file.
pub struct StatusReport<'a> {
    /// Unique, and of up to 35 characters.
    pub id: String,
    pub created: DateTime<Utc>,
    pub original: &'a Original,
    /// Stands in for the ID of the message and of its one block, if the file is a table.
    pub table_id: String,
    pub lines: Vec<(&'a Line, Outcome)>,
    /// The outcome of whatever could not be read as a line.
    pub unread: Outcome,
}

impl Outcome {
    fn status(&self) -> &'static str {
        match self {
            Self::Settled => SETTLED,
            Self::Accepted => ACCEPTED,
            Self::Pending(_) => PENDING,
            Self::Rejected(_) | Self::Duplicate(_) => REJECTED,
        }
    }

    fn write_reason(&self, xml: &mut Writer) {
        let (code, why) = match self {
            Self::Settled | Self::Accepted => return,
            Self::Pending(why) | Self::Rejected(why) => (NARRATIVE, why),
            Self::Duplicate(why) => (DUPLICATION, why),
        };
        xml.group("StsRsnInf", |xml| {
            xml.text("Rsn/Cd", code);
            for part in Vec::from_iter(why.chars()).chunks(MAX_INFORMATION) {
                xml.text("AddtlInf", &String::from_iter(part));
            }
        });
    }
}

impl StatusReport<'_> {
    /// The report's XML.
    pub fn write(&self) -> Result<String, Error> {
        let original = self.original;
        if original.messages > 1 {
            return Err(Error::SeveralMessages(original.messages));
        }
        let table;
        let (message_id, blocks, outcomes) = if original.is_xml {
            (&original.id, &original.blocks[..], self.outcomes_of_transfers())
        } else {
            table = [self.table_as_block()];
            (&self.table_id, &table[..], Vec::from_iter(self.lines.iter().map(|line| &line.1)))
        };
        let mut xml = Writer::new("Document", NAMESPACE);
        xml.group("CstmrPmtStsRpt", |xml| {
            xml.group("GrpHdr", |xml| {
                xml.text("MsgId", id(&self.id));
                xml.text("CreDtTm", &self.created.to_rfc3339_opts(SecondsFormat::Secs, true));
            });
            xml.group("OrgnlGrpInfAndSts", |xml| {
                xml.text("OrgnlMsgId", id(message_id));
                xml.text("OrgnlMsgNmId", id(&original.name));
                self.summary(xml, "GrpSts", &outcomes);
            });
            let mut rest = &outcomes[..];
            for block in blocks.iter().filter(|block| !block.transfers.is_empty()) {
                let (own, later) = rest.split_at(block.transfers.len());
                xml.group("OrgnlPmtInfAndSts", |xml| self.block(xml, block, own));
                rest = later;
            }
        });
        Ok(xml.finish())
    }

    /// One for each transfer of the original, in its order.
    fn outcomes_of_transfers(&self) -> Vec<&Outcome> {
        let read = HashMap::<_, _>::from_iter(
            self.lines.iter().filter_map(|(line, outcome)| Some((line.transfer?.number, outcome))),
        );
        let count: usize = self.original.blocks.iter().map(|block| block.transfers.len()).sum();
        (1..=count).map(|number| read.get(&number).copied().unwrap_or(&self.unread)).collect()
    }

    /// A row is known by its line, and by its ID or else its reference.
    fn table_as_block(&self) -> Block {
        let transfers = self.lines.iter().map(|(line, _)| Transfer {
            instruction_id: line.place(),
            end_to_end_id: line.id.as_ref().unwrap_or(&line.reference).clone(),
        });
        Block { id: self.table_id.clone(), transfers: transfers.collect() }
    }

    fn block(&self, xml: &mut Writer, block: &Block, outcomes: &[&Outcome]) {
        xml.text("OrgnlPmtInfId", id(&block.id));
        self.summary(xml, "PmtInfSts", outcomes);
        for (transfer, outcome) in block.transfers.iter().zip(outcomes) {
            xml.group("TxInfAndSts", |xml| {
                if !transfer.instruction_id.is_empty() {
                    xml.text("OrgnlInstrId", id(&transfer.instruction_id));
                }
                xml.text("OrgnlEndToEndId", id(&transfer.end_to_end_id));
                xml.text("TxSts", outcome.status());
                outcome.write_reason(xml);
            });
        }
    }

    /// Writes the status of a group or a block as the element `name`, with the count of each of its `outcomes`.
    fn summary(&self, xml: &mut Writer, name: &'static str, outcomes: &[&Outcome]) {
        if outcomes.is_empty() {
            xml.text(name, self.unread.status());
            return self.unread.write_reason(xml);
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        outcomes.iter().for_each(|outcome| *counts.entry(outcome.status()).or_default() += 1);
        let status = match Vec::from_iter(counts.keys().copied())[..] {
            [only] => only,
            [SETTLED, ACCEPTED] => ACCEPTED,
            [PENDING, REJECTED] => PENDING,
            _ => PARTLY_ACCEPTED,
        };
        xml.text("OrgnlNbOfTxs", &outcomes.len().to_string());
        xml.text(name, status);
        for (status, count) in counts {
            xml.group("NbOfTxsPerSts", |xml| {
                xml.text("DtldNbOfTxs", &count.to_string());
                xml.text("DtldSts", status);
            });
        }
    }
}

/// `text` as the schema allows an ID: of 1 to 35 characters.
fn id(text: &str) -> &str {
    match text.char_indices().nth(MAX_ID) {
        Some((end, _)) => &text[..end],
        None if text.is_empty() => NOT_PROVIDED,
        None => text,
    }
}
