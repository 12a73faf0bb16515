//! Fixed histories with their right outcomes, for what takes months or a pruned node to show.

mod approvals;
mod banks;
mod bundles;
mod cancelling;
mod circles;
mod clearing;
mod compliance;
mod onlooker;
mod scheduled;
mod standing_orders;

use crate::{
    link::{Link, Shared},
    setup::{FUNDS, START, complete, scratch},
};
use frame_support::traits::GetCallMetadata;
use std::time::Duration;
use tacit_protocol::Amount;
use tacit_wallet::{
    Action, Cause, CheckedFile, Error, FileOptions, Home, IdOrigin, Keys, Memo, Order, Reason,
    SendOptions, Sent, Status, Wallet,
};
use tempfile::TempDir;

const MINUTE: u64 = 60 * 1000;
const DAY: u64 = 24 * 60 * MINUTE;

/// A network without faults, and Alice's devices.
struct Case {
    network: Shared,
    folder: TempDir,
}

fn order(id: &str, payee: &Keys, amount: Amount) -> Order {
    let action = Action::Pay { payee: payee.address(), memo: Memo::default() };
    Order { id: id.parse().unwrap(), asset: START.asset.clone(), amount, action }
}

fn again(name: &str) -> FileOptions<'_> {
    FileOptions { again: Some(name), ..FileOptions::default() }
}

impl Case {
    fn new() -> Self {
        Self { network: Shared::new(START.network.clone()), folder: scratch() }
    }

    fn open(&self, name: &str, keys: &Keys, agent: Option<&Keys>, link: Link) -> Wallet {
        let home = Home::at(self.folder.path());
        let wallet = Wallet::open_in(&home, name, keys.clone(), agent.cloned(), link.environment());
        wallet.unwrap().with_timeout(Duration::from_secs(10))
    }

    fn device(&self, name: &str) -> Wallet {
        self.open(name, &START.alice, None, Link::to(&self.network))
    }

    fn on_pruned_node(&self, name: &str) -> Wallet {
        self.open(name, &START.alice, None, Link { is_pruned: true, ..Link::to(&self.network) })
    }

    fn wait(&self, millis: u64) {
        self.network.lock().jump(millis);
    }

    /// What Alice has paid since the start.
    fn paid(&self) -> Vec<Amount> {
        let mut network = self.network.lock();
        network.quiesce();
        network.paid().filter(|amount| *amount != FUNDS / 2).collect()
    }

    fn send(&self, wallet: &Wallet, order: &Order, id_origin: IdOrigin) -> Result<Sent, Error> {
        complete(
            &self.network,
            wallet.send_with(
                order,
                Status::Settled,
                SendOptions { id_origin, ..SendOptions::default() },
            ),
        )
    }

    fn pay(&self, wallet: &Wallet, id: &str, amount: Amount) -> Result<Sent, Error> {
        self.send(wallet, &order(id, &START.bob, amount), IdOrigin::Given)
    }

    /// Bob pays Alice 50, and waits `until` the payment has that status.
    fn receive(&self, until: Status) {
        let bob = self.open("bob", &START.bob, None, Link::to(&self.network));
        complete(&self.network, bob.send(&order("in", &START.alice, 50), until)).unwrap();
    }

    /// Alice pays `amount`. Returns the outcome, and the calls that blocks took in meanwhile.
    fn calls_to_pay(&self, amount: Amount) -> (Result<Status, Cause>, Vec<&'static str>) {
        let first = self.network.lock().chain.len();
        let wallet = self.device("first").with_timeout(Duration::from_secs(30));
        let outcome =
            complete(&self.network, wallet.send(&order("out", &START.bob, amount), Status::Paid));
        let mut network = self.network.lock();
        network.drain();
        let calls = network.chain[first..].iter().flat_map(|head| &head.body[1..]);
        let names = calls.map(|it| it.function.get_call_metadata().function_name).collect();
        (outcome.map(|entry| entry.status).map_err(|error| error.cause()), names)
    }

    /// Checks a list of Bob's amounts in cents, each with its reference.
    fn check(
        &self,
        wallet: &Wallet,
        lines: &[(Amount, &str)],
        options: FileOptions<'_>,
    ) -> CheckedFile {
        let rows = lines.iter().map(|(cents, reference)| {
            format!("{},0.{cents},EUR,{reference}\n", START.bob.address())
        });
        let text = format!("payee,amount,asset,ref\n{}", String::from_iter(rows));
        complete(&self.network, wallet.check_file(text.as_bytes(), options)).unwrap()
    }

    /// Returns the file as it is afterwards, or else why it was not paid.
    fn pay_list(
        &self,
        wallet: &Wallet,
        lines: &[(Amount, &str)],
        options: FileOptions<'_>,
    ) -> Result<CheckedFile, String> {
        let mut file = self.check(wallet, lines, options);
        let outcome =
            complete(&self.network, wallet.pay_file(&mut file, Status::Settled, |_, _| {}));
        outcome.map(|()| file).map_err(|stop| stop.error.to_string())
    }

