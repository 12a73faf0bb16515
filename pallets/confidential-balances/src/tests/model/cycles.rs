//! Cycles among the model's parties, in a circle for each asset, between all their other calls.

use super::{super::party::*, *};
use Error::*;

/// An open cycle, in plain numbers.
pub struct Plain {
    asset: AssetId,
    parties: Vec<usize>,
    positions: [i128; PARTIES],
    has_row: [bool; PARTIES],
    /// The `seq` that each party has confirmed at.
    confirmed: [Option<u64>; PARTIES],
}

impl World {
    pub(super) fn clear(&mut self) {
        self.cycles.retain(|&id, _| cycle(id).is_open_at(Ledger::now()));
        let ids = Vec::from_iter(self.cycles.keys().copied());
        let Some(&id) =
            ids.choose(&mut self.rng).filter(|_| ids.len() > 2 || self.rng.gen_ratio(9, 10))
        else {
            return self.open_cycle();
        };
        for who in self.cycles[&id].parties.clone() {
            match self.rng.gen_range(0..100) {
                0 => {
                    self.parties[who].send(Call::end_cycle { cycle: id }).unwrap();
                    return;
                }
                1..25 => {}
                _ if !self.cycles[&id].has_row[who] => self.post_row(id, who),
                _ if self.confirm(id, who) => return,
                _ => {}
            }
        }
    }

    fn open_cycle(&mut self) {
        let (asset, count) = (self.rng.gen_range(0..2), self.rng.gen_range(2..=4));
        let mut parties = rand::seq::index::sample(&mut self.rng, PARTIES, count).into_vec();
        parties.sort();
        let participants = accounts(parties.iter().map(|&who| &self.parties[who]));
        let opener = &self.parties[parties[0]];
        let is_open = OpenCycles::<Test>::get(asset).iter().any(|it| it.opener == opener.account);
        let excuses = vec![(CycleOpen, is_open), self.is_engaged(parties[0], 0)];
        let result = opener.send(Call::open_cycle { circle: asset, participants, blocks: 10 });
        if self.outcome("open a cycle", result, excuses) {
            let (positions, has_row, confirmed) = Default::default();
            let plain = Plain { asset, parties, positions, has_row, confirmed };
            self.cycles.insert(CycleCount::<Test>::get(), plain);
        }
    }

    fn is_engaged(&self, who: usize, id: CycleId) -> (LedgerError, bool) {
        let cycles = Engagements::<Test>::get(&self.parties[who].account);
        (TooManyCycles, cycles.is_full() && !cycles.contains(&id))
    }

    fn post_row(&mut self, id: CycleId, who: usize) {
        let Plain { asset, ref parties, .. } = self.cycles[&id];
        let others = Vec::from_iter(parties.iter().copied().filter(|&it| it != who));
        let most = self.parties[who].allowance(asset).min(cycle(id).cap.amount() / 4);
        let amounts = Vec::from_iter(others.iter().map(|_| self.amount(most)));
        let is_busy = !Ledger::has_room_for(others.len() as u32 + 1);
        let excuses = vec![(Busy, is_busy), self.is_engaged(who, id)];
        let result = self.parties[who].owe(id, &amounts);
        if self.outcome("post a row", result, excuses) {
            let plain = self.cycles.get_mut(&id).unwrap();
            plain.has_row[who] = true;
            for (other, amount) in others.into_iter().zip(amounts) {
                plain.positions[who] -= i128::from(amount);
                plain.positions[other] += i128::from(amount);
            }
        }
    }

    /// Returns whether that settled the cycle.
    fn confirm(&mut self, id: CycleId, who: usize) -> bool {
        let Plain { asset, ref parties, positions, has_row, .. } = self.cycles[&id];
        let (party, lacks_rows) = (&mut self.parties[who], !parties.iter().all(|&it| has_row[it]));
        let cells = [Slot::Spendable, Slot::Position(id)].map(|slot| party.cell_id(asset, slot));
        let is_pending = cells.iter().filter_map(Cells::<Test>::get).any(|it| it.pending() > 0);
        let call = party.confirm_call(id);
        if !is_pending {
            assert_eq!(call.is_none(), i128::from(party.allowance(asset)) + positions[who] < 0);
        }
        let Some(result) = call.map(|call| party.send(call)) else { return false };
        if !self.outcome(
            "confirm",
            result,
            vec![(RowsMissing, lacks_rows), (TermsPending, is_pending)],
        ) {
            return false;
        }
        let is_settled = cycle(id).outcome.is_some();
        // A settlement has moved each `seq` on.
        let seq = |who: usize| Some(self.parties[who].holding(asset).seq - u64::from(is_settled));
        let plain = self.cycles.get_mut(&id).unwrap();
        plain.confirmed[who] = seq(who);
        assert_eq!(is_settled, plain.parties.iter().all(|&it| plain.confirmed[it] == seq(it)));
        if is_settled {
            for (account, position) in self.plain[asset as usize].iter_mut().zip(positions) {
                account.confidential =
                    (i128::from(account.confidential) + position).try_into().unwrap();
            }
        }
        *self.admitted.entry("settle a cycle").or_default() += usize::from(is_settled);
        is_settled
    }
}
