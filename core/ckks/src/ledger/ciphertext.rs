//! Encryption for several readers at once, and the sums that the ledger forms.

use super::{
    DEGREE, DIGIT_BITS, DIGITS, Full, Head, PublicKey, SCALE_BITS, Small, exact_product,
    shared_polynomial,
};
use codec::{Decode, DecodeWithMemTracking, Encode, MaxEncodedLen};
use core::array;
use rand::{CryptoRng, RngCore};
use scale_info::{Path, Type, TypeInfo, build::Fields};

/// The first byte of a versioned format. Decoding refuses a version that it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Encode, Decode, DecodeWithMemTracking, MaxEncodedLen, TypeInfo)]
pub enum Version {
    /// The current version.
    #[default]
    #[codec(index = 1)]
    V1,
}

/// One amount, encrypted for `READERS` keys under a shared `c1`.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking, MaxEncodedLen)]
pub struct Ciphertext<const READERS: usize> {
    /// The format's version.
    pub version: Version,
    /// `a*u + e1`.
    pub c1: Full,
    /// For each reader's `b`, the first sixteen coefficients of `b*u + e0 + scale*digits`.
    pub c0: [Head; READERS],
}

/// A payment's amount, in the order of [`PaymentReader`].
pub type PaymentCiphertext = Ciphertext<3>;
/// A part of a balance, in the order of [`CellReader`].
pub type CellCiphertext = Ciphertext<2>;

// A derive would give both sizes one name, and Polkadot.js would take one for the other.
macro_rules! describe {
    ($($name:ident: $readers:literal),*) => {$(
        impl TypeInfo for $name {
            type Identity = Self;

            fn type_info() -> Type {
                let fields = Fields::named()
                    .field(|field| field.name("version").ty::<Version>())
                    .field(|field| field.name("c1").ty::<Full>())
                    .field(|field| field.name("c0").ty::<[Head; $readers]>());
                Type::builder().path(Path::new(stringify!($name), module_path!())).composite(fields)
            }
        }
    )*};
}
describe!(PaymentCiphertext: 3, CellCiphertext: 2);

/// Who can read a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum PaymentReader {
    Sender,
    Recipient,
    Auditor,
}

/// Who can read a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CellReader {
    Owner,
    Auditor,
}

/// The secrets behind one ciphertext, which its proof needs. Wiped when dropped.
#[derive(Clone)]
pub struct Randomness<const READERS: usize> {
    /// N ternary coefficients.
    pub u: Small,
    /// The N errors in `c1`.
    pub e1: Small,
    /// The sixteen errors in each `c0`.
    pub e0: [Small; READERS],
}

impl<const READERS: usize> Randomness<READERS> {
    pub(super) fn sample(rng: &mut (impl RngCore + CryptoRng)) -> Self {
        Self {
            u: Small::ternary(DEGREE, rng),
            e1: Small::error(DEGREE, rng),
            e0: array::from_fn(|_| Small::error(DIGITS, rng)),
        }
    }
}

/// The `c0` that holds `amount` under the first sixteen coefficients of `mask`.
pub(super) fn masked(mask: &[i128], errors: &Small, amount: u64) -> Head {
    Head::from_integers(|i| mask[i] + i128::from(errors[i]) + i128::from(scaled_digit(amount, i)))
}

/// The base-16 digits of `amount`, lowest first.
pub fn digits(amount: u64) -> Small {
    Small::from_fn(DIGITS, |index| (scaled_digit(amount, index) >> SCALE_BITS) as i64)
}

/// Coefficient `index`, below sixteen, of the plaintext that holds `amount`.
pub fn scaled_digit(amount: u64, index: usize) -> u64 {
    ((amount >> (index as u32 * DIGIT_BITS)) & ((1 << DIGIT_BITS) - 1)) << SCALE_BITS
}

impl<const READERS: usize> Ciphertext<READERS> {
    /// Encrypts `amount` with fresh randomness.
    pub fn encrypt(
        amount: u64,
        readers: &[PublicKey; READERS],
        rng: &mut (impl RngCore + CryptoRng),
    ) -> (Self, Randomness<READERS>) {
        let randomness = Randomness::sample(rng);
        (Self::from_randomness(amount, readers, &randomness), randomness)
    }

    /// The ciphertext that `randomness` gives. One `u` used for two amounts reveals their
    /// difference, so anything but a check or a test should call [`Self::encrypt`].
    pub fn from_randomness(
        amount: u64,
        readers: &[PublicKey; READERS],
        Randomness { u, e1, e0 }: &Randomness<READERS>,
    ) -> Self {
        let mask = exact_product(&shared_polynomial(), u);
        let c1 = Full::from_integers(|i| mask[i] + i128::from(e1[i]));
        let c0 = array::from_fn(|at| masked(&exact_product(&readers[at].0, u), &e0[at], amount));
        Self { version: Version::V1, c1, c0 }
    }
}

impl<const READERS: usize> Default for Ciphertext<READERS> {
    /// The noiseless zero.
    fn default() -> Self {
        Self { version: Version::V1, c1: Full::default(), c0: array::from_fn(|_| Head::default()) }
    }
}

impl PaymentCiphertext {
    /// A bundle's `total`, as a payment that debits its sender and has no recipient.
    pub fn of_total(Ciphertext { version, c1, c0: [sender, auditor] }: CellCiphertext) -> Self {
        Self { version, c1, c0: [sender, Head::default(), auditor] }
    }

    /// The part that `reader` decrypts.
    pub fn part(&self, reader: PaymentReader) -> (&Head, &Full) {
        (&self.c0[reader as usize], &self.c1)
    }
}

impl CellCiphertext {
    /// The part that `reader` decrypts.
    pub fn part(&self, reader: CellReader) -> (&Head, &Full) {
        (&self.c0[reader as usize], &self.c1)
    }

    /// Adds `payment` to its recipient's cell.
    pub fn credit(&mut self, payment: &PaymentCiphertext) {
        let ([owner, auditor], [_, recipient, audited]) = (&mut self.c0, &payment.c0);
        self.c1 += &payment.c1;
        *owner += recipient;
        *auditor += audited;
    }

    /// Takes `payment` from its sender's cell.
    pub fn debit(&mut self, payment: &PaymentCiphertext) {
        let ([owner, auditor], [sender, _, audited]) = (&mut self.c0, &payment.c0);
        self.c1 -= &payment.c1;
        *owner -= sender;
        *auditor -= audited;
    }

    /// Adds a public amount, and no noise.
    pub fn credit_public(&mut self, amount: u64) {
        let plaintext = plaintext(amount);
        self.c0.iter_mut().for_each(|c0| *c0 += &plaintext);
    }

    /// Takes a public amount, and adds no noise.
    pub fn debit_public(&mut self, amount: u64) {
        let plaintext = plaintext(amount);
        self.c0.iter_mut().for_each(|c0| *c0 -= &plaintext);
    }

    /// Adds another cell that is under the same keys.
    pub fn merge(&mut self, other: &Self) {
        self.c1 += &other.c1;
        self.c0.iter_mut().zip(&other.c0).for_each(|(own, other)| *own += other);
    }
}

fn plaintext(amount: u64) -> Head {
    Head::from_integers(|i| scaled_digit(amount, i).into())
}
