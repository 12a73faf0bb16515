use crate::{self as pallet_members, extension::*, quota::*, *};
use codec::Encode;
use frame_support::{
    assert_noop, assert_ok, derive_impl, parameter_types,
    traits::{ConstU32, Contains, Equals, Hooks},
    weights::Weight,
};
use sp_core::{Pair as _, ecdsa, ed25519, sr25519::Pair};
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
    static Rates: Vec<(MemberId, u32)> = Vec::new();
    static InLedger: Vec<Account> = Vec::new();
    pub const CallWeight: Weight = Weight::from_parts(10, 0);
    static Struck: u32 = 0;
    pub Public: Vec<u8> = vec![0xaa; 32];
}

const LONGEST: usize = 10 * BYTES_PER_CALL;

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

/// Only a remark has a bound.
impl Convert<&RuntimeCall, Option<usize>> for Mock {
    fn convert(call: &RuntimeCall) -> Option<usize> {
        matches!(call, RuntimeCall::System(frame_system::Call::remark { .. })).then_some(LONGEST)
    }
}

impl Contains<Account> for Mock {
    fn contains(account: &Account) -> bool {
        InLedger::get().contains(account)
    }
}

impl Throttle for Mock {
    fn is_known(extrinsic: &Hash) -> bool {
        Accepted::get().contains(extrinsic)
    }

    fn accept(extrinsic: &Hash, bucket: MemberId, calls: u32) {
        Rates::mutate(|all| all.push((bucket, calls)));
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
    type MaxLength = Mock;
    type QuotaBlocks = ConstU32<10>;
    type Registered = Mock;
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
    in_block_as(signer, &remark(role), 0)
}

fn in_block_as(
    signer: &Account,
    call: &RuntimeCall,
    length: usize,
) -> Result<(), TransactionValidityError> {
    let (origin, check) = (RuntimeOrigin::signed(signer.clone()), CheckMember::<Test>::default());
    check.validate_and_prepare(origin, call, &Default::default(), length, 0).map(drop)
}

fn message(account: &Account, to: MemberId) -> Hash {
    let adoptions = Sponsorships::<Test>::get(account).map_or(0, |it| it.adoptions);
    adoption_message(&Members::genesis(), account, adoptions, to)
}

fn signed_by(signatures: Vec<(Account, Vec<u8>)>) -> Consent<Account> {
    let signatures = signatures.into_iter().map(|(by, it)| (by, AnySignature::truncate_from(it)));
    Consent { owners: None, signatures: BoundedVec::truncate_from(signatures.collect()) }
}

fn consent(signer: u8, account: u8, to: MemberId) -> Consent<Account> {
    let signature = owner(signer).sign(&message(&client(account), to));
    signed_by(vec![(client(account), signature.0.to_vec())])
}

fn sponsor_of(account: &Account) -> Option<MemberId> {
    Members::member_behind(account, Role::Client).ok()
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
        System::inc_account_nonce(client(0));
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
        let cost = Members::cost(Role::Client, Weight::from_parts(71, 0), 0);
        Members::charge(&client(0), Role::Client, cost).unwrap().store::<Test>();
        assert_eq!(Standings::<Test>::get(0).unwrap().calls, 8);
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
        assert_noop!(Members::adopt(registrar(2), client(0), to_one.clone()), Failure::BadConsent);
        assert_ok!(Members::adopt(registrar(1), client(0), to_one.clone()));
        assert_ok!(in_pool(&client(0), Role::Client));

        assert_ok!(Members::adopt(registrar(2), client(0), consent(0, 0, 2)));
        assert_noop!(Members::adopt(registrar(1), client(0), to_one), Failure::BadConsent);
    });
}

#[test]
fn only_refusals_of_signed_calls_that_ran_lead_to_a_bar() {
    with_members(1, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        let refuse = |why: TransactionValidityError| {
            Members::throttled(&client(0), Role::Client, &[0; 32], 1, || Err(why))
        };
        let again = |outcome| Members::throttled(&client(0), Role::Client, &[1; 32], 1, || outcome);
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
        let barred = Members::throttled(&client(0), Role::Client, &[0; 32], 1, || {
            panic!("it was validated")
        });
        assert_ok!(again(Ok(Default::default())));
        assert_eq!(barred, Err(refusal(Failure::Throttled)));
    });
}

