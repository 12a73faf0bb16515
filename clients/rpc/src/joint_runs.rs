//! Reading joint programs and their runs at one block.

use crate::{Address, Error, Snapshot, programs::PROGRAMS, storage::key};
use codec::Decode;
use std::collections::BTreeMap;
use tacit_programs::{
    Listing, Name, RunId,
    joint::{JointProgram, JointRun},
};

const RUNS_PER_QUERY: usize = 256;

impl Snapshot<'_> {
    /// The joint program `name`, even if it is retired.
    pub async fn joint_program(
        &self,
        name: &Name,
    ) -> Result<Option<Listing<Address, JointProgram>>, Error> {
        self.value(key(PROGRAMS, "JointPrograms").blake2(name)).await
    }

    /// Every joint program that is not retired, by name.
    pub async fn joint_programs(
        &self,
    ) -> Result<Vec<(Name, Listing<Address, JointProgram>)>, Error> {
        self.live_programs("JointPrograms").await
    }

    /// A joint run, unless a later one has displaced it.
    pub async fn joint_run(&self, id: RunId) -> Result<Option<JointRun<Address>>, Error> {
        self.value(key(PROGRAMS, "JointRuns").blake2(id)).await
    }

    /// Those of the joint runs `ids` that the chain has.
    pub async fn joint_runs(&self, ids: Vec<RunId>) -> Result<Vec<JointRun<Address>>, Error> {
        let runs = self
            .values(ids.iter().map(|id| key(PROGRAMS, "JointRuns").blake2(id)).collect())
            .await?;
        Ok(runs.into_iter().flatten().collect())
    }

    /// The runs that `party` is named in and that are not past their deadlines: of those that each member's accounts
    /// have proposed, the `most` with the latest deadlines.
    pub async fn joint_runs_of(
        &self,
        party: &Address,
        most: usize,
    ) -> Result<Vec<JointRun<Address>>, Error> {
        let prefix = key(PROGRAMS, "RunsOfParty").blake2(party);
        let mut after =
            Vec::from(prefix.clone().identity(self.block.number.saturating_add(1).to_be_bytes()));
        let (prefix, start, mut by_member) =
            (Vec::from(prefix), after.len(), BTreeMap::<_, Vec<_>>::new());
        loop {
            let page = self.chain.entries(self.block.hash, &prefix, &after, RUNS_PER_QUERY).await?;
            for (key, member) in &page {
                let id = key.get(start..).and_then(|mut id| RunId::decode(&mut id).ok());
                by_member.entry(member.clone()).or_default().extend(id);
            }
            let Some((last, _)) = page.get(RUNS_PER_QUERY - 1) else { break };
            after.clone_from(last);
        }
        let ids = by_member.values().flat_map(|ids| ids.iter().rev().take(most));
        self.joint_runs(Vec::from_iter(ids.copied())).await
    }
}
