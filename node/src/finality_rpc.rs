//! The proofs with which a client checks that blocks are final. Each answer is SCALE-encoded.

use crate::client::Client;
use codec::{DecodeAll, Encode};
use jsonrpsee::{
    core::RpcResult,
    proc_macros::rpc,
    types::{ErrorObject, ErrorObjectOwned, error::CALL_EXECUTION_FAILED_CODE},
};
use sc_client_api::{BlockBackend, ProofProvider};
use sc_consensus_grandpa::{SharedAuthoritySet, best_justification};
use sc_service::{ChainSpec, Error};
use sp_consensus_grandpa::GRANDPA_ENGINE_ID;
use sp_core::{Blake2Hasher, Bytes, H256, storage::StateVersion};
use sp_state_machine::{InMemoryBackend, prove_read};
use std::{fmt::Display, iter, sync::Arc};
use tacit_finality::{
    CHANGES_PER_QUERY, GenesisProof, HEADERS_PER_QUERY, Header, Justified, VOTERS_KEY,
};
use tacit_protocol::BlockNumber;
use tacit_runtime::OpaqueBlock as Block;

/// How far to look for a stored justification. They are 512 blocks apart, unless finality stalled.
const SEARCHED_BLOCKS: usize = 1 << 14;

#[rpc(server, namespace = "finality")]
pub trait Methods {
    /// The proof of the first voters.
    #[method(name = "genesis")]
    fn genesis(&self) -> RpcResult<Bytes>;

    /// The blocks `after` a number that changed the voters, and then the last final block, each justified.
    #[method(name = "proof", blocking)]
    fn proof(&self, after: BlockNumber) -> RpcResult<Bytes>;

    /// A justified block that is the block `from`, or soon after it.
    #[method(name = "next", blocking)]
    fn next(&self, from: BlockNumber) -> RpcResult<Bytes>;

    /// Up to `count` headers, from the block `hash` back.
    #[method(name = "headers", blocking)]
    fn headers(&self, hash: H256, count: u32) -> RpcResult<Bytes>;
}

fn failure(why: impl Display) -> ErrorObjectOwned {
    ErrorObject::owned(CALL_EXECUTION_FAILED_CODE, why.to_string(), None::<()>)
}

#[derive(Clone)]
pub struct FinalityRpc {
    client: Arc<Client>,
    voters: SharedAuthoritySet<H256, BlockNumber>,
    genesis: Bytes,
}

impl FinalityRpc {
    pub fn new(
        client: Arc<Client>,
        voters: SharedAuthoritySet<H256, BlockNumber>,
        spec: &dyn ChainSpec,
    ) -> Result<Self, Error> {
        let (hash, keys) = (client.chain_info().genesis_hash, [VOTERS_KEY.as_flattened()]);
        // Once the genesis state is pruned, only the specification has it.
        let proof = client.read_proof(hash, &mut keys.into_iter()).or_else(|_| {
            let storage = spec.as_storage_builder().build_storage()?;
            let state = InMemoryBackend::<Blake2Hasher>::from((storage, StateVersion::V1));
            prove_read(state, keys).map_err(|error| error.to_string())
        })?;
        let header = client.header(hash)?.ok_or("the database lacks the genesis header")?;
        let genesis =
            GenesisProof { header, nodes: proof.into_iter_nodes().collect() }.encode().into();
        Ok(Self { client, voters, genesis })
    }

    fn header(&self, hash: H256) -> RpcResult<Header> {
        self.client.header(hash).map_err(failure)?.ok_or_else(|| failure("there is no such block"))
    }

    /// The final block `number`, if its justification is stored.
    fn stored(&self, number: BlockNumber) -> RpcResult<Option<Justified>> {
        let Some(hash) = self.client.block_hash(number).map_err(failure)? else { return Ok(None) };
        let all = self.client.justifications(hash).map_err(failure)?;
        let Some(bytes) = all.and_then(|all| all.into_justification(GRANDPA_ENGINE_ID)) else {
            return Ok(None);
        };
        let justification = DecodeAll::decode_all(&mut &bytes[..]).map_err(failure)?;
        Ok(Some(Justified { header: self.header(hash)?, justification }))
    }

    fn latest(&self) -> RpcResult<Option<Justified>> {
        let Some(best) = best_justification::<_, Block>(&*self.client).map_err(failure)? else {
            return Ok(None);
        };
        Ok(Some(Justified {
            header: self.header(best.target().1)?,
            justification: best.justification,
        }))
    }
}

impl MethodsServer for FinalityRpc {
    fn genesis(&self) -> RpcResult<Bytes> {
        Ok(self.genesis.clone())
    }

    fn proof(&self, after: BlockNumber) -> RpcResult<Bytes> {
        // Read first, so that no change before it is missed.
        let latest = self.latest()?.filter(|it| it.header.number > after);
        let end = latest.as_ref().map_or(0, |it| it.header.number);
        let changes = self.voters.authority_set_changes();
        let changes = changes.iter_from(after).into_iter().flatten().take_while(|it| it.1 < end);
        let lacking = || failure("this node lacks a change of voters");
        let changes = changes.map(|&(_, number)| self.stored(number)?.ok_or_else(lacking));
        let blocks = changes.chain(latest.map(Ok)).take(CHANGES_PER_QUERY);
        Ok(blocks.collect::<RpcResult<Vec<_>>>()?.encode().into())
    }

    fn next(&self, from: BlockNumber) -> RpcResult<Bytes> {
        let latest = self.latest()?.ok_or_else(|| failure("no block is final"))?;
        let numbers = (from..latest.header.number).take(SEARCHED_BLOCKS);
        let stored = numbers.filter_map(|number| self.stored(number).transpose()).next();
        Ok(stored.unwrap_or(Ok(latest))?.encode().into())
    }

    fn headers(&self, hash: H256, count: u32) -> RpcResult<Bytes> {
        let parent = |header: &Header| self.header(header.parent_hash).ok();
        let headers = iter::successors(Some(self.header(hash)?), parent);
        Ok(Vec::from_iter(headers.take(count.min(HEADERS_PER_QUERY) as usize)).encode().into())
    }
}
