//! What the ledger stores, and shows through its runtime API.

use crate::*;
use alloc::vec::Vec;
use codec::{Decode, Encode};
use scale_info::TypeInfo;
use tacit_ckks::ledger::{SlotCiphertext, Window};

/// The commitment to zero under a zero blinder, which every allowance starts as.
pub const ZERO_ALLOWANCE: Scalar = Scalar::new([
    0x05, 0x07, 0x2e, 0xb1, 0xe1, 0x75, 0x93, 0xbf, 0x53, 0x9d, 0xd8, 0x0a, 0x12, 0x96, 0x38, 0x27,
    0x50, 0xa1, 0x90, 0x05, 0x63, 0x4f, 0xdf, 0xd1, 0x87, 0xbd, 0x2c, 0x6c, 0xd5, 0x09, 0x92, 0x1a,
])
.expect("it is below the modulus");

/// The commitment to an amount of zero under a zero blinder, which stands in each unused slot of a bundle.
pub const ZERO_AMOUNT: Scalar = Scalar::new([
    0x55, 0x7b, 0xb8, 0xf3, 0x25, 0x83, 0xce, 0x43, 0xd8, 0xef, 0x32, 0xdd, 0xe2, 0x1c, 0x70, 0xe2,
    0x0e, 0xd4, 0x5f, 0x7a, 0x79, 0xb6, 0x0b, 0x66, 0x51, 0xaf, 0x39, 0x65, 0x55, 0xdc, 0x38, 0x2b,
])
.expect("it is below the modulus");

/// The most pending terms that one `pending_sum` query adds up.
pub const TERMS_PER_QUERY: u32 = 256;
/// The most entries that one `activity` query covers.
pub const ENTRIES_PER_QUERY: u64 = 512;

wire_types! {
    /// One key set of a registered account.
    pub struct AccountKeys {
        /// The ledger key.
        pub key: KeyRef,
        /// A hiding commitment to the ledger secret.
        pub key_id: Scalar,
        /// The X25519 key that memos are wrapped for.
        pub memo_key: [u8; 32],
        /// The account's signature on these keys.
        pub endorsement: Signature,
    }

    /// An asset.
    pub struct Asset<A> {
        /// Its terms.
        pub terms: AssetTerms<A>,
        /// Minor units in existence, confidential and public together.
        pub supply: Amount,
    }

    /// The state of one account in one asset, apart from its cells.
    pub struct Holding {
        /// Counts the owner's proven calls. Each proof is bound to it.
        pub seq: u64,
        /// A commitment to the value of `spendable` once its queued debits are applied.
        pub allowance: Scalar,
        /// The allowance's opening; none for the first allowance.
        pub note: Option<Note>,
        /// The first inbox page that no refresh has taken in.
        pub oldest_page: u32,
        /// The page that takes new credits. It has no cell until its first credit.
        pub open_page: u32,
        /// Counts the account's payments in this asset, in and out.
        pub activity: u64,
    }

    /// Which of a holding's cells.
    #[derive(Copy)]
    pub enum Slot {
        /// The last refresh, less the debits since.
        Spendable,
        /// A page of credits.
        Page(u32),
        /// What it is owed in a cycle, less what it owes. It is no part of the balance.
        Position(CycleId),
    }

    /// Names a cell.
    pub struct CellId<A> {
        /// Whose it is.
        pub owner: A,
        /// In which asset.
        pub asset: AssetId,
        /// Which of that holding's cells.
        pub slot: Slot,
    }

    /// The keys that a cell is under. Terms of different epochs are never summed.
    #[derive(Copy)]
    pub struct Epochs {
        /// The owner's epoch.
        pub owner: Epoch,
        /// The number of the asset's [`Tenure`].
        pub auditor: Epoch,
    }

    /// A cell, apart from its ciphertext.
    pub struct Cell {
        /// The keys that it is under.
        pub epochs: Epochs,
        /// Terms admitted.
        pub terms: u32,
        /// Terms that its ciphertext has taken in. The rest are pending.
        pub applied: u32,
        /// A hash of its ciphertext; zero while it has none.
        pub digest: Hash,
    }

    /// How a payment moved money.
    #[derive(Copy)]
    pub enum Movement {
        /// Between two confidential balances. Holds the digest of the transfer, or of its bundle.
        Transfer(Hash),
        /// New money, into a confidential balance.
        Issue(Amount),
        /// From the sender's public balance to its confidential one.
        Deposit(Amount),
        /// From the sender's confidential balance to its public one.
        Withdrawal(Amount),
        /// Out of existence, from the issuer's confidential balance.
        Burn(Amount),
        /// By the sender's position in this cycle, whose rows hold the lines.
        Cleared(CycleId),
    }

    /// What the chain remembers of a payment, for the length of its ID window.
    pub struct Payment<A> {
        /// The asset moved.
        pub asset: AssetId,
        /// Who was paid. For a deposit, a withdrawal, a burn or a position, the sender.
        pub recipient: A,
        /// How.
        pub movement: Movement,
        /// The block that admitted it.
        pub block: BlockNumber,
        /// The position of its extrinsic in that block.
        pub extrinsic: u32,
        /// That block's time, in milliseconds since 1970.
        pub time: u64,
        /// How many of its terms are pending. At zero, in a final block, it is settled.
        pub pending: u8,
    }

    /// Names a payment.
    pub struct PaymentKey<A> {
        /// Who sent it.
        pub sender: A,
        /// Its ID.
        pub id: PaymentId,
    }

    /// Which way a term moves its cell, and by which part of its payment.
    pub enum Side {
        /// Down.
        Debit,
        /// Up.
        Credit,
        /// Down, by the total of a bundle whose payments have these IDs.
        BundleDebit(PerSlot<PaymentId>),
        /// Up, by the slot in this window of a bundle.
        BundleCredit(Window, SlotCiphertext),
    }

    /// One pending debit or credit of a cell.
    pub struct Term<A> {
        /// The payment that it is part of. A bundle's debit names the first.
        pub payment: PaymentKey<A>,
        /// Which part.
        pub side: Side,
        /// The public amount, or the digest that commits to the encrypted one.
        pub movement: Movement,
    }

    /// Names a bundle. Two senders with one key could send the same bytes.
    pub struct BundleKey<A> {
        /// Who sent it.
        pub sender: A,
        /// Its digest.
        pub digest: Hash,
    }

    /// Where the ciphertext of a pending term is stored.
    pub enum CiphertextKey<A> {
        /// With a single transfer.
        Transfer(PaymentKey<A>),
        /// With a bundle.
        Bundle(BundleKey<A>),
    }
}

