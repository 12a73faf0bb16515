//! Payments as a wallet's user sees them.

use crate::{Address, IdempotencyKey, ListName, Memo, error::Result, file_run::FileRun};
use codec::{Decode, Encode};
use serde::Serialize;
use std::fmt;
use tacit_protocol::{Amount, AssetId, BlockNumber, CycleId, Movement, PaymentId, PaymentKey};

const RETURN_OF: &str = "Return of ";

/// How a payment moved money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Transfer,
    Issue,
    Deposit,
    Withdrawal,
    Burn,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Kind {
    /// The kind of `movement`, and its amount if that is public.
    pub(crate) fn of(movement: Movement) -> (Self, Option<Amount>) {
        match movement {
            Movement::Transfer(_) | Movement::Cleared(_) => (Self::Transfer, None),
            Movement::Issue(amount) => (Self::Issue, Some(amount)),
            Movement::Deposit(amount) => (Self::Deposit, Some(amount)),
            Movement::Withdrawal(amount) => (Self::Withdrawal, Some(amount)),
            Movement::Burn(amount) => (Self::Burn, Some(amount)),
        }
    }
}

/// Which way, for this wallet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Direction {
    In,
    Out,
}

/// How far a payment has come. Later is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It was not paid, and no longer can be. Its ID is free again.
    Failed,
    /// It is in the journal, and no node is known to have it.
    Unsent,
    /// A node has it.
    Submitted,
    /// A final block admitted it. It is irrevocable.
    Paid,
    /// Final blocks have updated both balances.
    Settled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Which way a payment went. Its encoding is part of the journal's format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Route {
    /// Straight to its payee.
    #[default]
    Direct,
    /// Through the circle of this name.
    Circle(String),
    /// As a line of a cycle.
    Cycle {
        /// The circle's name.
        circle: String,
        /// The cycle's number.
        cycle: CycleId,
        /// Whether it is the sum of a slot whose lines do not add up to it.
        is_flagged: bool,
    },
    /// It is a zero slot, or the chain's record of a cycle. A wallet follows it like a payment, so that its node
    /// cannot tell the two apart, and never shows it.
    Hidden,
}

/// How a payment came about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode)]
pub struct Origin {
    pub run: Option<FileRun>,
    /// Whether its user was told that it is on its way, and so expects it to be paid.
    pub is_acknowledged: bool,
    pub route: Route,
}

/// An entry of version 2 ends before it.
impl Decode for Origin {
    fn decode<I: codec::Input>(input: &mut I) -> std::result::Result<Self, codec::Error> {
        if input.remaining_len()? == Some(0) {
            return Ok(Self::default());
        }
        let (run, is_acknowledged, route) = Decode::decode(input)?;
        Ok(Self { run, is_acknowledged, route })
    }
}

/// How a payment stands to others. They are found from what the chain shows, so no memo can imitate them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    /// Whether it is a leg of a swap.
    pub is_swap: bool,
    /// The payment that it sends back in full.
    pub return_of: Option<PaymentId>,
    /// The payment that sends it back, unless that has failed.
    pub returned_by: Option<PaymentId>,
    /// Whether it is exactly what the joint run that it cites says is owed, if this wallet has read that.
    pub matches_run: Option<bool>,
    /// The open list that it is only a line of so far.
    pub listed_in: Option<ListName>,
}

/// One payment in a wallet's journal. Its encoding is the journal's format.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Entry {
    /// Its sender, and its ID on chain.
    pub key: PaymentKey<Address>,
    /// The sender's own ID for it, if this journal has seen that.
    pub idempotency_key: Option<IdempotencyKey>,
    /// Who was paid. For a deposit, a withdrawal or a burn, the sender.
    pub recipient: Address,
    /// The asset.
    pub asset: AssetId,
    /// Minor units of it. A received amount comes from the ciphertext, never from the memo.
    pub amount: Amount,
    /// How it moved.
    pub kind: Kind,
    /// Its memo; `None` if the sender's was unreadable or misstated the amount.
    pub memo: Option<Memo>,
    /// How far it has come.
    pub status: Status,
    /// When it was admitted or, until then, first sent, in milliseconds since 1970.
    pub time: u64,
    /// The block that admitted it, and its position there.
    pub place: Option<(BlockNumber, u32)>,
    pub(crate) origin: Origin,
    /// How it stood to other payments when it was read.
    #[codec(skip)]
    pub links: Links,
}

/// An ID on chain, in hex.
pub fn chain_id(id: &PaymentId) -> String {
    format!("0x{}", hex::encode(id.0))
}

