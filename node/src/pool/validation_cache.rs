//! Recent validations, which the pool's upkeep need not repeat.
//!
//! After each block the SDK's pool validates all that it holds again. Under load that is most of a
//! node's work, and all it finds is a call that has gone stale, which would move no money in a block.

use schnellru::{ByLength, LruMap};
use sp_core::H256;
use sp_runtime::transaction_validity::ValidTransaction;
use std::sync::Arc;
use tacit_protocol::BlockNumber;
use tokio::sync::{Mutex, OwnedMutexGuard};

/// Blocks for which a validation is taken to stand.
const BLOCKS: BlockNumber = 8;
/// More than that many blocks' worth of calls.
const CAPACITY: u32 = 8192;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub number: BlockNumber,
    pub hash: H256,
}

/// The latest validation of one extrinsic, if it passed.
#[derive(Default)]
pub struct Latest(pub Option<(Place, ValidTransaction)>);

impl Latest {
    pub fn valid_at(&self, at: Place) -> Option<ValidTransaction> {
        let (then, validity) = self.0.as_ref()?;
        let age = at.number.checked_sub(then.number)?;
        // What it required may have entered a block since, and it would then wait for ever.
        let stands = *then == at || (age < BLOCKS && validity.requires.is_empty());
        let longevity =
            validity.longevity.checked_sub(age.into()).filter(|&left| stands && left > 0)?;
        Some(ValidTransaction { longevity, ..validity.clone() })
    }
}

pub struct ValidationCache(Mutex<LruMap<H256, Arc<Mutex<Latest>>>>);

impl ValidationCache {
    pub fn new() -> Self {
        Self(Mutex::new(LruMap::new(ByLength::new(CAPACITY))))
    }

    /// Waits for any validation of `extrinsic` that is under way. Each of the pool's views asks.
    pub async fn of(&self, extrinsic: H256) -> OwnedMutexGuard<Latest> {
        let entry = self.0.lock().await.get_or_insert(extrinsic, Arc::default).cloned();
        entry.unwrap_or_default().lock_owned().await
    }
}
