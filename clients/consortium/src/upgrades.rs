//! Whether a file is a newer runtime of a chain. No node is asked, since it would have to run the file.

use crate::{Error, Result};
use codec::Decode;
use sp_maybe_compressed_blob::{CODE_BLOB_BOMB_LIMIT, decompress};
use tacit_client::{Refusal, Snapshot};
use wasmparser::{Parser, Payload};

/// The start of the SDK's `RuntimeVersion`.
#[derive(Decode)]
struct Label {
    spec_name: String,
    _impl_name: String,
    _authoring_version: u32,
    spec_version: u32,
}

/// The rest of it: the versions of the implementation, the APIs, the transactions and the system.
type Rest = (u32, Vec<([u8; 8], u32)>, u32, u8);

fn label(code: &[u8]) -> Option<Label> {
    let code = decompress(code, CODE_BLOB_BOMB_LIMIT).ok()?;
    let mut label = None;
    // To the end, so that a file that was cut short is refused.
    for payload in Parser::new(0).parse_all(&code) {
        if let Payload::CustomSection(section) = payload.ok()?
            && section.name() == "runtime_version"
            && label.is_none()
        {
            label = Some(Label::decode(&mut section.data()).ok()?);
        }
    }
    label
}

/// Why `code` cannot follow the `current` runtime.
fn flaw(current: &Label, code: &[u8]) -> Option<String> {
    match label(code) {
        None => Some("The file is no runtime: its version cannot be read.".into()),
        Some(new) if new.spec_name != current.spec_name => Some(format!(
            "The name of the new runtime's specification is {:?}, but the chain's is {:?}.",
            new.spec_name, current.spec_name
        )),
        Some(new) if new.spec_version <= current.spec_version => Some(format!(
            "The new runtime's specification version is {}, but must be above the chain's {}.",
            new.spec_version, current.spec_version
        )),
        Some(_) => None,
    }
}

/// Refuses `code` unless it is a runtime of this chain, and newer than the one `at` a block.
pub async fn check_upgrade(at: &Snapshot<'_>, code: &[u8]) -> Result<()> {
    let (current, _): (Label, Rest) = at.call("Core_version", ()).await?;
    flaw(&current, code).map_or(Ok(()), |why| Err(Error::Refused(Refusal::Invalid(why))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use codec::Encode;
    use sp_maybe_compressed_blob::compress_weakly;

    /// A Wasm module that holds nothing but a version.
    fn runtime(name: &str, version: u32) -> Vec<u8> {
        let label = (name, name, 1u32, version, Rest::default()).encode();
        let section = [&b"\x0fruntime_version"[..], &label[..]].concat();
        [&b"\0asm\x01\0\0\0\0"[..], &[section.len() as u8][..], &section[..]].concat()
    }

    #[test]
    fn only_a_whole_and_newer_runtime_of_the_same_chain_is_an_upgrade() {
        let (current, newer) = (label(&runtime("tacit", 4)).unwrap(), runtime("tacit", 5));
        let compressed = compress_weakly(&newer, CODE_BLOB_BOMB_LIMIT).unwrap();
        assert_eq!([flaw(&current, &newer), flaw(&current, &compressed)], [None, None]);
        for (code, why) in [
            (runtime("tacit", 4), "must be above"),
            (runtime("other", 5), "\"other\""),
            (newer[..newer.len() - 1].to_vec(), "no runtime"),
            (newer[..8].to_vec(), "no runtime"),
            (b"text".to_vec(), "no runtime"),
        ] {
            assert!(flaw(&current, &code).unwrap().contains(why), "{why}");
        }
    }
}
