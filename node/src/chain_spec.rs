//! The specification of a development chain.

use codec::Encode;
use sc_service::ChainType;
use serde_json::{Value, json};
use sp_core::{Bytes, sr25519};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use tacit_circuits::keys::KeyCache;
use tacit_protocol::StatementKind;
use tacit_runtime::AccountId;

pub type ChainSpec = sc_service::GenericChainSpec;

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
        let (code, id) = match self.parachain {
            true => (tacit_parachain_runtime::WASM_BINARY, "tacit-parachain-dev"),
            false => (tacit_runtime::WASM_BINARY, "tacit-dev"),
        };
        Ok(ChainSpec::builder(code.ok_or("this node was built without its runtime")?, None)
            .with_name("Tacit development")
            .with_id(id)
            .with_chain_type(ChainType::Development)
            .with_genesis_config_patch(self.genesis()?)
            .build())
    }

    /// The raw specification, as JSON.
    pub fn to_json(&self) -> Result<Value, String> {
        let text = self.build()?.as_json(true)?;
        let mut spec: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        if self.parachain {
            (spec["relay_chain"], spec["para_id"]) = (RELAY_CHAIN.into(), PARACHAIN_ID.into());
        }
        Ok(spec)
    }

    fn genesis(&self) -> Result<Value, String> {
        let cache = KeyCache::from_environment();
        let key = |kind| cache.load(kind).map(|key| Bytes(key.verifying_key().encode()));
        let keys: Result<Vec<Bytes>, _> = StatementKind::ALL.into_iter().map(key).collect();
        let (authors, voters): (Vec<_>, Vec<_>) = VALIDATORS
            .iter()
            .take(self.validators.into())
            .map(|(aura, grandpa)| (aura.public(), (grandpa.public(), 1)))
            .unzip();
        let executors = self.executors.iter().map(|id| sr25519::Public::from_raw(*id.as_ref()));
        let example = |(name, text)| {
            tacit_programs::compile(text).map(|plan| (name, Bytes(plan.program().encode())))
        };
        let programs: Result<Vec<_>, _> =
            tacit_programs::EXAMPLES.into_iter().map(example).collect();
        let sudo = Sr25519Keyring::Alice.to_account_id();
        let (finality, settings) = match self.parachain {
            true => ("parachainInfo", json!({ "parachainId": PARACHAIN_ID })),
            false => ("grandpa", json!({ "authorities": voters })),
        };
        Ok(json!({
            "aura": { "authorities": authors },
            finality: settings,
            "sudo": { "key": sudo },
            // An account must exist before it can sign.
            "balances": { "balances": [(sudo, 1)] },
            "zkVerifier": { "development": true, "keys": keys.map_err(|error| error.to_string())? },
            "executors": { "executors": Vec::from_iter(executors) },
            "programs": { "programs": programs.map_err(|error| error.to_string())? },
        }))
    }
}
