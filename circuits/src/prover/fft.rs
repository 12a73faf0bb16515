//! [`crate::qap::quotient`], in vectors.
//!
//! A vector holds neighbouring values, so all but the last few stages of a transform pair whole
//! vectors. For those few, each square of vectors is transposed. The inverse transform leaves its
//! coefficients in bit-reversed order, which is how the forward one takes them.

use super::lanes::Lanes;
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, FftField, Field};
use rayon::prelude::*;

/// `A*B - C` on the odd half. There must be over 32 constraints and inputs.
pub fn quotient<L: Lanes<Fr>>(lanes: L, a: &[Fr], b: &[Fr], inputs: &[Fr]) -> Vec<Fr> {
    let size = (a.len() + inputs.len()).next_power_of_two();
    let (mut columns, shift) = (Vec::new(), Shift::new(lanes, size));
    lanes.run(
        #[inline(always)]
        || {
            let value = |column: &[Fr], at: usize| column.get(at).copied();
            let mut loaded = [(); 3].map(|()| Vec::with_capacity(size / L::COUNT));
            for start in (0..size).step_by(L::COUNT) {
                let left = |at| value(a, at).or_else(|| value(inputs, at - a.len()));
                let left = lanes.load(|lane| left(start + lane).unwrap_or_default());
                let right = lanes.load(|lane| value(b, start + lane).unwrap_or_default());
                loaded[2].push(lanes.mul(&left, &right));
                loaded[0].push(left);
                loaded[1].push(right);
            }
            columns.extend(loaded);
        },
    );
    columns.par_iter_mut().for_each(|column| shift.apply(column));

    let mut values = Vec::with_capacity(size);
    lanes.run(
        #[inline(always)]
        || {
            for ((a, b), c) in columns[0].iter().zip(&columns[1]).zip(&columns[2]) {
                lanes.store(&lanes.sub(&lanes.mul(a, b), c), |_, value| values.push(value));
            }
            // The columns would give the witness away.
            let zero = lanes.load(|_| Fr::ZERO);
            columns.iter_mut().for_each(|column| column.fill(zero));
            core::hint::black_box(&columns);
        },
    );
    values
}

fn root(order: usize) -> Fr {
    Fr::get_root_of_unity(order as u64)
        .expect("circuits are far smaller than the field's 2^28 roots")
}

/// `position` with its bits reversed, among `count` positions.
fn reversed(position: usize, count: usize) -> usize {
    position.reverse_bits().checked_shr(usize::BITS - count.ilog2()).unwrap_or(0)
}

/// The twiddles of each stage that pairs neighbours 1, 2, 4... vectors apart.
type Stages<V> = Vec<Vec<V>>;

/// Moves a polynomial's values from the even half of the doubled domain to the odd half.
struct Shift<L: Lanes<Fr>> {
    lanes: L,
    /// For the inverse transform and the forward one: the stages between vectors, and within them.
    twiddles: [[Stages<L::Vector>; 2]; 2],
    /// For each coefficient, where the transposed squares have it: its power of the shift, over N.
    scales: Vec<L::Vector>,
}

impl<L: Lanes<Fr>> Shift<L> {
    fn new(lanes: L, size: usize) -> Self {
        let (width, squares) = (L::COUNT, size / (L::COUNT * L::COUNT));
        let stages = |count: usize, table: &dyn Fn(usize) -> Vec<L::Vector>| {
            (0..count.ilog2()).map(|stage| table(1 << stage)).collect()
        };
        let directions: [fn(Fr) -> Fr; 2] =
            [|root| root.inverse().unwrap_or_default(), |root| root];
        let twiddles = directions.map(|direct| {
            let between = |half: usize| {
                let root = direct(root(2 * half * width));
                powers(lanes, |lane| root.pow([lane as u64]), root.pow([width as u64]), half)
            };
            let within = |half: usize| powers(lanes, |_| Fr::ONE, direct(root(2 * half)), half);
            [stages(size / width, &between), stages(width, &within)]
        });

        let (shift, over_size) =
            (root(2 * size), Fr::from(size as u64).inverse().unwrap_or_default());
        let row = |row: usize| {
            let power = |lane| (reversed(row, width) * width + reversed(lane, width)) * squares;
            powers(lanes, |lane| shift.pow([power(lane) as u64]) * over_size, shift, squares)
        };
        let rows = Vec::from_iter((0..width).map(row));
        let scale = |at: usize| rows[at % width][reversed(at / width, squares)];
        Self { lanes, twiddles, scales: (0..size / width).map(scale).collect() }
    }

