//! Making a long history on the chain, and timing how it opens.

use super::median;
use crate::{Error, TIMEOUT, command::Tacit};
use jsonrpsee::{
    core::{client::ClientT, params::ObjectParams},
    http_client::{HeaderMap, HttpClientBuilder},
};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    time::Instant,
};
use tacit_client::{Call, Client};
use tacit_protocol::{PaymentId, hash};
use tacit_wallet::{Home, Status, Wallet};

/// The most calls that are sent and not yet in a block.
const AHEAD: u32 = 400;
const ROUNDS: usize = 11;

/// Issues to `owner` until it has `count` payments, and has its journal read them. An issue needs no
/// proof, and is an entry like any other once it is there.
pub async fn make(home: &Home, client: &Client, owner: &str, count: u64) -> Result<(), Error> {
    let unlock = |name| home.keystore(name)?.unlock("");
    let (issuer, wallet) =
        (unlock("issuer")?, Wallet::open(home, owner, unlock(owner)?, client.clone())?);
    let (asset, payee, signing) =
        (wallet.asset("EUR").await?, wallet.address(), client.signing().await?);
    let (mut ticks, mut progress) = (client.ticks(), (0, Instant::now()));
    loop {
        let (best, anchor) = (client.best().await?, client.finalized().await?.block);
        let (made, first) =
            (best.holding(&payee, asset.id).await?.activity, best.nonce(&issuer.address()).await?);
        let due = count.saturating_sub(made).min(AHEAD.into()) as u32;
        for nonce in client.next_nonce(&issuer.address()).await?..first + due {
            let id = PaymentId(hash("tacit/bench-issue/v1", &nonce));
            let call = Call::Issue { id, asset: asset.id, payee, amount: 100 };
            let answer = client.submit(&signing.sign(issuer.signer()?, call, nonce, anchor)?).await;
            // The next round starts again from what the pool has.
            if !matches!(answer, Ok(Ok(()))) {
                break;
            }
        }
        if due == 0 {
            let entries = wallet.history(&asset).await?.entries;
            if entries.iter().filter(|entry| entry.status == Status::Settled).count() as u64
                >= count
            {
                return Ok(());
            }
        } else if made > progress.0 {
            progress = (made, Instant::now());
        }
        if progress.1.elapsed() > 3 * TIMEOUT {
            return Err(Error::Stalled("the issues stopped".into()));
        }
        ticks.next().await;
    }
}

/// Starts `tacit ui`, and times the calls that its first view makes.
async fn time_opening(tacit: Tacit<'_>, owner: &str) -> Result<f64, Error> {
    let failed =
        |why: &dyn std::fmt::Display| Error::Command(format!("the wallet service failed: {why}"));
    let (mut service, mut line) =
        (tacit.start(owner, &["ui", "--no-open"], Stdio::piped())?, String::new());
    service
        .0
        .stdout
        .take()
        .map(|output| BufReader::new(output).read_line(&mut line))
        .transpose()?;
    let printed: Value = serde_json::from_str(&line).map_err(|why| failed(&why))?;
    let url = printed["url"].as_str().and_then(|url| url.split_once("#token="));
    let (url, token) = url.ok_or_else(|| failed(&"it gave no URL"))?;
    let mut headers = HeaderMap::new();
    headers.insert("authorization", format!("Bearer {token}").parse().map_err(|why| failed(&why))?);
    let client =
        HttpClientBuilder::new().set_headers(headers).build(url).map_err(|why| failed(&why))?;

    let (start, mut in_euros) = (Instant::now(), ObjectParams::new());
    in_euros.insert("asset", "EUR").map_err(|why| failed(&why))?;
    for (method, params) in [
        ("page_state", ObjectParams::new()),
        ("wallet_balances", ObjectParams::new()),
        ("wallet_history", in_euros),
    ] {
        client.request::<Value, _>(method, params).await.map_err(|why| failed(&why))?;
    }
    Ok(start.elapsed().as_secs_f64())
}

/// For each of `owners`, the median seconds. They take turns within each round.
pub async fn time_openings(tacit: Tacit<'_>, owners: &[&str]) -> Result<Vec<f64>, Error> {
    let mut times = vec![Vec::new(); owners.len()];
    for _ in 0..ROUNDS {
        for (owner, times) in owners.iter().zip(&mut times) {
            times.push(time_opening(tacit, owner).await?);
        }
    }
    Ok(times.into_iter().map(median).collect())
}
