//! Sealing a party's decryption shares to their readers: under a one-time key, which HPKE wraps for each.

use super::MAX_PARTIES;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, aead::Aead};
use codec::{Decode, Encode};
use hpke::{
    Deserializable, Kem as _, OpModeR, OpModeS, Serializable, aead::ChaCha20Poly1305 as Wrapping,
    kdf::HkdfSha256, kem::X25519HkdfSha256 as Kem, rand_core,
};
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha20Rng;
use std::convert::Infallible;
use tacit_protocol::{Hash, hash};
use zeroize::Zeroizing;

/// The encapsulated key, then the one-time key and its tag.
type Wrapped = ([u8; 32], [u8; 48]);

/// No more bytes than this are added by sealing.
pub const MOST_OVERHEAD: usize = 64 + MAX_PARTIES as usize * size_of::<Wrapped>();

/// HPKE takes a later version of the traits of random generators.
struct Seeded<'a>(&'a mut ChaCha20Rng);

impl rand_core::TryRng for Seeded<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.next_u32())
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}

impl rand_core::TryCryptoRng for Seeded<'_> {}

/// What one party's shares are sealed to, in one run.
#[derive(Clone, Copy, Encode, Decode)]
pub struct SealingKey([u8; 32]);

impl SealingKey {
    fn wrap(self, key: &Hash, context: &[u8], rng: &mut ChaCha20Rng) -> Option<Wrapped> {
        let reader = Deserializable::from_bytes(&self.0).ok()?;
        let seal = hpke::single_shot_seal_with_rng::<Wrapping, HkdfSha256, Kem>;
        let (encapsulated, body) =
            seal(&OpModeS::Base, &reader, context, key, &[], &mut Seeded(rng)).ok()?;
        Some((encapsulated.to_bytes().into(), body.try_into().ok()?))
    }

    /// Nothing can be sealed to a point of small order, whatever the randomness.
    pub fn is_usable(self) -> bool {
        self.wrap(&Hash::default(), &[], &mut ChaCha20Rng::seed_from_u64(0)).is_some()
    }
}

/// The secret behind a [`SealingKey`].
pub struct UnsealingKey(<Kem as hpke::Kem>::PrivateKey);

impl UnsealingKey {
    pub fn derive(rng: &mut ChaCha20Rng) -> Self {
        Self(Kem::derive_keypair(&*Zeroizing::new(rng.r#gen::<Hash>())).0)
    }

    pub fn public(&self) -> SealingKey {
        SealingKey(Kem::sk_to_pk(&self.0).to_bytes().into())
    }
}

/// Bytes that some readers can open.
#[derive(Encode, Decode)]
pub struct Sealed {
    /// Without it, a sender could have each reader open other bytes.
    key_hash: Hash,
    wrapped_keys: Vec<Wrapped>,
    body: Vec<u8>,
}

fn key_hash(key: &Hash) -> Hash {
    hash("tacit/share-key/v1", key)
}

impl Sealed {
    /// Seals `plain` for `readers`, whose keys must be usable, and for no other use than `context`.
    pub fn new(
        plain: &[u8],
        context: &[u8],
        readers: &[SealingKey],
        rng: &mut ChaCha20Rng,
    ) -> Self {
        let key = Zeroizing::new(rng.r#gen::<Hash>());
        let wrap =
            |reader: &SealingKey| reader.wrap(&key, context, rng).expect("the key is usable");
        // The key seals nothing else, so it needs no nonce.
        let body = ChaCha20Poly1305::new((&*key).into()).encrypt(&Default::default(), plain);
        let body = body.expect("the cipher takes up to 256 GiB");
        Self { key_hash: key_hash(&key), wrapped_keys: readers.iter().map(wrap).collect(), body }
    }

    /// What it holds for the reader at `position`.
    pub fn open(&self, context: &[u8], position: usize, secret: &UnsealingKey) -> Option<Vec<u8>> {
        let (encapsulated, wrapped) = self.wrapped_keys.get(position)?;
        let encapsulated = Deserializable::from_bytes(encapsulated).ok()?;
        let unwrap = hpke::single_shot_open::<Wrapping, HkdfSha256, Kem>;
        let key = Zeroizing::new(
            unwrap(&OpModeR::Base, &secret.0, &encapsulated, context, wrapped, &[]).ok()?,
        );
        let key: &Hash = key.first_chunk().filter(|key| key_hash(key) == self.key_hash)?;
        ChaCha20Poly1305::new(key.into()).decrypt(&Default::default(), &self.body[..]).ok()
    }
}
