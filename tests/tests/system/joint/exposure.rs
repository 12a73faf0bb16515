//! The most parties that a run can have.

use super::{Net, join, pooling};
use futures::future::try_join_all;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tacit_programs::RunId;
use tacit_tests::*;
use tacit_wallet::{Phrase, Wallet};

const BANKS: usize = 16;
const LOANS: usize = 200;
const SECTORS: &str = "ABCDEFGHIJKLMNOPQRSTU";
const LARGE_CENTS: u64 = 100_000_000;

struct Loan {
    sector: usize,
    cents: u64,
    basis_points: u64,
}

/// None is in the last sector. Some are just large, and some just not.
fn loans() -> Vec<Loan> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let loan = |at: usize| Loan {
        sector: rng.gen_range(0..SECTORS.len() - 1),
        cents: match at % 50 {
            0 => LARGE_CENTS,
            1 => LARGE_CENTS + 1,
            _ => rng.gen_range(0..=1_000_000_000),
        },
        basis_points: rng.gen_range(0..10_000),
    };
    (0..BANKS * LOANS).map(loan).collect()
}

fn csv(loans: &[Loan]) -> String {
    let line = |&Loan { sector, cents, basis_points }: &Loan| {
        let letter = &SECTORS[sector..=sector];
        format!("{letter},{}.{:02},0.{basis_points:04}\n", cents / 100, cents % 100)
    };
    format!("sector,amount,rate\n{}", String::from_iter(loans.iter().map(line)))
}

fn by_sector(loans: &[Loan]) -> Vec<f64> {
    let cents = |at| loans.iter().filter(|it| it.sector == at).map(|it| it.cents).sum::<u64>();
    (0..SECTORS.len()).map(|at| cents(at) as f64 / 100.0).collect()
}

fn enrol_banks(net: &Net) -> Vec<String> {
    let (home, names) = (net.home(), Vec::from_iter((0..BANKS).map(|at| format!("bank-{at}"))));
    let open = |name: &String| {
        home.create_wallet(name, &Phrase::generate(), "").unwrap();
        Wallet::open(&home, name, net.keys(name), net.client.clone()).unwrap()
    };
    net.runtime.block_on(async {
        let wallets = Vec::from_iter(names.iter().map(open));
        try_join_all(wallets.iter().map(Wallet::register)).await.unwrap();
    });
    names
}

#[track_caller]
fn assert_within_bound(result: &Value, output: &str, exact: &[f64], tolerance: f64) {
    let (found, bound) = (items(&result["outputs"][output]), &result["error_bounds"][output]);
    let bound = bound.as_f64().unwrap();
    assert!(found.len() == exact.len() && bound <= tolerance, "{result}");
    for (found, exact) in found.iter().zip(exact) {
        assert!((found.as_f64().unwrap() - exact).abs() <= bound, "{output}: {found}, not {exact}");
    }
}

#[test]
fn sixteen_banks_read_one_exposure_and_fifteen_cannot_decrypt_the_last_ones_input() {
    let (net, loans) = (Net::up(), loans());
    let banks = enrol_banks(&net);
    let parties = String::from_iter(banks.iter().map(|bank| format!(" --party bank={bank}")));
    let proposed = net.by("alice", &format!("program propose exposure{parties}"));
    let id: RunId = text(&proposed["id"]).parse().unwrap();
    let start = |(bank, loans): (&String, &[Loan])| {
        let file = format!("{bank}.csv");
        net.write(&file, &csv(loans));
        net.start(&format!("--timeout 180 {}", join(bank, id, &file)))
    };
    let running = Vec::from_iter(banks.iter().zip(loans.chunks(LOANS)).map(start));
    let results = Vec::from_iter(running.into_iter().map(|bank| Ended::of(bank).ok()));

    let result = &results[0];
    results.iter().for_each(|other| assert_eq!(other, result));
    let letters = Vec::from_iter(SECTORS.chars().map(String::from));
    assert_eq!(result["groups"], json!({ "by_sector": letters }));
    assert_within_bound(result, "by_sector", &by_sector(&loans), 0.01);
    let large = loans.iter().filter(|loan| loan.cents > LARGE_CENTS).count();
    assert_eq!(result["outputs"]["large"], json!([large as f64]));
    let lent: u64 = loans.iter().map(|loan| loan.cents).sum();
    let interest: u64 = loans.iter().map(|loan| loan.cents * loan.basis_points).sum();
    assert_within_bound(result, "average_rate", &[interest as f64 / lent as f64 / 1e4], 1e-6);

    let last_input = by_sector(&loans[(BANKS - 1) * LOANS..]);
    pooling::only_every_party_together_decrypts(&net, id, &banks, &last_input);
}
