//! First run, locking and unlocking.

use super::secret::Secret;
use crate::{
    failure::{Failure, Result},
    health::Progress,
    registry::{Call, Nothing},
    session::{Identity, Session},
    views::{self, LocalWallet, Stall},
};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tacit_wallet::{Address, Error, Home, Keys, Phrase};
use ts_rs::TS;

/// A node that is slower than this counts as lost.
const PROBE_TIMEOUT: Duration = Duration::from_secs(4);

/// A new or a restored wallet. An empty passphrase is none.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewWallet {
    name: String,
    #[ts(type = "string")]
    phrase: Secret,
    #[ts(type = "string")]
    passphrase: Secret,
    /// For a joint account.
    owners: Option<NamedOwners>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PhraseRequest {
    /// They are checked now, so that nobody writes down the phrase of a wallet that cannot be made.
    owners: Option<NamedOwners>,
}

#[derive(Deserialize, TS)]
pub struct NamedOwners {
    threshold: u16,
    /// Each an address, or the name of a contact or a local wallet.
    accounts: Vec<String>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Unlock {
    name: String,
    #[ts(type = "string")]
    passphrase: Secret,
    acting: Option<ActingWallet>,
}

/// The wallet that signs in another's place: an owner's or a delegate's.
#[derive(Deserialize, TS)]
pub struct ActingWallet {
    name: String,
    #[ts(type = "string")]
    passphrase: Secret,
}

#[derive(Deserialize, TS)]
pub struct IdleLock {
    /// With null, the wallet stays unlocked.
    seconds: Option<u32>,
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
    /// The wallet that signs in its place.
    acting: Option<LocalWallet>,
    /// Null unless the unlocked wallet is joint.
    owners: Option<Owners>,
    /// How long a wallet stays unlocked without input. Null is for ever.
    idle_lock_seconds: Option<u32>,
    /// The wallet that was locked for want of input, until any is unlocked.
    locked_when_idle: Option<String>,
    /// Null until the home has a network.
    node: Option<NodeState>,
    /// Null while no wallet is unlocked or no node answers.
    registered: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct Owners {
    threshold: u16,
    accounts: Vec<views::Address>,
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
    let (session, identity) = (&call.session, call.session.identity());
    let describe = |name: &String| Some(LocalWallet::new(name, &session.home.keystore(name).ok()?));
    let account = identity.as_ref().map(|it| it.keys.address());
    let (mut node, mut is_registered) = (None, None);
    if let Some(first) = session.first_node()? {
        let answer = tokio::time::timeout(PROBE_TIMEOUT, probe(session, account)).await;
        let answer = answer.unwrap_or(Err(Failure::Wallet(Error::TimedOut)));
        let answer = answer.inspect_err(|failure| session.disconnect_after(failure)).ok();
        let lost = || {
            let url = tacit_client::shown_url(&first);
            (NodeState { url, reachable: false, stalls: Vec::new() }, None)
        };
        let (found, registered) = answer.unwrap_or_else(lost);
        (node, is_registered) = (Some(found), registered);
    }
    let names = session.home.wallets()?;
    let agent = identity.as_ref().and_then(|it| it.agent.as_ref()).map(Keys::address);
    let is_agent = |name: &&String| {
        session
            .home
            .keystore(name)
            .is_ok_and(|it| Some(it.address()) == agent && !it.is_view_only())
    };
    let signers = identity.as_ref().and_then(|it| it.keys.signers());
    Ok(State {
        wallets: Vec::from_iter(names.iter().filter_map(describe)),
        wallet: identity.as_ref().and_then(|it| describe(&it.name)),
        acting: names.iter().find(is_agent).and_then(describe),
        owners: signers.map(|it| Owners {
            threshold: it.threshold,
            accounts: it.accounts.iter().copied().map(Into::into).collect(),
        }),
        idle_lock_seconds: session.idle.limit_seconds(),
        locked_when_idle: session.locked_when_idle(),
        node,
        registered: is_registered,
    })
}

fn keys_of(home: &Home, phrase: &Phrase, owners: Option<&NamedOwners>) -> Result<Keys> {
    let Some(NamedOwners { threshold, accounts }) = owners else { return Ok(Keys::new(phrase)) };
    let accounts = accounts.iter().map(|account| Ok(home.payee(account)?));
    Ok(Keys::joint(phrase, *threshold, &accounts.collect::<Result<Vec<_>>>()?)?)
}

pub async fn new_phrase(call: &Call, PhraseRequest { owners }: PhraseRequest) -> Result<NewPhrase> {
    let phrase = Phrase::generate();
    keys_of(&call.session.home, &phrase, owners.as_ref())?;
    let words = phrase.words();
    Ok(NewPhrase { words: words.split_whitespace().map(Into::into).collect() })
}

/// Unlocks the wallet too, unless it is joint: its user has yet to say who acts for it.
pub async fn store_wallet(
    call: &Call,
    NewWallet { name, phrase, passphrase, owners }: NewWallet,
) -> Result<State> {
    let (home, name) = (&call.session.home, name.trim());
    let keys = keys_of(home, &Phrase::parse(phrase.expose())?, owners.as_ref())?;
    home.store_wallet(name, &keys, passphrase.expose())?;
    if owners.is_none() {
        call.session.set_identity(Some(Identity { name: name.into(), keys, agent: None }));
    }
    state(call, Nothing {}).await
}

fn unlock_agent(home: &Home, ActingWallet { name, passphrase }: ActingWallet) -> Result<Keys> {
    let keys = home.keystore(&name)?.unlock(passphrase.expose()).map_err(|error| match error {
        Error::WrongPassphrase => Failure::input(format_args!("wrong passphrase for {name}")),
        other => other.into(),
    })?;
    if keys.signer().is_err() {
        return Err(Failure::input(format_args!("the wallet {name} has no key to sign with")));
    }
    Ok(keys)
}

pub async fn unlock(call: &Call, Unlock { name, passphrase, acting }: Unlock) -> Result<State> {
    let home = &call.session.home;
    let keys = home.keystore(&name)?.unlock(passphrase.expose())?;
    let agent = acting.map(|acting| unlock_agent(home, acting)).transpose()?;
    call.session.set_identity(Some(Identity { name, keys, agent }));
    state(call, Nothing {}).await
}

/// The page calls this when its user presses a key or a button. No other call counts as use.
pub async fn note_input(call: &Call, _: Nothing) -> Result<()> {
    call.session.note_input();
    Ok(())
}

pub async fn set_idle_lock(call: &Call, IdleLock { seconds }: IdleLock) -> Result<State> {
    call.session.wallet_name().ok_or(Failure::Locked)?;
    call.session.note_input();
    call.session.idle.store_limit(&call.session.home, seconds)?;
    state(call, Nothing {}).await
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
