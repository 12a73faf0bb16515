//! Notes: an allowance's opening, which its owner leaves on chain for its other devices.

use crate::sealed::{self, SealingKey};
use tacit_circuits::Opening;
use tacit_protocol::{NOTE_BYTES, Note, Scalar, Step, Version};
use zeroize::Zeroizing;

const _: () = assert!(Opening::BYTES + sealed::OVERHEAD == NOTE_BYTES);

/// The step from the allowance `before` to the one that `after` opens.
pub fn step(key: &SealingKey, seq: u64, before: Scalar, after: &Opening) -> Step {
    let allowance = after.allowance();
    let sealed = key.seal(&*Zeroizing::new(after.to_bytes()), allowance.bytes());
    let note = Note {
        version: Version::V1,
        sealed: sealed.try_into().expect("the sizes are checked above"),
    };
    Step { seq, before, after: allowance, note }
}

/// The opening of `allowance`, if `note` holds it.
pub fn open(key: &SealingKey, allowance: &Scalar, note: Option<&Note>) -> Option<Opening> {
    let opening = match note {
        Some(note) => {
            Opening::from_bytes(key.open(&note.sealed, allowance.bytes())?.first_chunk()?)?
        }
        None => Opening::zero(),
    };
    (opening.allowance() == *allowance).then_some(opening)
}

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod tests {
    use super::*;
    use tacit_protocol::ZERO_ALLOWANCE;

    #[test]
    fn a_note_opens_its_own_allowance_under_its_own_key() {
        let [key, other] = [1, 2].map(|byte| SealingKey([byte; 32].into()));
        let Step { after, note, .. } =
            step(&key, 0, ZERO_ALLOWANCE, &Opening::random(1250, &mut rand::rngs::OsRng));
        let value = |key, allowance, note| open(key, allowance, note).map(|opening| opening.value);
        assert_eq!(value(&key, &after, Some(&note)), Some(1250));
        assert_eq!(value(&key, &ZERO_ALLOWANCE, None), Some(0));
        assert_eq!(value(&other, &after, Some(&note)), None);
        assert_eq!(value(&key, &ZERO_ALLOWANCE, Some(&note)), None);
        assert_eq!(value(&key, &after, None), None);
    }
}
