use crate::{self as pallet_members, extension::*, *};
use codec::Encode;
use frame_support::{
    assert_noop, assert_ok, derive_impl, parameter_types,
    traits::{ConstU32, Equals, Hooks},
    weights::Weight,
};
use sp_core::{Pair as _, sr25519::Pair};
use sp_runtime::{
    BuildStorage, DispatchError, DispatchResult,
    traits::{Convert, DispatchTransaction, IdentityLookup},
    transaction_validity::{InvalidTransaction, TransactionSource, TransactionValidityError},
};
use tacit_protocol::*;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Members: pallet_members,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type AccountId = Account;
    type Block = frame_system::mocking::MockBlock<Test>;
    type Lookup = IdentityLookup<Account>;
}

parameter_types! {
    static Appointed: Vec<(&'static str, usize)> = Vec::new();
    static Accepted: Vec<Hash> = Vec::new();
    pub const CallWeight: Weight = Weight::from_parts(10, 0);
    static Struck: u32 = 0;
    pub Public: Vec<u8> = vec![0xaa; 32];
}

pub struct Mock;

impl Appointments for Mock {
    fn governors(all: Vec<Account>) {
        Appointed::mutate(|log| log.push(("governors", all.len())));
    }

    fn executors(all: Vec<[u8; 32]>) {
        Appointed::mutate(|log| log.push(("executors", all.len())));
    }

    fn validators(all: Vec<Validator>) {
        Appointed::mutate(|log| log.push(("validators", all.len())));
    }
}

/// A remark's first byte is its role.
impl Convert<&RuntimeCall, Role> for Mock {
    fn convert(call: &RuntimeCall) -> Role {
        let RuntimeCall::System(frame_system::Call::remark { remark }) = call else { panic!() };
        codec::Decode::decode(&mut &remark[..]).unwrap()
    }
}

impl Throttle for Mock {
    fn is_known(extrinsic: &Hash) -> bool {
        Accepted::get().contains(extrinsic)
    }

    fn accept(extrinsic: &Hash, _: MemberId, _: u32) {
        Accepted::mutate(|all| all.push(*extrinsic));
    }

    fn is_barred(_: &Account, _: MemberId) -> bool {
        Struck::get() >= 2
    }

    fn strike(_: &Account, _: MemberId) {
        Struck::mutate(|count| *count += 1);
    }
}

impl Config for Test {
    type Appointments = Mock;
    type CallWeight = CallWeight;
    type QuotaBlocks = ConstU32<10>;
    type Roles = Mock;
    type RosterOrigin = frame_system::EnsureRoot<Account>;
    type Throttle = Mock;
    type WeightInfo = ();
    type WellKnownKeys = Equals<Public>;
}

type Failure = Error<Test>;

fn member(number: u8) -> Member<Account> {
    let key = |role| hash(role, &number);
    let host = BoundedVec::truncate_from(b"localhost".into());
    let peers =
        |role| PeerList::truncate_from(vec![Peer { key: key(role), host: host.clone(), port: 1 }]);
    Member {
        name: MemberName::truncate_from(format!("m{number}").into()),
        governor: key("governor").into(),
        registrar: key("registrar").into(),
        validators: ValidatorList::truncate_from(vec![Validator {
            aura: key("aura"),
            grandpa: key("grandpa"),
        }]),
        executors: peers("executor"),
        nodes: peers("node"),
        quota: Quota { accounts: 2, calls: 1 },
    }
}

fn with_members(count: u8, test: impl FnOnce()) {
    let members = (0..count).map(|number| member(number).encode().into()).collect();
    let genesis = GenesisConfig::<Test> { network: "test".into(), members, ..Default::default() };
    sp_io::TestExternalities::from(genesis.build_storage().unwrap()).execute_with(|| {
        test();
        Members::check_invariants().unwrap();
    });
}

fn root() -> RuntimeOrigin {
    RuntimeOrigin::root()
}

fn registrar(number: u8) -> RuntimeOrigin {
    RuntimeOrigin::signed(member(number).registrar)
}

fn owner(number: u8) -> Pair {
    Pair::from_seed(&[number; 32])
}

fn client(number: u8) -> Account {
    owner(number).public().into()
}

fn remark(role: Role) -> RuntimeCall {
    frame_system::Call::remark { remark: role.encode() }.into()
}

fn in_pool(signer: &Account, role: Role) -> Result<(), TransactionValidityError> {
    let (origin, source) = (RuntimeOrigin::signed(signer.clone()), TransactionSource::External);
    let check = CheckMember::<Test>::default();
    check.validate_only(origin, &remark(role), &Default::default(), 0, source, 0).map(drop)
}

fn in_block(signer: &Account, role: Role) -> Result<(), TransactionValidityError> {
    let (origin, check) = (RuntimeOrigin::signed(signer.clone()), CheckMember::<Test>::default());
    check.validate_and_prepare(origin, &remark(role), &Default::default(), 0, 0).map(drop)
}

fn consent(signer: u8, account: u8, to: MemberId) -> Signature {
    let old = Sponsorships::<Test>::get(client(account)).unwrap();
    owner(signer).sign(&adoption_message(&Members::genesis(), &client(account), &old, to)).0
}

#[test]
fn a_change_reaches_only_the_lists_that_it_touches_and_validators_once_a_block() {
    with_members(2, || {
        assert_ok!(Members::admit(root(), member(2).into()));
        assert_ok!(Members::amend(
            root(),
            member(0).name,
            Amendment::Validators(member(9).validators)
        ));
        assert_ok!(Members::amend(root(), member(0).name, Amendment::Registrar(client(9))));
        assert_eq!(Appointed::take(), [("governors", 3), ("executors", 3)]);
        (1..=2).for_each(|block| _ = Members::on_initialize(block));
        assert_eq!(Appointed::take(), [("validators", 3)]);

        assert_noop!(Members::sponsor(registrar(0), client(0)), Failure::NotRegistrar);
        assert_ok!(Members::sponsor(RuntimeOrigin::signed(client(9)), client(0)));
    });
}

#[test]
fn a_roster_that_could_not_run_is_refused() {
    let call = |call: Call<Test>| -> DispatchResult {
        use frame_support::traits::UnfilteredDispatchable;
        let by_governor = RuntimeOrigin::signed(member(0).governor);
        assert_noop!(call.clone().dispatch_bypass_filter(by_governor), DispatchError::BadOrigin);
        call.dispatch_bypass_filter(root()).map(drop).map_err(|failure| failure.error)
    };
    let admit = |change: fn(&mut Member<Account>)| {
        let mut new = member(1);
        change(&mut new);
        call(Call::admit { member: new.into() })
    };
    let amend = |amendment| call(Call::amend { name: member(0).name, amendment });
    with_members(1, || {
        assert_noop!(admit(|new| new.name = member(0).name), Failure::NameTaken);
        assert_noop!(admit(|new| new.name[0] = b'M'), Failure::BadName);
        assert_noop!(admit(|new| new.nodes = member(0).executors), Failure::RepeatedKey);
        assert_noop!(admit(|new| new.registrar = new.governor.clone()), Failure::RepeatedKey);
        assert_noop!(admit(|new| new.validators[0].grandpa = [0xaa; 32]), Failure::WellKnownKey);
        assert_noop!(admit(|new| new.nodes[0].port = 0), Failure::BadLocation);
        assert_noop!(admit(|new| new.nodes.clear()), Failure::TooFewNodes);
        assert_noop!(amend(Amendment::Validators(Default::default())), Failure::ValidatorCount);
        assert_noop!(amend(Amendment::Executors(Default::default())), Failure::ExecutorCount);
        assert_noop!(amend(Amendment::Quota(member(0).quota)), Failure::Unchanged);
        assert_noop!(call(Call::remove { name: member(0).name }), Failure::ValidatorCount);
        assert_noop!(call(Call::remove { name: member(1).name }), Failure::UnknownMember);
        assert_noop!(call(Call::set_paused { on: false }), Failure::Unchanged);
    });
    with_members(MAX_MEMBERS as u8, || {
        assert_noop!(Members::admit(root(), member(99).into()), Failure::TooManyMembers);
    });
}

#[test]
fn only_a_sponsored_account_acts_and_only_officers_do_their_own_work() {
    with_members(2, || {
        assert_eq!(in_pool(&client(0), Role::Client), Err(refusal(Failure::NotSponsored)));
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        assert!(in_pool(&client(0), Role::Client).is_ok() && System::account_exists(&client(0)));
        assert_noop!(Members::sponsor(registrar(1), client(0)), Failure::AlreadySponsored);

        assert_noop!(Members::set_suspended(registrar(1), client(0), true), Failure::OtherSponsor);
        assert_ok!(Members::set_suspended(registrar(0), client(0), true));
        assert_eq!(in_pool(&client(0), Role::Client), Err(refusal(Failure::Suspended)));

        let Member { governor, registrar, .. } = member(0);
        assert_eq!(in_pool(&registrar, Role::Governor), Err(refusal(Failure::NotGovernor)));
        assert_eq!(in_pool(&governor, Role::Registrar), Err(refusal(Failure::NotRegistrar)));
        assert_eq!(in_pool(&governor, Role::Client), Err(refusal(Failure::NotSponsored)));
    });
}

#[test]
fn an_open_chain_takes_any_client_but_has_no_officers() {
    with_members(0, || {
        assert_ok!(in_block(&client(0), Role::Client));
        assert_eq!(in_pool(&client(0), Role::Governor), Err(refusal(Failure::NotGovernor)));
    });
}

#[test]
fn a_quota_binds_one_member_for_one_period_and_never_costs_it_its_vote() {
    with_members(2, || {
        for (sponsor, number) in [(0, 0), (0, 1), (1, 2)] {
            assert_ok!(Members::sponsor(registrar(sponsor), client(number)));
        }
        assert_noop!(Members::sponsor(registrar(0), client(3)), Failure::TooManyAccounts);

        (0..QUOTA_SECONDS)
            .for_each(|call| in_block(&client(call as u8 % 2), Role::Client).unwrap());
        assert_eq!(in_pool(&client(0), Role::Client), Err(refusal(Failure::OverQuota)));
        assert_eq!(
            in_block(&client(1), Role::Client),
            Err(InvalidTransaction::ExhaustsResources.into())
        );
        assert_ok!(in_block(&client(2), Role::Client));
        (0..VOTES_PER_PERIOD).for_each(|_| in_block(&member(0).governor, Role::Governor).unwrap());
        assert!(in_block(&member(0).governor, Role::Governor).is_err());

        System::set_block_number(10);
        let heavy = Members::charge(&client(0), Role::Client, Weight::from_parts(71, 0));
        assert_eq!(heavy.ok().flatten().unwrap().1.calls, 8);
    });
}

#[test]
fn a_pause_stops_clients_only() {
    with_members(1, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        assert_ok!(Members::set_paused(root(), true));
        assert_eq!(in_block(&client(0), Role::Client), Err(refusal(Failure::Paused)));
        assert_ok!(in_block(&member(0).governor, Role::Governor));
        assert_ok!(in_block(&member(0).registrar, Role::Registrar));
        assert_ok!(in_block(&client(7), Role::Other));
    });
}

