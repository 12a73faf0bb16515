use crate::*;
use alloc::{boxed::Box, format, vec};
use frame_benchmarking::v2::*;
use frame_support::traits::EnsureOrigin;
use frame_system::RawOrigin;
use sp_core::crypto::key_types::DUMMY;
use sp_io::crypto::{sr25519_generate, sr25519_sign};
use tacit_protocol::*;

/// One of [`MAX_MEMBERS`] that together reach every limit.
fn largest(number: u32) -> Member<Account> {
    let key = |role: &str, at: u32| hash(role, &(number, at));
    let host =
        BoundedVec::truncate_from([&b"a."[..]; 63].concat().into_iter().chain(*b"aa").collect());
    let peers = |role, count| {
        let peer = |at| Peer { key: key(role, at), host: host.clone(), port: 1 };
        PeerList::truncate_from((0..count).map(peer).collect())
    };
    let validator = |at| Validator { aura: key("aura", at), grandpa: key("grandpa", at) };
    Member {
        name: MemberName::truncate_from(format!("m{number:031}").into()),
        governor: key("governor", 0).into(),
        registrar: key("registrar", 0).into(),
        validators: ValidatorList::truncate_from(
            (0..MAX_VALIDATORS / MAX_MEMBERS).map(validator).collect(),
        ),
        executors: peers("executor", MAX_EXECUTORS / MAX_MEMBERS),
        nodes: peers("node", PeerList::bound() as u32),
        quota: Quota { accounts: u32::MAX, calls: u32::MAX },
    }
}

fn seat<T: Config>(count: u32) -> Result<(), BenchmarkError> {
    let seats = (0..count).map(|number| Pallet::<T>::new_seat(largest(number))).collect();
    Ok(Pallet::<T>::store_roster(&[], seats)?)
}

fn governance<T: Config>() -> Result<T::RuntimeOrigin, BenchmarkError> {
    T::RosterOrigin::try_successful_origin().map_err(|()| "nobody may change the roster".into())
}

/// An account of the first of two members.
fn client<T: Config>() -> Result<Account, BenchmarkError> {
    seat::<T>(2)?;
    let account = Account::from(sr25519_generate(DUMMY, None));
    Pallet::<T>::sponsor_new(0, account.clone())?;
    Ok(account)
}

#[benchmarks]
mod benchmarks {
    use super::*;

    #[benchmark]
    fn change_roster() -> Result<(), BenchmarkError> {
        seat::<T>(MAX_MEMBERS - 1)?;
        T::Appointments::prepare_benchmark();
        let origin = governance::<T>()?;

        #[extrinsic_call]
        admit(origin as T::RuntimeOrigin, Box::new(largest(MAX_MEMBERS)));

        assert!(Roster::<T>::get().is_full());
        Ok(())
    }

    #[benchmark]
    fn appoint_validators() -> Result<(), BenchmarkError> {
        seat::<T>(MAX_MEMBERS)?;
        ValidatorsChanged::<T>::put(true);

        #[block]
        {
            Pallet::<T>::appoint_validators();
        }

        assert!(!ValidatorsChanged::<T>::get());
        Ok(())
    }

    #[benchmark]
    fn set_paused() -> Result<(), BenchmarkError> {
        let origin = governance::<T>()?;

        #[extrinsic_call]
        _(origin as T::RuntimeOrigin, true);

        assert!(Paused::<T>::get());
        Ok(())
    }

    #[benchmark]
    fn sponsor() -> Result<(), BenchmarkError> {
        seat::<T>(1)?;

        #[extrinsic_call]
        _(RawOrigin::Signed(largest(0).registrar), Account::new([1; 32]));

        assert_eq!(Pallet::<T>::accounts(0), 1);
        Ok(())
    }

    #[benchmark]
    fn adopt() -> Result<(), BenchmarkError> {
        let account = client::<T>()?;
        let message = adoption_message(&Pallet::<T>::genesis(), &account, 0, 1);
        let key = sp_core::sr25519::Public::from_raw(*account.as_ref());
        let signature = sr25519_sign(DUMMY, &key, &message).ok_or("the keystore lacks the key")?;
        let signed = (account.clone(), AnySignature::truncate_from(signature.0.into()));
        let consent = Consent { owners: None, signatures: BoundedVec::truncate_from(vec![signed]) };

        #[extrinsic_call]
        _(RawOrigin::Signed(largest(1).registrar), account, consent);

        assert_eq!([0, 1].map(Pallet::<T>::accounts), [0, 1]);
        Ok(())
    }

    #[benchmark]
    fn set_suspended() -> Result<(), BenchmarkError> {
        let account = client::<T>()?;

        #[extrinsic_call]
        _(RawOrigin::Signed(largest(0).registrar), account.clone(), true);

        assert!(Pallet::<T>::member_behind(&account, Role::Client).is_err());
        Ok(())
    }

    #[benchmark]
    fn check_member() -> Result<(), BenchmarkError> {
        let account = client::<T>()?;

        #[block]
        {
            if let Ok(charge) = Pallet::<T>::charge(&account, Role::Client, 1) {
                charge.store::<T>();
            }
        }

        assert_eq!(Standings::<T>::get(0).map(|standing| standing.calls), Some(1));
        Ok(())
    }
}
