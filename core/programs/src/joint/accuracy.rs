//! How much each decryption share must be flooded, and how far that leaves an opened value from the exact one.
//!
//! Every error here depends on the key or on the inputs, so the flood hides all of it. That is affordable
//! because the circuit has no constant but powers of two, and because inputs are encoded to 98 bits.

use super::plan::{Chunking, JointInput, JointPlan, OpenedValue, Role};
use crate::{
    Flaw, Operand, Output, Plan, Shape, Step, Unit,
    estimate::{ENCODER_BITS, Estimate, Noise, TAIL},
};
use libm::{scalbn, sqrt};
use tacit_ckks::compute::multiparty::Opening;

/// The statistical security of the flood, in bits (Li, Micciancio, Schultz and Sorrell, 2022).
const SECURITY_BITS: i32 = 40;
/// Encoding or decoding changes no slot by more than two to the minus this, times the largest.
const ENCODING_BITS: i32 = 98;
/// The first rescalings leave every scale a whole multiple of another, so operands meet exactly.
const EXACT_LEVELS: u8 = 2;

/// The parts of a plan that its accuracy depends on.
#[derive(Clone, Copy)]
pub struct Encrypted<'a> {
    pub circuit: &'a Plan,
    pub roles: &'a [Role],
    pub inputs: &'a [JointInput],
    pub opened: &'a [OpenedValue],
}

/// What one opened value is good to.
#[derive(Clone, Copy, Debug)]
pub struct Flooded {
    /// Each share's noise has a deviation of two to this power.
    pub flood_bits: u32,
    /// The most error, all floods included. It fails with probability under 2^-40.
    pub error: f64,
    /// What it would be with the least flood that is secure.
    pub least_error: f64,
    /// Bounds on the exact value.
    pub range: [f64; 2],
}

/// What is known of a step's result.
#[derive(Clone, Copy)]
struct Slots {
    /// The first this many slots of a layer may hold a value.
    count: usize,
    filled: Estimate,
    empty: Estimate,
}

impl Slots {
    fn map(self, each: impl Fn(Estimate) -> Estimate) -> Self {
        Self { filled: each(self.filled), empty: each(self.empty), ..self }
    }

    /// Every range holds zero, so what is known of a filled slot is true of an empty one too.
    fn join(self, other: Self, join: fn(Estimate, Estimate) -> Estimate) -> Self {
        let (filled, empty) = (join(self.filled, other.filled), join(self.empty, other.empty));
        Self { count: self.count.max(other.count), filled, empty }
    }

    /// The sum of this many `slots`. It counts the filled ones as empty too, so that fewer never give more.
    fn summed(self, slots: usize) -> Estimate {
        self.filled.summed(self.count as f64).plus(self.empty.summed(slots as f64))
    }
}

struct Analysis<'a> {
    plan: Encrypted<'a>,
    chunking: Chunking,
    noise: Noise,
    done: Vec<Slots>,
}