#[test]
fn a_pool_charges_a_call_by_its_cost_and_a_registrar_apart_from_its_clients() {
    with_members(1, || {
        let quota = Amendment::Quota(Quota { accounts: 1, calls: 24 });
        assert_ok!(Members::amend(root(), member(0).name, quota));
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        for (name, signer, role, cost) in [
            (0, client(0), Role::Client, 1),
            (1, client(0), Role::Client, 8),
            (2, member(0).registrar, Role::Registrar, 1),
            (3, client(0), Role::Registrar, 1),
        ] {
            let valid = || Ok(Default::default());
            assert_ok!(Members::throttled(&signer, role, &[name; 32], cost, valid));
        }
        assert_eq!(Rates::take(), [(0, 24), (0, 3), (MemberId::MAX, REGISTRAR_CALLS)]);
    });
}

#[test]
fn a_long_or_unlisted_call_is_refused_in_every_role_and_on_an_open_chain() {
    for count in [0, 1] {
        with_members(count, || {
            for role in [Role::Client, Role::Registrar, Role::Governor, Role::Other] {
                let verdict = in_block_as(&client(0), &remark(role), LONGEST + 1);
                assert_eq!(verdict, Err(refusal(Failure::TooLong)));
            }
            let unlisted = RuntimeCall::Members(Call::set_paused { on: true });
            let verdict = in_block_as(&client(0), &unlisted, 0);
            assert_eq!(verdict, Err(InvalidTransaction::BadSigner.into()));
        });
    }
}

#[test]
fn bytes_use_up_a_quota_and_no_client_can_starve_its_registrar() {
    let cost = |length| Members::cost(Role::Client, Weight::from_parts(11, 0), length);
    assert_eq!([0, 2 * BYTES_PER_CALL, 2 * BYTES_PER_CALL + 1].map(cost), [2, 2, 3]);
    with_members(1, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        let Member { governor, registrar, .. } = member(0);
        for (signer, role) in [(client(0), Role::Client), (governor, Role::Governor)] {
            assert_ok!(in_block_as(&signer, &remark(role), LONGEST));
            assert_eq!(in_pool(&signer, role), Err(refusal(Failure::OverQuota)));
        }

        (0..REGISTRAR_CALLS * QUOTA_SECONDS)
            .for_each(|_| in_block(&registrar, Role::Registrar).unwrap());
        assert_eq!(in_pool(&registrar, Role::Registrar), Err(refusal(Failure::OverQuota)));
        System::set_block_number(10);
        assert_ok!(in_block(&registrar, Role::Registrar));
    });
}

#[test]
fn a_stranger_that_comes_first_captures_nothing() {
    for chosen in [0u8, 1] {
        with_members(3, || {
            assert_ok!(Members::sponsor(registrar(0), client(0)));
            assert_noop!(Members::sponsor(registrar(0), client(0)), Failure::AlreadySponsored);
            assert_ok!(Members::set_suspended(registrar(0), client(0), true));
            assert_ok!(Members::sponsor(registrar(1), client(0)));
            assert_eq!(in_pool(&client(0), Role::Client), Err(refusal(Failure::Contested)));
            assert!(!Members::may_act(&client(0)));

            assert_ok!(Members::adopt(registrar(chosen), client(0), consent(0, 0, chosen.into())));
            assert_eq!(sponsor_of(&client(0)), Some(MemberId::from(chosen)));
            assert_noop!(Members::sponsor(registrar(2), client(0)), Failure::AlreadySponsored);
        });
    }
}

#[test]
fn an_account_that_has_registered_cannot_be_contested() {
    with_members(2, || {
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        InLedger::set(vec![client(0)]);
        assert_noop!(Members::sponsor(registrar(1), client(0)), Failure::AlreadySponsored);
        InLedger::set(Vec::new());
    });
}

#[test]
fn an_ed25519_or_ecdsa_account_consents_even_to_its_first_sponsor() {
    with_members(2, || {
        let edwards = ed25519::Pair::from_seed(&[1; 32]);
        let koblitz = ecdsa::Pair::from_seed(&[1; 32]);
        let first = Account::from(edwards.public());
        let second = Account::new(sp_io::hashing::blake2_256(&koblitz.public().0));
        for to in [0u8, 1] {
            let signatures = [
                (first.clone(), edwards.sign(&message(&first, to.into())).0.to_vec()),
                (second.clone(), koblitz.sign(&message(&second, to.into())).0.to_vec()),
            ];
            for (account, signature) in signatures {
                let consent = signed_by(vec![(account.clone(), signature)]);
                let adopt = |by| Members::adopt(registrar(by), account.clone(), consent.clone());
                assert_noop!(adopt(1 - to), Failure::BadConsent);
                assert_ok!(adopt(to));
                assert_eq!(sponsor_of(&account), Some(MemberId::from(to)));
                assert!(System::account_exists(&account));
            }
        }
    });
}

