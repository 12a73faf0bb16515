//! Lists, with an owner who does its worst.

use super::*;
use frame_support::traits::UnfilteredDispatchable;
use sp_runtime::DispatchResult;

const OWNERS: [AccountId32; 3] = [owner(1), owner(2), owner(3)];
const ANN: &AccountId32 = &OWNERS[0];
const BEN: &AccountId32 = &OWNERS[1];
const CAT: &AccountId32 = &OWNERS[2];
const STRANGER: &AccountId32 = &owner(9);
/// When every line of these tests is due, and for how long.
const DUE: u64 = 100_000;
const SPAN: u64 = ID_WINDOW / 2;

const fn owner(byte: u8) -> AccountId32 {
    AccountId32::new([byte; 32])
}

fn send(signer: &AccountId32, call: Call<Test>) -> DispatchResult {
    let outcome = call.dispatch_bypass_filter(RuntimeOrigin::signed(signer.clone()));
    outcome.map(drop).map_err(|failure| failure.error)
}

/// Runs `test` with a funded account that two of three owners control.
fn with_vault(test: impl FnOnce(&mut Party, &mut Party, &mut Party)) {
    with_parties(|vault, bob, bank| {
        fund(bank, vault, 1000);
        let accounts = PerOwner::truncate_from(OWNERS.into());
        JointOwners::<Test>::insert(&vault.account, Signers { threshold: 2, accounts });
        test(vault, bob, bank);
        JointOwners::<Test>::remove(&vault.account);
    });
}

/// A list whose lines are runs of one bundle's slots, and a last line that is never sent.
#[derive(Clone)]
struct Listed {
    account: AccountId32,
    id: ListId,
    bundle: Bundle<AccountId32>,
    proof: Proof,
    leaves: Vec<Leaf>,
    digests: Vec<Hash>,
    tree: ListTree,
}

fn digest(slot: &BundleSlot<AccountId32>) -> Hash {
    slot_digest(&slot.id, &slot.amount_commitment, &slot.memo)
}

impl Listed {
    fn new(vault: &mut Party, lines: &[&[(&Party, Amount)]], last: u64) -> Self {
        let payments = lines.concat().into_iter().map(|(to, amount)| (to.account.clone(), amount));
        let call = vault.bundle_call(EUR, &Vec::from_iter(payments), None);
        let Call::transfer_bundle { bundle, proof } = call else { unreachable!() };
        let (mut slots, mut leaves, mut digests) = (bundle.slots.iter(), Vec::new(), Vec::new());
        for (own, line) in lines.iter().zip(0..) {
            leaves.push(Leaf { line, first: DUE, last, slots: own.len() as u8 });
            let own = slots.by_ref().take(own.len()).map(|it| (&it.recipient, digest(it)));
            digests.push(slots_digest(&Vec::from_iter(own)));
        }
        let nodes = leaves.iter().zip(&digests).map(|(leaf, slots)| leaf.node(EUR, slots));
        let tree = ListTree::new(nodes.chain([[7; 32]]).collect());
        let (account, id) = (vault.account.clone(), ListCount::<Test>::get() + 1);
        Self { account, id, bundle: *bundle, proof, leaves, digests, tree }
    }

    /// Two direct lines, which Ann has prepared and which she and Ben have approved, on their day.
    fn payable(vault: &mut Party, bob: &Party, bank: &Party) -> Self {
        let list = Self::new(vault, &[&[(bob, 30)], &[(bank, 12)]], DUE + SPAN);
        list.pass(list.terms());
        Now::set(DUE);
        list
    }

    fn terms(&self) -> ListTerms<AccountId32> {
        ListTerms {
            root: self.tree.root(),
            lines: self.leaves.len() as u32 + 1,
            content: [0; 32],
            bytes: 3,
            senders: BoundedVec::new(),
            expiry: 30 * APPROVAL_MILLIS,
            replaces: BoundedVec::new(),
        }
    }

    fn prepare(&self, preparer: &AccountId32, terms: ListTerms<AccountId32>) -> DispatchResult {
        send(preparer, Call::prepare_list { account: self.account.clone(), terms: terms.into() })
    }

    fn append(&self, preparer: &AccountId32, number: u32, bytes: u32) -> DispatchResult {
        let part = ListPart::truncate_from(vec![1; bytes as usize]);
        let (account, list) = (self.account.clone(), self.id);
        send(preparer, Call::append_to_list { account, list, number, part })
    }