impl Analysis<'_> {
    fn unit(&self, unit: Unit) -> f64 {
        unit.evaluate(self.plan.circuit.parameters(), Shape { rows: 1, chunks: 1 })
    }

    /// The largest value that fits the modulus of `level`.
    fn room(&self, level: u8) -> f64 {
        scalbn(1.0, self.plan.circuit.parameters().bits() as i32 * i32::from(level) - 2)
    }

    fn operand(&self, at: Operand, level: u8) -> Slots {
        let (node, slots) = (self.plan.circuit.node_of(at), self.done[usize::from(at)]);
        let depth = self.plan.circuit.parameters().top_level() - level;
        let factor = match depth {
            _ if node.level == level => return slots,
            ..=EXACT_LEVELS => Estimate::known([1.0; 2], 0.0),
            // Each level doubles the roundoff in its scale.
            _ => {
                Estimate::known([1.0; 2], scalbn(4.0, depth.into())).biased(0.5 / self.noise.scale)
            }
        };
        slots.map(|slot| slot.times(factor).with_noise(self.noise.rounding, node.is_column))
    }

    fn input(&self, at: usize) -> Slots {
        let Encrypted { roles, inputs, circuit, .. } = self.plan;
        let (input, boost) = (&circuit.program().inputs[at], self.unit(Unit::INPUT));
        let senders = inputs[at].role.map_or(1, |role| roles[usize::from(role)].parties[1]);
        let [filled, empty] = [[input.least.get(), input.most.get()], [0.0; 2]]
            .map(|range| Estimate::known(range.map(|end| end * boost), 0.0));
        let (encoding, fresh) =
            (scalbn(filled.size(), -ENCODING_BITS), self.noise.rounding * sqrt(senders.into()));
        let exact = Slots { count: self.chunking.filled(inputs[at].layout), filled, empty };
        exact.map(|slot| slot.biased(encoding).with_noise(fresh, true))
    }

    fn step(&self, at: Operand, step: Step) -> Result<Slots, Flaw> {
        let (circuit, node) = (self.plan.circuit, self.plan.circuit.node_of(at));
        let level = node.level + u8::from(step.takes_a_level());
        let one = |operand| self.operand(operand, level);
        Ok(match step {
            Step::Input(input) => {
                let most = scalbn(1.0, ENCODER_BITS - circuit.parameters().bits() as i32);
                let fits = |it: &Slots| it.filled.size() < most.min(self.room(level));
                Some(self.input(input.into())).filter(fits).ok_or(Flaw::TooLarge(at))?
            }
            Step::Add(a, b) => one(a).join(one(b), Estimate::plus),
            Step::Multiply(a, b) => {
                let product = one(a).join(one(b), Estimate::times);
                product.map(|slot| slot.with_noise(self.noise.rounding, node.is_column))
            }
            Step::MultiplyInteger(a, factor) => {
                one(a).map(|slot| slot.times(Estimate::known([self.unit(factor.unit); 2], 0.0)))
            }
            Step::Sum(a) => {
                let sum = one(a).summed(self.chunking.per_layer() * self.chunking.slots);
                let sum = sum.with_noise(self.noise.of_sum(level), false);
                Slots { count: 0, filled: sum, empty: sum }
            }
            Step::Subtract(..) | Step::AddConstant(..) | Step::MultiplyReal(..) => {
                return Err(Flaw::Malformed);
            }
        })
    }

    /// For a run of this many `parties`, which opens this many `ciphertexts` in all.
    fn flooded(
        &self,
        output: &Output,
        value: &OpenedValue,
        parties: f64,
        ciphertexts: f64,
    ) -> Result<Flooded, Flaw> {
        let (result, slots) = (self.done[usize::from(output.step)], self.chunking.slots as f64);
        let chunks = self.chunking.layers(value.layout).next().map_or(1, |layer| layer.len());
        // How an error in the opened value bounds that of the coefficients, and what a flood in each makes of the value.
        let (exact, to_coefficients, from_coefficients) = match value.opening {
            Opening::Sum => (result.summed(chunks * self.chunking.slots), 1.0 / slots, slots),
            // The coefficients together are no longer than the largest slot, which has two parts.
            Opening::Slots => (result.filled, core::f64::consts::SQRT_2, sqrt(slots)),
        };
        let hidden = exact.error() * to_coefficients * 2.0 * self.noise.scale;
        let deviation = sqrt(12.0 * ciphertexts) * scalbn(hidden, SECURITY_BITS / 2);
        let least_bits = libm::ceil(libm::log2(deviation)).max(0.0);
        let per_deviation = TAIL * sqrt(parties) * from_coefficients / self.noise.scale;

        let (level, unit) = (self.plan.circuit.node_of(output.step).level, self.unit(output.unit));
        let error = |bits: f64| {
            let flood = libm::exp2(bits) * per_deviation;
            exact.error() + flood + scalbn(exact.size() + flood, -ENCODING_BITS)
        };
        let spare = self.room(level) / to_coefficients - exact.size();
        // A larger flood hides the digits that the program does not ask for.
        let welcome = (value.welcome_error * unit).min(spare / 2.0) - error(least_bits);
        let bits = libm::floor(libm::log2(welcome / per_deviation)).max(least_bits);
        let flooded = Flooded {
            flood_bits: bits as u32,
            error: error(bits) / unit,
            least_error: error(least_bits) / unit,
            range: exact.range.map(|end| end / unit),
        };
        (error(bits) < spare && unit.is_finite())
            .then_some(flooded)
            .ok_or(Flaw::TooLarge(output.step))
    }
}

impl JointPlan {
    pub(super) fn encrypted(&self) -> Encrypted<'_> {
        Encrypted {
            circuit: &self.circuit,
            roles: &self.roles,
            inputs: &self.inputs,
            opened: &self.opened,
        }
    }
}

impl Encrypted<'_> {
    /// The accuracy of each opened value, in a run of this many `parties` and catalogue `items`.
    pub fn accuracy(self, parties: u32, items: usize) -> Result<Vec<Flooded>, Flaw> {
        let (program, parameters) = (self.circuit.program(), self.circuit.parameters());
        let chunking = Chunking { slots: parameters.slots() as usize, items };
        let noise = Noise::new(parameters, parties);
        let mut analysis = Analysis { plan: self, chunking, noise, done: Vec::new() };
        for (&step, at) in program.steps.iter().zip(0..=Operand::MAX) {
            analysis.done.push(analysis.step(at, step)?);
        }
        let count = |value: &OpenedValue| match value.opening {
            Opening::Sum => value.layout.layers,
            Opening::Slots => chunking.layers(value.layout).flatten().count(),
        };
        let ciphertexts = self.opened.iter().map(count).sum::<usize>() as f64;
        let flooded =
            |(output, value)| analysis.flooded(output, value, parties.into(), ciphertexts);
        program.outputs.iter().zip(self.opened).map(flooded).collect()
    }
}

#[cfg(test)]
#[test]
fn operands_meet_exactly_on_the_first_levels() {
    for parameters in crate::Parameters::boosted_up_to(0) {
        let (context, top) = (parameters.context(), usize::from(parameters.top_level()));
        for to in top.saturating_sub(EXACT_LEVELS.into())..top {
            assert!(
                (to + 1..=top).all(|from| context.multiplier(1.0, from, to) == context.scale(top)),
                "{parameters:?}"
            );
        }
    }
}