    /// Pays the first line of a list, and dies.
    fn begin_list(&self, name: &str, lines: &[(Amount, &str)], options: FileOptions<'_>) {
        let wallet = self.device(name);
        let mut file = self.check(&wallet, lines, options);
        file.payments.truncate(1);
        complete(&self.network, wallet.pay_file(&mut file, Status::Settled, |_, _| {})).unwrap();
    }

    /// Alice's device `name`, with a node that takes calls and loses them.
    fn losing(&self, name: &str, agent: Option<&Keys>) -> Wallet {
        self.open(name, &START.alice, agent, Link { drops_calls: true, ..Link::to(&self.network) })
    }

    /// Leaves a payment in the journal of the device `name`, with no node that has it.
    fn lose(&self, name: &str, order: &Order) {
        let error = self.send(&self.losing(name, None), order, IdOrigin::Random).unwrap_err();
        assert_eq!(error.cause(), Cause::Unknown);
    }
}

#[test]
fn the_same_list_is_a_retry_for_an_hour_on_any_device_and_a_question_after() {
    let (case, list) = (Case::new(), [(10, ""), (20, "")]);
    case.pay_list(&case.device("first"), &list, FileOptions::default()).unwrap();
    case.wait(55 * MINUTE);
    for name in ["first", "second"] {
        let retry =
            case.pay_list(&case.device(name), &[list[1], list[0]], FileOptions::default()).unwrap();
        assert!(retry.is_retry() && retry.payments.iter().all(|line| line.paid_before.is_some()));
    }
    for later in [10 * MINUTE, 31 * DAY] {
        case.wait(later);
        for name in ["first", "second"] {
            let file = case.check(&case.device(name), &list, FileOptions::default());
            assert!(
                file.questions().len() == 2
                    && file.payments.iter().all(|line| line.status == Status::Unsent)
            );
        }
    }
    assert_eq!(case.paid(), [10, 20]);

    case.pay_list(&case.device("first"), &list, again("February")).unwrap();
    let unnamed = case.pay_list(&case.device("second"), &list, FileOptions::default()).unwrap();
    assert_eq!(unnamed.run_name(), Some("february"));
    case.wait(95 * DAY);
    assert!(case.pay_list(&case.device("third"), &list, again("february")).unwrap().is_retry());
    assert_eq!(case.paid(), [10, 20, 10, 20]);
}

#[test]
fn a_name_does_not_answer_for_its_own_payments_or_for_later_ones() {
    let (case, rest) = (Case::new(), FileOptions { rest: true, ..again("may") });
    let wallet = case.device("first");
    case.pay_list(&wallet, &[(28, "PAY-1")], again("may")).unwrap();
    case.pay(&wallet, "by-hand", 30).unwrap();
    let mended = [(29, "PAY-1"), (30, "PAY-2"), (40, "PAY-3")];
    let reasons = case
        .check(&wallet, &mended, again("may"))
        .payments
        .into_iter()
        .map(|it| it.doubts.first().map(|it| it.reason));
    assert_eq!(Vec::from_iter(reasons), [Some(Reason::Reference), Some(Reason::Amount), None]);
    assert!(case.pay_list(&wallet, &mended, again("may")).is_err());
    case.pay_list(&wallet, &mended, rest).unwrap();
    case.pay_list(&wallet, &mended, again("may")).unwrap();
    assert_eq!(case.paid(), [28, 30, 40]);
}

#[test]
fn a_new_name_beside_rest_pays_only_the_rest_on_any_device() {
    let (case, rest) = (Case::new(), FileOptions { rest: true, ..again("may") });
    case.pay(&case.device("first"), "by-hand", 10).unwrap();
    for name in ["first", "second"] {
        case.pay_list(&case.device(name), &[(10, "A"), (20, "B")], rest).unwrap();
    }
    assert_eq!(case.paid(), [10, 20]);
}

#[test]
fn last_months_payment_does_not_stand_in_for_one_that_this_months_run_lacks() {
    let (case, list) = (Case::new(), [(10, "A"), (20, "B")]);
    let rest = FileOptions { rest: true, ..FileOptions::default() };
    case.pay_list(&case.device("first"), &list, FileOptions::default()).unwrap();
    case.wait(31 * DAY);
    case.begin_list("first", &list, again("february"));
    case.wait(2 * 60 * MINUTE);
    let file = case.pay_list(&case.device("second"), &list, rest).unwrap();
    assert!(file.payments.iter().map(|it| it.paid_before.is_some()).eq([true, false]));
    assert!(file.payments[0].doubts[0].message.contains("in the run \"february\""));
    assert!(file.warnings.iter().any(|it| it.message.contains("sent 1 of its 2 payments")));
    case.pay_list(&case.device("second"), &list, again("february")).unwrap();
    assert_eq!(case.paid(), [10, 20, 10, 20]);

    case.wait(31 * DAY);
    case.begin_list("first", &list, again("march"));
    case.pay_list(&case.device("third"), &list, FileOptions::default()).unwrap();
    assert_eq!(case.paid(), [10, 20, 10, 20, 10, 20]);
}