    fn pass(&self, terms: ListTerms<AccountId32>) {
        assert_ok!(self.prepare(ANN, terms));
        assert_ok!(self.append(ANN, 0, 3));
        assert_ok!(self.approve(ANN));
        assert_ok!(self.approve(BEN));
    }

    fn stored(&self) -> List<AccountId32> {
        Lists::<Test>::get(&self.account, self.id).unwrap()
    }

    fn approve(&self, owner: &AccountId32) -> DispatchResult {
        let (account, terms) = (self.account.clone(), self.stored().terms.digest());
        send(owner, Call::approve_list { account, list: self.id, terms })
    }

    fn reject(&self, owner: &AccountId32) -> DispatchResult {
        send(owner, Call::reject_list { account: self.account.clone(), list: self.id })
    }

    fn strike(&self, owner: &AccountId32, lines: &[u32]) -> DispatchResult {
        let (account, lines) = (self.account.clone(), lines.iter().copied().collect());
        send(owner, Call::strike_lines { account, list: self.id, lines })
    }

    fn wrap(&self, leaves: &[Leaf], call: ListedCall<AccountId32>) -> Call<Test> {
        let (account, leaves) = (self.account.clone(), self.tree.prove(leaves.into()).unwrap());
        Call::send_listed { account, list: self.id, leaves, call: call.into() }
    }

    /// The bundle without the slots at these positions.
    fn call_without(&self, positions: &[u8]) -> Call<Test> {
        let mut bundle = self.bundle.clone();
        let mut skipped = Vec::from_iter(positions.iter().rev().map(|&position| {
            let slot = bundle.slots.remove(position.into());
            SkippedSlot { position, digest: digest(&slot), payee: slot.recipient }
        }));
        skipped.reverse();
        let skipped = PerSlot::truncate_from(skipped);
        self.wrap(&self.leaves, ListedCall::Bundle(bundle, self.proof.clone(), skipped))
    }

    fn pay(&self, sender: &AccountId32) -> DispatchResult {
        send(sender, self.call_without(&[]))
    }

    fn seal(&self, sender: &AccountId32, asset: AssetId, page: u32) -> DispatchResult {
        send(sender, self.wrap(&self.leaves[..1], ListedCall::Seal(asset, page, self.digests[0])))
    }

    fn refresh(&self, sender: &AccountId32, vault: &mut Party) -> DispatchResult {
        let Call::refresh { refresh, proof } = vault.refresh_call(EUR) else { unreachable!() };
        let call = ListedCall::Refresh(*refresh, proof, self.digests[0]);
        send(sender, self.wrap(&self.leaves[..1], call))
    }

    /// The same lines, on the account's present allowance.
    fn rebuilt(&self, vault: &Party) -> Self {
        let (mut list, holding) = (self.clone(), vault.holding(EUR));
        (list.bundle.step.seq, list.bundle.step.before) = (holding.seq, holding.allowance);
        list
    }
}

#[test]
fn approved_lines_are_paid_once_with_a_real_proof_that_the_pool_checks() {
    RealProofs::set(true);
    with_vault(|vault, bob, bank| {
        let list = Listed::payable(vault, bob, bank);
        let mut forged = list.clone();
        forged.bundle.expiry += 1;
        let refused = |error| Err(pool::refused(error));
        assert_eq!(
            pool::pool(&bob.account, &list.call_without(&[])),
            refused(LedgerError::NotSender)
        );
        System::inc_providers(BEN);
        assert_eq!(pool::pool(BEN, &forged.call_without(&[])), refused(LedgerError::InvalidProof));
        let own =
            Call::transfer_bundle { bundle: list.bundle.clone().into(), proof: list.proof.clone() };
        let tag = |signer, call| pool::pool(signer, call).unwrap().provides.pop();
        let listed = list.call_without(&[]);
        assert_eq!(tag(BEN, &listed), tag(&vault.account, &own));

        assert_ok!(list.pay(BEN));
        assert_eq!([&*vault, bob, bank].map(|it| it.balance(EUR)), [958, 30, 12]);
        assert_noop!(list.rebuilt(vault).pay(ANN), LedgerError::LineClosed);
    });
}

