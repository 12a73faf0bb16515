//! Every key that derives from the recovery phrase.
//!
//! The signing key is the one that Polkadot tools derive from the phrase. The others come from
//! HKDF-SHA-512 over the phrase's entropy. Version 1 of that derivation is pinned by test vectors:
//! changing it would lock every wallet out of its money.

use crate::{Address, Error, IdempotencyKey, Phrase, error::Result, memo, sealed::SealingKey};
use codec::{Decode, DecodeAll, Encode};
use hkdf::Hkdf;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use sha2::Sha512;
use std::collections::BTreeSet;
use tacit_circuits::{Blinder, register};
use tacit_ckks::ledger::SecretKey;
use tacit_client::Keypair;
use tacit_programs::KeySalt;
use tacit_protocol::{BoundedVec, Epoch, Hash, KeyRef, MAX_SIGNERS, PaymentId, Signers, key_hash};
use zeroize::{ZeroizeOnDrop, Zeroizing};

const SALT: &[u8] = b"tacit/keys/v1";

/// What reads the cells, memos and notes of one epoch.
#[derive(Clone, Encode, Decode, ZeroizeOnDrop)]
pub(crate) struct EpochSecrets {
    ledger: [u8; 32],
    key_blinder: [u8; 64],
    memo: [u8; 32],
    note: [u8; 32],
}

impl EpochSecrets {
    pub fn ledger(&self) -> register::Witness {
        let secret = SecretKey::generate(&mut ChaCha20Rng::from_seed(self.ledger));
        register::Witness { secret, key_blinder: Blinder::from_uniform(&self.key_blinder) }
    }

    pub fn memo(&self) -> memo::KeyPair {
        memo::KeyPair::derive(&self.memo)
    }

    pub fn note(&self) -> SealingKey {
        SealingKey(self.note.into())
    }

    /// Whether these are the secrets behind the ledger key `name`.
    pub fn open(&self, name: &KeyRef) -> bool {
        key_hash(&self.ledger().secret.public_key()) == name.hash
    }

    /// What an auditor's successor needs, which leaves out the note key.
    pub fn to_handover(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new((&self.ledger, &self.key_blinder, &self.memo).encode())
    }

    pub fn from_handover(mut bytes: &[u8]) -> Option<Self> {
        let (ledger, key_blinder, memo) = DecodeAll::decode_all(&mut bytes).ok()?;
        Some(Self { ledger, key_blinder, memo, note: [0; 32] })
    }
}

/// What a wallet keeps under its passphrase. The encoding is part of keystores and backups.
#[derive(Clone, Encode, Decode, ZeroizeOnDrop)]
enum Root {
    Phrase {
        entropy: Vec<u8>,
        /// The owners of the joint account that shares the phrase.
        #[zeroize(skip)]
        signers: Option<Signers<Address>>,
    },
    View {
        address: [u8; 32],
        journal: [u8; 32],
        #[zeroize(skip)]
        epochs: Vec<EpochSecrets>,
    },
}

/// An unlocked wallet's secrets.
#[derive(Clone)]
pub struct Keys {
    root: Root,
    address: Address,
    /// A joint account has none, and a view-only wallet lacks it.
    signer: Option<Keypair>,
}

impl Keys {
    /// The keys of `phrase`.
    pub fn new(phrase: &Phrase) -> Self {
        let signer =
            Keypair::from_phrase(&phrase.0, None).expect("any phrase gives an sr25519 key");
        let root = Root::Phrase { entropy: phrase.entropy().to_vec(), signers: None };
        Self { root, address: signer.public_key().to_account_id(), signer: Some(signer) }
    }

    /// The keys of the account that any `threshold` of `signers` control, and whose `phrase` they share.
    pub fn joint(phrase: &Phrase, threshold: u16, signers: &[Address]) -> Result<Self> {
        let accounts = Vec::from_iter(BTreeSet::from_iter(signers.iter().copied()));
        if accounts.len() < signers.len() {
            return Err(Error::Invalid("a signer is listed twice".into()));
        }
        let accounts = BoundedVec::try_from(accounts).ok();
        let accounts = accounts.filter(|all| (2..=all.len()).contains(&threshold.into())).ok_or_else(|| {
            Error::Invalid(format!(
                "a joint account has 2 to {MAX_SIGNERS} signers, and a threshold from 2 to their number"
            ))
        })?;
        let signers = Signers { threshold, accounts };
        let address = signers.account().into();
        let root = Root::Phrase { entropy: phrase.entropy().to_vec(), signers: Some(signers) };
        Ok(Self { root, address, signer: None })
    }

    /// What reads the account up to `epoch`, and signs nothing.
    pub(crate) fn view(&self, epoch: Epoch) -> Result<Self> {
        let epochs = (0..=epoch).map(|epoch| self.epoch(epoch)).collect::<Result<_>>()?;
        let root = Root::View { address: self.address.0, journal: *self.journal().0, epochs };
        Ok(Self { root, address: self.address, signer: None })
    }

