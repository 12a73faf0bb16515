//! What the pallet stores for its own use. Clients see the types of `tacit-protocol`.

use tacit_protocol::*;

/// The cells of one batch.
pub type Cuts<A> = BoundedVec<Cut<A>, ConstU32<MAX_BATCH_CELLS>>;

wire_types! {
    /// Pending terms, over all cells.
    #[derive(Copy, Default)]
    pub struct TermCounts {
        /// Admitted and not yet applied.
        pub pending: u32,
        /// Those of them that are in open batches.
        pub batched: u32,
    }

    /// A cell that waits for a batch.
    pub struct DirtyCell<A> {
        /// The cell.
        pub cell: CellId<A>,
        /// The block in which it began to wait.
        pub since: BlockNumber,
    }

    /// A cell's part in a batch.
    pub struct Cut<A> {
        /// The cell.
        pub cell: CellId<A>,
        /// How many of its oldest pending terms the batch applies.
        pub terms: u32,
    }

    /// What to delete when a payment leaves the ID window.
    pub struct Remembered<A> {
        /// The payment.
        pub payment: PaymentKey<A>,
        /// Its number in the sender's activity.
        pub sender_entry: u64,
        /// Its number in the recipient's.
        pub recipient_entry: u64,
    }

    /// The positions that a queue occupies.
    #[derive(Copy, Default)]
    pub struct Span {
        /// The oldest item.
        pub start: u64,
        /// One past the newest.
        pub end: u64,
    }
}
