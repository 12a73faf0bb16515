//! Freezes, orders, burns and changes of keys. The auditor's proofs are tested on a whole system.

use super::{party::transfer_of, *};
use tacit_ckks::ledger::CellReader;

pub fn freeze(bank: &Party, asset: AssetId, account: &Party, sending: bool, receiving: bool) {
    let (account, freeze) = (account.account.clone(), Freeze { sending, receiving });
    assert_ok!(bank.send(Call::set_freeze { asset, account, freeze }));
}

/// Makes a fourth party the auditor of EUR.
pub fn appoint_auditor() -> Party {
    let auditor = Party::registered(4);
    assert_ok!(Ledger::set_auditor(RuntimeOrigin::root(), EUR, auditor.account.clone()));
    auditor
}

pub fn to_order(owner: &mut Party, payee: &Party, amount: Amount) -> Call<Test> {
    let mut call = owner.transfer_call(EUR, &payee.account, amount, None);
    transfer_of(&mut call).id = owner.new_id().for_order(EUR);
    call
}

pub fn order_of(owner: &Party, transfer: &Transfer<AccountId32>, reason: &[u8]) -> Call<Test> {
    let Transfer { id, asset, recipient: payee, amount_commitment, memo, .. } = transfer.clone();
    let reason = Reason::truncate_from(reason.into());
    let order = ForcedOrder { id, payee, amount_commitment, memo, reason }.into();
    Call::order_transfer { asset, owner: owner.account.clone(), order }
}

pub fn forced(owner: &Party, call: Call<Test>) -> Call<Test> {
    let owner = owner.account.clone();
    match call {
        Call::transfer { transfer, proof } => Call::force_transfer { owner, transfer, proof },
        Call::refresh { refresh, proof } => Call::force_refresh { owner, refresh, proof },
        Call::seal { asset, page } => Call::force_seal { owner, asset, page },
        _ => panic!("no auditor makes that call"),
    }
}

fn as_burn(call: Call<Test>) -> Call<Test> {
    let Call::withdraw { withdrawal, proof } = call else { panic!("not a withdrawal") };
    Call::burn { withdrawal, proof }
}

#[test]
fn a_freeze_stops_each_path_in_its_own_direction_and_asset() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.withdraw(EUR, 10));
        let call = Call::set_freeze {
            asset: EUR,
            account: alice.account.clone(),
            freeze: Freeze::default(),
        };
        assert_noop!(alice.send(call), LedgerError::NotIssuer);

        freeze(bank, EUR, alice, true, false);
        assert_noop!(alice.pay(EUR, &bob.account, 1), LedgerError::SendingFrozen);
        assert_noop!(alice.withdraw(EUR, 1), LedgerError::SendingFrozen);
        assert_noop!(alice.deposit(EUR, 1), LedgerError::SendingFrozen);
        assert_ok!(bank.issue(EUR, alice, 5));
        assert_ok!(alice.pay(JPY, &bob.account, 0));

        freeze(bank, EUR, alice, false, true);
        assert_noop!(bank.issue(EUR, alice, 5), LedgerError::ReceivingFrozen);
        assert_noop!(bob.pay(EUR, &alice.account, 0), LedgerError::ReceivingFrozen);
        assert_noop!(alice.deposit(EUR, 1), LedgerError::ReceivingFrozen);
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (94, 1));
    });
}

#[test]
fn a_forced_transfer_takes_both_officers_and_happens_once_as_ordered() {
    with_parties(|alice, bob, bank| {
        let mut early = to_order(alice, bob, 0);
        assert_noop!(
            bank.send(order_of(alice, transfer_of(&mut early), b"why")),
            LedgerError::OneOfficer
        );
        let auditor = appoint_auditor();
        fund(bank, alice, 100);
        let mut call = to_order(alice, bob, 30);
        let transfer = transfer_of(&mut call).clone();
        let (order, seizure) =
            (order_of(alice, &transfer, b"court order"), forced(alice, call.clone()));
        let (refresh, seal) = (alice.refresh_call(EUR), Call::seal { asset: EUR, page: 1 });

        assert_noop!(auditor.send(order.clone()), LedgerError::NotIssuer);
        for reason in [&b" "[..], b"\xff"] {
            assert_noop!(bank.send(order_of(alice, &transfer, reason)), LedgerError::NoReason);
        }
        let steps = [call.clone(), refresh, seal];
        for step in steps.clone() {
            assert_noop!(auditor.send(forced(alice, step)), LedgerError::NoOrder);
        }

        freeze(bank, EUR, alice, true, false);
        assert_ok!(bank.send(order.clone()));
        check_invariants();
        assert_noop!(bank.send(order.clone()), LedgerError::UnderOrder);
        for step in steps {
            assert_noop!(alice.send(step.clone()), LedgerError::UnderOrder);
            assert_noop!(bank.send(forced(alice, step)), LedgerError::NotAuditor);
        }
        assert_noop!(alice.withdraw(EUR, 1), LedgerError::UnderOrder);
        assert_noop!(alice.rekey(), LedgerError::UnderOrder);
        let mut elsewhere = alice.transfer_call(JPY, &bob.account, 0, None);
        transfer_of(&mut elsewhere).id = transfer.id;
        assert_noop!(alice.send(elsewhere), LedgerError::ReservedId);
        let changes: [&dyn Fn(&mut Transfer<_>); 3] =
            [&|it| it.id.0[31] ^= 1, &|it| it.recipient = auditor.account.clone(), &|it| {
                it.amount_commitment = ZERO_ALLOWANCE
            }];
        for change in changes {
            let mut other = call.clone();
            change(transfer_of(&mut other));
            assert_noop!(auditor.send(forced(alice, other)), LedgerError::NotAsOrdered);
        }

        assert_ok!(auditor.send(seizure.clone()));
        assert_noop!(auditor.send(seizure), LedgerError::NoOrder);
        assert_noop!(bank.send(order), LedgerError::IdUsed);
        assert_eq!(
            Restrictions::<Test>::get(EUR, &alice.account).forced_seq,
            Some(alice.holding(EUR).seq)
        );
        drain();
        assert_eq!((alice.balance(EUR), bob.balance(EUR)), (70, 30));
    });
}

