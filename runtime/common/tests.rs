//! Each runtime's limits against its measured weights.

use super::shares;
use crate::*;
use codec::MaxEncodedLen;
use frame_support::{dispatch::DispatchClass, weights::Weight};
use pallet_confidential_balances::WeightInfo as _;
use pallet_executors::WeightInfo as _;
use pallet_governance::WeightInfo as _;
use pallet_members::WeightInfo as _;
use pallet_programs::WeightInfo as _;
use pallet_zk_verifier::WeightInfo as _;
use tacit_circuits::keys::VerifyingKey;
use tacit_protocol::{LARGE_BUNDLE, MAX_BATCH_CELLS, MAX_CIRCLE_SIZE, Row, Settlement};

type Ledger = weights::pallet_confidential_balances::Measured<Runtime>;
type Programs = weights::pallet_programs::Measured<Runtime>;
type Members = weights::pallet_members::Measured<Runtime>;
type Motions = weights::pallet_governance::Measured<Runtime>;
type Verifier = weights::pallet_zk_verifier::Measured<Runtime>;
type Executors = weights::pallet_executors::Measured<Runtime>;

/// An extrinsic's bytes count towards the proof's size.
fn bytes_of<T: MaxEncodedLen>() -> Weight {
    Weight::from_parts(0, T::max_encoded_len() as u64)
}

fn largest_settlement() -> Weight {
    ConfidentialBalances::settle_weight(MAX_BATCH_CELLS as usize, limits::BATCH_TERMS)
        + bytes_of::<Settlement>()
}

#[test]
fn a_block_that_is_full_of_payments_has_room_for_the_largest_settlement() {
    let reserved = shares::weights().get(DispatchClass::Operational).reserved.unwrap();
    assert!(largest_settlement().all_lt(reserved));
    let length = shares::length().max;
    let spare = length.get(DispatchClass::Operational) - length.get(DispatchClass::Normal);
    assert!(2 * bytes_of::<Settlement>().proof_size() < spare.into());
}

#[test]
fn a_block_can_cut_and_settle_two_batches() {
    assert_eq!(shares::weights().max_block, limits::BLOCK_WEIGHT);
    assert!(
        ((Ledger::cut_batch(MAX_BATCH_CELLS) + largest_settlement()) * 2)
            .all_lt(limits::BLOCK_WEIGHT)
    );
}

#[test]
fn the_reserved_cuts_leave_room_for_every_ordinary_call() {
    let cuts = Ledger::cut_batch(MAX_BATCH_CELLS) * u64::from(limits::CUTS_PER_BLOCK);
    assert!(cuts.all_lt(limits::RESERVED_WEIGHT), "{cuts}");
}

#[test]
fn the_costliest_calls_fit_a_block() {
    let most = |class| shares::weights().get(class).max_extrinsic.unwrap();
    let after_a_new_key = Verifier::prepare_point() * 3;
    for weight in [
        Ledger::create_asset(),
        Ledger::register(),
        Ledger::large_bundle(LARGE_BUNDLE as u32),
        Ledger::large_bundle(LARGE_BUNDLE as u32)
            + Ledger::row_lines()
            + bytes_of::<Row<AccountId>>(),
        Ledger::refresh() + Ledger::settle_cycle(MAX_CIRCLE_SIZE) + after_a_new_key,
        Ledger::transfer() + after_a_new_key,
        Ledger::refresh() + Ledger::control() + after_a_new_key,
        (Ledger::transfer() + after_a_new_key) * 2 + Ledger::control(),
        Programs::register(),
        Programs::submit(),
        Programs::settle(),
        Programs::propose(),
    ] {
        assert!(weight.all_lt(most(DispatchClass::Normal)), "{weight}");
    }
    let motion = super::callers::MaxMotionWeight::get();
    for weight in [
        Verifier::set_key(),
        Executors::set_executors(),
        Ledger::create_asset(),
        Members::change_roster(),
    ] {
        assert!(weight.all_lt(motion), "{weight}");
    }
    assert!(VerifyingKey::max_encoded_len() + 64 < pallet_governance::MAX_CALL_BYTES as usize);
    let proposal = Motions::propose() + Motions::vote() + motion + bytes_of::<VerifyingKey>();
    for weight in [largest_settlement(), proposal] {
        assert!(weight.all_lt(most(DispatchClass::Operational)), "{weight}");
    }
}
