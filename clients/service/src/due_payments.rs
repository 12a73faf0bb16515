//! Paying the lines of approved lists as they fall due, until the user locks the wallet.

use crate::{failure::Failure, session::Session, views::alerts};
use std::time::{Duration, Instant};
use tacit_wallet::{Cause, Pace};

const LOOK_EVERY: Duration = Duration::from_secs(2);
const RENEW_EVERY: Duration = Duration::from_secs(10 * 60);
/// How often the log repeats a warning that still holds.
const REMIND_EVERY: Duration = Duration::from_secs(60 * 60);

fn is_due(last: &mut Option<Instant>, period: Duration) -> bool {
    let is_due = last.is_none_or(|it| it.elapsed() >= period);
    if is_due {
        *last = Some(Instant::now());
    }
    is_due
}

pub async fn follow(session: &Session, log: &dyn Fn(String)) {
    let (mut renewed, mut reminded, mut told) = (None, None, Vec::new());
    loop {
        let look = async {
            let wallet = session.wallet_in_background().await?;
            let mut book = wallet.book().await?;
            session.set_has_lines_to_send(book.has_lines_to_send());
            if book.has_due_lines() {
                wallet.pay_due(None, Pace::Unattended).await?;
                book = wallet.book().await?;
            }
            if is_due(&mut renewed, RENEW_EVERY) {
                wallet.renew_lists().await?;
            }
            Ok(alerts(&book))
        };
        let warnings = match look.await.inspect_err(|failure| session.disconnect_after(failure)) {
            Ok(alerts) => alerts,
            // An outage mends itself, and its lines are late once it has.
            Err(Failure::Wallet(error)) if error.cause() != Cause::Unknown => {
                vec![format!("listed payments cannot be sent or renewed: {error}")]
            }
            Err(_) => told.clone(),
        };
        if is_due(&mut reminded, REMIND_EVERY) || warnings != told {
            warnings
                .iter()
                .for_each(|it| log(format!("warning: {it}; see `tacit scheduled list`")));
        }
        told = warnings;
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
