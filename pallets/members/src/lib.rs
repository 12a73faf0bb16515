//! A consortium's organisations, the accounts that they sponsor, and their quotas.
//!
//! The roster of members decides who votes, validates, executes and connects. No call costs a fee:
//! an account may act only while a member sponsors it, and its calls count against that member's
//! quota. A chain that has never had a member is open to all, which suits development only.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

pub mod api;
#[cfg(feature = "runtime-benchmarks")]
mod benchmarking;
mod consent;
mod extension;
mod quota;
#[cfg(feature = "std")]
pub mod record;
mod roster;
mod sponsorship;
#[cfg(test)]
mod tests;
mod throttle;
mod types;
mod weights;

pub use extension::CheckMember;
pub use pallet::*;
pub use quota::BYTES_PER_CALL;
#[cfg(feature = "std")]
pub use throttle::pool_work::HostFunctions;
pub use throttle::{HostThrottle, Throttle};
pub use types::*;
pub use weights::WeightInfo;

use sp_runtime::AccountId32 as Account;

#[frame_support::pallet]
pub mod pallet {
    use super::*;
    use alloc::{boxed::Box, string::String, vec::Vec};
    use codec::DecodeAll;
    use frame_support::{pallet_prelude::*, traits::Contains};
    use frame_system::pallet_prelude::*;
    use sp_core::H256;
    use sp_runtime::traits::Convert;
    use tacit_protocol::{
        Amendment, BlockNumber, Consent, MAX_MEMBERS, Member, MemberId, MemberName, RosterFlaw,
        Seat, Sponsorship,
    };

    const STORAGE_VERSION: StorageVersion = StorageVersion::new(1);

    #[pallet::pallet]
    #[pallet::storage_version(STORAGE_VERSION)]
    pub struct Pallet<T>(_);

    #[pallet::config]
    pub trait Config:
        frame_system::Config<AccountId = Account, Hash = H256, RuntimeEvent: From<Event<Self>>>
    {
        /// Who may change the roster, and pause the network.
        type RosterOrigin: EnsureOrigin<Self::RuntimeOrigin>;
        /// Puts the roster into effect.
        type Appointments: Appointments;
        /// Who may send each call.
        type Roles: for<'a> Convert<&'a Self::RuntimeCall, Role>;
        /// The most bytes of an extrinsic with each call. `None` if no signer may send it.
        type MaxLength: for<'a> Convert<&'a Self::RuntimeCall, Option<usize>>;
        /// The accounts that the ledger knows. A joint account acts with no nonce of its own.
        type Registered: Contains<Account>;
        /// Keys whose secrets are no secret.
        type WellKnownKeys: Contains<Vec<u8>>;
        /// Spares a pool the work of one member's false proofs.
        type Throttle: Throttle;
        /// The weight that counts as one call against a quota. A heavier call counts for more.
        #[pallet::constant]
        type CallWeight: Get<Weight>;
        /// Blocks in [`tacit_protocol::QUOTA_SECONDS`].
        #[pallet::constant]
        type QuotaBlocks: Get<BlockNumber>;
        /// The cost of this pallet's work.
        type WeightInfo: WeightInfo;
    }

    /// The network's name. It sets apart two networks that the same members found.
    #[pallet::storage]
    pub type Network<T> = StorageValue<_, MemberName, ValueQuery>;

    /// The members, oldest first.
    #[pallet::storage]
    pub type Roster<T> =
        StorageValue<_, BoundedVec<Seat<Account>, ConstU32<MAX_MEMBERS>>, ValueQuery>;

    /// The number of the next member.
    #[pallet::storage]
    pub type NextMember<T> = StorageValue<_, MemberId, ValueQuery>;

    /// Each member's quota and its use, apart from the roster because every call reads it.
    #[pallet::storage]
    pub type Standings<T> = StorageMap<_, Twox64Concat, MemberId, Standing>;

    /// Each governor and registrar, with its member.
    #[pallet::storage]
    pub type Officers<T> = StorageMap<_, Blake2_128Concat, Account, (MemberId, Role)>;

    /// Every account that has been sponsored.
    #[pallet::storage]
    pub type Sponsorships<T> = StorageMap<_, Blake2_128Concat, Account, Sponsorship>;

    /// The accounts that a second member offered to sponsor before their owners had accepted the first.
    #[pallet::storage]
    pub type Contested<T> = StorageMap<_, Blake2_128Concat, Account, ()>;

    /// How much of its own room each member's registrar has used.
    #[pallet::storage]
    pub type RegistrarCalls<T> = StorageMap<_, Twox64Concat, MemberId, RegistrarUsage>;

    /// Whether clients' calls are stopped.
    #[pallet::storage]
    pub type Paused<T> = StorageValue<_, bool, ValueQuery>;

    /// Whether this block has changed the validators.
    #[pallet::storage]
    pub type ValidatorsChanged<T> = StorageValue<_, bool, ValueQuery>;

