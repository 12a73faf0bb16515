//! Choosing the next call for an order: the payment itself, or a seal or a refresh before it.
//!
//! Each function here depends on its arguments alone.

use crate::{Action, Address, AssetInfo, Error, Order, asset_name, error::Result};
use tacit_protocol::{Amount, Cell, Controls, Epochs};

/// What is to be spendable.
#[derive(Clone, Copy)]
pub enum Need {
    Amount(Amount),
    /// All that the inbox holds when the command starts.
    Inbox,
}

/// A holding, once the wallet's own calls in flight have run.
pub struct HoldingState {
    /// The value of the spendable cell.
    pub held: Amount,
    /// The value of the inbox. It is read only if a page is to be taken in, or for an amount above `held`.
    pub received: Amount,
    /// Whether the wallet can open the allowance.
    pub has_allowance: bool,
    pub spendable: Option<Cell>,
    /// The oldest page of the inbox, if the command is to take it in.
    pub page: Option<Cell>,
    pub oldest_page: u32,
    pub open_page: u32,
    /// How many of the wallet's debits are in flight.
    pub debits: usize,
    /// The most terms in a spendable cell.
    pub max_terms: u32,
    /// The current keys of the owner and the auditor.
    pub epochs: Epochs,
    pub is_joint: bool,
    /// Whether a final block has this allowance, and this oldest page.
    pub is_final: bool,
    /// Whether a payment that a block had when the command started is not final yet.
    pub is_expecting: bool,
    /// Whether the command has waited long enough for settlement.
    pub is_overdue: bool,
}

impl HoldingState {
    /// All that was read of its money.
    pub fn funds(&self) -> Amount {
        self.held.saturating_add(self.received)
    }
}

/// Where an order's money is to come from.
pub enum Source<'a> {
    /// It is new, beside this supply.
    Issuance(Amount),
    /// A public balance of this much.
    Public(Amount),
    Holding(&'a HoldingState),
}

/// All that decides an order's next call.
pub struct State<'a> {
    /// The asset, with its present issuer.
    pub asset: &'a AssetInfo,
    pub payer: (Address, Controls),
    pub payee: (Address, Controls),
    pub source: Source<'a>,
    /// How many more terms the chain's queue takes.
    pub room: u32,
    /// The inbox page that the wallet last tried to take in.
    pub last_page: Option<u32>,
}

/// What must happen before a holding can be debited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upkeep {
    /// The chain must apply terms that are pending, or make its latest blocks final.
    Wait,
    /// The oldest page must be closed to more credits.
    Seal,
    /// The spendable cell must be replaced, together with the oldest page if that is to be taken in.
    Refresh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    Pay,
    First(Upkeep),
}

/// The next step of `order`, or why the ledger would refuse it.
pub fn plan(order: &Order, state: &State<'_>) -> Result<Plan> {
    let (&State { asset, payer, payee, .. }, amount) = (state, order.amount);
    let (debits, credits, terms) = match order.action {
        Action::Issue { .. } => (false, true, 1),
        Action::Deposit => (true, true, 1),
        Action::Withdraw | Action::Burn => (true, false, 1),
        Action::Pay { .. } => (true, true, 2),
        Action::Accept(_) => (true, true, 4),
    };
    if debits {
        check_may_send(asset, payer.0, payer.1)?;
    }
    if credits {
        // A deposit is of the account's own money, so it needs no approval.
        let is_unapproved = payee.1.is_unapproved && !matches!(order.action, Action::Deposit);
        check_may_receive(asset, payee.0, Controls { is_unapproved, ..payee.1 })?;
    }
    if matches!(order.action, Action::Issue { .. } | Action::Burn) {
        check_issuer(payer.0, asset)?;
    }
    match state.source {
        Source::Issuance(supply) => check_cap(asset, supply, amount)?,
        Source::Public(held) => check_funds(asset, amount, held, "public balance")?,
        Source::Holding(holding) => {
            if let Some(first) = upkeep(asset, holding, Need::Amount(amount), state.last_page)? {
                return Ok(Plan::First(first));
            }
        }
    }
    if terms <= state.room { Ok(Plan::Pay) } else { Err(Error::Busy) }
}

