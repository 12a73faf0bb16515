//! The APIs that only this runtime has.

use crate::{common::apis::*, *};
use pallet_zk_verifier::api::{Claim, Verdicts};
use sp_consensus_grandpa as grandpa;

pub const VERSIONS: sp_version::ApisVec = RUNTIME_API_VERSIONS;

runtime_apis! {
    impl pallet_zk_verifier::api::VerifierApi<Block> for Runtime {
        fn cross_check(claims: Vec<Claim>) -> Option<Verdicts> {
            ZkVerifier::cross_check(&claims)
        }
    }

    // Nothing is staked, so the chain takes no reports of equivocation. Nodes log it.
    impl grandpa::GrandpaApi<Block> for Runtime {
        fn grandpa_authorities() -> grandpa::AuthorityList {
            Grandpa::grandpa_authorities()
        }

        fn current_set_id() -> grandpa::SetId {
            Grandpa::current_set_id()
        }

        fn submit_report_equivocation_unsigned_extrinsic(
            _: grandpa::EquivocationProof<H256, BlockNumber>,
            _: grandpa::OpaqueKeyOwnershipProof,
        ) -> Option<()> {
            None
        }

        fn generate_key_ownership_proof(
            _: grandpa::SetId,
            _: grandpa::AuthorityId,
        ) -> Option<grandpa::OpaqueKeyOwnershipProof> {
            None
        }
    }
}
