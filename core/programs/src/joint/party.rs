//! The messages that one party sends, and reading the shares that it receives.
//!
//! Its secrets come from one seed. Every other random number comes from that seed and from all that the
//! message depends on, so the same message comes out each time and different ones share no randomness.

use super::{
    Catalogue, Evaluation, Impossible, KeySum, Malformed, Message, Results, Round, Session, Values,
    results,
    sealing::{Sealed, UnsealingKey},
    session::decode_list,
};
use crate::execution::Fault;
use codec::Encode;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;
use rayon::prelude::*;
use std::collections::BTreeMap;
use tacit_ckks::compute::{
    Ciphertext, Header, Kind, Packed,
    multiparty::{self, DecryptionShare},
};
use tacit_protocol::{Hash, hash};
use zeroize::Zeroizing;

/// One party of one run.
pub struct Party {
    /// The run.
    pub session: Session,
    /// Its place among the parties.
    pub position: u8,
    seed: Zeroizing<Hash>,
    secrets: multiparty::Party,
    unsealing_key: UnsealingKey,
}

/// For each value that a party reads, the sum of some parties' shares of each of its ciphertexts.
#[derive(Default)]
pub struct ShareSum(BTreeMap<usize, Vec<DecryptionShare>>);

fn stream(seed: &Hash, purpose: impl Encode) -> ChaCha20Rng {
    ChaCha20Rng::from_seed(hash("tacit/joint-stream/v1", &(seed, purpose)))
}

/// What the shares of `sender` for the opened value `at` are sealed for.
fn sealing_context(session: &Session, sender: u8, at: usize) -> Vec<u8> {
    ("tacit/joint-share/v1", session.run, sender, at as u8).encode()
}

impl Party {
    /// The party at `position`, whose secret `seed` must serve no other run.
    pub fn new(session: Session, position: u8, seed: &Hash) -> Self {
        let rng = &mut stream(seed, "secrets");
        let secrets = multiparty::Party::generate(&session.context(), session.common_seed(), rng);
        let unsealing_key = UnsealingKey::derive(&mut stream(seed, "sealing"));
        Self { session, position, seed: Zeroizing::new(*seed), secrets, unsealing_key }
    }

    fn message(&self, round: Round, body: impl Encode) -> Message {
        Message::new(self.session.run, round, self.position, &body.encode())
    }

    /// Its message of [`Round::Catalogue`].
    pub fn catalogue(&self, catalogue: &Catalogue) -> Message {
        self.message(Round::Catalogue, catalogue)
    }

    /// Its message of [`Round::Keys`].
    pub fn keys(&self) -> Message {
        let share = |Header { kind, level }| {
            let rng = &mut stream(&self.seed, (Round::Keys, kind));
            let share = match kind {
                Kind::PublicKeyShare => self.secrets.public_key_share(rng),
                Kind::RotationShare(steps) => self.secrets.rotation_share(steps.into(), level, rng),
                _ => self.secrets.first_relinearisation_share(level, rng),
            };
            share.pack().to_bytes()
        };
        let shares: Vec<_> = self.session.key_headers().into_par_iter().map(share).collect();
        self.message(Round::Keys, (self.unsealing_key.public(), shares))
    }

    /// Its message of [`Round::Inputs`], from the sum of every party's `keys`.
    pub fn inputs(&self, keys: &KeySum, Values(values): &Values) -> Result<Message, Fault> {
        let mut blobs = Vec::new();
        if self.session.plan.circuit.relinearisation_level().is_some() {
            let rng = &mut stream(&self.seed, (Round::Inputs, "relinearisation", keys.digest));
            blobs.push(
                self.secrets.second_relinearisation_share(&keys.shares[1], rng)?.pack().to_bytes(),
            );
        }
        let key = keys.shares[0].clone().public_key(self.session.common_seed())?;
        let content = Zeroizing::new(hash("tacit/joint-values/v1", &(keys.digest, &**values)));
        let encrypt = |(at, slots): (usize, &Vec<_>)| {
            let rng = &mut stream(&self.seed, (Round::Inputs, "input", &*content, at as u32));
            key.encrypt_precise(slots, rng).map(|packed| packed.to_bytes())
        };
        blobs.extend(values.par_iter().enumerate().map(encrypt).collect::<Result<Vec<_>, _>>()?);
        Ok(self.message(Round::Inputs, blobs))
    }

