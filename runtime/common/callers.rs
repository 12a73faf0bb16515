//! Who may call what.

use crate::*;
use frame_support::{
    parameter_types,
    traits::{Contains, ContainsPair, EnsureOrigin, Get},
};
use frame_system::{EnsureRoot, RawOrigin};
use sp_runtime::MultiAddress;

pub type Governance = EnsureRoot<AccountId>;

parameter_types! {
    pub IsDevelopment: bool = pallet_zk_verifier::Development::<Runtime>::get();
}

/// Hands public money on to a registered account. Any other payee could be reaped, lose its nonce
/// and have its old transfers replayed.
fn is_public_payment(call: &RuntimeCall) -> bool {
    use pallet_assets::Call::{transfer, transfer_all, transfer_keep_alive};
    let RuntimeCall::Assets(
        transfer { target: MultiAddress::Id(payee), .. }
        | transfer_keep_alive { target: MultiAddress::Id(payee), .. }
        | transfer_all { dest: MultiAddress::Id(payee), .. },
    ) = call
    else {
        return false;
    };
    pallet_confidential_balances::CurrentEpoch::<Runtime>::contains_key(payee)
}

/// The ledger alone counts supply, so `pallet-assets` does nothing but public payments, whatever
/// calls a later version of it adds. Governance, like an upgrade, is above this filter.
pub struct CallFilter;

impl Contains<RuntimeCall> for CallFilter {
    fn contains(call: &RuntimeCall) -> bool {
        !matches!(call, RuntimeCall::Assets(_)) || is_public_payment(call)
    }
}

/// Outside the ledger, an account may use programs and make public payments, and the sudo key
/// anything.
pub struct OtherCalls;

impl ContainsPair<AccountId, RuntimeCall> for OtherCalls {
    fn contains(signer: &AccountId, call: &RuntimeCall) -> bool {
        matches!(call, RuntimeCall::Programs(_))
            || is_public_payment(call)
            || pallet_sudo::Key::<Runtime>::get().as_ref() == Some(signer)
    }
}

/// Governance or, on a development chain, any account.
pub struct GovernanceOrDeveloper;

impl EnsureOrigin<RuntimeOrigin> for GovernanceOrDeveloper {
    type Success = ();

    fn try_origin(origin: RuntimeOrigin) -> Result<(), RuntimeOrigin> {
        match frame_support::traits::OriginTrait::as_system_ref(&origin) {
            Some(RawOrigin::Signed(_)) if <IsDevelopment as Get<bool>>::get() => Ok(()),
            _ => Governance::try_origin(origin),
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
    fn only_the_sudo_key_gets_other_calls_into_a_block() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_sudo::Key::<Runtime>::put(MEMBER);
            let remark = RuntimeCall::System(frame_system::Call::remark { remark: vec![] });
            for call in [remark.clone(), pallet_sudo::Call::sudo { call: remark.into() }.into()] {
                assert!(
                    OtherCalls::contains(&MEMBER, &call) && !OtherCalls::contains(&STRANGER, &call)
                );
            }
        });
    }

    #[test]
    fn any_account_may_create_assets_on_a_development_chain_only() {
        sp_io::TestExternalities::default().execute_with(|| {
            let may = |origin| GovernanceOrDeveloper::try_origin(origin).is_ok();
            let account = || RuntimeOrigin::signed(AccountId::new([1; 32]));
            assert!(may(RuntimeOrigin::root()) && !may(account()));
            pallet_zk_verifier::Development::<Runtime>::put(true);
            assert!(may(account()) && !may(RuntimeOrigin::none()));
        });
    }
}
