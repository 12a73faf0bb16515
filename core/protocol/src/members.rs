//! The organisations that make up a consortium.

use crate::*;
use alloc::{collections::BTreeSet, format, string::String, vec::Vec};
use codec::{Decode, Encode};

/// The most members.
pub const MAX_MEMBERS: u32 = 32;
/// The most validators, over all members.
pub const MAX_VALIDATORS: u32 = 64;
/// A quota is counted over this many seconds at a time.
pub const QUOTA_SECONDS: u32 = 6;
/// A pool reports an error of the members' pallet as this plus its position.
pub const MEMBER_REFUSALS: u8 = 96;

/// A member's number. None is used twice.
pub type MemberId = u32;
/// Lower-case letters, digits and dashes.
pub type MemberName = BoundedVec<u8, ConstU32<32>>;
/// One member's validators.
pub type ValidatorList = BoundedVec<Validator, ConstU32<4>>;
/// One member's nodes, or its executors.
pub type PeerList = BoundedVec<Peer, ConstU32<8>>;

wire_types! {
    /// A validator's public keys.
    #[derive(Copy)]
    pub struct Validator {
        /// The sr25519 key that seals its blocks.
        pub aura: [u8; 32],
        /// The ed25519 key that votes on finality.
        pub grandpa: [u8; 32],
    }

    /// A node or an executor, and where the others reach it.
    pub struct Peer {
        /// A node's ed25519 key, or an executor's sr25519 key.
        pub key: [u8; 32],
        /// A DNS name or an IP address.
        pub host: BoundedVec<u8, ConstU32<128>>,
        /// Its TCP port.
        pub port: u16,
    }

    /// How much of the network one member may use.
    #[derive(Copy)]
    pub struct Quota {
        /// The most accounts that it sponsors.
        pub accounts: u32,
        /// The most calls a second, from those accounts together.
        pub calls: u32,
    }

    /// An organisation.
    pub struct Member<A> {
        /// Its name.
        pub name: MemberName,
        /// The account that casts its vote.
        pub governor: A,
        /// The account that sponsors its clients.
        pub registrar: A,
        /// Its validators.
        pub validators: ValidatorList,
        /// Its executors.
        pub executors: PeerList,
        /// Its nodes, the validators' among them.
        pub nodes: PeerList,
        /// Its quota.
        pub quota: Quota,
    }

    /// A new value for one part of a member.
    #[allow(missing_docs, reason = "`Member` documents each")]
    pub enum Amendment<A> {
        Governor(A),
        Registrar(A),
        Validators(ValidatorList),
        Executors(PeerList),
        Nodes(PeerList),
        Quota(Quota),
    }

    /// A member that has been admitted.
    pub struct Seat<A> {
        /// Its number.
        pub id: MemberId,
        /// The member.
        pub member: Member<A>,
    }

    /// Which member answers for an account.
    #[derive(Copy)]
    pub struct Sponsorship {
        /// That member, which may have left since.
        pub member: MemberId,
        /// How often its owner's consent, or a motion, has given it a sponsor.
        pub adoptions: u32,
        /// Whether that member has stopped its calls.
        pub is_suspended: bool,
    }
}

/// All that a network is founded from. `tacit` hands it to `tacit-node`.
#[derive(Encode, Decode)]
pub struct Charter<A> {
    /// The format's version.
    pub version: Version,
    /// The network's name.
    pub name: String,
    /// The founders, in the order of their names.
    pub members: Vec<Member<A>>,
    /// Each statement's verifying key, encoded.
    pub keys: Vec<Vec<u8>>,
    /// Whether the network accepts development keys.
    pub development: bool,
    /// Its runtime, if that is not the node's own.
    pub code: Option<Vec<u8>>,
}

impl<A> Member<A> {
    /// Replaces the part that `amendment` names.
    pub fn amend(&mut self, amendment: Amendment<A>) {
        match amendment {
            Amendment::Governor(governor) => self.governor = governor,
            Amendment::Registrar(registrar) => self.registrar = registrar,
            Amendment::Validators(validators) => self.validators = validators,
            Amendment::Executors(executors) => self.executors = executors,
            Amendment::Nodes(nodes) => self.nodes = nodes,
            Amendment::Quota(quota) => self.quota = quota,
        }
    }

