//! Checking an owner's consent.

use crate::Account;
use alloc::collections::BTreeSet;
use sp_runtime::{MultiSignature, traits::Verify};
use tacit_protocol::{Consent, Hash};

/// An address does not say which scheme its key is of, so each that fits the length is tried.
fn is_signed(signer: &Account, message: &Hash, signature: &[u8]) -> bool {
    let readings = if let Ok(bytes) = <[u8; 64]>::try_from(signature) {
        [MultiSignature::Sr25519(bytes.into()), MultiSignature::Ed25519(bytes.into())]
    } else if let Ok(bytes) = <[u8; 65]>::try_from(signature) {
        [MultiSignature::Ecdsa(bytes.into()), MultiSignature::Eth(bytes.into())]
    } else {
        return false;
    };
    readings.iter().any(|reading| reading.verify(&message[..], signer))
}

/// Whether `account` has signed `message` or, if it is joint, a threshold of its owners have.
pub(crate) fn is_given(consent: &Consent<Account>, account: &Account, message: &Hash) -> bool {
    let (owners, threshold) = match &consent.owners {
        None => (core::slice::from_ref(account), 1),
        Some(owners) if Account::new(owners.account()) == *account => {
            (owners.accounts.as_slice(), usize::from(owners.threshold).max(1))
        }
        Some(_) => return false,
    };
    let signed = consent
        .signatures
        .iter()
        .filter(|(signer, signature)| {
            owners.contains(signer) && is_signed(signer, message, signature)
        })
        .map(|(signer, _)| signer);
    BTreeSet::from_iter(signed).len() >= threshold
}
