//! One interface to the curve arithmetic, with two places to run it.

use codec::Encode;
use sp_runtime_interface::{
    pass_by::{PassFatPointerAndRead, PassFatPointerAndReadWrite},
    runtime_interface,
};
use tacit_circuits::{
    keys::{Bases, Point},
    verifier::{self, Claim},
};
use tacit_ckks::ledger::{BundleKeys, Full};
use tacit_protocol::Scalar;

/// Runs [`tacit_circuits::verifier`].
pub trait Backend {
    /// Whether a block's proofs are verified together at its end, so that one false proof voids it.
    /// Whatever executes the chain's blocks must then go through [`crate::Pallet::deferring`].
    const DEFERS: bool;

    /// [`tacit_circuits::wide_hash`].
    fn wide_hash(message: &[u8]) -> [u8; 64] {
        tacit_circuits::wide_hash(message)
    }

    /// Whether every claim holds.
    fn verify(claims: &[Claim]) -> bool;

    /// The point of `poly` under `bases`.
    fn prepare(bases: &Bases, poly: &Full) -> Option<Point>;

    /// The point of a bundle's `keys`, combined at its proof's `challenge`.
    fn prepare_combined(bases: &Bases, keys: &BundleKeys, challenge: &Scalar) -> Option<Point>;
}

/// Inside the runtime, for chains whose validators lack Tacit's host functions.
pub struct Wasm;

impl Backend for Wasm {
    const DEFERS: bool = false;

    fn verify(claims: &[Claim]) -> bool {
        verifier::verify(claims)
    }

    fn prepare(bases: &Bases, poly: &Full) -> Option<Point> {
        verifier::prepare(bases, poly)
    }

    fn prepare_combined(bases: &Bases, keys: &BundleKeys, challenge: &Scalar) -> Option<Point> {
        verifier::prepare_combined(bases, keys, challenge)
    }
}

/// Natively in the node, which remembers the claims that it has found true. A proof verified at
/// the pool thus costs one hash in the block.
pub struct Host;

impl Backend for Host {
    const DEFERS: bool = true;

    fn wide_hash(message: &[u8]) -> [u8; 64] {
        let mut digest = [0; 64];
        groth_16::wide_hash(message, &mut digest);
        digest
    }

    fn verify(claims: &[Claim]) -> bool {
        groth_16::verify(&claims.encode())
    }

    fn prepare(bases: &Bases, poly: &Full) -> Option<Point> {
        let mut point = [0; 64];
        groth_16::prepare(&(bases, poly).encode(), &mut point).then_some(Point(point))
    }

    fn prepare_combined(bases: &Bases, keys: &BundleKeys, challenge: &Scalar) -> Option<Point> {
        let (request, mut point) = ((bases, keys, challenge).encode(), [0; 64]);
        groth_16::prepare_combined(&request, &mut point).then_some(Point(point))
    }
}

/// The host functions. Old blocks replay through them, so a change needs a new `#[version]`.
#[runtime_interface]
pub trait Groth16 {
    /// Writes the hash that a proof's challenge is drawn from.
    fn wide_hash(
        message: PassFatPointerAndRead<&[u8]>,
        digest: PassFatPointerAndReadWrite<&mut [u8]>,
    ) {
        if let Some(digest) = digest.first_chunk_mut() {
            *digest = tacit_circuits::wide_hash(message);
        }
    }

    /// Whether each of the SCALE-encoded `claims` holds.
    fn verify(claims: PassFatPointerAndRead<&[u8]>) -> bool {
        codec::DecodeAll::decode_all(&mut &claims[..]).is_ok_and(crate::cache::verify)
    }

    /// Writes the point of a SCALE-encoded pair of bases and polynomial, if it has one.
    fn prepare(
        request: PassFatPointerAndRead<&[u8]>,
        point: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        write(crate::cache::prepare(request), point)
    }

    /// The same, for bases, a bundle's keys and its challenge.
    fn prepare_combined(
        request: PassFatPointerAndRead<&[u8]>,
        point: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        write(crate::cache::prepare_combined(request), point)
    }
}

#[cfg(not(substrate_runtime))]
fn write(prepared: Option<Point>, point: &mut [u8]) -> bool {
    prepared.zip(point.first_chunk_mut()).map(|(prepared, out)| *out = prepared.0).is_some()
}
