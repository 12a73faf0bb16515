//! Puts a joint account's call into words, so that no owner approves blindly.
//!
//! A hidden amount comes from the memo, and must open the commitment that the chain holds the proof to.

use crate::{
    Address, Error, Wallet,
    agents::PROXY,
    asset_name,
    error::Result,
    memo::Envelope,
    note,
    trust::{is_signed, joint_word},
};
use codec::DecodeAll;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::{Call, LEDGER, Snapshot};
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

fn read<T: DecodeAll>(mut arguments: &[u8]) -> Result<T> {
    T::decode_all(&mut arguments).map_err(|_| no_call())
}

impl Wallet {
    pub(super) async fn summarize(&self, at: &Snapshot<'_>, call: &Call) -> Result<String> {
        let name_of = async |asset| self.pinned_at(at, asset).await.map(|it| asset_name(&it.terms));
        let money =
            async |asset, amount| self.pinned_at(at, asset).await.map(|it| it.describe(amount));
        let (own, (pallet, name, arguments)) = (self.address(), call.parts());
        Ok(match (pallet, name) {
            (LEDGER, "transfer") => {
                let (transfer, _): (Transfer<Address>, Proof) = read(arguments)?;
                format!("pay {} to {}", self.leg(at, own, &transfer).await?, transfer.recipient)
            }
            (LEDGER, "swap") => {
                let (offer, transfer, _): (Offer<Address>, Transfer<Address>, Proof) =
                    read(arguments)?;
                let (given, taken) = (
                    self.leg(at, own, &transfer).await?,
                    self.leg(at, offer.proposer, &offer.transfer).await?,
                );
                format!("swap {given} for {taken} with {}", offer.proposer)
            }
            (LEDGER, "withdraw" | "burn") => {
                let (Withdrawal { asset, amount, step, .. }, _): (_, Proof) = read(arguments)?;
                self.check_note(at, &step).await?;
                format!("{name} {}", money(asset, amount).await?)
            }
            (LEDGER, "deposit") => {
                let (_, asset, amount): (PaymentId, _, _) = read(arguments)?;
                format!("deposit {}", money(asset, amount).await?)
            }
            (LEDGER, "issue") => {
                let (_, asset, payee, amount): (PaymentId, _, Address, _) = read(arguments)?;
                format!("issue {} to {payee}", money(asset, amount).await?)
            }
            (LEDGER, "seal") => {
                let (asset, _): (_, u32) = read(arguments)?;
                format!("seal the inbox of {}, which moves no money", name_of(asset).await?)
            }
            (LEDGER, "refresh") => {
                let (Refresh { asset, step, .. }, _): (_, Proof) = read(arguments)?;
                self.check_note(at, &step).await?;
                format!("make received {} spendable, which moves no money", name_of(asset).await?)
            }
            (LEDGER, "register_joint") => {
                let (keys, ..): (_, Proof, Signers<Address>) = read(arguments)?;
                self.check_keys(0, &keys).map(|()| "register the account")?.into()
            }
            (LEDGER, "rekey") => {
                let (keys, _): (_, Proof) = read(arguments)?;
                let next = self.own_epochs(at).await?.len() as Epoch;
                self.check_keys(next, &keys).map(|()| "replace the account's keys")?.into()
            }
            (LEDGER, "set_freeze") => {
                let (asset, account, Freeze { sending, receiving }): (_, Address, _) =
                    read(arguments)?;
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
            (LEDGER, "order_transfer") => {
                let (asset, owner, order): (_, Address, ForcedOrder<Address>) = read(arguments)?;
                let amount = self.ordered_amount(at, owner, &order).await?;
                let amount = amount.ok_or_else(|| unsound("its amount cannot be read"))?;
                let reason = String::from_utf8_lossy(&order.reason);
                format!(
                    "order {} moved from {owner} to {}, because: {reason}",
                    money(asset, amount).await?,
                    order.payee
                )
            }
            (LEDGER, "cancel_order") => {
                let (asset, owner): (_, Address) = read(arguments)?;
                format!("cancel the order against {owner} in {}", name_of(asset).await?)
            }
            (PROXY, "add_proxy" | "remove_proxy") => {
                let (0u8, delegate, mandate, 0u32): (_, Address, Mandate, _) = read(arguments)?
                else {
                    return Err(no_call());
                };
                if at.delegates(&own).await?.contains(&(delegate, mandate)) == (name == "add_proxy")
                {
                    return Err(needless());
                }
                let verb = if name == "add_proxy" { "let" } else { "no longer let" };
                match mandate {
                    Mandate::Pay => {
                        format!("{verb} {delegate} pay from the account ALONE, without approvals")
                    }
                    Mandate::Upkeep => {
                        format!("{verb} {delegate} seal and refresh, which moves no money")
                    }
                }
            }
            _ => return Err(unsound(&format!("this wallet cannot explain {pallet}.{name}"))),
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
        let role = self.role_in(&key);
        if role == PaymentReader::Sender {
            self.check_note(at, &transfer.step).await?;
        }
        let opened = self.open_memo(at, Envelope::of(&key, transfer), role).await?;
        let opened = opened.ok_or_else(|| unsound("its amount cannot be read"))?;
        let money = self.pinned_at(at, transfer.asset).await?.describe(opened.amount.value);
        Ok(match opened.memo.reference() {
            "" => money,
            reference => format!("{money} (ref {reference:?})"),
        })
    }

    async fn check_note(&self, at: &Snapshot<'_>, step: &Step) -> Result<()> {
        let epochs = self.own_epochs(at).await?;
        let opens =
            epochs.iter().any(|it| note::open(&it.note(), &step.after, Some(&step.note)).is_some());
        opens
            .then_some(())
            .ok_or_else(|| unsound("it hides the new allowance from the other owners"))
    }

    fn check_keys(&self, epoch: Epoch, keys: &Registration) -> Result<()> {
        let (secrets, name) =
            (self.keys.epoch(epoch)?, KeyRef { epoch, hash: key_hash(&keys.key) });
        let witness = secrets.ledger();
        let message = endorsement_message(&self.client.genesis(), &name, &keys.memo_key);
        let message = joint_word(&self.address(), &message);
        let mut owners = self.keys.signers().into_iter().flat_map(|it| &it.accounts);
        let are_shared = secrets.open(&name)
            && keys.memo_key == secrets.memo().public()
            && keys.key_id == tacit_circuits::key_id(&witness.secret, &witness.key_blinder)
            && owners.any(|owner| is_signed(owner, &message, &keys.endorsement));
        are_shared
            .then_some(())
            .ok_or_else(|| unsound("its keys are not the next ones from the shared phrase"))
    }
}
