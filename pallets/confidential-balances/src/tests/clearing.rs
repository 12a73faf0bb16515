//! Cycles, with a test for each check that keeps one from making, losing or revealing money.

use super::{party::*, *};
use CycleFailure::*;
use frame_support::traits::Hooks;
use tacit_ckks::ledger::CellReader;

const BLOCKS: BlockNumber = 100;
/// What each of three banks owes the other two. Only the first and the last need money: 5 each.
const RING: [[Amount; 2]; 3] = [[1000, 0], [0, 990], [995, 0]];

/// Runs `test` with three banks in a circle, who have these `funds`, and their issuer and auditor.
fn with_ring(funds: [Amount; 3], test: impl FnOnce(&mut [Party; 3], &mut Party)) {
    with_parties(|_, _, bank| {
        let mut banks = [11, 12, 13].map(Party::registered);
        banks.iter_mut().zip(funds).filter(|it| it.1 > 0).for_each(|(it, sum)| fund(bank, it, sum));
        form_circle("ring", EUR, &banks);
        test(&mut banks, bank);
    });
}

fn open(circle: CircleId, participants: &[Party]) -> CycleId {
    let (opener, participants) = (&participants[0], accounts(participants));
    assert_ok!(opener.send(Call::open_cycle { circle, participants, blocks: BLOCKS }));
    CycleCount::<Test>::get()
}

/// Opens a cycle with the ring's rows, and sums them.
fn post_ring(circle: CircleId, banks: &mut [Party; 3]) -> CycleId {
    let id = open(circle, banks);
    banks.iter_mut().zip(RING).for_each(|(it, amounts)| it.owe(id, &amounts).unwrap());
    drain();
    id
}

fn confirm_all(banks: &mut [Party], id: CycleId) {
    banks.iter_mut().for_each(|it| it.confirm(id).unwrap());
}

fn balances(banks: &[Party; 3]) -> [Amount; 3] {
    banks.each_ref().map(|it| it.balance(EUR))
}

fn is_settled(id: CycleId) -> bool {
    matches!(cycle(id).outcome, Some(CycleOutcome::Settled(..)))
}

fn pass_deadline(id: CycleId) {
    System::set_block_number(u64::from(cycle(id).deadline) + 1);
    next_block();
}

#[track_caller]
fn assert_failed<const N: usize>(id: CycleId, why: CycleFailure, who: [usize; N]) {
    assert_eq!(cycle(id).outcome, Some(CycleOutcome::Failed(why, ParticipantSet::from_iter(who))));
}

fn row_of(call: &mut Call<Test>) -> &mut Row<AccountId32> {
    let Call::post_row { row, .. } = call else { panic!("not a row") };
    row
}

fn confirmation_of(call: &mut Call<Test>) -> &mut Confirmation {
    let Call::confirm_position { confirmation, .. } = call else { panic!("not a confirmation") };
    confirmation
}

#[test]
fn a_ring_of_three_thousand_settles_with_ten_under_real_proofs() {
    RealProofs::set(true);
    with_ring([5, 0, 5], |banks, bank| {
        let id = post_ring(0, banks);
        confirm_all(&mut banks[..2], id);
        assert_eq!(balances(banks), [5, 0, 5]);
        assert_ok!(banks[2].confirm(id));
        assert!(is_settled(id));
        assert_eq!(balances(banks), [0, 10, 0]);
        assert_eq!(banks.each_ref().map(|it| bank.read(it, EUR, CellReader::Auditor)), [0, 10, 0]);
        let [a, b, _] = banks;
        assert_ok!(b.pay(EUR, &a.account, 10));
    });
}

