//! Signing and submitting calls.

use crate::{
    Block, Client, Error, Keypair, LEDGER, RawCall, Refusal,
    metadata::{Codec, unfit},
    node::Node,
};
use serde::{Deserialize, de::IgnoredAny};
use subxt::{
    config::DefaultExtrinsicParamsBuilder,
    ext::scale_encode::{self, EncodeAsFields, FieldIter, TypeResolver},
    rpcs::methods::legacy::Bytes,
    transactions::StaticPayload,
    utils::H256,
};
use tacit_programs::PROGRAM_REFUSALS;
use tacit_protocol::*;

const MEMBERS: &str = "Members";
const PROGRAMS: &str = "Programs";

/// An extrinsic is valid for fewer than this many blocks after the one that it is anchored to.
pub const LIFETIME: BlockNumber = 1024;

pub fn payload(call: RawCall) -> StaticPayload<RawCall> {
    let (pallet, name, _) = call.parts();
    StaticPayload::new(pallet.to_owned(), name.to_owned(), call)
}

/// The arguments are of the runtime's own types, so their encoding stands as it is.
impl EncodeAsFields for RawCall {
    fn encode_as_fields_to<R: TypeResolver>(
        &self,
        _: &mut dyn FieldIter<'_, R::TypeId>,
        _: &R,
        out: &mut Vec<u8>,
    ) -> Result<(), scale_encode::Error> {
        out.extend_from_slice(self.parts().2);
        Ok(())
    }
}

// The codes of `sc-rpc-api`'s author errors.
const INVALID: i32 = 1010;
const BANNED: i32 = 1012;
const ALREADY_IMPORTED: i32 = 1013;
const PRIORITY_TOO_LOW: i32 = 1014;
const DROPPED: i32 = 1016;

/// Signs any number of calls with no request to a node. It is good until the runtime is upgraded.
pub struct Signing(Codec);

impl Signing {
    /// As [`Chain::extrinsic`](crate::Chain::extrinsic).
    pub fn sign(
        &self,
        signer: &Keypair,
        call: impl Into<RawCall>,
        nonce: u32,
        anchor: Block,
    ) -> Result<Vec<u8>, Error> {
        let params = DefaultExtrinsicParamsBuilder::new()
            .nonce(nonce.into())
            .mortal_from_unchecked(LIFETIME.into(), anchor.number.into(), H256(anchor.hash))
            .build();
        let transactions = self.0.transactions();
        let signed = transactions
            .create_signable_offline(&payload(call.into()), params)
            .and_then(|mut tx| tx.sign(signer));
        Ok(signed.map_err(unfit)?.into_encoded())
    }
}

impl Client {
    /// What signing needs of the node's current runtime.
    pub async fn signing(&self) -> Result<Signing, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            spec_version: u32,
            transaction_version: u32,
        }
        // A false version only makes a signature that the chain refuses.
        let Version { spec_version, transaction_version } =
            self.request("state_getRuntimeVersion", &[]).await?;
        self.codec(self.metadata().await?, (spec_version, transaction_version)).map(Signing)
    }

    /// The runtime's own words for `error`.
    pub async fn describe(&self, error: CallError) -> Result<String, Error> {
        let CallError::Pallet { pallet, error } = error else {
            let is_forbidden = error == CallError::NotAllowed;
            return Ok(if is_forbidden { "That is not allowed." } else { "The call fails." }.into());
        };
        let metadata = self.metadata().await?;
        let found =
            metadata.pallet_by_error_index(pallet).and_then(|it| it.error_variant_by_index(error));
        Ok(found
            .map_or_else(|| format!("Error {error} of pallet {pallet}."), |it| it.docs.join(" ")))
    }

    /// Hands `extrinsic` to every node, and returns each one's answer.
    pub async fn broadcast(&self, extrinsic: &[u8]) -> Vec<Result<Result<(), Refusal>, Error>> {
        let answers = self.nodes.iter().map(|node| self.submit_to(node, extrinsic));
        futures::future::join_all(answers).await
    }

    pub(crate) async fn submit_to(
        &self,
        node: &Node,
        extrinsic: &[u8],
    ) -> Result<Result<(), Refusal>, Error> {
        let params = [serde_json::json!(Bytes(extrinsic.to_vec()))];
        Ok(Err(match node.request::<IgnoredAny>("author_submitExtrinsic", &params).await {
            Ok(_) => return Ok(Ok(())),
            Err(Error::Rpc { code: ALREADY_IMPORTED | PRIORITY_TOO_LOW, .. }) => Refusal::Taken,
            Err(Error::Rpc { code: BANNED | DROPPED, .. }) => Refusal::Busy,
            Err(Error::Rpc { code: INVALID, message }) => self.explain(message).await?,
            Err(error) => return Err(error),
        }))
    }

    /// Reads the node's wording of an `InvalidTransaction`, which is all that its RPC gives.
    async fn explain(&self, message: String) -> Result<Refusal, Error> {
        let Some(code) = message.strip_prefix("Custom error: ").and_then(|n| n.parse::<u8>().ok())
        else {
            return Ok(match message.as_str() {
                "Transaction is outdated" => Refusal::Taken,
                // The pool has yet to see the block that the extrinsic is anchored to, or follows.
                "Transaction has an ancient birth block"
                | "Transaction will be valid in the future" => Refusal::Busy,
                "Invalid signing address" => Refusal::NotAllowed,
                text if text.starts_with("Inability to pay") => Refusal::NotAllowed,
                _ => Refusal::Invalid(message),
            });
        };
        let metadata = self.metadata().await?;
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
}
