//! The specification of a network that members found. It has no sudo key.

use super::{ChainSpec, genesis, runtime, to_raw_json, voters};
use codec::{Decode, Encode, IoReader};
use sc_service::{ChainType, construct_genesis_block};
use serde_json::{Value, json};
use sp_core::Bytes;
use sp_runtime::{
    StateVersion,
    traits::{BlakeTwo256, Hash as _},
};
use std::{collections::BTreeMap, io::Read};
use tacit_protocol::Charter;
use tacit_runtime::{AccountId, OpaqueBlock, is_well_known};

/// The raw specification for an encoded [`Charter`]. Its properties hold the hashes of its genesis and
/// of its runtime.
pub fn founded(charter: impl Read) -> Result<Value, String> {
    let charter = Charter::<AccountId>::decode(&mut IoReader(charter));
    let Charter { name, members, keys, development, code, .. } =
        charter.or(Err("tacit and tacit-node are of different versions"))?;
    if let Some(member) =
        members.iter().find(|it| !development && it.keys().any(|key| is_well_known(&key)))
    {
        return Err(format!(
            "{} has a development key, whose secret is public",
            member.name.escape_ascii()
        ));
    }

    let validators = Vec::from_iter(members.iter().flat_map(|member| &member.validators).copied());
    let executors = members.iter().flat_map(|member| &member.executors).map(|peer| peer.key);
    let mut genesis = genesis(&validators, executors, keys, development)?;
    genesis["grandpa"] = voters(&validators);
    genesis["council"] =
        json!({ "members": Vec::from_iter(members.iter().map(|it| &it.governor)) });
    let members = Vec::from_iter(members.iter().map(|member| Bytes(member.encode())));
    genesis["members"] = json!({ "network": name, "members": members });

    let code = code.as_deref().map_or_else(|| runtime(false), Ok)?;
    let spec = ChainSpec::builder(code, None)
        .with_name(&name)
        .with_id(&name)
        .with_chain_type(if development { ChainType::Development } else { ChainType::Live })
        .with_genesis_config_patch(genesis);
    let mut spec = to_raw_json(&spec.build())?;

    let state: BTreeMap<Bytes, Bytes> =
        serde_json::from_value(spec["genesis"]["raw"]["top"].clone())
            .map_err(|why| why.to_string())?;
    let state = state.into_iter().map(|(key, value)| (key.0, value.0)).collect();
    let root = BlakeTwo256::trie_root(state, StateVersion::V1);
    let block: OpaqueBlock = construct_genesis_block(root, StateVersion::V1);
    spec["properties"] =
        json!({ "genesis": block.header.hash(), "runtime": BlakeTwo256::hash(code) });
    Ok(spec)
}