#[test]
fn a_proof_serves_one_purpose_in_one_cycle() {
    RealProofs::set(true);
    with_ring([0; 3], |banks, _| {
        let other_circle = form_circle("other", EUR, banks);
        let [first, second] = [0, other_circle].map(|circle| open(circle, &banks[..2]));
        let [a, b, _] = banks;
        let mut row = a.row_call(first, &[(b.account.clone(), 0)]);
        assert_ok!(a.send(row.clone()).and(b.owe(first, &[0])));
        row_of(&mut row).cycle = second;
        assert_noop!(a.send(row.clone()), LedgerError::InvalidProof);

        // A row is drawn on no allowance, so as a payment it would mint.
        let Call::post_row { row, proof } = row else { unreachable!() };
        let (holding, allowance) = (a.holding(EUR), row.bundle.step.before);
        Holdings::<Test>::insert(EUR, &a.account, Holding { allowance, ..holding.clone() });
        let payment = Call::transfer_bundle { bundle: row.bundle.into(), proof };
        assert_noop!(a.send(payment), LedgerError::InvalidProof);
        Holdings::<Test>::insert(EUR, &a.account, holding);

        // With no position, a confirmation has the statement of a refresh, in either cycle.
        assert_ok!(a.owe(second, &[0]).and(b.owe(second, &[0])));
        drain();
        for id in [first, second] {
            let position = a.cell_id(EUR, Slot::Position(id));
            Cells::<Test>::mutate_extant(&position, |it| {
                it.digest = cell_digest(&Default::default())
            });
            CellCiphertexts::<Test>::insert(
                position,
                tacit_ckks::ledger::CellCiphertext::default(),
            );
        }
        let mut confirmation = a.confirm_call(first).unwrap();
        let Call::confirm_position { confirmation: it, proof } = confirmation.clone() else {
            unreachable!()
        };
        let refresh = Call::refresh { refresh: it.refresh.into(), proof };
        assert_noop!(a.send(refresh), LedgerError::InvalidProof);
        assert_ok!(a.send(confirmation.clone()));
        confirmation_of(&mut confirmation).cycle = second;
        assert_noop!(a.send(confirmation), LedgerError::InvalidProof);
    });
}

#[test]
fn a_row_has_exactly_the_cycles_slots_cap_and_size_and_comes_once() {
    with_ring([5, 0, 5], |banks, bank| {
        let id = open(0, banks);
        let [a, b, c] = banks;
        for payees in [&[&*b][..], &[c, b], &[b, bank], &[b, c, c]] {
            let call =
                a.row_call(id, &Vec::from_iter(payees.iter().map(|it| (it.account.clone(), 1))));
            assert_noop!(a.send(call), LedgerError::BadRow);
        }
        let sound = a.row_call(id, &[(b.account.clone(), 1), (c.account.clone(), 2)]);
        let changes: [fn(&mut Row<_>); 3] = [
            |row| {
                row.bundle.step.before = tacit_circuits::Opening::unblinded(Amount::MAX).allowance()
            },
            |row| row.bundle.asset = JPY,
            |row| _ = row.lines.pop(),
        ];
        for change in changes {
            let mut call = sound.clone();
            change(row_of(&mut call));
            assert_noop!(a.send(call), LedgerError::BadRow);
        }
        assert_noop!(bank.send(sound.clone()), LedgerError::NotMember);
        let before = a.holding(EUR);
        assert_ok!(a.send(sound));
        assert_noop!(a.owe(id, &[0, 0]), LedgerError::RowPosted);
        assert_eq!(a.holding(EUR), before);
    });
}

#[test]
fn one_bundle_in_two_cycles_is_stored_twice() {
    with_ring([0; 3], |banks, _| {
        let other_circle = form_circle("other", EUR, banks);
        let [first, second] = [0, other_circle].map(|circle| open(circle, &banks[..2]));
        let [a, b, _] = banks;
        let mut row = a.row_call(first, &[(b.account.clone(), 1)]);
        assert_ok!(a.send(row.clone()));
        row_of(&mut row).cycle = second;
        assert_ok!(a.send(row));
        check_invariants();
        drain();
    });
}

#[test]
fn a_confirmation_needs_every_row() {
    with_ring([5, 0, 5], |banks, _| {
        let id = open(0, banks);
        assert_ok!(banks[0].owe(id, &RING[0]));
        drain();
        // It would keep the 1,000 that it is owed, and not pay its own 990.
        assert_noop!(banks[1].confirm(id), LedgerError::RowsMissing);
    });
}

