//! Payments by a real wallet, with real proofs, on an idle network.

use crate::{
    Error,
    report::{Latency, RealProofs},
};
use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};
use tacit_client::Client;
use tacit_wallet::{Action, Home, IdempotencyKey, Memo, Order, Progress, Status, Wallet};

/// Times `count` payments. Each opens its wallet anew and so loads its key, as `tacit pay` does.
pub async fn measure(home: &Home, client: &Client, count: u32) -> Result<RealProofs, Error> {
    let open = |name| Wallet::open(home, name, home.keystore(name)?.unlock("")?, client.clone());
    let issuer = open("issuer")?;
    let asset = issuer.asset("EUR").await?;
    let order = |amount, action| Order {
        id: IdempotencyKey::random(),
        asset: asset.clone(),
        amount,
        action,
    };
    let funding = order(u64::from(count) + 1, Action::Issue { payee: home.payee("alice")? });
    issuer.send(&funding, Status::Settled).await?;
    let payment = Action::Pay { payee: home.payee("bob")?, memo: Memo::default() };
    // The first needs a refresh, and is not timed.
    open("alice")?.send(&order(1, payment.clone()), Status::Settled).await?;

    let mut times = [const { Vec::new() }; 3];
    for number in 0..count {
        // A payment ends just after a block. The next ones start at even steps through a slot.
        tokio::time::sleep(client.slot() * number / count).await;
        let marks = Arc::new(Mutex::new(Vec::new()));
        let recorder = marks.clone();
        let wallet = open("alice")?.with_observer(move |stage| {
            recorder.lock().unwrap_or_else(PoisonError::into_inner).push((stage, Instant::now()));
        });
        let start = Instant::now();
        wallet.send(&order(1, payment.clone()), Status::Settled).await?;
        let marks = marks.lock().unwrap_or_else(PoisonError::into_inner);
        for (times, status) in
            times.iter_mut().zip([Status::Submitted, Status::Paid, Status::Settled])
        {
            let mark = marks.iter().find(|(stage, _)| *stage == Progress::Reached(status));
            times.extend(mark.map(|&(_, time)| time - start));
        }
    }
    let [submitted, paid, settled] = times.map(Latency::of);
    Ok(RealProofs { payments: count, submitted, paid, settled })
}
