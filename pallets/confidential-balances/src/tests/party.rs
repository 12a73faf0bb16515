//! The least of a wallet: builds calls, and remembers the allowances that they lead to.

use super::*;
use frame_support::traits::UnfilteredDispatchable;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sp_runtime::DispatchResult;
use std::collections::BTreeMap;
use tacit_circuits::{Opening, Provable, prove, refresh, register, samples, transfer, withdraw};
use tacit_ckks::ledger::{CellCiphertext, CellReader, Ciphertext, PublicKey};

pub struct Party {
    pub account: AccountId32,
    secrets: register::Witness,
    rng: ChaCha8Rng,
    openings: BTreeMap<[u8; 32], Opening>,
}

fn ledger_key(key: KeyRef) -> PublicKey {
    pallet_zk_verifier::LedgerKeys::<Test>::get(key.hash).unwrap()
}

/// A cell with its pending terms applied.
pub fn whole_cell(id: &CellId<AccountId32>) -> CellCiphertext {
    let Some((cell, mut sum)) = Ledger::cell(id) else { return Default::default() };
    for from in (cell.applied..cell.terms).step_by(TERMS_PER_QUERY as usize) {
        sum.merge(&Ledger::pending_sum(id, from).unwrap());
    }
    sum
}

impl Party {
    pub fn new(number: u8) -> Self {
        Self {
            account: [0x80 | number; 32].into(),
            secrets: samples::secrets(number.into()),
            rng: ChaCha8Rng::seed_from_u64(1000 + u64::from(number)),
            openings: [(*ZERO_ALLOWANCE.bytes(), Opening::zero())].into(),
        }
    }

    pub fn registered(number: u8) -> Self {
        let mut party = Self::new(number);
        let call = party.register_call();
        party.send(call).unwrap();
        party
    }

    pub fn send(&self, call: Call<Test>) -> DispatchResult {
        let origin = RuntimeOrigin::signed(self.account.clone());
        call.dispatch_bypass_filter(origin).map(drop).map_err(|failure| failure.error)
    }