    pub(crate) fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.root.encode())
    }

    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let root = Root::decode_all(&mut bytes).ok()?;
        match &root {
            Root::Phrase { entropy, signers: None } => {
                Some(Self::new(&Phrase::from_entropy(entropy)?))
            }
            Root::Phrase { entropy, signers: Some(Signers { threshold, accounts }) } => {
                Self::joint(&Phrase::from_entropy(entropy)?, *threshold, accounts).ok()
            }
            Root::View { address, .. } => {
                Some(Self { address: (*address).into(), root, signer: None })
            }
        }
    }

    /// The account's address.
    pub fn address(&self) -> Address {
        self.address
    }

    /// The recovery phrase, unless the wallet is view-only.
    pub fn phrase(&self) -> Result<Phrase> {
        Phrase::from_entropy(self.entropy()?).ok_or(Error::ViewOnly)
    }

    /// Who owns the account, if it is joint.
    pub fn signers(&self) -> Option<&Signers<Address>> {
        match &self.root {
            Root::Phrase { signers, .. } => signers.as_ref(),
            Root::View { .. } => None,
        }
    }

    pub(crate) fn is_view_only(&self) -> bool {
        matches!(self.root, Root::View { .. })
    }

    /// The key that signs the account's extrinsics, if one does and the wallet has it.
    pub fn signer(&self) -> Result<&Keypair> {
        self.signer.as_ref().ok_or(if self.is_view_only() { Error::ViewOnly } else { Error::Joint })
    }

    pub(crate) fn epoch(&self, epoch: Epoch) -> Result<EpochSecrets> {
        if let Root::View { epochs, .. } = &self.root {
            return epochs.get(epoch as usize).cloned().ok_or(Error::StaleView);
        }
        let epoch = &epoch.to_le_bytes();
        Ok(EpochSecrets {
            ledger: *self.derive("ledger", epoch)?,
            key_blinder: *self.derive("key-id", epoch)?,
            memo: *self.derive("memo", epoch)?,
            note: *self.derive("note", epoch)?,
        })
    }

    /// The ledger secret of `epoch`, and the blinder of its `key_id`.
    pub fn ledger(&self, epoch: Epoch) -> Result<register::Witness> {
        Ok(self.epoch(epoch)?.ledger())
    }

    pub(crate) fn journal(&self) -> SealingKey {
        SealingKey(match &self.root {
            Root::Phrase { entropy, .. } => derive(entropy, "journal", &[]),
            Root::View { journal, .. } => (*journal).into(),
        })
    }

    /// The seed of the compute keys with this `salt`, on the chain `genesis`.
    pub(crate) fn compute(&self, genesis: &Hash, salt: &KeySalt) -> Result<Zeroizing<Hash>> {
        self.derive("compute", &[&genesis[..], &salt.0].concat())
    }

    /// The seed of this party's secrets in the joint `run` with this full hash, on the chain `genesis`.
    pub(crate) fn joint_run(&self, genesis: &Hash, run: &Hash) -> Result<Zeroizing<Hash>> {
        self.derive("joint-run", &[*genesis, *run].concat())
    }

    /// What the chain knows `idempotency_key` as during a key `epoch`, whoever signs. Its text can often be guessed, so
    /// it is keyed, and by a key that a copy from before that epoch lacks.
    pub fn payment_id(&self, epoch: Epoch, idempotency_key: &IdempotencyKey) -> Result<PaymentId> {
        let id =
            derive(&*self.note(epoch)?.0, "payment-id", idempotency_key.significant().as_bytes());
        Ok(PaymentId(*id).for_epoch(epoch))
    }

    /// Every ID under which the account may have paid `idempotency_key` up to `epoch`, as far as these keys can tell.
    pub(crate) fn payment_ids(
        &self,
        epoch: Epoch,
        idempotency_key: &IdempotencyKey,
    ) -> Vec<PaymentId> {
        let bound = (0..=epoch).filter_map(|epoch| self.payment_id(epoch, idempotency_key).ok());
        // Version 1 had one ID for delegates, and another for the phrase.
        let delegated =
            derive(&*self.journal().0, "delegated-id", idempotency_key.significant().as_bytes());
        bound.chain([PaymentId(*delegated)]).chain(self.phrase_id(idempotency_key).ok()).collect()
    }

    /// An ID for `idempotency_key` that only the phrase gives, and no rekey changes.
    pub(crate) fn phrase_id(&self, idempotency_key: &IdempotencyKey) -> Result<PaymentId> {
        Ok(PaymentId(*self.derive("payment-id", idempotency_key.significant().as_bytes())?))
    }

    fn note(&self, epoch: Epoch) -> Result<SealingKey> {
        match &self.root {
            Root::View { .. } => Ok(self.epoch(epoch)?.note()),
            Root::Phrase { .. } => Ok(SealingKey(self.derive("note", &epoch.to_le_bytes())?)),
        }
    }

    fn entropy(&self) -> Result<&[u8]> {
        match &self.root {
            Root::Phrase { entropy, .. } => Ok(entropy),
            Root::View { .. } => Err(Error::ViewOnly),
        }
    }

    fn derive<const LEN: usize>(
        &self,
        purpose: &str,
        detail: &[u8],
    ) -> Result<Zeroizing<[u8; LEN]>> {
        Ok(derive(self.entropy()?, purpose, detail))
    }
}

