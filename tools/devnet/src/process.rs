//! Processes that outlive the command that started them.

use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io,
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, Signal, System, UpdateKind};

const GRACE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(25);

/// A process. IDs are reused, so it is also known by its start time or, since that moves when the
/// clock is set, by its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Process {
    /// Its ID.
    pub pid: u32,
    started: u64,
    arguments: Vec<String>,
}

fn inspect<T>(pid: u32, look: impl FnOnce(&sysinfo::Process) -> Option<T>) -> Option<T> {
    let (mut system, pid) = (System::new(), Pid::from_u32(pid));
    system.refresh_process_specifics(pid, ProcessRefreshKind::new().with_cmd(UpdateKind::Always));
    look(system.process(pid)?)
}

/// Linux shows a process as a zombie once its first thread has ended, but its last thread holds its files and ports.
fn has_ended(process: &sysinfo::Process) -> bool {
    let threads =
        || fs::read_dir(format!("/proc/{}/task", process.pid())).map_or(0, Iterator::count);
    process.status() == ProcessStatus::Zombie && threads() <= 1
}

impl Process {
    /// Starts `command` apart from the terminal's signals, with its output appended to `log`.
    pub(crate) fn spawn(command: &mut Command, log: &Path) -> io::Result<Self> {
        let log = File::options().create(true).append(true).open(log)?;
        let mut child = command
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .process_group(0)
            .spawn()?;
        let pid = child.id();
        // The kernel lets a parent go on before it shows the child's arguments.
        let deadline = Instant::now() + GRACE;
        while inspect(pid, |process| process.cmd().first().map(drop)).is_none()
            && child.try_wait()?.is_none()
            && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        let started = inspect(pid, |process| Some(process.start_time())).unwrap_or_default();
        std::thread::spawn(move || child.wait());
        let arguments =
            command.get_args().map(|argument| argument.to_string_lossy().into()).collect();
        Ok(Self { pid, started, arguments })
    }

    fn with<T>(&self, act: impl FnOnce(&sysinfo::Process) -> Option<T>) -> Option<T> {
        inspect(self.pid, |process| {
            let is_same = process.start_time() == self.started
                || process.cmd().get(1..) == Some(&self.arguments);
            (is_same && !has_ended(process)).then(|| act(process))?
        })
    }

    /// Whether it is still running.
    pub fn is_running(&self) -> bool {
        self.with(|_| Some(())).is_some()
    }

    /// Asks it to end, and kills it if it does not. Returns whether it was running.
    pub(crate) async fn stop(&self) -> bool {
        let was_running = self.is_running();
        for signal in [Signal::Term, Signal::Kill] {
            self.with(|process| process.kill_with(signal));
            let deadline = Instant::now() + GRACE;
            while self.is_running() && Instant::now() < deadline {
                tokio::time::sleep(POLL).await;
            }
        }
        was_running
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn idle_process() -> Process {
        Process::spawn(Command::new("sleep").arg("60"), Path::new("/dev/null")).unwrap()
    }

    #[test]
    fn a_process_is_known_by_its_arguments_from_its_first_moment() {
        for _ in 0..200 {
            let process = idle_process();
            let is_known = Process { started: 0, ..process.clone() }.is_running();
            process.with(|process| process.kill_with(Signal::Kill));
            assert!(is_known);
        }
    }

    #[tokio::test]
    async fn only_the_process_that_was_started_is_stopped() {
        let process = idle_process();
        let after_a_clock_step = Process { started: process.started - 60, ..process.clone() };
        let earlier_holder = Process { arguments: vec!["61".into()], ..after_a_clock_step.clone() };
        assert!(!earlier_holder.stop().await && process.is_running());
        assert!(after_a_clock_step.stop().await);
        assert!(!after_a_clock_step.is_running());
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_process_runs_until_its_last_thread_has_ended() {
        const SOURCE: &str = "#include <pthread.h>
            #include <unistd.h>
            void *idle(void *none) { sleep(60); return none; }
            int main(void) { pthread_t it; pthread_create(&it, 0, idle, 0); pthread_exit(0); }";
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.c"), SOURCE).unwrap();
        let compiled =
            Command::new("cc").args(["-pthread", "main.c"]).current_dir(&folder).status();
        assert!(compiled.unwrap().success());

        let mut child = Command::new(folder.path().join("a.out")).spawn().unwrap();
        let pid = child.id();
        while inspect(pid, |it| Some(it.status())).unwrap() != ProcessStatus::Zombie {
            tokio::time::sleep(POLL).await;
        }
        let started = inspect(pid, |it| Some(it.start_time())).unwrap();
        let was_running = Process { pid, started, arguments: Vec::new() }.stop().await;
        let end = child.try_wait().unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(was_running && end.is_some());
    }
}
