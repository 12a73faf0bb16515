//! Pays, at most once for each ID, however often it is run.

use std::{env, error::Error};
use tacit_wallet::{Action, Decimal, Home, Memo, Order, Status, Wallet};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, home, name, payee, amount, asset, id] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: pay HOME WALLET PAYEE AMOUNT ASSET ID".into());
    };
    let home = Home::at(home);
    let keys = home.keystore(name)?.unlock(&env::var("TACIT_PASSPHRASE").unwrap_or_default())?;
    let wallet = Wallet::open(&home, name, keys, home.connect(&[]).await?)?;

    let asset = wallet.asset(asset).await?;
    let order = Order {
        id: id.parse()?,
        amount: amount.parse::<Decimal>()?.in_minor_units(&asset.terms)?,
        action: Action::Pay { payee: home.payee(payee)?, memo: Memo::new(id, "Thank you")? },
        asset,
    };
    println!("{}", wallet.send(&order, Status::Settled).await?.status);
    Ok(())
}
