//! Payments for later days, from an ordinary account. The histories begin on 2027-01-01.

use super::{banks::*, *};
use pallet_confidential_balances::KeySets;
use tacit_runtime::Runtime;
use tacit_wallet::{
    Change, Decision, IdempotencyKey,
    LineStatus::{self, *},
    ListOptions, Pace, Tz, format_amount,
};

pub fn id(text: &str) -> IdempotencyKey {
    text.parse().unwrap()
}

/// A file of Bob's amounts, each with its reference and its day.
pub fn dated(lines: &[(Amount, &str, &str)]) -> String {
    let row = |(amount, name, day): &(Amount, &str, &str)| {
        format!("{},{},EUR,{name},{name},{day}\n", START.bob.address(), format_amount(*amount, 2))
    };
    format!("payee,amount,asset,ref,id,date\n{}", String::from_iter(lines.iter().map(row)))
}

impl Case {
    pub fn in_zone(self, zone: Tz) -> Self {
        Home::at(self.folder.path()).set_time_zone(zone).unwrap();
        self
    }

    pub fn schedule(&self, wallet: &Wallet, text: &str) -> Result<CheckedFile, Error> {
        let options = FileOptions { schedule: true, ..FileOptions::default() };
        let mut file = self.run(wallet.check_file(text.as_bytes(), options))?;
        self.run(wallet.pay_file(&mut file, Status::Paid, |_, _| {}))
            .map(|()| file)
            .map_err(|stop| stop.error)
    }

    pub fn pay_due(&self, wallet: &Wallet) {
        self.run(wallet.renew_lists()).and(self.run(wallet.pay_due(None, Pace::Now))).unwrap();
    }

    pub fn upcoming(&self, wallet: &Wallet) -> Vec<(Amount, LineStatus)> {
        self.run(wallet.book()).unwrap().upcoming().map(|it| (it.amount, it.status)).collect()
    }
}

#[test]
fn a_line_is_paid_once_when_its_day_begins_in_the_companys_zone_by_whichever_device() {
    let case = Case::new().in_zone(Tz::Asia__Tokyo);
    let text = dated(&[(10, "a", "2027-01-01"), (20, "b", "2027-01-03"), (30, "c", "2027-01-09")]);
    for device in ["first", "first", "second"] {
        case.schedule(&case.device(device), &text).unwrap();
    }
    assert_eq!(case.run(case.device("first").book()).unwrap().lists.len(), 1);
    case.wait(DAY + 14 * 60 * MINUTE);
    case.pay_due(&case.device("first"));
    assert_eq!(case.paid(), [10]);

    case.wait(60 * MINUTE);
    assert_eq!(case.upcoming(&case.device("restored")), [(20, Due), (30, Scheduled)]);
    let devices = ["first", "second"].map(|name| case.device(name));
    case.run(futures::future::join_all(devices.iter().map(|it| it.pay_due(None, Pace::Now))));
    case.pay_due(&case.device("restored"));
    assert_eq!((case.paid(), case.upcoming(&devices[0])), (vec![10, 20], vec![(30, Scheduled)]));
}

#[test]
fn another_file_is_asked_about_what_is_scheduled_and_cannot_move_its_day() {
    let (case, scheduled) = (Case::new().in_zone(Tz::UTC), dated(&[(20, "b", "2027-01-03")]));
    let wallet = case.device("first");
    case.schedule(&wallet, &scheduled).unwrap();
    let refusal = |text: String| case.schedule(&wallet, &text).unwrap_err().to_string();
    assert!(
        refusal(scheduled.replace("01-03", "01-01")).contains("list-1 has the ID \"b\" already")
    );
    assert!(refusal(scheduled.replace("b,b", "b,other")).contains("was put in list-1"));
    assert!(refusal(dated(&[(9, "far", "2028-01-05")])).contains("more than a year ahead"));
    assert!(matches!(case.run(wallet.cancel_payment("b")), Err(Error::StillListed(..))));
    assert_eq!(case.paid(), [0; 0]);
}

