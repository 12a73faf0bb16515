//! What an asset's issuer and auditor can do to an account.

use crate::{
    Address, AssetInfo, Error, Label, Memo, Wallet, asset_name,
    cells::Cells,
    error::Result,
    memo::{self, Envelope},
    plan::check_controls,
    position::{Need, Position},
    proofs::Leg,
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

impl Wallet {
    /// As the issuer, freezes or frees `account`'s `sending` and `receiving`, or leaves one as it is.
    /// Returns the outcome once it is final.
    pub async fn set_freeze(
        &self,
        asset: &AssetInfo,
        account: Address,
        sending: Option<bool>,
        receiving: Option<bool>,
    ) -> Result<Freeze> {
        let old = self.client.best().await?.controls(&account, asset.id).await?.freeze;
        let freeze = Freeze {
            sending: sending.unwrap_or(old.sending),
            receiving: receiving.unwrap_or(old.receiving),
        };
        self.bring_about(async |at| {
            self.check_issuer(at, asset).await?;
            if at.account_keys(&account).await?.is_none() {
                return Err(Error::CounterpartyNotRegistered { role: "account", address: account });
            }
            let is_set = at.controls(&account, asset.id).await?.freeze == freeze;
            Ok((!is_set).then(|| Call::ledger("set_freeze", (asset.id, account, freeze))))
        })
        .await
        .map(|()| freeze)
    }

    /// As the issuer, orders `seizure` at most once for each `id`, and returns once that is final. The
    /// `reason` is public.
    pub async fn order_transfer(
        &self,
        asset: &AssetInfo,
        seizure: Seizure,
        id: &Label,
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
            PaymentKey { sender: owner, id: self.keys.payment_id(id)?.for_order(asset.id) };
        if self.client.finalized().await?.payment(&payment).await?.is_some() {
            return Err(Error::Invalid(format!(
                "the order with the ID {:?} has been carried out",
                id.as_str()
            )));
        }
        self.bring_about(async |at| {
            self.check_issuer(at, asset).await?;
            if at.payment(&payment).await?.is_some() {
                return Ok(None);
            }
            if let Some(open) = at.order(&owner, asset.id).await?.filter(|it| it.id == payment.id) {
                let is_alike = (open.payee, self.ordered_amount(at, owner, &open).await?)
                    == (payee, Some(amount));
                return is_alike
                    .then_some(None)
                    .ok_or_else(|| Error::IdConflict(id.as_str().into()));
            }
            let (opening, auditor) =
                (Opening::random(amount, &mut OsRng), self.auditor(at, asset).await?);
            let readers = [self.own_reader(at).await?.memo_key, None, auditor.memo_key];
            let order = ForcedOrder {
                id: payment.id,
                payee,
                amount_commitment: opening.amount_commitment(),
                memo: memo::seal(&memo, &opening, &payment, readers),
                reason: Reason::truncate_from(reason.into()),
            };
            Ok(Some(Call::ledger("order_transfer", (asset.id, owner, order))))
        })
        .await
    }

    /// As the issuer, takes back the order against `owner`, and returns once that is final. It fails if the
    /// auditor comes first.
    pub async fn cancel_order(&self, asset: &AssetInfo, owner: Address) -> Result<()> {
        let order = self.client.finalized().await?.order(&owner, asset.id).await?;
        let payment = PaymentKey { sender: owner, id: order.ok_or(Error::NoOrder(owner))?.id };
        self.bring_about(async |at| {
            self.check_issuer(at, asset).await?;
            if at.payment(&payment).await?.is_some() {
                return Err(Error::NoOrder(owner));
            }
            Ok(at
                .order(&owner, asset.id)
                .await?
                .map(|_| Call::ledger("cancel_order", (asset.id, owner))))
        })
        .await
    }

    /// The amount of an order that this wallet made.
    pub(crate) async fn ordered_amount(
        &self,
        at: &Snapshot<'_>,
        owner: Address,
        order: &ForcedOrder<Address>,
    ) -> Result<Option<Amount>> {
        let payment = PaymentKey { sender: owner, id: order.id };
        let opened = self.open_memo(at, envelope(&payment, order), PaymentReader::Sender).await?;
        Ok(opened.map(|it| it.amount.value))
    }

    /// The open order against `owner`.
    pub async fn open_order(&self, asset: &AssetInfo, owner: Address) -> Result<Option<OpenOrder>> {
        let at = self.client.finalized().await?;
        let Some(order) = at.order(&owner, asset.id).await? else { return Ok(None) };
        let mut amount = self.ordered_amount(&at, owner, &order).await?;
        if asset.terms.auditor == Some(self.address()) {
            let (keyring, payment) =
                (self.keyring(&at, asset).await?, PaymentKey { sender: owner, id: order.id });
            amount = keyring.open_memo(envelope(&payment, &order)).map(|it| it.amount.value);
        }
        Ok(Some(OpenOrder {
            payee: order.payee,
            amount,
            reason: String::from_utf8_lossy(&order.reason).into(),
        }))
    }

    /// As the auditor, carries out the open order, which must be for `seizure`. Returns the transfer's ID
    /// once it is settled.
    pub async fn force_transfer(&self, asset: &AssetInfo, seizure: Seizure) -> Result<PaymentId> {
        let (Seizure { owner, payee, amount }, at) = (seizure, self.client.finalized().await?);
        let (keyring, no_order) = (self.keyring(&at, asset).await?, || Error::NoOrder(owner));
        if asset.terms.auditor != Some(self.address()) {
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
            Cells { wallet: self, owner, asset: asset.id, keyring: Some(&keyring) },
        );

        self.drive(async |round, run| {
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
            let from = Position::of(cells, round, asset, false).await?;
            if let Some(allowance) =
                from.make_ready(round, run, asset, Need::Amount(amount)).await?
            {
                let reader = self.counterparty(&round.best, "payee", payee).await?;
                let leg = Leg {
                    id: order.id,
                    recipient: payee,
                    payee: reader,
                    amount: opening.clone(),
                    memo: memo.clone(),
                };
                let proven = self.build_transfer(&from, allowance, leg, None).await?;
                self.attempt(round, run, from.attempt("transfer", proven, None), None).await?;
            }
            Ok(None)
        })
        .await
    }
}
