//! Authoring and importing blocks.

use crate::{Call, Extrinsic, Instance, Keyring, Result, Runtime, Signing, development_genesis};
use codec::{Decode, Encode};
use frame_support::weights::Weight;
use sp_consensus_aura::{Slot, digests::CompatibleDigestItem, sr25519::AuthoritySignature};
use sp_core::H256;
use sp_inherents::InherentData;
use sp_runtime::{
    ApplyExtrinsicResult, Digest, DigestItem, ExtrinsicInclusionMode, OpaqueExtrinsic,
    StateVersion,
    traits::{BlakeTwo256, Hash as _, Header as _},
};
use sp_state_machine::StorageChanges;
use sp_trie::StorageProof;
use std::path::Path;
use tacit_protocol::*;
use tacit_runtime::{AccountId, Header, OpaqueBlock};

/// A development chain. Alice is its author and its executor.
pub struct Chain<R: Runtime> {
    pub instance: Instance<R>,
    pub head: Header,
    pub(crate) signing: Signing,
}

/// A sealed block, with the state that it read.
#[derive(Clone)]
pub struct Authored {
    pub block: OpaqueBlock,
    /// What became of each extrinsic that fitted.
    pub outcomes: Vec<sp_runtime::DispatchResult>,
    pub(crate) proof: StorageProof,
}

impl Authored {
    /// Puts `extrinsic` in the place of the last one. The block still claims the same state.
    pub fn replace_last(&mut self, extrinsic: Extrinsic) {
        let OpaqueBlock { header, extrinsics } = &mut self.block;
        extrinsics.pop();
        extrinsics.push(extrinsic.into());
        let encoded = extrinsics.iter().map(Encode::encode).collect();
        header.extrinsics_root = BlakeTwo256::ordered_trie_root(encoded, StateVersion::V0);
    }

    /// Replaces the seal.
    pub fn seal(&mut self, author: Keyring) {
        let header = &mut self.block.header;
        header.digest.logs.retain(|item| item.as_seal().is_none());
        let signature = AuthoritySignature::from(author.sign(header.hash().as_ref()));
        header.digest.push(DigestItem::aura_seal(signature));
    }
}

impl<R: Runtime> Chain<R> {
    /// Starts from the genesis that the program `node` makes.
    pub fn new(node: &Path) -> Result<Self> {
        let instance = Instance::new(development_genesis::<R>(node)?)?;
        let head = Header::new(0, H256::zero(), instance.root(), H256::zero(), Digest::default());
        let signing =
            Signing { genesis: head.hash().0, version: instance.ask("Core_version", ())? };
        Ok(Self { instance, head, signing })
    }

    /// The next block, with as many of `extrinsics` as fit. Each block takes the slot of its number.
    pub fn author(&self, extrinsics: &[Extrinsic]) -> Result<Authored> {
        let (number, mut session) = (self.head.number + 1, self.instance.session());
        let slot = Slot::from(u64::from(number));
        let logs = vec![CompatibleDigestItem::<AuthoritySignature>::aura_pre_digest(slot)];
        let header =
            Header::new(number, H256::zero(), H256::zero(), self.head.hash(), Digest { logs });
        session.call::<ExtrinsicInclusionMode>("Core_initialize_block", header)?;

        let mut data = InherentData::new();
        data.put_data(sp_timestamp::INHERENT_IDENTIFIER, &(*slot * R::SLOT_MILLIS))?;
        if R::IS_PARACHAIN {
            data.put_data(
                cumulus_primitives_parachain_inherent::INHERENT_IDENTIFIER,
                &self.relay_view()?,
            )?;
        }
        let inherents: Vec<OpaqueExtrinsic> =
            session.try_call("BlockBuilder_inherent_extrinsics", data, |_| false)?;
        let (skipped, mut body, mut outcomes) = (inherents.len(), Vec::new(), Vec::new());
        for extrinsic in inherents.into_iter().chain(extrinsics.iter().cloned().map(Into::into)) {
            let method = "BlockBuilder_apply_extrinsic";
            match session.try_call(method, &extrinsic, ApplyExtrinsicResult::is_ok)? {
                Ok(outcome) => outcomes.push(outcome),
                Err(refusal) if refusal.exhausted_resources() => break,
                Err(refusal) => return Err(refusal.into()),
            }
            body.push(extrinsic);
        }
        let header = session.call("BlockBuilder_finalize_block", ())?;
        let mut authored = Authored {
            block: OpaqueBlock { header, extrinsics: body },
            outcomes: outcomes.split_off(skipped),
            proof: session.into_proof(),
        };
        authored.seal(Keyring::Alice);
        Ok(authored)
    }

