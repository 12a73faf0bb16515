//! An asset's cycles, with each participant's position, from an archive node.

use super::{Auditor, keyring, period::span};
use crate::{
    Address, AssetInfo, Error, NetPosition,
    error::Result,
    keyring::Keyring,
    routing::name_as_text,
    view::{Cells, Debt, Numbered},
};
use futures::TryStreamExt;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Final, ledger_events};
use tacit_protocol::*;

/// One participant's part in a cycle.
#[derive(Clone, Debug)]
pub struct AuditedPosition {
    /// The participant.
    pub account: Address,
    /// Whether it posted a row.
    pub has_row: bool,
    /// What the rows that were posted say of it.
    pub position: NetPosition,
}

/// A cycle that has ended, as its asset's auditor reads it.
#[derive(Clone, Debug)]
pub struct AuditedCycle {
    /// Its number.
    pub cycle: CycleId,
    /// Its circle's name.
    pub circle: String,
    /// The block in which it ended.
    pub block: BlockNumber,
    /// Whether it moved money.
    pub is_settled: bool,
    /// Its participants.
    pub positions: Vec<AuditedPosition>,
}

pub(super) async fn cycle_at(at: &Final<'_>, id: CycleId) -> Result<Cycle<Address>> {
    at.cycle(id).await?.ok_or_else(|| Error::Untrusted("a cycle that its block lacks".into()))
}

impl Auditor<'_> {
    /// What `sender` owes each other participant.
    pub(super) async fn row(
        &self,
        keyring: &Keyring,
        numbered: Numbered<'_>,
        sender: Address,
    ) -> Result<Vec<Debt>> {
        self.view
            .debts_of(numbered, sender, PaymentReader::Auditor, keyring.secrets(numbered.1.tenure)?)
            .await
    }

    pub async fn audit_cycles(
        &self,
        asset: &AssetInfo,
        from: Option<BlockNumber>,
        to: Option<BlockNumber>,
    ) -> Result<Vec<AuditedCycle>> {
        let now = self.view.chain.finalized().await?;
        let keyring = keyring(self.view, &now, asset).await?;
        let mut blocks = self.scan(&now, span(&now, &keyring, from, to)?).await?;
        let mut cycles = Vec::new();
        while let Some((number, events)) = blocks.try_next().await? {
            let ended = ledger_events::<(CycleId, AssetId)>(&events, "CycleEnded")?;
            for (id, _) in ended.into_iter().filter(|it| it.1 == asset.id) {
                cycles.push(
                    self.audit_cycle(&self.view.chain.at_final(number).await?, &keyring, id)
                        .await?,
                );
            }
        }
        Ok(cycles)
    }

    /// The cycle `id`, which ended in the block `at`.
    async fn audit_cycle(
        &self,
        at: &Final<'_>,
        keyring: &Keyring,
        id: CycleId,
    ) -> Result<AuditedCycle> {
        let (cycle, mut debts, mut positions) = (cycle_at(at, id).await?, Vec::new(), Vec::new());
        for sender in cycle.participants.iter().filter(|it| it.row.is_some()) {
            debts.extend(self.row(keyring, (id, &cycle), sender.account).await?);
        }
        let is_settled = matches!(cycle.outcome, Some(CycleOutcome::Settled(..)));
        for &Participant { account, row, .. } in &cycle.participants {
            let position = NetPosition::of(account, &debts)?;
            if is_settled {
                let cells = Cells {
                    view: self.view,
                    owner: account,
                    asset: cycle.asset,
                    keyring: Some(keyring),
                };
                check_position(at, cells, id, &position).await?;
            }
            positions.push(AuditedPosition { account, has_row: row.is_some(), position });
        }
        let (circle, block) = (name_as_text(&cycle.name), at.block.number);
        Ok(AuditedCycle { cycle: id, circle, block, is_settled, positions })
    }
}

/// Fails unless the cell that was settled holds the `position` that the rows give.
async fn check_position(
    at: &Final<'_>,
    cells: Cells<'_>,
    id: CycleId,
    position: &NetPosition,
) -> Result<()> {
    let wrong = || {
        Error::Disproved(format!(
            "the position of {} in cycle {id} is not that of the rows",
            cells.owner
        ))
    };
    let (cell, mut ciphertext) = at.cell(&cells.id(Slot::Position(id))).await?.ok_or_else(wrong)?;
    // Only what is not negative decrypts.
    ciphertext.credit_public(position.owes);
    (cells.decrypt(&ciphertext, cell.epochs, None)? == position.owed)
        .then_some(())
        .ok_or_else(wrong)
}
