//! Choosing the next call for an order: the payment itself, or a seal or refresh before it.

use crate::{
    AssetInfo, Entry, Error, Kind, Progress, Wallet, asset_name,
    balance::sum,
    driver::{Round, Run},
    error::Result,
    outbox::Attempt,
    proofs::Position,
};
use tacit_client::{Call, LIFETIME};
use tacit_protocol::*;

impl Wallet {
    /// The next call for `entry`, or none if it must wait for the chain.
    pub(crate) async fn plan(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        asset: &AssetInfo,
        entry: &Entry,
    ) -> Result<Option<Attempt>> {
        let (at, &Entry { key: ref payment, recipient, amount, .. }) = (&round.best, entry);
        // A call's lifetime counts from the last final block.
        if at.block.number.saturating_sub(round.finalized.block.number) > LIFETIME / 2 {
            return Err(Error::Stalled);
        }
        let own = self.own_reader(at).await?;
        let overview = at.overview().await?;
        let check_room = |terms: u32| {
            let has_room =
                overview.pending_terms.saturating_add(terms) <= overview.max_pending_terms;
            has_room.then_some(()).ok_or(Error::Busy)
        };

        let public_call = |call| {
            check_room(1)?;
            Ok(Some(Attempt {
                payment: Some(payment.id),
                ..Attempt::new(call, round.finalized.block)
            }))
        };
        let payee = match entry.kind {
            Kind::Issue => {
                self.check_issue(round, asset, amount).await?;
                self.counterparty(at, "payee", recipient).await?;
                return public_call(Call::issue(payment.id, asset.id, &recipient, amount));
            }
            Kind::Deposit => {
                let held = at.public_balance(&self.address(), asset.id).await?;
                check_funds(asset, amount, held, "public balance")?;
                return public_call(Call::deposit(payment.id, asset.id, amount));
            }
            Kind::Transfer => Some(self.counterparty(at, "payee", recipient).await?),
            Kind::Withdrawal => None,
        };

        // The allowance as the wallet's own calls in flight will leave it.
        let holding = at.holding(&self.address(), asset.id).await?;
        let steps = round.flight.iter().filter_map(|attempt| attempt.step.as_ref());
        let steps: Vec<&Step> =
            steps.filter(|(id, _)| *id == asset.id).map(|(_, step)| step).collect();
        let (seq, allowance, note) = match steps.last() {
            Some(last) => (last.seq + 1, &last.after, Some(&last.note)),
            None => (holding.seq, &holding.allowance, holding.note.as_ref()),
        };
        let position = Position {
            overview: &overview,
            anchor: round.finalized.block,
            asset: asset.id,
            seq,
            allowance: self.open_allowance(own.name.epoch, allowance, note)?,
            auditor: self.auditor(at, asset).await?,
            own,
        };

        let spendable = at.cell(&self.cell_id(asset.id, Slot::Spendable)).await?;
        let terms = spendable.as_ref().map_or(0, |(cell, _)| cell.terms as usize) + steps.len();
        let is_covered = position.allowance.value >= amount;
        if is_covered && terms < overview.max_spendable_terms as usize {
            check_room(if payee.is_some() { 2 } else { 1 })?;
            return Ok(Some(match payee {
                Some(payee) => self.build_transfer(position, entry, payee).await?,
                None => self.build_withdrawal(position, payment.id, amount).await?,
            }));
        }

        let mut page = None;
        if !is_covered {
            let held =
                sum(position.allowance.value, self.inbox(at, asset.id, &holding).await?.total)?;
            check_funds(asset, amount, held, "balance")?;
            let number = holding.oldest_page;
            page = at.cell(&self.cell_id(asset.id, Slot::Page(number))).await?;
            // Credits are arriving if some are pending, or if one has spoilt a refresh already.
            let is_busy = run.page == Some(number)
                || page.as_ref().is_some_and(|(cell, _)| cell.pending() > 0);
            if is_busy && number == holding.open_page {
                (self.observer)(Progress::Sealing);
                return Ok(Some(Attempt::new(Call::seal(asset.id, number), position.anchor)));
            }
        }
        if !steps.is_empty() || spendable.iter().chain(&page).any(|(cell, _)| cell.pending() > 0) {
            return Ok(None);
        }
        self.reach_page(run, holding.oldest_page);
        let page = page.map(|page| (holding.oldest_page, page));
        self.build_refresh(position, spendable, page).await.map(Some)
    }

    async fn check_issue(
        &self,
        round: &Round<'_>,
        asset: &AssetInfo,
        amount: Amount,
    ) -> Result<()> {
        let AssetTerms { issuer, cap, .. } = asset.terms;
        if issuer != self.address() {
            return Err(Error::NotIssuer { asset: asset_name(&asset.terms), issuer });
        }
        let assets = round.best.assets().await?;
        let supply =
            assets.iter().find(|(id, _)| *id == asset.id).map_or(0, |(_, asset)| asset.supply);
        let room = cap.saturating_sub(supply);
        if amount > room { Err(Error::CapExceeded(asset.describe(room))) } else { Ok(()) }
    }
}

fn check_funds(asset: &AssetInfo, needed: Amount, held: Amount, place: &'static str) -> Result<()> {
    if held >= needed {
        return Ok(());
    }
    Err(Error::InsufficientFunds {
        needed: asset.describe(needed),
        held: asset.describe(held),
        place,
    })
}
