//! Memos: a reference and some text, sealed under a one-time key that HPKE wraps for each reader.

use crate::{
    Address, Error, IdempotencyKey,
    error::Result,
    file_run::FileRun,
    resaving::is_same_text,
    sealed::{self, NONCE_BYTES, SealingKey},
};
use codec::{Decode, Encode};
use hpke::{
    Deserializable, Kem as _, OpModeR, OpModeS, Serializable, aead::ChaCha20Poly1305,
    kdf::HkdfSha256, kem::X25519HkdfSha256 as Kem,
};
use rand::{Rng, rngs::OsRng};
use tacit_circuits::Opening;
use tacit_ckks::ledger::PaymentReader;
use tacit_client::PaidTransfer;
use tacit_protocol::{
    Hash, MEMO_BYTES, PaymentKey, Scalar, SealedMemo, Transfer, Version, WRAPPED_KEY_BYTES, hash,
};
use zeroize::Zeroizing;

/// As in ISO 20022's end-to-end ID and remittance text.
const MAX_REFERENCE: usize = 35;
const MAX_TEXT: usize = 140;
const PLAIN_BYTES: usize = MEMO_BYTES - sealed::OVERHEAD;
const ANNOTATION: &str = "tacit/annotation/v1";
const HPKE_INFO: &[u8] = b"tacit/memo/v1";

// A character takes up to four bytes, and a string's length two.
const _: () = assert!(Opening::BYTES + 4 * (MAX_REFERENCE + MAX_TEXT) + 2 * 2 <= PLAIN_BYTES);

/// What a sender tells the readers of its payment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Memo {
    reference: String,
    text: String,
}

impl Memo {
    /// A reference of up to 35 characters, and a text of up to 140.
    pub fn new(reference: &str, text: &str) -> Result<Self> {
        for (name, value, most) in
            [("reference", reference, MAX_REFERENCE), ("memo", text, MAX_TEXT)]
        {
            let count = value.chars().count();
            if count > most {
                return Err(Error::Invalid(format!(
                    "the {name} has {count} characters; the most is {most}"
                )));
            }
        }
        Ok(Self { reference: reference.into(), text: text.into() })
    }

    /// The reference. Another party may have written it, so escape it for display.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    /// The text. Likewise.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether `other` differs only in what saving a file anew changes.
    pub(crate) fn says_the_same(&self, other: &Self) -> bool {
        is_same_text(&self.reference, &other.reference) && is_same_text(&self.text, &other.text)
    }
}

/// What a sender leaves in a memo's padding for its own other devices. No other reader can open it.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Annotation {
    pub idempotency_key: IdempotencyKey,
    pub run: Option<FileRun>,
}

impl Annotation {
    /// Exactly `room` bytes, unless it does not fit them.
    fn seal(
        &self,
        (key, nonce): (&SealingKey, [u8; NONCE_BYTES]),
        payment: &PaymentKey<Address>,
        room: usize,
    ) -> Option<Vec<u8>> {
        let mut plain = Zeroizing::new(self.encode());
        let size = room.checked_sub(sealed::OVERHEAD).filter(|size| *size >= plain.len())?;
        plain.resize(size, 0);
        Some(key.seal_with(nonce, &plain, &(ANNOTATION, payment).encode()))
    }
}

/// An account's HPKE keys.
pub struct KeyPair(<Kem as hpke::Kem>::PrivateKey, <Kem as hpke::Kem>::PublicKey);

impl KeyPair {
    pub fn derive(seed: &[u8; 32]) -> Self {
        let (secret, public) = Kem::derive_keypair(seed);
        Self(secret, public)
    }

    pub fn public(&self) -> [u8; 32] {
        self.1.to_bytes().into()
    }

    /// What [`wrap`] made for this key.
    pub fn unwrap(&self, info: &[u8], wrapped: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let (encapsulated, body) = wrapped.split_at_checked(32)?;
        let encapsulated = Deserializable::from_bytes(encapsulated).ok()?;
        let open = hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, Kem>;
        open(&OpModeR::Base, &self.0, &encapsulated, info, body, &[]).ok().map(Zeroizing::new)
    }
}

/// `secret` under HPKE, for the key `reader` and the use `info`.
pub fn wrap<const LEN: usize>(secret: &[u8], info: &[u8], reader: &[u8; 32]) -> Option<[u8; LEN]> {
    let reader = Deserializable::from_bytes(reader).ok()?;
    let seal = hpke::single_shot_seal::<ChaCha20Poly1305, HkdfSha256, Kem>;
    let (encapsulated, body) = seal(&OpModeS::Base, &reader, info, secret, &[]).ok()?;
    [&encapsulated.to_bytes()[..], &body].concat().try_into().ok()
}

