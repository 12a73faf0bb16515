use serde_json::json;
use tacit_tests::*;

#[test]
fn the_demo_pays_through_the_gpu_kernel() {
    let demo = Machine::default().run("demo").ok();
    assert_eq!(demo["balances"], json!({ "alice": "749.25", "bob": "151.25", "carol": "99.50" }));
    assert_eq!(fields(&demo["quote"], "total paid"), json!(["99.50", "99.50"]));
    let views = &demo["quote"]["views"];
    assert_eq!(column(views, "what"), json!(["items", "prices", "quantities", "total"]));
    let shows = |row: usize, words: &str| {
        ["carol", "bob", "executor"].map(|who| text(&views[row][who]).contains(words))
    };
    assert_eq!(shows(0, "wine"), [true; 3]);
    assert_eq!(shows(1, "24.75"), [true, false, false]);
    assert_eq!(shows(2, "2 x menu"), [false, true, false]);
    assert_eq!(shows(3, "99.50"), [true, true, false]);
    assert_eq!(fields(&demo["ring"], "gross liquidity"), json!(["2985.00", "10.00"]));
    assert_eq!(
        rows(&demo["ring"]["members"], "name before paid received after"),
        json!([
            ["north", "5.00", "1000.00", "995.00", "0.00"],
            ["south", "0.00", "990.00", "1000.00", "10.00"],
            ["west", "5.00", "995.00", "990.00", "0.00"],
        ])
    );
    let executors = demo["executors"].as_array().unwrap();
    assert_eq!(executors.len(), 3);
    assert!(executors.iter().all(|status| status["run_devices"][0]["backend"] == "gpu"));
    assert!(
        executors
            .iter()
            .all(|status| status["device"]["backend"] == "gpu" && status["batches"] != 0)
    );
}