#[test]
fn a_confirmation_needs_every_term_of_the_position() {
    with_ring([5, 0, 5], |banks, _| {
        let id = open(0, banks);
        assert_ok!(banks[0].owe(id, &RING[0]).and(banks[2].owe(id, &RING[2])));
        drain();
        assert_ok!(banks[1].owe(id, &RING[1]));
        assert_noop!(banks[1].confirm(id), LedgerError::TermsPending);
    });
}

#[test]
fn a_confirmation_needs_every_debit_of_the_spendable_cell() {
    with_ring([5, 0, 5], |banks, bank| {
        let id = post_ring(0, banks);
        assert_ok!(banks[0].pay(EUR, &bank.account, 5));
        assert_noop!(banks[0].confirm(id), LedgerError::TermsPending);
    });
}

#[test]
fn a_confirmation_needs_a_spendable_cell_under_the_cycles_keys() {
    for is_owner in [true, false] {
        with_ring([5, 0, 5], |banks, bank| {
            assert_ok!(match is_owner {
                true => banks[0].rekey(),
                false => Ledger::set_auditor(RuntimeOrigin::root(), EUR, bank.account.clone()),
            });
            let id = post_ring(0, banks);
            assert_noop!(banks[0].confirm(id), LedgerError::RefreshNeeded);
            assert_ok!(banks[0].refresh(EUR).and(banks[0].confirm(id)));
        });
    }
}

#[test]
fn a_confirmation_takes_in_no_page_and_is_for_the_holding_as_it_is() {
    with_ring([6, 0, 5], |banks, _| {
        let id = post_ring(0, banks);
        let sound = banks[0].confirm_call(id).unwrap();
        let changes: [fn(&mut Confirmation); 3] =
            [|it| it.refresh.page = Some(0), |it| it.refresh.asset = JPY, |it| it.participants = 2];
        for change in changes {
            let mut call = sound.clone();
            change(confirmation_of(&mut call));
            assert_noop!(banks[0].send(call), LedgerError::BadConfirmation);
        }
        assert_ok!(banks[0].refresh(EUR));
        assert_noop!(banks[0].send(sound), LedgerError::OutOfStep);
    });
}

#[test]
fn a_confirmation_lapses_when_its_owner_pays_and_can_be_made_again() {
    with_ring([7, 0, 5], |banks, bank| {
        let id = post_ring(0, banks);
        assert_ok!(banks[0].confirm(id).and(banks[0].pay(EUR, &bank.account, 2)));
        drain();
        confirm_all(&mut banks[1..], id);
        assert_eq!((cycle(id).outcome, balances(banks)), (None, [5, 0, 5]));
        assert_ok!(banks[0].confirm(id));
        assert_eq!(balances(banks), [0, 10, 0]);
    });
}

#[test]
fn a_settlement_moves_seq_so_that_another_cycle_cannot_erase_its_debit() {
    with_ring([5, 0, 10], |banks, _| {
        let other_circle = form_circle("other", EUR, banks);
        let [first, second] = [0, other_circle].map(|circle| post_ring(circle, banks));
        confirm_all(&mut banks[..1], second);
        confirm_all(banks, first);
        // With the first bank's old confirmation, this would settle, and spend its 5 again.
        confirm_all(&mut banks[1..], second);
        assert_eq!(balances(banks), [0, 10, 5]);
        assert!(banks[0].confirm_call(second).is_none());
        pass_deadline(second);
        assert_failed(second, Unconfirmed, [0]);
    });
}

