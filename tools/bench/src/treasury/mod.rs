//! Times a treasurer's work: a payroll with real proofs, dry runs, opening a long history, paying through a circle,
//! and clearing.

mod circles;
mod clearing;
mod history;
mod members;

pub use circles::Paying;
pub use clearing::Cleared;

use crate::{Cost, Error, command::Tacit};
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use std::{collections::BTreeMap, fs};
use tacit_circuits::keys::KeyCache;
use tacit_devnet::{Devnet, Options, Programs};
use tacit_protocol::StatementKind;
use tacit_wallet::{Address, Client, Home, Keys, Phrase, Wallet};

/// Payees that register at once.
const AT_ONCE: usize = 8;
const PROVING_ROUNDS: usize = 7;

/// How much of each to do.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sizes {
    /// The payroll's lines.
    pub payroll: usize,
    /// The payees, whom each file's lines pay in turn.
    pub payees: usize,
    /// The lines of the two dry runs.
    pub dry_runs: [usize; 2],
    /// The payments of the two histories.
    pub histories: [u64; 2],
    /// The payments that are timed through a circle, and as many direct ones. At least one.
    pub circle_payments: u32,
    /// The lines that each member of the cycle pays.
    pub cleared_lines: usize,
}

/// The figures, each for its [`Sizes`].
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How much was done.
    pub sizes: Sizes,
    /// One transfer's proof, on the idle machine.
    pub proof_seconds: f64,
    /// `tacit pay-file`, until every line has settled.
    pub payroll: Cost,
    /// `tacit pay-file --dry-run`.
    pub dry_runs: Vec<Cost>,
    /// What the web wallet asks of a service that has just started, before it shows an account.
    pub opening_seconds: Vec<f64>,
    /// `tacit pay`, through a circle and directly.
    pub paying: Paying,
    /// `tacit clear`, by all the members of a circle at once.
    pub cycle: Cleared,
    /// By name.
    pub ratios: BTreeMap<&'static str, f64>,
}

fn median(mut times: Vec<f64>) -> f64 {
    let middle = times.len() / 2;
    *times.select_nth_unstable_by(middle, f64::total_cmp).1
}

async fn register(staff: &Home, client: &Client, count: usize) -> Result<Vec<Address>, Error> {
    let register = async |number| {
        let keys = Keys::new(&Phrase::generate());
        let wallet = Wallet::open(staff, &format!("payee-{number}"), keys, client.clone())?;
        wallet.register().await.map(|()| wallet.address())
    };
    Ok(stream::iter(0..count).map(&register).buffered(AT_ONCE).try_collect().await?)
}

/// Writes `lines` different payments of `euros` and some cents into `home`, and returns the file's name.
fn write_list(home: &Home, payees: &[Address], lines: usize, euros: u8) -> Result<String, Error> {
    let line = |(number, payee)| {
        format!("{payee},{euros}.{:02},EUR,{euros}-{lines}-{number},Salary\n", number % 100)
    };
    let lines_text = String::from_iter((0..lines).zip(payees.iter().cycle()).map(line));
    let name = format!("list-{lines}.csv");
    fs::write(home.path().join(&name), format!("payee,amount,asset,ref,memo\n{lines_text}"))?;
    Ok(name)
}

/// Starts a network in the empty `home`, and measures on it. The caller stops it.
pub async fn measure(home: &Home, sizes: Sizes, tell: impl Fn(&str)) -> Result<Report, Error> {
    tell("timing a proof");
    let key = KeyCache::from_environment().load(StatementKind::Transfer)?;
    let proving = tacit_circuits::bench::run(&key, PROVING_ROUNDS);
    let proof_seconds = proving.map_err(|why| Error::Command(why.to_string()))?.prove.as_secs_f64();

    let (programs, options) =
        (Programs::beside_this_one()?, Options { executors: Some(1), ..Options::default() });
    Devnet::of(home).up(&programs, options, &tell).await?;
    let (tacit, client) = (Tacit(&programs, home), home.connect(&[]).await?);
    tell(&format!("registering {} payees", sizes.payees));
    let payees = register(&Home::at(home.path().join("staff")), &client, sizes.payees).await?;
    let funds = (3 * (sizes.payroll + sizes.dry_runs[1])).to_string();
    tacit.time("issuer", &["issue", "alice", &funds, "EUR"]).await?;

    let list = write_list(home, &payees, sizes.payroll, 1)?;
    let payroll = tacit.time("alice", &["pay-file", &list, "--yes"]).await?;
    let mut dry_runs = Vec::new();
    for lines in sizes.dry_runs {
        tell(&format!("checking {lines} lines"));
        // Other amounts and references than the payroll's, or each line would be questioned.
        let list = write_list(home, &payees, lines, 2)?;
        dry_runs.push(tacit.time("alice", &["pay-file", &list, "--dry-run"]).await?);
    }

    let owners = ["bob", "carol"];
    for (owner, count) in owners.into_iter().zip(sizes.histories) {
        tell(&format!("paying {owner} {count} times"));
        history::make(home, &client, owner, count).await?;
    }
    let opening_seconds = history::time_openings(tacit, &owners).await?;

    tell("paying through a circle, and directly");
    let paying = circles::time_payments(tacit, &client, sizes.circle_payments).await?;
    tell(&format!("clearing {} lines from each member", sizes.cleared_lines));
    let cycle = clearing::time_cycle(tacit, &client, sizes.cleared_lines).await?;

    let ratios = BTreeMap::from([
        ("line_vs_proof", payroll.seconds / sizes.payroll as f64 / proof_seconds),
        ("proof_vs_line", proof_seconds * sizes.payroll as f64 / payroll.seconds),
        ("long_vs_short_dry_run", dry_runs[1].seconds / dry_runs[0].seconds),
        ("long_vs_short_history", opening_seconds[1] / opening_seconds[0]),
        ("circle_vs_direct", paying.circle_seconds / paying.direct_seconds),
        ("cleared_vs_proved", cycle.lines as f64 / cycle.seconds * proof_seconds),
    ]);
    Ok(Report { sizes, proof_seconds, payroll, dry_runs, opening_seconds, paying, cycle, ratios })
}
