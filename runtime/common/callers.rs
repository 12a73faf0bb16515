//! Who may call what.

use super::public_payments::{is_public_payment_from, public_payment};
use crate::*;
use alloc::vec::Vec;
use codec::Encode;
use frame_support::{
    dispatch::GetDispatchInfo,
    parameter_types,
    traits::{Contains, ContainsPair, EnsureOrigin},
    weights::Weight,
};
use frame_system::{EnsureRoot, RawOrigin};
use pallet_members::Role;
use sp_keyring::{Ed25519Keyring, Sr25519Keyring};
use sp_runtime::traits::{BlakeTwo256, Convert, Hash};
use tacit_protocol::LARGE_BUNDLE;

/// A motion that has passed or, on a development chain, the sudo key.
pub type Authority = EnsureRoot<AccountId>;

parameter_types! {
    /// Whether anyone may register, and create assets.
    pub IsOpen: bool = is_development() && Members::is_open();
    pub const MaxMotionWeight: Weight = limits::BLOCK_WEIGHT.saturating_div(4);
}

fn is_development() -> bool {
    pallet_zk_verifier::Development::<Runtime>::get()
}

/// Whether `key` is one of the SDK's development keys, such as Alice's.
pub fn is_well_known(key: &[u8]) -> bool {
    Sr25519Keyring::iter().any(|known| known.to_raw_public() == key)
        || Ed25519Keyring::iter().any(|known| known.to_raw_public() == key)
}

pub struct WellKnownKeys;

impl Contains<Vec<u8>> for WellKnownKeys {
    fn contains(key: &Vec<u8>) -> bool {
        !is_development() && is_well_known(key)
    }
}

/// A call that is not listed is a client's, which is the narrowest role.
pub struct Roles;

impl Convert<&RuntimeCall, Role> for Roles {
    fn convert(call: &RuntimeCall) -> Role {
        use pallet_confidential_balances::Call as Ledger;
        use pallet_programs::Call as Program;
        match call {
            RuntimeCall::Governance(_)
            | RuntimeCall::System(frame_system::Call::apply_authorized_upgrade { .. }) => {
                Role::Governor
            }
            RuntimeCall::Members(_) => Role::Registrar,
            RuntimeCall::ConfidentialBalances(
                Ledger::settle { .. } | Ledger::settle_by_digest { .. },
            )
            | RuntimeCall::Programs(Program::settle { .. } | Program::announce { .. })
            | RuntimeCall::Executors(_)
            | RuntimeCall::Sudo(_) => Role::Other,
            _ => Role::Client,
        }
    }
}

/// An upgrade takes a whole block, so only the one that a motion authorized may ask for it.
fn is_authorized_upgrade(code: &[u8]) -> bool {
    // Its hash comes first, and has no getter in a runtime.
    System::authorized_upgrade()
        .is_some_and(|it| it.encode().starts_with(&BlakeTwo256::hash(code).0))
}

/// The ledger alone counts supply, so `pallet-assets` does nothing but public payments, whatever
/// calls a later version of it adds. Governance, like an upgrade, is above this filter.
pub struct CallFilter;

impl Contains<RuntimeCall> for CallFilter {
    fn contains(call: &RuntimeCall) -> bool {
        !matches!(call, RuntimeCall::Assets(_)) || public_payment(call).is_some()
    }
}

/// Whether `call` is short and light enough for a motion to run it. With a motion's authority, a call of
/// `pallet-utility` could hide any other, and state any weight.
pub fn fits_a_motion(call: &RuntimeCall) -> bool {
    !matches!(call, RuntimeCall::Utility(_))
        && call.encoded_size() < pallet_governance::MAX_CALL_BYTES as usize
        && call.get_dispatch_info().call_weight.all_lte(MaxMotionWeight::get())
}

/// The calls outside the ledger that may enter a block. [`Roles`] says from whom.
pub struct OtherCalls;

