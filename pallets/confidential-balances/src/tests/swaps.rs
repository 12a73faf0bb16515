//! Swaps, with the real circuits.

use super::{
    controls::freeze,
    holders::{approve, require_approval},
    *,
};
use rand::SeedableRng;
use sp_core::{Pair as _, sr25519::Pair};
use tacit_circuits::{Bound, party::Ledger as _};

type Leg = (Transfer<AccountId32>, Proof);

fn key() -> Pair {
    Pair::from_seed(&[9; 32])
}

fn signed(terms: &SwapTerms<AccountId32>, (transfer, proof): Leg) -> Offer<AccountId32> {
    let consent = key().sign(&Offer::consent_message(&Test.genesis(), terms, &transfer)).0;
    Offer { proposer: key().public().into(), transfer, proof, consent }
}

/// `proposer` gives `amount` EUR for as many JPY.
fn agree(proposer: &mut Party, acceptor: &mut Party, amount: Amount) -> (Offer<AccountId32>, Leg) {
    let first = proposer.unproven_transfer(&Test, EUR, &acceptor.account, amount, None);
    let second = acceptor.unproven_transfer(&Test, JPY, &proposer.account, amount, None);
    let sides = [&first.0, &second.0].map(|it| SwapSide {
        party: it.sender.clone(),
        asset: it.transfer.asset,
        amount_commitment: it.transfer.amount_commitment,
    });
    let terms = SwapTerms { sides, expiry: first.0.transfer.expiry };
    let purposes = [Purpose::Offer(terms.clone()), Purpose::Acceptance(terms.clone())];
    let mut legs =
        purposes.into_iter().zip([first, second]).map(|(purpose, (statement, witness))| {
            let bound = Bound { purpose, statement };
            let proof = Test.prove(&bound, &witness, &mut SeedableRng::seed_from_u64(1));
            (bound.statement.transfer, proof)
        });
    (signed(&terms, legs.next().unwrap()), legs.next().unwrap())
}

fn swap(offer: &Offer<AccountId32>, (transfer, proof): &Leg) -> Call<Test> {
    Call::swap {
        offer: offer.clone().into(),
        transfer: transfer.clone().into(),
        proof: proof.clone(),
    }
}

/// Runs `test` with a proposer that has 100 EUR, an acceptor that has 100 JPY, and the bank.
fn with_traders(test: impl FnOnce(&mut Party, &mut Party, &mut Party)) {
    with_parties(|_, bob, bank| {
        let mut proposer = Party::new(9);
        proposer.account = key().public().into();
        let registration = proposer.register_call();
        assert_ok!(proposer.send(registration));
        assert_ok!(bank.issue(JPY, bob, 100));
        fund(bank, &mut proposer, 100);
        assert_ok!(bob.refresh(JPY));
        test(&mut proposer, bob, bank);
    });
}

#[test]
fn a_leg_serves_neither_alone_nor_in_another_swap_nor_twice() {
    RealProofs::set(true);
    with_traders(|ann, bob, _| {
        let (offer, answer) = agree(ann, bob, 30);
        let alone = |(transfer, proof): Leg| Call::transfer { transfer: transfer.into(), proof };
        let first_leg = (offer.transfer.clone(), offer.proof.clone());
        assert_noop!(ann.send(alone(first_leg.clone())), LedgerError::InvalidProof);
        assert_noop!(bob.send(alone(answer.clone())), LedgerError::InvalidProof);

        let (other_offer, cheaper) = agree(ann, bob, 1);
        assert_noop!(bob.send(swap(&offer, &cheaper)), LedgerError::BadConsent);
        // Not even the proposer's signature moves a proof to other terms.
        let terms = offer.terms(JPY, cheaper.0.amount_commitment);
        assert_noop!(
            bob.send(swap(&signed(&terms, first_leg), &cheaper)),
            LedgerError::InvalidProof
        );
        let false_answer = (answer.0.clone(), cheaper.1.clone());
        assert_noop!(bob.send(swap(&offer, &false_answer)), LedgerError::InvalidProof);

        assert_ok!(bob.send(swap(&offer, &answer)));
        assert_noop!(bob.send(swap(&offer, &answer)), LedgerError::IdUsed);
        assert_noop!(bob.send(swap(&other_offer, &cheaper)), LedgerError::OutOfStep);
        drain();
        let balances = [&*ann, &*bob].map(|party| [EUR, JPY].map(|asset| party.balance(asset)));
        assert_eq!(balances, [[70, 30], [30, 70]]);
    });
}

#[test]
fn a_swap_needs_both_parties_free_and_in_time() {
    with_traders(|ann, bob, bank| {
        let (offer, answer) = agree(ann, bob, 30);
        let call = swap(&offer, &answer);
        assert_noop!(bank.send(call.clone()), LedgerError::BadSwap);
        for (party, asset, is_payer) in
            [(&*ann, EUR, true), (bob, JPY, true), (ann, JPY, false), (bob, EUR, false)]
        {
            freeze(bank, asset, party, is_payer, !is_payer);
            let error =
                if is_payer { LedgerError::SendingFrozen } else { LedgerError::ReceivingFrozen };
            assert_noop!(bob.send(call.clone()), error);
            freeze(bank, asset, party, false, false);
        }
        for (payee, asset) in [(&*ann, JPY), (&*bob, EUR)] {
            require_approval(bank, asset, true);
            assert_noop!(bob.send(call.clone()), LedgerError::NotApproved);
            approve(bank, asset, &[payee], true);
        }
        Barred::set(Some(ann.account.clone()));
        assert_noop!(bob.send(call.clone()), LedgerError::ProposerBarred);
        Barred::set(None);
        MaxPendingTerms::set(3);
        assert_noop!(bob.send(call.clone()), LedgerError::Busy);
        System::set_block_number(u64::from(offer.transfer.expiry) + 1);
        assert_noop!(bob.send(call), LedgerError::Expired);
    });
}
