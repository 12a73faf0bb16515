//! Opening a ciphertext, or only the sum of its slots, with a flooded share from every party.

use super::{Party, flood::flood};
use crate::compute::{
    Ciphertext, Context, Error, Precise, header::NOT_REDUCED, rns::Rns, row::Row,
};
use rand::{CryptoRng, Rng};
use zeroize::Zeroizing;

/// How much of a ciphertext is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// Every slot.
    Slots,
    /// The sum of its slots, which is the first coefficient times their number.
    Sum,
}

impl Opening {
    fn coefficients(self, context: &Context) -> usize {
        match self {
            Self::Slots => context.degree(),
            Self::Sum => 1,
        }
    }

    /// Bytes in a share of a ciphertext at `level`.
    pub fn share_bytes(self, context: &Context, level: usize) -> usize {
        (level + 1) * self.coefficients(context) * size_of::<u64>()
    }
}

/// One party's part in opening a ciphertext, or the sum of several. All of them, with
/// [the one of nobody](Self::of_nobody), add up to the plaintext.
pub struct DecryptionShare {
    context: Context,
    opening: Opening,
    /// As coefficients. Those that are not opened are zero.
    poly: Rns,
}

impl Party {
    /// Its share in opening `ciphertext`, with noise of deviation `2^flood_bits` in each coefficient.
    ///
    /// The ciphertext's own noise depends on the key and the inputs, and the flood must hide it.
    pub fn decryption_share(
        &self,
        ciphertext: &Ciphertext,
        opening: Opening,
        flood_bits: u32,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Result<DecryptionShare, Error> {
        let context = &self.secret.context;
        context.check_same(&ciphertext.context)?;
        let mask =
            ciphertext.parts.get(1).ok_or(Error::WrongKind(crate::compute::Kind::Plaintext))?;
        let product = mask.map(|row| Rns::products(&row.prime, &[[mask, &self.secret.values]]));
        let mut share = DecryptionShare::new(context, opening, &Zeroizing::new(product));
        flood(&mut share.poly, opening.coefficients(context), flood_bits, rng);
        Ok(share)
    }
}

impl DecryptionShare {
    fn new(context: &Context, opening: Opening, values: &Rns) -> Self {
        let opened = |row: &Row| {
            let all = Zeroizing::new(row.coefficients());
            Row::new(&row.prime, all.entries[..opening.coefficients(context)].iter().copied())
        };
        Self { context: context.clone(), opening, poly: values.map(opened) }
    }

    /// The part of `ciphertext` that needs no secret.
    pub fn of_nobody(ciphertext: &Ciphertext, opening: Opening) -> Self {
        Self::new(&ciphertext.context, opening, &ciphertext.parts[0])
    }

    /// Adds another share of the same ciphertext.
    pub fn add(&mut self, other: &Self) -> Result<(), Error> {
        self.context.check_same(&other.context)?;
        if (self.opening, self.poly.0.len()) != (other.opening, other.poly.0.len()) {
            return Err(Error::Malformed("they are a share of another ciphertext"));
        }
        self.poly.add_multiple(&other.poly, 1.0);
        Ok(())
    }

    /// The opened coefficients modulo each prime in turn, as little-endian words.
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = self.opening.coefficients(&self.context);
        let residues = self.poly.0.iter().flat_map(|row| row.residues().take(count));
        residues.flat_map(u64::to_le_bytes).collect()
    }

    /// Reads a share of a ciphertext at `level`.
    pub fn from_bytes(
        context: &Context,
        opening: Opening,
        level: usize,
        bytes: &[u8],
    ) -> Result<Self, Error> {
        if level > context.depth() || bytes.len() != opening.share_bytes(context, level) {
            return Err(NOT_REDUCED);
        }
        let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        let rows = context.chain(level).iter().zip(words.chunks(opening.coefficients(context)));
        let rows = rows.map(|(prime, residues)| {
            let is_reduced = residues.iter().all(|&residue| residue < prime.value);
            is_reduced.then(|| Row::from_residues(prime, residues)).ok_or(NOT_REDUCED)
        });
        Ok(Self { context: context.clone(), opening, poly: Rns(rows.collect::<Result<_, _>>()?) })
    }

    /// What all the shares open: each slot or their sum, times [the scale](Context::scale).
    pub fn decode(self) -> Vec<Precise> {
        let slots = self.context.slots() as f64;
        match self.opening {
            Opening::Slots => self.context.scaled_slots(self.poly).to_vec(),
            Opening::Sum => vec![self.context.recombine(self.poly).map(|half| half[0] * slots)],
        }
    }
}
