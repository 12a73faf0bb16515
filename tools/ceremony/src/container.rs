//! The layout that all three formats share: a tag, a version, then numbered sections.

use crate::{Error, Result};
use ark_ff::{BigInteger, PrimeField};

const VERSION: u32 = 1;

/// What is left of some bytes. Numbers are little-endian.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(Error::Damaged)
    }

    fn array<const LEN: usize>(&mut self) -> Result<[u8; LEN]> {
        self.bytes(LEN)?.try_into().or(Err(Error::Damaged))
    }

    pub fn number(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// Reads a field's description, which must be that of `F`.
    pub fn expect_field<F: PrimeField>(&mut self) -> Result<()> {
        let expected = field::<F>();
        (self.bytes(expected.len())? == expected).then_some(()).ok_or(Error::OtherCurve)
    }
}

/// A field's description: the bytes in an element, then the modulus.
pub fn field<F: PrimeField>() -> Vec<u8> {
    let modulus = F::MODULUS.to_bytes_le();
    [&(modulus.len() as u32).to_le_bytes()[..], &modulus].concat()
}

pub struct Sections<'a>(Vec<(u32, &'a [u8])>);

impl<'a> Sections<'a> {
    pub fn read(tag: &'static str, bytes: &'a [u8]) -> Result<Self> {
        let mut file = Reader(bytes);
        if file.bytes(tag.len()) != Ok(tag.as_bytes()) || file.number() != Ok(VERSION) {
            return Err(Error::OtherFormat(tag));
        }
        let sections = (0..file.number()?).map(|_| {
            let (id, length) = (file.number()?, u64::from_le_bytes(file.array()?));
            Ok((id, file.bytes(length.try_into().or(Err(Error::Damaged))?)?))
        });
        sections.collect::<Result<_>>().map(Self)
    }

    /// The one section numbered `id`. With two, `snarkjs` might have verified the other.
    pub fn get(&self, id: u32) -> Result<&'a [u8]> {
        let mut found = self.0.iter().filter(|section| section.0 == id);
        match (found.next(), found.next()) {
            (Some(section), None) => Ok(section.1),
            _ => Err(Error::Damaged),
        }
    }
}

pub fn write(tag: &str, sections: &[(u32, &[u8])]) -> Vec<u8> {
    let mut file = Vec::from(tag);
    file.extend([VERSION, sections.len() as u32].map(u32::to_le_bytes).as_flattened());
    for &(id, bytes) in sections {
        file.extend(id.to_le_bytes());
        file.extend((bytes.len() as u64).to_le_bytes());
        file.extend(bytes);
    }
    file
}
