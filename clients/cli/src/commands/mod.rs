//! One module for each command or group of commands, with its arguments and the JSON that it prints.

pub mod accounts;
pub mod assets;
pub mod audit;
mod backups;
pub mod bench;
pub mod ceremony;
pub mod contacts;
pub mod controls;
pub mod custody;
pub mod demo;
pub mod devnet;
pub mod evidence;
pub mod executor;
pub mod govern;
pub mod members;
mod motions;
pub mod network;
pub mod pay_file;
pub mod payment_options;
pub mod payments;
pub mod programs;
mod runs;
pub mod serve;
pub mod statement;
pub mod status;
pub mod swaps;
pub mod wallets;
