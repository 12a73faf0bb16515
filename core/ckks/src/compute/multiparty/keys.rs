//! A party's secrets, its shares of the joint keys, and the keys that all shares add up to.

use crate::{
    compute::{
        Context, Error, Header, Kind, Packed, PublicKey, SecretKey,
        header::Seed,
        keys::{ternary, transformed, uniform},
        rns::Rns,
        row::Prime,
    },
    small::Small,
};
use codec::Encode;
use rand::{CryptoRng, Rng};
use std::sync::Arc;
use zeroize::Zeroizing;

/// What all parties derive the uniform polynomials of one joint key's shares from.
#[derive(Clone, Copy)]
pub struct CommonSeed(pub Seed);

impl CommonSeed {
    /// The seed of one `digit` of the shares of this `kind`. Two shares on one polynomial would
    /// give away what they hide.
    pub fn of(self, kind: Kind, digit: usize) -> Seed {
        let input = ("tacit/common-seed/v1", self.0, kind, digit as u8).encode();
        let digest = blake2b_simd::Params::new().hash_length(size_of::<Seed>()).hash(&input);
        core::array::from_fn(|at| digest.as_bytes()[at])
    }
}

/// One party's share of a joint key, or the sum of several parties' shares.
#[derive(Clone)]
pub struct Share {
    context: Context,
    header: Header,
    /// As values.
    polys: Vec<Rns>,
}

/// One holder of a joint key. Its secrets are wiped when it is dropped, and it has no `Debug`.
///
/// Two versions of one share give away the secret, so never let a second one out.
pub struct Party {
    pub(super) secret: SecretKey,
    /// Hides the secret in the first round of the relinearisation key, and leaves it in the second.
    ephemeral: Zeroizing<Rns>,
    common: CommonSeed,
}

