//! Every call that may enter a block, with the most bytes that it may take there and what bounds the
//! storage that it adds.
//!
//! `CheckMember` refuses any other call. A call's time is bounded by its weight, and the larger of its
//! weight and its bytes counts against its member's quota.

use crate::{AccountId, RuntimeCall, limits};
use codec::{Compact, MaxEncodedLen};
use frame_support::traits::GetCallMetadata;
use sp_runtime::traits::Convert;
use tacit_programs::{
    Endpoint, Name, Program, Request, RunId, RunSettlement,
    joint::{JointProgram, Objection, Post, RunProposal},
};
use tacit_protocol::{
    Amount, AssetId, AssetTerms, BatchId, BlockNumber, BoundedVec, Bundle, CircleId, CircleTerms,
    Confirmation, Consent, ConstU32, CycleId, Epoch, ForcedOrder, Freeze, Handover, Hash, Holders,
    LeafProof, LineSet, ListId, ListPart, ListTerms, ListedCall, MAX_SIGNERS, Mandate, MotionId,
    Offer, PaymentId, PerMember, PerSlot, Place, Proof, Refresh, Registration, Row, Settlement,
    Signers, Transfer, Vote, Votes, Withdrawal,
};

/// An extrinsic's bytes besides its call's arguments: its length and version, the signer, the longest
/// signature, the era, the longest nonce and the call's indices.
const ENVELOPE: usize = 5 + 1 + 33 + 66 + 2 + 5 + 2;

/// What bounds the storage that a call adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// It adds none.
    Nothing,
    /// What it adds is deleted after a time, so the member's quota of calls bounds it.
    Expires,
    /// An account can have only so many entries, so the member's quota of accounts bounds it.
    PerAccount,
    /// The pallet holds only so many entries for each member, executor or asset.
    Capped,
    /// Nothing does, so only a development chain takes the call.
    Development,
}

/// The bounds of one call.
pub struct Bound {
    /// Its pallet.
    pub pallet: &'static str,
    /// Its name.
    pub call: &'static str,
    /// The most bytes of its arguments.
    pub arguments: fn() -> usize,
    /// What bounds the storage that it adds.
    pub growth: Growth,
}

/// The one form of `MultiAddress` that names an account.
type Lookup = (u8, AccountId);
/// A joint account's threshold, and its owners but for the signer.
type Others = (u16, BoundedVec<AccountId, ConstU32<{ MAX_SIGNERS - 1 }>>);
type PublicPayment = (Compact<AssetId>, Lookup, Compact<Amount>);
type DeclaredWeight = (Compact<u64>, Compact<u64>);

fn of<Arguments: MaxEncodedLen>() -> usize {
    Arguments::max_encoded_len()
}

/// Its own arguments, and the longest call that it may hold. A settlement is never wrapped.
fn wrapper<Arguments: MaxEncodedLen>() -> usize {
    let held =
        BOUNDS.iter().filter(|it| it.pallet == "ConfidentialBalances" && it.call != "settle");
    of::<(Arguments, [u8; 2])>() + held.map(|it| (it.arguments)()).max().unwrap_or_default()
}

fn motion() -> usize {
    pallet_governance::MAX_CALL_BYTES as usize
}

fn block() -> usize {
    limits::BLOCK_BYTES as usize
}

macro_rules! bounds {
    ($($pallet:literal { $($call:literal: $arguments:expr, $growth:ident;)* })*) => {
        &[$($(
            Bound { pallet: $pallet, call: $call, arguments: $arguments, growth: Growth::$growth },
        )*)*]
    };
}