#[test]
fn an_order_reaches_a_frozen_owners_public_balance_once() {
    with_parties(|alice, bob, bank| {
        let auditor = appoint_auditor();
        fund(bank, alice, 100);
        assert_ok!(alice.withdraw(EUR, 70));
        let deposit = Call::force_deposit { owner: alice.account.clone(), asset: EUR };
        assert_noop!(auditor.send(deposit.clone()), LedgerError::NoOrder);

        let mut call = to_order(alice, bob, 0);
        let transfer = transfer_of(&mut call).clone();
        let id = transfer.id.for_forced_deposit();
        assert_noop!(
            alice.send(Call::deposit { id, asset: EUR, amount: 1 }),
            LedgerError::ReservedId
        );
        freeze(bank, EUR, alice, true, true);
        assert_ok!(bank.send(order_of(alice, &transfer, b"theft")));
        assert_noop!(bank.send(deposit.clone()), LedgerError::NotAuditor);
        assert_ok!(auditor.send(deposit.clone()));
        check_invariants();
        let payment = Payments::<Test>::get(PaymentKey { sender: alice.account.clone(), id });
        assert_eq!(payment.unwrap().movement, Movement::Deposit(70));
        assert_noop!(auditor.send(deposit.clone()), LedgerError::ZeroAmount);
        drain();
        assert_eq!((alice.balance(EUR), PublicAssets::balance(EUR, &alice.account)), (100, 0));

        // Public money that arrives afterwards needs another order.
        assert_ok!(Ledger::cancel_order(
            RuntimeOrigin::signed(bank.account.clone()),
            EUR,
            alice.account.clone()
        ));
        freeze(bank, EUR, alice, false, false);
        assert_ok!(alice.withdraw(EUR, 5));
        assert_ok!(bank.send(order_of(alice, &transfer, b"theft")));
        assert_noop!(auditor.send(deposit), LedgerError::IdUsed);
    });
}

#[test]
fn an_order_lapses_when_it_is_cancelled_and_waits_while_one_account_holds_both_offices() {
    with_parties(|alice, bob, bank| {
        let auditor = appoint_auditor();
        let mut call = to_order(alice, bob, 0);
        assert_ok!(bank.send(order_of(alice, transfer_of(&mut call), b"why")));
        assert_ok!(Ledger::set_issuer(RuntimeOrigin::root(), EUR, auditor.account.clone()));
        assert_noop!(auditor.send(forced(alice, call.clone())), LedgerError::OneOfficer);

        assert_ok!(Ledger::set_auditor(RuntimeOrigin::root(), EUR, bank.account.clone()));
        assert_noop!(bank.send(forced(alice, call.clone())), LedgerError::FormerIssuer);

        let cancel = Call::cancel_order { asset: EUR, owner: alice.account.clone() };
        assert_noop!(alice.send(cancel.clone()), LedgerError::NotIssuer);
        assert_ok!(auditor.send(cancel));
        assert_noop!(alice.send(call), LedgerError::ReservedId);
        assert_ok!(alice.pay(EUR, &bob.account, 0));
    });
}