/// What brings `holding` closer to meeting `need` with a debit. `None` if it can.
///
/// Everyone sees a seal or a refresh, so the choice of one never depends on an amount that the funds cover.
pub fn upkeep(
    asset: &AssetInfo,
    holding: &HoldingState,
    need: Need,
    last_page: Option<u32>,
) -> Result<Option<Upkeep>> {
    let HoldingState { spendable, page, oldest_page, .. } = holding;
    // An amount that needs the expected money must wait for it, so every amount does.
    if holding.is_expecting && page.is_some() {
        return Ok(Some(Upkeep::Wait));
    }
    if let Need::Amount(amount) = need {
        if amount > holding.funds() && (holding.is_expecting || !holding.is_final) {
            return Ok(Some(Upkeep::Wait));
        }
        check_funds(asset, amount, holding.funds(), "balance")?;
    }
    let terms = spendable.as_ref().map_or(0, |cell| cell.terms as usize) + holding.debits;
    let has_room = terms < holding.max_terms as usize
        && spendable.as_ref().is_none_or(|cell| cell.epochs == holding.epochs);
    let is_covered = !matches!(need, Need::Amount(amount) if amount > holding.held);
    let can_debit = holding.has_allowance && has_room && is_covered;
    if can_debit && page.is_none() {
        return Ok(None);
    }
    // Credits are arriving if some are pending, or if one has spoilt a refresh already. One may
    // well arrive while a joint account's owners approve.
    let is_exposed = page.as_ref().is_some_and(|cell| {
        cell.pending() > 0 || last_page == Some(*oldest_page) || holding.is_joint
    });
    if is_exposed && *oldest_page == holding.open_page {
        return Ok(Some(Upkeep::Seal));
    }
    let is_settling = holding.debits > 0 || spendable.iter().chain(page).any(|it| it.pending() > 0);
    // Payments must go on while executors are down.
    if is_settling && holding.is_overdue && can_debit && matches!(need, Need::Amount(_)) {
        return Ok(None);
    }
    Ok(Some(if is_settling || !holding.is_final { Upkeep::Wait } else { Upkeep::Refresh }))
}

fn stopped(asset: &AssetInfo, account: Address, what: &'static str) -> Result<()> {
    Err(Error::Stopped { asset: asset_name(&asset.terms), account, what })
}

pub fn check_may_send(asset: &AssetInfo, payer: Address, controls: Controls) -> Result<()> {
    match controls {
        _ if controls.is_ordered => stopped(asset, payer, "ordered a forced transfer from"),
        _ if controls.freeze.sending => stopped(asset, payer, "frozen payments from"),
        _ => Ok(()),
    }
}

pub fn check_may_receive(asset: &AssetInfo, payee: Address, controls: Controls) -> Result<()> {
    match controls {
        _ if controls.freeze.receiving => stopped(asset, payee, "frozen payments to"),
        _ if controls.is_unapproved => stopped(asset, payee, "not approved the holder"),
        _ => Ok(()),
    }
}

pub fn check_issuer(account: Address, asset: &AssetInfo) -> Result<()> {
    let issuer = asset.terms.issuer;
    (issuer == account)
        .then_some(())
        .ok_or_else(|| Error::NotIssuer { asset: asset_name(&asset.terms), issuer })
}

pub fn check_cap(asset: &AssetInfo, supply: Amount, amount: Amount) -> Result<()> {
    let room = asset.terms.cap.saturating_sub(supply);
    (amount <= room).then_some(()).ok_or_else(|| Error::CapExceeded(asset.describe(room)))
}

