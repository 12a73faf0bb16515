//! Whether the wallet's signer may send a call, and in what form.

use super::{Outbox, Round};
use crate::{Error, Proposal, error::Result};
use tacit_client::{Call, CallData, Lookup, RawCall, Snapshot};
use tacit_protocol::Mandate;

/// Whether `call` is its signer's own, and not one that it makes for the account.
fn is_signers_own(call: &RawCall) -> bool {
    matches!(
        call.parts(),
        ("Multisig" | "System", ..)
            | (
                _,
                "prepare_list"
                    | "append_to_list"
                    | "approve_list"
                    | "reject_list"
                    | "strike_lines"
                    | "send_listed",
                _
            )
    )
}

/// The runtime's own rule, so that a call outside it is explained and not sent.
fn allows(mandate: Mandate, call: &Call) -> bool {
    match call {
        Call::Seal { .. } | Call::Refresh { .. } => true,
        Call::Transfer { .. }
        | Call::TransferBundle { .. }
        | Call::Deposit { .. }
        | Call::Withdraw { .. }
        | Call::Swap { .. }
        | Call::OpenCycle { .. }
        | Call::PostRow { .. }
        | Call::ConfirmPosition { .. }
        | Call::EndCycle { .. } => mandate == Mandate::Pay,
        _ => false,
    }
}

impl Outbox {
    /// Whether the wallet's signer can pay by itself, with no other owner's approval.
    pub async fn may_pay(&self, at: &Snapshot<'_>) -> Result<bool> {
        let account = &self.view.account;
        Ok(match &account.agent {
            None => account.keys.signer().is_ok(),
            Some(agent) => {
                at.delegates(&account.address()).await?.contains(&(agent.address(), Mandate::Pay))
            }
        })
    }

    /// Fails unless the wallet can send `call` now. A joint account's call becomes a proposal.
    pub(super) async fn check_mandate(&self, at: &Snapshot<'_>, call: &Call) -> Result<()> {
        let (account, raw) = (&self.view.account, || RawCall::from(call.clone()));
        let may_send = match &account.agent {
            None => account.keys.signer().is_ok(),
            Some(_) if is_signers_own(&raw()) => true,
            Some(agent) => {
                let delegates = at.delegates(&account.address()).await?;
                delegates
                    .iter()
                    .any(|(it, mandate)| *it == agent.address() && allows(*mandate, call))
            }
        };
        match &account.agent {
            _ if may_send => Ok(()),
            _ if account.keys.signers().is_some() => {
                let (chain, folder) = (&self.view.chain, self.locks.0.join("proposals"));
                let call_data = chain.call_data(raw()).await?;
                let proposal =
                    Proposal { genesis: chain.genesis(), account: account.address(), call_data };
                Err(Error::NeedsApproval(proposal.keep(&folder, raw().parts().1)?))
            }
            Some(agent) => Err(Error::NoMandate(agent.address())),
            None => Err(Error::ViewOnly),
        }
    }

    /// Fails if the network takes no call of the wallet's signer. Such a signer could not even use up a nonce, so a
    /// payment that it had sent would stay in doubt until it lapsed.
    pub(super) async fn check_may_act(&self, round: &Round<'_>, call: &Call) -> Result<()> {
        let (signer, is_newcomer) =
            (self.view.account.sender(), matches!(call, Call::Register { .. }));
        if round.best.bar(&signer, is_newcomer).await?.is_none() {
            return Ok(());
        }
        Err(round
            .finalized
            .bar(&signer, is_newcomer)
            .await?
            .map_or(Error::Unconfirmed, Error::Refused))
    }

    /// `call`, as the wallet's signer must send it.
    pub(super) async fn wrapped(&self, call: RawCall) -> Result<RawCall> {
        if self.view.account.agent.is_none() || is_signers_own(&call) {
            return Ok(call);
        }
        let (account, call) =
            (Lookup::Id(self.view.address()), CallData(self.view.chain.call_data(call).await?));
        Ok(Call::AsDelegate { account, mandate: None, call }.into())
    }
}
