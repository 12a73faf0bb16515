//! Ciphertexts, and the operations that need no key.

use super::{Context, Error, Kind, Packed, encoding::widened, rns::Rns, row::Row};
use std::borrow::Cow;

/// A vector of reals, ready to compute on. One that comes from plaintexts alone has a single part
/// and hides nothing, and a product with it needs no key.
#[derive(Clone)]
pub struct Ciphertext {
    pub(super) context: Context,
    /// As values. It decrypts to the first, plus the second times the secret.
    pub(super) parts: Vec<Rns>,
}

impl Context {
    /// Encodes `values` in the first slots, and zero in the rest, without encrypting them.
    pub fn encode(&self, values: &[f64]) -> Result<Packed, Error> {
        Ok(Packed::new(self, Kind::Plaintext, Vec::new(), &[self.embed(&widened(values))?]))
    }
}

fn finite(integer: f64) -> Result<f64, Error> {
    integer.is_finite().then_some(integer).ok_or(Error::OutOfRange)
}

impl TryFrom<&Packed> for Ciphertext {
    type Error = Error;

    fn try_from(packed: &Packed) -> Result<Self, Error> {
        match packed.kind() {
            Kind::Plaintext | Kind::Ciphertext | Kind::SeededCiphertext => {
                Ok(Self { context: packed.context.clone(), parts: packed.polys() })
            }
            other => Err(Error::WrongKind(other)),
        }
    }
}

impl Ciphertext {
    /// The form in which it travels.
    pub fn pack(&self) -> Packed {
        let kind = if self.parts.len() == 1 { Kind::Plaintext } else { Kind::Ciphertext };
        let polys = Vec::from_iter(self.parts.iter().map(Rns::coefficients));
        Packed::new(&self.context, kind, Vec::new(), &polys)
    }

    /// How many more multiplications in a row it allows.
    pub fn level(&self) -> usize {
        self.parts[0].0.len() - 1
    }

    pub(super) fn with(&self, parts: impl IntoIterator<Item = Rns>) -> Self {
        Self { context: self.context.clone(), parts: parts.into_iter().collect() }
    }

    /// This ciphertext and `other`, at the lower of their levels.
    pub(super) fn at_common_level<'a>(
        &'a self,
        other: &'a Self,
    ) -> Result<[Cow<'a, Self>; 2], Error> {
        self.context.check_same(&other.context)?;
        let level = self.level().min(other.level());
        let lower = |value: &'a Self| match value.level() == level {
            true => Ok(Cow::Borrowed(value)),
            false => value.multiply_to_level(1.0, level).map(Cow::Owned),
        };
        Ok([lower(self)?, lower(other)?])
    }

    fn add_multiple(&self, other: &Self, factor: f64) -> Result<Self, Error> {
        let [sum, other] = self.at_common_level(other)?;
        let mut sum = sum.into_owned();
        if sum.parts.len() < other.parts.len() {
            sum.parts.push(sum.parts[0].map(|row| Row::zero(&row.prime)));
        }
        sum.parts
            .iter_mut()
            .zip(&other.parts)
            .for_each(|(sum, part)| sum.add_multiple(part, factor));
        Ok(sum)
    }

    /// The sum, slot by slot.
    pub fn add(&self, other: &Self) -> Result<Self, Error> {
        self.add_multiple(other, 1.0)
    }

    /// The difference, slot by slot.
    pub fn sub(&self, other: &Self) -> Result<Self, Error> {
        self.add_multiple(other, -1.0)
    }

    /// Adds `constant` to every slot.
    pub fn add_constant(&self, constant: f64) -> Result<Self, Error> {
        let mut sum = self.clone();
        sum.parts[0].multiply_add(1.0, finite(self.context.constant(constant, self.level()))?);
        Ok(sum)
    }

    /// Multiplies every slot by the integer nearest to `factor`. It takes no level.
    pub fn multiply_integer(&self, factor: f64) -> Result<Self, Error> {
        let (mut product, factor) = (self.clone(), finite(factor.round())?);
        product.parts.iter_mut().for_each(|part| part.multiply_add(factor, 0.0));
        Ok(product)
    }

    /// Multiplies every slot by `constant`. It takes a level.
    pub fn multiply_constant(&self, constant: f64) -> Result<Self, Error> {
        self.multiply_to_level(constant, self.level().checked_sub(1).ok_or(Error::TooDeep)?)
    }

    /// The same, with the product at any lower `level`.
    pub fn multiply_to_level(&self, constant: f64, level: usize) -> Result<Self, Error> {
        if level >= self.level() {
            return Err(Error::TooDeep);
        }
        let factor = finite(self.context.multiplier(constant, self.level(), level))?;
        Ok(self.with(self.parts.iter().map(|part| {
            let mut part = Rns(part.0[..level + 2].into());
            part.multiply_add(factor, 0.0);
            part.divided_by_last(1)
        })))
    }
}
