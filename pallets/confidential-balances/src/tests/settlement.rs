//! Batches and their results, with simulated proofs.

use super::*;

#[test]
fn an_idle_chain_cuts_at_once_and_a_loaded_one_at_the_threshold_or_time_out() {
    with_parties(|alice, bob, bank| {
        next_block();
        assert_eq!(open_batches(), []);
        assert_ok!(bank.issue(EUR, alice, 1));
        next_block();
        assert_eq!(open_batches().len(), 1);

        assert_ok!(bank.issue(EUR, bob, 1));
        (0..BATCH_TIMEOUT).for_each(|_| next_block());
        assert_eq!(open_batches().len(), 1);
        next_block();
        assert_eq!(open_batches().len(), 2);

        (0..BatchThreshold::get()).for_each(|_| bank.issue(JPY, bob, 1).unwrap());
        next_block();
        assert_eq!(open_batches().len(), 3);
    });
}

#[test]
fn a_cell_is_in_one_batch_at_a_time_and_a_batch_is_bounded() {
    BatchTerms::set(96);
    with_parties(|alice, _, bank| {
        (0..106).for_each(|_| bank.issue(EUR, alice, 3).unwrap());
        for terms in [96, 10] {
            (0..=BATCH_TIMEOUT).for_each(|_| next_block());
            let [batch] = open_batches()[..] else { panic!("one batch should be open") };
            assert_eq!(Ledger::work(batch.id).unwrap().jobs[0].operations.len(), terms);
            settle_honestly(&batch);
        }
        assert_eq!(alice.balance(EUR), 3 * 106);

        (10..80).for_each(|number| bank.issue(EUR, &Party::registered(number), 1).unwrap());
        BatchThreshold::set(1);
        next_block();
        let sizes: Vec<_> = open_batches().iter().map(|batch| results(batch).len()).collect();
        assert_eq!(sizes, [MAX_BATCH_CELLS as usize, 6]);
    });
}

#[test]
fn a_block_with_no_idle_time_still_cuts_its_reserved_batches() {
    BatchTerms::set(64);
    BatchThreshold::set(1);
    with_parties(|alice, bob, bank| {
        for (payee, asset) in [(&*alice, EUR), (&*alice, JPY), (&*bob, EUR)] {
            (0..64).for_each(|_| bank.issue(asset, payee, 1).unwrap());
        }
        <Ledger as frame_support::traits::Hooks<_>>::on_finalize(System::block_number());
        assert_eq!((open_batches().len(), Load::<Test>::get().batched), (2, 128));
    });
}

#[test]
fn votes_alone_settle_only_the_results_that_the_chain_computes() {
    for recheck in [true, false] {
        with_parties(|alice, _, bank| {
            assert_ok!(Ledger::set_recheck(RuntimeOrigin::root(), recheck));
            assert_ok!(bank.issue(EUR, alice, 5));
            next_block();
            let batch = open_batches()[0];
            let (right, mut minted) = (results(&batch), results(&batch));
            minted[0].credit_public(1);
            let lie = settlement(&batch, minted, 3);
            assert_noop!(submit_votes(lie.clone()), LedgerError::WrongResults);
            for signers in [0, 1] {
                let few = settlement(&batch, right.clone(), signers);
                assert_noop!(submit_votes(few), LedgerError::NoMajority);
            }

            let mut mixed = settlement(&batch, right, 3);
            mixed.votes[2] = lie.votes[2].clone();
            let call = Call::settle_by_digest { batch: batch.id, votes: mixed.votes.clone() };
            assert_noop!(alice.send(call), DispatchError::BadOrigin);
            assert_ok!(submit_votes(mixed.clone()));
            assert_eq!((alice.balance(EUR), ExecutorPallet::dissents()), (5, vec![0, 0, 1]));
            assert_noop!(submit_votes(mixed), LedgerError::BatchNotOpen);
        });
    }
}