/// The calls that may enter a block.
pub static BOUNDS: &[Bound] = bounds! {
    "System" {
        // Only an empty one.
        "remark": of::<u8>, Nothing;
        "apply_authorized_upgrade": block, Nothing;
    }
    "Sudo" {
        "sudo": block, Development;
        "sudo_unchecked_weight": block, Development;
        "sudo_as": block, Development;
        "set_key": of::<Lookup>, Nothing;
        "remove_key": of::<()>, Nothing;
    }
    // The payee must have registered, and has one balance in each asset.
    "Assets" {
        "transfer": of::<PublicPayment>, PerAccount;
        "transfer_keep_alive": of::<PublicPayment>, PerAccount;
        "transfer_all": of::<(Compact<AssetId>, Lookup, bool)>, PerAccount;
    }
    "Utility" {
        "batch_all": of::<PerSlot<([u8; 2], PublicPayment)>>, PerAccount;
    }
    "Executors" {
        "record_dissent": of::<(Hash, Vote)>, Capped;
    }
    "ConfidentialBalances" {
        "create_asset": of::<AssetTerms<AccountId>>, Capped;
        "register": of::<(Registration, Proof)>, PerAccount;
        "register_joint": of::<(Registration, Proof, Signers<AccountId>)>, PerAccount;
        "rekey": of::<(Registration, Proof)>, PerAccount;
        "issue": of::<(PaymentId, AssetId, AccountId, Amount)>, Expires;
        "deposit": of::<(PaymentId, AssetId, Amount)>, Expires;
        "transfer": of::<(Transfer<AccountId>, Proof)>, Expires;
        "transfer_bundle": of::<(Bundle<AccountId>, Proof)>, Expires;
        "swap": of::<(Offer<AccountId>, Transfer<AccountId>, Proof)>, Expires;
        "withdraw": of::<(Withdrawal, Proof)>, Expires;
        "burn": of::<(Withdrawal, Proof)>, Expires;
        "seal": of::<(AssetId, u32)>, PerAccount;
        "refresh": of::<(Refresh, Proof)>, PerAccount;
        "settle": of::<Settlement>, PerAccount;
        "settle_by_digest": of::<(BatchId, Votes)>, PerAccount;
        "set_auditor": of::<(AssetId, AccountId)>, Capped;
        "hand_over": of::<(AssetId, Epoch, Handover<AccountId>)>, Capped;
        "set_freeze": of::<(AssetId, AccountId, Freeze)>, PerAccount;
        "set_approval_required": of::<(AssetId, bool)>, Capped;
        "set_holders_approved": of::<(AssetId, Holders<AccountId>, bool)>, PerAccount;
        "order_transfer": of::<(AssetId, AccountId, ForcedOrder<AccountId>)>, PerAccount;
        "cancel_order": of::<(AssetId, AccountId)>, Nothing;
        "force_seal": of::<(AccountId, AssetId, u32)>, PerAccount;
        "force_refresh": of::<(AccountId, Refresh, Proof)>, PerAccount;
        "force_deposit": of::<(AccountId, AssetId)>, Expires;
        "force_transfer": of::<(AccountId, Transfer<AccountId>, Proof)>, Expires;
        "create_circle": of::<CircleTerms<AccountId>>, PerAccount;
        "join_circle": of::<CircleId>, PerAccount;
        "leave_circle": of::<CircleId>, Nothing;
        "open_cycle": of::<(CircleId, PerMember<AccountId>, BlockNumber)>, Expires;
        "post_row": of::<(Row<AccountId>, Proof)>, PerAccount;
        "confirm_position": of::<(Confirmation, Proof)>, Expires;
        "end_cycle": of::<CycleId>, Nothing;
        "prepare_list": of::<(AccountId, ListTerms<AccountId>)>, Expires;
        "append_to_list": of::<(AccountId, ListId, u32, ListPart)>, PerAccount;
        "approve_list": of::<(AccountId, ListId, Hash)>, PerAccount;
        "reject_list": of::<(AccountId, ListId)>, PerAccount;
        "strike_lines": of::<(AccountId, ListId, LineSet)>, PerAccount;
        "send_listed": of::<(AccountId, ListId, LeafProof, ListedCall<AccountId>)>, Expires;
    }
    "Programs" {
        "register": of::<(Name, Program)>, Capped;
        "retire": of::<Name>, Capped;
        "submit": of::<Request>, Capped;
        "settle": of::<RunSettlement>, Capped;
        "announce": of::<([u8; 32], Endpoint)>, Capped;
        "register_joint": of::<(Name, JointProgram)>, Capped;
        "propose": of::<RunProposal<AccountId>>, Capped;
        "post": of::<(RunId, Post)>, Capped;
        "object": of::<(RunId, Objection)>, Capped;
    }
    "Members" {
        "sponsor": of::<AccountId>, PerAccount;
        "adopt": of::<(AccountId, Consent<AccountId>)>, PerAccount;
        "set_suspended": of::<(AccountId, bool)>, Nothing;
    }
    "Governance" {
        "propose": motion, Capped;
        "vote": of::<(MotionId, bool)>, Capped;
        "withdraw": of::<MotionId>, Capped;
    }
    // A wrapper also adds what the call inside it does.
    "Multisig" {
        "as_multi": wrapper::<(Others, Option<Place>, DeclaredWeight)>, PerAccount;
        "approve_as_multi": of::<(Others, Option<Place>, Hash, DeclaredWeight)>, PerAccount;
        "cancel_as_multi": of::<(Others, Place, Hash)>, Nothing;
    }
    "Proxy" {
        "proxy": wrapper::<(Lookup, Option<Mandate>)>, Nothing;
        "add_proxy": of::<(Lookup, Mandate, BlockNumber)>, PerAccount;
        "remove_proxy": of::<(Lookup, Mandate, BlockNumber)>, Nothing;
    }
};

