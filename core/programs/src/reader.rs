//! The two ends of a run: encrypting rows, and decrypting results.

use crate::*;
use codec::Encode;
use rand::{SeedableRng, rngs::OsRng};
use rand_chacha::ChaCha20Rng;
use rayon::prelude::*;
use tacit_ckks::compute::{self, Ciphertext, Packed, SecretKey};
use tacit_protocol::{Hash, Version, hash};
use zeroize::Zeroizing;

/// Why rows were not encrypted, or results not decrypted. No message holds a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ReaderError {
    #[error("each input needs one column, and all columns one length")]
    Columns,
    #[error("{input} is outside its declared range of {least} to {most}")]
    OutOfRange { input: String, row: usize, least: f64, most: f64 },
    #[error("a run takes its rows in at most {MAX_PARTS} parts")]
    TooManyParts,
    #[error("the results are not as many as the program gives")]
    Results,
    #[error("{0} is impossible for inputs within their ranges: a key or a result was wrong")]
    Impossible(String),
    #[error(transparent)]
    Flaw(#[from] Flaw),
    #[error(transparent)]
    Scheme(#[from] compute::Error),
}

/// Some rows, ready for executors.
#[derive(Clone)]
pub struct Part {
    /// How many.
    pub rows: u32,
    /// For each chunk of them, each input.
    pub blobs: Vec<Vec<u8>>,
}

/// All that executors need for one run.
pub struct Bundle {
    /// How many rows each part has.
    pub parts: Vec<u32>,
    /// The manifest's hash.
    pub manifest: Hash,
    /// The manifest and all that it names, by hash.
    pub blobs: std::collections::BTreeMap<Hash, Vec<u8>>,
}

impl Bundle {
    pub(crate) fn new(parts: Vec<u32>, keys: Vec<Vec<u8>>, inputs: Vec<Vec<u8>>) -> Self {
        let mut blobs = std::collections::BTreeMap::new();
        let mut keep = |list: Vec<Vec<u8>>| {
            let hashes: Vec<Hash> = list.par_iter().map(|blob| blob_hash(blob)).collect();
            blobs.extend(hashes.iter().copied().zip(list));
            hashes
        };
        let manifest = Manifest { version: Version::V1, keys: keep(keys), inputs: keep(inputs) };
        Self { parts, manifest: keep(vec![manifest.encode()])[0], blobs }
    }
}

/// One output, decrypted and rounded.
#[derive(Clone, Debug, PartialEq, Encode, codec::Decode)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// One number, or one for each row.
    pub values: Vec<f64>,
    /// Whether it has one for each row.
    pub is_per_row: bool,
    /// The places that they are rounded to.
    pub decimals: i8,
    /// None is further than this from the exact result, but with probability under 2^-40.
    pub error_bound: f64,
}

fn text(name: &Name) -> String {
    name.escape_ascii().to_string()
}

/// Checks `columns` against their ranges, and encodes each chunk of each.
fn encode(plan: &Plan, columns: &[Vec<f64>], secret: &SecretKey) -> Result<Part, ReaderError> {
    let (inputs, rows) = (&plan.program().inputs, columns.first().map_or(0, Vec::len));
    if columns.len() != inputs.len() || columns.iter().any(|column| column.len() != rows) {
        return Err(ReaderError::Columns);
    }
    plan.admit(&[rows.try_into().unwrap_or(u32::MAX)])?;
    for row in 0..rows {
        for (Input { name, least, most, .. }, column) in inputs.iter().zip(columns) {
            let (least, most) = (least.get(), most.get());
            if !(least..=most).contains(&column[row]) {
                return Err(ReaderError::OutOfRange { input: text(name), row, least, most });
            }
        }
    }

    let (parameters, shape) = (plan.parameters(), plan.parameters().shape(&[rows as u32]));
    let (context, boost) = (parameters.context(), Unit::INPUT.evaluate(parameters, shape));
    let blob = |at: usize| {
        let (chunk, input) = (at / inputs.len(), at % inputs.len());
        let values = columns[input][chunk * context.slots()..].iter().take(context.slots());
        let values = Zeroizing::new(Vec::from_iter(values.map(|value| value * boost)));
        let rng = &mut ChaCha20Rng::from_rng(OsRng).expect("the system has randomness");
        let is_confidential = inputs[input].is_confidential;
        Ok(if is_confidential { secret.encrypt(&values, rng) } else { context.encode(&values) }?
            .to_bytes())
    };
    let blobs = (0..shape.chunks as usize * inputs.len()).into_par_iter().map(blob);
    Ok(Part { rows: shape.rows, blobs: blobs.collect::<Result<_, ReaderError>>()? })
}

