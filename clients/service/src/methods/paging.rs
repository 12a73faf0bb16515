//! Paging by position.

use crate::failure::{Failure, Result};

const DEFAULT_PAGE: usize = 100;
const MAX_PAGE: usize = 1000;

/// Those of `items` that a call's `offset` and `limit` ask for.
pub fn page<T>(
    items: impl Iterator<Item = T>,
    offset: Option<usize>,
    limit: Option<usize>,
) -> Result<impl Iterator<Item = T>> {
    let limit = Some(limit.unwrap_or(DEFAULT_PAGE)).filter(|limit| *limit <= MAX_PAGE);
    let limit = limit.ok_or_else(|| Failure::input(format_args!("a limit is 0 to {MAX_PAGE}")))?;
    Ok(items.skip(offset.unwrap_or(0)).take(limit))
}
