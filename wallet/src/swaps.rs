//! Delivery versus payment. The proposer writes its leg to a file, and the other party sends both.

use crate::{
    Action, Address, AssetInfo, Document, Entry, Error, Label, Memo, Order, Status, Wallet,
    document::{check_chain, scale},
    error::Result,
    evidence::holds,
    memo::{self, Envelope},
    plan::check_controls,
    position::{Need, Position},
    proofs::Leg,
    trust::is_signed,
};
use rand::rngs::OsRng;
use serde::{Deserialize, Serialize};
use std::{fmt, time::Duration};
use tacit_circuits::{Bound, Opening, transfer};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::Snapshot;
use tacit_protocol::*;

/// What a proposer asks for.
#[derive(Clone, Debug)]
pub struct Bid {
    /// The ID of the proposer's leg. Of several offers with one ID, one at most is ever accepted.
    pub id: Label,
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

/// A proposer's signed leg, and what it wants in return. Only the two parties can read the amounts.
#[derive(Clone, Serialize, Deserialize)]
pub struct SwapOffer {
    #[serde(with = "hex")]
    genesis: Hash,
    #[serde(with = "scale")]
    pub(crate) offer: Offer<Address>,
    /// The second leg's asset and commitment, and the opening for its two parties.
    #[serde(with = "scale")]
    wanted: (AssetId, Scalar, SealedMemo),
}

impl Document for SwapOffer {
    const KIND: &str = "swap offer";
}

/// What has become of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SwapStatus {
    /// It can be accepted.
    Open,
    /// Both legs are paid.
    Swapped,
    /// Its time has passed.
    Expired,
    /// The proposer has made another call in its asset, or used its ID.
    Void,
}

impl fmt::Display for SwapStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl SwapOffer {
    pub(crate) fn terms(&self) -> SwapTerms<Address> {
        self.offer.terms(self.wanted.0, self.wanted.1)
    }

    fn first_leg(&self) -> PaymentKey<Address> {
        PaymentKey { sender: self.offer.proposer, id: self.offer.transfer.id }
    }

    async fn status(&self, at: &Snapshot<'_>) -> Result<SwapStatus> {
        let Offer { proposer, transfer, .. } = &self.offer;
        let holding = at.holding(proposer, transfer.asset).await?;
        Ok(match at.payment(&self.first_leg()).await? {
            Some(paid) if paid.movement == Movement::Transfer(transfer.digest()) => {
                SwapStatus::Swapped
            }
            Some(_) => SwapStatus::Void,
            None if at.block.number >= transfer.expiry => SwapStatus::Expired,
            None if holding.seq > transfer.step.seq => SwapStatus::Void,
            None => SwapStatus::Open,
        })
    }
}

/// An offer that one of its parties has read and checked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Swap {
    /// Who proposed it.
    pub proposer: Address,
    /// Who may accept it.
    pub acceptor: Address,
    /// What the proposer gives.
    pub gives: (AssetInfo, Amount),
    /// What it takes in return.
    pub takes: (AssetInfo, Amount),
    /// The proposer's memo.
    pub memo: Memo,
    /// The last block that may admit it.
    pub expiry: BlockNumber,
    /// What had become of it in the last final block.
    pub status: SwapStatus,
    pub(crate) file: SwapOffer,
    /// Opens the second leg's commitment.
    pub(crate) answer: Opening,
}

impl fmt::Debug for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Swap")
            .field("proposer", &self.proposer)
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

impl Swap {
    /// The order by which the acceptor takes it. Its ID comes from the offer, so it is paid at most once.
    pub fn order(self) -> Order {
        let id = format!("swap-{}", hex::encode(self.file.offer.transfer.digest()));
        let (id, (asset, amount)) =
            (id.parse().expect("it is short and plain"), self.takes.clone());
        Order { id, asset, amount, action: Action::Accept(self.into()) }
    }

    pub(crate) async fn check_open(&self, at: &Snapshot<'_>) -> Result<()> {
        match self.file.status(at).await? {
            SwapStatus::Open => {
                check_controls(at, &self.gives.0, Some(self.proposer), Some(self.acceptor)).await
            }
            status => Err(Error::OfferClosed(status)),
        }
    }
}

