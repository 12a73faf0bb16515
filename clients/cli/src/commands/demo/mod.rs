//! Alice pays Bob while he is offline; Bob comes back, gets a quote from Carol under
//! encryption, and pays it. Then three banks clear a ring of debts.

mod quote;
mod report;
mod ring;

use super::devnet::with_own_network;
use crate::{
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use codec::Encode;
use report::{Phases, Report, TimedPayment, View};
use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};
use tacit_devnet::{Devnet, Network, Options, Programs};
use tacit_executor::backend::Choice;
use tacit_protocol::{Amount, CellId, Slot};
use tacit_wallet::{
    Action, AssetInfo, Client, Entry, Home, IdempotencyKey, Memo, Order, Status, Wallet,
};

const ISSUED: Amount = 100_000;
const TO_BOB: Amount = 25_075;
const TO_CAROL: Amount = 9_950;

pub async fn run() -> Outcome {
    with_own_network("demo", show).await
}

async fn show(home: &Home) -> Outcome {
    tell(
        "A network of four validators and three executors, with real proofs under development keys.",
    );
    let (start, programs) = (Instant::now(), Programs::beside_this_one()?);
    let options = Options {
        validators: Some(4),
        executors: Some(3),
        backend: Some(Choice::Gpu),
        ..Options::default()
    };
    let network =
        Devnet::of(home).up(&programs, options, |stage| tell(format_args!("  {stage}"))).await?;
    let start_seconds = start.elapsed().as_secs_f64();

    let client = home.connect(&[]).await?;
    let eur = open(home, &client, "issuer")?.asset("EUR").await?;
    let demo = Demo { home, client, eur };
    tell(format_args!("The issuer issues {} to Alice.", demo.eur.describe(ISSUED)));
    let (_, issue) =
        demo.send("issuer", ISSUED, Action::Issue { payee: home.payee("alice")? }).await?;
    tell(format_args!(
        "Alice pays Bob {}. Bob's wallet is not running.",
        demo.eur.describe(TO_BOB)
    ));
    let (payee, memo) = (home.payee("bob")?, Memo::new("INV-2041", "Consulting, November")?);
    let (entry, first) = demo.send("alice", TO_BOB, Action::Pay { payee, memo }).await?;
    let views = demo.views(&entry).await?;
    tell(
        "Bob comes back, and orders from Carol. He cannot read her prices, nor she his quantities.",
    );
    let (quote, second) = Box::pin(demo.quote()).await?;

    let balances = demo
        .check_balances([
            ("alice", ISSUED - TO_BOB),
            ("bob", TO_BOB - TO_CAROL),
            ("carol", TO_CAROL),
        ])
        .await?;
    let executors = executors(&network).await?;
    let ring = Box::pin(demo.ring()).await?;
    let phases = [("issue to Alice", issue), ("Alice pays Bob", first), ("Bob pays Carol", second)];

    let seconds = |time: &Option<f64>| time.map_or("-".into(), |time| format!("{time:.2}"));
    let timing = phases.iter().map(|(name, Phases { refresh, prove, paid, settled })| {
        row![name, seconds(refresh), seconds(prove), seconds(paid), seconds(settled)]
    });
    let sections = [
        table(
            [row!["ALICE PAYS BOB", "ALICE SEES", "A NODE SEES"]].into_iter().chain(views.clone()),
        ),
        quote::section(&quote),
        table(
            [row!["SECONDS", "REFRESH", "PROVE", "THEN PAID", "THEN SETTLED"]]
                .into_iter()
                .chain(timing),
        ),
        format!(
            "The network took {start_seconds:.1} s to start, and the run {:.1} s.",
            quote.seconds
        ),
        table([row!["EXECUTOR", "RUNS", "BATCHES", "LATEST", "COMPUTED ON"]].into_iter().chain(
            executors.iter().map(|(name, status)| {
                row![
                    name,
                    status.runs,
                    status.batches,
                    format!("{:.1} ms", status.last_batch_micros as f64 / 1000.0),
                    status.device
                ]
            }),
        )),
        table(
            [row!["OWNER", "DECRYPTS ITS BALANCE AS"]]
                .into_iter()
                .chain(balances.map(|(name, total)| row![name, demo.eur.describe(total)])),
        ),
        ring::section(&ring),
    ];
    let json = Report {
        views: views.into_iter().map(|[what, alice, node]| View { what, alice, node }).collect(),
        start_seconds,
        quote,
        phases: phases.map(|(payment, seconds)| TimedPayment { payment, seconds }).into(),
        executors: executors.into_iter().map(|(_, status)| status).collect(),
        balances: balances.map(|(name, total)| (name, demo.eur.format(total))).into(),
        ring,
    };
    Ok(Output::new(format!("\n{}", sections.join("\n\n")), json))
}

