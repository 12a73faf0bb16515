//! The example programs at their full sizes, against integer arithmetic and against OpenFHE.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};
use tacit_programs::{
    EXAMPLES, Reader, compile,
    execution::{Cpu, MemoryStore, Processor},
};
use tacit_tests::*;

struct Example {
    name: &'static str,
    inputs: Vec<(&'static str, Vec<f64>)>,
    /// Each is the exact result, but for the last bits of a double.
    outputs: Vec<(&'static str, Vec<f64>)>,
}

fn example(name: &'static str) -> Example {
    let (mut rng, mut inputs) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    let mut draw = |name, rows, least: i128, most: i128, unit: f64| {
        let units = Vec::from_iter((0..rows).map(|_| rng.gen_range(least..=most)));
        inputs.push((name, units.iter().map(|&units| units as f64 / unit).collect()));
        units
    };
    let over = |numerator: i128, denominator: i128| vec![numerator as f64 / denominator as f64];
    let dot = |a: &[i128], b: &[i128]| a.iter().zip(b).map(|(a, b)| a * b).sum::<i128>();
    let outputs = match name {
        "sum" => {
            let amounts = draw("amount", 90_000, -100_000_000, 100_000_000, 100.0);
            vec![("total", over(amounts.iter().sum(), 100))]
        }
        "invoice" => {
            let prices = draw("price", 10_000, 0, 1_000_000, 100.0);
            vec![("total", over(dot(&prices, &draw("quantity", 10_000, 0, 1000, 1.0)), 100))]
        }
        "interest" => {
            let balances = draw("balance", 9000, 0, 100_000_000, 100.0);
            let growth =
                draw("rate", 9000, 0, 500, 1e4).into_iter().map(|rate| 1.0 + rate as f64 / 1e4);
            let after = balances
                .into_iter()
                .zip(growth)
                .map(|(cents, by)| cents as f64 * by.powi(12) / 100.0);
            vec![("after", after.collect())]
        }
        "statistics" => {
            let (values, rows) = (draw("value", 12_000, -100_000_000, 100_000_000, 100.0), 12_000);
            let sum: i128 = values.iter().sum();
            let variance = over(rows * dot(&values, &values) - sum * sum, rows * rows * 10_000);
            vec![("mean", over(sum, rows * 100)), ("variance", variance)]
        }
        _ => {
            let faces = draw("face", 5000, 0, 100_000_000, 100.0);
            let [risks, discounts] =
                ["risk", "discount"].map(|name| draw(name, 5000, 0, 1000, 1e3));
            let kept = risks
                .iter()
                .zip(discounts)
                .map(|(risk, discount)| (1000 - risk) * (1000 - discount));
            vec![("expected", over(dot(&faces, &Vec::from_iter(kept)), 100_000_000))]
        }
    };
    Example { name, inputs, outputs }
}

impl Example {
    fn csv(&self) -> String {
        let rows = 0..self.inputs[0].1.len();
        let header = Vec::from_iter(self.inputs.iter().map(|input| input.0)).join(",");
        let line = |row: usize| {
            Vec::from_iter(self.inputs.iter().map(|input| input.1[row].to_string())).join(",")
        };
        Vec::from_iter([header].into_iter().chain(rows.map(line))).join("\n")
    }

    fn run(&self, machine: &Machine) -> Value {
        machine.write("rows.csv", &self.csv());
        let result = machine.by("alice", &format!("program run {} --input rows.csv", self.name));
        for (name, exact) in &self.outputs {
            let bound = result["error_bounds"][name].as_f64().unwrap();
            assert!(bound <= result["error_bound"].as_f64().unwrap() && bound < 0.01);
            assert_within(&result["outputs"][name], exact, bound);
        }
        result
    }
}

#[track_caller]
fn assert_within(found: &Value, expected: &[f64], bound: f64) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= bound, "{found} is not within {bound} of {expected}");
    }
}

#[test]
fn the_examples_run_through_the_chain_and_three_executors() {
    let machine = Machine::default();
    machine.run("devnet up --executors 3").ok();

    let [_, invoice, ..] = EXAMPLES.map(|(name, _)| {
        let example = example(name);
        let result = example.run(&machine);
        if matches!(name, "sum" | "invoice") {
            assert_eq!(result["outputs"]["total"], json!(example.outputs[0].1));
        }
        result
    });

    let (run, total) =
        (invoice["id"].as_str().unwrap(), invoice["outputs"]["total"][0].as_f64().unwrap());
    machine.by("issuer", &format!("issue alice {total:.2} EUR"));
    machine.by("alice", &format!("pay bob {total:.2} EUR --run {run}"));
    let received = &machine.by("bob", "history EUR")[0];
    assert_eq!([&received["ref"], &received["amount"]], [run, &format!("{total:.2}")]);
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "OpenFHE is packaged for x86-64 Linux only"
)]
fn openfhe_agrees_on_every_example() {
    for (name, source) in EXAMPLES {
        let (plan, inputs, store) =
            (compile(source).unwrap(), example(name).inputs, MemoryStore::default());
        let columns =
            Map::from_iter(inputs.iter().map(|(name, values)| ((*name).into(), json!(values))));
        let theirs = openfhe(&json!({ "program": name, "columns": columns }));

        let reader = Reader::new(&plan, &[1; 32]);
        let part =
            reader.encrypt(&Vec::from_iter(inputs.into_iter().map(|input| input.1))).unwrap();
        let bundle = reader.bundle(vec![part]).unwrap();
        let results = Processor::new(Cpu).evaluate(&plan, &[store.job(&plan, &bundle).unwrap()]);
        let results = store.all(&results.unwrap()[0]).unwrap();
        for ours in reader.decrypt(&bundle.parts, &results).unwrap() {
            assert_within(&theirs[&ours.name], &ours.values, ours.error_bound);
        }
    }
}
