//! Sending each endpoint the journal's events, in order and at least once, and the problems of listed payments.
//!
//! An endpoint's cursor moves only once it has taken an event, so a crash can repeat a message and never lose one.

use super::{
    message::Message,
    post::Poster,
    store::{Endpoint, Retry, Webhooks, now},
};
use crate::{
    failure::Result,
    session::Session,
    views::{Payment, ScheduledPayment},
};
use futures::future::try_join_all;
use rand::{Rng, rngs::OsRng};
use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};
use tacit_wallet::{Cursor, Error, Event, Wallet, timestamp};
use tokio::time::sleep;

/// How often to look for new events, and for changes to the endpoints.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const LOOK_FOR_PROBLEMS_EVERY: Duration = Duration::from_secs(5);
const EVENTS_AT_ONCE: u32 = 100;
const FIRST_DELAY_MILLIS: u64 = 5_000;
const LONGEST_DELAY_MILLIS: u64 = 10 * 60_000;

type Log<'a> = &'a dyn Fn(String);

/// Sends the webhooks of whichever wallet is unlocked.
pub async fn follow(session: &Session, log: Log<'_>) {
    let mut reported = None;
    loop {
        let failure = send_until_changed(session, log).await.err();
        failure.iter().for_each(|failure| session.disconnect_after(failure));
        let cause = failure.map(|failure| failure.into_error().to_string());
        if let Some(cause) = cause.as_ref().filter(|_| cause != reported) {
            log(format!("warning: no webhook can be sent for now: {cause}"));
        }
        reported = cause;
        sleep(LOOK_EVERY).await;
    }
}

/// Returns once the wallet is locked or its endpoints have changed, or at once if there is nothing to do.
async fn send_until_changed(session: &Session, log: Log<'_>) -> Result<()> {
    let Some((name, signer)) = session.name_in_background() else { return Ok(()) };
    let store = Webhooks::of(&session.home, &name)?;
    if store.read()?.is_empty() {
        return Ok(());
    }
    let wallet = session.wallet_in_background().await?;
    if session.name_in_background() != Some((name, signer)) {
        return Ok(());
    }
    let Some(_lock) = store.try_lock_sending()? else { return Ok(()) };
    let endpoints = store.read()?;
    let sender =
        Sender { session, wallet, signer: signer.to_string(), store, poster: Poster::new(), log };
    let deliveries = endpoints.iter().map(|endpoint| sender.serve(endpoint.clone()));
    tokio::select! {
        outcome = try_join_all(deliveries) => outcome.map(drop),
        outcome = sender.read_chain() => outcome,
        outcome = sender.wait_for_change(&endpoints) => outcome,
    }
}

/// How long to wait after so many failed `attempts`, in milliseconds.
fn delay(attempts: u32) -> u64 {
    let doubled =
        FIRST_DELAY_MILLIS.saturating_mul(2u64.saturating_pow(attempts.saturating_sub(1)));
    let longest = doubled.min(LONGEST_DELAY_MILLIS);
    OsRng.gen_range(longest - longest / 5..=longest)
}

struct Sender<'a> {
    session: &'a Session,
    wallet: Arc<Wallet>,
    signer: String,
    store: Webhooks,
    poster: Poster,
    log: Log<'a>,
}

