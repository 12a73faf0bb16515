//! One party's traffic in a joint run: committing to messages, uploading them, and waiting for the others'.

use super::{JointRunInfo, Programs, look_up};
use crate::{Address, Error, error::Result, is_signed, journal::Fact};
use futures::future::{join_all, select_ok};
use std::time::Duration;
use tacit_client::{Call, Snapshot, depot::Depot};
use tacit_programs::{
    RunId,
    joint::{JointRun, Malformed, Message, Objection, Post, Round, Session},
};
use tacit_protocol::Hash;
use tokio::time::{sleep, timeout};

/// How long a depot has to say what it holds, and how long it has a blob to itself before the next is asked too.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);
const HEAD_START: Duration = Duration::from_secs(2);
/// A wait that has lasted this long is reported, and looks for news less often.
const LONG_WAIT: Duration = Duration::from_secs(5);
const SLOW_POLL: Duration = Duration::from_secs(1);

/// How to carry a party through a run.
#[derive(Clone, Copy)]
pub struct JoinOptions<'a> {
    /// Whether to wait for other parties until the run's deadline, and not only for the wallet's timeout.
    pub is_patient: bool,
    /// Is told of each round, and of each long wait.
    pub report: &'a (dyn Fn(&str) + Sync),
}

impl Default for JoinOptions<'_> {
    fn default() -> Self {
        Self { is_patient: false, report: &|_| {} }
    }
}

/// Why a party cannot go on.
pub enum Halt {
    Error(Error),
    /// Another process has been given a later table, and nothing is committed to yet.
    TableReplaced,
    /// It ends the run.
    Objects(Objection),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

pub type Step<T> = std::result::Result<T, Halt>;

/// The result of a look at the run, or else what is awaited.
type Look<T> = std::result::Result<T, String>;

pub fn malformed(Malformed { party, round }: Malformed) -> Halt {
    Halt::Objects(Objection::Malformed { party, round })
}

/// Why a message was not read.
enum Unread {
    Unavailable,
    Malformed(Malformed),
}

impl From<Malformed> for Unread {
    fn from(malformed: Malformed) -> Self {
        Self::Malformed(malformed)
    }
}

pub struct Exchange<'a> {
    pub programs: Programs<'a>,
    /// As of the last look, which was at a final block.
    pub info: JointRunInfo,
    pub position: u8,
    pub options: JoinOptions<'a>,
}