    fn execute(&self, authored: &Authored) -> Result<StorageChanges<BlakeTwo256>> {
        let (mut unsealed, mut session) = (authored.block.clone(), self.instance.session());
        unsealed.header.digest.pop();
        session.call::<()>("Core_execute_block", unsealed)?;
        session.into_changes()
    }

    /// The bytes of the trie nodes that the next block adds, which an archive keeps for good.
    pub fn new_trie_bytes(&self, authored: &Authored) -> Result<usize> {
        let nodes = self.execute(authored)?.transaction.drain().into_values();
        Ok(nodes.filter(|(_, references)| *references > 0).map(|(node, _)| node.len()).sum())
    }

    /// Executes a block as a node that did not author it does, and makes it the head.
    pub fn import(&mut self, authored: &Authored) -> Result {
        let changes = self.execute(authored)?;
        self.instance.apply(changes);
        self.head = authored.block.header.clone();
        Ok(())
    }

    /// Adds as many blocks as `extrinsics` need, and at least one. Each of them must succeed.
    pub fn include(&mut self, mut extrinsics: &[Extrinsic]) -> Result {
        loop {
            let authored = self.author(extrinsics)?;
            authored
                .outcomes
                .iter()
                .try_for_each(|&done| done.map_err(|why| format!("{why:?}")))?;
            self.import(&authored)?;
            match &extrinsics[authored.outcomes.len()..] {
                [] => return Ok(()),
                _ if authored.outcomes.is_empty() => {
                    return Err("an extrinsic fits no block".into());
                }
                rest => extrinsics = rest,
            }
        }
    }

    /// What the head's weights add up to.
    pub fn weight(&self) -> Result<Weight> {
        let key = frame_system::BlockWeight::<tacit_runtime::Runtime>::hashed_key();
        Ok(self.instance.read::<frame_system::ConsumedWeight>(&key)?.total())
    }

    /// The cycle `id`, as the head has it.
    pub fn cycle(&self, id: CycleId) -> Result<Cycle<AccountId>> {
        type Cycles = pallet_confidential_balances::Cycles<tacit_runtime::Runtime>;
        self.instance.read(&Cycles::hashed_key_for(id))
    }

    /// Calls a method of the ledger's API.
    pub fn ledger<T: Decode>(&self, method: &str, arguments: impl Encode) -> Result<T> {
        self.instance.ask(&format!("LedgerApi_{method}"), arguments)
    }

    /// The right settlement of each open batch.
    pub fn settlements(&self) -> Result<Vec<Extrinsic>> {
        let (set, batches): (ExecutorSet, Vec<Batch>) = self.ledger("batches", ())?;
        let settle = |batch: Batch| {
            let work: Option<Work> = self.ledger("work", batch.id)?;
            let hash = results_hash(&work.and_then(Work::evaluate).ok_or("no work")?);
            let signature =
                Keyring::Alice.sign(&batch.digest(&self.signing.genesis, set.id, &hash)).0;
            let votes = Votes::truncate_from(vec![Vote { executor: 0, results: hash, signature }]);
            Ok(self.signing.sign(
                &Keyring::Alice.pair(),
                0,
                Call::settle_by_digest { batch: batch.id, votes },
            ))
        };
        batches.into_iter().map(settle).collect()
    }

    /// Settles until no term is pending.
    pub fn drain(&mut self) -> Result {
        while self.ledger::<Overview>("overview", ())?.pending_terms > 0 {
            self.include(&self.settlements()?)?;
        }
        Ok(())
    }
}
