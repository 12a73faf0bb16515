//! The options that every command takes, and what they lead to.

use crate::{failure::Failure, output::tell, secrets};
use std::{path::PathBuf, time::Duration};
use tacit_client::Keypair;
use tacit_consortium::{KeyKind, Officer, Organisation};
use tacit_service::{Identity, Settings};
use tacit_wallet::{AssetInfo, Client, Directory, Error, Home, Keys, Keystore, Wallet};
use zeroize::Zeroizing;

/// State is stale if it is this old: a minute, or on a parachain twelve.
const STALE_SLOTS: u32 = 120;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Context {
    /// The folder of wallets and settings [default: ~/.tacit]
    #[arg(long, global = true, env = "TACIT_HOME", value_name = "DIR")]
    home: Option<PathBuf>,
    /// A node's URL; may repeat [default: the home's nodes]
    #[arg(long = "node", global = true, env = "TACIT_NODE", hide_env_values = true)]
    #[arg(value_name = "URL", value_delimiter = ',')]
    nodes: Vec<String>,
    /// The wallet to use [default: the home's only one]
    #[arg(long, global = true, env = "TACIT_WALLET", value_name = "NAME")]
    wallet: Option<String>,
    /// Sign with this other wallet: a delegate of the account, or one of its joint owners
    #[arg(long = "as", global = true, value_name = "NAME")]
    agent: Option<String>,
    /// Read the passphrase from this file [default: TACIT_PASSPHRASE, or a prompt]
    #[arg(long, global = true, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
    /// How long to wait for the network [default: 60, or 300 on a parachain]
    #[arg(long, global = true, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Print one JSON value
    #[arg(long, global = true)]
    pub json: bool,
}

