//! A history for benchmarks, of payments that nobody made.

use super::HistoryReader;
use crate::{
    Address, AssetInfo, Entry, Kind, Links, Memo, Status, error::Result, payment::Origin,
    time::DAY_MILLIS,
};
use tacit_protocol::{PaymentId, PaymentKey, hash};

const SPAN_MILLIS: u64 = 365 * DAY_MILLIS;

impl HistoryReader<'_> {
    /// Each party in turn pays an amount and is paid it back, so that the history agrees with the real balance.
    pub fn add_synthetic(&self, asset: &AssetInfo, parties: &[Address], count: u64) -> Result<()> {
        let own = self.view.address();
        let start = self.outbox.clock.now().saturating_sub(SPAN_MILLIS + DAY_MILLIS);
        let mut entries = Vec::new();
        for (pair, &party) in (0..count / 2).zip(parties.iter().cycle()) {
            for (number, sender, recipient) in [(2 * pair, party, own), (2 * pair + 1, own, party)]
            {
                let name = format!("synthetic-{number}");
                entries.push(Entry {
                    key: PaymentKey { sender, id: PaymentId(hash("tacit/synthetic/v1", &number)) },
                    idempotency_key: (sender == own).then(|| name.parse()).transpose()?,
                    recipient,
                    asset: asset.id,
                    amount: 100 + pair * 7919 % 100_000,
                    kind: Kind::Transfer,
                    memo: Some(Memo::new(&name, "A payment that nobody made")?),
                    status: Status::Settled,
                    time: start + number * (SPAN_MILLIS / count),
                    place: Some((0, 0)),
                    origin: Origin::default(),
                    links: Links::default(),
                });
            }
        }
        self.outbox.journal.save(&entries, &[])
    }
}