impl Exchange<'_> {
    pub fn id(&self) -> RunId {
        self.info.id()
    }

    /// Takes `run` as the latest, if each party has signed what it is said to have posted.
    fn update(&mut self, run: JointRun<Address>) -> Result<()> {
        let new = run.posts.iter().filter(|post| !self.info.run.posts.contains(post));
        self.check_signatures(new).map(|()| self.info.run = run)
    }

    pub fn check_signatures<'p>(&self, mut posts: impl Iterator<Item = &'p Post>) -> Result<()> {
        let (genesis, run) = (self.programs.view.chain.genesis(), &self.info.session.run);
        let is_own = |post: &Post| {
            let party = self.info.parties.get(usize::from(post.party));
            party.is_some_and(|it| {
                is_signed(&it.account, &post.signed(&genesis, run), &post.signature)
            })
        };
        posts
            .all(is_own)
            .then_some(())
            .ok_or_else(|| Error::Untrusted("a message that its party did not sign".into()))
    }

    async fn look_once<T>(
        &mut self,
        look: &mut impl AsyncFnMut(&Self) -> Step<Look<T>>,
    ) -> Step<Look<T>> {
        let (id, at) = (self.id(), self.programs.view.chain.finalized().await?);
        let run = look_up(&at, id).await?.filter(|run| run.hash() == self.info.session.run);
        self.update(run.ok_or(Error::UnknownRun(id))?)?;
        let seen = look(self).await?;
        match seen.as_ref().err().and_then(|awaited| self.info.failure(at.block.number, awaited)) {
            Some(why) => Err(Error::RunEnded(id, why).into()),
            None => Ok(seen),
        }
    }

    /// Calls `look` at each final block until it has a result, or the run or the wallet's patience ends.
    pub async fn wait<T>(&mut self, mut look: impl AsyncFnMut(&Self) -> Step<Look<T>>) -> Step<T> {
        let Programs { view, outbox } = self.programs;
        let (mut ticks, start) = (view.chain.ticks(), outbox.clock.elapsed());
        // When what it waits for last changed, and when the network last answered.
        let (mut last, mut since, mut answered, mut is_reported) =
            (String::new(), start, start, false);
        loop {
            let (seen, now) = (self.look_once(&mut look).await, outbox.clock.elapsed());
            match seen {
                Ok(Ok(result)) => return Ok(result),
                Ok(Err(awaited)) if awaited != last => {
                    (last, since, answered, is_reported) = (awaited, now, now, false)
                }
                Ok(Err(_)) if now - since < outbox.timeout || self.options.is_patient => {
                    answered = now
                }
                Ok(Err(awaited)) => return Err(Error::RunWaits(self.id(), awaited).into()),
                Err(Halt::Error(error))
                    if error.is_transient() && now - answered < outbox.timeout => {}
                Err(halt) => return Err(halt),
            }
            if now - since >= LONG_WAIT {
                if !last.is_empty() && !std::mem::replace(&mut is_reported, true) {
                    (self.options.report)(&format!("waiting for {last}"));
                }
                outbox.clock.sleep(SLOW_POLL).await;
            }
            ticks.next().await;
        }
    }

    /// Waits until the posts of `parties` in `round` are final.
    pub async fn await_posts(&mut self, round: Round, parties: &[u8]) -> Step<()> {
        self.wait(async |it| {
            let mut lacking = it.info.run.lacking(round);
            lacking.retain(|party| parties.contains(party));
            Ok(if lacking.is_empty() { Ok(()) } else { Err(it.info.awaiting(round, &lacking)) })
        })
        .await
    }

    /// The post of `party` in `round`, which must have been waited for.
    fn post(&self, round: Round, party: u8) -> Result<Post> {
        self.info
            .run
            .post(round, party)
            .cloned()
            .ok_or_else(|| Error::Untrusted(format!("less of {} than before", self.id())))
    }

    /// The hashes that the journal and the chain have for this party's message of `round`.
    pub fn commitments(&self, round: Round) -> Result<Vec<Hash>> {
        let journaled =
            self.programs.outbox.journal.fact(&Fact::Posted(self.info.session.run, round))?;
        Ok(journaled
            .into_iter()
            .chain(self.info.run.post(round, self.position).map(|post| post.hash))
            .collect())
    }

    /// Fails if this party has committed to another version of `message`. Two would give its secret away.
    pub fn check_is_only_version(&self, round: Round, message: &Message) -> Result<()> {
        let is_only = self.commitments(round)?.iter().all(|&hash| hash == message.hash);
        is_only.then_some(()).ok_or_else(|| self.other_version(round))
    }

    fn other_version(&self, round: Round) -> Error {
        match round {
            Round::Catalogue | Round::Inputs => Error::OtherRows(self.id()),
            Round::Keys | Round::Shares => Error::OtherMessage(self.id()),
        }
    }

    /// Journals the hash of `message`, posts it, and returns once that is final. If nothing is committed to yet,
    /// `check` has the last word, under the wallet's lock.
    pub async fn commit(
        &mut self,
        round: Round,
        message: &Message,
        check: impl FnOnce() -> Step<()>,
    ) -> Step<()> {
        let (Programs { view, outbox }, id, run) =
            (self.programs, self.id(), self.info.session.run);
        {
            let _lock = outbox.locks.wallet(&*outbox.clock, outbox.timeout).await?;
            if self.commitments(round)?.is_empty() {
                check()?;
            }
            self.check_is_only_version(round, message)?;
            outbox.journal.set_fact(&Fact::Posted(run, round), &message.hash)?;
        }
        if self.info.run.post(round, self.position).is_none() {
            let mut post =
                Post { round, party: self.position, hash: message.hash, signature: [0; 64] };
            post.signature =
                view.keys().signer()?.sign(&post.signed(&view.chain.genesis(), &run)).0;
            let next = async |at: &Snapshot<'_>| {
                let run = look_up(at, id).await?.ok_or(Error::UnknownRun(id))?;
                let is_due =
                    run.is_open(at.block.number) && run.post(round, self.position).is_none();
                Ok(is_due.then(|| Call::PostMessage { run: id, post: post.clone() }))
            };
            outbox.submit_until_final(next).await?;
            self.await_posts(round, &[self.position]).await?;
        }
        // Another device with this phrase may have come first.
        (self.post(round, self.position)?.hash == message.hash)
            .then_some(())
            .ok_or_else(|| self.other_version(round).into())
    }

    /// The depots that know of `post`, each with the blobs that it lacks, and how many make a majority.
    async fn survey(&self, post: &Post) -> Result<(Vec<(Depot, Vec<Hash>)>, usize)> {
        let mut depots = self.programs.depots().await?;
        let (majority, first) =
            (depots.len() / 2 + 1, self.info.run.number as usize % depots.len().max(1));
        // Runs take turns in which majority they upload to.
        depots.rotate_left(first);
        let ask = async |depot: Depot| {
            let lacking = timeout(PROBE_TIMEOUT, depot.lacking_of_message(self.id(), post))
                .await
                .ok()?
                .ok()??;
            Some((depot, lacking))
        };
        Ok((
            join_all(depots.into_iter().flatten().map(ask)).await.into_iter().flatten().collect(),
            majority,
        ))
    }

    /// This party's message of `round`, if it is posted and any depot has it.
    pub async fn uploaded(&self, session: &Session, round: Round) -> Step<Option<Message>> {
        if self.info.run.post(round, self.position).is_none() {
            return Ok(None);
        }
        let body = self.try_download(session, round, self.position).await?;
        Ok(body.map(|body| Message::new(session.run, round, self.position, &body)))
    }

    async fn supply(
        &self,
        depot: &Depot,
        post: &Post,
        message: &Message,
        lacking: &[Hash],
    ) -> Result<()> {
        let is_new = lacking.contains(&message.hash);
        for (_, blob) in message.blobs.iter().filter(|(hash, _)| is_new || lacking.contains(hash)) {
            depot.put_of_message(self.id(), post, blob).await?;
        }
        Ok(())
    }

    /// Uploads a message that is committed to, until a majority of depots has it. The others take it from those.
    pub async fn upload(&mut self, round: Round, message: &Message) -> Step<()> {
        let post = self.post(round, self.position)?;
        self.wait(async |it| {
            let ((mut depots, mut needed), mut trouble) = (it.survey(&post).await?, String::new());
            depots.retain(|(_, lacking)| lacking.is_empty() || it.info.run.ending.is_none());
            depots.sort_by_key(|(_, lacking)| !lacking.is_empty());
            for (depot, lacking) in depots {
                match it.supply(&depot, &post, message, &lacking).await {
                    Ok(()) if needed == 1 => return Ok(Ok(())),
                    Ok(()) => needed -= 1,
                    Err(error) => trouble = format!(" ({error})"),
                }
            }
            Ok(Err(format!("a majority of executors to take this wallet's message{trouble}")))
        })
        .await
    }

    /// The body of a message whose post is final, if any depot has all of it now.
    pub async fn try_download(
        &self,
        session: &Session,
        round: Round,
        party: u8,
    ) -> Step<Option<Vec<u8>>> {
        let (post, sender) =
            (self.post(round, party)?, self.info.parties[usize::from(party)].account);
        let holders = Vec::from_iter(
            self.survey(&post).await?.0.into_iter().filter(|it| it.1.is_empty()).map(|it| it.0),
        );
        let holders = &holders;
        let fetch = |hash| async move {
            let ask = async |(depot, rank): (&Depot, u32)| {
                sleep(HEAD_START * rank).await;
                depot.get(sender, hash).await.ok().flatten().ok_or(Unread::Unavailable)
            };
            holders.first().ok_or(Unread::Unavailable)?;
            select_ok(holders.iter().zip(0..).map(|it| Box::pin(ask(it))))
                .await
                .map(|(blob, _)| blob)
        };
        match session.body(&post, fetch).await {
            Ok(body) => Ok(Some(body)),
            Err(Unread::Unavailable) => Ok(None),
            Err(Unread::Malformed(found)) => Err(malformed(found)),
        }
    }

    /// The same, once one has.
    pub async fn download(&mut self, session: &Session, round: Round, party: u8) -> Step<Vec<u8>> {
        self.wait(async |it| {
            Ok(it
                .try_download(session, round, party)
                .await?
                .ok_or_else(|| it.info.awaiting(round, &[party])))
        })
        .await
    }

    /// Asks each executor to evaluate the run. One that cannot be asked now is asked again.
    pub async fn ask_executors(&self) -> Result<()> {
        let depots = self.programs.depots().await?;
        join_all(
            depots.iter().flatten().map(|depot| timeout(PROBE_TIMEOUT, depot.evaluate(self.id()))),
        )
        .await;
        Ok(())
    }
}
