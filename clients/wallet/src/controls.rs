//! What an asset's issuer and auditor can do to an account.

use crate::{
    Address, AssetInfo, Error, IdempotencyKey, Memo, asset_name,
    audit::keyring,
    error::Result,
    memo::{self, Envelope},
    outbox::Outbox,
    planner::Need,
    prover::{Leg, Prover},
    upkeep::UpkeepSender,
    view::{Cells, View, check_controls},
};
use rand::rngs::OsRng;
use tacit_circuits::Opening;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// The reference of every forced transfer.
const FORCED: &str = "forced transfer";

/// A transfer out of another's account. The issuer orders it, and the auditor must state it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seizure {
    /// Whose money it is.
    pub owner: Address,
    /// Who is to be paid.
    pub payee: Address,
    /// Minor units.
    pub amount: Amount,
}

/// An open order, as one wallet can read it.
#[derive(Clone, Debug)]
pub struct OpenOrder {
    /// Who is to be paid.
    pub payee: Address,
    /// Minor units, for the issuer and the auditor.
    pub amount: Option<Amount>,
    /// The issuer's reason. Escape it for display.
    pub reason: String,
}

fn envelope<'a>(payment: &'a PaymentKey<Address>, order: &'a ForcedOrder<Address>) -> Envelope<'a> {
    Envelope { sealed: &order.memo, payment, commitment: &order.amount_commitment }
}

/// The amount of an order that this wallet made.
pub async fn ordered_amount(
    view: &View,
    at: &Snapshot<'_>,
    owner: Address,
    order: &ForcedOrder<Address>,
) -> Result<Option<Amount>> {
    let payment = PaymentKey { sender: owner, id: order.id };
    let opened = view.open_memo(at, envelope(&payment, order), PaymentReader::Sender).await?;
    Ok(opened.map(|it| it.amount.value))
}

#[derive(Clone, Copy)]
pub struct Officer<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
}

