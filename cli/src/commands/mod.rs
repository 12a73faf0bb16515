//! One function for each command.

pub mod accounts;
mod assets;
mod bench;
pub mod ceremony;
mod demo;
pub mod govern;
pub mod members;
mod motions;
pub mod network;
mod payments;
mod programs;
mod runs;
mod services;
mod wallets;

use crate::{
    arguments::{
        Arguments, AssetCommand, BenchCommand, Command, DevnetCommand, ProgramCommand,
        WalletCommand,
    },
    context::Context,
    failure::Failure,
    output::Output,
};
use clap::CommandFactory;
use tacit_wallet::Action;
use tokio::signal::unix::{SignalKind, signal};

type Outcome = Result<Output, Failure>;

pub async fn run(context: &Context, command: Command) -> Outcome {
    match command {
        Command::Wallet(WalletCommand::New { name }) => wallets::new(context, &name),
        Command::Wallet(WalletCommand::Restore { name }) => wallets::restore(context, &name),
        Command::Wallet(WalletCommand::List) => wallets::list(context),
        Command::Wallet(WalletCommand::Passphrase { new_passphrase_file }) => {
            wallets::change_passphrase(context, new_passphrase_file.as_deref())
        }
        Command::Wallet(WalletCommand::Resume) => wallets::resume(context).await,
        Command::Register => wallets::register(context).await,
        Command::Pay(pay) => payments::pay(context, pay).await,
        Command::Issue { payee, money } => {
            payments::send(context, money, Action::Issue { payee: context.home().payee(&payee)? })
                .await
        }
        Command::Deposit(money) => payments::send(context, money, Action::Deposit).await,
        Command::Withdraw(money) => payments::send(context, money, Action::Withdraw).await,
        Command::Balance { asset } => payments::balance(context, &asset).await,
        Command::History { asset } => payments::history(context, &asset).await,
        Command::Payment { id } => payments::look_up(context, &id).await,
        Command::Asset(AssetCommand::Create(asset)) => assets::create(context, asset).await,
        Command::Asset(AssetCommand::List) => assets::list(context).await,
        Command::Program(command) => program(context, command).await,
        Command::Status => services::status(context).await,
        Command::Devnet(DevnetCommand::Up { validators, executors, backend, parachain }) => {
            services::up(
                context,
                tacit_devnet::Options { validators, executors, backend, parachain },
            )
            .await
        }
        Command::Devnet(DevnetCommand::Down) => services::down(context).await,
        Command::Executor(executor) => services::executor(context, executor).await,
        Command::Account(command) => accounts::run(context, command).await,
        Command::Member(command) => members::run(context, command).await,
        Command::Network(command) => network::run(context, command),
        Command::Govern(command) => govern::run(context, command).await,
        Command::Node { options } => network::node(context, options),
        Command::Ceremony(command) => ceremony::run(command),
        Command::Demo => demo::run().await,
        Command::Bench(BenchCommand::Payments(options)) => bench::payments(options).await,
        Command::Bench(BenchCommand::Prover { quick }) => bench::prover(quick),
        Command::Bench(BenchCommand::Ckks { quick, gpu }) => bench::ckks(quick, gpu),
        Command::Completions { shell } => Ok(completions(shell)),
    }
}

fn completions(shell: clap_complete::Shell) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tacit", &mut script);
    let script = String::from_utf8_lossy(&script);
    Output::new(script.trim_end(), serde_json::json!({ "script": script }))
}

async fn program(context: &Context, command: ProgramCommand) -> Outcome {
    match command {
        ProgramCommand::Check { file } => programs::check(&file),
        ProgramCommand::Register { name, file } => programs::register(context, &name, &file).await,
        ProgramCommand::List => programs::list(context).await,
        ProgramCommand::Run(run) => runs::run(context, run).await,
        ProgramCommand::Result { id, format } => runs::result(context, id, format).await,
        ProgramCommand::Runs => runs::list(context).await,
        ProgramCommand::Invite { name, output } => runs::invite(context, &name, &output).await,
        ProgramCommand::Contribute(contribution) => runs::contribute(context, contribution).await,
    }
}

/// Runs `work` until it ends or the process is told to stop. `None` in the second case.
async fn until_stopped<T>(
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<Option<T>, Failure> {
    let listen = |kind| signal(kind).map_err(Failure::fault);
    let (mut interrupt, mut terminate) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let (mut hangup, mut quit) = (listen(SignalKind::hangup())?, listen(SignalKind::quit())?);
    tokio::select! {
        outcome = work => outcome.map(Some),
        _ = interrupt.recv() => Ok(None),
        _ = terminate.recv() => Ok(None),
        _ = hangup.recv() => Ok(None),
        _ = quit.recv() => Ok(None),
    }
}