#[test]
fn the_rest_of_a_mended_list_includes_the_line_that_was_on_its_way() {
    let (case, rest) = (Case::new(), FileOptions { rest: true, ..FileOptions::default() });
    let losing = case.losing("first", None);
    case.pay_list(&losing, &[(10, "A")], FileOptions::default()).unwrap_err();
    case.pay_list(&case.device("first"), &[(10, "A"), (20, "B")], rest).unwrap();
    assert_eq!(case.paid(), [10, 20]);
}

#[test]
fn a_payment_in_doubt_holds_up_its_like_whoever_signs() {
    let case = Case::new();
    let delegate = case.losing("first", Some(&START.carol));
    case.send(&delegate, &order("lost", &START.bob, 10), IdOrigin::Random).unwrap_err();
    let owner = case.device("first");
    let outcome = case.send(&owner, &order("entered-again", &START.bob, 10), IdOrigin::Random);
    assert!(matches!(outcome, Err(Error::Unresolved(id)) if id == "lost"));
    assert!(case.check(&owner, &[(10, "A")], FileOptions::default()).asks(|_| true));
    let error = complete(&case.network, owner.cancel_payment("lost")).unwrap_err();
    assert_eq!(error.cause(), Cause::Unknown);
}

#[test]
fn a_payment_that_is_made_after_the_check_stops_the_line_that_resembles_it() {
    let case = Case::new();
    let wallet = case.device("first");
    let mut file = case.check(&wallet, &[(10, "A"), (20, "B"), (30, "C")], FileOptions::default());
    case.pay(&case.device("second"), "by-hand", 20).unwrap();
    let stop = complete(&case.network, wallet.pay_file(&mut file, Status::Settled, |_, _| {}))
        .unwrap_err();
    assert_eq!((stop.position, case.paid()), (Some(1), vec![20, 10]));
}

#[test]
fn a_check_does_not_answer_for_a_later_time_that_the_wallet_cannot_see() {
    let (case, list) = (Case::new(), [(10, "A")]);
    let wallet = case.on_pruned_node("first");
    let mut file = case.check(&wallet, &list, FileOptions::default());
    case.pay_list(&case.device("second"), &list, FileOptions::default()).unwrap();
    case.wait(95 * DAY);
    let outcome = complete(&case.network, wallet.pay_file(&mut file, Status::Settled, |_, _| {}));
    assert!(outcome.unwrap_err().error.to_string().contains("must be checked again"));
    assert_eq!(case.paid(), [10]);
}

#[test]
fn a_restored_wallet_on_a_pruned_node_pays_nothing_until_its_user_decides() {
    let (case, list) = (Case::new(), [(10, "A")]);
    case.pay_list(&case.device("first"), &list, again("january")).unwrap();
    case.pay(&case.device("first"), "rent", 50).unwrap();
    case.wait(10 * DAY);
    let error = case.pay(&case.on_pruned_node("second"), "rent", 55).unwrap_err();
    assert!(
        error.to_string().contains("was used, and its amount cannot be checked here"),
        "{error}"
    );
    case.wait(30 * DAY);
    // It has noted which IDs it could not read, so it can still tell a new one.
    assert!(matches!(
        case.pay(&case.on_pruned_node("second"), "rent", 50),
        Err(Error::Unchecked(_))
    ));
    case.pay(&case.on_pruned_node("second"), "new", 60).unwrap();

    let restored = case.on_pruned_node("third");
    for options in [
        FileOptions::default(),
        FileOptions { rest: true, ..FileOptions::default() },
        again("january"),
    ] {
        assert!(case.pay_list(&restored, &list, options).unwrap_err().contains("cannot tell"));
    }
    assert!(matches!(case.pay(&restored, "rent", 50), Err(Error::CannotTell(_))));
    case.pay_list(
        &restored,
        &[(70, "B")],
        FileOptions { assume_new: true, ..FileOptions::default() },
    )
    .unwrap();
    assert!(case.pay(&case.device("third"), "rent", 50).unwrap().is_repeat);
    assert_eq!(case.paid(), [10, 50, 60, 70]);
}

