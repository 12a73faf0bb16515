//! Turns functions into JSON-RPC methods.

use crate::{
    failure::{Failure, Result},
    gate::Caller,
    session::Session,
};
use jsonrpsee::{RpcModule, core::RpcResult};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::{RawValue, to_raw_value};
use std::sync::Arc;
use tacit_wallet::Error;
use tokio::{runtime::Handle, sync::watch};

/// What a method has beside its parameters.
#[derive(Clone)]
pub struct Call {
    pub session: Arc<Session>,
    pub caller: Caller,
    /// Closes when the service stops.
    ended: watch::Receiver<()>,
}

/// The parameters of a method that has none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

impl Call {
    /// Runs `work` on this thread, until it ends or the service does.
    fn block_on<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut ended = self.ended.clone();
        Handle::current().block_on(async {
            tokio::select! {
                outcome = work => outcome,
                _ = ended.changed() => Err(Error::Client(tacit_client::Error::Unreachable("the service is stopping".into())).into()),
            }
        })
    }

    /// Runs `work` beyond the end of this call.
    pub fn detach(&self, work: impl AsyncFnOnce() + Send + 'static) {
        let call = self.clone();
        tokio::task::spawn_blocking(move || {
            call.block_on(async {
                work().await;
                Ok(())
            })
        });
    }
}

pub struct Registry {
    module: RpcModule<()>,
    session: Arc<Session>,
    ended: watch::Receiver<()>,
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

impl Registry {
    pub fn new(session: Arc<Session>, ended: watch::Receiver<()>) -> Self {
        Self { module: RpcModule::new(()), session, ended }
    }

    /// Each call has a thread of its own: the journal blocks, and a payment must go on if its caller hangs up.
    pub fn add<P: DeserializeOwned, R: Serialize>(
        &mut self,
        name: &'static str,
        method: impl AsyncFn(&Call, P) -> Result<R> + Clone + Send + Sync + 'static,
    ) {
        let (session, ended) = (self.session.clone(), self.ended.clone());
        let added = self.module.register_blocking_method(
            name,
            move |params, _, extensions| -> RpcResult<Box<RawValue>> {
                let caller = extensions.get::<Caller>().cloned();
                let caller =
                    caller.ok_or_else(|| Failure::Forbidden("the caller is unknown".into()))?;
                let call = Call { session: session.clone(), caller, ended: ended.clone() };
                let outcome = call.block_on(method(&call, parse(params.as_str(), &call.caller)?));
                let answer = outcome.inspect_err(|failure| session.note(failure))?;
                Ok(to_raw_value(&answer).expect("an answer is plain data"))
            },
        );
        added.expect("each method has a name of its own");
    }

    pub fn finish(self) -> RpcModule<()> {
        self.module
    }
}
