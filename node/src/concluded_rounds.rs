//! Deletes old rounds of voting from the database.
//!
//! The SDK's GRANDPA stores every vote of every round, and neither reads nor prunes them. A round takes under half a
//! second here, so even a node that prunes its blocks would grow for ever.

use crate::client::Client;
use codec::{Decode, Encode};
use sc_client_api::AuxStore;
use sc_consensus_grandpa::SharedVoterState;
use std::{sync::Arc, time::Duration};

/// As in `sc_consensus_grandpa::aux_schema`, which is private. The round's number follows it.
const ROUND_PREFIX: &[u8] = b"grandpa_concluded_rounds";
const FIRST_KEPT_KEY: &[u8] = b"tacit_first_kept_round";

/// About half an hour's, for whoever must look into a fault.
const KEPT_ROUNDS: u64 = 4096;
/// Bounds one write, in a database that holds years of rounds.
const MOST_AT_ONCE: u64 = 10_000;
const PERIOD: Duration = Duration::from_secs(10);

pub async fn prune(client: Arc<Client>, voter: SharedVoterState) {
    loop {
        tokio::time::sleep(PERIOD).await;
        if let Some(state) = voter.voter_state()
            && let Err(error) =
                delete_before(&client, state.best_round.0.saturating_sub(KEPT_ROUNDS))
        {
            tracing::warn!("cannot delete old rounds of voting: {error}");
        }
    }
}

fn delete_before(client: &Client, round: u64) -> sp_blockchain::Result<()> {
    let stored = client.get_aux(FIRST_KEPT_KEY)?;
    let first = stored.and_then(|it| u64::decode(&mut &it[..]).ok()).unwrap_or_default();
    // A new set of voters counts from one again, which takes `end` back below `first`.
    let end = round.min(first.saturating_add(MOST_AT_ONCE));
    if end == first {
        return Ok(());
    }
    let keys = Vec::from_iter((first..end).map(|it| [ROUND_PREFIX, &it.encode()].concat()));
    let keys = Vec::from_iter(keys.iter().map(Vec::as_slice));
    client.insert_aux(&[(FIRST_KEPT_KEY, &end.encode()[..])], &keys)
}
