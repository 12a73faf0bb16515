//! Has the executors multiply a price by a quantity that they cannot read.

use std::{env, error::Error};
use tacit_wallet::{Home, Wallet};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, home, name, price, quantity] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: run_program HOME WALLET PRICE QUANTITY".into());
    };
    let home = Home::at(home);
    let keys = home.keystore(name)?.unlock(&env::var("TACIT_PASSPHRASE").unwrap_or_default())?;
    let wallet = Wallet::open(&home, name, keys, home.connect(&[]).await?)?;

    let program = wallet.program("invoice").await?;
    let columns = vec![vec![price.parse()?], vec![quantity.parse()?]];
    let result = wallet.run(&program, columns).await?;
    for output in result.outputs {
        println!("{} = {:?}, within {}", output.name, output.values, output.error_bound);
    }
    Ok(())
}
