//! Prepares a home for `make bench-views`: `fill_books HOME WALLET CONTACTS PAYMENTS`.
//!
//! It writes `contacts.csv` into the home, and fills the wallet's journal with payments in EUR that nobody made.

use std::{env, error::Error, fs};
use tacit_protocol::hash;
use tacit_tests::block_on;
use tacit_wallet::{Address, Home, Wallet};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [home, name, contacts, payments] = &arguments[..] else {
        return Err("usage: fill_books HOME WALLET CONTACTS PAYMENTS".into());
    };
    let (home, contacts, payments) =
        (Home::at(home), contacts.parse::<u32>()?, payments.parse::<u64>()?);

    let address = |number: u32| Address::from(hash("tacit/bench-contact/v1", &number));
    let parties = Vec::from_iter((0..contacts).map(address));
    let rows = parties.iter().enumerate().map(|(number, it)| format!("Supplier {number},{it}\n"));
    fs::write(
        home.path().join("contacts.csv"),
        format!("name,address\n{}", String::from_iter(rows)),
    )?;

    Ok(block_on(async {
        let keys = home.keystore(name)?.unlock("")?;
        let wallet = Wallet::open(&home, name, keys, home.connect(&[]).await?)?;
        wallet.add_synthetic_history(&wallet.asset("EUR").await?, &parties, payments)
    })?)
}
