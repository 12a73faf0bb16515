//! What the open lines add up to on each day.

use super::ListLine;
use chrono::NaiveDate;
use std::collections::{BTreeMap, HashSet};
use tacit_protocol::{Amount, AssetId};

/// How many lines are due in each asset on each day, and their sum.
pub type DaySums = BTreeMap<(AssetId, NaiveDate), (usize, Amount)>;

/// An ID is paid once, so a line that waits to replace another counts in its place.
pub fn day_sums<'a>(lines: impl Iterator<Item = &'a ListLine>, today: NaiveDate) -> DaySums {
    let mut lines = Vec::from_iter(lines.filter(|it| it.status.is_open()));
    lines.sort_by_key(|it| std::cmp::Reverse(it.list));
    let (mut seen, mut sums) = (HashSet::new(), DaySums::new());
    for line in lines.into_iter().filter(|it| seen.insert(it.id.significant())) {
        let sum =
            sums.entry((line.asset.id, line.due.map_or(today, |day| day.max(today)))).or_default();
        *sum = (sum.0 + 1, sum.1.saturating_add(line.amount));
    }
    sums
}
