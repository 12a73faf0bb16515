//! Keys.

use crate::{
    Error, Result,
    container::{Reader, Sections},
    points::{self, Group},
};
use ark_bn254::{Fq, Fr, G1Affine};
use ark_ec::{AffineRepr, short_weierstrass::Affine};
use tacit_circuits::{constraints, keys::ProvingKey};
use tacit_protocol::StatementKind;

const SYSTEM: u32 = 1;
const HEADER: u32 = 2;
const INPUTS: u32 = 3;
const A: u32 = 5;
const B_IN_G1: u32 = 6;
const B_IN_G2: u32 = 7;
const WITNESS: u32 = 8;
const QUOTIENT: u32 = 9;
const CONTRIBUTIONS: u32 = 10;

const GROTH16: u32 = 1;
const CIRCUIT_HASH_BYTES: usize = 64;

/// A key from a ceremony.
pub struct Imported {
    /// The key.
    pub key: ProvingKey,
    /// How many contributions its file lists in phase two.
    pub contributions: u32,
}

fn one<G: Group>(header: &mut Reader<'_>) -> Result<Affine<G>> {
    Ok(points::read(header.bytes(points::size::<G>())?, 1)?[0])
}

/// Reads the `.zkey` file of a statement, and tries a proof with it. That the key comes from its
/// transcript, and accepts nothing false, is for `snarkjs zkey verify` to show.
pub fn import(kind: StatementKind, zkey: &[u8]) -> Result<Imported> {
    let file = Sections::read("zkey", zkey)?;
    if Reader(file.get(SYSTEM)?).number()? != GROTH16 {
        return Err(Error::OtherCurve);
    }
    let header = &mut Reader(file.get(HEADER)?);
    header.expect_field::<Fq>()?;
    header.expect_field::<Fr>()?;
    let mut count = || header.number().map(|count| count as usize);
    let (variables, known, domain) = (count()?, count()? + 1, count()?);
    let (alpha_g1, beta_g1, beta_g2) = (one(header)?, one(header)?, one(header)?);
    let (gamma_g2, delta_g1, delta_g2) = (one(header)?, one(header)?, one(header)?);

    let mut transcript = Reader(file.get(CONTRIBUTIONS)?);
    let contributions = transcript.bytes(CIRCUIT_HASH_BYTES).and(transcript.number())?;
    if alpha_g1 == G1Affine::generator() {
        return Err(Error::NoContribution("one"));
    }
    if contributions == 0 || gamma_g2 == delta_g2 {
        return Err(Error::NoContribution("two"));
    }

    let secret = variables.checked_sub(known).ok_or(Error::Damaged)?;
    let gamma_abc_g1 = points::read(file.get(INPUTS)?, known)?;
    let key = ark_groth16::ProvingKey {
        vk: ark_groth16::VerifyingKey { alpha_g1, beta_g2, gamma_g2, delta_g2, gamma_abc_g1 },
        beta_g1,
        delta_g1,
        a_query: points::read(file.get(A)?, variables)?,
        b_g1_query: points::read(file.get(B_IN_G1)?, variables)?,
        b_g2_query: points::read(file.get(B_IN_G2)?, variables)?,
        l_query: points::read(file.get(WITNESS)?, secret)?,
        h_query: points::read(file.get(QUOTIENT)?, domain)?,
    };
    let key = ProvingKey::new(kind, key)
        .filter(|key| key.verifying_key().is_valid() && constraints::is_usable(key));
    Ok(Imported { key: key.ok_or(Error::OtherCircuit(kind.name()))?, contributions })
}
