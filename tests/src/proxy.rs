//! A node that relays a real one, and rewrites the answers of one runtime API method.

use codec::{Decode, Encode};
use jsonrpsee::{
    RpcModule,
    server::{Server, ServerHandle},
    types::ErrorObject,
};
use serde_json::{Value, json};
use std::sync::Arc;
use tacit_client::{Bytes, Client, Error};

const METHODS: [&str; 6] = [
    "author_submitExtrinsic",
    "chain_getBlockHash",
    "chain_getFinalizedHead",
    "chain_getHeader",
    "state_call",
    "system_health",
];
const SUBSCRIPTIONS: [[&str; 3]; 2] = [
    ["chain_subscribeNewHeads", "chain_newHead", "chain_unsubscribeNewHeads"],
    ["chain_subscribeFinalizedHeads", "chain_finalizedHead", "chain_unsubscribeFinalizedHeads"],
];

/// It serves what an executor needs. A wallet that believed it would fail on a missing method.
pub struct LyingNode {
    pub url: String,
    _server: ServerHandle,
}

impl LyingNode {
    pub async fn start<T: Encode + Decode>(
        honest: Client,
        api: &'static str,
        lie: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        let (mut module, lie) = (RpcModule::new(honest), Arc::new(lie));
        for method in METHODS {
            let lie = lie.clone();
            let relay = move |params: jsonrpsee::types::Params<'static>, honest: Arc<Client>, _| {
                let lie = lie.clone();
                async move {
                    let params = params.parse::<Option<Vec<Value>>>()?.unwrap_or_default();
                    let answer: Value =
                        honest.request(method, &params).await.map_err(|error| match error {
                            Error::Rpc { code, message } => {
                                ErrorObject::owned(code, message, None::<()>)
                            }
                            error => ErrorObject::owned(0, error.to_string(), None::<()>),
                        })?;
                    if params.first().is_none_or(|first| first != api) {
                        return Ok::<_, ErrorObject<'static>>(answer);
                    }
                    let mut value =
                        T::decode(&mut &serde_json::from_value::<Bytes>(answer).unwrap()[..])
                            .unwrap();
                    lie(&mut value);
                    Ok(json!(Bytes(value.encode())))
                }
            };
            module.register_async_method(method, relay).unwrap();
        }
        for [subscribe, notify, unsubscribe] in SUBSCRIPTIONS {
            module
                .register_subscription(subscribe, notify, unsubscribe, |_, pending, _, _| async {
                    pending.accept().await.unwrap().closed().await;
                })
                .unwrap();
        }
        let server = Server::builder().build("127.0.0.1:0").await.unwrap();
        Self {
            url: format!("ws://{}", server.local_addr().unwrap()),
            _server: server.start(module),
        }
    }
}
