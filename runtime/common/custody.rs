//! Joint accounts and delegates.
//!
//! Neither pallet takes a deposit, since there is no token. So only the calls listed here enter a block,
//! for accounts that could act themselves, and each account's entries are counted.

use super::public_payments::is_public_payment_from;
use crate::*;
use alloc::vec::Vec;
use codec::{DecodeLimit, Encode};
use frame_support::{
    dispatch::{DispatchClass, GetDispatchInfo},
    traits::{ConstU32, InstanceFilter},
    weights::Weight,
};
use pallet_confidential_balances::{Agents, Call as Ledger};
use pallet_multisig::{Call as Joint, Multisigs};
use pallet_proxy::Call as Delegated;
use sp_runtime::{
    MultiAddress,
    traits::{BlakeTwo256, Hash as _},
};
use tacit_protocol::{Approvals, MAX_PROPOSALS, MAX_SIGNERS, Mandate, Place, wire_types};

sp_api::decl_runtime_apis! {
    /// Reads who may act for an account.
    pub trait CustodyApi {
        /// An account's delegates.
        fn delegates(account: AccountId) -> Vec<(AccountId, Mandate)>;
        /// Where an encoded call of a joint account stands. `None` if it is no call.
        fn approvals(account: AccountId, call: Vec<u8>) -> Option<Approvals<AccountId>>;
    }
}

impl pallet_multisig::Config for Runtime {
    type BlockNumberProvider = System;
    type Currency = Balances;
    type DepositBase = ();
    type DepositFactor = ();
    type MaxSignatories = ConstU32<MAX_SIGNERS>;
    type RuntimeCall = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = pallet_multisig::weights::SubstrateWeight<Self>;
}

impl pallet_proxy::Config for Runtime {
    type AnnouncementDepositBase = ();
    type AnnouncementDepositFactor = ();
    type BlockNumberProvider = System;
    type CallHasher = BlakeTwo256;
    type Currency = Balances;
    type MaxPending = ConstU32<0>;
    type MaxProxies = ConstU32<MAX_SIGNERS>;
    type ProxyDepositBase = ();
    type ProxyDepositFactor = ();
    type ProxyType = ProxyType;
    type RuntimeCall = RuntimeCall;
    type RuntimeEvent = RuntimeEvent;
    type WeightInfo = pallet_proxy::weights::SubstrateWeight<Self>;
}

wire_types! {
    /// What a delegate may do.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct ProxyType(pub Mandate);
}

/// No delegate changes keys, appoints another, or holds the account's offices.
impl InstanceFilter<RuntimeCall> for ProxyType {
    fn filter(&self, call: &RuntimeCall) -> bool {
        match call {
            RuntimeCall::ConfidentialBalances(Ledger::seal { .. } | Ledger::refresh { .. }) => true,
            RuntimeCall::Assets(_)
            | RuntimeCall::ConfidentialBalances(
                Ledger::transfer { .. }
                | Ledger::transfer_bundle { .. }
                | Ledger::deposit { .. }
                | Ledger::withdraw { .. }
                | Ledger::swap { .. }
                | Ledger::open_cycle { .. }
                | Ledger::post_row { .. }
                | Ledger::confirm_position { .. }
                | Ledger::end_cycle { .. },
            ) => self.0 == Mandate::Pay,
            _ => false,
        }
    }
}

/// The account of `signer` and the `others`, if `pallet-multisig` would take them.
fn joint_account(signer: &AccountId, others: &[AccountId], threshold: u16) -> Option<AccountId> {
    let is_sound = others.len() < MAX_SIGNERS as usize
        && (2..=others.len() + 1).contains(&threshold.into())
        && others.is_sorted_by(|a, b| a < b);
    let position = others.binary_search(signer).err().filter(|_| is_sound)?;
    let (before, after) = others.split_at(position);
    let all = [before, core::slice::from_ref(signer), after].concat();
    Some(Multisig::multi_account_id(&all, threshold))
}

pub struct Wrappers;

impl Agents<AccountId, RuntimeCall> for Wrappers {
    fn principal<'a>(
        signer: &AccountId,
        call: &'a RuntimeCall,
    ) -> Option<(AccountId, &'a RuntimeCall)> {
        match call {
            RuntimeCall::Proxy(Delegated::proxy { real: MultiAddress::Id(real), call, .. }) => {
                Some((real.clone(), call))
            }
            RuntimeCall::Multisig(Joint::as_multi {
                threshold, other_signatories, call, ..
            }) => Some((joint_account(signer, other_signatories, *threshold)?, call)),
            _ => None,
        }
    }

    /// The principal's sponsor, delegates and freezes, and its open proposals.
    fn weight(call: &RuntimeCall) -> Option<Weight> {
        let proposals = match call {
            RuntimeCall::Proxy(_) => 0,
            RuntimeCall::Multisig(_) => MAX_PROPOSALS as u64 * u64::from(MAX_SIGNERS),
            _ => return None,
        };
        // In a storage proof, an entry takes under 1,000 bytes and a path 2,500. Proposals share theirs.
        let bytes = 8 * 3500 + proposals * 1000;
        Some(limits::DbWeight::get().reads(8 + proposals).add_proof_size(bytes))
    }

    fn may_act(account: &AccountId) -> bool {
        Members::may_act(account)
    }

    fn mandate(account: &AccountId, agent: &AccountId) -> Option<Mandate> {
        delegates(account).into_iter().filter(|it| it.0 == *agent).map(|it| it.1).min()
    }
}

