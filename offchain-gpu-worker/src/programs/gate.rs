//! Who may use the depot, and how much of it at once.

use super::{lock, user::User};
use crate::server::{Gate, Permits};
use hyper::{HeaderMap, StatusCode};
use jsonrpsee::core::async_trait;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use tacit_client::{
    Address, Client,
    depot::{MAX_MESSAGE_BYTES, PASS_LIFETIME, Pass, TIMEOUT},
};
use tacit_protocol::{BlockNumber, ExecutorSet, Hash, MemberId, Sponsorship};
use tacit_server::Place;
use tokio::sync::Semaphore;

/// Requests that are read or answered at once. Each can take a few times its largest message in memory.
const TRANSFERS: usize = 16;
/// How many of them one user may have. Its further requests wait.
pub const TRANSFERS_PER_USER: usize = 4;
/// Questions to the node at once, so that a stranger with many keys cannot load it.
const LOOKUPS: usize = 4;
/// How long an admitted account is remembered, and so how soon a suspension takes effect.
const REMEMBERED_FOR: Duration = Duration::from_secs(30);
const MAX_REMEMBERED: usize = 4096;

/// What the depot asks of the chain.
#[async_trait]
pub trait Sponsors: Send + Sync + 'static {
    /// Who sponsors `account`, and the present members.
    async fn look_up(
        &self,
        account: [u8; 32],
    ) -> Result<(Option<Sponsorship>, Vec<MemberId>), tacit_client::Error>;
}

#[async_trait]
impl Sponsors for Client {
    async fn look_up(
        &self,
        account: [u8; 32],
    ) -> Result<(Option<Sponsorship>, Vec<MemberId>), tacit_client::Error> {
        let best = self.best().await?;
        let sponsorship = best.sponsorship(&Address::from(account)).await?;
        let roster = best.roster().await?;
        Ok((sponsorship, roster.iter().map(|seat| seat.id).collect()))
    }
}

pub struct DepotGate {
    genesis: Hash,
    executor: [u8; 32],
    /// [`PASS_LIFETIME`], in blocks.
    pass_blocks: BlockNumber,
    sponsors: Box<dyn Sponsors>,
    /// The best block and its executors, once they are known.
    best: Mutex<Option<(BlockNumber, ExecutorSet)>>,
    /// Only admitted accounts, so that strangers displace nobody.
    remembered: Mutex<BTreeMap<[u8; 32], (User, Instant)>>,
    lookups: Semaphore,
    transfers: Arc<Semaphore>,
    shares: Mutex<BTreeMap<User, Arc<Semaphore>>>,
}

impl DepotGate {
    pub fn new(genesis: Hash, executor: [u8; 32], slot: Duration, sponsors: impl Sponsors) -> Self {
        Self {
            genesis,
            executor,
            pass_blocks: PASS_LIFETIME.div_duration_f64(slot) as BlockNumber,
            sponsors: Box::new(sponsors),
            best: Mutex::default(),
            remembered: Mutex::default(),
            lookups: Semaphore::new(LOOKUPS),
            transfers: Arc::new(Semaphore::new(TRANSFERS)),
            shares: Mutex::default(),
        }
    }

    /// Notes the `best` block and its executors.
    pub fn follow(&self, best: BlockNumber, set: &ExecutorSet) {
        *lock(&self.best) = Some((best, set.clone()));
        lock(&self.remembered).retain(|_, (_, since)| since.elapsed() < REMEMBERED_FOR);
    }

    /// The account behind a good pass, and whether it is an executor's.
    fn check_pass(&self, headers: &HeaderMap) -> Result<([u8; 32], bool), StatusCode> {
        let pass =
            Pass::read(headers, &self.genesis, &self.executor).ok_or(StatusCode::UNAUTHORIZED)?;
        let best = lock(&self.best);
        let (block, set) = best.as_ref().ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
        if pass.block.abs_diff(*block) > self.pass_blocks {
            return Err(StatusCode::UNAUTHORIZED);
        }
        Ok((pass.account, set.members.contains(&pass.account)))
    }

    fn recall(&self, account: &[u8; 32]) -> Option<User> {
        let (user, since) = lock(&self.remembered).get(account).copied()?;
        (since.elapsed() < REMEMBERED_FOR).then_some(user)
    }

    fn remember(&self, account: [u8; 32], user: User) {
        let mut remembered = lock(&self.remembered);
        if remembered.len() < MAX_REMEMBERED {
            remembered.insert(account, (user, Instant::now()));
        }
    }

    async fn user(&self, account: [u8; 32]) -> Result<User, StatusCode> {
        if let Some(user) = self.recall(&account) {
            return Ok(user);
        }
        let _turn = self.lookups.acquire().await.map_err(unavailable)?;
        let (sponsorship, members) = self.sponsors.look_up(account).await.map_err(unavailable)?;
        let user = match sponsorship {
            _ if members.is_empty() => User::Account(account),
            Some(it) if !it.is_suspended && members.contains(&it.member) => User::Member(it.member),
            _ => return Err(StatusCode::FORBIDDEN),
        };
        self.remember(account, user);
        Ok(user)
    }

    fn share(&self, user: User) -> Arc<Semaphore> {
        let mut shares = lock(&self.shares);
        // A permit or a waiter holds a clone, so these are the users who have a connection.
        shares.retain(|_, share| Arc::strong_count(share) > 1);
        shares.entry(user).or_insert_with(|| Arc::new(Semaphore::new(TRANSFERS_PER_USER))).clone()
    }
}

fn unavailable<E>(_: E) -> StatusCode {
    StatusCode::SERVICE_UNAVAILABLE
}

#[async_trait]
impl Gate for DepotGate {
    type User = User;
    const MESSAGE_BYTES: u32 = MAX_MESSAGE_BYTES;
    const LIFETIME: Option<Duration> = Some(TIMEOUT);

    async fn admit(&self, headers: &HeaderMap, place: &Place<User>) -> Result<Permits, StatusCode> {
        let (account, is_executor) = self.check_pass(headers)?;
        let user = if is_executor { User::Account(account) } else { self.user(account).await? };
        place.identify(user);
        // Its own share first, so that no user has more than that in the common line.
        let own = self.share(user).acquire_owned().await.map_err(unavailable)?;
        Ok(vec![own, self.transfers.clone().acquire_owned().await.map_err(unavailable)?])
    }
}
