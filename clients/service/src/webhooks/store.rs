//! One wallet's endpoints, and how far each has come.

use super::{message::secret_of, post::checked_url};
use crate::{tokens::check_name, views::Time};
use rand::{Rng, rngs::OsRng};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{File, TryLockError},
    path::PathBuf,
};
use tacit_wallet::{Error, Home, Wallet, files};
use ts_rs::TS;
use zeroize::Zeroizing;

const VERSION: u32 = 1;
const MAX_ENDPOINTS: usize = 16;

/// An address that is told of the wallet's payments.
#[derive(Serialize, TS)]
pub struct Webhook {
    /// The owner's name for it.
    pub name: String,
    /// Where its messages go.
    pub url: String,
    /// When it last took a message.
    pub last_delivery: Option<Time>,
    /// Null unless the last attempt failed.
    pub failure: Option<WebhookFailure>,
}

/// Why a webhook's next message has not arrived. All later ones wait for it.
#[derive(Serialize, TS)]
pub struct WebhookFailure {
    /// The time of the first attempt.
    pub since: Time,
    /// How many attempts have failed.
    pub attempts: u32,
    /// Why the last one did.
    pub reason: String,
    /// When the next one is due.
    pub next_attempt: Time,
}

/// A webhook that was just added.
#[derive(Serialize, TS)]
pub struct NewWebhook {
    /// What a list shows of it.
    #[serde(flatten)]
    pub webhook: Webhook,
    /// Checks its signatures. It cannot be shown again.
    pub secret: String,
}

/// Its times are in milliseconds since 1970.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Endpoint {
    pub name: String,
    pub url: String,
    /// Its signing key. That opens only for this URL, so the file cannot be edited to send payments elsewhere.
    #[serde(with = "hex")]
    pub sealed_key: Vec<u8>,
    pub added: u64,
    /// The place after the last event that it has taken, by signer, since each has a journal of its own.
    pub cursors: BTreeMap<String, String>,
    /// Whether its cursor once fitted no journal, so that it had to start again.
    pub has_restarted: bool,
    /// The IDs of the messages that it has taken about listed payments whose problems remain.
    pub problems: BTreeSet<String>,
    pub last_delivery: Option<u64>,
    pub retry: Option<Retry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Retry {
    pub since: u64,
    pub attempts: u32,
    pub reason: String,
    pub due: u64,
}

#[derive(Serialize, Deserialize)]
struct WebhookFile {
    version: u32,
    endpoints: Vec<Endpoint>,
}

/// One wallet's webhooks. A running service follows a change by itself.
pub struct Webhooks(PathBuf);

pub(super) fn now() -> u64 {
    chrono::Utc::now().timestamp_millis().unsigned_abs()
}

fn purpose(url: &str) -> String {
    format!("webhook {url}")
}

impl Endpoint {
    pub fn key(&self, wallet: &Wallet) -> Option<Zeroizing<Vec<u8>>> {
        wallet.open_secret(&purpose(&self.url), &self.sealed_key)
    }
}

impl From<Endpoint> for Webhook {
    fn from(Endpoint { name, url, last_delivery, retry, .. }: Endpoint) -> Self {
        let failure = retry.map(|Retry { since, attempts, reason, due }| WebhookFailure {
            since: Time::new(since),
            attempts,
            reason,
            next_attempt: Time::new(due),
        });
        Self { name, url, last_delivery: last_delivery.map(Time::new), failure }
    }
}

impl Webhooks {
    /// Those of the wallet `name`.
    pub fn of(home: &Home, name: &str) -> Result<Self, Error> {
        home.keystore(name)?;
        Ok(Self(home.wallet_folder(name)?.join("webhooks.json")))
    }

    pub(super) fn read(&self) -> Result<Vec<Endpoint>, Error> {
        let file = files::read_json::<WebhookFile>(&self.0, VERSION)?;
        Ok(file.map(|file| file.endpoints).unwrap_or_default())
    }

