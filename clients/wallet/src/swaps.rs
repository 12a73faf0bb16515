//! Delivery versus payment. The proposer writes its leg to a file, and the other party sends both.

use crate::{
    Action, Address, AssetInfo, Entry, Error, IdOrigin, IdempotencyKey, Memo, Order, SendOptions,
    Status, Swap, SwapOffer, SwapStatus,
    document::check_chain,
    error::Result,
    evidence::holds,
    memo::Randomness,
    memo::{self, Annotation, Envelope},
    outbox::Outbox,
    payments::{Payments, Queue},
    planner::Need,
    prover::{Leg, Prover},
    upkeep::UpkeepSender,
    view::{View, is_signed},
};
use rand::rngs::OsRng;
use std::time::Duration;
use tacit_circuits::{Bound, Opening, transfer};
use tacit_ckks::ledger::PaymentReader;
use tacit_protocol::*;

/// What a proposer asks for.
#[derive(Clone, Debug)]
pub struct SwapRequest {
    /// The ID of the proposer's leg. Of several offers with one ID, one at most is ever accepted.
    pub id: IdempotencyKey,
    /// Where that ID comes from.
    pub id_origin: IdOrigin,
    /// The other party.
    pub acceptor: Address,
    /// What the proposer gives.
    pub gives: (AssetInfo, Amount),
    /// What it takes in return.
    pub takes: (AssetInfo, Amount),
    /// The memo of both legs.
    pub memo: Memo,
    /// How long the other party has.
    pub lifetime: Duration,
}

impl SwapRequest {
    /// The longest lifetime that a user is offered, which is a week.
    pub const MAX_SECONDS: u32 = 7 * 24 * 60 * 60;
}

#[derive(Clone, Copy)]
pub struct Swaps<'a> {
    pub view: &'a View,
    pub outbox: &'a Outbox,
    pub prover: &'a Prover,
    pub queue: &'a Queue,
}

