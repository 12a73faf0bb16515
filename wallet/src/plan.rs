//! Choosing the next call for an order: the payment itself, or a seal or refresh before it.

use crate::{
    Action, Address, AssetInfo, Entry, Error, Order, Wallet, asset_name,
    driver::{Round, Run},
    error::Result,
    outbox::Attempt,
    position::{Need, Position, Readiness, check_funds},
    proofs::Leg,
    wallet::asset_at,
};
use rand::rngs::OsRng;
use tacit_circuits::Opening;
use tacit_client::{Call, Snapshot};
use tacit_protocol::*;

/// Fails if the asset's issuer has stopped `payer` from sending, or `payee` from receiving.
pub async fn check_controls(
    at: &Snapshot<'_>,
    asset: &AssetInfo,
    payer: Option<Address>,
    payee: Option<Address>,
) -> Result<()> {
    let stopped =
        |account, what| Err(Error::Stopped { asset: asset_name(&asset.terms), account, what });
    if let Some(payer) = payer {
        match at.controls(&payer, asset.id).await? {
            Controls { is_ordered: true, .. } => {
                return stopped(payer, "ordered a forced transfer from");
            }
            Controls { freeze: Freeze { sending: true, .. }, .. } => {
                return stopped(payer, "frozen payments from");
            }
            _ => {}
        }
    }
    match payee {
        Some(payee) if at.controls(&payee, asset.id).await?.freeze.receiving => {
            stopped(payee, "frozen payments to")
        }
        _ => Ok(()),
    }
}

impl Wallet {
    /// The next call for `order`, whose journal `entry` this is, or none if it must wait for the chain.
    pub(crate) async fn plan(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        order: &Order,
        entry: &Entry,
    ) -> Result<Option<Attempt>> {
        let (at, asset, own) = (&round.best, &order.asset, self.address());
        let &Entry { key: PaymentKey { id, .. }, recipient, amount, .. } = entry;
        round.check_finality()?;
        self.own_reader(at).await?;
        let (payer, payee, terms) = match order.action {
            Action::Issue { .. } => (None, Some(recipient), 1),
            Action::Deposit => (Some(own), Some(own), 1),
            Action::Withdraw | Action::Burn => (Some(own), None, 1),
            Action::Pay { .. } => (Some(own), Some(recipient), 2),
            Action::Accept(_) => (Some(own), Some(recipient), 4),
        };
        check_controls(at, asset, payer, payee).await?;
        let overview = at.overview().await?;
        let has_room = overview.pending_terms.saturating_add(terms) <= overview.max_pending_terms;
        let check_room = || has_room.then_some(()).ok_or(Error::Busy);
        let paying = |attempt| Ok(Some(Attempt { payment: Some(id), ..attempt }));

        let payee = match &order.action {
            Action::Issue { .. } => {
                self.check_issue(at, asset, recipient, amount).await?;
                check_room()?;
                return paying(Attempt::new(
                    Call::issue(id, asset.id, &recipient, amount),
                    round.finalized.block,
                ));
            }
            Action::Deposit => {
                check_funds(
                    asset,
                    amount,
                    at.public_balance(&own, asset.id).await?,
                    "public balance",
                )?;
                check_room()?;
                return paying(Attempt::new(
                    Call::deposit(id, asset.id, amount),
                    round.finalized.block,
                ));
            }
            Action::Withdraw => None,
            Action::Burn => self.check_issuer(at, asset).await.map(|_| None)?,
            Action::Pay { .. } => Some(self.counterparty(at, "payee", recipient).await?),
            Action::Accept(swap) => {
                swap.check_open(at).await?;
                Some(self.counterparty(at, "proposer", recipient).await?)
            }
        };

        let from = Position::of(self.own_cells(asset.id), round, asset, false).await?;
        let allowance = match from.prepare(round, run, asset, Need::Amount(amount)).await? {
            Readiness::Ready(allowance) => allowance,
            Readiness::After(first) => return Ok(first.map(|first| *first)),
        };
        check_room()?;
        let Some(payee) = payee else {
            let is_burn = matches!(order.action, Action::Burn);
            return paying(self.build_withdrawal(&from, allowance, id, amount, is_burn).await?);
        };
        let memo = entry.memo.clone().unwrap_or_default();
        let leg = Leg { id, recipient, payee, amount: Opening::random(amount, &mut OsRng), memo };
        let (attempt, transfer) = if let Action::Accept(swap) = &order.action {
            let (leg, purpose) = (
                Leg { amount: swap.answer.clone(), ..leg },
                Purpose::Acceptance(swap.file.terms()),
            );
            let (transfer, proof) =
                self.build_transfer(&from, allowance, leg, Some(purpose)).await?;
            (
                from.attempt(
                    "swap",
                    (&swap.file.offer, &transfer, proof),
                    Some(transfer.step.clone()),
                ),
                transfer,
            )
        } else {
            let (transfer, proof) = self.build_transfer(&from, allowance, leg, None).await?;
            (from.attempt("transfer", (&transfer, proof), Some(transfer.step.clone())), transfer)
        };
        paying(Attempt { transfer: Some(transfer.digest()), ..attempt })
    }

    pub(crate) async fn check_issue(
        &self,
        at: &Snapshot<'_>,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<()> {
        let (_, supply) = self.check_issuer(at, asset).await?;
        let room = asset.terms.cap.saturating_sub(supply);
        if amount > room {
            return Err(Error::CapExceeded(asset.describe(room)));
        }
        self.counterparty(at, "payee", payee).await.map(drop)
    }

    /// The asset as it stands, with its supply, if this wallet is its issuer.
    pub(crate) async fn check_issuer(
        &self,
        at: &Snapshot<'_>,
        asset: &AssetInfo,
    ) -> Result<(AssetInfo, Amount)> {
        let (asset, supply) = asset_at(at, asset.id).await?;
        if asset.terms.issuer != self.address() {
            return Err(Error::NotIssuer {
                asset: asset_name(&asset.terms),
                issuer: asset.terms.issuer,
            });
        }
        Ok((asset, supply))
    }
}
