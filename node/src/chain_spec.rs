//! The specification of a development chain.

use codec::Encode;
use sc_service::ChainType;
use serde_json::{Value, json};
use sp_core::{Bytes, sr25519};
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use tacit_circuits::keys::KeyCache;
use tacit_protocol::StatementKind;
use tacit_runtime::{AccountId, WASM_BINARY};

pub type ChainSpec = sc_service::GenericChainSpec;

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
}

impl Default for Development {
    fn default() -> Self {
        Self { validators: 1, executors: vec![Sr25519Keyring::Alice.to_account_id()] }
    }
}

impl Development {
    pub fn build(&self) -> Result<ChainSpec, String> {
        let code = WASM_BINARY.ok_or("this node was built without its runtime")?;
        Ok(ChainSpec::builder(code, None)
            .with_name("Tacit development")
            .with_id("tacit-dev")
            .with_chain_type(ChainType::Development)
            .with_genesis_config_patch(self.genesis()?)
            .build())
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
        Ok(json!({
            "aura": { "authorities": authors },
            "grandpa": { "authorities": voters },
            "sudo": { "key": sudo },
            // An account must exist before it can sign.
            "balances": { "balances": [(sudo, 1)] },
            "zkVerifier": { "development": true, "keys": keys.map_err(|error| error.to_string())? },
            "executors": { "executors": Vec::from_iter(executors) },
            "programs": { "programs": programs.map_err(|error| error.to_string())? },
        }))
    }
}