/// Whether a call of either pallet may enter a block.
pub fn is_allowed(signer: &AccountId, call: &RuntimeCall) -> bool {
    let may_approve = |others: &[AccountId], threshold: &u16, is_first: bool| {
        joint_account(signer, others, *threshold).is_some_and(|account| {
            // Only its first approver can cancel one, so a shared limit would let one owner lock the rest out.
            let mut own = Multisigs::<Runtime>::iter_prefix_values(&account)
                .filter(|it| it.depositor == *signer);
            Members::may_act(&account) && !(is_first && own.nth(MAX_PROPOSALS - 1).is_some())
        })
    };
    let may_wrap =
        || Wrappers::principal(signer, call).is_some_and(|(it, call)| may_run(&it, call));
    match call {
        RuntimeCall::Proxy(Delegated::proxy {
            real: MultiAddress::Id(real),
            force_proxy_type,
            call,
        }) => {
            let delegate = Proxy::find_proxy(real, signer, *force_proxy_type);
            delegate.is_ok_and(|it| it.proxy_type.filter(call))
                && Members::may_act(real)
                && may_wrap()
        }
        RuntimeCall::Multisig(Joint::as_multi {
            threshold,
            other_signatories,
            maybe_timepoint,
            call,
            max_weight,
        }) => {
            // Its quota is charged by the weight that it declares, and a failure gives none back.
            let weight = call.get_dispatch_info().call_weight;
            weight.all_lte(*max_weight)
                && max_weight.all_lte(weight.saturating_mul(2))
                && may_approve(other_signatories, threshold, maybe_timepoint.is_none())
                && may_wrap()
        }
        RuntimeCall::Multisig(Joint::approve_as_multi {
            threshold,
            other_signatories,
            maybe_timepoint,
            max_weight,
            ..
        }) => {
            *max_weight == Weight::zero()
                && may_approve(other_signatories, threshold, maybe_timepoint.is_none())
        }
        RuntimeCall::Multisig(Joint::cancel_as_multi { .. }) => true,
        _ => changes_delegates(call),
    }
}

/// Nothing can be announced, so a delegate with a delay could never act. Any other form of address names
/// nobody, and could only pad a wrapper.
fn changes_delegates(call: &RuntimeCall) -> bool {
    matches!(
        call,
        RuntimeCall::Proxy(
            Delegated::add_proxy { delegate: MultiAddress::Id(_), delay: 0, .. }
                | Delegated::remove_proxy { delegate: MultiAddress::Id(_), .. }
        )
    )
}

/// What may stand inside a wrapper. Another wrapper may not, so the pool sees every proof.
fn may_run(principal: &AccountId, call: &RuntimeCall) -> bool {
    match call {
        RuntimeCall::ConfidentialBalances(_) => {
            call.get_dispatch_info().class == DispatchClass::Normal
        }
        _ => changes_delegates(call) || is_public_payment_from(principal, call),
    }
}

pub fn delegates(account: &AccountId) -> Vec<(AccountId, Mandate)> {
    let (delegates, _) = pallet_proxy::Proxies::<Runtime>::get(account);
    delegates.into_iter().map(|it| (it.delegate, it.proxy_type.0)).collect()
}

