//! `tacit wallet`, and the commands that publish a wallet's keys.

use super::backups;
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
    secrets::{self, Source, warn_if_empty},
};
use clap::{Args, Subcommand};
use serde::Serialize;
use std::path::{Path, PathBuf};
use tacit_protocol::{Asset, Epoch};
use tacit_service::views::LocalWallet;
use tacit_wallet::{Address, Error, Keys, Phrase, asset_name};

#[derive(Subcommand)]
pub enum WalletCommand {
    /// Make a wallet, and show its recovery phrase once
    New(NewWallet),
    /// Make a wallet from a recovery phrase on standard input
    Restore(NewWallet),
    /// List the wallets and their addresses
    List,
    /// Change a wallet's passphrase
    Passphrase {
        /// Read the new passphrase from this file [default: TACIT_NEW_PASSPHRASE, or a prompt]
        #[arg(long, value_name = "FILE")]
        new_passphrase_file: Option<PathBuf>,
    },
    /// Let a wallet that has halted on a failed check decrypt again
    Resume,
    /// Set a damaged journal aside, and read the history from the chain
    Rebuild,
    /// Print shares of the recovery phrase, of which any threshold restore it
    Split {
        /// How many are needed
        #[arg(long, value_name = "K")]
        threshold: u8,
        /// How many to make
        #[arg(long, value_name = "N")]
        shares: u8,
    },
    /// Make a wallet from shares on standard input
    Combine(NewWallet),
    /// Write the wallet, its journals and the contacts to one encrypted file
    Export {
        #[command(flatten)]
        backup: backups::BackupFile,
        /// Leave out the phrase: the copy reads balances and history, and cannot sign
        #[arg(long)]
        view_only: bool,
    },
    /// Make a wallet from an exported file
    Import {
        name: String,
        #[command(flatten)]
        backup: backups::BackupFile,
    },
}

#[derive(Args)]
pub struct NewWallet {
    name: String,
    /// For a joint account: one of its owners; repeat for each
    #[arg(long = "signer", value_name = "ACCOUNT", requires = "threshold")]
    signers: Vec<String>,
    /// For a joint account: how many of them must approve each call
    #[arg(long, value_name = "K", requires = "signers")]
    threshold: Option<u16>,
}

#[derive(Serialize)]
struct Created<'a> {
    name: &'a str,
    address: Address,
    phrase: &'a str,
}

#[derive(Serialize)]
struct Restored<'a> {
    name: &'a str,
    address: Address,
}

#[derive(Serialize)]
struct PassphraseChanged {
    address: Address,
    has_passphrase: bool,
}

#[derive(Serialize)]
struct Account {
    address: Address,
}

#[derive(Serialize)]
struct Rebuilt {
    address: Address,
    /// Where the damaged journal is now.
    set_aside: Option<PathBuf>,
}

#[derive(Serialize)]
struct Rekeyed {
    address: Address,
    epoch: Epoch,
}

pub async fn run(context: &Context, command: WalletCommand) -> Outcome {
    match command {
        WalletCommand::New(wallet) => new(context, &wallet),
        WalletCommand::Restore(wallet) => {
            restore(context, &wallet, &Phrase::parse(&secrets::phrase()?)?)
        }
        WalletCommand::Combine(wallet) => {
            restore(context, &wallet, &Phrase::combine(&secrets::shares()?)?)
        }
        WalletCommand::List => list(context),
        WalletCommand::Passphrase { new_passphrase_file: file } => {
            change_passphrase(context, file.as_deref())
        }
        WalletCommand::Resume => resume(context).await,
        WalletCommand::Rebuild => rebuild(context).await,
        WalletCommand::Split { threshold, shares } => backups::split(context, threshold, shares),
        WalletCommand::Export { backup, view_only } => {
            backups::export(context, &backup, view_only).await
        }
        WalletCommand::Import { name, backup } => backups::import(context, &name, &backup),
    }
}

fn store(context: &Context, wallet: &NewWallet, phrase: &Phrase) -> Result<Address, Failure> {
    let signers = wallet.signers.iter().map(|signer| context.home().payee(signer));
    let keys = match wallet.threshold {
        Some(threshold) => {
            Keys::joint(phrase, threshold, &signers.collect::<Result<Vec<_>, _>>()?)?
        }
        None => Keys::new(phrase),
    };
    let passphrase = context.first_passphrase(&wallet.name)?;
    context.home().store_wallet(&wallet.name, &keys, &passphrase)?;
    warn_if_empty(&passphrase);
    Ok(keys.address())
}

