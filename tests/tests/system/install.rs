//! Both ways to install Tacit give programs that need nothing from the checkout.

use serde_json::Value;
use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};
use tacit_tests::*;

/// `program`, in `folder` and with caches of its own there.
fn inside(folder: &Path, program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_remove("TACIT_COMPILED_RUNTIMES");
    command.env("TACIT_CACHE", folder.join("cache")).env("TACIT_HOME", folder.join("home"));
    command
}

fn the_demo_and_the_web_wallet_run(folder: &Path) {
    let tacit = || inside(folder, folder.join("bin/tacit").to_str().unwrap());
    assert!(printed(tacit().arg("demo")).contains("151.25 EUR"));

    let mut ui =
        tacit().args(["--json", "ui", "--no-open"]).stdout(Stdio::piped()).spawn().unwrap();
    let announced = BufReader::new(ui.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let announced: Value = serde_json::from_str(&announced).unwrap();
    let origin = text(&announced["url"]).split_once("/#").unwrap().0;
    let get = |path: &str| {
        let mut curl = Command::new("curl");
        let output = curl.args(["-fs", "--noproxy", "*", &format!("{origin}{path}")]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let page = get("/");
    let script = page.split('"').find(|word| word.ends_with(".js")).map(get);
    ui.kill().and_then(|()| ui.wait()).unwrap();
    assert!(script.is_some_and(|script| script.contains("wallet_pay")), "{page}");
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn the_archive_runs_outside_the_checkout() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, mut pack) = (temporary.path(), Command::new("../tools/scripts/dist"));
    let archive = printed(pack.arg(program("tacit").parent().unwrap()).arg(folder));
    printed(inside(folder, "tar").args(["--strip-components=1", "-xzf", archive.trim()]));
    let completion = "source completions/tacit.bash && complete -p tacit";
    assert!(printed(inside(folder, "bash").args(["-c", completion])).contains("_tacit"));
    the_demo_and_the_web_wallet_run(folder);
}

#[test]
#[ignore = "compiles the last commit from nothing; `make test-install` runs it"]
fn cargo_alone_installs_programs_that_run_outside_the_checkout() {
    let (temporary, checkout) = (tempfile::tempdir().unwrap(), fs::canonicalize("..").unwrap());
    let mut cargo = inside(temporary.path(), &env::var("CARGO").unwrap());
    for variable in ["CARGO_TARGET_DIR", "OPENSSL_NO_VENDOR", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(variable);
    }
    cargo.args(["install", "--git", &format!("file://{}", checkout.display())]);
    printed(cargo.args(["--locked", "--root", ".", "tacit-cli", "tacit-node"]));
    the_demo_and_the_web_wallet_run(temporary.path());
}