impl Sender<'_> {
    async fn wait_for_change(&self, endpoints: &[Endpoint]) -> Result<()> {
        let keys = |all: &[Endpoint]| Vec::from_iter(all.iter().map(|it| it.sealed_key.clone()));
        while self.session.holds(&self.wallet) && keys(&self.store.read()?) == keys(endpoints) {
            sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    /// Keeps the journal up to date, which nothing else does while no call comes.
    async fn read_chain(&self) -> Result<()> {
        let mut reported = None;
        loop {
            let missing = self.wallet.catch_up(&self.wallet.assets().await?).await?;
            let until = missing.map(|missing| missing.until);
            if let Some(until) = until.filter(|_| until != reported) {
                (self.log)(format!(
                    "warning: the node lacks payments up to {}, so no webhook tells of them; use an archive node",
                    timestamp(until)
                ));
            }
            reported = until;
            sleep(self.wallet.client().slot()).await;
        }
    }

    async fn serve(&self, mut endpoint: Endpoint) -> Result<()> {
        let mut next_look = Instant::now();
        loop {
            match self.events_for(&mut endpoint)? {
                events if events.is_empty() => sleep(LOOK_EVERY).await,
                events => self.send_events(&mut endpoint, events).await?,
            }
            if Instant::now() >= next_look {
                self.send_problems(&mut endpoint).await?;
                next_look = Instant::now() + LOOK_FOR_PROBLEMS_EVERY;
            }
        }
    }

    async fn send_events(&self, endpoint: &mut Endpoint, events: Vec<Event>) -> Result<()> {
        let (assets, directory) = (self.wallet.assets().await?, self.session.directory()?);
        for event in events {
            let entry = &event.entry;
            let is_news = !endpoint.has_restarted || entry.time >= endpoint.added;
            if is_news {
                let asset = assets.iter().find(|asset| asset.id == entry.asset);
                let asset =
                    asset.ok_or_else(|| Error::UnknownAsset(format!("#{}", entry.asset)))?;
                let payment = Payment::new(entry, asset, &self.wallet.address(), &directory);
                self.deliver(endpoint, &Message::of_event(&event, &payment)).await?;
            }
            endpoint.cursors.insert(self.signer.clone(), event.cursor.to_string());
            if is_news {
                self.store.save(endpoint)?;
            }
        }
        Ok(())
    }

    /// Tells `endpoint` of the problems that are new to it. Thousands may come at once, so it saves only at the end.
    async fn send_problems(&self, endpoint: &mut Endpoint) -> Result<()> {
        let (book, directory) = (self.wallet.book().await?, self.session.directory()?);
        let (payer, mut problems) = (self.wallet.address(), BTreeSet::new());
        for line in book.upcoming().take(book.problems) {
            let message =
                Message::of_problem(&payer, line, &ScheduledPayment::new(line, &directory));
            if !endpoint.problems.contains(&message.id) {
                self.deliver(endpoint, &message).await?;
            }
            problems.insert(message.id);
        }
        if problems != endpoint.problems {
            endpoint.problems = problems;
            self.store.save(endpoint)?;
        }
        Ok(())
    }

    /// The next events. After a restore or a rebuild, the cursor is another journal's, and they start again.
    fn events_for(&self, endpoint: &mut Endpoint) -> Result<Vec<Event>> {
        let cursor =
            endpoint.cursors.get(&self.signer).map_or("", String::as_str).parse::<Cursor>();
        match cursor.and_then(|cursor| self.wallet.events(cursor, EVENTS_AT_ONCE)) {
            Err(Error::Invalid(_)) => {
                (self.log)(format!(
                    "note: the journal is another one, so the webhook {} is told again of the payments since it was added",
                    endpoint.name
                ));
                endpoint.cursors.insert(self.signer.clone(), Cursor::default().to_string());
                endpoint.has_restarted = true;
                self.store.save(endpoint)?;
                Ok(Vec::new())
            }
            events => Ok(events?),
        }
    }

    /// Tries until the endpoint takes `message`.
    async fn deliver(&self, endpoint: &mut Endpoint, message: &Message) -> Result<()> {
        loop {
            if let Some(retry) = &endpoint.retry {
                // The clock may have been set back.
                let millis = retry.due.saturating_sub(now()).min(LONGEST_DELAY_MILLIS);
                sleep(Duration::from_millis(millis)).await;
            }
            let outcome = match endpoint.key(&self.wallet) {
                Some(key) => self.poster.post(&endpoint.url, &key, message).await,
                None => Err("its record was altered; remove it and add it again".into()),
            };
            let last = endpoint.retry.take();
            let Err(reason) = outcome else {
                if last.is_some() {
                    (self.log)(format!("the webhook {} works again", endpoint.name));
                }
                endpoint.last_delivery = Some(now());
                return Ok(());
            };
            let (since, attempts) =
                last.map_or((now(), 1), |last| (last.since, last.attempts.saturating_add(1)));
            let due = now() + delay(attempts);
            (self.log)(format!(
                "warning: the webhook {} has failed attempt {attempts}, and is tried again at {}: {reason}",
                endpoint.name,
                timestamp(due)
            ));
            endpoint.retry = Some(Retry { since, attempts, reason, due });
            self.store.save(endpoint)?;
        }
    }
}

#[cfg(test)]
#[test]
fn the_delay_doubles_up_to_ten_minutes() {
    for (attempts, seconds) in [(1, 5), (2, 10), (7, 320), (8, 600), (u32::MAX, 600)] {
        assert!((seconds * 800..=seconds * 1000).contains(&delay(attempts)), "{attempts}");
    }
}
