//! Files that are written whole or not at all. Most are small, versioned and their owner's alone.

use crate::{Error, error::Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, ErrorKind, Read, Write},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::Path,
};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

const PRIVATE: u32 = 0o600;
/// Before the umask.
const PUBLIC: u32 = 0o666;

/// Turns an I/O error into one that names `path`.
pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
    move |error| Error::File(path.into(), error)
}

/// Creates the folder `path` and its parents, closed to other users.
pub fn create_folder(path: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(at(path))
}

/// Waits for the lock file `path`, and holds it until the result is dropped.
pub fn lock(path: &Path) -> Result<File> {
    create_folder(folder_of(path))?;
    File::create(path).and_then(|file| file.lock().map(|()| file)).map_err(at(path))
}

/// Reads a file that the user named, if it has at most `most` bytes.
pub fn read_given(path: &Path, most: u64) -> Result<Vec<u8>> {
    let (mut bytes, refuse) =
        (Vec::new(), |why| Error::Invalid(format!("cannot read {path:?}: {why}")));
    let file = File::open(path).map_err(|why| refuse(why.to_string()))?;
    // A pipe has no length to go by.
    if file.metadata().is_ok_and(|file| file.len() > most)
        || file.take(most + 1).read_to_end(&mut bytes).map_err(|why| refuse(why.to_string()))?
            as u64
            > most
    {
        return Err(refuse(format!("it is over {most} bytes")));
    }
    Ok(bytes)
}

/// UTF-8 or, after its byte-order mark, UTF-16, as Windows tools write it.
pub fn decode_text(bytes: &[u8]) -> Option<Zeroizing<String>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    Some(Zeroizing::new(text.into_owned())).filter(|text| !is_malformed && !text.contains('\0'))
}

/// Reads a file whose `version` field is at most `version`. `None` if there is no such file.
pub fn read_json<T: DeserializeOwned>(path: &Path, version: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(at(path))?,
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    // Serde's own message can quote the file, which may hold a secret.
    let damaged = |error: serde_json::Error| {
        Error::Damaged(path.into(), format!("it cannot be read past line {}", error.line()))
    };
    match serde_json::from_slice::<Versioned>(json).map_err(damaged)?.version {
        newer if newer > version => Err(Error::NewerFormat(path.into(), newer)),
        _ => serde_json::from_slice(json).map(Some).map_err(damaged),
    }
}

fn json(path: &Path, value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map(|text| text + "\n").map_err(|why| at(path)(why.into()))
}

/// Writes or replaces a file.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_secret(path, json(path, value)?.as_bytes())
}

/// The same, for any format.
pub fn write_secret(path: &Path, bytes: &[u8]) -> Result<()> {
    publish(path, bytes, PRIVATE, replace).map(drop)
}

/// Writes a new file. False if there is one already.
pub fn create_json(path: &Path, value: &impl Serialize) -> Result<bool> {
    create_secret(path, json(path, value)?.as_bytes())
}

/// Writes a new file of any format. False if there is one already.
pub fn create_secret(path: &Path, bytes: &[u8]) -> Result<bool> {
    publish(path, bytes, PRIVATE, |file, path| match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).map_err(|failure| failure.error),
    })
}

/// Writes or replaces a file that is meant for others to read.
pub fn write_public(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(at(path))?;
    publish(path, bytes, PUBLIC, replace).map(drop)
}

fn replace(file: NamedTempFile, path: &Path) -> io::Result<bool> {
    file.persist(path).map(|_| true).map_err(|failure| failure.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn publish(
    path: &Path,
    bytes: &[u8],
    mode: u32,
    rename: impl FnOnce(NamedTempFile, &Path) -> io::Result<bool>,
) -> Result<bool> {
    let folder = folder_of(path);
    create_folder(folder)?;
    let write = || {
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        let is_written = rename(file, path)?;
        File::open(folder)?.sync_all().map(|()| is_written)
    };
    write().map_err(at(path))
}
