//! The transaction extension. It adds no byte to an extrinsic, so stock signers work unchanged.

use crate::*;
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
    DispatchError, ModuleError, impl_tx_ext_default,
    traits::{DispatchInfoOf, Implication, TransactionExtension, ValidateResult},
    transaction_validity::{InvalidTransaction, TransactionSource, ValidTransaction},
};
use tacit_programs::PROGRAM_REFUSALS;

/// Blocks for which an executor's call may wait in a pool.
const LONGEVITY: u64 = 64;

/// Lets in executors, which have no account, and keeps calls that would fail out of the pool. It
/// must come before `CheckNonce`.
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
    type Val = ();
    type Pre = ();

    fn weight(&self, call: &T::RuntimeCall) -> Weight {
        call.is_sub_type().map_or(Weight::zero(), |_| T::DbWeight::get().reads(2))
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
    ) -> ValidateResult<(), T::RuntimeCall> {
        let Some(call) = call.is_sub_type() else { return Ok((Default::default(), (), origin)) };
        let signer = origin.as_signer().ok_or(InvalidTransaction::BadSigner)?;
        // What an executor's call changes can change only once, and so stands in for a nonce.
        let tag = match call {
            Call::settle { settlement } => {
                ensure!(Executors::<T>::is_executor(signer), InvalidTransaction::BadSigner);
                let run = Pallet::<T>::queued(settlement.run).ok_or(InvalidTransaction::Stale)?;
                Some(("settle", pallet_executors::Set::<T>::get().id, run.batch).encode())
            }
            Call::announce { executor, endpoint } => {
                let is_own = Executors::<T>::is_executor(signer) && signer.encode() == executor;
                ensure!(is_own, InvalidTransaction::BadSigner);
                ensure!(Pallet::<T>::is_next(executor, endpoint), InvalidTransaction::Stale);
                Some(("announce", executor, endpoint.revision).encode())
            }
            _ => {
                let exists = frame_system::Pallet::<T>::account_exists(signer);
                ensure!(exists, InvalidTransaction::BadSigner);
                None
            }
        };
        let mut validity = ValidTransaction::default();
        if let Some(tag) = tag {
            let builder = ValidTransaction::with_tag_prefix("Programs");
            validity = builder.and_provides(tag).longevity(LONGEVITY).into();
            origin.set_caller_from(RawOrigin::Authorized);
        }
        if source != TransactionSource::InBlock {
            let attempt = || call.clone().dispatch_bypass_filter(origin.clone());
            with_transaction(|| TransactionOutcome::Rollback(attempt().map_err(|e| e.error)))
                .map_err(refusal)?;
        }
        Ok((validity, (), origin))
    }

    impl_tx_ext_default!(T::RuntimeCall; prepare);
}

fn refusal(error: DispatchError) -> InvalidTransaction {
    match error {
        DispatchError::Module(ModuleError { error: [position, ..], .. }) => {
            InvalidTransaction::Custom(PROGRAM_REFUSALS.saturating_add(position))
        }
        _ => InvalidTransaction::Call,
    }
}
