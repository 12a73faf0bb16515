//! The kernels' tests against the CPU's bytes, in a form that runs on any machine.

use super::Failure;
use crate::{
    backend::{Choice, Engine},
    device::{BackendError, compare, failure},
    programs::{DevicePool, gpu::Gpu, samples},
};
use serde::Serialize;
use std::iter;
use tacit_ckks::compute::{Context, Header, Kind, bench::contexts};
use tacit_programs::execution::{Fault, Machine};

/// One test.
#[derive(Debug, Serialize)]
pub struct Check {
    /// What it covers.
    pub name: String,
    /// Why it failed, if it did.
    pub failure: Option<String>,
}

fn check<T>(name: String, outcome: Result<T, impl ToString>) -> Check {
    Check { name, failure: outcome.err().map(|why| why.to_string()) }
}

/// A residue that is out of range must be reported wherever it lies, and only once.
fn refuses_what_is_no_residue(gpu: &mut Gpu, context: &Context) -> Result<(), BackendError> {
    let header = Header { kind: Kind::Ciphertext, level: context.depth() };
    let (start, length) = (header.to_bytes(context), header.body_length(context));
    for spoilt in [0..7, length / 2 - 7..length / 2, length - 7..length, 0..0] {
        let mut body = vec![0; length];
        body[spoilt.clone()].fill(0xff);
        gpu.load(context, header, 1, |_| Ok([&start[..], &body].concat())).map_err(failure)?;
        compare(matches!(gpu.finish(), Err(Fault::Malformed)), !spoilt.is_empty())?;
    }
    gpu.check()
}

/// Runs every test on the machine's GPUs.
pub fn checks() -> Result<Vec<Check>, Failure> {
    // Opening the device is its test.
    let mut checks = vec![check("batches of payments".into(), Engine::start(Choice::Gpu))];
    let mut device_pool = DevicePool::start(Choice::Gpu)?;

    let chains = [(8192, &[50, 50, 50][..]), (8192, &[50, 30]), (16384, &[50, 40, 40])];
    let extremes = chains.map(|(degree, chain)| Context::new(degree, chain, 50));
    for context in extremes.into_iter().chain(contexts()?.into_iter().map(Ok)) {
        let context = context?;
        let bits = Vec::from_iter(context.primes().map(|prime| prime.ilog2() + 1));
        let name = format!("every kernel at N = {} with primes of {bits:?} bits", context.degree());
        let on_each = device_pool.cards.iter().try_for_each(|card| {
            let context = context.clone();
            let reply = card.supervisor.start(move |processor| {
                processor.machine_mut().test(&context)?;
                refuses_what_is_no_residue(processor.machine_mut(), &context)
            });
            reply.wait()
        });
        checks.push(check(name, on_each));
    }
    for (name, plan) in samples::examples().chain(iter::once(("mixed", samples::mixed()))) {
        let (jobs, expected) = samples::batch(&plan);
        let found = device_pool.on_gpus(&plan, &jobs);
        let outcome = found.and_then(|found| Ok(compare(found, expected)?));
        checks.push(check(format!("the program {name}"), outcome));
    }
    Ok(checks)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kernel_and_program_gives_the_same_bytes_on_a_gpu() {
        for check in super::checks().unwrap() {
            assert_eq!(check.failure, None, "{}", check.name);
        }
    }
}
