//! Verifying and proving keys, each known by its hash.

#[cfg(feature = "std")]
mod cache;
pub mod development;
#[cfg(feature = "std")]
mod proving;
#[cfg(feature = "std")]
mod store;
mod verifying;

pub use verifying::{Bases, KeyHead, MAX_SLOTS, Point, TwistPoint, VerifyingKey};
#[cfg(feature = "std")]
pub use {
    cache::{CacheError, KeyCache, file_hash},
    proving::ProvingKey,
    store::KeyStore,
};
