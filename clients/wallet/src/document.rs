//! The files that users hand to each other: JSON that names its kind and its format's version.

use crate::{Error, error::Result, files};
use codec::{DecodeAll, Encode};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use std::path::Path;
use tacit_client::Chain;
use tacit_protocol::Hash;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Heading {
    tacit: String,
    version: u32,
}

#[derive(Serialize)]
struct Headed<'a, T> {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    body: &'a T,
}

/// A file that one user makes for another, or for later.
pub trait Document: Serialize + DeserializeOwned {
    /// What it is, in files and messages.
    const KIND: &str;
    /// The most bytes that one may have.
    const MAX_BYTES: u64 = 1 << 20;

    /// The text of its file.
    fn to_text(&self) -> String {
        let heading = Heading { tacit: Self::KIND.into(), version: VERSION };
        serde_json::to_string_pretty(&Headed { heading, body: self })
            .expect("a document is plain data")
            + "\n"
    }

    /// Writes it to a new file.
    fn write(&self, path: &Path) -> Result<()> {
        let is_new = files::create_secret(path, self.to_text().as_bytes())?;
        is_new.then_some(()).ok_or_else(|| Error::Invalid(format!("{path:?} exists already")))
    }

    /// Reads one. This checks its form, and nothing that it says.
    fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_given(path, Self::MAX_BYTES)?, &format!("{path:?}"))
    }

    /// The same, from the bytes of a file that errors call `name`.
    fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let refuse = |why: String| Error::Invalid(format!("{name} is no {}: {why}", Self::KIND));
        let text = files::decode_text(bytes);
        let text = text.ok_or_else(|| refuse("it is not UTF-8 or UTF-16 text".into()))?;
        // Serde's own message can quote the file, which may hold a secret.
        let malformed = |error: serde_json::Error| {
            refuse(format!("it is malformed or cut short at line {}", error.line()))
        };
        match serde_json::from_str(&text).map_err(malformed)? {
            Heading { tacit, .. } if tacit != Self::KIND => {
                Err(refuse(format!("it says that it is a \"{tacit:.40}\"")))
            }
            Heading { version: VERSION, .. } => serde_json::from_str(&text).map_err(malformed),
            Heading { version, .. } => {
                Err(refuse(format!("its version is {version}, and this Tacit reads {VERSION}")))
            }
        }
    }
}

/// Refuses a `T` that was made on another chain than `chain`.
pub fn check_chain<T: Document>(genesis: &Hash, chain: &dyn Chain) -> Result<()> {
    let is_here = *genesis == chain.genesis();
    is_here
        .then_some(())
        .ok_or_else(|| Error::Invalid(format!("this {} is for another network", T::KIND)))
}

/// A field as the hex of its SCALE encoding.
pub mod scale {
    use super::*;

    /// For serde's `with`.
    pub fn serialize<S: Serializer>(
        value: &impl Encode,
        to: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        hex::serialize(value.encode(), to)
    }

    /// For serde's `with`.
    pub fn deserialize<'a, D: Deserializer<'a>, T: DecodeAll>(
        from: D,
    ) -> std::result::Result<T, D::Error> {
        T::decode_all(&mut &hex::deserialize::<_, Vec<u8>>(from)?[..])
            .map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sample {
        #[serde(with = "scale")]
        number: u16,
    }

    impl Document for Sample {
        const KIND: &str = "sample";
        const MAX_BYTES: u64 = 400;
    }

    #[test]
    fn a_file_reads_as_mail_and_editors_leave_it_and_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sample");
        Sample { number: 258 }.write(&path).unwrap();
        assert!(
            Sample { number: 1 }.write(&path).unwrap_err().to_string().contains("exists already")
        );
        let sound = fs::read_to_string(&path).unwrap();
        let read = |bytes: &[u8]| fs::write(&path, bytes).map(|()| Sample::read(&path)).unwrap();

        let windows = format!("\u{feff}{}", sound.replace('\n', "\r\n"));
        for bytes in
            [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()]
        {
            assert_eq!(read(&bytes).unwrap(), Sample { number: 258 });
        }
        for (text, cause) in [
            (sound[..30].into(), "cut short"),
            (sound.replace("0201", "020100"), "malformed"),
            (sound.replace("\"number\"", "\"number\": \"0000\", \"number\""), "malformed"),
            (sound.replace("sample", "receipt"), "it is a \"receipt\""),
            (sound.replace(": 1", ": 2"), "its version is 2"),
            (sound.repeat(9), "over 400 bytes"),
        ] {
            let error = read(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
