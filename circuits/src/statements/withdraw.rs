//! The allowance falls by a public amount, and is not negative.

use super::{Statement, Transcript};
use crate::field::element;
use ark_bn254::Fr;
use codec::Encode;
use tacit_protocol::{Hash, StatementKind, Withdrawal};

/// `owner`'s allowance covers its withdrawal.
#[derive(Clone, Encode)]
pub struct Withdraw<A> {
    /// The chain.
    pub genesis: Hash,
    /// Who withdraws.
    pub owner: A,
    /// The call's argument.
    pub withdrawal: Withdrawal,
}

impl<A> Withdraw<A> {
    fn inputs(&self, transcript: &Transcript) -> [Fr; 4] {
        let Withdrawal { step, amount, .. } = &self.withdrawal;
        [transcript.gamma, element(&step.before), element(&step.after), Fr::from(*amount)]
    }
}

impl<A: Encode> Statement for Withdraw<A> {
    const KIND: StatementKind = StatementKind::Withdraw;

    fn scalars(&self, transcript: &Transcript) -> impl IntoIterator<Item = Fr> {
        self.inputs(transcript)
    }
}

#[cfg(feature = "std")]
pub use circuit::Witness;

#[cfg(feature = "std")]
mod circuit {
    use super::*;
    use crate::{Blinder, Opening, Provable, gadgets::*};
    use tacit_protocol::Amount;

    /// What opens an allowance before and after a debit.
    #[derive(Clone)]
    pub struct Witness {
        /// Opens the old allowance.
        pub before: Opening,
        /// Blinds the new one.
        pub after: Blinder,
    }

    impl Witness {
        /// Requires `after` to hold `before` less `amount`, a wire known to fit 64 bits.
        pub(crate) fn enforce_fall<B: Builder>(
            &self,
            cs: &mut B,
            [before, after]: [&B::Wire; 2],
            amount: &B::Wire,
            amount_value: Amount,
        ) {
            let left = i128::from(self.before.value) - i128::from(amount_value);
            let left = Bits::new().unsigned(cs, "remainder", left, Amount::BITS);
            let (held, domain) = (left.clone() + amount, Domain::Allowance);
            poseidon::open(cs, Clause::OldAllowance, domain, before, held, &self.before.blinder);
            poseidon::open(cs, Clause::NewAllowance, domain, after, left, &self.after);
        }
    }

    impl<A: Encode> Provable for Withdraw<A> {
        type Witness = Witness;

        fn synthesize<B: Builder>(
            &self,
            cs: &mut B,
            witness: &Witness,
            _: &Blinder,
            transcript: &Transcript,
        ) {
            // The reduction to a QAP gives every input a row, which binds the unused context.
            let [_context, before, after, amount] = self.inputs(transcript).map(|v| cs.input(v));
            witness.enforce_fall(cs, [&before, &after], &amount, self.withdrawal.amount);
        }
    }
}
