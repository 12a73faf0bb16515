//! Reading the events of a span of blocks, from an archive node.

use super::{Auditor, BlockSpan};
use crate::{Error, Progress, error::Result, evidence::archived};
use futures::{Stream, StreamExt, stream};
use tacit_client::{Event, Final};
use tacit_protocol::BlockNumber;

/// Blocks whose events are fetched at once.
const AT_ONCE: usize = 8;
const REPORT_EVERY: BlockNumber = 1000;

impl<'a> Auditor<'a> {
    /// The events of each block of `span`, all of which must be final `now`.
    pub(super) async fn scan(
        &self,
        now: &Final<'_>,
        span: BlockSpan,
    ) -> Result<impl Stream<Item = Result<(BlockNumber, Vec<Event>)>> + Unpin + use<'a>> {
        let (oldest, newest) = (span.first.min(span.last), span.first.max(span.last));
        if newest > now.block.number {
            return Err(Error::NotFinal(newest));
        }
        let Self { view, outbox } = *self;
        archived(&*view.chain, oldest).await?;
        let events = move |number: BlockNumber| async move {
            if number.is_multiple_of(REPORT_EVERY) {
                (outbox.observer)(Progress::Scanned(number, span.last));
            }
            Ok((number, view.chain.events(number).await?))
        };
        Ok(stream::iter(span.blocks()).map(events).buffered(AT_ONCE))
    }
}
