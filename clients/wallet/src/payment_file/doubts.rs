//! What a line's payer may be asked, and what may become of the line.

use super::Reason;
use crate::{AssetInfo, Entry, time::timestamp};

/// One reason to ask about a line.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// Its kind.
    pub reason: Reason,
    /// It, in a sentence.
    pub message: String,
    /// The payment that the line may repeat.
    pub earlier: Option<Entry>,
}

impl Doubt {
    pub(super) fn about(reason: Reason, earlier: &Entry, asset: &AssetInfo) -> Self {
        let (amount, time) = (asset.describe(earlier.amount), timestamp(earlier.time));
        let memo = earlier.memo.clone().unwrap_or_default();
        let texts = [("reference", memo.reference()), ("memo", memo.text())];
        let texts = texts
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| format!(", {name} {text:?}"));
        let run = earlier.origin.run.as_ref().and_then(|run| run.name.as_ref());
        let run = run.map(|name| format!(", in the run {name:?}")).unwrap_or_default();
        let when = match (earlier.links.listed_in, earlier.is_unresolved()) {
            (Some(list), _) => format!("put in {list} at {time} and may still be paid"),
            (None, true) => format!("sent at {time} and may still be paid"),
            (None, false) => format!("paid at {time}"),
        };
        let likeness = match reason {
            Reason::Same => "the same payment",
            Reason::Reference => "a payment to this payee under the same reference",
            _ => "the same amount to this payee",
        };
        let message = format!("{likeness} was {when}{run} ({amount}{})", String::from_iter(texts));
        Self { reason, message, earlier: Some(earlier.clone()) }
    }
}

/// What is to become of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It is paid, unless its ID has been.
    Pay,
    /// It is not paid.
    LeaveOut,
    /// Its payer has yet to say, and until then nothing of the file is paid.
    Undecided,
}