/// The holder of one key for one program.
pub struct Reader {
    plan: Plan,
    seed: Zeroizing<Hash>,
    secret: SecretKey,
}

/// Each key has a stream of its own, so that it comes out the same every time, and executors need be
/// sent it only once.
fn stream(seed: &Hash, plan: &Plan, purpose: impl Encode) -> ChaCha20Rng {
    ChaCha20Rng::from_seed(hash("tacit/compute-key/v1", &(seed, plan.program().digest(), purpose)))
}

impl Reader {
    /// The reader with the key that a secret `seed` gives for this program.
    pub fn new(plan: &Plan, seed: &[u8; 32]) -> Self {
        let secret =
            SecretKey::generate(&plan.parameters().context(), &mut stream(seed, plan, "secret"));
        Self { plan: plan.clone(), seed: Zeroizing::new(*seed), secret }
    }

    /// Encrypts `columns`, one for each input.
    pub fn encrypt(&self, columns: &[Vec<f64>]) -> Result<Part, ReaderError> {
        encode(&self.plan, columns, &self.secret)
    }

    fn evaluation_key(&self, steps: Option<u16>, level: u8) -> Vec<u8> {
        let rng = &mut stream(&self.seed, &self.plan, ("evaluation", steps, level));
        let key = match steps {
            Some(steps) => self.secret.rotation_key(steps.into(), level.into(), rng),
            None => self.secret.relinearisation_key(level.into(), rng),
        };
        key.to_bytes()
    }

    /// Joins the `parts`, in order, with the evaluation keys.
    pub fn bundle(&self, parts: Vec<Part>) -> Result<Bundle, ReaderError> {
        let rows = Vec::from_iter(parts.iter().map(|part| part.rows));
        (rows.len() <= MAX_PARTS as usize).then_some(()).ok_or(ReaderError::TooManyParts)?;
        self.plan.admit(&rows)?;
        self.plan.accuracy(self.plan.parameters().shape(&rows))?;

        let keys = Vec::from_iter(self.plan.keys()).into_par_iter();
        let keys = keys.map(|(steps, level)| self.evaluation_key(steps, level)).collect();
        let inputs = parts.into_iter().flat_map(|part| part.blobs).collect();
        Ok(Bundle::new(rows, keys, inputs))
    }

    /// Decrypts and rounds the `results` of a run whose `parts` have these many rows.
    ///
    /// A result that honest inputs cannot give is withheld, since it could reveal the key.
    pub fn decrypt(&self, parts: &[u32], results: &[Vec<u8>]) -> Result<Vec<Column>, ReaderError> {
        let (plan, parameters) = (&self.plan, self.plan.parameters());
        plan.admit(parts)?;
        let (shape, slots, mut rest) = (parameters.shape(parts), parameters.slots(), results);
        let filled =
            |&rows: &u32| (0..rows).step_by(slots as usize).map(move |at| slots.min(rows - at));
        let column = |(output, accuracy): (&Output, Accuracy)| {
            let (is_per_row, Accuracy { decimals, bound, range: [least, most], .. }) =
                (plan.is_column(output), accuracy);
            let counts = if is_per_row { parts.iter().flat_map(filled).collect() } else { vec![1] };
            let blobs = rest.split_off(..counts.len()).ok_or(ReaderError::Results)?;
            let decrypt = |(blob, count): (&Vec<u8>, u32)| {
                let result =
                    Ciphertext::try_from(&Packed::from_bytes(&parameters.context(), blob)?)?;
                let unit = output.unit.evaluate(parameters, shape);
                Ok(self.secret.decrypt(&result, unit, decimals)?[..count as usize].to_vec())
            };
            let chunks: Result<Vec<_>, ReaderError> =
                blobs.par_iter().zip(counts).map(decrypt).collect();
            let (name, values) = (text(&output.name), chunks?.concat());
            if !values.iter().all(|value| (least - bound..=most + bound).contains(value)) {
                return Err(ReaderError::Impossible(name));
            }
            Ok(Column { name, values, is_per_row, decimals, error_bound: rounded_up(bound) })
        };
        plan.program().outputs.iter().zip(plan.accuracy(shape)?).map(column).collect()
    }
}

/// `bound` to two significant digits, and no smaller.
pub fn rounded_up(bound: f64) -> f64 {
    let exponent = bound.log10().floor() - 1.0;
    let digits = (bound / 10f64.powf(exponent) * (1.0 + 1e-12)).ceil();
    format!("{digits}e{exponent}").parse().unwrap_or(bound)
}
