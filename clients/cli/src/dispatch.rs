//! Hands each command to its module.

use crate::{
    arguments::{Arguments, Command},
    commands::*,
    context::Context,
    output::{Outcome, Output},
};
use clap::CommandFactory;
use serde::Serialize;
use tacit_wallet::Action;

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
        Command::Request(command) => requests::run(context, command).await,
        Command::Receipt(command) => evidence::receipt(context, command).await,
        Command::Funds(command) => evidence::funds(context, command).await,
        Command::Audit(command) => audit::run(context, command).await,
        Command::Holders(command) => holders::run(context, command).await,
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
        Command::History { asset, filter } => {
            payments::history(context, &asset, filter.resolve(context)?).await
        }
        Command::DailyBalances(days) => activity::daily_balances(context, days).await,
        Command::TimeZone { zone } => activity::time_zone(context, zone.as_deref()),
        Command::Payment { id } => payments::look_up(context, &id).await,
        Command::Asset(command) => assets::run(context, command).await,
        Command::Program(command) => programs::run(context, command).await,
        Command::Approvals(command) => approvals::run(context, command).await,
        Command::Scheduled(command) => scheduled::run(context, command).await,
        Command::StandingOrder(command) => standing_orders::run(context, command).await,
        Command::PayFile(file) => pay_file::run(context, file).await,
        Command::Return { id, wait, history, route } => {
            payments::send_back(context, &id, wait, history, &route).await
        }
        Command::Circle(command) => circles::run(context, command).await,
        Command::Clear(arguments) => clear::run(context, arguments).await,
        Command::Cancel { id } => payments::cancel(context, &id).await,
        Command::Statement(period) => statement::run(context, period).await,
        Command::Ui(ui) => serve::ui(context, ui).await,
        Command::Serve(api) => serve::serve(context, api).await,
        Command::Token(command) => serve::token(context, command).await,
        Command::Webhook(command) => webhooks::run(context, command).await,
        Command::Status => status::run(context).await,
        Command::Devnet(command) => devnet::run(context, command).await,
        Command::Executor(options) => executor::run(context, options).await,
        Command::Account(command) => accounts::run(context, command).await,
        Command::Member(command) => members::run(context, command).await,
        Command::Network(command) => network::run(context, command),
        Command::Govern(command) => govern::run(context, command).await,
        Command::Recovery(command) => recovery::run(context, command).await,
        Command::Node { options } => network::node(context, options),
        Command::Ceremony(command) => ceremony::run(command),
        Command::Demo => demo::run().await,
        Command::Bench(command) => bench::run(command).await,
        Command::Completions { shell } => Ok(completions(shell)),
    }
}

#[derive(Serialize)]
struct Completions<'a> {
    script: &'a str,
}

fn completions(shell: clap_complete::Shell) -> Output {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tacit", &mut script);
    let script = String::from_utf8_lossy(&script);
    Output::new(script.trim_end(), Completions { script: &script })
}
