//! Transaction extensions. Neither adds a byte to an extrinsic, so stock signers work unchanged.

use crate::{admission::rolled_back, *};
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::marker::PhantomData;
use frame_support::{
    CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound, ensure,
    traits::{ContainsPair, Get, IsSubType, OriginTrait, PalletInfoAccess, UnfilteredDispatchable},
    weights::Weight,
};
use frame_system::RawOrigin;
use scale_info::TypeInfo;
use sp_runtime::{
    DispatchError, DispatchResult, ModuleError, impl_tx_ext_default,
    traits::{DispatchInfoOf, Implication, TransactionExtension, ValidateResult},
    transaction_validity::{InvalidTransaction, TransactionSource, ValidTransaction},
};
use tacit_protocol::{AssetId, CellId, ListedCall, Mandate, Settlement, Slot, Step};

/// Blocks for which a settlement or a dissent may wait in a pool.
const SETTLEMENT_LONGEVITY: u64 = 64;

/// The runtime's ways for one account to act for another.
pub trait Agents<AccountId, RuntimeCall> {
    /// The account that `signer` acts for in `call`, and the call that this account is to make.
    fn principal<'a>(
        signer: &AccountId,
        call: &'a RuntimeCall,
    ) -> Option<(AccountId, &'a RuntimeCall)>;

    /// What the checks on `call` cost for its being a wrapper; `None` if it is not one.
    fn weight(call: &RuntimeCall) -> Option<Weight>;

    /// Whether `account` could send a call itself.
    fn may_act(account: &AccountId) -> bool;

    /// The widest mandate that `account` has given `agent`, if that is its delegate.
    fn mandate(account: &AccountId, agent: &AccountId) -> Option<Mandate>;
}

/// Decides who may send what. It applies [`Config::OtherCalls`], and lets in the two callers that
/// have no account: an executor that settles or reports a dissent and, where registration is open, a
/// newcomer that registers. It must come before `CheckNonce`.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[derive(CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound)]
#[scale_info(skip_type_params(T))]
pub struct CheckCaller<T>(PhantomData<T>);

impl<T: Config + Send + Sync> TransactionExtension<T::RuntimeCall> for CheckCaller<T>
where
    T::RuntimeCall: IsSubType<Call<T>> + IsSubType<pallet_executors::Call<T>>,
{
    const IDENTIFIER: &'static str = "CheckCaller";
    type Implicit = ();
    type Val = ();
    type Pre = ();

    fn weight(&self, call: &T::RuntimeCall) -> Weight {
        if dissent_in::<T>(call).is_some() {
            return Executors::<T>::dissent_weight().saturating_add(WeightOf::<T>::check_caller());
        }
        match IsSubType::<Call<T>>::is_sub_type(call) {
            None
            | Some(Call::settle { .. } | Call::settle_by_digest { .. } | Call::register { .. }) => {
                WeightOf::<T>::check_caller()
            }
            Some(_) => Weight::zero(),
        }
    }

    fn validate(
        &self,
        mut origin: T::RuntimeOrigin,
        call: &T::RuntimeCall,
        _: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
        _: (),
        _: &impl Implication,
        _: TransactionSource,
    ) -> ValidateResult<(), T::RuntimeCall> {
        if let (Some((inputs, vote)), Some(signer)) = (dissent_in::<T>(call), origin.as_signer()) {
            let validity = admit_dissent::<T>(signer, inputs, vote)?;
            origin.set_caller_from(RawOrigin::Authorized);
            return Ok((validity, (), origin));
        }
        let mut validity = ValidTransaction::default();
        match (IsSubType::<Call<T>>::is_sub_type(call), origin.as_signer()) {
            (None, Some(signer)) => {
                ensure!(T::OtherCalls::contains(signer, call), InvalidTransaction::BadSigner);
            }
            (
                Some(
                    Call::settle { settlement: Settlement { batch, .. } }
                    | Call::settle_by_digest { batch, .. },
                ),
                Some(signer),
            ) => {
                ensure!(Executors::<T>::is_executor(signer), InvalidTransaction::BadSigner);
                let batch = Executors::<T>::batch(*batch).ok_or(InvalidTransaction::Stale)?;
                // A batch closes once, so it stands in for a nonce. Executors send settlements to
                // every validator themselves, and one with results has a megabyte.
                validity = ValidTransaction::with_tag_prefix("Settlement")
                    .and_provides((pallet_executors::Set::<T>::get().id, batch.id, batch.inputs))
                    .priority(u64::MAX / 2)
                    .longevity(SETTLEMENT_LONGEVITY)
                    .propagate(false)
                    .into();
                origin.set_caller_from(RawOrigin::Authorized);
            }
            // `CheckNonce` refuses an account that does not exist while it validates, so this
            // cannot wait for `prepare`. The write is kept only if the extrinsic enters a block.
            (Some(Call::register { .. }), Some(signer))
                if T::OpenRegistration::get()
                    && !frame_system::Pallet::<T>::account_exists(signer) =>
            {
                frame_system::Pallet::<T>::inc_providers(signer);
            }
            _ => {}
        }
        Ok((validity, (), origin))
    }

    impl_tx_ext_default!(T::RuntimeCall; prepare);
}

