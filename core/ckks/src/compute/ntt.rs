//! The negacyclic number-theoretic transform.
//!
//! One pass over the whole row splits it into blocks that fit the first-level cache. Each pass does
//! two or three stages in registers. The last three stages would cross a vector's lanes, so each
//! tile of eight vectors is transposed before them, and stays so: see [`position`].

use super::vectors::{Factor, Field};
use aligned_vec::{AVec, ConstAlign};
use pulp::Simd;

/// Coefficients in a block: 16 KiB.
const BLOCK: usize = 2048;
/// Vectors in a tile.
pub const TILE: usize = 8;

/// Doubles that start at a cache line.
pub type Aligned = AVec<f64, ConstAlign<64>>;

/// Where the transform's output `index` lies, with vectors of `lanes`.
pub fn position(index: usize, lanes: usize) -> usize {
    let within = index % (TILE * lanes);
    index - within + within % TILE * lanes + within / TILE
}

/// The heap position of the twiddle `at`, counted from 1, of a pass that starts at `node`.
#[inline(always)]
fn descendant(node: usize, at: usize) -> usize {
    ((node - 1) << at.ilog2()) + at
}

/// The twiddles of one direction.
pub struct Twiddles {
    heap: Vec<Factor<f64>>,
    /// The seven factors of each tile, lane by lane.
    tiles: Aligned,
}

impl Twiddles {
    pub fn new(heap: &[Factor<f64>], lanes: usize) -> Self {
        let leaves = heap.len() / TILE;
        let mut tiles = Aligned::with_capacity(0, 2 * heap.len());
        for first in (leaves..2 * leaves).step_by(lanes) {
            for (at, half) in (1..TILE).flat_map(|at| [(at, 0), (at, 1)]) {
                (first..first + lanes)
                    .for_each(|node| tiles.push(heap[descendant(node, at)][half]));
            }
        }
        Self { heap: heap[..leaves].into(), tiles }
    }

    #[inline(always)]
    fn of_block<S: Simd>(&self, field: Field<S>, block: usize) -> &[[Factor<S::f64s>; TILE - 1]] {
        let count = BLOCK / TILE / S::F64_LANES;
        &field.view(&self.tiles).as_chunks().0.as_chunks().0[block * count..][..count]
    }
}

/// Which two of `R` values the butterfly `at` of `stage` joins, and which factor it takes.
#[inline(always)]
fn butterfly<const R: usize>(stage: u32, at: usize) -> (usize, usize, usize) {
    let half = R >> (stage + 1);
    let low = at / half * 2 * half + at % half;
    (low, low + half, (1 << stage) + at / half - 1)
}

/// `log2(R)` stages. Values below 2.4 stay so: only the first is never multiplied, so only it needs
/// reducing, and no multiplicand passes 3.6.
#[inline(always)]
fn split<S: Simd, const R: usize>(
    field: Field<S>,
    mut x: [S::f64s; R],
    factors: &[Factor<S::f64s>],
) -> [S::f64s; R] {
    x[0] = field.reduce(x[0]);
    for stage in 0..R.ilog2() {
        for at in 0..R / 2 {
            let (low, high, factor) = butterfly::<R>(stage, at);
            let twisted = field.times(x[high], factors[factor]);
            (x[low], x[high]) = (field.add(x[low], twisted), field.sub(x[low], twisted));
        }
    }
    x
}

/// Undoes [`split`], but for a factor of `R`. Values below 0.6 stay so.
#[inline(always)]
fn join<S: Simd, const R: usize>(
    field: Field<S>,
    mut x: [S::f64s; R],
    factors: &[Factor<S::f64s>],
) -> [S::f64s; R] {
    for done in 0..R.ilog2() {
        for at in 0..R / 2 {
            let (low, high, factor) = butterfly::<R>(R.ilog2() - 1 - done, at);
            let (sum, difference) = (field.add(x[low], x[high]), field.sub(x[low], x[high]));
            x[low] = if done == 0 { sum } else { field.reduce(sum) };
            x[high] = field.times(difference, factors[factor]);
        }
    }
    x
}

/// Reads `tile` as a matrix of `rows` rows, and transposes it. This compiles to shuffles.
#[inline(always)]
fn transposed<S: Simd>(tile: [S::f64s; TILE], rows: usize) -> [S::f64s; TILE] {
    let mut result = tile;
    let (from, to): (&[f64], &mut [f64]) =
        (bytemuck::cast_slice(&tile), bytemuck::cast_slice_mut(&mut result));
    for (at, value) in to.iter_mut().enumerate() {
        *value = from[at % rows * (from.len() / rows) + at / rows];
    }
    result
}

