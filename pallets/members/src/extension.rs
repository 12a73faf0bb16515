//! The transaction extension. It adds no byte to an extrinsic, so stock signers work unchanged.

use crate::*;
use codec::{Decode, DecodeWithMemTracking, Encode};
use core::marker::PhantomData;
use frame_support::{
    CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound,
    dispatch::DispatchInfo,
    ensure,
    traits::{Get, OriginTrait},
    weights::Weight,
};
use scale_info::TypeInfo;
use sp_runtime::{
    SaturatedConversion,
    traits::{
        Convert, DispatchInfoOf, Dispatchable, Implication, TransactionExtension, ValidateResult,
    },
    transaction_validity::{
        InvalidTransaction, TransactionSource, TransactionValidityError, ValidTransaction,
    },
};
use tacit_protocol::{MEMBER_REFUSALS, MemberId, QUOTA_SECONDS};

/// A governor's calls in one period. They may use the room that is kept for settlements.
pub(crate) const VOTES_PER_PERIOD: u32 = 6;

/// Above clients, and below settlements.
const GOVERNOR_PRIORITY: u64 = u64::MAX / 4;

/// Lets in members' officers and sponsored accounts, within their quotas. It must come before any
/// extension that does costly work, so that a stranger causes none.
///
/// A refusal is `InvalidTransaction::Custom`, with 96 plus the position of this pallet's error.
#[derive(Encode, Decode, DecodeWithMemTracking, TypeInfo)]
#[derive(CloneNoBound, DebugNoBound, DefaultNoBound, EqNoBound, PartialEqNoBound)]
#[scale_info(skip_type_params(T))]
pub struct CheckMember<T>(PhantomData<T>);

type Charge = Option<(MemberId, Standing)>;

impl<T: Config + Send + Sync> TransactionExtension<T::RuntimeCall> for CheckMember<T>
where
    T::RuntimeCall: Dispatchable<Info = DispatchInfo>,
{
    const IDENTIFIER: &'static str = "CheckMember";
    type Implicit = ();
    type Val = Charge;
    type Pre = ();

    fn weight(&self, _: &T::RuntimeCall) -> Weight {
        <T as Config>::WeightInfo::check_member()
    }

    fn validate(
        &self,
        origin: T::RuntimeOrigin,
        call: &T::RuntimeCall,
        info: &DispatchInfoOf<T::RuntimeCall>,
        _: usize,
        _: (),
        _: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<Charge, T::RuntimeCall> {
        let signer = origin.as_signer().ok_or(InvalidTransaction::BadSigner)?;
        let role = T::Roles::convert(call);
        // A full pool cannot keep out a vote, and holds one call from each governor.
        let validity = match role {
            Role::Governor => ValidTransaction::with_tag_prefix("Governor")
                .and_provides(signer)
                .priority(GOVERNOR_PRIORITY)
                .into(),
            _ => ValidTransaction::default(),
        };
        match Pallet::<T>::charge(signer, role, info.call_weight) {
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
        charge.into_iter().for_each(|(member, standing)| Standings::<T>::insert(member, standing));
        Ok(())
    }
}

impl<T: Config> Pallet<T> {
    /// The standing of `signer`'s member after one more call.
    pub(crate) fn charge(signer: &Account, role: Role, weight: Weight) -> Result<Charge, Error<T>> {
        ensure!(role != Role::Client || !Paused::<T>::get(), Error::<T>::Paused);
        if role == Role::Other || (role == Role::Client && Self::is_open()) {
            return Ok(None);
        }
        let member = Self::member_behind(signer, role)?;
        let mut standing = Standings::<T>::get(member).ok_or(Error::<T>::SponsorLeft)?;
        let now: u32 = frame_system::Pallet::<T>::block_number().saturated_into();
        let period = now / T::QuotaBlocks::get().max(1);
        if standing.period != period {
            standing = Standing { period, calls: 0, votes: 0, ..standing };
        }
        let calls = weight.ref_time().div_ceil(T::CallWeight::get().ref_time().max(1)).max(1);
        let (used, most, cost) = match role {
            Role::Governor => (&mut standing.votes, VOTES_PER_PERIOD, 1),
            _ => (&mut standing.calls, standing.quota.calls.saturating_mul(QUOTA_SECONDS), calls),
        };
        // The last call may overdraw, so that the least quota still admits the heaviest call.
        ensure!(*used < most, Error::<T>::OverQuota);
        *used = used.saturating_add(cost.saturated_into());
        Ok(Some((member, standing)))
    }
}

pub(crate) fn refusal<T: Config>(error: Error<T>) -> TransactionValidityError {
    let position = error.using_encoded(|bytes| bytes.first().copied().unwrap_or_default());
    InvalidTransaction::Custom(MEMBER_REFUSALS.saturating_add(position)).into()
}
