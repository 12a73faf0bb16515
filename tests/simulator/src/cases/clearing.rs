//! Cycles, with members who are honest and with some who are not.

use super::{banks::*, *};
use crate::{blocks::simulated_proof, network::Network};
use frame_support::traits::UnfilteredDispatchable;
use futures::future::{join, join3, poll_immediate, select};
use pallet_confidential_balances::Call as LedgerCall;
use std::pin::pin;
use tacit_ckks::ledger::PaymentReader;
use tacit_protocol::{CycleFailure, CycleOutcome, Mandate};
use tacit_runtime::{RuntimeCall, RuntimeOrigin, ZkVerifier};
use tacit_wallet::{Address, CycleReport, Routing, Seizure};

const RING: [&[(usize, Amount)]; 3] = [&[(1, 600), (1, 400)], &[(2, 990)], &[(0, 995)]];
const BEFORE: [Amount; 3] = [5, 0, 5];
const AFTER: [Amount; 3] = [0, 10, 0];

fn failure(report: &CycleReport) -> Option<(CycleFailure, Vec<Address>)> {
    let Some(CycleOutcome::Failed(why, _)) = report.outcome else { return None };
    Some((why, report.missing()))
}

impl Case {
    fn check_ring_is_cleared(&self) {
        assert_eq!((self.balances(), self.audited()), (AFTER, vec![400, 600, 990, 995]));
        let books = [vec![-600, -400, 995], vec![-990, 400, 600], vec![-995, 990]];
        assert_eq!([0, 1, 2].map(|it| self.books(&self.bank(it))), books);
    }

    /// The ring, in which `meanwhile` happens before the last bank confirms. Returns the first bank's report.
    fn ring_with(&self, meanwhile: impl Future<Output = ()>) -> CycleReport {
        let ([first, second, third], terms) = ([0, 1, 2].map(|it| self.bank(it)), terms(&[]));
        let later = async {
            self.pass(4000).await;
            meanwhile.await;
        };
        let all = join3(
            clear(&first, RING[0]),
            clear(&second, RING[1]),
            clear_with(&third, RING[2], &terms, later),
        );
        self.run(all).0.unwrap()
    }

    async fn pass(&self, millis: u64) {
        let end = self.network.lock().now + millis;
        self.network.until(|it| it.now >= end).await;
    }

    /// `work`, unless it is killed after so many `steps`.
    async fn for_steps<T>(&self, steps: usize, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        for _ in 0..steps {
            match poll_immediate(&mut work).await {
                None => self.network.pause().await,
                done => return done,
            }
        }
        None
    }
}

#[test]
fn a_ring_settles_with_ten_and_its_books_stay_gross() {
    let case = Case::of_banks(BEFORE);
    let reports = case.run(case.clear_all(RING));
    assert!(reports.iter().all(|it| it.is_settled() && it.unpaid == 0 && !it.is_repeat));
    let positions =
        reports.iter().flat_map(|it| &it.position).map(|it| (it.owes, it.owed, it.needs()));
    assert_eq!(Vec::from_iter(positions), [(1000, 995, 5), (990, 1000, 0), (995, 990, 5)]);
    case.check_ring_is_cleared();

    let statement = case.run(case.bank(1).statement(&BANKS.asset, None, None)).unwrap();
    let mut lines = Vec::from_iter(
        statement.bookings.iter().map(|it| (&it.reference[..], it.amount, it.is_credit)),
    );
    lines.sort();
    assert_eq!(lines, [("INV-400", 400, true), ("INV-600", 600, true), ("INV-990", 990, false)]);
    let [cycle] = &case.run(case.auditor().audit_cycles(&BANKS.asset, None, None)).unwrap()[..]
    else {
        panic!("it is one cycle")
    };
    let net = |bank| {
        cycle.positions.iter().find(|it| it.account == address(bank)).unwrap().position.net()
    };
    assert_eq!([0, 1, 2].map(net), [-5, 10, -5]);

    let mut told = case.events(1, Status::Settled);
    told.sort();
    assert_eq!(told, [400, 600, 990]);

    let restored = case.wallet("restored", &BANKS.keys[1]);
    assert_eq!(case.books(&restored), [-990, 400, 600]);
    for entry in case.run(restored.history(&BANKS.asset)).unwrap().entries {
        let receipt = case.run(restored.receipt(&entry.id())).unwrap();
        case.run(receipt.check(&Link::to(&case.network))).unwrap();
    }
    case.run(case.bank(1).send(&to_bank("later", 0, 10), Status::Settled)).unwrap();
    assert_eq!(case.balances(), [10, 0, 0]);
}

