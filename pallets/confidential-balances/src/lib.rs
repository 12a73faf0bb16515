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
mod bundles;
mod cells;
mod circles;
mod clearing;
mod controls;
mod cutting;
mod errors;
mod events;
mod extensions;
mod fifo;
mod holders;
#[cfg(any(feature = "std", feature = "try-runtime"))]
mod invariants;
mod lists;
#[cfg(test)]
mod mock;
mod payments;
mod settlement;
mod state;
mod swaps;
mod tally;
#[cfg(test)]
mod tests;
mod types;
mod weights;

pub use extensions::{Agents, CheckCaller, CheckLedgerCall};
pub use pallet::*;
pub use types::*;
pub use weights::WeightInfo;

use frame_support::pallet_macros::import_section;

type Verifier<T> = pallet_zk_verifier::Pallet<T>;
type Executors<T> = pallet_executors::Pallet<T>;

#[import_section(state::state)]
#[import_section(events::events)]
#[import_section(errors::errors)]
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
    use tacit_ckks::ledger::{CellCiphertext, MAX_TERMS, MAX_TERMS_WITH_SLOTS, PaymentCiphertext};
    use tacit_protocol::{
        AccountKeys, Amount, Asset, AssetId, AssetName, AssetTerms, BatchId, BlockNumber, Bundle,
        BundleKey, Cell, CellId, Circle, CircleId, CircleName, CircleTerms, Confirmation, Controls,
        Cycle, CycleId, CycleOutcome, Epoch, ForcedOrder, Freeze, Handover, Hash, Holders, Holding,
        KeyRef, LeafProof, LineSet, List, ListEnd, ListId, ListPart, ListTerms, ListedCall,
        MAX_BATCH_CELLS, MAX_BATCH_TERMS, MAX_CIRCLES, MAX_CYCLES, MAX_OPEN_LISTS, Movement, Offer,
        OpenCycle, Payment, PaymentId, PaymentKey, PerMember, PerOwner, Proof, Reason, Refresh,
        Registration, Rekeys, Row, Settlement, Signers, Tenure, Term, Transfer, Votes, Withdrawal,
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
        /// How many batches every block has the time to cut.
        #[pallet::constant]
        type CutsPerBlock: Get<u32>;
        /// How long a payment's ID is remembered, in milliseconds.
        #[pallet::constant]
        type IdWindow: Get<u64>;
        /// The most blocks for which a cycle stays open.
        #[pallet::constant]
        type MaxCycleBlocks: Get<BlockNumber>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    pub(crate) type WeightOf<T> = <T as Config>::WeightInfo;

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        fn on_initialize(_: BlockNumberFor<T>) -> Weight {
            // A block writes `Load` and the two spans once, however many of its calls change them.
            let counters = T::DbWeight::get().reads_writes(3, 3);
            let cut = WeightOf::<T>::cut_batch(MAX_BATCH_CELLS)
                .saturating_mul(T::CutsPerBlock::get().into());
            counters.saturating_add(cut).saturating_add(WeightOf::<T>::verify_together(0))
        }

        fn on_idle(_: BlockNumberFor<T>, limit: Weight) -> Weight {
            let mut meter = WeightMeter::with_limit(limit);
            Self::cut_while_idle(&mut meter);
            Self::tend_cycles(&mut meter);
            Self::tend_lists(&mut meter);
            Self::forget_old_payments(&mut meter);
            meter.consumed()
        }

        fn on_finalize(_: BlockNumberFor<T>) {
            Self::cut_in_reserved_time();
        }

        fn on_runtime_upgrade() -> Weight {
            // The first release counted busy blocks here.
            let pallet = <Self as PalletInfoAccess>::name().as_bytes();
            storage::unhashed::kill(&storage::storage_prefix(pallet, b"Rush"));
            T::DbWeight::get().writes(1)
        }

        fn integrity_test() {
            assert!((2..=MAX_TERMS).contains(&T::MaxSpendableTerms::get()));
            assert!((1..=MAX_TERMS_WITH_SLOTS).contains(&T::MaxPageTerms::get()));
            assert!(T::CutsPerBlock::get() > 0);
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
        ) -> DispatchResultWithPostInfo {
            let admit = || Self::admit_transfer(ensure_signed(origin)?, *transfer, &proof);
            Self::with_refund(Self::transfer_weight(), 1, admit)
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
            let (batch, results) = (settlement.batch, Self::accept_results(settlement)?);
            Ok(Some(Self::apply_results(batch, &results)?).into())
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

        /// Computes a batch's results, and applies them if a majority of `votes` is for their hash.
        #[pallet::call_index(24)]
        #[pallet::weight((
            Pallet::<T>::settle_weight(MAX_BATCH_CELLS as usize, T::MaxBatchTerms::get()),
            DispatchClass::Operational,
        ))]
        pub fn settle_by_digest(
            origin: OriginFor<T>,
            batch: BatchId,
            votes: Votes,
        ) -> DispatchResultWithPostInfo {
            ensure_authorized(origin)?;
            Ok(Some(Self::apply_results(batch, &Self::accept_digest(batch, &votes)?)?).into())
        }

        /// Makes several transfers under one proof, all or none.
        #[pallet::call_index(25)]
        #[pallet::weight(Pallet::<T>::bundle_weight(bundle.slots.len()))]
        pub fn transfer_bundle(
            origin: OriginFor<T>,
            bundle: Box<Bundle<T::AccountId>>,
            proof: Proof,
        ) -> DispatchResultWithPostInfo {
            let payments = bundle.slots.len();
            let admit = || Self::admit_bundle(ensure_signed(origin)?, *bundle, &proof);
            Self::with_refund(Self::bundle_weight(payments), payments, admit)
        }

        /// Creates a circle, which the caller thereby joins, and invites its other members.
        #[pallet::call_index(26)]
        #[pallet::weight(WeightOf::<T>::change_circle())]
        pub fn create_circle(
            origin: OriginFor<T>,
            terms: CircleTerms<T::AccountId>,
        ) -> DispatchResult {
            Self::add_circle(ensure_signed(origin)?, terms)
        }

        /// Agrees to be in a circle. It is active once all its members have.
        #[pallet::call_index(27)]
        #[pallet::weight(WeightOf::<T>::change_circle())]
        pub fn join_circle(origin: OriginFor<T>, circle: CircleId) -> DispatchResult {
            Self::add_member(ensure_signed(origin)?, circle)
        }

        /// Leaves a circle for good, or declines to join it. A circle that is not yet active ends with that.
        #[pallet::call_index(28)]
        #[pallet::weight(WeightOf::<T>::change_circle())]
        pub fn leave_circle(origin: OriginFor<T>, circle: CircleId) -> DispatchResult {
            Self::remove_member(ensure_signed(origin)?, circle)
        }

        /// Opens a cycle for some of a circle's members, the caller among them, for this many `blocks`.
        #[pallet::call_index(29)]
        #[pallet::weight(WeightOf::<T>::open_cycle())]
        pub fn open_cycle(
            origin: OriginFor<T>,
            circle: CircleId,
            participants: PerMember<T::AccountId>,
            blocks: BlockNumber,
        ) -> DispatchResult {
            Self::add_cycle(ensure_signed(origin)?, circle, participants, blocks)
        }

        /// States what the caller owes each other participant of a cycle. It moves no money.
        #[pallet::call_index(30)]
        #[pallet::weight(Pallet::<T>::row_weight(row))]
        pub fn post_row(
            origin: OriginFor<T>,
            row: Box<Row<T::AccountId>>,
            proof: Proof,
        ) -> DispatchResult {
            Self::admit_row(ensure_signed(origin)?, *row, &proof)
        }

        /// Proves that the caller can bear its position in a cycle. The last confirmation settles the cycle.
        #[pallet::call_index(31)]
        #[pallet::weight(Pallet::<T>::confirmation_weight(confirmation.participants))]
        pub fn confirm_position(
            origin: OriginFor<T>,
            confirmation: Box<Confirmation>,
            proof: Proof,
        ) -> DispatchResult {
            Self::verify(&Self::keep_confirmation(ensure_signed(origin)?, *confirmation)?, &proof)
        }

        /// As a participant, ends a cycle that has not settled. It moves nothing.
        #[pallet::call_index(32)]
        #[pallet::weight(WeightOf::<T>::end_cycle())]
        pub fn end_cycle(origin: OriginFor<T>, cycle: CycleId) -> DispatchResult {
            Self::abandon_cycle(&ensure_signed(origin)?, cycle)
        }

        /// As an owner or a delegate of `account`, opens a list for its owners to approve.
        #[pallet::call_index(33)]
        #[pallet::weight(Pallet::<T>::preparing_weight())]
        pub fn prepare_list(
            origin: OriginFor<T>,
            account: T::AccountId,
            terms: Box<ListTerms<T::AccountId>>,
        ) -> DispatchResult {
            Self::add_list(ensure_signed(origin)?, account, *terms)
        }

        /// As a list's preparer, adds the next part of its sealed text.
        #[pallet::call_index(34)]
        #[pallet::weight(WeightOf::<T>::append_to_list())]
        pub fn append_to_list(
            origin: OriginFor<T>,
            account: T::AccountId,
            list: ListId,
            number: u32,
            part: ListPart,
        ) -> DispatchResult {
            Self::add_list_part(&ensure_signed(origin)?, &account, list, number, part)
        }

        /// As an owner of `account`, approves the list whose `terms` have this digest.
        #[pallet::call_index(35)]
        #[pallet::weight(WeightOf::<T>::change_list())]
        pub fn approve_list(
            origin: OriginFor<T>,
            account: T::AccountId,
            list: ListId,
            terms: Hash,
        ) -> DispatchResult {
            Self::add_approval(ensure_signed(origin)?, account, list, terms)
        }

        /// As an owner, rejects a list for good. As its preparer, withdraws one that was never approved.
        #[pallet::call_index(36)]
        #[pallet::weight(WeightOf::<T>::change_list())]
        pub fn reject_list(
            origin: OriginFor<T>,
            account: T::AccountId,
            list: ListId,
        ) -> DispatchResult {
            Self::add_rejection(ensure_signed(origin)?, account, list)
        }

        /// As an owner, votes to strike out `lines`. Each is struck out once a threshold of owners have.
        #[pallet::call_index(37)]
        #[pallet::weight(WeightOf::<T>::change_list())]
        pub fn strike_lines(
            origin: OriginFor<T>,
            account: T::AccountId,
            list: ListId,
            lines: LineSet,
        ) -> DispatchResult {
            Self::add_strike_vote(ensure_signed(origin)?, account, list, lines)
        }

        /// As a sender of an approved list, makes a `call` of its `account` for `leaves` that are due.
        #[pallet::call_index(38)]
        #[pallet::weight(Pallet::<T>::listed_weight(leaves, call))]
        pub fn send_listed(
            origin: OriginFor<T>,
            account: T::AccountId,
            list: ListId,
            leaves: LeafProof,
            call: Box<ListedCall<T::AccountId>>,
        ) -> DispatchResultWithPostInfo {
            Self::admit_listed(ensure_signed(origin)?, account, list, &leaves, *call)
        }

        /// As the issuer, lets only approved accounts be paid in the asset, or lets all again.
        #[pallet::call_index(39)]
        #[pallet::weight(WeightOf::<T>::control())]
        pub fn set_approval_required(
            origin: OriginFor<T>,
            asset: AssetId,
            on: bool,
        ) -> DispatchResult {
            Self::replace_approval_rule(&ensure_signed(origin)?, asset, on)
        }

        /// As the issuer, approves `accounts` as holders of the asset, or revokes that.
        #[pallet::call_index(40)]
        #[pallet::weight(WeightOf::<T>::set_holders_approved(accounts.len() as u32))]
        pub fn set_holders_approved(
            origin: OriginFor<T>,
            asset: AssetId,
            accounts: Holders<T::AccountId>,
            on: bool,
        ) -> DispatchResult {
            Self::replace_approvals(&ensure_signed(origin)?, asset, accounts, on)
        }
    }
}
