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
}
