//! Whose money a wallet holds, and who signs for it: its own key, a delegate's, or a joint owner's.

use crate::{Address, Keys, error::Result};
use tacit_client::Keypair;
use tacit_protocol::{Hash, Signature, hash};

/// What an owner signs to say `message` for the joint `account`, and never for itself.
pub fn joint_word(account: &Address, message: &Hash) -> Hash {
    hash("tacit/joint-word/v1", &(account, message))
}

pub struct Account {
    pub keys: Keys,
    /// The account that signs in this one's place.
    pub agent: Option<Keys>,
}

impl Account {
    pub fn new(keys: Keys, agent: Option<Keys>) -> Result<Self> {
        let agent =
            agent.filter(|agent| agent.signer().is_err() || agent.address() != keys.address());
        agent.as_ref().map(Keys::signer).transpose()?;
        Ok(Self { keys, agent })
    }

    pub fn address(&self) -> Address {
        self.keys.address()
    }

    /// The account whose nonces the wallet's extrinsics use.
    pub fn sender(&self) -> Address {
        self.agent.as_ref().unwrap_or(&self.keys).address()
    }

    pub fn signer(&self) -> Result<&Keypair> {
        self.agent.as_ref().unwrap_or(&self.keys).signer()
    }

    /// The account's word on `message`, for other wallets. For a joint account, one owner gives it.
    pub fn endorse(&self, message: &Hash) -> Result<Signature> {
        let is_owner = self.keys.signers().is_some_and(|it| it.accounts.contains(&self.sender()));
        Ok(match is_owner {
            true => self.signer()?.sign(&joint_word(&self.address(), message)).0,
            false => self.keys.signer()?.sign(message).0,
        })
    }
}
