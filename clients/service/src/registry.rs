//! Turns functions into JSON-RPC methods.

use crate::{
    authentication::Caller,
    failure::{Failure, Result},
    session::Session,
};
use jsonrpsee::{RpcModule, core::RpcResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::{RawValue, to_raw_value};
use std::sync::Arc;
use tacit_wallet::Error;
use tokio::{runtime::Handle, sync::watch};
use ts_rs::TS;

/// What a method has beside its parameters.
#[derive(Clone)]
pub struct Call {
    pub session: Arc<Session>,
    pub caller: Caller,
    /// The service stops only once each of these is dropped.
    pub is_stopping: watch::Receiver<bool>,
}

/// The parameters of a method that has none.
#[derive(Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(type = "Record<string, never>")]
#[schemars(description = "")]
pub struct Nothing {}

/// Runs `work` on this thread, until it ends or the service does.
fn block_on<T>(
    mut is_stopping: watch::Receiver<bool>,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let stopped = || tacit_client::Error::Unreachable("the service is stopping".into());
    Handle::current().block_on(async {
        tokio::select! {
            // First, because `work` would panic on a timer of a runtime that has shut down.
            biased;
            _ = is_stopping.wait_for(|it| *it) => Err(Error::Client(stopped()).into()),
            outcome = work => outcome,
        }
    })
}

/// The same, on a thread of its own.
pub fn detach(is_stopping: watch::Receiver<bool>, work: impl AsyncFnOnce() + Send + 'static) {
    tokio::task::spawn_blocking(move || {
        block_on(is_stopping, async {
            work().await;
            Ok(())
        })
    });
}

impl Call {
    /// Runs `work` beyond the end of this call.
    pub fn detach(&self, work: impl AsyncFnOnce() + Send + 'static) {
        detach(self.is_stopping.clone(), work);
    }
}

/// What collects the methods. The server is one, and the generator of the web wallet's types is the
/// other, so no method can be served without being in those types.
pub trait Registry {
    fn add<P: DeserializeOwned + TS + 'static, R: Serialize + TS + 'static>(
        &mut self,
        name: &'static str,
        method: impl AsyncFn(&Call, P) -> Result<R> + Clone + Send + Sync + 'static,
    );
}

/// What collects the public methods. The OpenRPC document is one more, so their types need schemas too.
pub trait PublicRegistry {
    fn add<
        P: DeserializeOwned + TS + JsonSchema + 'static,
        R: Serialize + TS + JsonSchema + 'static,
    >(
        &mut self,
        name: &'static str,
        method: impl AsyncFn(&Call, P) -> Result<R> + Clone + Send + Sync + 'static,
    ) -> &mut Self;

    /// Says what the last method does. The default is the first sentence of the comment on its parameters' type.
    fn summary(&mut self, _summary: &'static str) {}
}

impl<T: Registry> PublicRegistry for T {
    fn add<
        P: DeserializeOwned + TS + JsonSchema + 'static,
        R: Serialize + TS + JsonSchema + 'static,
    >(
        &mut self,
        name: &'static str,
        method: impl AsyncFn(&Call, P) -> Result<R> + Clone + Send + Sync + 'static,
    ) -> &mut Self {
        Registry::add::<P, R>(self, name, method);
        self
    }
}

pub struct RpcMethods {
    module: RpcModule<()>,
    session: Arc<Session>,
    is_stopping: watch::Sender<bool>,
}

/// Serde's message can quote a value, and the page's may be secrets.
fn parse<P: DeserializeOwned>(text: Option<&str>, caller: &Caller) -> Result<P> {
    let text = text.filter(|text| !matches!(text.trim(), "[]" | "null")).unwrap_or("{}");
    if !text.trim_start().starts_with('{') {
        return Err(Failure::input("give the parameters by name, in an object"));
    }
    serde_json::from_str(text).map_err(|why| match caller {
        Caller::Page => Failure::input("the parameters are malformed"),
        Caller::Program(_) => Failure::input(format_args!("bad parameters: {why}")),
    })
}

impl RpcMethods {
    pub fn new(session: Arc<Session>, is_stopping: watch::Sender<bool>) -> Self {
        Self { module: RpcModule::new(()), session, is_stopping }
    }

    /// Adds `rpc.discover`, which answers with `document`.
    pub fn finish(mut self, document: Box<RawValue>) -> RpcModule<()> {
        let discover = self
            .module
            .register_method("rpc.discover", move |_, _, _| RpcResult::Ok(document.clone()));
        discover.expect("each method has a name of its own");
        self.module
    }
}

impl Registry for RpcMethods {
    /// Each call has a thread of its own: the journal blocks, and a payment must go on if its caller hangs up.
    fn add<P: DeserializeOwned + TS + 'static, R: Serialize + TS + 'static>(
        &mut self,
        name: &'static str,
        method: impl AsyncFn(&Call, P) -> Result<R> + Clone + Send + Sync + 'static,
    ) {
        let (session, is_stopping) = (self.session.clone(), self.is_stopping.clone());
        let added = self.module.register_blocking_method(
            name,
            move |params, _, extensions| -> RpcResult<Box<RawValue>> {
                let caller = extensions.get::<Caller>().cloned();
                let caller =
                    caller.ok_or_else(|| Failure::Forbidden("the caller is unknown".into()))?;
                let call =
                    Call { session: session.clone(), caller, is_stopping: is_stopping.subscribe() };
                let work = method(&call, parse(params.as_str(), &call.caller)?);
                let outcome = block_on(call.is_stopping.clone(), work);
                let answer = outcome.inspect_err(|failure| session.disconnect_after(failure))?;
                Ok(to_raw_value(&answer).expect("an answer is plain data"))
            },
        );
        added.expect("each method has a name of its own");
    }
}
