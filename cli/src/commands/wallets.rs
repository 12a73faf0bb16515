use super::Outcome;
use crate::{
    context::Context,
    failure::Failure,
    output::{Output, row, table, tell},
    secrets::{self, Source},
};
use serde_json::json;
use std::path::Path;
use tacit_wallet::{Address, Error, Phrase};

pub fn warn_if_empty(passphrase: &str) {
    if passphrase.is_empty() {
        tell("warning: no passphrase was given; `tacit wallet passphrase` sets one");
    }
}

fn store(context: &Context, name: &str, phrase: &Phrase) -> Result<Address, Failure> {
    if context.home().has_wallet(name)? {
        return Err(Error::WalletExists(name.into()).into());
    }
    let passphrase = context.passphrase_source().chosen()?.unwrap_or_default();
    let keystore = context.home().create_wallet(name, phrase, &passphrase)?;
    warn_if_empty(&passphrase);
    Ok(keystore.address())
}

pub fn new(context: &Context, name: &str) -> Outcome {
    let phrase = Phrase::generate();
    let (address, words) = (store(context, name, &phrase)?, phrase.words());
    tell("Write the phrase down. It is shown only now, and whoever has it can spend everything.");
    let text = table([row!["address", address], row!["phrase", *words]]);
    Ok(Output::new(text, json!({ "name": name, "address": address, "phrase": *words })))
}

pub fn restore(context: &Context, name: &str) -> Outcome {
    let address = store(context, name, &Phrase::parse(&secrets::phrase()?)?)?;
    Ok(Output::new(table([row!["address", address]]), json!({ "name": name, "address": address })))
}

pub fn list(context: &Context) -> Outcome {
    let (home, mut rows, mut wallets) =
        (context.home(), vec![row!["NAME", "ADDRESS", "PASSPHRASE"]], Vec::new());
    for name in home.wallets()? {
        let keystore = home.keystore(&name)?;
        let (address, has_passphrase) = (keystore.address(), keystore.has_passphrase());
        rows.push(row![name, address, if has_passphrase { "yes" } else { "no" }]);
        wallets.push(json!({ "name": name, "address": address, "has_passphrase": has_passphrase }));
    }
    Ok(Output::new(table(rows), wallets.into()))
}

pub fn change_passphrase(context: &Context, file: Option<&Path>) -> Outcome {
    let mut keystore = context.home().keystore(&context.wallet_name()?)?;
    let old = context.passphrase(&keystore)?;
    keystore.unlock(&old)?;
    let new = Source { file, variable: "TACIT_NEW_PASSPHRASE" }.chosen()?.ok_or_else(|| {
        Failure::input(
            "give the new passphrase: set TACIT_NEW_PASSPHRASE, or pass --new-passphrase-file",
        )
    })?;
    keystore.change_passphrase(&old, &new)?;
    let text = if keystore.has_passphrase() {
        "The passphrase is changed."
    } else {
        "The wallet has no passphrase now."
    };
    Ok(Output::new(
        text,
        json!({ "address": keystore.address(), "has_passphrase": keystore.has_passphrase() }),
    ))
}

pub async fn resume(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    wallet.resume()?;
    Ok(Output::new("The wallet may decrypt again.", json!({ "address": wallet.address() })))
}

pub async fn register(context: &Context) -> Outcome {
    let wallet = context.wallet().await?;
    wallet.register().await?;
    Ok(Output::new(
        format!("{} is registered.", wallet.address()),
        json!({ "address": wallet.address() }),
    ))
}
