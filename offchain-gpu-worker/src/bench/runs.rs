//! Timing batches of `interest` runs, each with one full ciphertext for each input.

use super::{
    Batch, Failure, HEADLINE_SIZE,
    timing::{self, Baseline, OnGpus},
};
use crate::{
    device::{Stream, Supervisor},
    programs::{
        DevicePool,
        gpu::Gpu,
        samples,
        store::{self, Owned},
    },
};
use rayon::prelude::*;
use std::sync::Arc;
use tacit_programs::{
    Bundle, Plan, ResultList,
    execution::{Job, MemoryStore, Processor, Store},
};

/// The runs have this many owners, each with keys of its own.
const OWNERS: usize = 4;

struct Runs<'a> {
    device_pool: &'a mut DevicePool,
    plan: &'a Plan,
    jobs: &'a [Job],
}

impl OnGpus for Runs<'_> {
    type Device = Processor<Gpu>;
    type Results = Vec<ResultList>;

    fn compute(&mut self) -> Result<Self::Results, Failure> {
        Ok(self.device_pool.on_gpus(self.plan, self.jobs)?)
    }

    fn supervisors(&self) -> Vec<&Supervisor<Self::Device>> {
        self.device_pool.cards.iter().map(|card| &card.supervisor).collect()
    }

    fn stream(processor: &mut Self::Device) -> &mut Stream {
        processor.machine_mut().stream()
    }
}

fn jobs(plan: &Plan, bundles: &[Bundle], store: Arc<dyn Store>) -> Result<Vec<Job>, Failure> {
    let job = |bundle: &Bundle| {
        bundle.blobs.iter().try_for_each(|(&hash, blob)| store.put(hash, blob.clone()))?;
        Ok(Job::new(plan, &bundle.parts, &bundle.manifest, store.clone())?)
    };
    bundles.par_iter().map(job).collect()
}

fn input_bytes(plan: &Plan, bundle: &Bundle) -> Option<u64> {
    let manifest = plan.manifest(&bundle.parts, &bundle.blobs[&bundle.manifest])?;
    Some(manifest.inputs.iter().map(|hash| bundle.blobs[hash].len() as u64).sum())
}

/// Each of `sizes` from memory, and the headline's from a depot. Larger batches repeat its runs.
pub fn time(device_pool: &mut DevicePool, sizes: &[usize]) -> Result<(Vec<Batch>, Batch), Failure> {
    let plan = &samples::interest();
    let distinct = sizes.iter().max().map_or(1, |&most| most.min(HEADLINE_SIZE));
    let bundle = |run: usize| samples::full_run(plan, (run % OWNERS) as u8);
    let bundles: Vec<_> = (0..distinct).into_par_iter().map(bundle).collect();
    let run_bytes = input_bytes(plan, &bundles[0]).ok_or("no manifest")?;

    let [mut one_core, mut all_cores] = [1, timing::cores()].map(|it| DevicePool::of(vec![], it));
    let mut time = |jobs: &[Job], size: usize| {
        let jobs = &Vec::from_iter(jobs.iter().cycle().take(size).cloned());
        let (results, all_cores_ms) = timing::median_ms(|| all_cores.evaluate(plan, jobs))?;
        let alone = (size <= distinct).then(|| timing::median_ms(|| one_core.evaluate(plan, jobs)));
        let one_core_ms = alone.transpose()?.map(|(_, ms)| ms);
        let packed_bytes = run_bytes * size as u64;
        let baseline = Baseline { size, packed_bytes, results, all_cores_ms, one_core_ms };
        timing::batch(&mut Runs { device_pool, plan, jobs }, baseline)
    };
    let in_memory = jobs(plan, &bundles, Arc::new(MemoryStore::default()))?;
    let batches = sizes.iter().map(|&size| time(&in_memory, size)).collect::<Result<_, _>>()?;

    let folder = tempfile::tempdir()?;
    let depot = Owned(store::Store::open(folder.path(), u64::MAX)?.into(), [0; 32]);
    Ok((batches, time(&jobs(plan, &bundles, Arc::new(depot))?, distinct)?))
}
