//! The text of a joint program. `docs/user/joint-programs.md` describes it.
//!
//! `statements` and `expressions` read it. `values` decides at which stage each part is computed, `sums`
//! matches and adds up rows, and `circuit` makes steps of what is left for the executors.

mod circuit;
mod expressions;
mod polynomial;
mod refusal;
mod statements;
mod sums;
mod values;

use crate::{
    Flaw, MAX_RUN_BYTES, Parameters, Plan, Program,
    joint::{
        JointPlan, JointProgram, MAX_PARTIES, MAX_TEXT_BYTES,
        accuracy::{Encrypted, Flooded},
        plan::Chunking,
    },
    language::{Mistake, Place, is_size, mistake},
    rounded_up,
};
use statements::Draft;

/// No modulus leaves room for more.
const MAX_BOOST: u8 = 64;
/// Nobody would accept such an error, so it is not offered.
const HOPELESS: f64 = 1e15;

/// Reads a joint program, and picks the cheapest parameters under which every output is within its
/// tolerance, with the most parties and rows. Of those, it takes the boost that leaves the least error.
pub fn compile(source: &str) -> Result<JointPlan, Mistake> {
    if source.len() > MAX_TEXT_BYTES as usize {
        return mistake(
            (1, 1),
            format!("a joint program's text has at most {MAX_TEXT_BYTES} bytes"),
        );
    }
    // The same program has the same digest, whichever editor saved it.
    let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let draft = statements::parse(&text)?;
    let (mut best, mut flaw) = (None::<Fit>, Flaw::Malformed);
    for parameters in Parameters::boosted_up_to(MAX_BOOST) {
        if parameters.boost == 0 && best.as_ref().is_some_and(Fit::is_good) {
            break;
        }
        match Fit::of(&draft, parameters) {
            Ok(fit) if best.as_ref().is_none_or(|best| fit.excess < best.excess) => {
                best = Some(fit)
            }
            // More primes mend a program's depth and scale, so a limit on size is the deeper cause.
            Err(found) if parameters.boost == 0 && !is_size(flaw) => flaw = found,
            _ => {}
        }
    }
    match (best, flaw) {
        (Some(fit), _) if fit.is_good() => Ok(fit.into_plan(draft, text)),
        (Some(Fit { worst: (place, nearest), .. }), _) if nearest > HOPELESS => {
            mistake(place, Flaw::TooLarge(0))
        }
        (Some(Fit { worst: (place, nearest), .. }), _) => mistake(
            place,
            format!(
                "no parameters make this output that accurate under the noise that hides the inputs: the nearest \
                 is within {}; loosen its tolerance, narrow the ranges, or allow fewer rows or parties",
                format!("1e{}", nearest.log10().ceil()).parse().unwrap_or(nearest)
            ),
        ),
        (None, Flaw::TooDeep(step) | Flaw::TooLarge(step) | Flaw::TooManyPasses(step)) => {
            mistake(draft.steps[usize::from(step)], flaw)
        }
        (None, _) => mistake(draft.rows, format!("{flaw}; allow fewer rows")),
    }
}

impl JointPlan {
    /// The plan of a `program` from the chain, unless it is not what its digest says.
    pub fn of(program: &JointProgram) -> Option<Self> {
        let plan = compile(str::from_utf8(&program.text).ok()?).ok()?;
        (plan.digest() == program.digest).then_some(plan)
    }
}

/// How well a plan meets its tolerances.
struct Fit {
    circuit: Plan,
    /// Each output's.
    error_bounds: Vec<Option<f64>>,
    /// The greatest error, over what its output allows.
    excess: f64,
    /// That output's place, and a step that it could be rounded to.
    worst: (Place, f64),
}

impl Fit {
    fn is_good(&self) -> bool {
        self.excess <= 1.0
    }

    fn of(draft: &Draft, parameters: Parameters) -> Result<Self, Flaw> {
        let catalogue = draft.roles.iter().find(|role| role.has_catalogue);
        let items = catalogue.map_or(0, |role| role.max_rows as usize);
        let chunking = Chunking { slots: parameters.slots() as usize, items };
        let slots = (chunking.chunks(&draft.inputs) * chunking.slots) as u64;
        let max_rows = u32::try_from(slots)
            .ok()
            .filter(|_| slots < MAX_RUN_BYTES)
            .ok_or(Flaw::TooManyBytes)?;
        let circuit =
            Plan::of_any_accuracy(Program { parameters, max_rows, ..draft.circuit.clone() })?;
        let Draft { roles, inputs, opened, .. } = draft;
        let parties = roles.iter().map(|role| role.parties[1]).sum::<u32>().min(MAX_PARTIES);
        let accuracy =
            Encrypted { circuit: &circuit, roles, inputs, opened }.accuracy(parties, items)?;

        let mut fit =
            Self { circuit, error_bounds: Vec::new(), excess: 0.0, worst: draft.tolerances[0] };
        for (output, &(place, tolerance)) in draft.outputs.iter().zip(&draft.tolerances) {
            let (step, mut bound) = (output.step(), None);
            for at in output.opened() {
                let Flooded { least_error, range: [least, most], .. } = accuracy[at];
                let roundoff = most.max(-least) * f64::EPSILON / 2.0;
                // With a quarter of a step to spare, a value that has no more decimals comes out exactly.
                let mut excess = least_error / (step / 4.0);
                if !output.opens_parts() {
                    let error = least_error.max(opened[at].welcome_error);
                    let found = *bound.insert(step / 2.0 + error + roundoff);
                    excess = if found > tolerance { excess.max(found / tolerance) } else { excess };
                }
                if excess > fit.excess {
                    (fit.excess, fit.worst) = (excess, (place, 4.0 * least_error.max(roundoff)));
                }
            }
            fit.error_bounds.push(bound.map(rounded_up));
        }
        Ok(fit)
    }

    fn into_plan(self, draft: Draft, text: String) -> JointPlan {
        let Draft { roles, mut outputs, debt, formulas, inputs, opened, .. } = draft;
        outputs
            .iter_mut()
            .zip(self.error_bounds)
            .for_each(|(output, bound)| output.error_bound = bound);
        JointPlan { text, roles, outputs, debt, circuit: self.circuit, formulas, inputs, opened }
    }
}

#[cfg(test)]
mod tests;
