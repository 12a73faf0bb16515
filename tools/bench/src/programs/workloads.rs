//! Seeded files for a run's parties, and what they come to in whole cents.

use crate::Error;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

const SEED: u64 = 1;
const SECTORS: usize = 21;

pub struct Workload {
    pub program: &'static str,
    /// The rows of each party.
    pub rows: usize,
    /// Each party's file, after its role.
    pub files: Vec<(&'static str, String)>,
    /// The output that is checked, and its numbers.
    expected: (&'static str, Vec<u64>),
}

fn euros(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

impl Workload {
    /// The buyer names every item, in another order than the seller.
    pub fn quote(items: usize) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(SEED);
        let draw = |item| (item, rng.gen_range(0..=1_000_000), rng.gen_range(0..=1000));
        let mut all: Vec<(usize, u64, u64)> = (0..items).map(draw).collect();
        let prices = all.iter().map(|&(item, cents, _)| format!("SKU-{item},{}\n", euros(cents)));
        let seller = format!("item,price\n{}", String::from_iter(prices));
        all.shuffle(rng);
        let order = all.iter().map(|(item, _, quantity)| format!("SKU-{item},{quantity}\n"));
        let buyer = format!("item,quantity\n{}", String::from_iter(order));
        let total: u64 = all.iter().map(|(_, cents, quantity)| cents * quantity).sum();
        let files = vec![("seller", seller), ("buyer", buyer)];
        Self { program: "quote", rows: items, files, expected: ("total", vec![total]) }
    }

    pub fn exposure(banks: usize, loans: usize) -> Self {
        let (mut rng, mut by_sector) = (ChaCha8Rng::seed_from_u64(SEED), vec![0; SECTORS]);
        let mut loan = || {
            let (sector, cents) = (rng.gen_range(0..SECTORS), rng.gen_range(0..=1_000_000_000));
            by_sector[sector] += cents;
            let (letter, rate) = (char::from(b'A' + sector as u8), rng.gen_range(0..2000u32));
            format!("{letter},{},0.{rate:04}\n", euros(cents))
        };
        let mut file =
            || format!("sector,amount,rate\n{}", String::from_iter((0..loans).map(|_| loan())));
        let files = (0..banks).map(|_| ("bank", file())).collect();
        Self { program: "exposure", rows: loans, files, expected: ("by_sector", by_sector) }
    }

    /// Fails unless a party's `outputs` are right to the cent.
    pub fn check(&self, outputs: &BTreeMap<String, Vec<f64>>) -> Result<(), Error> {
        let (name, expected) = &self.expected;
        let found = outputs.get(*name).into_iter().flatten().map(|it| (it * 100.0).round() as u64);
        let wrong = || Error::Command(format!("{name} of {} is wrong: {outputs:?}", self.program));
        found.eq(expected.iter().copied()).then_some(()).ok_or_else(wrong)
    }
}
