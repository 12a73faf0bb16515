//! The wallet's methods that keep other programs' secrets under its own key.

use super::Wallet;
use zeroize::Zeroizing;

fn context(purpose: &str) -> Vec<u8> {
    format!("tacit/secret/v1/{purpose}").into_bytes()
}

impl Wallet {
    /// Encrypts `secret`, so that only this wallet's keys open it, and only for the same `purpose`.
    pub fn seal_secret(&self, purpose: &str, secret: &[u8]) -> Vec<u8> {
        self.view.keys().journal().seal(secret, &context(purpose))
    }

    /// The secret that [`Self::seal_secret`] sealed. `None` if it was altered, or is for another wallet or purpose.
    pub fn open_secret(&self, purpose: &str, sealed: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        self.view.keys().journal().open(sealed, &context(purpose))
    }
}
