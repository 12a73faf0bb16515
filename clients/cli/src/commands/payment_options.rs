//! The options that several commands take for a payment: its ID, and how long to wait.

use crate::failure::Failure;
use clap::{Args, ValueEnum};
use tacit_wallet::{IdOrigin, IdempotencyKey, Status, Wallet};

#[derive(Args, Clone, Copy)]
pub struct UnseenHistory {
    /// If this wallet cannot see far enough back to know: this was not paid in that time
    #[arg(long)]
    pub assume_new: bool,
}

impl UnseenHistory {
    /// The origin of the ID for a command that was given `id`, or else makes one up.
    pub fn origin(self, id: Option<&str>) -> IdOrigin {
        IdOrigin::new(self.assume_new && id.is_some(), id.is_none())
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Wait {
    /// A node has it
    Submitted,
    /// It is irrevocable
    Paid,
    /// Both balances are updated
    Settled,
}

impl From<Wait> for Status {
    fn from(wait: Wait) -> Self {
        match wait {
            Wait::Submitted => Self::Submitted,
            Wait::Paid => Self::Paid,
            Wait::Settled => Self::Settled,
        }
    }
}

/// A joint account's command is run again after each proposal, and must mean one payment throughout.
pub fn require_id(wallet: &Wallet, id: Option<&str>) -> Result<(), Failure> {
    let is_missing = wallet.is_joint() && id.is_none();
    if is_missing { Err(Failure::input("a joint account's payment needs an --id")) } else { Ok(()) }
}

/// The given ID, or else a random one.
pub fn idempotency_key(id: Option<&str>) -> Result<IdempotencyKey, Failure> {
    Ok(id.map_or_else(|| Ok(IdempotencyKey::random()), str::parse)?)
}
