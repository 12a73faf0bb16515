//! Recording a device's commands, which it runs in order and in the background.

use super::{
    BackendError, Download, Handle, Meter, Profile, STORAGE,
    handle::{Submission, TIMESTAMPS},
    profile::Timestamps,
    staging::{Staging, Upload},
};
use std::{mem, sync::Arc};
use wgpu::{BindGroup, Buffer, CommandEncoder, ComputePass, ComputePipeline};

pub struct Stream {
    /// Kept open from one dispatch to the next, since each pass costs a command buffer.
    pass: Option<ComputePass<'static>>,
    encoder: CommandEncoder,
    staging: Staging,
    timestamps: Option<Timestamps>,
    /// How many downloads were asked for, on the host and on the device.
    serial: (u64, Buffer),
    pub meter: Arc<Meter>,
    pub handle: Arc<Handle>,
}

impl Stream {
    pub fn new(handle: Handle) -> Self {
        Self {
            pass: None,
            encoder: handle.device.create_command_encoder(&Default::default()),
            staging: Staging::default(),
            timestamps: None,
            serial: (0, handle.buffer(size_of::<u64>(), STORAGE)),
            meter: Arc::default(),
            handle: handle.into(),
        }
    }

    fn read_clock(&mut self, ended: Option<&'static str>) {
        if let Some(timestamps) = &mut self.timestamps {
            self.pass = None;
            timestamps.take(&self.handle, &mut self.encoder, ended);
        }
    }

    /// Adds a dispatch of a `pipeline`, which a profile shows as `name`.
    pub fn dispatch(
        &mut self,
        name: &'static str,
        pipeline: &ComputePipeline,
        bind_group: &BindGroup,
        arguments: &[u32],
        grid: [usize; 3],
    ) {
        self.read_clock(None);
        let begin = || self.encoder.begin_compute_pass(&Default::default()).forget_lifetime();
        let (pass, [x, y, z]) = (self.pass.get_or_insert_with(begin), grid.map(|it| it as u32));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bind_group, &[]);
        pass.set_immediates(0, bytemuck::cast_slice(arguments));
        pass.dispatch_workgroups(x, y, z);
        self.read_clock(Some(name));
    }

    /// Has `record` add copies, which a profile shows as `name`.
    pub fn copy(&mut self, name: &'static str, record: impl FnOnce(&mut CommandEncoder)) {
        self.pass = None;
        self.read_clock(None);
        record(&mut self.encoder);
        self.read_clock(Some(name));
    }

    /// Writes a few `bytes` to the start of `buffer`, ahead of all that is yet to be submitted.
    pub fn write(&self, buffer: &Buffer, bytes: &[u8]) {
        self.meter.profile().uploaded += bytes.len() as u64;
        self.handle.queue.write_buffer(buffer, 0, bytes);
    }

    /// Sets the device to work on what has been recorded.
    pub fn submit(&mut self) -> Submission {
        self.pass = None;
        let fresh = self.handle.device.create_command_encoder(&Default::default());
        let recorded = mem::replace(&mut self.encoder, fresh);
        self.meter.time("submitting", || self.handle.submit(recorded))
    }

    /// Room for up to `most` bytes. It waits if the device is several uploads behind.
    pub fn start_upload(&mut self, most: usize) -> Result<Upload, BackendError> {
        self.staging.upload(&self.handle, most)
    }

    /// Copies `upload` to the start of `destination`, and submits.
    pub fn finish_upload(&mut self, upload: Upload, destination: &Buffer) {
        upload.buffer.unmap();
        self.meter.profile().uploaded += upload.length();
        self.copy("upload", |encoder| {
            encoder.copy_buffer_to_buffer(&upload.buffer, 0, destination, 0, upload.length());
        });
        let submission = self.submit();
        self.staging.recall(upload, submission);
    }

    /// Asks for the first `length` bytes of `source`, and submits.
    pub fn start_download(&mut self, source: &Buffer, length: usize) -> Download {
        self.meter.profile().downloaded += length as u64;
        self.serial.0 += 1;
        let (serial, echo) = (self.serial.0.to_le_bytes(), self.serial.1.clone());
        self.handle.queue.write_buffer(&echo, 0, &serial);
        let buffer = self.staging.download_buffer(&self.handle, length);
        self.copy("download", |encoder| {
            encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, length as u64);
            encoder.copy_buffer_to_buffer(&echo, 0, &buffer, length as u64, serial.len() as u64);
        });
        Download::start(buffer, length, serial, self.submit())
    }

    /// Waits for `download`, and lends its bytes to `read`.
    pub fn finish_download<T>(
        &mut self,
        download: Download,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, BackendError> {
        self.staging.read(&self.handle, download, read)
    }

    /// Frees the staging buffers.
    pub fn release_memory(&mut self) {
        self.staging = Staging::default();
    }

    /// Starts a new profile. Reading the device's clock slows it, so nothing else does that.
    pub fn start_profile(&mut self) {
        *self.meter.profile() = Profile::default();
        self.timestamps = self.handle.device.features().contains(TIMESTAMPS).then(Default::default);
    }

    pub fn finish_profile(&mut self) -> Result<Profile, BackendError> {
        let profile = self.meter.profile().clone();
        self.submit();
        let totals = self.timestamps.take().map(|timestamps| timestamps.totals(&self.handle));
        Ok(Profile { device: totals.transpose()?.unwrap_or_default(), ..profile })
    }
}
