//! The specification of a development chain.

use super::{ChainSpec, genesis, runtime, to_raw_json, voters};
use codec::Encode;
use sc_service::{ChainSpec as _, ChainType};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sp_core::storage::{Storage, well_known_keys::CODE};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use sp_runtime::BuildStorage;
use tacit_circuits::keys::KeyCache;
use tacit_protocol::{StatementKind, Validator};
use tacit_runtime::AccountId;

/// The first number that a relay chain gives to a parachain other than its own.
const PARACHAIN_ID: u32 = 2000;
const RELAY_CHAIN: &str = "rococo-local";

/// The keys behind the node's `--alice` to `--ferdie`.
const VALIDATORS: [(Sr25519Keyring, Ed25519Keyring); 6] = [
    (Sr25519Keyring::Alice, Ed25519Keyring::Alice),
    (Sr25519Keyring::Bob, Ed25519Keyring::Bob),
    (Sr25519Keyring::Charlie, Ed25519Keyring::Charlie),
    (Sr25519Keyring::Dave, Ed25519Keyring::Dave),
    (Sr25519Keyring::Eve, Ed25519Keyring::Eve),
    (Sr25519Keyring::Ferdie, Ed25519Keyring::Ferdie),
];

/// A chain with well-known validator keys and development verifying keys. It secures nothing.
#[derive(clap::Args)]
pub struct Development {
    /// How many validators: they run with --alice, --bob, --charlie, --dave, --eve and --ferdie.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=6))]
    validators: u8,
    /// An executor's address. May repeat.
    #[arg(long = "executor", value_name = "ADDRESS", required = true)]
    executors: Vec<AccountId>,
    /// Make it parachain 2000, for polkadot-omni-node. The validators are then its collators.
    #[arg(long)]
    parachain: bool,
}

impl Default for Development {
    fn default() -> Self {
        Self {
            validators: 1,
            executors: vec![Sr25519Keyring::Alice.to_account_id()],
            parachain: false,
        }
    }
}

impl Development {
    pub fn build(&self) -> Result<ChainSpec, String> {
        let (code, genesis) = (runtime(self.parachain)?, self.genesis()?);
        let mut storage = match self.parachain {
            true => build_natively::<tacit_parachain_runtime::RuntimeGenesisConfig>(genesis),
            false => build_natively::<tacit_runtime::RuntimeGenesisConfig>(genesis),
        }?;
        storage.top.insert(CODE.into(), code.into());
        let mut spec = ChainSpec::builder(code, None)
            .with_name("Tacit development")
            .with_id(if self.parachain { "tacit-parachain-dev" } else { "tacit-dev" })
            .with_chain_type(ChainType::Development)
            .build();
        spec.set_storage(storage);
        Ok(spec)
    }

    /// The raw specification, as JSON.
    pub fn to_json(&self) -> Result<Value, String> {
        let mut spec = to_raw_json(&self.build()?)?;
        if self.parachain {
            (spec["relay_chain"], spec["para_id"]) = (RELAY_CHAIN.into(), PARACHAIN_ID.into());
        }
        Ok(spec)
    }

    fn genesis(&self) -> Result<Value, String> {
        let cache = KeyCache::from_environment();
        let key = |kind| cache.load(kind).map(|key| key.verifying_key().encode());
        let keys: Result<_, _> = StatementKind::ALL.into_iter().map(key).collect();
        let validators = VALIDATORS.map(|(aura, grandpa)| Validator {
            aura: aura.to_raw_public(),
            grandpa: grandpa.to_raw_public(),
        });
        let validators = &validators[..self.validators.into()];
        let executors = self.executors.iter().map(|id| *id.as_ref());
        let mut genesis =
            genesis(validators, executors, keys.map_err(|error| error.to_string())?, true)?;

        let sudo = Sr25519Keyring::Alice.to_account_id();
        genesis["sudo"] = json!({ "key": sudo });
        // An account must exist before it can sign.
        genesis["balances"] = json!({ "balances": [(sudo, 1)] });
        match self.parachain {
            true => genesis["parachainInfo"] = json!({ "parachainId": PARACHAIN_ID }),
            false => genesis["grandpa"] = voters(validators),
        }
        Ok(genesis)
    }
}

/// The state that `patch` makes of a runtime's default genesis. The SDK would compile the runtime's Wasm for
/// this, which takes seconds.
fn build_natively<Genesis>(patch: Value) -> Result<Storage, String>
where
    Genesis: BuildStorage + Default + DeserializeOwned + Serialize,
{
    let mut genesis = json!(Genesis::default());
    sc_chain_spec::json_merge(&mut genesis, patch);
    serde_json::from_value::<Genesis>(genesis).map_err(|error| error.to_string())?.build_storage()
}
