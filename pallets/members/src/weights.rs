use frame_support::weights::Weight;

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
