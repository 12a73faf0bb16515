//! The calls that clients send.

use crate::Address;
use codec::{Compact, Decode, Encode, Input, Output};
use tacit_programs::{
    Endpoint, Name, Program, Request, RunId, RunSettlement,
    joint::{JointProgram, Objection, Post, RunProposal},
};
use tacit_protocol::*;

/// The ledger's pallet.
pub const LEDGER: &str = "ConfidentialBalances";

/// A call as the runtime's metadata names it, with its arguments encoded. Its indices come from that
/// metadata when it is signed. Journals store this form, which outlives a change of indices.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct RawCall {
    pallet: String,
    name: String,
    arguments: Vec<u8>,
}

impl RawCall {
    /// Any call. The `arguments` must encode as the runtime's own types do.
    pub fn named(pallet: &str, name: &str, arguments: impl Encode) -> Self {
        Self::wrapping(pallet, name, arguments.encode())
    }

    /// The same, where the `arguments` are encoded already.
    pub fn wrapping(pallet: &str, name: &str, arguments: Vec<u8>) -> Self {
        Self { pallet: pallet.into(), name: name.into(), arguments }
    }

    /// Its pallet, its name and its encoded arguments.
    pub fn parts(&self) -> (&str, &str, &[u8]) {
        (&self.pallet, &self.name, &self.arguments)
    }
}

/// A call with its indices, as the argument of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallData(pub Vec<u8>);

impl Encode for CallData {
    fn encode_to<T: Output + ?Sized>(&self, output: &mut T) {
        output.write(&self.0);
    }
}

impl Decode for CallData {
    fn decode<I: Input>(_: &mut I) -> Result<Self, codec::Error> {
        Err("only the runtime knows where a call ends".into())
    }
}

/// The one form of the SDK's `MultiAddress` that the runtime takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Lookup {
    /// An account, by its address.
    Id(Address),
}