    fn apply(&self, column: &mut [L::Vector]) {
        let Self { lanes, twiddles: [inverse, forward], scales } = self;
        split(*lanes, column, &inverse[0]);
        transpose(*lanes, column);
        split(*lanes, column, &inverse[1]);
        lanes.run(
            #[inline(always)]
            || {
                for (coefficient, scale) in column.iter_mut().zip(scales) {
                    *coefficient = lanes.mul(coefficient, scale);
                }
            },
        );
        merge(*lanes, column, &forward[1]);
        transpose(*lanes, column);
        merge(*lanes, column, &forward[0]);
    }
}

/// The vector `first`, times each of the first `count` powers of `ratio`.
fn powers<L: Lanes<Fr>>(
    lanes: L,
    first: impl Fn(usize) -> Fr,
    ratio: Fr,
    count: usize,
) -> Vec<L::Vector> {
    lanes.run(
        #[inline(always)]
        || {
            let (mut power, ratio) = (lanes.load(first), lanes.load(|_| ratio));
            let mut powers = Vec::with_capacity(count);
            for _ in 0..count {
                powers.push(power);
                power = lanes.mul(&power, &ratio);
            }
            powers
        },
    )
}

/// Decimation in frequency.
fn split<L: Lanes<Fr>>(lanes: L, column: &mut [L::Vector], stages: &Stages<L::Vector>) {
    lanes.run(
        #[inline(always)]
        || {
            for twiddles in stages.iter().rev() {
                for block in column.chunks_exact_mut(2 * twiddles.len()) {
                    let (low, high) = block.split_at_mut(twiddles.len());
                    for ((low, high), twiddle) in low.iter_mut().zip(high).zip(twiddles) {
                        let difference = lanes.sub(low, high);
                        *low = lanes.reduce(&lanes.add(low, high));
                        *high = lanes.mul(&difference, twiddle);
                    }
                }
            }
        },
    );
}

/// Decimation in time.
fn merge<L: Lanes<Fr>>(lanes: L, column: &mut [L::Vector], stages: &Stages<L::Vector>) {
    lanes.run(
        #[inline(always)]
        || {
            for twiddles in stages {
                for block in column.chunks_exact_mut(2 * twiddles.len()) {
                    let (low, high) = block.split_at_mut(twiddles.len());
                    for ((low, high), twiddle) in low.iter_mut().zip(high).zip(twiddles) {
                        let turned = lanes.mul(high, twiddle);
                        *high = lanes.reduce(&lanes.sub(low, &turned));
                        *low = lanes.reduce(&lanes.add(low, &turned));
                    }
                }
            }
        },
    );
}

fn transpose<L: Lanes<Fr>>(lanes: L, column: &mut [L::Vector]) {
    let mut values = vec![Fr::ZERO; L::COUNT * L::COUNT];
    lanes.run(
        #[inline(always)]
        || {
            for square in column.chunks_exact_mut(L::COUNT) {
                for (row, vector) in square.iter().enumerate() {
                    lanes.store(vector, |lane, value| values[lane * L::COUNT + row] = value);
                }
                for (vector, values) in square.iter_mut().zip(values.chunks_exact(L::COUNT)) {
                    *vector = lanes.load(|lane| values[lane]);
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prover::lanes::{Vectors, with_lanes};
    use crate::qap;
    use ark_ff::UniformRand;

    #[test]
    fn every_kind_of_vector_matches_arkworks_transforms() {
        let rng = &mut crate::tests::rng();
        for (constraints, inputs) in [(32, 1), (60, 4), (61, 4), (1500, 99)] {
            let [a, b, inputs] = [constraints, constraints, inputs]
                .map(|count| Vec::from_iter((0..count).map(|_| Fr::rand(rng))));
            for vectors in Vectors::available() {
                let found = with_lanes!(vectors, |lanes| quotient(lanes, &a, &b, &inputs));
                assert!(found == qap::quotient(&a, &b, &inputs), "{}", vectors.name());
            }
        }
    }
}
