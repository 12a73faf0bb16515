//! Building a bundle.

use super::{Leg, Prover, debit, fresh_rng};
use crate::{Address, Error, Progress, error::Result, view::Position};
use tacit_circuits::{bundle::Witness, with_bundle};
use tacit_ckks::ledger::{BundleCiphertext, BundleKeys};
use tacit_protocol::*;

impl Prover {
    /// A bundle of `legs` in their order, whose total the allowance covers.
    pub async fn bundle(
        &self,
        from: &Position<'_>,
        legs: Vec<Leg>,
        purpose: Option<Purpose<Address>>,
    ) -> Result<(Bundle<Address>, Proof)> {
        (self.observer)(Progress::Proving);
        let unfit = || Error::Invalid("these payments do not fit a bundle".into());
        let (sender, auditor) = (from.owner.key.clone(), from.auditor.key.clone());
        let keys = BundleKeys {
            sender,
            auditor,
            payees: legs.iter().map(|it| it.payee.key.clone()).collect(),
        };
        let values = zeroize::Zeroizing::new(Vec::from_iter(legs.iter().map(|it| it.amount.value)));
        let (ciphertext, randomness) =
            BundleCiphertext::encrypt(&values, &keys, &mut fresh_rng()).ok_or_else(unfit)?;
        let total =
            values.iter().try_fold(0, |sum: Amount, &it| sum.checked_add(it)).ok_or_else(unfit)?;
        let (step, allowances) = debit(from, total)?;

        let note_key = from.cells.secrets(from.state.epochs)?.note();
        let slots = legs.iter().zip(ciphertext.slots).map(|(leg, ciphertext)| BundleSlot {
            id: leg.id,
            recipient: leg.recipient,
            ciphertext,
            amount_commitment: leg.amount.amount_commitment(),
            memo: leg.sealed_memo(from, &note_key),
        });
        let slots = Vec::from_iter(slots).try_into().map_err(|_| unfit())?;
        let (asset, expiry) = (from.cells.asset, from.expiry);
        let bundle = Bundle { slots, asset, expiry, step, total: ciphertext.total };

        let readers =
            [&from.owner, &from.auditor].into_iter().chain(legs.iter().map(|it| &it.payee));
        let names = Vec::from_iter(readers.map(|reader| reader.name));
        let amounts = legs.into_iter().map(|leg| leg.amount).collect();
        let witness = Witness { keys, randomness, amounts, total, allowances };
        let proof =
            with_bundle!(self.genesis, from.cells.owner, names, bundle.clone(), |statement| {
                self.prove(&from.overview, purpose, statement, witness).await?
            });
        Ok((bundle, proof))
    }
}
