//! What an open cycle means for the wallet's journal, and for its other payments.

use super::{Outbox, Round};
use crate::{Entry, Error, Status, error::Result, journal::Fact};
use tacit_client::Final;
use tacit_protocol::{AssetId, Cycle, CycleId, CycleOutcome};

/// For how many slots a confirmation holds other payments back: 20 seconds, or on a parachain four minutes.
const HELD_SLOTS: u32 = 40;

impl Outbox {
    /// Ends the `lines` that the wallet has confirmed in the cycle `id`, if that has ended `at` a final block.
    pub(super) async fn reconcile_lines(
        &self,
        at: &Final<'_>,
        id: CycleId,
        mut lines: Vec<Entry>,
    ) -> Result<()> {
        match at.cycle(id).await? {
            Some(Cycle { outcome: Some(CycleOutcome::Settled(place, time)), .. }) => {
                for line in &mut lines {
                    (line.status, line.time) = (Status::Settled, time);
                    line.place = Some((place.block, place.extrinsic));
                }
                self.journal.save(&lines, &[])
            }
            Some(cycle) if cycle.is_open_at(at.block.number.saturating_add(1)) => Ok(()),
            // A node that lags has not seen it open.
            None if id > at.cycle_count().await? => Ok(()),
            _ => self.close(at, lines).await,
        }
    }

    fn hold_millis(&self) -> u64 {
        (self.view.chain.slot() * HELD_SLOTS).as_millis() as u64
    }

    /// Holds other payments in `asset` back for a while, since each would make a confirmation of `cycle` lapse. They
    /// get their turn between two holds.
    pub fn hold_payments(&self, asset: AssetId, cycle: CycleId) -> Result<()> {
        let (now, length) = (self.clock.now(), self.hold_millis());
        let last: Option<(CycleId, u64)> = self.journal.fact(&Fact::Held(asset))?;
        if last.is_some_and(|(held_for, until)| held_for == cycle && now < until + length / 2) {
            return Ok(());
        }
        self.journal.set_fact(&Fact::Held(asset), &(cycle, now + length))
    }

    /// Fails, for the time being, while any of the wallet's signers holds payments in `asset` back.
    pub async fn check_not_held(&self, round: &Round<'_>, asset: AssetId) -> Result<()> {
        let (now, siblings) = (self.clock.now(), self.journal.siblings());
        for journal in siblings.iter().chain([&self.journal]) {
            // A clock that is set back makes no hold longer.
            let is_running = |it: &(CycleId, u64)| (now..=now + self.hold_millis()).contains(&it.1);
            if let Some((id, _)) = journal.fact(&Fact::Held(asset))?.filter(is_running)
                && round
                    .best
                    .cycle(id)
                    .await?
                    .is_some_and(|it| it.is_open_at(round.best.block.number))
            {
                return Err(Error::Confirming);
            }
        }
        Ok(())
    }
}
