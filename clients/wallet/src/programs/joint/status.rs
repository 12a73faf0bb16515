//! Where a joint run stands, and whom it waits for, in words.

use super::{JointProgramInfo, Programs};
use crate::{
    Address, Error,
    error::Result,
    journal::Fact,
    programs::{Headings, tables},
};
use tacit_client::Snapshot;
use tacit_programs::{
    RunId,
    joint::{JointRun, Objection, Participant, Role, Round, Rows, Session, listed},
};

/// Where a joint run stands for one wallet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    /// This account is a party, and has not agreed to it here.
    Invited,
    /// It goes on.
    Running,
    /// This wallet has read its result. For one that is no party, every share is posted.
    Done,
    /// A party ended it, or its deadline passed.
    Failed,
}

/// One party of a joint run.
#[derive(Clone, Debug)]
pub struct PartyInfo {
    /// Its role's name.
    pub role: String,
    /// Its account.
    pub account: Address,
    /// Its name in this home, if it has one.
    pub name: Option<String>,
    /// Whether the run cannot go on without its next message.
    pub is_awaited: bool,
}

/// A joint run at a final block.
#[derive(Clone)]
pub struct JointRunInfo {
    /// Its program.
    pub program: JointProgramInfo,
    /// What the chain has of it.
    pub run: JointRun<Address>,
    /// Its parties.
    pub parties: Vec<PartyInfo>,
    /// This account's place among them.
    pub position: Option<u8>,
    /// Whether the user has agreed to it in this journal.
    pub has_joined: bool,
    /// Where it stands.
    pub status: RunStatus,
    /// What it waits for, or why it failed, as the rest of a sentence about it.
    pub detail: String,
    /// About when it was proposed, in milliseconds since 1970.
    pub time: u64,
    /// About when its deadline is, likewise.
    pub expires: u64,
    pub(super) session: Session,
    /// Why it can no longer go on.
    pub(super) failure: Option<String>,
}

fn what_is_sent(round: Round) -> &'static str {
    match round {
        Round::Catalogue => "catalogue",
        Round::Keys => "key shares",
        Round::Inputs => "encrypted inputs",
        Round::Shares => "decryption shares",
    }
}

impl JointRunInfo {
    /// Its ID.
    pub fn id(&self) -> RunId {
        self.run.id()
    }

    /// This account's role, if it is a party.
    pub fn role(&self) -> Option<&Role> {
        self.position.map(|party| self.session.role(party))
    }

    /// This account's columns in the file with these `bytes`, and what the user should be told of that file.
    pub fn read_table(&self, bytes: &[u8], headings: &Headings) -> Result<(Rows, Vec<String>)> {
        let role = self.role().ok_or(Error::NotParty(self.id()))?;
        if role.columns().is_empty() {
            return Err(Error::Invalid(format!("the role {} {}", role.name, role.brings())));
        }
        tables::read(bytes, [&role.text_columns(), &role.number_columns()], role.max_rows, headings)
    }

    /// Who owes an output and who is owed it, if the program says so.
    pub(super) fn debt_parties(&self) -> Option<(Address, Address)> {
        let account =
            |role| self.run.proposal.parties.iter().find(|it| it.role == role).map(|it| it.account);
        self.program
            .plan
            .debt
            .as_ref()
            .and_then(|debt| account(debt.payer).zip(account(debt.payee)))
    }

    /// Whether every party has posted its last message.
    pub fn is_complete(&self) -> bool {
        self.run.lacking(Round::Shares).is_empty()
    }

    pub(crate) fn check_is_complete(&self) -> Result<()> {
        match &self.failure {
            _ if self.is_complete() => Ok(()),
            Some(why) => Err(Error::RunEnded(self.id(), why.clone())),
            None => {
                Err(Error::Invalid(format!("{} has no result yet: it {}", self.id(), self.detail)))
            }
        }
    }

    /// Such as "the buyer bob (5F…)".
    fn name(&self, party: u8) -> String {
        match self.parties.get(usize::from(party)) {
            Some(PartyInfo { role, account, name: Some(name), .. }) => {
                format!("the {role} {name} ({account})")
            }
            Some(PartyInfo { role, account, .. }) => format!("the {role} {account}"),
            None => "nobody".into(),
        }
    }

    /// Says that `parties` have yet to send their message of `round`.
    pub(super) fn awaiting(&self, round: Round, parties: &[u8]) -> String {
        let has_joined = |&party: &u8| {
            (self.has_joined && self.position == Some(party))
                || self.run.posts.iter().any(|post| post.party == party)
        };
        let names = listed(&Vec::from_iter(parties.iter().map(|&party| self.name(party))));
        match parties.iter().any(has_joined) {
            true => format!("the {} of {names}", what_is_sent(round)),
            false => format!("{names} to join"),
        }
    }

