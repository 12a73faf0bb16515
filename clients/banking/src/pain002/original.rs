//! The IDs by which a pain.001 message names itself and its parts.

use crate::{
    MAX_PAYMENTS, Remark,
    xml::{self, Element},
};
use std::mem::take;

const MESSAGE: &str = "/CstmrCdtTrfInitn";
const NAME: &str = "pain.001";
const VERSIONED_NAME_BYTES: usize = "pain.001.001.09".len();

/// What a status report quotes of the file that it answers. A table has none of it.
#[derive(Clone, Debug, Default)]
pub struct Original {
    pub(super) is_xml: bool,
    pub(super) messages: usize,
    pub(super) id: String,
    /// Such as `pain.001.001.09`.
    pub(super) name: String,
    pub(super) blocks: Vec<Block>,
}

/// A `PmtInf`.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub id: String,
    pub transfers: Vec<Transfer>,
}

/// A `CdtTrfTxInf`.
#[derive(Clone, Debug, Default)]
pub(super) struct Transfer {
    pub instruction_id: String,
    pub end_to_end_id: String,
}

/// The message's name and version, if `element` declares its namespace.
fn declared_name(element: &Element) -> Option<String> {
    element
        .attribute_values()
        .find_map(|value| value[value.find(NAME)?..].get(..VERSIONED_NAME_BYTES).map(String::from))
}

impl Original {
    /// Reads a payment file as far as it can. [`crate::parse_payments`] says what is wrong with it.
    pub fn read(bytes: &[u8]) -> Self {
        if !xml::is_xml(bytes) {
            return Self::default();
        }
        let mut original = Self { is_xml: true, name: NAME.into(), ..Self::default() };
        let (mut block, mut transfer, mut count) = (Block::default(), Transfer::default(), 0);
        _ = xml::walk(bytes, |element| {
            let path = element.path.split_once(MESSAGE).map(|(_, path)| path);
            if path.is_none_or(str::is_empty)
                && let Some(name) = declared_name(element)
            {
                original.name = name;
            }
            match path {
                Some("") => original.messages += 1,
                Some("/GrpHdr/MsgId") => original.id = element.text.into(),
                Some("/PmtInf") => original.blocks.push(take(&mut block)),
                Some("/PmtInf/PmtInfId") => block.id = element.text.into(),
                Some("/PmtInf/CdtTrfTxInf") if count == MAX_PAYMENTS => {
                    return Err(Remark::too_many_payments());
                }
                Some("/PmtInf/CdtTrfTxInf") => {
                    block.transfers.push(take(&mut transfer));
                    count += 1;
                }
                Some("/PmtInf/CdtTrfTxInf/PmtId/InstrId") => {
                    transfer.instruction_id = element.text.into();
                }
                Some("/PmtInf/CdtTrfTxInf/PmtId/EndToEndId") => {
                    transfer.end_to_end_id = element.text.into();
                }
                _ => {}
            }
            Ok(())
        });
        original
    }
}
