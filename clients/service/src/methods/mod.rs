//! The `wallet_` methods. Programs rely on their names and fields.

mod paying;
mod reading;
mod runs;
mod search;

pub use paying::{Wait, send};
pub use reading::Id;
pub use runs::{RunReport, report as run_report, run_id};

use crate::registry::Registry;

pub fn register(registry: &mut impl Registry) {
    registry.add("wallet_balances", reading::balances);
    registry.add("wallet_circles", reading::circles);
    registry.add("wallet_contacts", reading::contacts);
    registry.add("wallet_events", reading::events);
    registry.add("wallet_history", reading::history);
    registry.add("wallet_payment", reading::payment);
    registry.add("wallet_receipt", reading::receipt);
    registry.add("wallet_run", runs::report);
    registry.add("wallet_runs", runs::list);
    registry.add("wallet_statement", reading::statement);
    registry.add("wallet_pay", paying::pay);
    registry.add("wallet_return", paying::send_back);
    registry.add("wallet_cancel", paying::cancel);
}