#[test]
fn a_line_that_is_altered_in_any_way_is_refused() {
    with_vault(|vault, bob, bank| {
        let list = Listed::payable(vault, bob, bank);
        let changes: [&dyn Fn(&mut Listed); 12] = [
            &|it| it.bundle.slots[0].recipient = bank.account.clone(),
            &|it| it.bundle.slots[0].amount_commitment = it.bundle.slots[1].amount_commitment,
            &|it| it.bundle.slots[0].id.0[0] ^= 1,
            &|it| it.bundle.slots[0].memo.body[0] ^= 1,
            &|it| it.bundle.slots[0].memo.key_hash[0] ^= 1,
            &|it| it.bundle.asset = JPY,
            &|it| AsMut::<[_]>::as_mut(&mut it.bundle.slots).swap(0, 1),
            &|it| it.bundle.slots.try_push(it.bundle.slots[0].clone()).unwrap(),
            &|it| it.bundle.slots.truncate(1),
            &|it| it.leaves.truncate(1),
            &|it| it.leaves[0].first -= 1,
            &|it| it.leaves[0].last += 1,
        ];
        for change in changes {
            let mut altered = list.clone();
            change(&mut altered);
            assert_noop!(altered.pay(ANN), LedgerError::NotListed);
        }
        let mut rewrapped = list.clone();
        rewrapped.bundle.slots[0].memo.wrapped_keys[1][0] ^= 1;
        assert_ok!(rewrapped.pay(ANN));
    });
}

#[test]
fn a_line_is_paid_only_within_its_times_and_never_outlives_its_id() {
    with_vault(|vault, bob, bank| {
        let long = Listed::new(vault, &[&[(bob, 1)]], DUE + ID_WINDOW + 1);
        long.pass(long.terms());
        let list = Listed::payable(vault, bob, bank);
        assert_noop!(long.pay(ANN), LedgerError::NotDue);
        for time in [DUE - 1, DUE + SPAN + 1] {
            Now::set(time);
            assert_noop!(list.pay(ANN), LedgerError::NotDue);
            assert_noop!(list.refresh(ANN, vault), LedgerError::NotDue);
        }
        Now::set(DUE + SPAN);
        assert_ok!(list.pay(ANN));
    });
}

#[test]
fn the_same_line_in_two_lists_is_paid_once() {
    with_vault(|vault, bob, bank| {
        let list = Listed::payable(vault, bob, bank);
        let twin = Listed { id: list.id + 1, ..list.clone() };
        twin.pass(twin.terms());
        assert_ok!(list.pay(ANN));
        assert_noop!(twin.rebuilt(vault).pay(ANN), LedgerError::IdUsed);
    });
}

#[test]
fn a_list_pays_only_while_enough_owners_approve_its_very_terms() {
    with_vault(|vault, bob, _| {
        let list = Listed::new(vault, &[&[(bob, 1)]], DUE + SPAN);
        assert_noop!(list.prepare(STRANGER, list.terms()), LedgerError::NotPreparer);
        Delegate::set(Some((STRANGER.clone(), Mandate::Upkeep)));
        assert_ok!(list.prepare(STRANGER, list.terms()));
        assert_noop!(list.approve(ANN), LedgerError::BadList);
        assert_noop!(list.append(ANN, 0, 3), LedgerError::NotPreparer);
        for (number, bytes) in [(1, 3), (0, 2), (0, 4)] {
            assert_noop!(list.append(STRANGER, number, bytes), LedgerError::BadList);
        }
        assert_ok!(list.append(STRANGER, 0, 3));
        assert_noop!(list.append(STRANGER, 0, 0), LedgerError::BadList);
        let other = Call::approve_list { account: list.account.clone(), list: 1, terms: [0; 32] };
        assert_noop!(send(ANN, other), LedgerError::BadList);
        assert_noop!(list.approve(STRANGER), LedgerError::NotOwner);

        Now::set(DUE);
        assert_ok!(list.approve(ANN));
        assert_noop!(list.approve(ANN), LedgerError::AlreadyAnswered);
        assert_noop!(list.pay(ANN), LedgerError::TooFewApprovals);
        assert_ok!(list.approve(BEN));
        for sender in [CAT, STRANGER] {
            assert_noop!(list.pay(sender), LedgerError::NotSender);
        }
        assert_noop!(list.reject(STRANGER), LedgerError::NotOwner);
        assert_ok!(list.reject(BEN));
        assert_noop!(list.pay(ANN), LedgerError::TooFewApprovals);
        assert_noop!(list.approve(BEN), LedgerError::AlreadyAnswered);
        assert_ok!(list.approve(CAT));
        assert_noop!(list.pay(BEN), LedgerError::NotSender);
        Barred::set(Some(vault.account.clone()));
        assert_noop!(list.pay(CAT), LedgerError::AccountBarred);
        Barred::set(None);
        assert_ok!(list.pay(CAT));
    });
}

