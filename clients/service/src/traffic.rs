//! The network's recent throughput and latency, from the events of final blocks.

use crate::{failure::Result, views::Time};
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use std::collections::BTreeMap;
use tacit_client::{Address, Client, Snapshot, ledger_events};
use tacit_protocol::{BlockNumber, Hash, PaymentKey};
use ts_rs::TS;

const STEP_MILLIS: u64 = 10_000;
const STEPS: u64 = 30;
/// How far back a first look goes. Even a pruning node keeps the state of 256 final blocks.
const LOOK_BACK: BlockNumber = 200;
const AT_ONCE: usize = 8;

#[derive(Clone, Copy, Default)]
struct Step {
    paid: u32,
    /// Those that settled and whose admission was seen, and the sum of their waits.
    settled: u32,
    waited_millis: u64,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct Sample {
    time: Time,
    payments_per_second: f64,
    /// From paid to settled.
    settling_seconds: Option<f64>,
}

/// What was seen of an unbroken run of blocks.
#[derive(Default)]
pub struct Traffic {
    genesis: Hash,
    last_block: BlockNumber,
    /// By their start, in milliseconds since 1970.
    steps: BTreeMap<u64, Step>,
    /// When each payment that is not settled was admitted.
    admitted: BTreeMap<(Address, Hash), u64>,
}

type Keys = Vec<PaymentKey<Address>>;

impl Traffic {
    /// Reads the blocks up to `at`, and returns the last minutes' figures, oldest first.
    pub async fn samples(&mut self, client: &Client, at: &Snapshot<'_>) -> Result<Vec<Sample>> {
        let earliest = at.block.number.saturating_sub(LOOK_BACK);
        if self.last_block < earliest || self.genesis != client.genesis() {
            *self = Self { genesis: client.genesis(), last_block: earliest, ..Self::default() };
        }
        let read = async |number| -> Result<_> {
            let (time, events) =
                (client.at_final(number).await?.time().await?, client.events(number).await?);
            Ok((
                number,
                time,
                ledger_events(&events, "Admitted")?,
                ledger_events(&events, "Applied")?,
            ))
        };
        let mut blocks =
            stream::iter(self.last_block + 1..=at.block.number).map(&read).buffered(AT_ONCE);
        while let Some((number, time, admitted, applied)) = blocks.try_next().await? {
            self.note(time, admitted, applied);
            self.last_block = number;
        }
        Ok(self.recent())
    }

    fn note(&mut self, time: u64, admitted: Keys, applied: Keys) {
        let step = self.steps.entry(time - time % STEP_MILLIS).or_default();
        step.paid += admitted.len() as u32;
        self.admitted.extend(admitted.into_iter().map(|key| ((key.sender, key.id.0), time)));
        for since in
            applied.into_iter().filter_map(|key| self.admitted.remove(&(key.sender, key.id.0)))
        {
            step.settled += 1;
            step.waited_millis += time.saturating_sub(since);
        }
        self.steps.retain(|start, _| start + STEPS * STEP_MILLIS > time);
    }

    /// A step without blocks had no payments. The last one is not over, so its rate may still rise.
    fn recent(&self) -> Vec<Sample> {
        let Some((&first, &last)) = self.steps.keys().next().zip(self.steps.keys().next_back())
        else {
            return Vec::new();
        };
        let sample = |start| {
            let Step { paid, settled, waited_millis } =
                self.steps.get(&start).copied().unwrap_or_default();
            Sample {
                time: Time::new(start),
                payments_per_second: f64::from(paid) * 1000.0 / STEP_MILLIS as f64,
                settling_seconds: (settled > 0)
                    .then(|| waited_millis as f64 / 1000.0 / f64::from(settled)),
            }
        };
        (first..=last).step_by(STEP_MILLIS as usize).map(sample).collect()
    }
}

#[cfg(test)]
#[test]
fn a_payment_counts_where_it_was_paid_and_its_wait_where_it_settled() {
    let keys = |numbers: &[u8]| {
        let key = |&number| PaymentKey {
            sender: [0; 32].into(),
            id: tacit_protocol::PaymentId([number; 32]),
        };
        numbers.iter().map(key).collect()
    };
    let mut traffic = Traffic::default();
    traffic.note(9_000, keys(&[1, 2]), keys(&[9]));
    traffic.note(21_000, keys(&[]), keys(&[1]));
    traffic.note(23_000, keys(&[3]), keys(&[2]));
    let figures =
        traffic.recent().into_iter().map(|it| (it.payments_per_second, it.settling_seconds));
    assert!(figures.eq([(0.2, None), (0.0, None), (0.1, Some(13.0))]));
    traffic.note(STEPS * STEP_MILLIS * 9, keys(&[]), keys(&[]));
    assert_eq!(traffic.recent().len(), 1);
}
