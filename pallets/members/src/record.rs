//! The node's counts of its pool's work.

use schnellru::{ByLength, LruMap};
use std::{
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};
use tacit_protocol::{Hash, MemberId};

/// Each piece of work adds some time to its cause's leaky bucket, and this much bars the cause.
const BUCKET_SIZE: Duration = Duration::from_secs(16);
/// How far a bucket may overflow, and so the longest that a bar outlasts the last charge.
const MAX_DEBT: Duration = Duration::from_secs(2);
/// So an account may earn 16 strikes at once, and then one a second.
const ACCOUNT_STRIKE: Duration = Duration::from_secs(1);
/// A member may earn five times as many, so that one account alone cannot bar it.
const MEMBER_STRIKE: Duration = Duration::from_millis(200);
/// A pool takes new calls at this many times the rate of a member's quota, since wallets send some again.
const QUOTAS: u32 = 2;
/// Several times what the pool holds.
const CAPACITY: u32 = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bucket {
    Account([u8; 32]),
    MemberStrikes(MemberId),
    MemberCalls(MemberId),
}

pub struct Record {
    /// When each bucket will be empty.
    drained_at: LruMap<Bucket, Instant>,
    accepted: LruMap<Hash, ()>,
}

impl Record {
    fn new() -> Self {
        let limit = ByLength::new(CAPACITY);
        Self { drained_at: LruMap::new(limit), accepted: LruMap::new(limit) }
    }

    fn charge(&mut self, bucket: Bucket, time: Duration, now: Instant) {
        let start = self.drained_at.peek(&bucket).map_or(now, |&end| end.max(now));
        self.drained_at.insert(bucket, (start + time).min(now + BUCKET_SIZE + MAX_DEBT));
    }

    pub fn is_known(&mut self, extrinsic: &Hash) -> bool {
        self.accepted.get(extrinsic).is_some()
    }

    /// Takes back the acceptance of an extrinsic whose proof was not then found true.
    pub fn forget(&mut self, extrinsic: &Hash) {
        self.accepted.remove(extrinsic);
    }

    fn is_full(&self, bucket: Bucket, now: Instant) -> bool {
        self.drained_at.peek(&bucket).is_some_and(|&end| end >= now + BUCKET_SIZE)
    }

    pub fn has_too_many_strikes(&self, account: &[u8; 32], member: MemberId, now: Instant) -> bool {
        self.is_full(Bucket::Account(*account), now)
            || self.is_full(Bucket::MemberStrikes(member), now)
    }

    pub fn is_barred(&self, account: &[u8; 32], member: MemberId, now: Instant) -> bool {
        self.has_too_many_strikes(account, member, now)
            || self.is_full(Bucket::MemberCalls(member), now)
    }

    pub fn strike(&mut self, account: &[u8; 32], member: MemberId, now: Instant) {
        self.charge(Bucket::Account(*account), ACCOUNT_STRIKE, now);
        self.charge(Bucket::MemberStrikes(member), MEMBER_STRIKE, now);
    }

    pub fn accept(&mut self, extrinsic: &Hash, member: MemberId, calls: u32, now: Instant) {
        self.accepted.insert(*extrinsic, ());
        let rate = calls.saturating_mul(QUOTAS).max(1);
        self.charge(Bucket::MemberCalls(member), Duration::from_secs(1) / rate, now);
    }
}

pub fn with<T>(work: impl FnOnce(&mut Record, Instant) -> T) -> T {
    static RECORD: LazyLock<Mutex<Record>> = LazyLock::new(|| Mutex::new(Record::new()));
    work(&mut RECORD.lock().unwrap_or_else(PoisonError::into_inner), Instant::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many false proofs get checked when `accounts` of member 0 send 1,000 a second each for a
    /// minute, and the record at its end.
    fn flood(accounts: u8) -> (u32, Record, Instant) {
        let (mut record, mut now, mut checked) = (Record::new(), Instant::now(), 0);
        for _ in 0..60_000 {
            now += Duration::from_millis(1);
            for account in (0..accounts).map(|number| [number; 32]) {
                if !record.is_barred(&account, 0, now) {
                    record.strike(&account, 0, now);
                    checked += 1;
                }
            }
        }
        (checked, record, now)
    }

    #[test]
    fn one_account_bars_only_itself() {
        let (checked, record, now) = flood(1);
        assert_eq!(checked, 16 + 60);
        assert!(record.is_barred(&[0; 32], 0, now) && !record.is_barred(&[1; 32], 0, now));
    }

    #[test]
    fn many_accounts_bar_only_their_member_and_not_for_long() {
        let (checked, record, now) = flood(50);
        assert_eq!(checked, 80 + 5 * 60);
        assert!(record.is_barred(&[99; 32], 0, now) && !record.is_barred(&[99; 32], 1, now));
        assert!(!record.is_barred(&[0; 32], 0, now + Duration::from_secs(2)));
    }

    #[test]
    fn no_charge_bars_anyone_for_long() {
        let (mut record, now) = (Record::new(), Instant::now());
        for _ in 0..100_000 {
            record.strike(&[0; 32], 0, now);
            record.accept(&[1; 32], 0, 0, now);
        }
        assert!(record.is_barred(&[0; 32], 0, now));
        assert!(!record.is_barred(&[0; 32], 0, now + Duration::from_secs(3)));
    }

    #[test]
    fn true_proofs_are_checked_at_no_more_than_twice_the_quota() {
        let (mut record, mut now, mut checked) = (Record::new(), Instant::now(), 0);
        for _ in 0..60_000 {
            now += Duration::from_millis(1);
            if !record.is_barred(&[0; 32], 0, now) {
                record.accept(&[1; 32], 0, 25, now);
                checked += 1;
            }
        }
        assert_eq!(checked, 50 * (16 + 60));
        assert!(record.is_known(&[1; 32]) && !record.is_known(&[2; 32]));
    }
}
