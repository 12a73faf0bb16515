//! Payments through a circle.

use super::{banks::*, *};
use pallet_confidential_balances::Call as LedgerCall;
use sp_runtime::AccountId32;
use tacit_protocol::{Bundle, PaymentId};
use tacit_runtime::{Extrinsic, RuntimeCall};
use tacit_wallet::{Cursor, Routing};

pub fn bundle_of(extrinsic: &Extrinsic) -> Option<&Bundle<AccountId32>> {
    match &extrinsic.function {
        RuntimeCall::ConfidentialBalances(LedgerCall::transfer_bundle { bundle, .. }) => {
            Some(bundle)
        }
        _ => None,
    }
}

/// The bank and the ID of each slot, if `extrinsic` is a bundle.
fn slots(extrinsic: &Extrinsic) -> Option<Vec<(usize, PaymentId)>> {
    let bank = |account| (0..3).find(|&it| account == address(it).0.into()).unwrap();
    Some(bundle_of(extrinsic)?.slots.iter().map(|it| (bank(it.recipient.clone()), it.id)).collect())
}

impl Case {
    /// The banks in each bundle on the chain.
    pub fn bundles(&self) -> Vec<Vec<usize>> {
        let network = self.network.lock();
        let bundles = network.chain.iter().flat_map(|it| it.body.iter()).filter_map(slots);
        bundles.map(|slots| slots.into_iter().map(|it| it.0).collect()).collect()
    }

    /// The first bank orders `order`, and its node loses every call.
    pub fn lose_in_circle(&self, order: &Order) {
        self.run(self.bank(0).refresh(&BANKS.asset)).unwrap();
        let link = Link { drops_calls: true, ..Link::to(&self.network) };
        let lossy = self.open("bank-0", &BANKS.keys[0], None, link);
        assert_eq!(self.run(lossy.send(order, Status::Paid)).unwrap_err().cause(), Cause::Unknown);
    }
}

#[test]
fn a_payment_goes_through_its_circle_unasked_and_no_zero_slot_shows() {
    let case = Case::of_banks([100, 0, 0]);
    let entry = case.run(case.bank(0).send(&to_bank("one", 2, 30), Status::Settled)).unwrap();
    assert_eq!((entry.circle(), case.bundles()), (Some(CIRCLE), vec![vec![1, 2]]));
    assert_eq!((case.balances(), case.audited()), ([70, 0, 30], vec![30]));
    assert_eq!([0, 1, 2].map(|it| case.books(&case.bank(it))), [vec![-30], vec![], vec![30]]);
    assert!(case.bank(1).events(Cursor::default(), 10).unwrap().is_empty());
    let receipt = case.run(case.bank(0).receipt("one")).unwrap();
    case.run(receipt.check(&Link::to(&case.network))).unwrap();

    let direct = SendOptions { routing: Routing::Direct, ..SendOptions::default() };
    let sent = case.run(case.bank(0).send_with(&to_bank("two", 2, 5), Status::Paid, direct));
    assert_eq!((sent.unwrap().entry.circle(), case.bundles().len()), (None, 1));
}

#[test]
fn payments_into_one_circle_share_a_bundle() {
    let case = Case::of_banks([100, 0, 0]);
    let orders = [to_bank("a", 1, 1), to_bank("b", 2, 2), to_bank("c", 1, 4)];
    case.run(case.bank(0).send_all(&orders, Status::Settled, |_, _| {})).unwrap();
    assert_eq!((case.bundles(), case.balances()), (vec![vec![1, 2, 1, 2]], [93, 5, 2]));
    assert_eq!(case.books(&case.wallet("restored", &BANKS.keys[0])), [-4, -2, -1]);
}

#[test]
fn an_id_is_paid_once_by_whichever_route_and_device() {
    for routes in [
        [Routing::Private, Routing::Direct],
        [Routing::Direct, Routing::Private],
        [Routing::Private; 2],
    ] {
        let case = Case::of_banks([100, 0, 0]);
        let repeats = [0, 1].map(|at| {
            let wallet = case.wallet(&format!("device-{at}"), &BANKS.keys[0]);
            let options = SendOptions { routing: routes[at], ..SendOptions::default() };
            case.run(wallet.send_with(&to_bank("one", 1, 30), Status::Paid, options))
                .unwrap()
                .is_repeat
        });
        assert_eq!((repeats, case.balances()), ([false, true], [70, 30, 0]));
    }
}

#[test]
fn a_payment_that_another_device_has_made_by_another_route_never_shows_as_failed() {
    let (case, order) = (Case::of_banks([100, 0, 0]), to_bank("one", 1, 30));
    case.lose_in_circle(&order);
    let direct = SendOptions { routing: Routing::Direct, ..SendOptions::default() };
    case.run(case.wallet("other", &BANKS.keys[0]).send_with(&order, Status::Settled, direct))
        .unwrap();
    assert_eq!((case.books(&case.bank(0)), case.events(0, Status::Failed)), (vec![-30], vec![]));
}

#[test]
fn a_payment_that_is_built_again_keeps_every_id() {
    let (case, order) = (Case::of_banks([100, 0, 0]), to_bank("one", 1, 30));
    case.network.lock().log = Some(Vec::new());
    case.lose_in_circle(&order);
    case.run(case.bank(2).rekey()).unwrap();
    case.run(case.bank(0).with_timeout(Duration::from_secs(120)).send(&order, Status::Paid))
        .unwrap();
    let mut seen = case.submitted();
    seen.retain(|it| slots(it).is_some());
    assert!(seen[0].function != seen[seen.len() - 1].function);
    assert!(seen.iter().all(|it| slots(it) == slots(&seen[0])));
    assert_eq!(case.balances(), [70, 30, 0]);
}

#[test]
fn a_bundle_that_a_node_has_seen_is_sent_again_whoever_is_frozen() {
    for frozen in [1, 2] {
        let (case, order) = (Case::of_banks([100, 0, 0]), to_bank("one", 1, 30));
        case.lose_in_circle(&order);
        case.run(case.issuer().set_freeze(&BANKS.asset, address(frozen), None, Some(true)))
            .unwrap();
        let wallet = case.bank(0).with_timeout(Duration::from_secs(120));
        let refusal = case.run(wallet.send(&order, Status::Paid)).err().map(|it| it.cause());
        let (expected, balances) =
            if frozen == 1 { (Some(Cause::Refused), [100, 0, 0]) } else { (None, [70, 30, 0]) };
        assert_eq!(
            (refusal, case.balances(), case.bundles()),
            (expected, balances, vec![vec![3 - frozen]])
        );
    }
}

#[test]
fn a_member_who_leaves_keeps_its_money_and_the_rest_go_on() {
    let case = Case::of_banks([100, 0, 0]);
    case.run(case.bank(0).send(&to_bank("one", 2, 30), Status::Paid)).unwrap();
    let leaver = case.bank(2);
    case.run(async { leaver.leave_circle(&leaver.circle(CIRCLE).await?).await }).unwrap();
    let back = case.run(leaver.send(&to_bank("two", 1, 30), Status::Paid)).unwrap();
    case.run(case.bank(0).send(&to_bank("three", 1, 5), Status::Paid)).unwrap();
    assert_eq!((back.circle(), case.bundles()), (None, vec![vec![1, 2], vec![1]]));
    assert_eq!(case.balances(), [65, 35, 0]);
}
