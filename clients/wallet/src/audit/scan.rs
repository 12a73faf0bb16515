//! Reading the events of a range of blocks, from an archive node.

use super::Auditor;
use crate::{Error, Progress, error::Result, evidence::archived, keyring::Keyring};
use futures::{Stream, StreamExt, stream};
use tacit_client::{Event, Final};
use tacit_protocol::BlockNumber;

/// Blocks whose events are fetched at once.
const AT_ONCE: usize = 8;
const REPORT_EVERY: BlockNumber = 1000;

impl<'a> Auditor<'a> {
    /// The events of the blocks `from` to `to`, which default to the first tenure's first block and to `now`.
    pub(super) async fn scan(
        &self,
        now: &Final<'_>,
        keyring: &Keyring,
        from: Option<BlockNumber>,
        to: Option<BlockNumber>,
    ) -> Result<impl Stream<Item = Result<(BlockNumber, Vec<Event>)>> + Unpin + use<'a>> {
        let first = from.unwrap_or(keyring.0[0].0.since.block).max(1);
        let last = to.unwrap_or(now.block.number);
        if last > now.block.number {
            return Err(Error::NotFinal(last));
        }
        if first > last {
            return Err(Error::Invalid(format!(
                "the first block, {first}, is after the last, {last}"
            )));
        }
        let Self { view, outbox } = *self;
        archived(&*view.chain, first).await?;
        let events = move |number: BlockNumber| async move {
            if number.is_multiple_of(REPORT_EVERY) {
                (outbox.observer)(Progress::Scanned(number, last));
            }
            Ok((number, view.chain.events(number).await?))
        };
        Ok(stream::iter(first..=last).map(events).buffered(AT_ONCE))
    }
}