impl Swaps<'_> {
    fn payments(&self) -> Payments<'_> {
        Payments { view: self.view, outbox: self.outbox, prover: self.prover, queue: self.queue }
    }

    pub async fn propose_swap(&self, request: &SwapRequest) -> Result<SwapOffer> {
        let (
            SwapRequest { acceptor, gives: (asset, amount), takes: (wanted, price), memo, .. },
            own,
        ) = (request, self.view.address());
        let (signer, genesis) = (self.view.keys().signer()?, self.view.chain.genesis());
        if *acceptor == own || asset.id == wanted.id || *amount == 0 || *price == 0 {
            return Err(Error::Invalid(
                "a swap needs two accounts, two assets and two amounts above zero".into(),
            ));
        }
        let action = Action::Pay { payee: *acceptor, memo: memo.clone() };
        let order = Order { id: request.id.clone(), asset: asset.clone(), amount: *amount, action };
        self.outbox
            .drive(async |round, state| {
                let (at, id) =
                    (&round.best, self.view.keys().payment_id(round.epoch, &request.id)?);
                self.payments()
                    .check_is_unused(
                        round,
                        &request.id,
                        &order.entry(own, id, 0)?,
                        request.id_origin,
                    )
                    .await?;
                round.check_controls(asset, Some(own), Some(*acceptor)).await?;
                round.check_controls(wanted, Some(*acceptor), Some(own)).await?;
                let payee = self
                    .view
                    .current_counterparty(at, &round.finalized, "other party", *acceptor)
                    .await?;
                let (upkeep_sender, cells) = (
                    UpkeepSender { outbox: self.outbox, prover: self.prover },
                    self.view.own_cells(asset.id),
                );
                let from = upkeep_sender
                    .make_ready(round, state, cells, asset, Need::Amount(*amount))
                    .await?;
                // The other party checks the leg against a final block.
                let Some(mut from) = from.filter(|from| from.state.is_final) else {
                    return Ok(None);
                };
                from.expiry = at.block.number.saturating_add(self.view.blocks_in(request.lifetime));

                let [given, taken] =
                    [amount, price].map(|&value| Opening::random(value, &mut OsRng));
                let side = |party, asset: &AssetInfo, amount: &Opening| SwapSide {
                    party,
                    asset: asset.id,
                    amount_commitment: amount.amount_commitment(),
                };
                let terms = SwapTerms {
                    sides: [side(own, asset, &given), side(*acceptor, wanted, &taken)],
                    expiry: from.expiry,
                };
                let answer = PaymentKey { sender: *acceptor, id };
                let sealed = memo::seal(
                    memo,
                    &taken,
                    &answer,
                    [payee.memo_key, from.owner.memo_key, None],
                    None,
                );
                let annotation =
                    Some(Annotation { idempotency_key: request.id.clone(), run: None });
                let leg = Leg {
                    randomness: Randomness::fresh(),
                    id,
                    recipient: *acceptor,
                    payee,
                    amount: given,
                    memo: memo.clone(),
                    annotation,
                };
                let (transfer, proof) =
                    self.prover.transfer(&from, leg, Some(Purpose::Offer(terms.clone()))).await?;
                self.payments().note_handed_over(&request.id, id, from.expiry)?;
                let consent = signer.sign(&Offer::consent_message(&genesis, &terms, &transfer)).0;
                let offer = Offer { proposer: own, transfer, proof, consent };
                Ok(Some(SwapOffer {
                    genesis,
                    offer,
                    wanted: (wanted.id, taken.amount_commitment(), sealed),
                }))
            })
            .await
    }

    pub async fn accept_swap(&self, swap: &Swap) -> Result<Entry> {
        // The chain takes an offer once, whatever the wallet can see of its history.
        let options = SendOptions {
            budget: None,
            id_origin: IdOrigin::AssumedNew,
            routing: crate::Routing::Direct,
        };
        let entry =
            self.payments().send(&swap.clone().order(), Status::Settled, options).await?.entry;
        let first_leg = swap.file.first_leg();
        self.outbox
            .drive(async |round, _| {
                let is_pending =
                    round.finalized.payment(&first_leg).await?.is_some_and(|it| it.pending > 0);
                Ok((!is_pending).then(|| entry.clone()))
            })
            .await
            .map_err(Error::after_sending)
    }

    pub async fn inspect_swap(&self, file: SwapOffer) -> Result<Swap> {
        check_chain::<SwapOffer>(&file.genesis, &*self.view.chain)?;
        let (Offer { proposer, transfer, proof, consent }, terms) = (&file.offer, file.terms());
        let (proposer, acceptor, at) =
            (*proposer, transfer.recipient, self.view.chain.finalized().await?);
        if ![proposer, acceptor].contains(&self.view.address()) {
            return Err(Error::Invalid(format!(
                "this offer is from {proposer} to {acceptor}, and not this wallet's"
            )));
        }
        let unsound = |why: &str| Error::Disproved(format!("the offer is unsound: {why}"));
        if !is_signed(&proposer, &Offer::consent_message(&file.genesis, &terms, transfer), consent)
        {
            return Err(unsound("its proposer did not sign these terms"));
        }
        let (given, taken) = (
            self.view.pinned_at(&at, transfer.asset).await?,
            self.view.pinned_at(&at, file.wanted.0).await?,
        );

        let status = file.status(&at).await?;
        if status == SwapStatus::Open {
            let readers = [
                self.view.counterparty(&at, "proposer", proposer).await?,
                self.view.counterparty(&at, "other party", acceptor).await?,
                self.view.auditor(&at, &given).await?,
            ];
            let keys = readers.each_ref().map(|reader| reader.name);
            let statement = transfer::Transfer {
                genesis: file.genesis,
                sender: proposer,
                keys,
                transfer: transfer.clone(),
            };
            let statement = Bound { purpose: Purpose::Offer(terms), statement };
            if !holds(&at, &statement, &readers.map(|reader| reader.key), proof).await? {
                return Err(unsound("its proof fails, or is for keys that have changed since"));
            }
        }
        let (first, second) = (file.first_leg(), PaymentKey { sender: acceptor, id: transfer.id });
        let open = async |envelope: Envelope<'_>| {
            let role: PaymentReader = self.view.role_in(envelope.payment);
            self.view
                .open_memo(&at, envelope, role)
                .await?
                .ok_or_else(|| unsound("an amount cannot be read"))
        };
        let offered = open(Envelope::of(&first, transfer)).await?;
        let answer =
            open(Envelope { sealed: &file.wanted.2, payment: &second, commitment: &file.wanted.1 })
                .await?
                .amount;
        let (gives, takes) = ((given, offered.amount.value), (taken, answer.value));
        Ok(Swap {
            proposer,
            acceptor,
            gives,
            takes,
            memo: offered.memo,
            expiry: transfer.expiry,
            status,
            answer,
            file,
        })
    }
}
