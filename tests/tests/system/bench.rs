use serde_json::{Value, json};
use tacit_tests::*;

fn bench(machine: &Machine, options: &str) -> Value {
    let out = machine.path().join("reports");
    machine.run(&format!("bench payments --quick --out {} {options}", out.display())).ok()
}

fn run<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["runs"].as_array().unwrap().iter().find(|run| run["name"] == name).unwrap()
}

#[test]
fn the_benchmark_settles_its_loads_and_says_that_their_proofs_are_simulated() {
    let machine = Machine::default();
    machine.run("bench payments --clients 3").fails(2, "--clients");
    let report = bench(
        &machine,
        "--clients 32 --payments 100 --only uniform,plain,bundled,batched,mix,unbuffered",
    );

    assert_eq!(report["ratios"].as_object().unwrap().len(), 5);
    assert_eq!(run(&report, "bundled")["payments"], 440);
    assert_eq!(run(&report, "batched")["payments"], 440);
    assert_eq!(run(&report, "uniform")["payments"], 100);
    assert_eq!(run(&report, "plain")["resent"], 0, "the pool lost a call");
    assert_eq!(run(&report, "mix")["refreshes"], 7);
    assert_eq!(run(&report, "unbuffered")["terms_per_result"], 1.0);
    let bytes = |name| run(&report, name)["block_bytes_per_payment"].as_f64().unwrap();
    assert!((15_401.0..16_000.0).contains(&bytes("unbuffered")) && bytes("bundled") < 2_500.0);

    let read =
        |kind: &str| std::fs::read_to_string(report["files"][kind].as_str().unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read("json")).unwrap()["runs"][0]["name"], "uniform");
    assert!(
        read("html").contains("proofs are simulated") && read("html").matches("<svg").count() == 4
    );
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn every_workload_settles_on_four_validators() {
    let machine = Machine::default();
    let report = bench(&machine, "--validators 4 --executors 3 --payments 1000");
    assert_eq!(report["ratios"].as_object().unwrap().len(), 7);
    assert_eq!(run(&report, "payer")["refreshes"], 1);
    assert_eq!(run(&report, "large")["clients"], 1000);
}

#[test]
#[ignore = "takes a minute; `make test-slow` runs it"]
fn the_audit_benchmark_finds_every_account_over_several_pages() {
    let machine = Machine::default();
    let ended = machine.run("bench audit --quick");
    assert!(ended.stderr.contains("read 1000 accounts") && ended.stderr.contains("hold 25000.00"));
    assert!(ended.ok()["audits"][1]["peak_bytes"].as_u64() > Some(0));
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn the_treasury_benchmark_pays_checks_opens_and_clears() {
    let machine = Machine::default();
    let ended = machine.run("bench treasury --quick");
    assert!(ended.stderr.contains("line 21: settled"), "{}", ended.stderr);
    let report = ended.ok();
    assert_eq!(report["ratios"].as_object().unwrap().len(), 6);
    let ratios = fields(&report["ratios"], "circle_vs_direct cleared_vs_proved");
    assert!(items(&ratios).iter().all(|ratio| ratio.as_f64() > Some(0.0)), "{ratios}");

    let cycle = &report["cycle"];
    assert_eq!(cycle["lines"], 8 * report["sizes"]["cleared_lines"].as_u64().unwrap());
    assert!(cycle["gross_per_liquidity"].as_f64() > Some(5.0), "{cycle}");
    // Each of the eight rows has seven slots, whose lines are padded to 20 KiB.
    assert!(cycle["bytes"].as_u64() > Some(8 * 7 * 20 * 1024), "{cycle}");
}

#[test]
#[ignore = "takes minutes; `make test-slow` runs it"]
fn the_programs_benchmark_runs_quotes_and_exposures_of_two_sizes() {
    let report = Machine::default().run("bench programs --quick").ok();
    let ratios = report["ratios"].as_object().unwrap();
    assert!(ratios.len() == 4 && ratios.values().all(|it| it.as_f64() > Some(0.0)), "{report}");
    assert_eq!(rows(&report["quotes"], "rows parties"), json!([[10_000, 2], [100_000, 2]]));
    assert_eq!(column(&report["exposures"], "parties"), json!([4, 16]));

    // A party's messages have 8 MB, and go to two depots.
    let bytes = |name: &str| report["quotes"][0][name].as_u64().unwrap();
    assert!((16_000_000..30_000_000).contains(&bytes("uploaded_bytes")), "{report}");
    assert!((1..500_000_000).contains(&bytes("peak_bytes")), "{report}");
}