    #[pallet::event]
    #[pallet::generate_deposit(pub(crate) fn deposit_event)]
    pub enum Event<T: Config> {
        /// An organisation became a member.
        Admitted { member: MemberId, name: MemberName },
        /// A member's keys, peers or quota changed.
        Amended { member: MemberId },
        /// A member left. Its accounts can be paid, but cannot act until they are adopted.
        Removed { member: MemberId },
        /// A member sponsored a new account, or adopted one, or a motion gave it one.
        Sponsored { account: Account, member: MemberId },
        /// A member stopped an account's calls, or let them go on.
        SuspensionSet { account: Account, on: bool },
        /// The network was paused, or resumed.
        PauseSet { on: bool },
        /// A second member offered to sponsor an account, whose owner must now choose.
        Contested { account: Account, member: MemberId },
    }

    // The pool reports these by position, and wallets show their text.
    #[pallet::error]
    pub enum Error<T> {
        /// No member sponsors this account.
        NotSponsored,
        /// This account's sponsor has left; another member must adopt it.
        SponsorLeft,
        /// This account's sponsor has suspended it.
        Suspended,
        /// The network is paused.
        Paused,
        /// This member's quota of calls is used up for now.
        OverQuota,
        /// This account, or its member, has just sent this node too many calls.
        Throttled,
        /// Only a member's governor may do that.
        NotGovernor,
        /// Only a member's registrar may do that.
        NotRegistrar,
        /// The member sponsors as many accounts as its quota allows.
        TooManyAccounts,
        /// The account has had a sponsor, so a new one needs its owner's consent.
        AlreadySponsored,
        /// The account is another member's.
        OtherSponsor,
        /// The owner's consent is for another account, member or network, lacks a signature, or has been used.
        BadConsent,
        /// There is no member with that name.
        UnknownMember,
        /// That is so already.
        Unchanged,
        /// A member's name is lower-case letters, digits and dashes, and starts with a letter.
        BadName,
        /// A member has that name already.
        NameTaken,
        /// A key is in use already.
        RepeatedKey,
        /// A key is a development key, whose secret is public.
        WellKnownKey,
        /// A host or a port is malformed.
        BadLocation,
        /// A member needs a node for each of its validators.
        TooFewNodes,
        /// The network has as many members as it allows.
        TooManyMembers,
        /// The network would have no validator, or more than 64.
        ValidatorCount,
        /// The network would have no executor, or more than 32.
        ExecutorCount,
        /// Two members offered to sponsor this account; its owner must give one of them a consent to adopt it.
        Contested,
        /// The call is longer than any call of its kind may be.
        TooLong,
        /// A member is listed twice.
        RepeatedMember,
    }

    impl<T> From<RosterFlaw> for Error<T> {
        fn from(flaw: RosterFlaw) -> Self {
            match flaw {
                RosterFlaw::BadName(_) => Self::BadName,
                RosterFlaw::RepeatedName(_) => Self::NameTaken,
                RosterFlaw::RepeatedKey(_) => Self::RepeatedKey,
                RosterFlaw::BadLocation(_) => Self::BadLocation,
                RosterFlaw::TooFewNodes(_) => Self::TooFewNodes,
                RosterFlaw::TooManyMembers => Self::TooManyMembers,
                RosterFlaw::ValidatorCount => Self::ValidatorCount,
                RosterFlaw::ExecutorCount => Self::ExecutorCount,
            }
        }
    }

    /// The other pallets' own genesis must name these members' governors, validators and executors.
    #[pallet::genesis_config]
    #[derive(frame_support::DefaultNoBound)]
    pub struct GenesisConfig<T: Config> {
        /// The network's name.
        pub network: String,
        /// The founders, each SCALE-encoded.
        pub members: Vec<sp_core::Bytes>,
        #[serde(skip)]
        pub _runtime: PhantomData<T>,
    }

    #[pallet::genesis_build]
    impl<T: Config> BuildGenesisConfig for GenesisConfig<T> {
        fn build(&self) {
            if !self.members.is_empty() {
                let name = MemberName::try_from(self.network.clone().into_bytes());
                Network::<T>::put(name.expect("a network's name is short"));
                let read = |bytes: &sp_core::Bytes| Member::decode_all(&mut &bytes[..]);
                let members =
                    self.members.iter().map(|bytes| read(bytes).expect("a founder reads"));
                let seats = members.map(Pallet::<T>::new_seat).collect();
                Pallet::<T>::store_roster(&[], seats).expect("the founders make a network");
            }
        }
    }

    #[pallet::hooks]
    impl<T: Config> Hooks<BlockNumberFor<T>> for Pallet<T> {
        // GRANDPA takes one change in a block, however many motions made it.
        fn on_initialize(_: BlockNumberFor<T>) -> Weight {
            if !ValidatorsChanged::<T>::get() {
                return T::DbWeight::get().reads(1);
            }
            Self::appoint_validators();
            <T as Config>::WeightInfo::appoint_validators()
        }

