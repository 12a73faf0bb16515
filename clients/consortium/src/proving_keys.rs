//! The files that `tacit ceremony import` writes.

use crate::{Error, Result};
use std::path::Path;
use tacit_circuits::{constraints, keys::ProvingKey};
use tacit_protocol::StatementKind;
use tacit_wallet::files;

const MAX_BYTES: u64 = 1 << 28;

/// Reads one key. It checks every point, and tries a proof.
pub fn read_key(path: &Path) -> Result<ProvingKey> {
    let key = ProvingKey::from_bytes(&files::read_given(path, MAX_BYTES)?);
    key.filter(constraints::is_usable).ok_or_else(|| {
        Error::Invalid(format!(
            "{path:?} is damaged, or is not a proving key for this version's circuits"
        ))
    })
}

/// Reads each `STATEMENT.key` in `folder`. There must be at least one.
pub fn read_keys(folder: &Path) -> Result<Vec<ProvingKey>> {
    let mut keys = Vec::new();
    for kind in StatementKind::ALL {
        let path = folder.join(kind.name()).with_extension("key");
        match path.exists().then(|| read_key(&path)).transpose()? {
            Some(key) if key.verifying_key().kind != kind => {
                return Err(Error::Invalid(format!("{path:?} is the key of another statement")));
            }
            key => keys.extend(key),
        }
    }
    if keys.is_empty() {
        return Err(Error::Invalid(format!("{folder:?} has no file such as transfer.key")));
    }
    Ok(keys)
}
