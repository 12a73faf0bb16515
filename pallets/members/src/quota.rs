//! What each call costs, and the room that a member has for it.

use crate::*;
use frame_support::{ensure, traits::Get, weights::Weight};
use sp_runtime::SaturatedConversion;
use tacit_protocol::{MemberId, QUOTA_SECONDS};

/// The bytes that count as one call. A transfer fits, even from a joint account of the most owners.
pub const BYTES_PER_CALL: usize = 16 << 10;
/// A governor's calls in one period. They may use the room that is kept for settlements.
pub(crate) const VOTES_PER_PERIOD: u32 = 6;
/// A registrar's calls a second. They count apart, so that it can suspend a client that floods.
pub(crate) const REGISTRAR_CALLS: u32 = 5;

/// A member's count after one more call.
#[derive(Debug, PartialEq)]
pub enum Charge {
    /// The call counts against nobody.
    Free,
    /// That of its clients, or of its governor.
    Standing(MemberId, Standing),
    /// That of its registrar.
    Registrar(MemberId, RegistrarUsage),
}

impl Charge {
    pub(crate) fn store<T: Config>(self) {
        match self {
            Self::Free => {}
            Self::Standing(member, standing) => Standings::<T>::insert(member, standing),
            Self::Registrar(member, usage) => RegistrarCalls::<T>::insert(member, usage),
        }
    }
}

impl<T: Config> Pallet<T> {
    /// How many calls an extrinsic of this `weight` and `length` counts as.
    pub fn cost(role: Role, weight: Weight, length: usize) -> u32 {
        let by_bytes: u32 = length.div_ceil(BYTES_PER_CALL).saturated_into();
        let by_time: u32 = match role {
            // A vote declares the weight of the heaviest motion, and uses it only if that passes.
            Role::Governor => 0,
            _ => {
                weight.ref_time().div_ceil(T::CallWeight::get().ref_time().max(1)).saturated_into()
            }
        };
        by_bytes.max(by_time).max(1)
    }

    /// The count of `signer`'s member after a call of this `cost`.
    pub(crate) fn charge(signer: &Account, role: Role, cost: u32) -> Result<Charge, Error<T>> {
        ensure!(role != Role::Client || !Paused::<T>::get(), Error::<T>::Paused);
        if role == Role::Other || (role == Role::Client && Self::is_open()) {
            return Ok(Charge::Free);
        }
        let member = Self::member_behind(signer, role)?;
        let now: u32 = frame_system::Pallet::<T>::block_number().saturated_into();
        let period = now / T::QuotaBlocks::get().max(1);
        // The last call may overdraw, so that the least quota still admits the heaviest call.
        let spend = |used: u32, most: u32| {
            (used < most).then_some(used.saturating_add(cost)).ok_or(Error::<T>::OverQuota)
        };

        if role == Role::Registrar {
            let usage = RegistrarCalls::<T>::get(member).filter(|it| it.period == period);
            let calls = spend(usage.map_or(0, |it| it.calls), REGISTRAR_CALLS * QUOTA_SECONDS)?;
            return Ok(Charge::Registrar(member, RegistrarUsage { period, calls }));
        }
        let mut standing = Standings::<T>::get(member).ok_or(Error::<T>::SponsorLeft)?;
        if standing.period != period {
            standing = Standing { period, calls: 0, votes: 0, ..standing };
        }
        if role == Role::Governor {
            standing.votes = spend(standing.votes, VOTES_PER_PERIOD)?;
        } else {
            let most = standing.quota.calls.saturating_mul(QUOTA_SECONDS);
            standing.calls = spend(standing.calls, most)?;
        }
        Ok(Charge::Standing(member, standing))
    }
}
