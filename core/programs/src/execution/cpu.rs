//! The processor as a machine: lanes, and the rows within each, are shared out among threads.

use super::{Capacity, Computed, Fault, Machine};
use rayon::prelude::*;
use std::ops::Range;
use tacit_ckks::compute::{Ciphertext, Context, Error, EvaluationKeys, Packed};

/// The CPU, on the threads of the current `rayon` pool.
pub struct Cpu;

type Lanes = Vec<Ciphertext>;

fn each(
    count: usize,
    lane: impl Fn(usize) -> Result<Ciphertext, Error> + Send + Sync,
) -> Computed<Cpu> {
    Ok((0..count).into_par_iter().map(lane).collect::<Result<_, _>>()?)
}

impl Machine for Cpu {
    type Values = Lanes;
    type Keys = EvaluationKeys;

    fn capacity(&self) -> Capacity {
        Capacity { bytes: 192 << 20, allocation: usize::MAX }
    }

    fn load_keys(
        &mut self,
        context: &Context,
        keys: impl Iterator<Item = Result<Packed, Fault>>,
    ) -> Result<EvaluationKeys, Fault> {
        let mut loaded = EvaluationKeys::new(context);
        for key in keys {
            loaded.insert(&key?)?;
        }
        Ok(loaded)
    }

    fn load(&mut self, _: &Context, lanes: &[Packed]) -> Computed<Self> {
        each(lanes.len(), |at| Ciphertext::try_from(&lanes[at]))
    }

    fn store(&mut self, values: &Lanes) -> Result<Vec<Packed>, Fault> {
        Ok(values.par_iter().map(Ciphertext::pack).collect())
    }

    fn gather(&mut self, values: &Lanes, lanes: &[Range<usize>]) -> Computed<Self> {
        each(lanes.len(), |at| match &values[lanes[at].clone()] {
            [] => values[0].multiply_integer(0.0),
            [first, rest @ ..] => rest.iter().try_fold(first.clone(), |sum, lane| sum.add(lane)),
        })
    }

    fn add(&mut self, left: &Lanes, right: &Lanes) -> Computed<Self> {
        each(left.len(), |at| left[at].add(&right[at]))
    }

    fn sub(&mut self, left: &Lanes, right: &Lanes) -> Computed<Self> {
        each(left.len(), |at| left[at].sub(&right[at]))
    }

    fn add_constant(&mut self, values: &Lanes, constants: &[f64]) -> Computed<Self> {
        each(values.len(), |at| values[at].add_constant(constants[at]))
    }

    fn multiply_integer(&mut self, values: &Lanes, factors: &[f64]) -> Computed<Self> {
        each(values.len(), |at| values[at].multiply_integer(factors[at]))
    }

    fn multiply_to_level(&mut self, values: &Lanes, real: f64, level: usize) -> Computed<Self> {
        each(values.len(), |at| values[at].multiply_to_level(real, level))
    }

    fn multiply(
        &mut self,
        left: &Lanes,
        right: &Lanes,
        keys: &[&EvaluationKeys],
    ) -> Computed<Self> {
        each(left.len(), |at| keys[at].multiply(&left[at], &right[at]))
    }

    fn rotate(&mut self, values: &Lanes, steps: usize, keys: &[&EvaluationKeys]) -> Computed<Self> {
        each(values.len(), |at| keys[at].rotate(&values[at], steps))
    }
}
