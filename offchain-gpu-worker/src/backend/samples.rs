//! Fixed batches of payments, for testing and timing a device.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;
use tacit_ckks::ledger::{Ciphertext, MODULUS, Poly, SlotCiphertext, Version};
use tacit_protocol::{Job, MAX_BATCH_CELLS, MAX_BATCH_TERMS, Operation, Work};

fn poly<const LEN: usize>(rng: &mut ChaCha8Rng) -> Poly<LEN> {
    let coefficient = |_| match rng.gen_range(0..4) {
        0 => [0, 1, MODULUS - 1][rng.gen_range(0..3)],
        _ => rng.gen_range(0..MODULUS),
    };
    Poly::new(&Vec::from_iter((0..LEN).map(coefficient))).expect("they are in range")
}

fn ciphertext<const READERS: usize>(rng: &mut ChaCha8Rng) -> Ciphertext<READERS> {
    Ciphertext { version: Version::V1, c1: poly(rng), c0: std::array::from_fn(|_| poly(rng)) }
}

/// Random operations of every kind.
pub fn random_work(rng: &mut ChaCha8Rng, cells: u32, payments: u32, terms: u32) -> Work {
    let mut work = Work {
        version: Version::V1,
        payments: (0..payments).map(|_| ciphertext(rng)).collect(),
        jobs: (0..cells).map(|_| Job { start: ciphertext(rng), operations: vec![] }).collect(),
    };
    for _ in 0..terms {
        let operation = match rng.gen_range(if payments == 0 { 0..2 } else { 0..5 }) {
            0 => Operation::CreditPublic(rng.r#gen()),
            1 => Operation::DebitPublic(rng.r#gen()),
            2 => Operation::Credit(rng.gen_range(0..payments)),
            3 => {
                let window = [1, 55, 127, rng.gen_range(0..128)][rng.gen_range(0..4)];
                let slot = SlotCiphertext([poly(rng), poly(rng)]);
                Operation::CreditSlot(rng.gen_range(0..payments), window, slot)
            }
            _ => Operation::Debit(rng.gen_range(0..payments)),
        };
        work.jobs[rng.gen_range(0..cells) as usize].operations.push(operation);
    }
    work
}

/// Batches from the smallest to the largest.
pub fn extremes() -> Vec<Work> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (most_cells, most_terms) = (MAX_BATCH_CELLS, MAX_BATCH_TERMS);
    let shapes = [
        (0, 0, 0),
        (1, 0, 0),
        (1, 0, 1),
        (2, 1, 9),
        (7, 30, 100),
        (most_cells, most_terms, most_terms),
    ];
    let mut batches =
        Vec::from(shapes.map(|(cells, payments, terms)| random_work(rng, cells, payments, terms)));
    // The longest runs in one direction, where an unreduced sum is at its largest.
    for operation in [Operation::Credit(0), Operation::Debit(0)] {
        let mut work = random_work(rng, 1, 1, 0);
        work.jobs[0].operations = vec![operation; most_terms as usize];
        batches.push(work);
    }
    batches
}

/// A batch of this many `terms`, in which each payment leaves one cell and reaches the next.
pub fn transfers(terms: usize) -> Arc<Work> {
    let (rng, terms) = (&mut ChaCha8Rng::seed_from_u64(1), terms as u32);
    let cells = terms.min(MAX_BATCH_CELLS);
    let mut work = random_work(rng, cells, terms.div_ceil(2), 0);
    for term in 0..terms {
        let side = if term % 2 == 0 { Operation::Debit } else { Operation::Credit };
        work.jobs[(term % cells) as usize].operations.push(side(term / 2));
    }
    work.into()
}
