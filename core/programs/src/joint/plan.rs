//! A joint program, compiled.

use super::{
    JointProgram,
    formula::{Binary, Exact, Formula, Formulas, RoleId},
};
use crate::Plan;
use std::collections::{BTreeMap, BTreeSet};
use tacit_ckks::compute::multiparty::Opening;
use tacit_protocol::{BoundedVec, Hash, Version, hash};

/// A single number is shared out evenly among this many slots, so that its encoding loses the least.
pub const SPREAD: usize = 4096;

/// A column of numbers in a party's table.
#[derive(Clone, Debug)]
pub struct NumberColumn {
    /// Its heading.
    pub name: String,
    /// The least value allowed.
    pub least: f64,
    /// The greatest.
    pub most: f64,
}

/// A column that puts each row in one of some groups.
#[derive(Clone, Debug)]
pub struct GroupColumn {
    /// Its heading.
    pub name: String,
    /// The groups, in the order that outputs give them.
    pub labels: Vec<String>,
}

/// What some of a run's parties are, and bring.
#[derive(Clone, Debug)]
pub struct Role {
    /// Its name.
    pub name: String,
    /// The fewest parties that have it, and the most.
    pub parties: [u32; 2],
    /// The most rows of each.
    pub max_rows: u32,
    /// The heading of the column that names each row's item.
    pub key: Option<String>,
    /// Whether its items are the catalogue.
    pub has_catalogue: bool,
    /// Its columns of groups.
    pub groups: Vec<GroupColumn>,
    /// Its columns of numbers.
    pub numbers: Vec<NumberColumn>,
}

impl Role {
    /// Whether only one party has it.
    pub fn is_single(&self) -> bool {
        self.parties[1] == 1
    }

    /// The headings of its texts: the key, then the groups.
    pub fn text_columns(&self) -> Vec<&str> {
        let groups = self.groups.iter().map(|column| &column.name);
        self.key.iter().chain(groups).map(String::as_str).collect()
    }

    /// The headings of its numbers.
    pub fn number_columns(&self) -> Vec<&str> {
        self.numbers.iter().map(|column| column.name.as_str()).collect()
    }

    /// All its headings.
    pub fn columns(&self) -> Vec<&str> {
        [self.text_columns(), self.number_columns()].concat()
    }
}

/// What the slots of a ciphertext stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slots {
    /// One number, in each of [`SPREAD`].
    Spread,
    /// This many groups.
    Groups(usize),
    /// The catalogue's items, which may take several ciphertexts.
    Items,
}

/// Where a value lies in the circuit's columns. Each other slot holds zero, and so opens nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub slots: Slots,
    /// A sum of items by group repeats those slots for each group, in ciphertexts of its own.
    pub layers: usize,
}

/// One of the circuit's inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JointInput {
    /// Each party with this role encrypts it, and they are added up. The first party sends a constant.
    pub role: Option<RoleId>,
    pub formula: Formula,
    /// Whether it is computed on the party's row for each item, and is zero without one.
    pub is_per_row: bool,
    pub layout: Layout,
}

/// One of the circuit's outputs, which is opened.
#[derive(Clone, Debug)]
pub(crate) struct OpenedValue {
    pub layout: Layout,
    pub opening: Opening,
    pub readers: Vec<RoleId>,
    /// How the program writes it.
    pub text: String,
    /// The roles that it comes from, each with the headings of the columns that it reads.
    pub sources: BTreeMap<RoleId, BTreeSet<String>>,
    /// An error up to this changes none of the digits that any output takes from it.
    pub welcome_error: f64,
}

/// One step of what a reader computes in the clear.
#[derive(Clone, Debug)]
pub(crate) enum AfterOpening {
    Constant(Exact),
    /// The opened value at this position.
    Opened(usize),
    /// Arithmetic on two earlier steps.
    Binary(Binary, usize, usize),
}

/// A result.
#[derive(Clone, Debug)]
pub struct JointOutput {
    /// Its name.
    pub name: String,
    /// Its expression, as the program writes it.
    pub text: String,
    /// The positions of the roles that read it.
    pub readers: Vec<u8>,
    /// The groups that it has a number for, if it is by group.
    pub labels: Option<Vec<String>>,
    /// Whether it has a number for each item of the catalogue.
    pub is_per_item: bool,
    /// The decimal places that it is rounded to.
    pub decimals: i8,
    /// Its greatest error, unless it is a ratio of opened values, whose error depends on them.
    pub error_bound: Option<f64>,
    /// Whether it holds a quotient that is computed before encryption.
    pub(crate) has_hidden_ratio: bool,
    /// The last one gives the output.
    pub(crate) steps: Vec<AfterOpening>,
}

