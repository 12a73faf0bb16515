//! Joint programs: registering them, proposing runs, and seeing where each run stands.
//!
//! `rounds` carries a party through a run, by way of `messages`. `results` keeps what it reads, and pays it.

mod messages;
mod results;
mod rounds;
mod status;

pub use messages::JoinOptions;
pub use results::{JointResult, OwedStatus};
pub use status::{JointRunInfo, PartyInfo, RunStatus};

use super::{Programs, RunRecord, spelt, text};
use crate::{Address, Directory, Error, error::Result, journal::Fact};
use rand::{Rng, rngs::OsRng};
use std::{
    collections::{BTreeMap, BTreeSet, btree_map},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};
use tacit_client::{Call, Chain, Snapshot};
use tacit_programs::{
    Listing, Name, RunId,
    joint::{
        JointPlan, JointProgram, JointRun, LIFETIME_MILLIS, Objection, Participant, Rows,
        RunProposal,
    },
};
use tacit_protocol::{BoundedVec, Hash, Version, hash};

/// Anyone can name an account in a proposal, so only the latest this many of each member's are listed unless joined.
const LISTED_PER_MEMBER: usize = 200;
/// The wallet's own latest runs stay in the list after their deadlines, since they may have yet to be paid.
const LISTED_FOR_GOOD: usize = 100;
const REMEMBERED_PLANS: usize = 1024;

/// A joint program on the wallet's chain.
#[derive(Clone, Debug)]
pub struct JointProgramInfo {
    /// Its name.
    pub name: String,
    /// Who registered it, unless the chain started with it.
    pub author: Option<Address>,
    /// What its text compiles to.
    pub plan: Arc<JointPlan>,
}

/// What `program` compiles to. Lists are polled, so the latest answers are remembered.
fn plan_of(program: &JointProgram) -> Option<Arc<JointPlan>> {
    static KNOWN: Mutex<BTreeMap<Hash, Option<Arc<JointPlan>>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if known.len() == REMEMBERED_PLANS {
        known.pop_first();
    }
    known
        .entry(hash("tacit/joint-listing/v1", program))
        .or_insert_with(|| JointPlan::of(program).map(Arc::new))
        .clone()
}

impl JointProgramInfo {
    fn new(
        name: &Name,
        Listing { author, program }: Listing<Address, JointProgram>,
    ) -> Result<Self> {
        let plan = plan_of(&program).ok_or_else(|| Error::UnreadableProgram(text(name)))?;
        Ok(Self { name: text(name), author, plan })
    }

    /// Every one that is not retired, by name. The chain takes any text, so those that do not compile are left out.
    pub async fn all(chain: &dyn Chain) -> Result<Vec<Self>> {
        let listings = chain.finalized().await?.joint_programs().await?;
        Ok(listings
            .into_iter()
            .filter_map(|(name, listing)| Self::new(&name, listing).ok())
            .collect())
    }

    pub(super) async fn find(at: &Snapshot<'_>, name: &Name) -> Result<Self> {
        match at.joint_program(name).await? {
            Some(listing) => Self::new(name, listing),
            None if at.program(name).await?.is_some() => Err(Error::NotJoint(text(name))),
            None => Err(Error::UnknownProgram(text(name))),
        }
    }

    fn role(&self, name: &str) -> Result<u8> {
        let names = Vec::from_iter(self.plan.roles.iter().map(|role| role.name.as_str()));
        let position = names.iter().position(|role| role.eq_ignore_ascii_case(name.trim()));
        let unknown = || {
            Error::Invalid(format!(
                "{} has no role {name:?}; its roles are {}",
                self.name,
                names.join(", ")
            ))
        };
        position.map(|at| at as u8).ok_or_else(unknown)
    }
}

/// The joint run `id` at a block.
async fn look_up(at: &Snapshot<'_>, id: RunId) -> Result<Option<JointRun<Address>>> {
    match at.joint_run(id).await? {
        Some(run) if run.id() != id => Err(Error::Untrusted(format!("another run than {id}"))),
        found => Ok(found),
    }
}

