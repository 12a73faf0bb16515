//! Signing and submitting calls.

use crate::{Address, Block, Client, Error, Keypair, node::Node, rpc_params};
use codec::{Decode, Encode};
use serde::de::IgnoredAny;
use subxt::{
    OnlineClientAtBlock, SubstrateConfig,
    config::DefaultExtrinsicParamsBuilder,
    ext::scale_encode::{self, EncodeAsFields, FieldIter, TypeResolver},
    rpcs::methods::legacy::Bytes,
    transactions::StaticPayload,
    utils::H256,
};
use tacit_programs::{Endpoint, Name, PROGRAM_REFUSALS, Program, Request, RunSettlement};
use tacit_protocol::*;

/// The ledger's pallet.
pub const LEDGER: &str = "ConfidentialBalances";
const MEMBERS: &str = "Members";
const PROGRAMS: &str = "Programs";

/// An extrinsic is valid for fewer than this many blocks after the one that it is anchored to.
pub const LIFETIME: BlockNumber = 1024;

/// A call. Its indices come from the chain's metadata when it is signed.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Call {
    pallet: String,
    name: String,
    arguments: Vec<u8>,
}

#[allow(missing_docs, reason = "the pallet documents each call")]
impl Call {
    /// Any call. The `arguments` must encode as the runtime's own types do.
    pub fn named(pallet: &str, name: &str, arguments: impl Encode) -> Self {
        Self { pallet: pallet.into(), name: name.into(), arguments: arguments.encode() }
    }

    /// Its pallet, its name and its encoded arguments.
    pub fn parts(&self) -> (&str, &str, &[u8]) {
        (&self.pallet, &self.name, &self.arguments)
    }

    /// A call whose one argument is another, given as its call data.
    pub fn wrapping(pallet: &str, name: &str, call_data: Vec<u8>) -> Self {
        Self { arguments: call_data, ..Self::named(pallet, name, ()) }
    }

    /// A call of the ledger.
    pub fn ledger(name: &str, arguments: impl Encode) -> Self {
        Self::named(LEDGER, name, arguments)
    }

    fn of_programs(name: &str, arguments: impl Encode) -> Self {
        Self::named(PROGRAMS, name, arguments)
    }

    fn into_payload(self) -> StaticPayload<Self> {
        StaticPayload::new(self.pallet.clone(), self.name.clone(), self)
    }

    pub fn create_asset(terms: &AssetTerms<Address>) -> Self {
        Self::ledger("create_asset", terms)
    }

    pub fn register(registration: &Registration, proof: &Proof) -> Self {
        Self::ledger("register", (registration, proof))
    }

    pub fn issue(id: PaymentId, asset: AssetId, recipient: &Address, amount: Amount) -> Self {
        Self::ledger("issue", (id, asset, recipient, amount))
    }

    pub fn deposit(id: PaymentId, asset: AssetId, amount: Amount) -> Self {
        Self::ledger("deposit", (id, asset, amount))
    }

    pub fn transfer(transfer: &Transfer<Address>, proof: &Proof) -> Self {
        Self::ledger("transfer", (transfer, proof))
    }

    pub fn refresh(refresh: &Refresh, proof: &Proof) -> Self {
        Self::ledger("refresh", (refresh, proof))
    }

    pub fn withdraw(withdrawal: &Withdrawal, proof: &Proof) -> Self {
        Self::ledger("withdraw", (withdrawal, proof))
    }

    pub fn settle(settlement: &Settlement) -> Self {
        Self::ledger("settle", settlement)
    }

    pub fn register_program(name: &Name, program: &Program) -> Self {
        Self::of_programs("register", (name, program))
    }

    pub fn submit_run(request: &Request) -> Self {
        Self::of_programs("submit", request)
    }

    pub fn settle_run(settlement: &RunSettlement) -> Self {
        Self::of_programs("settle", settlement)
    }

    pub fn announce(executor: [u8; 32], endpoint: &Endpoint) -> Self {
        Self::of_programs("announce", (executor, endpoint))
    }
}

/// The arguments are of the runtime's own types, so their encoding stands as it is.
impl EncodeAsFields for Call {
    fn encode_as_fields_to<R: TypeResolver>(
        &self,
        _: &mut dyn FieldIter<'_, R::TypeId>,
        _: &R,
        out: &mut Vec<u8>,
    ) -> Result<(), scale_encode::Error> {
        out.extend_from_slice(&self.arguments);
        Ok(())
    }
}

/// Why a node's pool did not take an extrinsic.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The pool is full or behind, the queue of runs is full, or the sponsor's quota is used up for now.
    #[error("the network is busy")]
    Busy,
    /// The pool holds this extrinsic or another in its place, or a block already has.
    #[error("another extrinsic has taken its place")]
    Taken,
    /// The signer has no account, or may not make this call.
    #[error("this account is not allowed to do that on this network")]
    NotAllowed,
    /// It breaks one of the ledger's rules, or is invalid in some other way.
    #[error("{0}")]
    Invalid(String),
}

// The codes of `sc-rpc-api`'s author errors.
const INVALID: i32 = 1010;
const BANNED: i32 = 1012;
const ALREADY_IMPORTED: i32 = 1013;
const PRIORITY_TOO_LOW: i32 = 1014;
const DROPPED: i32 = 1016;

/// Signs any number of calls with no request to a node. It is good until the runtime is upgraded.
pub struct Signing(OnlineClientAtBlock<SubstrateConfig>);

