//! A file that the page sends.

use serde::Deserialize;
use tacit_client::depot::Blob;
use ts_rs::TS;

/// A file's bytes.
#[derive(Deserialize, TS)]
pub struct Base64(#[ts(type = "string")] Blob);

impl Base64 {
    pub fn bytes(&self) -> &[u8] {
        &self.0.0
    }
}
