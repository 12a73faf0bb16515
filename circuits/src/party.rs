//! The least of a wallet, for tests and benchmarks: it builds calls from seeded secrets, and
//! remembers the allowances that they lead to. It panics where a wallet would explain.

use crate::{Bound, Opening, Provable, bundle, refresh, register, samples, transfer, withdraw};
use codec::Encode;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use tacit_ckks::ledger::{
    BundleCiphertext, BundleKeys, CellCiphertext, CellReader, Ciphertext, PublicKey,
};
use tacit_protocol::*;

/// Blocks for which a call is good.
const LIFETIME: BlockNumber = 10;

/// What a party needs of its surroundings.
pub trait Ledger<A> {
    fn genesis(&self) -> Hash;
    fn now(&self) -> BlockNumber;
    fn holding(&self, account: &A, asset: AssetId) -> Holding;
    fn keys(&self, account: &A) -> (KeyRef, PublicKey);
    fn auditor(&self, asset: AssetId) -> (KeyRef, PublicKey);
    fn cell(&self, id: &CellId<A>) -> Option<CellCiphertext>;
    fn prove<S: Provable>(
        &self,
        statement: &S,
        witness: &S::Witness,
        rng: &mut ChaCha8Rng,
    ) -> Proof;
}

pub struct Party<A> {
    pub account: A,
    secrets: register::Witness,
    rng: ChaCha8Rng,
    openings: BTreeMap<[u8; 32], Opening>,
}

impl<A: Clone + Encode> Party<A> {
    pub fn new(account: A, number: u64) -> Self {
        Self {
            account,
            secrets: samples::secrets(number),
            rng: ChaCha8Rng::seed_from_u64(1000 + number),
            openings: [(*ZERO_ALLOWANCE.bytes(), Opening::zero())].into(),
        }
    }