#[test]
fn a_wallet_that_has_missed_only_money_coming_in_can_still_tell() {
    let case = Case::new();
    case.pay(&case.on_pruned_node("first"), "january", 10).unwrap();
    let bob = case.open("bob", &START.bob, None, Link::to(&case.network));
    case.send(&bob, &order("in", &START.alice, 5), IdOrigin::Given).unwrap();
    case.wait(40 * DAY);
    case.pay(&case.on_pruned_node("first"), "february", 10).unwrap();
    case.pay_list(&case.on_pruned_node("first"), &[(20, "")], FileOptions::default()).unwrap();
    assert_eq!(case.paid(), [10, 10, 20]);
}

#[test]
fn an_id_is_paid_once_whoever_signs_across_rekeys_and_months() {
    let case = Case::new();
    let (owner, link) = (case.device("first"), || Link::to(&case.network));
    case.pay(&case.open("old-copy", &START.copy, Some(&START.carol), link()), "rent", 40).unwrap();
    assert!(case.pay(&owner, "rent", 40).unwrap().is_repeat);
    complete(&case.network, owner.rekey()).unwrap();
    case.pay(&owner, "later", 50).unwrap();
    case.wait(95 * DAY);
    let copy = complete(&case.network, owner.viewing_keys()).unwrap();
    for wallet in [case.device("second"), case.open("new-copy", &copy, Some(&START.carol), link())]
    {
        assert!(
            case.pay(&wallet, "rent", 40).unwrap().is_repeat
                && case.pay(&wallet, "later", 50).unwrap().is_repeat
        );
        assert!(matches!(case.pay(&wallet, "rent", 41), Err(Error::IdConflict(_))));
    }
    assert_eq!(case.paid(), [40, 50]);
}

#[test]
fn a_payment_in_doubt_holds_up_its_like_and_is_sent_by_no_other() {
    let (case, lost) = (Case::new(), order("lost", &START.bob, 10));
    case.lose("first", &lost);
    let wallet = case.device("first");
    let entered_again = order("entered-again", &START.bob, 10);
    assert!(
        matches!(case.send(&wallet, &entered_again, IdOrigin::Random), Err(Error::Unresolved(id)) if id == "lost")
    );
    assert_eq!(
        complete(&case.network, wallet.cancel_payment("lost")).unwrap().0.status,
        Status::Failed
    );
    assert!(matches!(case.send(&wallet, &lost, IdOrigin::Random), Err(Error::Cancelled)));
    case.send(&wallet, &entered_again, IdOrigin::Random).unwrap();

    case.lose("first", &order("dropped", &START.bob, 20));
    case.pay(&wallet, "other", 30).unwrap();
    assert_eq!(
        complete(&case.network, wallet.payment("dropped")).unwrap().0.status,
        Status::Failed
    );
    assert_eq!(case.paid(), [10, 30]);
}

#[test]
fn payments_that_differ_only_in_amount_send_the_same_calls() {
    let calls = |until, amount| {
        let case = Case::new();
        case.receive(until);
        case.calls_to_pay(amount)
    };
    // Alice's allowance is half of her funds.
    for amount in [10, FUNDS / 2 + 50] {
        let paid = Ok(Status::Paid);
        assert_eq!(calls(Status::Settled, amount), (paid, vec!["refresh", "transfer"]));
        assert_eq!(calls(Status::Paid, amount), (paid, vec!["seal", "refresh", "transfer"]));
    }
    assert_eq!(calls(Status::Paid, FUNDS / 2 + 51), (Err(Cause::Refused), vec![]));
}

#[test]
fn without_executors_the_allowance_still_pays_and_a_larger_amount_waits() {
    let calls = |amount| {
        let case = Case::new();
        case.network.lock().has_executor = false;
        case.receive(Status::Paid);
        case.calls_to_pay(amount)
    };
    assert_eq!(calls(10), (Ok(Status::Paid), vec!["seal", "transfer"]));
    assert_eq!(calls(FUNDS / 2 + 50), (Err(Cause::Unknown), vec!["seal"]));
}

#[test]
fn a_look_at_the_chain_costs_no_more_requests_for_more_unsettled_payments() {
    let case = Case::new();
    case.network.lock().has_executor = false;
    let wallet = case.device("first");
    let look = || {
        let before = case.network.lock().requests;
        complete(&case.network, wallet.catch_up(&[])).unwrap();
        case.network.lock().requests - before
    };
    let [few, many] = [0..20, 20..100].map(|numbers| {
        let orders = Vec::from_iter(numbers.map(|it| order(&format!("id-{it}"), &START.bob, 1)));
        complete(&case.network, wallet.send_all(&orders, Status::Paid, |_, _| {})).unwrap();
        look();
        look()
    });
    assert_eq!(few, many);

    case.network.lock().has_executor = true;
    case.wait(MINUTE);
    let history = complete(&case.network, wallet.history(&START.asset)).unwrap();
    assert!(history.entries.iter().all(|entry| entry.status == Status::Settled));
}
