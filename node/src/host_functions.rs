//! The functions that the node offers its runtime.

#![allow(dead_code, reason = "only Wasm calls a host function")]

use codec::Encode;
use sc_executor::{read_embedded_version, sp_wasm_interface::ExtendedHostFunctions};
use sc_executor_common::runtime_blob::RuntimeBlob;
use sp_runtime_interface::{
    pass_by::{AllocateAndReturnByCodec, PassFatPointerAndRead},
    runtime_interface,
};

/// Replaces the SDK's host function of this name, which runs the `code` if that does not state its version. Any
/// RPC user can hand code to the first release's runtime, at an old block.
#[runtime_interface]
trait Misc {
    fn runtime_version(
        code: PassFatPointerAndRead<&[u8]>,
    ) -> AllocateAndReturnByCodec<Option<Vec<u8>>> {
        let version =
            RuntimeBlob::uncompress_if_needed(code).and_then(|it| read_embedded_version(&it));
        version.ok().flatten().map(|version| version.encode())
    }
}

pub type HostFunctions = (
    ExtendedHostFunctions<sp_io::SubstrateHostFunctions, misc::HostFunctions>,
    pallet_zk_verifier::HostFunctions,
    pallet_members::HostFunctions,
);
