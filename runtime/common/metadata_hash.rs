//! Keeps the hash of the metadata in state, so that a client can check the copy that a node serves.
//! False metadata would make it misread events, or sign another call than it meant to.

use crate::*;
use codec::Encode;
use frame_support::{dispatch::DispatchClass, storage::unhashed, traits::PreInherents};
use sp_runtime::traits::{BlakeTwo256, Hash as _};
use tacit_protocol::METADATA_KEY;

pub struct Record;

impl PreInherents for Record {
    fn pre_inherents() {
        let read = limits::DbWeight::get().reads(1).add_proof_size(1000);
        System::register_extra_weight_unchecked(read, DispatchClass::Mandatory);
        record();
    }
}

/// Only at genesis and in a new runtime's first block does this do more than read.
pub fn record() {
    if unhashed::get::<u32>(METADATA_KEY) != Some(VERSION.spec_version) {
        let hash = BlakeTwo256::hash(&Runtime::metadata().encode());
        unhashed::put(METADATA_KEY, &(VERSION.spec_version, hash));
    }
}