#[test]
fn named_senders_take_the_approvers_place() {
    with_vault(|vault, bob, _| {
        let list = Listed::new(vault, &[&[(bob, 1)]], DUE + SPAN);
        let senders = BoundedVec::truncate_from(vec![STRANGER.clone()]);
        list.pass(ListTerms { senders, ..list.terms() });
        Now::set(DUE);
        assert_noop!(list.pay(ANN), LedgerError::NotSender);
        assert_ok!(list.pay(STRANGER));
    });
}

#[test]
fn a_line_that_was_withdrawn_is_never_paid() {
    type Withdraw = fn(&Listed, &mut Party);
    let ways: [(Withdraw, _); 4] = [
        (
            |it, _| it.strike(BEN, &[1]).and(it.strike(CAT, &[0, 1])).unwrap(),
            LedgerError::LineClosed,
        ),
        (|it, _| it.reject(BEN).unwrap(), LedgerError::TooFewApprovals),
        (|it, _| it.reject(BEN).and(it.reject(CAT)).unwrap(), LedgerError::ListClosed),
        (|_, vault| vault.rekey().unwrap(), LedgerError::ListClosed),
    ];
    for (withdraw, error) in ways {
        with_vault(|vault, bob, bank| {
            let list = Listed::payable(vault, bob, bank);
            withdraw(&list, vault);
            assert_eq!(list.pay(ANN), Err(error.into()));
        });
    }
}

#[test]
fn a_replacement_strikes_its_line_in_the_step_that_approves_it() {
    for is_paid_first in [false, true] {
        with_vault(|vault, bob, bank| {
            let old = Listed::payable(vault, bob, bank);
            let new = Listed::new(vault, &[&[(bob, 31)]], DUE + SPAN);
            let replaces = BoundedVec::truncate_from(vec![(old.id, [0].into_iter().collect())]);
            assert_ok!(new.prepare(ANN, ListTerms { replaces, ..new.terms() }));
            assert_ok!(new.append(ANN, 0, 3).and(new.approve(ANN)));
            if is_paid_first {
                assert_ok!(old.pay(ANN));
                assert_noop!(new.approve(BEN), LedgerError::LineClosed);
            } else {
                assert_ok!(new.approve(BEN));
                assert_noop!(old.pay(ANN), LedgerError::LineClosed);
                assert_ok!(new.pay(ANN));
            }
        });
    }
}

#[test]
fn a_payment_through_a_circle_goes_whole_less_only_those_who_are_frozen() {
    with_vault(|vault, bob, bank| {
        let list = Listed::new(vault, &[&[(bob, 0), (bank, 5)], &[(bob, 1)]], DUE + SPAN);
        list.pass(list.terms());
        Now::set(DUE);
        let mut first = Listed { leaves: list.leaves[..1].into(), ..list.clone() };
        first.bundle.slots.truncate(2);
        assert_noop!(send(ANN, first.call_without(&[0])), LedgerError::NotListed);

        let freeze = Freeze { sending: false, receiving: true };
        assert_ok!(bank.send(Call::set_freeze {
            asset: EUR,
            account: bob.account.clone(),
            freeze
        }));
        assert_noop!(first.pay(ANN), LedgerError::ReceivingFrozen);
        assert_noop!(send(ANN, list.call_without(&[0, 2])), LedgerError::NotListed);
        assert_ok!(send(ANN, first.call_without(&[0])));
        assert!(list.stored().has_open(1));
    });
}

