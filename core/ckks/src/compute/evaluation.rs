//! The operations that switch keys: products of ciphertexts, and rotations.

use super::{Ciphertext, Context, Error, Kind, Packed, rns::Rns, row::Row};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// What an executor needs to multiply and rotate one key's ciphertexts. They decrypt nothing.
pub struct EvaluationKeys {
    context: Context,
    /// Two polynomials for each digit.
    keys: BTreeMap<Kind, Vec<Rns>>,
}

impl EvaluationKeys {
    /// No keys yet.
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), keys: BTreeMap::new() }
    }

    /// Adds a relinearisation or rotation key.
    pub fn insert(&mut self, key: &Packed) -> Result<(), Error> {
        self.context.check_same(&key.context)?;
        let kind @ (Kind::Relinearisation | Kind::Rotation(_)) = key.kind().used_as() else {
            return Err(Error::WrongKind(key.kind()));
        };
        self.keys.insert(kind, key.polys());
        Ok(())
    }

    /// The special prime times a ciphertext under the secret, of `poly` times the secret that the key
    /// `kind` hides, plus `rest`. A polynomial's digits are its rows; dividing by the special prime
    /// afterwards shrinks their noise.
    fn switch(
        &self,
        kind: Kind,
        poly: &Rns,
        rest: impl Fn(&Row) -> [Row; 2] + Sync,
    ) -> Result<[Rns; 2], Error> {
        let key = self.keys.get(&kind).filter(|key| key.len() >= 2 * poly.0.len());
        let samples = key.ok_or(Error::MissingKey(kind))?.as_chunks::<2>().0;
        let (digits, special) = (poly.coefficients(), self.context.special());
        let primes = self.context.extended(poly.0.len() - 1);
        let rows = primes.par_iter().enumerate().map(|(target, prime)| {
            let mut sums = poly.0.get(target).map_or_else(
                || [prime; 2].map(Row::zero),
                |row| {
                    let mut sums = rest(row);
                    sums.iter_mut().for_each(|sum| sum.multiply_add(special.value as f64, 0.0));
                    sums
                },
            );
            let mut scratch = Row::zero(prime);
            for (at, (digit, sample)) in digits.0.iter().zip(samples).enumerate() {
                let keys = sample.each_ref().map(|key| key.row(prime));
                if at == target {
                    sums.iter_mut()
                        .zip(keys)
                        .for_each(|(sum, key)| sum.add_product(&poly.0[at], key));
                } else {
                    Row::add_digit(&mut sums, digit, keys, &mut scratch);
                }
            }
            <(Row, Row)>::from(sums)
        });
        Ok(<[Vec<Row>; 2]>::from(rows.unzip::<_, _, Vec<_>, Vec<_>>()).map(Rns))
    }

    /// The product, slot by slot, relinearised and rescaled. It takes a level.
    pub fn multiply(&self, left: &Ciphertext, right: &Ciphertext) -> Result<Ciphertext, Error> {
        self.context.check_same(&left.context)?;
        let [left, right] = left.at_common_level(right)?;
        if left.level() == 0 {
            return Err(Error::TooDeep);
        }
        let product = |a: &Rns, b: &Rns| a.map(|row| Rns::products(&row.prime, &[[a, b]]));
        Ok(match (&left.parts[..], &right.parts[..]) {
            ([plain], parts) | (parts, [plain]) => {
                left.with(parts.iter().map(|part| product(part, plain).divided_by_last(1)))
            }
            (a, b) => {
                let linear = |Row { prime, .. }: &Row| {
                    let cross = Rns::products(prime, &[[&a[0], &b[1]], [&a[1], &b[0]]]);
                    [Rns::products(prime, &[[&a[0], &b[0]]]), cross]
                };
                let parts = self.switch(Kind::Relinearisation, &product(&a[1], &b[1]), linear)?;
                left.with(parts.par_iter().map(|part| part.divided_by_last(2)).collect::<Vec<_>>())
            }
        })
    }

    /// Moves each slot `steps` places toward the first, and the first ones round to the end.
    pub fn rotate(&self, ciphertext: &Ciphertext, steps: usize) -> Result<Ciphertext, Error> {
        self.context.check_same(&ciphertext.context)?;
        let steps = steps % self.context.slots();
        let sources = self.context.rotation(steps);
        let rotated = ciphertext.with(ciphertext.parts.iter().map(|part| part.permuted(&sources)));
        let ([body, mask], 1..) = (&rotated.parts[..], steps) else { return Ok(rotated) };
        let rest = |Row { prime, .. }: &Row| [body.row(prime).clone(), Row::zero(prime)];
        let parts = self.switch(Kind::Rotation(steps as u16), mask, rest)?;
        Ok(rotated.with(parts.map(|part| part.divided_by_last(1))))
    }

    /// The sum of all slots, in every slot. It needs keys for [`Context::rotations_for_sums`].
    pub fn sum_slots(&self, ciphertext: &Ciphertext) -> Result<Ciphertext, Error> {
        let double = |sum: Ciphertext, steps| sum.add(&self.rotate(&sum, steps)?);
        self.context.rotations_for_sums().try_fold(ciphertext.clone(), double)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::{SecretKey, vectors::Vectors};
    use rand::SeedableRng;

    #[test]
    fn every_vector_width_gives_the_same_bytes() {
        for degree in [8192, 16384] {
            let result = |vectors| {
                let context = Context::on(vectors, degree, &[50, 50, 50], 50).unwrap();
                let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
                let (secret, mut keys) =
                    (SecretKey::generate(&context, rng), EvaluationKeys::new(&context));
                keys.insert(&secret.relinearisation_key(2, rng)).unwrap();
                keys.insert(&secret.rotation_key(9, 1, rng)).unwrap();
                let x = Ciphertext::try_from(&secret.encrypt(&[1.5, -2.0], rng).unwrap()).unwrap();
                keys.rotate(&keys.multiply(&x, &x).unwrap(), 9)
                    .unwrap()
                    .add(&x)
                    .unwrap()
                    .pack()
                    .to_bytes()
            };
            let expected = result(Vectors::Emulated512);
            assert!(Vectors::available().all(|vectors| result(vectors) == expected));
        }
    }
}
