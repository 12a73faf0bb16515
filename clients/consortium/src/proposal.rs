//! The calls that motions make.

use tacit_circuits::keys::VerifyingKey;
use tacit_programs::Name;
use tacit_protocol::*;
use tacit_wallet::Address;

tacit_client::typed_calls! {
    /// What a motion would do.
    Proposal {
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
        /// Gives an account a sponsor, with no consent from its owner.
        Reassign = "Members" "reassign" { account: Address, name: MemberName }
        /// Retires a program.
        Retire = "Programs" "retire" { name: Name }
    }
}

#[cfg(test)]
#[test]
fn a_call_reads_as_a_known_proposal_only_if_all_of_it_does() {
    use tacit_client::RawCall;
    let pause = Proposal::Pause { on: true };
    assert_eq!(Proposal::from(RawCall::from(pause.clone())), pause);
    for call in [
        RawCall::named("Members", "set_paused", (true, 0)),
        RawCall::named("System", "set_paused", true),
    ] {
        assert_eq!(Proposal::from(call.clone()), Proposal::Other(call));
    }
}
