//! The IDs of a file's lines. One that has none is known by what it pays, and not by its place or its
//! spelling, so a file that is sorted, mended or saved anew still names the same payments.
//!
//! Paid lines are recognised by these IDs for good, so their derivation never changes.

use crate::{Address, Error, IdempotencyKey, error::Result, resaving::normalized};
use std::collections::HashMap;
use tacit_banking::Line;
use tacit_protocol::{Amount, Hash, hash};

const BEFORE_RUN: char = '@';
/// The most characters in the name of a run, which is part of its lines' IDs.
const MAX_RUN: usize = 64;

const DERIVED: &str = "line";

#[derive(Default)]
pub struct Identities {
    /// The line of each ID that the file gives.
    given: HashMap<String, u32>,
    /// For each content, its first line, and how many without an ID have had it.
    seen: HashMap<Hash, (u32, u32)>,
}

/// A run's name, as it stands in its lines' IDs.
pub fn run_name(name: &str) -> Result<String> {
    let name = name.trim().to_lowercase();
    if !(1..=MAX_RUN).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(Error::Invalid(format!(
            "a run that pays a list again needs a name of up to {MAX_RUN} characters, such as 2027-01"
        )));
    }
    Ok(name)
}

/// The ID that a line which is known as `derived` has in the run of this `name`.
pub fn in_run(derived: IdempotencyKey, name: &str) -> IdempotencyKey {
    derived.followed_by(&format!("{BEFORE_RUN}{name}"))
}

pub fn is_derived(id: &IdempotencyKey) -> bool {
    id.as_str().strip_prefix(DERIVED).is_some_and(|rest| rest.starts_with('-'))
}

/// What tells a line from the others of its list, whatever the run; and the name of its run, if its ID shows one.
pub fn line_and_run(id: &IdempotencyKey) -> (&str, Option<&str>) {
    let parts = id.as_str().split_once(BEFORE_RUN).filter(|_| is_derived(id));
    parts.map_or((id.significant(), None), |(line, run)| (line, Some(run)))
}

impl Identities {
    /// The ID that a line gives, unless an earlier line has it.
    pub fn claim(&mut self, id: &str, line: u32) -> Result<IdempotencyKey> {
        let id: IdempotencyKey = id.parse()?;
        match *self.given.entry(id.significant().into()).or_insert(line) {
            first if first == line => Ok(id),
            first => Err(Error::Invalid(format!("line {first} has the ID {:?} too", id.as_str()))),
        }
    }

    /// The ID for `line` if it has none, and the first line that is the same, if another is.
    pub fn derive(
        &mut self,
        line: &Line,
        money: (Address, &str, Amount),
    ) -> (IdempotencyKey, Option<u32>) {
        let texts = [&line.reference, &line.memo, &line.end_to_end_id].map(|text| normalized(text));
        let content = hash("tacit/file-line/v1", &(money, texts));
        let is_repeat = self.seen.contains_key(&content);
        let (first, count) = self.seen.entry(content).or_insert((line.line, 0));
        let id = IdempotencyKey::derived(DERIVED, &(content, *count));
        *count += u32::from(line.id.is_none());
        (id, is_repeat.then_some(*first))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(run: Option<&str>, lines: &[(Amount, &str, &str)]) -> Vec<(String, Option<u32>)> {
        let mut identities = Identities::default();
        let derive = |(&(amount, reference, memo), line): (&(Amount, &str, &str), u32)| {
            let (reference, memo) = (reference.into(), memo.into());
            let line = Line { line, reference, memo, ..Line::default() };
            let (id, twin) = identities.derive(&line, ([1; 32].into(), "EUR", amount));
            let id = run.map_or(id.clone(), |name| in_run(id, &run_name(name).unwrap()));
            (id.as_str().into(), twin)
        };
        lines.iter().zip(1..).map(derive).collect()
    }

    #[test]
    fn an_id_is_pinned_and_outlives_sorting_and_saving_anew() {
        let clean = ids(None, &[(100, "00417", "Café \u{2013} May"), (200, "", "")]);
        let saved = ids(None, &[(200, "", ""), (100, "417", " CAFE\u{301} - may")]);
        assert_eq!([&clean[0], &clean[1]], [&saved[1], &saved[0]]);
        assert_eq!(clean[0].0, "line-f8444e43ddf8bc7c2913a882");
    }

    #[test]
    fn a_twin_another_text_and_another_run_are_other_payments() {
        let lines = [
            (100, "a", "一月"),
            (100, "a", "一月"),
            (100, "a", "二月"),
            (100, "b", "一月"),
            (101, "a", "一月"),
        ];
        let all = [None, Some("2027-01"), Some("2027-02")].map(|run| ids(run, &lines)).concat();
        assert_eq!(
            std::collections::BTreeSet::from_iter(all.iter().map(|it| &it.0)).len(),
            all.len()
        );
        assert!(all[..5].iter().map(|it| it.1).eq([None, Some(1), None, None, None]));
    }

    #[test]
    fn an_id_tells_its_run() {
        let [plain, named] =
            [None, Some(" May@HQ")].map(|run| ids(run, &[(1, "", "")]).remove(0).0);
        assert_eq!(line_and_run(&named.parse().unwrap()), (&*plain, Some("may@hq")));
        for name in [" ", "a\nb", &"a".repeat(MAX_RUN + 1)] {
            assert!(run_name(name).is_err());
        }
    }

    #[test]
    fn a_numeric_id_is_the_same_without_its_leading_zeros() {
        let mut identities = Identities::default();
        let ids = ["00417", "0A", "00"].map(|id| identities.claim(id, 1).unwrap());
        assert_eq!(ids.each_ref().map(IdempotencyKey::significant), ["417", "0A", "0"]);
        assert_eq!(ids[0].as_str(), "00417");
        assert!(identities.claim("417", 2).is_err());
    }
}