#[test]
fn an_unbuffered_chain_nets_nothing_and_opens_all_the_batches_that_it_can() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        Unbuffered::<Test>::put(true);
        (0..2).for_each(|_| alice.pay(EUR, &bob.account, 30).unwrap());
        (10..16).for_each(|number| bank.issue(EUR, &Party::registered(number), 1).unwrap());
        next_block();
        assert_eq!((open_batches().len(), Load::<Test>::get().batched), (4, 8));
        assert!(open_batches().iter().all(|batch| results(batch).len() == 2));
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (40, 60));
    });
}

#[test]
fn a_payment_settles_once_and_its_ciphertext_is_deleted() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay(EUR, &bob.account, 30));
        next_block();
        let batch = open_batches()[0];
        assert_eq!(Ledger::work(batch.id).unwrap().payments.len(), 1);
        assert_noop!(
            submit_settlement(settlement(&batch, results(&batch), 1)),
            LedgerError::NoMajority
        );

        let signed = settlement(&batch, results(&batch), 2);
        assert_noop!(
            alice.send(Call::settle { settlement: signed.clone() }),
            DispatchError::BadOrigin
        );
        assert_ok!(submit_settlement(signed.clone()));
        assert_noop!(submit_settlement(signed), LedgerError::BatchNotOpen);

        let [(_, key, payment)] = &Ledger::activity(&bob.account, EUR, 0)[..] else { panic!() };
        System::assert_last_event(Event::Applied { sender: key.sender.clone(), id: key.id }.into());
        assert_eq!((payment.pending, PaymentCiphertexts::<Test>::iter().count()), (0, 0));
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (70, 30));
    });
}

#[test]
fn all_executors_lying_alike_are_refused_by_the_recheck() {
    with_parties(|alice, _, bank| {
        assert_ok!(bank.issue(EUR, alice, 5));
        next_block();
        let batch = open_batches()[0];
        let mut minted = results(&batch);
        minted[0].credit_public(1);
        assert_noop!(
            submit_settlement(settlement(&batch, minted.clone(), 3)),
            LedgerError::WrongResults
        );

        assert_noop!(alice.send(Call::set_recheck { on: false }), DispatchError::BadOrigin);
        assert_ok!(Ledger::set_recheck(RuntimeOrigin::root(), false));
        assert_noop!(submit_settlement(settlement(&batch, vec![], 3)), LedgerError::WrongResults);
        assert_ok!(submit_settlement(settlement(&batch, minted, 3)));
        assert_eq!(alice.balance(EUR), 6, "without the recheck, a majority is trusted");
    });
}

#[test]
fn votes_from_a_fork_with_other_terms_do_not_count() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let mut cut = |amount| {
            assert_ok!(alice.pay(EUR, &bob.account, amount));
            next_block();
            let batch = open_batches()[0];
            settlement(&batch, results(&batch), 3)
        };
        let from_fork = crate::admission::rolled_back(|| Ok(cut(1))).unwrap();
        assert_eq!(cut(2).batch, from_fork.batch);
        assert_noop!(submit_settlement(from_fork), LedgerError::BadVote);
    });
}

#[test]
fn with_no_executors_admission_goes_on_until_the_queue_is_full() {
    MaxPendingTerms::set(5);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        for _ in 0..2 {
            assert_ok!(alice.pay(EUR, &bob.account, 1));
            next_block();
        }
        let third = alice.transfer_call(EUR, &bob.account, 1, None);
        assert_noop!(alice.send(third.clone()), LedgerError::Busy);
        drain();
        assert_ok!(alice.send(third));
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (97, 3));
    });
}

#[test]
fn money_that_trusted_executors_forge_cannot_be_withdrawn_past_the_supply() {
    with_parties(|alice, _, bank| {
        assert_ok!(Ledger::set_recheck(RuntimeOrigin::root(), false));
        assert_ok!(bank.issue(EUR, alice, 5));
        next_block();
        let (batch, mut forged) =
            (open_batches()[0], tacit_ckks::ledger::CellCiphertext::default());
        forged.credit_public(1000);
        assert_ok!(submit_settlement(settlement(&batch, vec![forged], 2)));
        assert_ok!(alice.refresh(EUR));
        assert_noop!(alice.withdraw(EUR, 6), LedgerError::SupplyExceeded);
    });
}