    pub fn new_id(&mut self) -> PaymentId {
        PaymentId(self.rng.r#gen())
    }

    pub fn holding(&self, asset: AssetId) -> Holding {
        Holdings::<Test>::get(asset, &self.account)
    }

    pub fn cell_id(&self, asset: AssetId, slot: Slot) -> CellId<AccountId32> {
        CellId { owner: self.account.clone(), asset, slot }
    }

    /// The value of the current allowance.
    pub fn allowance(&self, asset: AssetId) -> Amount {
        self.openings[self.holding(asset).allowance.bytes()].value
    }

    /// `owner`'s balance, pending terms included, decrypted with this party's key.
    pub fn read(&self, owner: &Party, asset: AssetId, reader: CellReader) -> Amount {
        let holding = owner.holding(asset);
        let pages = (holding.oldest_page..=holding.open_page).map(Slot::Page);
        let cells =
            pages.chain([Slot::Spendable]).map(|slot| whole_cell(&owner.cell_id(asset, slot)));
        cells.map(|cell| self.secrets.secret.decrypt(cell.part(reader)).unwrap()).sum()
    }

    pub fn balance(&self, asset: AssetId) -> Amount {
        self.read(self, asset, CellReader::Owner)
    }

    fn prove<S: Provable>(&mut self, statement: &S, witness: &S::Witness) -> Proof {
        let key = &KEYS[S::KIND as usize];
        if RealProofs::get() {
            return prove(key, statement, witness, &mut self.rng).unwrap();
        }
        Proof { key: key.id(), witness_hash: Scalar::default(), a: [0; 32], b: [0; 64], c: [0; 32] }
    }

    /// A step from the current allowance, or from the end of `chained_to`.
    fn step(
        &mut self,
        asset: AssetId,
        chained_to: Option<&Step>,
        value: impl FnOnce(Amount) -> Amount,
    ) -> (Step, Opening, Opening) {
        let holding = self.holding(asset);
        let (seq, from) =
            chained_to.map_or((holding.seq, holding.allowance), |s| (s.seq + 1, s.after));
        let before = self.openings[from.bytes()].clone();
        let after = Opening::random(value(before.value), &mut self.rng);
        let step = samples::step(seq, &before, &after);
        self.openings.insert(*step.after.bytes(), after.clone());
        (step, before, after)
    }

    pub fn register_call(&mut self) -> Call<Test> {
        let statement = register::Register {
            genesis: ExecutorPallet::genesis(),
            account: self.account.clone(),
            epoch: 0,
            registration: samples::registration(&self.secrets),
        };
        let proof = self.prove(&statement, &self.secrets.clone());
        Call::register { registration: statement.registration.into(), proof }
    }

    pub fn transfer_call(
        &mut self,
        asset: AssetId,
        payee: &AccountId32,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> Call<Test> {
        let [own, auditor] = Ledger::cell_keys(&self.account, asset).unwrap();
        let refs = [own, Ledger::keys(payee).unwrap().key, auditor];
        let (step, before, after) = self.step(asset, chained_to, |held| held - amount);
        let keys = refs.map(ledger_key);
        let (ciphertext, randomness) = Ciphertext::encrypt(amount, &keys, &mut self.rng);
        let amount = Opening::random(amount, &mut self.rng);
        let transfer = Transfer {
            id: self.new_id(),
            asset,
            recipient: payee.clone(),
            expiry: Ledger::now() + 10,
            step,
            ciphertext,
            amount_commitment: amount.amount_commitment(),
            memo: samples::blank_memo(),
        };
        let (genesis, sender) = (ExecutorPallet::genesis(), self.account.clone());
        let statement = transfer::Transfer { genesis, sender, keys: refs, transfer };
        let allowances = withdraw::Witness { before, after: after.blinder.clone() };
        let proof =
            self.prove(&statement, &transfer::Witness { keys, randomness, amount, allowances });
        Call::transfer { transfer: statement.transfer.into(), proof }
    }

    pub fn withdraw_call(
        &mut self,
        asset: AssetId,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> Call<Test> {
        let (step, before, after) = self.step(asset, chained_to, |held| held - amount);
        let withdrawal =
            Withdrawal { id: self.new_id(), asset, amount, expiry: Ledger::now() + 10, step };
        let (genesis, owner) = (ExecutorPallet::genesis(), self.account.clone());
        let statement = withdraw::Withdraw { genesis, owner, withdrawal };
        let proof =
            self.prove(&statement, &withdraw::Witness { before, after: after.blinder.clone() });
        Call::withdraw { withdrawal: statement.withdrawal.into(), proof }
    }

    /// A refresh of the oldest page, if there is one, as the cells stand.
    pub fn refresh_call(&mut self, asset: AssetId) -> Call<Test> {
        let oldest = self.holding(asset).oldest_page;
        let cells =
            [Slot::Spendable, Slot::Page(oldest)].map(|s| Ledger::cell(&self.cell_id(asset, s)));
        let page = cells[1].is_some().then_some(oldest);
        let key_id = Ledger::keys(&self.account).unwrap().key_id;
        let sources = cells.map(|cell| refresh::Source {
            key_id,
            ciphertext: cell.map(|(_, ciphertext)| ciphertext).unwrap_or_default(),
        });
        let decrypt =
            |s: &refresh::Source| self.secrets.secret.decrypt(s.ciphertext.part(CellReader::Owner));
        let value = sources.iter().map(|source| decrypt(source).unwrap()).sum();
        let (step, _, after) = self.step(asset, None, |_| value);
        let refs = Ledger::cell_keys(&self.account, asset).unwrap();
        let keys = refs.map(ledger_key);
        let (ciphertext, randomness) = Ciphertext::encrypt(value, &keys, &mut self.rng);
        let statement = refresh::Refresh {
            genesis: ExecutorPallet::genesis(),
            owner: self.account.clone(),
            keys: refs,
            sources,
            refresh: Refresh { asset, page, step, ciphertext },
        };
        let secrets = [self.secrets.clone(), self.secrets.clone()];
        let proof = self.prove(&statement, &refresh::Witness { keys, secrets, randomness, after });
        Call::refresh { refresh: statement.refresh.into(), proof }
    }

    pub fn issue(&mut self, asset: AssetId, payee: &Party, amount: Amount) -> DispatchResult {
        let id = self.new_id();
        self.send(Call::issue { id, asset, recipient: payee.account.clone(), amount })
    }

    pub fn deposit(&mut self, asset: AssetId, amount: Amount) -> DispatchResult {
        let id = self.new_id();
        self.send(Call::deposit { id, asset, amount })
    }

    pub fn pay(&mut self, asset: AssetId, payee: &AccountId32, amount: Amount) -> DispatchResult {
        let call = self.transfer_call(asset, payee, amount, None);
        self.send(call)
    }

    pub fn withdraw(&mut self, asset: AssetId, amount: Amount) -> DispatchResult {
        let call = self.withdraw_call(asset, amount, None);
        self.send(call)
    }

    pub fn refresh(&mut self, asset: AssetId) -> DispatchResult {
        let call = self.refresh_call(asset);
        self.send(call)
    }
}

/// The transfer inside `call`.
pub fn transfer_of(call: &mut Call<Test>) -> &mut Transfer<AccountId32> {
    match call {
        Call::transfer { transfer, .. } => transfer,
        _ => panic!("not a transfer"),
    }
}