/// Declares an enum of calls, each with its pallet, its name and its arguments, and the conversions to and
/// from [`RawCall`].
#[macro_export]
macro_rules! typed_calls {
    ($(#[$meta:meta])* $enum:ident {
        $($(#[$doc:meta])* $variant:ident = $pallet:literal $name:literal { $($field:ident: $type:ty),* })*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the pallets document the calls")]
        #[allow(clippy::large_enum_variant, reason = "few exist at a time")]
        pub enum $enum {
            $($(#[$doc])* $variant { $($field: $type),* },)*
            /// Any other call.
            Other($crate::RawCall),
        }

        impl From<$enum> for $crate::RawCall {
            fn from(call: $enum) -> Self {
                match call {
                    $($enum::$variant { $($field),* } => Self::named($pallet, $name, ($($field,)*)),)*
                    $enum::Other(call) => call,
                }
            }
        }

        impl From<$crate::RawCall> for $enum {
            fn from(call: $crate::RawCall) -> Self {
                let known = match call.parts() {
                    $(($pallet, $name, mut arguments) => codec::DecodeAll::decode_all(&mut arguments)
                        .ok()
                        .map(|($($field,)*)| Self::$variant { $($field),* }),)*
                    _ => None,
                };
                known.unwrap_or(Self::Other(call))
            }
        }
    };
}

typed_calls! {
    /// A call of a wallet, an executor or a member's officer.
    Call {
        CreateAsset = "ConfidentialBalances" "create_asset" { terms: AssetTerms<Address> }
        Register = "ConfidentialBalances" "register" { keys: Registration, proof: Proof }
        RegisterJoint = "ConfidentialBalances" "register_joint" { keys: Registration, proof: Proof, signers: Signers<Address> }
        Rekey = "ConfidentialBalances" "rekey" { keys: Registration, proof: Proof }
        Issue = "ConfidentialBalances" "issue" { id: PaymentId, asset: AssetId, payee: Address, amount: Amount }
        Deposit = "ConfidentialBalances" "deposit" { id: PaymentId, asset: AssetId, amount: Amount }
        Transfer = "ConfidentialBalances" "transfer" { transfer: Transfer<Address>, proof: Proof }
        TransferBundle = "ConfidentialBalances" "transfer_bundle" { bundle: Bundle<Address>, proof: Proof }
        Swap = "ConfidentialBalances" "swap" { offer: Offer<Address>, transfer: Transfer<Address>, proof: Proof }
        Withdraw = "ConfidentialBalances" "withdraw" { withdrawal: Withdrawal, proof: Proof }
        Burn = "ConfidentialBalances" "burn" { withdrawal: Withdrawal, proof: Proof }
        Seal = "ConfidentialBalances" "seal" { asset: AssetId, page: u32 }
        Refresh = "ConfidentialBalances" "refresh" { refresh: Refresh, proof: Proof }
        Settle = "ConfidentialBalances" "settle" { settlement: Settlement }
        SettleByDigest = "ConfidentialBalances" "settle_by_digest" { batch: BatchId, votes: Votes }
        SetAuditor = "ConfidentialBalances" "set_auditor" { asset: AssetId, auditor: Address }
        HandOver = "ConfidentialBalances" "hand_over" { asset: AssetId, tenure: Epoch, handover: Handover<Address> }
        SetFreeze = "ConfidentialBalances" "set_freeze" { asset: AssetId, account: Address, freeze: Freeze }
        SetApprovalRequired = "ConfidentialBalances" "set_approval_required" { asset: AssetId, on: bool }
        SetHoldersApproved = "ConfidentialBalances" "set_holders_approved" { asset: AssetId, accounts: Holders<Address>, on: bool }
        OrderTransfer = "ConfidentialBalances" "order_transfer" { asset: AssetId, owner: Address, order: ForcedOrder<Address> }
        CancelOrder = "ConfidentialBalances" "cancel_order" { asset: AssetId, owner: Address }
        ForceSeal = "ConfidentialBalances" "force_seal" { owner: Address, asset: AssetId, page: u32 }
        ForceRefresh = "ConfidentialBalances" "force_refresh" { owner: Address, refresh: Refresh, proof: Proof }
        ForceTransfer = "ConfidentialBalances" "force_transfer" { owner: Address, transfer: Transfer<Address>, proof: Proof }
        ForceDeposit = "ConfidentialBalances" "force_deposit" { owner: Address, asset: AssetId }
        CreateCircle = "ConfidentialBalances" "create_circle" { terms: CircleTerms<Address> }
        JoinCircle = "ConfidentialBalances" "join_circle" { circle: CircleId }
        LeaveCircle = "ConfidentialBalances" "leave_circle" { circle: CircleId }
        OpenCycle = "ConfidentialBalances" "open_cycle" { circle: CircleId, participants: PerMember<Address>, blocks: BlockNumber }
        PostRow = "ConfidentialBalances" "post_row" { row: Row<Address>, proof: Proof }
        ConfirmPosition = "ConfidentialBalances" "confirm_position" { confirmation: Confirmation, proof: Proof }
        EndCycle = "ConfidentialBalances" "end_cycle" { cycle: CycleId }

        PrepareList = "ConfidentialBalances" "prepare_list" { account: Address, terms: ListTerms<Address> }
        AppendToList = "ConfidentialBalances" "append_to_list" { account: Address, list: ListId, number: u32, part: ListPart }
        ApproveList = "ConfidentialBalances" "approve_list" { account: Address, list: ListId, terms: Hash }
        RejectList = "ConfidentialBalances" "reject_list" { account: Address, list: ListId }
        StrikeLines = "ConfidentialBalances" "strike_lines" { account: Address, list: ListId, lines: LineSet }
        SendListed = "ConfidentialBalances" "send_listed" { account: Address, list: ListId, leaves: LeafProof, call: ListedCall<Address> }
        RecordDissent = "Executors" "record_dissent" { inputs: Hash, vote: Vote }
        RetireProgram = "Programs" "retire" { name: Name }
        RegisterProgram = "Programs" "register" { name: Name, program: Program }
        SubmitRun = "Programs" "submit" { request: Request }
        SettleRun = "Programs" "settle" { settlement: RunSettlement }
        Announce = "Programs" "announce" { executor: [u8; 32], endpoint: Endpoint }
        RegisterJointProgram = "Programs" "register_joint" { name: Name, program: JointProgram }
        ProposeRun = "Programs" "propose" { proposal: RunProposal<Address> }
        PostMessage = "Programs" "post" { run: RunId, post: Post }
        ObjectToRun = "Programs" "object" { run: RunId, objection: Objection }

        Sponsor = "Members" "sponsor" { account: Address }
        Adopt = "Members" "adopt" { account: Address, consent: Consent<Address> }
        SetSuspended = "Members" "set_suspended" { account: Address, on: bool }
        Propose = "Governance" "propose" { call: CallData }
        Vote = "Governance" "vote" { motion: MotionId, approve: bool }
        WithdrawMotion = "Governance" "withdraw" { motion: MotionId }

        AddDelegate = "Proxy" "add_proxy" { delegate: Lookup, mandate: Mandate, delay: BlockNumber }
        RemoveDelegate = "Proxy" "remove_proxy" { delegate: Lookup, mandate: Mandate, delay: BlockNumber }
        AsDelegate = "Proxy" "proxy" { account: Lookup, mandate: Option<Mandate>, call: CallData }
        Approve = "Multisig" "as_multi" { threshold: u16, others: Vec<Address>, opened: Option<Place>, call: CallData, weight: (Compact<u64>, Compact<u64>) }
        CancelApprovals = "Multisig" "cancel_as_multi" { threshold: u16, others: Vec<Address>, opened: Place, hash: Hash }

        Remark = "System" "remark" { text: Vec<u8> }
        SetCode = "System" "set_code" { code: Vec<u8> }
        ApplyUpgrade = "System" "apply_authorized_upgrade" { code: Vec<u8> }
        Sudo = "Sudo" "sudo" { call: CallData }
    }
}

#[cfg(test)]
#[test]
fn a_call_has_the_raw_form_that_journals_hold() {
    let call = Call::Seal { asset: 1, page: 2 };
    let stored = (LEDGER, "seal", vec![1u8, 0, 0, 0, 2, 0, 0, 0]).encode();
    assert_eq!(RawCall::from(call.clone()).encode(), stored);
    assert_eq!(Call::from(RawCall::decode(&mut &stored[..]).unwrap()), call);
}
