//! Names the folder of the web wallet's files, for the binary to embed.

use std::{fs, io, path::Path};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/dist");
    // `cargo build` alone still gives a `tacit`, whose `ui` command says what it lacks.
    fs::create_dir_all(&folder)?;
    println!("cargo::rerun-if-changed={}", folder.display());
    println!("cargo::rustc-env=TACIT_PAGE={}", folder.display());
    Ok(())
}
