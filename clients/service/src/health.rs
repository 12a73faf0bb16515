//! Whether the network still makes payments final and settles them. The web wallet and `tacit status` both
//! ask here.

use crate::views::{Stall, StallKind, Validator, age_of};
use std::time::Duration;
use tacit_client::{Address, Client, Error, Final, Snapshot, ValidatorState};
use tacit_protocol::{BlockNumber, Member, Seat};

/// Finality has stopped once the last final block is older. The alert `TacitFinalityLags` counts as many.
const FINALITY_SLOTS: u32 = 32;
/// Settlement has stopped once a batch has been open for longer. On the consortium chain this is the 30 seconds
/// of the alert `TacitSettlementLate`, and more than a busy chain waits between batches.
const SETTLEMENT_SLOTS: u32 = 60;
/// No validator is active once the best block is older. Without finality, blocks still come more often than this.
const SILENCE_SLOTS: u32 = 120;

/// How far the network has come, as of its last final block.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The time between blocks.
    pub slot: Duration,
    /// That block's age. `None` for block zero, which has no time.
    pub final_block_age: Option<Duration>,
    /// For how many blocks its oldest open batch had waited, or zero without one. Terms that are in no batch yet
    /// do not count, since a busy chain holds them back on purpose.
    pub batch_wait: BlockNumber,
}

impl Progress {
    /// Reads it `at` the last final block.
    pub async fn read(client: &Client, at: &Final<'_>) -> Result<Self, Error> {
        let (time, (_, batches)) = (at.time().await?, at.batches().await?);
        let waits = batches.iter().map(|batch| at.block.number.saturating_sub(batch.opened));
        Ok(Self {
            slot: client.slot(),
            final_block_age: age_of(time),
            batch_wait: waits.max().unwrap_or(0),
        })
    }

    /// What has stopped, and what that means for payments.
    pub fn stalls(&self) -> Vec<Stall> {
        let finality = match self.final_block_age {
            None => Some("No block has become final yet.".to_owned()),
            Some(age) => (age > self.slot * FINALITY_SLOTS)
                .then(|| format!("The last final block is {} old.", in_words(age))),
        };
        let finality = finality.map(|fact| Stall {
            kind: StallKind::Finality,
            title: "Finality has stopped".into(),
            message: format!(
                "{fact} No new payment becomes paid until finality resumes, and balances are shown as of \
                 then. Payments that are already paid stay paid. Usually too many validators are down, \
                 but your node may be cut off, or this computer's clock may be wrong."
            ),
        });
        let settlement = (self.batch_wait > SETTLEMENT_SLOTS).then(|| Stall {
            kind: StallKind::Settlement,
            title: "Settlement has stopped".into(),
            message: format!(
                "The oldest open batch has waited for the executors for at least {}. Paid payments stay \
                 paid, and settle when enough executors are back. Until then received money stays \
                 pending, and a payment that needs a refresh may have to wait.",
                in_words(self.slot * self.batch_wait)
            ),
        });
        finality.into_iter().chain(settlement).collect()
    }
}

/// A time such as "40 seconds" or "3 hours", rounded down.
pub fn in_words(time: Duration) -> String {
    let seconds = time.as_secs();
    let units: [(u64, &str); 3] = [(86_400, "days"), (3_600, "hours"), (60, "minutes")];
    match units.into_iter().find(|(length, _)| seconds >= 2 * length) {
        Some((length, unit)) => format!("{} {unit}", seconds / length),
        None if seconds == 1 => "1 second".into(),
        None => format!("{seconds} seconds"),
    }
}

/// The name of the first member in `roster` that passes a test.
pub fn member_that(
    roster: &[Seat<Address>],
    is_it: impl Fn(&Member<Address>) -> bool,
) -> Option<String> {
    roster
        .iter()
        .find(|seat| is_it(&seat.member))
        .map(|seat| seat.member.name.escape_ascii().to_string())
}

/// The name of the member whose validator has this Aura or GRANDPA `key`.
pub fn validators_member(roster: &[Seat<Address>], key: [u8; 32]) -> Option<String> {
    member_that(roster, |member| {
        member.validators.iter().any(|it| it.aura == key || it.grandpa == key)
    })
}

/// Each validator's state, up to the `best` block.
pub async fn validators(
    client: &Client,
    best: &Snapshot<'_>,
    roster: &[Seat<Address>],
) -> Result<Vec<Validator>, Error> {
    // The states count back from the best block, which may itself be old.
    let best_age = age_of(best.time().await?);
    let is_silent = best_age.is_none_or(|age| age > client.slot() * SILENCE_SLOTS);
    let best_age = best_age.unwrap_or_default();
    let describe = |state: ValidatorState| Validator {
        address: Address::from(state.aura).into(),
        member: validators_member(roster, state.aura),
        active: state.is_active && !is_silent,
        last_block_age_seconds: state.last_authored.map(|it| it.saturating_add(best_age).as_secs()),
    };
    Ok(client.validator_states().await?.into_iter().map(describe).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views::StallKind::{Finality, Settlement};

    const CONSORTIUM: u64 = 500;
    const PARACHAIN: u64 = 6_000;

    fn stalls(slot_millis: u64, age_seconds: Option<u64>, batch_wait: BlockNumber) -> Vec<Stall> {
        let slot = Duration::from_millis(slot_millis);
        Progress { slot, final_block_age: age_seconds.map(Duration::from_secs), batch_wait }
            .stalls()
    }

    fn kinds(slot_millis: u64, age_seconds: u64, batch_wait: BlockNumber) -> Vec<StallKind> {
        stalls(slot_millis, Some(age_seconds), batch_wait).iter().map(|stall| stall.kind).collect()
    }

    #[test]
    fn finality_has_stopped_after_32_slots() {
        assert!(kinds(CONSORTIUM, 16, 0).is_empty());
        assert_eq!(kinds(CONSORTIUM, 17, 0), [Finality]);
        assert!(kinds(PARACHAIN, 192, 0).is_empty());
        assert_eq!(kinds(PARACHAIN, 193, 0), [Finality]);
    }

    #[test]
    fn settlement_has_stopped_after_60_blocks() {
        for slot in [CONSORTIUM, PARACHAIN] {
            assert!(kinds(slot, 1, 60).is_empty());
            assert_eq!(kinds(slot, 1, 61), [Settlement]);
        }
    }

    #[test]
    fn executors_are_not_blamed_for_the_time_without_finality() {
        assert_eq!(kinds(CONSORTIUM, 3_600, 2), [Finality]);
        assert_eq!(kinds(CONSORTIUM, 3_600, 61), [Finality, Settlement]);
    }

    #[test]
    fn a_warning_gives_the_age() {
        let both = stalls(CONSORTIUM, Some(200), 90);
        assert!(both[0].message.starts_with("The last final block is 3 minutes old."));
        assert!(both[1].message.contains("at least 45 seconds."));
        assert!(stalls(CONSORTIUM, None, 0)[0].message.starts_with("No block has become final"));
    }

    #[test]
    fn a_time_is_rounded_down_to_a_unit_that_it_holds_twice() {
        assert_eq!(
            [0, 1, 119, 120, 7_200, 260_000].map(|it| in_words(Duration::from_secs(it))),
            ["0 seconds", "1 second", "119 seconds", "2 minutes", "2 hours", "3 days"]
        );
    }
}