    pub fn new_id(&mut self) -> PaymentId {
        PaymentId(self.rng.r#gen())
    }

    pub fn cell_id(&self, asset: AssetId, slot: Slot) -> CellId<A> {
        CellId { owner: self.account.clone(), asset, slot }
    }

    /// The value of an allowance that this party made.
    pub fn value_of(&self, allowance: &Scalar) -> Amount {
        self.openings[allowance.bytes()].value
    }

    /// An allowance of `value` that no call led to.
    pub fn allowance_of(&mut self, value: Amount) -> Scalar {
        let opening = Opening::random(value, &mut self.rng);
        let allowance = opening.allowance();
        self.openings.insert(*allowance.bytes(), opening);
        allowance
    }

    pub fn registration(&self) -> Registration {
        samples::registration(&self.secrets)
    }

    pub fn decrypt(&self, cell: &CellCiphertext, reader: CellReader) -> Amount {
        self.try_decrypt(cell, reader).expect("the cell is for this party")
    }

    pub fn try_decrypt(&self, cell: &CellCiphertext, reader: CellReader) -> Option<Amount> {
        self.secrets.secret.decrypt(cell.part(reader)).ok()
    }

    /// A step from the allowance in `holding`, or from the end of `chained_to`.
    fn step(
        &mut self,
        holding: Holding,
        chained_to: Option<&Step>,
        value: impl FnOnce(Amount) -> Amount,
    ) -> (Step, Opening, Opening) {
        let (seq, from) =
            chained_to.map_or((holding.seq, holding.allowance), |s| (s.seq + 1, s.after));
        let before = self.openings[from.bytes()].clone();
        let after = Opening::random(value(before.value), &mut self.rng);
        let step = samples::step(seq, &before, &after);
        self.openings.insert(*step.after.bytes(), after.clone());
        (step, before, after)
    }

    pub fn register(&mut self, ledger: &impl Ledger<A>) -> (Registration, Proof) {
        let statement = register::Register {
            genesis: ledger.genesis(),
            account: self.account.clone(),
            epoch: 0,
            registration: self.registration(),
        };
        let proof = ledger.prove(&statement, &self.secrets, &mut self.rng);
        (statement.registration, proof)
    }

    pub fn transfer(
        &mut self,
        ledger: &impl Ledger<A>,
        asset: AssetId,
        payee: &A,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> (Transfer<A>, Proof) {
        let (statement, witness) = self.unproven_transfer(ledger, asset, payee, amount, chained_to);
        let proof = ledger.prove(&statement, &witness, &mut self.rng);
        (statement.transfer, proof)
    }

    pub fn unproven_transfer(
        &mut self,
        ledger: &impl Ledger<A>,
        asset: AssetId,
        payee: &A,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> (transfer::Transfer<A>, transfer::Witness) {
        let readers = [ledger.keys(&self.account), ledger.keys(payee), ledger.auditor(asset)];
        let (names, keys) =
            (readers.each_ref().map(|reader| reader.0), readers.map(|reader| reader.1));
        let holding = ledger.holding(&self.account, asset);
        let (step, before, after) = self.step(holding, chained_to, |held| held - amount);
        let (ciphertext, randomness) = Ciphertext::encrypt(amount, &keys, &mut self.rng);
        let amount = Opening::random(amount, &mut self.rng);
        let transfer = Transfer {
            id: self.new_id(),
            asset,
            recipient: payee.clone(),
            expiry: ledger.now() + LIFETIME,
            step,
            ciphertext,
            amount_commitment: amount.amount_commitment(),
            memo: samples::blank_memo(),
        };
        let (genesis, sender) = (ledger.genesis(), self.account.clone());
        let statement = transfer::Transfer { genesis, sender, keys: names, transfer };
        let allowances = withdraw::Witness { before, after: after.blinder.clone() };
        (statement, transfer::Witness { keys, randomness, amount, allowances })
    }

    /// A bundle of these `payments`, each a payee and an amount.
    pub fn bundle(
        &mut self,
        ledger: &impl Ledger<A>,
        asset: AssetId,
        payments: &[(A, Amount)],
        chained_to: Option<&Step>,
    ) -> (Bundle<A>, Proof) {
        let holding = ledger.holding(&self.account, asset);
        self.bundle_for(None, ledger, (asset, holding), payments, chained_to)
    }

    /// The row of the cycle `id` that owes these `payments`, with blank lines.
    pub fn row(
        &mut self,
        ledger: &impl Ledger<A>,
        (id, cycle): (CycleId, &Cycle<A>),
        payments: &[(A, Amount)],
    ) -> (Row<A>, Proof) {
        let cap = Opening::unblinded(cycle.cap.amount());
        let from = (cycle.asset, Holding { allowance: cap.allowance(), ..Holding::default() });
        self.openings.insert(*from.1.allowance.bytes(), cap);
        let (bundle, proof) = self.bundle_for(Some(Purpose::Row(id)), ledger, from, payments, None);
        let lines = BoundedVec::truncate_from(vec![0; payments.len() * cycle.line_bytes as usize]);
        (Row { cycle: id, bundle, lines }, proof)
    }

    fn prove<S: Provable>(
        &mut self,
        ledger: &impl Ledger<A>,
        purpose: Option<Purpose<A>>,
        statement: S,
        witness: &S::Witness,
    ) -> Proof {
        match purpose {
            Some(purpose) => ledger.prove(&Bound { purpose, statement }, witness, &mut self.rng),
            None => ledger.prove(&statement, witness, &mut self.rng),
        }
    }

    fn bundle_for(
        &mut self,
        purpose: Option<Purpose<A>>,
        ledger: &impl Ledger<A>,
        (asset, holding): (AssetId, Holding),
        payments: &[(A, Amount)],
        chained_to: Option<&Step>,
    ) -> (Bundle<A>, Proof) {
        let (own, auditor) = (ledger.keys(&self.account), ledger.auditor(asset));
        let (names, payees): (Vec<_>, _) = payments.iter().map(|it| ledger.keys(&it.0)).unzip();
        let names = [&[own.0, auditor.0], &names[..]].concat();
        let keys = BundleKeys { sender: own.1, auditor: auditor.1, payees };
        let values = Vec::from_iter(payments.iter().map(|it| it.1));
        let (ciphertext, randomness) =
            BundleCiphertext::encrypt(&values, &keys, &mut self.rng).expect("they fit a bundle");
        let total = values.iter().sum();
        let (step, before, after) = self.step(holding, chained_to, |held| held - total);
        let amounts = Vec::from_iter(values.iter().map(|&it| Opening::random(it, &mut self.rng)));
        let slots = ciphertext.slots.into_iter().enumerate().map(|(at, ciphertext)| BundleSlot {
            id: self.new_id(),
            recipient: payments[at].0.clone(),
            ciphertext,
            amount_commitment: amounts[at].amount_commitment(),
            memo: samples::blank_memo(),
        });
        let (slots, expiry) = (PerSlot::truncate_from(slots.collect()), ledger.now() + LIFETIME);
        let bundle = Bundle { slots, asset, expiry, step, total: ciphertext.total };
        let allowances = withdraw::Witness { before, after: after.blinder.clone() };
        let witness = bundle::Witness { keys, randomness, amounts, total, allowances };
        let (genesis, sender) = (ledger.genesis(), self.account.clone());
        let proof = crate::with_bundle!(genesis, sender, names, bundle.clone(), |statement| {
            self.prove(ledger, purpose, statement, &witness)
        });
        (bundle, proof)
    }

    pub fn withdraw(
        &mut self,
        ledger: &impl Ledger<A>,
        asset: AssetId,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> (Withdrawal, Proof) {
        let holding = ledger.holding(&self.account, asset);
        let (step, before, after) = self.step(holding, chained_to, |held| held - amount);
        let (id, expiry) = (self.new_id(), ledger.now() + LIFETIME);
        let statement = withdraw::Withdraw {
            genesis: ledger.genesis(),
            owner: self.account.clone(),
            withdrawal: Withdrawal { id, asset, amount, expiry, step },
        };
        let witness = withdraw::Witness { before, after: after.blinder.clone() };
        let proof = ledger.prove(&statement, &witness, &mut self.rng);
        (statement.withdrawal, proof)
    }

    /// A refresh of the oldest page, if there is one, as the cells stand.
    pub fn refresh(&mut self, ledger: &impl Ledger<A>, asset: AssetId) -> (Refresh, Proof) {
        let holding = ledger.holding(&self.account, asset);
        let slots = [Slot::Spendable, Slot::Page(holding.oldest_page)];
        let cells = slots.map(|slot| ledger.cell(&self.cell_id(asset, slot)));
        let page = cells[1].is_some().then_some(holding.oldest_page);
        self.refresh_for(None, ledger, (asset, page), cells)
    }

    /// The confirmation of its position in the cycle `id`, as the cells stand. `None` if it is short.
    pub fn confirmation(
        &mut self,
        ledger: &impl Ledger<A>,
        (id, cycle): (CycleId, &Cycle<A>),
    ) -> Option<(Confirmation, Proof)> {
        let mut sum = CellCiphertext::default();
        for slot in [Slot::Spendable, Slot::Position(id)] {
            sum.merge(&ledger.cell(&self.cell_id(cycle.asset, slot)).unwrap_or_default());
        }
        self.try_decrypt(&sum, CellReader::Owner)?;
        let purpose = Some(Purpose::Confirmation(id, cycle.rows_digest().unwrap_or_default()));
        let (refresh, proof) =
            self.refresh_for(purpose, ledger, (cycle.asset, None), [Some(sum), None]);
        let (participants, disputed) = (cycle.participants.len() as u8, ParticipantSet::default());
        Some((Confirmation { cycle: id, participants, refresh, disputed }, proof))
    }

    fn refresh_for(
        &mut self,
        purpose: Option<Purpose<A>>,
        ledger: &impl Ledger<A>,
        (asset, page): (AssetId, Option<u32>),
        cells: [Option<CellCiphertext>; 2],
    ) -> (Refresh, Proof) {
        let holding = ledger.holding(&self.account, asset);
        let key_id = crate::key_id(&self.secrets.secret, &self.secrets.key_blinder);
        let sources =
            cells.map(|cell| refresh::Source { key_id, ciphertext: cell.unwrap_or_default() });
        let value = sources.iter().map(|it| self.decrypt(&it.ciphertext, CellReader::Owner)).sum();
        let (step, _, after) = self.step(holding, None, |_| value);
        let readers = [ledger.keys(&self.account), ledger.auditor(asset)];
        let (names, keys) =
            (readers.each_ref().map(|reader| reader.0), readers.map(|reader| reader.1));
        let (ciphertext, randomness) = Ciphertext::encrypt(value, &keys, &mut self.rng);
        let statement = refresh::Refresh {
            genesis: ledger.genesis(),
            owner: self.account.clone(),
            keys: names,
            sources,
            refresh: Refresh { asset, page, step, ciphertext },
        };
        let secrets = [self.secrets.clone(), self.secrets.clone()];
        let witness = refresh::Witness { keys, secrets, randomness, after };
        (statement.refresh.clone(), self.prove(ledger, purpose, statement, &witness))
    }
}