fn find(pallet: &str, call: &str) -> Option<&'static Bound> {
    BOUNDS.iter().find(|it| it.call == call && it.pallet == pallet)
}

/// The most bytes of an extrinsic with a call, if any may have that call.
pub struct MaxLength;

impl Convert<&RuntimeCall, Option<usize>> for MaxLength {
    fn convert(call: &RuntimeCall) -> Option<usize> {
        let names = call.get_call_metadata();
        find(names.pallet_name, names.function_name).map(|it| ENVELOPE + (it.arguments)())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Extrinsic, Runtime, RuntimeOrigin};
    use codec::{Decode, Encode};
    use pallet_members::{BYTES_PER_CALL, CheckMember};
    use sp_runtime::{
        MultiAddress, MultiSignature,
        generic::Era,
        traits::DispatchTransaction,
        transaction_validity::{InvalidTransaction, TransactionSource},
    };
    use tacit_protocol::{PerSlot, SkippedSlot};

    /// The calls that no signer may send: a motion's, a block author's, and those that Tacit has no use for.
    const UNSIGNED: &[(&str, &str)] = &[
        (
            "System",
            "set_heap_pages set_code set_code_without_checks set_storage kill_storage kill_prefix
             remark_with_event authorize_upgrade authorize_upgrade_without_checks",
        ),
        ("Timestamp", "set"),
        ("ParachainSystem", "set_validation_data sudo_send_upward_message"),
        ("Grandpa", "report_equivocation report_equivocation_unsigned note_stalled"),
        ("Validators", "report recover"),
        (
            "Assets",
            "create force_create start_destroy destroy_accounts destroy_approvals finish_destroy
             mint burn force_transfer freeze thaw freeze_asset thaw_asset transfer_ownership
             set_team set_metadata clear_metadata force_set_metadata force_clear_metadata
             force_asset_status approve_transfer cancel_approval force_cancel_approval
             transfer_approved touch refund set_min_balance touch_other refund_other block
             set_reserves",
        ),
        (
            "Utility",
            "batch force_batch as_derivative dispatch_as dispatch_as_fallible with_weight if_else",
        ),
        ("ZkVerifier", "set_key"),
        ("Executors", "set_executors"),
        ("ConfidentialBalances", "set_recheck set_issuer"),
        ("Members", "admit amend remove set_paused reassign"),
        ("Governance", "enact"),
        ("Multisig", "as_multi_threshold_1 poke_deposit"),
        (
            "Proxy",
            "remove_proxies create_pure kill_pure announce remove_announcement reject_announcement
             proxy_announced poke_deposit",
        ),
    ];

