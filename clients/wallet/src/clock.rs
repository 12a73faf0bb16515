//! Time, as a wallet reads it and waits for it.

use async_trait::async_trait;
use futures::future::{Either, select};
use std::{
    pin::pin,
    time::{Duration, Instant, UNIX_EPOCH},
};

/// A wallet's clock.
#[async_trait]
pub trait Clock: Send + Sync + 'static {
    /// Milliseconds since 1970. Someone may set them back.
    fn now(&self) -> u64;

    /// The time since some fixed moment, which never falls.
    fn elapsed(&self) -> Duration;

    /// Returns after `time`.
    async fn sleep(&self, time: Duration);
}

impl dyn Clock {
    /// The result of `work`, unless that takes longer than `time`.
    pub(crate) async fn within<T>(
        &self,
        time: Duration,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        match select(pin!(work), self.sleep(time)).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }
}

/// This machine's clock.
pub struct SystemClock(Instant);

impl Default for SystemClock {
    fn default() -> Self {
        Self(Instant::now())
    }
}

#[async_trait]
impl Clock for SystemClock {
    fn now(&self) -> u64 {
        UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
    }

    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    async fn sleep(&self, time: Duration) {
        tokio::time::sleep(time).await;
    }
}
