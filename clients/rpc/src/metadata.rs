//! The runtime's description of its calls, events and errors, checked against the hash that its state holds.

use crate::{Client, Error, LEDGER, Limits, lock, node::Node, storage::key};
use codec::{Decode, DecodeAll};
use serde_json::json;
use subxt::{
    OfflineClient, OfflineClientAtBlock, SubstrateConfig,
    config::substrate::SpecVersionForRange,
    metadata::{ArcMetadata, Metadata},
    rpcs::methods::legacy::Bytes,
    utils::H256,
};
use tacit_protocol::{Hash, METADATA_KEY};

/// The hash of the first release's metadata, which its consortium runtime does not store.
const FIRST_RELEASE: &str = "5f8adc104f5b23aa263ac59511b1617b216ad8ef4b53a952f40a0b66ef6c0d48";

/// The stored values that tell one runtime from another.
pub type RuntimeName = Vec<Option<Vec<u8>>>;

/// subxt's view of a runtime, which encodes and decodes with no request to a node.
pub type Codec = OfflineClientAtBlock<SubstrateConfig>;

pub fn unfit(error: impl std::fmt::Display) -> Error {
    Error::Incompatible(format!("metadata ({error})"))
}

fn constant<T: Decode>(metadata: &Metadata, name: &str) -> Result<T, Error> {
    let found = metadata.pallet_by_name(LEDGER).and_then(|it| it.constant_by_name(name));
    T::decode_all(&mut found.ok_or_else(|| unfit(name))?.value()).map_err(unfit)
}

impl Client {
    /// The metadata of the runtime that executed the final `block`.
    pub(crate) async fn metadata_of(&self, node: &Node, block: Hash) -> Result<ArcMetadata, Error> {
        let keys = [METADATA_KEY.into(), key("System", "LastRuntimeUpgrade").into()];
        let name = self.proven_values(node, block, &keys).await?;
        if let Some(known) = lock(&self.shared.metadata).get(&name) {
            return Ok(known.clone());
        }
        let header = self.header(node, block).await?;
        let parent = if header.number == 0 { block } else { header.parent_hash.0 };
        let Bytes(bytes) = node.request("state_getMetadata", &[json!(H256(parent))]).await?;
        let hash = sp_crypto_hashing::blake2_256(&bytes);
        let is_sound = match &name[0] {
            Some(stored) => stored.ends_with(&hash),
            None => hex::encode(hash) == FIRST_RELEASE || !self.verifies_finality(),
        };
        if !is_sound {
            // A development chain stores the hash only in its first block.
            return Err(node.unreachable(match header.number {
                0 => "its metadata cannot be checked until its first block is final",
                _ => "it served false metadata",
            }));
        }
        let metadata = Metadata::decode_from(&bytes).map_err(unfit)?.arc();
        lock(&self.shared.metadata).insert(name, metadata.clone());
        Ok(metadata)
    }

    /// The metadata as of the last final block. No upgrade changes a call's indices.
    pub(crate) async fn metadata(&self) -> Result<ArcMetadata, Error> {
        let metadata = self.on_any_node(|node| async {
            self.metadata_of(node, self.last_final(node).await?.hash).await
        });
        let metadata = metadata.await?;
        *lock(&self.shared.limits) = Some(Limits {
            id_window: constant(&metadata, "IdWindow")?,
            max_spendable_terms: constant(&metadata, "MaxSpendableTerms")?,
            max_pending_terms: constant(&metadata, "MaxPendingTerms")?,
        });
        Ok(metadata)
    }

    /// Whether the runtime of the last final block has this call.
    pub async fn has_call(&self, pallet: &str, name: &str) -> Result<bool, Error> {
        let metadata = self.metadata().await?;
        Ok(metadata
            .pallet_by_name(pallet)
            .is_some_and(|it| it.call_variant_by_name(name).is_some()))
    }

    /// `metadata`, for signatures that are bound to this spec version and transaction version.
    pub(crate) fn codec(
        &self,
        metadata: ArcMetadata,
        versions: (u32, u32),
    ) -> Result<Codec, Error> {
        let (spec_version, transaction_version) = versions;
        let range = SpecVersionForRange { block_range: 0..1, spec_version, transaction_version };
        let config = SubstrateConfig::builder()
            .set_genesis_hash(H256(crate::Chain::genesis(self)))
            .set_metadata_for_spec_versions([(spec_version, metadata)])
            .set_spec_version_for_block_ranges([range]);
        OfflineClient::new_with_config(config.build()).at_block(0u64).map_err(unfit)
    }
}
