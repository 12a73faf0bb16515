//! `tacit swap`.

use super::payment_options::{UnseenHistory, idempotency_key};
use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table},
};
use clap::{Args, Subcommand, value_parser};
use std::{path::PathBuf, time::Duration};
use tacit_protocol::Amount;
use tacit_service::views;
use tacit_wallet::{AssetInfo, Decimal, Document, Memo, Swap, SwapOffer, SwapRequest, SwapStatus};

#[derive(Subcommand)]
pub enum SwapCommand {
    /// Write an offer; any other payment in the asset that you give voids it
    Propose(Propose),
    /// Check an offer, and show its terms
    Inspect { file: PathBuf },
    /// Accept an offer, and wait until both legs are settled
    Accept { file: PathBuf },
}

#[derive(Args)]
pub struct Propose {
    /// The other party
    party: String,
    /// What you give
    #[arg(long, required = true, num_args = 2, value_names = ["AMOUNT", "ASSET"], action = clap::ArgAction::Set)]
    give: Vec<String>,
    /// What you take in return
    #[arg(long, required = true, num_args = 2, value_names = ["AMOUNT", "ASSET"], action = clap::ArgAction::Set)]
    take: Vec<String>,
    /// The new file, to send to the other party
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// How long the offer stands, up to a week
    #[arg(long, value_name = "SECONDS", default_value_t = 3600, value_parser = value_parser!(u32).range(1..=i64::from(SwapRequest::MAX_SECONDS)))]
    expires: u32,
    /// A reference of up to 35 characters, for both legs
    #[arg(long = "ref", value_name = "TEXT", allow_hyphen_values = true, default_value = "")]
    reference: String,
    /// Your name for your leg; an ID is paid at most once [default: a random one]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    history: UnseenHistory,
}

pub async fn run(context: &Context, command: SwapCommand) -> Outcome {
    let moves_money = matches!(command, SwapCommand::Accept { .. });
    let swap = match command {
        SwapCommand::Propose(arguments) => propose(context, arguments).await?,
        SwapCommand::Inspect { file } => {
            let offer = SwapOffer::read(&file)?;
            context.wallet().await?.inspect_swap(offer).await?
        }
        SwapCommand::Accept { file } => {
            let (offer, wallet) = (SwapOffer::read(&file)?, context.wallet().await?);
            let mut swap = wallet.inspect_swap(offer).await?;
            wallet.accept_swap(&swap).await?;
            swap.status = SwapStatus::Swapped;
            swap
        }
    };
    let names = context.names();
    let gives = |party, (asset, amount): &(AssetInfo, Amount)| {
        row![format!("{} gives", names.name_or_address(party)), asset.describe(*amount)]
    };
    let rows = [
        gives(&swap.proposer, &swap.gives),
        gives(&swap.acceptor, &swap.takes),
        row!["ref", swap.memo.reference()],
        row!["until", format!("block {}", swap.expiry)],
        row!["status", swap.status],
    ];
    let text = table(rows.into_iter().filter(|[_, value]| !value.is_empty()));
    Ok(Output::new(text, views::Swap::from(&swap)).after_paying(moves_money))
}

async fn propose(context: &Context, arguments: Propose) -> Result<Swap, Failure> {
    let (acceptor, id) =
        (context.home().payee(&arguments.party)?, idempotency_key(arguments.id.as_deref())?);
    let (memo, wallet) = (Memo::new(&arguments.reference, "")?, context.wallet().await?);
    let money = async |words: &[String]| -> Result<_, Failure> {
        let (amount, asset) = (words[0].parse::<Decimal>()?, wallet.asset(&words[1]).await?);
        Ok(amount.in_minor_units(&asset.terms).map(|amount| (asset, amount))?)
    };
    let (gives, takes) = (money(&arguments.give).await?, money(&arguments.take).await?);
    let lifetime = Duration::from_secs(arguments.expires.into());
    let id_origin = arguments.history.origin(arguments.id.as_deref());
    let offer = wallet
        .propose_swap(&SwapRequest { id, id_origin, acceptor, gives, takes, memo, lifetime })
        .await?;
    offer.write(&arguments.output)?;
    Ok(wallet.inspect_swap(offer).await?)
}
