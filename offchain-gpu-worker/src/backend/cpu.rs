//! The CPU backend: one cell to a thread, on the widest vectors that the processor has.

use super::{BackendError, Computed, Device, rows};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use tacit_ckks::ledger::{
    CellCiphertext, DEGREE, DIGITS, PaymentCiphertext, PaymentReader, SlotCiphertext, modulus,
    scaled_digit,
};
use tacit_protocol::{Job, MAX_BATCH_TERMS, Operation, Work};

// Sums are reduced once, at the end, so a whole batch of them must fit a signed word.
const _: () = assert!((MAX_BATCH_TERMS as u64 + 1) * modulus::MODULUS < 1 << 63);

/// The CPU, with the threads of the current `rayon` pool.
pub fn device() -> Device {
    let (bits, threads) = (Arch::new().dispatch(VectorBits), rayon::current_num_threads());
    let noun = if threads == 1 { "thread" } else { "threads" };
    let name = format!("{threads} {noun}, {bits}-bit vectors");
    Device { backend: "cpu".into(), name, software: false }
}

pub fn compute(work: &Work) -> Computed {
    compute_with(Arch::new(), work).ok_or(BackendError::Malformed)
}

pub(super) fn compute_with(arch: Arch, work: &Work) -> Option<Vec<CellCiphertext>> {
    let run = |job| rows::cell(&arch.dispatch(Sum { job, payments: &work.payments }));
    work.is_well_formed().then(|| work.jobs.par_iter().map(run).collect())?
}

struct VectorBits;

impl WithSimd for VectorBits {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        8 * size_of::<S::u64s>()
    }
}

struct Sum<'a> {
    job: &'a Job,
    payments: &'a [PaymentCiphertext],
}

impl WithSimd for Sum<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<u64> {
        let mut row = rows::pieces(&self.job.start).collect::<Vec<_>>().concat();
        let (c1, c0) = row.split_at_mut(DEGREE);
        let (owner, auditor) = c0.split_at_mut(DIGITS);
        for operation in &self.job.operations {
            let is_debit = matches!(operation, Operation::Debit(_) | Operation::DebitPublic(_));
            match *operation {
                Operation::Credit(at) | Operation::Debit(at) => {
                    let payment = &self.payments[at as usize];
                    let side =
                        if is_debit { PaymentReader::Sender } else { PaymentReader::Recipient };
                    let [own, audited] = [side, PaymentReader::Auditor].map(|r| payment.part(r).0);
                    accumulate(simd, c1, payment.c1.coefficients(), is_debit);
                    accumulate(simd, owner, own.coefficients(), is_debit);
                    accumulate(simd, auditor, audited.coefficients(), is_debit);
                }
                Operation::CreditSlot(at, window, SlotCiphertext([ref own, ref audited])) => {
                    // The coefficients before the window wrap around to the end, and change sign.
                    let shared = self.payments[at as usize].c1.coefficients();
                    let (wrapped, straight) = shared.split_at(usize::from(window) * DIGITS);
                    let (front, back) = c1.split_at_mut(straight.len());
                    accumulate(simd, front, straight, false);
                    accumulate(simd, back, wrapped, true);
                    accumulate(simd, owner, own.coefficients(), false);
                    accumulate(simd, auditor, audited.coefficients(), false);
                }
                Operation::CreditPublic(amount) | Operation::DebitPublic(amount) => {
                    let plaintext: [u64; DIGITS] =
                        std::array::from_fn(|at| scaled_digit(amount, at));
                    accumulate(simd, owner, &plaintext, is_debit);
                    accumulate(simd, auditor, &plaintext, is_debit);
                }
            }
        }
        for sum in &mut row {
            // 2^53 is q + 126,975, so taking out the floor of sum / 2^53 leaves a value in (-q, 2q).
            let signed = *sum as i64;
            let near = signed - (signed >> modulus::BITS) * modulus::MODULUS as i64;
            *sum = modulus::add(modulus::canonical(near), 0);
        }
        row
    }
}

/// Adds or subtracts `terms` in two's complement. Both lengths are multiples of any vector's.
#[inline(always)]
fn accumulate<S: Simd>(simd: S, sums: &mut [u64], terms: &[u64], subtract: bool) {
    let (sums, terms) = (S::as_mut_simd_u64s(sums).0, S::as_simd_u64s(terms).0);
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = if subtract { simd.sub_u64s(*sum, term) } else { simd.add_u64s(*sum, term) };
    }
}