fn key_hash(key: &SealingKey) -> Hash {
    hash("tacit/memo-key/v1", &*key.0)
}

/// All that is random in a sealed memo, but for the wrapping of its key.
pub struct Randomness {
    key: SealingKey,
    nonce: [u8; NONCE_BYTES],
    annotation_nonce: [u8; NONCE_BYTES],
}

impl Randomness {
    pub fn fresh() -> Self {
        Self {
            key: SealingKey(Zeroizing::new(OsRng.r#gen())),
            nonce: OsRng.r#gen(),
            annotation_nonce: OsRng.r#gen(),
        }
    }

    pub fn from_bytes(bytes: &[u8; 32 + 2 * NONCE_BYTES]) -> Self {
        let (key, nonce, annotation_nonce) =
            Decode::decode(&mut &bytes[..]).expect("they have its length");
        Self { key: SealingKey(Zeroizing::new(key)), nonce, annotation_nonce }
    }

    /// Seals `memo` and the opening of the amount commitment for the payment's `readers`. An absent
    /// reader, or one whose key is unusable, gets zeros: a memo never blocks the money.
    pub fn seal(
        &self,
        memo: &Memo,
        amount: &Opening,
        payment: &PaymentKey<Address>,
        readers: [Option<[u8; 32]>; 3],
        annotation: Option<(&Annotation, &SealingKey)>,
    ) -> SealedMemo {
        let mut plain = Zeroizing::new(Vec::with_capacity(PLAIN_BYTES));
        (amount.to_bytes(), memo).encode_to(&mut *plain);
        let room = PLAIN_BYTES - plain.len();
        let padding =
            annotation.and_then(|(it, key)| it.seal((key, self.annotation_nonce), payment, room));
        plain.extend(padding.unwrap_or_else(|| vec![0; room]));
        let body = self.key.seal_with(self.nonce, &plain, &payment.encode());
        SealedMemo {
            version: Version::V1,
            key_hash: key_hash(&self.key),
            wrapped_keys: readers.map(|reader| {
                reader
                    .and_then(|r| wrap(&*self.key.0, HPKE_INFO, &r))
                    .unwrap_or([0; WRAPPED_KEY_BYTES])
            }),
            body: body.try_into().expect("the padding fixes its size"),
        }
    }
}

/// [`Randomness::seal`], under a fresh key.
pub fn seal(
    memo: &Memo,
    amount: &Opening,
    payment: &PaymentKey<Address>,
    readers: [Option<[u8; 32]>; 3],
    annotation: Option<(&Annotation, &SealingKey)>,
) -> SealedMemo {
    Randomness::fresh().seal(memo, amount, payment, readers, annotation)
}

/// What a memo holds.
pub struct Opened {
    pub memo: Memo,
    pub amount: Opening,
    /// Its one-time key.
    pub key: SealingKey,
    padding: Vec<u8>,
}

impl Opened {
    /// What the sender of `payment`, whose note `key` this is, left for itself.
    pub fn annotation(
        &self,
        key: &SealingKey,
        payment: &PaymentKey<Address>,
    ) -> Option<Annotation> {
        let plain = key.open(&self.padding, &(ANNOTATION, payment).encode())?;
        Annotation::decode(&mut &plain[..]).ok()
    }
}

/// A memo, with what it must agree with.
#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    pub sealed: &'a SealedMemo,
    pub payment: &'a PaymentKey<Address>,
    pub commitment: &'a Scalar,
}

impl<'a> Envelope<'a> {
    pub fn of(payment: &'a PaymentKey<Address>, transfer: &'a Transfer<Address>) -> Self {
        Self { sealed: &transfer.memo, payment, commitment: &transfer.amount_commitment }
    }

    pub fn of_paid(payment: &'a PaymentKey<Address>, transfer: &'a PaidTransfer) -> Self {
        let (sealed, commitment) = transfer.memo();
        Self { sealed, payment, commitment }
    }

    /// What it holds for `reader`, unless its sender made it badly.
    pub fn open(self, reader: PaymentReader, keys: &KeyPair) -> Option<Opened> {
        let key = keys.unwrap(HPKE_INFO, &self.sealed.wrapped_keys[reader as usize])?;
        self.open_with(SealingKey(Zeroizing::new(*key.first_chunk()?)))
    }

