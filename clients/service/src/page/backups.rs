//! Making a backup, and restoring a wallet from one.

use super::secret::Secret;
use crate::{
    failure::{Failure, Result},
    methods::Download,
    registry::Call,
    upload::Base64,
    views::Contact,
};
use serde::Deserialize;
use tacit_wallet::{Backup, Document};
use ts_rs::TS;

#[derive(Deserialize, TS)]
pub struct ExportWallet {
    /// If another tab has unlocked another wallet, the call fails as `locked`.
    name: String,
    /// The wallet's own. A backup outlasts the lock, so an unlocked page alone must not give one.
    #[ts(type = "string")]
    passphrase: Secret,
    #[ts(type = "string")]
    backup_passphrase: Secret,
    /// Leaves out the phrase and the contacts.
    view_only: bool,
}

#[derive(Deserialize, TS)]
pub struct ImportWallet {
    name: String,
    /// The new wallet's. An empty one is none.
    #[ts(type = "string")]
    passphrase: Secret,
    content: Base64,
    #[ts(type = "string")]
    backup_passphrase: Secret,
}

pub async fn export(call: &Call, export: ExportWallet) -> Result<Download> {
    let ExportWallet { name, passphrase, backup_passphrase, view_only } = export;
    let (session, home) = (&call.session, &call.session.home);
    if session.wallet_name().as_ref() != Some(&name) {
        return Err(Failure::Locked);
    }
    let keys = home.keystore(&name)?.unlock(passphrase.expose())?;
    let (backup, kind) = if view_only {
        let wallet = session.wallet_of(Some(keys.address().to_string().as_str())).await?;
        (home.export_view(&name, &wallet, backup_passphrase.expose()).await?, "view-only")
    } else {
        (home.export(&name, &keys, backup_passphrase.expose())?, "backup")
    };
    Ok(Download { file_name: format!("{name}-{kind}.json"), text: backup.to_text() })
}

/// Stores the wallet, locked. Returns the contacts that were left out because their names are taken here.
pub async fn import(call: &Call, import: ImportWallet) -> Result<Vec<Contact>> {
    let ImportWallet { name, passphrase, content, backup_passphrase } = import;
    let opened = Backup::parse(content.bytes(), "the file")?.open(backup_passphrase.expose())?;
    let (_, left_out) = call.session.home.import(name.trim(), opened, passphrase.expose())?;
    Ok(left_out.into_iter().map(Into::into).collect())
}
