//! The processor as a machine: lanes, and the rows within each, are shared out among threads.

use super::{Capacity, Computed, Fault, HASHED_TOGETHER, Machine};
use rayon::prelude::*;
use std::ops::Range;
use tacit_ckks::compute::{Ciphertext, Context, Error, EvaluationKeys, Header, Packed};
use tacit_protocol::Hash;

const LEAST_BYTES: usize = 192 << 20;
/// Enough for each thread to have lanes of its own.
const BYTES_PER_THREAD: usize = 48 << 20;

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
    type Pending = Vec<Vec<u8>>;

    fn capacity(&self) -> Capacity {
        let bytes = LEAST_BYTES.max(rayon::current_num_threads() * BYTES_PER_THREAD);
        Capacity { bytes, allocation: usize::MAX, lanes: usize::MAX }
    }

    fn load_keys(
        &mut self,
        context: &Context,
        blobs: impl Iterator<Item = Result<Vec<u8>, Fault>>,
    ) -> Result<EvaluationKeys, Fault> {
        let mut loaded = EvaluationKeys::new(context);
        for blob in blobs {
            loaded.insert(&Packed::from_bytes(context, &blob?)?)?;
        }
        Ok(loaded)
    }

    fn load(
        &mut self,
        context: &Context,
        _: Header,
        lanes: usize,
        blob: impl Fn(usize) -> Result<Vec<u8>, Fault> + Sync,
    ) -> Computed<Self> {
        let lane = |at| Ok(Ciphertext::try_from(&Packed::from_bytes(context, &blob(at)?)?)?);
        (0..lanes).into_par_iter().map(lane).collect()
    }

    fn start_store(&mut self, values: &Lanes) -> Result<Self::Pending, Fault> {
        Ok(values.par_iter().map(|lane| lane.pack().to_bytes()).collect())
    }

    fn finish_store(
        &mut self,
        blobs: Self::Pending,
        put: impl Fn(usize, Vec<Vec<u8>>) -> Result<Vec<Hash>, Fault> + Sync,
    ) -> Result<Vec<Hash>, Fault> {
        let groups = blobs.into_par_iter().chunks(HASHED_TOGETHER).enumerate();
        let hashes = groups.map(|(at, blobs)| put(at * HASHED_TOGETHER, blobs));
        Ok(hashes.collect::<Result<Vec<_>, _>>()?.concat())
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
