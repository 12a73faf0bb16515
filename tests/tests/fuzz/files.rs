//! What users type, and the files that they hand over.

use crate::{
    chain::{member, terms},
    parsers::{is_payment_file, is_table, workbook},
};
use serde_json::{Value, json};
use std::fs;
use tacit_consortium::{Profile, Specification};
use tacit_fuzzer::{fuzz, fuzz_encoding, fuzz_file, fuzz_text, replace_file};
use tacit_wallet::{Decimal, Home, IdempotencyKey, Memo, Phrase, format_amount};

const PHRASE: &str = "bottom drive obey lake curtain smoke basket hold race lonely fit walk";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn saved(json: Value) -> Vec<u8> {
    format!("{json:#}").into_bytes()
}

#[test]
fn tables() {
    let export = include_str!("samples/tables/export.csv").replace('\n', "\r\n");
    let (plain, tabs) =
        (include_str!("samples/tables/plain.csv"), include_str!("samples/tables/tabs.tsv"));
    for valid in [plain.into(), export.into(), utf16(tabs)] {
        fuzz("parse_numbers", 1500, &valid, is_table);
    }
}

#[test]
fn payment_files() {
    let payroll = include_str!("../../../clients/banking/tests/fixtures/payroll.pain.001.xml");
    let (plain, export) =
        (include_str!("samples/payments/plain.csv"), include_str!("samples/payments/export.csv"));
    for valid in [plain.into(), export.into(), payroll.into(), utf16(payroll)] {
        fuzz("parse_payments", 2000, &valid, is_payment_file);
    }
}

#[test]
fn workbooks() {
    let is_read = |bytes: &[u8]| [is_table(bytes), is_payment_file(bytes)] == [true; 2];
    let parts = include_bytes!("samples/workbooks/parts.txt");
    fuzz("a workbook's parts", 1500, parts, |parts| is_read(&workbook(parts)));
    fuzz("a workbook's archive", 1500, &workbook(parts), is_read);
}

#[test]
fn typed_text() {
    let asset = terms();
    let amount = |text: &str| text.parse::<Decimal>().ok()?.in_minor_units(&asset).ok();
    fuzz_text("Decimal", 10_000, "1234.50", |text| {
        let Some(units) = amount(text) else { return false };
        assert_eq!(amount(&format_amount(units, asset.decimals)), Some(units));
        true
    });
    fuzz_text("Phrase", 5000, PHRASE, |text| {
        let Ok(words) = Phrase::parse(text).map(|phrase| phrase.words()) else { return false };
        assert_eq!(*Phrase::parse(&words).unwrap().words(), *words);
        true
    });
    let shares = Phrase::parse(PHRASE).unwrap().split(2, 2).unwrap();
    fuzz_text("shares", 2000, &format!("{}\n{}", *shares[0].words(), *shares[1].words()), |text| {
        Phrase::combine(text).inspect(|phrase| assert_eq!(*phrase.words(), PHRASE)).is_ok()
    });
    fuzz_text("IdempotencyKey", 5000, "invoice-7", |text| {
        let Ok(label) = text.parse::<IdempotencyKey>() else { return false };
        assert_eq!(label.as_str().parse::<IdempotencyKey>().unwrap(), label);
        true
    });
    let url = "wss://user:word@north.example:9944/rpc";
    fuzz_text("check_url", 5000, url, |url| tacit_client::check_url(url).is_ok());
    fuzz_encoding(5000, Memo::new("invoice-7", "Thank you, Zoë").unwrap(), drop);
}

#[test]
fn payees() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    // Base58 treats leading zeros apart, and the second address is nearly all zeros.
    for valid in [member().governor.to_string(), "1".repeat(33) + "HC1"] {
        fuzz_text("Home::payee", 2000, &valid, |text| {
            let Ok(address) = home.payee(text) else { return false };
            assert_eq!(home.payee(&address.to_string()).unwrap(), address);
            true
        });
    }
}

#[test]
fn keystores_and_settings() {
    let folder = tempfile::tempdir().unwrap();
    let (home, path) = (Home::at(folder.path()), folder.path().join("wallets/a/keystore.json"));
    let address = home.create_wallet("a", &Phrase::parse(PHRASE).unwrap(), "").unwrap().address();
    let cost = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).ok()?.get("argon2id").cloned();
    let valid = fs::read(&path).unwrap();
    fuzz("Keystore", 1000, &valid, |bytes| {
        replace_file(&path, bytes);
        // Only the cost of an empty passphrase is cheap to pay.
        let keystore = home.keystore("a").ok().filter(|_| cost(bytes) == cost(&valid));
        let keys = keystore.and_then(|keystore| keystore.unlock("").ok());
        keys.inspect(|keys| assert_eq!(keys.address(), address)).is_some()
    });

    home.set_network(&["wss://north.example".into()], [9; 32]).unwrap();
    let valid = fs::read(folder.path().join("settings.json")).unwrap();
    fuzz_file("settings.json", 1000, &valid, |path| {
        Home::at(path.parent().unwrap()).genesis().is_ok()
    });
}

#[test]
fn profiles_and_specifications() {
    let text = serde_json::to_string_pretty(&Profile::of(&member())).unwrap();
    for valid in [utf16(&text), text.into_bytes()] {
        fuzz_file("member.json", 1000, &valid, |path| {
            Profile::read(path).inspect(|profile| assert!(profile.fingerprint().is_ok())).is_ok()
        });
    }
    let hash = format!("0x{}", "ab".repeat(32));
    let valid = json!({ "name": "network", "properties": { "genesis": hash, "runtime": hash } });
    fuzz_file("chain-spec.json", 1000, &saved(valid), |path| Specification::read(path).is_ok());
}
