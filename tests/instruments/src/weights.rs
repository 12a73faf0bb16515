//! FRAME's benchmarking, on a development genesis that also holds real proofs.

use clap::Parser;
use codec::Encode;
use frame_benchmarking_cli::PalletCmd;
use sc_chain_spec::{ChainSpec, GenericChainSpec, NoExtension};
use sp_core::storage::{Storage, well_known_keys::CODE};
use sp_runtime::traits::BlakeTwo256;
use std::path::Path;
use tacit_circuits::{
    keys::KeyCache,
    specimens::{STORAGE_KEY, Specimens},
};
use tacit_sandbox::{Result, Runtime, development_genesis};

pub fn measure<R: Runtime>(code: &[u8], checkout: &Path) -> Result {
    let specimens = Specimens::prove(&KeyCache::from_environment())?.encode();
    let mut top = development_genesis::<R>(&std::env::current_exe()?.with_file_name("tacit-node"))?;
    top.extend([(CODE.into(), code.into()), (STORAGE_KEY.into(), specimens)]);
    let mut spec = GenericChainSpec::<NoExtension>::builder(code, None).build();
    spec.set_storage(Storage { top, ..Storage::default() });

    let checkout = checkout.display();
    let arguments = [
        "weights",
        "--pallet=*",
        "--extrinsic=*",
        "--genesis-builder=spec-genesis",
        // The default counts only the largest of the maps that a call reads.
        "--default-pov-mode=measured",
        "--steps=5",
        "--repeat=10",
        "--min-duration=0",
        "--quiet",
        &format!("--template={checkout}/tests/instruments/weights.hbs"),
        &format!("--output={checkout}/runtime/{}/src/weights", R::NAME),
    ];
    // Only a parachain's blocks come with a storage proof, and recording one slows every read.
    let recording = (!R::IS_PARACHAIN).then_some("--disable-proof-recording");
    let command = PalletCmd::try_parse_from(arguments.into_iter().chain(recording))?;
    Ok(command.run_with_spec::<BlakeTwo256, R::HostFunctions>(Some(Box::new(spec)))?)
}
