//! What calls are refunded, at prices that show each part.

use super::*;
use frame_support::{
    dispatch::DispatchResultWithPostInfo, traits::UnfilteredDispatchable, weights::Weight,
};
use frame_system::RawOrigin;

impl WeightInfo for Test {
    fn create_asset() -> Weight {
        Weight::zero()
    }

    fn register() -> Weight {
        Weight::zero()
    }

    fn issue() -> Weight {
        Weight::zero()
    }

    fn deposit() -> Weight {
        Weight::zero()
    }

    fn transfer() -> Weight {
        Weight::from_all(100)
    }

    fn small_bundle(payments: u32) -> Weight {
        Weight::from_all(100) * u64::from(payments)
    }

    fn large_bundle(_: u32) -> Weight {
        Weight::zero()
    }

    fn seal() -> Weight {
        Weight::zero()
    }

    fn refresh() -> Weight {
        Weight::zero()
    }

    fn withdraw() -> Weight {
        Weight::zero()
    }

    fn change_list() -> Weight {
        Weight::zero()
    }

    fn append_to_list() -> Weight {
        Weight::zero()
    }

    fn tend_list() -> Weight {
        Weight::zero()
    }

    fn check_listed(_: u32) -> Weight {
        Weight::zero()
    }

    fn change_circle() -> Weight {
        Weight::zero()
    }

    fn open_cycle() -> Weight {
        Weight::zero()
    }

    fn row_lines() -> Weight {
        Weight::zero()
    }

    fn settle_cycle(_: u32) -> Weight {
        Weight::zero()
    }

    fn end_cycle() -> Weight {
        Weight::zero()
    }

    fn settle(cells: u32) -> Weight {
        Weight::from_all(1000) * u64::from(cells)
    }

    fn settle_more_terms(terms: u32) -> Weight {
        Weight::from_all(100) * u64::from(terms)
    }

    fn settle_shared_terms(terms: u32) -> Weight {
        Weight::from_all(70) * u64::from(terms)
    }

    fn set_recheck() -> Weight {
        Weight::zero()
    }

    fn set_issuer() -> Weight {
        Weight::zero()
    }

    fn control() -> Weight {
        Weight::zero()
    }

    fn set_holders_approved(_: u32) -> Weight {
        Weight::zero()
    }

    fn cut_batch(_: u32) -> Weight {
        Weight::zero()
    }

    fn forget_payment() -> Weight {
        Weight::zero()
    }

    fn verify_together(_: u32) -> Weight {
        Weight::zero()
    }

    fn check_caller() -> Weight {
        Weight::zero()
    }

    fn check_ledger_call() -> Weight {
        Weight::zero()
    }
}

fn charged(outcome: DispatchResultWithPostInfo) -> u64 {
    outcome.unwrap().actual_weight.unwrap().ref_time()
}

fn send(sender: &Party, call: Call<Test>) -> u64 {
    charged(call.dispatch_bypass_filter(RuntimeOrigin::signed(sender.account.clone())))
}

fn settle(batch: &Batch) -> u64 {
    let votes = settlement(batch, results(batch), 2).votes;
    let closing = ExecutorPallet::closing_weight().ref_time();
    charged(Ledger::settle_by_digest(RawOrigin::Authorized.into(), batch.id, votes)) - closing
}

#[test]
fn a_payment_is_charged_for_deleting_an_old_record_only_if_it_did() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let three = vec![(bob.account.clone(), 1); 3];
        let call = alice.transfer_call(EUR, &bob.account, 1, None);
        assert_eq!(send(alice, call), 100 - 4);
        let call = alice.bundle_call(EUR, &three, None);
        assert_eq!(send(alice, call), 300 - 12);
        drain();

        // Those four records and the issue's have expired, and no idle time has deleted them.
        Now::mutate(|now| *now += ID_WINDOW + 1);
        let call = alice.transfer_call(EUR, &bob.account, 1, None);
        assert_eq!(send(alice, call), 100);
        for expected in [300, 300 - 8] {
            let call = alice.bundle_call(EUR, &three, None);
            assert_eq!(send(alice, call), expected);
        }
    });
}

#[test]
fn a_settlement_is_charged_once_for_each_ciphertext_and_for_cells_that_rejoin_the_queue() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay_all(EUR, &vec![(bob.account.clone(), 1); 3]));
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        next_block();
        assert_ok!(bank.issue(EUR, bob, 1));
        // Two cells have six terms, and the bundle's debit counts twice. Two terms bring a ciphertext.
        let (worst, shared, finished) = (2 * 1000 + 5 * 100, 4 * (100 - 70), 1);
        assert_eq!(settle(&open_batches()[0]), worst - shared - finished);
    });
}