#[test]
fn a_member_that_is_killed_at_any_step_goes_on_where_it_was() {
    for steps in (1..).step_by(61) {
        let case = Case::of_banks(BEFORE);
        let first = async {
            let outcome = case.for_steps(steps, clear(&case.bank(0), RING[0])).await;
            // Every other time, its device is lost too.
            let name = if steps % 2 == 0 { "bank-0" } else { "restored" };
            let again = clear(&case.wallet(name, &BANKS.keys[0]), RING[0]).await.unwrap();
            assert!(again.is_settled() && again.unpaid == 0, "after {steps} steps: {again:?}");
            outcome.is_some()
        };
        let (has_ended, ..) =
            case.run(join3(first, clear(&case.bank(1), RING[1]), clear(&case.bank(2), RING[2])));
        case.check_ring_is_cleared();
        if has_ended {
            assert!(steps > 300);
            break;
        }
    }
}

#[test]
fn a_member_who_is_short_is_named_and_its_lines_are_free_for_the_next_cycle() {
    let case = Case::of_banks([4, 0, 5]);
    for report in case.run(case.clear_all(RING)) {
        assert_eq!(failure(&report), Some((CycleFailure::Unconfirmed, vec![address(0)])));
    }
    assert_eq!((case.balances(), case.audited()), ([4, 0, 5], vec![]));
    assert!(case.ring_with(case.fund(0, 1)).is_settled());
    case.check_ring_is_cleared();
}

#[test]
fn the_others_go_again_without_a_member_who_is_absent() {
    let case = Case::of_banks([100, 0, 0]);
    let (first, second, lines) = (case.bank(0), case.bank(1), [(1, 30), (2, 20)]);
    let both = |terms| {
        let (one, other) = case.run(join(
            clear_with(&first, &lines, &terms, async {}),
            clear_with(&second, &[], &terms, async {}),
        ));
        assert_eq!(one.as_ref().unwrap().outcome, other.unwrap().outcome);
        one.unwrap()
    };
    assert_eq!(failure(&both(terms(&[]))), Some((CycleFailure::RowsMissing, vec![address(2)])));
    assert_eq!(case.balances(), [100, 0, 0]);
    assert_eq!((both(terms(&[2])).unpaid, case.balances()), (1, [70, 30, 0]));
    assert!(case.run(case.clear_all([&lines, &[], &[]]))[0].is_settled());
    assert_eq!(case.balances(), [50, 30, 20]);
}

