//! From an order to its call: reading the state, asking the planner, and having the prover build what it chose.

use super::{
    Payments, SendOptions,
    hiding::Members,
    job::{Job, leg},
};
use crate::{
    Action, Address, Entry, Error, Order, Swap, SwapStatus,
    asset::asset_at,
    error::Result,
    intake,
    outbox::{RetryState, Round},
    planner::{self, HoldingState, Need, Plan, Source, State},
    upkeep::UpkeepSender,
    view::{Position, Reader, check_controls},
};
use rand::rngs::OsRng;
use tacit_circuits::Opening;
use tacit_client::{Call, Snapshot};
use tacit_protocol::{BlockNumber, Controls, Purpose};

/// What an order's call is built on, once the planner has let it go.
#[allow(clippy::large_enum_variant, reason = "one exists at a time")]
pub enum Draft<'a> {
    Direct(Direct<'a>),
    /// It goes through a circle.
    Hidden(Position<'a>, Members),
}

pub struct Direct<'a> {
    /// `None` if it debits no holding.
    from: Option<Position<'a>>,
    /// `None` if it pays no other account.
    payee: Option<Reader>,
}

impl<'a> Draft<'a> {
    pub fn into_position(self) -> Option<Position<'a>> {
        match self {
            Self::Direct(Direct { from, .. }) => from,
            Self::Hidden(from, _) => Some(from),
        }
    }
}

impl<'a> Direct<'a> {
    /// Both, if `order` is an ordinary payment.
    pub fn payment(&self, order: &Order) -> Option<(&Position<'a>, &Reader)> {
        self.from
            .as_ref()
            .zip(self.payee.as_ref())
            .filter(|_| matches!(order.action, Action::Pay { .. }))
    }
}

impl<'a> Payments<'a> {
    /// What the call that pays `job` as `entry` builds on. `None` if the holding needs upkeep first, which is then
    /// sent.
    pub(super) async fn draft(
        &self,
        round: &Round<'_>,
        retry: &mut RetryState<'_>,
        job: &Job,
        entry: &Entry,
    ) -> Result<Option<Draft<'a>>> {
        let (basis, order, circle) = (round.basis()?, &job.order, job.circle()?);
        let (view, best, finalized) = (self.view, &basis.best, &basis.finalized);
        let (recipient, asset, need) =
            (entry.recipient, order.asset.id, Need::Amount(entry.amount));
        let from = match order.action {
            Action::Issue { .. } | Action::Deposit => {
                view.own_reader(finalized).await.map(|_| None)?
            }
            _ => {
                let cells = view.own_cells(asset);
                Some(intake::position(self.outbox, round, retry, cells, &order.asset, need).await?)
            }
        };
        let role = if matches!(order.action, Action::Accept(_)) { "proposer" } else { "payee" };
        // Asking about a hidden payee would name it.
        let recipient = (!job.hides_payee()?).then_some(recipient);
        let payee = if recipient.is_none_or(|it| it == view.address()) {
            None
        } else {
            Some(view.current_counterparty(best, finalized, role, entry.recipient).await?)
        };
        let (holding, page) = (from.as_ref().map(|from| &from.state), retry.page);
        let plan = match self.plan(best, order, recipient, holding, page).await {
            Err(error) if !error.is_transient() => {
                let at_final = self.plan(finalized, order, recipient, holding, page).await;
                return Err(Error::confirmed_by(at_final));
            }
            plan => plan?,
        };

