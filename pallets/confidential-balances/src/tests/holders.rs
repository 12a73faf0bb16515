//! Approved holders. The tests of swaps and of cycles cover those two.

use super::{
    controls::{appoint_auditor, forced, freeze, order_of, to_order},
    party::transfer_of,
    *,
};

pub fn require_approval(bank: &Party, asset: AssetId, on: bool) {
    assert_ok!(bank.send(Call::set_approval_required { asset, on }));
}

fn approval(asset: AssetId, parties: &[&Party], on: bool) -> Call<Test> {
    let accounts = Holders::truncate_from(parties.iter().map(|it| it.account.clone()).collect());
    Call::set_holders_approved { asset, accounts, on }
}

pub fn approve(bank: &Party, asset: AssetId, parties: &[&Party], on: bool) {
    assert_ok!(bank.send(approval(asset, parties, on)));
}

#[test]
fn only_an_approved_account_is_paid() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        require_approval(bank, EUR, true);
        approve(bank, JPY, &[bob], true);
        let both = [(bank.account.clone(), 1), (bob.account.clone(), 0)];
        assert_noop!(bank.issue(EUR, bob, 5), LedgerError::NotApproved);
        assert_noop!(alice.pay(EUR, &bob.account, 1), LedgerError::NotApproved);
        assert_noop!(alice.pay_all(EUR, &both), LedgerError::NotApproved);
        assert_ok!(bank.issue(JPY, alice, 5));

        approve(bank, EUR, &[bob], true);
        assert_ok!(bank.issue(EUR, bob, 5));
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        assert_ok!(alice.pay_all(EUR, &both));
        freeze(bank, EUR, bob, false, true);
        assert_noop!(bank.issue(EUR, bob, 5), LedgerError::ReceivingFrozen);
        freeze(bank, EUR, bob, false, false);

        // What was admitted before still settles.
        approve(bank, EUR, &[bob], false);
        assert_noop!(bank.issue(EUR, bob, 5), LedgerError::NotApproved);
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (98, 6));
        require_approval(bank, EUR, false);
        assert_ok!(bank.issue(EUR, bob, 5));
    });
}

#[test]
fn a_holder_without_approval_can_still_redeem_all_that_it_has() {
    with_parties(|alice, _, bank| {
        fund(bank, alice, 100);
        require_approval(bank, EUR, true);
        assert_ok!(alice.withdraw(EUR, 40));
        assert_ok!(alice.deposit(EUR, 40));
        drain();
        assert_ok!(alice.refresh(EUR));
        assert_ok!(alice.pay(EUR, &bank.account, 100));
        drain();
        assert_eq!((alice.balance(EUR), bank.balance(EUR)), (0, 100));
    });
}

#[test]
fn a_new_issuer_takes_over_the_approvals_and_needs_none() {
    with_parties(|alice, bob, bank| {
        require_approval(bank, EUR, true);
        approve(bank, EUR, &[alice], true);
        assert_ok!(Ledger::set_issuer(RuntimeOrigin::root(), EUR, bob.account.clone()));
        let unapproved = [&*alice, &*bob, &*bank].map(|it| Ledger::is_unapproved(&it.account, EUR));
        assert_eq!(unapproved, [false, false, true]);
    });
}

#[test]
fn only_the_issuer_approves_and_only_registered_accounts() {
    with_parties(|alice, _, bank| {
        let rule = Call::set_approval_required { asset: EUR, on: true };
        assert_noop!(alice.send(rule), LedgerError::NotIssuer);
        assert_noop!(alice.send(approval(EUR, &[alice], true)), LedgerError::NotIssuer);
        assert_noop!(bank.send(approval(9, &[alice], true)), LedgerError::UnknownAsset);
        let with_stranger = approval(EUR, &[alice, &Party::new(9)], true);
        assert_noop!(bank.send(with_stranger), LedgerError::NotRegistered);
    });
}

#[test]
fn a_forced_transfer_needs_an_approved_payee_but_no_approved_owner() {
    with_parties(|alice, bob, bank| {
        let auditor = appoint_auditor();
        fund(bank, alice, 100);
        require_approval(bank, EUR, true);
        let mut call = to_order(alice, bob, 30);
        assert_ok!(bank.send(order_of(alice, transfer_of(&mut call), b"court order")));
        let seizure = forced(alice, call);
        assert_noop!(auditor.send(seizure.clone()), LedgerError::NotApproved);
        approve(bank, EUR, &[bob], true);
        assert_ok!(auditor.send(seizure));
    });
}