#[test]
fn a_freeze_an_order_or_a_change_of_keys_during_a_cycle_moves_nothing() {
    for (event, expected) in [
        ("sending", (CycleFailure::Barred, vec![address(1)])),
        ("receiving", (CycleFailure::Barred, vec![address(1)])),
        ("order", (CycleFailure::Barred, vec![address(1)])),
        ("rekey", (CycleFailure::Rekeyed, vec![address(1)])),
        ("auditor", (CycleFailure::AuditorChanged, vec![])),
    ] {
        let (case, asset) = (Case::of_banks(BEFORE), &BANKS.asset);
        let (issuer, id) = (case.issuer(), "seize".parse().unwrap());
        let seizure = Seizure { owner: address(1), payee: address(0), amount: 1 };
        let report = case.ring_with(async {
            match event {
                "sending" => issuer.set_freeze(asset, address(1), Some(true), None).await.map(drop),
                "receiving" => {
                    issuer.set_freeze(asset, address(1), None, Some(true)).await.map(drop)
                }
                "order" => issuer.order_transfer(asset, seizure, &id, "a court's order").await,
                "rekey" => case.wallet("other", &BANKS.keys[1]).rekey().await.map(drop),
                _ => {
                    case.auditor().rekey().await.unwrap();
                    issuer.set_auditor(asset, START.carol.address()).await
                }
            }
            .unwrap()
        });
        assert_eq!(failure(&report), Some(expected), "{event}");
        assert_eq!((case.balances(), case.audited()), (BEFORE, vec![]), "{event}");
        if ["rekey", "auditor"].contains(&event) {
            assert!(case.ring_with(async {}).is_settled());
            case.check_ring_is_cleared();
        }
    }
}

#[test]
fn a_command_that_asks_for_other_lines_or_members_than_its_row_has_is_refused_at_once() {
    let case = Case::of_banks(BEFORE);
    let first = case.bank(0);
    case.run(select(Box::pin(clear(&first, RING[0])), Box::pin(case.pass(5000))));
    for (lines, without) in [(&[(1, 7)][..], &[][..]), (&[], &[]), (RING[0], &[2])] {
        let error = case.run(clear_with(&first, lines, &terms(without), async {})).unwrap_err();
        assert!(error.to_string().contains("--abandon"), "{error}");
    }
    assert!(case.run(case.clear_all(RING))[0].is_settled());
    case.check_ring_is_cleared();
}

#[test]
fn a_cycle_settles_once_a_freeze_is_lifted() {
    let case = Case::of_banks(BEFORE);
    let freeze = async |is_on| {
        case.issuer().set_freeze(&BANKS.asset, address(1), Some(is_on), None).await.unwrap();
    };
    let lift = async {
        case.pass(18_000).await;
        freeze(false).await;
    };
    let (first, second, third, terms) = (case.bank(0), case.bank(1), case.bank(2), terms(&[]));
    let frozen = async {
        case.pass(4000).await;
        freeze(true).await;
    };
    let ring = join3(
        clear(&first, RING[0]),
        clear(&second, RING[1]),
        clear_with(&third, RING[2], &terms, frozen),
    );
    assert!(case.run(join(ring, lift)).0.0.unwrap().is_settled());
    case.check_ring_is_cleared();
}

#[test]
fn a_confirmation_that_another_payment_ends_is_made_again() {
    let case = Case::of_banks([12, 0, 5]);
    let pay = async {
        let other = case.wallet("other", &BANKS.keys[0]);
        other.send(&to_bank("aside", 1, 7), Status::Paid).await.unwrap();
    };
    assert!(case.ring_with(pay).is_settled());
    assert_eq!(case.balances(), [0, 17, 0]);
}

#[test]
fn no_line_is_paid_both_in_a_cycle_and_outside_it() {
    for (device, routing) in
        [("bank-0", Routing::Private), ("other", Routing::Private), ("other", Routing::Direct)]
    {
        for is_during in [true, false] {
            let case = Case::of_banks([5000, 5000, 5000]);
            let pay_file = async || {
                let wallet =
                    case.wallet(device, &BANKS.keys[0]).with_timeout(Duration::from_secs(90));
                let options = FileOptions { routing, ..FileOptions::default() };
                let mut file = wallet.check_file(file(RING[0]).as_bytes(), options).await.unwrap();
                wallet.pay_file(&mut file, Status::Settled, |_, _| {}).await.unwrap();
            };
            let report = case.ring_with(async {
                if is_during {
                    pay_file().await;
                }
            });
            case.run(pay_file());
            // On the same device, the list waits until the cycle has failed, and is a new order then.
            let failed = if is_during && device == "bank-0" { 2 } else { 0 };
            assert_eq!(case.events(0, Status::Failed).len(), failed);
            let expected = if is_during { [4000, 6000, 5000] } else { [4995, 5010, 4995] };
            assert_eq!((report.is_settled(), case.balances()), (!is_during, expected));
        }
    }
}

