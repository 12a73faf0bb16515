//! Runs either runtime's Wasm on state in memory, with no node: it authors and imports blocks, and
//! validates a parachain's as a relay chain does.

mod chain;
mod instance;
mod member;
mod relay;
mod runtimes;
mod signing;
pub mod uncached;

pub use chain::{Authored, Chain};
pub use instance::Instance;
pub use member::Member;
pub use relay::{Collation, Validator};
pub use runtimes::{
    Consortium, Pairs, Parachain, Runtime, development_genesis, relabelled_runtime,
};
pub use signing::Signing;
pub use sp_keyring::Sr25519Keyring as Keyring;
pub use tacit_runtime::Extrinsic;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The parachain gives its calls the same indices, so the consortium's types serve for both.
pub type Call = pallet_confidential_balances::Call<tacit_runtime::Runtime>;
