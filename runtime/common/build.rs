//! The build script of both runtimes.

fn main() {
    #[cfg(feature = "std")]
    {
        // The builder seeks Cargo.lock above the build folder, which may lie outside the checkout.
        // Without it, the runtime's dependencies would not be the pinned ones.
        let workspace = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
        // The runtimes share most of their dependencies, which one build folder compiles once.
        let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
        let shared =
            out.ancestors().nth(3).expect("it is in a profile's folder").join("wasm-build");
        // SAFETY: no other thread has been started.
        #[allow(unsafe_code)]
        unsafe {
            std::env::set_var("WASM_BUILD_WORKSPACE_HINT", workspace);
            std::env::set_var("CARGO_BUILD_BUILD_DIR", shared);
        }
        // It watches only the packages' own folders.
        println!("cargo:rerun-if-changed=../common");
        substrate_wasm_builder::WasmBuilder::build_using_defaults();
    }
}