impl Party {
    /// Samples its secrets. A seeded `rng` always gives the same ones.
    pub fn generate(
        context: &Context,
        common: CommonSeed,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Self {
        let secret = SecretKey::generate(context, rng);
        Self { secret, ephemeral: ternary(context, rng), common }
    }

    fn share(&self, kind: Kind, level: usize, polys: Vec<Rns>) -> Share {
        Share { context: self.secret.context.clone(), header: Header { kind, level }, polys }
    }

    /// A fresh error, plus the products of these `pairs`.
    fn noisy(
        &self,
        primes: &[Arc<Prime>],
        pairs: &[[&Rns; 2]],
        rng: &mut (impl Rng + CryptoRng),
    ) -> Rns {
        // The products are added in place, so the error's values are never left in memory.
        let mut sum = transformed(primes, &Small::error(self.secret.context.degree(), rng));
        for (row, prime) in sum.0.iter_mut().zip(primes) {
            pairs
                .iter()
                .for_each(|[left, right]| row.add_product(left.row(prime), right.row(prime)));
        }
        sum
    }

    /// Adds `hidden` times the special prime to the row `digit` of `poly`.
    fn hide(&self, poly: &mut Rns, digit: usize, hidden: &Rns) {
        let special = self.secret.context.special().value as f64;
        poly.0[digit].add_multiple(&hidden.0[digit].entries, special);
    }

    /// Its share of the key that inputs are encrypted with.
    pub fn public_key_share(&self, rng: &mut (impl Rng + CryptoRng)) -> Share {
        let (context, kind) = (&self.secret.context, Kind::PublicKeyShare);
        let mask = uniform(context, &context.0.primes, self.common.of(kind, 0));
        let body = self.noisy(&context.0.primes, &[[&mask, &negated(&self.secret.values)]], rng);
        self.share(kind, context.depth(), vec![body])
    }

    /// Its share of the key for rotating ciphertexts of up to `level` by `steps`.
    pub fn rotation_share(
        &self,
        steps: usize,
        level: usize,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Share {
        let SecretKey { context, values: secret } = &self.secret;
        let (steps, level) = (steps % context.slots(), level.min(context.depth()));
        let (kind, primes) = (Kind::RotationShare(steps as u16), context.extended(level));
        let rotated = Zeroizing::new(secret.permuted(&context.rotation(steps)));
        let negated = negated(secret);
        let sample = |digit| {
            let mask = uniform(context, &primes, self.common.of(kind, digit));
            let mut body = self.noisy(&primes, &[[&mask, &negated]], rng);
            self.hide(&mut body, digit, &rotated);
            body
        };
        self.share(kind, level, (0..=level).map(sample).collect())
    }

    /// Its first share of the key for multiplying ciphertexts of up to `level`.
    pub fn first_relinearisation_share(
        &self,
        level: usize,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Share {
        let SecretKey { context, values: secret } = &self.secret;
        let (kind, level) = (Kind::FirstRelinearisationShare, level.min(context.depth()));
        let (primes, negated) = (context.extended(level), negated(&self.ephemeral));
        let samples = |digit| {
            let mask = uniform(context, &primes, self.common.of(kind, digit));
            let mut first = self.noisy(&primes, &[[&mask, &negated]], rng);
            self.hide(&mut first, digit, secret);
            [first, self.noisy(&primes, &[[&mask, secret]], rng)]
        };
        self.share(kind, level, (0..=level).flat_map(samples).collect())
    }

    /// Its second share of that key, from the sum of all parties' `first` ones.
    pub fn second_relinearisation_share(
        &self,
        first: &Share,
        rng: &mut (impl Rng + CryptoRng),
    ) -> Result<Share, Error> {
        let SecretKey { context, values: secret } = &self.secret;
        context.check_same(&first.context)?;
        first.check_kind(Kind::FirstRelinearisationShare)?;
        let (level, mut difference) = (first.header.level, self.ephemeral.clone());
        difference.add_multiple(secret, -1.0);
        let primes = context.extended(level);
        let sample = |[body, mask]: &[Rns; 2]| {
            self.noisy(&primes, &[[body, secret], [mask, &difference]], rng)
        };
        let polys = first.polys.as_chunks().0.iter().map(sample).collect();
        Ok(self.share(Kind::SecondRelinearisationShare, level, polys))
    }
}

fn negated(secret: &Rns) -> Zeroizing<Rns> {
    let mut negated = Zeroizing::new(secret.clone());
    negated.multiply_add(-1.0, 0.0);
    negated
}

impl TryFrom<&Packed> for Share {
    type Error = Error;

    fn try_from(packed: &Packed) -> Result<Self, Error> {
        let header = Header { kind: packed.kind(), level: packed.level() };
        match header.kind {
            Kind::PublicKeyShare
            | Kind::RotationShare(_)
            | Kind::FirstRelinearisationShare
            | Kind::SecondRelinearisationShare => {
                Ok(Self { context: packed.context.clone(), header, polys: packed.polys() })
            }
            other => Err(Error::WrongKind(other)),
        }
    }
}

impl Share {
    fn check_kind(&self, kind: Kind) -> Result<(), Error> {
        (self.header.kind == kind).then_some(()).ok_or(Error::WrongKind(self.header.kind))
    }

    fn check_fits(&self, other: &Self, kind: Kind) -> Result<(), Error> {
        self.context.check_same(&other.context)?;
        let fits = other.header == Header { kind, level: self.header.level };
        fits.then_some(()).ok_or(Error::WrongKind(other.header.kind))
    }

    fn packed(&self, kind: Kind, seeds: Vec<Seed>) -> Packed {
        Packed::new(
            &self.context,
            kind,
            seeds,
            &Vec::from_iter(self.polys.iter().map(Rns::coefficients)),
        )
    }

    /// The form in which it travels.
    pub fn pack(&self) -> Packed {
        self.packed(self.header.kind, Vec::new())
    }

    /// Adds another party's share of the same key.
    pub fn add(&mut self, other: &Self) -> Result<(), Error> {
        self.check_fits(other, self.header.kind)?;
        self.polys.iter_mut().zip(&other.polys).for_each(|(sum, poly)| sum.add_multiple(poly, 1.0));
        Ok(())
    }

    /// The joint public key, from the sum of all parties' shares.
    pub fn public_key(self, common: CommonSeed) -> Result<PublicKey, Error> {
        self.check_kind(Kind::PublicKeyShare)?;
        let Self { context, header, polys: mut parts } = self;
        (header.level == context.depth()).then_some(()).ok_or(Error::WrongKind(header.kind))?;
        parts.push(uniform(&context, &context.0.primes, common.of(header.kind, 0)));
        Ok(PublicKey { context, parts })
    }

    /// A joint rotation key, likewise.
    pub fn rotation_key(&self, common: CommonSeed) -> Result<Packed, Error> {
        let Header { kind: kind @ Kind::RotationShare(steps), level } = self.header else {
            return Err(Error::WrongKind(self.header.kind));
        };
        let seeds = (0..=level).map(|digit| common.of(kind, digit)).collect();
        Ok(self.packed(Kind::Rotation(steps), seeds))
    }

    /// The joint relinearisation key, from the sums of all `first` shares and of all `second` ones.
    pub fn relinearisation_key(first: &Self, second: &Self) -> Result<Packed, Error> {
        first.check_kind(Kind::FirstRelinearisationShare)?;
        first.check_fits(second, Kind::SecondRelinearisationShare)?;
        let masks = first.polys.iter().skip(1).step_by(2);
        let samples = second.polys.iter().zip(masks).flat_map(<[_; 2]>::from);
        let polys = Vec::from_iter(samples.map(Rns::coefficients));
        Ok(Packed::new(&first.context, Kind::JointRelinearisation, Vec::new(), &polys))
    }
}
