//! Votes that disagreed with each other, kept until the chain has each dissent on record.

use crate::rpc::Ballot;
use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};
use tacit_protocol::{Batch, ClosedBatch, Vote};

/// As many as the chain remembers.
const MAX_DISPUTES: usize = 1024;

/// The votes on one batch. Which of them dissent is known only once it has closed.
#[derive(Clone)]
pub struct Dispute {
    pub set: u32,
    pub batch: Batch,
    votes: Vec<Vote>,
    last_heard: Instant,
}

impl Dispute {
    /// The dissents that the record of `closed` lacks.
    pub fn unrecorded(&self, closed: &ClosedBatch) -> Vec<Vote> {
        // A vote on another fork, or under another set, is no word on what closed.
        let is_same = closed.set == self.set && closed.batch == self.batch;
        self.votes.iter().filter(|vote| is_same && closed.lacks_dissent(vote)).cloned().collect()
    }
}

#[derive(Default)]
pub struct Disputes(BTreeMap<Ballot, Dispute>);

impl Disputes {
    /// Keeps the votes that were `heard` on `batch`, unless they all agree.
    pub fn note(&mut self, set: u32, batch: Batch, heard: Vec<Vote>) {
        let ballot = Ballot::new(set, &batch);
        let has_room = self.0.len() < MAX_DISPUTES || self.0.contains_key(&ballot);
        if !has_room || heard.windows(2).all(|pair| pair[0].results == pair[1].results) {
            return;
        }
        let new = || Dispute { set, batch, votes: Vec::new(), last_heard: Instant::now() };
        let dispute = self.0.entry(ballot).or_insert_with(new);
        if dispute.batch != batch {
            *dispute = new();
        }
        dispute.last_heard = Instant::now();
        for vote in heard {
            let earlier = dispute.votes.iter().filter(|known| known.executor == vote.executor);
            let earlier = Vec::from_iter(earlier.map(|known| known.results));
            // Of three results from one executor, one has neither settled nor is excused.
            if earlier.len() < 3 && !earlier.contains(&vote.results) {
                dispute.votes.push(vote);
            }
        }
    }

    /// Forgets those that were last heard of over `age` ago, and returns the rest.
    pub fn recent(&mut self, age: Duration) -> Vec<Dispute> {
        self.0.retain(|_, dispute| dispute.last_heard.elapsed() <= age);
        self.0.values().cloned().collect()
    }

    pub fn forget(&mut self, dispute: &Dispute) {
        self.0.remove(&Ballot::new(dispute.set, &dispute.batch));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tacit_protocol::{Excused, Version};

    const BATCH: Batch = Batch { version: Version::V1, id: 4, inputs: [7; 32], opened: 100 };

    fn vote(executor: u32, results: u8) -> Vote {
        Vote { executor, results: [results; 32], signature: [0; 64] }
    }

    #[test]
    fn only_dissents_that_the_chain_lacks_are_reported() {
        let mut disputes = Disputes::default();
        disputes.note(1, BATCH, vec![vote(0, 1), vote(1, 1)]);
        assert!(disputes.recent(Duration::MAX).is_empty());

        disputes.note(1, BATCH, vec![vote(0, 1), vote(3, 2)]);
        disputes.note(1, BATCH, vec![vote(0, 1), vote(3, 2), vote(4, 2)]);
        let dispute = disputes.recent(Duration::MAX).remove(0);
        let closed = ClosedBatch {
            batch: BATCH,
            set: 1,
            results: [1; 32],
            excused: Excused::Nothing,
            on_record: vec![3].try_into().unwrap(),
        };
        assert_eq!(dispute.unrecorded(&closed), [vote(4, 2)]);
        assert!(dispute.unrecorded(&ClosedBatch { set: 2, ..closed }).is_empty());
    }
}
