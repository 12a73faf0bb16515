//! The zip archive that an xlsx workbook is.

use crate::{Error, MAX_BYTES};
use std::io::{self, Cursor, Read, Write};
use zip::ZipArchive;

const MAX_PARTS: usize = 10_000;
/// A style takes a hundred times its size in memory, so styles have a limit of their own.
const MAX_STYLES_BYTES: usize = 16 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Refuses an archive that is damaged, or unpacks to more than [`MAX_BYTES`].
pub fn check(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = open(bytes)?;
    if archive.len() > MAX_PARTS {
        return Err(Error::WorkbookTooLarge { limit: MAX_PARTS, what: "parts" });
    }
    if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES as u128) {
        return Err(too_large());
    }
    // The sizes that an archive declares may be false, so each part is unpacked to be measured.
    let mut left = MAX_BYTES;
    for index in 0..archive.len() {
        let is_styles = name(&archive, index).ends_with("styles.xml");
        let size = unpack(&mut archive, index, left, &mut io::sink())?;
        if is_styles && size > MAX_STYLES_BYTES {
            let limit = MAX_STYLES_BYTES >> 20;
            return Err(Error::WorkbookTooLarge { limit, what: "MiB of styles" });
        }
        left -= size;
    }
    Ok(())
}

/// The part of a workbook at `path`, such as `xl/workbook.xml`, for what a [`crate::Table`] omits.
pub fn workbook_part(bytes: &[u8], path: &str) -> Result<Vec<u8>, Error> {
    find_part(bytes, |name| name.eq_ignore_ascii_case(path))?.ok_or(Error::DamagedWorkbook)
}

/// The first part whose name, in lower case, `is_wanted`.
pub fn find_part(bytes: &[u8], is_wanted: impl Fn(&str) -> bool) -> Result<Option<Vec<u8>>, Error> {
    let (mut archive, mut part) = (open(bytes)?, Vec::new());
    let index = (0..archive.len()).find(|&index| is_wanted(&name(&archive, index)));
    index.map(|index| unpack(&mut archive, index, MAX_BYTES, &mut part).map(|_| part)).transpose()
}

fn open(bytes: &[u8]) -> Result<Archive<'_>, Error> {
    ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::DamagedWorkbook)
}

/// Some programs write a part's name in another case, or with backslashes.
fn name(archive: &Archive, index: usize) -> String {
    let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
    name.replace('\\', "/").to_ascii_lowercase()
}

fn unpack(
    archive: &mut Archive,
    index: usize,
    limit: usize,
    into: &mut impl Write,
) -> Result<usize, Error> {
    let part = archive.by_index(index).map_err(|_| Error::DamagedWorkbook)?;
    let size =
        io::copy(&mut part.take(limit as u64 + 1), into).map_err(|_| Error::DamagedWorkbook)?;
    usize::try_from(size).ok().filter(|&size| size <= limit).ok_or_else(too_large)
}

fn too_large() -> Error {
    Error::WorkbookTooLarge { limit: MAX_BYTES >> 20, what: "MiB when unpacked" }
}
