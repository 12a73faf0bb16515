//! One function for each command.

pub mod accounts;
mod assets;
pub mod audit;
mod backups;
mod bench;
pub mod ceremony;
pub mod contacts;
pub mod controls;
pub mod custody;
mod demo;
pub mod evidence;
pub mod govern;
pub mod members;
mod motions;
pub mod network;
pub mod pay_file;
mod payments;
mod programs;
mod runs;
pub mod serve;
mod services;
pub mod statement;
pub mod swaps;
pub mod wallets;

use crate::{
    arguments::{Arguments, AssetCommand, BenchCommand, Command, DevnetCommand, ProgramCommand},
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
        Command::Wallet(command) => wallets::run(context, command).await,
        Command::Register => wallets::register(context).await,
        Command::Rekey => wallets::rekey(context).await,
        Command::Contact(command) => contacts::run(context, command).await,
        Command::Redeem(money) => payments::redeem(context, money).await,
        Command::Burn(money) => payments::send(context, money, Action::Burn).await,
        Command::Refresh { asset } => payments::refresh(context, &asset).await,
        Command::Swap(command) => swaps::run(context, command).await,
        Command::Receipt(command) => evidence::receipt(context, command).await,
        Command::Funds(command) => evidence::funds(context, command).await,
        Command::Audit(command) => audit::run(context, command).await,
        Command::Freeze(frozen) => controls::freeze(context, frozen, true).await,
        Command::Unfreeze(frozen) => controls::freeze(context, frozen, false).await,
        Command::Force(command) => controls::force(context, command).await,
        Command::Joint(command) => custody::joint(context, command).await,
        Command::Delegate(command) => custody::delegate(context, command).await,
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
        Command::Asset(AssetCommand::SetAuditor { asset, auditor }) => {
            assets::set_auditor(context, &asset, &auditor).await
        }
        Command::Asset(AssetCommand::AcceptAuditor { asset, auditor }) => {
            assets::accept_auditor(context, &asset, &auditor).await
        }
        Command::Program(command) => program(context, command).await,
        Command::PayFile(file) => pay_file::run(context, file).await,
        Command::Return { id, wait, history } => {
            payments::send_back(context, &id, wait, history).await
        }
        Command::Cancel { id } => payments::cancel(context, &id).await,
        Command::Statement(period) => statement::run(context, period).await,
        Command::Ui(ui) => serve::ui(context, ui).await,
        Command::Serve(api) => serve::serve(context, api).await,
        Command::Token(command) => serve::token(context, command).await,
        Command::Status => services::status(context).await,
        Command::Devnet(DevnetCommand::Up { validators, executors, backend, parachain }) => {
            services::up(
                context,
                tacit_devnet::Options { validators, executors, backend, parachain, prunes: false },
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
        Command::Bench(BenchCommand::Audit { quick }) => bench::audit(quick).await,
        Command::Bench(BenchCommand::Treasury { quick }) => bench::treasury(quick).await,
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