#[test]
fn a_rotation_keeps_old_and_new_terms_apart_while_owners_are_away() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay(EUR, &bob.account, 30));
        let successor = appoint_auditor();
        assert_ok!(bank.issue(EUR, bob, 5));
        drain();
        let page = |number| Ledger::cell(&bob.cell_id(EUR, Slot::Page(number))).unwrap().1;
        assert_eq!(bank.decrypt(&page(0), CellReader::Auditor), 30);
        assert_eq!(successor.decrypt(&page(1), CellReader::Auditor), 5);

        assert_noop!(alice.pay(EUR, &bob.account, 1), LedgerError::RefreshNeeded);
        assert_ok!(alice.refresh(EUR));
        assert_ok!(alice.pay(EUR, &bob.account, 1));
        assert_eq!(successor.read(alice, EUR, CellReader::Auditor), 69);

        // Its tenure keeps the key that it began with.
        let (mut successor, key) = (successor, Ledger::auditor_key(EUR).unwrap());
        assert_ok!(successor.rekey());
        assert_eq!(Ledger::auditor_key(EUR).unwrap(), key);
    });
}

#[test]
fn only_the_authority_appoints_and_only_an_auditor_hands_over() {
    with_parties(|alice, bob, bank| {
        let appoint = |asset| Call::set_auditor { asset, auditor: bob.account.clone() };
        assert_noop!(alice.send(appoint(EUR)), LedgerError::NotIssuer);
        assert_noop!(bank.send(appoint(JPY)), LedgerError::NoAuditor);
        OpenRegistration::set(false);
        assert_noop!(bank.send(appoint(EUR)), DispatchError::BadOrigin);

        let handover = Handover {
            successor: bob.account.clone(),
            sealed: [1; HANDOVER_BYTES],
            signature: [2; 64],
        };
        let hand_over =
            |tenure| Call::hand_over { asset: EUR, tenure, handover: handover.clone().into() };
        assert_noop!(bob.send(hand_over(0)), LedgerError::NotAuditor);
        assert_noop!(bank.send(hand_over(1)), LedgerError::NotAuditor);
        (0..2).for_each(|_| bank.send(hand_over(0)).unwrap());
        for _ in 1..MAX_EPOCHS {
            assert_ok!(Ledger::set_auditor(RuntimeOrigin::root(), EUR, bob.account.clone()));
        }
        assert_noop!(
            Ledger::set_auditor(RuntimeOrigin::root(), EUR, bob.account.clone()),
            LedgerError::TooManyEpochs
        );
        assert_noop!(bank.send(hand_over(0)), LedgerError::HandoverFinal);
        assert_eq!(Ledger::tenures(EUR)[0].handover, Some(handover));
    });
}

#[test]
fn an_id_that_names_a_key_epoch_is_admitted_during_that_epoch_only() {
    with_parties(|alice, _, bank| {
        let issue = |number, epoch| Call::issue {
            id: PaymentId([number; 32]).for_epoch(epoch),
            asset: EUR,
            recipient: alice.account.clone(),
            amount: 1,
        };
        assert_noop!(bank.send(issue(1, 1)), LedgerError::StaleId);
        assert_ok!(bank.send(issue(1, 0)));
        assert_ok!(bank.rekey());
        assert_noop!(bank.send(issue(2, 0)), LedgerError::StaleId);
        assert_ok!(bank.send(issue(2, 1)));
    });
}

#[test]
fn only_the_issuer_burns_and_a_withdrawals_proof_does_not_serve() {
    with_parties(|alice, _, bank| {
        fund(bank, alice, 100);
        assert_ok!(alice.pay(EUR, &bank.account, 40));
        drain();
        assert_ok!(bank.refresh(EUR));
        let (own, others) = (bank.withdraw_call(EUR, 30, None), alice.withdraw_call(EUR, 1, None));
        assert_noop!(alice.send(as_burn(others)), LedgerError::NotIssuer);
        assert_ok!(bank.send(as_burn(own)));
        drain();
        assert_eq!(
            (Ledger::assets()[0].1.supply, bank.balance(EUR), PublicAssets::total_supply(EUR)),
            (70, 10, 0)
        );
    });
    RealProofs::set(true);
    with_parties(|_, _, bank| {
        let (id, recipient) = (bank.new_id(), bank.account.clone());
        assert_ok!(bank.send(Call::issue { id, asset: EUR, recipient, amount: 5 }));
        drain();
        assert_ok!(bank.refresh(EUR));
        let withdrawal = bank.withdraw_call(EUR, 5, None);
        assert_noop!(bank.send(as_burn(withdrawal.clone())), LedgerError::InvalidProof);
        assert_ok!(bank.send(withdrawal));
    });
}

#[test]
fn a_joint_account_names_its_true_owners() {
    with_chain(|| {
        let accounts = BoundedVec::truncate_from(vec![[1; 32].into(), [2; 32].into()]);
        let (signers, mut party) = (Signers { threshold: 2, accounts }, Party::new(1));
        let Call::register { registration, proof } = party.register_call() else { panic!() };
        let call = Call::register_joint { registration, proof, signers: signers.clone() };
        assert_noop!(party.send(call.clone()), LedgerError::WrongSigners);
        party.account = signers.account().into();
        assert_ok!(party.send(call));
        assert_eq!(JointOwners::<Test>::get(&party.account), Some(signers));
    });
}
