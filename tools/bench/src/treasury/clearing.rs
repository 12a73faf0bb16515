//! Timing a cycle on a seeded workload, and counting its money and its bytes.

use super::members::Members;
use crate::{Error, command::Tacit};
use futures::future::try_join_all;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use std::{
    fs,
    ops::{Range, RangeInclusive},
    time::Instant,
};
use tacit_protocol::{Amount, BlockNumber};
use tacit_wallet::Client;

const CIRCLE: &str = "clearing";
const MEMBERS: usize = 8;
const SEED: u64 = 1;
/// A line is from 1 to 10,000 euros, each amount as likely as any other.
const CENTS: RangeInclusive<Amount> = 100..=1_000_000;

/// One cycle. Its members all run on this machine, so they share its cores.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cleared {
    /// Its participants.
    pub members: usize,
    /// The lines of all their files.
    pub lines: usize,
    /// From the start of every `tacit clear`, which first checks its file, until the last has seen the cycle settle.
    pub seconds: f64,
    /// The sum of the lines, in cents.
    pub gross: Amount,
    /// All the money that the members had, in cents.
    pub liquidity: Amount,
    /// The first of those two over the second.
    pub gross_per_liquidity: f64,
    /// All the extrinsics of the blocks in that time, the executors' included.
    pub bytes: usize,
}

struct Line {
    payer: usize,
    payee: usize,
    amount: Amount,
}

/// Each member pays `lines` amounts, to others at random.
fn workload(lines: usize) -> Vec<Line> {
    let mut rng = ChaCha8Rng::seed_from_u64(SEED);
    let line = |number: usize| {
        let payer = number % MEMBERS;
        let payee = (payer + rng.gen_range(1..MEMBERS)) % MEMBERS;
        Line { payer, payee, amount: rng.gen_range(CENTS) }
    };
    (0..MEMBERS * lines).map(line).collect()
}

/// The least that each member must have before `lines` are cleared, and what it then has afterwards.
fn balances(lines: &[Line]) -> [[Amount; MEMBERS]; 2] {
    let [mut owes, mut owed] = [[0; MEMBERS]; 2];
    for line in lines {
        owes[line.payer] += line.amount;
        owed[line.payee] += line.amount;
    }
    let excess = |one: [Amount; MEMBERS], other: [Amount; MEMBERS]| {
        std::array::from_fn(|member| one[member].saturating_sub(other[member]))
    };
    [excess(owes, owed), excess(owed, owes)]
}

fn payment_file(members: &Members, lines: &[Line], payer: usize) -> String {
    let own = lines.iter().enumerate().filter(|(_, line)| line.payer == payer);
    let row = |(number, line): (usize, &Line)| {
        let (payee, amount) = (&members.names[line.payee], members.asset.format(line.amount));
        format!("{payee},{amount},EUR,INV-{number}\n")
    };
    format!("payee,amount,asset,ref\n{}", String::from_iter(own.map(row)))
}

async fn clear(tacit: Tacit<'_>, member: &str) -> Result<(), Error> {
    // A slow machine is to give a poor figure, and not a cycle that fails.
    let arguments = ["clear", CIRCLE, &format!("{member}.csv"), "--yes", "--within", "900"];
    tacit.time(member, &arguments).await.map(drop)
}

async fn next_block(client: &Client) -> Result<BlockNumber, Error> {
    Ok(client.finalized().await?.block.number + 1)
}

async fn bytes_in(client: &Client, blocks: Range<BlockNumber>) -> Result<usize, Error> {
    let mut bytes = 0;
    for number in blocks {
        let pruned = || Error::Command(format!("the node has pruned block {number}"));
        let extrinsics = client.extrinsics(number).await?.ok_or_else(pruned)?;
        bytes += extrinsics.iter().map(|extrinsic| extrinsic.len()).sum::<usize>();
    }
    Ok(bytes)
}

/// Clears `lines_each` lines from every member, who has no cent more than its net needs.
pub async fn time_cycle(
    tacit @ Tacit(_, home): Tacit<'_>,
    client: &Client,
    lines_each: usize,
) -> Result<Cleared, Error> {
    let lines = workload(lines_each);
    let [before, after] = balances(&lines);
    let members = Members::form(tacit, client, CIRCLE, &before).await?;
    for (payer, name) in members.names.iter().enumerate() {
        fs::write(home.path().join(format!("{name}.csv")), payment_file(&members, &lines, payer))?;
    }

    let (first_block, start) = (next_block(client).await?, Instant::now());
    try_join_all(members.names.iter().map(|name| clear(tacit, name))).await?;
    let seconds = start.elapsed().as_secs_f64();
    let bytes = bytes_in(client, first_block..next_block(client).await?).await?;
    // A line that was left for a later cycle shows here too.
    members.check_balances(&after).await?;

    let gross: Amount = lines.iter().map(|line| line.amount).sum();
    let liquidity: Amount = before.iter().sum();
    Ok(Cleared {
        members: MEMBERS,
        lines: lines.len(),
        seconds,
        gross,
        liquidity,
        gross_per_liquidity: gross as f64 / liquidity as f64,
        bytes,
    })
}

#[cfg(test)]
#[test]
fn only_a_net_payer_needs_money_and_only_a_net_payee_keeps_any() {
    let ring = [(0, 1, 1000), (1, 2, 990), (2, 0, 995)];
    let ring = ring.map(|(payer, payee, amount)| Line { payer, payee, amount });
    assert_eq!(balances(&ring), [[5, 0, 5, 0, 0, 0, 0, 0], [0, 10, 0, 0, 0, 0, 0, 0]]);
}
