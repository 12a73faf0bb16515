//! Keeping the contacts in memory for as long as their file stays the same.

use super::index::ContactIndex;
use crate::{error::Result, files};
use std::{
    fmt,
    fs::File,
    io::ErrorKind,
    os::unix::fs::MetadataExt,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

#[derive(Default)]
pub struct ContactCache(Mutex<Option<Cached>>);

struct Cached {
    identity: Identity,
    index: Arc<ContactIndex>,
    /// While it is open, no later version of the file can get its inode.
    _file: File,
}

/// Tacit replaces the file, which changes its inode. An editor may write in place, which changes the rest.
#[derive(PartialEq)]
struct Identity {
    inode: (u64, u64),
    length: u64,
    changed: (i64, i64),
}

impl ContactCache {
    /// What `read` gave for the file at `path` as it is now.
    pub fn get(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<ContactIndex>,
    ) -> Result<Arc<ContactIndex>> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Arc::default()),
            file => file.map_err(files::at(path))?,
        };
        let metadata = file.metadata().map_err(files::at(path))?;
        let identity = Identity {
            inode: (metadata.dev(), metadata.ino()),
            length: metadata.len(),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        };
        if let Some(current) = cached.as_ref().filter(|it| it.identity == identity) {
            return Ok(current.index.clone());
        }
        // If the file changes meanwhile, this reads the later version, and the next call reads again.
        let index = Arc::new(read()?);
        *cached = Some(Cached { identity, index: index.clone(), _file: file });
        Ok(index)
    }
}

impl fmt::Debug for ContactCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContactCache").finish_non_exhaustive()
    }
}
