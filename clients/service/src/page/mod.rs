//! The `page_` methods. They answer only the web wallet, and change with it.

mod circles;
mod evidence;
mod joint_runs;
mod network;
mod officers;
mod paying;
mod programs;
mod requests;
mod setup;
mod webhooks;

use crate::{registry::Registry, upload};

pub fn register(registry: &mut impl Registry) {
    registry.add("page_state", setup::state);
    registry.add("page_new_phrase", setup::new_phrase);
    registry.add("page_store_wallet", setup::store_wallet);
    registry.add("page_unlock", setup::unlock);
    registry.add("page_lock", setup::lock);
    registry.add("page_connect", setup::connect);
    registry.add("page_register", setup::register);
    registry.add("page_add_contact", paying::add_contact);
    registry.add("page_remove_contact", paying::remove_contact);
    registry.add("page_names", paying::names);
    registry.add("page_review", paying::review);
    registry.add("page_review_issue", paying::review_issue);
    registry.add("page_webhooks", webhooks::list);
    registry.add("page_add_webhook", webhooks::add);
    registry.add("page_remove_webhook", webhooks::remove);
    registry.add("page_read_request", requests::link);
    registry.add("page_create_circle", circles::create);
    registry.add("page_join_circle", circles::join);
    registry.add("page_leave_circle", circles::leave);
    registry.add("page_check_clearing", circles::check);
    registry.add("page_clear", circles::clear);
    registry.add("page_cycle_progress", circles::progress);
    registry.add("page_answer_cycle", circles::answer);
    registry.add("page_public_view", evidence::public_view);
    registry.add("page_check_evidence", evidence::check);
    registry.add("page_programs", programs::list);
    registry.add("page_read_rows", programs::read_rows);
    registry.add("page_run", programs::run);
    registry.add("page_propose_run", joint_runs::propose);
    registry.add("page_show_run", joint_runs::show);
    registry.add("page_check_join", joint_runs::check);
    registry.add("page_join_run", joint_runs::join);
    registry.add("page_decline_run", joint_runs::decline);
    registry.add("page_pay_run", joint_runs::pay);
    registry.add("page_issue", officers::issue);
    registry.add("page_freeze", officers::freeze);
    registry.add("page_forced_transfers", officers::forced_transfers);
    registry.add("page_review_forced", officers::review_forced);
    registry.add("page_order_forced", officers::order_forced);
    registry.add("page_cancel_forced", officers::cancel_forced);
    registry.add("page_execute_forced", officers::execute_forced);
    registry.add("page_export_audit", officers::export_audit);
    registry.add("page_network", network::network);
}
