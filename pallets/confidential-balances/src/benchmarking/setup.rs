//! The states in which each call costs the most.

use crate::*;
use alloc::vec;
use codec::Codec;
use frame_benchmarking::{BenchmarkError, account};
use frame_support::traits::Get;
use sp_runtime::DispatchError;
use tacit_circuits::specimens::{self, Specimens};
use tacit_ckks::ledger::{CellCiphertext, PublicKey, SlotCiphertext};
use tacit_protocol::*;

pub type Outcome<T = ()> = Result<T, BenchmarkError>;

pub const EPOCHS: Epochs = Epochs { owner: 0, auditor: 0 };

/// The specimens, on a chain with their genesis hash.
pub fn specimens<T: Config>() -> Outcome<Specimens<T::AccountId>> {
    let specimens: Specimens<_> = frame_support::storage::unhashed::get(specimens::STORAGE_KEY)
        .ok_or("genesis has no specimens; run the benchmarks with `make weights`")?;
    let zero = frame_system::pallet_prelude::BlockNumberFor::<T>::default();
    frame_system::BlockHash::<T>::insert(zero, T::Hash::from(specimens.genesis));
    Ok(specimens)
}

pub fn terms<T: Config>(asset: AssetId, auditor: Option<T::AccountId>) -> AssetTerms<T::AccountId> {
    let name = AssetName::truncate_from(vec![b'A' + asset as u8; MAX_ASSET_NAME as usize]);
    AssetTerms { name, decimals: 2, issuer: account("issuer", 0, 0), cap: Amount::MAX, auditor }
}

/// A ciphertext unlike any other `number`'s, since a storage proof holds equal values only once.
pub fn variant<Ciphertext: Codec>(ciphertext: &Ciphertext, number: u32) -> Outcome<Ciphertext> {
    // These bytes are low bits of the first coefficient, with a version before it or without.
    let mut bytes = ciphertext.encode();
    bytes.splice(3..7, number.to_le_bytes());
    Ok(Ciphertext::decode(&mut &bytes[..]).map_err(|_| "the variant is no ciphertext")?)
}

fn store<T: Config>(key: &PublicKey) {
    pallet_zk_verifier::LedgerKeys::<T>::insert(key_hash(key), key);
}

fn movement(number: u32) -> Movement {
    Movement::Transfer(hash("tacit/benchmark", &number))
}

/// Which bundles some terms belong to.
#[derive(Clone, Copy)]
pub enum Bundles {
    OneEach,
    OneForAll,
}

/// A chain on which the specimens' parties have registered and their asset exists. The next payment
/// has an old one to forget, and a full page to turn.
pub struct Fixture<T: Config> {
    pub specimens: Specimens<T::AccountId>,
    pub asset: AssetId,
    pub owner: T::AccountId,
    pub payee: T::AccountId,
}

impl<T: Config + pallet_timestamp::Config<Moment = u64>> Fixture<T> {
    pub fn new() -> Outcome<Self> {
        let specimens = specimens::<T>()?;
        for (account, Registration { key, key_id, memo_key, endorsement }) in
            specimens.parties.clone()
        {
            let key = KeyRef { epoch: 0, hash: key_hash(&key) };
            KeySets::<T>::insert(&account, 0, AccountKeys { key, key_id, memo_key, endorsement });
            CurrentEpoch::<T>::insert(&account, 0);
            frame_system::Pallet::<T>::inc_providers(&account);
        }
        let [owner, payee, auditor] = specimens.parties.clone().map(|(account, _)| account);
        let asset = specimens.transfer.0.asset;
        for id in 0..=asset {
            Pallet::<T>::add_asset(terms::<T>(id, Some(auditor.clone())))?;
        }
        ApprovalRequired::<T>::insert(asset, ());
        [&owner, &payee].into_iter().for_each(|it| ApprovedHolders::<T>::insert(asset, it, ()));
        let fixture = Self { specimens, asset, owner, payee };
        fixture.put_cell(
            &fixture.payee,
            Slot::Page(0),
            T::MaxPageTerms::get(),
            &Default::default(),
        );

        fixture.record_old_payments(1)?;
        Ok(fixture)
    }

    /// Records `count` settled payments, and moves the clock past their window.
    pub fn record_old_payments(&self, count: u32) -> Outcome {
        pallet_timestamp::Now::<T>::put(0);
        let earlier = WindowSpan::<T>::get().end as u32;
        for number in (earlier..earlier + count).map(|it| u32::MAX - it) {
            let key = self.record(number, number, &account("old payee", number, 0))?;
            Pallet::<T>::note_applied(&key).map_err(DispatchError::from)?;
        }
        pallet_timestamp::Now::<T>::put(T::IdWindow::get() + 1);
        Ok(())
    }

    /// Registers an account with a key of its own.
    pub fn other_payee(&self, number: u32) -> Outcome<T::AccountId> {
        let keys = Pallet::<T>::keys(&self.payee).ok_or("no keys")?;
        let (payee, key) =
            (account("payee", number, 0), variant(&self.specimens.parties[1].1.key, number)?);
        store::<T>(&key);
        let key = KeyRef { epoch: 0, hash: key_hash(&key) };
        KeySets::<T>::insert(&payee, 0, AccountKeys { key, ..keys });
        CurrentEpoch::<T>::insert(&payee, 0);
        ApprovedHolders::<T>::insert(self.asset, &payee, ());
        Ok(payee)
    }

