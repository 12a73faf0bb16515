//! The build script of both runtimes.

fn main() {
    #[cfg(feature = "std")]
    {
        // The builder seeks Cargo.lock above the build folder, which may lie outside the checkout.
        // Without it, the runtime's dependencies would not be the pinned ones.
        let workspace = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        // SAFETY: no other thread has been started.
        #[allow(unsafe_code)]
        unsafe {
            std::env::set_var("WASM_BUILD_WORKSPACE_HINT", workspace);
        }
        // It watches only the packages' own folders.
        println!("cargo:rerun-if-changed=../common");
        substrate_wasm_builder::WasmBuilder::build_using_defaults();
    }
}
