//! What must hold between any two calls. These read all of storage, so no block runs them.

use crate::{
    batches::{inputs_hash, oldest},
    clearing::position,
    *,
};
use alloc::{collections::BTreeMap, vec::Vec};
use codec::Encode;
use frame_support::{
    ensure,
    traits::{Get, fungibles::Inspect},
};
use tacit_ckks::ledger::{MAX_TERMS, MAX_TERMS_WITH_SLOTS};
use tacit_protocol::*;

type Check = Result<(), &'static str>;

fn tally(items: impl Iterator<Item = impl Encode>) -> BTreeMap<Vec<u8>, usize> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item.encode()).or_default() += 1);
    counts
}

fn fills(span: Span, positions: impl Iterator<Item = u64>) -> bool {
    tally(positions) == tally(span.start..span.end)
}

/// Each key with each item of its list.
fn pairs<Key: Clone, List: IntoIterator>(
    lists: impl Iterator<Item = (Key, List)>,
) -> impl Iterator<Item = (Key, List::Item)> {
    lists.flat_map(|(key, list)| list.into_iter().map(move |item| (key.clone(), item)))
}

impl<T: Config> Pallet<T> {
    /// Checks every invariant of the pallet.
    pub fn check_invariants() -> Check {
        Self::check_supply()?;
        Self::check_controls()?;
        Self::check_circles()?;
        Self::check_cycles()?;
        Self::check_lists()?;
        Self::check_cells()?;
        Self::check_schedule()?;
        Self::check_ciphertexts()?;
        Self::check_payments()
    }

    fn check_lists() -> Check {
        let listed = ListAgenda::<T>::iter()
            .map(|(key, account)| (account, u128::from_be_bytes(key) as ListId));
        ensure!(
            tally(listed) == tally(Lists::<T>::iter_keys()),
            "a list is not once on the agenda"
        );
        let (mut prepared, mut parts) = (Vec::new(), Vec::new());
        for (_, id, list) in Lists::<T>::iter() {
            let mut closed = list.sent.iter().chain(list.struck.iter());
            ensure!(
                closed.all(|line| line < list.terms.lines),
                "a list has closed a line that it lacks"
            );
            ensure!(
                !list.sent.iter().any(|it| list.struck.contains(it)),
                "a sent line is struck out"
            );
            ensure!(list.approved_at.is_some() || list.sent.count() == 0, "a list paid unapproved");
            let time = if list.end.is_some() { 0 } else { list.deadline() };
            if ListAgenda::<T>::contains_key(lists::agenda_key(time, id)) {
                parts.extend(
                    (0..list.uploaded.div_ceil(LIST_PART_BYTES)).map(|number| (id, number)),
                );
                prepared.push((list.preparer, (id, list.terms.bytes)));
            } else {
                ensure!(list.end.is_some(), "an open list is not on the agenda at its deadline");
                ensure!(!StrikeVotes::<T>::contains_key(id), "a deleted list has votes to strike");
            }
        }
        ensure!(
            tally(parts.into_iter()) == tally(ListParts::<T>::iter_keys()),
            "a list's parts are miscounted"
        );
        let charged = pairs(PreparedLists::<T>::iter());
        ensure!(tally(prepared.into_iter()) == tally(charged), "a preparer's lists are miscounted");
        Ok(())
    }

    fn check_supply() -> Check {
        for (id, Asset { terms, supply }) in Assets::<T>::iter() {
            ensure!(supply <= terms.cap, "a supply is over its cap");
            ensure!(T::Public::total_issuance(id) <= supply, "public money exceeds the supply");
            ensure!(AssetIds::<T>::get(terms.name) == Some(id), "an asset's name points elsewhere");
        }
        Ok(())
    }

    fn check_controls() -> Check {
        for (id, Asset { terms, .. }) in Assets::<T>::iter() {
            let tenures = Self::tenures(id);
            let last = tenures.last().map(|last| {
                (last.auditor.clone(), KeyRef { epoch: tenures.len() as Epoch - 1, ..last.key })
            });
            ensure!(
                last == terms.auditor.zip(Self::auditor_key(id).ok()),
                "an auditor has no tenure"
            );
        }
        for (account, epoch) in CurrentEpoch::<T>::iter() {
            ensure!(RekeyedAt::<T>::get(account).len() == epoch as usize, "a rekey has no place");
        }
        let blocked = Restrictions::<T>::iter().filter(|(.., controls)| controls.is_ordered);
        let blocked = tally(blocked.map(|(asset, owner, _)| (owner, asset)));
        ensure!(blocked == tally(Orders::<T>::iter_keys()), "orders and their blocks differ");
        Ok(())
    }

