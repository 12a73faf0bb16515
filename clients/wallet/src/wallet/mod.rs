//! An unlocked wallet on one chain. It only holds the parts, and hands each call to the module that does it.

mod circles;
mod evidence;
mod joint_runs;
mod lists;
mod officers;
mod paying;
mod programs;
mod public_balance;
mod reading;
mod requests;
mod secrets;
mod setup;
mod unresolved;

use crate::{
    Address, Chain, Client, Clock, Error, Home, Keys, Progress, ProofSystem, SystemClock,
    account::Account,
    error::Result,
    files,
    journal::{self, Journal},
    lists::BookCache,
    outbox::{Locks, Outbox},
    payment_file::ReviewCache,
    payments,
    prover::{Groth16, Prover},
    view::View,
};
use std::{path::PathBuf, sync::Arc, time::Duration};
use tacit_protocol::Hash;

const LEAST_TIMEOUT: Duration = Duration::from_secs(60);
/// A parachain finalizes some five blocks late, and a payment may wait for that several times.
const PATIENT_SLOTS: u32 = 50;

/// How long to wait for the network of `chain`: a minute, or on a parachain five.
pub fn default_timeout(chain: &dyn Chain) -> Duration {
    LEAST_TIMEOUT.max(chain.slot() * PATIENT_SLOTS)
}

/// All that a wallet takes from outside its home.
pub struct Environment {
    /// The network.
    pub chain: Box<dyn Chain>,
    /// The time.
    pub clock: Box<dyn Clock>,
    /// Its proofs.
    pub proofs: Box<dyn ProofSystem>,
}

/// An unlocked wallet on one chain. Several processes may use one wallet at the same time.
pub struct Wallet {
    name: String,
    view: Arc<View>,
    outbox: Outbox,
    prover: Prover,
    queue: payments::Queue,
    book: BookCache,
    review: ReviewCache,
}

impl Wallet {
    /// Opens the journal that the wallet `name` keeps for `client`'s chain.
    pub fn open(home: &Home, name: &str, keys: Keys, client: Client) -> Result<Self> {
        Self::open_as(home, name, keys, None, client)
    }

    /// The same, with an `agent` that signs: one of the account's delegates, or of its joint owners.
    pub fn open_as(
        home: &Home,
        name: &str,
        keys: Keys,
        agent: Option<Keys>,
        client: Client,
    ) -> Result<Self> {
        let (clock, proofs) = (Box::new(SystemClock::default()), Box::new(Groth16::of(home)));
        Self::open_in(
            home,
            name,
            keys,
            agent,
            Environment { chain: Box::new(client), clock, proofs },
        )
    }

    /// The same, in any `environment`.
    pub fn open_in(
        home: &Home,
        name: &str,
        keys: Keys,
        agent: Option<Keys>,
        environment: Environment,
    ) -> Result<Self> {
        let (Environment { chain, clock, proofs }, account) =
            (environment, Account::new(keys, agent)?);
        let (genesis, timeout) = (chain.genesis(), default_timeout(&*chain));
        let (locks, path) = home.journal_of(name, &account, &genesis)?;
        let journal = Arc::new(Journal::open(path, account.keys.journal())?);
        let view = Arc::new(View::new(account, chain, home.clone(), journal.clone()));
        let outbox = Outbox::new(view.clone(), journal, locks, clock, timeout);
        let prover = Prover { system: proofs, genesis, observer: outbox.observer.clone() };
        Ok(Self {
            name: name.into(),
            view,
            outbox,
            prover,
            queue: Default::default(),
            book: BookCache::default(),
            review: ReviewCache::default(),
        })
    }

    /// Sets how long to wait for the network. At first it is [`default_timeout`].
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.outbox.timeout = timeout;
        self
    }

    /// Dates all of its orders from the time at which [`Home::cancellations`] gave this `count`, so that any later
    /// cancellation stops them. It is for a wallet that is opened for one command.
    pub fn ordering_since(mut self, count: u64) -> Self {
        self.outbox.began = Some(count);
        self
    }

    /// Reports each stage of a call to `observer`.
    pub fn with_observer(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.outbox.observer = Arc::new(observer);
        self.prover.observer = self.outbox.observer.clone();
        self
    }

    /// Whether several owners control the account.
    pub fn is_joint(&self) -> bool {
        self.view.keys().signers().is_some()
    }

    /// Its connection to the network.
    pub fn client(&self) -> &dyn Chain {
        &*self.view.chain
    }

    /// The wallet's address.
    pub fn address(&self) -> Address {
        self.view.address()
    }

    /// The account that signs for it: itself, an owner or a delegate.
    pub fn sender(&self) -> Address {
        self.view.account.sender()
    }
}

impl Home {
    /// The locks of the wallet `name`, and where the signer of its `account` keeps its journal for a chain.
    fn journal_of(
        &self,
        name: &str,
        account: &Account,
        genesis: &Hash,
    ) -> Result<(Locks, PathBuf)> {
        let folder = self.wallet_folder(name)?;
        files::create_folder(&folder)?;
        let path =
            folder.join(journal::file_name(genesis, account.agent.as_ref().map(Keys::address)));
        Ok((Locks(folder), path))
    }

    /// How many times the wallet `name` has given up on a payment. It needs no node.
    pub fn cancellations(&self, name: &str, keys: Keys, agent: Option<Keys>) -> Result<u64> {
        let Some(genesis) = self.genesis()? else { return Ok(0) };
        let account = Account::new(keys, agent)?;
        let (_, path) = self.journal_of(name, &account, &genesis)?;
        Journal::open(path, account.keys.journal())?.cancellations()
    }

    /// Does the part of [`Wallet::cancel_payment`] that needs no node: from now on, nothing of the wallet `name` sends the
    /// payment `id` unless it is ordered again.
    pub async fn give_up(
        &self,
        name: &str,
        keys: Keys,
        agent: Option<Keys>,
        id: &str,
    ) -> Result<()> {
        let account = Account::new(keys, agent)?;
        let (locks, path) =
            self.journal_of(name, &account, &self.genesis()?.ok_or(Error::NoNetwork)?)?;
        let journal = Journal::open(path, account.keys.journal())?;
        payments::give_up(&journal, &locks, &SystemClock::default(), LEAST_TIMEOUT, id)
            .await
            .map(drop)
    }

    /// Renames the journal of the wallet `name` if it is damaged, so that the wallet opens with a new one. Returns
    /// its new name.
    pub async fn set_aside_damaged_journal(
        &self,
        name: &str,
        keys: Keys,
        agent: Option<Keys>,
    ) -> Result<Option<PathBuf>> {
        let (account, clock) = (Account::new(keys, agent)?, SystemClock::default());
        let (locks, path) =
            self.journal_of(name, &account, &self.genesis()?.ok_or(Error::NoNetwork)?)?;
        let _lock = locks.wallet(&clock, LEAST_TIMEOUT).await?;
        match Journal::open(path.clone(), account.keys.journal())
            .and_then(|journal| journal.check())
        {
            Err(Error::DamagedJournal(_)) => journal::set_aside(&path, clock.now()).map(Some),
            outcome => outcome.map(|()| None),
        }
    }
}
