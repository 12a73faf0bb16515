//! The pallet's storage.

#[frame_support::pallet_macros::pallet_section]
mod state {
    /// Whether the chain recomputes each batch, so that no majority of executors can mint.
    #[pallet::storage]
    pub type Recheck<T> = StorageValue<_, bool, ValueQuery, ConstBool<true>>;

    /// Whether each batch has the two terms of one payment. It is the benchmark's baseline, and no
    /// call sets it.
    #[pallet::storage]
    pub type Unbuffered<T> = StorageValue<_, bool, ValueQuery>;

    /// Every asset. They are numbered from zero.
    #[pallet::storage]
    pub type Assets<T: Config> = CountedStorageMap<_, Twox64Concat, AssetId, Asset<T::AccountId>>;

    /// Each asset's number, by its name.
    #[pallet::storage]
    pub type AssetIds<T> = StorageMap<_, Blake2_128Concat, AssetName, AssetId>;

    /// Each registered account's current epoch.
    #[pallet::storage]
    pub type CurrentEpoch<T: Config> = StorageMap<_, Blake2_128Concat, T::AccountId, Epoch>;

    /// Each registered account's keys, by epoch.
    #[pallet::storage]
    pub type KeySets<T: Config> =
        StorageDoubleMap<_, Blake2_128Concat, T::AccountId, Twox64Concat, Epoch, AccountKeys>;

    /// Where each account's later key sets took effect, so that it knows which one a payment is under.
    #[pallet::storage]
    pub type RekeyedAt<T: Config> =
        StorageMap<_, Blake2_128Concat, T::AccountId, Rekeys, ValueQuery>;

    /// Who owns each joint account. One of them endorses its keys.
    #[pallet::storage]
    pub type JointOwners<T: Config> =
        StorageMap<_, Blake2_128Concat, T::AccountId, Signers<T::AccountId>>;

    /// Each audited asset's tenures, by number.
    #[pallet::storage]
    pub type Tenures<T: Config> =
        StorageDoubleMap<_, Twox64Concat, AssetId, Twox64Concat, Epoch, Tenure<T::AccountId>>;

    /// The number and the key of each asset's latest tenure in `Tenures`.
    #[pallet::storage]
    pub type AuditKeys<T> = StorageMap<_, Twox64Concat, AssetId, KeyRef>;

    /// The auditors of the tenures in `Tenures`.
    #[pallet::storage]
    pub type EverAudited<T: Config> =
        StorageDoubleMap<_, Twox64Concat, AssetId, Blake2_128Concat, T::AccountId, ()>;

    /// What each asset's officers have done to each account.
    #[pallet::storage]
    pub type Restrictions<T: Config> = StorageDoubleMap<
        _,
        Twox64Concat,
        AssetId,
        Blake2_128Concat,
        T::AccountId,
        Controls,
        ValueQuery,
    >;

    /// The assets in which only the issuer and `ApprovedHolders` can be paid.
    #[pallet::storage]
    pub type ApprovalRequired<T> = StorageMap<_, Twox64Concat, AssetId, ()>;

    /// The accounts that each asset's issuer has approved, whether or not it requires that yet.
    #[pallet::storage]
    pub type ApprovedHolders<T: Config> =
        StorageDoubleMap<_, Twox64Concat, AssetId, Blake2_128Concat, T::AccountId, ()>;

    /// The open order against each account in each asset, with the issuer who gave it.
    #[pallet::storage]
    pub type Orders<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        Twox64Concat,
        AssetId,
        (T::AccountId, ForcedOrder<T::AccountId>),
    >;

    /// The state of each account in each asset.
    #[pallet::storage]
    pub type Holdings<T: Config> = StorageDoubleMap<
        _,
        Twox64Concat,
        AssetId,
        Blake2_128Concat,
        T::AccountId,
        Holding,
        ValueQuery,
    >;

    /// Every cell's counts and epochs.
    #[pallet::storage]
    pub type Cells<T: Config> = StorageMap<_, Blake2_128Concat, CellId<T::AccountId>, Cell>;

