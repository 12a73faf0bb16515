//! The transaction extension. It adds no byte to an extrinsic, so stock signers work unchanged.

use crate::*;
use alloc::vec::Vec;
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::marker::PhantomData;
use frame_support::{
    CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound, ensure,
    storage::{TransactionOutcome, with_transaction},
    traits::{Get, IsSubType, OriginTrait, UnfilteredDispatchable},
    weights::Weight,
};
use frame_system::RawOrigin;
use scale_info::TypeInfo;
use sp_runtime::{
    DispatchError, ModuleError,
    traits::{DispatchInfoOf, Implication, TransactionExtension, ValidateResult},
    transaction_validity::{
        InvalidTransaction, TransactionSource, TransactionValidityError, ValidTransaction,
    },
};
use tacit_programs::PROGRAM_REFUSALS;

/// Blocks for which a call may wait in a pool.
const LONGEVITY: u64 = 64;

/// Lets in executors, which have no account, limits accounts' calls in a block, and keeps calls that
/// would fail out of the pool. It must come before `CheckNonce`.
///
/// A refusal is `InvalidTransaction::Custom`, with 128 plus the position of this pallet's error.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[derive(CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound)]
#[scale_info(skip_type_params(T))]
pub struct CheckProgramCall<T>(PhantomData<T>);

impl<T: Config + Send + Sync> TransactionExtension<T::RuntimeCall> for CheckProgramCall<T>
where
    T::RuntimeCall: IsSubType<Call<T>>,
{
    const IDENTIFIER: &'static str = "CheckProgramCall";
    type Implicit = ();
    type Val = bool;
    type Pre = ();

    fn weight(&self, call: &T::RuntimeCall) -> Weight {
        call.is_sub_type()
            .map_or(Weight::zero(), |_| <T as Config>::WeightInfo::check_program_call())
    }

    fn validate(
        &self,
        mut origin: T::RuntimeOrigin,
        call: &T::RuntimeCall,
        _: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
        _: (),
        _: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<bool, T::RuntimeCall> {
        let Some(call) = call.is_sub_type() else { return Ok((Default::default(), false, origin)) };
        let signer = origin.as_signer().ok_or(InvalidTransaction::BadSigner)?;
        let (is_executor, tag) = admit(signer, call)?;
        let validity = ValidTransaction::with_tag_prefix("Programs").and_provides(tag);
        let validity = validity.longevity(LONGEVITY).into();
        if is_executor {
            origin.set_caller_from(RawOrigin::Authorized);
        }
        if source != TransactionSource::InBlock {
            let attempt = || call.clone().dispatch_bypass_filter(origin.clone());
            with_transaction(|| TransactionOutcome::Rollback(attempt().map_err(|e| e.error)))
                .map_err(refusal)?;
        }
        Ok((validity, !is_executor, origin))
    }

    /// A call that finds its block full stays in the pool for a later one.
    fn prepare(
        self,
        is_counted: bool,
        _: &T::RuntimeOrigin,
        _: &T::RuntimeCall,
        _: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
    ) -> Result<(), TransactionValidityError> {
        if is_counted {
            let count = CallsInBlock::<T>::get().saturating_add(1);
            ensure!(count <= T::MaxCallsPerBlock::get(), InvalidTransaction::ExhaustsResources);
            CallsInBlock::<T>::put(count);
        }
        Ok(())
    }
}

/// Whether `call` is an executor's, and what it changes. That can change only once, so a pool holds
/// one call for it, and an executor needs no nonce.
fn admit<T: Config>(
    signer: &T::AccountId,
    call: &Call<T>,
) -> Result<(bool, Vec<u8>), InvalidTransaction> {
    use InvalidTransaction::{BadSigner, Stale};
    let by_account = |tag| {
        frame_system::Pallet::<T>::account_exists(signer).then_some((false, tag)).ok_or(BadSigner)
    };
    match call {
        Call::register { name, .. } | Call::register_joint { name, .. } => {
            by_account(("register", signer, name).encode())
        }
        Call::retire { name } => by_account(("retire", signer, name).encode()),
        Call::submit { request } => by_account(("submit", request.id(signer)).encode()),
        Call::propose { proposal } => by_account(("propose", proposal.id(signer)).encode()),
        Call::post { run, post } => by_account(("post", signer, run, post.round).encode()),
        Call::object { run, .. } => by_account(("object", signer, run).encode()),
        Call::settle { settlement } => {
            ensure!(Executors::<T>::is_executor(signer), BadSigner);
            let batch = Pallet::<T>::batch_of(settlement.run).ok_or(Stale)?;
            Ok((true, ("settle", pallet_executors::Set::<T>::get().id, batch).encode()))
        }
        Call::announce { executor, endpoint } => {
            ensure!(Executors::<T>::is_executor(signer) && signer.encode() == executor, BadSigner);
            ensure!(Pallet::<T>::is_next(executor, endpoint), Stale);
            Ok((true, ("announce", executor, endpoint.revision).encode()))
        }
        Call::__Ignore(_, never) => match *never {},
    }
}

fn refusal(error: DispatchError) -> InvalidTransaction {
    match error {
        DispatchError::Module(ModuleError { error: [position, ..], .. }) => {
            InvalidTransaction::Custom(PROGRAM_REFUSALS.saturating_add(position))
        }
        _ => InvalidTransaction::Call,
    }
}