impl Signing {
    /// As [`Client::sign`].
    pub fn sign(
        &self,
        signer: &Keypair,
        call: Call,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        let params = DefaultExtrinsicParamsBuilder::new()
            .nonce(nonce.into())
            .mortal_from_unchecked(LIFETIME.into(), anchor.number.into(), H256(anchor.hash))
            .build();
        let transactions = self.0.transactions();
        let signed = transactions
            .create_signable_offline(&call.into_payload(), params)
            .and_then(|mut tx| tx.sign(signer));
        Ok(signed.map_err(unfit)?.into_encoded())
    }
}

impl Client {
    /// Signs `call`. The extrinsic lapses [`LIFETIME`] blocks after `anchor`.
    pub async fn sign(
        &self,
        signer: &Keypair,
        call: Call,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        self.signing().await?.sign(signer, call, nonce, anchor)
    }

    /// What signing needs of the node's current runtime.
    pub async fn signing(&self) -> Result<Signing, Error> {
        self.on_any_node(runtime).await.map(Signing)
    }

    /// `call` with its indices, as any Polkadot signer takes it.
    pub async fn call_data(&self, call: Call) -> Result<Vec<u8>, Error> {
        let transactions = self.on_any_node(runtime).await?.transactions();
        transactions.call_data(&call.into_payload()).map_err(unfit)
    }

    /// The call behind `call_data`, if the runtime has one with its indices.
    pub async fn read_call(&self, call_data: &[u8]) -> Result<Option<Call>, Error> {
        let metadata = self.on_any_node(runtime).await?.metadata();
        let [pallet, call, arguments @ ..] = call_data else { return Ok(None) };
        Ok(metadata.pallet_by_call_index(*pallet).and_then(|pallet| {
            let name = &pallet.call_variant_by_index(*call)?.name;
            Some(Call::wrapping(pallet.name(), name, arguments.into()))
        }))
    }

    /// The runtime's own words for `error`.
    pub async fn describe(&self, error: CallError) -> Result<String, Error> {
        let CallError::Pallet { pallet, error } = error else {
            let is_forbidden = error == CallError::NotAllowed;
            return Ok(if is_forbidden { "That is not allowed." } else { "The call fails." }.into());
        };
        let metadata = self.on_any_node(runtime).await?.metadata();
        let found =
            metadata.pallet_by_error_index(pallet).and_then(|it| it.error_variant_by_index(error));
        Ok(found
            .map_or_else(|| format!("Error {error} of pallet {pallet}."), |it| it.docs.join(" ")))
    }

    /// Hands `extrinsic` to one node, so that a refusal means that no node has it from this call.
    /// After an error, the node may have it or not.
    pub async fn submit(&self, extrinsic: &[u8]) -> Result<Result<(), Refusal>, Error> {
        let position = self.position();
        let outcome = submit(&self.nodes[position], extrinsic).await;
        if let Err(Error::Unreachable(_)) = outcome {
            self.leave(position);
        }
        outcome
    }

    /// Hands `extrinsic` to every node, and returns each one's answer.
    pub async fn broadcast(&self, extrinsic: &[u8]) -> Vec<Result<Result<(), Refusal>, Error>> {
        futures::future::join_all(self.nodes.iter().map(|node| submit(node, extrinsic))).await
    }
}

fn unfit(error: impl std::fmt::Display) -> Error {
    Error::Incompatible(format!("metadata ({error})"))
}

/// subxt's view of the node's runtime. It fetches the metadata once for each runtime version.
async fn runtime(node: &Node) -> Result<OnlineClientAtBlock<SubstrateConfig>, Error> {
    let best: H256 = node.request("chain_getBlockHash", rpc_params(&[])).await?;
    node.connection().await?.api.at_block(best).await.map_err(|error| node.unreachable(error))
}

async fn submit(node: &Node, extrinsic: &[u8]) -> Result<Result<(), Refusal>, Error> {
    let params = rpc_params(&[serde_json::json!(Bytes(extrinsic.to_vec()))]);
    Ok(Err(match node.request::<IgnoredAny>("author_submitExtrinsic", params).await {
        Ok(_) => return Ok(Ok(())),
        Err(Error::Rpc { code: ALREADY_IMPORTED | PRIORITY_TOO_LOW, .. }) => Refusal::Taken,
        Err(Error::Rpc { code: BANNED | DROPPED, .. }) => Refusal::Busy,
        Err(Error::Rpc { code: INVALID, message }) => explain(node, message).await?,
        Err(error) => return Err(error),
    }))
}

/// Reads the node's wording of an `InvalidTransaction`, which is all that its RPC gives.
async fn explain(node: &Node, message: String) -> Result<Refusal, Error> {
    let Some(code) = message.strip_prefix("Custom error: ").and_then(|n| n.parse::<u8>().ok())
    else {
        return Ok(match message.as_str() {
            "Transaction is outdated" => Refusal::Taken,
            // The pool has yet to see the block that the extrinsic is anchored to.
            "Transaction has an ancient birth block" => Refusal::Busy,
            "Invalid signing address" => Refusal::NotAllowed,
            text if text.starts_with("Inability to pay") => Refusal::NotAllowed,
            _ => Refusal::Invalid(message),
        });
    };
    let metadata = runtime(node).await?.metadata();
    let (pallet, position) = match code {
        PROGRAM_REFUSALS.. => (PROGRAMS, code - PROGRAM_REFUSALS),
        MEMBER_REFUSALS.. => (MEMBERS, code - MEMBER_REFUSALS),
        _ => (LEDGER, code),
    };
    Ok(match metadata.pallet_by_name(pallet).and_then(|p| p.error_variant_by_index(position)) {
        Some(error) if ["QueueFull", "OverQuota", "Throttled"].contains(&&*error.name) => {
            Refusal::Busy
        }
        Some(error) => Refusal::Invalid(error.docs.join(" ")),
        None => Refusal::Invalid(message),
    })
}