    /// Each cell's ciphertext. A cell that has applied no term has none.
    #[pallet::storage]
    pub type CellCiphertexts<T: Config> =
        StorageMap<_, Blake2_128Concat, CellId<T::AccountId>, CellCiphertext>;

    /// Each cell's pending terms, by their position in it.
    #[pallet::storage]
    pub type Terms<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        CellId<T::AccountId>,
        Twox64Concat,
        u32,
        Term<T::AccountId>,
    >;

    /// How many terms are pending, and how many of those are in open batches.
    #[pallet::storage]
    #[pallet::whitelist_storage]
    pub type Load<T> = StorageValue<_, TermCounts, ValueQuery>;

    /// Cells that have pending terms and are in no open batch, oldest first.
    #[pallet::storage]
    pub type Dirty<T: Config> = StorageMap<_, Twox64Concat, u64, DirtyCell<T::AccountId>>;

    /// The positions in use in `Dirty`.
    #[pallet::storage]
    #[pallet::whitelist_storage]
    pub type DirtySpan<T> = StorageValue<_, Span, ValueQuery>;

    /// The cells of each open batch.
    #[pallet::storage]
    pub type Batches<T: Config> = StorageMap<_, Twox64Concat, BatchId, Cuts<T::AccountId>>;

    /// Every payment within the ID window.
    #[pallet::storage]
    pub type Payments<T: Config> =
        StorageMap<_, Blake2_128Concat, PaymentKey<T::AccountId>, Payment<T::AccountId>>;

    /// A transfer's ciphertext, until both its cells have taken it in.
    #[pallet::storage]
    pub type PaymentCiphertexts<T: Config> =
        StorageMap<_, Blake2_128Concat, PaymentKey<T::AccountId>, PaymentCiphertext>;

    /// A bundle's `c1` and its total, until all its terms are applied.
    #[pallet::storage]
    pub type BundleTotals<T: Config> =
        StorageMap<_, Blake2_128Concat, BundleKey<T::AccountId>, CellCiphertext>;

    /// How many terms of each bundle in `BundleTotals` are pending.
    #[pallet::storage]
    pub type BundleTerms<T: Config> = StorageMap<_, Blake2_128Concat, BundleKey<T::AccountId>, u32>;

    /// The payments of an account in an asset, numbered, so that a wallet need not scan blocks.
    #[pallet::storage]
    pub type Activity<T: Config> =
        StorageMap<_, Blake2_128Concat, (T::AccountId, AssetId, u64), PaymentKey<T::AccountId>>;

    /// The payments in `Payments`, oldest first.
    #[pallet::storage]
    pub type Window<T: Config> = StorageMap<_, Twox64Concat, u64, Remembered<T::AccountId>>;

    /// The positions in use in `Window`.
    #[pallet::storage]
    #[pallet::whitelist_storage]
    pub type WindowSpan<T> = StorageValue<_, Span, ValueQuery>;

    /// Each account's lists, until the ID window has passed since their end.
    #[pallet::storage]
    pub type Lists<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        Blake2_128Concat,
        ListId,
        List<T::AccountId>,
    >;

    /// How many lists there have ever been. They are numbered from one.
    #[pallet::storage]
    pub type ListCount<T> = StorageValue<_, ListId, ValueQuery>;

    /// The parts of each open list's sealed text, by number.
    #[pallet::storage]
    pub type ListParts<T> = StorageMap<_, Twox64Concat, (ListId, u32), ListPart>;

    /// The lines of each open list that each owner wants struck out.
    #[pallet::storage]
    pub type StrikeVotes<T: Config> =
        StorageMap<_, Twox64Concat, ListId, PerOwner<(T::AccountId, LineSet)>, ValueQuery>;

    /// The lists that each account has prepared, with their bytes, until their texts are deleted.
    #[pallet::storage]
    pub type PreparedLists<T: Config> = StorageMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        BoundedVec<(ListId, u32), ConstU32<MAX_OPEN_LISTS>>,
        ValueQuery,
    >;

