//! Standing orders: their days, changes, renewals and ends. The histories begin on 2027-01-01.

use super::{scheduled::id, *};
use tacit_protocol::Mandate;
use tacit_wallet::{
    Change, Frequency, IdempotencyKey, LineStatus::*, ListName, ListOptions, ListStatus,
    NewStandingOrder, Phrase, Routing, Tz,
};

fn day_of(order: &IdempotencyKey, day: &str) -> IdempotencyKey {
    id(&format!("{}/{day}", order.as_str()))
}

fn to_amount(amount: &str) -> Change {
    Change { amount: Some(amount.parse().unwrap()), ..Change::default() }
}

fn to_day(day: &str) -> Change {
    Change { day: Some(day.parse().unwrap()), ..Change::default() }
}

impl Case {
    fn standing_order(&self, wallet: &Wallet, every: Frequency, first: &str) -> IdempotencyKey {
        let order = NewStandingOrder {
            id: None,
            payee: START.bob.address(),
            asset: START.asset.clone(),
            amount: 7,
            memo: Memo::new("RENT", "").unwrap(),
            every,
            first: first.parse().unwrap(),
            until: None,
            routing: Routing::Private,
        };
        self.run(wallet.add_standing_order(order, ListOptions::default())).unwrap().id
    }
}

#[test]
fn a_day_of_a_standing_order_stays_cancelled_and_one_that_was_moved_ends_with_the_order() {
    let case = Case::new().in_zone(Tz::UTC);
    let wallet = case.device("first");
    let order = case.standing_order(&wallet, Frequency::Monthly, "2027-01-15");
    let [first, last] = ["01", "12"].map(|month| day_of(&order, &format!("2027-{month}-15")));
    case.run(wallet.cancel_lines(std::slice::from_ref(&last))).unwrap();
    for amount in ["0.08", "0.09"] {
        case.run(wallet.change_standing_order(&order, &to_amount(amount))).unwrap();
        assert_eq!(case.upcoming(&wallet).len(), 11);
    }
    case.run(wallet.change_line(&first, &to_day("2027-01-20"))).unwrap();
    case.run(wallet.cancel_standing_order(&order)).unwrap();
    assert_eq!(case.upcoming(&wallet), []);
}

#[test]
fn a_standing_order_pays_each_month_end_for_years_through_a_rekey_until_it_is_cancelled() {
    let case = Case::new().in_zone(Tz::Europe__Berlin);
    let order = case.standing_order(&case.device("first"), Frequency::Monthly, "2027-01-31");
    assert_eq!(
        case.standing_order(&case.device("second"), Frequency::Monthly, "2027-01-31"),
        order
    );
    for step in 0..44 {
        case.wait(10 * DAY);
        let wallet = case.device(["first", "second"][step % 2]);
        case.pay_due(&wallet);
        match step {
            10 => drop(case.run(wallet.rekey()).unwrap()),
            20 => {
                let change = to_amount("0.08");
                case.run(wallet.change_standing_order(&order, &change)).unwrap();
            }
            _ => {}
        }
    }
    assert_eq!(case.paid(), [vec![7; 6], vec![8; 8]].concat());
    let wallet = case.device("first");
    let history = case.run(wallet.history(&START.asset)).unwrap().entries;
    let days = history.iter().filter_map(|it| Some(it.id().split_once('/')?.1.to_owned()));
    assert!(days.take(3).eq(["2028-02-29", "2028-01-31", "2027-12-31"]));

    assert_eq!(case.run(wallet.book()).unwrap().standing_orders().len(), 1);
    assert!(case.run(wallet.cancel_standing_order(&order)).unwrap().is_empty());
    case.wait(20 * DAY);
    case.pay_due(&case.device("second"));
    assert_eq!((case.paid().len(), case.upcoming(&wallet)), (14, vec![]));
}

#[test]
fn a_rekey_on_a_device_that_missed_its_cancellation_does_not_bring_an_order_back() {
    let case = Case::new().in_zone(Tz::UTC);
    let [first, stale] = ["first", "stale"].map(|name| case.device(name));
    let order = case.standing_order(&first, Frequency::Monthly, "2027-01-31");
    assert_eq!(case.upcoming(&stale).len(), 12);
    case.run(first.cancel_standing_order(&order)).unwrap();
    for wait in [MINUTE, 31 * DAY] {
        case.wait(wait);
    }
    case.run(stale.rekey()).unwrap();
    for _ in 0..2 {
        case.pay_due(&stale);
        assert_eq!((case.paid(), case.upcoming(&stale)), (vec![], vec![]));
        case.wait(28 * DAY);
    }
}

#[test]
fn a_change_keeps_a_missed_payment_and_no_moved_day_outlasts_the_orders_end() {
    let case = Case::new().in_zone(Tz::UTC);
    let wallet = case.device("first");
    let order = case.standing_order(&wallet, Frequency::Monthly, "2027-01-15");
    case.wait(30 * DAY);
    let february = day_of(&order, "2027-02-15");
    case.run(wallet.change_line(&february, &to_day("2027-04-05"))).unwrap();
    let end = || case.run(wallet.change_standing_order(&order, &to_day("2027-03-31")));
    assert!(matches!(end(), Err(Error::StillListed(..))));
    case.run(wallet.cancel_lines(&[february])).unwrap();
    end().unwrap();
    assert_eq!(case.upcoming(&wallet), [(7, Missed), (7, Scheduled)]);

    // The first list is still open, and has no end day.
    case.wait(200 * DAY);
    case.pay_due(&wallet);
    assert!(case.run(wallet.book()).unwrap().standing_orders().is_empty());
}

