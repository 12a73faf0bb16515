//! A joint account's lists, with an owner who does its worst.

use super::{
    scheduled::{dated, id},
    *,
};
use crate::vault::{VAULT, approve_proposal, owners};
use pallet_confidential_balances::{Holdings, ListParts, Lists, NoteAuthors};
use sp_runtime::AccountId32;
use tacit_protocol::Mandate;
use tacit_runtime::Runtime;
use tacit_wallet::{LineStatus, ListName, ListStatus, Phrase, Tz};

const FIRST: ListName = ListName(1);

fn vault() -> AccountId32 {
    VAULT.keys.address().0.into()
}

impl Case {
    /// The vault's network, and its owners' wallets.
    pub fn of_vault() -> (Self, [Wallet; 3]) {
        let case = Self { network: Shared::new(VAULT.network.clone()), folder: scratch() }
            .in_zone(Tz::UTC);
        let open = |at: usize| {
            case.open(
                &format!("vault-{at}"),
                &VAULT.keys,
                Some(owners()[at]),
                Link::to(&case.network),
            )
        };
        let wallets = [0, 1, 2].map(open);
        (case, wallets)
    }

    fn prepare(&self, wallet: &Wallet, text: &str) -> ListName {
        match self.schedule(wallet, text) {
            Err(Error::AwaitsApproval(name, _)) => name,
            outcome => panic!("{:?}", outcome.err()),
        }
    }

    pub fn approve(&self, wallets: &[Wallet], name: ListName) {
        wallets.iter().for_each(|it| self.run(it.approve_list(name, false)).unwrap());
    }

    /// Changes the state as a call that no honest wallet makes would have.
    pub fn tamper(&self, change: impl FnOnce()) {
        let mut network = self.network.lock();
        let root = network.best().root;
        network.chain.last_mut().unwrap().root = network.states.change(root, change).1;
        network.drain();
    }
}

#[test]
fn a_clerk_prepares_a_file_two_owners_approve_it_once_and_it_is_paid_with_no_other_round() {
    let (case, owners) = Case::of_vault();
    let keys = Keys::new(&Phrase::generate());
    case.run(async {
        case.wallet("clerk", &keys).register().await.unwrap();
        approve_proposal(
            owners[0].set_delegate(keys.address(), Some(Mandate::Upkeep)).await,
            &owners,
        )
        .await;
    });
    let copy = case.run(owners[0].viewing_keys()).unwrap();
    let clerk = case.open("copy", &copy, Some(&keys), Link::to(&case.network));
    let names = Vec::from_iter((1..=60).map(|it| format!("pay-{it}")));
    let text =
        dated(&Vec::from_iter((1..).zip(&names).map(|(amount, name)| (amount, &**name, ""))));
    assert_eq!([case.prepare(&clerk, &text), case.prepare(&clerk, &text)], [FIRST; 2]);
    assert!(matches!(case.run(clerk.approve_list(FIRST, false)), Err(Error::NotOwner)));

    let review = case.run(owners[1].review_list(FIRST)).unwrap();
    assert!(review.lines.iter().map(|it| it.line.amount).eq(1..=60));
    assert!(review.lines.iter().all(|it| it.last_paid.is_none()) && review.question().is_none());
    assert!(
        !review.list.lines.is_sorted_by_key(|it| it.amount),
        "nodes could tell the file's order"
    );
    case.approve(&owners[..1], FIRST);
    case.pay_due(&owners[0]);
    assert_eq!(case.paid(), [0; 0]);
    case.approve(&owners[1..2], FIRST);
    assert!(matches!(case.schedule(&clerk, &text), Err(Error::LeftToSenders(FIRST))));
    case.pay_due(&owners[1]);
    let mut paid = case.paid();
    paid.sort();
    assert!(paid.into_iter().eq(1..=60));
    assert!(
        case.schedule(&clerk, &text).unwrap().payments.iter().all(|it| it.paid_before.is_some())
    );

    // The record outlasts the chain's.
    case.run(owners[0].book()).unwrap();
    case.wait(31 * DAY);
    case.wait(100 * DAY);
    let list = case.run(owners[0].all_lists()).unwrap().remove(0);
    assert_eq!((list.status, list.stored.preparer), (ListStatus::Finished, keys.address()));
    assert!(list.stored.approvers().copied().eq([START.alice.address(), START.bob.address()]));
    assert!(list.lines.iter().all(|it| it.status == LineStatus::Paid));
}

#[test]
fn a_single_payment_is_a_list_and_the_next_one_shows_what_is_new_and_what_it_may_repeat() {
    let (case, owners) = Case::of_vault();
    assert!(matches!(case.pay(&owners[0], "one", 30), Err(Error::AwaitsApproval(FIRST, _))));
    assert!(matches!(case.pay(&owners[0], "one", 31), Err(Error::ListedOtherwise(..))));
    case.approve(&owners[1..], FIRST);
    assert!(matches!(case.pay(&owners[0], "one", 30), Err(Error::LeftToSenders(FIRST))));
    let repeats = [1, 0].map(|at| case.pay(&owners[at], "one", 30).unwrap().is_repeat);
    assert_eq!((repeats, case.paid()), ([false, true], vec![30]));

    let Err(Error::AwaitsApproval(name, _)) = case.pay(&owners[0], "two", 30) else { panic!() };
    let line = case.run(owners[2].review_list(name)).unwrap().lines[0].clone();
    assert_eq!((line.last_paid, line.doubts.len()), (Some(30), 1));
    assert!(matches!(case.run(owners[2].approve_list(name, false)), Err(Error::DoubtfulList(..))));
    case.run(owners[2].approve_list(name, true)).unwrap();
}

