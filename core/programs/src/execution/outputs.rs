//! Taking results out of a machine one group late, so that it has the next group to work on while
//! they are hashed.

use super::{Fault, Job, Machine, blob_hashes};
use crate::{Plan, ResultList};
use std::collections::VecDeque;
use tacit_protocol::{Hash, Version};

struct Unfinished<M: Machine> {
    pending: M::Pending,
    /// Which of the program's outputs it is.
    positions: Vec<usize>,
    /// Each lane's run.
    runs: Vec<usize>,
}

pub struct Outputs<'a, M: Machine> {
    jobs: &'a [Job],
    unfinished: VecDeque<Unfinished<M>>,
    /// How many of those are of earlier groups.
    due: usize,
    /// For each run and output, its blobs.
    blobs: Vec<Vec<Vec<Hash>>>,
}

impl<'a, M: Machine> Outputs<'a, M> {
    pub fn new(plan: &Plan, jobs: &'a [Job]) -> Self {
        let blobs = vec![vec![Vec::new(); plan.program().outputs.len()]; jobs.len()];
        Self { jobs, unfinished: VecDeque::new(), due: 0, blobs }
    }

    pub fn push(&mut self, pending: M::Pending, positions: Vec<usize>, runs: Vec<usize>) {
        self.unfinished.push_back(Unfinished { pending, positions, runs });
    }

    /// Stores the results of the groups before the one that the machine has just been given.
    pub fn end_group(&mut self, machine: &mut M) -> Result<(), Fault> {
        for Unfinished { pending, positions, runs } in self.unfinished.drain(..self.due) {
            let put = |first: usize, blobs: Vec<Vec<u8>>| {
                let hashes = blob_hashes(&blobs);
                for ((&run, &hash), blob) in runs[first..].iter().zip(&hashes).zip(blobs) {
                    self.jobs[run].store.put(hash, blob)?;
                }
                Ok(hashes)
            };
            for (hash, &run) in machine.finish_store(pending, put)?.into_iter().zip(&runs) {
                positions.iter().for_each(|&position| self.blobs[run][position].push(hash));
            }
        }
        self.due = self.unfinished.len();
        Ok(())
    }

    /// Stores the rest, and lists each run's results.
    pub fn finish(mut self, machine: &mut M) -> Result<Vec<ResultList>, Fault> {
        self.due = self.unfinished.len();
        self.end_group(machine)?;
        let list = |blobs: Vec<Vec<_>>| ResultList { version: Version::V1, blobs: blobs.concat() };
        Ok(self.blobs.into_iter().map(list).collect())
    }
}