impl Context {
    pub fn home(&self) -> Home {
        Home::at(
            self.home
                .clone()
                .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".tacit")),
        )
    }

    /// The nodes that the command line or the environment names.
    pub fn nodes(&self) -> Result<Vec<String>, Failure> {
        let nodes =
            self.nodes.iter().map(|url| url.trim().to_owned()).filter(|url| !url.is_empty());
        let nodes = Vec::from_iter(nodes);
        let is_argument =
            |url: &str| std::env::args_os().any(|it| it.to_string_lossy().contains(url));
        if nodes.iter().any(|url| tacit_client::has_password(url) && is_argument(url)) {
            return Err(Failure::input(
                "other users can read a password in an argument; put that URL in TACIT_NODE, or in the file for `tacit network join --nodes`",
            ));
        }
        Ok(nodes)
    }

    pub async fn connect(&self) -> Result<Client, Failure> {
        let client = self.home().connect(&self.nodes()?).await?;
        let age = client.age().await?;
        if client.finalized().await?.block.number == 0 {
            tell("warning: the node has no final block yet, so no payment is shown");
        } else if age > client.slot() * STALE_SLOTS {
            tell(format_args!(
                "warning: the last final block is {} old, so later payments are not shown; \
                 finality has stopped, or this node lags, or this machine's clock is fast",
                tacit_service::health::in_words(age)
            ));
        }
        Ok(client)
    }

    pub fn organisation(&self) -> Result<Organisation, Failure> {
        Organisation::of(&self.home())?
            .ok_or_else(|| Failure::input("this home is no member's; run `tacit member init`"))
    }

    pub fn wallet_name(&self) -> Result<String, Failure> {
        if let Some(name) = &self.wallet {
            return Ok(name.clone());
        }
        match &self.home().wallets()?[..] {
            [] => Err(Failure::input("there is no wallet yet; run `tacit wallet new NAME`")),
            [only] => Ok(only.clone()),
            names => {
                Err(Failure::input(format!("choose a wallet with --wallet: {}", names.join(", "))))
            }
        }
    }

    pub fn passphrase_source(&self) -> secrets::Source<'_> {
        secrets::Source {
            file: self.passphrase_file.as_deref(),
            variable: "TACIT_PASSPHRASE",
            option: Some("--passphrase-file"),
            owner: "this wallet",
        }
    }

    pub fn passphrase(&self, keystore: &Keystore) -> Result<Zeroizing<String>, Failure> {
        if keystore.has_passphrase() {
            self.passphrase_source().existing()
        } else {
            Ok(Zeroizing::default())
        }
    }

    /// The passphrase for a new wallet, whose `name` must be free.
    pub fn first_passphrase(&self, name: &str) -> Result<Zeroizing<String>, Failure> {
        if self.home().has_wallet(name)? {
            return Err(Error::WalletExists(name.into()).into());
        }
        Ok(self.passphrase_source().chosen()?.unwrap_or_default())
    }

    pub fn keys(&self) -> Result<Keys, Failure> {
        self.unlock(&self.wallet_name()?)
    }

    fn unlock(&self, wallet: &str) -> Result<Keys, Failure> {
        let keystore = self.home().keystore(wallet)?;
        Ok(keystore.unlock(&self.passphrase(&keystore)?)?)
    }

    /// The key of the chosen wallet or, in a member's home, its key of this `kind`.
    pub fn signer(&self, kind: KeyKind) -> Result<Keypair, Failure> {
        let organisation = Organisation::of(&self.home())?.filter(|_| self.wallet.is_none());
        let own = organisation.map(|it| it.wallet(kind)).transpose()?.flatten();
        Ok(own.map_or_else(|| self.keys(), |wallet| self.unlock(&wallet))?.signer()?.clone())
    }

    pub fn officer(&self, kind: KeyKind, client: &Client) -> Result<Officer, Failure> {
        Ok(Officer::new(client.clone(), self.signer(kind)?, self.timeout()))
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.timeout.map(|seconds| Duration::from_secs(seconds.into()))
    }

    fn agent(&self) -> Result<Option<Keys>, Failure> {
        let Some(name) = &self.agent else { return Ok(None) };
        let keystore = self.home().keystore(name)?;
        let source = secrets::Source {
            file: None,
            variable: "TACIT_AS_PASSPHRASE",
            option: None,
            owner: name,
        };
        let passphrase = keystore.has_passphrase().then(|| source.existing()).transpose()?;
        Ok(Some(keystore.unlock(&passphrase.unwrap_or_default())?))
    }

    pub fn identity(&self) -> Result<Identity, Failure> {
        Ok(Identity { name: self.wallet_name()?, keys: self.keys()?, agent: self.agent()? })
    }

    /// The wallet that is named, or the home's only one, if it opens without a passphrase.
    pub fn open_identity(&self) -> Result<Option<Identity>, Failure> {
        let Ok(name) = self.wallet_name() else { return Ok(None) };
        (!self.home().keystore(&name)?.has_passphrase()).then(|| self.identity()).transpose()
    }

    pub fn service_settings(&self) -> Result<Settings, Failure> {
        Ok(Settings { home: self.home(), nodes: self.nodes()?, timeout: self.timeout() })
    }

    /// Names to show in place of addresses. Damaged contacts are no reason to hide a result.
    pub fn names(&self) -> Directory {
        Directory::of(&self.home()).unwrap_or_default()
    }

    /// The wallet, and the asset `name`.
    pub async fn wallet_in(&self, name: &str) -> Result<(Wallet, AssetInfo), Failure> {
        let wallet = self.wallet().await?;
        let asset = wallet.asset(name).await?;
        Ok((wallet, asset))
    }

    pub async fn wallet(&self) -> Result<Wallet, Failure> {
        self.open(self.identity()?).await
    }

    pub async fn open(&self, Identity { name, keys, agent }: Identity) -> Result<Wallet, Failure> {
        // A `tacit cancel` must stop this command even while it waits for the node.
        let cancellations = self.home().cancellations(&name, keys.clone(), agent.clone())?;
        let wallet = Wallet::open_as(&self.home(), &name, keys, agent, self.connect().await?)?;
        let wallet = wallet.ordering_since(cancellations).with_observer(tell);
        Ok(match self.timeout() {
            Some(timeout) => wallet.with_timeout(timeout),
            None => wallet,
        })
    }
}
