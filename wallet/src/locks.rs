//! How processes that share a wallet keep out of each other's way. The system releases a file's
//! lock when its holder dies.

use crate::{Error, error::Result, files};
use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
    time::Duration,
};
use tacit_protocol::PaymentId;

const POLL: Duration = Duration::from_millis(20);

/// The locks in a wallet's folder.
pub struct Locks(pub PathBuf);

/// Says, until it is dropped, that a call is still trying to make a payment.
pub struct Sending(PathBuf, File);

impl Drop for Sending {
    fn drop(&mut self) {
        // The last holder tidies up.
        if self.1.try_lock().is_ok() {
            let _ = fs::remove_file(&self.0);
        }
    }
}

impl Locks {
    /// Keeps others from building on the same allowance, until the file is dropped.
    pub async fn wallet(&self, patience: Duration) -> Result<File> {
        let path = self.0.join("lock");
        let file = File::create(&path).map_err(files::at(&path))?;
        let acquire = async {
            loop {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
                    outcome => break outcome,
                }
            }
        };
        let outcome = tokio::time::timeout(patience, acquire).await.map_err(|_| Error::TimedOut)?;
        outcome.map_err(|error| Error::File(path, error.into()))?;
        Ok(file)
    }

    /// Keeps the payment `id` from being called failed between one attempt and the next.
    pub fn sending(&self, id: &PaymentId) -> Result<Sending> {
        let path = self.sending_path(id);
        let file = File::create(&path).and_then(|file| file.lock_shared().map(|()| file));
        let file = file.map_err(files::at(&path))?;
        Ok(Sending(path, file))
    }

    pub fn is_being_sent(&self, id: &PaymentId) -> bool {
        File::open(self.sending_path(id)).is_ok_and(|file| file.try_lock().is_err())
    }

    fn sending_path(&self, id: &PaymentId) -> PathBuf {
        self.0.join(format!("sending-{}", hex::encode(id.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_is_being_sent_until_its_last_sender_stops() {
        let folder = tempfile::tempdir().unwrap();
        let (locks, id) = (Locks(folder.path().into()), PaymentId([1; 32]));
        let (first, second) = (locks.sending(&id).unwrap(), locks.sending(&id).unwrap());
        drop(first);
        assert!(locks.is_being_sent(&id) && !locks.is_being_sent(&PaymentId([2; 32])));
        drop(second);
        assert!(!locks.is_being_sent(&id) && fs::read_dir(folder.path()).unwrap().next().is_none());
    }
}
