//! Choosing the inbox pages that a command takes in before it debits a holding.
//!
//! Everyone sees a refresh, so one that came only when an amount needed it would bound that amount. A command
//! therefore takes in every page that exists when it first looks. It ignores later pages, or a list and a busy
//! recipient would never get to pay.

use crate::{
    AssetInfo,
    error::Result,
    journal::Fact,
    outbox::{Intake, Outbox, RetryState, Round},
    planner::Need,
    view::{Cells, Position},
};
use tacit_protocol::BlockNumber;

/// How many blocks a payment waits for a page's terms to settle, if its allowance covers it.
const SETTLEMENT_BLOCKS: BlockNumber = 20;

/// Reads the holding's position, with its oldest page only if this command is to take that in.
pub async fn position<'c>(
    outbox: &Outbox,
    round: &Round<'_>,
    retry: &mut RetryState<'_>,
    cells: Cells<'c>,
    asset: &AssetInfo,
    need: Need,
) -> Result<Position<'c>> {
    if cells.keyring.is_none() && !retry.is_clearing {
        outbox.check_not_held(round, asset.id).await?;
    }
    let mut from = Position::read(cells, round.basis()?, asset, need).await?;
    let (page, now) = (from.state.oldest_page, round.finalized.block.number);
    let (amount, is_kept) = match need {
        Need::Amount(amount) => (amount, from.state.is_joint),
        Need::Inbox => (0, false),
    };
    let kept = if is_kept { kept_end(outbox, &from)? } else { None };
    // A wallet that can send no refresh has none to hide.
    let is_mute = amount > 0 && !from.state.is_joint && cells.view.account.signer().is_err();
    let fresh = Intake { end: 0, activity: from.holding.activity, page, since: now };
    let mut intake = match (retry.intakes.get(&asset.id).copied(), kept) {
        (Some(intake), _) => intake,
        (None, Some(end)) => Intake { end, ..fresh },
        (None, None) if is_mute => fresh,
        (None, None) => Intake { end: end_of_inbox(round, cells).await?, ..fresh },
    };
    // While a page waits, the reads are the same for every amount. They would otherwise show who had been paid.
    if amount > 0 && (page < intake.end || amount > from.state.held) {
        from.read_inbox(&round.finalized).await?;
    }
    let is_funded = amount <= from.state.funds();
    if page >= intake.end && amount > from.state.held && is_funded {
        intake = Intake { end: end_of_inbox(round, cells).await?, ..fresh };
    }
    if intake.page != page {
        (intake.page, intake.since) = (page, now);
    }
    retry.intakes.insert(asset.id, intake);
    if is_kept && is_funded && kept != Some(intake.end) {
        outbox.journal.set_fact(&fact(&from), &(debits(&from), intake.end))?;
    }

    if page >= intake.end {
        from.state.page = None;
    }
    // A fork may have undone some of what was noted.
    let expected = intake.activity.min(from.holding.activity);
    from.state.is_expecting = from.final_holding.activity < expected;
    from.state.is_overdue = now.saturating_sub(intake.since) >= SETTLEMENT_BLOCKS;
    Ok(from)
}

async fn end_of_inbox(round: &Round<'_>, cells: Cells<'_>) -> Result<u32> {
    let finalized = cells.end_of_inbox(&round.finalized).await?;
    Ok(cells.end_of_inbox(&round.best).await?.max(finalized))
}

fn fact(from: &Position<'_>) -> Fact {
    Fact::NotedPages(from.cells.owner, from.cells.asset)
}

/// A count that each debit raises, whoever signs it, and that taking in a page does not.
fn debits(from: &Position<'_>) -> u64 {
    from.holding.seq.saturating_sub(from.holding.oldest_page.into())
}

/// What earlier commands noted since the holding's last debit. A joint account needs several for one payment, and
/// if each looked afresh, a rival's dust could keep it refreshing for ever.
fn kept_end(outbox: &Outbox, from: &Position<'_>) -> Result<Option<u32>> {
    let (siblings, mut latest) = (outbox.journal.siblings(), None);
    for journal in siblings.iter().chain([&outbox.journal]) {
        let noted = journal.fact::<(u64, u32)>(&fact(from))?;
        latest = noted.filter(|it| it.0 == debits(from)).map(|it| it.1).max(latest);
    }
    Ok(latest)
}
