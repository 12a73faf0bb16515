//! The states in which the calls of circles and cycles cost the most. There is one circle, and one cycle.

use super::setup::*;
use crate::*;
use alloc::{vec, vec::Vec};
use tacit_protocol::*;

const CYCLE: CycleId = 1;

pub fn outcome<T: Config>() -> Option<CycleOutcome> {
    Cycles::<T>::get(CYCLE)?.outcome
}

impl<T: Config + pallet_timestamp::Config<Moment = u64>> Fixture<T> {
    /// Each member has room for one more circle, and one more cycle.
    pub fn circle_terms(&self, members: u32) -> Outcome<CircleTerms<T::AccountId>> {
        let member = |number: u32| {
            let (member, other) = (self.other_payee(number)?, 1000 + number);
            let circles = vec![other; MAX_CIRCLES as usize - 1];
            Memberships::<T>::insert(&member, BoundedVec::truncate_from(circles));
            let cycles = vec![CycleId::from(other); MAX_CYCLES as usize - 1];
            Engagements::<T>::insert(&member, BoundedVec::truncate_from(cycles));
            Ok(member)
        };
        let members = PerMember::truncate_from((0..members).map(member).collect::<Outcome<_>>()?);
        let name = CircleName::truncate_from(vec![b'a'; MAX_CIRCLE_NAME as usize]);
        let line_bytes = most_line_bytes(members.len());
        Ok(CircleTerms { name, asset: self.asset, members, line_bytes })
    }

    /// Makes an active circle, in which all but the first member have opened a cycle. Returns its members.
    pub fn circle(&self, members: u32) -> Outcome<PerMember<T::AccountId>> {
        let terms = self.circle_terms(members)?;
        let members = terms.members.clone();
        Circles::<T>::insert(0, Circle { terms, invited: PerMember::new() });
        let other = |it: &T::AccountId| OpenCycle { cycle: 0, opener: it.clone(), group: [0; 32] };
        OpenCycles::<T>::insert(
            0,
            PerMember::truncate_from(members[1..].iter().map(other).collect()),
        );
        Ok(members)
    }

    /// The same, with a cycle of all its members.
    pub fn cycle(&self, members: u32) -> Outcome<PerMember<T::AccountId>> {
        let members = self.circle(members)?;
        Pallet::<T>::add_cycle(members[0].clone(), 0, members.clone(), 1)?;
        Ok(members)
    }

    /// The row of the first of the cycle's `members`.
    pub fn row(&self, members: &[T::AccountId]) -> Outcome<Row<T::AccountId>> {
        let cycle = Cycles::<T>::get(CYCLE).ok_or("no cycle")?;
        let (mut bundle, _) = self.bundle(members.len() as u32 - 1)?;
        bundle.step.before = tacit_circuits::row_allowance(cycle.cap).ok_or("no cap")?;
        bundle
            .slots
            .iter_mut()
            .zip(&members[1..])
            .for_each(|(slot, it)| slot.recipient = it.clone());
        let lines =
            BoundedVec::truncate_from(vec![1; bundle.slots.len() * cycle.line_bytes as usize]);
        Ok(Row { cycle: CYCLE, bundle, lines })
    }

    /// Returns the confirmation that the cycle still lacks. Each record of its settlement has an old one to forget.
    pub fn confirm_all_but_the_first(&self, members: &[T::AccountId]) -> Outcome<Confirmation> {
        let row = Some(PostedRow { place: Place::default(), digest: [1; 32] });
        Cycles::<T>::mutate_extant(CYCLE, |cycle| {
            cycle.participants.iter_mut().for_each(|it| it.row = row)
        });
        let Refresh { step, ciphertext, .. } = &self.specimens.refresh.0;
        let mut confirmations = Vec::new();
        for (member, number) in members.iter().zip(0..) {
            let (seq, allowance, note) = (step.seq, step.before, Some(step.note.clone()));
            let holding =
                Holding { seq, allowance, note, activity: number.into(), ..Holding::default() };
            Holdings::<T>::insert(self.asset, member, holding);
            self.put_cell(member, Slot::Spendable, 1, &variant(ciphertext, 100 + number)?);
            self.put_cell(member, Slot::Position(CYCLE), 1, &variant(ciphertext, 200 + number)?);
            let (step, ciphertext) = (step.clone(), variant(ciphertext, number)?);
            let refresh = Refresh { asset: self.asset, page: None, step, ciphertext };
            confirmations.push(Confirmation {
                cycle: CYCLE,
                participants: members.len() as u8,
                refresh,
                disputed: ParticipantSet::default(),
            });
        }
        for (member, confirmation) in members[1..].iter().zip(confirmations.split_off(1)) {
            Pallet::<T>::keep_confirmation(member.clone(), confirmation)?;
        }
        self.record_old_payments(members.len() as u32)?;
        Ok(confirmations.pop().ok_or("no confirmation")?)
    }
}
