//! Each asset's auditors, past and present.
//!
//! A tenure keeps the key that it began with, whatever its auditor registers later. Cells of two
//! tenures are never summed, so after a change credits open a new page and debits wait for a refresh.

use crate::*;
use frame_support::{dispatch::DispatchResult, ensure};
use tacit_protocol::*;

/// The hash of `PublicKey::nobody`, which every payment would otherwise expand and hash.
const NOBODY: Hash = [
    0x4b, 0xe8, 0xbb, 0x85, 0x58, 0x1d, 0x0e, 0x93, 0x27, 0x58, 0x7c, 0xe5, 0xea, 0xc1, 0x93, 0xe5,
    0x5e, 0x58, 0x0f, 0x28, 0xcf, 0x2d, 0x8c, 0x70, 0xe7, 0x0b, 0xd2, 0xd4, 0x0a, 0x2a, 0x5a, 0x0e,
];

impl<T: Config> Pallet<T> {
    /// The key that the auditor's part of a new ciphertext is for, with its tenure's number.
    pub(crate) fn auditor_key(asset: AssetId) -> Result<KeyRef, Error<T>> {
        if let Some(key) = AuditKeys::<T>::get(asset) {
            return Ok(key);
        }
        ensure!(Assets::<T>::contains_key(asset), Error::<T>::UnknownAsset);
        Ok(KeyRef { epoch: 0, hash: NOBODY })
    }

    pub(crate) fn begin_tenure(
        asset: AssetId,
        number: Epoch,
        auditor: T::AccountId,
    ) -> DispatchResult {
        ensure!(number < MAX_EPOCHS, Error::<T>::TooManyEpochs);
        let key = Self::keys(&auditor).ok_or(Error::<T>::AuditorNotRegistered)?.key;
        EverAudited::<T>::insert(asset, &auditor, ());
        let tenure = Tenure { auditor, key, since: Self::here(), handover: None };
        Tenures::<T>::insert(asset, number, tenure);
        AuditKeys::<T>::insert(asset, KeyRef { epoch: number, ..key });
        Ok(())
    }

    /// An asset without an auditor never gets one: its holders were promised none.
    pub(crate) fn replace_auditor(id: AssetId, auditor: T::AccountId) -> DispatchResult {
        let mut asset = Assets::<T>::get(id).ok_or(Error::<T>::UnknownAsset)?;
        let last = AuditKeys::<T>::get(id).ok_or(Error::<T>::NoAuditor)?.epoch;
        let tenure = last.saturating_add(1);
        Self::begin_tenure(id, tenure, auditor.clone())?;
        asset.terms.auditor = Some(auditor.clone());
        Assets::<T>::insert(id, asset);
        Self::deposit_event(Event::AuditorSet { asset: id, auditor, tenure });
        Ok(())
    }

    /// A handover may be made again until its successor takes office. Later, a dismissed auditor could
    /// take back what its successors need.
    pub(crate) fn record_handover(
        caller: &T::AccountId,
        asset: AssetId,
        number: Epoch,
        handover: Handover<T::AccountId>,
    ) -> DispatchResult {
        let tenure = Tenures::<T>::get(asset, number).filter(|tenure| tenure.auditor == *caller);
        let (tenure, successor) =
            (tenure.ok_or(Error::<T>::NotAuditor)?, handover.successor.clone());
        ensure!(CurrentEpoch::<T>::contains_key(&successor), Error::<T>::AuditorNotRegistered);
        let is_final = |old: &Handover<_>| EverAudited::<T>::contains_key(asset, &old.successor);
        ensure!(!tenure.handover.as_ref().is_some_and(is_final), Error::<T>::HandoverFinal);
        Tenures::<T>::insert(asset, number, Tenure { handover: Some(handover), ..tenure });
        Self::deposit_event(Event::HandedOver { asset, tenure: number, successor });
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn nobody_is_the_hash_of_that_key() {
    assert_eq!(NOBODY, key_hash(&tacit_ckks::ledger::PublicKey::nobody()));
}