    /// The same, by its one-time key.
    pub fn open_with(self, key: SealingKey) -> Option<Opened> {
        (key_hash(&key) == self.sealed.key_hash).then_some(())?;
        let plain = key.open(&self.sealed.body, &self.payment.encode())?;
        let mut rest = &plain[..];
        let (opening, Memo { reference, text }) = Decode::decode(&mut rest).ok()?;
        let amount = Opening::from_bytes(&opening)
            .filter(|it| it.amount_commitment() == *self.commitment)?;
        Some(Opened { memo: Memo::new(&reference, &text).ok()?, amount, key, padding: rest.into() })
    }
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests {
    use super::*;
    use PaymentReader::*;
    use tacit_protocol::PaymentId;

    fn open(
        sealed: &SealedMemo,
        payment: &PaymentKey<Address>,
        reader: PaymentReader,
        keys: &KeyPair,
    ) -> Option<(Memo, Opening)> {
        let commitment = &seven().amount_commitment();
        Envelope { sealed, payment, commitment }.open(reader, keys).map(|it| (it.memo, it.amount))
    }

    fn seven() -> Opening {
        Opening { value: 7, blinder: tacit_circuits::Blinder::from_uniform(&[1; 64]) }
    }

    fn payment(id: u8) -> PaymentKey<Address> {
        PaymentKey { sender: [1; 32].into(), id: PaymentId([id; 32]) }
    }

    #[test]
    fn the_longest_memo_reaches_its_readers_only() {
        let keys = [1, 2, 3].map(|seed| KeyPair::derive(&[seed; 32]));
        let memo = Memo::new(&"💶".repeat(35), &"🧾".repeat(140)).unwrap();
        let readers = keys.each_ref().map(|keys| Some(keys.public()));
        let sealed = seal(&memo, &seven(), &payment(0), readers, None);
        for (keys, reader) in keys.iter().zip([Sender, Recipient, Auditor]) {
            let (opened, amount) = open(&sealed, &payment(0), reader, keys).unwrap();
            assert_eq!((&opened, amount.value), (&memo, 7));
            assert!(open(&sealed, &payment(1), reader, keys).is_none());
            assert!(open(&sealed, &payment(0), reader, &KeyPair::derive(&[4; 32])).is_none());
        }
        let misstated = seal(&memo, &Opening::zero(), &payment(0), readers, None);
        assert!(open(&misstated, &payment(0), Sender, &keys[0]).is_none());
        let other_key = SealedMemo { key_hash: [0; 32], ..sealed };
        assert!(open(&other_key, &payment(0), Sender, &keys[0]).is_none());
    }

    #[test]
    fn an_unusable_key_costs_only_its_owner_the_memo() {
        let own = KeyPair::derive(&[1; 32]);
        let sealed = seal(
            &Memo::default(),
            &seven(),
            &payment(0),
            [Some(own.public()), Some([0; 32]), None],
            None,
        );
        assert_eq!(sealed.wrapped_keys[1..], [[0; WRAPPED_KEY_BYTES]; 2]);
        assert!(open(&sealed, &payment(0), Sender, &own).is_some());
    }

    #[test]
    fn an_annotation_opens_for_the_sender_alone_and_gives_way_to_a_long_memo() {
        let (keys, [own, other]) =
            (KeyPair::derive(&[1; 32]), [1, 2].map(|it| SealingKey([it; 32].into())));
        let annotation = Annotation { idempotency_key: "rent-3".parse().unwrap(), run: None };
        let read = |letter: &str, key| {
            let (memo, readers) = (
                Memo::new(&letter.repeat(35), &letter.repeat(140)).unwrap(),
                [Some(keys.public()); 3],
            );
            let sealed = seal(&memo, &seven(), &payment(0), readers, Some((&annotation, &own)));
            let envelope = Envelope {
                sealed: &sealed,
                payment: &payment(0),
                commitment: &seven().amount_commitment(),
            };
            let opened = envelope.open(Sender, &keys).unwrap();
            assert_eq!(opened.memo, memo);
            opened.annotation(key, &payment(0))
        };
        assert_eq!(read("月", &own), Some(annotation.clone()));
        assert_eq!([read("x", &other), read("🧾", &own)], [None, None]);
    }

    #[test]
    fn longer_memos_are_refused() {
        assert!(Memo::new(&"r".repeat(36), "").unwrap_err().to_string().contains("the most is 35"));
        assert!(
            Memo::new("", &"t".repeat(141)).unwrap_err().to_string().contains("the most is 140")
        );
    }
}
