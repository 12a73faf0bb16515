//! Opening a request's file.

use crate::{failure::Result, registry::Call, upload::Base64};
use serde::Deserialize;
use tacit_wallet::PaymentRequest;
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct RequestFile {
    content: Base64,
}

/// The link of the request in a file, in whichever encoding that was saved.
pub async fn link(_: &Call, RequestFile { content }: RequestFile) -> Result<String> {
    Ok(PaymentRequest::from_bytes(content.bytes())?.link())
}
