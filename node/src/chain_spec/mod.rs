//! Chain specifications: for development, and for a network that members found.

mod development;
mod founded;

pub use development::Development;
pub use founded::founded;

use codec::Encode;
use serde_json::{Value, json};
use sp_core::{Bytes, ed25519, sr25519};
use tacit_programs::{Mistake, joint};
use tacit_protocol::Validator;

pub type ChainSpec = sc_service::GenericChainSpec;

pub fn runtime(parachain: bool) -> Result<&'static [u8], String> {
    let code =
        if parachain { tacit_parachain_runtime::WASM_BINARY } else { tacit_runtime::WASM_BINARY };
    Ok(code.ok_or("this node was built without its runtime")?)
}

fn to_raw_json(spec: &ChainSpec) -> Result<Value, String> {
    serde_json::from_str(&spec.as_json(true)?).map_err(|error| error.to_string())
}

fn voters(validators: &[Validator]) -> Value {
    let voter = |keys: &Validator| (ed25519::Public::from(keys.grandpa), 1);
    json!({ "authorities": Vec::from_iter(validators.iter().map(voter)) })
}

/// Each of the `examples`, with its encoded program in place of its text.
fn compiled<'a>(
    examples: &[(&'a str, &str)],
    compile: fn(&str) -> Result<Vec<u8>, Mistake>,
) -> Result<Vec<(&'a str, Bytes)>, String> {
    let example = |&(name, text)| Ok((name, Bytes(compile(text).map_err(|why| why.to_string())?)));
    examples.iter().map(example).collect()
}

/// What every genesis has. `keys` are encoded verifying keys.
fn genesis(
    validators: &[Validator],
    executors: impl Iterator<Item = [u8; 32]>,
    keys: Vec<Vec<u8>>,
    development: bool,
) -> Result<Value, String> {
    let authors = validators.iter().map(|keys| sr25519::Public::from(keys.aura));
    let programs = compiled(&tacit_programs::EXAMPLES, |text| {
        Ok(tacit_programs::compile(text)?.program().encode())
    })?;
    let joint_programs =
        compiled(&joint::EXAMPLES, |text| Ok(joint::compile(text)?.program().encode()))?;
    Ok(json!({
        "aura": { "authorities": Vec::from_iter(authors) },
        "zkVerifier": { "development": development, "keys": Vec::from_iter(keys.into_iter().map(Bytes)) },
        "executors": { "executors": Vec::from_iter(executors.map(sr25519::Public::from)) },
        "programs": { "programs": programs, "jointPrograms": joint_programs },
    }))
}
