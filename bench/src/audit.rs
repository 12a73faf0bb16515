//! Times `tacit audit balances` on assets of two sizes.

use crate::{Error, setup::Admin, usage::Meter};
use serde::Serialize;
use std::{
    io,
    process::{Command, Stdio},
    time::{Duration, Instant},
};
use tacit_devnet::{Devnet, Options, Programs};
use tacit_wallet::Home;

const POLL: Duration = Duration::from_millis(5);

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

async fn time(programs: &Programs, home: &Home, asset: &str, accounts: u32) -> io::Result<Audit> {
    let (mut command, start) = (Command::new(&programs.tacit), Instant::now());
    command.env_remove("TACIT_NODE").arg("--home").arg(home.path());
    let mut audit = command
        .args(["--wallet", "auditor", "audit", "balances", asset])
        .stdout(Stdio::null())
        .spawn()?;
    let mut meter = Meter::start([audit.id()]);
    loop {
        match audit.try_wait()? {
            Some(status) if !status.success() => return Err(io::Error::other(status.to_string())),
            Some(_) => break,
            None => meter.sample(),
        }
        tokio::time::sleep(POLL).await;
    }
    Ok(Audit {
        accounts,
        seconds: start.elapsed().as_secs_f64(),
        peak_bytes: meter.peak_with_files(),
    })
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
        let audit = time(&programs, home, asset, accounts).await;
        audits.push(audit.map_err(|why| Error::Audit(why.to_string()))?);
    }
    Ok(audits)
}