        #[cfg(feature = "try-runtime")]
        fn try_state(_: BlockNumberFor<T>) -> Result<(), sp_runtime::TryRuntimeError> {
            Self::check_invariants().map_err(Into::into)
        }
    }

    #[pallet::call]
    impl<T: Config> Pallet<T> {
        /// Makes an organisation a member.
        #[pallet::call_index(0)]
        #[pallet::weight((<T as Config>::WeightInfo::change_roster(), DispatchClass::Operational))]
        pub fn admit(origin: OriginFor<T>, member: Box<Member<Account>>) -> DispatchResult {
            T::RosterOrigin::ensure_origin(origin)?;
            Self::change_roster(|seats| {
                let seat = Self::new_seat(*member);
                let event = Event::Admitted { member: seat.id, name: seat.member.name.clone() };
                seats.push(seat);
                Ok(event)
            })
        }

        /// Replaces one part of a member.
        #[pallet::call_index(1)]
        #[pallet::weight((<T as Config>::WeightInfo::change_roster(), DispatchClass::Operational))]
        pub fn amend(
            origin: OriginFor<T>,
            name: MemberName,
            amendment: Amendment<Account>,
        ) -> DispatchResult {
            T::RosterOrigin::ensure_origin(origin)?;
            Self::change_roster(|seats| {
                let seat = seats.iter_mut().find(|seat| seat.member.name == name);
                let seat = seat.ok_or(Error::<T>::UnknownMember)?;
                seat.member.amend(amendment);
                Ok(Event::Amended { member: seat.id })
            })
        }

        /// Ends a membership, with its vote, validators, executors and nodes.
        #[pallet::call_index(2)]
        #[pallet::weight((<T as Config>::WeightInfo::change_roster(), DispatchClass::Operational))]
        pub fn remove(origin: OriginFor<T>, name: MemberName) -> DispatchResult {
            T::RosterOrigin::ensure_origin(origin)?;
            Self::change_roster(|seats| {
                let seat = seats.extract_if(.., |seat| seat.member.name == name).next();
                Ok(Event::Removed { member: seat.ok_or(Error::<T>::UnknownMember)?.id })
            })
        }

        /// Stops every client's calls, or lets them go on. What is paid still settles.
        #[pallet::call_index(3)]
        #[pallet::weight((<T as Config>::WeightInfo::set_paused(), DispatchClass::Operational))]
        pub fn set_paused(origin: OriginFor<T>, on: bool) -> DispatchResult {
            T::RosterOrigin::ensure_origin(origin)?;
            ensure!(Paused::<T>::get() != on, Error::<T>::Unchanged);
            Paused::<T>::put(on);
            Self::deposit_event(Event::PauseSet { on });
            Ok(())
        }

        /// Offers to sponsor an account, whose owner accepts by acting. Until then, another member's offer
        /// leaves the account contested, and it cannot act until it is adopted.
        #[pallet::call_index(4)]
        #[pallet::weight(Pallet::<T>::with_acceptance(<T as Config>::WeightInfo::sponsor()))]
        pub fn sponsor(origin: OriginFor<T>, account: Account) -> DispatchResult {
            Self::sponsor_new(Self::ensure_registrar(origin)?, account)
        }

        /// Makes the caller's member an account's sponsor, whichever it had. Its owner signs the `consent`.
        #[pallet::call_index(5)]
        // The measured adoption checked one signature. All of it is counted again for each.
        #[pallet::weight(Pallet::<T>::with_acceptance(
            <T as Config>::WeightInfo::adopt().saturating_mul(1 + consent.signatures.len() as u64)
        ))]
        pub fn adopt(
            origin: OriginFor<T>,
            account: Account,
            consent: Consent<Account>,
        ) -> DispatchResult {
            Self::take_over(Self::ensure_registrar(origin)?, account, &consent)
        }

        /// Stops the calls of one of the member's accounts, or lets them go on.
        #[pallet::call_index(6)]
        #[pallet::weight(<T as Config>::WeightInfo::set_suspended())]
        pub fn set_suspended(origin: OriginFor<T>, account: Account, on: bool) -> DispatchResult {
            Self::suspend(Self::ensure_registrar(origin)?, account, on)
        }

        /// Makes the member `name` an account's sponsor, with no consent from its owner.
        #[pallet::call_index(7)]
        // Appointing validators reads the largest roster too.
        #[pallet::weight((
            Pallet::<T>::with_acceptance(<T as Config>::WeightInfo::adopt())
                .saturating_add(<T as Config>::WeightInfo::appoint_validators()),
            DispatchClass::Operational,
        ))]
        pub fn reassign(
            origin: OriginFor<T>,
            account: Account,
            name: MemberName,
        ) -> DispatchResult {
            T::RosterOrigin::ensure_origin(origin)?;
            let seat = Roster::<T>::get().into_iter().find(|seat| seat.member.name == name);
            Self::bind(seat.ok_or(Error::<T>::UnknownMember)?.id, account)
        }
    }
}
