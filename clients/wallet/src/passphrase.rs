//! Bytes under a key that Argon2id stretches from a passphrase.

use crate::sealed::SealingKey;
use argon2::{Algorithm, Argon2, Params, Version};
use rand::{Rng, rngs::OsRng};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

/// RFC 9106's second recommendation: 64 MiB, three passes, four lanes.
const COST: Cost = Cost { memory_kib: 64 * 1024, passes: 3, lanes: 4 };
/// Stretching an empty passphrase would protect nothing.
const NO_COST: Cost = Cost { memory_kib: 8, passes: 1, lanes: 1 };
/// A damaged file must not take the machine's memory or time.
const MAX_COST: Cost = Cost { memory_kib: 2 * 1024 * 1024, passes: 32, lanes: 64 };

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Cost {
    memory_kib: u32,
    passes: u32,
    lanes: u32,
}

/// `None` if the cost is out of bounds.
fn stretch(
    passphrase: &str,
    Cost { memory_kib, passes, lanes }: Cost,
    salt: &[u8],
) -> Option<SealingKey> {
    let is_bounded =
        memory_kib <= MAX_COST.memory_kib && passes <= MAX_COST.passes && lanes <= MAX_COST.lanes;
    let params = is_bounded.then(|| Params::new(memory_kib, passes, lanes, None))?.ok()?;
    // Keyboards differ in how they encode one accented letter.
    let passphrase = Zeroizing::new(passphrase.nfkd().collect::<String>());
    let mut key = Zeroizing::new([0; 32]);
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    argon2.hash_password_into(passphrase.as_bytes(), salt, &mut *key).ok()?;
    Some(SealingKey(key))
}

/// Why locked bytes stay locked.
pub enum Unopened {
    /// The passphrase is wrong, or the bytes are damaged.
    Inauthentic,
    /// They ask for more memory or time than any file of ours.
    TooCostly,
}

/// Bytes that only a passphrase opens.
#[derive(Serialize, Deserialize)]
pub struct Locked {
    argon2id: Cost,
    #[serde(with = "hex")]
    salt: [u8; 16],
    #[serde(with = "hex")]
    sealed: Vec<u8>,
}

impl Locked {
    /// Encrypts `plain`. It opens only with the same `context`, which is not stored.
    pub fn new(plain: &[u8], context: &[u8], passphrase: &str) -> Self {
        let (argon2id, salt): (_, [u8; 16]) =
            (if passphrase.is_empty() { NO_COST } else { COST }, OsRng.r#gen());
        let key = stretch(passphrase, argon2id, &salt).expect("our own costs are in bounds");
        Self { argon2id, salt, sealed: key.seal(plain, context) }
    }

    /// The bytes, if `context` and `passphrase` are those that they were locked with.
    pub fn open(&self, context: &[u8], passphrase: &str) -> Result<Zeroizing<Vec<u8>>, Unopened> {
        let key = stretch(passphrase, self.argon2id, &self.salt).ok_or(Unopened::TooCostly)?;
        key.open(&self.sealed, context).ok_or(Unopened::Inauthentic)
    }
}