impl Officer<'_> {
    pub async fn set_freeze(
        &self,
        asset: &AssetInfo,
        account: Address,
        sending: Option<bool>,
        receiving: Option<bool>,
    ) -> Result<Freeze> {
        let old = self.view.chain.best().await?.controls(&account, asset.id).await?.freeze;
        let freeze = Freeze {
            sending: sending.unwrap_or(old.sending),
            receiving: receiving.unwrap_or(old.receiving),
        };
        self.outbox
            .submit_until_final(async |at| {
                self.view.check_issuer(at, asset).await?;
                if at.account_keys(&account).await?.is_none() {
                    return Err(Error::CounterpartyNotRegistered {
                        role: "account",
                        address: account,
                    });
                }
                let is_set = at.controls(&account, asset.id).await?.freeze == freeze;
                Ok((!is_set).then_some(Call::SetFreeze { asset: asset.id, account, freeze }))
            })
            .await
            .map(|()| freeze)
    }

    pub async fn order_transfer(
        &self,
        asset: &AssetInfo,
        seizure: Seizure,
        id: &IdempotencyKey,
        reason: &str,
    ) -> Result<()> {
        let Seizure { owner, payee, amount } = seizure;
        let memo = Memo::new(FORCED, reason).ok().filter(|_| !reason.trim().is_empty());
        let memo = memo.ok_or_else(|| Error::Invalid("a reason is 1 to 140 characters".into()))?;
        if amount == 0 || owner == payee {
            return Err(Error::Invalid(
                "a forced transfer needs an amount, and a payee other than the owner".into(),
            ));
        }
        let payment =
            PaymentKey { sender: owner, id: self.view.keys().phrase_id(id)?.for_order(asset.id) };
        if self.view.chain.finalized().await?.payment(&payment).await?.is_some() {
            return Err(Error::Invalid(format!(
                "the order with the ID {:?} has been carried out",
                id.as_str()
            )));
        }
        self.outbox
            .submit_until_final(async |at| {
                self.view.check_issuer(at, asset).await?;
                if at.payment(&payment).await?.is_some() {
                    return Ok(None);
                }
                if let Some(open) =
                    at.order(&owner, asset.id).await?.filter(|it| it.id == payment.id)
                {
                    let is_alike = (open.payee, ordered_amount(self.view, at, owner, &open).await?)
                        == (payee, Some(amount));
                    return is_alike
                        .then_some(None)
                        .ok_or_else(|| Error::IdConflict(id.as_str().into()));
                }
                let (opening, auditor) =
                    (Opening::random(amount, &mut OsRng), self.view.auditor(at, asset).await?);
                let readers = [self.view.own_reader(at).await?.memo_key, None, auditor.memo_key];
                let order = ForcedOrder {
                    id: payment.id,
                    payee,
                    amount_commitment: opening.amount_commitment(),
                    memo: memo::seal(&memo, &opening, &payment, readers, None),
                    reason: Reason::truncate_from(reason.into()),
                };
                Ok(Some(Call::OrderTransfer { asset: asset.id, owner, order }))
            })
            .await
    }

    pub async fn cancel_order(&self, asset: &AssetInfo, owner: Address) -> Result<()> {
        let order = self.view.chain.finalized().await?.order(&owner, asset.id).await?;
        let payment = PaymentKey { sender: owner, id: order.ok_or(Error::NoOrder(owner))?.id };
        self.outbox
            .submit_until_final(async |at| {
                self.view.check_issuer(at, asset).await?;
                if at.payment(&payment).await?.is_some() {
                    return Err(Error::NoOrder(owner));
                }
                Ok(at
                    .order(&owner, asset.id)
                    .await?
                    .map(|_| Call::CancelOrder { asset: asset.id, owner }))
            })
            .await
    }

    pub async fn open_order(&self, asset: &AssetInfo, owner: Address) -> Result<Option<OpenOrder>> {
        let at = self.view.chain.finalized().await?;
        let Some(order) = at.order(&owner, asset.id).await? else { return Ok(None) };
        let mut amount = ordered_amount(self.view, &at, owner, &order).await?;
        if asset.terms.auditor == Some(self.view.address()) {
            let (keyring, payment) =
                (keyring(self.view, &at, asset).await?, PaymentKey { sender: owner, id: order.id });
            amount = keyring.open_memo(envelope(&payment, &order)).map(|it| it.amount.value);
        }
        Ok(Some(OpenOrder {
            payee: order.payee,
            amount,
            reason: String::from_utf8_lossy(&order.reason).into(),
        }))
    }

    pub async fn force_transfer(&self, asset: &AssetInfo, seizure: Seizure) -> Result<PaymentId> {
        let (Seizure { owner, payee, amount }, at) = (seizure, self.view.chain.finalized().await?);
        let (keyring, no_order) = (keyring(self.view, &at, asset).await?, || Error::NoOrder(owner));
        if asset.terms.auditor != Some(self.view.address()) {
            return Err(Error::NotAuditor(asset_name(&asset.terms)));
        }
        let order = at.order(&owner, asset.id).await?.ok_or_else(no_order)?;
        let payment = PaymentKey { sender: owner, id: order.id };
        let opening = keyring.open_memo(envelope(&payment, &order)).map(|it| it.amount);
        let opening =
            opening.filter(|it| (order.payee, it.value) == (payee, amount)).ok_or_else(|| {
                Error::Invalid(
                    "the issuer ordered another payee or amount; `tacit force show` gives them"
                        .into(),
                )
            })?;
        let reason = String::from_iter(String::from_utf8_lossy(&order.reason).chars().take(140));
        let (memo, cells) = (
            Memo::new(FORCED, &reason)?,
            Cells { view: self.view, owner, asset: asset.id, keyring: Some(&keyring) },
        );

        self.outbox
            .drive(async |round, state| {
                if round.finalized.payment(&payment).await?.is_some_and(|it| it.pending == 0) {
                    return Ok(Some(order.id));
                }
                if round.is_preparing() || round.best.payment(&payment).await?.is_some() {
                    return Ok(None);
                }
                if round.best.order(&owner, asset.id).await?.as_ref() != Some(&order) {
                    return Err(no_order());
                }
                check_controls(&round.best, asset, None, Some(payee)).await?;
                let upkeep_sender = UpkeepSender { outbox: self.outbox, prover: self.prover };
                if let Some(from) = upkeep_sender
                    .make_ready(round, state, cells, asset, Need::Amount(amount))
                    .await?
                {
                    let reader = self.view.counterparty(&round.best, "payee", payee).await?;
                    let leg = Leg {
                        id: order.id,
                        recipient: payee,
                        payee: reader,
                        amount: opening.clone(),
                        memo: memo.clone(),
                        annotation: None,
                    };
                    let (transfer, proof) = self.prover.transfer(&from, leg, None).await?;
                    self.outbox
                        .attempt(round, state, Call::ForceTransfer { owner, transfer, proof }, None)
                        .await?;
                }
                Ok(None)
            })
            .await
    }
}
