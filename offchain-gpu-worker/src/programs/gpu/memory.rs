//! Polynomials in a device's memory. Allocating there is slow, so their buffers are used again.

use crate::{
    device::{Handle, STORAGE},
    programs::lock,
};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};
use tacit_ckks::compute::Context;
use wgpu::Buffer;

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
    pool: Arc<Pool>,
}

impl Polys {
    /// Words in one lane.
    pub fn lane_words(&self) -> usize {
        self.layout.parts * self.layout.rows * self.ring.context.degree()
    }
}

impl Drop for Polys {
    fn drop(&mut self) {
        let (mut idle, mut total) = (lock(&self.pool.idle), 0);
        idle.push_front(self.buffer.clone());
        idle.retain(|buffer| {
            total += buffer.size();
            total <= self.pool.most_bytes
        });
    }
}

/// The buffers that hold nothing, the latest first.
pub struct Pool {
    idle: Mutex<VecDeque<Buffer>>,
    most_bytes: u64,
}

impl Pool {
    pub fn new(most_bytes: usize) -> Arc<Self> {
        Arc::new(Self { idle: Mutex::default(), most_bytes: most_bytes as u64 })
    }

    pub fn clear(&self) {
        lock(&self.idle).clear();
    }

    /// Room for `layout`, with anything in it.
    pub fn take(self: &Arc<Self>, handle: &Handle, ring: &Arc<Ring>, layout: Layout) -> Polys {
        let bytes = layout.polys() * layout.rows * ring.context.degree() * size_of::<u64>();
        let fits = |buffer: &Buffer| (bytes..=bytes * 3 / 2).contains(&(buffer.size() as usize));
        let mut idle = lock(&self.idle);
        let found = idle.iter().position(fits).and_then(|at| idle.remove(at));
        let buffer = found.unwrap_or_else(|| handle.buffer(bytes, STORAGE));
        Polys { ring: ring.clone(), layout, buffer, pool: self.clone() }
    }
}
