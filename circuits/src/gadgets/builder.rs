//! The interface that circuits are written against.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field};
use core::{
    iter::Sum,
    ops::{Add, Mul, Sub},
};

/// The part of a statement that a constraint enforces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clause {
    /// An intermediate value follows from earlier ones.
    Arithmetic,
    /// The named witness value is in its range.
    Range(&'static str),
    /// The ring witness is the one that was hashed before the challenge.
    WitnessHash,
    /// `b = -a*s + e`.
    PublicKey,
    /// A `key_id` commits to the secret in use.
    KeyId,
    /// `c1 = a*u + e1`.
    SharedPart,
    /// This reader's `c0` holds the amount.
    ReaderPart(usize),
    /// Every `c0` of a bundle holds its amount.
    BundleParts,
    /// A bundle's total is the sum of its amounts.
    Total,
    /// A cell decrypts to the claimed digits.
    Decryption,
    /// The fresh ciphertext holds the sum of the old cells.
    Sum,
    /// The old allowance opens to the claimed value.
    OldAllowance,
    /// The new allowance holds what is left.
    NewAllowance,
    /// The amount commitment holds the amount.
    AmountCommitment,
    /// An exact disclosure leaves nothing over.
    Exact,
}

/// A linear combination of a circuit's variables.
pub trait Wire:
    Clone
    + From<Fr>
    + Sum
    + Mul<Fr, Output = Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
{
    /// Its value under the current witness.
    fn value(&self) -> Fr;

    /// `sum(wires[i] * base^i)`.
    fn from_digits(wires: &[Self], base: Fr) -> Self {
        let powers = core::iter::successors(Some(Fr::ONE), |&power| Some(power * base));
        wires.iter().zip(powers).map(|(wire, power)| wire.clone() * power).sum()
    }
}

/// Receives a circuit's variables and rank-1 constraints.
pub trait Builder {
    /// Its linear combinations.
    type Wire: Wire;

    /// Allocates the next public input.
    fn input(&mut self, value: Fr) -> Self::Wire;

    /// Allocates an unconstrained secret.
    fn witness(&mut self, value: Fr) -> Self::Wire;

    /// Requires `a * b = c`. Variables in `b` cost the prover a product in G2, so the side with
    /// fewer full-size values goes there.
    fn enforce(&mut self, clause: Clause, a: &Self::Wire, b: &Self::Wire, c: &Self::Wire);

    /// Requires `left = right`. A variable that is only in `c` costs the prover least.
    fn equal(&mut self, clause: Clause, left: &Self::Wire, right: &Self::Wire) {
        let zero = Fr::ZERO.into();
        self.enforce(clause, &zero, &zero, &(left.clone() - right));
    }

    /// `a * b + addend`, in one constraint.
    fn multiply_add(&mut self, a: &Self::Wire, b: &Self::Wire, addend: &Self::Wire) -> Self::Wire {
        let result = self.witness(a.value() * b.value() + addend.value());
        self.enforce(Clause::Arithmetic, a, b, &(result.clone() - addend));
        result
    }

    /// `a * b`.
    fn multiply(&mut self, a: &Self::Wire, b: &Self::Wire) -> Self::Wire {
        self.multiply_add(a, b, &Fr::ZERO.into())
    }
}
