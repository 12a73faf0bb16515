//! The JSON that the service and the command line share. Scripts rely on its fields.

mod audit;
mod file;
mod payment;
mod programs;

pub use audit::{
    audited_balances, audited_payment, evidence_of_funds, evidence_of_payment, freeze,
};
pub use file::{FileLine, FileReport, FileSum};
pub use payment::{Payment, balance};
pub use programs::{program, registered_program, run_result};
