//! Trying an upgrade on a copy of a live chain's state.

use frame_support::weights::{Weight, constants::WEIGHT_REF_TIME_PER_MILLIS};
use serde_json::{Value, json};
use sp_core::{H256, storage::well_known_keys::CODE};
use tacit_client::{Bytes, Client};
use tacit_sandbox::{Instance, Pairs, Result, Runtime};

/// `UpgradeCheckSelect::All`. The type exists only where the `try-runtime` feature is on.
const ALL_CHECKS: u8 = 1;
const KEYS_PER_REQUEST: u32 = 1000;

pub struct Replica {
    pub is_parachain: bool,
    state: Pairs,
}

/// The state at the node's last final block.
#[tokio::main]
pub async fn fetch(url: String) -> Result<Replica> {
    let client = Client::connect(&[url], None).await?;
    let at = json!(H256(client.finalized().await?.block.hash));
    let version: Value =
        client.request("state_getRuntimeVersion", std::slice::from_ref(&at)).await?;
    let mut state = Pairs::new();
    loop {
        let last = state.last_key_value().map(|(key, _)| Bytes(key.clone()));
        let page = [Value::Null, json!(KEYS_PER_REQUEST), json!(last), at.clone()];
        let keys: Vec<Bytes> = client.request("state_getKeysPaged", &page).await?;
        if keys.is_empty() {
            return Ok(Replica {
                is_parachain: version["specName"] == *tacit_parachain_runtime::VERSION.spec_name,
                state,
            });
        }
        for key in keys {
            let value: Bytes =
                client.request("state_getStorage", &[json!(key), at.clone()]).await?;
            state.insert(key.0, value.0);
        }
    }
}

/// Runs the migrations with their own checks, decodes all of storage and checks every invariant.
pub fn attempt<R: Runtime>(code: &[u8], Replica { mut state, .. }: Replica) -> Result {
    // The runtime says why it failed only in its log.
    tracing_subscriber::fmt().with_env_filter("warn").with_ansi(false).init();
    state.insert(CODE.into(), code.into());
    let keys = state.len();
    let instance = Instance::<R>::new(state)?.with_missing_imports();
    let (used, most): (Weight, Weight) =
        instance.ask("TryRuntime_on_runtime_upgrade", ALL_CHECKS)?;
    if used.any_gt(most) {
        return Err(format!("the migrations take {used}, and a block has {most}").into());
    }
    let millis = used.ref_time() / WEIGHT_REF_TIME_PER_MILLIS;
    println!("The upgrade is sound: {keys} keys checked, and {millis} ms of migrations.");
    Ok(())
}
