//! A party on the mock chain.

use super::*;
use frame_support::traits::UnfilteredDispatchable;
use rand_chacha::ChaCha8Rng;
use sp_runtime::DispatchResult;
use std::ops::{Deref, DerefMut};
use tacit_circuits::{Provable, party, prove};
use tacit_ckks::ledger::{CellCiphertext, CellReader, PublicKey};

fn with_key(name: KeyRef) -> (KeyRef, PublicKey) {
    (name, pallet_zk_verifier::LedgerKeys::<Test>::get(name.hash).unwrap())
}

impl party::Ledger<AccountId32> for Test {
    fn genesis(&self) -> Hash {
        ExecutorPallet::genesis()
    }

    fn now(&self) -> BlockNumber {
        Ledger::now()
    }

    fn holding(&self, account: &AccountId32, asset: AssetId) -> Holding {
        Holdings::<Test>::get(asset, account)
    }

    fn keys(&self, account: &AccountId32) -> (KeyRef, PublicKey) {
        with_key(Ledger::keys(account).unwrap().key)
    }

    fn auditor(&self, asset: AssetId) -> (KeyRef, PublicKey) {
        with_key(Ledger::auditor_key(asset).unwrap())
    }

    fn cell(&self, id: &CellId<AccountId32>) -> Option<CellCiphertext> {
        Ledger::cell(id).map(|(_, ciphertext)| ciphertext)
    }

    fn prove<S: Provable>(
        &self,
        statement: &S,
        witness: &S::Witness,
        rng: &mut ChaCha8Rng,
    ) -> Proof {
        let key = &KEYS[S::KIND as usize];
        if RealProofs::get() {
            return prove(key, statement, witness, rng).unwrap();
        }
        Proof { key: key.id(), witness_hash: Scalar::default(), a: [0; 32], b: [0; 64], c: [0; 32] }
    }
}

pub struct Party(party::Party<AccountId32>);

impl Deref for Party {
    type Target = party::Party<AccountId32>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Party {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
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
        Self(party::Party::new([0x80 | number; 32].into(), number.into()))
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

    pub fn holding(&self, asset: AssetId) -> Holding {
        Holdings::<Test>::get(asset, &self.account)
    }

    /// The value of the current allowance.
    pub fn allowance(&self, asset: AssetId) -> Amount {
        self.value_of(&self.holding(asset).allowance)
    }

    /// `owner`'s balance, pending terms included, decrypted with this party's key.
    pub fn read(&self, owner: &Party, asset: AssetId, reader: CellReader) -> Amount {
        let holding = owner.holding(asset);
        let pages = (holding.oldest_page..=holding.open_page).map(Slot::Page);
        let cells =
            pages.chain([Slot::Spendable]).map(|slot| whole_cell(&owner.cell_id(asset, slot)));
        cells.map(|cell| self.decrypt(&cell, reader)).sum()
    }

    pub fn balance(&self, asset: AssetId) -> Amount {
        self.read(self, asset, CellReader::Owner)
    }

    pub fn register_call(&mut self) -> Call<Test> {
        let (registration, proof) = self.0.register(&Test);
        Call::register { registration: registration.into(), proof }
    }

    /// Publishes the same keys under the next epoch.
    pub fn rekey(&mut self) -> DispatchResult {
        let (registration, proof) = self.0.register(&Test);
        self.send(Call::rekey { registration: registration.into(), proof })
    }

    pub fn transfer_call(
        &mut self,
        asset: AssetId,
        payee: &AccountId32,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> Call<Test> {
        let (transfer, proof) = self.0.transfer(&Test, asset, payee, amount, chained_to);
        Call::transfer { transfer: transfer.into(), proof }
    }

    pub fn bundle_call(
        &mut self,
        asset: AssetId,
        payments: &[(AccountId32, Amount)],
        chained_to: Option<&Step>,
    ) -> Call<Test> {
        let (bundle, proof) = self.0.bundle(&Test, asset, payments, chained_to);
        Call::transfer_bundle { bundle: bundle.into(), proof }
    }

    pub fn pay_all(
        &mut self,
        asset: AssetId,
        payments: &[(AccountId32, Amount)],
    ) -> DispatchResult {
        let call = self.bundle_call(asset, payments, None);
        self.send(call)
    }

    pub fn withdraw_call(
        &mut self,
        asset: AssetId,
        amount: Amount,
        chained_to: Option<&Step>,
    ) -> Call<Test> {
        let (withdrawal, proof) = self.0.withdraw(&Test, asset, amount, chained_to);
        Call::withdraw { withdrawal: withdrawal.into(), proof }
    }

    pub fn refresh_call(&mut self, asset: AssetId) -> Call<Test> {
        let (refresh, proof) = self.0.refresh(&Test, asset);
        Call::refresh { refresh: refresh.into(), proof }
    }

    pub fn row_call(&mut self, id: CycleId, payments: &[(AccountId32, Amount)]) -> Call<Test> {
        let (row, proof) = self.0.row(&Test, (id, &cycle(id)), payments);
        Call::post_row { row: row.into(), proof }
    }

    /// Posts a row with these `amounts` for the other participants, in their order.
    pub fn owe(&mut self, id: CycleId, amounts: &[Amount]) -> DispatchResult {
        let cycle = cycle(id);
        let others = cycle.accounts().filter(|it| **it != self.account).cloned();
        let call = self.row_call(id, &Vec::from_iter(others.zip(amounts.iter().copied())));
        self.send(call)
    }

    /// `None` if it is short.
    pub fn confirm_call(&mut self, id: CycleId) -> Option<Call<Test>> {
        let (confirmation, proof) = self.0.confirmation(&Test, (id, &cycle(id)))?;
        Some(Call::confirm_position { confirmation: confirmation.into(), proof })
    }

    pub fn confirm(&mut self, id: CycleId) -> DispatchResult {
        let call = self.confirm_call(id).expect("it is not short");
        self.send(call)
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

pub fn cycle(id: CycleId) -> Cycle<AccountId32> {
    Cycles::<Test>::get(id).unwrap()
}

pub fn accounts<'a>(parties: impl IntoIterator<Item = &'a Party>) -> PerMember<AccountId32> {
    PerMember::truncate_from(parties.into_iter().map(|it| it.account.clone()).collect())
}

pub fn circle_terms(name: &str, asset: AssetId, members: &[Party]) -> CircleTerms<AccountId32> {
    let name = CircleName::truncate_from(name.into());
    CircleTerms { name, asset, members: accounts(members), line_bytes: MIN_LINE_BYTES }
}

/// Makes an active circle of `members`.
pub fn form_circle(name: &str, asset: AssetId, members: &[Party]) -> CircleId {
    let circle = CircleCount::<Test>::get();
    assert_ok!(members[0].send(Call::create_circle { terms: circle_terms(name, asset, members) }));
    members[1..].iter().for_each(|it| it.send(Call::join_circle { circle }).unwrap());
    circle
}

/// The transfer inside `call`.
pub fn transfer_of(call: &mut Call<Test>) -> &mut Transfer<AccountId32> {
    match call {
        Call::transfer { transfer, .. } => transfer,
        _ => panic!("not a transfer"),
    }
}