pub fn check_funds(
    asset: &AssetInfo,
    needed: Amount,
    held: Amount,
    place: &'static str,
) -> Result<()> {
    (held >= needed).then_some(()).ok_or_else(|| Error::InsufficientFunds {
        needed: asset.describe(needed),
        held: asset.describe(held),
        place,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{IdempotencyKey, Memo};
    use tacit_protocol::{AssetName, AssetTerms};

    const EPOCHS: Epochs = Epochs { owner: 0, auditor: 0 };

    fn cell(terms: u32, applied: u32) -> Option<Cell> {
        Some(Cell { epochs: EPOCHS, terms, applied, digest: [0; 32] })
    }

    /// The plan for a payment of 100 from a holding of as much, after a `change` to the state.
    fn planned(
        change: impl FnOnce(&mut HoldingState, &mut Controls, &mut u32),
    ) -> std::result::Result<Plan, String> {
        let [payer, payee] = [[1; 32], [2; 32]].map(Address::from);
        let name = AssetName::truncate_from("EUR".into());
        let asset = AssetInfo {
            id: 0,
            terms: AssetTerms { name, decimals: 2, issuer: payee, cap: 1000, auditor: None },
        };
        let mut holding = HoldingState {
            held: 100,
            received: 0,
            has_allowance: true,
            spendable: cell(1, 1),
            page: None,
            oldest_page: 0,
            open_page: 0,
            debits: 0,
            max_terms: 10,
            epochs: EPOCHS,
            is_joint: false,
            is_final: true,
            is_expecting: false,
            is_overdue: false,
        };
        let (mut controls, mut room) = (Controls::default(), 2);
        change(&mut holding, &mut controls, &mut room);
        let action = Action::Pay { payee, memo: Memo::default() };
        let order =
            Order { id: IdempotencyKey::random(), asset: asset.clone(), amount: 100, action };
        let (payer, payee) = ((payer, controls), (payee, Controls::default()));
        let state = State {
            asset: &asset,
            payer,
            payee,
            source: Source::Holding(&holding),
            room,
            last_page: None,
        };
        plan(&order, &state).map_err(|error| error.to_string())
    }

    #[test]
    fn a_payment_follows_whatever_upkeep_its_holding_needs() {
        use {Plan::*, Upkeep::*};
        let short = |it: &mut HoldingState, page, open_page| {
            (it.held, it.received, it.page, it.open_page) = (60, 40, page, open_page)
        };
        assert_eq!(planned(|it, _, _| it.debits = 8), Ok(Pay));
        assert_eq!(planned(|it, _, _| it.debits = 9), Ok(First(Wait)));
        assert_eq!(planned(|it, _, _| it.spendable = cell(10, 10)), Ok(First(Refresh)));
        assert_eq!(planned(|it, _, _| it.epochs.owner = 1), Ok(First(Refresh)));
        assert_eq!(planned(|it, _, _| it.has_allowance = false), Ok(First(Refresh)));
        assert_eq!(planned(|it, _, _| short(it, cell(2, 2), 0)), Ok(First(Refresh)));
        assert_eq!(planned(|it, _, _| short(it, cell(2, 1), 0)), Ok(First(Seal)));
        assert_eq!(planned(|it, _, _| short(it, cell(2, 1), 1)), Ok(First(Wait)));
    }

    #[test]
    fn a_page_is_taken_in_whatever_the_amount_unless_settlement_is_overdue() {
        use {Plan::*, Upkeep::*};
        let plan = |held, page: Option<Cell>, is_overdue| {
            planned(|it, _, _| {
                (it.held, it.received, it.page, it.open_page) = (held, 40, page, 1);
                it.is_overdue = is_overdue;
            })
        };
        for held in [60, 100] {
            assert_eq!(plan(held, cell(2, 2), false), Ok(First(Refresh)));
            assert_eq!(plan(held, cell(2, 2), true), Ok(First(Refresh)));
            assert_eq!(plan(held, cell(2, 1), false), Ok(First(Wait)));
        }
        assert_eq!(plan(100, cell(2, 1), true), Ok(Pay));
        assert_eq!(plan(60, cell(2, 1), true), Ok(First(Wait)));
    }

    #[test]
    fn only_final_state_is_refreshed_or_found_short() {
        let wait = Ok(Plan::First(Upkeep::Wait));
        assert_eq!(planned(|it, _, _| (it.held, it.is_final) = (99, false)), wait);
        assert_eq!(planned(|it, _, _| (it.held, it.is_expecting) = (99, true)), wait);
        assert_eq!(planned(|it, _, _| (it.page, it.is_final) = (cell(2, 2), false)), wait);
        assert_eq!(planned(|it, _, _| (it.page, it.is_expecting) = (cell(2, 1), true)), wait);
        assert_eq!(planned(|it, _, _| it.is_final = false), Ok(Plan::Pay));
    }

    #[test]
    fn what_the_ledger_would_refuse_is_not_planned() {
        assert!(planned(|it, _, _| it.held = 99).unwrap_err().contains("balance holds 0.99 EUR"));
        assert!(planned(|_, it, _| it.freeze.sending = true).unwrap_err().contains("frozen"));
        assert!(planned(|_, _, room| *room = 1).unwrap_err().contains("busy"));
    }
}
