//! Many sums of points at once, by affine additions.
//!
//! An affine addition needs an inversion, but many can share one, and then it costs six field
//! products where a projective one costs ten. Each lane of a vector forms a sum of its own.

use super::lanes::{Lanes, prefetch};
use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine, Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, Field};
use core::{cmp::Reverse, ops::Range};

/// Sums that advance together: many to each inversion, yet few enough to stay in cache.
const TOGETHER: usize = 2048;
/// How many points ahead of its use a point is asked of memory.
const AHEAD: usize = 12;
/// A long list is cut into pieces, of such a length that there are about that many.
const PIECE: Range<usize> = 4..32;

/// A point's position, and whether to subtract it.
#[derive(Clone, Copy, Default)]
pub struct Entry(u32);

impl Entry {
    pub fn new(position: usize, negative: bool) -> Self {
        Self((position as u32) << 1 | u32::from(negative))
    }

    fn position(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    fn point<P: SWCurveConfig>(self, points: &[Affine<P>]) -> Affine<P> {
        let point = points[self.position()];
        if self.is_negative() { -point } else { point }
    }
}

/// The sum of each list of positions in `points`.
pub fn sums_at<P: SWCurveConfig>(
    lanes: impl Lanes<P::BaseField>,
    points: &[Affine<P>],
    lists: impl Iterator<Item = impl Iterator<Item = usize>>,
) -> Vec<Affine<P>> {
    let (mut entries, mut bounds) = (Vec::new(), vec![0]);
    for list in lists {
        entries.extend(list.filter(|&at| !points[at].is_zero()).map(|at| Entry::new(at, false)));
        bounds.push(entries.len());
    }
    sums(lanes, points, &entries, &bounds)
}

/// The sum of the `entries` between each two `bounds`. No entry may name the identity.
pub fn sums<P: SWCurveConfig>(
    lanes: impl Lanes<P::BaseField>,
    points: &[Affine<P>],
    entries: &[Entry],
    bounds: &[usize],
) -> Vec<Affine<P>> {
    let length = (entries.len() / TOGETHER).clamp(PIECE.start, PIECE.end);
    let (mut pieces, mut lists) = (Vec::new(), Vec::new());
    for bound in bounds.windows(2) {
        let first = pieces.len();
        pieces.extend(entries[bound[0]..bound[1]].chunks(length));
        lists.push(first..pieces.len());
    }

    let mut partial = Vec::from_iter(pieces.iter().map(|piece| match piece {
        [only] => only.point(points),
        _ => Affine::identity(),
    }));
    let mut order = Vec::from_iter((0..pieces.len()).filter(|&at| pieces[at].len() > 1));
    order.sort_by_key(|&at| Reverse(pieces[at].len()));
    for group in order.chunks(TOGETHER) {
        if !add_up(lanes, points, &pieces, group, &mut partial) {
            group.iter().for_each(|&at| partial[at] = plain_sum(points, pieces[at]));
        }
    }

    if lists.iter().any(|list| list.len() > 1) {
        return sums_at(lanes, &partial, lists.into_iter());
    }
    lists.into_iter().map(|list| partial[list].first().copied().unwrap_or_default()).collect()
}

fn plain_sum<P: SWCurveConfig>(points: &[Affine<P>], entries: &[Entry]) -> Affine<P> {
    let add = |sum, entry: &Entry| sum + entry.point(points);
    entries.iter().fold(Projective::ZERO, add).into_affine()
}

/// Writes the sum of each piece in `group`, which has the longest first. It gives up if it must add
/// two points with one x, which a proper key makes all but impossible.
fn add_up<P: SWCurveConfig, L: Lanes<P::BaseField>>(
    lanes: L,
    points: &[Affine<P>],
    pieces: &[&[Entry]],
    group: &[usize],
    sums: &mut [Affine<P>],
) -> bool {
    // A vector's pieces have one length. Spare lanes repeat its last.
    let mut owners = Vec::new();
    for equal in group.chunk_by(|&a, &b| pieces[a].len() == pieces[b].len()) {
        let filled = (0..equal.len().next_multiple_of(L::COUNT)).map(|at| at.min(equal.len() - 1));
        owners.extend(filled.map(|at| equal[at]));
    }

    let (vectors, mut column) = (owners.len() / L::COUNT, Vec::<Entry>::new());
    let (mut running, mut scratch) = (Vec::with_capacity(vectors), Vec::with_capacity(vectors));
    for step in 0..pieces[group[0]].len() {
        column.clear();
        column.extend(owners.iter().map_while(|&at| pieces[at].get(step)));
        if step == 0 {
            lanes.run(
                #[inline(always)]
                || {
                    for first in (0..column.len()).step_by(L::COUNT) {
                        running.push(load(lanes, points, &column[first..]));
                    }
                },
            );
        } else if !add(lanes, &mut running, points, &column, &mut scratch) {
            return false;
        }
    }
    lanes.run(
        #[inline(always)]
        || {
            for ([x, y], owners) in running.iter().zip(owners.chunks(L::COUNT)) {
                lanes.store(x, |lane, x| sums[owners[lane]].x = x);
                lanes.store(y, |lane, y| sums[owners[lane]].y = y);
            }
        },
    );
    true
}

/// One vector of points, from the start of `entries`.
#[inline(always)]
fn load<P: SWCurveConfig, L: Lanes<P::BaseField>>(
    lanes: L,
    points: &[Affine<P>],
    entries: &[Entry],
) -> [L::Vector; 2] {
    for later in entries.iter().skip(AHEAD).take(L::COUNT) {
        prefetch(&points[later.position()]);
    }
    let point = |lane: usize| &points[entries[lane].position()];
    [
        lanes.load(|lane| point(lane).x),
        lanes.load_signed(|lane| (point(lane).y, entries[lane].is_negative())),
    ]
}

/// Adds each of `entries` to the sum at its position, unless some two have one x.
fn add<P: SWCurveConfig, L: Lanes<P::BaseField>>(
    lanes: L,
    sums: &mut [[L::Vector; 2]],
    points: &[Affine<P>],
    entries: &[Entry],
    scratch: &mut Vec<[L::Vector; 3]>,
) -> bool {
    scratch.clear();
    lanes.run(
        #[inline(always)]
        || {
            let mut product = lanes.load(|_| P::BaseField::ONE);
            for ([x, _], first) in sums.iter().zip((0..entries.len()).step_by(L::COUNT)) {
                let [other_x, other_y] = load(lanes, points, &entries[first..]);
                scratch.push([other_x, other_y, product]);
                product = lanes.mul(&lanes.sub(&other_x, x), &product);
            }
            let mut totals = Vec::new();
            lanes.store(&product, |_, total| totals.push(total));
            let Some(inverses) = invert(&totals) else { return false };
            let mut inverse = lanes.load(|lane| inverses[lane]);

            for (at, [other_x, other_y, earlier]) in scratch.iter().enumerate().rev() {
                let [x, y] = &sums[at];
                let over_run = lanes.mul(&inverse, earlier);
                inverse = lanes.mul(&lanes.sub(other_x, x), &inverse);
                let slope = lanes.mul(&lanes.sub(other_y, y), &over_run);
                let square = lanes.square(&slope);
                let new_x = lanes.reduce(&lanes.sub(&square, &lanes.add(x, other_x)));
                let rise = lanes.mul(&lanes.sub(x, &new_x), &slope);
                sums[at] = [new_x, lanes.reduce(&lanes.sub(&rise, y))];
            }
            true
        },
    )
}

/// Arkworks' own would hand these few values to other threads, and pass over a zero.
fn invert<F: Field>(values: &[F]) -> Option<Vec<F>> {
    let mut product = F::ONE;
    let earlier = values.iter().map(|value| {
        let next = product * value;
        core::mem::replace(&mut product, next)
    });
    let mut inverses: Vec<F> = earlier.collect();
    let mut inverse = product.inverse()?;
    for (earlier, value) in inverses.iter_mut().zip(values).rev() {
        *earlier *= inverse;
        inverse *= value;
    }
    Some(inverses)
}
