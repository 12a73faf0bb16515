//! Where a holding stands, and the seals and refreshes that make its money spendable.

use crate::{
    AssetInfo, Error, Progress, Wallet,
    cells::{Cells, sum},
    driver::{Round, Run},
    error::Result,
    note,
    outbox::Attempt,
    trust::Reader,
};
use codec::Encode;
use std::time::Duration;
use tacit_circuits::Opening;
use tacit_client::{Block, Call, LIFETIME};
use tacit_protocol::*;

/// How long a joint account's owners have to approve a payment.
const TIME_TO_APPROVE: Duration = Duration::from_secs(24 * 60 * 60);

/// A holding as the wallet's own calls in flight will leave it, for the next call to build on.
pub struct Position<'a> {
    pub cells: Cells<'a>,
    pub overview: Overview,
    pub anchor: Block,
    /// The last block that may admit a payment which is built on it.
    pub expiry: BlockNumber,
    pub holding: Holding,
    /// `None` if only a refresh can give one.
    pub allowance: Option<Opening>,
    pub owner: Reader,
    pub auditor: Reader,
    /// How many of the wallet's debits are in flight.
    debits: usize,
}

/// What is to be spendable.
#[derive(Clone, Copy)]
pub enum Need {
    Amount(Amount),
    /// All that is in the inbox, up to and with this page.
    Pages(u32),
}

pub enum Readiness {
    /// This opens the allowance.
    Ready(Opening),
    /// This call comes first or, if there is none, the chain's next block.
    After(Option<Box<Attempt>>),
}

impl Wallet {
    pub(crate) fn blocks_in(&self, time: Duration) -> BlockNumber {
        (time.as_millis() / self.client.slot().as_millis()).try_into().unwrap_or(BlockNumber::MAX)
    }
}

pub fn check_funds(
    asset: &AssetInfo,
    needed: Amount,
    held: Amount,
    place: &'static str,
) -> Result<()> {
    if held >= needed {
        return Ok(());
    }
    Err(Error::InsufficientFunds {
        needed: asset.describe(needed),
        held: asset.describe(held),
        place,
    })
}

impl<'a> Position<'a> {
    /// If it is `rebuilding`, a note that does not open is no error.
    pub async fn of(
        cells: Cells<'a>,
        round: &Round<'_>,
        asset: &AssetInfo,
        is_rebuilding: bool,
    ) -> Result<Self> {
        round.check_finality()?;
        let (wallet, at, anchor) = (cells.wallet, &round.best, round.finalized.block);
        let owner = match cells.keyring {
            Some(_) => wallet.counterparty(at, "owner", cells.owner).await?,
            None => wallet.own_reader(at).await?,
        };
        let steps = round.flight.iter().filter_map(|attempt| attempt.step.as_ref());
        let steps =
            Vec::from_iter(steps.filter(|(id, _)| *id == asset.id && cells.keyring.is_none()));
        let mut holding = at.holding(&cells.owner, asset.id).await?;
        if let Some((_, last)) = steps.last() {
            (holding.seq, holding.allowance, holding.note) =
                (last.seq + 1, last.after, Some(last.note.clone()));
        }
        let allowance = match cells.allowance(at, &holding).await {
            Err(Error::ForeignNote) if is_rebuilding => None,
            opening => opening?,
        };
        let lifetime =
            wallet.keys.signers().map_or(LIFETIME, |_| wallet.blocks_in(TIME_TO_APPROVE));
        Ok(Self {
            overview: at.overview().await?,
            expiry: anchor.number.saturating_add(lifetime),
            auditor: wallet.auditor(at, asset).await?,
            debits: steps.len(),
            cells,
            anchor,
            holding,
            allowance,
            owner,
        })
    }

    pub fn epochs(&self) -> Epochs {
        Epochs { owner: self.owner.name.epoch, auditor: self.auditor.name.epoch }
    }

    /// The step to the allowance that `after` opens.
    pub fn step(&self, after: &Opening) -> Result<Step> {
        let key = self.cells.secrets(self.epochs())?.note();
        Ok(note::step(&key, self.holding.seq, self.holding.allowance, after))
    }

    /// An attempt at the owner's call `name`, or at the auditor's in its place.
    pub fn attempt(&self, name: &str, arguments: impl Encode, step: Option<Step>) -> Attempt {
        if self.cells.keyring.is_some() {
            let call = Call::ledger(&format!("force_{name}"), (self.cells.owner, arguments));
            return Attempt::new(call, self.anchor);
        }
        let step = step.map(|step| (self.cells.asset, step));
        Attempt { step, ..Attempt::new(Call::ledger(name, arguments), self.anchor) }
    }

    /// Whether the holding can meet `need` with a debit, and if not, what brings it closer.
    pub async fn prepare(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        asset: &AssetInfo,
        need: Need,
    ) -> Result<Readiness> {
        let (Self { cells, holding, .. }, wallet, at) = (self, self.cells.wallet, &round.best);
        let (spendable, number) = (at.cell(&cells.id(Slot::Spendable)).await?, holding.oldest_page);
        let held = match &self.allowance {
            Some(opening) => opening.value,
            None => cells.spendable(at, None).await?.map_or(0, |(_, value)| value),
        };
        let page = match need {
            Need::Amount(amount) if amount > held => {
                check_funds(
                    asset,
                    amount,
                    sum(held, cells.inbox(at, holding).await?.total)?,
                    "balance",
                )?;
                at.cell(&cells.id(Slot::Page(number))).await?
            }
            Need::Pages(last) if number <= last => at.cell(&cells.id(Slot::Page(number))).await?,
            _ => None,
        };

        let terms = spendable.as_ref().map_or(0, |(cell, _)| cell.terms as usize) + self.debits;
        let has_room = terms < self.overview.max_spendable_terms as usize
            && spendable.as_ref().is_none_or(|(cell, _)| cell.epochs == self.epochs());
        if let Some(opening) = self.allowance.as_ref().filter(|_| has_room && page.is_none()) {
            return Ok(Readiness::Ready(opening.clone()));
        }
        // Credits are arriving if some are pending, or if one has spoilt a refresh already. One may
        // well arrive while a joint account's owners approve.
        let is_exposed = page.as_ref().is_some_and(|(cell, _)| {
            cell.pending() > 0 || run.page == Some(number) || wallet.keys.signers().is_some()
        });
        if is_exposed && number == holding.open_page {
            (wallet.observer)(Progress::Sealing);
            return Ok(Readiness::After(Some(
                self.attempt("seal", (asset.id, number), None).into(),
            )));
        }
        if self.debits > 0 || spendable.iter().chain(&page).any(|(cell, _)| cell.pending() > 0) {
            return Ok(Readiness::After(None));
        }
        wallet.reach_page(run, number);
        let refresh =
            wallet.build_refresh(self, spendable, page.map(|page| (number, page))).await?;
        Ok(Readiness::After(Some(refresh.into())))
    }

    /// As [`Self::prepare`], and sends what comes first. Returns the allowance once it is ready.
    pub async fn make_ready(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        asset: &AssetInfo,
        need: Need,
    ) -> Result<Option<Opening>> {
        if round.is_preparing() {
            return Ok(None);
        }
        match self.prepare(round, run, asset, need).await? {
            Readiness::Ready(allowance) => return Ok(Some(allowance)),
            Readiness::After(Some(attempt)) => {
                self.cells.wallet.attempt(round, run, *attempt, None).await?
            }
            Readiness::After(None) => {}
        }
        Ok(None)
    }
}
