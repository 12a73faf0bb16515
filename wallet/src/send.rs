//! Carrying out an order, at most once.

use crate::{
    Action, Address, AssetInfo, Budget, Cause, Entry, Error, Kind, Label, Memo, Order, Progress,
    Status, Wallet,
    driver::{Round, Run},
    error::Result,
    payment::{now, timestamp},
    plan::check_controls,
    position::check_funds,
};
use tacit_protocol::{Amount, PaymentKey};

impl Wallet {
    /// Carries out `order`, refreshing first if it must, and returns once the payment has reached
    /// the status `until`.
    ///
    /// An order whose ID was already paid pays nothing, and reports that payment. After an error
    /// whose cause is [`Cause::Unknown`], send the same order again.
    pub async fn send(&self, order: &Order, until: Status) -> Result<Entry> {
        self.send_within(None, order, until).await
    }

    /// The same, and a payment that is new counts against `budget`.
    pub async fn send_within(
        &self,
        budget: Option<&Budget>,
        order: &Order,
        until: Status,
    ) -> Result<Entry> {
        let wanted = self.entry_for(order)?;
        let (mut reported, mut sending) = (Status::Unsent, None);
        self.drive(async |round, run| {
            if sending.is_none() {
                sending = Some(self.locks.sending(&wanted.key.id)?);
            }
            let Some(entry) = self.advance(round, run, order, &wanted, budget).await? else {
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

    /// Fails as [`Self::send`] would for want of a payee, of funds or of the issuer's leave, and sends nothing.
    pub async fn review_payment(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<()> {
        let at = self.client.finalized().await?;
        self.check_payee(payee)?;
        self.own_reader(&at).await?;
        self.counterparty(&at, "payee", payee).await?;
        check_controls(&at, asset, Some(self.address()), Some(payee)).await?;
        check_funds(asset, amount, self.balance_at(&at, asset).await?.total, "balance")
    }

    /// The same, for an issue.
    pub async fn review_issue(
        &self,
        asset: &AssetInfo,
        payee: Address,
        amount: Amount,
    ) -> Result<()> {
        let at = self.client.finalized().await?;
        self.check_issue(&at, asset, payee, amount).await?;
        check_controls(&at, asset, None, Some(payee)).await
    }

    pub(crate) fn check_payee(&self, payee: Address) -> Result<()> {
        let is_other = payee != self.address();
        is_other
            .then_some(())
            .ok_or_else(|| Error::Invalid("the payee is this wallet itself".into()))
    }

    /// The order that sends the received payment `id` back, with its reference. It is the same order each
    /// time, so a payment goes back at most once.
    pub async fn return_order(&self, id: &str) -> Result<Order> {
        let (entry, asset) = self.payment(id).await?;
        if entry.kind != Kind::Transfer || entry.recipient != self.address() {
            return Err(Error::Invalid(
                "only a confidential payment that this wallet received can be returned".into(),
            ));
        }
        let original = entry.memo.clone().unwrap_or_default();
        let memo = Memo::new(original.reference(), &format!("Return of {}", entry.chain_id()))?;
        let label = Label::derived("return", &(&entry.key, entry.place));
        let missing = self.catch_up(std::slice::from_ref(&asset)).await?;
        let later = self.journal.entries_since(asset.id, entry.time)?;
        let made = later.iter().find(|it| {
            (it.recipient, it.amount) == (entry.key.sender, entry.amount)
                && it.status != Status::Failed
                && it.memo.as_ref() == Some(&memo)
        });
        match (made, missing.filter(|missing| missing.until >= entry.time)) {
            // A delegate's IDs are not the owner's.
            (Some(made), _) if made.key.id != self.payment_id(&label)? => Err(Error::Invalid(
                format!("it was returned at {}, as {}", timestamp(made.time), made.id()),
            )),
            (None, Some(missing)) => {
                Err(Error::Invalid(format!("it may have been returned already, since {missing}")))
            }
            _ => {
                let action = Action::Pay { payee: entry.key.sender, memo };
                Ok(Order { id: label, amount: entry.amount, action, asset })
            }
        }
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

    pub(crate) fn entry_for(&self, order: &Order) -> Result<Entry> {
        let own = self.address();
        let (kind, recipient, memo) = match &order.action {
            Action::Pay { payee, memo } => {
                self.check_payee(*payee)?;
                (Kind::Transfer, *payee, memo.clone())
            }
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
    pub(crate) async fn advance(
        &self,
        round: &Round<'_>,
        run: &mut Run,
        order: &Order,
        wanted: &Entry,
        budget: Option<&Budget>,
    ) -> Result<Option<Entry>> {
        let key = &wanted.key;
        let known = self
            .own_entry(&round.finalized, key)
            .await?
            .filter(|entry| entry.status != Status::Failed);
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
            if entry.status >= Status::Paid || is_in_flight {
                return Ok(known);
            }
        }
        if round.best.payment(key).await?.is_some() {
            return Ok(known);
        }
        if let Some(entry) = &known
            && self.may_be_forgotten(&round.finalized, entry).await?
        {
            return Err(Error::PastWindow);
        }
        if round.is_preparing() {
            return Ok(None);
        }
        let charge =
            budget.filter(|_| known.is_none()).map(|it| self.charge(it, order)).transpose()?;

        // An earlier attempt may yet run, so a new one must carry the same memo.
        let entry = known.as_ref().unwrap_or(wanted);
        let sent = async {
            let Some(attempt) = self.plan(round, run, order, entry).await? else {
                return Ok(());
            };
            let entry = attempt.payment.map(|_| entry.clone());
            if let Some(charge) = charge.filter(|_| entry.is_some()) {
                charge.record(&self.journal)?;
            }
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
