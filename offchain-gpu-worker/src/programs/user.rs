//! Whom connections, turns and disk space count for.

use tacit_protocol::MemberId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum User {
    /// All the accounts that one member sponsors.
    Member(MemberId),
    /// An executor, or an account on a chain without members.
    Account([u8; 32]),
}

impl User {
    pub fn new(account: [u8; 32], member: Option<MemberId>) -> Self {
        member.map_or(Self::Account(account), Self::Member)
    }
}
