//! The `wallet_` methods. Programs rely on their names and fields.

mod compliance;
mod days;
mod files;
mod lists;
mod paging;
mod paying;
mod reading;
mod requests;
mod runs;
mod scheduled;
mod search;

pub use compliance::{AuditQuery, audit_payments};
pub use files::FileAnswers;
pub use lists::summary as list_summary;
pub use paying::{Wait, send};
pub use reading::{Download, Id};
pub use runs::{RunReport, report as run_report, run_id};

use crate::registry::PublicRegistry;

pub fn register(registry: &mut impl PublicRegistry) {
    registry.add("wallet_balances", reading::balances).summary("Gives the balance in each asset.");
    registry.add("wallet_circles", reading::circles).summary("Lists the account's circles.");
    registry.add("wallet_contacts", reading::contacts).summary("Lists the contacts.");
    registry
        .add("wallet_events", reading::events)
        .summary("Gives the changes of payments after a cursor.");
    registry
        .add("wallet_history", reading::history)
        .summary("Gives a page of an asset's payments.");
    registry.add("wallet_payment", reading::payment).summary("Looks a payment up by its ID.");
    registry.add("wallet_receipt", reading::receipt).summary("Makes a file that proves a payment.");
    registry.add("wallet_run", runs::report).summary("Reports on one joint run.");
    registry.add("wallet_runs", runs::list).summary("Lists the joint runs.");
    registry
        .add("wallet_statement", reading::statement)
        .summary("Makes the statement of a period.");
    registry.add("wallet_pay", paying::pay).summary("Makes a payment, at most once.");
    registry.add("wallet_request", requests::show);
    registry.add("wallet_requests", requests::list);
    registry.add("wallet_add_request", requests::add);
    registry.add("wallet_remove_request", requests::remove);
    registry.add("wallet_import_invoices", requests::import);
    registry.add("wallet_inspect_request", requests::inspect);
    registry.add("wallet_pay_request", requests::pay);
    registry.add("wallet_daily_balances", days::balances);
    registry.add("wallet_time_zone", days::time_zone).summary("Gives the company's time zone.");
    registry.add("wallet_return", paying::send_back);
    registry.add("wallet_cancel", paying::cancel);
    registry.add("wallet_check_file", files::check).summary("Checks a payment file.");
    registry.add("wallet_pay_file", files::pay).summary("Starts a job that pays a file.");
    registry.add("wallet_file_job", files::progress);
    registry.add("wallet_file_jobs", files::jobs).summary("Lists the jobs that pay files.");
    registry.add("wallet_file_status", files::status).summary("Reports on a file as pain.002.");
    registry.add("wallet_file_job_status", files::job_status);
    registry.add("wallet_lists", lists::list).summary("Lists the account's open and recent lists.");
    registry
        .add("wallet_list", lists::show)
        .summary("Gives a list's payments, and what is new in it.");
    registry.add("wallet_reject_list", lists::reject).summary("Rejects a list, or withdraws it.");
    registry
        .add("wallet_approval_record", lists::record)
        .summary("Says who prepared and approved each listed payment, as CSV.");
    registry
        .add("wallet_scheduled", scheduled::list)
        .summary("Gives a page of the scheduled payments.");
    registry
        .add("wallet_change_scheduled", scheduled::change)
        .summary("Changes a scheduled payment.");
    registry.add("wallet_cancel_scheduled", scheduled::cancel);
    registry.add("wallet_forecast", scheduled::forecast).summary("Shows where the money runs out.");
    registry.add("wallet_standing_orders", scheduled::orders).summary("Lists the standing orders.");
    registry.add("wallet_add_standing_order", scheduled::add_order);
    registry
        .add("wallet_change_standing_order", scheduled::change_order)
        .summary("Changes a standing order.");
    registry.add("wallet_cancel_standing_order", scheduled::cancel_order);
    registry.add("wallet_audit_balances", compliance::audit_balances);
    registry.add("wallet_audit_payments", compliance::audit_payments);
    registry.add("wallet_holders", compliance::holders);
    registry.add("wallet_approve_holders", compliance::approve_holders);
    registry.add("wallet_require_approval", compliance::require_approval);
}