#[test]
fn a_line_that_cannot_be_paid_says_why_holds_up_no_other_and_is_missed_after_two_weeks() {
    let case = Case::new().in_zone(Tz::UTC);
    let wallet = case.device("first");
    case.schedule(&wallet, &dated(&[(FUNDS, "large", "2027-01-02"), (5, "small", "2027-01-02")]))
        .unwrap();
    let forecast = case.run(wallet.forecasts()).unwrap().remove(0);
    let short = forecast.runs_out().map(|it| (it.day.to_string(), it.short));
    assert_eq!(short, Some(("2027-01-02".into(), FUNDS / 2 + 5)));

    case.wait(DAY + 61 * MINUTE);
    assert_eq!(case.run(wallet.book()).unwrap().problems, 2);
    case.pay_due(&wallet);
    let problem =
        || case.run(wallet.book()).unwrap().upcoming().next().unwrap().problem.clone().unwrap();
    assert_eq!((case.paid(), case.upcoming(&wallet)), (vec![5], vec![(FUNDS, Late)]));
    assert!(problem().contains("does not cover it"), "{}", problem());

    // Long after the chain has forgotten the list.
    case.wait(50 * DAY);
    case.wait(31 * DAY);
    assert_eq!(case.upcoming(&wallet), [(FUNDS, Missed)]);
    let change = Change { amount: Some("0.40".parse().unwrap()), ..Change::default() };
    case.run(wallet.change_line(&id("large"), &change)).unwrap();
    case.pay_due(&wallet);
    assert_eq!((case.paid(), case.upcoming(&wallet)), (vec![5, 40], vec![]));
}

#[test]
fn a_cancellation_and_a_change_hold_on_a_device_that_never_heard_of_them() {
    let case = Case::new().in_zone(Tz::UTC);
    let [first, second] = ["first", "second"].map(|name| case.device(name));
    let lines = [(10, "a", "2027-01-02"), (20, "b", "2027-01-02"), (30, "c", "2027-01-02")];
    case.schedule(&first, &dated(&lines)).unwrap();
    assert_eq!(case.upcoming(&second).len(), 3);
    assert_eq!(case.run(first.cancel_lines(&[id("a")])).unwrap()[0].status, Cancelled);
    let change = Change {
        amount: Some("0.21".parse().unwrap()),
        day: "2027-02-20".parse().ok(),
        ..Change::default()
    };
    for _ in 0..2 {
        assert_eq!(case.run(first.change_line(&id("b"), &change)).unwrap().list.0, 2);
    }
    case.wait(DAY);
    case.pay_due(&second);
    assert_eq!(case.run(first.cancel_lines(&[id("c")])).unwrap()[0].status, Paid);
    assert!(case.run(first.change_line(&id("c"), &change)).is_err());
    case.wait(49 * DAY);
    case.pay_due(&second);
    assert_eq!(case.paid(), [30, 21]);
}

#[test]
fn a_line_that_was_changed_and_paid_is_not_called_cancelled_by_a_device_that_saw_neither() {
    let case = Case::new().in_zone(Tz::UTC);
    let [first, second] = ["first", "second"].map(|name| case.device(name));
    case.schedule(&first, &dated(&[(10, "a", "2027-01-02")])).unwrap();
    let change = Change { amount: Some("0.11".parse().unwrap()), ..Change::default() };
    case.run(second.change_line(&id("a"), &change)).unwrap();
    case.wait(DAY);
    case.pay_due(&second);
    assert_eq!(case.run(first.cancel_lines(&[id("a")])).unwrap()[0].status, Superseded);
}

#[test]
fn running_a_file_again_asks_before_it_brings_back_a_cancelled_line() {
    let case = Case::new().in_zone(Tz::UTC);
    let (wallet, text) =
        (case.device("first"), dated(&[(10, "a", "2027-01-02"), (20, "b", "2027-01-02")]));
    case.schedule(&wallet, &text).unwrap();
    case.run(wallet.cancel_lines(&[id("a")])).unwrap();
    let decision = |options: FileOptions<'_>| {
        let options = FileOptions { schedule: true, ..options };
        case.run(wallet.check_file(text.as_bytes(), options)).unwrap().payments[0].decision
    };
    // Before its day, and on it.
    for wait in [MINUTE, DAY] {
        case.wait(wait);
        assert!(case.schedule(&wallet, &text).is_err());
        assert_eq!(decision(FileOptions::default()), Decision::Undecided);
        assert_eq!(decision(FileOptions { rest: true, ..<_>::default() }), Decision::LeaveOut);
        assert_eq!(decision(FileOptions { pay: &["2".into()], ..<_>::default() }), Decision::Pay);
    }
    case.pay_due(&wallet);
    assert_eq!(case.paid(), [20]);
}

