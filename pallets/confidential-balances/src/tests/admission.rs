//! The ledger's rules, with simulated proofs.

use super::{party::transfer_of, *};

#[test]
fn an_asset_needs_sound_terms() {
    with_parties(|alice, _, bank| {
        let create = |terms| Ledger::create_asset(RuntimeOrigin::root(), terms);
        let named = |name| terms(name, bank, None);
        for name in ["", "eur", "1UP", "E R"] {
            assert_noop!(create(named(name)), LedgerError::BadAssetTerms);
        }
        assert_noop!(
            create(AssetTerms { decimals: 19, ..named("USD") }),
            LedgerError::BadAssetTerms
        );
        assert_noop!(create(AssetTerms { cap: 0, ..named("USD") }), LedgerError::BadAssetTerms);
        assert_noop!(create(named("EUR")), LedgerError::AssetExists);
        assert_noop!(
            create(terms("USD", bank, Some(&Party::new(9)))),
            LedgerError::AuditorNotRegistered
        );
        assert_noop!(
            alice.send(Call::create_asset { terms: named("USD") }),
            DispatchError::BadOrigin
        );
        assert_ok!(create(named("USD")));
        assert_ok!(create(named("GOLD24")));
        assert_noop!(create(named("CHF")), LedgerError::TooManyAssets);
    });
}

#[test]
fn an_account_registers_once() {
    with_parties(|alice, _, _| {
        let again = alice.register_call();
        assert_noop!(alice.send(again), LedgerError::AlreadyRegistered);
    });
}

#[test]
fn issuance_cannot_overflow_or_pass_the_cap() {
    with_parties(|alice, bob, bank| {
        assert_ok!(bank.issue(EUR, alice, u64::MAX));
        assert_noop!(bank.issue(EUR, bob, 1), LedgerError::CapExceeded);
        drain();
        assert_eq!(alice.balance(EUR), u64::MAX);

        let capped = AssetTerms { cap: 100, ..terms("USD", bank, None) };
        assert_ok!(Ledger::create_asset(RuntimeOrigin::root(), capped));
        assert_ok!(bank.issue(2, alice, 100));
        assert_noop!(bank.issue(2, alice, 1), LedgerError::CapExceeded);
    });
}

#[test]
fn withdrawn_money_still_counts_toward_the_cap() {
    with_parties(|alice, _, bank| {
        fund(bank, alice, u64::MAX);
        assert_ok!(alice.withdraw(EUR, u64::MAX));
        assert_eq!(PublicAssets::balance(EUR, &alice.account), u64::MAX);
        assert_noop!(bank.issue(EUR, alice, 1), LedgerError::CapExceeded);
        assert_ok!(alice.deposit(EUR, u64::MAX));
        assert_noop!(alice.deposit(EUR, 1), LedgerError::PublicBalanceTooLow);
        assert_eq!(alice.balance(EUR), u64::MAX);
    });
}

#[test]
fn public_amounts_follow_the_rules() {
    with_parties(|alice, bob, bank| {
        assert_noop!(alice.issue(EUR, bob, 5), LedgerError::NotIssuer);
        assert_noop!(bank.issue(9, bob, 5), LedgerError::UnknownAsset);
        assert_noop!(bank.issue(EUR, &Party::new(9), 5), LedgerError::PayeeNotRegistered);
        assert_noop!(Party::new(9).deposit(EUR, 5), LedgerError::NotRegistered);
        assert_noop!(bank.issue(EUR, bob, 0), LedgerError::ZeroAmount);
        assert_noop!(alice.deposit(EUR, 0), LedgerError::ZeroAmount);
        assert_noop!(alice.withdraw(EUR, 0), LedgerError::ZeroAmount);
    });
}

#[test]
fn only_governance_replaces_an_issuer_and_the_supply_carries_over() {
    with_parties(|alice, bob, bank| {
        assert_ok!(bank.issue(EUR, bob, 5));
        let set = |origin, asset| Ledger::set_issuer(origin, asset, alice.account.clone());
        assert_noop!(
            set(RuntimeOrigin::signed(bank.account.clone()), EUR),
            DispatchError::BadOrigin
        );
        assert_noop!(set(RuntimeOrigin::root(), 9), LedgerError::UnknownAsset);
        assert_ok!(set(RuntimeOrigin::root(), EUR));
        assert_noop!(bank.issue(EUR, bob, 5), LedgerError::NotIssuer);
        assert_ok!(alice.issue(EUR, bob, 7));
        assert_eq!(Assets::<Test>::get(EUR).unwrap().supply, 12);
    });
}

#[test]
fn a_transfer_follows_the_rules() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let mut sound = alice.transfer_call(EUR, &bob.account, 10, None);
        let changed = |change: &dyn Fn(&mut Transfer<AccountId32>)| {
            let mut call = sound.clone();
            change(transfer_of(&mut call));
            alice.send(call)
        };
        assert_noop!(changed(&|t| t.recipient = alice.account.clone()), LedgerError::SelfPayment);
        assert_noop!(changed(&|t| t.recipient = [9; 32].into()), LedgerError::PayeeNotRegistered);
        assert_noop!(changed(&|t| t.asset = 9), LedgerError::UnknownAsset);
        assert_noop!(changed(&|t| t.expiry = Ledger::now() - 1), LedgerError::Expired);
        assert_noop!(changed(&|t| t.step.seq += 1), LedgerError::OutOfStep);
        assert_noop!(changed(&|t| t.step.before = t.step.after), LedgerError::OutOfStep);
        assert_noop!(Party::new(9).send(sound.clone()), LedgerError::NotRegistered);

        assert_ok!(alice.send(sound.clone()));
        let mut again = alice.transfer_call(EUR, &bob.account, 10, None);
        transfer_of(&mut again).id = transfer_of(&mut sound).id;
        assert_noop!(alice.send(again), LedgerError::IdUsed);
    });
}

