use crate::{Config, Pallet, WeightOf};
use frame_support::{dispatch::DispatchClass, traits::Get, weights::Weight};
use sp_runtime::SaturatedConversion;
use tacit_protocol::{LeafProof, ListedCall, Row, StatementKind};

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Creating the first asset that has no auditor.
    fn create_asset() -> Weight;
    /// Verifying a registration, and preparing its key's points.
    fn register() -> Weight;
    /// Issuing to an account whose open page is full.
    fn issue() -> Weight;
    /// Depositing a whole public balance.
    fn deposit() -> Weight;
    /// Admitting a transfer, with its verification unless the backend defers that.
    fn transfer() -> Weight;
    /// Admitting and verifying a small bundle of this many `payments`, each to another full page.
    fn small_bundle(payments: u32) -> Weight;
    /// The same, for a large one.
    fn large_bundle(payments: u32) -> Weight;
    /// Sealing a page.
    fn seal() -> Weight;
    /// Refreshing with a page.
    fn refresh() -> Weight;
    /// Withdrawing to a new public balance.
    fn withdraw() -> Weight;
    /// Creating the largest circle, joining it and dissolving it, one after another, which bounds any one.
    fn change_circle() -> Weight;
    /// Opening the largest cycle, beside the most others.
    fn open_cycle() -> Weight;
    /// What the largest row adds to its bundle: decoding and hashing its lines, and its cycle's checks.
    fn row_lines() -> Weight;
    /// The last confirmation of this many `participants`, with their settlement and without its proof.
    fn settle_cycle(participants: u32) -> Weight;
    /// Ending the largest cycle, and freeing its storage.
    fn end_cycle() -> Weight;
    /// Preparing the largest list, approving it as a replacement, striking out lines and rejecting it, one after
    /// another, which bounds any one.
    fn change_list() -> Weight;
    /// Adding a part to a list.
    fn append_to_list() -> Weight;
    /// Deleting the text of the largest list.
    fn tend_list() -> Weight;
    /// Checking this many `lines` against their list, each with a skipped slot.
    fn check_listed(lines: u32) -> Weight;
    /// Settling this many `cells` of one term each, with the most votes.
    fn settle(cells: u32) -> Weight;
    /// Settling one cell that has this many `terms` besides its first.
    fn settle_more_terms(terms: u32) -> Weight;
    /// The same, where all those `terms` are of one bundle.
    fn settle_shared_terms(terms: u32) -> Weight;
    /// Turning the recheck on or off.
    fn set_recheck() -> Weight;
    /// Replacing an issuer.
    fn set_issuer() -> Weight;
    /// Each step of the controls that has no proof, one after another, which bounds any one.
    fn control() -> Weight;
    /// Approving this many `accounts` as holders.
    fn set_holders_approved(accounts: u32) -> Weight;
    /// Cutting a batch of this many `cells`, with their share of the most terms.
    fn cut_batch(cells: u32) -> Weight;
    /// Deleting one payment that has left the ID window.
    fn forget_payment() -> Weight;
    /// Verifying the deferred proofs of this many `transfers`.
    fn verify_together(transfers: u32) -> Weight;
    /// [`crate::CheckCaller`].
    fn check_caller() -> Weight;
    /// [`crate::CheckLedgerCall`], in a block.
    fn check_ledger_call() -> Weight;
}

impl<T: Config> Pallet<T> {
    /// A transfer, with its share of the block's deferred verification.
    pub fn transfer_weight() -> Weight {
        let share =
            WeightOf::<T>::verify_together(1).saturating_sub(WeightOf::<T>::verify_together(0));
        WeightOf::<T>::transfer().saturating_add(share)
    }

    pub(crate) fn bundle_weight(payments: usize) -> Weight {
        match StatementKind::of_bundle(payments) {
            StatementKind::SmallBundle => WeightOf::<T>::small_bundle(payments.saturated_into()),
            _ => WeightOf::<T>::large_bundle(payments.saturated_into()),
        }
    }

    /// A row's terms cost less than a bundle's, which have records too.
    pub(crate) fn row_weight(row: &Row<T::AccountId>) -> Weight {
        Self::bundle_weight(row.bundle.slots.len()).saturating_add(WeightOf::<T>::row_lines())
    }

    pub(crate) fn confirmation_weight(participants: u8) -> Weight {
        let settlement = WeightOf::<T>::settle_cycle(participants.into());
        WeightOf::<T>::refresh().saturating_add(settlement)
    }

    pub(crate) fn preparing_weight() -> Weight {
        let tending = WeightOf::<T>::tend_list().saturating_mul(crate::lists::STEPS.into());
        WeightOf::<T>::change_list().saturating_add(tending)
    }

    /// What a list adds to the account's `call`.
    pub(crate) fn listing_weight(proof: &LeafProof, call: &ListedCall<T::AccountId>) -> Weight {
        let slots = match call {
            ListedCall::Bundle(bundle, _, skipped) => bundle.slots.len().max(skipped.len()),
            _ => 1,
        };
        WeightOf::<T>::check_listed(slots.max(proof.leaves.len()).saturated_into())
    }

    pub(crate) fn listed_weight(proof: &LeafProof, call: &ListedCall<T::AccountId>) -> Weight {
        Self::listing_weight(proof, call).saturating_add(match call {
            ListedCall::Transfer(..) => Self::transfer_weight(),
            ListedCall::Bundle(bundle, ..) => Self::bundle_weight(bundle.slots.len()),
            ListedCall::Seal(..) => WeightOf::<T>::seal(),
            ListedCall::Refresh(..) => WeightOf::<T>::refresh(),
        })
    }

    pub(crate) fn with_control(weight: Weight) -> Weight {
        weight.saturating_add(WeightOf::<T>::control())
    }

    /// Two transfers, and the proposer's signature and sponsor.
    pub(crate) fn swap_weight() -> Weight {
        let signature = T::BlockWeights::get().get(DispatchClass::Normal).base_extrinsic;
        Self::with_control(Self::transfer_weight().saturating_mul(2).saturating_add(signature))
    }

    /// The settlement of this many `cells` and `terms`.
    pub fn settle_weight(cells: usize, terms: u32) -> Weight {
        let cells = cells.saturated_into();
        let more_terms = WeightOf::<T>::settle_more_terms(terms.saturating_sub(cells))
            .saturating_sub(WeightOf::<T>::settle_more_terms(0));
        WeightOf::<T>::settle(cells)
            .saturating_add(more_terms)
            .saturating_add(pallet_executors::Pallet::<T>::closing_weight())
    }
}
