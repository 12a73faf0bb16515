//! When the web wallet locks because nobody is using it.
//!
//! Times are by the wall clock, since the monotonic one stands still while a computer sleeps.

use serde::{Deserialize, Serialize};
use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};
use tacit_wallet::{Error, Home, files};

const VERSION: u32 = 1;
const DEFAULT_SECONDS: u32 = 15 * 60;
/// The page makes several calls for one payment, with less than this between them.
const BETWEEN_CALLS: Duration = Duration::from_secs(5);
/// A page retries a payment for as long as an outage lasts, which must not keep the wallet unlocked.
const LONGEST_DELAY: Duration = Duration::from_secs(10 * 60);

#[derive(Serialize, Deserialize)]
struct Setting {
    version: u32,
    lock_after_seconds: Option<u32>,
}

fn setting_path(home: &Home) -> PathBuf {
    home.path().join("web-wallet.json")
}

struct State {
    limit_seconds: Option<u32>,
    last_input: SystemTime,
    paying_calls: usize,
    last_paying_call: SystemTime,
}

impl State {
    fn is_due(&self, now: SystemTime) -> bool {
        let Some(limit) = self.limit_seconds else { return false };
        // A clock that is set back must not put the lock off.
        let since = |then| now.duration_since(then).unwrap_or_else(|ahead| ahead.duration());
        let is_paying = self.paying_calls > 0 || since(self.last_paying_call) < BETWEEN_CALLS;
        let delay = if is_paying { LONGEST_DELAY } else { Duration::ZERO };
        since(self.last_input) >= Duration::from_secs(limit.into()) + delay
    }
}

/// How long the user has been away. It is never due until it is given a limit.
pub struct IdleTimer(Mutex<State>);

/// Says, until it is dropped, that a call is making a payment.
pub struct Paying<'a>(&'a IdleTimer);

impl Default for IdleTimer {
    fn default() -> Self {
        Self(Mutex::new(State {
            limit_seconds: None,
            last_input: SystemTime::now(),
            paying_calls: 0,
            last_paying_call: SystemTime::UNIX_EPOCH,
        }))
    }
}

impl IdleTimer {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn limit_seconds(&self) -> Option<u32> {
        self.state().limit_seconds
    }

    /// Takes the limit that `home` has, or the default.
    pub fn load_limit(&self, home: &Home) -> Result<(), Error> {
        let setting: Option<Setting> = files::read_json(&setting_path(home), VERSION)?;
        self.state().limit_seconds =
            setting.map_or(Some(DEFAULT_SECONDS), |it| it.lock_after_seconds);
        Ok(())
    }

    /// Sets the limit, and keeps it in `home`. With none, the wallet stays unlocked.
    pub fn store_limit(&self, home: &Home, seconds: Option<u32>) -> Result<(), Error> {
        if seconds == Some(0) {
            return Err(Error::Invalid("the time before the lock must be above zero".into()));
        }
        let setting = Setting { version: VERSION, lock_after_seconds: seconds };
        files::write_json(&setting_path(home), &setting)?;
        self.state().limit_seconds = seconds;
        Ok(())
    }

    pub fn restart(&self) {
        self.state().last_input = SystemTime::now();
    }

    pub fn is_due(&self) -> bool {
        self.state().is_due(SystemTime::now())
    }

    pub fn paying(&self) -> Paying<'_> {
        self.state().paying_calls += 1;
        Paying(self)
    }

    pub fn is_paying(&self) -> bool {
        self.state().paying_calls > 0
    }
}

impl Drop for Paying<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.paying_calls -= 1;
        state.last_paying_call = SystemTime::now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    #[test]
    fn a_payment_puts_the_lock_off_but_not_for_ever() {
        let idle = State {
            limit_seconds: Some(60),
            last_input: at(1000),
            paying_calls: 0,
            last_paying_call: at(0),
        };
        assert!(!idle.is_due(at(1059)) && idle.is_due(at(1060)));
        assert!(idle.is_due(at(900)), "the clock was set back");

        let paying = State { paying_calls: 1, ..idle };
        assert!(!paying.is_due(at(1659)) && paying.is_due(at(1660)));
        let between_calls = State { last_paying_call: at(1100), ..idle };
        assert!(!between_calls.is_due(at(1104)) && between_calls.is_due(at(1105)));
        assert!(!State { limit_seconds: None, ..idle }.is_due(at(1 << 30)));
    }

    #[test]
    fn the_limit_outlasts_the_service() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let loaded = || {
            let timer = IdleTimer::default();
            timer.load_limit(&home).unwrap();
            timer.limit_seconds()
        };
        assert_eq!(loaded(), Some(DEFAULT_SECONDS));
        for seconds in [Some(300), None] {
            IdleTimer::default().store_limit(&home, seconds).unwrap();
            assert_eq!(loaded(), seconds);
        }
        assert!(IdleTimer::default().store_limit(&home, Some(0)).is_err());
    }
}
