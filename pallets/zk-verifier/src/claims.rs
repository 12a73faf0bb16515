//! What other pallets call: turning a statement into a claim, and checking it.

use crate::*;
use alloc::vec::Vec;
use frame_support::{dispatch::DispatchClass, ensure};
use tacit_circuits::{Shape, Statement, Transcript, keys::Point, verifier::Claim};
use tacit_ckks::ledger::{BundleKeys, Full, PublicKey};
use tacit_protocol::{Proof, Scalar, StatementKind, key_hash};

/// Why a proof was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerifyError {
    /// It names a verifying key that its statement does not accept.
    UnacceptedKey,
    /// It does not prove its statement.
    Invalid,
}

environmental::environmental!(collected: Vec<Claim>);

impl<T: Config> Pallet<T> {
    /// Checks that `proof` proves `statement` or, within [`Self::deferring`], leaves that for later.
    pub fn verify(statement: &impl Statement, proof: &Proof) -> Result<(), VerifyError> {
        let mut claims = alloc::vec![Self::claim(statement, proof)?];
        let is_deferred = T::Backend::DEFERS && collected::with(|_| ()).is_some();
        ensure!(is_deferred || Self::all_hold(&claims), VerifyError::Invalid);
        collected::with(|collected| collected.append(&mut claims));
        Ok(())
    }

    /// Runs `work` as though its proofs were true, if the backend allows that, and returns their claims.
    /// Unless they [`Self::all_hold`], the caller must discard all that `work` did.
    #[must_use]
    pub fn deferring<R>(work: impl FnOnce() -> R) -> (R, Vec<Claim>) {
        if T::Backend::DEFERS { Self::collecting(work) } else { (work(), Vec::new()) }
    }

    /// As [`Self::deferring`], but with the claims of accepted proofs under any backend.
    #[must_use]
    pub fn collecting<R>(work: impl FnOnce() -> R) -> (R, Vec<Claim>) {
        let mut claims = Vec::new();
        (collected::using(&mut claims, work), claims)
    }

    /// Verifies `claims` in one batch.
    pub fn all_hold(claims: &[Claim]) -> bool {
        claims.is_empty() || T::Backend::verify(claims)
    }

    /// Gathers all that a backend needs to check `proof`.
    pub fn claim<S: Statement>(statement: &S, proof: &Proof) -> Result<Claim, VerifyError> {
        let id = &proof.key;
        ensure!(Self::accepts(S::KIND, id), VerifyError::UnacceptedKey);
        let key = Heads::<T>::get(id).ok_or(VerifyError::UnacceptedKey)?;

        let transcript = Transcript::new(statement, id, &proof.witness_hash, T::Backend::wide_hash);
        let points = match S::KIND.is_bundle() {
            true => Self::combined_point(statement, id, &transcript.challenge())
                .map(|point| alloc::vec![point]),
            false => Self::separate_points(statement, id),
        };
        let points = points.ok_or(VerifyError::Invalid)?;
        Ok(Claim { key, scalars: transcript.scalars_of(statement), points, proof: proof.clone() })
    }

    fn separate_points(statement: &impl Statement, id: &Hash) -> Option<Vec<Point>> {
        let (mut slots, mut points) = (0.., Vec::new());
        for (ledger_key, slot) in statement.keys().into_iter().zip(&mut slots) {
            points.push(Self::key_point(id, slot, ledger_key)?);
        }
        for (poly, slot) in statement.ciphertexts().into_iter().zip(slots) {
            points.push(Self::prepare(id, slot, poly)?);
        }
        Some(points)
    }

    fn combined_point(bundle: &impl Statement, id: &Hash, challenge: &Scalar) -> Option<Point> {
        let mut keys = bundle.keys().into_iter().map(LedgerKeys::<T>::get);
        let (sender, auditor) = (keys.next()??, keys.next()??);
        let keys = BundleKeys { sender, auditor, payees: keys.collect::<Option<_>>()? };
        let bases = SlotBases::<T>::get((id, 0))?;
        T::Backend::prepare_combined(&bases, &keys, challenge)
    }

    /// Prepares the points that `proof` will need for these ledger `keys`, if a new verifying key
    /// has left any missing, and charges the block for them.
    pub fn prepare_keys(kind: StatementKind, proof: &Proof, keys: &[Hash]) {
        if Self::accepts(kind, &proof.key) {
            keys.iter()
                .zip(0..)
                .for_each(|(key, slot)| _ = Self::key_point(&proof.key, slot, *key));
        }
    }

    /// Stores a ledger key and prepares its points. Returns the hash that statements name it by.
    pub fn store_ledger_key(key: &PublicKey) -> Hash {
        let hash = key_hash(key);
        if !LedgerKeys::<T>::contains_key(hash) {
            LedgerKeys::<T>::insert(hash, key);
            for (kind, id) in Self::current_keys() {
                for slot in 0..Shape::of(kind).keys as u32 {
                    Points::<T>::set(id, (hash, slot), Self::prepare(&id, slot, &key.0));
                }
            }
        }
        hash
    }

    /// The verifying key that wallets should use for each statement.
    pub fn current_keys() -> Vec<(StatementKind, Hash)> {
        let current = |kind| Some((kind, Accepted::<T>::get(kind)?.current));
        StatementKind::ALL.into_iter().filter_map(current).collect()
    }

    pub(crate) fn accepts(kind: StatementKind, id: &Hash) -> bool {
        Accepted::<T>::get(kind).is_some_and(|Versions { current, previous }| {
            current == *id || previous.is_some_and(|(old, last)| old == *id && Self::now() <= last)
        })
    }

    pub(crate) fn key_point(id: &Hash, slot: u32, ledger_key: Hash) -> Option<Point> {
        Points::<T>::get(id, (ledger_key, slot)).or_else(|| {
            // A call's weight assumes stored points, so the block is charged for this one.
            frame_system::Pallet::<T>::register_extra_weight_unchecked(
                T::WeightInfo::prepare_point(),
                DispatchClass::Normal,
            );
            let point = Self::prepare(id, slot, &LedgerKeys::<T>::get(ledger_key)?.0)?;
            Points::<T>::insert(id, (ledger_key, slot), point);
            Some(point)
        })
    }

    fn prepare(id: &Hash, slot: u32, poly: &Full) -> Option<Point> {
        T::Backend::prepare(&SlotBases::<T>::get((id, slot))?, poly)
    }
}
