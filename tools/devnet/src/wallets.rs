//! A development network's wallets, which have no passphrase.

use tacit_wallet::{Home, Keys, Phrase};

/// The keys of the wallet `name`, which is made without a passphrase if it is missing.
pub fn keys(home: &Home, name: &str) -> Result<Keys, tacit_wallet::Error> {
    if !home.has_wallet(name)? {
        home.create_wallet(name, &Phrase::generate(), "")?;
    }
    home.keystore(name)?.unlock("").map_err(|error| match error {
        tacit_wallet::Error::WrongPassphrase => tacit_wallet::Error::Invalid(format!(
            "a development network needs the wallet {name:?} without a passphrase; use another home"
        )),
        error => error,
    })
}
