//! Reading programs and runs at one block.

use crate::{Address, Error, Snapshot, depot::Depot, node::is_loopback};
use tacit_programs::{Endpoint, Listing, Name, PROGRAMS_PER_QUERY, Run, RunId};
use tacit_protocol::ExecutorSet;
use url::Url;

impl Snapshot<'_> {
    /// The program `name`.
    pub async fn program(&self, name: &Name) -> Result<Option<Listing<Address>>, Error> {
        self.call("ProgramsApi_program", name).await
    }

    /// Every program, by name.
    pub async fn programs(&self) -> Result<Vec<(Name, Listing<Address>)>, Error> {
        let mut all: Vec<(Name, _)> = Vec::new();
        loop {
            let after = all.last().map(|(name, _)| name);
            let page: Vec<_> = self.call("ProgramsApi_programs", after).await?;
            let is_last = page.len() < PROGRAMS_PER_QUERY;
            all.extend(page);
            if is_last {
                all.sort_by(|a, b| a.0.cmp(&b.0));
                return Ok(all);
            }
        }
    }

    /// A run that is queued, or is among those that ended last.
    pub async fn run(&self, id: RunId) -> Result<Option<Run<Address>>, Error> {
        self.call("ProgramsApi_run", id).await
    }

    /// The runs that await an outcome, oldest first.
    pub async fn queue(&self) -> Result<Vec<(RunId, Run<Address>)>, Error> {
        self.call("ProgramsApi_queue", ()).await
    }

    /// The executor set, and what each of its members last announced.
    pub async fn endpoints(&self) -> Result<(ExecutorSet, Vec<Option<Endpoint>>), Error> {
        self.call("ProgramsApi_endpoints", ()).await
    }

    /// Each executor's depot, unless it has announced none that can be used from here.
    pub async fn depots(&self) -> Result<Vec<Option<Depot>>, Error> {
        let is_local = Url::parse(self.chain.url()).is_ok_and(|node| is_loopback(&node));
        let depot = |endpoint: Option<Endpoint>| {
            let url = Url::parse(str::from_utf8(&endpoint?.url).ok()?).ok()?;
            // From afar, a loopback address would name some service of the wallet's own machine.
            Depot::at(url.as_str()).filter(|_| is_local || !is_loopback(&url))
        };
        Ok(self.endpoints().await?.1.into_iter().map(depot).collect())
    }
}