#[test]
fn an_id_is_remembered_through_the_window_and_while_it_is_pending() {
    with_parties(|alice, _, bank| {
        let (id, recipient) = (bank.new_id(), alice.account.clone());
        let issue =
            || bank.send(Call::issue { id, asset: EUR, recipient: recipient.clone(), amount: 5 });
        assert_ok!(issue());
        drain();
        Now::set(ID_WINDOW);
        next_block();
        assert_noop!(issue(), LedgerError::IdUsed);
        assert_eq!(Ledger::activity(&recipient, EUR, 0).len(), 1);
        next_block();
        assert_eq!(Ledger::activity(&recipient, EUR, 0), []);

        assert_ok!(issue());
        Now::set(10 * ID_WINDOW);
        next_block();
        assert_noop!(issue(), LedgerError::IdUsed);
    });
}

#[test]
fn a_full_spendable_cell_needs_a_refresh() {
    MaxSpendableTerms::set(3);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        assert_ok!(alice.withdraw(EUR, 2));
        assert_noop!(alice.pay(EUR, &bob.account, 3), LedgerError::RefreshNeeded);
        assert_noop!(alice.refresh(EUR), LedgerError::TermsPending);
        drain();
        assert_ok!(alice.refresh(EUR));
        assert_ok!(alice.pay(EUR, &bob.account, 3));
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (94, 4));
    });
}

#[test]
fn credits_fill_pages_which_refresh_takes_oldest_first() {
    MaxPageTerms::set(2);
    with_parties(|alice, _, bank| {
        (1..=5).for_each(|amount| bank.issue(EUR, alice, amount).unwrap());
        drain();
        for page in [1, 3] {
            let Call::refresh { mut refresh, proof } = alice.refresh_call(EUR) else { panic!() };
            refresh.page = Some(page);
            assert_noop!(alice.send(Call::refresh { refresh, proof }), LedgerError::WrongPage);
        }
        for spendable in [3, 10, 15] {
            assert_ok!(alice.refresh(EUR));
            assert_eq!((alice.allowance(EUR), alice.balance(EUR)), (spendable, 15));
        }
    });
}

#[test]
fn sealing_lets_a_refresh_through_a_stream_of_credits() {
    with_parties(|alice, _, bank| {
        assert_noop!(alice.send(Call::seal { asset: EUR, page: 0 }), LedgerError::WrongPage);
        assert_ok!(bank.issue(EUR, alice, 7));
        assert_noop!(alice.refresh(EUR), LedgerError::TermsPending);
        assert_ok!(alice.send(Call::seal { asset: EUR, page: 0 }));
        assert_noop!(alice.send(Call::seal { asset: EUR, page: 0 }), LedgerError::WrongPage);
        drain();
        let refresh = alice.refresh_call(EUR);
        assert_ok!(bank.issue(EUR, alice, 1));
        // While one sealed page waits, no other can be sealed.
        assert_noop!(alice.send(Call::seal { asset: EUR, page: 1 }), LedgerError::WrongPage);
        assert_ok!(alice.send(refresh));
        assert_ok!(alice.send(Call::seal { asset: EUR, page: 1 }));
        assert_eq!((alice.allowance(EUR), alice.balance(EUR)), (7, 8));
    });
}

#[test]
fn terms_of_different_epochs_are_never_summed() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        drain();
        assert_ok!(alice.rekey());
        assert_ok!(bob.rekey());

        assert_noop!(alice.pay(EUR, &bob.account, 2), LedgerError::RefreshNeeded);
        assert_ok!(alice.refresh(EUR));
        assert_ok!(alice.pay(EUR, &bob.account, 2));
        assert_eq!((bob.holding(EUR).open_page, bob.balance(EUR)), (1, 3));
    });
}

#[test]
fn seventy_thousand_credits_to_an_offline_account_all_become_spendable() {
    with_parties(|alice, _, bank| {
        for count in 1..=70_000 {
            assert_ok!(bank.issue(EUR, alice, 0xfff_ffff_ffff));
            if count % 250 == 0 {
                drain();
                Now::mutate(|now| *now += ID_WINDOW);
            }
        }
        assert_eq!(alice.holding(EUR).open_page, 4);
        (0..5).for_each(|_| alice.refresh(EUR).unwrap());
        assert_eq!(alice.allowance(EUR), 70_000 * 0xfff_ffff_ffff);
    });
}

#[test]
fn a_backlog_of_old_payments_is_forgotten_over_several_blocks() {
    with_parties(|alice, _, bank| {
        (0..130).for_each(|_| bank.issue(EUR, alice, 1).unwrap());
        drain();
        Now::set(2 * ID_WINDOW);
        for left in [2, 0] {
            next_block();
            assert_eq!(Payments::<Test>::iter_keys().count(), left);
        }
    });
}