pub fn approvals(account: &AccountId, call: &[u8]) -> Option<Approvals<AccountId>> {
    let depth = frame_support::MAX_EXTRINSIC_DEPTH;
    let call = RuntimeCall::decode_all_with_depth_limit(depth, &mut &call[..]).ok()?;
    let (hash, weight) =
        (call.using_encoded(BlakeTwo256::hash).0, call.get_dispatch_info().call_weight);
    let (opened, approvers) = Multisigs::<Runtime>::get(account, hash)
        .map(|it| {
            let place = Place { block: it.when.height, extrinsic: it.when.index };
            ((place, it.depositor), it.approvals.into())
        })
        .unzip();
    let weight = (weight.ref_time(), weight.proof_size());
    Some(Approvals { hash, weight, opened, approvers: approvers.unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use pallet_confidential_balances::{
        ApprovalRequired, ApprovedHolders, CurrentEpoch, Restrictions,
    };
    use tacit_protocol::{BoundedVec, Freeze, Signers};

    const fn account(byte: u8) -> AccountId {
        AccountId::new([byte; 32])
    }

    fn by_proxy(call: impl Into<RuntimeCall>) -> RuntimeCall {
        let (real, call) = (account(1).into(), call.into().into());
        Delegated::proxy { real, force_proxy_type: None, call }.into()
    }

    fn jointly(call: impl Into<RuntimeCall>) -> RuntimeCall {
        jointly_by(2, call.into(), 1)
    }

    fn jointly_by(signer: u8, call: RuntimeCall, weights: u64) -> RuntimeCall {
        Joint::as_multi {
            threshold: 2,
            other_signatories: [1, 2, 3]
                .into_iter()
                .filter(|&it| it != signer)
                .map(account)
                .collect(),
            maybe_timepoint: None,
            max_weight: call.get_dispatch_info().call_weight * weights,
            call: call.into(),
        }
        .into()
    }

    fn public_payment() -> RuntimeCall {
        pallet_assets::Call::transfer { id: 0.into(), target: account(4).into(), amount: 1 }.into()
    }

    #[test]
    fn wallets_derive_a_joint_account_as_the_pallet_does() {
        let accounts = BoundedVec::truncate_from([1, 2, 3].map(account).into());
        let derived = Signers { threshold: 2, accounts }.account().into();
        assert_eq!(joint_account(&account(2), &[account(1), account(3)], 2), Some(derived));
        for (others, threshold) in [([1, 3], 1), ([1, 3], 4), ([3, 1], 2), ([1, 2], 2)] {
            assert_eq!(joint_account(&account(2), &others.map(account), threshold), None);
        }
    }

    #[test]
    fn a_delegate_keeps_to_its_mandate_and_to_its_principals_freeze() {
        sp_io::TestExternalities::default().execute_with(|| {
            CurrentEpoch::<Runtime>::insert(account(4), 0);
            for (delegate, mandate) in [(2, Mandate::Pay), (3, Mandate::Upkeep)] {
                Proxy::add_proxy_delegate(&account(1), account(delegate), ProxyType(mandate), 0)
                    .unwrap();
            }
            let verdicts = |call: RuntimeCall| [2, 3, 4].map(|it| is_allowed(&account(it), &call));
            let appoint = Delegated::add_proxy {
                delegate: account(4).into(),
                proxy_type: ProxyType::default(),
                delay: 0,
            };
            assert_eq!(verdicts(by_proxy(Ledger::seal { asset: 0, page: 0 })), [true, true, false]);
            assert_eq!(verdicts(by_proxy(public_payment())), [true, false, false]);
            assert_eq!(verdicts(by_proxy(appoint)), [false; 3]);
            assert_eq!(verdicts(by_proxy(by_proxy(public_payment()))), [false; 3]);

            for (frozen, sending) in [(1, true), (4, false)] {
                let freeze = Freeze { sending, receiving: !sending };
                Restrictions::<Runtime>::mutate(0, account(frozen), |it| it.freeze = freeze);
                assert_eq!(verdicts(by_proxy(public_payment())), [false; 3]);
                Restrictions::<Runtime>::remove(0, account(frozen));
            }
            ApprovalRequired::<Runtime>::insert(0, ());
            assert_eq!(verdicts(by_proxy(public_payment())), [false; 3]);
            ApprovedHolders::<Runtime>::insert(0, account(4), ());
            assert_eq!(verdicts(by_proxy(public_payment())), [true, false, false]);
        });
    }

    #[test]
    fn no_wrapper_carries_a_padded_address() {
        sp_io::TestExternalities::default().execute_with(|| {
            let may_remove = |delegate| {
                let proxy_type = ProxyType::default();
                let remove = Delegated::remove_proxy { delegate, proxy_type, delay: 0 };
                is_allowed(&account(2), &jointly(RuntimeCall::Proxy(remove)))
            };
            assert!(may_remove(MultiAddress::Id(account(4))));
            assert!(!may_remove(MultiAddress::Raw(vec![0; 1000])));
        });
    }

    #[test]
    fn a_joint_account_wraps_no_wrapper_and_each_owner_has_few_open_proposals() {
        sp_io::TestExternalities::default().execute_with(|| {
            let seal = |page| jointly(Ledger::seal { asset: 0, page });
            let remark = frame_system::Call::remark { remark: vec![] };
            for call in
                [jointly(seal(0)), jointly(remark), jointly(Ledger::set_recheck { on: false })]
            {
                assert!(!is_allowed(&account(2), &call));
            }
            for page in 0..MAX_PROPOSALS as u32 {
                assert!(is_allowed(&account(2), &seal(page)));
                sp_runtime::traits::Dispatchable::dispatch(
                    seal(page),
                    RuntimeOrigin::signed(account(2)),
                )
                .unwrap();
            }
            assert!(!is_allowed(&account(2), &seal(99)));
            let by_another =
                |weights| jointly_by(3, Ledger::seal { asset: 0, page: 99 }.into(), weights);
            assert_eq!(
                [0, 1, 3].map(|it| is_allowed(&account(3), &by_another(it))),
                [false, true, false]
            );
        });
    }
}
