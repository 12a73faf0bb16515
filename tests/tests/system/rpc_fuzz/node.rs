//! Requests to a node. They go over a WebSocket, which subscriptions need, and over HTTP.

use super::mutants::{Port, TIMEOUT, mutate_params};
use codec::Encode;
use jsonrpsee::{
    core::{ClientError, client::ClientT},
    types::error::{INVALID_PARAMS_CODE, METHOD_NOT_FOUND_CODE},
    ws_client::WsClientBuilder,
};
use serde_json::{Value, json};
use tacit_client::Address;
use tacit_programs::RunId;
use tacit_tests::{items, text};

/// How the names of an operator's methods start. A member's node refuses them, and a mutant could make this one
/// dial a stranger.
const FOR_OPERATORS: [&str; 9] = [
    "author_insertKey",
    "author_removeExtrinsic",
    "author_rotateKeys",
    "offchain_",
    "state_getPairs",
    "state_traceBlock",
    "system_add",
    "system_remove",
    "system_reset",
];

/// What a chain holds, for requests to name.
pub struct Known {
    pub account: Address,
    pub run: RunId,
    /// A call of that account's, and the extrinsic that has made it.
    pub call: Vec<u8>,
    pub extrinsic: Vec<u8>,
}

fn prefixed(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

fn runtime_calls(Known { account, run, call, .. }: &Known) -> Vec<(&'static str, Vec<u8>)> {
    let (holding, first_cell) = ((account, 0u32), (account, 0u32, 0u8));
    vec![
        ("AccountNonceApi_account_nonce", account.encode()),
        ("ControlsApi_holders", (0u32, Some(account)).encode()),
        ("ControlsApi_key_set", (account, 0u32).encode()),
        ("CustodyApi_approvals", (account, call).encode()),
        ("GovernanceApi_call", 0u32.encode()),
        ("GovernanceApi_rehearse", (Some(account), call).encode()),
        ("LedgerApi_activity", (holding, 0u64).encode()),
        ("LedgerApi_cell", first_cell.encode()),
        ("LedgerApi_holding", holding.encode()),
        ("LedgerApi_pending_sum", (first_cell, 0u32).encode()),
        ("LedgerApi_work", 0u64.encode()),
        ("MembersApi_sponsorship", account.encode()),
        ("ProgramsApi_programs", Some("invoice").encode()),
        ("ProgramsApi_run", run.encode()),
    ]
}

/// Requests about the block `at`, which the subscription `follow` has pinned.
fn requests(known: &Known, at: &Value, follow: &Value) -> Vec<(&'static str, Value)> {
    let (key, child) = (prefixed(b":extrinsic_index"), prefixed(b":child_storage:default:a"));
    let (extrinsic, account) = (prefixed(&known.extrinsic), prefixed(&known.account.0));
    let (items, nonce) =
        (json!([{ "key": key, "type": "value" }]), "AccountNonceApi_account_nonce");
    vec![
        ("chainHead_v1_call", json!([follow, at, nonce, account])),
        ("chainHead_v1_header", json!([follow, at])),
        ("chainHead_v1_storage", json!([follow, at, items])),
        ("archive_v1_call", json!([at, nonce, account])),
        ("archive_v1_hashByHeight", json!([1])),
        ("archive_v1_storage", json!([at, items])),
        ("author_submitAndWatchExtrinsic", json!([extrinsic])),
        ("author_submitExtrinsic", json!([extrinsic])),
        ("chain_getBlockHash", json!([[1, 2]])),
        ("childstate_getKeysPaged", json!([child, key, 5, key, at])),
        ("childstate_getStorage", json!([child, key, at])),
        ("state_getChildReadProof", json!([child, [key], at])),
        ("state_getKeysPaged", json!([key, 5, key, at])),
        ("state_getReadProof", json!([[key], at])),
        ("state_getStorage", json!([key, at])),
        ("state_queryStorageAt", json!([[key], at])),
        ("state_subscribeStorage", json!([[key]])),
        ("system_accountNextIndex", json!([known.account])),
        ("transaction_v1_broadcast", json!([extrinsic])),
        ("transactionWatch_v1_submitAndWatch", json!([extrinsic])),
    ]
}

pub fn fuzz(url: &str, known: &Known) {
    let (runtime, port) = (tokio::runtime::Runtime::new().unwrap(), Port::at(url, String::new()));
    let builder = WsClientBuilder::default().request_timeout(TIMEOUT).max_response_size(u32::MAX);
    let socket = runtime.block_on(builder.build(url)).unwrap();
    // Each request gets a result or an error's code, and the socket stays open.
    let ask = |method: &str, params: &Value| -> Result<Value, i32> {
        let answer = runtime.block_on(socket.request::<Value, _>(method, items(params)));
        answer.map_err(|error| match error {
            ClientError::Call(refusal) => refusal.code(),
            other => panic!("{method} got no answer: {other}"),
        })
    };
    let fuzz = |method: &str, params: &Value| {
        let answer = ask(method, params);
        mutate_params(method, params, |params| _ = ask(method, params));
        port.mutate_message(method, params);
        answer
    };

    let follow = ask("chainHead_v1_follow", &json!([true])).unwrap();
    let at = ask("chain_getFinalizedHead", &json!([])).unwrap();
    let requests = requests(known, &at, &follow);
    for (method, params) in &requests {
        let is_unknown =
            matches!(fuzz(method, params), Err(INVALID_PARAMS_CODE | METHOD_NOT_FOUND_CODE));
        assert!(!is_unknown, "{method} does not take {params}");
    }
    for (function, arguments) in runtime_calls(known) {
        let with = |arguments: &Value| json!([function, arguments, at]);
        let arguments = json!(prefixed(&arguments));
        assert!(ask("state_call", &with(&arguments)).is_ok(), "{function}");
        mutate_params(function, &arguments, |arguments| _ = ask("state_call", &with(arguments)));
    }
    fuzz("state_call", &json!(["Core_version", "0x", at])).unwrap();

    // Most of the others take a block's hash, or nothing.
    let listed = ask("rpc_methods", &json!([])).unwrap();
    for method in items(&listed["methods"]).iter().map(text) {
        let is_done = requests.iter().any(|request| request.0 == method);
        if !is_done && !FOR_OPERATORS.iter().any(|start| method.starts_with(start)) {
            mutate_params(method, &json!([at]), |params| _ = ask(method, params));
        }
    }
}
