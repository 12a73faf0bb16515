//! A limit on connections that never refuses one. A server that refused could be filled by one user, so
//! this one makes room at the cost of whoever holds the most.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};
use tokio::sync::watch;

struct Holder<U> {
    user: Option<U>,
    /// The [`Table::clock`] when the connection was last used.
    last_used: u64,
    /// Dropping it tells the connection that it is evicted.
    _lease: watch::Sender<()>,
}

struct Table<U> {
    /// Counts events, and so also numbers the connections.
    clock: u64,
    holders: BTreeMap<u64, Holder<U>>,
}

impl<U: Ord> Table<U> {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// The longest-idle connection of the users who hold the most.
    fn next_to_evict(&self) -> Option<u64> {
        let mut counts = BTreeMap::<_, usize>::new();
        for holder in self.holders.values() {
            *counts.entry(&holder.user).or_default() += 1;
        }
        let rank = |holder: &Holder<U>| (counts[&holder.user], Reverse(holder.last_used));
        self.holders.iter().max_by_key(|(_, holder)| rank(holder)).map(|(id, _)| *id)
    }
}

/// The connections that one server holds, for users who are told apart by a `U`.
pub struct Places<U: Ord + Clone> {
    limit: usize,
    table: Mutex<Table<U>>,
}

impl<U: Ord + Clone> Places<U> {
    /// Room for `limit` connections, and at least one.
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, table: Mutex::new(Table { clock: 0, holders: BTreeMap::new() }) })
    }

    /// A place for a new connection, whose user is not known yet. At the limit, this evicts the
    /// longest-idle connection of the user who holds the most. All connections with no known user count
    /// as one user's.
    pub fn take(self: &Arc<Self>) -> Place<U> {
        let mut table = self.table();
        if table.holders.len() >= self.limit
            && let Some(id) = table.next_to_evict()
        {
            table.holders.remove(&id);
        }
        let (id, (sender, lease)) = (table.tick(), watch::channel(()));
        table.holders.insert(id, Holder { user: None, last_used: id, _lease: sender });
        Place { places: self.clone(), id, lease }
    }

    fn table(&self) -> MutexGuard<'_, Table<U>> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One connection's place. Dropping it frees the place.
pub struct Place<U: Ord + Clone> {
    places: Arc<Places<U>>,
    id: u64,
    lease: watch::Receiver<()>,
}

impl<U: Ord + Clone> Place<U> {
    /// Counts the connection as `user`'s from now on.
    pub fn identify(&self, user: U) {
        if let Some(holder) = self.places.table().holders.get_mut(&self.id) {
            holder.user = Some(user);
        }
    }

    /// Notes that the connection is in use.
    pub fn touch(&self) {
        let mut table = self.places.table();
        let now = table.tick();
        if let Some(holder) = table.holders.get_mut(&self.id) {
            holder.last_used = now;
        }
    }

    /// Waits until the place has gone to another connection. The server must then close this one.
    pub async fn evicted(&self) {
        // Nothing is ever sent, so this ends when the sender is dropped.
        let mut lease = self.lease.clone();
        let _ = lease.changed().await;
    }
}

impl<U: Ord + Clone> Drop for Place<U> {
    fn drop(&mut self) {
        self.places.table().holders.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{
        pin::pin,
        task::{Context, Waker},
    };

    fn take(places: &Arc<Places<char>>, user: char) -> Place<char> {
        let place = places.take();
        place.identify(user);
        place
    }

    fn is_evicted(place: &Place<char>) -> bool {
        pin!(place.evicted()).poll(&mut Context::from_waker(Waker::noop())).is_ready()
    }

    #[test]
    fn a_flood_evicts_only_its_own_user() {
        let places = Places::new(5);
        let others = [take(&places, 'a'), places.take()];
        let flood = Vec::from_iter((0..100).map(|_| take(&places, 'm')));
        assert!(!others.iter().any(is_evicted));
        assert_eq!(flood.iter().position(|place| !is_evicted(place)), Some(97));
    }

    #[test]
    fn connections_with_no_known_user_count_as_one_user() {
        let places = Places::new(3);
        let known = take(&places, 'a');
        let unknown = [(); 3].map(|()| places.take());
        assert!(!is_evicted(&known));
        assert_eq!(unknown.each_ref().map(is_evicted), [true, false, false]);
    }

    #[test]
    fn the_longest_idle_goes_first_within_a_user_and_among_equal_users() {
        for users in [['a', 'a', 'a'], ['a', 'b', 'c']] {
            let places = Places::new(3);
            let held = users.map(|user| take(&places, user));
            held[0].touch();
            assert!(!is_evicted(&places.take()));
            assert_eq!(held.each_ref().map(is_evicted), [false, true, false]);
        }
    }

    #[test]
    fn a_dropped_place_is_free_and_an_evicted_one_stays_out() {
        let places = Places::new(1);
        drop(places.take());
        let (first, second) = (places.take(), places.take());
        first.identify('a');
        first.touch();
        assert!(is_evicted(&first));
        drop(first);
        assert!(!is_evicted(&second));
        assert_eq!(places.table().holders.len(), 1);
    }

    #[tokio::test]
    async fn a_waiting_connection_is_woken() {
        let places = Places::<char>::new(1);
        let first = places.take();
        let waiting = tokio::spawn(async move { first.evicted().await });
        tokio::task::yield_now().await;
        let _second = places.take();
        waiting.await.unwrap();
    }
}
