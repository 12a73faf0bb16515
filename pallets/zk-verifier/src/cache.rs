//! The node's memory of curve arithmetic that it has done. The pool validates a call several times
//! before a block runs it. An answer is the same with the cache or without.

use codec::DecodeAll;
use schnellru::{ByLength, LruMap};
use std::{
    collections::HashSet,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};
use tacit_circuits::{
    keys::{Bases, Point},
    verifier::{self, Claim},
};
use tacit_ckks::ledger::{BundleKeys, Full};
use tacit_protocol::{Hash, Scalar, hash};

/// Several times what the pool holds.
const CAPACITY: u32 = 1 << 17;

struct Cache<Value>(LazyLock<Mutex<LruMap<Hash, Value>>>);

impl<Value> Cache<Value> {
    const fn new() -> Self {
        Self(LazyLock::new(|| Mutex::new(LruMap::new(ByLength::new(CAPACITY)))))
    }

    fn lock(&self) -> MutexGuard<'_, LruMap<Hash, Value>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

static TRUE_CLAIMS: Cache<()> = Cache::new();
static POINTS: Cache<Point> = Cache::new();

/// Covers the verifying key, the proof and every input.
fn key(claim: &Claim) -> Hash {
    hash("tacit/claim/v1", claim)
}

/// Whether `claim` has been found true.
pub fn holds(claim: &Claim) -> bool {
    let key = key(claim);
    TRUE_CLAIMS.lock().get(&key).is_some()
}

/// Whether every claim holds. Only the new ones are verified, and each of those once.
pub fn verify(mut claims: Vec<Claim>) -> bool {
    let mut new = HashSet::new();
    claims.retain(|claim| {
        let key = key(claim);
        let is_known = TRUE_CLAIMS.lock().get(&key).is_some();
        !is_known && new.insert(key)
    });
    let all_hold = claims.is_empty() || verifier::verify(&claims);
    if all_hold {
        for key in new {
            TRUE_CLAIMS.lock().insert(key, ());
        }
    }
    all_hold
}

pub(crate) fn prepare(request: &[u8]) -> Option<Point> {
    point("tacit/prepare/v1", request, |(bases, poly): (Bases, Full)| {
        verifier::prepare(&bases, &poly)
    })
}

pub(crate) fn prepare_combined(request: &[u8]) -> Option<Point> {
    point(
        "tacit/prepare-combined/v1",
        request,
        |(bases, keys, challenge): (Bases, BundleKeys, Scalar)| {
            verifier::prepare_combined(&bases, &keys, &challenge)
        },
    )
}

fn point<Request: DecodeAll>(
    domain: &str,
    mut request: &[u8],
    prepare: impl FnOnce(Request) -> Option<Point>,
) -> Option<Point> {
    let key = hash(domain, &request);
    let known = POINTS.lock().get(&key).copied();
    known.or_else(|| {
        let point = prepare(Request::decode_all(&mut request).ok()?)?;
        POINTS.lock().insert(key, point);
        Some(point)
    })
}
