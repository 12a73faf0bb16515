//! Runs each call that the policy allows, when its user has a turn.

use super::{connection::Connection, policy, users::Share};
use futures::{FutureExt, future::BoxFuture};
use jsonrpsee::{
    MethodResponse,
    server::middleware::rpc::{RpcService, RpcServiceT},
    types::{ErrorObjectOwned, Request, error::SERVER_IS_BUSY_CODE},
};
use std::sync::Arc;
use tokio::sync::{Semaphore, SemaphorePermit};

/// What a waiting call takes beside its parameters.
const KIB_PER_CALL: usize = 4;

/// Costly calls run one at a time, whoever sends them, so that they never take more than one core.
static COSTLY: Semaphore = Semaphore::const_new(1);

#[derive(Clone)]
pub struct Limiter {
    pub connection: Arc<Connection>,
    pub share: Arc<Share>,
}

impl Limiter {
    /// Checks `request`, and counts its memory against its user until the result is dropped.
    fn admit(&self, request: &Request<'_>) -> Result<SemaphorePermit<'_>, ErrorObjectOwned> {
        let params = request.params();
        let kib = u32::try_from(KIB_PER_CALL + params.len_bytes() / 1024).unwrap_or(u32::MAX);
        let memory = self.share.memory.try_acquire_many(kib).map_err(|_| {
            let why = "this user has too many calls waiting; wait for their answers";
            ErrorObjectOwned::owned(SERVER_IS_BUSY_CODE, why, None::<()>)
        })?;
        policy::check(request.method_name(), &params).map(|()| memory)
    }

    /// Waits for one of `turns`. A peer that does not read gets none, or its answers would pile up.
    async fn turn<'a>(&self, turns: &'a Semaphore) -> Option<SemaphorePermit<'a>> {
        let mut is_stalled = self.connection.is_stalled.subscribe();
        loop {
            let _ = is_stalled.wait_for(|is_stalled| !*is_stalled).await;
            let turn = turns.acquire().await.ok();
            if !*is_stalled.borrow() {
                return turn;
            }
        }
    }
}

impl tower::Layer<RpcService> for Limiter {
    type Service = Limited;

    fn layer(&self, methods: RpcService) -> Limited {
        Limited { limiter: self.clone(), methods }
    }
}

#[derive(Clone)]
pub struct Limited {
    limiter: Limiter,
    methods: RpcService,
}

impl<'a> RpcServiceT<'a> for Limited {
    type Future = BoxFuture<'a, MethodResponse>;

    fn call(&self, request: Request<'a>) -> Self::Future {
        let Self { limiter, methods } = self.clone();
        limiter.connection.place.touch();
        async move {
            let _memory = match limiter.admit(&request) {
                Ok(memory) => memory,
                Err(refusal) => return MethodResponse::error(request.id(), refusal),
            };
            let is_costly = policy::is_costly(request.method_name(), &request.params());
            let turns = match policy::is_submission(request.method_name()) {
                _ if is_costly => &limiter.share.costly,
                true => &limiter.share.submissions,
                false => &limiter.share.reads,
            };
            let _turn = limiter.turn(turns).await;
            let _core = if is_costly { COSTLY.acquire().await.ok() } else { None };
            let answer: BoxFuture<'a, MethodResponse> = methods.call(request).boxed();
            answer.await
        }
        .boxed()
    }
}
