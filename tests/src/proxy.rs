//! A node that relays a real one, and rewrites some of its answers.

use codec::{Decode, Encode};
use jsonrpsee::{
    RpcModule, SubscriptionMessage,
    server::{Server, ServerHandle},
    types::ErrorObject,
};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{self, Receiver},
    },
    time::Duration,
};
use tacit_client::{Bytes, Client, Error};

pub const SUBMIT: &str = "author_submitExtrinsic";
const METHODS: [&str; 16] = [
    SUBMIT,
    "chain_getBlock",
    "chain_getBlockHash",
    "chain_getFinalizedHead",
    "chain_getHeader",
    "finality_genesis",
    "finality_headers",
    "finality_next",
    "finality_proof",
    "state_call",
    "state_getKeysPaged",
    "state_getMetadata",
    "state_getReadProof",
    "state_getRuntimeVersion",
    "system_accountNextIndex",
    "system_health",
];
const SUBSCRIPTIONS: [[&str; 3]; 2] = [
    ["chain_subscribeNewHeads", "chain_newHead", "chain_unsubscribeNewHeads"],
    ["chain_subscribeFinalizedHeads", "chain_finalizedHead", "chain_unsubscribeFinalizedHeads"],
];
const ANNOUNCE_EVERY: Duration = Duration::from_millis(400);

pub type Answer = Result<Value, ErrorObject<'static>>;
/// Each method that a node was asked, and whether it altered any answer to it.
pub type Asked = BTreeMap<&'static str, bool>;

type Intercept = Box<dyn Fn(&str, &mut [Value]) -> Option<Answer> + Send + Sync>;
type Rewrite = Box<dyn Fn(&str, &[Value], Value) -> Answer + Send + Sync>;

/// A node's error.
pub fn rpc_error(code: i32, message: &str) -> Answer {
    Err(ErrorObject::owned(code, message, None::<()>))
}

fn lost_reply() -> Answer {
    rpc_error(0, "the reply was lost")
}

/// How a node's answers differ from the truth. By default they do not.
#[derive(Default)]
pub struct Lie {
    intercepts: Vec<Intercept>,
    rewrites: Vec<Rewrite>,
}

impl Lie {
    /// The honest node never sees a request that `intercept` answers, and sees others as it leaves them.
    pub fn intercept(
        intercept: impl Fn(&str, &mut [Value]) -> Option<Answer> + Send + Sync + 'static,
    ) -> Self {
        Self { intercepts: vec![Box::new(intercept)], rewrites: Vec::new() }
    }

    /// Passes the honest node's answers through `rewrite`, each with the request as the client made it.
    pub fn rewrite(
        rewrite: impl Fn(&str, &[Value], Value) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self { intercepts: Vec::new(), rewrites: vec![Box::new(rewrite)] }
    }

    /// Applies `alter` to each answer of `method`.
    pub fn alter(method: &'static str, alter: impl Fn(&mut Value) + Send + Sync + 'static) -> Self {
        Self::rewrite(move |asked, _, mut answer| {
            if asked == method {
                alter(&mut answer);
            }
            Ok(answer)
        })
    }

    /// Keeps showing the block that is the last final one now.
    pub async fn stuck(honest: &Client) -> Self {
        let proof: Value = honest.request("finality_proof", &[json!(0)]).await.unwrap();
        Self::alter("finality_proof", move |answer| answer.clone_from(&proof))
    }

    /// Has no state from before the block `first`.
    pub async fn pruned(honest: &Client, first: u32) -> Self {
        let mut discarded = Vec::new();
        for number in 0..first {
            discarded.push(json!(Bytes(honest.at_final(number).await.unwrap().block.hash.into())));
        }
        Self::intercept(move |method, params| {
            let is_old = params.last().is_some_and(|at| discarded.contains(at));
            (method.starts_with("state_") && is_old)
                .then(|| rpc_error(4003, "State already discarded"))
        })
    }

    /// Says that it accepts each extrinsic, and drops it. From the first one on, it makes the interceptions of `then`.
    pub fn dropping_calls(then: Self) -> Self {
        let (Self { intercepts, rewrites }, has_dropped) = (then, AtomicBool::new(false));
        let dropping = Self::intercept(move |method, params| {
            if method == SUBMIT {
                has_dropped.store(true, SeqCst);
                Some(Ok(json!(Bytes(vec![0; 32]))))
            } else if has_dropped.load(SeqCst) {
                intercepts.iter().find_map(|intercept| intercept(method, params))
            } else {
                None
            }
        });
        Self { rewrites, ..dropping }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.intercepts.extend(other.intercepts);
        self.rewrites.extend(other.rewrites);
        self
    }