    fn check_circles() -> Check {
        let (mut invited, mut joined) = (Vec::new(), Vec::new());
        for (id, Circle { terms, invited: waiting }) in Circles::<T>::iter() {
            ensure!(terms.members.len() > waiting.len().max(1), "a circle counts against nobody");
            ensure!(
                CircleIds::<T>::get(terms.name) == Some(id),
                "a circle's name points elsewhere"
            );
            for member in terms.members {
                if waiting.contains(&member) { &mut invited } else { &mut joined }
                    .push((member, id));
            }
        }
        ensure!(CircleIds::<T>::iter().count() == Circles::<T>::iter().count(), "a name lingers");
        let invitations = tally(Invitations::<T>::iter_keys());
        ensure!(tally(invited.iter()) == invitations, "circles and invitations differ");
        let memberships = tally(pairs(Memberships::<T>::iter()));
        ensure!(tally(joined.iter()) == memberships, "circles and memberships differ");
        Ok(())
    }

    fn check_cycles() -> Check {
        let past = PastCycles::<T>::iter_values().map(|(id, _)| id);
        let live = || RunningCycles::<T>::iter_keys().chain(EndedCycles::<T>::iter_values());
        let queued = tally(live().chain(past));
        ensure!(queued == tally(Cycles::<T>::iter_keys()), "a cycle is not queued exactly once");
        ensure!(
            fills(EndedCycleSpan::<T>::get(), EndedCycles::<T>::iter_keys())
                && fills(PastCycleSpan::<T>::get(), PastCycles::<T>::iter_keys()),
            "a queue of cycles has a gap"
        );
        let open = Cycles::<T>::iter().filter(|(_, cycle)| cycle.outcome.is_none());
        let listed = pairs(OpenCycles::<T>::iter()).map(|(circle, it)| (circle, it.cycle));
        let open = open.map(|(id, cycle)| (cycle.circle, id));
        ensure!(tally(open) == tally(listed), "a circle mislists its open cycles");

        let (mut engaged, mut confirmed, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for id in live() {
            let cycle = Cycles::<T>::get(id).ok_or("a cycle is missing")?;
            let is_running = RunningCycles::<T>::contains_key(id);
            ensure!(is_running == cycle.outcome.is_none(), "a cycle is in the wrong queue");
            let rows = cycle.participants.iter().filter(|it| it.row.is_some()).count() as u32;
            let is_settled = matches!(cycle.outcome, Some(CycleOutcome::Settled(..)));
            for it @ Participant { account, .. } in &cycle.participants {
                let own = || (account.clone(), id);
                engaged.extend((it.row.is_some() || *account == cycle.opener).then(own));
                confirmed.extend((it.confirmed.is_some() && !is_settled).then(own));
                positions.extend((rows > 0).then(|| (position(id, &cycle, account), rows)));
            }
        }
        let engagements = tally(pairs(Engagements::<T>::iter()));
        ensure!(tally(engaged.iter()) == engagements, "cycles and engagements differ");
        let kept = tally(Confirmations::<T>::iter_keys().map(|(id, account)| (account, id)));
        ensure!(tally(confirmed.iter()) == kept, "a confirmation is missing, or lingers");
        let cells = Cells::<T>::iter().filter(|(id, _)| matches!(id.slot, Slot::Position(_)));
        let cells = tally(cells.map(|(id, cell)| (id, cell.terms)));
        ensure!(
            tally(positions.iter()) == cells,
            "a position lacks a term of each row, or lingers"
        );
        Ok(())
    }

    fn check_cells() -> Check {
        for (id, cell) in Cells::<T>::iter() {
            let Holding { oldest_page, open_page, .. } = Holdings::<T>::get(id.asset, &id.owner);
            let limit = match id.slot {
                Slot::Spendable => T::MaxSpendableTerms::get(),
                Slot::Position(_) => MAX_CIRCLE_SIZE,
                Slot::Page(page) => {
                    ensure!(
                        (oldest_page..=open_page).contains(&page),
                        "a page is outside its inbox"
                    );
                    // Only a page from before bundles can have this many terms.
                    if cell.terms > MAX_TERMS_WITH_SLOTS {
                        MAX_TERMS
                    } else {
                        T::MaxPageTerms::get()
                    }
                }
            };
            ensure!(cell.applied <= cell.terms && cell.terms <= limit, "a cell is over its limit");
            let is_late_slot = |(at, term): (u32, Term<_>)| {
                at >= T::MaxPageTerms::get()
                    && !term.payment.id.is_in_cycle()
                    && matches!(term.side, Side::BundleCredit(..))
            };
            ensure!(
                !Terms::<T>::iter_prefix(&id).any(is_late_slot),
                "a page is too full for a slot"
            );
            let terms = tally(Terms::<T>::iter_key_prefix(&id));
            ensure!(terms == tally(cell.applied..cell.terms), "a cell miscounts its terms");
            let stored = CellCiphertexts::<T>::get(&id).as_ref().map(cell_digest);
            ensure!(
                stored == (cell.applied > 0).then_some(cell.digest),
                "a cell's digest is stale"
            );
            ensure!(KeySets::<T>::contains_key(&id.owner, cell.epochs.owner), "a cell has no key");
        }
        for (asset, owner, holding) in Holdings::<T>::iter() {
            let page = |page| CellId { owner: owner.clone(), asset, slot: Slot::Page(page) };
            let mut sealed = (holding.oldest_page..holding.open_page).map(page);
            ensure!(sealed.all(Cells::<T>::contains_key), "a sealed page is missing");
        }
        let mut ciphertexts = CellCiphertexts::<T>::iter_keys();
        ensure!(ciphertexts.all(Cells::<T>::contains_key), "a ciphertext outlived its cell");
        Ok(())
    }

    /// Each cell with pending terms is in the dirty queue or in one open batch, exactly once.
    fn check_schedule() -> Check {
        let cuts: Vec<_> = Batches::<T>::iter_values().flatten().collect();
        let dirty = Dirty::<T>::iter_values().map(|dirty| dirty.cell);
        let scheduled = tally(cuts.iter().map(|cut| cut.cell.clone()).chain(dirty));
        let pending = Cells::<T>::iter().filter(|(_, cell)| cell.pending() > 0).map(|(id, _)| id);
        ensure!(scheduled == tally(pending), "a cell is not scheduled exactly once");
        ensure!(fills(DirtySpan::<T>::get(), Dirty::<T>::iter_keys()), "the dirty queue has a gap");

        let load = Load::<T>::get();
        ensure!(
            load.pending as usize == Terms::<T>::iter_keys().count(),
            "pending terms are miscounted"
        );
        ensure!(
            load.batched == cuts.iter().map(|cut| cut.terms).sum::<u32>(),
            "batched terms are miscounted"
        );
        let fits = |cut: &Cut<_>| {
            Cells::<T>::get(&cut.cell).is_some_and(|cell| (1..=cell.pending()).contains(&cut.terms))
        };
        ensure!(cuts.iter().all(fits), "a batch applies terms that are not pending");
        let input = |Cut { cell: id, terms }| {
            let cell = Cells::<T>::get(&id)?;
            let terms = Self::terms(&id, oldest(&cell, terms))?;
            Some((id, cell.digest, terms))
        };
        let hash_of =
            |cuts: Cuts<_>| inputs_hash(&Vec::from_iter(cuts.into_iter().filter_map(input)));
        let stored = Batches::<T>::iter().map(|(id, cuts)| (id, hash_of(cuts)));
        let open = Self::batches().1.into_iter().map(|batch| (batch.id, batch.inputs));
        ensure!(tally(stored) == tally(open), "a batch's cells do not match its inputs");
        Ok(())
    }

    /// Exactly the ciphertexts that pending terms need are stored.
    fn check_ciphertexts() -> Check {
        let needed = tally(Terms::<T>::iter_values().filter_map(|term| term.ciphertext_key()));
        let transfers = PaymentCiphertexts::<T>::iter_keys().map(CiphertextKey::Transfer);
        let stored =
            tally(transfers.chain(BundleTotals::<T>::iter_keys().map(CiphertextKey::Bundle)));
        ensure!(needed.keys().eq(stored.keys()), "a ciphertext is missing, or lingers");
        let counted = tally(BundleTerms::<T>::iter_keys());
        ensure!(
            counted == tally(BundleTotals::<T>::iter_keys()),
            "bundles and their counts differ"
        );
        for (key, count) in BundleTerms::<T>::iter() {
            let terms = needed.get(&CiphertextKey::Bundle(key).encode());
            ensure!(terms == Some(&(count as usize)), "a bundle miscounts its terms");
        }
        Ok(())
    }

    fn check_payments() -> Check {
        let waiting = |Term { payment, side, .. }: Term<T::AccountId>| match side {
            Side::BundleDebit(ids) => {
                Vec::from_iter(ids.into_iter().map(|id| PaymentKey { id, ..payment.clone() }))
            }
            _ if payment.id.is_in_cycle() => Vec::new(),
            _ => Vec::from([payment]),
        };
        let terms = tally(Terms::<T>::iter_values().flat_map(waiting));
        let (mut pending, mut entries) = (0, 0);
        for (key, payment) in Payments::<T>::iter() {
            let count = terms.get(&key.encode()).copied().unwrap_or(0);
            ensure!(usize::from(payment.pending) == count, "a payment miscounts its terms");
            pending += count;
            entries += if key.sender == payment.recipient { 1 } else { 2 };
        }
        ensure!(pending == terms.values().sum::<usize>(), "a term outlived its payment");
        ensure!(entries == Activity::<T>::iter_keys().count(), "activity and payments differ");
        let window = tally(Window::<T>::iter_values().map(|remembered| remembered.payment));
        ensure!(window == tally(Payments::<T>::iter_keys()), "the window and payments differ");
        ensure!(fills(WindowSpan::<T>::get(), Window::<T>::iter_keys()), "the window has a gap");
        Ok(())
    }
}
