//! Stopping when the process is told to.

use crate::failure::Failure;
use tokio::signal::unix::{SignalKind, signal};

/// Runs `work` until it ends or the process is told to stop. `None` in the second case.
pub async fn until_stopped<T>(
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<Option<T>, Failure> {
    let listen = |kind| signal(kind).map_err(Failure::fault);
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let (mut hangup, mut quit) = (listen(SignalKind::hangup())?, listen(SignalKind::quit())?);
    tokio::select! {
        outcome = work => outcome.map(Some),
        _ = interrupt.recv() => Ok(None),
        _ = terminate.recv() => Ok(None),
        _ = hangup.recv() => Ok(None),
        _ = quit.recv() => Ok(None),
    }
}