    fn change<T>(
        &self,
        change: impl FnOnce(&mut Vec<Endpoint>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _lock = files::lock(&self.0.with_extension("lock"))?;
        let mut endpoints = self.read()?;
        let result = change(&mut endpoints)?;
        files::write_json(&self.0, &WebhookFile { version: VERSION, endpoints }).map(|()| result)
    }

    /// Oldest first.
    pub fn list(&self) -> Result<Vec<Webhook>, Error> {
        Ok(self.read()?.into_iter().map(Into::into).collect())
    }

    /// Adds one that is told of all that happens in `wallet` from now on.
    pub async fn add(&self, wallet: &Wallet, name: &str, url: &str) -> Result<NewWebhook, Error> {
        check_name("webhook", name)?;
        let (url, key) = (checked_url(url)?, Zeroizing::new(OsRng.r#gen::<[u8; 32]>()));
        // Old payments that the journal has yet to read would otherwise count as news.
        wallet.catch_up(&wallet.assets().await?).await?;
        let endpoint = Endpoint {
            name: name.into(),
            sealed_key: wallet.seal_secret(&purpose(&url), key.as_slice()),
            url,
            added: now(),
            cursors: [(wallet.sender().to_string(), wallet.last_cursor()?.to_string())].into(),
            has_restarted: false,
            problems: BTreeSet::new(),
            last_delivery: None,
            retry: None,
        };
        self.change(|endpoints| {
            if endpoints.iter().any(|it| it.name == name) {
                return Err(Error::Invalid(format!("a webhook named {name:?} exists already")));
            }
            if endpoints.len() >= MAX_ENDPOINTS {
                return Err(Error::Invalid(format!(
                    "a wallet has at most {MAX_ENDPOINTS} webhooks"
                )));
            }
            endpoints.push(endpoint.clone());
            Ok(())
        })?;
        Ok(NewWebhook { webhook: endpoint.into(), secret: secret_of(key.as_slice()) })
    }

    /// Removes the webhook `name`, with the messages that it has not taken.
    pub fn remove(&self, name: &str) -> Result<Webhook, Error> {
        self.change(|endpoints| {
            let found = endpoints.extract_if(.., |it| it.name == name).next();
            found
                .map(Webhook::from)
                .ok_or_else(|| Error::Invalid(format!("there is no webhook named {name:?}")))
        })
    }

    /// Notes how far `endpoint` has come, unless it has been removed.
    pub(super) fn save(&self, endpoint: &Endpoint) -> Result<(), Error> {
        self.change(|endpoints| {
            if let Some(kept) = endpoints.iter_mut().find(|it| it.sealed_key == endpoint.sealed_key)
            {
                *kept = endpoint.clone();
            }
            Ok(())
        })
    }

    /// The sole right to send, unless another process has it. Two senders would not keep the order.
    pub(super) fn try_lock_sending(&self) -> Result<Option<File>, Error> {
        let path = self.0.with_extension("sending.lock");
        let file = File::create(&path).map_err(files::at(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(why)) => Err(Error::File(path, why)),
        }
    }
}

#[cfg(test)]
#[test]
fn progress_is_kept_but_never_for_an_endpoint_that_was_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = Webhooks(folder.path().join("webhooks.json"));
    let endpoint = |key: u8, cursor: &str| Endpoint {
        name: "erp".into(),
        url: "https://erp.example/".into(),
        sealed_key: vec![key],
        added: 0,
        cursors: [(String::new(), cursor.into())].into(),
        has_restarted: false,
        problems: BTreeSet::new(),
        last_delivery: None,
        retry: None,
    };
    files::write_json(
        &store.0,
        &WebhookFile { version: VERSION, endpoints: vec![endpoint(2, "a")] },
    )
    .unwrap();
    store.save(&endpoint(2, "b")).unwrap();
    store.save(&endpoint(1, "c")).unwrap();
    assert_eq!(store.read().unwrap()[0].cursors[""], "b");
    store.remove("erp").unwrap();
    store.save(&endpoint(2, "d")).unwrap();
    assert!(store.list().unwrap().is_empty());

    let _lock = store.try_lock_sending().unwrap().unwrap();
    assert!(store.try_lock_sending().unwrap().is_none());
}