#[test]
fn a_cycle_without_a_row_or_with_a_short_member_names_it_and_the_others_go_again() {
    with_ring([1000, 0, 4], |banks, _| {
        let absent = open(0, banks);
        assert_ok!(banks[0].owe(absent, &RING[0]).and(banks[2].owe(absent, &RING[2])));
        pass_deadline(absent);
        assert_failed(absent, RowsMissing, [1]);
        assert_noop!(banks[1].owe(absent, &RING[1]), LedgerError::CycleClosed);

        let short = post_ring(0, banks);
        confirm_all(&mut banks[..2], short);
        assert!(banks[2].confirm_call(short).is_none());
        pass_deadline(short);
        assert_failed(short, Unconfirmed, [2]);
        assert_eq!(balances(banks), [1000, 0, 4]);

        let again = open(0, &banks[..2]);
        assert_ok!(banks[0].owe(again, &[1000]).and(banks[1].owe(again, &[0])));
        drain();
        confirm_all(&mut banks[..2], again);
        assert_eq!(balances(banks), [0, 1000, 4]);
    });
}

#[test]
fn nothing_is_admitted_after_the_deadline_even_if_no_block_has_had_idle_time() {
    with_ring([5, 0, 5], |banks, _| {
        let id = post_ring(0, banks);
        confirm_all(&mut banks[..2], id);
        System::set_block_number(u64::from(cycle(id).deadline) + 1);
        assert_noop!(banks[2].confirm(id), LedgerError::CycleClosed);
    });
}

#[test]
fn a_freeze_an_order_or_a_suspension_after_a_confirmation_stops_the_settlement() {
    let freeze = |sending| Controls {
        freeze: Freeze { sending, receiving: !sending },
        ..Controls::default()
    };
    let ordered = Controls { is_ordered: true, ..Controls::default() };
    for controls in [Some(freeze(true)), Some(freeze(false)), Some(ordered), None] {
        with_ring([5, 0, 5], |banks, _| {
            let id = post_ring(0, banks);
            confirm_all(&mut banks[..1], id);
            match controls {
                Some(controls) => Restrictions::<Test>::insert(EUR, &banks[0].account, controls),
                None => crate::mock::Barred::set(Some(banks[0].account.clone())),
            }
            confirm_all(&mut banks[1..], id);
            assert_eq!((cycle(id).outcome, balances(banks)), (None, [5, 0, 5]));
            pass_deadline(id);
            assert_failed(id, CycleFailure::Barred, [0]);
            Restrictions::<Test>::remove(EUR, &banks[0].account);
        });
    }
}

#[test]
fn a_cycle_settles_only_while_every_participant_is_approved() {
    with_ring([5, 0, 5], |banks, bank| {
        let id = post_ring(0, banks);
        confirm_all(&mut banks[..1], id);
        super::holders::require_approval(bank, EUR, true);
        assert_noop!(banks[1].confirm(id), LedgerError::NotApproved);
        super::holders::approve(bank, EUR, &[&banks[1], &banks[2]], true);
        confirm_all(&mut banks[1..], id);
        assert_eq!((cycle(id).outcome, balances(banks)), (None, [5, 0, 5]));
        pass_deadline(id);
        assert_failed(id, CycleFailure::Barred, [0]);
    });
}

#[test]
fn a_rekey_or_a_new_auditor_voids_a_cycle() {
    for is_owner in [true, false] {
        with_ring([5, 0, 5], |banks, bank| {
            let id = post_ring(0, banks);
            confirm_all(&mut banks[..2], id);
            assert_ok!(match is_owner {
                true => banks[1].rekey(),
                false => Ledger::set_auditor(RuntimeOrigin::root(), EUR, bank.account.clone()),
            });
            assert_noop!(banks[2].confirm(id), LedgerError::CycleClosed);
            next_block();
            if is_owner {
                assert_failed(id, Rekeyed, [1])
            } else {
                assert_failed(id, AuditorChanged, [])
            }
        });
    }
}

