//! Moving blobs to a device and back. The host only copies them: the device unpacks and packs.

use super::{
    kernels::*,
    launcher::{Launch, Launcher},
    memory::{Layout, Polys},
};
use crate::device::Download;
use rayon::prelude::*;
use tacit_ckks::compute::{Context, Header, Kind};
use tacit_programs::execution::{Fault, HASHED_TOGETHER};
use tacit_protocol::Hash;

const SEED_WORDS: u64 = 4;
// As in the kernel `unpack`.
const PACKED: u64 = 0;
const EXPANDED: u64 = 1;

/// Ciphertexts on their way from the device.
pub struct Pending {
    download: Download,
    header: Vec<u8>,
    body_length: usize,
}

/// Sends the `blob` of each of `lanes`, and turns them into values.
pub fn load(
    launcher: &mut Launcher,
    context: &Context,
    header: Header,
    lanes: usize,
    blob: impl Fn(usize) -> Result<Vec<u8>, Fault> + Sync,
) -> Result<Polys, Fault> {
    let upload = launcher.stream.start_upload(lanes * header.body_length(context))?;
    let meter = &launcher.stream.meter;
    let send = |lane| {
        let blob = meter.time("reading", || blob(lane))?;
        let (own, body) = Header::read(context, &blob)?;
        Ok((own, meter.time("staging", || upload.append(&[body]))?))
    };
    let sent: Vec<_> = (0..lanes).into_par_iter().map(send).collect::<Result<_, Fault>>()?;

    // Where each seed lies, and where each polynomial comes from.
    let (mut seeds, mut sources) = (Vec::new(), Vec::new());
    for (own, start) in sent {
        let (polys, seed_words) = (own.polys() as u64, own.seeds() as u64 * SEED_WORDS);
        let body_words = (own.body_length(context) / size_of::<u64>()) as u64;
        for poly in 0..polys {
            sources.extend([PACKED, start + seed_words + poly * (body_words - seed_words) / polys]);
            if own.seeds() > 0 {
                sources.extend([EXPANDED, seeds.len() as u64]);
                seeds.push(start + poly * SEED_WORDS);
            }
        }
    }

    let (parts, is_extended) = (header.polys() + header.seeds(), header.kind.is_key());
    let rows = header.level + 1 + usize::from(is_extended);
    let bodies = launcher.upload(upload, context, Layout { lanes, parts, rows, is_extended });
    let expanded = (!seeds.is_empty()).then(|| {
        launcher.launch(Launch {
            words: &seeds,
            output: Layout { lanes: seeds.len(), parts: 1, ..bodies.layout },
            grid: Some([1, seeds.len()]),
            ..Launch::new(EXPAND, &[&bodies])
        })
    });
    let operands = [&bodies, expanded.as_ref().unwrap_or(&bodies)];
    let unpacked = launcher.launch(Launch { words: &sources, ..Launch::new(UNPACK, &operands) });
    drop((bodies, expanded));
    let started = launcher.launch(Launch::new(START_FORWARD, &[&unpacked]));
    Ok(launcher.launch(Launch::new(FINISH_FORWARD, &[&started])))
}

pub fn start_store(launcher: &mut Launcher, values: &Polys) -> Pending {
    let started = launcher.launch(Launch { option: 1, ..Launch::new(START_BACKWARD, &[values]) });
    let coefficients = launcher.launch(Launch::new(FINISH_BACKWARD, &[&started]));
    let bodies = launcher.launch(Launch::new(PACK, &[&coefficients]));

    let (context, Layout { lanes, parts, rows, .. }) = (&values.ring.context, values.layout);
    let kind = if parts == 1 { Kind::Plaintext } else { Kind::Ciphertext };
    let header = Header { kind, level: rows - 1 };
    let body_length = header.body_length(context);
    let download = launcher.download(&bodies, lanes * body_length);
    Pending { download, header: header.to_bytes(context), body_length }
}

pub fn finish_store(
    launcher: &mut Launcher,
    Pending { download, header, body_length }: Pending,
    put: impl Fn(usize, Vec<Vec<u8>>) -> Result<Vec<Hash>, Fault> + Sync,
) -> Result<Vec<Hash>, Fault> {
    let meter = launcher.stream.meter.clone();
    let store = |(at, bodies): (usize, &[u8])| {
        let blobs = bodies.chunks(body_length).map(|body| [&header, body].concat());
        let blobs = meter.time("collecting", || blobs.collect());
        meter.time("hashing", || put(at * HASHED_TOGETHER, blobs))
    };
    let hashes: Result<Vec<_>, _> = launcher.stream.finish_download(download, |bodies| {
        bodies.par_chunks(HASHED_TOGETHER * body_length).enumerate().map(store).collect()
    })?;
    Ok(hashes?.concat())
}
