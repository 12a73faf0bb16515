//! Circuits.

use crate::container;
use ark_bn254::Fr;
use ark_ff::{BigInteger, PrimeField};
use tacit_circuits::constraints::Constraints;
use tacit_protocol::StatementKind;

const HEADER: u32 = 1;
const CONSTRAINTS: u32 = 2;
const LABELS: u32 = 3;

fn number(count: usize) -> [u8; 4] {
    u32::try_from(count).expect("a circuit is far smaller").to_le_bytes()
}

/// The `.r1cs` file of a statement's circuit. It is the same on every machine.
pub fn export(kind: StatementKind) -> Vec<u8> {
    let Constraints { inputs, variables, matrices } = Constraints::of(kind);
    let (rows, outputs, named_secrets) = (matrices[0].len(), 0, 0);
    let mut header = container::field::<Fr>();
    header.extend([variables, outputs, inputs, named_secrets].map(number).as_flattened());
    header.extend((variables as u64).to_le_bytes());
    header.extend(number(rows));

    let mut constraints = Vec::new();
    for terms in (0..rows).flat_map(|row| matrices.iter().map(move |matrix| &matrix[row])) {
        constraints.extend(number(terms.len()));
        for &(coefficient, variable) in terms {
            constraints.extend(number(variable));
            constraints.extend(coefficient.into_bigint().to_bytes_le());
        }
    }
    let labels = Vec::from_iter((0..variables as u64).flat_map(u64::to_le_bytes));
    container::write("r1cs", &[(HEADER, &header), (CONSTRAINTS, &constraints), (LABELS, &labels)])
}
