//! Prints each incoming payment once it is irrevocable, oldest first, until it is stopped.

use std::{env, error::Error};
use tacit_wallet::{Direction, Home, Status, Wallet};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, home, name, asset] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: watch HOME WALLET ASSET".into());
    };
    let home = Home::at(home);
    let keys = home.keystore(name)?.unlock(&env::var("TACIT_PASSPHRASE").unwrap_or_default())?;
    let client = home.connect(&[]).await?;
    let mut blocks = client.ticks();
    let wallet = Wallet::open(&home, name, keys, client)?;

    let (asset, mut seen) = (wallet.asset(asset).await?, std::collections::BTreeSet::new());
    loop {
        for entry in wallet.history(&asset).await?.entries.iter().rev() {
            let (direction, payer) = entry.seen_by(&wallet.address());
            let is_received = direction == Direction::In && entry.status >= Status::Paid;
            if is_received && seen.insert((payer, entry.chain_id(), entry.place)) {
                let memo = entry.memo.clone().unwrap_or_default();
                println!("{} from {payer}: {:?}", asset.describe(entry.amount), memo.reference());
            }
        }
        blocks.next().await;
    }
}