impl Wallet {
    /// Makes an offer, refreshing first if it must. It lapses once the wallet makes any other call in the
    /// asset that it gives.
    pub async fn propose_swap(&self, bid: &Bid) -> Result<SwapOffer> {
        let (Bid { acceptor, gives: (asset, amount), takes: (wanted, price), memo, .. }, own) =
            (bid, self.address());
        let (signer, genesis, id) =
            (self.keys.signer()?, self.client.genesis(), self.payment_id(&bid.id)?);
        if *acceptor == own || asset.id == wanted.id || *amount == 0 || *price == 0 {
            return Err(Error::Invalid(
                "a swap needs two accounts, two assets and two amounts above zero".into(),
            ));
        }
        self.drive(async |round, run| {
            let at = &round.best;
            if at.payment(&PaymentKey { sender: own, id }).await?.is_some() {
                return Err(Error::Invalid(format!(
                    "the ID {:?} was already used",
                    bid.id.as_str()
                )));
            }
            check_controls(at, asset, Some(own), Some(*acceptor)).await?;
            check_controls(at, wanted, Some(*acceptor), Some(own)).await?;
            let payee = self.counterparty(at, "other party", *acceptor).await?;
            let mut from = Position::of(self.own_cells(asset.id), round, asset, false).await?;
            let allowance = from.make_ready(round, run, asset, Need::Amount(*amount)).await?;
            // The other party checks the leg against a final block.
            let is_final = round.finalized.holding(&own, asset.id).await?.seq == from.holding.seq;
            let Some(allowance) = allowance.filter(|_| is_final) else { return Ok(None) };
            from.expiry = at.block.number.saturating_add(self.blocks_in(bid.lifetime));

            let [given, taken] = [amount, price].map(|&value| Opening::random(value, &mut OsRng));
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
            let sealed =
                memo::seal(memo, &taken, &answer, [payee.memo_key, from.owner.memo_key, None]);
            let leg = Leg { id, recipient: *acceptor, payee, amount: given, memo: memo.clone() };
            let (transfer, proof) = self
                .build_transfer(&from, allowance, leg, Some(Purpose::Offer(terms.clone())))
                .await?;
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

    /// Pays the second leg of `swap`, at most once, and returns once both legs are settled.
    pub async fn accept_swap(&self, swap: &Swap) -> Result<Entry> {
        let entry = self.send(&swap.clone().order(), Status::Settled).await?;
        let first_leg = swap.file.first_leg();
        self.drive(async |round, _| {
            let is_pending =
                round.finalized.payment(&first_leg).await?.is_some_and(|it| it.pending > 0);
            Ok((!is_pending).then(|| entry.clone()))
        })
        .await
    }

    /// Reads an offer from or to this wallet. An open one's proof must hold. No ciphertext in it is ever
    /// decrypted: the amounts are those that open its two commitments.
    pub async fn inspect_swap(&self, file: SwapOffer) -> Result<Swap> {
        check_chain::<SwapOffer>(&file.genesis, &self.client)?;
        let (Offer { proposer, transfer, proof, consent }, terms) = (&file.offer, file.terms());
        let (proposer, acceptor, at) =
            (*proposer, transfer.recipient, self.client.finalized().await?);
        if ![proposer, acceptor].contains(&self.address()) {
            return Err(Error::Invalid(format!(
                "this offer is from {proposer} to {acceptor}, and not this wallet's"
            )));
        }
        let unsound = |why: &str| Error::Disproved(format!("the offer is unsound: {why}"));
        if !is_signed(&proposer, &Offer::consent_message(&file.genesis, &terms, transfer), consent)
        {
            return Err(unsound("its proposer did not sign these terms"));
        }
        let (given, taken) =
            (self.pinned_at(&at, transfer.asset).await?, self.pinned_at(&at, file.wanted.0).await?);

        let status = file.status(&at).await?;
        if status == SwapStatus::Open {
            let readers = [
                self.counterparty(&at, "proposer", proposer).await?,
                self.counterparty(&at, "other party", acceptor).await?,
                self.auditor(&at, &given).await?,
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
            let role: PaymentReader = self.role_in(envelope.payment);
            self.open_memo(&at, envelope, role)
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
