//! Finding the GPUs that can run the kernels, and saying why any other cannot.

use super::{BackendError, failure};
use serde::{Deserialize, Serialize};
use tacit_client::depot::Device;
use wgpu::{AdapterInfo, DeviceType, Features};

/// What the kernels need, each with its name in a message.
pub const NEEDS: [(Features, &str); 2] =
    [(Features::SHADER_INT64, "64-bit integers"), (Features::IMMEDIATES, "push constants")];

const ADVICE: &str = "install the Vulkan loader (libvulkan1) and the GPU's Vulkan driver, \
    or mesa-vulkan-drivers to emulate a GPU";

/// Which backend an operator wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// A hardware GPU for the batches that it computes faster, and the CPU for the rest.
    Auto,
    /// The CPU.
    Cpu,
    /// A hardware GPU, or else software Vulkan.
    Gpu,
}

impl Choice {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

impl std::str::FromStr for Choice {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Auto, Self::Cpu, Self::Gpu].into_iter();
        all.find(|choice| choice.name() == name).ok_or("the backends are auto, cpu and gpu")
    }
}

/// A GPU that can be found again after it is lost.
#[derive(Clone, Debug)]
pub struct Adapter(pub AdapterInfo);

fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle())
}

fn enumerate(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY))
}

/// Only a failed request tells a missing loader or driver from a missing card, and only in words.
fn reasons_for_none(instance: &wgpu::Instance) -> Vec<String> {
    let refusal = pollster::block_on(instance.request_adapter(&Default::default())).err();
    let text = refusal.map(|why| why.to_string()).unwrap_or_default();
    let is_of_this_platform = |clause: &&str| !clause.ends_with("not compiled in");
    text.split([';', ',']).map(str::trim).filter(is_of_this_platform).map(Into::into).collect()
}

impl Adapter {
    /// The adapters that `choice` allows, all of the best kind that there is. None means the CPU.
    pub fn all(choice: Choice) -> Result<Vec<Self>, BackendError> {
        if choice == Choice::Cpu {
            return Ok(Vec::new());
        }
        let instance = instance();
        let found = enumerate(&instance).into_iter().map(|it| (Self(it.get_info()), it.features()));
        let (best, mut objections) = select(choice, found);
        if !best.is_empty() {
            objections.iter().for_each(|why| tracing::info!("leaving out an adapter: {why}"));
            return Ok(best);
        }
        if objections.is_empty() {
            objections = reasons_for_none(&instance);
        }
        let why = objections.join("; ");
        if choice == Choice::Gpu {
            return Err(BackendError::NoAdapter(format!("{why}; {ADVICE}")));
        }
        tracing::info!("using no GPU: {why}");
        Ok(best)
    }

    /// A lost device can take its adapter and its instance with it, so this starts from new ones.
    pub(super) fn find(&self) -> Result<wgpu::Adapter, BackendError> {
        let identity = |it: AdapterInfo| (it.name, it.backend, it.device_pci_bus_id);
        let is_same =
            |other: &wgpu::Adapter| identity(other.get_info()) == identity(self.0.clone());
        enumerate(&instance()).into_iter().find(is_same).ok_or_else(|| failure("it is gone"))
    }

    pub fn is_software(&self) -> bool {
        self.0.device_type == DeviceType::Cpu
    }

    pub fn is_discrete(&self) -> bool {
        self.0.device_type == DeviceType::DiscreteGpu
    }

    pub fn describe(&self) -> Device {
        Device { backend: "gpu".into(), name: self.0.name.clone(), software: self.is_software() }
    }
}

/// The best of those `found`, and why each that cannot be used was passed over.
fn select(
    choice: Choice,
    found: impl Iterator<Item = (Adapter, Features)>,
) -> (Vec<Adapter>, Vec<String>) {
    use DeviceType::*;
    let (mut usable, mut objections) = (Vec::new(), Vec::new());
    for (adapter, features) in found {
        let name = &adapter.0.name;
        match NEEDS.iter().find(|need| !features.contains(need.0)) {
            Some((_, lacking)) => objections.push(format!("{name} has no {lacking}")),
            None if choice == Choice::Auto && matches!(adapter.0.device_type, Other | Cpu) => {
                objections.push(format!("{name} is not a hardware GPU"));
            }
            None => usable.push(adapter),
        }
    }
    // One card can appear under two APIs.
    let class = |adapter: &Adapter| (adapter.0.device_type, adapter.0.backend);
    let kinds = [DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu];
    let best = kinds.iter().find_map(|&kind| usable.iter().map(class).find(|own| own.0 == kind));
    usable.retain(|adapter| Some(class(adapter)) == best);
    (usable, objections)
}
