//! The relay chain's side: what it tells a collator, and how its validators check a block.

use crate::{Authored, Chain, Instance, Pairs, Parachain, Result, Runtime};
use codec::Encode;
use cumulus_primitives_core::{
    ParachainBlockData, PersistedValidationData, relay_chain::MAX_POV_SIZE,
};
use cumulus_primitives_parachain_inherent::ParachainInherentData;
use cumulus_test_relay_sproof_builder::RelayStateSproofBuilder;
use polkadot_parachain_primitives::primitives::{
    BlockData, HeadData, ValidationParams, ValidationResult,
};
use sp_core::storage::well_known_keys::CODE;
use sp_runtime::traits::BlakeTwo256;

impl<R: Runtime> Chain<R> {
    /// A relay chain that has included the head, and is a block further on.
    pub(crate) fn relay_view(&self) -> Result<ParachainInherentData> {
        let (parent_head, relay_parent_number) =
            (HeadData(self.head.encode()), self.head.number + 1);
        let relay = RelayStateSproofBuilder {
            para_id: self.instance.ask("GetParachainInfo_parachain_id", ())?,
            current_slot: u64::from(relay_parent_number).into(),
            included_para_head: Some(parent_head.clone()),
            ..Default::default()
        };
        let (relay_parent_storage_root, relay_chain_state) = relay.into_state_root_and_proof();
        Ok(ParachainInherentData {
            validation_data: PersistedValidationData {
                parent_head,
                relay_parent_number,
                relay_parent_storage_root,
                max_pov_size: MAX_POV_SIZE,
            },
            relay_chain_state,
            downward_messages: Default::default(),
            horizontal_messages: Default::default(),
            relay_parent_descendants: Vec::new(),
            collator_peer_id: None,
        })
    }
}

/// What a collator hands to the relay chain: a block, with proof of the state that it reads.
pub struct Collation(ValidationParams);

impl Collation {
    /// The size that the relay chain limits, before compression.
    pub fn bytes(&self) -> usize {
        self.0.block_data.0.len()
    }
}

impl Chain<Parachain> {
    /// Packs `authored`, which must follow the head.
    pub fn collate(&self, authored: &Authored) -> Result<Collation> {
        let proof = authored.proof.clone().into_compact_proof::<BlakeTwo256>(self.head.state_root);
        let proof = proof.map_err(|error| format!("{error:?}"))?;
        let data = ParachainBlockData::V1 { blocks: vec![authored.block.clone()], proof };
        let PersistedValidationData {
            parent_head,
            relay_parent_number,
            relay_parent_storage_root,
            ..
        } = self.relay_view()?.validation_data;
        let block_data = BlockData(data.encode());
        Ok(Collation(ValidationParams {
            parent_head,
            block_data,
            relay_parent_number,
            relay_parent_storage_root,
        }))
    }
}

/// A relay chain's validator. It has the parachain's code, and none of its state.
pub struct Validator(Instance<Parachain>);

impl Validator {
    pub fn of(chain: &Chain<Parachain>) -> Result<Self> {
        let instance = Instance::new(Pairs::from([(CODE.into(), chain.instance.code().into())]))?;
        // A validator compiles the code before the first block comes.
        instance.ask::<sp_version::RuntimeVersion>("Core_version", ())?;
        Ok(Self(instance))
    }

    /// The encoded head that `validate_block` reaches.
    pub fn validate(&self, Collation(parameters): &Collation) -> Result<Vec<u8>> {
        Ok(self.0.ask::<ValidationResult>("validate_block", parameters)?.head_data.0)
    }
}
