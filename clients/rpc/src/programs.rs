//! Reading programs and runs at one block.

use crate::{Address, Error, Snapshot, storage::key};
use codec::Decode;
use tacit_programs::{Endpoint, Listing, Name, PROGRAMS_PER_QUERY, Run, RunId};
use tacit_protocol::ExecutorSet;

pub const PROGRAMS: &str = "Programs";

impl Snapshot<'_> {
    /// The program `name`, even if it is retired.
    pub async fn program(&self, name: &Name) -> Result<Option<Listing<Address>>, Error> {
        self.value(key(PROGRAMS, "Programs").blake2(name)).await
    }

    /// Whether the program `name` takes no more runs.
    pub async fn is_retired(&self, name: &Name) -> Result<bool, Error> {
        Ok(self.value::<()>(key(PROGRAMS, "Retired").blake2(name)).await?.is_some())
    }

    /// Every program that is not retired, by name.
    pub async fn programs(&self) -> Result<Vec<(Name, Listing<Address>)>, Error> {
        self.live_programs("Programs").await
    }

    /// The entries of the storage `item` whose names are not retired.
    pub(crate) async fn live_programs<T: Decode>(
        &self,
        item: &str,
    ) -> Result<Vec<(Name, T)>, Error> {
        let (mut all, mut after) = (Vec::<(Name, _)>::new(), None);
        loop {
            let page: Vec<(Name, _)> =
                self.entries(key(PROGRAMS, item), after, PROGRAMS_PER_QUERY).await?;
            after = page.get(PROGRAMS_PER_QUERY - 1).map(|(name, _)| name.clone());
            let keys = page.iter().map(|(name, _)| key(PROGRAMS, "Retired").blake2(name)).collect();
            let marked = page.into_iter().zip(self.values::<()>(keys).await?);
            all.extend(marked.filter(|(_, retired)| retired.is_none()).map(|(program, _)| program));
            if after.is_none() {
                all.sort_by(|a, b| a.0.cmp(&b.0));
                return Ok(all);
            }
        }
    }

    /// A run that is queued, or is among those that ended last.
    pub async fn run(&self, id: RunId) -> Result<Option<Run<Address>>, Error> {
        self.value(key(PROGRAMS, "Runs").blake2(id)).await
    }

    /// The runs that await an outcome, oldest first, on the node's word.
    pub async fn queue(&self) -> Result<Vec<(RunId, Run<Address>)>, Error> {
        self.call("ProgramsApi_queue", ()).await
    }

    /// The executor set, and what each of its members last announced.
    pub async fn endpoints(&self) -> Result<(ExecutorSet, Vec<Option<Endpoint>>), Error> {
        let set = self.executors().await?;
        let keys = set.members.iter().map(|it| key(PROGRAMS, "Endpoints").blake2(it)).collect();
        Ok((set, self.values(keys).await?))
    }
}
