//! Telling a party, in plain words, what it will learn and what the others will.

use super::{GroupColumn, JointOutput, JointPlan, Role};
use std::collections::{BTreeMap, BTreeSet};

/// What no program can rule out. A party is told before it agrees to a run.
pub const CAUTIONS: [&str; 3] = [
    "A party that sends values outside their ranges, or tampers with its messages, can skew a result \
     and learn more than this says.",
    "An output can itself give an input away. Parties who compare their own figures with it learn \
     the part that the rest brought.",
    "Rounding hides little. A reader can see an output more exactly than its tolerance says.",
];

const LABELS_LISTED: usize = 8;

/// What a party with one role is told. Each entry is a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disclosure {
    /// What it brings.
    pub brings: String,
    /// What it learns.
    pub learns: Vec<String>,
    /// What others learn.
    pub others_learn: Vec<String>,
}

/// Such as "a, b and c".
pub fn listed(words: &[impl AsRef<str>]) -> String {
    match &Vec::from_iter(words.iter().map(AsRef::as_ref))[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        few => few.concat(),
    }
}

impl GroupColumn {
    pub(super) fn listed(&self) -> String {
        let quoted = Vec::from_iter(self.labels.iter().map(|label| format!("{label:?}")));
        match &quoted[..] {
            [first, .., last] if quoted.len() > LABELS_LISTED => {
                format!("the {} groups from {first} to {last}", quoted.len())
            }
            all => listed(all),
        }
    }
}

impl Role {
    /// Such as "one party" or "3 to 16 parties".
    pub fn party_count(&self) -> String {
        match self.parties {
            [1, 1] => "one party".into(),
            [least, most] if least == most => format!("{least} parties"),
            [least, most] => format!("{least} to {most} parties"),
        }
    }

    /// What follows the role's name in a sentence about its table.
    pub fn brings(&self) -> String {
        let (columns, rows) = (self.columns(), self.max_rows);
        let rows = if rows == 1 { "one row".into() } else { format!("up to {rows} rows") };
        match columns.len() {
            0 => "brings no table".into(),
            1 => format!("brings a table of {rows}, with the column {}", columns[0]),
            _ => format!("brings a table of {rows}, with the columns {}", listed(&columns)),
        }
    }

    fn with_article(&self) -> String {
        format!("{} {}", if self.is_single() { "the" } else { "each" }, self.name)
    }
}

fn sentence(words: String) -> String {
    let (first, rest) = words.split_at(1);
    format!("{}{rest}.", first.to_uppercase())
}

impl JointPlan {
    /// What follows "learns" for a reader of `output`.
    fn describe(&self, output: &JointOutput) -> String {
        let places = match &output.labels {
            Some(labels) => format!(" for each of {} groups", labels.len()),
            None if output.is_per_item => " for each item of the catalogue".into(),
            None => String::new(),
        };
        let ratio = if output.opens_parts() {
            let parts = Vec::from_iter(output.opened().map(|at| &self.opened[at].text));
            let all = if parts.len() == 2 { "both" } else { "all" };
            format!(". That ratio opens {all} of its parts, so {} are learnt too", listed(&parts))
        } else if output.has_hidden_ratio {
            ". Each division in it is done before encryption and opens neither of its parts, though a \
             reader who knows one part may learn the other".into()
        } else {
            String::new()
        };
        format!(
            "{}{places}, which is {} and comes from {}{ratio}",
            output.name,
            output.text,
            self.sources(output)
        )
    }

    /// Whose columns `output` reads. Its text can call them anything.
    fn sources(&self, output: &JointOutput) -> String {
        let mut all = BTreeMap::<_, BTreeSet<_>>::new();
        for (role, headings) in output.opened().flat_map(|at| &self.opened[at].sources) {
            all.entry(usize::from(*role)).or_default().extend(headings);
        }
        let of_role = |(&role, headings): (&usize, &BTreeSet<&String>)| {
            let what = if headings.is_empty() {
                "number of rows".into()
            } else {
                listed(&Vec::from_iter(headings))
            };
            let role = &self.roles[role];
            format!("{} {}'s {what}", if role.is_single() { "the" } else { "every" }, role.name)
        };
        let is_one_party = all.len() == 1 && all.keys().all(|&role| self.roles[role].is_single());
        let only = if is_one_party { " alone" } else { "" };
        Vec::from_iter(all.iter().map(of_role)).join(", and ") + only
    }

    /// What the parties with the role at `position` are told.
    pub fn disclosure(&self, position: u8) -> Disclosure {
        let role = &self.roles[usize::from(position)];
        let (mut learns, mut others_learn) = (Vec::new(), Vec::new());
        for output in &self.outputs {
            let is_reader = output.readers.contains(&position);
            if is_reader {
                learns.push(sentence(format!("you learn {}", self.describe(output))));
            }
            let other = |&at: &u8| match &self.roles[usize::from(at)] {
                other if at != position => Some(other.with_article()),
                own => (!own.is_single()).then(|| format!("each other {}", own.name)),
            };
            let others = Vec::from_iter(output.readers.iter().filter_map(other));
            if !others.is_empty() {
                let verb = if others.len() == 1 { "learns" } else { "learn" };
                let what = if is_reader {
                    format!("the same of {}", output.name)
                } else {
                    self.describe(output)
                };
                others_learn.push(sentence(format!("{} {verb} {what}", listed(&others))));
            }
        }
        if learns.is_empty() {
            learns.push("You learn no output.".into());
        }
        match self.roles.iter().find(|role| role.has_catalogue) {
            Some(Role { key: Some(key), .. }) if role.has_catalogue => others_learn.push(format!(
                "Your column {key} is the public catalogue, which every account on the network can read."
            )),
            Some(owner @ Role { key: Some(key), .. }) => {
                learns.push(format!("You learn the catalogue, which is the column {key} of {}.", owner.with_article()));
            }
            _ => {}
        }
        others_learn.push("Every node learns the program and who takes part. No node or executor learns an output.".into());
        Disclosure {
            brings: sentence(format!("{} {}", role.with_article(), role.brings())),
            learns,
            others_learn,
        }
    }

    /// A sentence on who owes what, if anyone does.
    pub fn debt_in_words(&self) -> Option<String> {
        let (debt, role) =
            (self.debt.as_ref()?, |at: u8| self.roles[usize::from(at)].with_article());
        let (output, asset) = (&self.outputs[debt.output].name, &debt.asset);
        Some(sentence(format!(
            "{} owes {output} to {}, in {asset}. No money moves until the payer says so",
            role(debt.payer),
            role(debt.payee)
        )))
    }
}
