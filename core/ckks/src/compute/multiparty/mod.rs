//! CKKS under a key that nobody holds: the n-of-n scheme of Mouchet, Troncoso-Pastoriza, Bossuat and
//! Hubaux (2021).
//!
//! The joint secret is the sum of the parties' secrets. Each joint key is the sum of their [`Share`]s
//! of it, and a result opens only with a [`DecryptionShare`] from every one of them.
//!
//! ```
//! use tacit_ckks::compute::{Ciphertext, Context, multiparty::*};
//!
//! # fn main() -> Result<(), tacit_ckks::compute::Error> {
//! # let rng = &mut <rand_chacha::ChaCha20Rng as rand::SeedableRng>::seed_from_u64(1);
//! let (context, common) = (Context::new(8192, &[50, 50, 50], 50)?, CommonSeed([7; 32]));
//! let [alice, bob] = [(); 2].map(|()| Party::generate(&context, common, rng));
//! let mut shares = alice.public_key_share(rng);
//! shares.add(&bob.public_key_share(rng))?;
//! let key = shares.public_key(common)?;
//!
//! let input = Ciphertext::try_from(&key.encrypt(&[19.5, 0.5], rng)?)?;
//! let mut sum = DecryptionShare::of_nobody(&input, Opening::Sum);
//! for party in [alice, bob] {
//!     sum.add(&party.decryption_share(&input, Opening::Sum, 20, rng)?)?;
//! }
//! assert_eq!((sum.decode()[0][0] / context.scale(input.level())).round(), 20.0);
//! # Ok(()) }
//! ```

pub mod bench;
mod decryption;
mod flood;
mod keys;

pub use decryption::{DecryptionShare, Opening};
pub use keys::{CommonSeed, Party, Share};
