//! Reading all that the planner and the prover need for a holding's next call.

use super::{Cells, Reader};
use crate::{
    Address, AssetInfo, Error,
    error::Result,
    journal::Attempt,
    note,
    planner::{self, HoldingState, Need},
};
use std::time::Duration;
use tacit_circuits::Opening;
use tacit_ckks::ledger::CellCiphertext;
use tacit_client::{Block, LIFETIME, Snapshot};
use tacit_protocol::*;

/// How long a joint account's owners have to approve a payment.
const TIME_TO_APPROVE: Duration = Duration::from_secs(24 * 60 * 60);

/// Fails if the asset's issuer has stopped `payer` from sending, or `payee` from receiving.
pub async fn check_controls(
    at: &Snapshot<'_>,
    asset: &AssetInfo,
    payer: Option<Address>,
    payee: Option<Address>,
) -> Result<()> {
    if let Some(payer) = payer {
        planner::check_may_send(asset, payer, at.controls(&payer, asset.id).await?)?;
    }
    if let Some(payee) = payee {
        planner::check_may_receive(asset, payee, at.controls(&payee, asset.id).await?)?;
    }
    Ok(())
}

/// A holding as the wallet's own calls in flight will leave it, for the next call to build on.
pub struct Position<'a> {
    pub cells: Cells<'a>,
    pub overview: Overview,
    /// The last block that may admit a payment which is built on it.
    pub expiry: BlockNumber,
    pub holding: Holding,
    /// `None` if only a refresh can give one.
    pub allowance: Option<Opening>,
    pub owner: Reader,
    pub auditor: Reader,
    pub spendable: Option<(Cell, CellCiphertext)>,
    /// The oldest page of the inbox, if the need reaches into it.
    pub page: Option<(Cell, CellCiphertext)>,
    /// What the planner goes by.
    pub state: HoldingState,
}

impl<'a> Position<'a> {
    /// Reads the holding `at` the best block, behind the calls in `flight`, as far as `need` requires.
    /// `anchor` is the last final block.
    pub async fn read(
        cells: Cells<'a>,
        (at, anchor, flight): (&Snapshot<'_>, Block, &[Attempt]),
        asset: &AssetInfo,
        need: Need,
    ) -> Result<Self> {
        let view = cells.view;
        let owner = match cells.keyring {
            Some(_) => view.counterparty(at, "owner", cells.owner).await?,
            None => view.own_reader(at).await?,
        };
        let steps = flight.iter().filter_map(|attempt| attempt.step.as_ref());
        let steps =
            Vec::from_iter(steps.filter(|(id, _)| *id == asset.id && cells.keyring.is_none()));
        let mut holding = at.holding(&cells.owner, asset.id).await?;
        if let Some((_, last)) = steps.last() {
            (holding.seq, holding.allowance, holding.note) =
                (last.seq + 1, last.after, Some(last.note.clone()));
        }
        let allowance = match cells.allowance(at, &holding).await {
            // A refresh that the user asked for replaces a note that does not open.
            Err(Error::ForeignNote) if matches!(need, Need::Pages(_)) => None,
            opening => opening?,
        };
        let (overview, auditor) = (at.overview().await?, view.auditor(at, asset).await?);
        let spendable = at.cell(&cells.id(Slot::Spendable)).await?;
        let held = match &allowance {
            Some(opening) => opening.value,
            None => cells.spendable(at, None).await?.map_or(0, |(_, value)| value),
        };
        let (mut page, mut received) = (None, 0);
        if need.reaches_inbox(held, holding.oldest_page) {
            page = at.cell(&cells.id(Slot::Page(holding.oldest_page))).await?;
            if let Need::Amount(_) = need {
                received = cells.inbox(at, &holding).await?.total;
            }
        }

        let is_joint = view.keys().signers().is_some();
        let state = HoldingState {
            held,
            received,
            has_allowance: allowance.is_some(),
            spendable: spendable.as_ref().map(|(cell, _)| cell.clone()),
            page: page.as_ref().map(|(cell, _)| cell.clone()),
            oldest_page: holding.oldest_page,
            open_page: holding.open_page,
            debits: steps.len(),
            max_terms: overview.max_spendable_terms,
            epochs: Epochs { owner: owner.name.epoch, auditor: auditor.name.epoch },
            is_joint,
        };
        let lifetime = if is_joint { view.blocks_in(TIME_TO_APPROVE) } else { LIFETIME };
        let expiry = anchor.number.saturating_add(lifetime);
        Ok(Self {
            cells,
            overview,
            expiry,
            holding,
            allowance,
            owner,
            auditor,
            spendable,
            page,
            state,
        })
    }

    /// The step to the allowance that `after` opens.
    pub fn step(&self, after: &Opening) -> Result<Step> {
        let key = self.cells.secrets(self.state.epochs)?.note();
        Ok(note::step(&key, self.holding.seq, self.holding.allowance, after))
    }
}
