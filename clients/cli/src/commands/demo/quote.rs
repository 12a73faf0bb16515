//! Carol's prices meet Bob's quantities in a joint run, and he pays what it says that he owes.

use super::{
    Demo, open,
    report::{Phases, Quote, QuoteView},
};
use crate::{
    commands::programs::results::cell,
    failure::Failure,
    output::{row, table, tell},
};
use std::time::Instant;
use tacit_client::depot::Depot;
use tacit_programs::{
    RunId,
    joint::{Head, JointRun, Round},
};
use tacit_protocol::Hash;
use tacit_wallet::{Address, Headings, JoinOptions, JointResult, Wallet};

const PRICES: [(&str, &str); 4] =
    [("cake", "14.00"), ("menu", "24.75"), ("tea", "3.50"), ("wine", "12.00")];
const ORDER: [(&str, &str); 3] = [("menu", "2"), ("wine", "3"), ("cake", "1")];

fn missing() -> Failure {
    Failure::fault("the network lacks a part of the quote")
}

fn csv(column: &str, rows: &[(&str, &str)]) -> String {
    let lines = rows.iter().map(|(item, number)| format!("{item},{number}\n"));
    format!("item,{column}\n{}", String::from_iter(lines))
}

/// Carries a party through the run, as `tacit program join` does.
async fn join(
    wallet: &Wallet,
    name: &str,
    id: RunId,
    file: String,
) -> Result<JointResult, Failure> {
    let run = wallet.joint_run(id).await?.ok_or_else(missing)?;
    let (rows, _) = run.read_table(file.as_bytes(), &Headings::new())?;
    let report = |stage: &str| tell(format_args!("  {name}: {stage}"));
    Ok(wallet.join_run(id, Some(rows), JoinOptions { is_patient: false, report: &report }).await?)
}

async fn fetch(depots: &[Option<Depot>], owner: Address, hash: Hash) -> Result<Vec<u8>, Failure> {
    for depot in depots.iter().flatten() {
        if let Some(blob) = depot.get(owner, hash).await? {
            return Ok(blob);
        }
    }
    Err(missing())
}

/// The last bytes and the size of the inputs of `party`, as the executors hold them.
async fn encrypted(
    depots: &[Option<Depot>],
    run: &JointRun<Address>,
    party: u8,
) -> Result<String, Failure> {
    let sender = run.proposal.parties[usize::from(party)].account;
    let head =
        fetch(depots, sender, run.post(Round::Inputs, party).ok_or_else(missing)?.hash).await?;
    let mut body = Vec::new();
    for part in Head::read(&head, &run.hash(), Round::Inputs, party).map_err(Failure::fault)?.parts
    {
        body.extend(fetch(depots, sender, part).await?);
    }
    let end = body.last_chunk::<6>().ok_or_else(missing)?;
    Ok(format!("...{} ({:.1} MB)", hex::encode(end), body.len() as f64 / 1e6))
}

impl Demo<'_> {
    /// Returns the run, and the times of its payment.
    pub(super) async fn quote(&self) -> Result<(Quote, Phases), Failure> {
        let (carol, bob) =
            (open(self.home, &self.client, "carol")?, open(self.home, &self.client, "bob")?);
        let parties = [("seller".to_owned(), carol.address()), ("buyer".to_owned(), bob.address())];
        let start = Instant::now();
        let id = carol.propose_run("quote", &parties).await?.id();
        let (hers, his) = tokio::try_join!(
            Box::pin(join(&carol, "Carol", id, csv("price", &PRICES))),
            Box::pin(join(&bob, "Bob", id, csv("quantity", &ORDER)))
        )?;
        let seconds = start.elapsed().as_secs_f64();

        let total = self.eur.describe(bob.owed(id).await?.ok_or_else(missing)?.owed.amount);
        tell(format_args!("The run says that Bob owes Carol {total}, and he pays that."));
        bob.note_shown(&his)?;
        let (payment, phases) =
            self.carry_out("bob", &bob.run_order(id, "Dinner", false).await?).await?;
        let quote = Quote {
            run: id.to_string(),
            total: self.eur.format(payment.amount),
            paid: self.eur.format(carol.owed(id).await?.ok_or_else(missing)?.paid),
            seconds,
            views: self.quote_views(id, [&hers, &his]).await?,
        };
        Ok((quote, phases))
    }

    async fn quote_views(
        &self,
        id: RunId,
        results: [&JointResult; 2],
    ) -> Result<Vec<QuoteView>, Failure> {
        let (at, keys) = (self.client.finalized().await?, self.home.keystore("bob")?.unlock("")?);
        let (run, depots) =
            (at.joint_run(id).await?.ok_or_else(missing)?, at.depots(keys.signer()?).await?);
        let (prices, quantities) =
            (encrypted(&depots, &run, 0).await?, encrypted(&depots, &run, 1).await?);
        let items = PRICES.map(|(item, _)| item).join(", ");
        let order = ORDER.map(|(item, quantity)| format!("{quantity} x {item}")).join(", ");
        let [hers, his] = results.map(|result| {
            let total = &result.outputs[0].column;
            format!("{}, within {}", cell(total, 0), total.error_bound)
        });
        let rows = [
            row!["items", items, items, items],
            row!["prices", PRICES.map(|(_, price)| price).join(", "), prices, prices],
            row!["quantities", quantities, order, quantities],
            row!["total", hers, his, "a ciphertext"],
        ];
        Ok(rows.map(|[what, carol, bob, executor]| QuoteView { what, carol, bob, executor }).into())
    }
}

pub fn section(Quote { run, paid, views, .. }: &Quote) -> String {
    let rows = views.iter().map(|it| row![it.what, it.carol, it.bob, it.executor]);
    let header = row!["THE PROGRAM `quote`", "CAROL SEES", "BOB SEES", "AN EXECUTOR SEES"];
    format!(
        "{}\n\nNobody holds the key of {run}. Carol's wallet finds {paid} EUR paid for it.",
        table([header].into_iter().chain(rows))
    )
}
