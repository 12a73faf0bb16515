//! GPUs that are missing, unfit, wrong, lost, full or hung, through the driver `faulty_vulkan`.

use serde_json::json;
use std::process::Command;
use tacit_tests::*;

/// The variables that leave a process one driver, whose fault is in the machine's file `fault`.
fn faulty_driver(machine: &Machine) -> [(&'static str, String); 3] {
    let library = program("examples").join("libfaulty_vulkan.so");
    let driver = json!({ "library_path": library, "api_version": "1.3.0" });
    let manifest = json!({ "file_format_version": "1.0.0", "ICD": driver });
    machine.write("driver.json", &manifest.to_string());
    let path = |name: &str| machine.path().join(name).display().to_string();
    [
        ("VK_DRIVER_FILES", path("driver.json")),
        ("VK_ICD_FILENAMES", path("driver.json")),
        ("TACIT_GPU_FAULT", path("fault")),
    ]
}

fn start(machine: &Machine, command: &mut Command) -> Service {
    Service::start(command.envs(faulty_driver(machine)), machine.path().join("executor.log"))
}

#[test]
fn an_executor_says_why_it_cannot_use_a_gpu() {
    let machine = Machine::default();
    machine.run("wallet new executor").ok();
    // The dynamic linker finds this file first, and cannot load it.
    machine.write("libvulkan.so.1", "");
    let no_loader = [("LD_LIBRARY_PATH", machine.path())];
    for (fault, variables, why, is_passed_over) in [
        ("no 64-bit integers", &[][..], "has no 64-bit integers", true),
        ("", &no_loader, "could not be loaded", true),
        ("wrong", &[], "its answers differ from the CPU's", false),
        ("lost", &[], "lost", false),
    ] {
        machine.write("fault", fault);
        let executor = |backend: &str| {
            let arguments = format!("--node ws://127.0.0.1:1 executor --backend {backend}");
            start(&machine, machine.command(&arguments).envs(variables.iter().copied()))
        };
        let mut insisting = executor("gpu");
        assert_eq!(insisting.ends().code(), Some(1), "{}", insisting.log());
        assert!(insisting.log().lines().last().unwrap().contains(why), "{}", insisting.log());
        if is_passed_over {
            assert!(executor("auto").says("using no GPU").contains(why));
        }
    }
}

#[test]
fn payments_and_runs_go_on_while_a_gpu_fails_and_return_to_it() {
    in_lab(|lab| {
        let net = Machine::default();
        let network = net.run("devnet up --backend cpu --executors 1").ok();
        kill(&network["executors"][0]);
        let [node, url] =
            [&network["rpc"][0], &network["executors"][0]["url"]].map(|it| it.as_str().unwrap());
        let listen = url.trim_start_matches("http://");
        let executor = start(&net, &mut net.command(&format!(
            "--home devnet/executor-0 --node {node} executor --backend gpu --listen {listen} --monitor 127.0.0.1:9610"
        )));
        let load = Load::start(&net);
        let figure = |name: &str, label: &str| {
            metric(&lab.get(None, "9610/metrics").1, &[name, label]).unwrap_or(f64::NAN)
        };
        net.write("twice.tacit", "confidential x from 0 to 9\noutput y = x + x within 0.1");
        net.write("rows.csv", "x\n1\n4");
        net.by("bob", "program register twice twice.tacit");
        let run = || {
            let ran = net.by("bob", "program run twice --input rows.csv");
            assert_eq!(ran["outputs"]["y"], json!([2.0, 8.0]));
        };
        let survives = |fault: &str, work: &str, cause: &str| {
            let faults = figure("gpu_faults_total", work);
            net.write("fault", fault);
            if work == "runs" {
                run();
            }
            eventually("the fault is counted", || figure("gpu_faults_total", work) > faults);
            executor.says(cause);
            load.goes_on();
            if work == "payments" {
                assert_eq!([figure("lost_gpus", work), figure("backend", "\"cpu\"")], [1.0; 2]);
            }
            net.write("fault", "");
            eventually("the GPU is back", || {
                figure("lost_gpus", "payments") + figure("lost_gpus", "runs") == 0.0
            });
        };

        survives("hung", "payments", "it has hung for 20s; payments go on");
        survives("skipping", "payments", "it skipped its work; payments go on");
        survives("full", "runs", "ran out of memory; runs go on");
        survives("lost", "runs", "lost; runs go on");
        survives("lost", "payments", "lost; payments go on");

        let faults = || ["payments", "runs"].map(|work| figure("gpu_faults_total", work));
        let before = faults();
        run();
        load.goes_on();
        assert_eq!((faults(), figure("backend", "\"gpu\"")), (before, 1.0));
        load.finish(&net, 0);
    });
}
