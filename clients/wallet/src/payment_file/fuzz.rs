//! Mutated payment files, through each of the wallet's checks that needs no node.

use super::{checked::list_digest, lookalikes::Lookalikes, reading::*};
use crate::{Address, AssetInfo, Contact, Directory, Home};
use chrono::NaiveDate;
use std::collections::HashSet;
use tacit_banking::{PaymentFile, Setting, parse_payments};
use tacit_fuzzer::fuzz;
use tacit_protocol::{AssetId, AssetTerms, PaymentId};

const SAMPLES: [&str; 3] = [
    include_str!("../../../../tests/tests/fuzz/samples/payments/plain.csv"),
    include_str!("../../../../tests/tests/fuzz/samples/payments/export.csv"),
    include_str!("../../../banking/tests/fixtures/payroll.pain.001.xml"),
];

fn asset(id: AssetId, name: &str) -> AssetInfo {
    let (name, issuer) = (name.as_bytes().to_vec().try_into().unwrap(), Address::from([9; 32]));
    AssetInfo { id, terms: AssetTerms { name, decimals: 2, issuer, cap: 1, auditor: None } }
}

/// A decimal's digits before and after its point, without the zeros that say nothing.
fn digits(amount: &str) -> (&str, &str) {
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    (whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
}

#[test]
fn each_line_is_a_problem_or_an_exact_order_with_an_id_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (home, payer) = (Home::at(folder.path()), Address::from([1; 32]));
    let iban = "DE89370400440532013000".parse().ok();
    home.add_contact(&Contact { iban, ..Contact::new("Zoë", [2; 32].into()) }).unwrap();
    home.add_contact(&Contact::new("bob", [3; 32].into())).unwrap();
    let assets = [asset(0, "EUR"), asset(1, "USD")];
    let decimals =
        |name: &str| crate::AssetInfo::named(&assets, name).map(|asset| asset.terms.decimals);
    let today = NaiveDate::from_ymd_opt(2030, 6, 15).unwrap();
    let setting = Setting { asset: Some("EUR"), today, may_schedule: false, decimals: &decimals };

    // The file's payments as a journal would hold them, if it has no problem.
    let check = |bytes: &[u8]| {
        let PaymentFile { lines, problems, warnings } = parse_payments(bytes, &setting);
        let (directory, identities) = (Directory::of(&home).unwrap(), Default::default());
        let mut reading =
            Reading { payer, assets: &assets, directory, identities, problems, warnings };
        let payments = Vec::from_iter(lines.into_iter().map(|line| reading.payment(line)));
        let reversed = Vec::from_iter(payments.iter().rev().cloned());
        assert_eq!(list_digest(&payments), list_digest(&reversed));
        let mut ids = HashSet::new();
        let entries = payments.iter().map(|payment| {
            let order = payment.order.as_ref().expect("a line without problems has an order");
            assert_eq!(digits(&order.asset.format(order.amount)), digits(&payment.line.amount));
            assert!(ids.insert(order.id.significant().to_owned()), "two lines share an ID");
            order.entry(payer, PaymentId([0; 32]), 0).unwrap()
        });
        reading.problems.is_empty().then(|| Vec::from_iter(entries))
    };

    for valid in SAMPLES {
        let (paid, mut earlier) = (check(valid.as_bytes()).unwrap(), Lookalikes::default());
        paid.iter().for_each(|entry| earlier.add(entry.clone(), false, 0));
        fuzz("a payment file's orders", 1500, valid.as_bytes(), |bytes| {
            let Some(entries) = check(bytes) else { return false };
            for entry in &entries {
                let is_repeat = paid.iter().any(|it| it.moves_like(entry));
                assert!(!earlier.like(entry).is_empty() || !is_repeat, "a repeat raises no doubt");
            }
            true
        });
    }
}
