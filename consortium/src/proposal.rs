//! The calls that motions make.

use codec::DecodeAll;
use tacit_circuits::keys::VerifyingKey;
use tacit_client::Call;
use tacit_protocol::*;
use tacit_wallet::Address;

/// Lists each proposal once, with its pallet, its call and that call's arguments.
macro_rules! proposals {
    ($($(#[$doc:meta])* $variant:ident = $pallet:literal $name:literal { $($field:ident: $type:ty),* })*) => {
        /// What a motion would do.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the pallets document the fields")]
        pub enum Proposal {
            $($(#[$doc])* $variant { $($field: $type),* },)*
            /// Any other call, which another tool proposed.
            Other(Call),
        }

        impl From<Proposal> for Call {
            fn from(proposal: Proposal) -> Self {
                match proposal {
                    $(Proposal::$variant { $($field),* } => Self::named($pallet, $name, ($($field,)*)),)*
                    Proposal::Other(call) => call,
                }
            }
        }

        impl From<Call> for Proposal {
            fn from(call: Call) -> Self {
                let known = match call.parts() {
                    $(($pallet, $name, mut arguments) => DecodeAll::decode_all(&mut arguments)
                        .ok()
                        .map(|($($field,)*)| Self::$variant { $($field),* }),)*
                    _ => None,
                };
                known.unwrap_or(Self::Other(call))
            }
        }
    };
}

proposals! {
    /// Admits a member.
    Admit = "Members" "admit" { member: Member<Address> }
    /// Replaces one part of a member.
    Amend = "Members" "amend" { name: MemberName, amendment: Amendment<Address> }
    /// Removes a member.
    Remove = "Members" "remove" { name: MemberName }
    /// Pauses the network, or resumes it.
    Pause = "Members" "set_paused" { on: bool }
    /// Creates an asset.
    Asset = "ConfidentialBalances" "create_asset" { terms: AssetTerms<Address> }
    /// Replaces an asset's issuer.
    Issuer = "ConfidentialBalances" "set_issuer" { asset: AssetId, issuer: Address }
    /// Replaces an asset's auditor.
    Auditor = "ConfidentialBalances" "set_auditor" { asset: AssetId, auditor: Address }
    /// Turns the recheck on or off.
    Recheck = "ConfidentialBalances" "set_recheck" { on: bool }
    /// Replaces a verifying key.
    Key = "ZkVerifier" "set_key" { key: Box<VerifyingKey>, overlap: BlockNumber }
    /// Authorizes the runtime with this hash.
    Upgrade = "System" "authorize_upgrade" { code: Hash }
}

#[cfg(test)]
#[test]
fn a_call_reads_as_a_known_proposal_only_if_all_of_it_does() {
    let pause = Proposal::Pause { on: true };
    assert_eq!(Proposal::from(Call::from(pause.clone())), pause);
    for call in
        [Call::named("Members", "set_paused", (true, 0)), Call::named("System", "set_paused", true)]
    {
        assert_eq!(Proposal::from(call.clone()), Proposal::Other(call));
    }
}