impl Programs<'_> {
    pub async fn register_joint_program(
        &self,
        name: &str,
        plan: &JointPlan,
    ) -> Result<JointProgramInfo> {
        let (name, program) = (spelt(name)?, plan.program());
        let is_listed = async |at: &Snapshot<'_>| {
            Ok(at.joint_program(&name).await?.is_some_and(|it| it.program == program))
        };
        self.register(
            &name,
            is_listed,
            Call::RegisterJointProgram { name: name.clone(), program: program.clone() },
        )
        .await?;
        self.joint_program(&text(&name)).await
    }

    pub async fn joint_program(&self, name: &str) -> Result<JointProgramInfo> {
        let (name, at) = (spelt(name)?, self.view.chain.finalized().await?);
        let program = JointProgramInfo::find(&at, &name).await?;
        if at.is_retired(&name).await? {
            Err(Error::ProgramRetired(program.name))
        } else {
            Ok(program)
        }
    }

    /// Each party signs its own messages, and its secrets come from its own phrase.
    async fn check_parties(
        &self,
        at: &Snapshot<'_>,
        program: &JointProgramInfo,
        parties: &[Participant<Address>],
    ) -> Result<()> {
        program
            .plan
            .check_roles(&Vec::from_iter(parties.iter().map(|it| it.role)))
            .map_err(Error::Invalid)?;
        let (names, mut seen) = (self.names(), BTreeSet::new());
        for &Participant { account, .. } in parties {
            self.view.counterparty(at, "party", account).await?;
            let refusal =
                |why| Err(Error::Invalid(format!("{} {why}", names.name_or_address(&account))));
            if !seen.insert(account) {
                return refusal("is named twice, and an account can be only one party");
            } else if at.signers(&account).await?.is_some() {
                return refusal(
                    "is a joint account, which has no key of its own to take part with",
                );
            }
        }
        Ok(())
    }

    pub async fn propose_run(
        &self,
        name: &str,
        parties: &[(String, Address)],
    ) -> Result<JointRunInfo> {
        let (program, at) = (self.joint_program(name).await?, self.view.chain.finalized().await?);
        let party = |(role, account): &(String, Address)| {
            Ok(Participant { role: program.role(role)?, account: *account })
        };
        let parties = parties.iter().map(party).collect::<Result<Vec<_>>>()?;
        self.view.own_reader(&at).await?;
        self.check_parties(&at, &program, &parties).await?;
        self.owed_asset(&program.plan).await?;
        let lifetime = self.view.blocks_in(Duration::from_millis(LIFETIME_MILLIS));
        let proposal = RunProposal {
            version: Version::V1,
            program: spelt(&program.name)?,
            digest: program.plan.digest(),
            parties: BoundedVec::truncate_from(parties),
            deadline: at.block.number.saturating_add(lifetime),
            nonce: OsRng.r#gen(),
        };
        let (id, call) =
            (proposal.id(&self.view.address()), || Call::ProposeRun { proposal: proposal.clone() });
        self.outbox
            .submit_until_final(async |at| Ok(at.joint_run(id).await?.is_none().then(call)))
            .await?;
        self.record(RunRecord {
            id,
            program: program.name,
            rows: 0,
            time: self.outbox.clock.now(),
        })?;
        self.joint_run(id).await?.ok_or(Error::UnknownRun(id))
    }

    pub async fn joint_run(&self, id: RunId) -> Result<Option<JointRunInfo>> {
        let at = self.view.chain.finalized().await?;
        let Some(run) = look_up(&at, id).await? else { return Ok(None) };
        let program = JointProgramInfo::find(&at, &run.proposal.program).await?;
        self.describe(&at, program, run).map(Some)
    }

    pub async fn joint_runs(&self) -> Result<Vec<JointRunInfo>> {
        let (at, now) = (self.view.chain.finalized().await?, self.outbox.clock.now());
        let recorded = self.runs()?.into_iter().filter(|it| it.rows == 0).enumerate();
        let recorded = recorded.filter(|(rank, it)| {
            *rank < LISTED_FOR_GOOD || now.saturating_sub(it.time) < LIFETIME_MILLIS
        });
        let recorded = at.joint_runs(recorded.map(|(_, it)| it.id).collect()).await?;
        let named = at.joint_runs_of(&self.view.address(), LISTED_PER_MEMBER).await?;
        let runs =
            BTreeMap::from_iter(named.into_iter().chain(recorded).map(|run| (run.id(), run)));
        let (mut programs, mut listed) = (BTreeMap::new(), Vec::<JointRunInfo>::new());
        for run in runs.into_values() {
            if let btree_map::Entry::Vacant(place) = programs.entry(run.proposal.program.clone()) {
                let listing = at.joint_program(&run.proposal.program).await?;
                place.insert(
                    listing.and_then(|it| JointProgramInfo::new(&run.proposal.program, it).ok()),
                );
            }
            // A proposal that no wallet would make must not keep the others from being listed.
            match programs[&run.proposal.program]
                .clone()
                .map(|program| self.describe(&at, program, run))
            {
                None | Some(Err(Error::RunEnded(..))) => {}
                Some(info) => listed.push(info?),
            }
        }
        for failed in listed.iter().filter(|it| it.status == RunStatus::Failed) {
            self.forget_rows(failed)?;
        }
        listed.sort_by_key(|it| std::cmp::Reverse(it.run.number));
        Ok(listed)
    }

    async fn object(&self, id: RunId, objection: Objection) -> Result<()> {
        let is_open = async |at: &Snapshot<'_>| {
            Ok::<_, Error>(look_up(at, id).await?.is_some_and(|it| it.is_open(at.block.number)))
        };
        self.outbox
            .submit_until_final(async |at| {
                Ok(is_open(at).await?.then_some(Call::ObjectToRun { run: id, objection }))
            })
            .await
    }

    pub async fn decline_run(&self, id: RunId) -> Result<JointRunInfo> {
        let info = self.joint_run(id).await?.ok_or(Error::UnknownRun(id))?;
        if info.position.is_none() && info.run.proposer != self.view.address() {
            return Err(Error::NotParty(id));
        } else if info.is_complete() {
            return Err(Error::Invalid(format!(
                "it is too late to decline {id}: every party has given its share"
            )));
        }
        self.object(id, Objection::Declined).await?;
        self.forget_rows(&info)?;
        self.joint_run(id).await?.ok_or(Error::UnknownRun(id))
    }

    fn kept_rows(&self, run: Hash) -> Result<Option<Rows>> {
        Ok(self.outbox.journal.fact::<Option<Rows>>(&Fact::Joined(run))?.flatten())
    }

    /// Deletes the table that was kept for a run, and remembers that the user had agreed to it.
    fn forget_rows(&self, JointRunInfo { run, .. }: &JointRunInfo) -> Result<()> {
        let forget = |_| self.outbox.journal.set_fact(&Fact::Joined(run.hash()), &None::<Rows>);
        self.kept_rows(run.hash())?.map_or(Ok(()), forget)
    }

    /// Names serve only messages, so a home that cannot give them stops nothing.
    fn names(&self) -> Directory {
        Directory::of(&self.view.home).unwrap_or_default()
    }
}