fn new(context: &Context, wallet: &NewWallet) -> Outcome {
    let phrase = Phrase::generate();
    let (address, words) = (store(context, wallet, &phrase)?, phrase.words());
    tell(match wallet.threshold {
        Some(_) => {
            "Write the phrase down with the signers and the threshold, and give all of that to each owner."
        }
        None => {
            "Write the phrase down. It is shown only now, and whoever has it can spend everything."
        }
    });
    let text = table([row!["address", address], row!["phrase", *words]]);
    Ok(Output::new(text, Created { name: &wallet.name, address, phrase: &words }))
}

fn restore(context: &Context, wallet: &NewWallet, phrase: &Phrase) -> Outcome {
    let address = store(context, wallet, phrase)?;
    Ok(Output::new(table([row!["address", address]]), Restored { name: &wallet.name, address }))
}

fn list(context: &Context) -> Outcome {
    let (home, mut rows, mut wallets) =
        (context.home(), vec![row!["NAME", "ADDRESS", "PASSPHRASE", "VIEW-ONLY"]], Vec::new());
    for name in home.wallets()? {
        let unreadable =
            |error: &Error| tell(format_args!("warning: the wallet {name:?} is left out: {error}"));
        let Ok(keystore) = home.keystore(&name).inspect_err(unreadable) else { continue };
        let (wallet, say) =
            (LocalWallet::new(&name, &keystore), |fact| if fact { "yes" } else { "no" });
        rows.push(row![name, wallet.address, say(wallet.has_passphrase), say(wallet.view_only)]);
        wallets.push(wallet);
    }
    Ok(Output::new(table(rows), wallets))
}

fn change_passphrase(context: &Context, file: Option<&Path>) -> Outcome {
    let mut keystore = context.home().keystore(&context.wallet_name()?)?;
    let old = context.passphrase(&keystore)?;
    keystore.unlock(&old)?;
    let (variable, option) = ("TACIT_NEW_PASSPHRASE", Some("--new-passphrase-file"));
    let new = Source { file, variable, option, owner: "this wallet" }.required()?;
    keystore.change_passphrase(&old, &new)?;
    let text = if keystore.has_passphrase() {
        "The passphrase is changed."
    } else {
        "The wallet has no passphrase now."
    };
    Ok(Output::new(
        text,
        PassphraseChanged {
            address: keystore.address(),
            has_passphrase: keystore.has_passphrase(),
        },
    ))
}

async fn resume(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    wallet.resume()?;
    Ok(Output::new("The wallet may decrypt again.", Account { address: wallet.address() }))
}

async fn rebuild(context: &Context) -> Outcome {
    let identity = context.identity()?;
    let (keys, agent) = (identity.keys.clone(), identity.agent.clone());
    let set_aside = context.home().set_aside_damaged_journal(&identity.name, keys, agent).await?;
    let wallet = context.open(identity).await?;
    if let Some(missing) = wallet.catch_up(&wallet.assets().await?).await? {
        tell(format_args!("warning: {missing}"));
    }
    if set_aside.is_some() {
        tell(
            "warning: the chain has no requests or imported invoices, and no record of old approvals; a backup has them",
        );
    }
    let text = match &set_aside {
        Some(path) => {
            format!("The history was read from the chain. The damaged journal is now {path:?}.")
        }
        None => "The journal is sound, and up to date.".into(),
    };
    Ok(Output::new(text, Rebuilt { address: wallet.address(), set_aside }))
}

pub async fn register(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    wallet.register().await?;
    Ok(Output::new(
        format!("{} is registered.", wallet.address()),
        Account { address: wallet.address() },
    ))
}

pub async fn rekey(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    let epoch = wallet.rekey().await?;
    for (_, Asset { terms, .. }) in context.connect().await?.finalized().await?.assets().await? {
        if terms.auditor == Some(wallet.address()) {
            tell(format_args!(
                "warning: the old key audits {} until this account is appointed again",
                asset_name(&terms)
            ));
        }
    }
    let text =
        "The account has new keys, from the same phrase. Older view-only copies cannot use them.";
    Ok(Output::new(text, Rekeyed { address: wallet.address(), epoch }))
}
