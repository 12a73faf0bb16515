//! Powers of tau.

use crate::{
    Error, Result,
    container::{self, Reader, Sections},
    lagrange,
    points::{self, Group},
};
use ark_bn254::{Fq, Fr, g1, g2};
use ark_ec::{scalar_mul::glv::GLVConfig, short_weierstrass::Affine};
use ark_ff::FftField;

const HEADER: u32 = 1;
const TAU_G1: u32 = 2;
const TAU_G2: u32 = 3;
const ALPHA_TAU_G1: u32 = 4;
const BETA_TAU_G1: u32 = 5;
const CONTRIBUTIONS: u32 = 7;
/// The bases of a section of powers are in the section this much later.
const TO_BASES: u32 = 10;

/// The Lagrange basis of every size up to that of `powers`.
fn bases<G: Group + GLVConfig<ScalarField = Fr>>(powers: &[Affine<G>]) -> Vec<u8> {
    let mut section = Vec::new();
    for bits in 0..=powers.len().ilog2() {
        points::write(&lagrange::basis(&powers[..1 << bits]), &mut section);
    }
    section
}

/// What `snarkjs powersoftau prepare phase2` makes of the file `ptau`, byte for byte, in a fraction
/// of its time. It reports each of its four parts as it begins.
pub fn prepare(ptau: &[u8], report: impl Fn(u32)) -> Result<Vec<u8>> {
    let file = Sections::read("ptau", ptau)?;
    let mut header = Reader(file.get(HEADER)?);
    header.expect_field::<Fq>()?;
    let bits =
        Some(header.number()?).filter(|&bits| bits < Fr::TWO_ADICITY).ok_or(Error::Damaged)?;
    if Reader(file.get(CONTRIBUTIONS)?).number()? == 0 {
        return Err(Error::NoContribution("one"));
    }

    let size = 1 << bits;
    let in_g1 = |id, count| points::read::<g1::Config>(file.get(id)?, count);
    // The quotient needs twice the size, but never the last power.
    let tau = [in_g1(TAU_G1, 2 * size - 1)?, vec![Affine::identity()]].concat();
    let (alpha, beta) = (in_g1(ALPHA_TAU_G1, size)?, in_g1(BETA_TAU_G1, size)?);
    let twisted = points::read::<g2::Config>(file.get(TAU_G2)?, size)?;

    let header = [container::field::<Fq>(), [bits; 2].map(u32::to_le_bytes).concat()].concat();
    let mut sections = vec![(HEADER, &header[..])];
    for id in TAU_G1..=CONTRIBUTIONS {
        sections.push((id, file.get(id)?));
    }
    let prepared = [TAU_G1, TAU_G2, ALPHA_TAU_G1, BETA_TAU_G1].map(|id| {
        report(id - HEADER);
        let section = match id {
            TAU_G1 => bases(&tau),
            TAU_G2 => bases(&twisted),
            ALPHA_TAU_G1 => bases(&alpha),
            _ => bases(&beta),
        };
        (id + TO_BASES, section)
    });
    sections.extend(prepared.iter().map(|(id, section)| (*id, &section[..])));
    Ok(container::write("ptau", &sections))
}
