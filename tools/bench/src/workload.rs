//! Who pays whom.

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use tacit_protocol::{Amount, LARGE_BUNDLE};

/// The largest payment, in minor units.
pub const MAX_AMOUNT: Amount = 1_000_000;
/// Clients in a circle. There must be at least this many.
pub const CIRCLE: usize = 16;
/// Each client in a circle pays, and is paid, this many times.
const ROUNDS: usize = 4;

/// One call. Clients are known by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Pay { payer: usize, payee: usize, amount: Amount },
    PayBundle { payer: usize, lines: Vec<(usize, Amount)> },
    PayInPublic { payer: usize, lines: Vec<(usize, Amount)> },
    Refresh { owner: usize },
    Withdraw { owner: usize, amount: Amount },
}

impl Order {
    pub fn signer(&self) -> usize {
        match *self {
            Self::Pay { payer, .. }
            | Self::PayBundle { payer, .. }
            | Self::PayInPublic { payer, .. } => payer,
            Self::Refresh { owner } | Self::Withdraw { owner, .. } => owner,
        }
    }

    /// The clients whose cells it changes.
    pub fn touches(&self) -> Vec<usize> {
        match *self {
            Self::Pay { payer, payee, .. } => vec![payer, payee],
            Self::PayBundle { payer, ref lines } => {
                lines.iter().map(|it| it.0).chain([payer]).collect()
            }
            Self::PayInPublic { .. } => vec![],
            Self::Refresh { owner } | Self::Withdraw { owner, .. } => vec![owner],
        }
    }

    /// How many payments it makes.
    pub fn payments(&self) -> usize {
        match self {
            Self::Pay { .. } => 1,
            Self::PayBundle { lines, .. } | Self::PayInPublic { lines, .. } => lines.len(),
            Self::Refresh { .. } | Self::Withdraw { .. } => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Payer and payee are drawn at random.
    Uniform,
    /// The same, in public.
    Plain,
    /// A random payer fills a bundle with payments to random payees.
    Bundled,
    /// The same, in public: one call holds as many transfers as a bundle has payments.
    Batched,
    /// Client zero receives everything.
    Merchant,
    /// Client zero sends everything.
    Payer,
    /// One small circle after another pays among itself, so that netting is the same however many
    /// clients there are.
    Circles,
    /// Circles, while half of each earlier circle refreshes: one call in nine.
    Mix,
}

impl Workload {
    pub fn is_public(self) -> bool {
        matches!(self, Self::Plain | Self::Batched)
    }

    /// Its orders. A client refreshes whenever its spendable cell has `max_terms`.
    pub fn orders(self, clients: usize, payments: usize, max_terms: u32) -> Vec<Order> {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let mut shuffled = Vec::from_iter(0..clients);
        shuffled.shuffle(rng);
        let circles = Vec::from_iter(shuffled.chunks_exact(CIRCLE));
        let (mut orders, mut terms) = (Vec::new(), vec![1; clients]);

        let has_lines = matches!(self, Self::Bundled | Self::Batched);
        let calls = if has_lines { payments.div_ceil(LARGE_BUNDLE) } else { payments };
        for number in 0..calls {
            let (circle, turn) = (number / (CIRCLE * ROUNDS), number % (CIRCLE * ROUNDS));
            let (anyone, distance) = (rng.gen_range(0..clients), rng.gen_range(1..clients));
            let (payer, payee) = match self {
                Self::Uniform | Self::Plain | Self::Bundled | Self::Batched => {
                    (anyone, (anyone + distance) % clients)
                }
                Self::Merchant => (distance, 0),
                Self::Payer => (0, distance),
                Self::Circles | Self::Mix => {
                    let members = circles[circle % circles.len()];
                    (members[turn % CIRCLE], members[(turn + 1 + turn / CIRCLE) % CIRCLE])
                }
            };
            let amount = rng.gen_range(1..=MAX_AMOUNT);
            let line =
                |_| ((payer + rng.gen_range(1..clients)) % clients, rng.gen_range(1..=MAX_AMOUNT));
            let lines = match has_lines {
                true => (0..LARGE_BUNDLE).map(line).collect(),
                false => vec![(payee, amount)],
            };
            if self.is_public() {
                orders.push(Order::PayInPublic { payer, lines });
                continue;
            }
            // The circle that is furthest from its turn, and so has no terms pending.
            let resting = circles[(circle + circles.len() / 2) % circles.len()];
            let by_choice = (self == Self::Mix && turn % 8 == 0).then(|| resting[turn / 8]);
            for owner in by_choice.into_iter().chain((terms[payer] == max_terms).then_some(payer)) {
                orders.push(Order::Refresh { owner });
                terms[owner] = 1;
            }
            orders.push(match self {
                Self::Bundled => Order::PayBundle { payer, lines },
                _ => Order::Pay { payer, payee, amount },
            });
            terms[payer] += 1;
        }
        orders
    }
}

#[cfg(test)]
mod tests {
    use super::{Workload::*, *};

    #[test]
    fn every_workload_has_its_payments_and_overfills_no_cell() {
        for workload in [Uniform, Plain, Merchant, Payer, Circles, Mix] {
            let (orders, mut terms) = (workload.orders(40, 640, 10), [1; 40]);
            assert_eq!(orders.iter().map(Order::payments).sum::<usize>(), 640);
            for order in orders {
                match order {
                    Order::Refresh { owner } => terms[owner] = 1,
                    Order::Pay { payer, payee, .. } => {
                        terms[payer] += 1;
                        assert!(payer != payee && terms[payer] <= 10);
                    }
                    _ => assert_eq!(workload, Plain),
                }
            }
        }
    }

    #[test]
    fn batches_make_in_public_the_very_payments_of_the_bundles() {
        let in_public = Bundled.orders(40, 640, 1000).into_iter().map(|order| match order {
            Order::PayBundle { payer, lines } => Order::PayInPublic { payer, lines },
            other => panic!("{other:?} is no bundle"),
        });
        let batches = Batched.orders(40, 640, 1000);
        assert!(batches.len() == 12 && in_public.eq(batches));
    }

    #[test]
    fn circles_net_alike_at_any_size_and_the_mix_adds_refreshes() {
        for clients in [1000, 10_000] {
            let mut terms = vec![0; clients];
            Circles
                .orders(clients, 640, 1000)
                .iter()
                .flat_map(|it| it.touches())
                .for_each(|it| terms[it] += 1);
            assert_eq!(terms.iter().filter(|&&count| count == 2 * ROUNDS).count(), 160);
        }
        assert_eq!(Mix.orders(1000, 640, 1000).len(), 720);
    }
}