    /// Its message of [`Round::Shares`]. It takes only what this machine has evaluated, since anyone else
    /// could pass an input off as a result.
    pub fn shares(&self, keys: &KeySum, results: &Evaluation) -> Result<Message, Fault> {
        let session = &self.session;
        let outputs = results.blobs.chunks(session.chunking().chunks(&session.plan.inputs));
        let mut all = Vec::new();
        for ((at, value), (chunks, accuracy)) in
            session.plan.opened.iter().enumerate().zip(outputs.zip(session.accuracy()))
        {
            let rng = &mut stream(&self.seed, (Round::Shares, keys.digest, results.hash, at as u8));
            let mut plain = Zeroizing::new(Vec::new());
            for range in session.opened_chunks(at) {
                let read = |blob: &Vec<u8>| {
                    Ciphertext::try_from(&Packed::from_bytes(&session.context(), blob)?)
                };
                let sum = chunks[range].iter().map(read).reduce(|sum, next| sum?.add(&next?));
                let sum = sum.ok_or(Fault::Malformed)??;
                let mut share =
                    self.secrets.decryption_share(&sum, value.opening, accuracy.flood_bits, rng)?;
                // So that a reader needs this round's messages and no others.
                if self.position == 0 {
                    share.add(&DecryptionShare::of_nobody(&sum, value.opening))?;
                }
                plain.extend(share.to_bytes());
            }
            let readers = session
                .parties_in(&value.readers)
                .map(|party| keys.sealing_keys[usize::from(party)]);
            all.push(Sealed::new(
                &plain,
                &sealing_context(session, self.position, at),
                &Vec::from_iter(readers),
                rng,
            ));
        }
        Ok(self.message(Round::Shares, all))
    }

    /// Whether it reads any output.
    pub fn is_reader(&self) -> bool {
        let mut readers =
            self.session.plan.outputs.iter().flat_map(|it| self.session.parties_in(&it.readers));
        readers.any(|party| party == self.position)
    }

    /// Adds what this party can open of the `body` that `sender` sent in [`Round::Shares`].
    pub fn add_shares(
        &self,
        ShareSum(sums): &mut ShareSum,
        sender: u8,
        body: &[u8],
    ) -> Result<(), Malformed> {
        let (session, context) = (&self.session, self.session.context());
        let mut add = || {
            let all = decode_list::<Sealed>(body, session.plan.opened.len())
                .filter(|all| all.len() == session.plan.opened.len())?;
            for ((at, value), sealed) in session.plan.opened.iter().enumerate().zip(all) {
                let Some(rank) =
                    session.parties_in(&value.readers).position(|it| it == self.position)
                else {
                    continue;
                };
                let plain = sealed.open(
                    &sealing_context(session, sender, at),
                    rank,
                    &self.unsealing_key,
                )?;
                (plain.len() == session.share_bytes(at) * session.opened_chunks(at).len())
                    .then_some(())?;
                let sums = sums.entry(at).or_default();
                for (place, bytes) in plain.chunks(session.share_bytes(at)).enumerate() {
                    let share = DecryptionShare::from_bytes(
                        &context,
                        value.opening,
                        session.level(at),
                        bytes,
                    )
                    .ok()?;
                    match sums.get_mut(place) {
                        Some(sum) => sum.add(&share).ok()?,
                        None => sums.push(share),
                    }
                }
            }
            Some(())
        };
        add().ok_or(Malformed { party: sender, round: Round::Shares })
    }

    /// Its outputs, from the sum of every party's shares.
    pub fn read(&self, ShareSum(sums): ShareSum) -> Result<Results, Impossible> {
        let decoded = sums.into_iter().map(|(at, shares)| {
            (at, shares.into_iter().flat_map(DecryptionShare::decode).collect())
        });
        results::read(
            &self.session,
            self.session.roles[usize::from(self.position)],
            decoded.collect(),
        )
    }
}
