//! Range checks, and the hash that fixes their bits.

use super::{Builder, Clause, Domain, Wire, poseidon};
use crate::Blinder;
use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, Field, PrimeField};

/// This many bits always fit one field element.
const PACKED_BITS: usize = Fr::MODULUS_BIT_SIZE as usize - 1;

/// Allocates small integers as bits, and remembers the bits.
///
/// A value out of range is allocated all the same, with its excess in a digit that is no bit. That
/// is the best that a cheat can do, so tests find the range clause broken and no other.
pub struct Bits<W>(Vec<W>);

impl<W: Wire> Bits<W> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn bit(&mut self, cs: &mut impl Builder<Wire = W>, name: &'static str, value: i128) {
        let bit = cs.witness(match value {
            0 => Fr::ZERO,
            1 => Fr::ONE,
            excess => excess.into(),
        });
        cs.enforce(Clause::Range(name), &bit, &bit, &bit);
        self.0.push(bit);
    }

    /// A value in `[0, 2^width)`.
    pub fn unsigned(
        &mut self,
        cs: &mut impl Builder<Wire = W>,
        name: &'static str,
        value: i128,
        width: u32,
    ) -> W {
        let start = self.0.len();
        (0..width - 1).for_each(|position| self.bit(cs, name, (value >> position) & 1));
        self.bit(cs, name, value >> (width - 1));
        W::from_digits(&self.0[start..], Fr::ONE.double())
    }

    /// A value in `[-2^(width-1), 2^(width-1))`.
    pub fn signed(
        &mut self,
        cs: &mut impl Builder<Wire = W>,
        name: &'static str,
        value: i64,
        width: u32,
    ) -> W {
        let offset = 1 << (width - 1);
        self.unsigned(cs, name, i128::from(value) + offset, width) - &Fr::from(offset).into()
    }

    /// Values in {-1, 0, 1}, each the difference of two bits.
    pub fn ternary(
        &mut self,
        cs: &mut impl Builder<Wire = W>,
        name: &'static str,
        values: &[i64],
    ) -> Vec<W> {
        let mut part = |value: i64| self.unsigned(cs, name, value.max(0).into(), 1);
        values.iter().map(|&value| part(value) - &part(-value)).collect()
    }

    /// A hiding commitment to every bit so far.
    pub fn hash(self, cs: &mut impl Builder<Wire = W>, domain: Domain, blinder: &Blinder) -> W {
        let pack = |bits| W::from_digits(bits, Fr::ONE.double());
        let packed: Vec<W> = self.0.chunks(PACKED_BITS).map(pack).collect();
        poseidon::hash(cs, domain, blinder, &packed)
    }
}
