//! Random operations against a plain integer ledger. Ciphertexts are real and proofs simulated.

mod cycles;

use super::*;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sp_runtime::DispatchResult;
use std::collections::BTreeMap;
use tacit_ckks::ledger::CellReader;

const PARTIES: usize = 5;
const OPERATIONS: usize = 3_500;

#[derive(Clone, Copy, Default)]
struct Account {
    confidential: Amount,
    public: Amount,
}

struct World {
    rng: ChaCha8Rng,
    parties: Vec<Party>,
    bank: Party,
    plain: [[Account; PARTIES]; 2],
    /// The open cycles.
    cycles: BTreeMap<CycleId, cycles::Plain>,
    admitted: BTreeMap<&'static str, usize>,
}

impl World {
    /// Up to `most`, of any size, and often all of it.
    fn amount(&mut self, most: Amount) -> Amount {
        let some = self.rng.gen_range(0..=most) >> self.rng.gen_range(0..40);
        if self.rng.gen_ratio(1, 10) { most } else { some }
    }

    /// Whether the call took effect. It may fail only for one of the `excuses` that is true.
    fn outcome(
        &mut self,
        name: &'static str,
        result: DispatchResult,
        excuses: Vec<(LedgerError, bool)>,
    ) -> bool {
        let mut possible =
            excuses.into_iter().filter(|(_, is_true)| *is_true).map(|(e, _)| e.into());
        match result {
            Ok(()) => {
                assert_eq!(possible.next(), None::<DispatchError>, "{name} should have failed")
            }
            Err(error) => assert!(possible.any(|excuse| excuse == error), "{name}: {error:?}"),
        }
        *self.admitted.entry(name).or_default() += usize::from(result.is_ok());
        result.is_ok()
    }

    fn step(&mut self) {
        use Error::*;
        if self.rng.gen_ratio(1, 4) {
            return self.clear();
        }
        let (asset, who) = (self.rng.gen_range(0..2), self.rng.gen_range(0..PARTIES));
        let other = (who + self.rng.gen_range(1..PARTIES)) % PARTIES;
        let (party, plain) = (&self.parties[who], self.plain[asset as usize]);
        let cell = |slot| Cells::<Test>::get(party.cell_id(asset, slot));
        let holding = party.holding(asset);
        let is_full = cell(Slot::Spendable).is_some_and(|c| c.terms >= MaxSpendableTerms::get());
        let is_pending = [Slot::Spendable, Slot::Page(holding.oldest_page)]
            .into_iter()
            .any(|slot| cell(slot).is_some_and(|cell| cell.pending() > 0));
        let busy = |terms| (Busy, Load::<Test>::get().pending + terms > MaxPendingTerms::get());
        let (allowance, mut after) = (party.allowance(asset), plain);

        let took_effect = match self.rng.gen_range(0..20) {
            0..2 => {
                let supply: Amount = plain.iter().map(|a| a.confidential + a.public).sum();
                let amount = self.rng.r#gen::<u64>() >> self.rng.gen_range(0..64);
                let overflows = supply.checked_add(amount).is_none();
                let excuses = vec![(ZeroAmount, amount == 0), (CapExceeded, overflows), busy(1)];
                after[who].confidential = plain[who].confidential.wrapping_add(amount);
                let result = self.bank.issue(asset, &self.parties[who], amount);
                self.outcome("issue", result, excuses)
            }
            2..8 => {
                let (amount, payee) = (self.amount(allowance), self.parties[other].account.clone());
                let excuses = vec![(RefreshNeeded, is_full), busy(2)];
                after[who].confidential -= amount;
                after[other].confidential += amount;
                let result = self.parties[who].pay(asset, &payee, amount);
                self.outcome("transfer", result, excuses)
            }
            8 => {
                let amount = self.amount(allowance);
                let excuses = vec![(ZeroAmount, amount == 0), (RefreshNeeded, is_full), busy(1)];
                after[who].confidential -= amount;
                after[who].public += amount;
                let result = self.parties[who].withdraw(asset, amount);
                self.outcome("withdraw", result, excuses)
            }
            9 => {
                let amount = self.amount(plain[who].public.saturating_add(1));
                let is_short = amount > plain[who].public;
                let excuses =
                    vec![(ZeroAmount, amount == 0), (PublicBalanceTooLow, is_short), busy(1)];
                after[who].confidential = plain[who].confidential.wrapping_add(amount);
                after[who].public = plain[who].public.wrapping_sub(amount);
                let result = self.parties[who].deposit(asset, amount);
                self.outcome("deposit", result, excuses)
            }
            10 => {
                // Few inboxes can be sealed at any one time, so every party tries.
                for who in 0..PARTIES {
                    let party = &self.parties[who];
                    let Holding { oldest_page, open_page: page, .. } = party.holding(asset);
                    let is_empty =
                        !Cells::<Test>::contains_key(party.cell_id(asset, Slot::Page(page)));
                    let result = party.send(Call::seal { asset, page });
                    self.outcome("seal", result, vec![(WrongPage, is_empty || oldest_page < page)]);
                }
                true
            }
            11..15 => {
                let result = self.parties[who].refresh(asset);
                self.outcome("refresh", result, vec![(TermsPending, is_pending)])
            }
            15..17 => {
                next_block();
                true
            }
            _ => open_batches().choose(&mut self.rng).map(settle_honestly).is_some(),
        };
        if took_effect {
            self.plain[asset as usize] = after;
        }
    }

    fn check(&self) {
        check_invariants();
        for (asset, plain) in [EUR, JPY].into_iter().zip(&self.plain) {
            for (party, plain) in self.parties.iter().zip(plain) {
                assert_eq!(party.balance(asset), plain.confidential);
                assert_eq!(PublicAssets::balance(asset, &party.account), plain.public);
                if asset == EUR {
                    assert_eq!(
                        self.bank.read(party, asset, CellReader::Auditor),
                        plain.confidential
                    );
                }
            }
            let total: Amount = plain.iter().map(|a| a.confidential + a.public).sum();
            assert_eq!(Assets::<Test>::get(asset).unwrap().supply, total);
        }
    }
}

#[test]
fn the_encrypted_ledger_matches_a_plain_one() {
    // Small limits, so that pages turn, cells fill and the queue is busy.
    MaxSpendableTerms::set(4);
    MaxPageTerms::set(3);
    MaxPendingTerms::set(16);
    for seed in [1, 2] {
        with_parties(|_, _, _| {
            let mut world = World {
                rng: ChaCha8Rng::seed_from_u64(seed),
                parties: (10..).take(PARTIES).map(Party::registered).collect(),
                bank: Party::new(3),
                plain: Default::default(),
                cycles: BTreeMap::new(),
                admitted: BTreeMap::new(),
            };
            for (name, asset) in [("euro", EUR), ("yen", JPY)] {
                party::form_circle(name, asset, &world.parties);
            }
            for operation in 1..=OPERATIONS {
                world.step();
                if operation % 100 == 0 {
                    world.check();
                }
            }
            drain();
            world.check();
            assert!(world.admitted.values().all(|&count| count >= 20), "{:?}", world.admitted);
        });
    }
}
