//! Which validators are at work, as the latest blocks show it.

use crate::{Chain, Client, Error, storage::key};
use std::time::Duration;

/// A validator is at work if it has had a block in this many turns of them all.
const TURNS: usize = 3;

/// What the latest blocks show of one validator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValidatorState {
    /// The key that seals its blocks.
    pub aura: [u8; 32],
    /// How long before the best block it authored one, if that is among the latest.
    pub last_authored: Option<Duration>,
    /// Whether it authors in its turn.
    pub is_active: bool,
}

impl Client {
    /// Each validator's state, on the node's word. It counts blocks and not time, since all authors slow down while
    /// finality lags.
    pub async fn validator_states(&self) -> Result<Vec<ValidatorState>, Error> {
        let best = self.best().await?;
        let keys: Vec<[u8; 32]> = best.value(key("Aura", "Authorities")).await?.unwrap_or_default();
        let (wanted, mut slots, mut hash) =
            (TURNS * keys.len(), Vec::<u64>::new(), best.block.hash);
        while slots.len() < wanted {
            let header = self.on_any_node(|node| self.header(node, hash)).await?;
            let slot = header.digest.convert_first(|item| item.pre_runtime_try_to(b"aura"));
            let Some(slot) = slot else { break };
            slots.push(slot);
            hash = header.parent_hash.0;
        }
        let state = |(turn, &aura): (u64, _)| {
            let own = slots.iter().find(|&slot| slot % keys.len() as u64 == turn);
            let ago = own.map(|own| slots[0].saturating_sub(*own).try_into().unwrap_or(u32::MAX));
            let last_authored = ago.map(|slots| Chain::slot(self) * slots);
            ValidatorState { aura, last_authored, is_active: own.is_some() || slots.len() < wanted }
        };
        Ok((0..).zip(&keys).map(state).collect())
    }
}
