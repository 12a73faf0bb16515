//! Freezes, approved holders, forced transfers, and changes of keys.

use crate::*;
use codec::Encode;

/// The most key sets of an account, and the most tenures of an asset's auditors.
pub const MAX_EPOCHS: u32 = 256;
/// The most holdings that one `holders` query lists.
pub const HOLDERS_PER_QUERY: usize = 256;
/// The most accounts that one call approves as holders.
pub const HOLDERS_PER_CALL: u32 = 128;
/// Bytes in a handover: the 128 of an epoch's secrets, under HPKE.
pub const HANDOVER_BYTES: usize = 176;

/// Why a transfer is forced: 140 characters of UTF-8, in public.
pub type Reason = BoundedVec<u8, ConstU32<560>>;
/// The accounts of one call that approves holders.
pub type Holders<A> = BoundedVec<A, ConstU32<HOLDERS_PER_CALL>>;
/// Where each of an account's key sets after the first took effect.
pub type Rekeys = BoundedVec<Place, ConstU32<{ MAX_EPOCHS - 1 }>>;

wire_types! {
    /// An extrinsic's position in the chain.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct Place {
        /// Its block.
        pub block: BlockNumber,
        /// Its position there.
        pub extrinsic: u32,
    }

    /// What an issuer has stopped an account from doing with its asset, confidential or public.
    #[derive(Copy, Default)]
    pub struct Freeze {
        /// No money leaves it.
        pub sending: bool,
        /// No money reaches it.
        pub receiving: bool,
    }

    /// What an asset's officers have done to one holding.
    #[derive(Copy, Default)]
    pub struct Controls {
        /// The issuer's freeze.
        pub freeze: Freeze,
        /// Whether a [`ForcedOrder`] is open. It blocks all the owner's calls in the asset.
        pub is_ordered: bool,
        /// The holding's `seq` after the auditor's latest call in the owner's place. While it is the
        /// current one, the owner cannot open its allowance, and must refresh.
        pub forced_seq: Option<u64>,
        /// Whether the asset's holders need an approval that this one lacks. The chain stores that
        /// apart, so this is false until a client's read fills it in.
        #[codec(skip)]
        pub is_unapproved: bool,
    }

    /// An issuer's order for one forced transfer, which only the auditor can carry out.
    pub struct ForcedOrder<A> {
        /// The ID that the transfer will have among the owner's payments, from [`PaymentId::for_order`].
        pub id: PaymentId,
        /// Who is to be paid.
        pub payee: A,
        /// A hiding commitment to the amount.
        pub amount_commitment: Scalar,
        /// Its opening, for owner, payee and auditor.
        pub memo: SealedMemo,
        /// Why.
        pub reason: Reason,
    }

    /// The time for which one key audits an asset. Cells are tagged with its number.
    pub struct Tenure<A> {
        /// The auditor.
        pub auditor: A,
        /// Which of that account's keys.
        pub key: KeyRef,
        /// Where it began.
        pub since: Place,
        /// Its secrets, once its auditor has passed them on.
        pub handover: Option<Handover<A>>,
    }

    /// An auditor's secrets for one tenure, and its word on who succeeds it.
    pub struct Handover<A> {
        /// Who can open it.
        pub successor: A,
        /// The secrets, for the successor's memo key.
        pub sealed: [u8; HANDOVER_BYTES],
        /// The auditor's signature on [`succession_message`]. Wallets check it, so that a node cannot
        /// pass off an auditor of its own.
        pub signature: Signature,
    }
}

impl Controls {
    /// Whether the owner may move money out.
    pub fn may_send(&self) -> bool {
        !self.freeze.sending && !self.is_ordered
    }

    /// Whether others may pay the owner.
    pub fn may_receive(&self) -> bool {
        !self.freeze.receiving && !self.is_unapproved
    }
}

impl PaymentId {
    const FORCED: [u8; 12] = *b"tacit/forced";
    const BOUND: [u8; 8] = *b"tacit/id";

    /// This ID, moved among those that only a forced transfer in `asset` can have. An order shows its
    /// ID, and the owner could otherwise use that up first.
    pub fn for_order(mut self, asset: AssetId) -> Self {
        self.0[..16].copy_from_slice(&(Self::FORCED, asset).encode());
        self
    }

    /// The ID of the forced deposit under the order with this ID. It is reserved as that is.
    pub fn for_forced_deposit(mut self) -> Self {
        let digest = hash("tacit/forced-deposit/v1", &self);
        self.0[16..].copy_from_slice(&digest[16..]);
        self
    }

    /// Whether it is kept for a forced transfer or a forced deposit.
    pub fn is_for_order(&self) -> bool {
        self.0.starts_with(&Self::FORCED)
    }

    /// This ID, moved among those that the chain admits only during the sender's key `epoch`. A wallet
    /// derives other IDs after a rekey, and could otherwise pay one order under both.
    pub fn for_epoch(mut self, epoch: Epoch) -> Self {
        self.0[20..].copy_from_slice(&(Self::BOUND, epoch).encode());
        self
    }

    /// The key epoch that it is bound to, if any.
    pub fn epoch(&self) -> Option<Epoch> {
        let (rest, epoch) = self.0.split_last_chunk()?;
        rest.ends_with(&Self::BOUND).then(|| Epoch::from_le_bytes(*epoch))
    }
}

impl<A> Payment<A> {
    /// Where it was admitted.
    pub fn place(&self) -> Place {
        Place { block: self.block, extrinsic: self.extrinsic }
    }
}

/// What an auditor signs to name the one who follows its tenure `number`.
pub fn succession_message(
    genesis: &Hash,
    asset: AssetId,
    number: Epoch,
    successor: &impl Encode,
) -> Hash {
    hash("tacit/succession/v1", &(genesis, asset, number, successor))
}
