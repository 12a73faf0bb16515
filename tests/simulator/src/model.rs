//! What the users mean to pay and have been told, and the checks of the chain's record against that.
//!
//! An amount names its intent, so the record needs no wallet to read it.

use crate::{network::Network, setup::FUNDS};
use std::collections::BTreeSet;
use tacit_protocol::Amount;

/// An intent's amounts differ in their last digit. Each is another version of it, such as a corrected one.
pub const VERSIONS: Amount = 10;

/// Tells apart the journals that devices have had.
pub type JournalId = u32;

/// A wish to move money once.
#[derive(Default)]
struct Intent {
    /// Its payments from before it was last due again.
    earlier: usize,
    /// Each journal that has ordered it and not reported it failed since, with the number of that order.
    orders: BTreeSet<(JournalId, u64)>,
    /// Whether anyone was told that it is on its way.
    is_acknowledged: bool,
}

#[derive(Default)]
pub struct Model {
    intents: Vec<Intent>,
    /// Numbers orders and reports, as they begin.
    sequence: u64,
}

impl Model {
    /// Returns the first amount of a new intent.
    pub fn intend(&mut self) -> Amount {
        self.intents.push(Intent::default());
        self.intents.len() as Amount * VERSIONS
    }

    fn intent(&mut self, amount: Amount) -> &mut Intent {
        &mut self.intents[(amount / VERSIONS) as usize - 1]
    }

    /// Those of `payments` that pay the intent of `amount`, since it was last due.
    pub fn paying(
        &mut self,
        amount: Amount,
        payments: impl Iterator<Item = Amount>,
    ) -> Vec<Amount> {
        payments
            .filter(|paid| paid / VERSIONS == amount / VERSIONS)
            .skip(self.intent(amount).earlier)
            .collect()
    }

    /// Makes an intent due once more. Nothing may be on its way.
    pub fn renew(&mut self, network: &Network, amount: Amount) {
        self.check_intent(network, amount);
        self.intent(amount).earlier += self.paying(amount, network.paid()).len();
    }

    pub fn begin(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }

    /// Returns the order's number.
    pub fn order(&mut self, journal: JournalId, amount: Amount) -> u64 {
        let number = self.begin();
        self.intent(amount).orders.insert((journal, number));
        number
    }

    pub fn acknowledge(&mut self, amount: Amount) {
        self.intent(amount).is_acknowledged = true;
    }

    /// Notes a report that the `journal`'s orders of these `numbers` will never be paid.
    pub fn report_failed(
        &mut self,
        journal: JournalId,
        amount: Amount,
        numbers: std::ops::RangeInclusive<u64>,
    ) {
        self.intent(amount)
            .orders
            .retain(|(by, number)| *by != journal || !numbers.contains(number));
    }

    pub fn check_paid(&mut self, network: &Network, amount: Amount) {
        assert!(
            self.paying(amount, network.paid()).contains(&amount),
            "{amount} is reported as paid, and is not"
        );
    }

    /// Checks that a command which `ordered` some amounts has `submitted` no payment that nobody waits for.
    pub fn check_submitted(&mut self, ordered: &[Amount], submitted: &[Amount]) {
        for &amount in submitted {
            let is_ordered = ordered.iter().any(|it| it / VERSIONS == amount / VERSIONS);
            assert!(
                is_ordered || self.intent(amount).is_acknowledged,
                "{amount} was sent by a command for {ordered:?}"
            );
        }
    }

    fn check_intent(&mut self, network: &Network, amount: Amount) {
        let paid = self.paying(amount, network.paid());
        assert!(paid.len() <= 1, "one intent was paid as {paid:?}");
        assert!(
            paid.is_empty() || !self.intent(amount).orders.is_empty(),
            "{paid:?} was reported as failed, and is paid"
        );
    }

    pub fn check(&mut self, network: &Network) {
        assert!(
            self.intents.len() as Amount * VERSIONS < FUNDS / 2,
            "an intent has the amount of the first withdrawal"
        );
        (1..=self.intents.len() as Amount)
            .for_each(|number| self.check_intent(network, number * VERSIONS));
    }
}
