//! A cancellation that comes after an order has begun, and before anything of it is sent.

use super::*;
use futures::FutureExt;

impl Case {
    /// Cancels `id` once `work` first waits, and then lets that finish.
    fn overtake<T>(&self, wallet: &Wallet, id: &str, work: impl Future<Output = T>) -> T {
        let mut work = work.boxed_local();
        assert!((&mut work).now_or_never().is_none());
        assert!(matches!(self.run(wallet.cancel_payment(id)), Err(Error::NeverSent(_))));
        self.run(work)
    }
}

#[test]
fn an_order_stops_whoever_signs_it() {
    let (case, rent) = (Case::new(), order("rent", &START.bob, 10));
    let delegate = case.open("copy", &START.copy, Some(&START.carol), Link::to(&case.network));
    for wallet in [&case.device("first"), &delegate] {
        let outcome = case.overtake(wallet, "rent", wallet.send(&rent, Status::Paid));
        assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
    }
    assert_eq!(case.paid(), [0; 0]);
    case.pay(&delegate, "rent", 10).unwrap();
    assert_eq!(case.paid(), [10]);
}

#[test]
fn a_joint_accounts_order_makes_no_list() {
    let ((case, [owner, ..]), rent) = (Case::of_vault(), order("rent", &START.bob, 10));
    let outcome = case.overtake(&owner, "rent", owner.send(&rent, Status::Paid));
    assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
    assert!(case.run(owner.book()).unwrap().lists.is_empty());
}

#[test]
fn a_files_line_stops_while_the_file_is_checked() {
    let case = Case::new();
    let wallet = case.device("first");
    let text = format!("payee,amount,asset,id\n{},0.10,EUR,rent\n", START.bob.address());
    let check = wallet.check_file(text.as_bytes(), FileOptions::default());
    let mut file = case.overtake(&wallet, "rent", check).unwrap();
    let stop = case.run(wallet.pay_file(&mut file, Status::Paid, |_, _| ())).unwrap_err();
    assert!(matches!(stop.error, Error::Cancelled), "{}", stop.error);
    assert_eq!(case.paid(), [0; 0]);
}
