//! The JSON that the service and the command line share. Scripts rely on its fields.
//!
//! These comments also go into the web wallet's types.

#![allow(missing_docs, reason = "docs/integrator/json.md describes the fields")]

mod accounts;
mod approvals;
mod audit;
mod audit_export;
mod books;
mod circles;
mod controls;
mod evidence;
mod file;
mod lists;
mod network;
mod payment;
mod programs;
mod requests;
mod runs;
mod scalars;
mod scheduled;
mod swap;

pub use accounts::{Contact, FreezeState, Holding, LocalWallet};
pub use approvals::{ListDetails, ReviewedPayment, approval_record};
pub use audit::{AuditedAccount, AuditedBalances, AuditedPayment};
pub use audit_export::{AuditExport, AuditFormat};
pub use books::{ContactImport, DailyBalances, TimeZone};
pub use circles::{AuditedCycle, AuditedPosition, Circle, Cycle, Position};
pub use controls::{ApprovalRule, ForcedTransfer, HolderList};
pub use evidence::{FundsEvidence, PaymentEvidence};
pub use file::{FileLine, FileReport, FileSum};
pub use lists::ListSummary;
pub use network::{Stall, StallKind, Validator};
pub use payment::{Direction, Kind, Payment, Status};
pub use programs::{JointTerms, Program, ProgramPlan, ProgramRole};
pub use requests::{
    CheckedRequest, InvoiceReport, RequestDetails, RequestStatus, RequestSummary, SignedRequest,
};
pub use runs::{DebtStatus, JointRun, Owed, RunResult, RunStatus};
pub use scalars::{Address, Amount, Time, age_of};
pub use scheduled::{Forecast, ScheduledPayment, StandingOrder, alerts, scheduled};
pub use swap::{Swap, SwapSide};
