//! The APIs that only this runtime has.

use crate::{common::apis::*, *};
use pallet_zk_verifier::api::{Screened, Verdicts};
use sp_consensus_grandpa as grandpa;

pub const VERSIONS: sp_version::ApisVec = RUNTIME_API_VERSIONS;

fn replay_block(block: LazyBlock) {
    Executive::execute_block(block);
}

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

    impl pallet_validators::api::ValidatorsApi<Block> for Runtime {
        fn equivocators() -> Vec<Equivocator> {
            pallet_validators::Equivocators::<Runtime>::get().into()
        }
    }

    impl grandpa::GrandpaApi<Block> for Runtime {
        fn grandpa_authorities() -> grandpa::AuthorityList {
            Grandpa::grandpa_authorities()
        }

        fn current_set_id() -> grandpa::SetId {
            Grandpa::current_set_id()
        }

        fn submit_report_equivocation_unsigned_extrinsic(
            proof: grandpa::EquivocationProof<H256, BlockNumber>,
            _: grandpa::OpaqueKeyOwnershipProof,
        ) -> Option<()> {
            // This hands it to the node, which keeps it for the next block that it authors.
            let evidence = codec::Encode::encode(&pallet_validators::Evidence::Votes(proof));
            sp_io::offchain::submit_transaction(codec::Encode::encode(&evidence)).ok()
        }

        fn generate_key_ownership_proof(
            _: grandpa::SetId,
            _: grandpa::AuthorityId,
        ) -> Option<grandpa::OpaqueKeyOwnershipProof> {
            // The chain knows its validators' keys without a proof.
            Some(grandpa::OpaqueKeyOwnershipProof::new(Vec::new()))
        }
    }
}
