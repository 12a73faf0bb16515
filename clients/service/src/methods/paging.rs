//! Paging, from a cursor or by position.

use crate::failure::{Failure, Result};

const DEFAULT_PAGE: usize = 100;
const DEFAULT_CURSOR_PAGE: usize = 50;
pub const MAX_PAGE: usize = 1000;

/// How many items a page after a cursor has, for a call's `limit`. An empty one would not move the cursor.
pub fn page_size(limit: Option<usize>) -> Result<usize> {
    let limit = Some(limit.unwrap_or(DEFAULT_CURSOR_PAGE)).filter(|it| (1..=MAX_PAGE).contains(it));
    limit.ok_or_else(|| Failure::input(format_args!("a limit is 1 to {MAX_PAGE}")))
}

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
