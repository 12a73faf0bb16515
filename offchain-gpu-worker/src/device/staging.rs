//! The buffers through which bytes reach a device and leave it. Making one is slow, so they are kept.

use super::{BackendError, Handle, failure, handle::Submission};
use std::{
    collections::VecDeque,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};
use wgpu::{Buffer, BufferAsyncError, BufferUsages, MapMode};

/// The host runs at most this many uploads ahead of the device.
const UPLOADS: usize = 4;

/// A buffer that the host gets once a submission is done.
struct Mapping {
    buffer: Buffer,
    submission: Submission,
    outcome: Arc<OnceLock<Result<(), BufferAsyncError>>>,
}

impl Mapping {
    fn start(buffer: Buffer, mode: MapMode, submission: Submission) -> Self {
        let outcome = Arc::new(OnceLock::new());
        let reported = outcome.clone();
        buffer.map_async(mode, .., move |mapped| _ = reported.set(mapped));
        Self { buffer, submission, outcome }
    }

    fn wait(self, handle: &Handle) -> Result<Buffer, BackendError> {
        handle.wait(self.submission)?;
        self.outcome.get().cloned().unwrap_or(Err(BufferAsyncError)).map_err(failure)?;
        Ok(self.buffer)
    }
}

/// Bytes on their way to the device. Several threads can add to them at once.
pub struct Upload {
    pub(super) buffer: Buffer,
    length: AtomicU64,
}

impl Upload {
    /// Adds `pieces`, which are whole words, and returns the number of their first word.
    pub fn append(&self, pieces: &[&[u8]]) -> Result<u64, BackendError> {
        let length = pieces.iter().map(|piece| piece.len() as u64).sum();
        let start = self.length.fetch_add(length, Ordering::Relaxed);
        if length > 0 {
            let mut view =
                self.buffer.get_mapped_range_mut(start..start + length).map_err(failure)?;
            pieces.iter().fold(0, |at, piece| {
                view.slice(at..at + piece.len()).copy_from_slice(piece);
                at + piece.len()
            });
        }
        Ok(start / size_of::<u64>() as u64)
    }

    pub(super) fn length(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }
}

/// Bytes on their way from the device.
pub struct Download {
    mapping: Mapping,
    length: usize,
    /// What the device writes after them. Vulkan lets a wait succeed on a device that is lost, and
    /// the buffer would then hold an earlier batch's results.
    serial: Serial,
}

type Serial = [u8; 8];

impl Download {
    /// Of the `length` bytes that `submission` copies into `buffer`.
    pub(super) fn start(
        buffer: Buffer,
        length: usize,
        serial: Serial,
        submission: Submission,
    ) -> Self {
        Self { mapping: Mapping::start(buffer, MapMode::Read, submission), length, serial }
    }
}

#[derive(Default)]
pub struct Staging {
    /// The oldest first.
    uploads: VecDeque<Mapping>,
    idle_downloads: Vec<Buffer>,
}

impl Staging {
    /// Room for up to `most` bytes.
    pub fn upload(&mut self, handle: &Handle, most: usize) -> Result<Upload, BackendError> {
        let is_full = self.uploads.len() >= UPLOADS;
        let oldest = self.uploads.pop_front_if(|oldest| is_full || oldest.outcome.get().is_some());
        let oldest = oldest.map(|mapping| mapping.wait(handle)).transpose()?;
        let buffer = oldest.filter(|buffer| buffer.size() >= most as u64).unwrap_or_else(|| {
            handle.buffer(most, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)
        });
        handle.check().map(|()| Upload { buffer, length: AtomicU64::new(0) })
    }

    /// Takes back the buffer of an upload that `submission` copies.
    pub fn recall(&mut self, upload: Upload, submission: Submission) {
        self.uploads.push_back(Mapping::start(upload.buffer, MapMode::Write, submission));
    }

    /// Room for `length` bytes, for a [`Download`].
    pub fn download_buffer(&mut self, handle: &Handle, length: usize) -> Buffer {
        let size = length.next_power_of_two().max(4096) + size_of::<Serial>();
        match self.idle_downloads.iter().position(|buffer| buffer.size() == size as u64) {
            Some(at) => self.idle_downloads.swap_remove(at),
            None => handle.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        }
    }

    /// Waits for `download`, and lends its bytes to `read`.
    pub fn read<T>(
        &mut self,
        handle: &Handle,
        download: Download,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, BackendError> {
        let buffer = download.mapping.wait(handle)?;
        let view = buffer.get_mapped_range(..).map_err(failure)?;
        let (bytes, rest) = view.split_at(download.length);
        if !rest.starts_with(&download.serial) {
            return Err(failure("it skipped its work"));
        }
        let outcome = read(bytes);
        drop(view);
        buffer.unmap();
        self.idle_downloads.push(buffer);
        Ok(outcome)
    }
}
