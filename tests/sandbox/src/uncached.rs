//! The node's host functions without their cache, so that every proof costs what its first check does.

use codec::DecodeAll;
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndRead, PassFatPointerAndReadWrite},
    runtime_interface,
};
use tacit_circuits::{keys::Bases, verifier};
use tacit_ckks::ledger::{BundleKeys, Full};
use tacit_protocol::Scalar;

pub use groth_16::HostFunctions;

#[runtime_interface]
pub trait Groth16 {
    fn wide_hash(
        message: PassFatPointerAndRead<&[u8]>,
        digest: PassFatPointerAndReadWrite<&mut [u8]>,
    ) {
        if let Some(digest) = digest.first_chunk_mut() {
            *digest = tacit_circuits::wide_hash(message);
        }
    }

    fn verify(claims: PassFatPointerAndRead<&[u8]>) -> bool {
        Vec::decode_all(&mut &claims[..]).is_ok_and(|claims| verifier::verify(&claims))
    }

    fn prepare(
        request: PassFatPointerAndRead<&[u8]>,
        point: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        let request = <(Bases, Full)>::decode_all(&mut &request[..]).ok();
        let prepared = request.and_then(|(bases, poly)| verifier::prepare(&bases, &poly));
        prepared.map(|prepared| point.copy_from_slice(&prepared.0)).is_some()
    }

    fn prepare_combined(
        request: PassFatPointerAndRead<&[u8]>,
        point: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        let request = <(Bases, BundleKeys, Scalar)>::decode_all(&mut &request[..]).ok();
        let prepared = request.and_then(|it| verifier::prepare_combined(&it.0, &it.1, &it.2));
        prepared.map(|prepared| point.copy_from_slice(&prepared.0)).is_some()
    }
}
