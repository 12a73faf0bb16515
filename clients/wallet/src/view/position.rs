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
use tacit_client::{Final, LIFETIME, Snapshot};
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

/// What a new call builds on.
#[derive(Clone, Copy)]
pub struct Basis<'a> {
    /// It says which call fits next. A node can forge it, so nothing in it is decrypted, pinned or reported.
    pub best: Snapshot<'a>,
    pub finalized: Final<'a>,
    /// The wallet's attempts that are still to run after `best`.
    pub flight: &'a [Attempt],
}

/// The cells that a refresh decrypts, from a final block.
pub struct Sources {
    pub spendable: Option<(Cell, CellCiphertext)>,
    pub page: Option<(Cell, CellCiphertext)>,
}

/// A holding as the wallet's own calls in flight will leave it, for the next call to build on.
pub struct Position<'a> {
    pub cells: Cells<'a>,
    pub overview: Overview,
    /// The last block that may admit a payment which is built on it.
    pub expiry: BlockNumber,
    pub holding: Holding,
    /// The same holding at the last final block.
    pub final_holding: Holding,
    /// `None` if only a refresh can give one.
    pub allowance: Option<Opening>,
    pub owner: Reader,
    pub auditor: Reader,
    /// What the planner goes by.
    pub state: HoldingState,
}

impl<'a> Position<'a> {
    /// Reads the holding at the best block, behind the calls in flight, for a `need`. Keys and
    /// ciphertexts come from the final block.
    pub async fn read(
        cells: Cells<'a>,
        basis: Basis<'_>,
        asset: &AssetInfo,
        need: Need,
    ) -> Result<Self> {
        let (view, best, finalized) = (cells.view, &basis.best, &basis.finalized);
        let owner = match cells.keyring {
            Some(_) => view.current_counterparty(best, finalized, "owner", cells.owner).await?,
            None => view.own_reader(finalized).await?,
        };
        let steps = basis.flight.iter().filter_map(|attempt| attempt.step.as_ref());
        let steps =
            Vec::from_iter(steps.filter(|(id, _)| *id == asset.id && cells.keyring.is_none()));
        let mut holding = best.holding(&cells.owner, asset.id).await?;
        if let Some((_, last)) = steps.last() {
            (holding.seq, holding.allowance, holding.note) =
                (last.seq + 1, last.after, Some(last.note.clone()));
        }
        let final_holding = finalized.holding(&cells.owner, asset.id).await?;
        let head = |it: &Holding| (it.seq, it.allowance, it.oldest_page);
        let is_final = head(&holding) == head(&final_holding);
        let noted = if is_final { &final_holding } else { &holding };
        let allowance = match cells.allowance(finalized, noted).await {
            Err(Error::ForeignNote) if !is_final => return Err(Error::Unconfirmed),
            // A refresh that the user asked for replaces a note that does not open.
            Err(Error::ForeignNote) if matches!(need, Need::Inbox) => None,
            opening => opening?,
        };
        let overview = finalized.overview().await?;
        let auditor = view.current_auditor(best, finalized, asset).await?;
        let held = match &allowance {
            Some(opening) => opening.value,
            None if !is_final => return Err(Error::Unconfirmed),
            None => cells.spendable(finalized, None).await?.map_or(0, |(_, value)| value),
        };
        // The best block cannot hide a page that is final.
        let oldest = cells.id(Slot::Page(holding.oldest_page));
        let page = match best.cell_record(&oldest).await? {
            None => finalized.cell_record(&oldest).await?,
            page => page,
        };

        let is_joint = view.keys().signers().is_some();
        let state = HoldingState {
            held,
            received: 0,
            has_allowance: allowance.is_some(),
            spendable: best.cell_record(&cells.id(Slot::Spendable)).await?,
            page,
            oldest_page: holding.oldest_page,
            open_page: holding.open_page,
            debits: steps.len(),
            max_terms: overview.max_spendable_terms,
            epochs: Epochs { owner: owner.name.epoch, auditor: auditor.name.epoch },
            is_joint,
            is_final,
            is_expecting: false,
            is_overdue: false,
        };
        let lifetime = if is_joint { view.blocks_in(TIME_TO_APPROVE) } else { LIFETIME };
        let expiry = finalized.block.number.saturating_add(lifetime);
        Ok(Self {
            cells,
            overview,
            expiry,
            holding,
            final_holding,
            allowance,
            owner,
            auditor,
            state,
        })
    }

    /// Reads the value of the inbox `at` the final block.
    pub async fn read_inbox(&mut self, at: &Final<'_>) -> Result<()> {
        // What a refresh in a later block has taken in is part of `held`.
        let oldest_page = self.holding.oldest_page.max(self.final_holding.oldest_page);
        let rest = Holding { oldest_page, ..self.final_holding.clone() };
        self.state.received = self.cells.inbox(at, &rest).await?.total;
        Ok(())
    }

    /// The cells that its state names. `None` until the final block `at` has them as the best one does.
    pub async fn sources(&self, at: &Final<'_>) -> Result<Option<Sources>> {
        let (cells, state) = (self.cells, &self.state);
        let spendable = at.cell(&cells.id(Slot::Spendable)).await?;
        let mut page = None;
        if state.page.is_some() {
            page = at.cell(&cells.id(Slot::Page(state.oldest_page))).await?;
        }
        let is_same = spendable.as_ref().map(|it| &it.0) == state.spendable.as_ref()
            && page.as_ref().map(|it| &it.0) == state.page.as_ref();
        Ok((is_same && state.is_final).then_some(Sources { spendable, page }))
    }

    /// The step to the allowance that `after` opens.
    pub fn step(&self, after: &Opening) -> Result<Step> {
        let key = self.cells.secrets(self.state.epochs)?.note();
        Ok(note::step(&key, self.holding.seq, self.holding.allowance, after))
    }
}