pub(crate) fn parse_chain_id(text: &str) -> Option<PaymentId> {
    hex::FromHex::from_hex(text.strip_prefix("0x")?).ok().map(PaymentId)
}

impl Entry {
    /// The run whose ID is its reference.
    pub(crate) fn cited_run(&self) -> Option<tacit_programs::RunId> {
        self.memo.as_ref()?.reference().parse().ok()
    }

    /// The sender's own ID if it is known, and else the ID on chain.
    pub fn id(&self) -> String {
        self.idempotency_key
            .as_ref()
            .map_or_else(|| self.chain_id(), |idempotency_key| idempotency_key.as_str().into())
    }

    /// The ID on chain, in hex.
    pub fn chain_id(&self) -> String {
        chain_id(&self.key.id)
    }

    /// Which way it moved for the account `own`, and who is at the other end.
    pub fn seen_by(&self, own: &Address) -> (Direction, Address) {
        if self.recipient == *own && !matches!(self.kind, Kind::Withdrawal | Kind::Burn) {
            (Direction::In, self.key.sender)
        } else {
            (Direction::Out, self.recipient)
        }
    }

    /// Whether the asset's issuer and auditor made it in its sender's place.
    pub fn is_forced(&self) -> bool {
        self.key.id.is_for_order()
    }

    /// Which way it went.
    pub fn route(&self) -> &Route {
        &self.origin.route
    }

    /// The name of the circle that it went through, or was cleared in.
    pub fn circle(&self) -> Option<&str> {
        match self.route() {
            Route::Circle(circle) | Route::Cycle { circle, .. } => Some(circle),
            Route::Direct | Route::Hidden => None,
        }
    }

    /// The cycle that it is a line of.
    pub fn cycle(&self) -> Option<CycleId> {
        if let Route::Cycle { cycle, .. } = self.route() { Some(*cycle) } else { None }
    }

    /// Whether it is the proven sum of a cycle's lines, which did not add up to it.
    pub fn is_flagged(&self) -> bool {
        matches!(self.route(), Route::Cycle { is_flagged: true, .. })
    }

    /// The zero slot that `payee` gets beside this payment through a circle.
    pub(crate) fn into_zero_slot(self, payee: Address) -> Self {
        let origin = Origin { route: Route::Hidden, ..Origin::default() };
        Self {
            idempotency_key: None,
            recipient: payee,
            amount: 0,
            memo: Some(Memo::default()),
            origin,
            ..self
        }
    }

    pub(crate) fn is_hidden(&self) -> bool {
        *self.route() == Route::Hidden
    }

    /// What it is, in a word or two: its kind, and whatever sets it apart from others of that kind.
    pub fn nature(&self) -> String {
        match &self.links {
            _ if self.is_forced() => format!("forced {}", self.kind),
            Links { is_swap: true, .. } => "swap".into(),
            Links { return_of: Some(_), .. } => "return".into(),
            _ if self.cycle().is_some() => "cleared".into(),
            _ => self.kind.to_string(),
        }
    }

    /// Whether it may yet be paid, or may have been without the wallet's knowing.
    pub fn is_unresolved(&self) -> bool {
        matches!(self.status, Status::Unsent | Status::Submitted)
    }

    /// Whether `other` moves the same money to the same place.
    pub(crate) fn moves_like(&self, other: &Self) -> bool {
        let terms = |entry: &Self| (entry.kind, entry.recipient, entry.asset, entry.amount);
        terms(self) == terms(other)
    }

    /// Whether `other` also says the same, as far as both memos can be read.
    pub(crate) fn has_content_of(&self, other: &Self) -> bool {
        let memos = self.memo.as_ref().zip(other.memo.as_ref());
        self.moves_like(other) && memos.is_none_or(|(one, other)| one.says_the_same(other))
    }

    /// The ID of the payment that sends this one back.
    pub(crate) fn return_idempotency_key(&self) -> IdempotencyKey {
        IdempotencyKey::derived("return", &(&self.key, self.place))
    }

    /// That payment's memo.
    pub(crate) fn memo_of_return(&self) -> Result<Memo> {
        let reference = self.memo.as_ref().map_or("", Memo::reference);
        Memo::new(reference, &format!("{RETURN_OF}{}", self.chain_id()))
    }

    /// The payment that its memo claims to send back.
    pub(crate) fn claims_to_return(&self) -> Option<PaymentId> {
        parse_chain_id(self.memo.as_ref()?.text().strip_prefix(RETURN_OF)?)
    }
}
