//! The recovery phrase, and every key that derives from it.
//!
//! The signing key is the one that Polkadot tools derive from the phrase. The others come from
//! HKDF-SHA-512 over the phrase's entropy. Version 1 of that derivation is pinned by test vectors:
//! changing it would lock every wallet out of its money.

use crate::{Address, Error, Label, error::Result, memo, sealed::SealingKey};
use bip39::Mnemonic;
use hkdf::Hkdf;
use rand::{RngCore, SeedableRng, rngs::OsRng};
use rand_chacha::ChaCha20Rng;
use sha2::Sha512;
use tacit_circuits::{Blinder, register};
use tacit_ckks::ledger::SecretKey;
use tacit_client::Keypair;
use tacit_programs::KeySalt;
use tacit_protocol::{Epoch, Hash, PaymentId};
use zeroize::Zeroizing;

const SALT: &[u8] = b"tacit/keys/v1";

/// A BIP-39 phrase in English. It is wiped when dropped, and has no `Debug`.
pub struct Phrase(Mnemonic);

impl Phrase {
    /// Twenty-four new words.
    pub fn generate() -> Self {
        let mut entropy = Zeroizing::new([0; 32]);
        OsRng.fill_bytes(&mut *entropy);
        Self::from_entropy(&*entropy).expect("256 bits make a phrase")
    }

    /// Reads a phrase in any letter case and spacing, with or without numbers before its words.
    pub fn parse(text: &str) -> Result<Self> {
        let lowered = Zeroizing::new(text.to_lowercase());
        let words: Vec<_> =
            lowered.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
        Mnemonic::parse(&*Zeroizing::new(words.join(" "))).map(Self).map_err(|error| {
            Error::Invalid(match error {
                bip39::Error::BadWordCount(count) => {
                    format!("the phrase has {count} words; it needs 12, 15, 18, 21 or 24")
                }
                bip39::Error::UnknownWord(at) => {
                    format!("word {} of the phrase is not in the BIP-39 list", at + 1)
                }
                _ => "the phrase fails its checksum: a word is wrong or out of order".into(),
            })
        })
    }

    /// The words.
    pub fn words(&self) -> Zeroizing<String> {
        Zeroizing::new(self.0.to_string())
    }

    pub(crate) fn from_entropy(entropy: &[u8]) -> Option<Self> {
        Mnemonic::from_entropy(entropy).ok().map(Self)
    }

    pub(crate) fn entropy(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.0.to_entropy())
    }
}

/// An unlocked wallet's secrets.
pub struct Keys {
    pub(crate) signer: Keypair,
    entropy: Zeroizing<Vec<u8>>,
}

impl Keys {
    /// The keys of `phrase`.
    pub fn new(phrase: &Phrase) -> Self {
        let signer =
            Keypair::from_phrase(&phrase.0, None).expect("any phrase gives an sr25519 key");
        Self { signer, entropy: phrase.entropy() }
    }

    /// The account's address.
    pub fn address(&self) -> Address {
        self.signer.public_key().to_account_id()
    }

    /// The key that signs the account's extrinsics.
    pub fn signer(&self) -> &Keypair {
        &self.signer
    }

    /// The ledger secret of `epoch`, and the blinder of its `key_id`.
    pub fn ledger(&self, epoch: Epoch) -> register::Witness {
        let epoch = epoch.to_le_bytes();
        let rng = &mut ChaCha20Rng::from_seed(*self.derive("ledger", &epoch));
        let key_blinder = Blinder::from_uniform(&self.derive("key-id", &epoch));
        register::Witness { secret: SecretKey::generate(rng), key_blinder }
    }

    pub(crate) fn note(&self, epoch: Epoch) -> SealingKey {
        SealingKey(self.derive("note", &epoch.to_le_bytes()))
    }

    pub(crate) fn memo(&self, epoch: Epoch) -> memo::KeyPair {
        memo::KeyPair::derive(&self.derive("memo", &epoch.to_le_bytes()))
    }

    pub(crate) fn journal(&self) -> SealingKey {
        SealingKey(self.derive("journal", &[]))
    }

