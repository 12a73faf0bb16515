//! The APIs that only this runtime has.

use crate::{common::apis::*, *};
use pallet_zk_verifier::api::{Screened, Verdicts};
use sp_consensus_grandpa as grandpa;

pub const VERSIONS: sp_version::ApisVec = RUNTIME_API_VERSIONS;

runtime_apis! {
    impl pallet_zk_verifier::api::VerifierApi<Block> for Runtime {
        fn cross_check(claims: Vec<Claim>) -> Option<Verdicts> {
            ZkVerifier::cross_check(&claims)
        }
    }

    impl pallet_zk_verifier::api::ScreeningApi<Block> for Runtime {
        fn screen(source: TransactionSource, extrinsic: Extrinsic, at: H256) -> Screened {
            let culprit = client(&extrinsic).and_then(|client| {
                let member = pallet_members::Sponsorships::<Runtime>::get(&client)?.member;
                Some((client.into(), member))
            });
            let (validity, claims) = ZkVerifier::deferring(|| validate(source, extrinsic, at));
            Screened { validity, claims, culprit }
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
