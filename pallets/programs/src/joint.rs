//! A joint run's life: proposed, then posted to round by round, and at last displaced by a later one.
//!
//! The chain only orders the parties' commitments, so that none can be changed once others rely on it.

use crate::*;
use alloc::collections::BTreeSet;
use codec::{Decode, Encode};
use frame_support::{dispatch::DispatchResult, ensure, traits::Get};
use sp_core::sr25519;
use sp_runtime::traits::{Convert, Verify};
use tacit_programs::{
    Outcome, RunSettlement,
    joint::{JointRun, Objection, Post, Round, RunProposal},
};
use tacit_protocol::Excused;

impl<T: Config> Pallet<T> {
    /// Where `RunsOfParty` lists `run`.
    pub(crate) fn listing_key(run: &JointRun<T::AccountId>) -> ([u8; 4], RunId) {
        (run.proposal.deadline.to_be_bytes(), run.id())
    }

    fn check_proposal(proposal: &RunProposal<T::AccountId>) -> DispatchResult {
        let RunProposal { program, digest, parties, deadline, .. } = proposal;
        let listing = JointPrograms::<T>::get(program).filter(|it| it.program.digest == *digest);
        ensure!(listing.is_some(), Error::<T>::UnknownProgram);
        ensure!(!Retired::<T>::contains_key(program), Error::<T>::ProgramRetired);
        let accounts = BTreeSet::from_iter(parties.iter().map(|party| &party.account));
        let are_sound = accounts.len() == parties.len()
            && parties.len() >= 2
            && accounts.into_iter().all(frame_system::Pallet::<T>::account_exists);
        ensure!(are_sound, Error::<T>::BadParties);
        let blocks = deadline.saturating_sub(Self::now());
        ensure!((1..=T::JointRunBlocks::get()).contains(&blocks), Error::<T>::BadDeadline);
        Ok(())
    }

    /// Gives `id` the next of the places of `member`, if the run that had it is past its deadline.
    fn take_place(member: Option<MemberId>, id: RunId) -> DispatchResult {
        let place = NextJointPlace::<T>::get(member);
        let displaced = JointPlaces::<T>::mutate((member, place), |slot| slot.replace(id));
        if let Some(old) = displaced.and_then(JointRuns::<T>::take) {
            ensure!(old.proposal.deadline <= Self::now(), Error::<T>::TooManyJointRuns);
            let key = Self::listing_key(&old);
            old.proposal
                .parties
                .iter()
                .for_each(|party| RunsOfParty::<T>::remove(&party.account, key));
        }
        let next = place.saturating_add(1).checked_rem(T::JointRunsPerMember::get());
        NextJointPlace::<T>::insert(member, next.unwrap_or(0));
        Ok(())
    }

    pub(crate) fn open_joint_run(
        proposer: T::AccountId,
        proposal: RunProposal<T::AccountId>,
    ) -> DispatchResult {
        let id = proposal.id(&proposer);
        ensure!(!JointRuns::<T>::contains_key(id), Error::<T>::RunExists);
        Self::check_proposal(&proposal)?;
        let member = T::Sponsor::convert(proposer.clone());
        Self::take_place(member, id)?;
        let run = JointRun {
            proposer: proposer.clone(),
            proposal,
            number: Self::next_number()?,
            opened: Self::now(),
            posts: Default::default(),
            results: None,
            ending: None,
        };
        let key = Self::listing_key(&run);
        run.proposal
            .parties
            .iter()
            .for_each(|party| RunsOfParty::<T>::insert(&party.account, key, member));
        JointRuns::<T>::insert(id, run);
        Self::deposit_event(Event::Proposed { run: id, proposer });
        Ok(())
    }

    /// The joint run `id`, if it takes messages.
    pub(crate) fn open_run(id: RunId) -> Result<JointRun<T::AccountId>, Error<T>> {
        JointRuns::<T>::get(id).filter(|run| run.is_open(Self::now())).ok_or(Error::<T>::NotOpen)
    }

    pub(crate) fn add_post(sender: T::AccountId, id: RunId, post: Post) -> DispatchResult {
        let (mut run, Post { round, party, .. }) = (Self::open_run(id)?, post.clone());
        ensure!(run.position(&sender) == Some(party), Error::<T>::NotParty);
        let place = run.posts.binary_search_by_key(&(round, party), |it| (it.round, it.party));
        let place = place.err().ok_or(Error::<T>::AlreadyPosted)?;
        let is_due = match round {
            Round::Catalogue => run.post(Round::Keys, party).is_none(),
            Round::Keys => true,
            Round::Inputs => run.lacking(Round::Keys).is_empty(),
            Round::Shares => run.results.is_some(),
        };
        ensure!(is_due, Error::<T>::WrongRound);

        let key = sender.using_encoded(|mut bytes| sr25519::Public::decode(&mut bytes));
        let message = post.signed(&Executors::<T>::genesis(), &run.hash());
        let is_signed = key
            .is_ok_and(|key| sr25519::Signature::from(post.signature).verify(&message[..], &key));
        ensure!(is_signed, Error::<T>::BadSignature);
        run.posts.try_insert(place, post).map_err(|_| Error::<T>::AlreadyPosted)?;
        JointRuns::<T>::insert(id, run);
        Self::deposit_event(Event::Posted { run: id, round, party });
        Ok(())
    }

    pub(crate) fn end_early(
        sender: T::AccountId,
        id: RunId,
        objection: Objection,
    ) -> DispatchResult {
        let mut run = Self::open_run(id)?;
        let is_withdrawal = sender == run.proposer && objection == Objection::Declined;
        ensure!(is_withdrawal || run.position(&sender).is_some(), Error::<T>::NotParty);
        if let Objection::Malformed { party, round } = objection {
            ensure!(run.post(round, party).is_some(), Error::<T>::WrongRound);
        }
        run.ending = Some((sender, objection));
        JointRuns::<T>::insert(id, run);
        Self::deposit_event(Event::Objected { run: id, objection });
        Ok(())
    }

    /// Executors evaluate a joint run only once its bytes are whole, so results are its only outcome.
    pub(crate) fn apply_joint(
        RunSettlement { run: id, outcome, votes }: RunSettlement,
    ) -> DispatchResult {
        let mut run = Self::open_run(id).map_err(|_| Error::<T>::NotQueued)?;
        let batch = run.batch().ok_or(Error::<T>::NotQueued)?;
        let Outcome::Done(results) = outcome else { return Err(Error::<T>::NoQuorum.into()) };
        Self::count_votes(batch, outcome, &votes, Excused::Nothing)?;
        run.results = Some(results);
        JointRuns::<T>::insert(id, run);
        Self::deposit_event(Event::Ended { run: id, outcome });
        Ok(())
    }
}
