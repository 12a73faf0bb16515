//! The options that every command takes, and what they lead to.

use crate::{failure::Failure, output::tell, secrets};
use std::{path::PathBuf, time::Duration};
use tacit_wallet::{Client, Home, Keys, Keystore, Wallet};
use zeroize::Zeroizing;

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

    pub async fn connect(&self) -> Result<Client, Failure> {
        let nodes =
            self.nodes.iter().map(|url| url.trim().to_owned()).filter(|url| !url.is_empty());
        Ok(self.home().connect(&Vec::from_iter(nodes)).await?)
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
        secrets::Source { file: self.passphrase_file.as_deref(), variable: "TACIT_PASSPHRASE" }
    }

    pub fn passphrase(&self, keystore: &Keystore) -> Result<Zeroizing<String>, Failure> {
        if keystore.has_passphrase() {
            self.passphrase_source().existing()
        } else {
            Ok(Zeroizing::default())
        }
    }

    pub fn keys(&self) -> Result<Keys, Failure> {
        let keystore = self.home().keystore(&self.wallet_name()?)?;
        Ok(keystore.unlock(&self.passphrase(&keystore)?)?)
    }

    pub async fn wallet(&self) -> Result<Wallet, Failure> {
        let wallet =
            Wallet::open(&self.home(), &self.wallet_name()?, self.keys()?, self.connect().await?)?;
        let wallet = wallet.with_observer(tell);
        Ok(match self.timeout {
            Some(seconds) => wallet.with_patience(Duration::from_secs(seconds.into())),
            None => wallet,
        })
    }
}
