//! Clearing: the members of a circle settle what they owe each other, and only the net needs money.

use crate::*;
use alloc::vec::Vec;
use codec::Encode;

/// The most cycles that one account has opened or posted a row in, and whose storage is not yet freed.
pub const MAX_CYCLES: u32 = 8;

wire_types! {
    /// The most that one row may owe: a number with this many bits, all ones.
    #[derive(Copy)]
    pub struct RowCap {
        /// From 0 to 63.
        pub bits: u8,
    }

    /// All that one participant owes the others in a cycle.
    pub struct Row<A> {
        /// The cycle. It stays first: wallets find a row in a block by it.
        pub cycle: CycleId,
        /// A slot for each other participant, in the cycle's order. Its step starts from the cycle's cap.
        pub bundle: Bundle<A>,
        /// The sealed lines of each slot, end to end. They are not proven.
        pub lines: BoundedVec<u8, ConstU32<MAX_ROW_LINE_BYTES>>,
    }

    /// A participant's word that it can bear its position, with the holding that it will then have.
    pub struct Confirmation {
        /// The cycle.
        pub cycle: CycleId,
        /// How many take part in it, which the weight of its settlement goes by.
        pub participants: u8,
        /// A refresh, without a page, of the sum of `spendable` and the position.
        pub refresh: Refresh,
        /// The participants whose lines to this one do not add up to their slot.
        pub disputed: ParticipantSet,
    }

    /// Some of a cycle's participants, as one bit for each by its index.
    #[derive(Copy, Default)]
    pub struct ParticipantSet(pub u64);

    /// Where a row is.
    #[derive(Copy)]
    pub struct PostedRow {
        /// Its extrinsic.
        pub place: Place,
        /// Its digest.
        pub digest: Hash,
    }

    /// What a cycle shows of a confirmation.
    #[derive(Copy)]
    pub struct Confirmed {
        /// The holding's `seq` that it was made for. It lapses once that moves.
        pub seq: u64,
        /// As in the confirmation.
        pub disputed: ParticipantSet,
    }

    /// One account's part in a cycle.
    pub struct Participant<A> {
        /// The account.
        pub account: A,
        /// Its key epoch when the cycle opened.
        pub epoch: Epoch,
        /// Its row, once that is in.
        pub row: Option<PostedRow>,
        /// Its latest confirmation.
        pub confirmed: Option<Confirmed>,
    }

    /// Why a cycle moved nothing.
    #[derive(Copy)]
    pub enum CycleFailure {
        /// Its deadline passed without every row.
        RowsMissing,
        /// Its deadline passed without a current confirmation from everyone.
        Unconfirmed,
        /// Its deadline passed while a participant was frozen, unapproved, suspended or under an order.
        Barred,
        /// A participant changed its keys.
        Rekeyed,
        /// The asset's auditor changed.
        AuditorChanged,
        /// A participant ended it.
        Abandoned,
    }

    /// How a cycle ended.
    #[derive(Copy)]
    pub enum CycleOutcome {
        /// Every position was paid, here and at this time in milliseconds since 1970.
        Settled(Place, u64),
        /// Nothing moved, because of these participants.
        Failed(CycleFailure, ParticipantSet),
    }

    /// One round of clearing. The chain remembers it for the ID window after its end.
    pub struct Cycle<A> {
        /// Its circle.
        pub circle: CircleId,
        /// That circle's name.
        pub name: CircleName,
        /// That circle's asset.
        pub asset: AssetId,
        /// The bytes of each slot's lines.
        pub line_bytes: u32,
        /// The most that a row may owe.
        pub cap: RowCap,
        /// The number of the auditor's tenure when it opened.
        pub tenure: Epoch,
        /// Who opened it.
        pub opener: A,
        /// The last block in which it may settle.
        pub deadline: BlockNumber,
        /// Who takes part, in the circle's order.
        pub participants: PerMember<Participant<A>>,
        /// `None` while it is open.
        pub outcome: Option<CycleOutcome>,
    }
}

impl RowCap {
    /// The largest cap under which no rows of so many `participants` can lift a balance past 64 bits. Without
    /// one, owing someone `2^64 - x` would tell whether its balance is under `x`.
    pub fn new(supply: Amount, participants: usize) -> Self {
        let share = (Amount::MAX - supply) / participants.max(2) as Amount;
        Self { bits: (share + 1).ilog2() as u8 }
    }

    /// In minor units.
    pub fn amount(self) -> Amount {
        Amount::MAX.checked_shl(self.bits.into()).map_or(Amount::MAX, |high| !high)
    }
}

impl<A: Encode> Row<A> {
    /// The hash by which state commits to this row.
    pub fn digest(&self) -> Hash {
        hash("tacit/row/v1", self)
    }
}

impl ParticipantSet {
    /// Whether the participant with this index is among them.
    pub fn contains(self, index: usize) -> bool {
        self.0 & Self::from_iter([index]).0 != 0
    }
}

impl FromIterator<usize> for ParticipantSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let bit = |index: usize| 1u64.checked_shl(index.try_into().ok()?);
        Self(indices.into_iter().filter_map(bit).fold(0, |all, bit| all | bit))
    }
}

impl<A> Cycle<A> {
    /// The participants' accounts.
    pub fn accounts(&self) -> impl Iterator<Item = &A> {
        self.participants.iter().map(|it| &it.account)
    }

    /// The index of `account` among the participants.
    pub fn index_of(&self, account: &A) -> Option<usize>
    where
        A: PartialEq,
    {
        self.accounts().position(|it| it == account)
    }

    /// The participants for whom `holds` is true.
    pub fn those(&self, holds: impl Fn(&Participant<A>) -> bool) -> ParticipantSet {
        self.participants.iter().enumerate().filter(|it| holds(it.1)).map(|it| it.0).collect()
    }

    /// Whether it can still settle in the block `number`.
    pub fn is_open_at(&self, number: BlockNumber) -> bool {
        self.outcome.is_none() && number <= self.deadline
    }

    /// The hash by which a confirmation names the rows, once all are in.
    pub fn rows_digest(&self) -> Option<Hash> {
        let rows = self.participants.iter().map(|it| it.row.map(|row| row.digest));
        rows.collect::<Option<Vec<_>>>().map(|rows| hash("tacit/rows/v1", &rows))
    }
}

impl PaymentId {
    const CLEARED: [u8; 12] = *b"tacit/cycle/";

    /// The ID of a part of `cycle`. The chain admits no payment under such an ID, so nobody can take one first.
    pub fn in_cycle(cycle: CycleId, part: &impl Encode) -> Self {
        let mut id = hash("tacit/cycle-part/v1", &(cycle, part));
        id[20..].copy_from_slice(&Self::CLEARED);
        Self(id)
    }

    /// Whether it is kept for a part of a cycle.
    pub fn is_in_cycle(&self) -> bool {
        self.0.ends_with(&Self::CLEARED)
    }
}

#[cfg(test)]
#[test]
fn no_rows_within_their_cap_overflow_any_balance() {
    for supply in [0, 1, 1 << 40, 1 << 63, Amount::MAX - 100, Amount::MAX] {
        for participants in [2, 3, 8, 56] {
            let cap = u128::from(RowCap::new(supply, participants).amount());
            let most = |cap| u128::from(supply) + cap * participants as u128;
            assert!(most(cap) <= Amount::MAX.into() && most(2 * cap + 1) > Amount::MAX.into());
        }
    }
}