    /// The first round that lacks a message on the chain, and from whom.
    fn next_round(&self) -> Option<(Round, Vec<u8>)> {
        let owner = self
            .session
            .catalogue_party()
            .filter(|&it| self.run.post(Round::Catalogue, it).is_none());
        let rounds = [Round::Keys, Round::Inputs, Round::Shares]
            .map(|round| (round, self.run.lacking(round)));
        let mut all = [(Round::Catalogue, Vec::from_iter(owner))].into_iter().chain(rounds);
        all.find(|(_, parties)| !parties.is_empty())
            .filter(|&(round, _)| round != Round::Shares || self.run.results.is_some())
    }

    /// Why it ended, when `objector` made this `objection`.
    pub(super) fn objection(&self, objector: &Address, objection: Objection) -> String {
        let objector = self
            .run
            .position(objector)
            .map_or_else(|| format!("its proposer {objector}"), |it| self.name(it));
        match objection {
            Objection::Declined => format!("{objector} declined it"),
            Objection::Malformed { party, round } => {
                format!(
                    "{} sent malformed {}, as {objector} found",
                    self.name(party),
                    what_is_sent(round)
                )
            }
            Objection::WrongResults => {
                format!(
                    "the executors signed other results than {objector} computed, so it gave no share"
                )
            }
        }
    }

    /// Why it can no longer go on at the block `now`, while it waits for `awaited`.
    pub(super) fn failure(&self, now: u32, awaited: &str) -> Option<String> {
        match &self.run.ending {
            Some((objector, objection)) => Some(self.objection(objector, *objection)),
            None => (!self.run.is_open(now))
                .then(|| format!("its deadline passed while it waited for {awaited}")),
        }
    }
}

impl Programs<'_> {
    pub(super) fn describe(
        &self,
        at: &Snapshot<'_>,
        program: JointProgramInfo,
        run: JointRun<Address>,
    ) -> Result<JointRunInfo> {
        let (id, journal, names) = (run.id(), &self.outbox.journal, self.names());
        if program.plan.digest() != run.proposal.digest {
            return Err(Error::Untrusted(format!("another program than {id} names")));
        }
        let session =
            Session::of(program.plan.clone(), &run).map_err(|why| Error::RunEnded(id, why))?;
        let party = |(party, position): (&Participant<Address>, u8)| PartyInfo {
            role: session.role(position).name.clone(),
            account: party.account,
            name: names.name(&party.account).map(Into::into),
            is_awaited: false,
        };
        let time_of = |block: u32| {
            let millis = (i64::from(block) - i64::from(at.block.number))
                * self.view.chain.slot().as_millis() as i64;
            self.outbox.clock.now().saturating_add_signed(millis)
        };
        let mut info = JointRunInfo {
            parties: run.proposal.parties.iter().zip(0..).map(party).collect(),
            position: run.position(&self.view.address()),
            has_joined: journal.has_fact(&Fact::Joined(run.hash()))?,
            status: RunStatus::Running,
            detail: String::new(),
            time: time_of(run.opened),
            expires: time_of(run.proposal.deadline),
            program,
            run,
            session,
            failure: None,
        };
        let (awaited, parties) = match info.next_round() {
            Some((round, parties)) => (info.awaiting(round, &parties), parties),
            None if info.is_complete() => ("this wallet to read its result".into(), Vec::new()),
            None => ("the executors".into(), Vec::new()),
        };
        // Nobody can take back the shares once all are given.
        let is_readable = info.is_complete()
            && !matches!(info.run.ending, Some((_, Objection::Malformed { .. })));
        let is_done = journal.has_fact(&Fact::JointResult(id))?
            || (info.position.is_none() && info.is_complete());
        info.failure = journal
            .fact(&Fact::Withheld(id))?
            .or_else(|| info.failure(at.block.number, &awaited).filter(|_| !is_readable));
        (info.status, info.detail) = match info.failure.clone() {
            _ if is_done => (RunStatus::Done, "is done".into()),
            Some(why) => (RunStatus::Failed, format!("failed: {why}")),
            None => {
                parties
                    .into_iter()
                    .for_each(|party| info.parties[usize::from(party)].is_awaited = true);
                let is_invited = info.position.is_some() && !info.has_joined;
                (
                    if is_invited { RunStatus::Invited } else { RunStatus::Running },
                    format!("waits for {awaited}"),
                )
            }
        };
        Ok(info)
    }
}
