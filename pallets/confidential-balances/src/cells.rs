//! Cells, their pending terms and the inbox's pages.

use crate::{fifo::Fifo, *};
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use sp_runtime::SaturatedConversion;
use tacit_ckks::ledger::CellCiphertext;
use tacit_protocol::*;

pub type DirtyQueue<T> =
    Fifo<DirtyCell<<T as frame_system::Config>::AccountId>, Dirty<T>, DirtySpan<T>>;

pub fn epochs([owner, auditor]: [KeyRef; 2]) -> Epochs {
    Epochs { owner: owner.epoch, auditor: auditor.epoch }
}

fn empty(epochs: Epochs) -> Cell {
    Cell { epochs, terms: 0, applied: 0, digest: Hash::default() }
}

impl<T: Config> Pallet<T> {
    pub(crate) fn now() -> BlockNumber {
        frame_system::Pallet::<T>::block_number().saturated_into()
    }

    pub(crate) fn here() -> Place {
        let extrinsic = frame_system::Pallet::<T>::extrinsic_index().unwrap_or_default();
        Place { block: Self::now(), extrinsic }
    }

    /// A cell and its ciphertext.
    pub fn cell(id: &CellId<T::AccountId>) -> Option<(Cell, CellCiphertext)> {
        Some((Cells::<T>::get(id)?, CellCiphertexts::<T>::get(id).unwrap_or_default()))
    }

    /// Queues a debit of the sender's spendable cell.
    pub(crate) fn queue_debit(
        asset: AssetId,
        epochs: Epochs,
        term: Term<T::AccountId>,
    ) -> DispatchResult {
        let id = CellId { owner: term.payment.sender.clone(), asset, slot: Slot::Spendable };
        let cell = Cells::<T>::get(&id).unwrap_or(empty(epochs));
        let has_room = cell.epochs == epochs && cell.terms < T::MaxSpendableTerms::get();
        ensure!(has_room, Error::<T>::RefreshNeeded);
        Self::queue(id, cell, term)
    }

    /// Queues a credit of the open page. Nothing that the owner proves against changes.
    pub(crate) fn queue_credit(
        owner: T::AccountId,
        asset: AssetId,
        epochs: Epochs,
        term: Term<T::AccountId>,
    ) -> DispatchResult {
        Self::ensure_may_receive(&owner, asset)?;
        Self::queue_forced_credit(owner, asset, epochs, term)
    }

    /// The same, even if the owner is frozen or not approved.
    pub(crate) fn queue_forced_credit(
        owner: T::AccountId,
        asset: AssetId,
        epochs: Epochs,
        term: Term<T::AccountId>,
    ) -> DispatchResult {
        let page = |number| CellId { owner: owner.clone(), asset, slot: Slot::Page(number) };
        let open = Holdings::<T>::get(asset, &owner).open_page;
        let (number, cell) = match Cells::<T>::get(page(open)) {
            Some(cell) if cell.epochs == epochs && cell.terms < T::MaxPageTerms::get() => {
                (open, cell)
            }
            Some(_) => (Self::turn_page(&owner, asset)?, empty(epochs)),
            None => (open, empty(epochs)),
        };
        Self::queue(page(number), cell, term)
    }

    /// Queues a term of a position, which takes one from each row of its cycle.
    pub(crate) fn queue_position(
        id: CellId<T::AccountId>,
        epochs: Epochs,
        term: Term<T::AccountId>,
    ) -> DispatchResult {
        let cell = Cells::<T>::get(&id).unwrap_or(empty(epochs));
        Self::queue(id, cell, term)
    }

    fn queue(id: CellId<T::AccountId>, cell: Cell, term: Term<T::AccountId>) -> DispatchResult {
        ensure!(Self::has_room_for(1), Error::<T>::Busy);
        Load::<T>::mutate(|load| load.pending = load.pending.saturating_add(1));
        Terms::<T>::insert(&id, cell.terms, term);
        Cells::<T>::insert(&id, Cell { terms: cell.terms.saturating_add(1), ..cell });
        // A cell with earlier pending terms is in the queue already, or rejoins it from its batch.
        if cell.pending() == 0 {
            Self::mark_dirty(id);
        }
        Ok(())
    }

    pub(crate) fn has_room_for(terms: u32) -> bool {
        Load::<T>::get().pending.saturating_add(terms) <= T::MaxPendingTerms::get()
    }

    pub(crate) fn mark_dirty(cell: CellId<T::AccountId>) {
        DirtyQueue::<T>::push(DirtyCell { cell, since: Self::now() });
    }

    /// Seals the open page, and returns the next one's number.
    fn turn_page(owner: &T::AccountId, asset: AssetId) -> Result<u32, Error<T>> {
        Holdings::<T>::try_mutate(asset, owner, |holding| {
            holding.open_page = holding.open_page.checked_add(1).ok_or(Error::<T>::WrongPage)?;
            Ok(holding.open_page)
        })
    }

    pub(crate) fn seal_page(owner: T::AccountId, asset: AssetId, page: u32) -> DispatchResult {
        let id = CellId { owner, asset, slot: Slot::Page(page) };
        let Holding { oldest_page, open_page, .. } = Holdings::<T>::get(asset, &id.owner);
        // Only the oldest page can be refreshed, and sealing others would let an owner store a cell for each credit.
        let is_only = oldest_page == page && open_page == page;
        ensure!(is_only && Cells::<T>::contains_key(&id), Error::<T>::WrongPage);
        Self::turn_page(&id.owner, asset)?;
        Self::deposit_event(Event::Sealed { owner: id.owner, asset, page });
        Ok(())
    }

    pub(crate) fn remove_oldest_page(
        owner: &T::AccountId,
        asset: AssetId,
        page: u32,
    ) -> DispatchResult {
        let id = CellId { owner: owner.clone(), asset, slot: Slot::Page(page) };
        Holdings::<T>::try_mutate(asset, owner, |holding| {
            let is_oldest = holding.oldest_page == page && Cells::<T>::take(&id).is_some();
            holding.oldest_page =
                page.checked_add(1).filter(|_| is_oldest).ok_or(Error::<T>::WrongPage)?;
            holding.open_page = holding.open_page.max(holding.oldest_page);
            CellCiphertexts::<T>::remove(&id);
            Ok(())
        })
    }

    pub(crate) fn replace_spendable(
        owner: &T::AccountId,
        asset: AssetId,
        epochs: Epochs,
        ciphertext: &CellCiphertext,
    ) {
        let id = CellId { owner: owner.clone(), asset, slot: Slot::Spendable };
        Cells::<T>::insert(
            &id,
            Cell { epochs, terms: 1, applied: 1, digest: cell_digest(ciphertext) },
        );
        CellCiphertexts::<T>::insert(&id, ciphertext);
    }
}
