//! The wallet that a service holds, and its connection.

use crate::{
    cycle_jobs::CycleJobs,
    failure::{Failure, Result},
    idle::IdleTimer,
    jobs::Jobs,
    run_jobs::RunJobs,
    traffic::Traffic,
};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tacit_client::{Keypair, address};
use tacit_consortium::Officer;
use tacit_wallet::{Address, AssetInfo, Client, Directory, Error, Home, Keys, Wallet};
use tokio::sync::broadcast;

/// Calls at once. Each has a thread while it lasts.
pub const MAX_CALLS: u32 = 128;
const IDLE_POLL: Duration = Duration::from_secs(1);

/// Where a service finds wallets and the network.
pub struct Settings {
    /// The wallets' home.
    pub home: Home,
    /// The nodes to use in place of the home's own.
    pub nodes: Vec<String>,
    /// How long to wait for the network, if not the default.
    pub timeout: Option<Duration>,
}

/// An unlocked wallet, as [`tacit_wallet::Wallet::open_as`] takes it.
#[derive(Clone)]
pub struct Identity {
    /// Its name in the home.
    pub name: String,
    /// Its keys.
    pub keys: Keys,
    /// The account that signs in its place.
    pub agent: Option<Keys>,
}

#[derive(Default)]
struct State {
    identity: Option<Identity>,
    /// The nodes to use in place of the home's own.
    nodes: Vec<String>,
    client: Option<Client>,
    wallet: Option<Arc<Wallet>>,
    /// The name of the wallet that was locked because its user was away.
    locked_when_idle: Option<String>,
    /// While it has either, such a wallet keeps its `identity`, which no call can then use.
    has_joint_runs: bool,
    has_lines_to_send: bool,
}

impl State {
    /// Until the network has answered, a wallet may have work to do.
    fn with(identity: Option<Identity>, nodes: Vec<String>, client: Option<Client>) -> Self {
        Self {
            identity,
            nodes,
            client,
            has_joint_runs: true,
            has_lines_to_send: true,
            ..Self::default()
        }
    }

    fn unlocked(&self) -> Option<&Identity> {
        self.identity.as_ref().filter(|_| self.locked_when_idle.is_none())
    }
}

pub struct Session {
    pub home: Home,
    timeout: Option<Duration>,
    state: Mutex<State>,
    /// Tells the calls that are about to pay an ID that its user has given up on it.
    cancelled: broadcast::Sender<String>,
    pub idle: IdleTimer,
    pub jobs: Jobs,
    pub cycle_jobs: CycleJobs,
    pub run_jobs: RunJobs,
    pub traffic: tokio::sync::Mutex<Traffic>,
}

fn check_payer(payer: Option<&str>, own: Address) -> Result<()> {
    payer
        .is_none_or(|payer| address::parse(payer) == Some(own))
        .then_some(())
        .ok_or(Failure::Locked)
}

