//! Who signs for the account: its own key, a delegate's, or those of its joint owners.

use crate::{Address, Error, Label, Wallet, error::Result, trust::joint_word};
use codec::Encode;
use tacit_client::{Call, Keypair, LEDGER, Snapshot};
use tacit_protocol::{BlockNumber, Hash, Mandate, PaymentId, Signature};

pub const PROXY: &str = "Proxy";
pub const MULTISIG: &str = "Multisig";
/// The index of `MultiAddress::Id`.
const BY_ID: u8 = 0;

/// The runtime's own rule, so that a call outside it is explained and not sent.
fn allows(mandate: Mandate, call: &Call) -> bool {
    match call.parts() {
        (LEDGER, "seal" | "refresh", _) => true,
        (LEDGER, "transfer" | "deposit" | "withdraw" | "swap", _) => mandate == Mandate::Pay,
        _ => false,
    }
}

impl Wallet {
    /// The account whose nonces the wallet's extrinsics use.
    pub(crate) fn sender(&self) -> Address {
        self.agent.as_ref().unwrap_or(&self.keys).address()
    }

    pub(crate) fn signer(&self) -> Result<&Keypair> {
        self.agent.as_ref().unwrap_or(&self.keys).signer()
    }

    /// The account's word on `message`, for other wallets. For a joint account, one owner gives it.
    pub(crate) fn vouch(&self, message: &Hash) -> Result<Signature> {
        let is_owner = self.keys.signers().is_some_and(|it| it.accounts.contains(&self.sender()));
        Ok(match is_owner {
            true => self.signer()?.sign(&joint_word(&self.address(), message)).0,
            false => self.keys.signer()?.sign(message).0,
        })
    }

    pub(crate) fn payment_id(&self, label: &Label) -> Result<PaymentId> {
        match &self.agent {
            Some(_) if self.keys.is_view_only() => Ok(self.keys.delegated_id(label)),
            _ => self.keys.payment_id(label),
        }
    }

    /// Fails unless the wallet can send `call` now. A joint account's call becomes a proposal.
    pub(crate) async fn check_mandate(&self, at: &Snapshot<'_>, call: &Call) -> Result<()> {
        let may_send = match &self.agent {
            None => self.keys.signer().is_ok(),
            Some(_) if call.parts().0 == MULTISIG => true,
            Some(agent) => {
                let delegates = at.delegates(&self.address()).await?;
                delegates
                    .iter()
                    .any(|(it, mandate)| *it == agent.address() && allows(*mandate, call))
            }
        };
        match &self.agent {
            _ if may_send => Ok(()),
            _ if self.keys.signers().is_some() => {
                Err(Error::NeedsApproval(self.propose(call).await?))
            }
            Some(agent) => Err(Error::NoMandate(agent.address())),
            None => Err(Error::ViewOnly),
        }
    }

    /// `call`, as the wallet's signer must send it.
    pub(crate) async fn wrapped(&self, call: Call) -> Result<Call> {
        if self.agent.is_none() || call.parts().0 == MULTISIG {
            return Ok(call);
        }
        let head = (BY_ID, self.address(), None::<Mandate>).encode();
        Ok(Call::wrapping(PROXY, "proxy", [head, self.client.call_data(call).await?].concat()))
    }

    /// The account's delegates, as of the last final block.
    pub async fn delegates(&self) -> Result<Vec<(Address, Mandate)>> {
        Ok(self.client.finalized().await?.delegates(&self.address()).await?)
    }

    /// Gives `delegate` this mandate in place of any other, or none, and returns once that is final.
    pub async fn set_delegate(&self, delegate: Address, wanted: Option<Mandate>) -> Result<()> {
        if delegate == self.address() {
            return Err(Error::Invalid("an account cannot be its own delegate".into()));
        }
        let call =
            |name, mandate| Call::named(PROXY, name, (BY_ID, delegate, mandate, 0 as BlockNumber));
        self.bring_about(async |at| {
            let all = at.delegates(&self.address()).await?;
            let held = Vec::from_iter(all.iter().filter(|it| it.0 == delegate).map(|it| it.1));
            if let Some(&other) = held.iter().find(|&&it| Some(it) != wanted) {
                return Ok(Some(call("remove_proxy", other)));
            }
            let missing = wanted.filter(|_| held.is_empty());
            if missing.is_some() && all.len() >= tacit_protocol::MAX_SIGNERS as usize {
                return Err(Error::Invalid(format!(
                    "an account has at most {} delegates",
                    all.len()
                )));
            }
            Ok(missing.map(|mandate| call("add_proxy", mandate)))
        })
        .await
    }
}
