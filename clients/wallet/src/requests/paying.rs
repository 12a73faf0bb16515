//! The payer's side: checking a request, and whether it is still to be paid.

use super::{
    invoice::{check_reference, is_payment_in, kept},
    signed::{PaymentRequest, Terms},
};
use crate::{
    Action, Address, AssetInfo, Decimal, Entry, Error, IdempotencyKey, Memo, Order, Status,
    error::Result, lists::Shelf, resaving::normalized, timestamp,
};
use chrono::NaiveDate;
use tacit_protocol::{Amount, BlockNumber, Epoch};

/// A request whose signature holds, with what this account has paid of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedRequest {
    /// The ID of its payment.
    pub id: IdempotencyKey,
    /// Who asks to be paid. A request names nobody, so only the payer's contacts can say who that is.
    pub payee: Address,
    /// The payee itself, one of its owners, or its delegate.
    pub signer: Address,
    /// The asset.
    pub asset: AssetInfo,
    /// The minor units to pay.
    pub amount: Amount,
    /// What the payee says that it has received of the invoice already.
    pub received: Amount,
    /// The payment's reference and text.
    pub memo: Memo,
    /// The invoice's due day.
    pub due: Option<NaiveDate>,
    /// When it expires, in milliseconds since 1970.
    pub expires: u64,
    /// This account's payment under its ID, unless that has failed.
    pub payment: Option<Entry>,
    /// This account's other payments to the payee under its reference, unless they failed or came back.
    pub earlier: Vec<Entry>,
    /// Why the wallet will not pay it, if it will not.
    pub refusal: Option<String>,
    last_block: BlockNumber,
}

impl CheckedRequest {
    /// What `request` says, before any payment is known.
    pub(super) fn new(request: &PaymentRequest, asset: AssetInfo) -> Result<Self> {
        let Terms { payee, signer, amount, reference, memo, due, received, .. } = &request.terms;
        check_reference(reference)?;
        let minor_units = |text: &str| text.parse::<Decimal>()?.in_minor_units(&asset.terms);
        let (amount, received) =
            (minor_units(amount)?, received.as_deref().map_or(Ok(0), minor_units)?);
        Ok(Self {
            id: request.payment_id(),
            payee: *payee,
            signer: *signer,
            asset,
            amount,
            received,
            memo: Memo::new(reference, memo)?,
            due: due.map(|day| day.0),
            expires: request.terms.expires,
            payment: None,
            earlier: Vec::new(),
            refusal: None,
            last_block: request.terms.last_block,
        })
    }

    /// The order that pays it, at most once.
    pub fn order(&self) -> Result<Order> {
        if let Some(why) = &self.refusal {
            return Err(Error::Invalid(why.clone()));
        }
        let action = Action::Pay { payee: self.payee, memo: self.memo.clone() };
        Ok(Order { id: self.id.clone(), asset: self.asset.clone(), amount: self.amount, action })
    }

    pub(super) fn find_refusal(&self, now: u64) -> Option<String> {
        let reference = self.memo.reference();
        if let Some(payment) = &self.payment {
            let time = timestamp(payment.time);
            let is_same = (payment.recipient, payment.asset, payment.amount)
                == (self.payee, self.asset.id, self.amount)
                && payment.memo.as_ref().is_none_or(|memo| memo.says_the_same(&self.memo));
            if payment.links.returned_by.is_some() {
                return Some(format!(
                    "this request was paid at {time}, and the payee sent that back; ask for a new request"
                ));
            } else if !is_same {
                return Some(format!(
                    "another version of the request {reference:?} was ordered at {time}, as the payment {}; ask for a new request for anything that is still owed",
                    self.id.as_str()
                ));
            } else if payment.status >= Status::Paid {
                return None;
            }
        }
        let is_later = |it: &Entry| it.place.is_none_or(|(block, _)| block > self.last_block);
        let paid = kept(&self.earlier);
        if paid > self.received || self.earlier.iter().any(is_later) {
            return Some(format!(
                "this account has sent the payee {} under the reference {reference:?}, and the request does not count all of that; ask for a new request for anything that is still owed",
                self.asset.describe(paid)
            ));
        }
        // A payment that was begun in time may be finished.
        (self.payment.is_none() && now >= self.expires).then(|| {
            format!("the request expired at {}; ask for a new one", timestamp(self.expires))
        })
    }
}

pub async fn inspect(shelf: Shelf<'_>, request: &PaymentRequest) -> Result<CheckedRequest> {
    let (Shelf { view, outbox, .. }, book) = (shelf, shelf.book().await?);
    let (own, (_lock, at)) = (view.address(), outbox.lock_and_sync().await?);
    request.check(&*view.chain, &at).await?;
    let mut checked = CheckedRequest::new(request, view.asset(&request.terms.asset).await?)?;
    if checked.payee == own {
        checked.refusal = Some("this account made the request itself".into());
        return Ok(checked);
    }

    let (journal, epoch) = (&outbox.journal, at.rekeys(&own).await?.len() as Epoch);
    let payment = outbox.indexer.find(epoch, &checked.id)?.filter(|it| it.status != Status::Failed);
    let mut earlier = journal.entries_citing(&checked.payee, checked.memo.reference())?;
    let reference = normalized(checked.memo.reference());
    let cites_it = |payee: Address, memo: &Memo| {
        payee == checked.payee && normalized(memo.reference()) == reference
    };
    earlier.extend(journal.in_doubt_elsewhere(&at.block)?.into_iter().filter(|it| {
        it.idempotency_key.as_ref() != Some(&checked.id)
            && it.memo.as_ref().is_some_and(|memo| cites_it(it.recipient, memo))
    }));
    let listed = book.open_lines().find(|it| {
        it.id != checked.id && it.asset.id == checked.asset.id && cites_it(it.payee, &it.memo)
    });
    earlier.retain(|it| {
        is_payment_in(it, checked.asset.id)
            && it.links.returned_by.is_none()
            && payment.as_ref().is_none_or(|payment| payment.key != it.key)
    });
    checked.earlier = earlier;
    checked.payment = payment.map(|it| journal.linked(it)).transpose()?;
    checked.refusal = checked.find_refusal(outbox.clock.now());
    let is_paid = checked.payment.as_ref().is_some_and(|it| it.status >= Status::Paid);
    if let Some(line) = listed.filter(|_| !is_paid) {
        checked.refusal = Some(format!(
            "{} holds another payment to the payee under this reference, {:?}; cancel that first",
            line.list,
            line.id.as_str()
        ));
    }
    Ok(checked)
}
