//! The files of `snarkjs`, at their smallest.

use codec::Encode;
use tacit_ceremony::{Error, import, prepare};
use tacit_fuzzer::fuzz;
use tacit_protocol::StatementKind;

/// The size of an element, then the modulus.
const BASE_FIELD: &str = "2000000047fd7cd8168c203c8dca7168916a81975d588181b64550b829a031e1724e6430";
const SCALAR_FIELD: &str =
    "20000000010000f093f5e1439170b97948e833285d588181b64550b829a031e1724e6430";
/// In Montgomery form. Every other point here is the identity.
const G2_GENERATOR: &str = "\
    2620bc02d1b5838e72017b493519ebdcdf1a81974726b8fb3b5096af41385719\
    40614ca87d73b4afc4d802585add4360862fa052fc50e9096b7bea3a83f0fe14\
    f6e96b889dfa9d61789b9ef597d27ffefe7d1b23621a9eff06429eaeeb7efd28\
    ee5618c7565b0964bb3c7d3222f957dc76103533be35f9558264fd93e6a0a40d";

fn g1(count: usize) -> Vec<u8> {
    vec![0; 64 * count]
}

fn g2(count: usize) -> Vec<u8> {
    vec![0; 128 * count]
}

/// Numbers the sections from one. SCALE's fixed-width integers are little-endian too.
fn container(tag: &[u8; 4], sections: &[Vec<u8>]) -> Vec<u8> {
    let mut file = (tag, 1u32, sections.len() as u32).encode();
    for (id, section) in (1u32..).zip(sections) {
        file.extend((id, section.len() as u64).encode());
        file.extend(section);
    }
    file
}

#[test]
fn powers_of_tau() {
    let [field, generator] = [BASE_FIELD, G2_GENERATOR].map(|text| hex::decode(text).unwrap());
    let (header, contributions) = ([field, [1u32; 2].encode()].concat(), 1u32.encode());
    let sections = [header, g1(3), generator.repeat(2), g1(2), g1(2), g2(1), contributions];
    fuzz("prepare", 800, &container(b"ptau", &sections), |bytes| {
        let Ok(prepared) = prepare(bytes, drop) else { return false };
        assert!(prepare(&prepared, drop) == Ok(prepared), "preparing it again changes it");
        true
    });
}

#[test]
fn keys() {
    let [base, scalar, gamma] =
        [BASE_FIELD, SCALAR_FIELD, G2_GENERATOR].map(|text| hex::decode(text).unwrap());
    // Six variables, of which four are inputs, over a domain of two.
    let sizes = [6u32, 4, 2].encode();
    let header = [base, scalar, sizes, g1(2), g2(1), gamma, g1(1), g2(1)].concat();
    let (groth16, transcript) = (1u32.encode(), ([0u8; 64], 1u32).encode());
    let sections = [groth16, header, g1(5), vec![], g1(6), g1(6), g2(6), g1(1), g1(2), transcript];
    // It is no circuit's key, so the furthest that it can get is to be told that.
    fuzz("import", 1500, &container(b"zkey", &sections), |bytes| {
        let Err(error) = import(StatementKind::Disclose, bytes) else { panic!("it was imported") };
        matches!(error, Error::OtherCircuit(_))
    });
}
