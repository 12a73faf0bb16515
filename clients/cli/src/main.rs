//! `tacit`: argument parsing and printing. The work is in the libraries.

mod arguments;
mod commands;
mod context;
mod dispatch;
mod failure;
mod output;
mod secrets;
mod signals;

use arguments::Arguments;
use clap::{Parser, error::ErrorKind};
use failure::Failure;
use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    let (as_json, outcome) = match Arguments::try_parse() {
        Ok(Arguments { context, command }) => {
            (context.json, dispatch::run(&context, command).await)
        }
        Err(error)
            if !error.use_stderr()
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            error.exit()
        }
        Err(error) => {
            (std::env::args_os().any(|argument| argument == "--json"), Err(Failure::from(error)))
        }
    };
    match outcome.and_then(|output| output.finish(as_json)) {
        Ok(None) => ExitCode::SUCCESS,
        Ok(Some(shown)) => output::report(&shown, false),
        Err(failure) => output::report(&failure, as_json),
    }
}
