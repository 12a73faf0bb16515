//! The transaction extension. It adds no byte to an extrinsic, so stock signers work unchanged.

use crate::{quota::Charge, *};
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::marker::PhantomData;
use frame_support::{
    CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound,
    dispatch::DispatchInfo, traits::OriginTrait, weights::Weight,
};
use scale_info::TypeInfo;
use sp_runtime::{
    traits::{
        Convert, DispatchInfoOf, Dispatchable, Implication, TransactionExtension, ValidateResult,
    },
    transaction_validity::{
        InvalidTransaction, TransactionSource, TransactionValidityError, ValidTransaction,
    },
};
use tacit_protocol::MEMBER_REFUSALS;

/// Above clients, and below settlements.
const GOVERNOR_PRIORITY: u64 = u64::MAX / 4;

/// Lets in members' officers and sponsored accounts, within their quotas, with calls that are within
/// their bounds. It must come before any extension that does costly work, so that a stranger causes none.
///
/// A refusal is `InvalidTransaction::Custom`, with 96 plus the position of this pallet's error.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[derive(CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound)]
#[scale_info(skip_type_params(T))]
pub struct CheckMember<T>(PhantomData<T>);

impl<T: Config + Send + Sync> TransactionExtension<T::RuntimeCall> for CheckMember<T>
where
    T::RuntimeCall: Dispatchable<Info = DispatchInfo>,
{
    const IDENTIFIER: &'static str = "CheckMember";
    type Implicit = ();
    type Val = Charge;
    type Pre = ();

    fn weight(&self, _: &T::RuntimeCall) -> Weight {
        Pallet::<T>::check_weight()
    }

    fn validate(
        &self,
        origin: T::RuntimeOrigin,
        call: &T::RuntimeCall,
        info: &DispatchInfoOf<T::RuntimeCall>,
        length: usize,
        _: (),
        _: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<Charge, T::RuntimeCall> {
        let signer = origin.as_signer().ok_or(InvalidTransaction::BadSigner)?;
        if length > T::MaxLength::convert(call).ok_or(InvalidTransaction::BadSigner)? {
            return Err(refusal(Error::<T>::TooLong));
        }
        let role = T::Roles::convert(call);
        // A full pool cannot keep out a vote, and holds one call from each governor.
        let validity = match role {
            Role::Governor => ValidTransaction::with_tag_prefix("Governor")
                .and_provides(signer)
                .priority(GOVERNOR_PRIORITY)
                .into(),
            _ => ValidTransaction::default(),
        };
        match Pallet::<T>::charge(signer, role, Pallet::<T>::cost(role, info.call_weight, length)) {
            Ok(charge) => Ok((validity, charge, origin)),
            // An author passes it over. A pool drops it, so that no member can build up a backlog.
            Err(Error::OverQuota) if source == TransactionSource::InBlock => {
                Err(InvalidTransaction::ExhaustsResources.into())
            }
            Err(error) => Err(refusal(error)),
        }
    }

    /// A call that goes on to fail has used the quota all the same.
    fn prepare(
        self,
        charge: Charge,
        _: &T::RuntimeOrigin,
        _: &T::RuntimeCall,
        _: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
    ) -> Result<(), TransactionValidityError> {
        charge.store::<T>();
        Ok(())
    }
}

pub(crate) fn refusal<T: Config>(error: Error<T>) -> TransactionValidityError {
    let position = error.using_encoded(|bytes| bytes.first().copied().unwrap_or_default());
    InvalidTransaction::Custom(MEMBER_REFUSALS.saturating_add(position)).into()
}
