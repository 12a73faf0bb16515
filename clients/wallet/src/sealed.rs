//! Authenticated encryption of what a wallet keeps for itself.

use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305,
    aead::{Aead, Payload},
};
use rand::{Rng, rngs::OsRng};
use zeroize::Zeroizing;

pub const NONCE_BYTES: usize = 24;
/// How many bytes sealing adds: the nonce and the tag.
pub const OVERHEAD: usize = NONCE_BYTES + 16;

/// An XChaCha20-Poly1305 key. Its nonces are random, and lead the ciphertext.
#[derive(Clone)]
pub struct SealingKey(pub Zeroizing<[u8; 32]>);

impl SealingKey {
    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new((&*self.0).into())
    }

    pub fn seal(&self, plain: &[u8], context: &[u8]) -> Vec<u8> {
        self.seal_with(OsRng.r#gen(), plain, context)
    }

    /// The same, with a `nonce` that no other text has under this key.
    pub fn seal_with(&self, nonce: [u8; NONCE_BYTES], plain: &[u8], context: &[u8]) -> Vec<u8> {
        let body = self.cipher().encrypt(&nonce.into(), Payload { msg: plain, aad: context });
        [&nonce[..], &body.expect("the cipher takes up to 256 GiB")].concat()
    }

    pub fn open(&self, sealed: &[u8], context: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (nonce, body) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher()
            .decrypt(nonce.into(), Payload { msg: body, aad: context })
            .ok()
            .map(Zeroizing::new)
    }
}
