//! Lists: payments that an account's owners approve once, and that are then sent, each on its day.

mod line_set;
mod tree;

pub use line_set::LineSet;
pub use tree::*;

use crate::*;
use codec::Encode;

const DAY: u64 = 24 * 60 * 60 * 1000;

/// The most lines of a list.
pub const MAX_LIST_LINES: u32 = 1 << 14;
/// The bytes of one part of a sealed list.
pub const LIST_PART_BYTES: u32 = 32 << 10;
/// The most bytes that one preparer's open lists may have together.
pub const MAX_LIST_BYTES: u32 = 4 << 20;
/// The most lists that one preparer may have open.
pub const MAX_OPEN_LISTS: u32 = 128;
/// The most senders that a list may name.
pub const MAX_LIST_SENDERS: u32 = 4;
/// The most lists whose lines another may replace. A standing order is in two while it is renewed.
pub const MAX_REPLACED_LISTS: u32 = 2;
/// For how long a list waits for its approvals, in milliseconds.
pub const APPROVAL_MILLIS: u64 = 7 * DAY;
/// For how long a line can be paid, in milliseconds.
pub const LINE_MILLIS: u64 = 14 * DAY;
/// How soon a list may expire, in milliseconds. The record of one that lapses is kept, so this bounds those.
pub const LEAST_LIST_MILLIS: u64 = DAY;
/// How far ahead a list may expire, in milliseconds: a year, and the time to pay its last line.
pub const LIST_MILLIS: u64 = 367 * DAY + LINE_MILLIS;

/// A list's number, which no other ever has. The first is 1.
pub type ListId = u64;
/// One part of a sealed list.
pub type ListPart = BoundedVec<u8, ConstU32<LIST_PART_BYTES>>;
/// At most one item for each owner of an account.
pub type PerOwner<T> = BoundedVec<T, ConstU32<MAX_SIGNERS>>;

wire_types! {
    /// What an approval covers. Times are in milliseconds since 1970.
    pub struct ListTerms<A> {
        /// The root of its leaves' tree.
        pub root: Hash,
        /// How many lines it has.
        pub lines: u32,
        /// The hash of its sealed text, which only wallets check.
        pub content: Hash,
        /// The length of that text.
        pub bytes: u32,
        /// Who may send its lines. If it names nobody, its approvers may.
        pub senders: BoundedVec<A, ConstU32<MAX_LIST_SENDERS>>,
        /// The last time at which it pays.
        pub expiry: u64,
        /// The lines of the account's other lists that are struck out at the moment when it is approved.
        pub replaces: BoundedVec<(ListId, LineSet), ConstU32<MAX_REPLACED_LISTS>>,
    }

    /// What one owner has said of a list.
    pub struct ListVote<A> {
        /// That owner.
        pub owner: A,
        /// When it approved the list.
        pub approved_at: Option<u64>,
        /// When it rejected the list, which takes any approval back for good.
        pub rejected_at: Option<u64>,
    }

    /// Why a list pays nothing more.
    #[derive(Copy)]
    pub enum ListEnd {
        /// Every line was sent or struck out.
        Finished,
        /// Its owners rejected it.
        Rejected,
        /// Its preparer took it back before it was approved.
        Withdrawn,
        /// It was not approved in time, or it expired.
        Lapsed,
        /// The account has new keys.
        Rekeyed,
    }

    /// A list, apart from its sealed text.
    pub struct List<A> {
        /// Its terms.
        pub terms: ListTerms<A>,
        /// Who prepared it.
        pub preparer: A,
        /// When.
        pub prepared_at: u64,
        /// The account's key epoch at that time.
        pub epoch: Epoch,
        /// How many approvals it needs.
        pub threshold: u16,
        /// How many bytes of its text are in.
        pub uploaded: u32,
        /// The owners who have answered, in the order of their first answers.
        pub votes: PerOwner<ListVote<A>>,
        /// When it first had enough approvals.
        pub approved_at: Option<u64>,
        /// The lines that were sent.
        pub sent: LineSet,
        /// The lines that were struck out.
        pub struck: LineSet,
        /// How it ended, and when.
        pub end: Option<(ListEnd, u64)>,
    }

    /// What a list's sender does in the account's name.
    #[allow(clippy::large_enum_variant, reason = "calls hold it in a box")]
    pub enum ListedCall<A> {
        /// Pays the one line that is named.
        Transfer(Transfer<A>, Proof),
        /// Pays the named lines, whose slots follow one another. It lacks only these slots of theirs.
        Bundle(Bundle<A>, Proof, PerSlot<SkippedSlot<A>>),
        /// Seals this page, for the one line that is named, whose slots have this digest.
        Seal(AssetId, u32, Hash),
        /// Refreshes, likewise.
        Refresh(Refresh, Proof, Hash),
    }
}

impl<A: Encode> ListTerms<A> {
    /// What an owner approves. After a fork, a list's number alone could mean other terms.
    pub fn digest(&self) -> Hash {
        hash("tacit/list-terms/v1", self)
    }
}

impl<A> ListTerms<A> {
    /// How many parts its text has.
    pub fn parts(&self) -> u32 {
        self.bytes.div_ceil(LIST_PART_BYTES)
    }
}

impl<A: PartialEq> List<A> {
    /// The owners whose approvals stand.
    pub fn approvers(&self) -> impl Iterator<Item = &A> {
        let stands = |it: &&ListVote<A>| it.approved_at.is_some() && it.rejected_at.is_none();
        self.votes.iter().filter(stands).map(|it| &it.owner)
    }

    /// Whether it has enough approvals now.
    pub fn is_approved(&self) -> bool {
        self.approvers().count() >= self.threshold.into()
    }

    /// Whether it lets `account` send its lines.
    pub fn has_sender(&self, account: &A) -> bool {
        match &self.terms.senders[..] {
            [] => self.approvers().any(|it| it == account),
            named => named.contains(account),
        }
    }

    /// Whether `line` is one of its lines, and was neither sent nor struck out.
    pub fn has_open(&self, line: u32) -> bool {
        line < self.terms.lines && !self.sent.contains(line) && !self.struck.contains(line)
    }

    /// The last time at which it is open, unless it is approved before then.
    pub fn deadline(&self) -> u64 {
        match self.approved_at {
            Some(_) => self.terms.expiry,
            None => self.terms.expiry.min(self.prepared_at.saturating_add(APPROVAL_MILLIS)),
        }
    }

    /// Why it is closed at `time`, when the account has this `epoch`. The chain may not have noted that yet.
    pub fn end_at(&self, time: u64, epoch: Epoch) -> Option<ListEnd> {
        match self.end {
            Some((end, _)) => Some(end),
            None if self.epoch != epoch => Some(ListEnd::Rekeyed),
            None => (time > self.deadline()).then_some(ListEnd::Lapsed),
        }
    }
}

impl<A> ListedCall<A> {
    /// How it moves the account's allowance in an asset, if it does.
    pub fn step(&self) -> Option<(AssetId, &Step)> {
        match self {
            Self::Transfer(it, _) => Some((it.asset, &it.step)),
            Self::Bundle(it, ..) => Some((it.asset, &it.step)),
            Self::Refresh(it, ..) => Some((it.asset, &it.step)),
            Self::Seal(..) => None,
        }
    }
}