#[test]
fn a_joint_account_moves_with_a_threshold_of_its_own_distinct_owners() {
    let owners = |threshold| {
        let mut accounts = [1, 2, 3].map(client);
        accounts.sort();
        Signers::<Account> { threshold, accounts: BoundedVec::truncate_from(accounts.into()) }
    };
    let account = Account::new(owners(2).account());
    let adopt = |owners: Option<Signers<Account>>, signers: &[u8]| {
        let sign = |&by: &u8| (client(by), owner(by).sign(&message(&account, 1)).0.to_vec());
        let consent = Consent { owners, ..signed_by(signers.iter().map(sign).collect()) };
        Members::adopt(registrar(1), account.clone(), consent)
    };
    with_members(2, || {
        assert_ok!(Members::sponsor(registrar(0), account.clone()));
        assert_ok!(Members::remove(root(), member(0).name));
        for signers in [&[][..], &[1], &[1, 1], &[1, 4]] {
            assert_noop!(adopt(Some(owners(2)), signers), Failure::BadConsent);
        }
        assert_noop!(adopt(Some(owners(1)), &[1]), Failure::BadConsent);
        assert_noop!(adopt(None, &[1, 2]), Failure::BadConsent);
        assert_ok!(adopt(Some(owners(2)), &[3, 1]));
        assert_eq!(sponsor_of(&account), Some(1));
    });
}

#[test]
fn a_motion_reassigns_an_account_and_ends_its_earlier_consents() {
    with_members(3, || {
        let reassign = |origin, to| Members::reassign(origin, client(0), member(to).name);
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        assert_ok!(Members::sponsor(registrar(1), client(0)));
        let earlier = consent(0, 0, 0);
        assert_noop!(reassign(registrar(2), 2), DispatchError::BadOrigin);
        assert_noop!(reassign(root(), 9), Failure::UnknownMember);
        assert_ok!(reassign(root(), 2));
        assert_eq!(sponsor_of(&client(0)), Some(2));
        assert_noop!(reassign(root(), 2), Failure::Unchanged);
        assert_noop!(Members::adopt(registrar(0), client(0), earlier), Failure::BadConsent);
    });
}

#[test]
fn the_remaining_members_go_on_with_their_accounts_and_appoint_validators_at_once() {
    let seat = |number: u8| Seat { id: number.into(), member: member(number) };
    with_members(4, || {
        System::set_block_number(1);
        assert_ok!(Members::sponsor(registrar(0), client(0)));
        assert_ok!(Members::sponsor(registrar(3), client(3)));
        assert_ok!(Members::replace_roster((0..4).map(seat).collect()));
        assert_eq!(Appointed::take(), [("validators", 4)]);

        let mut amended = seat(0);
        amended.member.validators[0].aura = [0xaa; 32];
        assert_noop!(Members::replace_roster(vec![amended.clone()]), Failure::WellKnownKey);
        assert_noop!(Members::replace_roster(vec![seat(0), seat(0)]), Failure::RepeatedMember);
        assert_noop!(Members::replace_roster(vec![seat(0), seat(4)]), Failure::UnknownMember);
        assert_noop!(Members::replace_roster(Vec::new()), Failure::ValidatorCount);

        amended.member.validators = member(9).validators;
        assert_ok!(Members::replace_roster(vec![seat(1), amended]));
        assert_eq!(Appointed::take(), [("governors", 2), ("executors", 2), ("validators", 2)]);
        assert!(!ValidatorsChanged::<Test>::get());
        System::assert_has_event(RuntimeEvent::Members(Event::Amended { member: 0 }));
        System::assert_has_event(RuntimeEvent::Members(Event::Removed { member: 3 }));
        assert_eq!([0, 3].map(|number| sponsor_of(&client(number))), [Some(0), None]);
        assert_noop!(Members::replace_roster(vec![seat(0), seat(3)]), Failure::UnknownMember);
    });
}
