//! One run of a joint program, as anyone can follow it: adding up the parties' keys and inputs.

use super::{
    Catalogue, Head, JointPlan, JointRun, Malformed, Post, Role, Round,
    accuracy::Flooded,
    plan::{Chunking, JointInput},
    sealing::{self, SealingKey},
};
use crate::{
    Bundle, blob_hash,
    execution::{Cpu, Fault, MemoryStore, Processor},
};
use codec::{Decode, DecodeAll, DecodeLength, Encode};
use rayon::prelude::*;
use std::{collections::BTreeMap, ops::Range, sync::Arc};
use tacit_ckks::compute::{
    Ciphertext, Context, Header, Kind, Packed,
    multiparty::{CommonSeed, Opening, Share},
};
use tacit_protocol::{Hash, hash};

/// A generous size for a blob's header and length.
const BLOB_OVERHEAD: usize = 256;

/// One run of a plan.
#[derive(Clone)]
pub struct Session {
    /// The program.
    pub plan: Arc<JointPlan>,
    /// The run's full hash.
    pub run: Hash,
    /// Each party's role.
    pub(super) roles: Vec<u8>,
    pub(super) catalogue: Option<Catalogue>,
}

/// The sum of some parties' messages of [`Round::Keys`].
#[derive(Default)]
pub struct KeySum {
    /// In the order of [`Session::key_headers`].
    pub(super) shares: Vec<Share>,
    /// What each party's outputs are sealed to.
    pub(super) sealing_keys: Vec<SealingKey>,
    /// Depends on every byte of those messages.
    pub(super) digest: Hash,
}

/// The sum of some parties' messages of [`Round::Inputs`].
#[derive(Default)]
pub struct InputSum {
    /// The second shares of the relinearisation key, if there is one.
    shares: Vec<Share>,
    /// By chunk and input.
    ciphertexts: BTreeMap<(usize, usize), Ciphertext>,
}

/// The circuit's results.
pub struct Evaluation {
    /// The hash of their list, which executors sign.
    pub hash: Hash,
    /// For each output, each chunk.
    pub(super) blobs: Vec<Vec<u8>>,
}

impl Session {
    /// The `run` with this full hash, whose parties have these `roles`. It fails if they do not fit the plan.
    pub fn new(plan: Arc<JointPlan>, run: Hash, roles: Vec<u8>) -> Result<Self, String> {
        plan.check_roles(&roles).map(|()| Self { plan, run, roles, catalogue: None })
    }

    /// The same, for a `run` on the chain.
    pub fn of<A: Encode + PartialEq>(
        plan: Arc<JointPlan>,
        run: &JointRun<A>,
    ) -> Result<Self, String> {
        Self::new(plan, run.hash(), run.proposal.parties.iter().map(|party| party.role).collect())
    }

    /// The role of `party`.
    pub fn role(&self, party: u8) -> &Role {
        &self.plan.roles[usize::from(self.roles[usize::from(party)])]
    }