#[test]
fn a_change_approves_nothing_that_only_a_token_has_prepared() {
    let case = Case::new().in_zone(Tz::UTC);
    let (wallet, text) = (case.device("first"), dated(&[(10, "a", "2027-01-02")]));
    let list = ListOptions { leaves_approval: true, ..ListOptions::default() };
    let options = FileOptions { schedule: true, list: Some(&list), ..FileOptions::default() };
    let mut file = case.run(wallet.check_file(text.as_bytes(), options)).unwrap();
    assert!(case.run(wallet.pay_file(&mut file, Status::Paid, |_, _| {})).is_err());
    let change = Change { amount: Some("0.11".parse().unwrap()), ..Change::default() };
    assert_eq!(case.run(wallet.change_line(&id("a"), &change)).unwrap().status, Waiting);
}

#[test]
fn a_line_that_was_changed_and_paid_is_not_reported_as_rejected() {
    let case = Case::new().in_zone(Tz::UTC);
    let (wallet, text) = (case.device("first"), dated(&[(10, "a", "2027-01-02")]));
    case.schedule(&wallet, &text).unwrap();
    let change = Change { amount: Some("0.11".parse().unwrap()), ..Change::default() };
    case.run(wallet.change_line(&id("a"), &change)).unwrap();
    case.wait(DAY);
    case.pay_due(&wallet);
    case.wait(DAY);
    let file = case.run(wallet.check_file(text.as_bytes(), FileOptions::default())).unwrap();
    let report = file.status_report(&Default::default(), None).unwrap();
    assert!(report.contains("<TxSts>PDNG") && !report.contains("RJCT"), "{report}");
}

#[test]
fn a_scheduled_line_goes_through_its_circle_whole_and_leaves_out_a_frozen_member() {
    for frozen in [None, Some(1), Some(2)] {
        let case = Case::of_banks([100, 0, 0]).in_zone(Tz::UTC);
        let text = format!("payee,amount,asset,date\n{},0.30,CHF,2027-01-02\n", address(1));
        case.schedule(&case.bank(0), &text).unwrap();
        if let Some(bank) = frozen {
            case.run(case.issuer().set_freeze(&BANKS.asset, address(bank), None, Some(true)))
                .unwrap();
        }
        case.wait(DAY);
        case.pay_due(&case.bank(0));
        if frozen == Some(1) {
            assert_eq!(
                (case.upcoming(&case.bank(0)), case.balances()),
                (vec![(30, Missed)], [100, 0, 0])
            );
            let book = case.run(case.bank(0).book()).unwrap();
            assert!(matches!(book.lists[0].check_is_paid_up(), Err(Error::Missed(..))));
            continue;
        }
        let restored = case.wallet("restored", &BANKS.keys[0]);
        assert_eq!((case.books(&restored), case.balances()), (vec![-30], [70, 30, 0]));
        let paid = case.run(restored.history(&BANKS.asset)).unwrap().entries.remove(0);
        assert_eq!(paid.circle(), Some(CIRCLE));
        assert_eq!(case.books(&case.bank(2)), [0; 0]);
    }
}

#[test]
fn a_member_whose_keys_are_unsigned_holds_up_only_the_lines_to_itself() {
    let case = Case::of_banks([100, 0, 0]).in_zone(Tz::UTC);
    let line = |bank, amount| format!("{},{amount},CHF,2027-01-02\n", address(bank));
    let text = format!("payee,amount,asset,date\n{}{}", line(1, "0.30"), line(2, "0.20"));
    case.schedule(&case.bank(0), &text).unwrap();
    case.tamper(|| {
        let member = sp_runtime::AccountId32::from(address(2).0);
        KeySets::<Runtime>::mutate(member, 0, |it| it.as_mut().unwrap().endorsement[0] ^= 1);
    });
    case.wait(DAY);
    case.pay_due(&case.bank(0));
    assert_eq!(case.upcoming(&case.bank(0)), [(20, Late)]);
    assert_eq!(case.books(&case.bank(1)), [30]);
}
