//! The compute scheme: full RNS-CKKS, whose ciphertexts hold vectors of reals and can be multiplied.
//!
//! Each level has one scale, and every operation returns a ciphertext at its level's scale, so a
//! caller never handles either. Operands of different levels meet at the lower one. Evaluation uses
//! no randomness and is exact on integers, so every machine computes the same bits.
//!
//! ```
//! use tacit_ckks::compute::{Ciphertext, Context, EvaluationKeys, SecretKey};
//!
//! # fn main() -> Result<(), tacit_ckks::compute::Error> {
//! # let rng = &mut <rand_chacha::ChaCha20Rng as rand::SeedableRng>::seed_from_u64(1);
//! let context = Context::new(8192, &[50, 40, 40], 50)?;
//! let secret = SecretKey::generate(&context, rng);
//! let mut keys = EvaluationKeys::new(&context);
//! keys.insert(&secret.relinearisation_key(context.depth(), rng))?;
//!
//! let price = Ciphertext::try_from(&secret.encrypt(&[19.99, 5.25], rng)?)?;
//! let quantity = Ciphertext::try_from(&secret.encrypt(&[3.0, 40.0], rng)?)?;
//! let amount = keys.multiply(&price, &quantity)?;
//! assert_eq!(secret.decrypt(&amount, 1.0, 2)?[..2], [59.97, 210.0]);
//! # Ok(()) }
//! ```

pub mod bench;
mod ciphertext;
mod context;
mod encoder;
mod encoding;
mod evaluation;
mod header;
mod keys;
pub mod modular;
pub mod multiparty;
mod ntt;
mod packed;
mod rns;
mod row;
mod vectors;

pub use ciphertext::Ciphertext;
pub use context::Context;
pub use encoder::Precise;
pub use evaluation::EvaluationKeys;
pub use header::{Header, Kind};
pub use keys::{PublicKey, SecretKey};
pub use packed::Packed;

/// Why an operation was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("the ring degree must be 8192 or 16384, not {0}")]
    Degree(usize),
    #[error("{bits} bits of modulus would give less than 128-bit security; the most is {most}")]
    Insecure { bits: u64, most: u64 },
    #[error("the modulus chain is unusable: {0}")]
    Chain(&'static str),
    #[error("{values} values do not fit {slots} slots")]
    TooManyValues { values: usize, slots: usize },
    #[error("a value is not finite, or is too large for these parameters")]
    OutOfRange,
    #[error("no level is left for another multiplication")]
    TooDeep,
    #[error("there is no {0:?} key for this level")]
    MissingKey(Kind),
    #[error("a {0:?} does not belong here")]
    WrongKind(Kind),
    #[error("it was made under other parameters")]
    ForeignParameters,
    #[error("the bytes are malformed: {0}")]
    Malformed(&'static str),
}