pub(crate) fn derive<const LEN: usize>(
    entropy: &[u8],
    purpose: &str,
    detail: &[u8],
) -> Zeroizing<[u8; LEN]> {
    let mut output = Zeroizing::new([0; LEN]);
    Hkdf::<Sha512>::new(Some(SALT), entropy)
        .expand_multi_info(&[purpose.as_bytes(), b"/", detail], &mut *output)
        .expect("HKDF gives up to 16,320 bytes");
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    const PHRASE: &str = "bottom drive obey lake curtain smoke basket hold race lonely fit walk";

    #[test]
    fn a_pinned_phrase_gives_pinned_keys() {
        let keys = Keys::new(&Phrase::parse(PHRASE).unwrap());
        let first = keys.epoch(0).unwrap();
        let ledger = |epoch| key_hash(&keys.ledger(epoch).unwrap().secret.public_key());
        let key_id = tacit_circuits::key_id(&first.ledger().secret, &first.ledger().key_blinder);
        assert_eq!(keys.address().to_string(), "5DfhGyQdFobKM8NsWvEeAKk5EQQgYe9AydgJ7rMB6E1EqRzV");
        assert_eq!(
            hex::encode(keys.compute(&[1; 32], &KeySalt([2; 16])).unwrap().as_slice()),
            "10648498224bf495824f282cd059c97379c47f1645688bbb462ee7687d2abfc7"
        );
        let derived = [
            ledger(0),
            ledger(1),
            *first.note().0,
            *keys.journal().0,
            keys.phrase_id(&"invoice-1".parse().unwrap()).unwrap().0,
            first.memo().public(),
            *key_id.bytes(),
        ];
        // All but the last were computed by a separate implementation of `docs/contributor/protocol.md`.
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
    fn a_view_reads_its_epochs_and_holds_nothing_that_signs() {
        let phrase = Phrase::parse(PHRASE).unwrap();
        let (keys, entropy) = (Keys::new(&phrase), phrase.entropy());
        let bytes = keys.view(1).unwrap().to_bytes();
        assert!(!bytes.windows(entropy.len()).any(|window| window == *entropy));

        let view = Keys::from_bytes(&bytes).unwrap();
        assert_eq!(
            (view.address(), view.epoch(1).unwrap().encode()),
            (keys.address(), keys.epoch(1).unwrap().encode())
        );
        assert!(matches!(view.epoch(2), Err(Error::StaleView)));
        assert!(matches!(
            (view.signer(), view.phrase()),
            (Err(Error::ViewOnly), Err(Error::ViewOnly))
        ));
    }

    #[test]
    fn a_copy_shares_the_ids_of_its_epochs_and_cannot_derive_later_ones() {
        let (keys, idempotency_key) =
            (Keys::new(&Phrase::parse(PHRASE).unwrap()), "rent-3".parse().unwrap());
        let (view, all) = (keys.view(0).unwrap(), keys.payment_ids(1, &idempotency_key));
        assert_eq!(
            hex::encode(all[0].0),
            "d13493c1ac91493282635dc94ab939f5ea0777a474616369742f696400000000"
        );
        assert_eq!(
            Vec::from_iter(all.iter().map(PaymentId::epoch)),
            [Some(0), Some(1), None, None]
        );
        assert_ne!(all[0].0[..20], all[1].0[..20]);
        assert_eq!(view.payment_ids(1, &idempotency_key), [all[0], all[2]]);
    }

    #[test]
    fn a_joint_account_depends_on_its_signers_and_not_on_their_order() {
        let (phrase, [a, b, c]) =
            (Phrase::generate(), [1, 2, 3].map(|byte| Address::from([byte; 32])));
        let address = |threshold, signers: &[Address]| {
            Keys::joint(&phrase, threshold, signers).ok().map(|keys| keys.address())
        };
        assert_eq!(address(2, &[a, b, c]).unwrap(), address(2, &[c, a, b]).unwrap());
        assert_ne!(address(2, &[a, b, c]), address(3, &[a, b, c]));
        assert_eq!([address(1, &[a, b]), address(3, &[a, b]), address(2, &[a, a, b])], [None; 3]);
    }
}
