//! The validator's keys, which `tacit node` unlocks and writes to a pipe. They stay in memory.

use sc_service::{Configuration, Error, KeystoreContainer, config::KeystoreConfig};
use std::io::{self, Read};
use zeroize::Zeroizing;

const MAX_BYTES: usize = 64 * 1024;

/// Fills a keystore that has no folder, as `--keys-from-stdin` makes it, from standard input. Each line
/// there is `aura` or `gran`, a space and a secret.
pub fn read_into(config: &Configuration, keys: &KeystoreContainer) -> Result<(), Error> {
    if !matches!(config.keystore, KeystoreConfig::InMemory) {
        return Ok(());
    }
    // With room to spare it never moves, and so leaves no copy behind.
    let mut text = Zeroizing::new(String::with_capacity(2 * MAX_BYTES));
    if io::stdin().take(MAX_BYTES as u64 + 1).read_to_string(&mut text)? > MAX_BYTES {
        return Err(format!("the keys on standard input are over {MAX_BYTES} bytes").into());
    }
    if text.is_empty() {
        return Err("there are no keys on standard input".into());
    }
    let keystore = keys.keystore();
    for (at, line) in text.lines().enumerate() {
        // Given a secret, these keep the key in memory. `insert` would drop it, for want of a folder.
        let is_kept = match line.split_once(' ') {
            Some(("aura", secret)) => keystore
                .sr25519_generate_new(sp_core::crypto::key_types::AURA, Some(secret))
                .is_ok(),
            Some(("gran", secret)) => keystore
                .ed25519_generate_new(sp_core::crypto::key_types::GRANDPA, Some(secret))
                .is_ok(),
            _ => false,
        };
        if !is_kept {
            return Err(format!("line {} of standard input is no validator key", at + 1).into());
        }
    }
    Ok(())
}
