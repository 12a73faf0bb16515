//! Builds each runtime with its benchmarks and its `try-runtime` checks. Only the Wasm gets those
//! features, so the SDK's native crates are not compiled again.

use std::path::{Path, PathBuf};
use substrate_wasm_builder::WasmBuilder;

fn main() {
    if cfg!(not(feature = "instrumented")) {
        return;
    }
    // The builder compares paths as text, so this one must have no `..` in it.
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it is in one");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let shared = out.ancestors().nth(3).expect("it is in a profile's folder").join("wasm-build");
    // SAFETY: no other thread has been started.
    #[allow(unsafe_code)]
    unsafe {
        // As in the runtimes' own build script.
        std::env::set_var("WASM_BUILD_WORKSPACE_HINT", workspace);
        std::env::set_var("CARGO_BUILD_BUILD_DIR", shared);
        // No other build sees the code behind those features, so this one lints it.
        std::env::remove_var("RUSTC_WORKSPACE_WRAPPER");
        std::env::set_var("RUSTC_WRAPPER", "clippy-driver");
    }
    println!("cargo:rerun-if-changed=../../runtime/common");
    for runtime in ["consortium", "parachain"] {
        WasmBuilder::new()
            .with_project(workspace.join(format!("runtime/{runtime}/Cargo.toml")))
            .expect("the runtime is in the workspace")
            .import_memory()
            .export_heap_base()
            .enable_feature("runtime-benchmarks")
            .enable_feature("try-runtime")
            .set_file_name(format!("instrumented_{runtime}.rs"))
            .build();
    }
}
