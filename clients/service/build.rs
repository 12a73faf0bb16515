//! Builds the web wallet for the binary to embed, so that Cargo alone gives a whole `tacit`.

use std::{env, path::Path, process::Command};

const SOURCES: [&str; 5] = ["index.html", "package-lock.json", "public", "src", "vite.config.ts"];

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    match Command::new("npm").args(arguments).current_dir(folder).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("npm {} ended with {status}", arguments.join(" "))),
        Err(error) => Err(format!("the web wallet is built with Node.js and npm: {error}")),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Relative to this package, so that they stay true when the checkout moves.
    let ui = Path::new("../../ui");
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", ui.join(source).display());
    }
    if !ui.join("node_modules").exists() {
        npm(ui, &["ci"])?;
    }
    let page = format!("{}/page", env::var("OUT_DIR")?);
    Ok(npm(ui, &["run", "build", "--", "--outDir", &page, "--emptyOutDir"])?)
}
