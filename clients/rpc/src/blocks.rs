//! Reading final blocks: their events, and the transfers of which state keeps only a digest.

use crate::{
    Address, Chain, Client, Error, Event, LEDGER, PRUNED, PaidTransfer, node::Node,
    paid_transfer::bundles_with, storage::key,
};
use codec::{Compact, Decode, Encode};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use subxt::{rpcs::methods::legacy::Bytes, utils::H256};
use tacit_protocol::*;

/// The block that was fetched last. One block often holds many of a wallet's payments.
pub type LastBlock = Option<(BlockNumber, Arc<[Bytes]>)>;

/// The index of `DigestItem::Seal`.
const SEAL: u8 = 5;

#[derive(Deserialize)]
pub struct Body {
    header: Header,
    pub extrinsics: Vec<Bytes>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    parent_hash: H256,
    state_root: H256,
    extrinsics_root: H256,
    digest: Digest,
}

#[derive(Deserialize)]
struct Digest {
    logs: Vec<Bytes>,
}

/// The first fields of each of the ledger's `events` that has this `name`.
pub fn ledger_events<T: Decode>(events: &[Event], name: &str) -> Result<Vec<T>, Error> {
    let found = events.iter().filter(|event| event.pallet == LEDGER && event.name == name);
    let read: Result<_, _> = found.map(|event| T::decode(&mut &event.fields[..])).collect();
    read.map_err(|_| Error::Incompatible("events".into()))
}

impl dyn Chain {
    /// The transfer behind the final `payment`. `None` if the node has pruned its block, or if it
    /// is no transfer.
    pub async fn transfer(
        &self,
        id: &PaymentId,
        payment: &Payment<Address>,
    ) -> Result<Option<PaidTransfer>, Error> {
        let Movement::Transfer(digest) = &payment.movement else { return Ok(None) };
        let Some(extrinsics) = self.extrinsics(payment.block).await? else { return Ok(None) };
        let transfer = extrinsics
            .get(payment.extrinsic as usize)
            .and_then(|bytes| PaidTransfer::find(bytes, id, digest));
        let transfer = transfer.ok_or_else(|| {
            Error::Unreachable(format!("the node's block {} lacks its payment", payment.block))
        })?;
        Ok(Some(transfer))
    }

    /// What the node says is the bundle with the slot `id`, in a final `block`. Nothing proves it.
    pub async fn bundle_with(
        &self,
        id: &PaymentId,
        block: BlockNumber,
    ) -> Result<Option<Bundle<Address>>, Error> {
        let extrinsics = self.extrinsics(block).await?.unwrap_or_default();
        let found = extrinsics.iter().find_map(|it| bundles_with(it, id).last());
        Ok(found.map(|(bundle, _)| bundle))
    }

    /// The row that a final block holds for the `cycle`. `None` if the node has pruned that block.
    pub async fn row(
        &self,
        cycle: CycleId,
        posted: &PostedRow,
    ) -> Result<Option<Row<Address>>, Error> {
        let PostedRow { place: Place { block, extrinsic }, digest } = *posted;
        let Some(extrinsics) = self.extrinsics(block).await? else { return Ok(None) };
        // A row starts with its cycle, so this needs no metadata, and sees through wrapping calls.
        let find = |bytes: &Bytes| {
            let starts =
                (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&cycle.to_le_bytes()));
            let mut rows = starts.filter_map(|at| Row::decode(&mut &bytes[at..]).ok());
            rows.find(|row| row.digest() == digest)
        };
        let row = extrinsics.get(extrinsic as usize).and_then(find);
        row.map(Some)
            .ok_or_else(|| Error::Unreachable(format!("the node's block {block} lacks its row")))
    }
}

impl Client {
    pub(crate) async fn proven_events(
        &self,
        node: &Node,
        number: BlockNumber,
    ) -> Result<Vec<Event>, Error> {
        let block = self.ancestor(node, number).await?;
        let mut stored = self.proven_values(node, block, &[key("System", "Events").into()]).await?;
        let codec = self.codec(self.metadata_of(node, block).await?, Default::default())?;
        let events = codec.events().from_bytes(stored.pop().flatten().unwrap_or_default());
        let read = events.iter().map(|event| {
            let event = event.map_err(|_| Error::Incompatible("events".into()))?;
            let (pallet, name) = (event.pallet_name().into(), event.event_name().into());
            Ok(Event { pallet, name, fields: event.field_bytes().into() })
        });
        read.collect()
    }

    /// The final block `number` as a runtime executes it: encoded, and without its author's seal.
    pub async fn unsealed_block(&self, number: BlockNumber) -> Result<Option<Vec<u8>>, Error> {
        let Some(Body { header, extrinsics }) = self.block(number).await? else { return Ok(None) };
        let Header { parent_hash, state_root, extrinsics_root, digest: Digest { mut logs } } =
            header;
        logs.retain(|item| item.first() != Some(&SEAL));
        let mut bytes = (parent_hash, Compact(number), state_root, extrinsics_root).encode();
        for list in [logs, extrinsics] {
            Compact(list.len() as u32).encode_to(&mut bytes);
            list.iter().for_each(|item| bytes.extend_from_slice(item));
        }
        Ok(Some(bytes))
    }

    pub(crate) async fn block(&self, number: BlockNumber) -> Result<Option<Body>, Error> {
        #[derive(Deserialize)]
        struct Signed {
            block: Body,
        }
        let body = self.on_any_node(|node| async {
            let hash: Option<H256> = node.request("chain_getBlockHash", &[json!(number)]).await?;
            // A node that has yet to import the block has not pruned it.
            let hash = hash.ok_or_else(|| node.unreachable(format!("it lacks block {number}")))?;
            let signed: Option<Signed> = node.request("chain_getBlock", &[json!(hash)]).await?;
            signed.ok_or(Error::Rpc { code: 0, message: PRUNED.into() })
        });
        match body.await {
            Err(error) if error.is_pruned() => Ok(None),
            body => Ok(Some(body?.block)),
        }
    }
}
