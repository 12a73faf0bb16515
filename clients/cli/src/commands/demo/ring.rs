//! Three banks that owe each other in a ring settle with only the net. They have accounts of their own, so that
//! their circle carries none of the demo's other payments.

use super::{
    Demo, open,
    report::{Ring, RingMember},
};
use crate::{
    failure::Failure,
    output::{row, table, tell},
};
use std::time::{Duration, Instant};
use tacit_protocol::Amount;
use tacit_wallet::{Action, CycleTerms, FileOptions, NetPosition, Phrase, Wallet};

const CIRCLE: &str = "ring";
const BANKS: [&str; 3] = ["north", "south", "west"];
/// What each bank owes the next.
const DEBTS: [Amount; 3] = [100_000, 99_000, 99_500];
const BEFORE: [Amount; 3] = [500, 0, 500];
const AFTER: [Amount; 3] = [0, 1000, 0];
/// A slow machine makes all three banks' proofs in this time.
const LIFETIME: Duration = Duration::from_secs(600);

impl Demo<'_> {
    pub(super) async fn ring(&self) -> Result<Ring, Failure> {
        tell("Three banks form a circle.");
        let banks = self.form_circle().await?;
        for (bank, amount) in banks.iter().zip(BEFORE).filter(|(_, amount)| *amount > 0) {
            self.send("issuer", amount, Action::Issue { payee: bank.address() }).await?;
        }

        let (gross, liquidity) = (DEBTS.iter().sum(), BEFORE.iter().sum());
        tell(format_args!(
            "They owe each other {} in a ring, have {} between them, and clear.",
            self.eur.describe(gross),
            self.eur.describe(liquidity)
        ));
        let (clear, start) = (|at: usize| Box::pin(self.clear(&banks[at], at)), Instant::now());
        let positions: [NetPosition; 3] = tokio::try_join!(clear(0), clear(1), clear(2))?.into();
        let seconds = start.elapsed().as_secs_f64();
        self.check_balances(std::array::from_fn(|at| (BANKS[at], AFTER[at]))).await?;

        let member = |(at, position): (usize, &NetPosition)| RingMember {
            name: BANKS[at],
            before: self.eur.format(BEFORE[at]),
            paid: self.eur.format(position.owes),
            received: self.eur.format(position.owed),
            after: self.eur.format(AFTER[at]),
        };
        Ok(Ring {
            members: positions.iter().enumerate().map(member).collect(),
            gross: self.eur.format(gross),
            liquidity: self.eur.format(liquidity),
            seconds,
        })
    }

    async fn form_circle(&self) -> Result<[Wallet; 3], Failure> {
        let create = |name: &str| {
            self.home.create_wallet(name, &Phrase::generate(), "")?;
            open(self.home, &self.client, name)
        };
        let [north, south, west] = [create(BANKS[0])?, create(BANKS[1])?, create(BANKS[2])?];
        tokio::try_join!(north.register(), south.register(), west.register())?;
        let others = [south.address(), west.address()];
        let circle = north.create_circle(CIRCLE, &self.eur, &others, None).await?;
        tokio::try_join!(south.join_circle(&circle), west.join_circle(&circle))?;
        Ok([north, south, west])
    }

    /// Takes the bank `at` this place of the ring through the cycle, and returns the position that it settled.
    async fn clear(&self, bank: &Wallet, at: usize) -> Result<NetPosition, Failure> {
        let (payee, debt) = (BANKS[(at + 1) % BANKS.len()], self.eur.format(DEBTS[at]));
        let file = format!("payee,amount,asset\n{payee},{debt},EUR\n");
        let mut clearing =
            bank.check_clearing(CIRCLE, Some(file.as_bytes()), FileOptions::default()).await?;
        let terms = CycleTerms { lifetime: Some(LIFETIME), ..CycleTerms::default() };
        bank.enter_cycle(&mut clearing, &terms, |_| {}).await?;
        let report = bank.confirm_cycle(&mut clearing, |_| {}).await?;
        let is_settled = report.is_settled();
        let position = report.position.filter(|_| is_settled);
        position.ok_or_else(|| Failure::fault("the banks' cycle did not settle"))
    }
}

pub fn section(Ring { members, gross, liquidity, seconds }: &Ring) -> String {
    let rows = members.iter().map(|it| row![it.name, it.before, it.paid, it.received, it.after]);
    let header = row!["A RING OF DEBTS", "HAD", "PAID", "RECEIVED", "HAS"];
    format!(
        "{}\n\nOne cycle cleared {gross} EUR with {liquidity} EUR, in {seconds:.1} s. No node saw an amount.",
        table([header].into_iter().chain(rows))
    )
}
