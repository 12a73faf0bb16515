//! `tacit webhook`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use tacit_service::webhooks::{Webhook, WebhookFailure, Webhooks};

#[derive(Subcommand)]
pub enum WebhookCommand {
    /// Tell an address of each payment from now on, and print its signing secret, once
    Add {
        name: String,
        /// An https:// URL, or an http:// one on loopback
        url: String,
    },
    /// Stop telling an address, also of the payments that it has missed
    Remove { name: String },
    /// List the webhooks, and say which are failing
    List,
}

fn line(webhook: &Webhook) -> [String; 3] {
    let state = match (&webhook.failure, &webhook.last_delivery) {
        (Some(WebhookFailure { since, reason, next_attempt, .. }), _) => {
            format!("FAILING since {since}, next attempt at {next_attempt}: {reason}")
        }
        (None, Some(time)) => format!("last delivered at {time}"),
        (None, None) => "nothing sent yet".into(),
    };
    row![webhook.name, webhook.url, state]
}

pub async fn run(context: &Context, command: WebhookCommand) -> Outcome {
    let webhooks = Webhooks::of(&context.home(), &context.wallet_name()?)?;
    match command {
        WebhookCommand::Add { name, url } => {
            let added = webhooks.add(&context.wallet().await?, &name, &url).await?;
            tell("note: store this secret now; messages are sent while `tacit serve` runs");
            Ok(Output::new(&added.secret, &added))
        }
        WebhookCommand::Remove { name } => {
            let webhook = webhooks.remove(&name)?;
            Ok(Output::new(table([line(&webhook)]), webhook))
        }
        WebhookCommand::List => {
            let all = webhooks.list()?;
            let rows = [row!["NAME", "URL", "STATE"]].into_iter().chain(all.iter().map(line));
            Ok(Output::new(table(rows), all))
        }
    }
}
