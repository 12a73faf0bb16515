//! Naming and decoding the entries of a block's state.
//!
//! A runtime API's answer is only the node's word, so whatever a wallet relies on is read from storage, which can be
//! proven. The simulator checks these reads against the runtime's own answers.

use crate::{Error, Snapshot};
use codec::{Decode, Encode};
use sp_crypto_hashing::{blake2_128, twox_64, twox_128};

/// The most keys in one request.
const KEYS_PER_QUERY: usize = 512;

/// A storage key, or the start of several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(Vec<u8>);

/// The key of a pallet's storage `item`. A map's entries add a part for each of its keys.
pub fn key(pallet: &str, item: &str) -> Key {
    Key([pallet, item].map(|name| twox_128(name.as_bytes())).concat())
}

impl Key {
    /// Adds a part under FRAME's `Blake2_128Concat`.
    pub fn blake2(self, part: impl Encode) -> Self {
        self.identity((part.using_encoded(blake2_128), part))
    }

    /// Adds a part under `Twox64Concat`.
    pub fn twox(self, part: impl Encode) -> Self {
        self.identity((part.using_encoded(twox_64), part))
    }

    /// Adds a part as it is.
    pub fn identity(mut self, part: impl Encode) -> Self {
        part.encode_to(&mut self.0);
        self
    }
}

impl From<Key> for Vec<u8> {
    fn from(key: Key) -> Self {
        key.0
    }
}

/// `T` may be only the first fields of what is stored.
pub(crate) fn decode<T: Decode>(mut bytes: &[u8]) -> Result<T, Error> {
    T::decode(&mut bytes).map_err(|_| Error::Incompatible("state".into()))
}

/// A value that another one refers to.
pub(crate) fn required<T>(value: Option<T>) -> Result<T, Error> {
    value.ok_or_else(|| Error::Incompatible("state".into()))
}

impl Snapshot<'_> {
    /// The value under `key`, or its first fields.
    pub async fn value<T: Decode>(&self, key: impl Into<Vec<u8>>) -> Result<Option<T>, Error> {
        Ok(self.values(vec![Key(key.into())]).await?.pop().flatten())
    }

    /// The same, for many keys.
    pub(crate) async fn values<T: Decode>(&self, keys: Vec<Key>) -> Result<Vec<Option<T>>, Error> {
        let mut values = Vec::new();
        for keys in Vec::from_iter(keys.into_iter().map(Vec::from)).chunks(KEYS_PER_QUERY) {
            values.extend(self.chain.storage(self.block.hash, keys).await?);
        }
        values.iter().map(|value| value.as_deref().map(decode).transpose()).collect()
    }

    /// The first `most` entries `after` a key, of a `map` under `Blake2_128Concat`.
    pub(crate) async fn entries<K: Encode + Decode, T: Decode>(
        &self,
        map: Key,
        after: Option<K>,
        most: usize,
    ) -> Result<Vec<(K, T)>, Error> {
        let after = after.map_or_else(Vec::new, |last| map.clone().blake2(last).0);
        let entries = self.chain.entries(self.block.hash, &map.0, &after, most).await?;
        let read = |(key, value): &(Vec<u8>, Vec<u8>)| {
            let (_digest, key): ([u8; 16], K) = decode(&key[map.0.len()..])?;
            Ok((key, decode(value)?))
        };
        entries.iter().map(read).collect()
    }
}