    /// The positions of the parties that have one of `roles`.
    pub fn parties_in<'a>(&'a self, roles: &'a [u8]) -> impl Iterator<Item = u8> {
        self.roles.iter().zip(0..).filter(|(role, _)| roles.contains(role)).map(|(_, party)| party)
    }

    /// The party that sends the catalogue, if the program has one.
    pub fn catalogue_party(&self) -> Option<u8> {
        self.parties_in(&[self.plan.catalogue_role()?]).next()
    }

    /// The catalogue's items, once it has been read.
    pub fn items(&self) -> &[String] {
        self.catalogue.as_ref().map_or(&[], Catalogue::items)
    }

    /// Reads the `body` of the catalogue that `party` sent. Inputs and results need it.
    pub fn read_catalogue(&mut self, party: u8, body: &[u8]) -> Result<(), Malformed> {
        let catalogue =
            decode_list(body, self.role(party).max_rows as usize).and_then(Catalogue::new);
        self.catalogue = Some(catalogue.ok_or(Malformed { party, round: Round::Catalogue })?);
        Ok(())
    }

    pub(super) fn context(&self) -> Context {
        self.plan.circuit.parameters().context()
    }

    pub(super) fn common_seed(&self) -> CommonSeed {
        CommonSeed(hash("tacit/joint-seed/v1", &self.run))
    }

    pub(super) fn chunking(&self) -> Chunking {
        Chunking {
            slots: self.plan.circuit.parameters().slots() as usize,
            items: self.items().len(),
        }
    }

    pub(super) fn accuracy(&self) -> Vec<Flooded> {
        let accuracy = self.plan.encrypted().accuracy(self.roles.len() as u32, self.items().len());
        accuracy.expect("the plan fits the most parties and items, and fewer need less room")
    }

    /// The inputs that `party` encrypts, with their positions.
    pub(super) fn inputs_of(&self, party: u8) -> impl Iterator<Item = (usize, &JointInput)> {
        let role = self.roles[usize::from(party)];
        let is_own =
            move |(_, input): &(usize, &JointInput)| input.role.map_or(party == 0, |it| it == role);
        self.plan.inputs.iter().enumerate().filter(is_own)
    }

    /// The chunk and the input of each ciphertext that `party` sends.
    fn places_of(&self, party: u8) -> Vec<(usize, usize)> {
        let places = |(at, input): (usize, &JointInput)| {
            self.chunking().layers(input.layout).flatten().map(move |chunk| (chunk, at))
        };
        self.inputs_of(party).flat_map(places).collect()
    }

    /// The shares of [`Round::Keys`]: that of the public key, then one for each of the circuit's keys.
    pub(super) fn key_headers(&self) -> Vec<Header> {
        let circuit = &self.plan.circuit;
        let kind =
            |steps: Option<u16>| steps.map_or(Kind::FirstRelinearisationShare, Kind::RotationShare);
        let public = (Kind::PublicKeyShare, circuit.parameters().top_level());
        let all =
            [public].into_iter().chain(circuit.keys().map(|(steps, level)| (kind(steps), level)));
        all.map(|(kind, level)| Header { kind, level: level.into() }).collect()
    }

    fn input_headers(&self, party: u8) -> Vec<Header> {
        let (circuit, header) =
            (&self.plan.circuit, |kind, level: u8| Header { kind, level: level.into() });
        let share = circuit
            .relinearisation_level()
            .map(|level| header(Kind::SecondRelinearisationShare, level));
        let ciphertext = header(Kind::Ciphertext, circuit.parameters().top_level());
        share.into_iter().chain(self.places_of(party).into_iter().map(|_| ciphertext)).collect()
    }

    /// For each ciphertext that opens the value `at`, the chunks of the circuit's output that add up to it.
    pub(super) fn opened_chunks(&self, at: usize) -> Vec<Range<usize>> {
        let (value, chunking) = (&self.plan.opened[at], self.chunking());
        match value.opening {
            Opening::Sum => chunking.layers(value.layout).collect(),
            Opening::Slots => {
                chunking.layers(value.layout).flatten().map(|at| at..at + 1).collect()
            }
        }
    }

    pub(super) fn level(&self, at: usize) -> usize {
        let circuit = &self.plan.circuit;
        circuit.node_of(circuit.program().outputs[at].step).level.into()
    }

    /// Bytes in a share of one of those ciphertexts.
    pub(super) fn share_bytes(&self, at: usize) -> usize {
        self.plan.opened[at].opening.share_bytes(&self.context(), self.level(at))
    }

    /// No sound body from `party` in `round` is longer.
    pub fn most_bytes(&self, round: Round, party: u8) -> usize {
        let of = |headers: Vec<Header>| -> usize {
            headers.into_iter().map(|it| BLOB_OVERHEAD + it.body_length(&self.context())).sum()
        };
        BLOB_OVERHEAD
            + match round {
                Round::Catalogue => Catalogue::most_bytes(self.role(party)),
                Round::Keys => of(self.key_headers()),
                Round::Inputs => of(self.input_headers(party)),
                Round::Shares => {
                    let sealed = |at| {
                        self.share_bytes(at) * self.opened_chunks(at).len() + sealing::MOST_OVERHEAD
                    };
                    (0..self.plan.opened.len()).map(sealed).sum()
                }
            }
    }

    /// The body of the message that `post` commits to. `fetch` must give the blob that has a hash.
    pub async fn body<E: From<Malformed>, Fetching: Future<Output = Result<Vec<u8>, E>>>(
        &self,
        &Post { round, party, hash, .. }: &Post,
        fetch: impl Fn(Hash) -> Fetching,
    ) -> Result<Vec<u8>, E> {
        let (head, most) = (
            Head::read(&fetch(hash).await?, &self.run, round, party)?,
            self.most_bytes(round, party),
        );
        head.fits(most).then_some(()).ok_or(Malformed { party, round })?;
        let mut body = Vec::new();
        for part in head.parts {
            body.extend(fetch(part).await?);
            (body.len() <= most).then_some(()).ok_or(Malformed { party, round })?;
        }
        Ok(body)
    }

    /// Reads a `list` of blobs, if they have exactly these `headers`.
    fn unpack(&self, list: &[u8], headers: Vec<Header>) -> Option<Vec<Packed>> {
        let blobs =
            decode_list(list, headers.len()).filter(|blobs| blobs.len() == headers.len())?;
        let unpack = |(blob, header): (Vec<u8>, Header)| {
            let packed = Packed::from_bytes(&self.context(), &blob).ok()?;
            (Header { kind: packed.kind(), level: packed.level() } == header).then_some(packed)
        };
        blobs.into_par_iter().zip(headers).map(unpack).collect()
    }

    /// Adds the `body` that `party` sent in [`Round::Keys`]. Parties are added in order.
    pub fn add_keys(&self, sum: &mut KeySum, party: u8, body: &[u8]) -> Result<(), Malformed> {
        let malformed = Malformed { party, round: Round::Keys };
        let mut blobs = body;
        let sealing_key = SealingKey::decode(&mut blobs).map_err(|_| malformed)?;
        let shares = self.unpack(blobs, self.key_headers()).filter(|_| sealing_key.is_usable());
        shares.and_then(|shares| add_shares(&mut sum.shares, &shares)).ok_or(malformed)?;
        sum.sealing_keys.push(sealing_key);
        sum.digest = hash("tacit/joint-keys/v1", &(sum.digest, blob_hash(body)));
        Ok(())
    }

    /// Adds the `body` that `party` sent in [`Round::Inputs`].
    pub fn add_inputs(&self, sum: &mut InputSum, party: u8, body: &[u8]) -> Result<(), Malformed> {
        let mut add = || {
            let (all, places) =
                (self.unpack(body, self.input_headers(party))?, self.places_of(party));
            let (shares, ciphertexts) = all.split_at(all.len() - places.len());
            add_shares(&mut sum.shares, shares)?;
            for (place, packed) in places.into_iter().zip(ciphertexts) {
                let new = Ciphertext::try_from(packed).ok()?;
                let total =
                    sum.ciphertexts.get(&place).map(|earlier| earlier.add(&new)).unwrap_or(Ok(new));
                sum.ciphertexts.insert(place, total.ok()?);
            }
            Some(())
        };
        add().ok_or(Malformed { party, round: Round::Inputs })
    }

    /// What the circuit is evaluated on, from the sums of every party's messages.
    pub fn bundle(&self, keys: &KeySum, mut inputs: InputSum) -> Result<Bundle, Fault> {
        let key = |(share, (steps, _)): (&Share, (Option<u16>, u8))| match steps {
            Some(_) => share.rotation_key(self.common_seed()),
            None => Share::relinearisation_key(share, &inputs.shares[0]),
        };
        let keys = keys.shares[1..].iter().zip(self.plan.circuit.keys()).map(key);
        let keys = keys.map(|key| key.map(|key| key.to_bytes())).collect::<Result<_, _>>()?;

        let (context, chunks) = (self.context(), self.chunking().chunks(&self.plan.inputs));
        let words = vec![0; 2 * (context.depth() + 1) * context.degree()];
        let zero = Packed::ciphertext(&context, context.depth(), words)?;
        let places =
            (0..chunks).flat_map(|chunk| (0..self.plan.inputs.len()).map(move |at| (chunk, at)));
        let all = Vec::from_iter(places.map(|place| inputs.ciphertexts.remove(&place)));
        let blob = |input: Option<Ciphertext>| {
            input.map_or_else(|| zero.to_bytes(), |it| it.pack().to_bytes())
        };
        Ok(Bundle::new(
            vec![(chunks * context.slots()) as u32],
            keys,
            all.into_par_iter().map(blob).collect(),
        ))
    }

    /// Evaluates the circuit on this machine, to the same bytes as any executor.
    pub fn evaluate(&self, bundle: Bundle) -> Result<Evaluation, Fault> {
        let (store, circuit) = (MemoryStore::default(), &self.plan.circuit);
        let job = store.job(circuit, &bundle)?;
        drop(bundle);
        let list = Processor::new(Cpu).evaluate(circuit, &[job])?.remove(0);
        Ok(Evaluation { hash: blob_hash(&list.encode()), blobs: store.all(&list)? })
    }
}

/// Reads a list of at most `most` entries. An empty entry takes one byte, and many more in memory.
pub(super) fn decode_list<T: Decode>(mut body: &[u8], most: usize) -> Option<Vec<T>> {
    <Vec<T> as DecodeLength>::len(body).ok().filter(|&count| count <= most)?;
    DecodeAll::decode_all(&mut body).ok()
}

fn add_shares(sums: &mut Vec<Share>, shares: &[Packed]) -> Option<()> {
    for (at, share) in shares.iter().enumerate() {
        let share = Share::try_from(share).ok()?;
        match sums.get_mut(at) {
            Some(sum) => sum.add(&share).ok()?,
            None => sums.push(share),
        }
    }
    Some(())
}
