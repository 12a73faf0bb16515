//! Polynomials in a device's memory. Allocating there is slow, so their buffers are used again.

use crate::{
    device::{Handle, STORAGE},
    programs::lock,
};
use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
};
use tacit_ckks::compute::Context;
use wgpu::{BindGroup, BindGroupLayout, Buffer};

const MAX_BIND_GROUPS: usize = 4096;

/// A parameter set, with its tables on the device.
pub struct Ring {
    pub context: Context,
    pub tables: Buffer,
}

/// How many polynomials a buffer holds, and under which primes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub lanes: usize,
    /// Polynomials in each lane.
    pub parts: usize,
    /// Primes in each polynomial.
    pub rows: usize,
    /// Whether the last of those is the special one.
    pub is_extended: bool,
}

impl Layout {
    pub fn polys(self) -> usize {
        self.lanes * self.parts
    }
}

/// Polynomials on the device. Dropping them hands their buffer to work that is recorded later.
pub struct Polys {
    pub ring: Arc<Ring>,
    pub layout: Layout,
    pub buffer: Buffer,
    number: u64,
    idle: Arc<Idle>,
}

impl Polys {
    /// Words in one lane.
    pub fn lane_words(&self) -> usize {
        self.layout.parts * self.layout.rows * self.ring.context.degree()
    }
}

impl Drop for Polys {
    fn drop(&mut self) {
        lock(&self.idle).insert(self.number, self.buffer.clone());
    }
}

/// The buffers that hold nothing, numbered in the order of their making.
type Idle = Mutex<BTreeMap<u64, Buffer>>;

/// Always hands out the oldest buffer that fits. So a batch like the last one gets the same buffers
/// in the same order, and needs no new bind group.
#[derive(Default)]
pub struct Pool {
    idle: Arc<Idle>,
    made: u64,
    /// Bytes in all its buffers, idle or not.
    bytes: usize,
    /// It frees idle buffers rather than grow past this.
    pub most_bytes: usize,
    bind_groups: HashMap<Vec<Buffer>, BindGroup>,
}

impl Pool {
    /// Frees idle buffers, the oldest first, until it has at most `bytes` or none is idle.
    pub fn shrink(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some((_, buffer)) = lock(&self.idle).pop_first()
        {
            self.bytes -= buffer.size() as usize;
            // A bind group would keep its buffers alive.
            self.bind_groups.clear();
        }
    }

    /// Room for `layout`, with anything in it.
    pub fn take(&mut self, handle: &Handle, ring: &Arc<Ring>, layout: Layout) -> Polys {
        let bytes = layout.polys() * layout.rows * ring.context.degree() * size_of::<u64>();
        let fits = |buffer: &Buffer| (bytes..=bytes * 3 / 2).contains(&(buffer.size() as usize));
        let found = lock(&self.idle).extract_if(.., |_, buffer| fits(buffer)).next();
        let (number, buffer) = found.unwrap_or_else(|| {
            self.shrink(self.most_bytes.saturating_sub(bytes));
            self.bytes += bytes;
            self.made += 1;
            (self.made, handle.buffer(bytes, STORAGE))
        });
        Polys { ring: ring.clone(), layout, buffer, number, idle: self.idle.clone() }
    }

    pub fn bind(
        &mut self,
        handle: &Handle,
        layout: &BindGroupLayout,
        buffers: Vec<Buffer>,
    ) -> &BindGroup {
        if self.bind_groups.len() >= MAX_BIND_GROUPS {
            self.bind_groups.clear();
        }
        self.bind_groups.entry(buffers).or_insert_with_key(|buffers| handle.bind(layout, buffers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::{Adapter, Choice};

    #[test]
    fn idle_buffers_are_used_again_and_make_way_for_other_sizes() {
        let adapter = &Adapter::all(Choice::Gpu).unwrap()[0];
        let handle = Handle::open(adapter, Default::default()).unwrap();
        let context = Context::new(8192, &[50, 30], 50).unwrap();
        let ring = Arc::new(Ring { context, tables: handle.buffer(0, STORAGE) });
        let (row, mut pool) = (8192 * size_of::<u64>(), Pool::default());
        pool.most_bytes = 10 * row;
        for (lanes, made, held) in [(4, 1, 4), (3, 1, 4), (2, 2, 6), (7, 3, 9), (2, 3, 9)] {
            pool.take(&handle, &ring, Layout { lanes, parts: 1, rows: 1, is_extended: false });
            assert_eq!((pool.made, pool.bytes), (made, held * row));
        }
    }
}
