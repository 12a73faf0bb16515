//! Puts a joint account's call into words, so that no owner approves blindly.
//!
//! A hidden amount comes from the memo, and must open the commitment that the chain holds the proof to.

use super::Joint;
use crate::{
    Address, AssetInfo, Error,
    account::joint_word,
    asset_name,
    controls::ordered_amount,
    error::Result,
    memo::{Envelope, Opened},
    note,
    routing::name_as_text,
    view::is_signed,
};
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Call, Lookup, RawCall, Snapshot};
use tacit_protocol::*;

pub fn no_call() -> Error {
    Error::Invalid("this proposal holds no call of this network".into())
}

fn unsound(why: &str) -> Error {
    Error::Disproved(format!("do not approve this proposal: {why}"))
}

/// An approval of a call that has just run would wait on the chain, for one owner to use much later.
fn needless() -> Error {
    Error::Invalid("what this proposal asks for is so already".into())
}

fn in_words(asset: &AssetInfo, opened: &Opened) -> String {
    let money = asset.describe(opened.amount.value);
    match opened.memo.reference() {
        "" => money,
        reference => format!("{money} (ref {reference:?})"),
    }
}

impl Joint<'_> {
    pub(super) async fn summarize(&self, at: &Snapshot<'_>, call: Call) -> Result<String> {
        let name_of =
            async |asset| self.view.pinned_at(at, asset).await.map(|it| asset_name(&it.terms));
        let money = async |asset, amount| {
            self.view.pinned_at(at, asset).await.map(|it| it.describe(amount))
        };
        let own = self.view.address();
        Ok(match call {
            Call::Transfer { transfer, .. } => {
                format!("pay {} to {}", self.leg(at, own, &transfer).await?, transfer.recipient)
            }
            Call::TransferBundle { bundle, .. } => {
                format!("pay {}", self.slots(at, &bundle).await?)
            }
            Call::CreateCircle { terms } => {
                format!("create and join {}", self.circle(at, &terms).await?)
            }
            Call::JoinCircle { circle } | Call::LeaveCircle { circle } => {
                let (is_joining, found) =
                    (matches!(call, Call::JoinCircle { .. }), at.circle(circle).await?);
                let is_due = |it: &Circle<_>| {
                    if is_joining { &it.invited } else { &it.terms.members }.contains(&own)
                };
                let circle =
                    self.circle(at, &found.filter(is_due).ok_or_else(needless)?.terms).await?;
                format!("{} {circle}", if is_joining { "join" } else { "leave" })
            }
            Call::Swap { offer, transfer, .. } => {
                let (given, taken) = (
                    self.leg(at, own, &transfer).await?,
                    self.leg(at, offer.proposer, &offer.transfer).await?,
                );
                format!("swap {given} for {taken} with {}", offer.proposer)
            }
            Call::Withdraw { withdrawal: Withdrawal { asset, amount, step, .. }, .. } => {
                self.check_note(at, &step).await?;
                format!("withdraw {}", money(asset, amount).await?)
            }
            Call::Burn { withdrawal: Withdrawal { asset, amount, step, .. }, .. } => {
                self.check_note(at, &step).await?;
                format!("burn {}", money(asset, amount).await?)
            }
            Call::Deposit { asset, amount, .. } => {
                format!("deposit {}", money(asset, amount).await?)
            }
            Call::Issue { asset, payee, amount, .. } => {
                format!("issue {} to {payee}", money(asset, amount).await?)
            }
            Call::Seal { asset, .. } => {
                format!("seal the inbox of {}, which moves no money", name_of(asset).await?)
            }
            Call::Refresh { refresh: Refresh { asset, step, .. }, .. } => {
                self.check_note(at, &step).await?;
                format!("make received {} spendable, which moves no money", name_of(asset).await?)
            }
            Call::RegisterJoint { keys, .. } => {
                self.check_keys(0, &keys).map(|()| "register the account")?.into()
            }
            Call::Rekey { keys, .. } => {
                let next = self.view.own_epochs(at).await?.len() as Epoch;
                self.check_keys(next, &keys).map(|()| "replace the account's keys")?.into()
            }
            Call::SetFreeze { asset, account, freeze: Freeze { sending, receiving } } => {
                if at.controls(&account, asset).await?.freeze == (Freeze { sending, receiving }) {
                    return Err(needless());
                }
                let [sending, receiving] =
                    [sending, receiving].map(|it| if it { "frozen" } else { "free" });
                format!(
                    "for {account} in {}, leave sending {sending} and receiving {receiving}",
                    name_of(asset).await?
                )
            }
            Call::SetApprovalRequired { asset, on } => {
                if at.requires_approval(asset).await? == on {
                    return Err(needless());
                }
                let who = if on { "only approved accounts" } else { "every account" };
                format!("let {who} be paid in {}", name_of(asset).await?)
            }
            Call::SetHoldersApproved { asset, accounts, on } => {
                if !at.are_approved(&accounts, asset).await?.contains(&!on) {
                    return Err(needless());
                }
                let change = if on { "approve" } else { "revoke the approval of" };
                let accounts = Vec::from_iter(accounts.iter().map(Address::to_string)).join(", ");
                format!("{change} these holders of {}: {accounts}", name_of(asset).await?)
            }
            Call::OrderTransfer { asset, owner, order } => {
                let amount = ordered_amount(self.view, at, owner, &order).await?;
                let amount = amount.ok_or_else(|| unsound("its amount cannot be read"))?;
                let reason = String::from_utf8_lossy(&order.reason);
                format!(
                    "order {} moved from {owner} to {}, because: {reason}",
                    money(asset, amount).await?,
                    order.payee
                )
            }
            Call::CancelOrder { asset, owner } => {
                format!("cancel the order against {owner} in {}", name_of(asset).await?)
            }
            Call::AddDelegate { delegate: Lookup::Id(delegate), mandate, delay: 0 } => {
                format!("let {}", self.mandate(at, delegate, mandate, true).await?)
            }
            Call::RemoveDelegate { delegate: Lookup::Id(delegate), mandate, delay: 0 } => {
                format!("no longer let {}", self.mandate(at, delegate, mandate, false).await?)
            }
            other => {
                let raw = RawCall::from(other);
                let (pallet, name, _) = raw.parts();
                return Err(unsound(&format!("this wallet cannot explain {pallet}.{name}")));
            }
        })
    }

    /// What `delegate` may do under a `mandate` that is to be given or taken.
    async fn mandate(
        &self,
        at: &Snapshot<'_>,
        delegate: Address,
        mandate: Mandate,
        is_given: bool,
    ) -> Result<String> {
        if at.delegates(&self.view.address()).await?.contains(&(delegate, mandate)) == is_given {
            return Err(needless());
        }
        Ok(match mandate {
            Mandate::Pay => format!("{delegate} pay from the account ALONE, without approvals"),
            Mandate::Upkeep => format!("{delegate} seal and refresh, which moves no money"),
        })
    }

    /// The amount and the reference of a transfer from or to the account.
    async fn leg(
        &self,
        at: &Snapshot<'_>,
        sender: Address,
        transfer: &Transfer<Address>,
    ) -> Result<String> {
        let key = PaymentKey { sender, id: transfer.id };
        if self.view.role_in(&key) == PaymentReader::Sender {
            self.check_note(at, &transfer.step).await?;
        }
        let opened = self.open(at, Envelope::of(&key, transfer)).await?;
        Ok(in_words(&self.view.pinned_at(at, transfer.asset).await?, &opened))
    }

    /// Each payment of the account's `bundle`. Every slot must open, and those that hold zero are left out.
    async fn slots(&self, at: &Snapshot<'_>, bundle: &Bundle<Address>) -> Result<String> {
        self.check_note(at, &bundle.step).await?;
        let (asset, mut payments) = (self.view.pinned_at(at, bundle.asset).await?, Vec::new());
        for BundleSlot { id, recipient, memo, amount_commitment, .. } in &bundle.slots {
            let payment = &PaymentKey { sender: self.view.address(), id: *id };
            let opened = self
                .open(at, Envelope { sealed: memo, payment, commitment: amount_commitment })
                .await?;
            if opened.amount.value > 0 {
                payments.push(format!("{} to {recipient}", in_words(&asset, &opened)));
            }
        }
        Ok(if payments.is_empty() { "nothing to anyone".into() } else { payments.join(", and ") })
    }

    async fn open(&self, at: &Snapshot<'_>, envelope: Envelope<'_>) -> Result<Opened> {
        let opened = self.view.open_memo(at, envelope, self.view.role_in(envelope.payment)).await?;
        opened.ok_or_else(|| unsound("its amount cannot be read"))
    }

    async fn circle(&self, at: &Snapshot<'_>, terms: &CircleTerms<Address>) -> Result<String> {
        let asset = asset_name(&self.view.pinned_at(at, terms.asset).await?.terms);
        let members = Vec::from_iter(terms.members.iter().map(Address::to_string)).join(", ");
        Ok(format!("the circle {} in {asset}, of {members}", name_as_text(&terms.name)))
    }

    async fn check_note(&self, at: &Snapshot<'_>, step: &Step) -> Result<()> {
        let epochs = self.view.own_epochs(at).await?;
        let opens =
            epochs.iter().any(|it| note::open(&it.note(), &step.after, Some(&step.note)).is_some());
        opens
            .then_some(())
            .ok_or_else(|| unsound("it hides the new allowance from the other owners"))
    }

    fn check_keys(&self, epoch: Epoch, keys: &Registration) -> Result<()> {
        let (secrets, name) =
            (self.view.keys().epoch(epoch)?, KeyRef { epoch, hash: key_hash(&keys.key) });
        let witness = secrets.ledger();
        let message = endorsement_message(&self.view.chain.genesis(), &name, &keys.memo_key);
        let message = joint_word(&self.view.address(), &message);
        let mut owners = self.view.keys().signers().into_iter().flat_map(|it| &it.accounts);
        let are_shared = secrets.open(&name)
            && keys.memo_key == secrets.memo().public()
            && keys.key_id == tacit_circuits::key_id(&witness.secret, &witness.key_blinder)
            && owners.any(|owner| is_signed(owner, &message, &keys.endorsement));
        are_shared
            .then_some(())
            .ok_or_else(|| unsound("its keys are not the next ones from the shared phrase"))
    }
}
