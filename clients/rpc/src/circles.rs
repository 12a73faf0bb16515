//! Reading circles and their cycles.

use crate::{
    Address, Error, LEDGER, Snapshot,
    storage::{key, required},
};
use tacit_protocol::*;

/// The most invitations that one query lists. A circle can be joined by its name whether or not it is listed.
const INVITATIONS_PER_QUERY: usize = 256;

type Numbered<Id, T> = Result<Vec<(Id, T)>, Error>;

impl Snapshot<'_> {
    /// A circle, unless it has been dissolved.
    pub async fn circle(&self, id: CircleId) -> Result<Option<Circle<Address>>, Error> {
        self.value(key(LEDGER, "Circles").twox(id)).await
    }

    /// The circle that has this `name` now.
    pub async fn circle_named(
        &self,
        name: &CircleName,
    ) -> Result<Option<(CircleId, Circle<Address>)>, Error> {
        let id = self.value(key(LEDGER, "CircleIds").blake2(name)).await?;
        Ok(self.circles(Vec::from_iter(id)).await?.pop())
    }

    /// The circles that `account` has agreed to be in.
    pub async fn memberships(&self, account: &Address) -> Numbered<CircleId, Circle<Address>> {
        let ids = self.value(key(LEDGER, "Memberships").blake2(account)).await?;
        self.circles(ids.unwrap_or_default()).await
    }

    /// The circles that `account` has yet to join.
    pub async fn invitations(&self, account: &Address) -> Numbered<CircleId, Circle<Address>> {
        let map = key(LEDGER, "Invitations").blake2(account);
        let entries = self.entries::<CircleId, ()>(map, None, INVITATIONS_PER_QUERY).await?;
        self.circles(entries.into_iter().map(|(id, ())| id).collect()).await
    }

    async fn circles(&self, ids: Vec<CircleId>) -> Numbered<CircleId, Circle<Address>> {
        let circles = self.values(ids.iter().map(|id| key(LEDGER, "Circles").twox(id)).collect());
        circles
            .await?
            .into_iter()
            .zip(ids)
            .map(|(circle, id)| Ok((id, required(circle)?)))
            .collect()
    }

    /// A cycle, unless the chain has forgotten it.
    pub async fn cycle(&self, id: CycleId) -> Result<Option<Cycle<Address>>, Error> {
        self.value(key(LEDGER, "Cycles").twox(id)).await
    }

    /// The number of the latest cycle, or zero.
    pub async fn cycle_count(&self) -> Result<CycleId, Error> {
        Ok(self.value(key(LEDGER, "CycleCount")).await?.unwrap_or(0))
    }

    /// A circle's cycles that have not ended, oldest first.
    pub async fn open_cycles(&self, circle: CircleId) -> Numbered<CycleId, Cycle<Address>> {
        let open = self.value(key(LEDGER, "OpenCycles").twox(circle)).await?;
        let open: PerMember<OpenCycle<Address>> = open.unwrap_or_default();
        let cycles =
            self.values(open.iter().map(|it| key(LEDGER, "Cycles").twox(it.cycle)).collect());
        cycles
            .await?
            .into_iter()
            .zip(open)
            .map(|(cycle, it)| Ok((it.cycle, required(cycle)?)))
            .collect()
    }
}
