//! From opened values to outputs: dividing where the program has a ratio, and rounding.

use super::{
    JointOutput, Session,
    formula::{Binary, Exact, nearest_multiple, power_of_ten},
    plan::AfterOpening,
};
use crate::{Column, rounded_up};
use codec::{Decode, Encode};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use std::collections::BTreeMap;
use tacit_ckks::compute::{Precise, multiparty::Opening};

/// An opened value that no inputs within their ranges can give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0} is impossible for inputs within their ranges: a party sent a wrong key, input or share"
)]
pub struct Impossible(String);

/// One output of a joint run. Its encoding is part of the journal's format.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Opened {
    /// Its numbers. A ratio whose divisor may be zero is NaN.
    pub column: Column,
    /// The group or the item of each, unless it has only one.
    pub groups: Option<Vec<String>>,
}

/// What one party reads.
pub struct Results {
    /// Its outputs, in the program's order.
    pub outputs: Vec<Opened>,
    /// The output that is owed, and the decimal places that the program gives it.
    owed: Option<(Exact, i8)>,
}

impl Results {
    /// What is owed, in minor units of an asset with these `decimals`. A half is rounded away from zero.
    pub fn owed(&self, decimals: u8) -> Option<i128> {
        let (exact, own_decimals) = self.owed.as_ref()?;
        let step = power_of_ten(-i32::from(*own_decimals).min(decimals.into()));
        (nearest_multiple(exact, &step) * power_of_ten(decimals.into())).to_integer().to_i128()
    }
}

/// A value, and how far it can be from the exact one.
#[derive(Clone)]
struct Approximate {
    value: Exact,
    error: f64,
}

fn double(exact: &Exact) -> f64 {
    exact.to_f64().unwrap_or(f64::NAN)
}

impl Approximate {
    /// `None` if the result has no bound.
    fn apply(binary: Binary, left: &Self, right: &Self) -> Option<Self> {
        let [a, b] = [left, right].map(|it| double(&it.value.abs()));
        let error = match binary {
            Binary::Multiply => a * right.error + b * left.error + left.error * right.error,
            Binary::Divide if b <= 2.0 * right.error => return None,
            Binary::Divide => (left.error + a / b * right.error) / (b - right.error),
            _ => left.error + right.error,
        };
        let value = binary.apply(left.value.clone(), right.value.clone()).ok()?;
        error.is_finite().then_some(Self { value, error })
    }

    /// The end of its interval that is further from zero, so that noise cannot round a half down.
    fn outer_end(&self) -> Exact {
        &self.value + Exact::from_float(self.error).unwrap_or_default() * self.value.signum()
    }
}

/// What the opened value `at` is multiplied by. Rescaling divides by whole primes, so this is exact.
fn scale(session: &Session, at: usize) -> Exact {
    let (circuit, context) = (&session.plan.circuit, session.context());
    let primes = Vec::from_iter(context.primes().map(|prime| Exact::from_integer(prime.into())));
    let passed = primes[session.level(at) + 1..=context.depth()].iter().rev();
    let scale = passed.fold(primes[context.depth()].clone(), |scale, prime| scale.pow(2) / prime);
    let boosts = usize::from(circuit.program().outputs[at].unit.boosts)
        * usize::from(circuit.parameters().boost);
    scale * (BigInt::from(1) << boosts)
}

fn unscaled(
    session: &Session,
    at: usize,
    decoded: &[Precise],
) -> Result<Vec<Approximate>, Impossible> {
    let (opened, accuracy, scale) =
        (&session.plan.opened[at], session.accuracy()[at], scale(session, at));
    let count = match opened.opening {
        Opening::Sum => opened.layout.layers,
        Opening::Slots => session.chunking().filled(opened.layout),
    };
    let ([least, most], error) = (accuracy.range, accuracy.error);
    let unscale = |halves: &Precise| {
        let value =
            halves.iter().map(|&half| Exact::from_float(half)).sum::<Option<Exact>>()? / &scale;
        (least - error..=most + error)
            .contains(&double(&value))
            .then_some(Approximate { value, error })
    };
    decoded[..count]
        .iter()
        .map(unscale)
        .collect::<Option<_>>()
        .ok_or_else(|| Impossible(opened.text.clone()))
}

/// The `output` in one of its places. An opened value that has only one stands in all of them.
fn compute(
    output: &JointOutput,
    opened: &BTreeMap<usize, Vec<Approximate>>,
    place: usize,
) -> Option<Approximate> {
    let mut done = Vec::<Approximate>::new();
    for step in &output.steps {
        done.push(match step {
            AfterOpening::Constant(value) => Approximate { value: value.clone(), error: 0.0 },
            AfterOpening::Opened(at) => opened[at].get(place).unwrap_or(&opened[at][0]).clone(),
            &AfterOpening::Binary(binary, left, right) => {
                Approximate::apply(binary, &done[left], &done[right])?
            }
        });
    }
    done.pop()
}

fn rounded(
    output: &JointOutput,
    groups: Option<Vec<String>>,
    values: &[Option<Approximate>],
) -> Opened {
    let step = power_of_ten(-i32::from(output.decimals));
    let round = |it: &Option<Approximate>| {
        it.as_ref().map_or(f64::NAN, |it| double(&nearest_multiple(&it.value, &step)))
    };
    let error = |it: &Approximate| it.error + double(&it.value.abs()) * f64::EPSILON / 2.0;
    let error = values.iter().flatten().map(error).fold(0.0, f64::max);
    let column = Column {
        name: output.name.clone(),
        values: values.iter().map(round).collect(),
        is_per_row: groups.is_some(),
        decimals: output.decimals,
        error_bound: rounded_up(double(&step) / 2.0 + error),
    };
    Opened { column, groups }
}

/// The outputs of a party with this `role`, from what it has `decoded` of each opened value.
pub(super) fn read(
    session: &Session,
    role: u8,
    decoded: BTreeMap<usize, Vec<Precise>>,
) -> Result<Results, Impossible> {
    let opened = decoded.iter().map(|(&at, decoded)| Ok((at, unscaled(session, at, decoded)?)));
    let opened = opened.collect::<Result<BTreeMap<_, _>, _>>()?;
    let mut results = Results { outputs: Vec::new(), owed: None };
    for (at, output) in
        session.plan.outputs.iter().enumerate().filter(|(_, it)| it.readers.contains(&role))
    {
        let groups =
            if output.is_per_item { Some(session.items().to_vec()) } else { output.labels.clone() };
        let places = 0..groups.as_ref().map_or(1, Vec::len);
        let values = Vec::from_iter(places.map(|place| compute(output, &opened, place)));
        if session.plan.debt.as_ref().is_some_and(|debt| debt.output == at) {
            let exact = values[0].as_ref().map_or_else(Exact::zero, Approximate::outer_end);
            results.owed = Some((exact, output.decimals));
        }
        results.outputs.push(rounded(output, groups, &values));
    }
    Ok(results)
}
