//! The IDs of the slots of a payment through a circle.
//!
//! No slot has its payment's own ID. A wallet asks its node about that one, and would keep it in a bundle that is
//! built again with other payments, and either would name the payee. A slot's ID holds it encrypted instead, so the
//! sender's other devices can tell what was paid even after the block is pruned.

use crate::{keys::derive, sealed::SealingKey};
use codec::Encode;
use tacit_protocol::{CircleId, PaymentId};

const TAG: [u8; 8] = *b"tacit/ci";

type Nonce = [u8; 8];
type Short = [u8; 12];

/// As much of a payment's own `id` as a slot's ID holds.
pub fn shortened(mut id: PaymentId) -> PaymentId {
    id.0[size_of::<Short>()..].fill(0);
    id
}

fn masked(note_key: &SealingKey, nonce: &Nonce, bytes: &[u8]) -> Short {
    let mask = derive::<{ size_of::<Short>() }>(&*note_key.0, "slot-mask", nonce);
    std::array::from_fn(|at| mask[at] ^ bytes[at])
}

/// The ID of the slot that pays `payment`, or of a zero slot. Its `context` must determine `payment`.
pub fn slot_id(
    note_key: &SealingKey,
    circle: CircleId,
    context: &impl Encode,
    payment: Option<PaymentId>,
) -> PaymentId {
    let nonce: Nonce = *derive(&*note_key.0, "slot-nonce", &(circle, context).encode());
    let short = masked(note_key, &nonce, &payment.map_or([0; 32], |id| id.0));
    let mut id = [0; 32];
    id.copy_from_slice(&(nonce, short, circle, TAG).encode());
    PaymentId(id)
}

fn parts(id: &PaymentId) -> Option<(Nonce, Short, CircleId)> {
    codec::Decode::decode(&mut id.0.strip_suffix(&TAG)?).ok()
}

/// The circle that the slot `id` claims to have gone through.
pub fn circle_of(id: &PaymentId) -> Option<CircleId> {
    parts(id).map(|(.., circle)| circle)
}

/// The [`shortened`] ID of the payment that the sender's slot `id` pays, if it pays one.
pub fn payment_of(note_key: &SealingKey, id: &PaymentId) -> Option<PaymentId> {
    let (nonce, short, _) = parts(id)?;
    let mut id = [0; 32];
    id[..short.len()].copy_from_slice(&masked(note_key, &nonce, &short));
    (id != [0; 32]).then_some(PaymentId(id))
}

#[cfg(test)]
#[test]
fn only_the_sender_reads_a_slots_payment_from_its_id() {
    let ([own, other], payment) =
        ([1, 2].map(|it| SealingKey([it; 32].into())), PaymentId([7; 32]));
    let [real, zero] = [(0, Some(payment)), (1, None)].map(|(at, it)| slot_id(&own, 5, &at, it));
    assert_eq!([real, zero].map(|it| payment_of(&own, &it)), [Some(shortened(payment)), None]);
    assert_ne!(payment_of(&other, &real), Some(shortened(payment)));
    assert_eq!([real, zero, payment].map(|it| circle_of(&it)), [Some(5), Some(5), None]);
    assert_eq!(
        hex::encode(real.0),
        "4e7d0dc2a2374067f523024ec2e4dcac11452e880500000074616369742f6369"
    );
}