    /// The answer to a request, and whether it is altered.
    async fn answer(&self, honest: &Client, method: &str, params: &[Value]) -> (Answer, bool) {
        let mut relayed = params.to_vec();
        if let Some(answer) = self.intercepts.iter().find_map(|it| it(method, &mut relayed)) {
            return (answer, true);
        }
        let truth: Value = match honest.request(method, &relayed).await {
            Ok(truth) => truth,
            Err(Error::Rpc { code, message }) => return (rpc_error(code, &message), false),
            Err(error) => return (rpc_error(0, &error.to_string()), false),
        };
        let answer =
            self.rewrites.iter().try_fold(truth.clone(), |answer, it| it(method, params, answer));
        let is_altered = answer.as_ref().ok() != Some(&truth);
        (answer, is_altered)
    }
}

/// Unless it is started with [`Self::announcing`], it announces no blocks, so its clients poll.
pub struct LyingNode {
    pub url: String,
    asked: Arc<Mutex<Asked>>,
    _server: ServerHandle,
}

impl LyingNode {
    /// Applies `lie` to each answer of the runtime API's method `api`.
    pub async fn start<T: Encode + Decode>(
        honest: Client,
        api: &'static str,
        lie: impl Fn(&mut T) + Send + Sync + 'static,
    ) -> Self {
        let lie = Lie::rewrite(move |_, params, answer| {
            if params.first().is_none_or(|first| first != api) {
                return Ok(answer);
            }
            let mut value =
                T::decode(&mut &serde_json::from_value::<Bytes>(answer).unwrap()[..]).unwrap();
            lie(&mut value);
            Ok(json!(Bytes(value.encode())))
        });
        Self::telling(honest, lie).await
    }

    /// Passes each extrinsic on, and then reports an error.
    pub async fn losing_replies(honest: Client) -> Self {
        let lie = Lie::rewrite(|method, _, answer| match method {
            SUBMIT => lost_reply(),
            _ => Ok(answer),
        });
        Self::telling(honest, lie).await
    }

    /// Reports the same error, and hands each extrinsic to the test instead of the network.
    pub async fn withholding(honest: Client) -> (Self, Receiver<Bytes>) {
        let (sender, withheld) = mpsc::channel();
        let withhold = Lie::intercept(move |method, params| {
            (method == SUBMIT).then(|| {
                sender.send(serde_json::from_value(params[0].clone()).unwrap()).unwrap();
                lost_reply()
            })
        });
        (Self::telling(honest, withhold).await, withheld)
    }

    /// Has no state from before the block `first`.
    pub async fn pruned(honest: Client, first: u32) -> Self {
        let lie = Lie::pruned(&honest, first).await;
        Self::telling(honest, lie).await
    }

    pub async fn telling(honest: Client, lie: Lie) -> Self {
        Self::serve(honest, lie, false).await
    }

    /// The same, and it keeps announcing blocks that do not exist.
    pub async fn announcing(honest: Client, lie: Lie) -> Self {
        Self::serve(honest, lie, true).await
    }

    pub fn asked(&self) -> Asked {
        self.asked.lock().unwrap().clone()
    }

    async fn serve(honest: Client, lie: Lie, announces: bool) -> Self {
        let asked = Arc::<Mutex<Asked>>::default();
        let mut module = RpcModule::new((honest, lie, asked.clone()));
        for method in METHODS {
            let relayed =
                module.register_async_method(method, move |params, relay, _| async move {
                    let params = params.parse::<Option<Vec<Value>>>()?.unwrap_or_default();
                    let (honest, lie, asked) = &*relay;
                    let (answer, is_altered) = lie.answer(honest, method, &params).await;
                    *asked.lock().unwrap().entry(method).or_default() |= is_altered;
                    answer
                });
            relayed.unwrap();
        }
        for [subscribe, notify, unsubscribe] in SUBSCRIPTIONS {
            let served = module.register_subscription(
                subscribe,
                notify,
                unsubscribe,
                move |_, pending, _, _| async move {
                    let Ok(sink) = pending.accept().await else { return };
                    let head = SubscriptionMessage::from_json(&json!({ "number": "0xffffffff" }));
                    let head = head.unwrap();
                    while announces && sink.send(head.clone()).await.is_ok() {
                        tokio::time::sleep(ANNOUNCE_EVERY).await;
                    }
                    sink.closed().await;
                },
            );
            served.unwrap();
        }
        let server = Server::builder().build("127.0.0.1:0").await.unwrap();
        Self {
            url: format!("ws://{}", server.local_addr().unwrap()),
            asked,
            _server: server.start(module),
        }
    }
}
