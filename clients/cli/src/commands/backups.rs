//! Shares of a phrase, and wallets in files.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table, tell},
    secrets::{Source, warn_if_empty},
};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;
use tacit_service::views::Contact;
use tacit_wallet::{Address, Backup, Document};

#[derive(Args)]
pub struct BackupFile {
    file: PathBuf,
    /// Read that file's passphrase from this one [default: TACIT_BACKUP_PASSPHRASE, or a prompt]
    #[arg(long, value_name = "FILE")]
    backup_passphrase_file: Option<PathBuf>,
}

impl BackupFile {
    fn passphrase(&self) -> Source<'_> {
        Source {
            file: self.backup_passphrase_file.as_deref(),
            variable: "TACIT_BACKUP_PASSPHRASE",
            option: Some("--backup-passphrase-file"),
            owner: "the backup",
        }
    }
}

#[derive(Serialize)]
struct Shares {
    address: Address,
    threshold: u8,
    shares: Vec<String>,
}

#[derive(Serialize)]
struct Exported {
    address: Address,
    file: String,
}

#[derive(Serialize)]
struct Imported {
    name: String,
    address: Address,
    view_only: bool,
    contacts_left_out: Vec<Contact>,
}

pub fn split(context: &Context, threshold: u8, count: u8) -> Outcome {
    let keys = context.keys()?;
    let shares = keys.phrase()?.split(threshold, count)?;
    tell(format_args!("Keep these apart: any {threshold} of them give the recovery phrase."));
    if keys.signers().is_some() {
        tell("They do not hold the account's signers or its threshold; keep a note of those.");
    }
    let lines =
        shares.iter().map(|it| format!("share {} of {count}: {}", it.number(), *it.words()));
    let words = Vec::from_iter(shares.iter().map(|share| share.words().to_string()));
    let json = Shares { address: keys.address(), threshold, shares: words };
    Ok(Output::new(Vec::from_iter(lines).join("\n"), json))
}

pub async fn export(context: &Context, backup: &BackupFile, is_view: bool) -> Outcome {
    let (home, name) = (context.home(), context.wallet_name()?);
    let exported = if is_view {
        let wallet = context.wallet().await?;
        home.export_view(&name, &wallet, &backup.passphrase().required()?).await?
    } else {
        home.export(&name, &context.keys()?, &backup.passphrase().required()?)?
    };
    exported.write(&backup.file)?;
    let json = Exported {
        address: home.keystore(&name)?.address(),
        file: backup.file.to_string_lossy().into(),
    };
    Ok(Output::new(table([row!["written", backup.file.display()]]), json))
}

pub fn import(context: &Context, name: &str, backup: &BackupFile) -> Outcome {
    let opened = Backup::read(&backup.file)?.open(&backup.passphrase().existing()?)?;
    let passphrase = context.first_passphrase(name)?;
    let (keystore, left_out) = context.home().import(name, opened, &passphrase)?;
    warn_if_empty(&passphrase);
    for contact in &left_out {
        tell(format_args!(
            "warning: the contact {:?}, {}, is left out: that name is taken here",
            contact.name, contact.address
        ));
    }
    let (address, is_view) = (keystore.address(), keystore.is_view_only());
    let json = Imported {
        name: name.into(),
        address,
        view_only: is_view,
        contacts_left_out: left_out.into_iter().map(Into::into).collect(),
    };
    Ok(Output::new(table([row!["address", address]]), json))
}