impl JointOutput {
    /// The positions of the values that it opens.
    pub(crate) fn opened(&self) -> impl Iterator<Item = usize> {
        let position = |step: &AfterOpening| {
            if let AfterOpening::Opened(at) = step { Some(*at) } else { None }
        };
        BTreeSet::from_iter(self.steps.iter().filter_map(position)).into_iter()
    }

    /// What it is rounded to a multiple of.
    pub(crate) fn step(&self) -> f64 {
        libm::exp10(-f64::from(self.decimals))
    }

    /// Whether its readers learn the parts of a ratio, and not only the output.
    pub fn opens_parts(&self) -> bool {
        self.steps.len() > 1
    }
}

/// An output that one party owes another.
#[derive(Clone, Debug)]
pub struct Debt {
    /// The output's position.
    pub output: usize,
    /// The position of the role that owes it.
    pub payer: u8,
    /// That of the role that is owed it.
    pub payee: u8,
    /// The asset's name.
    pub asset: String,
}

/// A joint program that is well formed, and can afford its flood.
#[derive(Clone, Debug)]
pub struct JointPlan {
    /// Its text.
    pub text: String,
    /// Its roles.
    pub roles: Vec<Role>,
    /// Its results.
    pub outputs: Vec<JointOutput>,
    /// The one that is owed, if any is.
    pub debt: Option<Debt>,
    /// What executors evaluate.
    pub circuit: Plan,
    pub(crate) formulas: Formulas,
    pub(crate) inputs: Vec<JointInput>,
    pub(crate) opened: Vec<OpenedValue>,
}

impl JointPlan {
    /// The form that the chain stores.
    pub fn program(&self) -> JointProgram {
        let text = BoundedVec::truncate_from(self.text.clone().into_bytes());
        JointProgram { version: Version::V1, text, digest: self.digest() }
    }

    /// The hash by which a proposal names it.
    pub fn digest(&self) -> Hash {
        hash("tacit/joint-program/v1", &(&self.text, self.circuit.program().digest()))
    }

    /// The position of the role whose items are the catalogue.
    pub fn catalogue_role(&self) -> Option<u8> {
        self.roles.iter().zip(0..).find(|(role, _)| role.has_catalogue).map(|(_, at)| at)
    }

    /// Checks that parties with these `roles` can run it, and says why not.
    pub fn check_roles(&self, roles: &[u8]) -> Result<(), String> {
        if roles.iter().any(|&role| usize::from(role) >= self.roles.len()) {
            return Err("a party has a role that the program lacks".into());
        } else if roles.len() > super::MAX_PARTIES as usize {
            return Err(format!("a run has at most {} parties", super::MAX_PARTIES));
        }
        for (role @ Role { name, parties: [least, most], .. }, at) in self.roles.iter().zip(0..) {
            let count = roles.iter().filter(|&&role| role == at).count() as u32;
            if !(least..=most).contains(&&count) {
                return Err(format!(
                    "the role {name} takes {}, and has {count}",
                    role.party_count()
                ));
            }
        }
        Ok(())
    }
}

/// How the circuit's columns are cut into ciphertexts, for a catalogue of some size.
#[derive(Clone, Copy)]
pub(crate) struct Chunking {
    /// Slots in a ciphertext.
    pub slots: usize,
    pub items: usize,
}

impl Chunking {
    /// Ciphertexts in each layer.
    pub fn per_layer(self) -> usize {
        self.items.div_ceil(self.slots).max(1)
    }

    /// How many slots of each layer `layout` fills.
    pub fn filled(self, layout: Layout) -> usize {
        match layout.slots {
            Slots::Spread => SPREAD,
            Slots::Groups(count) => count,
            Slots::Items => self.items,
        }
    }

    /// The ciphertexts of each layer that hold anything of `layout`.
    pub fn layers(self, layout: Layout) -> impl Iterator<Item = std::ops::Range<usize>> {
        let count = self.filled(layout).div_ceil(self.slots);
        (0..layout.layers).map(move |layer| layer * self.per_layer()).map(move |at| at..at + count)
    }

    /// Ciphertexts in each of the circuit's columns.
    pub fn chunks(self, inputs: &[JointInput]) -> usize {
        let ends = inputs.iter().filter_map(|input| Some(self.layers(input.layout).last()?.end));
        ends.max().unwrap_or(1)
    }
}
