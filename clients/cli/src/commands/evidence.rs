//! `tacit receipt` and `tacit funds`.

use crate::{
    context::Context,
    output::{Outcome, Output, row, table},
};
use clap::Subcommand;
use std::{path::PathBuf, time::Duration};
use tacit_service::views::{FundsEvidence, PaymentEvidence};
use tacit_wallet::{
    Decimal, Document, Funds, FundsProof, Particulars, Receipt, Standing, timestamp,
};

#[derive(Subcommand)]
pub enum ReceiptCommand {
    /// Write a file that shows one payment's amount and memo to whoever has it
    Export {
        /// The --id that it was sent with, or the ID that history shows
        id: String,
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Check a receipt against the chain; this needs no wallet
    Check { file: PathBuf },
}

#[derive(Subcommand)]
pub enum FundsCommand {
    /// Write a proof that this wallet can spend at least an amount
    Prove {
        #[arg(allow_negative_numbers = true)]
        amount: String,
        asset: String,
        /// The text that the verifier chose
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        challenge: String,
        /// Prove that it can spend that and no more
        #[arg(long)]
        exact: bool,
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Check a proof of funds against the chain; this needs no wallet
    Check {
        file: PathBuf,
        /// The text that you chose
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        challenge: String,
        /// How old its block may be
        #[arg(long, value_name = "SECONDS", default_value_t = DAY_SECONDS)]
        max_age: u64,
    },
}

const UNPROVEN: &str =
    "a line of a cycle: both parties have confirmed its amount, and no proof covers it";
const DAY_SECONDS: u64 = 24 * 60 * 60;

pub async fn receipt(context: &Context, command: ReceiptCommand) -> Outcome {
    let receipt = match command {
        ReceiptCommand::Export { id, output } => {
            let receipt = context.wallet().await?.receipt(&id).await?;
            receipt.write(&output).map(|()| receipt)?
        }
        ReceiptCommand::Check { file } => {
            let receipt = Receipt::read(&file)?;
            receipt.check(&context.connect().await?).await.map(|()| receipt)?
        }
    };
    let Particulars { sender, recipient, amount, asset, reference, memo, block, time } =
        &receipt.payment;
    let rows = [
        row!["paid", format!("{amount} {asset}")],
        row!["by", sender],
        row!["to", recipient],
        row!["at", format!("{}, in block {block}", timestamp(*time))],
        row!["ref", reference],
        row!["memo", memo],
        row!["note", if receipt.is_proven() { "" } else { UNPROVEN }],
    ];
    let json = PaymentEvidence::from(receipt);
    Ok(Output::new(table(rows.into_iter().filter(|[_, value]| !value.is_empty())), json))
}

pub async fn funds(context: &Context, command: FundsCommand) -> Outcome {
    let (proof, challenge, max_age) = match command {
        FundsCommand::Prove { amount, asset, challenge, exact, output } => {
            let (amount, (wallet, asset)) =
                (amount.parse::<Decimal>()?, context.wallet_in(&asset).await?);
            let proof = wallet
                .prove_funds(&asset, amount.in_minor_units(&asset.terms)?, exact, &challenge)
                .await?;
            proof.write(&output).map(|()| (proof, challenge, DAY_SECONDS))?
        }
        FundsCommand::Check { file, challenge, max_age } => {
            (FundsProof::read(&file)?, challenge, max_age)
        }
    };
    let standing @ Standing { time, has_inbox, is_current } =
        proof.check(&context.connect().await?, &challenge, Duration::from_secs(max_age)).await?;
    let time = timestamp(time);
    let Funds { owner, amount, asset, exact, block } = &proof.funds;
    let bound = if *exact { "exactly" } else { "at least" };
    let text = table([
        row!["account", owner],
        row!["could spend", format!("{bound} {amount} {asset}")],
        row!["at", format!("{time}, after block {block}")],
        row![
            "besides",
            if has_inbox { "it had received more, not counted here" } else { "nothing" }
        ],
        row![
            "since",
            if is_current { "unchanged" } else { "it has paid or refreshed, or is frozen" }
        ],
    ]);
    Ok(Output::new(text, FundsEvidence::new(proof.funds, standing)))
}
