//! Learning which blocks are final, from the validators' signatures and not from a node's word.

use crate::{Block, Client, Error, lock, node::Node, storage::key};
use codec::{Decode, DecodeAll};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use subxt::{rpcs::methods::legacy::Bytes, utils::H256};
use tacit_finality::{
    Flaw, Follower, GenesisProof, HEADERS_PER_QUERY, Header, Justified, VoterSet,
};
use tacit_protocol::{BlockNumber, Checkpoint, Hash};

/// A node that is this many blocks behind one that was heard before is passed over.
const MAX_BLOCKS_BEHIND: BlockNumber = 16;

/// The most hashes of final blocks that are remembered: under 2 MB.
const KEPT_HASHES: usize = 1 << 15;

const METHOD_NOT_FOUND: i32 = -32601;

/// What a client knows before it asks any node.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    /// The chain. Without one, it is that of the first node.
    pub genesis: Option<Hash>,
    /// Whether the chain is a parachain, if that is known.
    pub is_parachain: Option<bool>,
    /// The sets of voters that were verified before, oldest first.
    pub voters: Vec<VoterSet>,
    /// The checkpoints that the user has confirmed.
    pub checkpoints: Vec<Checkpoint<[u8; 32]>>,
}

/// What a client has learnt about finality.
#[derive(Default)]
pub struct Finality {
    /// `None` on a parachain.
    follower: Option<Follower>,
    latest: Option<Block>,
    /// Some final blocks before it.
    hashes: BTreeMap<BlockNumber, Hash>,
}

impl Finality {
    fn note(&mut self, block: Block) {
        if self.hashes.len() >= KEPT_HASHES {
            self.hashes.clear();
        }
        self.hashes.insert(block.number, block.hash);
        if self.latest.is_none_or(|latest| latest.number < block.number) {
            self.latest = Some(block);
        }
    }

    /// Returns the block that `justified` shows to be final.
    fn follow(&mut self, justified: &Justified) -> Result<Block, Flaw> {
        let block = Block { number: justified.header.number, hash: justified.header.hash().0 };
        if let Some(follower) = self.follower.as_mut().filter(|_| self.latest != Some(block)) {
            follower.follow(justified)?;
        }
        self.note(block);
        Ok(block)
    }
}

/// The SCALE-encoded answer of one of `tacit-node`'s own methods.
async fn ask<T: Decode>(node: &Node, method: &str, params: &[Value]) -> Result<T, Error> {
    let Bytes(answer) = node.request(method, params).await?;
    T::decode_all(&mut &answer[..]).map_err(|_| node.unreachable(Flaw::Votes))
}

impl Client {
    /// Whether it checks the validators' signatures. On a parachain it takes the node's word that a block is final.
    pub fn verifies_finality(&self) -> bool {
        lock(&self.shared.finality).follower.is_some()
    }

    /// The sets of voters that it has verified, to start from next time.
    pub fn voters(&self) -> Vec<VoterSet> {
        lock(&self.shared.finality).follower.as_ref().map_or_else(Vec::new, |it| it.sets().into())
    }

    /// What shows anyone who has the genesis hash that the final block at its end is final, and what that block
    /// holds under `key`. Whoever receives it must check it.
    pub async fn evidence_of(
        &self,
        key: Vec<u8>,
    ) -> Result<(GenesisProof, Vec<Justified>, Vec<Vec<u8>>), Error> {
        self.on_any_node(|node| async {
            let genesis: GenesisProof = ask(node, "finality_genesis", &[]).await?;
            let (mut blocks, mut last) = (Vec::<Justified>::new(), genesis.header.clone());
            loop {
                let page: Vec<Justified> =
                    ask(node, "finality_proof", &[json!(last.number)]).await?;
                let is_whole = page.len() < tacit_finality::CHANGES_PER_QUERY;
                last = page.last().map_or(last, |it| it.header.clone());
                blocks.extend(page);
                if is_whole {
                    let proof = Self::read_proof(node, last.hash().0, std::slice::from_ref(&key));
                    return Ok((genesis, blocks, proof.await?));
                }
            }
        })
        .await
    }

    /// Finds the voters to start from, unless the chain is a parachain.
    pub(crate) async fn start_following(&self, node: &Node, trust: &Trust) -> Result<(), Error> {
        let mut sets = trust.voters.clone();
        if sets.is_empty() {
            match ask::<GenesisProof>(node, "finality_genesis", &[]).await {
                Err(Error::Rpc { code: METHOD_NOT_FOUND, .. }) => {
                    return self.check_is_parachain(node, trust).await;
                }
                proof => {
                    let first = proof?.verify(crate::Chain::genesis(self));
                    sets.push(first.map_err(|flaw| node.unreachable(flaw))?);
                }
            }
        }
        lock(&self.shared.finality).follower = Follower::new(sets, trust.checkpoints.clone());
        Ok(())
    }

