//! A file that a caller sends.

use schemars::JsonSchema;
use serde::Deserialize;
use tacit_client::depot::Blob;
use ts_rs::TS;

/// A file's bytes, in base64.
#[derive(Deserialize, TS, JsonSchema)]
pub struct Base64(
    #[ts(type = "string")]
    #[schemars(with = "String")]
    Blob,
);

impl Base64 {
    pub fn bytes(&self) -> &[u8] {
        &self.0.0
    }
}