        if let (Some(from), Plan::First(upkeep)) = (&from, plan) {
            let upkeep_sender = UpkeepSender { outbox: self.outbox, prover: self.prover };
            return upkeep_sender.send(round, retry, from, upkeep).await.map(|()| None);
        }
        let may_repeat = job.may_be_known() && matches!(order.action, Action::Pay { .. });
        from.iter().filter(|_| may_repeat).try_for_each(|from| round.check_knows_steps_to(from))?;
        Ok(Some(match (from, circle) {
            (Some(from), Some(circle)) => {
                Draft::Hidden(from, self.members((best, finalized), circle, &order.asset).await?)
            }
            (from, _) => Draft::Direct(Direct { from, payee }),
        }))
    }

    /// The call that pays `order` as `entry`, and the last block that may admit it.
    pub(super) async fn build(
        &self,
        Direct { from, payee }: Direct<'_>,
        order: &Order,
        entry: &Entry,
    ) -> Result<(Call, BlockNumber)> {
        let (id, asset, amount) = (entry.key.id, order.asset.id, entry.amount);
        let Some(from) = from else {
            let call = match order.action {
                Action::Deposit => Call::Deposit { id, asset, amount },
                _ => Call::Issue { id, asset, payee: entry.recipient, amount },
            };
            return Ok((call, BlockNumber::MAX));
        };
        let leg = |payee, amount| leg(order, entry, payee, amount);
        let call = match (&order.action, payee) {
            (Action::Accept(swap), Some(payee)) => {
                let purpose = Some(Purpose::Acceptance(swap.file.terms()));
                let (transfer, proof) =
                    self.prover.transfer(&from, leg(payee, swap.answer.clone()), purpose).await?;
                Call::Swap { offer: swap.file.offer.clone(), transfer, proof }
            }
            (_, Some(payee)) => {
                let leg = leg(payee, Opening::random(amount, &mut OsRng));
                let (transfer, proof) = self.prover.transfer(&from, leg, None).await?;
                Call::Transfer { transfer, proof }
            }
            (Action::Burn, None) => {
                let (withdrawal, proof) =
                    self.prover.withdrawal(&from, id, amount, Some(Purpose::Burn)).await?;
                Call::Burn { withdrawal, proof }
            }
            (_, None) => {
                let (withdrawal, proof) = self.prover.withdrawal(&from, id, amount, None).await?;
                Call::Withdraw { withdrawal, proof }
            }
        };
        Ok((call, from.expiry))
    }

    /// The next step of `order` under the rules that hold `at` a block.
    async fn plan(
        &self,
        at: &Snapshot<'_>,
        order: &Order,
        recipient: Option<Address>,
        holding: Option<&HoldingState>,
        last_page: Option<u32>,
    ) -> Result<Plan> {
        let (asset, supply) = match order.action {
            Action::Issue { .. } | Action::Burn => asset_at(at, order.asset.id).await?,
            _ => (order.asset.clone(), 0),
        };
        if let Action::Accept(swap) = &order.action {
            check_open(swap, at).await?;
        }
        let (own, overview) = (self.view.address(), at.overview().await?);
        let state = State {
            asset: &asset,
            payer: (own, at.controls(&own, asset.id).await?),
            payee: match recipient {
                Some(recipient) => (recipient, at.controls(&recipient, asset.id).await?),
                None => (own, Controls::default()),
            },
            source: match (holding, &order.action) {
                (Some(holding), _) => Source::Holding(holding),
                (None, Action::Deposit) => Source::Public(at.public_balance(&own, asset.id).await?),
                (None, _) => Source::Issuance(supply),
            },
            room: overview.max_pending_terms.saturating_sub(overview.pending_terms),
            last_page,
        };
        planner::plan(order, &state)
    }

    /// The call data of `order`, for another tool to sign.
    pub async fn prepare(&self, order: &Order, options: SendOptions<'_>) -> Result<Vec<u8>> {
        let (view, idempotency_key) = (self.view, &order.id);
        let job = Job::new(view.address(), order, &self.terms(options, None)?)?;
        let built = self.outbox.drive(async |round, state| {
            job.terms.read_routes(round, view.address()).await?;
            let id = view.keys().payment_id(round.epoch, idempotency_key)?;
            let entry = order.entry(view.address(), id, 0)?;
            self.check_is_unused(round, idempotency_key, &entry, options.id_origin).await?;
            if !round.flight.is_empty() {
                return Ok(None);
            }
            let (call, id, expiry) = match self.draft(round, state, &job, &entry).await? {
                None => return Ok(None),
                Some(Draft::Direct(draft)) => self
                    .build(draft, order, &entry)
                    .await
                    .map(|(call, expiry)| (call, id, expiry))?,
                Some(Draft::Hidden(from, members)) => {
                    let members = members.check_has(entry.recipient)?;
                    let (call, entries) =
                        self.build_hidden(&from, &members, &[(job.clone(), entry)]).await?;
                    let real = entries.iter().find(|it| !it.is_hidden());
                    (call, real.map_or(id, |it| it.key.id), from.expiry)
                }
            };
            self.note_handed_over(idempotency_key, id, expiry).map(|()| Some(call))
        });
        Ok(view.chain.call_data(built.await?).await?)
    }
}

async fn check_open(swap: &Swap, at: &Snapshot<'_>) -> Result<()> {
    match swap.file.status(at).await? {
        SwapStatus::Open => {
            check_controls(at, &swap.gives.0, Some(swap.proposer), Some(swap.acceptor)).await
        }
        status => Err(Error::OfferClosed(status)),
    }
}