    /// A node that could pass a chain off as a parachain would be believed in everything, so for a known genesis only
    /// the genesis state can show that.
    async fn check_is_parachain(&self, node: &Node, trust: &Trust) -> Result<(), Error> {
        let block = match (trust.is_parachain, trust.genesis) {
            (Some(true), _) => return Ok(()),
            (_, Some(genesis)) => genesis,
            (_, None) => self.claimed(node, "chain_getFinalizedHead").await?.hash,
        };
        match self.proven_values(node, block, &[key("ParachainInfo", "ParachainId").into()]).await {
            Ok(id) if id[0].is_some() => Ok(()),
            Err(error) if trust.is_parachain.is_none() && error.is_pruned() => Err(node.unreachable(
                "it cannot prove finality; its operator must upgrade it or, if you know this network \
                 to be a parachain, run `tacit network trust-nodes`",
            )),
            Err(error) if !error.is_pruned() => Err(error),
            _ => Err(node.unreachable("it cannot prove finality; its operator must upgrade it")),
        }
    }

    /// The block whose hash `method` gives, on the node's word.
    pub(crate) async fn claimed(&self, node: &Node, method: &str) -> Result<Block, Error> {
        let H256(hash) = node.request(method, &[]).await?;
        Ok(Block { number: self.header(node, hash).await?.number, hash })
    }

    /// The block that appointed the latest voters. `None` on a parachain.
    fn last_change(&self) -> Option<Block> {
        let (number, hash) = lock(&self.shared.finality).follower.as_ref()?.current().start;
        Some(Block { number, hash })
    }

    /// The last block that `node` can show to be final.
    pub(crate) async fn last_final(&self, node: &Node) -> Result<Block, Error> {
        let known = lock(&self.shared.finality).latest.map_or(0, |it| it.number);
        let block = loop {
            let Some(start) = self.last_change() else {
                let block = self.claimed(node, "chain_getFinalizedHead").await?;
                lock(&self.shared.finality).note(block);
                break block;
            };
            let blocks: Vec<Justified> =
                ask(node, "finality_proof", &[json!(start.number)]).await?;
            let mut last = start;
            // Voters who have been replaced say nothing of the present.
            for justified in blocks.into_iter().filter(|it| it.header.number > start.number) {
                let followed = lock(&self.shared.finality).follow(&justified);
                last = followed.map_err(|flaw| node.unreachable(flaw))?;
                self.remember(justified.header);
            }
            if self.last_change() == Some(start) {
                break last;
            }
        };
        let is_behind = block.number.saturating_add(MAX_BLOCKS_BEHIND) < known;
        if is_behind { Err(node.unreachable("it is behind the chain")) } else { Ok(block) }
    }

    /// The hash of the final block `number`. It is found by walking back from a later one.
    pub(crate) async fn ancestor(&self, node: &Node, number: BlockNumber) -> Result<Hash, Error> {
        let lacks = || node.unreachable(format!("it lacks block {number}"));
        if number == 0 {
            return Ok(crate::Chain::genesis(self));
        } else if !self.verifies_finality() {
            let hash: Option<H256> = node.request("chain_getBlockHash", &[json!(number)]).await?;
            return hash.map(|it| it.0).ok_or_else(lacks);
        }
        let near = number..number.saturating_add(HEADERS_PER_QUERY);
        let near = lock(&self.shared.finality).hashes.range(near).next().map(|(&at, &it)| (at, it));
        let mut known = match near {
            Some((number, hash)) => Block { number, hash },
            None => {
                // So that no change of voters before that block is unknown.
                self.last_final(node).await?;
                let later: Justified = ask(node, "finality_next", &[json!(number)]).await?;
                let followed = lock(&self.shared.finality).follow(&later);
                followed.map_err(|flaw| node.unreachable(flaw))?
            }
        };
        while known.number > number {
            let params = [json!(H256(known.hash)), json!(known.number - number)];
            let headers: Vec<Header> = ask(node, "finality_headers", &params).await?;
            headers.first().ok_or_else(lacks)?;
            for header in headers.iter().take((known.number - number) as usize) {
                if header.hash().0 != known.hash {
                    return Err(node.unreachable(Flaw::Header));
                }
                known = Block { number: known.number - 1, hash: header.parent_hash.0 };
                lock(&self.shared.finality).note(known);
            }
        }
        (known.number == number).then_some(known.hash).ok_or_else(lacks)
    }
}
