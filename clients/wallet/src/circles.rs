//! Creating, joining, leaving and listing circles.

use crate::{
    Address, AssetInfo, CircleInfo, Error, error::Result, outbox::Outbox, routing::parse_name,
    view::View,
};
use std::collections::BTreeSet;
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// Room for some 250 ordinary lines from each member to each other, in a circle of up to 13.
const DEFAULT_LINE_BYTES: u32 = 20 << 10;

#[derive(Clone, Copy)]
pub struct Circles<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
}

impl Circles<'_> {
    pub async fn list(&self) -> Result<Vec<CircleInfo>> {
        let (at, own) = (self.view.chain.finalized().await?, &self.view.address());
        let all = [at.memberships(own).await?, at.invitations(own).await?];
        let mut all = Vec::from_iter(all.into_iter().flatten().map(CircleInfo::from));
        all.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(all)
    }

    pub async fn get(&self, name: &str) -> Result<CircleInfo> {
        CircleInfo::named(&*self.view.chain.finalized().await?, name).await
    }

    fn terms(
        &self,
        name: &str,
        asset: &AssetInfo,
        others: &[Address],
        line_bytes: Option<u32>,
    ) -> Result<CircleTerms<Address>> {
        let members = BTreeSet::from_iter(others.iter().copied().chain([self.view.address()]));
        let members = PerMember::try_from(Vec::from_iter(members)).ok().filter(|it| it.len() >= 2);
        let members = members.ok_or_else(|| {
            Error::Invalid(format!(
                "a circle has 2 to {MAX_CIRCLE_SIZE} members, its creator among them"
            ))
        })?;
        let most = most_line_bytes(members.len());
        let line_bytes = line_bytes.unwrap_or(DEFAULT_LINE_BYTES.min(most));
        if !(MIN_LINE_BYTES..=most).contains(&line_bytes) {
            return Err(Error::Invalid(format!(
                "a circle of {} has from {MIN_LINE_BYTES} to {most} bytes for the lines to each member",
                members.len()
            )));
        }
        Ok(CircleTerms { name: parse_name(name)?, asset: asset.id, members, line_bytes })
    }

    pub async fn create(
        &self,
        name: &str,
        asset: &AssetInfo,
        others: &[Address],
        line_bytes: Option<u32>,
    ) -> Result<CircleInfo> {
        let terms = self.terms(name, asset, others, line_bytes)?;
        let at = self.view.chain.finalized().await?;
        self.view.own_reader(&at).await?;
        for &member in &terms.members {
            self.view.counterparty(&at, "member", member).await?;
        }
        let next = async |at: &Snapshot<'_>| match at.circle_named(&terms.name).await? {
            None => self.with_room(at, Call::CreateCircle { terms: terms.clone() }).await,
            Some((id, circle)) if circle.terms == terms => {
                self.joining(at, &(id, circle).into()).await
            }
            Some(_) => Err(Error::CircleExists(name.trim().into())),
        };
        self.outbox.submit_until_final(next).await?;
        self.get(name).await
    }

    /// It goes by the number of `circle`, since its name may pass to another circle meanwhile.
    pub async fn join(&self, circle: &CircleInfo) -> Result<CircleInfo> {
        let current = async |at: &Snapshot<'_>| -> Result<CircleInfo> {
            let found = at.circle(circle.id).await?;
            found
                .map(|it| (circle.id, it).into())
                .ok_or_else(|| Error::UnknownCircle(circle.name.clone()))
        };
        self.outbox
            .submit_until_final(async |at| self.joining(at, &current(at).await?).await)
            .await?;
        current(&*self.view.chain.finalized().await?).await
    }

    async fn joining(&self, at: &Snapshot<'_>, circle: &CircleInfo) -> Result<Option<Call>> {
        circle.check_has(self.view.address())?;
        if !circle.invited.contains(&self.view.address()) {
            return Ok(None);
        }
        self.with_room(at, Call::JoinCircle { circle: circle.id }).await
    }

    async fn with_room(&self, at: &Snapshot<'_>, call: Call) -> Result<Option<Call>> {
        let has_room = at.memberships(&self.view.address()).await?.len() < MAX_CIRCLES as usize;
        has_room.then_some(Some(call)).ok_or(Error::TooManyCircles)
    }

    pub async fn leave(&self, circle: &CircleInfo) -> Result<()> {
        let own = self.view.address();
        circle.check_has(own)?;
        self.outbox
            .submit_until_final(async |at| {
                let found = at.circle(circle.id).await?;
                let is_in = found.is_some_and(|it| it.terms.members.contains(&own));
                Ok(is_in.then_some(Call::LeaveCircle { circle: circle.id }))
            })
            .await
    }
}
