//! The pallet with the real circuits.

use super::{party::transfer_of, *};
use tacit_ckks::ledger::CellReader;

#[test]
fn a_borrow_between_digits_is_exact_at_every_step() {
    RealProofs::set(true);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 0x1_0000_0000);
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (0xffff_ffff, 1));
        assert_ok!(alice.refresh(EUR));
        assert_eq!(alice.allowance(EUR), 0xffff_ffff);
        assert_ok!(alice.pay(EUR, &bob.account, 0xffff_ffff));
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (0, 0x1_0000_0000));
        assert_eq!(bank.read(bob, EUR, CellReader::Auditor), 0x1_0000_0000);
    });
}

#[test]
fn a_proof_is_bound_to_its_account_asset_and_chain() {
    RealProofs::set(true);
    with_parties(|alice, bob, bank| {
        // Every holding starts alike, so nothing but the proof can refuse these replays.
        let transfer = alice.transfer_call(JPY, &bob.account, 0, None);
        let refresh = alice.refresh_call(JPY);
        let register = Party::new(4).register_call();
        assert_noop!(bank.send(transfer.clone()), LedgerError::InvalidProof);
        assert_noop!(bank.send(refresh.clone()), LedgerError::InvalidProof);
        assert_noop!(Party::new(5).send(register.clone()), LedgerError::InvalidProof);

        assert_ok!(Ledger::create_asset(RuntimeOrigin::root(), terms("USD", bank, None)));
        let (mut other_asset, mut other_payee) = (transfer.clone(), transfer.clone());
        transfer_of(&mut other_asset).asset = 2;
        transfer_of(&mut other_payee).recipient = bank.account.clone();
        assert_noop!(alice.send(other_asset), LedgerError::InvalidProof);
        assert_noop!(alice.send(other_payee), LedgerError::InvalidProof);

        let genesis = System::block_hash(0);
        frame_system::BlockHash::<Test>::insert(0, sp_core::H256::repeat_byte(0xee));
        assert_noop!(alice.send(transfer.clone()), LedgerError::InvalidProof);
        assert_noop!(alice.send(refresh), LedgerError::InvalidProof);
        assert_noop!(Party::new(4).send(register), LedgerError::InvalidProof);
        frame_system::BlockHash::<Test>::insert(0, genesis);
        assert_ok!(alice.send(transfer));
    });
}

#[test]
fn a_credit_spoils_a_refresh_of_the_open_page_but_never_a_payment() {
    RealProofs::set(true);
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(bank.issue(EUR, alice, 1));
        drain();
        let (refresh, payment) =
            (alice.refresh_call(EUR), alice.transfer_call(EUR, &bob.account, 5, None));
        assert_ok!(bank.issue(EUR, alice, 1));
        drain();
        assert_noop!(alice.send(refresh), LedgerError::InvalidProof);
        assert_ok!(alice.send(payment));
    });
}