fn dissent_in<T: Config>(
    call: &T::RuntimeCall,
) -> Option<(&tacit_protocol::Hash, &tacit_protocol::Vote)>
where
    T::RuntimeCall: IsSubType<pallet_executors::Call<T>>,
{
    match IsSubType::<pallet_executors::Call<T>>::is_sub_type(call)? {
        pallet_executors::Call::record_dissent { inputs, vote } => Some((inputs, vote)),
        _ => None,
    }
}

/// A dissent is recorded once, so it stands in for a nonce. One that would fail could be repeated
/// without end, so it enters neither a pool nor a block.
fn admit_dissent<T: Config>(
    signer: &T::AccountId,
    inputs: &tacit_protocol::Hash,
    vote: &tacit_protocol::Vote,
) -> Result<ValidTransaction, InvalidTransaction> {
    ensure!(Executors::<T>::is_executor(signer), InvalidTransaction::BadSigner);
    Executors::<T>::check_dissent(inputs, vote).map_err(|error| match error {
        pallet_executors::Error::BadVote => InvalidTransaction::BadProof,
        _ => InvalidTransaction::Stale,
    })?;
    // Above clients, so that a full pool cannot keep it out until its batch is forgotten.
    Ok(ValidTransaction::with_tag_prefix("Dissent")
        .and_provides((inputs, vote.executor))
        .priority(u64::MAX / 8)
        .longevity(SETTLEMENT_LONGEVITY)
        .into())
}

/// Keeps ledger calls that would fail out of the pool, so that an invalid proof is never gossiped.
/// It sees through [`Agents`]. It comes last, so that no proof is checked for a caller whom another
/// extension refuses.
///
/// A refusal is `InvalidTransaction::Custom`, with the position of this pallet's error.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[derive(CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound)]
#[scale_info(skip_type_params(T))]
pub struct CheckLedgerCall<T>(PhantomData<T>);

