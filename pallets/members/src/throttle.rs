//! Bounds the work that a pool spends on one member's calls.
//!
//! A call that never enters a block uses no quota, yet its proof takes milliseconds to check. Each node
//! therefore keeps counts of its own: of the calls that it ran and refused, and of the new ones that it
//! accepted. Blocks are never judged by those counts.

use crate::{extension::refusal, quota::REGISTRAR_CALLS, *};
use sp_runtime::transaction_validity::{
    InvalidTransaction, TransactionValidity, TransactionValidityError,
};
use sp_runtime_interface::{pass_by::PassPointerAndRead, runtime_interface};
use tacit_protocol::{Hash, MEMBER_REFUSALS, MemberId};

/// How many codes of refusal are this pallet's.
const REFUSAL_CODES: u8 = 32;

/// A node's memory of its pool's work.
pub trait Throttle {
    /// Whether the pool has accepted `extrinsic` before.
    fn is_known(extrinsic: &Hash) -> bool;
    /// Whether `account` or its `member` has caused too much work of late.
    fn is_barred(account: &Account, member: MemberId) -> bool;
    /// Counts a costly refusal.
    fn strike(account: &Account, member: MemberId);
    /// Counts a new extrinsic of a member whose quota holds this many such `calls` a second.
    fn accept(extrinsic: &Hash, member: MemberId, calls: u32);
}

/// For nodes without Tacit's host functions. Every extrinsic passes as known.
impl Throttle for () {
    fn is_known(_: &Hash) -> bool {
        true
    }

    fn is_barred(_: &Account, _: MemberId) -> bool {
        false
    }

    fn strike(_: &Account, _: MemberId) {}

    fn accept(_: &Hash, _: MemberId, _: u32) {}
}

/// Counts in the node.
pub struct HostThrottle;

impl Throttle for HostThrottle {
    fn is_known(extrinsic: &Hash) -> bool {
        pool_work::is_known(extrinsic)
    }

    fn is_barred(account: &Account, member: MemberId) -> bool {
        pool_work::is_barred(account.as_ref(), member)
    }

    fn strike(account: &Account, member: MemberId) {
        pool_work::strike(account.as_ref(), member);
    }

    fn accept(extrinsic: &Hash, member: MemberId, calls: u32) {
        pool_work::accept(extrinsic, member, calls);
    }
}

/// The host functions behind [`Throttle`]. Old runtimes import them, so a change needs a new
/// `#[version]`.
#[runtime_interface]
pub trait PoolWork {
    fn is_known(extrinsic: PassPointerAndRead<&[u8; 32], 32>) -> bool {
        crate::record::with(|record, _| record.is_known(extrinsic))
    }

    fn is_barred(account: PassPointerAndRead<&[u8; 32], 32>, member: u32) -> bool {
        crate::record::with(|record, now| record.is_barred(account, member, now))
    }

    fn strike(account: PassPointerAndRead<&[u8; 32], 32>, member: u32) {
        crate::record::with(|record, now| record.strike(account, member, now));
    }

    fn accept(extrinsic: PassPointerAndRead<&[u8; 32], 32>, member: u32, calls: u32) {
        crate::record::with(|record, now| record.accept(extrinsic, member, calls, now));
    }
}

/// Whether a call was run before it was refused. Its signature has been checked by then, so nobody can
/// earn strikes in another's name.
fn was_run(refusal: &TransactionValidityError) -> bool {
    match refusal {
        TransactionValidityError::Invalid(InvalidTransaction::Custom(code)) => {
            !(MEMBER_REFUSALS..MEMBER_REFUSALS + REFUSAL_CODES).contains(code)
        }
        other => *other == InvalidTransaction::Call.into(),
    }
}

impl<T: Config> Pallet<T> {
    /// The number under which a node counts `signer`'s calls in `role`, and their quota for a second.
    fn bucket(signer: &Account, role: Role) -> Option<(MemberId, u32)> {
        match role {
            Role::Client => {
                let member = Sponsorships::<T>::get(signer)?.member;
                Some((member, Standings::<T>::get(member)?.quota.calls))
            }
            // Members count up from zero, and their registrars down from the top.
            Role::Registrar => {
                let member = Self::member_behind(signer, role).ok()?;
                Some((MemberId::MAX - member, REGISTRAR_CALLS))
            }
            // A pool holds one call from each governor, and one for each thing that executors settle.
            Role::Governor | Role::Other => None,
        }
    }

    /// A pool's `validation` of an extrinsic of this [`cost`](Self::cost) that claims to be from `signer`,
    /// unless that is barred.
    ///
    /// One that the pool has accepted before is neither barred nor counted: pools validate each many
    /// times, and anyone can replay it.
    pub fn throttled(
        signer: &Account,
        role: Role,
        extrinsic: &Hash,
        cost: u32,
        validation: impl FnOnce() -> TransactionValidity,
    ) -> TransactionValidity {
        let bucket = Self::bucket(signer, role).filter(|_| !T::Throttle::is_known(extrinsic));
        let Some((bucket, calls)) = bucket else { return validation() };
        if T::Throttle::is_barred(signer, bucket) {
            return Err(refusal(Error::<T>::Throttled));
        }
        let outcome = validation();
        match &outcome {
            Ok(_) => T::Throttle::accept(extrinsic, bucket, calls / cost.max(1)),
            Err(refusal) if was_run(refusal) => T::Throttle::strike(signer, bucket),
            Err(_) => {}
        }
        outcome
    }
}