    /// The seed of the compute keys with this `salt`, on the chain `genesis`.
    pub(crate) fn compute(&self, genesis: &Hash, salt: &KeySalt) -> Zeroizing<Hash> {
        self.derive("compute", &[&genesis[..], &salt.0].concat())
    }

    /// What the chain knows `label` as. It is keyed, since a label can often be guessed.
    pub fn payment_id(&self, label: &Label) -> PaymentId {
        PaymentId(*self.derive("payment-id", label.as_str().as_bytes()))
    }

    fn derive<const LEN: usize>(&self, purpose: &str, detail: &[u8]) -> Zeroizing<[u8; LEN]> {
        let mut output = Zeroizing::new([0; LEN]);
        Hkdf::<Sha512>::new(Some(SALT), &self.entropy)
            .expand_multi_info(&[purpose.as_bytes(), b"/", detail], &mut *output)
            .expect("HKDF gives up to 16,320 bytes");
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tacit_protocol::key_hash;

    const PHRASE: &str = "bottom drive obey lake curtain smoke basket hold race lonely fit walk";

    #[test]
    fn a_pinned_phrase_gives_pinned_keys() {
        let keys = Keys::new(&Phrase::parse(PHRASE).unwrap());
        let ledger = |epoch| key_hash(&keys.ledger(epoch).secret.public_key());
        let key_id = tacit_circuits::key_id(&keys.ledger(0).secret, &keys.ledger(0).key_blinder);
        assert_eq!(keys.address().to_string(), "5DfhGyQdFobKM8NsWvEeAKk5EQQgYe9AydgJ7rMB6E1EqRzV");
        assert_eq!(
            hex::encode(keys.compute(&[1; 32], &KeySalt([2; 16])).as_slice()),
            "10648498224bf495824f282cd059c97379c47f1645688bbb462ee7687d2abfc7"
        );
        let derived = [
            ledger(0),
            ledger(1),
            *keys.note(0).0,
            *keys.journal().0,
            keys.payment_id(&"invoice-1".parse().unwrap()).0,
            keys.memo(0).public(),
            *key_id.bytes(),
        ];
        // All but the last were computed by a separate implementation of `docs/protocol.md`.
        assert_eq!(
            derived.map(hex::encode),
            [
                "29132198d21eec41580293f0cea387ca8d23c57202102162fce7a8277970a0c0",
                "88ef6efb07fb0f09a275b34998bce2c7a6d102f4d9446a978132852499337047",
                "a2df0b1a5bb1c4c6aa7850a1d7cfe2d9a5625d5a89294cf69135886b2cc49f33",
                "91994e2d17f4d3e24182161a402cf8f3113d6544e0f59b32d0649c6d34be97e3",
                "e6ee0913fac9fd1e91ceedd1491d3409b4f3a1df4447aed8788490766fddf375",
                "f916c75e4e96c3b113683c5e89dbe4bc056beaf9f7eff6263a74b1665527e52e",
                "bad0d0a85d072409c9858eba820e1de7ec1c6ecd11555c0e812f01f2ce392b12"
            ]
        );
    }

    #[test]
    fn a_phrase_reads_as_people_write_it_down() {
        let numbered: String =
            PHRASE.split(' ').zip(1..).map(|(word, n)| format!("{n}. {word}\r\n")).collect();
        for text in [
            PHRASE.to_uppercase(),
            format!("\u{feff} {PHRASE}\n"),
            PHRASE.replace(' ', ",\u{a0}"),
            numbered,
        ] {
            assert_eq!(*Phrase::parse(&text).unwrap().words(), PHRASE);
        }
    }

    #[test]
    fn a_bad_phrase_is_refused_without_repeating_its_words() {
        for (text, cause) in [
            (PHRASE.replace(" walk", ""), "11 words"),
            (PHRASE.replace("obey", "obay"), "word 3"),
            (PHRASE.replace("bottom drive", "drive bottom"), "checksum"),
        ] {
            let message = Phrase::parse(&text).err().unwrap().to_string();
            assert!(
                message.contains(cause) && text.split(' ').all(|w| !message.contains(w)),
                "{message}"
            );
        }
    }
}