impl<T: Config + Send + Sync> TransactionExtension<T::RuntimeCall> for CheckLedgerCall<T>
where
    T::RuntimeCall: IsSubType<Call<T>>,
{
    const IDENTIFIER: &'static str = "CheckLedgerCall";
    type Implicit = ();
    type Val = ();
    type Pre = ();

    fn weight(&self, call: &T::RuntimeCall) -> Weight {
        let wrapping = T::Agents::weight(call).or(call.is_sub_type().map(|_| Weight::zero()));
        // A swap has the checks of two transfers.
        let legs = if matches!(call.is_sub_type(), Some(Call::transfer { .. })) { 1 } else { 2 };
        let own = WeightOf::<T>::check_ledger_call().saturating_mul(legs);
        wrapping.map_or(Weight::zero(), |wrapping| own.saturating_add(wrapping))
    }

    fn validate(
        &self,
        origin: T::RuntimeOrigin,
        call: &T::RuntimeCall,
        _: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
        _: (),
        _: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<(), T::RuntimeCall> {
        let (caller, call) = match origin.as_signer().and_then(|it| T::Agents::principal(it, call))
        {
            Some((principal, inner)) => (RawOrigin::Signed(principal).into(), inner),
            None => (origin.clone(), call),
        };
        let Some(call) = call.is_sub_type() else { return Ok((Default::default(), (), origin)) };
        let mut validity = ValidTransaction::with_tag_prefix("Allowance");
        let mut chained = None;
        let owner = match call {
            Call::send_listed { account, .. } => Some(account),
            _ => caller.as_signer(),
        };
        if let (Some(owner), Some((asset, step))) = (owner, step_of(call)) {
            validity =
                validity.and_provides((owner, asset, step.seq.saturating_add(1), step.after));
            if step.seq > Holdings::<T>::get(asset, owner).seq {
                validity = validity.and_requires((owner, asset, step.seq, step.before));
                chained = Some((owner, asset, step));
            }
        }
        if source == TransactionSource::InBlock {
            // Here the call checks itself. One that only lacks room waits for a later block, and
            // the payments chained to it wait behind it.
            let has_room = terms_queued_by(call).is_none_or(Pallet::<T>::has_room_for);
            ensure!(has_room, InvalidTransaction::ExhaustsResources);
            caller.as_signer().inspect(|caller| Pallet::<T>::prepare_keys(caller, call));
        } else {
            rolled_back(|| screen(&caller, call.clone(), chained)).map_err(refusal::<T>)?;
        }
        Ok((validity.into(), (), origin))
    }

    impl_tx_ext_default!(T::RuntimeCall; prepare);
}

fn terms_queued_by<T: Config>(call: &Call<T>) -> Option<u32> {
    match call {
        Call::transfer_bundle { bundle, .. } => Some(bundles::terms_of(bundle.slots.len())),
        Call::post_row { row, .. } => Some(bundles::terms_of(row.bundle.slots.len())),
        Call::send_listed { call, .. } => match &**call {
            ListedCall::Transfer(..) => Some(2),
            ListedCall::Bundle(bundle, ..) => Some(bundles::terms_of(bundle.slots.len())),
            ListedCall::Seal(..) | ListedCall::Refresh(..) => None,
        },
        Call::swap { .. } => Some(4),
        Call::transfer { .. } | Call::force_transfer { .. } => Some(2),
        Call::issue { .. }
        | Call::deposit { .. }
        | Call::force_deposit { .. }
        | Call::withdraw { .. }
        | Call::burn { .. } => Some(1),
        _ => None,
    }
}

fn step_of<T: Config>(call: &Call<T>) -> Option<(AssetId, &Step)> {
    match call {
        Call::transfer { transfer, .. } | Call::swap { transfer, .. } => {
            Some((transfer.asset, &transfer.step))
        }
        Call::withdraw { withdrawal, .. } | Call::burn { withdrawal, .. } => {
            Some((withdrawal.asset, &withdrawal.step))
        }
        Call::transfer_bundle { bundle, .. } => Some((bundle.asset, &bundle.step)),
        Call::refresh { refresh, .. } => Some((refresh.asset, &refresh.step)),
        Call::send_listed { call, .. } => call.step(),
        _ => None,
    }
}

/// Runs the call in the state that it will meet: if it is `chained` to one that has not run, as
/// though that one had. The caller undoes the writes.
fn screen<T: Config>(
    origin: &T::RuntimeOrigin,
    call: Call<T>,
    chained: Option<(&T::AccountId, AssetId, &Step)>,
) -> DispatchResult {
    // The pool evicts whatever fails revalidation, with all that is chained to it, so a full queue
    // must not count against a call.
    Load::<T>::kill();
    if let Some((owner, asset, step)) = chained {
        Holdings::<T>::mutate(asset, owner, |holding| {
            (holding.seq, holding.allowance) = (step.seq, step.before)
        });
        // Of the calls that have a step, only a refresh queues no term.
        if terms_queued_by(&call).is_some() {
            // A refresh among its predecessors would make room in the cell.
            Cells::<T>::remove(CellId { owner: owner.clone(), asset, slot: Slot::Spendable });
        }
    }
    match call {
        // Storing results that are accepted cannot fail, and is half of a settlement's work.
        Call::settle_by_digest { batch, votes } => {
            Pallet::<T>::accept_digest(batch, &votes).map(drop)
        }
        call => {
            call.dispatch_bypass_filter(origin.clone()).map(drop).map_err(|failure| failure.error)
        }
    }
}

fn refusal<T: Config>(error: DispatchError) -> InvalidTransaction {
    match error {
        DispatchError::Module(ModuleError { index, error: [position, ..], .. })
            if usize::from(index) == Pallet::<T>::index() =>
        {
            InvalidTransaction::Custom(position)
        }
        DispatchError::BadOrigin => InvalidTransaction::BadSigner,
        _ => InvalidTransaction::Call,
    }
}