#[test]
fn no_owner_approves_a_list_that_would_pay_other_lines_or_a_line_again() {
    let text = dated(&[(30, "a", "2027-03-01")]);
    let tamperings: [(fn(), &str); 4] = [
        (
            || Lists::<Runtime>::mutate(vault(), 1, |it| it.as_mut().unwrap().terms.root[0] ^= 1),
            "other lines than it shows",
        ),
        (
            || Lists::<Runtime>::mutate(vault(), 1, |it| it.as_mut().unwrap().terms.expiry += 1),
            "other lines than it shows",
        ),
        (
            || Lists::<Runtime>::mutate(vault(), 1, |it| it.as_mut().unwrap().terms.lines += 1),
            "cannot be read",
        ),
        (|| ListParts::<Runtime>::mutate_extant((1, 0), |it| it[40] ^= 1), "cannot be read"),
    ];
    for (tamper, fault) in tamperings {
        let (case, owners) = Case::of_vault();
        case.prepare(&owners[0], &text);
        case.tamper(tamper);
        let refusal = case.run(owners[1].approve_list(FIRST, true)).unwrap_err().to_string();
        assert!(refusal.contains(fault), "{refusal}");
    }

    // Alice hides the first list from her own wallet, to prepare its line for a day when its ID is forgotten.
    let (case, owners) = Case::of_vault();
    case.prepare(&owners[2], &text.replace("03-01", "01-02"));
    case.approve(&owners[1..], FIRST);
    let mut hidden = None;
    case.tamper(|| hidden = Lists::<Runtime>::take(vault(), 1));
    let twin = case.prepare(&owners[0], &text);
    case.tamper(|| Lists::<Runtime>::set(vault(), 1, hidden));
    let refusal = || case.run(owners[1].approve_list(twin, true)).unwrap_err().to_string();
    assert!(refusal().contains("is in list-1 too"));
    case.wait(DAY);
    case.pay_due(&owners[2]);
    assert!(refusal().contains("was made already"));
}

#[test]
fn a_list_that_is_held_back_until_its_twin_has_an_approval_is_refused_or_questioned() {
    let ((case, owners), text) = (Case::of_vault(), dated(&[(30, "a", "2027-03-01")]));
    case.prepare(&owners[0], &text);
    let set_uploaded = |missing| {
        let set = |it: &mut tacit_protocol::List<_>| it.uploaded = it.terms.bytes - missing;
        case.tamper(|| Lists::<Runtime>::mutate(vault(), 1, |it| set(it.as_mut().unwrap())));
    };
    set_uploaded(1);
    let twin = case.prepare(&owners[1], &text);
    case.approve(&owners[1..2], twin);
    set_uploaded(0);

    let refusal = case.run(owners[1].approve_list(FIRST, true)).unwrap_err().to_string();
    assert!(refusal.contains("is in list-2 too"), "{refusal}");
    let review = case.run(owners[2].review_list(FIRST)).unwrap();
    assert!(review.lines[0].doubts[0].message.starts_with("list-2 has this payment too"));
    assert!(matches!(case.run(owners[2].approve_list(FIRST, false)), Err(Error::DoubtfulList(..))));
    // One owner's copy must not be able to block a list.
    case.run(owners[2].approve_list(FIRST, true)).unwrap();
}

#[test]
fn a_sender_who_spoils_the_note_stops_no_other_and_is_named() {
    let (case, owners) = Case::of_vault();
    case.prepare(&owners[0], &dated(&[(10, "a", ""), (20, "b", "2027-01-02")]));
    case.approve(&owners[..2], FIRST);
    case.pay_due(&owners[0]);
    case.tamper(|| {
        assert!(NoteAuthors::<Runtime>::contains_key(vault(), START.asset.id));
        Holdings::<Runtime>::mutate(START.asset.id, vault(), |it| {
            it.note.as_mut().unwrap().sealed[30] ^= 1
        });
    });
    assert_eq!(case.run(owners[2].balance(&START.asset)).unwrap().total, FUNDS - 10);
    case.wait(DAY);
    case.pay_due(&owners[1]);
    let author = case.run(owners[1].book()).unwrap().spoilt_note.map(|it| it.0);
    assert_eq!((case.paid(), author), (vec![10, 20], Some(START.alice.address())));
}

#[test]
fn a_line_stands_until_enough_owners_cancel_it_and_an_approval_can_be_taken_back() {
    let (case, owners) = Case::of_vault();
    case.prepare(&owners[0], &dated(&[(10, "a", "2027-01-02"), (20, "b", "2027-01-02")]));
    case.approve(&owners[..2], FIRST);
    let cancel = |at: usize| case.run(owners[at].cancel_lines(&[id("a")])).unwrap().remove(0);
    assert_eq!(
        (cancel(2).status, cancel(2).cancelled_by),
        (LineStatus::Scheduled, vec![START.carol.address()])
    );
    assert_eq!(cancel(1).status, LineStatus::Cancelled);

    case.run(owners[1].reject_list(FIRST)).unwrap();
    case.wait(2 * DAY);
    case.pay_due(&owners[0]);
    assert_eq!((case.paid(), case.run(owners[0].book()).unwrap().problems), (vec![], 1));
    case.approve(&owners[2..], FIRST);
    case.pay_due(&owners[2]);
    assert_eq!(case.paid(), [20]);
}