impl ContainsPair<AccountId, RuntimeCall> for OtherCalls {
    fn contains(signer: &AccountId, call: &RuntimeCall) -> bool {
        use {pallet_governance::Call as Motion, pallet_members::Call as Member};
        match call {
            RuntimeCall::Programs(_)
            | RuntimeCall::Members(
                Member::sponsor { .. } | Member::adopt { .. } | Member::set_suspended { .. },
            )
            | RuntimeCall::Governance(Motion::vote { .. } | Motion::withdraw { .. }) => true,
            // It asks for the room that its call would take, even one that is too large ever to run.
            RuntimeCall::Governance(Motion::propose { call }) => fits_a_motion(call),
            RuntimeCall::System(frame_system::Call::apply_authorized_upgrade { code }) => {
                is_authorized_upgrade(code)
            }
            // A wallet cancels a payment by using up its nonce.
            RuntimeCall::System(frame_system::Call::remark { remark }) => remark.is_empty(),
            RuntimeCall::Sudo(_) => {
                is_development() && pallet_sudo::Key::<Runtime>::get().as_ref() == Some(signer)
            }
            // The benchmark compares bundles with these. No wallet or auditor looks inside one.
            RuntimeCall::Utility(pallet_utility::Call::batch_all { calls }) => {
                is_development()
                    && (1..=LARGE_BUNDLE).contains(&calls.len())
                    && calls.iter().all(|call| is_public_payment_from(signer, call))
            }
            RuntimeCall::Multisig(_) | RuntimeCall::Proxy(_) => {
                super::custody::is_allowed(signer, call)
            }
            _ => is_public_payment_from(signer, call),
        }
    }
}

/// The network's authority or, on an open chain, any account.
pub struct AuthorityOrDeveloper;

impl EnsureOrigin<RuntimeOrigin> for AuthorityOrDeveloper {
    type Success = ();

    fn try_origin(origin: RuntimeOrigin) -> Result<(), RuntimeOrigin> {
        match frame_support::traits::OriginTrait::as_system_ref(&origin) {
            Some(RawOrigin::Signed(_)) if IsOpen::get() => Ok(()),
            _ => Authority::try_origin(origin),
        }
    }

    #[cfg(feature = "runtime-benchmarks")]
    fn try_successful_origin() -> Result<RuntimeOrigin, ()> {
        Ok(RuntimeOrigin::signed(AccountId::new([0; 32])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pallet_assets::Call;
    use sp_runtime::MultiAddress;

    const MEMBER: AccountId = AccountId::new([1; 32]);
    const STRANGER: AccountId = AccountId::new([2; 32]);

    #[test]
    fn public_money_can_be_handed_to_members_but_not_made_or_destroyed() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_confidential_balances::CurrentEpoch::<Runtime>::insert(MEMBER, 0);
            let (id, who) = (0.into(), || MultiAddress::Id(MEMBER));
            let verdicts = |call| {
                let call = RuntimeCall::Assets(call);
                [CallFilter::contains(&call), OtherCalls::contains(&MEMBER, &call)]
            };
            assert_eq!(verdicts(Call::transfer { id, target: who(), amount: 1 }), [true; 2]);
            for call in [
                Call::transfer { id, target: STRANGER.into(), amount: 1 },
                Call::create { id, admin: who(), min_balance: 1 },
                Call::mint { id, beneficiary: who(), amount: 1 },
                Call::burn { id, who: who(), amount: 1 },
                Call::force_transfer { id, source: who(), dest: who(), amount: 1 },
                Call::refund { id, allow_burn: true },
                Call::start_destroy { id },
            ] {
                assert_eq!(verdicts(call), [false; 2]);
            }
        });
    }

