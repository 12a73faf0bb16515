//! Putting confirmations aside, and settling a cycle with the last.

use super::{CycleOf, pinned_epochs, position};
use crate::*;
use frame_support::{dispatch::DispatchResult, ensure, traits::Time};
use sp_runtime::DispatchError;
use tacit_circuits::{Bound, refresh};
use tacit_ckks::ledger::{CellCiphertext, CellReader};
use tacit_protocol::*;

type Statement<A> = Bound<A, refresh::Refresh<A>>;

impl<T: Config> Pallet<T> {
    /// Does all that a confirmation does. Returns the statement that the caller must verify.
    pub(crate) fn keep_confirmation(
        owner: T::AccountId,
        Confirmation { cycle: id, participants, refresh, disputed }: Confirmation,
    ) -> Result<Statement<T::AccountId>, DispatchError> {
        let (mut cycle, index) = Self::open_cycle_of(&owner, id)?;
        let (asset, step) = (cycle.asset, &refresh.step);
        let is_sound = refresh.asset == asset
            && refresh.page.is_none()
            && cycle.participants.len() == usize::from(participants);
        ensure!(is_sound, Error::<T>::BadConfirmation);
        Self::ensure_may_send(&owner, asset)?;
        Self::ensure_may_receive(&owner, asset)?;
        let rows = cycle.rows_digest().ok_or(Error::<T>::RowsMissing)?;
        let Holding { seq, allowance, .. } = Holdings::<T>::get(asset, &owner);
        ensure!((seq, allowance) == (step.seq, step.before), Error::<T>::OutOfStep);

        let epochs =
            pinned_epochs(&cycle, cycle.participants.get(index).ok_or(Error::<T>::Corrupt)?);
        let spendable = CellId { owner: owner.clone(), asset, slot: Slot::Spendable };
        let mut sum = Self::settled_cell(&spendable, epochs)?;
        sum.merge(&Self::settled_cell(&position(id, &cycle, &owner), epochs)?);
        let key_id = Self::keys(&owner).ok_or(Error::<T>::NotRegistered)?.key_id;
        let sources = [sum, CellCiphertext::default()]
            .map(|cell| refresh::Source::new(key_id, cell, CellReader::Owner));

        Confirmations::<T>::insert(id, &owner, &refresh);
        let own = cycle.participants.get_mut(index).ok_or(Error::<T>::Corrupt)?;
        own.confirmed = Some(Confirmed { seq, disputed });
        Self::deposit_event(Event::Confirmed { cycle: id, participant: owner.clone() });
        match Self::why_unsettled(&cycle) {
            Some(_) => Cycles::<T>::insert(id, cycle),
            None => Self::settle_cycle(id, cycle)?,
        }

        let (genesis, keys) = (Executors::<T>::genesis(), Self::cell_keys(&owner, asset)?);
        let statement = refresh::Refresh { genesis, owner, keys, sources, refresh };
        Ok(Bound { purpose: Purpose::Confirmation(id, rows), statement })
    }

    /// A cell's ciphertext, which must be under `epochs` and lack no term. A dropped debit would mint.
    fn settled_cell(id: &CellId<T::AccountId>, epochs: Epochs) -> Result<CellCiphertext, Error<T>> {
        let Some((cell, ciphertext)) = Self::cell(id) else { return Ok(Default::default()) };
        ensure!(cell.pending() == 0, Error::<T>::TermsPending);
        ensure!(cell.epochs == epochs, Error::<T>::RefreshNeeded);
        Ok(ciphertext)
    }

    /// What keeps `cycle` from settling now, and who.
    pub(super) fn why_unsettled(cycle: &CycleOf<T>) -> Option<(CycleFailure, ParticipantSet)> {
        let is_barred = |Participant { account, .. }: &Participant<T::AccountId>| {
            Self::ensure_may_send(account, cycle.asset).is_err()
                || Self::ensure_may_receive(account, cycle.asset).is_err()
                || !T::Agents::may_act(account)
        };
        let is_unconfirmed = |it: &Participant<T::AccountId>| {
            it.confirmed
                .is_none_or(|own| own.seq != Holdings::<T>::get(cycle.asset, &it.account).seq)
        };
        [
            (CycleFailure::Barred, cycle.those(is_barred)),
            (CycleFailure::RowsMissing, cycle.those(|it| it.row.is_none())),
            (CycleFailure::Unconfirmed, cycle.those(is_unconfirmed)),
        ]
        .into_iter()
        .find(|(_, indices)| *indices != ParticipantSet::default())
    }

    /// The positions add up to zero, so this conserves money.
    fn settle_cycle(id: CycleId, cycle: CycleOf<T>) -> DispatchResult {
        let asset = cycle.asset;
        for participant @ Participant { account, .. } in &cycle.participants {
            let Refresh { step, ciphertext, .. } =
                Confirmations::<T>::take(id, account).ok_or(Error::<T>::Corrupt)?;
            // Without the step, a confirmation in another cycle would stay current, and erase this one's debit.
            Self::take_step(account, asset, &step)?;
            Self::replace_spendable(
                account,
                asset,
                pinned_epochs(&cycle, participant),
                &ciphertext,
            );
            let key = PaymentKey { sender: account.clone(), id: PaymentId::in_cycle(id, account) };
            Self::record_payment(&key, asset, account, Movement::Cleared(id))?;
        }
        Self::close_cycle(id, cycle, CycleOutcome::Settled(Self::here(), T::Time::now()));
        Ok(())
    }
}
