//! Signed webhooks, which tell the owner's systems of each event in the wallet's journal, and of each listed payment
//! that is late or was missed.
//!
//! `store` keeps the endpoints and how far each has come, `delivery` walks the journal for each, `message` signs an
//! event, and `post` sends it.

mod delivery;
mod message;
mod post;
mod store;

pub(crate) use delivery::follow;
pub use store::{NewWebhook, Webhook, WebhookFailure, Webhooks};