    #[test]
    fn sudo_is_for_its_key_on_a_development_chain_only() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_sudo::Key::<Runtime>::put(MEMBER);
            let remark = RuntimeCall::System(frame_system::Call::remark { remark: vec![0] });
            let sudo = pallet_sudo::Call::sudo { call: remark.clone().into() }.into();
            assert!(!OtherCalls::contains(&MEMBER, &sudo));
            pallet_zk_verifier::Development::<Runtime>::put(true);
            assert!(
                OtherCalls::contains(&MEMBER, &sudo) && !OtherCalls::contains(&STRANGER, &sudo)
            );
            assert!(!OtherCalls::contains(&MEMBER, &remark));
        });
    }

    #[test]
    fn a_batch_holds_only_public_payments_and_only_on_a_development_chain() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_confidential_balances::CurrentEpoch::<Runtime>::insert(MEMBER, 0);
            let pay = |payee: AccountId| {
                RuntimeCall::Assets(Call::transfer {
                    id: 0.into(),
                    target: payee.into(),
                    amount: 1,
                })
            };
            let batch = |calls| RuntimeCall::Utility(pallet_utility::Call::batch_all { calls });
            let may = |calls| OtherCalls::contains(&STRANGER, &batch(calls));
            assert!(!may(vec![pay(MEMBER)]));
            pallet_zk_verifier::Development::<Runtime>::put(true);
            let verdicts = [0, 1, 55, 56].map(|count| may(vec![pay(MEMBER); count]));
            assert_eq!(verdicts, [false, true, true, false]);
            let remark = frame_system::Call::remark { remark: vec![] }.into();
            for other in [pay(STRANGER), batch(vec![pay(MEMBER)]), remark] {
                assert!(!may(vec![pay(MEMBER), other]));
            }
        });
    }

    #[test]
    fn a_client_may_use_up_a_nonce_but_store_no_remark() {
        sp_io::TestExternalities::default().execute_with(|| {
            let may = |remark| {
                OtherCalls::contains(&MEMBER, &frame_system::Call::remark { remark }.into())
            };
            assert!(may(vec![]) && !may(vec![0]));
        });
    }

    #[test]
    fn only_the_authorized_runtime_can_claim_a_whole_block() {
        sp_io::TestExternalities::default().execute_with(|| {
            let apply =
                |code| RuntimeCall::from(frame_system::Call::apply_authorized_upgrade { code });
            System::do_authorize_upgrade(BlakeTwo256::hash(&[1]), true);
            assert!(OtherCalls::contains(&MEMBER, &apply(vec![1])));
            assert!(!OtherCalls::contains(&MEMBER, &apply(vec![2])));
        });
    }

    #[test]
    fn a_motion_too_long_or_too_heavy_to_run_stays_out_of_blocks() {
        sp_io::TestExternalities::default().execute_with(|| {
            let heavy = frame_system::Call::kill_prefix { prefix: vec![], subkeys: 1_000_000 };
            let (call, weight) = (Box::new(heavy.clone().into()), Weight::zero());
            let disguised = pallet_utility::Call::with_weight { call, weight };
            let may_propose = |call: RuntimeCall| {
                OtherCalls::contains(
                    &MEMBER,
                    &pallet_governance::Call::propose { call: call.into() }.into(),
                )
            };
            let remark = |bytes| frame_system::Call::remark { remark: vec![0; bytes] }.into();
            assert_eq!(
                [remark(550_000), remark(600_000), heavy.into(), disguised.into()].map(may_propose),
                [true, false, false, false]
            );
        });
    }

    #[test]
    fn any_account_may_create_assets_on_a_development_chain_only() {
        sp_io::TestExternalities::default().execute_with(|| {
            let may = |origin| AuthorityOrDeveloper::try_origin(origin).is_ok();
            let account = || RuntimeOrigin::signed(AccountId::new([1; 32]));
            assert!(may(RuntimeOrigin::root()) && !may(account()));
            pallet_zk_verifier::Development::<Runtime>::put(true);
            assert!(may(account()) && !may(RuntimeOrigin::none()));
        });
    }
}
