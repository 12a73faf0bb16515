//! Carrying out an order, at most once.

use crate::{
    Action, Cause, Entry, Error, Kind, Memo, Order, Progress, Status, Wallet,
    driver::{Round, Run},
    error::Result,
    payment::now,
};
use tacit_protocol::PaymentKey;

impl Wallet {
    /// Carries out `order`, refreshing first if it must, and returns once the payment has reached
    /// the status `until`.
    ///
    /// An order whose ID was already paid pays nothing, and reports that payment. After an error
    /// whose cause is [`Cause::Unknown`], send the same order again.
    pub async fn send(&self, order: &Order, until: Status) -> Result<Entry> {
        let wanted = self.entry_for(order)?;
        let (mut reported, mut sending) = (Status::Unsent, None);
        self.drive(async |round, run| {
            if sending.is_none() {
                sending = Some(self.locks.sending(&wanted.key.id)?);
            }
            let Some(entry) = self.advance(round, run, order, &wanted).await? else {
                return Ok(None);
            };
            for status in [Status::Submitted, Status::Paid, Status::Settled] {
                if reported < status && status <= entry.status {
                    reported = status;
                    (self.observer)(Progress::Reached(status));
                }
            }
            Ok((entry.status >= until.max(Status::Submitted)).then_some(entry))
        })
        .await
    }

    /// Builds `order`, and returns its call data for another tool to sign as this account. It sends
    /// nothing but a seal or a refresh, if one must come first.
    ///
    /// The call lapses after about eight minutes, or once the wallet pays anything else in its asset.
    pub async fn prepare(&self, order: &Order) -> Result<Vec<u8>> {
        let entry = self.entry_for(order)?;
        let built = self.drive(async |round, run| {
            let known = self.journal.entry(&entry.key)?.filter(|own| own.status != Status::Failed);
            if known.is_some() || round.best.payment(&entry.key).await?.is_some() {
                return Err(Error::Invalid(format!(
                    "the ID {:?} was already used",
                    order.id.as_str()
                )));
            }
            if !round.flight.is_empty() {
                return Ok(None);
            }
            match self.plan(round, run, order, &entry).await? {
                Some(attempt) if attempt.payment.is_some() => Ok(Some(attempt.call)),
                Some(attempt) => self.attempt(round, run, attempt, None).await.map(|()| None),
                None => Ok(None),
            }
        });
        Ok(self.client.call_data(built.await?).await?)
    }

    fn entry_for(&self, order: &Order) -> Result<Entry> {
        let own = self.address();
        let (kind, recipient, memo) = match &order.action {
            Action::Pay { payee, .. } if *payee == own => {
                return Err(Error::Invalid("the payee is this wallet itself".into()));
            }
            Action::Pay { payee, memo } => (Kind::Transfer, *payee, memo.clone()),
            Action::Issue { payee } => (Kind::Issue, *payee, Memo::default()),
            Action::Deposit => (Kind::Deposit, own, Memo::default()),
            Action::Withdraw => (Kind::Withdrawal, own, Memo::default()),
            Action::Burn => (Kind::Burn, own, Memo::default()),
            Action::Accept(swap) if swap.acceptor != own => {
                return Err(Error::Invalid(format!(
                    "only {} can accept this offer",
                    swap.acceptor
                )));
            }
            Action::Accept(swap)
                if (order.asset.id, order.amount) != (swap.takes.0.id, swap.answer.value) =>
            {
                return Err(Error::Invalid("the order is not for what the offer asks".into()));
            }
            Action::Accept(swap) => (Kind::Transfer, swap.proposer, swap.memo.clone()),
        };
        if order.amount == 0 {
            return Err(Error::Invalid("the amount is zero".into()));
        }
        Ok(Entry {
            key: PaymentKey { sender: own, id: self.payment_id(&order.id)? },
            label: Some(order.id.clone()),
            recipient,
            asset: order.asset.id,
            amount: order.amount,
            kind,
            memo: Some(memo),
            status: Status::Unsent,
            time: now(),
            place: None,
        })
    }

    /// Does what is due for `order`. Returns its entry, if it is paid or on its way.
    async fn advance(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        order: &Order,
        wanted: &Entry,
    ) -> Result<Option<Entry>> {
        let key = &wanted.key;
        let known = self
            .own_entry(&round.finalized, key)
            .await?
            .filter(|entry| entry.status != Status::Failed);
        let is_in_block = round.best.payment(key).await?.is_some();
        if let Some(entry) = &known {
            if !entry.moves_like(wanted) {
                return Err(Error::IdConflict(order.id.as_str().into()));
            }
            if entry.label.is_none() {
                let labelled = Entry { label: wanted.label.clone(), ..entry.clone() };
                self.journal.save(std::slice::from_ref(&labelled), &[])?;
                return Ok(Some(labelled));
            }
            let is_in_flight = round.flight.iter().any(|attempt| attempt.payment == Some(key.id));
            if entry.status >= Status::Paid || is_in_block || is_in_flight {
                return Ok(known);
            }
            if self.may_be_forgotten(&round.finalized, entry).await? {
                return Err(Error::PastWindow);
            }
        }
        if is_in_block || round.is_preparing() {
            return Ok(None);
        }

        // An earlier attempt may yet run, so a new one must carry the same memo.
        let entry = known.as_ref().unwrap_or(wanted);
        let sent = async {
            let Some(attempt) = self.plan(round, run, order, entry).await? else {
                return Ok(());
            };
            let entry = attempt.payment.map(|_| entry.clone());
            self.attempt(round, run, attempt, entry).await
        };
        let outcome = sent.await;
        let can_run =
            self.journal.attempts()?.iter().any(|attempt| attempt.payment == Some(key.id));
        match outcome {
            // A refusal promises that nothing moved, which must wait until no attempt can run.
            Err(error) if error.cause() == Cause::Refused && can_run => Ok(None),
            Err(error) => Err(error),
            Ok(()) => Ok(self.journal.entry(key)?.filter(|_| known.is_none())),
        }
    }
}