impl Session {
    pub fn new(Settings { home, nodes, timeout }: Settings, identity: Option<Identity>) -> Self {
        let state = Mutex::new(State::with(identity, nodes, None));
        let cancelled = broadcast::Sender::new(MAX_CALLS as usize);
        Self {
            home,
            timeout,
            state,
            cancelled,
            idle: IdleTimer::default(),
            jobs: Jobs::default(),
            cycle_jobs: CycleJobs::default(),
            run_jobs: RunJobs::default(),
            traffic: Default::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The unlocked wallet.
    pub fn identity(&self) -> Option<Identity> {
        self.state().unlocked().cloned()
    }

    pub fn wallet_name(&self) -> Option<String> {
        self.state().unlocked().map(|identity| identity.name.clone())
    }

    /// The name of [`Self::wallet_in_background`], and the account that signs for it.
    pub fn name_in_background(&self) -> Option<(String, Address)> {
        let Identity { name, keys, agent } = self.state().identity.clone()?;
        Some((name, agent.unwrap_or(keys).address()))
    }

    /// The key that signs for the unlocked wallet, if it has one.
    pub fn signer(&self) -> Option<Keypair> {
        let state = self.state();
        let Identity { keys, agent, .. } = state.unlocked()?;
        agent.as_ref().unwrap_or(keys).signer().ok().cloned()
    }

    /// That key's account.
    pub fn signer_address(&self) -> Option<Address> {
        self.signer().map(|signer| signer.public_key().to_account_id())
    }

    /// Fails if a call means another `signer`: a second tab may have unlocked this one since.
    pub fn check_signer(&self, signer: Option<&str>) -> Result<()> {
        let is_meant = signer.is_none_or(|it| address::parse(it) == self.signer_address());
        is_meant.then_some(()).ok_or(Failure::Locked)
    }

    /// The unlocked wallet's signer as a member's officer, if its account is `account`.
    pub async fn officer(&self, account: &str) -> Result<Officer> {
        let signer = self.signer().ok_or(Failure::Locked)?;
        let officer = Officer::new(self.client().await?, signer, self.timeout);
        check_payer(Some(account), officer.address()).map(|()| officer)
    }

    /// Unlocks a wallet or, with none, forgets its keys. Calls under way finish with those that they have.
    pub fn set_identity(&self, identity: Option<Identity>) {
        self.idle.restart();
        let mut state = self.state();
        *state = State::with(identity, state.nodes.clone(), state.client.clone());
    }

    pub fn locked_when_idle(&self) -> Option<String> {
        self.state().locked_when_idle.clone()
    }

    pub fn set_has_joint_runs(&self, has_joint_runs: bool) {
        self.state().has_joint_runs = has_joint_runs;
    }

    pub fn set_has_lines_to_send(&self, has_lines_to_send: bool) {
        self.state().has_lines_to_send = has_lines_to_send;
    }

    fn lock_if_idle(&self) {
        let mut state = self.state();
        if state.unlocked().is_some() && self.idle.is_due() {
            state.locked_when_idle = state.identity.as_ref().map(|it| it.name.clone());
        }
        if state.locked_when_idle.is_some() && !state.has_joint_runs && !state.has_lines_to_send {
            (state.identity, state.wallet) = (None, None);
        }
    }

    /// Locks each wallet that its user leaves. Files and cycles go on with the keys that their jobs hold.
    pub async fn lock_when_idle(&self) {
        loop {
            self.lock_if_idle();
            tokio::time::sleep(IDLE_POLL).await;
        }
    }

    /// Puts the lock off, unless it is due already: the key that wakes a computer must not.
    pub fn note_input(&self) {
        self.lock_if_idle();
        self.idle.restart();
    }

    /// The first node's URL, if there is a network.
    pub fn first_node(&self) -> Result<Option<String>> {
        let given = self.state().nodes.first().cloned();
        Ok(given.or(self.home.nodes()?.into_iter().next()))
    }

    /// Makes `node` the home's, if it is on the home's network.
    pub async fn connect(&self, node: String) -> Result<()> {
        let mut nodes = vec![node];
        let client = self.home.connect(&nodes).await?;
        nodes.extend(
            self.home.nodes()?.into_iter().filter(|other| *other != nodes[0]).collect::<Vec<_>>(),
        );
        self.home.set_network(&nodes, client.genesis())?;
        let mut state = self.state();
        (state.nodes, state.client, state.wallet) = (Vec::new(), None, None);
        Ok(())
    }

    /// After a lost network, the next call connects anew: the home may name other nodes by then.
    pub fn disconnect_after(&self, failure: &Failure) {
        // So does the next call after a damaged journal, which may have been rebuilt by then.
        if matches!(
            failure,
            Failure::Wallet(
                Error::Client(tacit_client::Error::Unreachable(_)) | Error::DamagedJournal(_)
            )
        ) {
            let mut state = self.state();
            (state.client, state.wallet) = (None, None);
        }
    }

    pub async fn client(&self) -> Result<Client> {
        let (client, nodes) = {
            let state = self.state();
            (state.client.clone(), state.nodes.clone())
        };
        if let Some(client) = client {
            return Ok(client);
        }
        let client = self.home.connect(&nodes).await?;
        Ok(self.state().client.get_or_insert(client).clone())
    }

    pub async fn wallet(&self) -> Result<Arc<Wallet>> {
        self.wallet_name().ok_or(Failure::Locked)?;
        self.wallet_in_background().await
    }

    /// The same, even if the wallet was locked because its user is away.
    pub async fn wallet_in_background(&self) -> Result<Arc<Wallet>> {
        if self.state().identity.is_none() {
            return Err(Failure::Locked);
        }
        let client = self.client().await?;
        let mut state = self.state();
        if let Some(wallet) = &state.wallet {
            return Ok(wallet.clone());
        }
        let Identity { name, keys, agent } = state.identity.clone().ok_or(Failure::Locked)?;
        let timeout = self.timeout.unwrap_or_else(|| tacit_wallet::default_timeout(&client));
        let wallet = Wallet::open_as(&self.home, &name, keys, agent, client)?.with_timeout(timeout);
        Ok(state.wallet.insert(wallet.into()).clone())
    }

    /// Whether `wallet` is still the one that is unlocked and connected.
    pub fn holds(&self, wallet: &Arc<Wallet>) -> bool {
        self.state().wallet.as_ref().is_some_and(|own| Arc::ptr_eq(own, wallet))
    }

    /// The wallet, unless a call means another `payer`: a second tab may have unlocked this one since.
    pub async fn wallet_of(&self, payer: Option<&str>) -> Result<Arc<Wallet>> {
        let wallet = self.wallet().await?;
        check_payer(payer, wallet.address()).map(|()| wallet)
    }

    /// Runs `prepare`, which leads up to paying `id`, unless its user gives up on that first.
    pub async fn unless_cancelled<T>(
        &self,
        id: &str,
        prepare: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let mut cancelled = self.cancelled.subscribe();
        let is_cancelled =
            async { while cancelled.recv().await.is_ok_and(|other| other != id.trim()) {} };
        tokio::select! {
            biased;
            () = is_cancelled => Err(Error::Cancelled.into()),
            prepared = prepare => prepared,
        }
    }

    /// Stops all sending of the payment `id`, even where no node answers.
    pub async fn give_up(&self, payer: Option<&str>, id: &str) -> Result<()> {
        let Identity { name, keys, agent } = self.identity().ok_or(Failure::Locked)?;
        check_payer(payer, keys.address())?;
        _ = self.cancelled.send(id.trim().into());
        Ok(self.home.give_up(&name, keys, agent, id).await?)
    }

    /// The wallet, and the asset `name`.
    pub async fn wallet_in(&self, name: &str) -> Result<(Arc<Wallet>, AssetInfo)> {
        let wallet = self.wallet().await?;
        let asset = wallet.asset(name).await?;
        Ok((wallet, asset))
    }

    pub fn directory(&self) -> Result<Directory> {
        Ok(Directory::of(&self.home)?)
    }
}

#[cfg(test)]
#[test]
fn an_idle_wallet_keeps_its_keys_only_while_it_may_have_lines_to_send() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings { home: Home::at(folder.path()), nodes: Vec::new(), timeout: None };
    let keys = Keys::new(&tacit_wallet::Phrase::generate());
    let session =
        Session::new(settings, Some(Identity { name: "alice".into(), keys, agent: None }));
    session.set_has_joint_runs(false);
    session.idle.store_limit(&session.home, Some(1)).unwrap();
    std::thread::sleep(Duration::from_secs(1));

    session.note_input();
    assert!(session.identity().is_none() && session.signer().is_none());
    assert!(session.name_in_background().is_some());
    session.set_has_lines_to_send(false);
    session.lock_if_idle();
    assert!(session.name_in_background().is_none());
}
