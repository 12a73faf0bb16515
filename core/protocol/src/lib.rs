//! The types that the chain, executors and wallets exchange.
//!
//! They are SCALE-encoded, generic over the account type `A`, and free of the SDK, so that clients
//! build without it.

#![cfg_attr(not(feature = "std"), no_std)]
#![warn(missing_docs)]

extern crate alloc;

/// Derives what a type needs to appear in calls, storage and metadata.
#[macro_export]
macro_rules! wire_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, scale_info::TypeInfo)]
        #[derive(codec::Encode, codec::Decode, codec::DecodeWithMemTracking, codec::MaxEncodedLen)]
        $item
    )*};
}

mod batch;
mod bundle;
mod calls;
mod circles;
mod consent;
mod controls;
mod custody;
mod cycles;
mod lists;
mod members;
mod motions;
mod primitives;
mod state;
mod swaps;
mod validators;
mod work;

pub use batch::*;
pub use bounded_collections::{BoundedVec, ConstU32};
pub use bundle::*;
pub use calls::*;
pub use circles::*;
pub use consent::*;
pub use controls::*;
pub use custody::*;
pub use cycles::*;
pub use lists::*;
pub use members::*;
pub use motions::*;
pub use primitives::*;
pub use state::*;
pub use swaps::*;
pub use tacit_ckks::ledger::Version;
pub use validators::*;
pub use work::*;
