//! What an asset's issuer and auditor can do to an account.

use crate::{
    Address, AssetInfo, Error, IdempotencyKey, Memo, asset_name,
    audit::keyring,
    error::Result,
    memo::Randomness,
    memo::{self, Envelope},
    outbox::Outbox,
    planner::{Need, check_funds},
    prover::{Leg, Prover},
    upkeep::UpkeepSender,
    view::{Cells, View, sum},
};
use rand::rngs::OsRng;
use tacit_circuits::Opening;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Call, Final, Snapshot};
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

async fn confidential_total(cells: Cells<'_>, at: &Final<'_>) -> Result<Amount> {
    let holding = at.holding(&cells.owner, cells.asset).await?;
    let held = cells.spendable(at, None).await?.map_or(0, |(_, value)| value);
    sum(held, cells.inbox(at, &holding).await?.total)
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
        let old = self.view.chain.finalized().await?.controls(&account, asset.id).await?.freeze;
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
                let last = self.view.chain.finalized().await?;
                let auditor = self.view.current_auditor(at, &last, asset).await?;
                let opening = Opening::random(amount, &mut OsRng);
                let readers = [self.view.own_reader(&last).await?.memo_key, None, auditor.memo_key];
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

    pub async fn open_orders(&self, asset: &AssetInfo) -> Result<Vec<(Address, OpenOrder)>> {
        let mut orders = Vec::new();
        for owner in self.view.chain.finalized().await?.under_order(asset.id).await? {
            orders.extend(self.open_order(asset, owner).await?.map(|order| (owner, order)));
        }
        Ok(orders)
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

        let deposit = PaymentKey { sender: owner, id: order.id.for_forced_deposit() };

        self.outbox
            .drive(async |round, state| {
                let (best, finalized) = (&round.best, &round.finalized);
                if let Some(paid) = finalized.payment(&payment).await? {
                    return Ok((paid.pending == 0).then_some(order.id));
                }
                if finalized.order(&owner, asset.id).await?.as_ref() != Some(&order) {
                    return Err(no_order());
                }
                if round.is_preparing()
                    || best.order(&owner, asset.id).await?.as_ref() != Some(&order)
                {
                    return Ok(None);
                }
                round.check_controls(asset, None, Some(payee)).await?;
                // It goes first whatever the amount, or it would bound the confidential balance.
                let public = finalized.public_balance(&owner, asset.id).await?;
                if public > 0 && finalized.payment(&deposit).await?.is_none() {
                    if best.payment(&deposit).await?.is_none() {
                        let funds = sum(confidential_total(cells, finalized).await?, public)?;
                        check_funds(asset, amount, funds, "account")?;
                        let call = Call::ForceDeposit { owner, asset: asset.id };
                        self.outbox.attempt(round, state, call, &[]).await?;
                    }
                    return Ok(None);
                }
                let upkeep_sender = UpkeepSender { outbox: self.outbox, prover: self.prover };
                if let Some(from) = upkeep_sender
                    .make_ready(round, state, cells, asset, Need::Amount(amount))
                    .await?
                {
                    let reader =
                        self.view.current_counterparty(best, finalized, "payee", payee).await?;
                    let leg = Leg {
                        randomness: Randomness::fresh(),
                        id: order.id,
                        recipient: payee,
                        payee: reader,
                        amount: opening.clone(),
                        memo: memo.clone(),
                        annotation: None,
                    };
                    let (transfer, proof) = self.prover.transfer(&from, leg, None).await?;
                    self.outbox
                        .attempt(round, state, Call::ForceTransfer { owner, transfer, proof }, &[])
                        .await?;
                }
                Ok(None)
            })
            .await
    }
}
