//! An event or a late payment as a message of the Standard Webhooks specification.

use crate::views::{Payment, ScheduledPayment, Time};
use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, Mac};
use serde::Serialize;
use sha2::Sha256;
use tacit_protocol::{Hash, hash};
use tacit_wallet::{Address, Event, ListLine, Status};

pub struct Message {
    pub id: String,
    pub body: String,
}

#[derive(Serialize)]
struct Body<'a, Data> {
    #[serde(rename = "type")]
    kind: &'a str,
    timestamp: &'a Time,
    data: &'a Data,
}

/// A signing key, as its owner is shown it.
pub fn secret_of(key: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(key))
}

impl Message {
    fn new(id: Hash, body: Body<'_, impl Serialize>) -> Self {
        Self {
            id: format!("msg_{:.32}", hex::encode(id)),
            body: serde_json::to_string(&body).expect("a payment is plain data"),
        }
    }

    /// The news of `event`, which shows as `payment`.
    pub fn of_event(Event { cursor, entry }: &Event, payment: &Payment) -> Self {
        let kind = format!("payment.{}", payment.status);
        // A payment is paid and settled only once, so those messages keep their IDs when the journal is rebuilt.
        let place = (entry.status < Status::Paid).then(|| cursor.to_string());
        let parties = (entry.key.sender, entry.recipient);
        let event = (parties, &payment.chain_id, payment.block, &kind, place);
        let body = Body { kind: &kind, timestamp: &payment.time, data: payment };
        Self::new(hash("tacit/webhook-id/v1", &event), body)
    }

    /// The news that a `line` of `payer` needs attention. Its ID changes only with its status.
    pub fn of_problem(payer: &Address, line: &ListLine, payment: &ScheduledPayment) -> Self {
        let kind = format!("scheduled.{}", payment.status);
        let problem = (payer, &payment.list, &payment.id, line.start, &kind);
        let body = Body { kind: &kind, timestamp: &Time::new(line.start), data: payment };
        Self::new(hash("tacit/webhook-problem-id/v1", &problem), body)
    }

    /// The signature of an attempt at `timestamp`, in seconds since 1970.
    pub fn signature(&self, key: &[u8], timestamp: i64) -> String {
        let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key");
        mac.update(format!("{}.{timestamp}.{}", self.id, self.body).as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    }
}

#[cfg(test)]
#[test]
fn a_signature_is_the_one_that_the_specifications_library_makes() {
    let message = Message { id: "msg_1".into(), body: r#"{"memo":"Zoë"}"#.into() };
    assert_eq!(secret_of(&[7; 32]), "whsec_BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=");
    assert_eq!(
        message.signature(&[7; 32], 1_800_000_000),
        "v1,YKsxYhOLnj0Gi1dfWVJIDst22GXZf6Bf7TLUaC3LE58="
    );
}