    fn calls() -> Vec<(&'static str, &'static str)> {
        let of_pallet = |&pallet: &&'static str| {
            RuntimeCall::get_call_names(pallet).iter().map(move |&call| (pallet, call))
        };
        RuntimeCall::get_module_names().iter().flat_map(of_pallet).collect()
    }

    /// The length of `call` in the longest envelope.
    fn signed_length(call: RuntimeCall) -> usize {
        let checks = (Era::mortal(1024, 0), Compact(u32::MAX)).encode();
        let checks = Decode::decode(&mut &checks[..]).unwrap();
        let signature = MultiSignature::Ecdsa([0u8; 65].into());
        let signer = MultiAddress::Id(AccountId::new([1; 32]));
        Extrinsic::new_signed(call, signer, signature, checks).encode().len()
    }

    #[test]
    fn every_call_has_a_bound_or_no_signer_may_send_it() {
        for (pallet, call) in calls() {
            let is_unsigned = UNSIGNED
                .iter()
                .any(|it| it.0 == pallet && it.1.split_whitespace().any(|name| name == call));
            let rows = BOUNDS.iter().filter(|it| (it.pallet, it.call) == (pallet, call)).count();
            assert_eq!(rows + usize::from(is_unsigned), 1, "{pallet}.{call} must be listed once");
        }
    }

    #[test]
    fn every_bound_is_of_a_call() {
        let calls = calls();
        for Bound { pallet, call, .. } in BOUNDS {
            assert!(calls.contains(&(*pallet, *call)), "there is no call {pallet}.{call}");
        }
    }

    #[test]
    fn no_client_has_a_call_much_longer_than_a_bundle_and_the_lines_of_a_row() {
        type Listing = (AccountId, ListId, LeafProof, PerSlot<SkippedSlot<AccountId>>);
        let by_others = ["Sudo", "Governance"];
        for Bound { pallet, call, arguments, .. } in BOUNDS {
            let is_exempt =
                by_others.contains(pallet) || ["settle", "apply_authorized_upgrade"].contains(call);
            let may_hold_a_row = ["post_row", "as_multi", "proxy"].contains(call);
            let lines = usize::from(may_hold_a_row) * tacit_protocol::MAX_ROW_LINE_BYTES as usize;
            let leaves = usize::from(*call == "send_listed") * of::<Listing>();
            assert!(
                is_exempt || arguments() < 6 * BYTES_PER_CALL + lines + leaves,
                "{pallet}.{call}"
            );
        }
    }

    #[test]
    fn the_bytes_of_a_transfer_count_as_one_call_however_it_is_wrapped() {
        let transfer = (find("ConfidentialBalances", "transfer").unwrap().arguments)();
        let wrapping = of::<(Others, Option<Place>, DeclaredWeight, [u8; 2])>();
        assert!(ENVELOPE + wrapping + transfer <= BYTES_PER_CALL);
    }

    #[test]
    fn a_padded_or_unlisted_call_is_refused_even_on_an_open_chain() {
        sp_io::TestExternalities::default().execute_with(|| {
            let verdict = |call: RuntimeCall| {
                let origin = RuntimeOrigin::signed(AccountId::new([1; 32]));
                let (length, source) = (signed_length(call.clone()), TransactionSource::External);
                CheckMember::<Runtime>::default()
                    .validate_only(origin, &call, &Default::default(), length, source, 0)
                    .map(drop)
            };
            let remove = |delegate| {
                let proxy_type = Default::default();
                RuntimeCall::Proxy(pallet_proxy::Call::remove_proxy {
                    delegate,
                    proxy_type,
                    delay: 0,
                })
            };
            let too_long = pallet_members::Error::<Runtime>::TooLong.encode()[0];
            let too_long = InvalidTransaction::Custom(tacit_protocol::MEMBER_REFUSALS + too_long);
            assert_eq!(verdict(remove(MultiAddress::Id(AccountId::new([2; 32])))), Ok(()));
            assert_eq!(verdict(remove(MultiAddress::Raw(vec![0; 5 << 20]))), Err(too_long.into()));
            let unlisted = RuntimeCall::Proxy(pallet_proxy::Call::remove_proxies {});
            assert_eq!(verdict(unlisted), Err(InvalidTransaction::BadSigner.into()));
        });
    }
}
