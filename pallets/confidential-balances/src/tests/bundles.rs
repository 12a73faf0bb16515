//! Bundles, with simulated proofs unless a test asks for real ones.

use super::*;
use tacit_ckks::ledger::CellReader;

fn changed(call: &Call<Test>, change: impl FnOnce(&mut Bundle<AccountId32>)) -> Call<Test> {
    let mut call = call.clone();
    let Call::transfer_bundle { bundle, .. } = &mut call else { panic!("not a bundle") };
    change(bundle);
    call
}

fn pending(sender: &Party) -> Vec<u8> {
    let sent = Ledger::activity(&sender.account, EUR, 0).into_iter();
    sent.filter(|it| it.1.sender == sender.account).map(|it| it.2.pending).collect()
}

#[test]
fn both_sizes_pay_exactly_with_real_proofs_and_the_money_can_be_spent() {
    RealProofs::set(true);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 10_000);
        let payees = [bob.account.clone(), bank.account.clone()];
        for count in [SMALL_BUNDLE, SMALL_BUNDLE + 1] {
            let payments =
                Vec::from_iter((0..count).map(|at| (payees[at % 2].clone(), 100 + at as u64)));
            let call = alice.bundle_call(EUR, &payments, None);
            let diverted =
                changed(&call, |it| it.slots[count - 1].recipient = payees[count % 2].clone());
            assert_noop!(alice.send(diverted), LedgerError::InvalidProof);
            assert_noop!(alice.send(changed(&call, |it| drop(it.slots.remove(0)))), {
                if count == SMALL_BUNDLE {
                    LedgerError::InvalidProof
                } else {
                    LedgerError::UnacceptedKey
                }
            });
            assert_ok!(alice.send(call));
        }
        let balances = || {
            [&*alice, &*bob, &*bank]
                .map(|it| (it.balance(EUR), bank.read(it, EUR, CellReader::Auditor)))
        };
        let expected = [8019, 1040, 941].map(|it| (it, it));
        assert_eq!(balances(), expected);
        drain();
        assert_eq!(balances(), expected);
        assert_ok!(bob.refresh(EUR));
        assert_ok!(bob.pay(EUR, &alice.account, 1040));
    });
}

#[test]
fn a_bundle_is_admitted_whole_or_not_at_all() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let call =
            alice.bundle_call(EUR, &[(bank.account.clone(), 1), (bob.account.clone(), 2)], None);
        let refused = |change: &dyn Fn(&mut Bundle<AccountId32>), error: LedgerError| {
            assert_noop!(alice.send(changed(&call, change)), error);
        };
        refused(&|it| it.slots.clear(), LedgerError::EmptyBundle);
        refused(&|it| it.slots[1].id = it.slots[0].id, LedgerError::IdUsed);
        refused(&|it| it.slots[1].id = it.slots[1].id.for_order(EUR), LedgerError::ReservedId);
        refused(&|it| it.slots[1].recipient = alice.account.clone(), LedgerError::SelfPayment);
        refused(&|it| it.slots[1].recipient = [9; 32].into(), LedgerError::PayeeNotRegistered);
        refused(&|it| it.step.seq += 1, LedgerError::OutOfStep);
        refused(&|it| it.expiry = 0, LedgerError::Expired);
        for (party, sending, error) in [
            (&*bob, false, LedgerError::ReceivingFrozen),
            (&*alice, true, LedgerError::SendingFrozen),
        ] {
            let set = |freeze| {
                bank.send(Call::set_freeze { asset: EUR, account: party.account.clone(), freeze })
            };
            assert_ok!(set(Freeze { sending, receiving: !sending }));
            refused(&|_| {}, error);
            assert_ok!(set(Freeze::default()));
        }
        MaxPendingTerms::set(2);
        refused(&|_| {}, LedgerError::Busy);
        MaxPendingTerms::set(3);
        assert_ok!(alice.send(call.clone()));
        refused(&|_| {}, LedgerError::OutOfStep);
    });
}

#[test]
fn each_payment_waits_for_its_own_credit_and_the_shared_debit() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        Unbuffered::<Test>::put(true);
        let payments =
            [(bob.account.clone(), 1), (bank.account.clone(), 2), (bob.account.clone(), 4)];
        assert_ok!(alice.pay_all(EUR, &payments));
        next_block();
        let [debit, credits] = open_batches()[..] else { panic!("two batches should be open") };
        for (batch, left) in [(credits, [1, 1, 2]), (debit, [0, 0, 1])] {
            settle_honestly(&batch);
            check_invariants();
            assert_eq!((pending(alice), BundleTotals::<Test>::iter().count()), (left.into(), 1));
        }
        drain();
        assert_eq!((pending(alice), BundleTotals::<Test>::iter().count()), (vec![0; 3], 0));
        assert_eq!([alice, bob, bank].map(|it| it.balance(EUR)), [93, 5, 2]);

        Now::mutate(|now| *now += ID_WINDOW + 1);
        next_block();
        assert_eq!(Payments::<Test>::iter().count(), 0);
    });
}

#[test]
fn a_bundles_debit_takes_room_in_a_batch_for_all_its_payments() {
    BatchTerms::set(64);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 1000);
        (0..4).for_each(|_| {
            alice.pay_all(EUR, &vec![(bob.account.clone(), 1); LARGE_BUNDLE]).unwrap()
        });
        next_block();
        let terms =
            Batches::<Test>::get(open_batches()[0].id).unwrap().into_iter().map(|cut| cut.terms);
        assert_eq!(Vec::from_iter(terms), [3, 4]);
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (780, 220));
    });
}

#[test]
fn two_senders_of_the_same_bytes_keep_their_bundles_apart() {
    with_parties(|alice, bob, bank| {
        let call = alice.bundle_call(JPY, &[(bank.account.clone(), 0)], None);
        assert_ok!(alice.send(call.clone()));
        assert_ok!(bob.send(call));
        assert_eq!(BundleTerms::<Test>::iter_values().sum::<u32>(), 4);
        drain();
    });
}

#[test]
fn a_page_that_is_fuller_than_the_limit_takes_no_slot() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(bank.issue(EUR, bob, 3));
        drain();
        let page = |number| bob.cell_id(EUR, Slot::Page(number));
        Cells::<Test>::mutate_extant(page(0), |cell| (cell.terms, cell.applied) = (31_000, 31_000));
        MaxPageTerms::set(2);
        assert_ok!(alice.pay_all(EUR, &vec![(bob.account.clone(), 10); 3]));
        let terms = [0, 1, 2].map(|number| Cells::<Test>::get(page(number)).unwrap().terms);
        assert_eq!((terms, bob.balance(EUR)), ([31_000, 2, 1], 33));
    });
}
