//! The GPU kit, as its user starts it.

use serde_json::Value;
use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

fn kit(folder: &Path) -> Command {
    let mut kit = Command::new(env!("CARGO_BIN_EXE_tacit-gpu-kit"));
    kit.current_dir(folder);
    kit
}

fn report(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("tacit-gpu-report.json")).unwrap()).unwrap()
}

#[test]
fn its_help_runs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert!(kit(folder.path()).arg("--help").output().unwrap().status.success());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_it_reports_only_that_cause() {
    let folder = tempfile::tempdir().unwrap();
    let no_drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "/nonexistent"));
    assert_eq!(kit(folder.path()).envs(no_drivers).output().unwrap().status.code(), Some(1));
    let failure = report(folder.path())["failure"].to_string();
    assert!(failure.contains("could not be loaded") && !failure.contains("compiled"), "{failure}");
}

#[test]
fn it_leaves_a_report_even_if_it_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let mut running = kit(folder.path()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines();
    let has_found_a_gpu = lines.next().is_some();
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(has_found_a_gpu);
    assert!(report(folder.path())["failure"].as_str().unwrap().starts_with("it was stopped while"));
}
