//! Signing any call of the runtime, governance's too.

use crate::Extrinsic;
use codec::Encode;
use frame_system::{
    CheckGenesis, CheckNonZeroSender, CheckNonce, CheckSpecVersion, CheckTxVersion, CheckWeight,
};
use sp_core::{H256, Pair as _, sr25519::Pair};
use sp_runtime::{
    MultiAddress,
    generic::{Era, SignedPayload},
};
use sp_version::RuntimeVersion;
use tacit_protocol::Hash;
use tacit_runtime::{Checks, Nonce, RuntimeCall};

/// What a signature is bound to.
pub struct Signing {
    pub genesis: Hash,
    pub version: RuntimeVersion,
}

impl Signing {
    pub fn sign(&self, signer: &Pair, nonce: Nonce, call: impl Into<RuntimeCall>) -> Extrinsic {
        let checks: Checks = (
            CheckNonZeroSender::new(),
            CheckSpecVersion::new(),
            CheckTxVersion::new(),
            CheckGenesis::new(),
            tacit_runtime::CheckMortality(Era::Immortal),
            Default::default(),
            Default::default(),
            Default::default(),
            CheckNonce::from(nonce),
            CheckWeight::new(),
            Default::default(),
        );
        let (RuntimeVersion { spec_version, transaction_version, .. }, genesis) =
            (&self.version, H256(self.genesis));
        let implied =
            ((), *spec_version, *transaction_version, genesis, genesis, (), (), (), (), (), ());
        let payload = SignedPayload::from_raw(call.into(), checks, implied);
        let signature = payload.using_encoded(|bytes| signer.sign(bytes));
        let (call, checks, _) = payload.deconstruct();
        Extrinsic::new_signed(
            call,
            MultiAddress::Id(signer.public().into()),
            signature.into(),
            checks,
        )
    }
}
