//! Timing products of ciphertexts that are already on a machine.

use super::{Failure, Product, timing};
use crate::{
    device::{BackendError, failure},
    programs::{DevicePool, gpu::Gpu},
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use tacit_ckks::compute::{Context, Header, Kind, SecretKey, bench::contexts};
use tacit_programs::execution::{Cpu, Fault, Machine};

/// A number of products, which go through a machine in equal groups.
struct Products<M: Machine> {
    keys: M::Keys,
    operands: [M::Values; 2],
    lanes: usize,
    groups: usize,
}

impl<M: Machine> Products<M> {
    /// `size` is a power of two.
    fn load(machine: &mut M, context: &Context, size: usize) -> Result<Self, Fault> {
        let (rng, level) = (&mut ChaCha8Rng::seed_from_u64(0), context.depth());
        let secret = SecretKey::generate(context, rng);
        let key = secret.relinearisation_key(level, rng).to_bytes();
        let keys = machine.load_keys(context, [Ok(key)].into_iter())?;

        // Switching keys takes this much for each lane, in one allocation.
        let bytes = (level + 1) * (level + 2) * context.degree() * size_of::<u64>();
        let capacity = machine.capacity();
        let most = capacity.lanes.min(capacity.allocation.min(capacity.bytes) / bytes);
        let lanes = size.min(1 << most.max(1).ilog2());
        let mut load = |value: f64| {
            let blob = secret.encrypt(&[value], rng)?.to_bytes();
            let header = Header { kind: Kind::Ciphertext, level };
            machine.load(context, header, lanes, |_| Ok(blob.clone()))
        };
        Ok(Self { operands: [load(1.5)?, load(-2.5)?], keys, lanes, groups: size / lanes })
    }

    fn compute(&self, machine: &mut M) -> Result<(), Fault> {
        let ([left, right], keys) = (&self.operands, vec![&self.keys; self.lanes]);
        (0..self.groups).try_for_each(|_| machine.multiply(left, right, &keys).map(drop))?;
        machine.finish()
    }
}

fn product(gpu: &mut Gpu, context: &Context, size: usize, cpu_ms: f64) -> Result<Product, Fault> {
    let products = Products::load(gpu, context, size)?;
    let ((), gpu_ms) = timing::median_ms(|| products.compute(gpu))?;
    gpu.stream().start_profile();
    products.compute(gpu)?;
    let each = |ms: f64| ms / size as f64;
    let commands = gpu.stream().finish_profile()?.device.into_iter();
    let commands_ms = commands.map(|(name, time)| (name, each(timing::millis(time)))).collect();
    Ok(Product { size, gpu_ms: each(gpu_ms), all_cores_ms: each(cpu_ms), commands_ms })
}

/// By ring degree, on the first GPU.
pub fn time(
    device_pool: &DevicePool,
    sizes: &[usize],
) -> Result<BTreeMap<usize, Vec<Product>>, Failure> {
    let (card, mut all) =
        (device_pool.cards.first().ok_or("no GPU")?, BTreeMap::<_, Vec<_>>::new());
    for context in contexts()? {
        for &size in sizes {
            let (on_cpu, own) = (Products::load(&mut Cpu, &context, size)?, context.clone());
            let ((), cpu_ms) = timing::median_ms(|| on_cpu.compute(&mut Cpu))?;
            let reply = card.supervisor.start(move |processor| -> Result<_, BackendError> {
                processor.machine_mut().release_memory()?;
                product(processor.machine_mut(), &own, size, cpu_ms).map_err(failure)
            });
            all.entry(context.degree()).or_default().push(reply.wait()?);
        }
    }
    Ok(all)
}
