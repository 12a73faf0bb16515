//! Who a request comes from, and how much work each user may have under way.

use http::HeaderMap;
use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, PoisonError, Weak},
    thread,
};
use tokio::sync::Semaphore;

const READS_AT_ONCE: usize = 8;
/// Twice what the pool validates at once. One user can then keep the pool busy, and another's call waits
/// for at most two rounds.
const SUBMISSIONS_PER_CORE: usize = 32;
/// Thousands of payments, so only a flood is ever refused.
const WAITING_KIB: usize = 256 * 1024;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum User {
    /// The name that the reverse proxy has checked a password for.
    Named(Vec<u8>),
    Address(IpAddr),
}

impl User {
    /// The user at `peer`. Loopback is not one user, since the reverse proxy connects from there.
    pub fn at(peer: IpAddr) -> Option<Self> {
        (!peer.to_canonical().is_loopback()).then(|| Self::address(peer))
    }

    /// The user of a request. Only a proxy on this machine is believed about whom it speaks for.
    pub fn of(peer: IpAddr, headers: &HeaderMap) -> Option<Self> {
        let header = |name: &str| headers.get(name).filter(|value| !value.is_empty());
        Self::at(peer)
            .or_else(|| Some(Self::Named(header("x-forwarded-user")?.as_bytes().to_vec())))
            .or_else(|| Some(Self::address(header("x-real-ip")?.to_str().ok()?.parse().ok()?)))
    }

    fn address(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            // One host can choose among all the addresses of its /64.
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() & (u128::MAX << 64)).into(),
            v4 => v4,
        })
    }
}

/// One user's share of the server. Calls beyond it wait their turn.
pub struct Share {
    pub reads: Semaphore,
    /// These wait in the pool, so they must not hold up reads.
    pub submissions: Semaphore,
    /// A user has one place in the queue of costly calls.
    pub costly: Semaphore,
    /// The memory of calls that have not been answered, in KiB.
    pub memory: Semaphore,
}

impl Default for Share {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get());
        Self {
            reads: Semaphore::new(READS_AT_ONCE),
            submissions: Semaphore::new(SUBMISSIONS_PER_CORE * cores),
            costly: Semaphore::new(1),
            memory: Semaphore::new(WAITING_KIB),
        }
    }
}

/// The shares of the users who have a connection or a call.
#[derive(Default)]
pub struct Users(Mutex<BTreeMap<User, Weak<Share>>>);

impl Users {
    pub fn share(&self, user: User) -> Arc<Share> {
        let mut shares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(share) = shares.get(&user).and_then(Weak::upgrade) {
            return share;
        }
        shares.retain(|_, share| share.strong_count() > 0);
        let share = Arc::new(Share::default());
        shares.insert(user, Arc::downgrade(&share));
        share
    }
}