#[test]
fn a_change_that_waits_is_never_split_and_leaves_no_warning_when_it_lapses() {
    let (case, owners) = Case::of_vault();
    let order = case.standing_order(&owners[0], Frequency::Weekly, "2027-01-10");
    case.approve(&owners[..2], ListName(1));
    let change = |amount| {
        case.run(owners[0].change_standing_order(&order, &to_amount(amount))).map(|it| it.list)
    };
    let problems = || case.run(owners[0].book()).unwrap().problems;
    assert_eq!(change("0.08").unwrap(), ListName(2));
    // One more of its days is then within a year.
    case.wait(DAY);
    assert_eq!(change("0.08").unwrap(), ListName(2));
    assert!(matches!(change("0.09"), Err(Error::OrderUndecided(_, ListName(2)))));
    case.wait(7 * DAY);
    assert_eq!(problems(), 0);

    assert_eq!(change("0.08").unwrap(), ListName(3));
    case.wait(DAY);
    case.pay_due(&owners[1]);
    assert!(matches!(change("0.08"), Err(Error::OrderUndecided(_, ListName(3)))));
    assert_eq!((case.paid(), problems()), (vec![7], 0));
}

#[test]
fn an_order_is_not_called_cancelled_while_a_moved_day_can_be_paid() {
    let (case, owners) = Case::of_vault();
    let order = case.standing_order(&owners[0], Frequency::Monthly, "2027-01-15");
    case.approve(&owners[..2], ListName(1));
    let first = day_of(&order, "2027-01-15");
    let moved = case.run(owners[0].change_line(&first, &to_day("2027-01-20"))).unwrap();
    case.approve(&owners[..2], moved.list);
    case.run(owners[0].reject_list(ListName(1))).unwrap();
    let cancel = |at: usize| case.run(owners[at].cancel_standing_order(&order));
    assert_eq!(cancel(1).unwrap()[0].next.id, first);
    // The third owner never read the order's own list.
    assert!(matches!(cancel(2), Err(Error::StillListed(_, list)) if list == moved.list));
    assert!(cancel(0).unwrap().is_empty());
}

#[test]
fn an_order_that_nobody_renews_is_reported_and_a_renewal_never_overtakes_a_change() {
    let (case, owners) = Case::of_vault();
    let order = case.standing_order(&owners[0], Frequency::Monthly, "2027-11-15");
    case.approve(&owners[..2], ListName(1));
    let unrenewed = || case.run(owners[0].book()).unwrap().unrenewed_orders().count();
    case.wait(200 * DAY);
    assert_eq!(unrenewed(), 0);
    case.wait(70 * DAY);
    let change =
        case.run(owners[0].change_standing_order(&order, &to_amount("0.08"))).unwrap().list;
    case.approve(&owners[2..], change);
    case.pay_due(&owners[1]);
    assert_eq!(unrenewed(), 1);

    case.run(owners[0].reject_list(change)).unwrap();
    case.pay_due(&owners[1]);
    let ended = case.run(owners[0].change_standing_order(&order, &to_day("2027-11-30")));
    assert!(matches!(ended, Err(Error::OrderUndecided(_, ListName(3)))));

    // That renewal lapses, and the next is approved.
    case.wait(8 * DAY);
    assert_eq!((unrenewed(), case.run(owners[0].book()).unwrap().problems), (1, 0));
    case.pay_due(&owners[1]);
    case.approve(&owners[..2], ListName(4));
    assert_eq!(unrenewed(), 0);
}

#[test]
fn an_order_outlasts_a_pause_and_its_renewal_cannot_be_ended_by_itself() {
    let case = Case::new().in_zone(Tz::UTC);
    let wallet = case.device("first");
    let order = case.standing_order(&wallet, Frequency::Monthly, "2027-01-15");
    let pause =
        Vec::from_iter((3..=12).map(|month| day_of(&order, &format!("2027-{month:02}-15"))));
    case.run(wallet.cancel_lines(&pause)).unwrap();
    case.wait(15 * DAY);
    case.pay_due(&wallet);
    assert_eq!((case.paid(), case.upcoming(&wallet)), (vec![7], vec![(7, Scheduled); 2]));

    let rejection = case.run(wallet.reject_list(ListName(2)));
    let cancellation = case.run(wallet.cancel_lines(&[day_of(&order, "2028-01-15")]));
    for refusal in [rejection, cancellation.map(drop)] {
        assert!(refusal.unwrap_err().to_string().contains("list-2 renews the standing order"));
    }
    assert!(case.run(wallet.cancel_standing_order(&order)).unwrap().is_empty());
}

#[test]
fn an_only_owner_approves_a_delegates_renewal() {
    let case = Case::new().in_zone(Tz::UTC);
    let (owner, keys) = (case.device("first"), Keys::new(&Phrase::generate()));
    case.run(case.wallet("clerk", &keys).register()).unwrap();
    case.run(owner.set_delegate(keys.address(), Some(Mandate::Upkeep))).unwrap();
    let copy = case.run(owner.viewing_keys()).unwrap();
    let clerk = case.open("copy", &copy, Some(&keys), Link::to(&case.network));
    case.standing_order(&owner, Frequency::Monthly, "2027-11-15");
    case.wait(200 * DAY);
    for (wallet, status) in [(&clerk, ListStatus::Waiting), (&owner, ListStatus::Approved)] {
        case.pay_due(wallet);
        let book = case.run(owner.book()).unwrap();
        assert_eq!((book.lists.len(), book.lists[1].status), (2, status));
    }
}