    /// The encoding of each of its keys.
    pub fn keys(&self) -> impl Iterator<Item = Vec<u8>>
    where
        A: Encode,
    {
        let validators = self.validators.iter().flat_map(|keys| [keys.aura, keys.grandpa]);
        let peers = self.executors.iter().chain(&self.nodes).map(|peer| peer.key);
        let officers = [self.governor.encode(), self.registrar.encode()];
        officers.into_iter().chain(validators.chain(peers).map(Vec::from))
    }
}

/// The fewest of `members` that are more than two thirds.
pub const fn supermajority(members: u32) -> u32 {
    members.saturating_mul(2) / 3 + 1
}

/// Whether `name` can be a member's, or a network's.
pub fn is_member_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_lowercase)
        && name.iter().all(|&c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-')
}

/// Whether `host` is an IP address or a DNS name.
pub fn is_host(host: &[u8]) -> bool {
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && label.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-')
    };
    // Otherwise a mistyped IPv4 address would pass for a name.
    let is_name = |host: &str| {
        host.split('.').all(is_label)
            && host.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_alphabetic))
    };
    str::from_utf8(host)
        .is_ok_and(|host| host.parse::<core::net::IpAddr>().is_ok() || is_name(host))
}

impl Peer {
    /// `HOST:PORT`, as a URL has it.
    pub fn authority(&self) -> String {
        let (host, port) = (self.host.escape_ascii(), self.port);
        if self.host.contains(&b':') {
            format!("[{host}]:{port}")
        } else {
            format!("{host}:{port}")
        }
    }
}

/// Why some members cannot make a network. A position names the member at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RosterFlaw {
    /// Its name is malformed.
    BadName(usize),
    /// An earlier member has its name.
    RepeatedName(usize),
    /// One of its keys is listed twice.
    RepeatedKey(usize),
    /// A host or a port of its peers is malformed.
    BadLocation(usize),
    /// It has fewer nodes than validators.
    TooFewNodes(usize),
    /// There are more than [`MAX_MEMBERS`].
    TooManyMembers,
    /// There is no validator, or there are more than [`MAX_VALIDATORS`].
    ValidatorCount,
    /// There is no executor, or there are more than [`MAX_EXECUTORS`].
    ExecutorCount,
}

/// Checks that `members` can run a network together.
pub fn check_roster<'a, A: Encode + 'a>(
    members: impl IntoIterator<Item = &'a Member<A>>,
) -> Result<(), RosterFlaw> {
    use RosterFlaw::*;
    let require = |holds: bool, flaw| holds.then_some(()).ok_or(flaw);
    let (mut names, mut keys) = (BTreeSet::new(), BTreeSet::new());
    let (mut validators, mut executors) = (0, 0);
    for (at, member) in members.into_iter().enumerate() {
        let mut peers = member.nodes.iter().chain(&member.executors);
        require(at < MAX_MEMBERS as usize, TooManyMembers)?;
        require(is_member_name(&member.name), BadName(at))?;
        require(names.insert(&member.name), RepeatedName(at))?;
        require(member.keys().all(|key| keys.insert(key)), RepeatedKey(at))?;
        require(peers.all(|peer| is_host(&peer.host) && peer.port != 0), BadLocation(at))?;
        require(member.nodes.len() >= member.validators.len(), TooFewNodes(at))?;
        validators += member.validators.len() as u32;
        executors += member.executors.len() as u32;
    }
    require((1..=MAX_VALIDATORS).contains(&validators), ValidatorCount)?;
    require((1..=MAX_EXECUTORS).contains(&executors), ExecutorCount)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_two_thirds_are_not_enough() {
        assert_eq!([1, 2, 3, 4, 5, 6, 7].map(supermajority), [1, 2, 3, 3, 4, 5, 5]);
    }

    #[test]
    fn a_host_cannot_carry_anything_else_into_an_address() {
        for host in ["north.example", "localhost", "10.0.0.1", "fd00::1", "3com.example"] {
            assert!(is_host(host.as_bytes()), "{host}");
        }
        for host in ["", "a/tcp/1", "a:1", "user@a", "a..b", "a b", "10.0.0.256", "[::1]", "é"] {
            assert!(!is_host(host.as_bytes()), "{host}");
        }
    }
}