async fn executors(network: &Network) -> Result<Vec<(String, tacit_executor::Status)>, Failure> {
    let mut statuses = Vec::new();
    for (member, _) in &network.executors {
        let status = tacit_executor::status(&member.url).await;
        statuses.push((
            member.name.clone(),
            status.ok_or_else(|| Failure::fault(format!("{} has stopped", member.name)))?,
        ));
    }
    Ok(statuses)
}

fn open(home: &Home, client: &Client, name: &str) -> Result<Wallet, Failure> {
    Ok(Wallet::open(home, name, home.keystore(name)?.unlock("")?, client.clone())?)
}

struct Demo<'a> {
    home: &'a Home,
    client: Client,
    eur: AssetInfo,
}

impl Demo<'_> {
    async fn send(
        &self,
        sender: &str,
        amount: Amount,
        action: Action,
    ) -> Result<(Entry, Phases), Failure> {
        let order = Order { id: IdempotencyKey::random(), asset: self.eur.clone(), amount, action };
        self.carry_out(sender, &order).await
    }

    /// Opens the sender's wallet for this one order.
    async fn carry_out(&self, sender: &str, order: &Order) -> Result<(Entry, Phases), Failure> {
        let marks = Arc::new(Mutex::new(Vec::new()));
        let recorder = marks.clone();
        let wallet = open(self.home, &self.client, sender)?.with_observer(move |stage| {
            tell(format_args!("  {stage}"));
            recorder.lock().unwrap_or_else(PoisonError::into_inner).push((stage, Instant::now()));
        });
        let entry = wallet.send(order, Status::Settled).await?;
        Ok((entry, Phases::of(&marks.lock().unwrap_or_else(PoisonError::into_inner))))
    }

    /// Alice's payment from her journal, beside the same payment from the chain.
    async fn views(&self, entry: &Entry) -> Result<Vec<[String; 3]>, Failure> {
        let (at, missing) =
            (self.client.finalized().await?, || Failure::fault("the chain lacks Alice's payment"));
        let payment = at.payment(&entry.key).await?.ok_or_else(missing)?;
        let Some(tacit_client::PaidTransfer::Single(transfer)) =
            self.client.transfer(&entry.key.id, &payment).await?
        else {
            return Err(missing());
        };
        let cell = async |owner, slot| -> Result<_, Failure> {
            Ok(opaque(
                &at.cell(&CellId { owner, asset: self.eur.id, slot }).await?.ok_or_else(missing)?.1,
            ))
        };
        let balance = open(self.home, &self.client, "alice")?.balance(&self.eur).await?.total;
        let memo = entry.memo.clone().unwrap_or_default();
        Ok(vec![
            row!["from", "Alice", entry.key.sender],
            row!["to", "Bob", transfer.recipient],
            row!["amount", self.eur.describe(entry.amount), opaque(&transfer.ciphertext)],
            row!["memo", format!("{}: {}", memo.reference(), memo.text()), opaque(&transfer.memo)],
            row![
                "Alice's balance",
                self.eur.describe(balance),
                cell(entry.key.sender, Slot::Spendable).await?
            ],
            row![
                "Bob's balance",
                "(not hers to read)",
                cell(entry.recipient, Slot::Page(0)).await?
            ],
        ])
    }

    /// Decrypts each owner's balance, and fails unless it is exactly the expected one.
    async fn check_balances(
        &self,
        expected: [(&'static str, Amount); 3],
    ) -> Result<[(&'static str, Amount); 3], Failure> {
        let mut found = expected;
        for (name, total) in &mut found {
            *total = open(self.home, &self.client, name)?.balance(&self.eur).await?.total;
        }
        if found == expected {
            Ok(found)
        } else {
            Err(Failure::fault(format!("the balances are {found:?}, not {expected:?}")))
        }
    }
}

/// The first bytes and the size of something encrypted.
fn opaque(value: &impl Encode) -> String {
    let bytes = value.encode();
    format!("{:.28}... ({} bytes)", hex::encode(&bytes), bytes.len())
}
