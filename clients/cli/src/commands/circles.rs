//! `tacit circle`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use tacit_service::views::Circle;
use tacit_wallet::{Address, CircleInfo, Directory, Wallet};

#[derive(Subcommand)]
pub enum CircleCommand {
    /// Create a circle with this wallet in it, and invite its other members
    Create {
        /// Up to 32 letters, digits, hyphens and underscores
        name: String,
        /// The asset that it pays in, such as EUR
        asset: String,
        /// Each is an SS58 address, or the name of a contact or a local wallet
        #[arg(required = true, value_name = "MEMBER")]
        members: Vec<String>,
        /// The room in a cycle for the lines from one member to another [default: 20480, or less in a large circle]
        #[arg(long, value_name = "BYTES")]
        line_bytes: Option<u32>,
    },
    /// Agree to be in a circle; it is active once all its members have
    Join { name: String },
    /// Leave a circle for good, or decline to join it
    Leave { name: String },
    /// List this wallet's circles and invitations
    List,
}

fn state(circle: &CircleInfo, own: Address, names: &Directory) -> String {
    match &circle.invited[..] {
        _ if !circle.members.contains(&own) => "left".into(),
        [] => "active".into(),
        invited if invited.contains(&own) => "you are invited".into(),
        invited => format!("waits for {}", listed(invited, names)),
    }
}

pub fn listed(accounts: &[Address], names: &Directory) -> String {
    Vec::from_iter(accounts.iter().map(|it| names.name_or_address(it))).join(", ")
}

/// A table of `circles`, and their JSON.
async fn shown(
    context: &Context,
    wallet: &Wallet,
    circles: &[CircleInfo],
) -> Result<(String, Vec<Circle>), tacit_wallet::Error> {
    let (views, names) = (Circle::all(wallet, circles).await?, context.names());
    let line = |(circle, view): (&CircleInfo, &Circle)| {
        row![
            view.name,
            view.asset,
            state(circle, wallet.address(), &names),
            listed(&circle.members, &names)
        ]
    };
    let rows = [row!["CIRCLE", "ASSET", "STATE", "MEMBERS"]].into_iter();
    Ok((table(rows.chain(circles.iter().zip(&views).map(line))), views))
}

pub async fn run(context: &Context, command: CircleCommand) -> Outcome {
    let wallet = context.wallet().await?;
    let circle = match command {
        CircleCommand::List => {
            let (text, views) = shown(context, &wallet, &wallet.circles().await?).await?;
            return Ok(Output::new(
                if views.is_empty() { "No circles yet.".into() } else { text },
                views,
            ));
        }
        CircleCommand::Create { name, asset, members, line_bytes } => {
            let directory = Directory::of(&context.home())?;
            let others =
                members.iter().map(|it| directory.payee(it)).collect::<Result<Vec<_>, _>>()?;
            wallet.create_circle(&name, &wallet.asset(&asset).await?, &others, line_bytes).await?
        }
        CircleCommand::Join { name } => wallet.join_circle(&wallet.circle(&name).await?).await?,
        CircleCommand::Leave { name } => {
            let mut circle = wallet.circle(&name).await?;
            wallet.leave_circle(&circle).await?;
            if circle.is_active() {
                tell(
                    "note: unless you share another circle, every node now sees your payments to and from its members",
                );
            }
            if !circle.is_active() || circle.members.len() <= 2 {
                tell(format_args!("the circle {} is deleted", circle.name));
            }
            for list in [&mut circle.members, &mut circle.invited] {
                list.retain(|member| *member != wallet.address());
            }
            circle
        }
    };
    let (text, views) = shown(context, &wallet, &[circle]).await?;
    Ok(Output::new(text, &views[0]))
}
