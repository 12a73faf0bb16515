//! Carrying a party through every round of a joint run.
//!
//! Nothing but the user's table and the hashes of its messages is journaled. Each message follows from those and from
//! the phrase, so a wallet that starts again makes the same ones, and finds on the chain how far it had come.

use super::{
    JointResult, JointRunInfo, Programs,
    messages::{Exchange, Halt, JoinOptions, Step, malformed},
};
use crate::{Error, error::Result, journal::Fact, programs::RunRecord};
use tacit_programs::{
    RunId,
    execution::Fault,
    joint::{
        InputSum, KeySum, Message, Objection, Party, Results, Round, Rows, RowsError, ShareSum,
        Values,
    },
};

fn refused(why: RowsError) -> Error {
    Error::Table(why.to_string())
}

/// Every message was checked as it was read, so this is a fault on this machine.
fn unexpected(fault: Fault) -> Error {
    Error::Disproved(format!("the run could not be computed: {fault}"))
}

struct Rounds<'a> {
    exchange: Exchange<'a>,
    party: Party,
    /// The user's table, unless it is neither given nor kept.
    rows: Option<Rows>,
}

impl Rounds<'_> {
    fn everyone(&self) -> Vec<u8> {
        self.exchange.info.run.positions().collect()
    }

    fn report(&self, stage: &str) {
        (self.exchange.options.report)(stage);
    }

    fn lacks_rows(&self) -> Error {
        let role = self.party.session.role(self.party.position);
        Error::Invalid(format!(
            "the role {} {}: give that file (--input)",
            role.name,
            role.brings()
        ))
    }

    /// Notes that the user agrees to the run, with this table.
    fn keep_rows(&mut self) -> Result<()> {
        let Exchange { programs, info, .. } = &mut self.exchange;
        programs.outbox.journal.set_fact(&Fact::Joined(self.party.session.run), &self.rows)?;
        if !std::mem::replace(&mut info.has_joined, true) {
            programs.record(RunRecord {
                id: info.id(),
                program: info.program.name.clone(),
                rows: 0,
                time: info.time,
            })?;
        }
        Ok(())
    }

    /// Keeps a new table in place of the last, unless a message that it would change is committed to.
    async fn replace_rows(&mut self) -> Result<()> {
        let outbox = self.exchange.programs.outbox;
        let _lock = outbox.locks.wallet(&*outbox.clock, outbox.timeout).await?;
        self.own_catalogue()?;
        let is_free = self.rows.is_none() || self.exchange.commitments(Round::Inputs)?.is_empty();
        if is_free { self.keep_rows() } else { Ok(()) }
    }

    /// Commits to a `message` that comes from the table, unless the user has replaced that meanwhile.
    async fn commit_rows(&mut self, round: Round, message: &Message) -> Step<()> {
        let (programs, run, rows) = (self.exchange.programs, self.party.session.run, &self.rows);
        let check = || match programs.kept_rows(run)? {
            Some(kept) if Some(&kept) != rows.as_ref() => Err(Halt::TableReplaced),
            _ => Ok(()),
        };
        self.exchange.commit(round, message, check).await
    }

    /// This party's catalogue, if it is the one to send it and has its table.
    fn own_catalogue(&self) -> Result<Option<Message>> {
        let (party, role) = (&self.party, self.party.session.role(self.party.position));
        let Some(rows) = self.rows.as_ref().filter(|_| role.has_catalogue) else { return Ok(None) };
        let message = party.catalogue(&rows.catalogue(role).map_err(refused)?);
        self.exchange.check_is_only_version(Round::Catalogue, &message).map(|()| Some(message))
    }

    /// Reads another party's catalogue, if it can be had now.
    async fn look_for_catalogue(&mut self) -> Step<()> {
        let is_posted = |&party: &u8| {
            party != self.party.position
                && self.exchange.info.run.post(Round::Catalogue, party).is_some()
        };
        let Some(owner) = self.party.session.catalogue_party().filter(is_posted) else {
            return Ok(());
        };
        let body = self.exchange.try_download(&self.party.session, Round::Catalogue, owner).await?;
        body.map_or(Ok(()), |body| {
            self.party.session.read_catalogue(owner, &body).map_err(malformed)
        })
    }

    /// Checks the table as far as is possible so far.
    fn check_rows(&self) -> Result<()> {
        match &self.rows {
            Some(rows) => self.party.session.check(self.party.position, rows).map_err(refused)?,
            None if self.exchange.info.run.post(Round::Inputs, self.party.position).is_some() => {}
            None => return Err(self.lacks_rows()),
        }
        self.own_catalogue().map(drop)
    }

    /// It is public, so it need not wait for anyone.
    async fn catalogue(&mut self) -> Step<()> {
        let Some(owner) = self.party.session.catalogue_party() else { return Ok(()) };
        let body = match self.own_catalogue()? {
            Some(message) => {
                self.report("sending the catalogue");
                self.commit_rows(Round::Catalogue, &message).await?;
                if !self.exchange.info.is_complete() {
                    self.exchange.upload(Round::Catalogue, &message).await?;
                }
                message.body()
            }
            None if !self.party.session.items().is_empty() => return Ok(()),
            None => {
                self.exchange.await_posts(Round::Catalogue, &[owner]).await?;
                self.exchange.download(&self.party.session, Round::Catalogue, owner).await?
            }
        };
        self.party.session.read_catalogue(owner, &body).map_err(malformed)
    }

    /// Uploads only once every party is committed, so that none can build its message out of another's.
    async fn send_with_everyone(&mut self, round: Round, message: &Message) -> Step<()> {
        self.exchange.await_posts(round, &self.everyone()).await?;
        self.exchange.upload(round, message).await
    }

    /// The body of what `party` sent in `round`. This party may have its `own` message at hand.
    async fn body(&mut self, round: Round, party: u8, own: Option<&Message>) -> Step<Vec<u8>> {
        match own.filter(|_| party == self.party.position) {
            Some(own) => Ok(own.body()),
            None => self.exchange.download(&self.party.session, round, party).await,
        }
    }

    async fn keys(&mut self) -> Step<KeySum> {
        self.report("round 1 of 3: making the joint key");
        let (own, mut sum) = (self.party.keys(), KeySum::default());
        self.exchange.commit(Round::Keys, &own, || Ok(())).await?;
        self.send_with_everyone(Round::Keys, &own).await?;
        for party in self.everyone() {
            let body = self.body(Round::Keys, party, Some(&own)).await?;
            self.party.session.add_keys(&mut sum, party, &body).map_err(malformed)?;
        }
        Ok(sum)
    }

    async fn inputs(&mut self, keys: &KeySum, values: Option<Values>) -> Step<InputSum> {
        self.report("round 2 of 3: encrypting the inputs");
        let own = match values {
            Some(values) => self.party.inputs(keys, &values).map_err(unexpected)?,
            // A wallet that was restored needs its table again only if it had not uploaded it.
            None => self
                .exchange
                .uploaded(&self.party.session, Round::Inputs)
                .await?
                .ok_or_else(|| self.lacks_rows())?,
        };
        self.commit_rows(Round::Inputs, &own).await?;
        // Only now is a table that was given again known to be the one that was committed to.
        self.keep_rows()?;
        self.send_with_everyone(Round::Inputs, &own).await?;
        let mut sum = InputSum::default();
        for party in self.everyone() {
            let body = self.body(Round::Inputs, party, Some(&own)).await?;
            self.party.session.add_inputs(&mut sum, party, &body).map_err(malformed)?;
        }
        Ok(sum)
    }

    /// Executors could pass an input off as a result, so it shares only what it has computed itself.
    async fn shares(&mut self, keys: &KeySum, inputs: InputSum) -> Step<()> {
        self.report("round 3 of 3: checking the executors' results, and opening them");
        if self.exchange.info.run.results.is_none() {
            self.exchange.ask_executors().await?;
        }
        let session = &self.party.session;
        let own = session
            .bundle(keys, inputs)
            .and_then(|bundle| session.evaluate(bundle))
            .map_err(unexpected)?;
        let settled = self.exchange.wait(async |it| match it.info.run.results {
            Some(hash) => Ok(Ok(hash)),
            None => Ok(it
                .ask_executors()
                .await
                .map(|()| Err("a majority of executors to evaluate it".into()))?),
        });
        if settled.await? != own.hash {
            return Err(Halt::Objects(Objection::WrongResults));
        }
        let message = self.party.shares(keys, &own).map_err(unexpected)?;
        self.exchange.commit(Round::Shares, &message, || Ok(())).await?;
        self.exchange.upload(Round::Shares, &message).await
    }

    async fn read(&mut self) -> Step<Results> {
        let mut sum = ShareSum::default();
        if self.party.is_reader() {
            self.exchange.await_posts(Round::Shares, &self.everyone()).await?;
            for party in self.everyone() {
                let body = self.body(Round::Shares, party, None).await?;
                self.party.add_shares(&mut sum, party, &body).map_err(malformed)?;
            }
        }
        let (id, journal) = (self.exchange.id(), &self.exchange.programs.outbox.journal);
        self.party.read(sum).or_else(|why| {
            journal.set_fact(&Fact::Withheld(id), &why.to_string())?;
            Err(Error::Withheld(id, why.to_string()).into())
        })
    }

    async fn carry(&mut self, is_new_table: bool) -> Step<Results> {
        self.look_for_catalogue().await?;
        self.check_rows()?;
        if is_new_table || !self.exchange.info.has_joined {
            self.replace_rows().await?;
        }
        self.catalogue().await?;
        match self.exchange.uploaded(&self.party.session, Round::Shares).await? {
            Some(_) if !is_new_table && self.exchange.info.is_complete() => {}
            Some(own) if !is_new_table => self.exchange.upload(Round::Shares, &own).await?,
            _ => {
                let values = self
                    .rows
                    .as_ref()
                    .map(|rows| self.party.session.values(self.party.position, rows));
                let values = values.transpose().map_err(refused)?;
                let keys = self.keys().await?;
                let inputs = self.inputs(&keys, values).await?;
                self.shares(&keys, inputs).await?;
            }
        }
        self.read().await
    }
}

