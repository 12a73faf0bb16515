//! Joint programs: several parties bring the inputs, nobody holds the key, and only the outputs are opened.
//!
//! A program's text [`compile`]s to a [`JointPlan`], which has three stages. Each party computes its own
//! formulas exactly, and encrypts their values. An ordinary [`Plan`](crate::Plan), the *circuit*, adds and
//! multiplies those. Readers open some of its results, and divide them if the program has a ratio.
//!
//! A [`Session`] is one run of a plan, and adds up the messages of each [`Round`]. A [`Party`] writes them.

mod run;
pub use run::*;

#[cfg(feature = "std")]
mod accuracy;
#[cfg(feature = "std")]
mod disclosure;
#[cfg(feature = "std")]
mod evaluator;
#[cfg(feature = "std")]
mod formula;
#[cfg(feature = "std")]
mod language;
#[cfg(feature = "std")]
mod message;
#[cfg(feature = "std")]
mod party;
#[cfg(feature = "std")]
mod plan;
#[cfg(feature = "std")]
mod results;
#[cfg(feature = "std")]
mod rows;
#[cfg(feature = "std")]
mod sealing;
#[cfg(feature = "std")]
mod session;
#[cfg(feature = "std")]
mod values;

#[cfg(feature = "std")]
pub use {
    disclosure::{CAUTIONS, Disclosure, listed},
    language::compile,
    message::{Head, Malformed, Message},
    party::{Party, ShareSum},
    plan::{Debt, GroupColumn, JointOutput, JointPlan, NumberColumn, Role},
    results::{Impossible, Opened, Results},
    rows::{Catalogue, Rows, RowsError},
    session::{Evaluation, InputSum, KeySum, Session},
    values::Values,
};

/// The name and text of each joint program that a network starts with.
#[cfg(feature = "std")]
pub const EXAMPLES: [(&str, &str); 3] = [
    ("quote", include_str!("../../../../examples/programs/quote.tacit")),
    ("exposure", include_str!("../../../../examples/programs/exposure.tacit")),
    ("credit_score", include_str!("../../../../examples/programs/credit_score.tacit")),
];
