//! Timing payments through a circle, beside direct ones.

use super::{median, members::Members};
use crate::{Error, command::Tacit};
use serde::Serialize;
use tacit_protocol::Amount;
use tacit_wallet::Client;

const CIRCLE: &str = "payments";
const MEMBERS: usize = 10;
const IDLE_SLOTS: u32 = 3;
const CENTS: Amount = 125;

/// The median time of `tacit pay`, from its start until the payment is paid.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Paying {
    /// The circle's members.
    pub members: usize,
    /// Through the circle.
    pub circle_seconds: f64,
    /// From the same payer to the same payees, with `--direct`.
    pub direct_seconds: f64,
}

/// Makes one payment each way in each of the `rounds`.
pub async fn time_payments(
    tacit: Tacit<'_>,
    client: &Client,
    rounds: u32,
) -> Result<Paying, Error> {
    let mut balances = [0; MEMBERS];
    balances[0] = 2 * CENTS * (Amount::from(rounds) + 1);
    let members = Members::form(tacit, client, CIRCLE, &balances).await?;
    let amount = members.asset.format(CENTS);

    let routes: [&[&str]; 2] = [&["--circle", CIRCLE], &["--direct"]];
    let mut times = [Vec::new(), Vec::new()];
    for (round, payee) in (0..=rounds).zip((1..MEMBERS).cycle()) {
        for (route, times) in routes.into_iter().zip(&mut times) {
            // The last payment must have settled, and each round starts at another point of a slot.
            tokio::time::sleep(client.slot() * IDLE_SLOTS + client.slot() * round / rounds).await;
            let pay = ["pay", &members.names[payee], &amount, "EUR", "--wait", "paid"];
            let cost = tacit.time(&members.names[0], &[&pay[..], route].concat()).await?;
            // The round before the first takes in the funds, and warms the proving keys.
            if round > 0 {
                times.push(cost.seconds);
            }
            balances[0] -= CENTS;
            balances[payee] += CENTS;
        }
    }
    members.check_balances(&balances).await?;
    let [circle_seconds, direct_seconds] = times.map(median);
    Ok(Paying { members: MEMBERS, circle_seconds, direct_seconds })
}
