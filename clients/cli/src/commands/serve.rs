//! `tacit token`, `tacit serve` and `tacit ui`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
    signals::until_stopped,
};
use chrono::NaiveTime;
use clap::{Args, Subcommand};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    io::{self, Write},
    net::SocketAddr,
    path::PathBuf,
    process::{Command, Stdio},
};
use tacit_service::{
    Schedule, Service,
    tokens::{Grant, Tokens},
};
use tacit_wallet::{Decimal, asset_name};
use tempfile::NamedTempFile;

#[derive(Subcommand)]
pub enum TokenCommand {
    /// Make a token and print it, once; without a limit it is read-only
    Add {
        name: String,
        /// Let it pay up to this much in a day of UTC; may repeat, for other assets
        #[arg(long, num_args = 2, value_names = ["AMOUNT", "ASSET"])]
        daily_limit: Vec<String>,
        /// Let it read all that the wallet audits, and approve the holders of what it issues
        #[arg(long)]
        officer: bool,
    },
    /// Revoke a token, at once
    Remove { name: String },
    /// List the tokens, without their secrets
    List,
}

#[derive(Args)]
pub struct Serve {
    /// Where to listen; it speaks plain HTTP, so beyond loopback put TLS in front
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9966")]
    listen: SocketAddr,
    /// A name that calls may have as their Host, beside that address and loopback's; may repeat
    #[arg(long = "host", value_name = "NAME")]
    hosts: Vec<String>,
    /// Take part in this circle's cycles, unasked
    #[arg(long, value_name = "CIRCLE", requires = "clear_at")]
    clear: Option<String>,
    /// A time of day at which to do so, in UTC; may repeat
    #[arg(long, value_name = "HH:MM", requires = "clear")]
    clear_at: Vec<NaiveTime>,
    /// The payment file to read each time [default: it pays nothing]
    #[arg(long, value_name = "FILE", requires_all = ["clear", "clear_limit"])]
    clear_file: Option<PathBuf>,
    /// The most by which one cycle may lower the balance
    #[arg(long, value_name = "AMOUNT", requires = "clear_file")]
    clear_limit: Option<String>,
}

#[derive(Args)]
pub struct Ui {
    /// Only print the page's URL
    #[arg(long)]
    no_open: bool,
    /// The port on loopback [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

#[derive(Serialize)]
struct NewToken<'a> {
    #[serde(flatten)]
    grant: Grant,
    token: &'a str,
}

#[derive(Serialize)]
struct Listening<'a> {
    url: &'a str,
}

fn line(grant: &Grant) -> [String; 2] {
    let mut limits =
        Vec::from_iter(grant.daily_limits.iter().map(|(asset, most)| format!("{most} {asset}")));
    limits.extend(grant.officer.then(|| String::from("officer")));
    row![grant.name, if limits.is_empty() { "read-only".into() } else { limits.join(", ") }]
}

async fn daily_limits(
    context: &Context,
    words: &[String],
) -> Result<BTreeMap<String, String>, Failure> {
    let mut limits = BTreeMap::new();
    if words.is_empty() {
        // Even reading is for whoever has the passphrase to grant.
        return context.keys().map(|_| limits);
    }
    let wallet = context.wallet().await?;
    for [amount, asset] in words.as_chunks().0 {
        let (amount, asset) = (amount.parse::<Decimal>()?, wallet.asset(asset).await?);
        let name = asset_name(&asset.terms);
        if limits.insert(name.clone(), asset.format(amount.in_minor_units(&asset.terms)?)).is_some()
        {
            return Err(Failure::input(format!("{name} has two limits")));
        }
    }
    Ok(limits)
}

pub async fn token(context: &Context, command: TokenCommand) -> Outcome {
    let tokens = Tokens::of(&context.home(), &context.wallet_name()?)?;
    match command {
        TokenCommand::Add { name, daily_limit, officer } => {
            let daily_limits = daily_limits(context, &daily_limit).await?;
            let grant = Grant { name, daily_limits, officer };
            let secret = tokens.add(grant.clone())?;
            Ok(Output::new(secret.expose(), NewToken { grant, token: secret.expose() }))
        }
        TokenCommand::Remove { name } => {
            let grant = tokens.remove(&name)?;
            Ok(Output::new(table([line(&grant)]), grant))
        }
        TokenCommand::List => {
            let grants = tokens.list()?;
            let rows = [row!["NAME", "DAILY LIMITS"]].into_iter().chain(grants.iter().map(line));
            Ok(Output::new(table(rows), grants))
        }
    }
}

/// Prints `url` as the command's result, and runs `service` until it is told to stop.
async fn print_url_and_run(context: &Context, service: Service, url: &str) -> Outcome {
    service.send_webhooks(tell);
    service.pay_when_due(tell);
    let outcome = until_stopped(async {
        Output::new(url, Listening { url }).print(context.json).map_err(Failure::fault)?;
        std::future::pending::<Result<(), _>>().await
    })
    .await;
    service.stop().await;
    outcome.map(|_| Output::none())
}

pub async fn serve(context: &Context, arguments: Serve) -> Outcome {
    let Serve { listen, hosts, clear, clear_at: times, clear_file: file, clear_limit } = arguments;
    let net_limit = clear_limit.as_deref().map(str::parse).transpose()?;
    let identity = context.identity()?;
    if Tokens::of(&context.home(), &identity.name)?.list()?.is_empty() {
        tell(
            "note: every call needs a token, and this wallet has none; make one with `tacit token add NAME`",
        );
    }
    if !listen.ip().is_loopback() {
        tell(
            "warning: this is plain HTTP beyond loopback; whoever can read the network can read tokens and amounts",
        );
    }
    let service = Service::api(context.service_settings()?, identity, listen, hosts).await?;
    if let Some(circle) = clear {
        service.clear_by(Schedule { circle, times, file, net_limit }, tell).await?;
    }
    let url = format!("http://{}", service.address());
    print_url_and_run(context, service, &url).await
}

/// Other users can read a browser's arguments, so it gets a private file that leads to `url`.
fn open_browser(url: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("tacit-").suffix(".html").tempfile()?;
    write!(file, r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}">"#)?;
    let mut opener = Command::new(if cfg!(target_os = "macos") { "open" } else { "xdg-open" });
    opener
        .env_remove("TACIT_PASSPHRASE")
        .env_remove("TACIT_AS_PASSPHRASE")
        .env_remove("TACIT_NODE");
    let mut opener = opener
        .arg(file.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    std::thread::spawn(move || opener.wait());
    Ok(file)
}

pub async fn ui(context: &Context, Ui { no_open, port }: Ui) -> Outcome {
    let (settings, identity) = (context.service_settings()?, context.open_identity()?);
    let (service, token) = Service::page(settings, identity, port.unwrap_or(0)).await?;
    let url = format!("http://{}/#token={}", service.address(), token.expose());
    let _redirect_file = (!no_open).then(|| {
        open_browser(&url).inspect_err(|why| {
            tell(format_args!("note: no browser opened ({why}); open this URL yourself"))
        })
    });
    print_url_and_run(context, service, &url).await
}
