//! Payments that share a proof.

use super::*;
use futures::future::{join, join_all};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

fn orders(amounts: impl Iterator<Item = Amount>) -> Vec<Order> {
    amounts.map(|amount| order(&format!("id-{amount}"), &START.bob, amount)).collect()
}

impl Case {
    /// The amounts in each of Alice's calls since the start, slot by slot.
    fn calls(&self) -> Vec<Vec<Amount>> {
        let network = self.network.lock();
        let calls = network.chain[START.network.chain.len()..].iter().flat_map(|it| &it.body[1..]);
        let payer = START.alice.address();
        let own = calls.filter(|it| crate::blocks::slot_of(it).0 == payer);
        own.map(|it| network.observer.amounts_in(&payer, &it.function)).collect()
    }

    fn sizes(&self) -> Vec<usize> {
        self.calls().iter().map(Vec::len).collect()
    }
}

#[test]
fn a_bundle_does_not_show_the_order_of_a_list_that_is_sorted_by_amount() {
    let (case, orders) = (Case::new(), orders(1..=55));
    complete(&case.network, case.device("first").send_all(&orders, Status::Paid, |_, _| {}))
        .unwrap();
    let [slots] = &case.calls()[..] else { panic!("it should be one bundle") };
    let rises = slots.windows(2).filter(|pair| pair[0] < pair[1]).count();
    assert!((15..40).contains(&rises), "{slots:?}");
}

#[test]
fn a_list_goes_out_in_the_fullest_bundles_that_its_home_can_prove() {
    for (count, proves_bundles, sizes) in [
        (3, true, &[1, 1, 1][..]),
        (9, true, &[9]),
        (57, true, &[55, 1, 1]),
        (70, true, &[55, 15]),
        (5, false, &[1; 5]),
    ] {
        let (case, orders) = (Case::new(), orders(1..=count));
        let wallet = case.open(
            "first",
            &START.alice,
            None,
            Link { proves_bundles, ..Link::to(&case.network) },
        );
        let mut reports = Vec::new();
        let report = |position, status| reports.push((position, status));
        complete(&case.network, wallet.send_all(&orders, Status::Settled, report)).unwrap();
        assert_eq!((case.paid(), case.sizes()), (Vec::from_iter(1..=count), sizes.into()));
        for status in [Status::Submitted, Status::Settled] {
            let reached = reports.iter().filter(|it| it.1 == status).map(|it| it.0);
            assert_eq!(BTreeSet::from_iter(reached).len(), orders.len());
        }
    }
}

#[test]
fn a_list_stops_at_the_first_line_that_the_funds_do_not_cover() {
    let (case, orders) = (Case::new(), orders([1000, 1001, 1002, 1003, 1004, 1].into_iter()));
    let wallet = case.device("first");
    let stop =
        complete(&case.network, wallet.send_all(&orders, Status::Paid, |_, _| {})).unwrap_err();
    assert_eq!((stop.position, stop.error.cause()), (Some(4), Cause::Refused));
    assert_eq!((case.paid(), case.sizes()), (vec![1000, 1001, 1002, 1003], vec![4]));
}

#[test]
fn a_payee_who_is_frozen_or_rekeys_meanwhile_holds_up_nobody() {
    for is_frozen in [true, false] {
        let (case, mut orders) = (Case::new(), orders(1..=8));
        orders[5] = order("id-6", &START.carol, 6);
        // The calls' first bundle, which pays Carol, is lost on its way.
        let link = Link { drops_calls: true, ..Link::to(&case.network) };
        let lossy = case.open("first", &START.alice, None, link);
        complete(&case.network, lossy.send_all(&orders, Status::Paid, |_, _| {})).unwrap_err();

        let [bob, carol] = [("bob", &START.bob), ("carol", &START.carol)]
            .map(|(name, keys)| case.open(name, keys, None, Link::to(&case.network)));

        match is_frozen {
            true => complete(
                &case.network,
                bob.set_freeze(&START.asset, carol.address(), None, Some(true)),
            )
            .map(drop),
            false => complete(&case.network, carol.rekey()).map(drop),
        }
        .unwrap();
        let wallet = case.device("first").with_timeout(Duration::from_secs(60));
        let sent = complete(
            &case.network,
            join_all(orders.iter().map(|it| wallet.send(it, Status::Paid))),
        );
        let refused = sent.iter().map(|it| it.as_ref().err().map(Error::cause));
        assert!(
            refused.eq((1..=8).map(|it| (it == 6 && is_frozen).then_some(Cause::Refused))),
            "{sent:?}"
        );
        let balance = complete(&case.network, wallet.balance(&START.asset)).unwrap().total;
        assert_eq!(FUNDS / 2 - balance, if is_frozen { 30 } else { 36 });
    }
}

#[test]
fn calls_that_share_proofs_are_each_told_the_truth_under_faults() {
    let mut bundles = 0;
    for seed in 0..40 {
        let (case, orders) = (Case::new(), orders(1..=12));
        let mut network = case.network.lock();
        (network.rng, network.is_faulty) = (ChaCha8Rng::seed_from_u64(seed), true);
        drop(network);
        let wallet = case.device("first").with_timeout(Duration::from_secs(2 + seed % 8));
        let send = |order| wallet.send_with(order, Status::Paid, SendOptions::default());
        // One ID is ordered twice at once.
        let (sent, _) =
            complete(&case.network, join(join_all(orders.iter().map(send)), send(&orders[0])));
        let paid = case.paid();
        for (outcome, amount) in sent.iter().zip(1..) {
            let times = paid.iter().filter(|it| **it == amount).count();
            let is_true = match outcome {
                _ if amount == 1 => times <= 1,
                Ok(sent) => times == 1 && !sent.is_repeat,
                Err(error) => times == 0 || (times == 1 && error.cause() == Cause::Unknown),
            };
            assert!(is_true, "seed {seed}: {amount} was paid {times} times after {outcome:?}");
        }
        bundles += case.sizes().into_iter().filter(|&size| size > 1).count();
    }
    assert!(bundles >= 20, "only {bundles} bundles");
}
