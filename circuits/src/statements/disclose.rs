//! An allowance is exactly, or at least, a stated value, for one verifier's challenge.

use super::{Statement, Transcript};
use crate::field::element;
use ark_bn254::Fr;
use codec::Encode;
use tacit_protocol::{Amount, AssetId, Hash, Scalar, StatementKind};

/// `owner` could spend `bound`. The witness is the allowance's opening.
#[derive(Clone, Encode)]
pub struct Disclose<A> {
    /// The chain.
    pub genesis: Hash,
    /// Whose allowance.
    pub owner: A,
    /// In which asset.
    pub asset: AssetId,
    /// The holding's `seq`.
    pub seq: u64,
    /// The allowance.
    pub allowance: Scalar,
    /// The stated value.
    pub bound: Amount,
    /// Whether the allowance is `bound` and no more.
    pub exact: bool,
    /// The verifier's choice, so that the proof answers no other request.
    pub challenge: Hash,
}

impl<A> Disclose<A> {
    fn inputs(&self, transcript: &Transcript) -> [Fr; 4] {
        [transcript.gamma, element(&self.allowance), self.bound.into(), self.exact.into()]
    }
}

impl<A: Encode> Statement for Disclose<A> {
    const KIND: StatementKind = StatementKind::Disclose;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.inputs(transcript)
    }
}

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Opening, Provable, gadgets::*};
    use ark_ff::AdditiveGroup;

    impl<A: Encode> Provable for Disclose<A> {
        type Witness = Opening;

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            Opening { value, blinder }: &Opening,
            _: &Blinder,
            transcript: &Transcript,
        ) {
            let [_context, allowance, bound, exact] = self.inputs(transcript).map(|v| cs.input(v));
            let surplus = i128::from(*value) - i128::from(self.bound);
            let surplus = Bits::new().unsigned(cs, "surplus", surplus, Amount::BITS);
            cs.enforce(Clause::Exact, &surplus, &exact, &Fr::ZERO.into());
            let held = surplus + &bound;
            poseidon::open(cs, Clause::OldAllowance, Domain::Allowance, &allowance, held, blinder);
        }
    }
}
