//! Keeps log files bounded where no journal does. Whoever starts a process with its output appended to
//! a file is gone by the time that the file is large, so the process rotates the file itself.

use std::{
    env,
    ffi::OsStr,
    fs::{self, File},
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

/// Holds the logs' paths, one to a line.
const VARIABLE: &str = "TACIT_LOG_FILES";
const MAX_BYTES: u64 = 16 << 20;
const INTERVAL: Duration = Duration::from_secs(10);

/// Tells the process that `command` starts which logs to rotate. They must be open for appending.
pub fn set_logs(command: &mut Command, logs: &[PathBuf]) {
    let paths = Vec::from_iter(logs.iter().map(|log| log.as_os_str()));
    command.env(VARIABLE, paths.join(OsStr::new("\n")));
}

/// Starts rotating the logs that [`set_logs`] named, if any. When `NAME.log` passes 16 MiB, its lines
/// replace those in `NAME.old.log`.
pub fn rotate_logs() {
    let Some(paths) = env::var_os(VARIABLE) else { return };
    thread::spawn(move || {
        loop {
            for path in paths.as_bytes().split(|byte| *byte == b'\n') {
                // A log that was moved or deleted is no reason to stop the process.
                let _ = rotate(Path::new(OsStr::from_bytes(path)), MAX_BYTES);
            }
            thread::sleep(INTERVAL);
        }
    });
}

/// It copies and truncates, because a writer would go on writing to a renamed file.
fn rotate(log: &Path, most: u64) -> io::Result<()> {
    if fs::metadata(log)?.len() <= most {
        return Ok(());
    }
    let copied = fs::copy(log, log.with_extension("old.log"));
    // If the copy failed, the disk may be full, and the log must shrink all the more.
    File::options().write(true).open(log)?.set_len(0)?;
    copied.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn a_long_log_moves_aside_while_its_writer_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("node.log");
        let mut writer = File::options().create(true).append(true).open(&log).unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
        for (line, kept) in [
            ("one\n", ["", "one\n"]),
            ("two\n", ["one\ntwo\n", ""]),
            ("six\n", ["one\ntwo\n", "six\n"]),
            ("ten\n", ["six\nten\n", ""]),
        ] {
            writer.write_all(line.as_bytes()).unwrap();
            rotate(&log, 4).unwrap();
            assert_eq!(["node.old.log", "node.log"].map(read), kept);
        }
    }
}
