//! How processes that share a wallet keep out of each other's way. The system releases a file's
//! lock when its holder dies.

use crate::{Clock, Error, error::Result, files};
use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
    time::Duration,
};
use tacit_protocol::Hash;

const POLL: Duration = Duration::from_millis(5);
const SENDING_LIST: &str = "sending-list";

/// The locks in a wallet's folder.
pub struct Locks(pub PathBuf);

/// Says, until it is dropped, that a call is still trying to make a payment.
pub struct Sending(PathBuf, File);

impl Sending {
    fn hold(path: PathBuf) -> Result<Self> {
        let file = File::create(&path).and_then(|file| file.lock_shared().map(|()| file));
        let file = file.map_err(files::at(&path))?;
        Ok(Self(path, file))
    }
}

impl Drop for Sending {
    fn drop(&mut self) {
        // The last holder tidies up.
        if self.1.try_lock().is_ok() {
            let _ = fs::remove_file(&self.0);
        }
    }
}

fn is_held(path: PathBuf) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock().is_err())
}

impl Locks {
    /// Keeps others from building on the same allowance, until the file is dropped.
    pub async fn wallet(&self, clock: &dyn Clock, timeout: Duration) -> Result<File> {
        let in_turn = async {
            // Whoever waits holds this, so the lock's holder cannot take it twice in a row.
            let _next = self.exclusive(clock, "turnstile").await?;
            self.exclusive(clock, "lock").await
        };
        clock.within(timeout, in_turn).await.ok_or(Error::TimedOut)?
    }

    async fn exclusive(&self, clock: &dyn Clock, name: &str) -> Result<File> {
        let path = self.0.join(name);
        let file = File::create(&path).map_err(files::at(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => clock.sleep(POLL).await,
                Err(TryLockError::Error(error)) => return Err(Error::File(path, error)),
            }
        }
    }

    /// Keeps a payment, by the keyed hash of its `id`, from being called failed between two attempts.
    pub fn sending(&self, id: &Hash) -> Result<Sending> {
        Sending::hold(self.sending_path(id))
    }

    /// The same for all payments, since a list may have more under way than a process has files.
    pub fn sending_list(&self) -> Result<Sending> {
        Sending::hold(self.0.join(SENDING_LIST))
    }

    pub fn is_being_sent(&self, id: &Hash) -> bool {
        is_held(self.sending_path(id))
    }

    pub fn is_list_being_sent(&self) -> bool {
        is_held(self.0.join(SENDING_LIST))
    }

    fn sending_path(&self, id: &Hash) -> PathBuf {
        self.0.join(format!("sending-{}", hex::encode(id)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_is_being_sent_until_its_last_sender_stops() {
        let folder = tempfile::tempdir().unwrap();
        let (locks, id) = (Locks(folder.path().into()), [1; 32]);
        let (first, second) = (locks.sending(&id).unwrap(), locks.sending(&id).unwrap());
        drop(first);
        assert!(locks.is_being_sent(&id) && !locks.is_being_sent(&[2; 32]));
        drop(second);
        assert!(!locks.is_being_sent(&id) && fs::read_dir(folder.path()).unwrap().next().is_none());
    }

    #[tokio::test]
    async fn a_holder_that_comes_straight_back_goes_after_one_who_waited() {
        let folder = tempfile::tempdir().unwrap();
        let (locks, order) = (Locks(folder.path().into()), std::cell::RefCell::new(Vec::new()));
        let take = async |name| {
            let lock = locks
                .wallet(&crate::SystemClock::default(), Duration::from_secs(60))
                .await
                .unwrap();
            order.borrow_mut().push(name);
            lock
        };
        let held = take("holder").await;
        tokio::join!(biased; async { drop(take("waiter").await) }, async {
            drop(held);
            drop(take("holder").await);
        });
        assert_eq!(order.into_inner(), ["holder", "waiter", "holder"]);
    }
}