    /// Each list's account, under the time of the list's next step toward deletion and its number.
    #[pallet::storage]
    pub type ListAgenda<T: Config> = StorageMap<_, Identity, [u8; 16], T::AccountId>;

    /// The last sender of a list who wrote each holding's note, and the `seq` that it left.
    #[pallet::storage]
    pub type NoteAuthors<T: Config> = StorageDoubleMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        Twox64Concat,
        AssetId,
        (u64, T::AccountId),
    >;

    /// Every circle.
    #[pallet::storage]
    pub type Circles<T: Config> = StorageMap<_, Twox64Concat, CircleId, Circle<T::AccountId>>;

    /// Each circle's number, by its name.
    #[pallet::storage]
    pub type CircleIds<T> = StorageMap<_, Blake2_128Concat, CircleName, CircleId>;

    /// How many circles there have ever been. They are numbered from zero.
    #[pallet::storage]
    pub type CircleCount<T> = StorageValue<_, CircleId, ValueQuery>;

    /// The circles that each account has agreed to be in, oldest first.
    #[pallet::storage]
    pub type Memberships<T: Config> = StorageMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        BoundedVec<CircleId, ConstU32<MAX_CIRCLES>>,
        ValueQuery,
    >;

    /// The circles that each account has yet to join. They count against those who have joined.
    #[pallet::storage]
    pub type Invitations<T: Config> =
        StorageDoubleMap<_, Blake2_128Concat, T::AccountId, Blake2_128Concat, CircleId, ()>;

    /// Every cycle, until the ID window has passed since its end.
    #[pallet::storage]
    pub type Cycles<T: Config> = StorageMap<_, Twox64Concat, CycleId, Cycle<T::AccountId>>;

    /// How many cycles there have ever been. They are numbered from one.
    #[pallet::storage]
    pub type CycleCount<T> = StorageValue<_, CycleId, ValueQuery>;

    /// Each circle's cycles that have not ended, oldest first.
    #[pallet::storage]
    pub type OpenCycles<T: Config> =
        StorageMap<_, Twox64Concat, CircleId, PerMember<OpenCycle<T::AccountId>>, ValueQuery>;

    /// The cycles that each account has opened or posted a row in, until they are freed.
    #[pallet::storage]
    pub type Engagements<T: Config> = StorageMap<
        _,
        Blake2_128Concat,
        T::AccountId,
        BoundedVec<CycleId, ConstU32<MAX_CYCLES>>,
        ValueQuery,
    >;

    /// The holding that each participant has confirmed it will have, if its cycle settles.
    #[pallet::storage]
    pub type Confirmations<T: Config> =
        StorageDoubleMap<_, Twox64Concat, CycleId, Blake2_128Concat, T::AccountId, Refresh>;

    /// The cycles that have not ended. Idle time looks at them in turn, for their deadlines.
    #[pallet::storage]
    pub type RunningCycles<T> = StorageMap<_, Twox64Concat, CycleId, ()>;

    /// The one that it looked at last, unless it is to start over.
    #[pallet::storage]
    pub type LastCheckedCycle<T> = StorageValue<_, CycleId>;

    /// The cycles that have ended, and whose positions and confirmations are not yet freed.
    #[pallet::storage]
    pub type EndedCycles<T> = StorageMap<_, Twox64Concat, u64, CycleId>;

    /// The positions in use in `EndedCycles`.
    #[pallet::storage]
    pub type EndedCycleSpan<T> = StorageValue<_, Span, ValueQuery>;

    /// The other cycles in `Cycles`, each with the time when it was freed, oldest first.
    #[pallet::storage]
    pub type PastCycles<T> = StorageMap<_, Twox64Concat, u64, (CycleId, u64)>;

    /// The positions in use in `PastCycles`.
    #[pallet::storage]
    pub type PastCycleSpan<T> = StorageValue<_, Span, ValueQuery>;
}
