//! Which calls the server refuses, because they do more than read or because their work has no bound.

use jsonrpsee::types::{ErrorObjectOwned, Params, error::INVALID_PARAMS_CODE};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

/// Twice what a wallet asks for at once.
const MAX_KEYS: usize = 2048;
/// Room for as many block numbers.
const MAX_NUMBERS_BYTES: usize = 16 * MAX_KEYS;

/// The runtime's APIs whose every function only reads. The others build blocks, make keys or validate
/// calls, and validating a call can count a false proof against the member that sponsors its sender.
const READING_APIS: &[&str] = &[
    "AccountNonceApi",
    "AuraApi",
    "ControlsApi",
    "CustodyApi",
    "EvidenceApi",
    "GovernanceApi",
    "LedgerApi",
    "MembersApi",
    "Metadata",
    "ProgramsApi",
    "ValidatorsApi",
    "VerifierApi",
];
const READING_FUNCTIONS: &[&str] =
    &["Core_version", "GrandpaApi_current_set_id", "GrandpaApi_grandpa_authorities"];

const COSTLY_FUNCTIONS: &[&str] =
    &["EvidenceApi_claims", "GovernanceApi_rehearse", "VerifierApi_cross_check"];
/// The largest settlement, in hex. Only an upgrade is longer.
const ORDINARY_BYTES: usize = 2 << 20;

/// A list of which only the length is kept.
type List = Vec<IgnoredAny>;

/// The parameters that are checked, where a call gives them by name.
#[derive(Deserialize)]
struct Named {
    name: Option<String>,
    function: Option<String>,
    keys: Option<List>,
    items: Option<List>,
}

pub fn is_submission(method: &str) -> bool {
    method.starts_with("author_submit") || method == "transactionWatch_v1_submitAndWatch"
}

/// The function of the runtime that a call is to run, if it runs one.
fn function(method: &str, params: &Params<'_>) -> Result<Option<String>, ErrorObjectOwned> {
    let named = match method {
        "state_call" | "state_callAt" => parameter(params, 0, |it| it.name),
        "archive_v1_call" => parameter(params, 1, |it| it.function),
        "chainHead_v1_call" => parameter(params, 2, |it| it.function),
        _ => return Ok(None),
    };
    named.map(|name| Some(name.unwrap_or_default()))
}

/// Whether a call's sender can make it take as long as a block, with no quota to answer to.
pub fn is_costly(method: &str, params: &Params<'_>) -> bool {
    let function = function(method, params).ok().flatten().unwrap_or_default();
    params.len_bytes() > ORDINARY_BYTES || COSTLY_FUNCTIONS.contains(&function.as_str())
}

pub fn check(method: &str, params: &Params<'_>) -> Result<(), ErrorObjectOwned> {
    if let Some(function) = function(method, params)? {
        return only_reads(&function);
    }
    match method {
        "state_getReadProof"
        | "state_queryStorage"
        | "state_queryStorageAt"
        | "state_subscribeStorage" => is_short(parameter(params, 0, |it| it.keys)?),
        "state_getChildReadProof" | "childstate_getStorageEntries" => {
            is_short(parameter(params, 1, |it| it.keys)?)
        }
        "archive_v1_storage" => is_short(parameter(params, 1, |it| it.items)?),
        "chainHead_v1_storage" => is_short(parameter(params, 2, |it| it.items)?),
        "chain_getBlockHash" | "chain_getHead" if params.len_bytes() > MAX_NUMBERS_BYTES => {
            Err(refusal(format!("ask for at most {MAX_KEYS} blocks at once")))
        }
        "state_getKeys" | "childstate_getKeys" | "archive_v1_storageDiff" => {
            Err(refusal(format!("{method} can read the whole state; use state_getKeysPaged")))
        }
        _ => Ok(()),
    }
}

/// Reads one parameter with the parsers that the method itself uses, so that both see the same value.
fn parameter<T: DeserializeOwned>(
    params: &Params<'_>,
    position: usize,
    by_name: fn(Named) -> Option<T>,
) -> Result<Option<T>, ErrorObjectOwned> {
    if params.is_object() {
        return params.parse::<Named>().map(by_name);
    }
    let mut sequence = params.sequence();
    for _ in 0..position {
        sequence.next::<IgnoredAny>()?;
    }
    sequence.optional_next()
}

fn only_reads(function: &str) -> Result<(), ErrorObjectOwned> {
    let api = function.split_once('_').map_or("", |(api, _)| api);
    match READING_APIS.contains(&api) || READING_FUNCTIONS.contains(&function) {
        true => Ok(()),
        false => Err(refusal("this node runs only the runtime's functions that read".into())),
    }
}

fn is_short(keys: Option<List>) -> Result<(), ErrorObjectOwned> {
    match keys.is_some_and(|keys| keys.len() > MAX_KEYS) {
        true => Err(refusal(format!("ask for at most {MAX_KEYS} keys at once"))),
        false => Ok(()),
    }
}

fn refusal(why: String) -> ErrorObjectOwned {
    ErrorObjectOwned::owned(INVALID_PARAMS_CODE, why, None::<()>)
}
