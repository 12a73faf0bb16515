//! New accounts that form a circle.

use crate::{Error, command::Tacit};
use futures::future::try_join_all;
use tacit_protocol::Amount;
use tacit_wallet::{AssetInfo, Client, Phrase, Wallet};

/// The members of an active circle in euros, each with a wallet in the network's home.
pub struct Members {
    pub names: Vec<String>,
    pub asset: AssetInfo,
    wallets: Vec<Wallet>,
}

impl Members {
    /// Forms `circle`, with one member for each of the `funds`, which it is issued.
    pub async fn form(
        tacit @ Tacit(_, home): Tacit<'_>,
        client: &Client,
        circle: &str,
        funds: &[Amount],
    ) -> Result<Self, Error> {
        let names = Vec::from_iter((0..funds.len()).map(|number| format!("{circle}-{number}")));
        let mut wallets = Vec::new();
        for name in &names {
            let keys = home.create_wallet(name, &Phrase::generate(), "")?.unlock("")?;
            wallets.push(Wallet::open(home, name, keys, client.clone())?);
        }
        try_join_all(wallets.iter().map(Wallet::register)).await?;

        let (founder, others) = (&wallets[0], &wallets[1..]);
        let (asset, invited) =
            (founder.asset("EUR").await?, Vec::from_iter(others.iter().map(Wallet::address)));
        let circle = founder.create_circle(circle, &asset, &invited, None).await?;
        try_join_all(others.iter().map(|wallet| wallet.join_circle(&circle))).await?;
        for (name, &amount) in names.iter().zip(funds).filter(|(_, amount)| **amount > 0) {
            tacit.time("issuer", &["issue", name, &asset.format(amount), "EUR"]).await?;
        }
        Ok(Self { names, asset, wallets })
    }

    /// Fails unless each member decrypts exactly its `expected` balance.
    pub async fn check_balances(&self, expected: &[Amount]) -> Result<(), Error> {
        for (wallet, &amount) in self.wallets.iter().zip(expected) {
            if wallet.balance(&self.asset).await?.total != amount {
                return Err(Error::WrongBalance(wallet.address()));
            }
        }
        Ok(())
    }
}
