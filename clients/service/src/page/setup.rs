//! First run, locking and unlocking.

use crate::{
    failure::{Failure, Result},
    health::Progress,
    registry::{Call, Nothing},
    session::{Identity, Session},
    views::{LocalWallet, Stall},
};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tacit_wallet::{Address, Error, Keys, Phrase};
use ts_rs::TS;
use zeroize::Zeroizing;

/// A node that is slower than this counts as lost.
const PROBE_TIMEOUT: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
#[serde(from = "String")]
struct Secret(Zeroizing<String>);

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// A new or a restored wallet, to store and unlock. An empty passphrase is none.
#[derive(Deserialize, TS)]
pub struct NewWallet {
    name: String,
    #[ts(type = "string")]
    phrase: Secret,
    #[ts(type = "string")]
    passphrase: Secret,
}

#[derive(Deserialize, TS)]
pub struct Unlock {
    name: String,
    #[ts(type = "string")]
    passphrase: Secret,
}

#[derive(Deserialize, TS)]
pub struct Connect {
    node: String,
}

#[derive(Serialize, TS)]
pub struct State {
    wallets: Vec<LocalWallet>,
    /// The unlocked one.
    wallet: Option<LocalWallet>,
    /// Null until the home has a network.
    node: Option<NodeState>,
    /// Null while no wallet is unlocked or no node answers.
    registered: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct NodeState {
    url: String,
    reachable: bool,
    stalls: Vec<Stall>,
}

#[derive(Serialize, TS)]
pub struct NewPhrase {
    words: Vec<String>,
}

/// The state of the node that answers, and whether `account` has registered there.
async fn probe(session: &Session, account: Option<Address>) -> Result<(NodeState, Option<bool>)> {
    let client = session.client().await?;
    let (at, mut is_registered) = (client.finalized().await?, None);
    if let Some(account) = account {
        is_registered = Some(at.account_keys(&account).await?.is_some());
    }
    let stalls = Progress::read(&client, &at).await?.stalls();
    Ok((NodeState { url: client.url().into(), reachable: true, stalls }, is_registered))
}

pub async fn state(call: &Call, _: Nothing) -> Result<State> {
    let (session, unlocked) = (&call.session, call.session.wallet_name());
    let describe = |name: &String| Some(LocalWallet::new(name, &session.home.keystore(name).ok()?));
    let account = unlocked.as_ref().map(|name| session.home.keystore(name)).transpose()?;
    let (mut node, mut is_registered) = (None, None);
    if let Some(first) = session.first_node()? {
        let answer =
            tokio::time::timeout(PROBE_TIMEOUT, probe(session, account.map(|it| it.address())))
                .await;
        let answer = answer.unwrap_or(Err(Failure::Wallet(Error::TimedOut)));
        let answer = answer.inspect_err(|failure| session.disconnect_after(failure)).ok();
        let lost = || {
            let url = tacit_client::shown_url(&first);
            (NodeState { url, reachable: false, stalls: Vec::new() }, None)
        };
        let (found, registered) = answer.unwrap_or_else(lost);
        (node, is_registered) = (Some(found), registered);
    }
    Ok(State {
        wallets: Vec::from_iter(session.home.wallets()?.iter().filter_map(describe)),
        wallet: unlocked.as_ref().and_then(describe),
        node,
        registered: is_registered,
    })
}

pub async fn new_phrase(_: &Call, _: Nothing) -> Result<NewPhrase> {
    Ok(NewPhrase {
        words: Vec::from_iter(Phrase::generate().words().split_whitespace().map(Into::into)),
    })
}

async fn open_wallet(call: &Call, name: &str, keys: Keys) -> Result<State> {
    call.session.set_identity(Some(Identity { name: name.into(), keys, agent: None }));
    state(call, Nothing {}).await
}

pub async fn store_wallet(
    call: &Call,
    NewWallet { name, phrase, passphrase }: NewWallet,
) -> Result<State> {
    let keys = Keys::new(&Phrase::parse(&phrase.0)?);
    call.session.home.store_wallet(name.trim(), &keys, &passphrase.0)?;
    open_wallet(call, name.trim(), keys).await
}

pub async fn unlock(call: &Call, Unlock { name, passphrase }: Unlock) -> Result<State> {
    open_wallet(call, &name, call.session.home.keystore(&name)?.unlock(&passphrase.0)?).await
}

pub async fn lock(call: &Call, nothing: Nothing) -> Result<State> {
    call.session.set_identity(None);
    state(call, nothing).await
}

pub async fn connect(call: &Call, Connect { node }: Connect) -> Result<State> {
    call.session.connect(node.trim().into()).await?;
    state(call, Nothing {}).await
}

pub async fn register(call: &Call, nothing: Nothing) -> Result<State> {
    call.session.wallet().await?.register().await?;
    state(call, nothing).await
}
