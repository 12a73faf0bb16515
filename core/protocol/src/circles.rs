//! Circles: fixed lists of accounts, among which a payment hides its payee.

use crate::*;

/// The most members of a circle: a payer, and one for each slot of a bundle.
pub const MAX_CIRCLE_SIZE: u32 = LARGE_BUNDLE as u32 + 1;
/// The most characters in a circle's name.
pub const MAX_CIRCLE_NAME: u32 = 32;
/// The most circles that one account has agreed to be in.
pub const MAX_CIRCLES: u32 = 64;
/// The fewest bytes that a circle may give the lines of one slot. The longest line fits them.
pub const MIN_LINE_BYTES: u32 = 2 << 10;
/// The most bytes that the lines of all a row's slots may take together.
pub const MAX_ROW_LINE_BYTES: u32 = 256 << 10;

/// A circle's number, which no other ever has.
pub type CircleId = u32;
/// A circle's name: small letters, digits, hyphens and underscores, starting with a letter.
pub type CircleName = BoundedVec<u8, ConstU32<MAX_CIRCLE_NAME>>;
/// At most one item for each member of a circle.
pub type PerMember<T> = BoundedVec<T, ConstU32<MAX_CIRCLE_SIZE>>;

/// Whether `name` is spelt as a [`CircleName`] must be.
pub fn is_circle_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_lowercase)
        && name.iter().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

/// The most bytes that a circle of this many `members` may give the lines of one slot.
pub fn most_line_bytes(members: usize) -> u32 {
    MAX_ROW_LINE_BYTES / (members.clamp(2, MAX_CIRCLE_SIZE as usize) as u32 - 1)
}

wire_types! {
    /// What the members of a circle agree to.
    pub struct CircleTerms<A> {
        /// Its name, which no other circle has while it exists.
        pub name: CircleName,
        /// The asset that it pays in.
        pub asset: AssetId,
        /// Its accounts, in the order of their slots. One can leave, and none is ever added.
        pub members: PerMember<A>,
        /// The size to which a cycle's lines from one member to another are padded.
        pub line_bytes: u32,
    }

    /// A circle's note of a cycle that has not ended.
    pub struct OpenCycle<A> {
        /// Its number.
        pub cycle: CycleId,
        /// Who opened it.
        pub opener: A,
        /// A hash of its participants.
        pub group: Hash,
    }

    /// A circle.
    pub struct Circle<A> {
        /// Its terms.
        pub terms: CircleTerms<A>,
        /// The members who have not agreed yet.
        pub invited: PerMember<A>,
    }
}

impl<A> Circle<A> {
    /// Whether all its members have agreed.
    pub fn is_active(&self) -> bool {
        self.invited.is_empty()
    }
}
