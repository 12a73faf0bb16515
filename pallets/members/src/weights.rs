use crate::{Config, Pallet};
use frame_support::{traits::Get, weights::Weight};

/// The most that one short entry, with its path, adds to a storage proof.
const ENTRY_PROOF_BYTES: u64 = 2700;

impl<T: Config> Pallet<T> {
    /// A `measured` weight, with the reads that tell whether an owner has accepted its sponsor (a contest, the
    /// nonce and the registration) and the write of a contest.
    pub(crate) fn with_acceptance(measured: Weight) -> Weight {
        let entries = T::DbWeight::get().reads_writes(3, 1).add_proof_size(3 * ENTRY_PROOF_BYTES);
        measured.saturating_add(entries)
    }

    /// The measured check, with the read of a contest.
    pub(crate) fn check_weight() -> Weight {
        let contest = T::DbWeight::get().reads(1).add_proof_size(ENTRY_PROOF_BYTES);
        <T as Config>::WeightInfo::check_member().saturating_add(contest)
    }
}

/// The cost of this pallet's work.
pub trait WeightInfo {
    /// Admitting a member, with every kind of appointment, into the largest roster.
    fn change_roster() -> Weight;
    /// Handing over the most validators.
    fn appoint_validators() -> Weight;
    /// Pausing the network.
    fn set_paused() -> Weight;
    /// Sponsoring a new account.
    fn sponsor() -> Weight;
    /// Adopting an account from a present member.
    fn adopt() -> Weight;
    /// Suspending an account.
    fn set_suspended() -> Weight;
    /// [`crate::CheckMember`], for a client.
    fn check_member() -> Weight;
}

#[cfg(test)]
impl WeightInfo for () {
    fn change_roster() -> Weight {
        Weight::zero()
    }

    fn appoint_validators() -> Weight {
        Weight::zero()
    }

    fn set_paused() -> Weight {
        Weight::zero()
    }

    fn sponsor() -> Weight {
        Weight::zero()
    }

    fn adopt() -> Weight {
        Weight::zero()
    }

    fn set_suspended() -> Weight {
        Weight::zero()
    }

    fn check_member() -> Weight {
        Weight::zero()
    }
}
