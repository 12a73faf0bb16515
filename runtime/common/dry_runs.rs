//! The calls that anyone may try through `GovernanceApi::rehearse`.

use super::{
    bounds::MaxLength,
    callers::{OtherCalls, fits_a_motion},
};
use crate::{AccountId, RuntimeCall, limits};
use codec::Encode;
use frame_support::{dispatch::GetDispatchInfo, traits::ContainsPair};
use sp_runtime::traits::Convert;

/// The node runs a new runtime to learn its version, with no time limit. A sudo call can hold any other,
/// and state any weight. Of the other wrappers, a motion is not enacted in a dry run, and a joint
/// account, a delegate or a batch may hold none of these.
fn may_run_code(call: &RuntimeCall) -> bool {
    use frame_system::Call::{apply_authorized_upgrade, set_code, set_code_without_checks};
    matches!(
        call,
        RuntimeCall::Sudo(_)
            | RuntimeCall::System(
                set_code { .. } | set_code_without_checks { .. } | apply_authorized_upgrade { .. }
            )
    )
}

fn fits_a_block(signer: &AccountId, call: &RuntimeCall) -> bool {
    MaxLength::convert(call).is_some_and(|most| call.encoded_size() <= most)
        && (matches!(call, RuntimeCall::ConfidentialBalances(_))
            || OtherCalls::contains(signer, call))
        && call.get_dispatch_info().call_weight.all_lte(limits::BLOCK_WEIGHT)
}

/// Whether a node may try `call`, from `signer` or else as a motion's.
pub fn may_dry_run(signer: Option<&AccountId>, call: &RuntimeCall) -> bool {
    !may_run_code(call)
        && signer.map_or_else(|| fits_a_motion(call), |signer| fits_a_block(signer, call))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Runtime, System};
    use frame_system::Call;
    use pallet_utility::Call as Utility;

    const SIGNER: AccountId = AccountId::new([1; 32]);

    fn verdicts(call: &RuntimeCall) -> [bool; 2] {
        [None, Some(&SIGNER)].map(|signer| may_dry_run(signer, call))
    }

    #[test]
    fn no_dry_run_takes_a_runtime_however_it_is_wrapped() {
        sp_io::TestExternalities::default().execute_with(|| {
            pallet_zk_verifier::Development::<Runtime>::put(true);
            pallet_sudo::Key::<Runtime>::put(SIGNER);
            System::do_authorize_upgrade(sp_io::hashing::blake2_256(&[1]).into(), true);
            let real = AccountId::new([2; 32]);
            crate::Proxy::add_proxy_delegate(&real, SIGNER, Default::default(), 0).unwrap();
            for call in [
                Call::set_code { code: vec![1] },
                Call::set_code_without_checks { code: vec![1] },
                Call::apply_authorized_upgrade { code: vec![1] },
            ] {
                let call = Box::new(RuntimeCall::System(call));
                assert_eq!(verdicts(&call), [false; 2]);
                let by_sudo = RuntimeCall::Sudo(pallet_sudo::Call::sudo { call: call.clone() });
                assert_eq!(verdicts(&by_sudo), [false; 2]);
                for wrapped in [
                    Utility::batch { calls: vec![*call.clone()] },
                    Utility::batch_all { calls: vec![*call.clone()] },
                    Utility::with_weight { call: call.clone(), weight: Default::default() },
                    Utility::if_else { main: call.clone(), fallback: call.clone() },
                ] {
                    assert_eq!(verdicts(&RuntimeCall::Utility(wrapped)), [false; 2]);
                }

                let by_proxy = pallet_proxy::Call::proxy {
                    real: real.clone().into(),
                    force_proxy_type: None,
                    call: call.clone(),
                };
                assert!(!may_dry_run(Some(&SIGNER), &RuntimeCall::Proxy(by_proxy)));
                let alone = pallet_multisig::Call::as_multi_threshold_1 {
                    other_signatories: vec![real.clone()],
                    call,
                };
                assert!(!may_dry_run(Some(&SIGNER), &RuntimeCall::Multisig(alone)));
            }
        });
    }

    #[test]
    fn a_dry_run_takes_only_what_a_motion_or_a_block_could_hold() {
        sp_io::TestExternalities::default().execute_with(|| {
            let walk =
                RuntimeCall::System(Call::kill_prefix { prefix: vec![], subkeys: 1_000_000 });
            let (call, weight) = (Box::new(walk.clone()), Default::default());
            let disguised =
                RuntimeCall::Sudo(pallet_sudo::Call::sudo_unchecked_weight { call, weight });
            let long = RuntimeCall::System(Call::remark { remark: vec![0; 600_000] });
            for call in [walk, disguised, long] {
                assert_eq!(verdicts(&call), [false; 2]);
            }
            let authorize = Call::authorize_upgrade { code_hash: Default::default() };
            assert_eq!(verdicts(&RuntimeCall::System(authorize)), [true, false]);
            let sponsor = pallet_members::Call::sponsor { account: SIGNER };
            assert!(may_dry_run(Some(&SIGNER), &RuntimeCall::Members(sponsor)));
        });
    }
}
