//! Proofs of funds: at one block, an account could spend at least, or exactly, a stated amount.

use super::{Evidence, archived, holds};
use crate::{
    Address, AssetInfo, Client, Decimal, Document, Error, Progress, asset_name,
    document::{check_chain, scale},
    error::Result,
    planner::Need,
    upkeep::UpkeepSender,
    view::check_controls,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tacit_circuits::disclose::Disclose;
use tacit_client::Snapshot;
use tacit_protocol::*;

/// What a proof of funds says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Funds {
    /// Whose they are.
    #[serde(deserialize_with = "tacit_client::address::deserialize")]
    pub owner: Address,
    /// In the asset's units.
    pub amount: String,
    /// The asset's name.
    pub asset: String,
    /// Whether the owner could spend that and no more.
    pub exact: bool,
    /// When.
    pub block: BlockNumber,
}

/// What the chain adds to a sound proof of funds.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The time of its block, in milliseconds since 1970.
    pub time: u64,
    /// Whether the account had also received money that the proof does not count.
    pub has_inbox: bool,
    /// Whether the account has made no call in the asset since, and is still free to pay.
    pub is_current: bool,
}

/// An answer to one verifier's challenge.
#[derive(Serialize, Deserialize)]
pub struct FundsProof {
    #[serde(with = "hex")]
    genesis: Hash,
    /// What it says. Nothing of that is known until [`Self::check`] succeeds.
    pub funds: Funds,
    #[serde(with = "scale")]
    proof: Proof,
}

impl Document for FundsProof {
    const KIND: &str = "proof of funds";
}

fn trimmed(challenge: &str) -> Result<&str> {
    Some(challenge.trim())
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::Invalid("the challenge is empty".into()))
}

impl Funds {
    async fn statement(
        &self,
        at: &Snapshot<'_>,
        genesis: Hash,
        asset: &AssetInfo,
        challenge: &str,
    ) -> Result<Disclose<Address>> {
        let Holding { seq, allowance, .. } = at.holding(&self.owner, asset.id).await?;
        Ok(Disclose {
            genesis,
            owner: self.owner,
            asset: asset.id,
            seq,
            allowance,
            bound: self.amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?,
            exact: self.exact,
            challenge: hash("tacit/funds-challenge/v1", &(challenge, at.block)),
        })
    }
}

impl FundsProof {
    /// Fails unless the proof answers `challenge`, and its owner was free to pay. The prover chooses the
    /// block, so that must be within `max_age` of the last final one.
    pub async fn check(
        &self,
        client: &Client,
        challenge: &str,
        max_age: Duration,
    ) -> Result<Standing> {
        check_chain::<Self>(&self.genesis, client)?;
        let (challenge, at) = (trimmed(challenge)?, archived(client, self.funds.block).await?);
        let false_because =
            |why: &str| Error::Disproved(format!("the proof of funds is false: {why}"));
        let found = at
            .assets()
            .await?
            .into_iter()
            .find(|(_, it)| asset_name(&it.terms) == self.funds.asset);
        let (id, Asset { terms, .. }) =
            found.ok_or_else(|| false_because("there was no such asset"))?;
        if !at.controls(&self.funds.owner, id).await?.may_send() {
            return Err(false_because("the account was frozen, or a forced transfer was open"));
        }
        let statement =
            self.funds.statement(&at, self.genesis, &AssetInfo { id, terms }, challenge).await?;
        if !holds(&at, &statement, &[], &self.proof).await? {
            return Err(false_because("it is for another challenge, or for other figures"));
        }
        let (time, now, owner) = (at.time().await?, client.finalized().await?, &self.funds.owner);
        let age = Duration::from_millis(now.time().await?.saturating_sub(time));
        if age > max_age {
            return Err(Error::Disproved(format!(
                "the proof of funds is {} seconds old, and the most is {}",
                age.as_secs(),
                max_age.as_secs()
            )));
        }
        let slot = Slot::Page(at.holding(owner, id).await?.oldest_page);
        let has_inbox = at.cell_record(&CellId { owner: *owner, asset: id, slot }).await?.is_some();
        let is_current = now.holding(owner, id).await?.seq == statement.seq
            && now.controls(owner, id).await?.may_send();
        Ok(Standing { time, has_inbox, is_current })
    }
}

impl Evidence<'_> {
    pub async fn prove_funds(
        &self,
        asset: &AssetInfo,
        amount: Amount,
        exact: bool,
        challenge: &str,
    ) -> Result<FundsProof> {
        let (challenge, cells, owner) =
            (trimmed(challenge)?, self.view.own_cells(asset.id), self.view.address());
        let upkeep_sender = UpkeepSender { outbox: self.outbox, prover: self.prover };
        if exact {
            upkeep_sender.refresh(cells, asset).await?;
        }
        self.outbox
            .drive(async |round, state| {
                let at = &round.finalized;
                check_controls(at, asset, Some(owner), None).await?;
                self.view.own_reader(at).await?;
                let (holding, need) = (at.holding(&owner, asset.id).await?, Need::Amount(amount));
                // An exact proof has taken in the inbox already.
                if !exact {
                    let from = upkeep_sender.make_ready(round, state, cells, asset, need).await?;
                    if from.is_none_or(|from| from.holding.oldest_page != holding.oldest_page) {
                        return Ok(None);
                    }
                }
                let allowance = cells.allowance(at, &holding).await?;
                if let Some(held) = allowance.as_ref().filter(|it| exact && it.value != amount) {
                    return Err(Error::NotExactly {
                        stated: asset.describe(amount),
                        held: asset.describe(held.value),
                    });
                }
                let Some(allowance) = allowance.filter(|it| it.value >= amount) else {
                    return upkeep_sender
                        .make_ready(round, state, cells, asset, need)
                        .await
                        .map(|_| None);
                };
                (self.outbox.observer)(Progress::Proving);
                let (genesis, block) = (self.view.chain.genesis(), at.block.number);
                let funds = Funds {
                    owner,
                    amount: asset.format(amount),
                    asset: asset_name(&asset.terms),
                    exact,
                    block,
                };
                let statement = funds.statement(at, genesis, asset, challenge).await?;
                let proof =
                    self.prover.prove(&at.overview().await?, None, statement, allowance).await?;
                Ok(Some(FundsProof { genesis, funds, proof }))
            })
            .await
    }
}