#[test]
fn a_participant_can_end_a_cycle_and_its_leaving_the_circle_does_not() {
    with_ring([5, 0, 5], |banks, bank| {
        let ended = post_ring(0, banks);
        assert_noop!(bank.send(Call::end_cycle { cycle: ended }), LedgerError::NotMember);
        assert_ok!(banks[1].send(Call::end_cycle { cycle: ended }));
        assert_failed(ended, Abandoned, [1]);

        let id = post_ring(0, banks);
        banks[..2].iter().for_each(|it| it.send(Call::leave_circle { circle: 0 }).unwrap());
        confirm_all(banks, id);
        assert_noop!(banks[1].send(Call::end_cycle { cycle: id }), LedgerError::CycleClosed);
        assert_eq!(balances(banks), [0, 10, 0]);
    });
}

#[test]
fn members_who_open_at_once_get_one_cycle_and_each_has_few() {
    with_ring([0; 3], |banks, bank| {
        let [a, b, c] = &*banks;
        let try_open = |by: &Party, participants, blocks| {
            by.send(Call::open_cycle { circle: 0, participants, blocks })
        };
        for participants in [
            accounts([a]),
            accounts([b, c]),
            accounts([b, a]),
            accounts([a, bank]),
            accounts([a, a]),
        ] {
            assert_noop!(try_open(a, participants, 1), LedgerError::BadCycleTerms);
        }
        assert_noop!(try_open(a, accounts([a, b]), 1001), LedgerError::BadCycleTerms);
        assert_ok!(try_open(a, accounts([a, b]), 1000));
        assert_noop!(try_open(b, accounts([a, b]), 1), LedgerError::CycleOpen);
        assert_noop!(try_open(a, accounts([a, c]), 1), LedgerError::CycleOpen);
        for _ in 0..MAX_CYCLES {
            assert_ok!(try_open(b, accounts([b, c]), 1));
            assert_ok!(c.send(Call::end_cycle { cycle: CycleCount::<Test>::get() }));
        }
        assert_noop!(try_open(b, accounts([b, c]), 1), LedgerError::TooManyCycles);
        assert_ok!(try_open(c, accounts([b, c]), 1));
    });
}

#[test]
fn positions_are_freed_only_once_their_batch_has_settled_and_the_rest_after_the_window() {
    with_ring([5, 0, 5], |banks, _| {
        let id = open(0, banks);
        assert_ok!(banks[0].owe(id, &RING[0]).and(banks[0].send(Call::end_cycle { cycle: id })));
        let has_position =
            || Cells::<Test>::contains_key(banks[0].cell_id(EUR, Slot::Position(id)));
        (0..3).for_each(|_| next_block());
        assert!(has_position());
        drain();
        next_block();
        assert!(!has_position() && Engagements::<Test>::iter().next().is_none());
        Now::mutate(|now| *now += ID_WINDOW + 1);
        Ledger::on_idle(0, frame_support::weights::Weight::MAX);
        assert!(!Cycles::<Test>::contains_key(id));
        assert_eq!(open(0, banks), id + 1);
    });
}

#[test]
fn no_payment_can_take_the_id_of_a_part_of_a_cycle() {
    with_ring([5, 0, 0], |[a, b, _], _| {
        let mut call = a.transfer_call(EUR, &b.account, 1, None);
        transfer_of(&mut call).id = PaymentId::in_cycle(1, &a.account);
        assert_noop!(a.send(call), LedgerError::ReservedId);
    });
}

#[test]
fn open_cycles_do_not_delay_the_freeing_of_one_that_has_ended() {
    with_ring([0; 3], |banks, _| {
        for number in 0..14 {
            let circle = form_circle(&format!("idle-{number}"), EUR, banks);
            let participants = accounts(&banks[1..]);
            assert_ok!(banks[1 + number % 2].send(Call::open_cycle {
                circle,
                participants,
                blocks: BLOCKS
            }));
        }
        let cycle = open(0, banks);
        assert_ok!(banks[0].send(Call::end_cycle { cycle }));
        next_block();
        assert!(Engagements::<Test>::get(&banks[0].account).is_empty());

        pass_deadline(cycle);
        (0..5).for_each(|_| next_block());
        assert_eq!(Engagements::<Test>::iter().count(), 0);
    });
}