#[test]
fn lines_that_do_not_fit_wait_for_the_next_cycle() {
    let (case, lines) =
        (Case::of_banks([1_000_000, 0, 0]), Vec::from_iter((1..=800).map(|it| (1, it))));
    let unpaid = [(); 2].map(|()| case.run(case.clear_all([&lines, &[], &[]]))[0].unpaid);
    assert!((1..800).contains(&unpaid[0]) && unpaid[1] == 0, "{unpaid:?}");
    assert_eq!(case.books(&case.bank(1)), Vec::from_iter(1..=800));
    assert_eq!(case.balances(), [679_600, 320_400, 0]);
}

#[test]
fn a_line_that_is_confirmed_is_cancelled_only_with_its_cycle() {
    for is_by_delegate in [false, true] {
        let case = Case::of_banks(BEFORE);
        let (owner, agent) = (case.bank(0), Some(&START.carol).filter(|_| is_by_delegate));
        case.run(owner.set_delegate(START.carol.address(), Some(Mandate::Pay))).unwrap();
        let first = case.open("bank-0", &BANKS.keys[0], agent, Link::to(&case.network));
        let (second, third, terms) = (case.bank(1), case.bank(2), terms(&[]));
        let cancel = async {
            case.pass(4000).await;
            let line = first
                .history(&BANKS.asset)
                .await
                .unwrap()
                .entries
                .into_iter()
                .find(|it| it.amount == 600);
            match owner.cancel_payment(&line.unwrap().id()).await {
                Ok((entry, _)) => assert!(entry.status == Status::Failed && !is_by_delegate),
                Err(error) => {
                    assert!(matches!(error, Error::OtherSigner(_)) && is_by_delegate, "{error}")
                }
            }
        };
        let ring = join3(
            clear(&first, RING[0]),
            clear(&second, RING[1]),
            clear_with(&third, RING[2], &terms, cancel),
        );
        assert_eq!(case.run(ring).0.unwrap().is_settled(), is_by_delegate);
        assert_eq!(case.balances(), if is_by_delegate { AFTER } else { BEFORE });
    }
}

/// Keeps a row's lines from their payees.
fn withhold_lines(network: &Network, signer: &Address, call: &mut RuntimeCall) {
    let RuntimeCall::ConfidentialBalances(call) = call else { return };
    let LedgerCall::post_row { row, .. } = call else { return };
    row.bundle
        .slots
        .iter_mut()
        .for_each(|it| it.memo.wrapped_keys[PaymentReader::Recipient as usize].fill(0));
    let post = || call.clone().dispatch_bypass_filter(RuntimeOrigin::signed(signer.0.into()));
    let (_, claims) = network.states.read(network.best().root, || ZkVerifier::deferring(post));
    if let LedgerCall::post_row { proof, .. } = call {
        proof.a = simulated_proof(&claims[0].scalars);
    }
}

#[test]
fn lines_that_their_payee_cannot_add_up_are_flagged_and_the_sum_alone_is_booked() {
    let case = Case::of_banks(BEFORE);
    let link = Link { alters: withhold_lines, ..Link::to(&case.network) };
    let (first, second, third) =
        (case.open("bank-0", &BANKS.keys[0], None, link), case.bank(1), case.bank(2));
    let (_, report, _) =
        case.run(join3(clear(&first, RING[0]), clear(&second, RING[1]), clear(&third, RING[2])));
    assert_eq!(report.unwrap().position.unwrap().disputed, [address(0)]);
    let entries = case.run(second.history(&BANKS.asset)).unwrap().entries;
    let flagged = Vec::from_iter(entries.iter().filter(|it| it.is_flagged()).map(|it| it.amount));
    assert_eq!(
        (flagged, case.books(&second), case.balances()),
        (vec![1000], vec![-990, 1000], AFTER)
    );
}
