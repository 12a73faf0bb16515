//! What must hold between any two calls.

use crate::*;
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use frame_support::{ensure, traits::Get};

impl<T: Config> Pallet<T> {
    /// Reads all of the pallet's storage, so it is for tests and `try-runtime` only.
    pub fn check_invariants() -> Result<(), &'static str> {
        let (mut authored, mut sponsored) = (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new());
        let joint = JointPrograms::<T>::iter().map(|(name, listing)| (name, listing.author));
        let all = Programs::<T>::iter().map(|(name, listing)| (name, listing.author)).chain(joint);
        let live = all.filter(|(name, _)| !Retired::<T>::contains_key(name));
        for author in live.filter_map(|(_, author)| author) {
            *authored.entry(author).or_default() += 1;
        }
        ensure!(authored == Authored::<T>::iter().collect(), "an author's count is wrong");
        for (name, member) in ProgramSponsors::<T>::iter() {
            ensure!(!Retired::<T>::contains_key(name), "a retired program counts for a member");
            *sponsored.entry(member).or_default() += 1;
        }
        let counts = MemberPrograms::<T>::iter().map(|(member, count)| (member, count.live));
        let counts = BTreeMap::from_iter(counts.filter(|&(_, live)| live > 0));
        ensure!(sponsored == counts, "a member's count is wrong");
        let are_listed = Retired::<T>::iter_keys().all(|name| Self::is_listed(&name));
        ensure!(are_listed, "a retired program has lost its listing");

        let queue = Queue::<T>::get();
        for ticket in &queue {
            let run = Self::queued(ticket.run).ok_or("a ticket's run is not queued")?;
            ensure!(run.owner == ticket.owner && run.bytes == ticket.bytes, "a ticket is wrong");
            let fits = Self::is_within_budget(&queue, |it| it.owner == run.owner);
            ensure!(fits, "the queue is over its budget");
        }
        let sponsors = BTreeMap::from_iter(RunSponsors::<T>::get().into_inner());
        for member in sponsors.values() {
            let fits = Self::is_within_budget(&queue, |it| sponsors.get(&it.run) == Some(member));
            ensure!(fits, "a member is over its share of the queue");
        }
        let mut listed = Vec::from_iter(Ended::<T>::iter_values());
        ensure!(listed.len() <= T::KeptRuns::get() as usize, "too many ended runs are kept");
        ensure!(listed.iter().all(|&id| Self::queued(id).is_none()), "an ended run is queued");

        let mut stored = Vec::new();
        for (id, run) in Runs::<T>::iter() {
            ensure!(run.has_id(id), "a run is under another's ID");
            ensure!(Programs::<T>::contains_key(&run.request.program), "a run has no program");
            stored.push(id);
        }
        listed.extend(queue.iter().map(|ticket| ticket.run));
        listed.sort();
        stored.sort();
        ensure!(listed == stored, "a run is not listed exactly once");
        Self::check_joint_runs()
    }

    fn check_joint_runs() -> Result<(), &'static str> {
        ensure!(
            !JointPrograms::<T>::iter_keys().any(Programs::<T>::contains_key),
            "two programs have one name"
        );
        let (mut ids, mut parties) = (Vec::new(), BTreeSet::new());
        for (id, run) in JointRuns::<T>::iter() {
            ensure!(run.id() == id, "a joint run is under another's ID");
            ensure!(
                JointPrograms::<T>::contains_key(&run.proposal.program),
                "a joint run has no program"
            );
            let are_ordered =
                run.posts.is_sorted_by(|a, b| (a.round, a.party) < (b.round, b.party));
            ensure!(are_ordered, "a party has posted twice in a round");
            ids.push(id);
            parties.extend(
                run.proposal.parties.iter().map(|it| (it.account.clone(), Self::listing_key(&run))),
            );
        }
        let mut placed = Vec::from_iter(JointPlaces::<T>::iter_values());
        ids.sort();
        placed.sort();
        ensure!(ids == placed, "a joint run would be kept for good");
        ensure!(
            parties == RunsOfParty::<T>::iter_keys().collect(),
            "a party's list of runs is wrong"
        );
        Ok(())
    }
}