impl<A: Clone> Term<A> {
    /// Where its ciphertext is. `None` if its amount is public.
    pub fn ciphertext_key(&self) -> Option<CiphertextKey<A>> {
        let Movement::Transfer(digest) = self.movement else { return None };
        Some(match self.side {
            Side::Debit | Side::Credit => CiphertextKey::Transfer(self.payment.clone()),
            Side::BundleDebit(_) | Side::BundleCredit(..) => {
                CiphertextKey::Bundle(BundleKey { sender: self.payment.sender.clone(), digest })
            }
        })
    }
}

impl Default for Holding {
    fn default() -> Self {
        Self {
            seq: 0,
            allowance: ZERO_ALLOWANCE,
            note: None,
            oldest_page: 0,
            open_page: 0,
            activity: 0,
        }
    }
}

/// The hash that a [`Cell`] keeps of its ciphertext.
pub fn cell_digest(ciphertext: &tacit_ckks::ledger::CellCiphertext) -> Hash {
    hash("tacit/cell/v1", ciphertext)
}

impl Cell {
    /// Terms admitted and not yet applied.
    pub fn pending(&self) -> u32 {
        self.terms.saturating_sub(self.applied)
    }
}

/// A chain's settings and load.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, TypeInfo)]
pub struct Overview {
    /// Whether the chain accepts development keys, with which anyone can forge proofs.
    pub development: bool,
    /// Whether the chain recomputes each batch before it applies the executors' results.
    pub recheck: bool,
    /// The current verifying key of each statement.
    pub verifying_keys: Vec<(StatementKind, Hash)>,
    /// How long a payment's ID is remembered, in milliseconds.
    pub id_window: u64,
    /// The most terms in a spendable cell.
    pub max_spendable_terms: u32,
    /// The most pending terms. At that many, the chain is busy.
    pub max_pending_terms: u32,
    /// Terms admitted and not yet applied, over all cells.
    pub pending_terms: u32,
}