#[test]
fn an_orphan_acts_again_once_its_owner_consents_and_a_consent_serves_once() {
    with_members(3, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        assert_ok!(Members::remove(root(), member(0).name));
        // Its return under the old name does not give it its old accounts.
        assert_ok!(Members::admit(root(), member(0).into()));
        assert_eq!(in_pool(&client(0), Role::Client), Err(refusal(Failure::SponsorLeft)));

        let to_one = consent(0, 0, 1);
        assert_noop!(
            Members::adopt(registrar(1), client(0), consent(5, 0, 1)),
            Failure::BadConsent
        );
        assert_noop!(Members::adopt(registrar(2), client(0), to_one), Failure::BadConsent);
        assert_ok!(Members::adopt(registrar(1), client(0), to_one));
        assert_ok!(in_pool(&client(0), Role::Client));

        assert_ok!(Members::adopt(registrar(2), client(0), consent(0, 0, 2)));
        assert_noop!(Members::adopt(registrar(1), client(0), to_one), Failure::BadConsent);
    });
}

#[test]
fn only_refusals_of_signed_calls_that_ran_lead_to_a_bar() {
    with_members(1, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        let refuse =
            |why: TransactionValidityError| Members::throttled(&client(0), &[0; 32], || Err(why));
        let again = |outcome| Members::throttled(&client(0), &[1; 32], || outcome);
        assert_ok!(again(Ok(Default::default())));
        assert!(again(Err(InvalidTransaction::Custom(128).into())).is_err());
        for free in [
            InvalidTransaction::BadProof.into(),
            InvalidTransaction::Stale.into(),
            refusal(Failure::OverQuota),
        ] {
            assert_eq!((refuse(free), Struck::get()), (Err(free), 0));
        }
        [1, 128].into_iter().for_each(|code| _ = refuse(InvalidTransaction::Custom(code).into()));
        let barred = Members::throttled(&client(0), &[0; 32], || panic!("it was validated"));
        assert_ok!(again(Ok(Default::default())));
        assert_eq!(barred, Err(refusal(Failure::Throttled)));
    });
}
