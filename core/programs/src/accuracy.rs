//! How far a decrypted result can be from the exact one. `docs/user/programs.md` gives the argument.

use crate::{
    estimate::{ENCODER_BITS, Estimate, Noise},
    *,
};
use alloc::vec::Vec;
use libm::scalbn;

/// Keeps every constant finite at any scale.
const HUGE: f64 = 1e200;

/// What one output of one run is good to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The decimal places to round to: the program's, or fewer if those would show noise.
    pub decimals: i8,
    /// The most error that depends on the key.
    pub noise: f64,
    /// The most error in all, the rounding included. It fails with probability under 2^-40.
    pub bound: f64,
    /// The least and the greatest exact result.
    pub range: [f64; 2],
}

/// A slot that holds a row, then an empty one.
type Slots = [Estimate; 2];

struct Analysis<'a> {
    plan: &'a Plan,
    shape: Shape,
    noise: Noise,
    done: Vec<Slots>,
}

impl Analysis<'_> {
    fn constant(&self, constant: Constant) -> Estimate {
        let value = constant.evaluate(self.plan.parameters(), self.shape);
        let roundings = 1 + 2 * u32::from(constant.unit.rows) + u32::from(constant.is_per_padding);
        Estimate::known([value; 2], roundings.into())
    }

    /// Times `real`, by way of an integer and a rescaling.
    fn scaled(&self, slots: Slots, real: f64, is_column: bool) -> Slots {
        let factor = Estimate::known([real; 2], 4.0).biased(0.5 / self.noise.scale);
        slots.map(|slot| slot.times(factor).with_noise(self.noise.rounding, is_column))
    }

    fn operand(&self, at: Operand, level: u8) -> Slots {
        let (node, slots) = (self.plan.node_of(at), self.done[usize::from(at)]);
        if node.level == level { slots } else { self.scaled(slots, 1.0, node.is_column) }
    }

    fn step(&self, step: Step, node: plan::Node) -> Slots {
        let (parameters, level) =
            (self.plan.parameters(), node.level + u8::from(step.takes_a_level()));
        let one = |at| self.operand(at, level);
        let both = |a, b, join: &dyn Fn(Estimate, Estimate) -> Estimate| {
            let (a, b) = (one(a), one(b));
            [join(a[0], b[0]), join(a[1], b[1])]
        };
        match step {
            Step::Input(at) => {
                let Input { least, most, .. } = self.plan.program().inputs[usize::from(at)];
                let boost = Unit::INPUT.evaluate(parameters, self.shape);
                let row = Estimate::known([least.get() * boost, most.get() * boost], 1.0);
                [row, Estimate::known([0.0; 2], 0.0)]
                    .map(|slot| slot.with_noise(self.noise.rounding, true))
            }
            Step::Add(a, b) => both(a, b, &Estimate::plus),
            Step::Subtract(a, b) => both(a, b, &|a, b| a.plus(b.negated())),
            Step::Multiply(a, b) => both(a, b, &|left, right| {
                let mut product = left.times(right).rounded(2.0);
                if a == b {
                    product.range[0] = product.range[0].max(0.0);
                }
                product.with_noise(self.noise.rounding, node.is_column)
            }),
            Step::AddConstant(a, constant) => {
                let constant = self.constant(constant).rounded(1.0).biased(0.5 / self.noise.scale);
                one(a).map(|slot| slot.plus(constant))
            }
            Step::MultiplyInteger(a, factor) => {
                one(a).map(|slot| slot.times(self.constant(factor)))
            }
            Step::MultiplyReal(a, real) => self.scaled(one(a), real.get(), node.is_column),
            Step::Sum(a) => {
                let [row, empty] = one(a);
                let (rows, padding) = (self.shape.rows.into(), self.shape.padding(parameters));
                let sum = row.summed(rows).plus(empty.summed(padding));
                [sum.with_noise(self.noise.of_sum(level), false); 2]
            }
        }
    }
}

impl Plan {
    /// The shapes at which errors are largest: noise grows with the rows in a sum, and shrinks with
    /// them in a mean.
    pub(crate) fn extreme_shapes(&self) -> [Shape; 3] {
        let most = self.program().max_rows;
        [1, MAX_PARTS, most].map(|rows| self.most_scattered(rows.min(most)))
    }

    /// Each output's greatest error bound, with the fewest rows or the most.
    pub fn error_bounds(&self) -> Result<Vec<f64>, Flaw> {
        let mut bounds = alloc::vec![0f64; self.program().outputs.len()];
        for shape in self.extreme_shapes() {
            for (most, Accuracy { bound, .. }) in bounds.iter_mut().zip(self.accuracy(shape)?) {
                *most = most.max(bound);
            }
        }
        Ok(bounds)
    }

    /// The accuracy of each output in a run of `shape`.
    ///
    /// Only inputs and outputs need fit their modulus: in between, all is exact modulo it.
    pub fn accuracy(&self, shape: Shape) -> Result<Vec<Accuracy>, Flaw> {
        let (Program { parameters, steps, outputs, .. }, bits) =
            (self.program(), self.parameters().bits() as i32);
        let noise = Noise::new(*parameters, 1);
        let mut analysis = Analysis { plan: self, shape, noise, done: Vec::new() };

        for ((&step, &node), at) in steps.iter().zip(&self.nodes).zip(0..=Operand::MAX) {
            let room = scalbn(1.0, bits * i32::from(node.level) - 2);
            let most = match step {
                Step::Input(_) => room.min(scalbn(1.0, ENCODER_BITS - bits)),
                _ if outputs.iter().any(|output| output.step == at) => room,
                _ => HUGE,
            };
            let factor = match step {
                Step::AddConstant(_, c) | Step::MultiplyInteger(_, c) => {
                    analysis.constant(c).size()
                }
                Step::MultiplyReal(_, real) => real.get().abs(),
                _ => 0.0,
            };
            let slots = analysis.step(step, node);
            let fits = slots.iter().all(|slot| slot.size() + 2.0 * slot.error() < most);
            (fits && factor < HUGE).then_some(()).ok_or(Flaw::TooLarge(at))?;
            analysis.done.push(slots);
        }

        let accuracy = |output: &Output| {
            let unit = output.unit.evaluate(*parameters, shape);
            let roundings = 7.0 + 2.0 * f64::from(output.unit.rows);
            let result = analysis.done[usize::from(output.step)][0].rounded(roundings);
            let noise = result.noise() / unit;
            let half_step = |decimals: i8| 0.5 * libm::exp10(-f64::from(decimals));
            let hides_noise = |&decimals: &i8| noise <= half_step(decimals);
            let decimals =
                (i8::MIN..=output.decimals).rev().find(hides_noise).filter(|_| unit < HUGE);
            let decimals = decimals.ok_or(Flaw::TooLarge(output.step))?;
            let bound = half_step(decimals) + result.error() / unit;
            Ok(Accuracy { decimals, noise, bound, range: result.range.map(|end| end / unit) })
        };
        outputs.iter().map(accuracy).collect()
    }
}
