//! Small versioned JSON files that only their owner can read, written whole or not at all.

use crate::{Error, error::Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Write},
    os::unix::fs::DirBuilderExt,
    path::Path,
};
use tempfile::NamedTempFile;

/// Turns an I/O error into one that names `path`.
pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
    move |error| Error::File(path.into(), error)
}

/// Creates the folder `path` and its parents, closed to other users.
pub fn create_folder(path: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(at(path))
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

/// Writes or replaces a file.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    publish(path, value, |file| file.persist(path).map(|_| true).map_err(|failure| failure.error))
        .map(drop)
}

/// Writes a new file. False if there is one already.
pub fn create_json(path: &Path, value: &impl Serialize) -> Result<bool> {
    publish(path, value, |file| match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        outcome => outcome.map(|_| true).map_err(|failure| failure.error),
    })
}

fn publish(
    path: &Path,
    value: &impl Serialize,
    rename: impl FnOnce(NamedTempFile) -> io::Result<bool>,
) -> Result<bool> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_folder(folder)?;
    let write = || {
        let mut file = NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", serde_json::to_string_pretty(value)?)?;
        file.as_file().sync_all()?;
        let is_written = rename(file)?;
        File::open(folder)?.sync_all().map(|()| is_written)
    };
    write().map_err(at(path))
}
