//! What the demo saw and measured, for scripts.

use serde::Serialize;
use std::{collections::BTreeMap, time::Instant};
use tacit_wallet::{Progress, Status};

#[derive(Serialize)]
pub struct Report {
    pub views: Vec<View>,
    pub start_seconds: f64,
    pub quote: Quote,
    pub phases: Vec<TimedPayment>,
    pub executors: Vec<tacit_executor::Status>,
    /// By the owner's name.
    pub balances: BTreeMap<&'static str, String>,
    pub ring: Ring,
}

/// A cycle that cleared a ring of debts.
#[derive(Serialize)]
pub struct Ring {
    pub members: Vec<RingMember>,
    /// The sum of the debts.
    pub gross: String,
    /// All the money that the members had.
    pub liquidity: String,
    pub seconds: f64,
}

/// A bank's gross sums, between its two balances.
#[derive(Serialize)]
pub struct RingMember {
    pub name: &'static str,
    pub before: String,
    pub paid: String,
    pub received: String,
    pub after: String,
}

/// One part of Alice's payment, as she sees it and as a node does.
#[derive(Serialize)]
pub struct View {
    pub what: String,
    pub alice: String,
    pub node: String,
}

/// A run of `quote`, with Carol as its seller and Bob as its buyer.
#[derive(Serialize)]
pub struct Quote {
    pub run: String,
    pub total: String,
    /// What Carol's wallet finds to be paid for it.
    pub paid: String,
    pub seconds: f64,
    pub views: Vec<QuoteView>,
}

/// One part of that run, as each party sees it and as an executor does.
#[derive(Serialize)]
pub struct QuoteView {
    pub what: String,
    pub carol: String,
    pub bob: String,
    pub executor: String,
}

#[derive(Serialize)]
pub struct TimedPayment {
    pub payment: &'static str,
    pub seconds: Phases,
}

/// Seconds in each phase of one payment.
#[derive(Serialize)]
pub struct Phases {
    pub refresh: Option<f64>,
    pub prove: Option<f64>,
    pub paid: Option<f64>,
    pub settled: Option<f64>,
}

impl Phases {
    pub fn of(marks: &[(Progress, Instant)]) -> Self {
        let time =
            |stage| marks.iter().find(|(reached, _)| *reached == stage).map(|&(_, time)| time);
        let between = |from, to| Some((time(to)? - time(from)?).as_secs_f64());
        let [submitted, paid, settled] =
            [Status::Submitted, Status::Paid, Status::Settled].map(Progress::Reached);
        Self {
            refresh: between(Progress::Refreshing, Progress::Proving),
            prove: between(Progress::Proving, submitted),
            paid: between(submitted, paid),
            settled: between(paid, settled),
        }
    }
}
