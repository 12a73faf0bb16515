//! A sender chooses what is inside a memo's encryption, so that is mutated as well as the outside.

use super::*;
use PaymentReader::Recipient;
use tacit_circuits::Blinder;
use tacit_fuzzer::{fuzz, fuzz_encoding};
use tacit_protocol::PaymentId;

/// A sealed memo, and all that opens it.
struct Sample {
    memo: Memo,
    annotation: Annotation,
    sealed: SealedMemo,
    payment: PaymentKey<Address>,
    commitment: Scalar,
    keys: KeyPair,
    note_key: SealingKey,
}

impl Sample {
    fn new() -> Self {
        let memo = Memo::new(&"7".repeat(MAX_REFERENCE), "Thank you, Zoë").unwrap();
        let run = FileRun { list: [3; 16], name: Some("2027-01".into()), pays_all: true };
        let annotation = Annotation { idempotency_key: "rent-3".parse().unwrap(), run: Some(run) };
        let amount = Opening { value: 7, blinder: Blinder::from_uniform(&[1; 64]) };
        let payment = PaymentKey { sender: [1; 32].into(), id: PaymentId([2; 32]) };
        let (keys, note_key) = (KeyPair::derive(&[4; 32]), SealingKey([5; 32].into()));
        let readers = [Some(keys.public()); 3];
        let sealed = seal(&memo, &amount, &payment, readers, Some((&annotation, &note_key)));
        let commitment = amount.amount_commitment();
        Self { memo, annotation, sealed, payment, commitment, keys, note_key }
    }

    fn envelope<'a>(&'a self, sealed: &'a SealedMemo) -> Envelope<'a> {
        Envelope { sealed, payment: &self.payment, commitment: &self.commitment }
    }

    fn opened(&self) -> Opened {
        self.envelope(&self.sealed).open(Recipient, &self.keys).unwrap()
    }
}

#[test]
fn a_damaged_memo_opens_unchanged_or_not_at_all() {
    let sample = Sample::new();
    fuzz_encoding(1000, sample.sealed.clone(), |sealed| {
        let opened = sample.envelope(&sealed).open(Recipient, &sample.keys);
        assert!(opened.is_none_or(|it| it.memo == sample.memo && it.amount.value == 7));
    });
}

#[test]
fn no_plaintext_misstates_the_amount_or_passes_the_limits() {
    let sample = Sample::new();
    let Opened { key, amount, .. } = sample.opened();
    let valid = (amount.to_bytes(), &sample.memo).encode();
    fuzz("a memo's plaintext", 3000, &valid, |plain| {
        let mut plain = plain.to_vec();
        plain.resize(PLAIN_BYTES, 0);
        let body = key.seal(&plain, &sample.payment.encode()).try_into().unwrap();
        let sealed = SealedMemo { body, ..sample.sealed.clone() };
        let Some(opened) = sample.envelope(&sealed).open_with(key.clone()) else { return false };
        assert_eq!(opened.amount.value, 7);
        assert!(opened.memo.reference.chars().count() <= MAX_REFERENCE);
        assert!(opened.memo.text.chars().count() <= MAX_TEXT);
        assert!(opened.memo.says_the_same(&opened.memo));
        assert_eq!(opened.annotation(&sample.note_key, &sample.payment), None);
        true
    });
}

#[test]
fn an_annotation_says_only_what_its_plaintext_does() {
    let sample = Sample::new();
    let Opened { key, memo, .. } = sample.opened();
    let context = (ANNOTATION, &sample.payment).encode();
    fuzz("an annotation's plaintext", 3000, &sample.annotation.encode(), |plain| {
        let padding = sample.note_key.seal(plain, &context);
        let opened =
            Opened { memo: memo.clone(), amount: Opening::zero(), key: key.clone(), padding };
        let annotation = opened.annotation(&sample.note_key, &sample.payment);
        annotation.inspect(|it| assert!(plain.starts_with(&it.encode()))).is_some()
    });
}
