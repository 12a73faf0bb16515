//! An unlocked wallet on one chain.

use crate::{
    Address, Client, Error, Home, Keys, Progress,
    error::Result,
    files, format_amount,
    journal::{self, Journal},
    locks::Locks,
    proving_keys::ProvingKeys,
};
use std::{collections::BTreeSet, sync::Mutex, time::Duration};
use tacit_client::Snapshot;
use tacit_protocol::{Amount, Asset, AssetId, AssetTerms};

const LEAST_PATIENCE: Duration = Duration::from_secs(60);
/// A parachain finalizes some five blocks late, and a payment may wait for that several times.
const PATIENT_SLOTS: u32 = 50;

/// How long to wait for `client`'s network: a minute, or on a parachain five.
pub fn default_patience(client: &Client) -> Duration {
    LEAST_PATIENCE.max(client.slot() * PATIENT_SLOTS)
}

/// An asset on the wallet's chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssetInfo {
    /// Its number.
    pub id: AssetId,
    /// Its terms.
    pub terms: AssetTerms<Address>,
}

/// An asset's name, as text.
pub fn asset_name<A>(terms: &AssetTerms<A>) -> String {
    terms.name.escape_ascii().to_string()
}

impl AssetInfo {
    /// `amount` minor units as a decimal, such as `12.50`.
    pub fn format(&self, amount: Amount) -> String {
        format_amount(amount, self.terms.decimals)
    }

    /// The same, with the asset's name.
    pub fn describe(&self, amount: Amount) -> String {
        format!("{} {}", self.format(amount), asset_name(&self.terms))
    }
}

/// The asset `id`, with its supply.
pub(crate) async fn asset_at(at: &Snapshot<'_>, id: AssetId) -> Result<(AssetInfo, Amount)> {
    let found = at.assets().await?.into_iter().find(|asset| asset.0 == id);
    let (_, Asset { terms, supply }) =
        found.ok_or_else(|| Error::UnknownAsset(format!("#{id}")))?;
    Ok((AssetInfo { id, terms }, supply))
}

/// An unlocked wallet on one chain. Several processes may use one wallet at the same time.
pub struct Wallet {
    pub(crate) home: Home,
    pub(crate) name: String,
    pub(crate) keys: Keys,
    /// The account that signs in this one's place.
    pub(crate) agent: Option<Keys>,
    pub(crate) client: Client,
    pub(crate) journal: Journal,
    pub(crate) proving_keys: ProvingKeys,
    pub(crate) patience: Duration,
    pub(crate) observer: Box<dyn Fn(Progress) + Send + Sync>,
    pub(crate) locks: Locks,
    /// Each node that was asked to fill an asset's gaps, and where those ended then.
    pub(crate) asked_for_gaps: Mutex<BTreeSet<(String, AssetId, Option<u64>)>>,
}

impl Wallet {
    /// Opens the journal that the wallet `name` keeps for `client`'s chain.
    pub fn open(home: &Home, name: &str, keys: Keys, client: Client) -> Result<Self> {
        Self::open_as(home, name, keys, None, client)
    }

    /// The same, with an `agent` that signs: one of the account's delegates, or of its joint owners.
    pub fn open_as(
        home: &Home,
        name: &str,
        keys: Keys,
        agent: Option<Keys>,
        client: Client,
    ) -> Result<Self> {
        let agent =
            agent.filter(|agent| agent.signer().is_err() || agent.address() != keys.address());
        agent.as_ref().map(Keys::signer).transpose()?;
        let folder = home.wallet_folder(name)?;
        files::create_folder(&folder)?;
        let journal =
            folder.join(journal::file_name(&client.genesis(), agent.as_ref().map(Keys::address)));
        Ok(Self {
            journal: Journal::open(journal, keys.journal())?,
            proving_keys: ProvingKeys::of(home),
            patience: default_patience(&client),
            observer: Box::new(drop),
            locks: Locks(folder),
            asked_for_gaps: Mutex::default(),
            home: home.clone(),
            name: name.into(),
            keys,
            agent,
            client,
        })
    }

    /// Sets how long to wait for the network. At first it is [`default_patience`].
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Reports each stage of a call to `observer`.
    pub fn with_observer(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Whether several owners control the account.
    pub fn is_joint(&self) -> bool {
        self.keys.signers().is_some()
    }

    /// Its connection to the network.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// The wallet's address.
    pub fn address(&self) -> Address {
        self.keys.address()
    }
}
