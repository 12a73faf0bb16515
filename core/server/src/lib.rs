//! What the node and the executor need in order to serve rivals for years: a limit on connections that
//! no user can exhaust, and logs that stay bounded.

#![warn(missing_docs)]

mod logs;
mod places;

pub use logs::{rotate_logs, set_logs};
pub use places::{Place, Places};