impl<'a> Programs<'a> {
    /// The party's rounds, with the table that is `given` or else the one that is kept.
    async fn rounds(
        &self,
        info: &JointRunInfo,
        given: Option<Rows>,
        options: JoinOptions<'a>,
    ) -> Result<Rounds<'a>> {
        let (position, session) =
            (info.position.ok_or(Error::NotParty(info.id()))?, info.session.clone());
        if self.view.account.agent.is_some() {
            return Err(Error::Invalid(
                "only an account's own key can take part in a joint run".into(),
            ));
        }
        self.view.keys().signer()?;
        self.check_has_not_failed(info)?;
        self.owed_asset(&info.program.plan).await?;
        let exchange = Exchange { programs: *self, info: info.clone(), position, options };
        exchange.check_signatures(info.run.posts.iter())?;
        let rows = given.or(self.kept_rows(session.run)?);
        let rows = rows.or_else(|| session.role(position).columns().is_empty().then(Rows::default));
        let seed = self.view.keys().joint_run(&self.view.chain.genesis(), &session.run)?;
        Ok(Rounds { exchange, party: Party::new(session, position, &seed), rows })
    }

    /// Shares that were all given can still be read, whatever was said afterwards.
    fn check_has_not_failed(&self, info: &JointRunInfo) -> Result<()> {
        if let Some(why) = self.outbox.journal.fact(&Fact::Withheld(info.id()))? {
            return Err(Error::Withheld(info.id(), why));
        }
        match info.failure.clone().filter(|_| !info.is_complete()) {
            Some(why) => self.forget_rows(info).and(Err(Error::RunEnded(info.id(), why))),
            None => Ok(()),
        }
    }

    pub async fn check_join(&self, info: &JointRunInfo, rows: Option<Rows>) -> Result<()> {
        let mut rounds = self.rounds(info, rows, JoinOptions::default()).await?;
        match rounds.look_for_catalogue().await {
            Err(Halt::Error(error)) => Err(error),
            // An objection is a call, and so waits until the user has agreed to the run.
            _ => rounds.check_rows(),
        }
    }

    pub async fn join_run(
        &self,
        id: RunId,
        mut given: Option<Rows>,
        options: JoinOptions<'a>,
    ) -> Result<JointResult> {
        loop {
            if let Some(result) = self.joint_result(id)? {
                return Ok(result);
            }
            let info = self.joint_run(id).await?.ok_or(Error::UnknownRun(id))?;
            let is_new_table = given.is_some() && given != self.kept_rows(info.session.run)?;
            let mut rounds = self.rounds(&info, given.take(), options).await?;
            let outcome = rounds.carry(is_new_table).await;
            let (info, items) = (&rounds.exchange.info, rounds.party.session.items().len());
            let error = match outcome {
                Ok(results) => return self.keep_result(info, items, results).await,
                Err(Halt::TableReplaced) => {
                    (options.report)("going on with the table that this wallet was given later");
                    continue;
                }
                Err(Halt::Objects(objection)) => {
                    self.object(id, objection).await?;
                    Error::RunEnded(id, info.objection(&self.view.address(), objection))
                }
                Err(Halt::Error(error)) => error,
            };
            if matches!(error, Error::RunEnded(..) | Error::Withheld(..)) {
                self.forget_rows(info)?;
            }
            return Err(error);
        }
    }
}
