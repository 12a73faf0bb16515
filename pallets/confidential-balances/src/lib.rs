//! Balances and payments that no node can read.
//!
//! A balance is a `spendable` cell and an inbox of pages, each a ciphertext. Admitting a payment
//! verifies its proof, replaces the sender's allowance and queues one term on each of two cells.
//! The chain cuts queued terms into batches, and applies the results that a majority of executors
//! signed. `docs/contributor/protocol.md` gives the whole protocol.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod accounts;
mod admission;
pub mod api;
mod assets;
mod auditors;
mod batches;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod cells;
mod controls;
mod cutting;
mod extensions;
mod fifo;
#[cfg(any(feature = "std", feature = "try-runtime"))]
mod invariants;
#[cfg(test)]
mod mock;
mod payments;
mod swaps;
#[cfg(test)]
mod tests;
mod types;
mod weights;

pub use extensions::{Agents, CheckCaller, CheckLedgerCall};
pub use pallet::*;
pub use types::*;
pub use weights::WeightInfo;

type Verifier<T> = pallet_zk_verifier::Pallet<T>;
type Executors<T> = pallet_executors::Pallet<T>;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::boxed::Box;
    use frame_support::{
        PalletId,
        pallet_prelude::*,
        traits::{ConstBool, ContainsPair, Time, fungibles},
        weights::WeightMeter,
    };
    use frame_system::pallet_prelude::*;
    use tacit_ckks::ledger::{CellCiphertext, MAX_TERMS, PaymentCiphertext};
    use tacit_protocol::{
        AccountKeys, Amount, Asset, AssetId, AssetName, AssetTerms, BatchId, BlockNumber, Cell,
        CellId, Controls, Epoch, ForcedOrder, Freeze, Handover, Holding, KeyRef, MAX_BATCH_CELLS,
        MAX_BATCH_TERMS, Movement, Offer, Payment, PaymentId, PaymentKey, Proof, Reason, Refresh,
        Registration, Rekeys, Settlement, Signers, Tenure, Transfer, Withdrawal,
    };

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config:
        frame_system::Config<RuntimeEvent: From<Event<Self>>>
        + pallet_zk_verifier::Config
        + pallet_executors::Config
    {
        /// Holds public balances. Nothing but this pallet may create, mint or burn there.
        type Public: fungibles::Mutate<Self::AccountId, AssetId = AssetId, Balance = Amount>
            + fungibles::Create<Self::AccountId>
            + fungibles::metadata::Mutate<Self::AccountId>;
        /// The chain's clock, in milliseconds.
        type Time: Time<Moment = u64>;
        /// Who may create an asset.
        type AssetOrigin: EnsureOrigin<Self::RuntimeOrigin>;
        /// Who may turn the recheck on or off, and replace an issuer or an auditor.
        type AdminOrigin: EnsureOrigin<Self::RuntimeOrigin>;
        /// Whether an account that the chain has never seen may register.
        type OpenRegistration: Get<bool>;
        /// Who may send which calls of other pallets. Nothing costs a fee, so this must keep out
        /// calls that could fill a block for nothing, and any wrapper that [`Self::Agents`] cannot see through.
        type OtherCalls: ContainsPair<Self::AccountId, Self::RuntimeCall>;
        /// How one account acts for another.
        type Agents: Agents<Self::AccountId, Self::RuntimeCall>;
        /// The keyless account that administers every public asset.
        #[pallet::constant]
        type PalletId: Get<PalletId>;
        /// The most assets.
        #[pallet::constant]
        type MaxAssets: Get<u32>;
        /// The most terms in a spendable cell.
        #[pallet::constant]
        type MaxSpendableTerms: Get<u32>;
        /// The most terms in an inbox page.
        #[pallet::constant]
        type MaxPageTerms: Get<u32>;
        /// The most pending terms over all cells. Past it, the chain is busy.
        #[pallet::constant]
        type MaxPendingTerms: Get<u32>;
        /// The most terms in a batch. A settlement reads a ciphertext for each, so this keeps it
        /// within a parachain's proof size.
        #[pallet::constant]
        type MaxBatchTerms: Get<u32>;
        /// While a batch is open, another is cut once this many terms wait.
        #[pallet::constant]
        type BatchThreshold: Get<u32>;
        /// While a batch is open, another is cut once a cell has waited this many blocks.
        #[pallet::constant]
        type BatchTimeout: Get<BlockNumber>;
        /// In busy blocks, a cell waits up to this many for more terms to share its result.
        #[pallet::constant]
        type BusyTimeout: Get<BlockNumber>;
        /// How long a payment's ID is remembered, in milliseconds.
        #[pallet::constant]
        type IdWindow: Get<u64>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    pub(crate) type WeightOf<T> = <T as Config>::WeightInfo;

    /// Whether the chain recomputes each batch, so that no majority of executors can mint.
    #[pallet::storage]
    pub type Recheck<T> = StorageValue<_, bool, ValueQuery, ConstBool<true>>;

    /// Whether each batch has the two terms of one payment. It is the benchmark's baseline, and no
    /// call sets it.
    #[pallet::storage]
    pub type Unbuffered<T> = StorageValue<_, bool, ValueQuery>;

    /// For how many more blocks the chain counts as busy.
    #[pallet::storage]
    #[pallet::whitelist_storage]
    pub type Rush<T> = StorageValue<_, u8, ValueQuery>;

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

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// An asset was created.
        AssetCreated { asset: AssetId, terms: AssetTerms<T::AccountId> },
        /// An account registered its keys.
        Registered { account: T::AccountId },
        /// A payment was admitted. Once this block is final, it is paid.
        Admitted {
            sender: T::AccountId,
            id: PaymentId,
            asset: AssetId,
            recipient: T::AccountId,
            movement: Movement,
        },
        /// A payment's last term was applied. Once this block is final, it is settled.
        Applied { sender: T::AccountId, id: PaymentId },
        /// An owner closed an inbox page to further credits.
        Sealed { owner: T::AccountId, asset: AssetId, page: u32 },
        /// An owner replaced its spendable cell, taking in `page`.
        Refreshed { owner: T::AccountId, asset: AssetId, page: Option<u32> },
        /// The recheck was turned on or off.
        RecheckSet { on: bool },
        /// An asset has a new issuer.
        IssuerSet { asset: AssetId, issuer: T::AccountId },
        /// An account has new keys.
        Rekeyed { account: T::AccountId, epoch: Epoch },
        /// An asset has a new auditor, or its auditor's new key.
        AuditorSet { asset: AssetId, auditor: T::AccountId, tenure: Epoch },
        /// An auditor passed on the secrets of one tenure.
        HandedOver { asset: AssetId, tenure: Epoch, successor: T::AccountId },
        /// An issuer froze an account, or lifted a freeze.
        FreezeSet { asset: AssetId, account: T::AccountId, freeze: Freeze },
        /// An issuer ordered a forced transfer.
        Ordered {
            asset: AssetId,
            owner: T::AccountId,
            id: PaymentId,
            payee: T::AccountId,
            reason: Reason,
        },
        /// An issuer took back its order.
        OrderCancelled { asset: AssetId, owner: T::AccountId, id: PaymentId },
        /// An auditor carried out an order.
        Forced { asset: AssetId, owner: T::AccountId, id: PaymentId, reason: Reason },
        /// Two payments were admitted as one swap: the proposer's, and the acceptor's.
        Swapped { legs: [PaymentKey<T::AccountId>; 2] },
        /// Under an order, an auditor moved the owner's public balance to the owner's inbox.
        ForcedDeposit { asset: AssetId, owner: T::AccountId, id: PaymentId, reason: Reason },
    }

    // The pool reports these by position, and wallets show their text.
    #[pallet::error]
    pub enum Error<T> {
        /// The queue of pending terms is full; try again shortly.
        Busy,
        /// The proof does not prove its statement.
        InvalidProof,
        /// The proof is for a verifying key that the chain does not accept.
        UnacceptedKey,
        /// The caller has not registered.
        NotRegistered,
        /// The caller has registered already.
        AlreadyRegistered,
        /// The payee has not registered.
        PayeeNotRegistered,
        /// The auditor has not registered.
        AuditorNotRegistered,
        /// There is no such asset.
        UnknownAsset,
        /// An asset has that name already.
        AssetExists,
        /// An asset needs a name of capitals and digits, at most 18 decimals and a cap above zero.
        BadAssetTerms,
        /// The chain has as many assets as it allows.
        TooManyAssets,
        /// Only the asset's issuer may do that.
        NotIssuer,
        /// The asset's supply would pass its cap.
        CapExceeded,
        /// The amount is zero.
        ZeroAmount,
        /// The public balance is too low.
        PublicBalanceTooLow,
        /// An account cannot pay itself.
        SelfPayment,
        /// The sender has used this payment ID already.
        IdUsed,
        /// The call has expired.
        Expired,
        /// The call was built on an allowance that is not the current one.
        OutOfStep,
        /// The spendable cell is full, or under old keys; it needs a refresh.
        RefreshNeeded,
        /// A cell that the refresh reads has pending terms.
        TermsPending,
        /// The page is empty, or is not the one that this call must name.
        WrongPage,
        /// The batch is not open.
        BatchNotOpen,
        /// A vote is repeated, out of order, from no executor or wrongly signed.
        BadVote,
        /// No majority of executors signed these results.
        NoMajority,
        /// The results are not those of the batch.
        WrongResults,
        /// Public balances would exceed the asset's supply.
        SupplyExceeded,
        /// The ledger's storage contradicts itself.
        Corrupt,
        /// The issuer has frozen this account's payments.
        SendingFrozen,
        /// The issuer has frozen payments to this account.
        ReceivingFrozen,
        /// The issuer has ordered a forced transfer from this account.
        UnderOrder,
        /// No forced transfer from this account is ordered.
        NoOrder,
        /// The transfer's ID, payee or amount is not the one that was ordered.
        NotAsOrdered,
        /// An order needs a reason, in UTF-8.
        NoReason,
        /// Only the asset's auditor may do that.
        NotAuditor,
        /// The asset has no auditor.
        NoAuditor,
        /// One account is the asset's issuer and its auditor, and this takes two.
        OneOfficer,
        /// The keys have changed as often as the chain allows.
        TooManyEpochs,
        /// A swap's two legs must run between its two parties, in two assets.
        BadSwap,
        /// The proposer did not sign these terms.
        BadConsent,
        /// The proposer is not allowed to act on this network.
        ProposerBarred,
        /// These signers do not own the caller's account.
        WrongSigners,
        /// Forced transfers have IDs of their own, which no other payment may use.
        ReservedId,
        /// The order is a former issuer's.
        FormerIssuer,
        /// That handover's successor has taken office, and may rely on it.
        HandoverFinal,
        /// The payment's ID is for other keys than its sender has now.
        StaleId,
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_initialize(_: BlockNumberFor<T>) -> Weight {
            // A block writes `Load`, `Rush` and the two spans once, however many of its calls change them.
            let counters = T::DbWeight::get().reads_writes(4, 4);
            let cut = WeightOf::<T>::cut_batch(MAX_BATCH_CELLS);
            counters.saturating_add(cut).saturating_add(WeightOf::<T>::verify_together(0))
        }

        fn on_idle(_: BlockNumberFor<T>, limit: Weight) -> Weight {
            let mut meter = WeightMeter::with_limit(limit);
            Self::cut_while_idle(&mut meter);
            Self::forget_old_payments(&mut meter);
            meter.consumed()
        }

        fn on_finalize(_: BlockNumberFor<T>) {
            Self::cut_if_due();
            Rush::<T>::put(Self::busy_blocks_left());
        }

        fn integrity_test() {
            assert!((2..=MAX_TERMS).contains(&T::MaxSpendableTerms::get()));
            assert!((1..=MAX_TERMS).contains(&T::MaxPageTerms::get()));
            assert!(T::MaxPendingTerms::get() >= 2, "a transfer queues two terms");
            assert!((MAX_BATCH_CELLS..=MAX_BATCH_TERMS).contains(&T::MaxBatchTerms::get()));
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_invariants().map_err(Into::into)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Creates an asset. Its auditor, if it has one, must have registered.
        #[pallet::call_index(0)]
        #[pallet::weight(WeightOf::<T>::create_asset())]
        pub fn create_asset(
            origin: OriginFor<T>,
            terms: AssetTerms<T::AccountId>,
        ) -> DispatchResult {
            T::AssetOrigin::ensure_origin(origin)?;
            Self::add_asset(terms)
        }

        /// Publishes the caller's keys, so that it can be paid.
        #[pallet::call_index(1)]
        #[pallet::weight(WeightOf::<T>::register())]
        pub fn register(
            origin: OriginFor<T>,
            registration: Box<Registration>,
            proof: Proof,
        ) -> DispatchResult {
            Self::add_account(ensure_signed(origin)?, *registration, &proof)
        }

        /// Creates money in `recipient`'s inbox. The amount is public.
        #[pallet::call_index(2)]
        #[pallet::weight(WeightOf::<T>::issue())]
        pub fn issue(
            origin: OriginFor<T>,
            id: PaymentId,
            asset: AssetId,
            recipient: T::AccountId,
            amount: Amount,
        ) -> DispatchResult {
            Self::admit_issue(
                PaymentKey { sender: ensure_signed(origin)?, id },
                asset,
                recipient,
                amount,
            )
        }

        /// Moves money from the caller's public balance to its inbox. The amount is public.
        #[pallet::call_index(3)]
        #[pallet::weight(WeightOf::<T>::deposit())]
        pub fn deposit(
            origin: OriginFor<T>,
            id: PaymentId,
            asset: AssetId,
            amount: Amount,
        ) -> DispatchResult {
            Self::admit_deposit(PaymentKey { sender: ensure_signed(origin)?, id }, asset, amount)
        }

        /// Pays an amount that only the caller, the recipient and the asset's auditor can read.
        #[pallet::call_index(4)]
        #[pallet::weight(Pallet::<T>::transfer_weight())]
        pub fn transfer(
            origin: OriginFor<T>,
            transfer: Box<Transfer<T::AccountId>>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_transfer(ensure_signed(origin)?, *transfer, &proof)
        }

        /// Closes the open inbox page, so that new credits cannot delay its refresh. No older page may wait.
        #[pallet::call_index(5)]
        #[pallet::weight(WeightOf::<T>::seal())]
        pub fn seal(origin: OriginFor<T>, asset: AssetId, page: u32) -> DispatchResult {
            let owner = ensure_signed(origin)?;
            Self::ensure_no_order(&owner, asset)?;
            Self::seal_page(owner, asset, page)
        }

        /// Replaces the spendable cell with a fresh one, which takes in the oldest inbox page.
        #[pallet::call_index(6)]
        #[pallet::weight(WeightOf::<T>::refresh())]
        pub fn refresh(
            origin: OriginFor<T>,
            refresh: Box<Refresh>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_refresh(ensure_signed(origin)?, *refresh, &proof)
        }

        /// Moves money from the caller's spendable cell to its public balance. The amount is public.
        #[pallet::call_index(7)]
        #[pallet::weight(WeightOf::<T>::withdraw())]
        pub fn withdraw(
            origin: OriginFor<T>,
            withdrawal: Box<Withdrawal>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_withdrawal(ensure_signed(origin)?, *withdrawal, &proof)
        }

        /// Applies a batch's results. An executor signs the extrinsic, and needs no account or nonce.
        #[pallet::call_index(8)]
        #[pallet::weight((
            Pallet::<T>::settle_weight(settlement.results.len(), T::MaxBatchTerms::get()),
            DispatchClass::Operational,
        ))]
        pub fn settle(origin: OriginFor<T>, settlement: Settlement) -> DispatchResultWithPostInfo {
            ensure_authorized(origin)?;
            let (cells, terms) = (settlement.results.len(), Self::apply_settlement(settlement)?);
            Ok(Some(Self::settle_weight(cells, terms)).into())
        }

        /// Turns the recheck on or off. With it off, a majority of executors is trusted.
        #[pallet::call_index(9)]
        #[pallet::weight((WeightOf::<T>::set_recheck(), DispatchClass::Operational))]
        pub fn set_recheck(origin: OriginFor<T>, on: bool) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Recheck::<T>::put(on);
            Self::deposit_event(Event::RecheckSet { on });
            Ok(())
        }

        /// Replaces an asset's issuer.
        #[pallet::call_index(10)]
        #[pallet::weight((WeightOf::<T>::set_issuer(), DispatchClass::Operational))]
        pub fn set_issuer(
            origin: OriginFor<T>,
            asset: AssetId,
            issuer: T::AccountId,
        ) -> DispatchResult {
            T::AdminOrigin::ensure_origin(origin)?;
            Self::replace_issuer(asset, issuer)
        }

        /// Registers a `pallet-multisig` account. One of its `signers` endorses the keys.
        #[pallet::call_index(11)]
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::register()))]
        pub fn register_joint(
            origin: OriginFor<T>,
            registration: Box<Registration>,
            proof: Proof,
            signers: Signers<T::AccountId>,
        ) -> DispatchResult {
            Self::add_joint_account(ensure_signed(origin)?, *registration, &proof, signers)
        }

        /// Replaces the caller's keys. Refreshes then drain the cells that are under the old ones.
        #[pallet::call_index(12)]
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::register()))]
        pub fn rekey(
            origin: OriginFor<T>,
            registration: Box<Registration>,
            proof: Proof,
        ) -> DispatchResult {
            Self::replace_keys(ensure_signed(origin)?, *registration, &proof)
        }

        /// Starts a tenure with `auditor`'s current key. Where registration is open, the issuer may too.
        #[pallet::call_index(13)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn set_auditor(
            origin: OriginFor<T>,
            asset: AssetId,
            auditor: T::AccountId,
        ) -> DispatchResult {
            if let Err(origin) = T::AdminOrigin::try_origin(origin) {
                ensure!(T::OpenRegistration::get(), DispatchError::BadOrigin);
                Self::issued_by(&ensure_signed(origin)?, asset)?;
            }
            Self::replace_auditor(asset, auditor)
        }

        /// Passes on the secrets of one of the caller's tenures.
        #[pallet::call_index(14)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn hand_over(
            origin: OriginFor<T>,
            asset: AssetId,
            tenure: Epoch,
            handover: Box<Handover<T::AccountId>>,
        ) -> DispatchResult {
            Self::record_handover(&ensure_signed(origin)?, asset, tenure, *handover)
        }

        /// As the issuer, stops `account` from sending or receiving the asset, or lets it again.
        #[pallet::call_index(15)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn set_freeze(
            origin: OriginFor<T>,
            asset: AssetId,
            account: T::AccountId,
            freeze: Freeze,
        ) -> DispatchResult {
            Self::replace_freeze(&ensure_signed(origin)?, asset, account, freeze)
        }

        /// As the issuer, orders one transfer out of `owner`'s balance, and blocks the owner until it is made.
        #[pallet::call_index(16)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn order_transfer(
            origin: OriginFor<T>,
            asset: AssetId,
            owner: T::AccountId,
            order: Box<ForcedOrder<T::AccountId>>,
        ) -> DispatchResult {
            Self::open_order(&ensure_signed(origin)?, asset, owner, *order)
        }

        /// As the issuer, takes back an order.
        #[pallet::call_index(17)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn cancel_order(
            origin: OriginFor<T>,
            asset: AssetId,
            owner: T::AccountId,
        ) -> DispatchResult {
            Self::withdraw_order(&ensure_signed(origin)?, asset, owner)
        }

        /// As the auditor, under an order, seals `owner`'s page.
        #[pallet::call_index(18)]
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::seal()))]
        pub fn force_seal(
            origin: OriginFor<T>,
            owner: T::AccountId,
            asset: AssetId,
            page: u32,
        ) -> DispatchResult {
            Self::order_for(&ensure_signed(origin)?, asset, &owner)?;
            Self::seal_page(owner, asset, page)
        }

        /// As the auditor, under an order, refreshes `owner`'s cells by the auditor's parts of them.
        #[pallet::call_index(19)]
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::refresh()))]
        pub fn force_refresh(
            origin: OriginFor<T>,
            owner: T::AccountId,
            refresh: Box<Refresh>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_forced_refresh(&ensure_signed(origin)?, owner, *refresh, &proof)
        }

        /// As the auditor, makes the transfer that the issuer ordered.
        #[pallet::call_index(20)]
        #[pallet::weight(Pallet::<T>::with_control(Pallet::<T>::transfer_weight()))]
        pub fn force_transfer(
            origin: OriginFor<T>,
            owner: T::AccountId,
            transfer: Box<Transfer<T::AccountId>>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_forced_transfer(&ensure_signed(origin)?, owner, *transfer, &proof)
        }

        /// As the issuer, destroys money from its own spendable cell. The amount is public.
        #[pallet::call_index(21)]
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::withdraw()))]
        pub fn burn(
            origin: OriginFor<T>,
            withdrawal: Box<Withdrawal>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_burn(ensure_signed(origin)?, *withdrawal, &proof)
        }

        /// Admits `offer` and the caller's `transfer` in return, both or neither.
        #[pallet::call_index(22)]
        #[pallet::weight(Pallet::<T>::swap_weight())]
        pub fn swap(
            origin: OriginFor<T>,
            offer: Box<Offer<T::AccountId>>,
            transfer: Box<Transfer<T::AccountId>>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_swap(ensure_signed(origin)?, *offer, *transfer, &proof)
        }

        /// As the auditor, once for each order, moves all of `owner`'s public balance to its inbox.
        #[pallet::call_index(23)]
        // A deposit's work, after the checks of an order.
        #[pallet::weight(Pallet::<T>::with_control(WeightOf::<T>::deposit()))]
        pub fn force_deposit(
            origin: OriginFor<T>,
            owner: T::AccountId,
            asset: AssetId,
        ) -> DispatchResult {
            Self::admit_forced_deposit(&ensure_signed(origin)?, owner, asset)
        }
    }
}