/// A transform under way.
#[derive(Clone, Copy)]
pub struct Transform<'a, S: Simd, const IS_FORWARD: bool>(pub Field<S>, pub &'a Twiddles);

impl<S: Simd, const IS_FORWARD: bool> Transform<'_, S, IS_FORWARD> {
    /// One pass over the span of the heap's `node`. It reads `source` if there is one.
    #[inline(always)]
    fn pass<const R: usize>(self, node: usize, source: Option<&[S::f64s]>, span: &mut [S::f64s]) {
        let Self(field, twiddles) = self;
        let mut factors = [field.splat([0.0; 2]); R];
        for at in 1..R {
            factors[at - 1] = field.splat(twiddles.heap[descendant(node, at)]);
        }
        let stride = span.len() / R;
        for column in 0..stride {
            let mut x = [factors[0][0]; R];
            for (at, x) in x.iter_mut().enumerate() {
                *x = source.unwrap_or(span)[at * stride + column];
            }
            x = if IS_FORWARD { split(field, x, &factors) } else { join(field, x, &factors) };
            for (at, &x) in x.iter().enumerate() {
                span[at * stride + column] = x;
            }
        }
    }

    /// The pass that makes blocks of a row.
    #[inline(always)]
    fn outer_pass(self, source: Option<&[f64]>, row: &mut [f64]) {
        let source = source.map(|source| self.0.view(source));
        match row.len() / BLOCK {
            4 => self.pass::<4>(1, source, self.0.view_mut(&mut row[..4 * BLOCK])),
            _ => self.pass::<8>(1, source, self.0.view_mut(&mut row[..8 * BLOCK])),
        }
    }

    /// A pass over each of the `count` spans of the block `node`.
    #[inline(always)]
    fn passes<const R: usize>(self, node: usize, count: usize, block: &mut [f64; BLOCK]) {
        for (at, span) in block.chunks_exact_mut(BLOCK / count).enumerate() {
            self.pass::<R>(node * count + at, None, self.0.view_mut(span));
        }
    }
}

impl<S: Simd> Transform<'_, S, true> {
    /// Transforms `coefficients`, which may be centred under any prime, with `scratch` to work in.
    /// `take` gets each tile's number and its values, which are below 2.4, and may keep them there.
    #[inline(always)]
    pub fn run(
        self,
        coefficients: &[f64],
        scratch: &mut [f64],
        mut take: impl FnMut(usize, [S::f64s; TILE], &mut [S::f64s; TILE]),
    ) {
        let (Self(field, twiddles), blocks) = (self, scratch.len() / BLOCK);
        self.outer_pass(Some(coefficients), scratch);
        for (at, block) in scratch.as_chunks_mut().0.iter_mut().enumerate() {
            self.passes::<8>(blocks + at, 1, block);
            self.passes::<4>(blocks + at, 8, block);
            self.passes::<8>(blocks + at, 32, block);
            let (tiles, factors) =
                (field.view_mut(block).as_chunks_mut().0, twiddles.of_block(field, at));
            for (number, (tile, factors)) in
                (at * factors.len()..).zip(tiles.iter_mut().zip(factors))
            {
                take(number, split(field, transposed::<S>(*tile, S::F64_LANES), factors), tile);
            }
        }
    }
}

impl<S: Simd> Transform<'_, S, false> {
    /// From centred `values` to the degree times their coefficients, not yet centred.
    #[inline(always)]
    pub fn run(self, values: &[f64], row: &mut [f64]) {
        let (Self(field, twiddles), blocks) = (self, row.len() / BLOCK);
        let sources = values.as_chunks::<BLOCK>().0;
        for (at, (block, source)) in row.as_chunks_mut().0.iter_mut().zip(sources).enumerate() {
            let tiles = field.view_mut(block).as_chunks_mut().0.iter_mut();
            let sources = field.view(source).as_chunks().0.iter().zip(twiddles.of_block(field, at));
            for (tile, (&source, factors)) in tiles.zip(sources) {
                *tile = transposed::<S>(join(field, source, factors), TILE);
            }
            self.passes::<8>(blocks + at, 32, block);
            self.passes::<4>(blocks + at, 8, block);
            self.passes::<8>(blocks + at, 1, block);
        }
        self.outer_pass(None, row);
    }
}
