//! What a member organisation does: makes its keys, founds or joins a network, sponsors accounts and
//! votes. Failures are the wallet library's.

#![warn(missing_docs)]

mod accounts;
mod consents;
mod description;
mod founding;
mod joining;
mod motions;
mod officer;
mod organisation;
mod profile;
mod proposal;
mod proving_keys;
mod recovery;
mod risks;
mod upgrades;
mod validator_keystore;

pub use accounts::is_accepted;
pub use consents::{consent, consent_message, consent_part, read_consent};
pub use founding::{Founding, Specification};
pub use joining::join;
pub use motions::{MotionInfo, Stage, motions};
pub use officer::Officer;
pub use organisation::{KeyKind, Organisation, Site};
pub use profile::{Profile, member_name, read_text};
pub use proposal::Proposal;
pub use proving_keys::{read_key, read_keys};
pub use recovery::{Recovery, SignedCheckpoint};
pub use risks::{risks, risks_after};
pub use upgrades::check_upgrade;
pub use validator_keystore::ValidatorKeystore;

use tacit_wallet::Error;

type Result<T> = std::result::Result<T, Error>;
