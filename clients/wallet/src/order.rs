//! What a wallet's user tells it to pay.

use crate::{
    Address, AssetInfo, Entry, Error, IdempotencyKey, Kind, Links, Memo, Status, Swap,
    error::Result, payment::Origin,
};
use tacit_protocol::{Amount, PaymentId, PaymentKey};

/// What an order does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Pays confidentially.
    Pay {
        /// Who is paid.
        payee: Address,
        /// What it is told.
        memo: Memo,
    },
    /// Creates money, as the asset's issuer. The amount is public.
    Issue {
        /// Who receives it.
        payee: Address,
    },
    /// Moves public money into the confidential balance.
    Deposit,
    /// Moves confidential money into the public balance.
    Withdraw,
    /// Destroys money from the confidential balance, as the asset's issuer. The amount is public.
    Burn,
    /// Pays the second leg of a swap. [`Swap::order`] makes it.
    Accept(Box<Swap>),
}

/// An instruction to move money, at most once.
#[derive(Clone, Debug)]
pub struct Order {
    /// Its ID.
    pub id: IdempotencyKey,
    /// The asset.
    pub asset: AssetInfo,
    /// Minor units of it.
    pub amount: Amount,
    /// What to do with them.
    pub action: Action,
}

impl Order {
    /// The entry of this order, as `sender` makes it under `id` at a `time`.
    pub(crate) fn entry(&self, sender: Address, id: PaymentId, time: u64) -> Result<Entry> {
        let refuse = |why: String| Err(Error::Invalid(why));
        let (kind, recipient, memo) = match &self.action {
            _ if self.amount == 0 => return refuse("the amount is zero".into()),
            Action::Pay { payee, memo } => {
                (Kind::Transfer, check_payee(sender, *payee)?, memo.clone())
            }
            Action::Issue { payee } => (Kind::Issue, *payee, Memo::default()),
            Action::Deposit => (Kind::Deposit, sender, Memo::default()),
            Action::Withdraw => (Kind::Withdrawal, sender, Memo::default()),
            Action::Burn => (Kind::Burn, sender, Memo::default()),
            Action::Accept(swap) if swap.acceptor != sender => {
                return refuse(format!("only {} can accept this offer", swap.acceptor));
            }
            Action::Accept(swap)
                if (self.asset.id, self.amount) != (swap.takes.0.id, swap.answer.value) =>
            {
                return refuse("the order is not for what the offer asks".into());
            }
            Action::Accept(swap) => (Kind::Transfer, swap.proposer, swap.memo.clone()),
        };
        Ok(Entry {
            key: PaymentKey { sender, id },
            idempotency_key: Some(self.id.clone()),
            recipient,
            asset: self.asset.id,
            amount: self.amount,
            kind,
            memo: Some(memo),
            status: Status::Unsent,
            time,
            place: None,
            origin: Origin::default(),
            links: Links::default(),
        })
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
}

pub fn check_payee(payer: Address, payee: Address) -> Result<Address> {
    (payee != payer)
        .then_some(payee)
        .ok_or_else(|| Error::Invalid("the payee is this wallet itself".into()))
}