#[test]
fn one_owner_alone_cannot_lock_the_account() {
    with_vault(|vault, bob, bank| {
        // An owner fills only its own room.
        let filler = Listed::new(vault, &[&[(bob, 1)]], DUE + SPAN);
        let large = ListTerms { bytes: MAX_LIST_BYTES, ..filler.terms() };
        assert_ok!(filler.prepare(CAT, large));
        assert_noop!(filler.prepare(CAT, filler.terms()), LedgerError::TooManyLists);
        let list = Listed::payable(vault, bob, bank);
        (1..MAX_OPEN_LISTS).for_each(|_| filler.prepare(ANN, filler.terms()).unwrap());
        assert_noop!(filler.prepare(ANN, filler.terms()), LedgerError::TooManyLists);
        assert_ok!(filler.prepare(BEN, filler.terms()));

        // Ann strikes no line, seals one page at a time and only in the line's asset, and signs her notes.
        assert_ok!(list.strike(ANN, &[0, 1]));
        assert_ok!(bank.issue(EUR, vault, 5).and(bank.issue(JPY, vault, 5)));
        assert_noop!(list.seal(ANN, JPY, 0), LedgerError::NotListed);
        assert_ok!(list.seal(ANN, EUR, 1));
        assert_ok!(bank.issue(EUR, vault, 5));
        assert_noop!(list.seal(ANN, EUR, 2), LedgerError::WrongPage);
        drain();
        assert_ok!(list.refresh(ANN, vault));
        let author = NoteAuthors::<Test>::get(&vault.account, EUR);
        assert_eq!(author, Some((vault.holding(EUR).seq, ANN.clone())));
        assert_ok!(list.refresh(BEN, vault));

        // The other two can end her right to refresh, and go on without her.
        assert_ok!(list.reject(ANN).and(list.approve(CAT)));
        assert_noop!(list.refresh(ANN, vault), LedgerError::NotSender);
        assert_ok!(list.reject(CAT));
        assert_noop!(list.refresh(BEN, vault), LedgerError::ListClosed);
        assert_ok!(vault.pay(EUR, &bob.account, 1010));
    });
}

#[test]
fn a_list_that_ends_frees_its_room_at_once_and_leaves_nothing_after_the_window() {
    with_vault(|vault, bob, bank| {
        let waiting = Listed::new(vault, &[&[(bob, 1)]], DUE + SPAN);
        assert_ok!(waiting.prepare(CAT, waiting.terms()));
        let withdrawn = Listed { id: waiting.id + 1, ..waiting.clone() };
        assert_ok!(withdrawn.prepare(CAT, waiting.terms()).and(withdrawn.reject(CAT)));
        let paid = Listed::payable(vault, bob, bank);
        assert_ok!(paid.pay(ANN).and(paid.strike(ANN, &[0, 2])).and(paid.strike(BEN, &[2])));
        drain();
        let open = || Vec::from_iter(PreparedLists::<Test>::iter_values().flatten().map(|it| it.0));
        assert_eq!((open(), ListParts::<Test>::iter().count()), (vec![waiting.id], 0));
        let end = |list: &Listed| list.stored().end.map(|it| it.0);
        assert_eq!(end(&paid), Some(ListEnd::Finished));
        assert!(!Lists::<Test>::contains_key(&vault.account, withdrawn.id));

        Now::mutate(|now| *now += APPROVAL_MILLIS);
        assert_noop!(waiting.append(CAT, 0, 3), LedgerError::ListClosed);
        next_block();
        assert_eq!((end(&waiting), open()), (Some(ListEnd::Lapsed), vec![]));
        Now::mutate(|now| *now += ID_WINDOW);
        next_block();
        assert_eq!((Lists::<Test>::iter().count(), ListAgenda::<Test>::iter().count()), (0, 0));
    });
}

#[test]
fn an_account_that_is_not_joint_approves_its_own_list() {
    with_parties(|alice, bob, bank| {
        fund(bank, alice, 100);
        let list = Listed::new(alice, &[&[(bob, 30)]], DUE + SPAN);
        let own = &alice.account;
        assert_ok!(list.prepare(own, list.terms()).and(list.append(own, 0, 3)));
        Now::set(DUE);
        Delegate::set(Some((STRANGER.clone(), Mandate::Pay)));
        assert_noop!(list.pay(STRANGER), LedgerError::TooFewApprovals);
        assert_ok!(list.approve(own));
        assert_ok!(list.pay(STRANGER));
        assert_eq!(bob.balance(EUR), 30);
    });
}
