//! What anyone can check against the chain, with no keys.

mod cleared;
mod funds;
mod public;
mod receipt;
mod replay;

pub use funds::{Funds, FundsProof, Standing};
pub use public::PublicRecord;
pub use receipt::{Particulars, Receipt};
pub use replay::{Replay, replay};

use crate::{Error, error::Result, outbox::Outbox, prover::Prover, view::View};
use tacit_circuits::{Statement, keys::VerifyingKey, verifier};
use tacit_ckks::ledger::PublicKey;
use tacit_client::{Chain, Final, Snapshot};
use tacit_protocol::{BlockNumber, Proof};

/// Makes the evidence that only an account's keys can.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
}

/// Whether `proof` proves `statement`, whose ledger `keys` these are, under a key that the chain accepts.
pub(crate) async fn holds<S: Statement>(
    at: &Snapshot<'_>,
    statement: &S,
    keys: &[PublicKey],
    proof: &Proof,
) -> Result<bool> {
    let key: Option<VerifyingKey> =
        at.call("EvidenceApi_verifying_key", (S::KIND, proof.key)).await?;
    // The key is on the node's word, and its ID is a hash of it.
    let key = key.filter(|key| key.id() == proof.key && key.is_valid());
    if !at.accepts(S::KIND, proof.key).await? {
        return Ok(false);
    }
    let key = key.ok_or_else(|| Error::Untrusted("a false verifying key".into()))?;
    let claim = key.claim(statement, keys, proof);
    Ok(claim.is_some_and(|claim| verifier::verify(&[claim])))
}

/// The ledger at the final block `number`, which the node must still hold.
pub(crate) async fn archived(chain: &dyn Chain, number: BlockNumber) -> Result<Final<'_>> {
    let at = chain.at(number).await?.ok_or(Error::NotFinal(number))?;
    match at.overview().await {
        Err(error) if error.is_pruned() => Err(Error::NotArchive(number)),
        answer => Ok(answer.map(|_| at)?),
    }
}
