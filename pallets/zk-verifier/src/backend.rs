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
use tacit_ckks::ledger::Full;

/// Runs [`tacit_circuits::verifier`].
pub trait Backend {
    /// Whether a block's proofs are verified together at its end, so that one false proof voids it.
    /// Whatever executes the chain's blocks must then go through [`crate::Pallet::deferring`].
    const DEFERS: bool;

    /// Whether every claim holds.
    fn verify(claims: &[Claim]) -> bool;

    /// The point of `poly` under `bases`.
    fn prepare(bases: &Bases, poly: &Full) -> Option<Point>;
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
}

/// Natively in the node, which remembers the claims that it has found true. A proof verified at
/// the pool thus costs one hash in the block.
pub struct Host;

impl Backend for Host {
    const DEFERS: bool = true;

    fn verify(claims: &[Claim]) -> bool {
        groth_16::verify(&claims.encode())
    }

    fn prepare(bases: &Bases, poly: &Full) -> Option<Point> {
        let mut point = [0; 64];
        groth_16::prepare(&(bases, poly).encode(), &mut point).then_some(Point(point))
    }
}

/// The host functions. Old blocks replay through them, so a change needs a new `#[version]`.
#[runtime_interface]
pub trait Groth16 {
    /// Whether each of the SCALE-encoded `claims` holds.
    fn verify(claims: PassFatPointerAndRead<&[u8]>) -> bool {
        codec::DecodeAll::decode_all(&mut &claims[..]).is_ok_and(crate::cache::verify)
    }

    /// Writes the point of a SCALE-encoded pair of bases and polynomial, if it has one.
    fn prepare(
        request: PassFatPointerAndRead<&[u8]>,
        point: PassFatPointerAndReadWrite<&mut [u8]>,
    ) -> bool {
        let prepared = crate::cache::prepare(request);
        prepared.zip(point.first_chunk_mut()).map(|(prepared, out)| *out = prepared.0).is_some()
    }
}
