//! Times `tacit audit balances` on assets of two sizes.

use crate::{
    Error,
    command::{Cost, Tacit},
    setup::Admin,
};
use serde::Serialize;
use tacit_devnet::{Devnet, Options, Programs};
use tacit_wallet::Home;

/// One audit, from the command's start to its end.
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// Each has a spendable cell and a page.
    pub accounts: u32,
    /// How long it took.
    pub seconds: f64,
    /// The most memory that it had resident, on Linux.
    pub peak_bytes: u64,
}

/// Starts a network in the empty `home`, and audits an asset of each size. The caller stops it.
pub async fn measure(
    home: &Home,
    sizes: [u32; 2],
    tell: impl Fn(&str),
) -> Result<Vec<Audit>, Error> {
    let (programs, options) =
        (Programs::beside_this_one()?, Options { executors: Some(1), ..Options::default() });
    Devnet::of(home).up(&programs, options, &tell).await?;
    let (client, auditor) = (home.connect(&[]).await?, home.keystore("auditor")?.unlock("")?);
    let (key, mut assets, mut audits) =
        (auditor.ledger(0)?.secret.public_key(), Vec::new(), Vec::new());
    for accounts in sizes {
        tell(&format!("opening {accounts} accounts"));
        assets.push(
            Admin::new(&client)
                .open_audited(auditor.address(), key.clone(), accounts, 1250)
                .await?,
        );
    }
    for (asset, accounts) in assets.iter().zip(sizes) {
        let Cost { seconds, peak_bytes } =
            Tacit(&programs, home).time("auditor", &["audit", "balances", asset]).await?;
        audits.push(Audit { accounts, seconds, peak_bytes });
    }
    Ok(audits)
}
