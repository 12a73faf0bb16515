//! Puts a joint account's call into words, so that no owner approves blindly.
//!
//! A hidden amount comes from the memo, and must open the commitment that the chain holds the proof to.

use super::Joint;
use crate::{
    Address, Error, account::joint_word, asset_name, controls::ordered_amount, error::Result,
    memo::Envelope, note, view::is_signed,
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
        let role = self.view.role_in(&key);
        if role == PaymentReader::Sender {
            self.check_note(at, &transfer.step).await?;
        }
        let opened = self.view.open_memo(at, Envelope::of(&key, transfer), role).await?;
        let opened = opened.ok_or_else(|| unsound("its amount cannot be read"))?;
        let money = self.view.pinned_at(at, transfer.asset).await?.describe(opened.amount.value);
        Ok(match opened.memo.reference() {
            "" => money,
            reference => format!("{money} (ref {reference:?})"),
        })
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
