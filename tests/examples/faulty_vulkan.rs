//! A Vulkan driver that fails when a test says so. It passes every other call to Mesa's software
//! driver. The file that `TACIT_GPU_FAULT` names holds the present fault, if there is one.

#![allow(unsafe_code, reason = "a driver is called through C function pointers")]

use ash::vk::{self, PFN_vkVoidFunction};
use libloading::Library;
use std::{
    env,
    ffi::{CStr, c_char},
    fs, mem,
    sync::{LazyLock, OnceLock},
    thread,
    time::Duration,
};

static MESA: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new("libvulkan_lvp.so") }.expect("Mesa is installed"));

fn is_now(fault: &str) -> bool {
    env::var("TACIT_GPU_FAULT")
        .is_ok_and(|path| fs::read_to_string(path).is_ok_and(|it| it == fault))
}

fn hang() {
    while is_now("hung") {
        thread::sleep(Duration::from_millis(50));
    }
}

/// Defines `wrapped`, which swaps each of these commands for a body that can call the `real` one.
macro_rules! commands {
    ($($name:literal, |$real:ident, $($argument:ident: $kind:ty),*| -> $result:ty $body:block)*) => {
        unsafe fn wrapped(name: *const c_char, found: PFN_vkVoidFunction) -> PFN_vkVoidFunction {
            type Any = unsafe extern "system" fn();
            let (name, found) = (unsafe { CStr::from_ptr(name) }, found?);
            $(if name == $name {
                type Command = unsafe extern "system" fn($($kind),*) -> $result;
                static REAL: OnceLock<Command> = OnceLock::new();
                unsafe extern "system" fn command($($argument: $kind),*) -> $result {
                    let $real = REAL.wait();
                    unsafe { $body }
                }
                REAL.get_or_init(|| unsafe { mem::transmute::<Any, Command>(found) });
                return Some(unsafe { mem::transmute::<Command, Any>(command) });
            })*
            Some(found)
        }
    };
}

commands! {
    c"vkGetDeviceProcAddr", |real, device: vk::Device, name: *const c_char| -> PFN_vkVoidFunction {
        wrapped(name, real(device, name))
    }
    c"vkGetPhysicalDeviceFeatures2", |real, device: vk::PhysicalDevice, features: *mut vk::PhysicalDeviceFeatures2| -> () {
        real(device, features);
        (*features).features.shader_int64 &= u32::from(!is_now("no 64-bit integers"));
    }
    c"vkCreateBuffer", |real, device: vk::Device, info: *const (), allocator: *const (), buffer: *mut vk::Buffer| -> vk::Result {
        match is_now("full") {
            true => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            false => real(device, info, allocator, buffer),
        }
    }
    c"vkCmdDispatch", |real, commands: vk::CommandBuffer, x: u32, y: u32, z: u32| -> () {
        real(commands, x - u32::from(is_now("wrong") && x > 1), y, z);
    }
    c"vkQueueSubmit", |real, queue: vk::Queue, count: u32, submissions: *const vk::SubmitInfo, fence: vk::Fence| -> vk::Result {
        if is_now("skipping") && count == 1 {
            return real(queue, 1, &(*submissions).command_buffers(&[]), fence);
        }
        match is_now("lost") {
            true => vk::Result::ERROR_DEVICE_LOST,
            false => real(queue, count, submissions, fence),
        }
    }
    c"vkEndCommandBuffer", |real, commands: vk::CommandBuffer| -> vk::Result {
        hang();
        real(commands)
    }
    c"vkDestroyDevice", |real, device: vk::Device, allocator: *const ()| -> () {
        hang();
        real(device, allocator);
    }
}

/// # Safety
/// Only the Vulkan loader calls it.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(
    version: *mut u32,
) -> vk::Result {
    type Negotiate = unsafe extern "system" fn(*mut u32) -> vk::Result;
    let real = unsafe { MESA.get::<Negotiate>(b"vk_icdNegotiateLoaderICDInterfaceVersion") };
    unsafe { real.expect("Mesa is a driver")(version) }
}

/// # Safety
/// Only the Vulkan loader calls it.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> PFN_vkVoidFunction {
    let real = unsafe { MESA.get::<vk::PFN_vkGetInstanceProcAddr>(b"vk_icdGetInstanceProcAddr") };
    unsafe { wrapped(name, real.expect("Mesa is a driver")(instance, name)) }
}
