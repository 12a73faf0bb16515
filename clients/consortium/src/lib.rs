//! What a member organisation does: makes its keys, founds or joins a network, sponsors accounts and
//! votes. Failures are the wallet library's.

#![warn(missing_docs)]

mod accounts;
mod description;
mod founding;
mod joining;
mod motions;
mod officer;
mod organisation;
mod profile;
mod proposal;
mod proving_keys;
mod risks;

pub use accounts::consent;
pub use founding::{Founding, Specification};
pub use joining::join;
pub use motions::{MotionInfo, Stage, motions};
pub use officer::Officer;
pub use organisation::{KeyKind, Organisation, Site};
pub use profile::{Profile, member_name, read_text};
pub use proposal::Proposal;
pub use proving_keys::{read_key, read_keys};
pub use risks::{risks, risks_after};

use tacit_wallet::Error;

type Result<T> = std::result::Result<T, Error>;
