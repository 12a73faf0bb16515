//! Joint runs in which some parties are Tacit's and the others are Lattigo's.
//!
//! Each library adds up all the shares into keys of its own, and computes a result with them. Each
//! then opens both results. The other half of the dialogue is in `lattigo/multiparty.go`.

use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};
use tacit_ckks::compute::{
    Ciphertext, Context, EvaluationKeys, Kind, Packed,
    multiparty::{CommonSeed, DecryptionShare, Opening, Party, Share},
};

const COMMON: CommonSeed = CommonSeed([9; 32]);
const STEPS: usize = 5;
const FLOOD_BITS: u32 = 20;
/// The floods of 16 parties give a slot's error a deviation of 2.4e-7.
const TOLERANCE: f64 = 3e-6;

/// Lattigo's parties, which answer each line of JSON with one.
struct Lattigo {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Lattigo {
    fn start(setup: &Value) -> Self {
        let mut go = Command::new("go");
        go.args(["run", ".", "multiparty"]).current_dir("lattigo");
        go.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = go.spawn().expect("`make test` installs Go");
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut lattigo = Self { process, answers };
        lattigo.send(setup);
        lattigo
    }

    fn send(&mut self, message: &Value) {
        let line = format!("{message}\n");
        self.process.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    fn receive(&mut self) -> String {
        let mut line = String::new();
        assert!(self.answers.read_line(&mut line).unwrap() > 0, "Lattigo stopped");
        line
    }

    /// Sends `ours`, and gives them back with Lattigo's after them.
    fn exchange(&mut self, ours: impl IntoIterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
        let mut all = Vec::from_iter(ours);
        self.send(&Value::from_iter(all.iter().map(hex::encode)));
        let theirs: Vec<String> = serde_json::from_str(&self.receive()).unwrap();
        all.extend(theirs.iter().map(|bytes| hex::decode(bytes).unwrap()));
        all
    }
}

impl Drop for Lattigo {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it if a test fails midway.
        let _ = self.process.wait();
    }
}

struct MixedParties {
    context: Context,
    ours: Vec<Party>,
    theirs: Lattigo,
    rng: StdRng,
}

impl MixedParties {
    /// The sum of all parties' shares of a key, where `share` makes each of Tacit's.
    fn sum(&mut self, share: impl Fn(&Party, &mut StdRng) -> Share) -> Share {
        let ours = self.ours.iter().map(|party| share(party, &mut self.rng).pack().to_bytes());
        let mut shares = self.theirs.exchange(ours).into_iter().map(|bytes| {
            Share::try_from(&Packed::from_bytes(&self.context, &bytes).unwrap()).unwrap()
        });
        let mut sum = shares.next().unwrap();
        shares.for_each(|share| sum.add(&share).unwrap());
        sum
    }

    /// The slots that Tacit opens with all parties' shares, and those that Lattigo does.
    fn open(&mut self, result: &Ciphertext) -> [Vec<f64>; 2] {
        let (context, opening, level) = (&self.context, Opening::Slots, result.level());
        let ours = self.ours.iter().map(|party| {
            party.decryption_share(result, opening, FLOOD_BITS, &mut self.rng).unwrap().to_bytes()
        });
        let mut sum = DecryptionShare::of_nobody(result, opening);
        for bytes in self.theirs.exchange(ours) {
            sum.add(&DecryptionShare::from_bytes(context, opening, level, &bytes).unwrap())
                .unwrap();
        }
        let slots = sum.decode().iter().map(|[high, _]| high / context.scale(level)).collect();
        [slots, serde_json::from_str(&self.theirs.receive()).unwrap()]
    }
}

fn rotate_a_product(degree: usize, chain: &[u32], tacit_parties: usize, lattigo_parties: usize) {
    let (context, mut rng) = (Context::new(degree, chain, 50).unwrap(), StdRng::seed_from_u64(1));
    let (depth, slots) = (context.depth(), context.slots());
    let columns @ [x, y] =
        &[f64::sin, f64::cos].map(|f| Vec::from_iter((0..slots).map(|at| f(at as f64))));
    let seeds = |kind, digits| Vec::from_iter((0..digits).map(|digit| COMMON.of(kind, digit)));
    let theirs = Lattigo::start(&json!({
        "degree": degree,
        "primes": Vec::from_iter(context.primes()),
        "parties": lattigo_parties,
        "steps": STEPS,
        "floodBits": FLOOD_BITS,
        "columns": columns,
        "publicKeySeed": COMMON.of(Kind::PublicKeyShare, 0),
        "relinearisationSeeds": seeds(Kind::FirstRelinearisationShare, depth + 1),
        "rotationSeeds": seeds(Kind::RotationShare(STEPS as u16), depth),
    }));
    let ours = (0..tacit_parties).map(|_| Party::generate(&context, COMMON, &mut rng)).collect();
    let mut parties = MixedParties { context: context.clone(), ours, theirs, rng };

    let key = parties.sum(|party, rng| party.public_key_share(rng)).public_key(COMMON).unwrap();
    let first = parties.sum(|party, rng| party.first_relinearisation_share(depth, rng));
    let second = parties.sum(|party, rng| party.second_relinearisation_share(&first, rng).unwrap());
    let rotation = parties.sum(|party, rng| party.rotation_share(STEPS, depth - 1, rng));
    let mut keys = EvaluationKeys::new(&context);
    keys.insert(&Share::relinearisation_key(&first, &second).unwrap()).unwrap();
    keys.insert(&rotation.rotation_key(COMMON).unwrap()).unwrap();

    let [left, right] =
        [x, y].map(|it| Ciphertext::try_from(&key.encrypt(it, &mut parties.rng).unwrap()).unwrap());
    let result = keys.rotate(&keys.multiply(&left, &right).unwrap(), STEPS).unwrap();
    let results = parties.theirs.exchange([result.pack().to_bytes()]);
    assert_eq!(results.len(), 2);

    let exact = Vec::from_iter((STEPS..slots).chain(0..STEPS).map(|at| x[at] * y[at]));
    for (maker, bytes) in ["Tacit", "Lattigo"].into_iter().zip(results) {
        let result = Ciphertext::try_from(&Packed::from_bytes(&context, &bytes).unwrap()).unwrap();
        for (reader, found) in ["Tacit", "Lattigo"].into_iter().zip(parties.open(&result)) {
            let is_right = (0..slots).all(|at| (found[at] - exact[at]).abs() < TOLERANCE);
            assert!(is_right, "{reader} opens {maker}'s result wrongly");
        }
    }
}

#[test]
fn one_party_of_each_library_shares_a_key() {
    rotate_a_product(16384, &[50; 4], 1, 1);
}

#[test]
fn either_library_can_hold_two_of_three_parties() {
    rotate_a_product(8192, &[50; 3], 2, 1);
    rotate_a_product(8192, &[50; 3], 1, 2);
}

#[test]
fn eight_parties_of_each_library_share_a_key() {
    rotate_a_product(8192, &[50; 3], 8, 8);
}
