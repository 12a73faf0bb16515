//! A node that relays a real one, and rewrites some of its answers.

use codec::{Decode, Encode};
use jsonrpsee::{
    RpcModule,
    server::{Server, ServerHandle},
    types::ErrorObject,
};
use serde_json::{Value, json};
use std::sync::mpsc::{self, Receiver};
use tacit_client::{Bytes, Client, Error};

const SUBMIT: &str = "author_submitExtrinsic";
const METHODS: [&str; 10] = [
    SUBMIT,
    "chain_getBlock",
    "chain_getBlockHash",
    "chain_getFinalizedHead",
    "chain_getHeader",
    "state_call",
    "state_getStorage",
    "state_getStorageHash",
    "system_accountNextIndex",
    "system_health",
];
const SUBSCRIPTIONS: [[&str; 3]; 2] = [
    ["chain_subscribeNewHeads", "chain_newHead", "chain_unsubscribeNewHeads"],
    ["chain_subscribeFinalizedHeads", "chain_finalizedHead", "chain_unsubscribeFinalizedHeads"],
];

type Answer = Result<Value, ErrorObject<'static>>;

fn lost_reply() -> ErrorObject<'static> {
    ErrorObject::owned(0, "the reply was lost", None::<()>)
}

/// It announces no blocks, so its clients poll.
pub struct LyingNode {
    pub url: String,
    _server: ServerHandle,
}

impl LyingNode {
    /// Applies `lie` to each answer of the method `api`.
    pub async fn start<T: Encode + Decode>(
        honest: Client,
        api: &'static str,
        lie: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        Self::relay(honest, move |_, params, answer| {
            if params.first().is_none_or(|first| first != api) {
                return Ok(answer);
            }
            let mut value =
                T::decode(&mut &serde_json::from_value::<Bytes>(answer).unwrap()[..]).unwrap();
            lie(&mut value);
            Ok(json!(Bytes(value.encode())))
        })
        .await
    }

    /// Passes each extrinsic on, and then reports an error.
    pub async fn losing_replies(honest: Client) -> Self {
        Self::relay(honest, |method, _, answer| match method {
            SUBMIT => Err(lost_reply()),
            _ => Ok(answer),
        })
        .await
    }

    /// Reports the same error, and hands each extrinsic to the test instead of the network.
    pub async fn withholding(honest: Client) -> (Self, Receiver<Bytes>) {
        let (sender, withheld) = mpsc::channel();
        let withhold = move |method: &str, params: &[Value]| {
            (method == SUBMIT).then(|| {
                sender.send(serde_json::from_value(params[0].clone()).unwrap()).unwrap();
                Err(lost_reply())
            })
        };
        (Self::serve(honest, withhold, |_, _, answer| Ok(answer)).await, withheld)
    }

    /// Has no state from before the block `first`.
    pub async fn pruned(honest: Client, first: u32) -> Self {
        let mut discarded = Vec::new();
        for number in 0..first {
            discarded.push(json!(Bytes(honest.at_final(number).await.unwrap().block.hash.into())));
        }
        Self::relay(honest, move |method, params, answer| {
            if method.starts_with("state_")
                && params.last().is_some_and(|at| discarded.contains(at))
            {
                return Err(ErrorObject::owned(4003, "State already discarded", None::<()>));
            }
            Ok(answer)
        })
        .await
    }

    async fn relay(
        honest: Client,
        rewrite: impl Fn(&str, &[Value], Value) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::serve(honest, |_, _| None, rewrite).await
    }

    /// The honest node never sees a request that `intercept` answers.
    async fn serve(
        honest: Client,
        intercept: impl Fn(&str, &[Value]) -> Option<Answer> + Send + Sync + 'static,
        rewrite: impl Fn(&str, &[Value], Value) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let mut module = RpcModule::new((honest, intercept, rewrite));
        for method in METHODS {
            let relayed =
                module.register_async_method(method, move |params, relay, _| async move {
                    let params = params.parse::<Option<Vec<Value>>>()?.unwrap_or_default();
                    let (honest, intercept, rewrite) = &*relay;
                    if let Some(answer) = intercept(method, &params) {
                        return answer;
                    }
                    match honest.request(method, &params).await {
                        Ok(answer) => rewrite(method, &params, answer),
                        Err(Error::Rpc { code, message }) => {
                            Err(ErrorObject::owned(code, message, None::<()>))
                        }
                        Err(error) => Err(ErrorObject::owned(0, error.to_string(), None::<()>)),
                    }
                });
            relayed.unwrap();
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
