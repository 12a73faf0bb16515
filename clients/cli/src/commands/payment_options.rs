//! The options that several commands take for a payment: its ID, its route, and how long to wait.

use crate::{context::Context, failure::Failure};
use clap::{Args, ValueEnum};
use tacit_wallet::{IdOrigin, IdempotencyKey, ListOptions, Routing, Status, Wallet};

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

#[derive(Args, Default)]
pub struct Route {
    /// Pay through this circle [default: the largest that has the payee, if any has]
    #[arg(long, value_name = "NAME", conflicts_with = "direct")]
    circle: Option<String>,
    /// Pay through no circle, so that every node sees the payee
    #[arg(long)]
    direct: bool,
}

impl Route {
    pub fn routing(&self) -> Result<Routing<'_>, Failure> {
        Ok(Routing::new(self.circle.as_deref(), self.direct)?)
    }
}

#[derive(Args)]
pub struct Senders {
    /// Let only this account send what waits for approvals or for a later day; may repeat [default: its approvers]
    #[arg(long = "sender", value_name = "ACCOUNT")]
    senders: Vec<String>,
}

impl Senders {
    pub fn list_options(&self, context: &Context, title: &str) -> Result<ListOptions, Failure> {
        let senders =
            self.senders.iter().map(|it| context.home().payee(it)).collect::<Result<_, _>>()?;
        Ok(ListOptions { title: title.into(), senders, leaves_approval: false })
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