    /// A bundle with a false proof. Each payment is to another key, turns a page and has an old one to forget.
    pub fn bundle(&self, payments: u32) -> Outcome<(Bundle<T::AccountId>, Proof)> {
        let ([(_, own), _, (_, auditor)], (transfer, proof)) =
            (&self.specimens.parties, self.specimens.transfer.clone());
        let Transfer { asset, expiry, step, ciphertext, amount_commitment, memo, .. } = transfer;
        [&own.key, &auditor.key].into_iter().for_each(store::<T>);
        let [total, paid, audited] = ciphertext.c0;
        let slot = |number: u32| {
            let recipient = self.other_payee(number)?;
            self.put_cell(&recipient, Slot::Page(0), T::MaxPageTerms::get(), &Default::default());
            let (id, ciphertext) =
                (PaymentId([number as u8; 32]), SlotCiphertext([paid.clone(), audited.clone()]));
            Ok(BundleSlot { id, recipient, ciphertext, amount_commitment, memo: memo.clone() })
        };
        let slots = PerSlot::truncate_from((0..payments).map(slot).collect::<Outcome<_>>()?);
        self.record_old_payments(payments)?;
        let total =
            CellCiphertext { c1: ciphertext.c1, c0: [total, audited], ..Default::default() };
        let accepted =
            pallet_zk_verifier::Accepted::<T>::get(StatementKind::of_bundle(slots.len()));
        let proof = Proof { key: accepted.ok_or("no key for bundles")?.current, ..proof };
        Ok((Bundle { slots, asset, expiry, step, total }, proof))
    }

    /// The same, with the points that proofs are verified against. They take long to prepare.
    pub fn with_points() -> Outcome<Self> {
        let fixture = Self::new()?;
        for (_, registration) in &fixture.specimens.parties {
            Verifier::<T>::store_ledger_key(&registration.key);
        }
        Ok(fixture)
    }

    pub fn put_cell(&self, owner: &T::AccountId, slot: Slot, terms: u32, value: &CellCiphertext) {
        let id = CellId { owner: owner.clone(), asset: self.asset, slot };
        Cells::<T>::insert(
            &id,
            Cell { epochs: EPOCHS, terms, applied: terms, digest: cell_digest(value) },
        );
        CellCiphertexts::<T>::insert(&id, value);
    }

    /// Gives the owner the allowance that `step` starts from.
    pub fn set_allowance_for(&self, step: &Step) {
        let (seq, allowance, note) = (step.seq, step.before, Some(step.note.clone()));
        let holding = Holding { seq, allowance, note, ..Holding::default() };
        Holdings::<T>::insert(self.asset, &self.owner, holding);
        self.put_cell(&self.owner, Slot::Spendable, 1, &self.specimens.sources[0].1);
    }

    /// Records the payment `number` of `bundle`, which lacks only its credit.
    fn record(
        &self,
        bundle: u32,
        number: u32,
        payee: &T::AccountId,
    ) -> Outcome<PaymentKey<T::AccountId>> {
        let id = PaymentId(hash("tacit/benchmark", &number));
        let key = PaymentKey { sender: account("sender", bundle, 0), id };
        Pallet::<T>::record_payment(&key, self.asset, payee, movement(bundle))?;
        Pallet::<T>::note_applied(&key).map_err(DispatchError::from)?;
        Ok(key)
    }

    /// Deals out `terms` among `cells` cells. Each ends its payment, and together they end their `bundles`.
    pub fn queue_terms(
        &self,
        cells: u32,
        terms: core::ops::Range<u32>,
        bundles: Bundles,
    ) -> Outcome {
        for number in terms.clone() {
            let bundle = match bundles {
                Bundles::OneEach => number,
                Bundles::OneForAll => terms.start,
            };
            let payee = account("payee", number % cells, 0);
            if number < cells {
                self.put_cell(
                    &payee,
                    Slot::Page(0),
                    1,
                    &variant(&self.specimens.sources[1].1, number)?,
                );
            }
            let (payment, total) =
                (self.record(bundle, number, &payee)?, &self.specimens.sources[1].1);
            let side = Side::BundleCredit(1, SlotCiphertext(total.c0.clone()));
            let term = Term { payment, side, movement: movement(bundle) };
            if let Some(CiphertextKey::Bundle(key)) = term.ciphertext_key() {
                BundleTotals::<T>::insert(&key, variant(total, u32::MAX - bundle)?);
                BundleTerms::<T>::insert(&key, number - bundle + 1);
            }
            Pallet::<T>::queue_forced_credit(payee, self.asset, EPOCHS, term)?;
        }
        Ok(())
    }
}

/// Leaves room for one more open batch.
pub fn open_other_batches<T: Config>() {
    for _ in 1..T::MaxOpenBatches::get().min(crate::cutting::OPEN_BATCHES) {
        Executors::<T>::open(|_| [0; 32]);
    }
}
