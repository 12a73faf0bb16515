//! A program's life: counted against its author's member, listed, and perhaps retired.

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use sp_runtime::traits::Convert;
use tacit_programs::{Listing, Name, Plan, Program, is_name, joint::JointProgram};

impl<T: Config> Pallet<T> {
    /// Counts the new program `name` for `author` and its member, if both have room.
    pub(crate) fn count_program(name: &Name, author: &T::AccountId) -> DispatchResult {
        let (most_live, most_ever) = (T::MaxProgramsPerAuthor::get(), T::MaxRegistrations::get());
        let authored = Authored::<T>::get(author);
        ensure!(authored < most_live, Error::<T>::TooManyPrograms);
        Authored::<T>::insert(author, authored.saturating_add(1));

        let Some(member) = T::Sponsor::convert(author.clone()) else {
            // Without members an account costs nothing, so only a limit on all of them bounds storage.
            ensure!(Retired::<T>::count() < most_ever, Error::<T>::TooManyPrograms);
            return Ok(());
        };
        let ProgramCount { live, ever } = MemberPrograms::<T>::get(member);
        ensure!(live < most_live && ever < most_ever, Error::<T>::TooManyPrograms);
        let count = ProgramCount { live: live.saturating_add(1), ever: ever.saturating_add(1) };
        MemberPrograms::<T>::insert(member, count);
        ProgramSponsors::<T>::insert(name, member);
        Ok(())
    }

    /// Announces a program of either kind, if `name` is free and there is room.
    fn claim(name: &Name) -> DispatchResult {
        ensure!(is_name(name), Error::<T>::BadName);
        ensure!(!Self::is_listed(name), Error::<T>::NameTaken);
        let all = Programs::<T>::count().saturating_add(JointPrograms::<T>::count());
        let live = all.saturating_sub(Retired::<T>::count());
        ensure!(live < T::MaxPrograms::get(), Error::<T>::TooManyPrograms);
        Self::deposit_event(Event::Registered { name: name.clone() });
        Ok(())
    }

    pub(crate) fn is_listed(name: &Name) -> bool {
        Programs::<T>::contains_key(name) || JointPrograms::<T>::contains_key(name)
    }

    pub(crate) fn list(
        name: Name,
        author: Option<T::AccountId>,
        program: Program,
    ) -> DispatchResult {
        Self::claim(&name)?;
        Plan::new(program.clone()).map_err(Error::<T>::from)?;
        Programs::<T>::insert(name, Listing { author, program });
        Ok(())
    }

    pub(crate) fn list_joint(
        name: Name,
        author: Option<T::AccountId>,
        program: JointProgram,
    ) -> DispatchResult {
        Self::claim(&name)?;
        JointPrograms::<T>::insert(name, Listing { author, program });
        Ok(())
    }

    /// Retires `name` for `caller`, or for a motion if there is none.
    pub(crate) fn retire_program(caller: Option<T::AccountId>, name: Name) -> DispatchResult {
        let author = Programs::<T>::get(&name).map(|it| it.author);
        let author = author.or_else(|| JointPrograms::<T>::get(&name).map(|it| it.author));
        let author = author.ok_or(Error::<T>::UnknownProgram)?;
        ensure!(caller.is_none() || caller == author, Error::<T>::NotAuthor);
        ensure!(!Retired::<T>::contains_key(&name), Error::<T>::ProgramRetired);
        Retired::<T>::insert(&name, ());
        if let Some(author) = author {
            Authored::<T>::mutate_exists(author, |count| {
                *count = count.map(|count| count.saturating_sub(1)).filter(|&left| left > 0);
            });
        }
        if let Some(member) = ProgramSponsors::<T>::take(&name) {
            MemberPrograms::<T>::mutate(member, |count| count.live = count.live.saturating_sub(1));
        }
        Self::deposit_event(Event::Retired { name });
        Ok(())
    }
}
