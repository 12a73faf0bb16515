//! The text that an analyst writes. `docs/user/programs.md` describes it.

pub mod builder;
pub mod line;
pub mod parser;
pub mod tokens;

use crate::*;
use parser::Draft;

/// The most bytes in a program's text.
pub const MAX_SOURCE_BYTES: usize = 64 << 10;

/// What is wrong with a program's text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {message}", place.0, place.1)]
pub struct Mistake {
    /// The line and the column, counted from 1.
    pub place: (usize, usize),
    /// The cause.
    pub message: String,
}

pub type Place = (usize, usize);

pub fn mistake<T>(place: Place, message: impl ToString) -> Result<T, Mistake> {
    Err(Mistake { place, message: message.to_string() })
}

/// Whether `source` has roles, and so is for [`joint::compile`](crate::joint::compile).
pub fn is_joint(source: &str) -> bool {
    line::Line::all(source).into_iter().flatten().any(|mut line| line.takes("role"))
}

/// Reads a program, and picks the cheapest parameters under which every output is within its
/// tolerance, for one row as for the most. Of those, it takes the boost that leaves the least noise.
pub fn compile(source: &str) -> Result<Plan, Mistake> {
    if source.len() > MAX_SOURCE_BYTES {
        return mistake((1, 1), format!("a program's text has at most {MAX_SOURCE_BYTES} bytes"));
    }
    let draft = parser::parse(source)?;
    let (mut best, mut nearest, mut flaw) = (None::<(Plan, Fit)>, None::<Fit>, Flaw::Malformed);
    for parameters in Parameters::all() {
        if best.is_some() && parameters.boost == 0 {
            break;
        }
        let plan = Plan::new(Program { parameters, ..draft.program.clone() });
        match plan.and_then(|plan| Fit::of(&plan, &draft).map(|fit| (plan, fit))) {
            Ok((plan, fit)) if fit.excess <= 1.0 => {
                if best.as_ref().is_none_or(|(_, best)| fit.noise < best.noise) {
                    best = Some((plan, fit));
                }
            }
            Ok((_, fit)) => {
                nearest = nearest.filter(|near| near.excess <= fit.excess).or(Some(fit))
            }
            // More primes mend a program's depth and scale, so a limit on size is the deeper cause.
            Err(found) if parameters.boost == 0 && !is_size(flaw) => flaw = found,
            Err(_) => {}
        }
    }
    match (best, nearest) {
        (Some((plan, _)), _) => Ok(plan),
        (None, Some(Fit { worst, bound, .. })) => mistake(
            draft.outputs[worst].0,
            format!(
                "no parameters make this output that accurate: the nearest is within {}; \
                 loosen its tolerance, narrow the inputs' ranges, or allow fewer rows",
                rounded_up(bound)
            ),
        ),
        (None, None) => match flaw {
            Flaw::TooDeep(step) | Flaw::TooLarge(step) | Flaw::TooManyPasses(step) => {
                mistake(draft.steps[usize::from(step)], flaw)
            }
            _ => mistake(draft.rows, flaw),
        },
    }
}

pub fn is_size(flaw: Flaw) -> bool {
    matches!(flaw, Flaw::TooManyBytes | Flaw::TooMuchWork)
}

/// How well a plan meets its tolerances.
#[derive(Clone, Copy, Default)]
struct Fit {
    /// The greatest error bound, over its output's tolerance.
    excess: f64,
    /// That output, and that bound.
    worst: usize,
    bound: f64,
    /// The greatest noise, over its output's tolerance.
    noise: f64,
}

impl Fit {
    fn of(plan: &Plan, draft: &Draft) -> Result<Self, Flaw> {
        let mut fit = Self::default();
        for shape in plan.extreme_shapes() {
            let outputs = plan.accuracy(shape)?.into_iter().zip(&draft.outputs).enumerate();
            for (worst, (Accuracy { bound, noise, .. }, &(_, tolerance))) in outputs {
                fit.noise = fit.noise.max(noise / tolerance);
                if bound / tolerance > fit.excess {
                    fit = Self { excess: bound / tolerance, worst, bound, ..fit };
                }
            }
        }
        Ok(fit)
    }
}

#[cfg(test)]
mod tests;
